// `--dry-run` shows what would be sent, and sends nothing but a sign-in.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { gate, passwordManager, until, useBrowser, writes } from './support/extension.mjs';
import { assertStatus, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';
import { socketServer } from './support/sockets.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };

const postedForm = (more = '') =>
  page(
    `<form method="post" action="/api/save" ${more}><label>Name <input name="name"></label><button>Save</button></form>`,
  );

async function rehearse(t, routes, task, env) {
  const [shop, space] = [await site(t, routes), workspace(t)];
  return {
    shop,
    space,
    ...(await space.run({ url: shop.origin, patience: 2, ...task }, { args: ['--dry-run'], env })),
  };
}

describe('a dry run', LIMIT, () => {
  for (const [how, form, env] of [
    ['a fetch', profile()],
    ['a posted form', postedForm()],
    ['a multipart form', postedForm('enctype="multipart/form-data"')],
    ['a form that posts into a new tab', postedForm('target="_blank"')],
    [
      'a beacon',
      profile().replace(
        "send('/api/save', {",
        "((url, body) => navigator.sendBeacon(url, JSON.stringify(body)))('/api/save', {",
      ),
    ],
    ['a fetch with no debugger', profile(), { SUREFOOT_FORCE_SYNTHETIC: '1' }],
    ['a posted form with no debugger', postedForm(), { SUREFOOT_FORCE_SYNTHETIC: '1' }],
  ]) {
    test(`withholds ${how}`, async (t) => {
      const { shop, result, code } = await rehearse(t, { '/': form }, SAVE_PROFILE, env);

      assertStatus(result, 'rehearsed');
      const [{ answer, fields, values }] = result.writes;
      assert.deepEqual([code, answer, fields.name, values], [0, 'withheld', 'Ada', { Name: 'confirmed' }]);
      assert.deepEqual([shop.ledger, result.in_doubt, result.commits], [[], [], []]);
    });
  }

  test('signs in, masks secrets, and teaches and records nothing', async (t) => {
    const signIn = page(
      `<form method="post" action="/api/session"><label>Password <input type="password" name="p"></label><button>Sign in</button></form>`,
    );
    const steps = [
      { fill: 'Password', value: '{{key}}' },
      { click: 'Sign in' },
      { fill: 'Name', value: 'Key {{key}}' },
      { click: 'Save' },
    ];
    const task = { goal: 'Store the key', secrets: { key: { env: 'SHOP_KEY' } }, steps, expect: { text: 'Saved' } };
    const { shop, space, result, stdout, stderr } = await rehearse(
      t,
      { '/': signIn, '/api/session': postedForm() },
      task,
      { SHOP_KEY: 'plum-tart-42' },
    );

    assertStatus(result, 'rehearsed');
    assert.deepEqual(writes(shop), ['/api/session']);
    assert.deepEqual(result.writes.at(-1).fields, { name: 'Key {{key}}' });
    assert.doesNotMatch(stdout + stderr, /plum-tart/);
    assert.deepEqual(JSON.parse(space.macros('export')).macros, []);
    assert.doesNotMatch(await space.cli('runs', 'list'), /Store the key/);
  });

  test("lets GraphQL's queries through, and not its mutations", async (t) => {
    const app = page(
      '',
      `send('/graphql', { query: '{ me }' }).then(() => {
      document.body.insertAdjacentHTML('afterbegin', '<button>Archive</button>');
      $('button').onclick = () => send('/api/graphql', { query: 'mutation { archive }' }).then(() => say('Archived'));
    });`,
    );
    const { shop, result } = await rehearse(
      t,
      { '/': app },
      { steps: [{ click: 'Archive' }, { click: 'Archived' }], expect: { text: 'Archived' } },
    );

    assertStatus(result, 'rehearsed');
    assert.deepEqual(shop.ledger, []);
  });

  test('stops before a press that could write over a socket, and lets no keystroke out', async (t) => {
    const sockets = await socketServer(t);
    const app = page(
      '<label>Name <input></label><button>Save</button>',
      `${sockets.connect} oninput = onclick = () => socket.send('store ' + $('input').value);`,
    );
    const { result, code } = await rehearse(t, { '/': app }, SAVE_PROFILE);

    assertStatus(result, 'blocked');
    assert.match(result.reason, /before click "Save".*socket/);
    assert.deepEqual([code, sockets.frames], [1, []]);
  });

  test('stops before a link that may act', async (t) => {
    const routes = {
      '/': page('<a href="/gone">Delete</a>'),
      '/gone': ({ ledger }) => ledger.push({ path: '/gone' }) && page('Deleted'),
    };
    const { shop, result } = await rehearse(t, routes, { steps: [{ click: 'Delete' }], expect: { text: 'Deleted' } });

    assertStatus(result, 'blocked');
    assert.deepEqual(shop.ledger, []);
  });

  test('of a batch leaves no journal, so that the rows then run', async (t) => {
    const [shop, space] = [await site(t, { '/': profile() }), workspace(t)];
    fs.writeFileSync(space.at('rows.csv'), 'name\nAda\nBo\n');
    const task = { url: shop.origin, ...SAVE_PROFILE, params: { name: 'Cy' }, fields: { Name: '{{name}}' } };
    const batch = (...args) =>
      space.run(task, { command: 'batch', args: ['--params', 'rows.csv', '--output', 'out.jsonl', ...args] });

    assert.equal((await batch('--dry-run')).code, 0);
    const rows = fs.readFileSync(space.at('out.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
    assert.deepEqual(
      rows.map((row) => [row.outcome, row.writes[0].fields.name]),
      [
        ['rehearsed', 'Ada'],
        ['rehearsed', 'Bo'],
      ],
    );
    assert.deepEqual([shop.ledger, fs.existsSync(space.at('rows.csv.task.journal'))], [[], false]);

    assert.equal((await batch()).code, 0);
    assert.equal(shop.ledger.length, 2);
  });
});

describe('a dry run whose debugger detaches', LIMIT, () => {
  const browser = useBrowser();

  test('sends nothing, then or when the page tries again', async (t) => {
    const [checking, openMenu] = [gate(), await passwordManager(browser)];
    const app = page(
      '<button>Save</button>',
      `const save = () => send('/api/save').catch(() => setTimeout(save, 20));
      $('button').onclick = () => fetch('/check').then(save);`,
    );
    const shop = await site(t, { '/': app, '/check': checking });
    const task = JSON.stringify({
      url: shop.origin,
      steps: [{ click: 'Save' }],
      expect: { text: 'Saved' },
      patience: 3,
    });
    // Only the command line can ask for a dry run, so this page stands in for it.
    await browser.evaluate(async (task) => {
      const port = chrome.runtime.connect({ name: 'host:test' });
      const plan = {
        has_model: false,
        has_strong_model: false,
        is_dry_run: true,
        can_ask: false,
        sees_by_screenshot: false,
        rules: [],
        spent: [],
        usage: { calls: 0, input_tokens: 0, output_tokens: 0 },
      };
      port.onMessage.addListener(
        ({ type, id }) => type === 'request' && port.postMessage({ type: 'reply', id, reply: { type: 'done' } }),
      );
      await new Promise((resolve) => port.onMessage.addListener(resolve));
      port.postMessage({
        type: 'start',
        task,
        tab: null,
        secrets: {},
        files: {},
        force_wasm2js: false,
        force_synthetic: false,
        plan,
      });
    }, task);
    await checking.reached();
    await openMenu((await browser.view()).tab);
    checking.open();

    assertStatus(await browser.report(), 'rehearsed');
    await until(async () => (await browser.chrome('declarativeNetRequest.getSessionRules')).length === 0);
    assert.deepEqual(shop.ledger, []);
  });
});
