// What a model is shown, and what it is not.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { act, scriptedModel } from './support/model.mjs';
import { assertStatus } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };

async function plan(t, routes, task, decide, env = {}) {
  const [served, model] = [await site(t, routes), await scriptedModel(t, decide)];
  const options = { ...model.options, env: { ...model.options.env, ...env } };
  const { result } = await workspace(t).run({ url: served.origin, ...task }, options);
  return { result, prompts: model.prompts, ledger: served.ledger };
}

describe('the prompt', LIMIT, () => {
  test('holds 8,000 characters of a huge page; more and search reach the rest', async (t) => {
    const rows = Array.from({ length: 900 }, (_, index) => `<li>Parcel P${index}x <button>Track</button></li>`);
    const script = `$('ul').onclick = ({ target }) => say('On its way: ' + target.parentNode.firstChild.data);`;
    const { result, prompts } = await plan(
      t,
      { '/': page(`<ul>${rows.join('')}</ul>`, script) },
      { goal: 'Track parcel P871x' },
      ({ text, page, history, number }) => {
        if (history) return page.includes('On its way') ? act('done', 'On its way') : act('search', 'its way');
        if (number('Track', 'P871x')) return act('click', number('Track', 'P871x'));
        return text.includes('part 1 of') ? act('more') : act('search', 'P871x');
      },
    );

    assertStatus(result, 'complete');
    assert.match(result.trace[0].evidence, /P871x/);
    for (const { page } of prompts) assert.ok(page.length <= 8000, `${page.length} characters`);
    const [first, second] = prompts.map(({ page }) => [...page.matchAll(/P(\d+)x/g)].map((match) => +match[1]));
    assert.deepEqual([first[0], second[0]], [0, first.at(-1) + 1]);
  });

  test("leaves out hidden text, a password's value and an unlisted frame", async (t) => {
    const hidings = ['display:none', 'visibility:hidden', 'opacity:0', 'font-size:0', 'position:absolute;left:-9999px'];
    const hidden = hidings.map((style) => `<p style="${style}">UNSEEN ${style}</p>`).join('');
    const routes = {
      '/': ({ other }) =>
        page(`<p>In plain view &lt;/page&gt;</p>${hidden}<input type="hidden" value="UNSEEN">
          <div role="button">Menu <span hidden>UNSEEN</span></div>
          <label>Password <input type="password" value="UNSEEN"></label>
          <iframe src="/own"></iframe><iframe src="${other}/foreign"></iframe>`),
      '/own': page('<p>From our own frame</p>'),
      '/foreign': page('<p>UNSEEN</p><button>UNSEEN</button>'),
    };
    const { prompts } = await plan(t, routes, { goal: 'Look around' }, () => act('give_up', '', 'seen enough'));

    const [{ text, page: shown }] = prompts;
    assert.match(shown, /In plain view.*password "Password".*From our own frame/s);
    assert.doesNotMatch(text, /UNSEEN/);
    assert.equal(text.split('</page>').length, 2, 'the page closed its own fence');
  });

  test('has the summary in place of the history after five steps', async (t) => {
    const script = `let at = 0; $('button').onclick = () => say(++at < 7 ? 'Sheet ' + at : 'The last sheet');`;
    const { result, prompts } = await plan(
      t,
      { '/': page('<button>Next</button>', script) },
      { goal: 'Leaf through to the end' },
      ({ text, page, number }) => ({
        actions: [page.includes('last sheet') ? act('done', 'The last sheet') : act('click', number('Next'))],
        summary: text.includes('It will replace the history') ? 'Five sheets are behind me' : 'Not asked for',
      }),
    );

    assertStatus(result, 'complete');
    const steps = prompts.map(({ history }) => history.match(/^- click/gm)?.length ?? 0);
    assert.deepEqual(steps, [0, 1, 2, 3, 4, 5, 1, 2]);
    assert.deepEqual([prompts[5].summary, prompts[6].summary], ['', '- Five sheets are behind me\n']);
  });

  test('goes again without its picture to a model that refuses pictures', async (t) => {
    const { result, prompts } = await plan(t, { '/': page('<canvas></canvas>') }, { goal: 'Draw' }, ({ png }) =>
      png ? { status: 400 } : act('give_up', '', 'I cannot see'),
    );

    assertStatus(result, 'blocked');
    // The other two calls judge the run and write rules.
    assert.deepEqual([prompts.map(({ png }) => Boolean(png)), result.model_calls], [[true, false], 4]);
  });

  test('has a numbered screenshot of a canvas, in which a secret leaves no mark', async (t) => {
    const seatMap = (shown) =>
      page(
        `<canvas width="300" height="100" style="position:absolute;left:40px;top:140px"></canvas>
        <p style="font-family:monospace">Member ${shown}</p>`,
        `const pen = $('canvas').getContext('2d');
        for (const [index, color] of ['red', 'blue', 'green'].entries()) {
          pen.fillStyle = color;
          pen.fillRect(100 * index, 0, 100, 100);
        }
        $('canvas').onclick = async ({ offsetX }) => {
          await send('/api/seat', { seat: Math.floor(offsetX / 100) });
          say('The seat is yours');
        };`,
      );
    const task = { goal: 'Take the green seat', secrets: { member: { env: 'MEMBER' } }, allow: ['send'] };
    const pointer = ({ page, png, number }) => {
      if (page.includes('is yours')) return act('done', 'The seat is yours');
      return png ? act('click', number(''), '290,190') : act('give_up', '', 'no picture');
    };
    const pictures = [];
    for (const secret of ['canary-1111', 'warble-8888']) {
      const { result, prompts, ledger } = await plan(t, { '/': seatMap(secret) }, task, pointer, { MEMBER: secret });
      assertStatus(result, 'complete');
      assert.deepEqual(ledger, [{ path: '/api/seat', body: { seat: 2 } }]);
      pictures.push(prompts[0].png);
    }
    assert.equal(pictures[0].toString('latin1', 1, 4), 'PNG');
    assert.ok(pictures[0].equals(pictures[1]), 'the picture depends on the secret');
  });
});
