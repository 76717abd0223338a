// A secret reaches its field, and no client, model, terminal or store.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { connect } from './support/mcp.mjs';
import { act, scriptedModel } from './support/model.mjs';
import { assertStatus } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const LIMIT = { timeout: 300_000 };
const SECRET = 'zq7xv-k9wj';

/** "Show" changes the field's type, and "Swap" puts another field in its place. */
const SIGN_IN = page(
  `<label>Password <input id="pw" type="password"></label> <label>Note <input></label>
  <button id="show">Show</button> <button id="swap">Swap</button> <button id="go">Continue</button>`,
  `$('#pw').oninput = ({ target }) => target.setAttribute('value', target.value);
  $('#show').onclick = () => { $('#pw').type = 'text'; $('#pw').focus(); };
  $('#swap').onclick = () => {
    $('#pw').replaceWith(Object.assign(document.createElement('input'), { id: 'pw', value: $('#pw').value }));
    $('#pw').focus();
  };
  $('#go').onclick = async () => { await send('/api/in'); say('Welcome, you typed ' + $('#pw').value); };`,
);

/** The name and content of every file in the memory. */
function everythingKept(space) {
  const entries = fs.readdirSync(space.at('memory'), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return files.map((file) => file + fs.readFileSync(file, 'latin1')).join('\n');
}

async function serve(t, space, origin, ...args) {
  const rights = ['--secret', `password=LOGIN@${origin}`, '--memory', space.at('memory'), '--patience', '1', ...args];
  const mcp = await connect(rights, { LOGIN: SECRET, OTHER: 'not-for-the-client' });
  t.after(mcp.close);
  return mcp;
}

test('a client cannot spell out, uncover or copy a password that the page reveals', LIMIT, async (t) => {
  const bank = await site(t, { '/': SIGN_IN });
  const mcp = await serve(t, workspace(t), bank.origin);
  for (const click of ['Show', 'Swap']) {
    await mcp.call('open', { url: bank.origin });
    await mcp.act({ fill: 'Password', value: '{{password}}' }, { click });
    assert.match((await mcp.call('observe')).text, /"Password" = "{{password}}"/);
    assert.match((await mcp.call('observe', { search: 'zq' })).text, /No line has/);
    const replies = [await mcp.act(...Array(5).fill({ press: 'Backspace' })), await mcp.call('observe')];
    replies.push(await mcp.act({ read: 'Password', as: 'it' }));
    assert.doesNotMatch(replies.map(({ text }) => text).join(), /zq7/);
    assert.match((await mcp.act({ press: 'Control+c' })).text, /could copy a secret/);
  }
  assert.match((await mcp.act({ click: 'css=input[value^=z]' })).text, /only an attribute's whole value/);
  assert.equal((await mcp.act({ fill: 'Password', value: 'plain words' })).isError, false);
  assert.match((await mcp.call('observe')).text, /"Password" = "plain words"/);

  await mcp.call('open', { url: bank.origin });
  await mcp.act({ fill: 'Password', value: '{{password}}' }, { click: 'Continue' });
  assert.match((await mcp.call('observe', { search: 'typed zq' })).text, /No line has/);
  assert.match((await mcp.call('observe', { search: 'typed' })).text, /you typed {{password}}/);
});

test(
  'a client runs only the user’s task files, within its own rights, and their secrets stay masked',
  LIMIT,
  async (t) => {
    const [bank, space] = [await site(t, { '/': SIGN_IN }), workspace(t)];
    fs.mkdirSync(space.at('tasks'));
    const steps = [{ fill: 'Note', value: '{{key}}' }, { fill: 'Password', value: '{{key}}' }, { click: 'Continue' }];
    const task = { url: bank.origin, secrets: { key: { env: 'LOGIN' } }, steps, expect: { text: 'Welcome' } };
    const files = {
      'outside.json': task,
      'tasks/in.json': task,
      'tasks/other.json': { ...task, secrets: { key: { env: 'OTHER' } } },
      'tasks/away.json': { ...task, url: bank.other },
      'tasks/upload.json': { ...task, steps: [{ upload: 'Note', file: '../outside.json' }] },
    };
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(space.at(name), JSON.stringify(content));

    const closed = await serve(t, space, bank.origin);
    assert.match((await closed.call('run', { task: space.at('tasks/in.json') })).text, /has not given --tasks/);
    const mcp = await serve(t, space, bank.origin, '--tasks', space.at('tasks'));
    for (const [task, cause] of [
      ['../outside.json', /there is no file/],
      ['other.json', /secrets.key: the user has not given/],
      ['away.json', /secrets.key: the user has not given/],
      ['upload.json', /has not given --files/],
    ]) {
      assert.match((await mcp.call('run', { task })).text, cause);
    }
    assert.deepEqual(bank.ledger, []);

    assert.match((await mcp.call('run', { task: 'in.json' })).text, /^complete/);
    const seen = [await mcp.call('observe'), await mcp.act({ read: 'Note', as: 'it' })].map(({ text }) => text).join();
    assert.match(seen, /you typed {{/);
    await mcp.close();
    assert.doesNotMatch(seen + everythingKept(space), /zq7xv/);
  },
);

test('a model sees no digit of a code that is spread over boxes', LIMIT, async (t) => {
  const boxes = [1, 2, 3, 4, 5, 6].map((at) => `<input maxlength="1" size="1" aria-label="Digit ${at}">`).join('');
  const bank = await site(t, {
    '/': page(
      `<fieldset><legend>Code</legend>${boxes}</fieldset>`,
      `$('fieldset').oninput = ({ target }) => target.nextElementSibling?.focus();`,
    ),
  });
  const model = await scriptedModel(t, ({ history, number }) =>
    history.includes('fill') ? act('give_up') : act('fill', number('Digit 1'), '{{code}}'),
  );
  const task = { url: bank.origin, goal: 'Enter the code', secrets: { code: { env: 'CODE', field: 'Digit 1' } } };
  const env = { ...model.options.env, CODE: '978789' };
  const { result } = await workspace(t).run(task, { ...model.options, env });
  assert.equal(result.trace[0].result, 'state_changed', result.reason);
  assert.match(model.prompts[1].page, /"Digit 6" = "•"/);
  assert.doesNotMatch(model.prompts[1].page, /= "[789]/);
});

test('a password or token in the address is not told, shown or kept', LIMIT, async (t) => {
  const link = `<a href="/in?token=k3Jd81Lm0Qz7">Continue</a>`;
  const desk = await site(t, { '/': page(link), '/in': page('<h1>Inbox</h1>') });
  const model = await scriptedModel(t, ({ page, number }) =>
    page.includes('Inbox') ? act('done', 'Inbox') : act('click', number('Continue')),
  );
  const [space, url] = [workspace(t), `${desk.origin.replace('//', `//ada:${SECRET}@`)}/?token=k3Jd81Lm0Qz7&page=2`];
  const { result, stdout, stderr } = await space.run({ url, goal: 'Open the inbox' }, model.options);
  assertStatus(result, 'complete');
  assert.match(stderr, /ada:{{password}}@.*token={{token}}&page=2/);
  assert.doesNotMatch([stdout, stderr, model.requests, everythingKept(space)].join(), /zq7xv|k3Jd81/);
});

test('a download does not keep a secret in its name', LIMIT, async (t) => {
  const desk = await site(t, {
    '/': page('<form action="/file"><label>Key <input name="key"></label><button>Export</button></form>'),
    '/file': ({ query }) => ({
      type: 'text/csv',
      body: 'a,b',
      headers: { 'content-disposition': `attachment; filename="report ${query.get('key')}.csv"` },
    }),
  });
  const task = { url: desk.origin, secrets: { key: { env: 'KEY' } }, fields: { Key: '{{key}}' }, submit: 'Export' };
  const space = workspace(t);
  const { result } = await space.run({ ...task, expect: { download: 'report {{key}}.csv' } }, { env: { KEY: SECRET } });
  assert.deepEqual(fs.readdirSync(space.runFile('downloads')), ['report {{key}}.csv']);
  assertStatus(result, 'complete');
});

test('no key or secret goes unencrypted to another machine', LIMIT, async (t) => {
  // A name that is reserved, and never resolves.
  const far = 'http://far.invalid';
  const task = { url: 'http://localhost:1/', goal: 'Look', secrets: { key: { env: 'KEY' } } };
  const env = { KEY: SECRET, ANTHROPIC_API_KEY: SECRET, SUREFOOT_TRACES_HEADERS: `authorization=${SECRET}` };
  for (const args of [['--model', 'anthropic:m', '--model-url'], ['--traces'], ['--cdp']]) {
    const { code, stderr } = await workspace(t).run(task, { args: [...args, far], env });
    assert.equal(code, 2);
    assert.match(stderr, /to another machine/);
  }
});
