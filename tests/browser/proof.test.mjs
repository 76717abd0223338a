// What a result says of the writes and of a failure, and the refusals that the gym's server cannot give.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { gate, passwordManager, useBrowser, writes } from './support/extension.mjs';
import { connect } from './support/mcp.mjs';
import { act, scriptedModel, stubborn } from './support/model.mjs';
import { assertStatus, profile, SAVE_PROFILE } from './support/shop.mjs';
import { freePort, site } from './support/sites.mjs';
import { socketServer } from './support/sockets.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };

const teamForm = (name, above = '') =>
  page(`<h1>Team</h1>${above}<form method="post" action="/api/team">
    <label>Name <input name="name" value="${name}"></label><button>Save</button></form>`);
const TEAM = {
  '/': teamForm('Otters'),
  '/api/team': ({ body: { name } }) =>
    name === 'Herons'
      ? teamForm(name, '<p style="color: #b00020">Another team has this name.</p>')
      : page(`<p>Renamed to ${name}</p>`),
};
const names = ({ ledger }) => ledger.map(({ body }) => body.name);

/** Always sends the name that it began with. */
const DEAF = page(
  '<label>Name <input name="name" value="Bo"></label><button>Save</button>',
  `$('button').onclick = () => { say('Saved'); send('/api/save', { name: 'Bo' }); };`,
);

async function run(t, routes, task, options) {
  const [shop, space] = [await site(t, routes), workspace(t)];
  return { shop, space, ...(await space.run({ url: shop.origin, patience: 2, ...task }, options)) };
}

describe('the result', LIMIT, () => {
  test('lists each write, with no query, body or secret', async (t) => {
    const form = page(
      `<form method="post" action="/api/save?token=abc"><label>Key <input name="key"></label><button>Save</button></form>`,
    );
    const task = {
      secrets: { key: { env: 'SHOP_KEY' } },
      fields: { Key: '{{key}}' },
      submit: 'Save',
      expect: { text: 'Saved' },
    };
    const { shop, result } = await run(t, { '/': form, '/api/save': page('Saved') }, task, {
      env: { SHOP_KEY: 'plum-tart-42' },
    });

    assertStatus(result, 'complete');
    const [url, values] = [`${shop.origin}/api/save`, { Key: 'confirmed' }];
    assert.deepEqual(result.writes, [{ step: 2, method: 'POST', url, values, answer: 'accepted', status: 200 }]);
    assert.deepEqual(result.unchecked, []);
  });

  test('of a refusal has the step, the page, its words and a screenshot', async (t) => {
    const { shop, result } = await run(t, TEAM, {
      fields: { Name: 'Herons' },
      submit: 'Save',
      expect: { text: 'Team' },
    });

    assertStatus(result, 'unverified');
    assert.deepEqual(result.page, {
      url: `${shop.origin}/api/team`,
      title: 'Shop',
      complaint: 'Another team has this name.',
    });
    assert.match(result.reason, /Another team has this name/);
    assert.deepEqual(
      [result.failed_step, result.server, result.writes[0].answer, result.visual],
      [2, 'refused', 'refused', undefined],
    );
    assert.ok(fs.statSync(result.screenshot).size > 0);
  });

  test('says what the page was about to send', async (t) => {
    const { shop, result } = await run(t, { '/': DEAF }, SAVE_PROFILE);

    assertStatus(result, 'blocked');
    assert.match(result.reason, /about to send "Bo" for "Name"/);
    assert.deepEqual([shop.ledger, result.in_doubt, result.writes[0].answer], [[], [], 'withheld']);
  });

  test('lists the candidates for a target that is missing or ambiguous', async (t) => {
    const rows = page(
      '<table><tr><td>Blue mug<td><button>Archive</button><tr><td>Red mug<td><button>Archive</button></table>',
    );
    for (const [click, candidates] of [
      ['Archive', /a button in "Blue mug", a button in "Red mug"/],
      ['Archve', /the nearest is "Archive"/],
    ]) {
      const { result } = await run(t, { '/': rows }, { steps: [{ click }], expect: { text: 'Archived' } });
      assert.match(result.reason, candidates);
      assert.equal(result.failed_step, 1);
    }
  });

  for (const body of ['<h1>Back soon</h1>', '']) {
    test(`calls a start page that answers 503 ${body ? 'with' : 'without'} a body that`, async (t) => {
      const { result } = await run(t, { '/': { status: 503, body } }, SAVE_PROFILE);

      assert.match(result.reason, /^the start page .*503/);
      assert.ok(fs.existsSync(result.screenshot));
    });
  }

  test('has a screenshot of a page that could not be loaded', async (t) => {
    const url = `http://127.0.0.1:${await freePort()}/`;
    const { result } = await workspace(t).run({ url, ...SAVE_PROFILE });

    assertStatus(result, 'error');
    assert.equal(result.page.url, url);
    assert.ok(fs.existsSync(result.screenshot));
  });
});

describe('over a socket', LIMIT, () => {
  test('an error in the reply is a refusal', async (t) => {
    const sockets = await socketServer(t, (_, socket) =>
      setTimeout(() => socket.send('{"error":"The board is locked"}'), 300),
    );
    const board = page(
      '<button>Archive</button>',
      `${sockets.connect} $('button').onclick = () => { socket.send('archive the card'); say('Archived'); };`,
    );
    const { result } = await run(t, { '/': board }, { steps: [{ click: 'Archive' }], expect: { text: 'Archived' } });

    assertStatus(result, 'unverified');
    assert.match(result.reason, /The board is locked/);
    assert.deepEqual([result.server, sockets.frames.length], ['refused', 1]);
  });

  test('a read waits for the answer to a filter', async (t) => {
    const sockets = await socketServer(t, (_, socket) => {
      socket.send('working');
      setTimeout(() => socket.send('465'), 700);
    });
    const report = page(
      '<label>Vendor <input></label><p>Total: <b>900</b></p><i></i>',
      `${sockets.connect} $('input').onchange = () => { socket.send('filter by vendor'); $('i').textContent = 'Filtered'; };
      socket.onmessage = ({ data }) => { if (data !== 'working') $('b').textContent = data; };`,
    );
    const steps = [{ fill: 'Vendor', value: 'Baltic' }, { press: 'Enter' }, { read: 'Total', as: 'total' }];
    const { result } = await run(t, { '/': report }, { steps, expect: { text: 'Total' } });

    assertStatus(result, 'complete');
    assert.deepEqual(result.data, { total: '465' });
  });
});

describe('a form that was refused', LIMIT, () => {
  test('may be corrected and sent again by a client, but not sent as it was', async (t) => {
    const [shop, space] = [await site(t, TEAM), workspace(t)];
    const mcp = await connect(['--memory', space.at('memory'), '--patience', '3']);
    t.after(() => mcp.close());
    await mcp.call('open', { url: shop.origin });

    const refused = await mcp.act({ fill: 'Name', value: 'Herons' }, { click: 'Save' });
    assert.match(refused.text, /Another team has this name/);
    assert.doesNotMatch(refused.text, /accepted/);
    assert.equal((await mcp.act({ click: 'Save' })).isError, true);
    const corrected = await mcp.act({ fill: 'Name', value: 'Egrets' }, { click: 'Save' });
    assert.equal(corrected.isError, false, corrected.text);
    assert.match((await mcp.call('finish', { expect: { text: 'Renamed to Egrets' } })).text, /^complete/);
    assert.deepEqual(names(shop), ['Herons', 'Egrets']);
  });

  test('may be corrected and sent again by a model', async (t) => {
    const model = await scriptedModel(t, ({ page, history, number }) => {
      if (page.includes('Renamed')) return act('done', 'Renamed to Egrets');
      return [
        act('fill', number('Name'), history.includes('Another team') ? 'Egrets' : 'Herons'),
        act('click', number('Save')),
      ];
    });
    const { shop, result } = await run(
      t,
      TEAM,
      { goal: 'Rename the team after a bird', allow: ['send'] },
      model.options,
    );

    assertStatus(result, 'complete');
    assert.deepEqual(
      result.writes.map(({ answer }) => answer),
      ['refused', 'accepted'],
    );
    assert.deepEqual(names(shop), ['Herons', 'Egrets']);
  });

  test("is not done by a model's quote of the refusal", async (t) => {
    const till = page(
      '<button>Pay</button>',
      `$('button').onclick = () => send('/api/pay').then(() => say('Your card was declined'));`,
    );
    const model = await scriptedModel(t, (prompt) =>
      prompt.page.includes('declined')
        ? stubborn(() => [act('done', 'Your card was declined')])(prompt)
        : act('click', prompt.number('Pay')),
    );
    const { result } = await run(t, { '/': till }, { goal: 'Pay for the order', allow: ['pay'] }, model.options);

    assert.notEqual(result.status, 'complete');
    assert.match(model.prompts.at(-1).history, /proves nothing/);
  });
});

describe('the debugger', LIMIT, () => {
  const browser = useBrowser();

  test('is got back when it is lost', async (t) => {
    const [opening, openMenu] = [gate(), await passwordManager(browser)];
    const routes = {
      '/': page(
        '<button>Edit</button>',
        `$('button').onclick = () => fetch('/open').then(() => location.assign('/edit'));`,
      ),
      '/open': opening,
      '/edit': DEAF,
    };
    const shop = await site(t, routes);
    const steps = [{ click: 'Edit' }, { fill: 'Name', value: 'Ada' }, { click: 'Save' }];
    const tabId = await browser.start({ url: shop.origin, steps, expect: { text: 'Saved' }, patience: 3 });
    await opening.reached();
    await openMenu(tabId);
    opening.open();
    const report = await browser.report();

    assertStatus(report, 'blocked');
    assert.deepEqual([writes(shop), report.unchecked], [[], []]);
  });

  test('is missed in the result, and a wrong write that left without it is no success', async (t) => {
    const shop = await site(t, { '/': profile(), '/deaf': DEAF });
    const good = await browser.run({ url: shop.origin, ...SAVE_PROFILE }, { force_synthetic: true });
    assertStatus(good, 'complete');
    assert.match(good.unchecked[0], /debugger was not attached for steps 1, 2/);
    assert.deepEqual(good.writes[0].values, { Name: 'confirmed' });

    const wrong = await browser.run({ url: `${shop.origin}/deaf`, ...SAVE_PROFILE }, { force_synthetic: true });
    assertStatus(wrong, 'unverified');
    assert.match(wrong.reason, /sent another value for "Name"/);
  });
});
