// Goals that a scripted model plans once and memory serves afterwards.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { act, scriptedModel } from './support/model.mjs';
import { assertStatus } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
const rows = ['Blue mug', 'Red kettle', 'Green teapot'].map((item) => `<li>${item} <button>Choose</button></li>`);
const SHOP = {
  '/': page(
    `<h1>Catalogue</h1><a href="/help">Help</a><ul>${rows.join('')}</ul>`,
    `$('ul').onclick = ({ target }) => {
      location = '/desk?item=' + target.parentNode.firstChild.data.trim();
    };`,
  ),
  '/help': page('<h1>Help</h1><p>Nothing to reserve here.</p><a href="/">Catalogue</a>'),
  '/desk': ({ state }) =>
    page(
      `<h1>Desk</h1><form><label>Name <input></label><button>${state.button ?? 'Reserve'}</button></form>`,
      `$('form').onsubmit = async (event) => {
        event.preventDefault();
        const item = new URLSearchParams(location.search).get('item');
        await send('/api/reserve', { item, name: $('input').value });
        say('We are holding ' + item + ', ticket ' + Date.now());
      };`,
    ),
};

function clerk({ goal, page, number, isRecall }) {
  const [, item, name] = goal.match(/^(?:Reserve|Put aside) (.*) for (.*)/);
  if (isRecall) return { routine: 1, params: Object.entries({ item, name }).map(([name, value]) => ({ name, value })) };
  const evidence = page.match(/We are holding .*/)?.[0];
  if (evidence) return act('done', evidence);
  if (number('Choose', item)) return act('click', number('Choose', item));
  return [act('fill', number('Name'), name), act('click', number('Reserve') ?? number('Hold it'))];
}

const reserve = ({ origin }, item, name) => ({
  url: origin,
  goal: 'Reserve {{item}} for {{name}}',
  params: { item, name },
  allow: ['send'],
  patience: 2,
});
const onlyMacro = (space) => {
  const { macros } = JSON.parse(space.macros('export'));
  assert.equal(macros.length, 1);
  return macros[0];
};

describe('memory', LIMIT, () => {
  test("a question's macro reads another row's answer", async (t) => {
    const card = (item, colour) => `<li><h2>${item}</h2><dl><dt>Colour</dt><dd>${colour}</dd></dl></li>`;
    const { origin } = await site(t, { '/': page(`<ul>${card('Mug', 'Cobalt')}${card('Kettle', 'Scarlet')}</ul>`) });
    const model = await scriptedModel(t, ({ history }) =>
      history ? act('done', 'Cobalt', 'Cobalt') : act('read', 'Colour in Mug', 'colour'),
    );
    const space = workspace(t);
    const ask = async (item) =>
      (await space.run({ url: origin, goal: 'What colour is the {{item}}?', params: { item } }, model.options)).result;

    assertStatus(await ask('Mug'), 'complete');
    const warm = await ask('Kettle');

    assert.deepEqual([warm.status, warm.data, warm.model_calls], ['complete', { colour: 'Scarlet' }, 0]);
    assert.equal(onlyMacro(space).expect.text, 'Colour');
  });

  test('a macro keeps the way of filling that worked', async (t) => {
    const { origin, ledger } = await site(t, {
      '/': page(
        `<label>Size <input></label><ul hidden style="cursor:pointer"><li>Small<li>Large</ul><button>Order</button>`,
        `let keys = 0;
        $('input').onbeforeinput = (event) => { event.preventDefault(); keys += 1; };
        $('input').onclick = () => { $('ul').hidden = false; };
        $('ul').onclick = ({ target }) => { $('input').value = target.textContent; $('ul').hidden = true; };
        $('button').onclick = () => send('/api/order', { size: $('input').value, typed: keys > 0 }).then(() => say('Ordered'));`,
      ),
    });
    const [space, task] = [workspace(t), { url: origin, goal: 'Order in {{size}}', patience: 2 }];
    const steps = [{ fill: 'Size', value: '{{size}}' }, { click: 'Order' }];

    const taught = await space.run({ ...task, params: { size: 'Large' }, steps, expect: { text: 'Ordered' } });
    assertStatus(taught.result, 'complete');
    assertStatus((await space.run({ ...task, params: { size: 'Small' } })).result, 'complete');

    assert.deepEqual(
      ledger.map(({ body }) => body),
      [
        { size: 'Large', typed: true },
        { size: 'Small', typed: false },
      ],
    );
  });

  test('a model makes a written step that is stuck, and the later steps go on', async (t) => {
    const shop = await site(t, SHOP);
    const model = await scriptedModel(t, ({ history, number }) =>
      history.includes('holds') ? act('done') : act('fill', number('Name'), 'Ada'),
    );
    const steps = [{ click: 'Choose', in: 'Red kettle' }, { fill: 'Holder', value: 'Ada' }, { click: 'Reserve' }];
    const task = { url: shop.origin, steps, expect: { text: 'We are holding' }, allow: ['send'], patience: 2 };

    const { result } = await workspace(t).run(task, model.options);

    assertStatus(result, 'complete');
    assert.deepEqual(shop.ledger, [{ path: '/api/reserve', body: { item: 'Red kettle', name: 'Ada' } }]);
    assert.deepEqual(
      result.trace.map(({ source }) => source),
      ['task', 'model', 'model', 'task'],
    );
  });

  test('a goal is planned once, replayed for free, and repaired when the page changes', async (t) => {
    const [shop, model, space] = [await site(t, SHOP), await scriptedModel(t, clerk), workspace(t)];
    async function run(task, { item, name } = task.params) {
      const [calls, writes] = [model.requests.length, shop.ledger.length];
      const { result } = await space.run(task, model.options);
      assertStatus(result, 'complete');
      assert.deepEqual(shop.ledger.slice(writes), [{ path: '/api/reserve', body: { item, name } }]);
      assert.equal(result.model_calls, model.requests.length - calls);
      return result;
    }
    const cost = ({ model_calls, macro_hits, verified_by }) => [model_calls, macro_hits, verified_by];

    const cold = await run(reserve(shop, 'Blue mug', 'Ada'));
    // Three turns, and the judge.
    assert.deepEqual(cost(cold), [4, 0, 'model']);
    assert.deepEqual(cold.tokens, { input: 400, output: 40 });
    assert.deepEqual(cost(await run(reserve(shop, 'Red kettle', 'Grace'))), [0, 3, 'macro']);
    assert.equal(onlyMacro(space).successes, 2);

    const reworded = { url: shop.origin, goal: 'Put aside Green teapot for Alan', allow: ['send'] };
    assert.deepEqual(cost(await run(reworded, { item: 'Green teapot', name: 'Alan' })), [1, 3, 'macro']);

    shop.state.button = 'Hold it';
    assert.deepEqual(cost(await run(reserve(shop, 'Blue mug', 'Edsger'))), [3, 2, 'model']);
    const { successes, failures, steps } = onlyMacro(space);
    assert.deepEqual(
      [successes, failures, steps.map((step) => step.do.click ?? step.do.fill)],
      [1, 0, ['Choose', 'Name', 'Hold it']],
    );
    assert.deepEqual(cost(await run(reserve(shop, 'Red kettle', 'Barbara'))), [0, 3, 'macro']);
  });

  test('a dead end is cut from the macro', async (t) => {
    const wanderer = (prompt) => {
      if (prompt.number('Catalogue')) return act('click', prompt.number('Catalogue'));
      return prompt.history ? clerk(prompt) : act('click', prompt.number('Help'));
    };
    const [shop, model, space] = [await site(t, SHOP), await scriptedModel(t, wanderer), workspace(t)];
    const { result } = await space.run(reserve(shop, 'Blue mug', 'Ada'), model.options);

    assertStatus(result, 'complete');
    assert.equal(result.trace.length, 5);
    assert.match(model.prompts[2].history, /this very state before/);
    assert.deepEqual(
      onlyMacro(space).steps.map((step) => step.do),
      [{ click: 'Choose', in: '{{item}}' }, { fill: 'Name', value: '{{name}}' }, { click: 'Reserve' }],
    );
  });

  test('a question returns data, and what was read is read afresh for free', async (t) => {
    const inbox = await site(t, {
      '/': ({ state }) => page(`<h1>Inbox</h1><dl><dt>Unread</dt><dd>${state.unread ?? 7}</dd></dl>`),
    });
    const model = await scriptedModel(t, ({ history }) => {
      const count = history.match(/read "(\d+)"/)?.[1];
      return count ? act('done', 'Unread', count) : act('read', 'Unread', 'unread');
    });
    const [space, task] = [workspace(t), { url: inbox.origin, goal: 'How many unread mails?' }];

    const { result: cold } = await space.run(task, model.options);
    assertStatus(cold, 'complete');
    assert.deepEqual(cold.data, { answer: '7', unread: '7' });

    inbox.state.unread = 9;
    const { result: warm } = await space.run(task, model.options);
    assertStatus(warm, 'complete');
    assert.deepEqual([warm.data, model.prompts.length], [{ unread: '9' }, 2]);
  });
});
