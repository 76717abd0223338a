// `surefoot connect` and `--attach`, with a browser that stands for the user's own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { executablePath } from '../gym/chromium.mjs';
import { page } from '../gym/kit.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { EXTENSION, GIVE_UP_MS, gate, until, writes } from './support/extension.mjs';
import * as mcp from './support/mcp.mjs';
import { assertAccessible } from './support/popup.mjs';
import { assertStatus, CHECK_OUT, CHECKOUT, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const ALLOW = 'Let the command line use this browser';
const START = { type: 'start', tab: null, secrets: {}, files: {}, force_wasm2js: false, force_synthetic: false };
const UPLOAD = page(
  '<label>File <input type="file"></label>',
  `$('input').onchange = async () => { await send('/api/file', { text: await $('input').files[0].text() }); say('Received'); };`,
);

/** A program of the user's that speaks to the socket by itself. */
async function client(socketPath) {
  const socket = net.connect(socketPath).setEncoding('utf8');
  let unread = '';
  socket.on('data', (chunk) => {
    unread += chunk;
  });
  const next = async () => {
    await until(() => unread.includes('\0'));
    const [json] = unread.split('\0', 1);
    unread = unread.slice(json.length + 1);
    return JSON.parse(json);
  };
  const ask = (message) => {
    socket.write(`${JSON.stringify(message)}\0`);
    return next();
  };
  return { greeting: [(await next()).type, await next()], ask, close: () => socket.destroy() };
}

/** Runs in a page of the extension. */
function giftsKnown() {
  const port = chrome.runtime.connect({ name: 'viewer' });
  port.postMessage({ type: 'attach', call: { type: 'read' } });
  return new Promise((resolve) => port.onMessage.addListener(({ given }) => given && resolve(given)));
}

test('attaching', { timeout: 600_000 }, async (t) => {
  let context;
  t.after(() => context.close());
  const space = workspace(t);
  const env = { HOME: space.at('home'), XDG_DATA_HOME: '', XDG_CONFIG_HOME: '' };
  const socket = space.at('home/.surefoot/attach.sock');
  const connect = (...args) =>
    execFileSync(SUREFOOT, ['connect', '--user-data-dir', space.at('browser'), ...args], {
      env: { ...process.env, ...env },
    });
  const start = (task) => space.start(task, { args: ['--attach'], env });
  const [reserve, pay] = [gate(), gate()];
  const shop = await site(t, {
    '/': profile(),
    '/upload': UPLOAD,
    '/pay': CHECKOUT,
    '/api/reserve': reserve,
    '/api/pay': pay,
  });
  const save = { url: shop.origin, ...SAVE_PROFILE };

  context = await chromium.launchPersistentContext(space.at('browser'), {
    executablePath,
    viewport: null,
    env: { ...process.env, ...env },
    ignoreDefaultArgs: ['--disable-extensions'],
    args: ['--enable-unsafe-extension-debugging', '--window-size=900,700'],
  });
  context.setDefaultTimeout(GIVE_UP_MS);
  const session = await context.browser().newBrowserCDPSession();
  const { id } = await session.send('Extensions.loadUnpacked', { path: EXTENSION });
  const [home] = context.pages();
  await home.goto(`chrome-extension://${id}/bridge.html`);
  const theirs = await context.newPage();
  await theirs.goto(shop.origin);
  await theirs.getByLabel('Name').fill('Half typed');
  const tab = await home.evaluate(async (url) => (await chrome.tabs.query({ url }))[0].id, `${shop.origin}/`);
  const startInTheirs = { ...START, task: JSON.stringify(SAVE_PROFILE), tab };
  const asPopup = (message) =>
    home.evaluate((message) => chrome.runtime.connect({ name: 'viewer' }).postMessage(message), message);

  /** Opened on the user's tab. */
  async function settings() {
    await home.evaluate((tab) => chrome.tabs.update(tab, { active: true }), tab);
    const [popup] = await Promise.all([
      context.waitForEvent('page'),
      home.evaluate(() => chrome.tabs.create({ url: 'popup.html', active: false })),
    ]);
    await popup.setViewportSize({ width: 400, height: 580 });
    await popup.getByRole('tab', { name: 'Settings' }).click();
    return popup;
  }

  await t.test('takes both `surefoot connect` and a tick in the popup', async () => {
    const popup = await settings();
    await popup.getByLabel(ALLOW).check();
    await popup.getByText('Run "surefoot connect" in a terminal').waitFor();
    await popup.getByLabel(ALLOW).uncheck();
    connect();
    assert.match((await start(save).ended).result.reason, /^no browser lets the command line attach/);

    await popup.getByLabel(ALLOW).check();
    await popup.getByText('Ready for --attach').scrollIntoViewIfNeeded();
    await assertAccessible(popup, 'attach');
    assert.equal(fs.statSync(space.at('home/.surefoot')).mode & 0o777, 0o700);
    await popup.close();
  });

  await t.test('a content script cannot throw the switch', async () => {
    const func = () => chrome.storage.local.set({ may_attach: false }).then(Boolean, () => 'refused');
    const [{ result }] = await home.evaluate(
      `chrome.scripting.executeScript({ target: { tabId: ${tab} }, func: ${func} })`,
    );
    assert.equal(result, 'refused');
  });

  await t.test('a run has a tab of its own, and takes a file that is larger than a native message', async () => {
    assertStatus((await start(save).ended).result, 'complete');
    assert.equal(await theirs.getByLabel('Name').inputValue(), 'Half typed');

    const text = randomBytes(1 << 20).toString('hex');
    fs.writeFileSync(space.at('large.txt'), text);
    const steps = [{ upload: 'File', file: 'large.txt' }];
    const { result } = await start({ url: `${shop.origin}/upload`, steps, expect: { text: 'Received' } }).ended;
    assertStatus(result, 'complete');
    assert.ok(shop.ledger.at(-1).body.text === text);
  });

  await t.test("a client reaches none of the user's tabs, runs, macros or settings", async () => {
    await asPopup({ ...START, task: JSON.stringify({ url: `${shop.origin}/pay`, ...CHECK_OUT, patience: 600 }) });
    await reserve.reached();
    const { greeting, ask, close } = await client(socket);
    const none = { type: 'run', run: null };
    assert.deepEqual(greeting, ['welcome', none]);
    assert.match((await ask({ type: 'tabs', change: { Close: tab } })).reason, /^Only the program that started/);
    for (const type of ['stop', 'pause', 'dismiss', 'approve'])
      assert.deepEqual(await ask({ type, is_approved: true }), none);
    assert.match((await ask(startInTheirs)).reason, /was not given it/);
    assert.deepEqual((await ask({ type: 'preview' })).preview, { type: 'pending' });
    for (const message of [
      { type: 'dashboard', call: { type: 'runs' } },
      { type: 'settings', call: { type: 'read' } },
      { type: 'macros', call: { type: 'export' } },
      { type: 'record', call: { type: 'start', tab } },
      { type: 'attach', call: { type: 'give', tab } },
      { type: 'host_dashboard' },
      { type: 'read_form', tab },
      { type: 'check_task', task: '{}', tab },
    ])
      assert.deepEqual(await ask(message), { type: 'refused', reason: "Only Surefoot's own pages may ask that." });

    // The user's run has not been stopped, and the client has heard nothing of its next step.
    reserve.open();
    await pay.reached();
    assert.deepEqual(await ask({ type: 'stop' }), none);
    close();
    await asPopup({ type: 'stop' });
    await asPopup({ type: 'dismiss' });
  });

  await t.test('a tab that was given is used as it stands, while it is on its site', async () => {
    const popup = await settings();
    await popup.getByLabel('Give it this tab').check();
    await until(async () => (await popup.evaluate(giftsKnown)).includes(tab));
    await theirs.goto(shop.other);
    await until(async () => (await popup.evaluate(giftsKnown)).length === 0);
    const { ask, close } = await client(socket);
    assert.match((await ask(startInTheirs)).reason, /was not given it/);
    close();
    await popup.close();

    await theirs.goto(shop.origin);
    await theirs.getByLabel('Name').fill('Typed by hand');
    const { result } = await start({ url: shop.origin, steps: [{ click: 'Save' }], expect: { text: 'Saved' } }).ended;
    assertStatus(result, 'complete');
    assert.equal(shop.ledger.at(-1).body.name, 'Typed by hand');
  });

  await t.test('an MCP client works in the given tab, and lists no other', async () => {
    await theirs.reload();
    const agent = await mcp.connect(['--attach', '--memory', space.at('memory')], env);
    t.after(agent.close);
    await agent.call('open', { url: shop.origin });
    assert.equal((await agent.act({ fill: 'Name', value: 'By an agent' })).isError, false);
    assert.equal(await theirs.getByLabel('Name').inputValue(), 'By an agent');
    assert.match((await agent.call('tabs')).text, new RegExp(`^[^\n]*${tab}[^\n]*$`));
    await agent.close();
  });

  await t.test('unticking ends a run, with its payment in doubt, and closes the socket', async () => {
    const payments = () => writes(shop).filter((path) => path === '/api/pay').length;
    const paying = start({ url: `${shop.origin}/pay`, ...CHECK_OUT, patience: 600 });
    await until(() => payments() === 2);
    await asPopup({ type: 'attach', call: { type: 'allow', is_on: false } });
    const { code, result } = await paying.ended;

    assert.deepEqual([code, result.in_doubt], [1, [2]]);
    await until(() => !fs.existsSync(socket));
    assert.equal(theirs.isClosed(), false);
    connect('--remove');
    assert.deepEqual(fs.readdirSync(space.at('browser/NativeMessagingHosts')), []);
  });
});
