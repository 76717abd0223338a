// The services' browser half in Chromium: the stores' shared suite against IndexedDB, and models through `fetch`.
// `make services-wasm` builds the module from tests/stores/browser.rs; none of it is part of the extension.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { executablePath } from '../gym/chromium.mjs';

const MODULE = path.resolve(import.meta.dirname, '../../target/wasm/services-test');
const PAGE = `<script type="module">
  import init, * as wasm from '/services_test.js';
  window.ready = init().then(() => wasm);
</script>`;

const reply = (text) => JSON.stringify({ content: [{ type: 'text', text }], stop_reason: 'end_turn' });
const requests = [];
const models = {
  plain: (response) => response.end(reply('{"ok": true}')),
  busy: (response, count) => (count > 1 ? models.plain(response) : response.writeHead(429, { 'retry-after': 0 }).end()),
  patient: (response) => response.writeHead(429, { 'retry-after': 3600 }).end(),
  moved: (response) => response.writeHead(307, { location: '/elsewhere/v1/messages' }).end(),
  elsewhere: (response) => models.plain(response),
  ollama: (response) => response.writeHead(403).end(),
  endless: (response) => response.write(Buffer.alloc(2 << 20, ' ')),
  silent: () => {},
};

const server = http.createServer((request, response) => {
  const name = request.url.split('/')[1];
  if (request.method === 'POST') {
    requests.push({ name, headers: request.headers });
    return models[name](response, requests.filter((other) => other.name === name).length);
  }
  if (!name.startsWith('services_test')) return response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  response.writeHead(200, { 'content-type': name.endsWith('.js') ? 'text/javascript' : 'application/wasm' });
  response.end(fs.readFileSync(path.join(MODULE, name)));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const profiles = fs.mkdtempSync(path.join(os.tmpdir(), 'surefoot-test-'));
const browsers = [];

async function launch(profile) {
  const browser = await chromium.launchPersistentContext(path.join(profiles, profile), { executablePath });
  browsers.push(browser);
  return browser;
}

/** A page with the module loaded. A panic leaves its promise pending, so `call` also listens for its message. */
async function load(browser) {
  const page = await browser.newPage();
  const panic = new Promise((_, reject) => {
    page.on('console', (message) => message.text().includes('panicked') && reject(new Error(message.text())));
  });
  await page.goto(origin);
  const invoke = async ([name, ...args]) => (await window.ready)[name](...args);
  return { page, call: (...call) => Promise.race([page.evaluate(invoke, call), panic]) };
}

const browser = await launch('shared');
const { page, call } = await load(browser);
const cases = await call('cases');

after(async () => {
  for (const each of browsers) await each.close();
  server.close().closeAllConnections();
  fs.rmSync(profiles, { recursive: true, force: true, maxRetries: 10 });
});

for (const name of cases) {
  test(`IndexedDB: ${name.replaceAll('_', ' ')}`, { timeout: 120_000 }, async (t) => {
    const own = await load(browser);
    t.after(() => own.page.close());
    await assert.doesNotReject(own.call('run_case', name));
  });
}

test('IndexedDB: the layout keeps its format, and a newer one is refused untouched', async () => {
  const layout = (version) =>
    page.evaluate(async (version) => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const database = await done(indexedDB.open('surefoot', version));
      const documents = database.transaction('documents').objectStore('documents');
      const rows = await done(documents.getAll());
      database.close();
      return { version: database.version, key: documents.keyPath, indexes: [...documents.indexNames], rows };
    }, version);

  assert.equal(await call('teach'), 1);
  const { rows, ...before } = await layout();
  assert.deepEqual(before, { version: 1, key: ['kind', 'key'], indexes: ['expires_at'] });
  assert.deepEqual(rows.map(Object.keys), [
    ['kind', 'key', 'json'],
    ['kind', 'key', 'json', 'expires_at'],
  ]);

  const newer = await layout(2);
  await assert.rejects(call('teach'), /written by a newer Surefoot/);
  assert.deepEqual(await layout(), newer);
});

test('IndexedDB: a kill in mid-write loses nothing committed', { timeout: 120_000 }, async () => {
  const doomed = await launch('killed');
  const writer = await load(doomed);
  const { processInfo } = await (await doomed.browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const committed = await writer.page.evaluate(async () => {
    const { teach } = await window.ready;
    return new Promise((resolve) => {
      const again = (successes) => {
        if (successes === 20) resolve(successes);
        teach().then(again);
      };
      again();
    });
  });
  const closed = once(doomed, 'close');
  // Playwright makes the browser the leader of a group of its own.
  process.kill(-processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  await closed;

  const reader = await load(await launch('killed'));
  assert.ok((await reader.call('teach')) > committed);
});

const ask = async (name, timeoutMs = 60_000) =>
  JSON.parse(await call('ask', 'anthropic:claude', `${origin}/${name}`, timeoutMs));

test('fetch: a question carries the key and no cookie', async () => {
  await browser.addCookies([{ name: 'session', value: '1', url: origin }]);
  assert.deepEqual(await ask('plain'), { outcome: { ok: true }, calls: 1 });
  const { headers } = requests.at(-1);
  assert.equal(headers['x-api-key'], 'heron');
  assert.equal(headers['anthropic-dangerous-direct-browser-access'], 'true');
  assert.equal(headers.cookie, undefined);
});

test('fetch: a busy server is asked again', async () => {
  assert.deepEqual(await ask('busy'), { outcome: { ok: true }, calls: 2 });
});

for (const [name, advice, timeoutMs] of [
  ['patient', /try again in 3600 s/],
  ['moved', /redirect, which is never followed/],
  ['ollama', /OLLAMA_ORIGINS/],
  ['endless', /larger than 1 MiB/],
  ['silent', /gave no answer/, 200],
]) {
  test(`fetch: one call to a server that is ${name} ends in advice`, async () => {
    const { outcome, calls } = await ask(name, timeoutMs);
    assert.match(outcome, advice);
    assert.equal(calls, 1);
    assert.ok(!requests.some((request) => request.name === 'elsewhere'));
  });
}
