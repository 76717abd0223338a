// `--profile`, `--cdp` and `--browserbase`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { gate, until, writes } from './support/extension.mjs';
import { API_KEY, browserbase, SIGNING_KEY, secondChromium } from './support/remote.mjs';
import { assertStatus, CHECK_OUT, CHECKOUT, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
/** It waits for a payment's answer for as long as a test holds that back. */
const PATIENTLY = { ...CHECK_OUT, patience: 600 };

test('a profile stays signed in, even after a kill, and serves one browser at a time', LIMIT, async (t) => {
  const pay = gate();
  const cookies = [];
  const visit =
    (body, ...set) =>
    ({ request }) => {
      cookies.push(request.headers.cookie);
      return { body, headers: { 'set-cookie': set } };
    };
  const shop = await site(t, {
    '/in': visit(profile(), 'session=1', 'lasting=2; Max-Age=9999'),
    '/pay': visit(CHECKOUT, 'later=3'),
    '/': visit(profile()),
    '/api/pay': pay,
  });
  const space = workspace(t);
  const start = (path, task) => space.start({ url: shop.origin + path, ...task }, { args: ['--profile', 'me'] });

  assertStatus((await start('/in', SAVE_PROFILE).ended).result, 'complete');
  const paying = start('/pay', PATIENTLY);
  await pay.reached();
  const second = await start('/', SAVE_PROFILE).ended;
  assert.equal(second.code, 2);
  assert.match(second.stderr, /--profile .*me: in use by another browser/);
  process.kill(paying.pid, 'SIGKILL');
  await until(() => space.temporaryFiles().length === 0);
  assertStatus((await start('/', SAVE_PROFILE).ended).result, 'complete');

  const sorted = cookies.map((header) => header?.split('; ').sort().join());
  assert.deepEqual(sorted, [undefined, 'lasting=2,session=1', 'lasting=2,later=3,session=1']);
  assert.deepEqual(writes(shop), ['/api/save', '/api/reserve', '/api/pay', '/api/save']);
  assert.equal(fs.statSync(space.at('me')).mode & 0o777, 0o700);
});

test("a Snap's browser is given a folder that it can see", LIMIT, async (t) => {
  const space = workspace(t);
  fs.mkdirSync(space.at('snap/bin'), { recursive: true });
  fs.writeFileSync(space.at('snap/bin/chromium'), '#!/bin/sh\necho "$@" > "$HOME/flags"', { mode: 0o755 });
  const options = { args: ['--browser', space.at('snap/bin/chromium')], env: { HOME: space.at('') } };
  await space.run({ url: 'http://shop.invalid', ...SAVE_PROFILE }, options);
  assert.ok(
    fs.readFileSync(space.at('flags'), 'utf8').includes(`--user-data-dir=${space.at('snap/chromium/common')}/`),
  );
});

describe('--cdp', LIMIT, () => {
  test('loads the extension, then finds it, and leaves the browser as it was', async (t) => {
    const pay = gate();
    const shop = await site(t, {
      '/': page('<a href="/form" target="_blank">Profile</a>'),
      '/form': profile(),
      '/pay': CHECKOUT,
      '/files': page('<a href="/list.csv" download>List</a>'),
      '/list.csv': { type: 'text/csv', body: 'a,b' },
      '/theirs': page('Not ours'),
      '/api/pay': pay,
    });
    const [remote, space] = [await secondChromium(t), workspace(t)];
    await remote.open(`${shop.origin}/theirs`);
    const isAsItWas = async () => (await remote.tabs()).sort().join() === `about:blank,${shop.origin}/theirs`;
    const env = { HOME: space.at('home'), XDG_DATA_HOME: '', SUREFOOT_BROWSER: 'none-is-launched' };
    const start = (address, task) => space.start(task, { args: ['--cdp', address], env });

    const steps = [{ click: 'Profile' }, { fill: 'Name', value: 'Ada' }, { click: 'Save' }];
    const inTwoTabs = { url: shop.origin, steps, expect: { text: 'Saved' } };
    const { result } = await start(remote.address, inTwoTabs).ended;
    assertStatus(result, 'complete');
    assert.equal(fs.readFileSync(result.screenshot).toString('latin1', 1, 4), 'PNG');
    await until(isAsItWas);

    const download = { url: `${shop.origin}/files`, steps: [{ click: 'List' }], expect: { download: 'list.csv' } };
    assertStatus((await start(remote.address, download).ended).result, 'complete');
    assert.equal(fs.readFileSync(`${remote.folder}/Downloads/list.csv`, 'utf8'), 'a,b');

    const paying = start(`ws://127.0.0.1:${remote.port}${remote.socketPath}`, {
      url: `${shop.origin}/pay`,
      ...PATIENTLY,
    });
    await pay.reached();
    const second = await start(remote.address, inTwoTabs).ended;
    assert.equal(second.result.reason, 'another command is using that browser');
    process.kill(paying.pid, 'SIGKILL');
    await until(isAsItWas);
    assert.deepEqual(writes(shop), ['/api/save', '/api/reserve', '/api/pay']);
  });

  test('says what to do about a browser that will not load the extension', async (t) => {
    const [remote, space] = [await secondChromium(t, () => ['--disable-extensions']), workspace(t)];
    const options = { args: ['--cdp', remote.address], env: { HOME: space.at('home'), XDG_DATA_HOME: '' } };
    const { result } = await space.run({ url: remote.address, ...SAVE_PROFILE }, options);

    const [, folder] = /Copy (.*) to that browser's computer/.exec(result.reason) ?? assert.fail(result.reason);
    assert.ok(fs.existsSync(`${folder}/manifest.json`));
  });

  test("goes through the environment's proxy", async (t) => {
    const asked = [];
    const proxy = http.createServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    t.after(() => proxy.close());
    const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` };
    const options = { args: ['--cdp', 'wss://browser.invalid/socket'], env };
    assertStatus((await workspace(t).run({ url: 'http://shop.invalid', ...SAVE_PROFILE }, options)).result, 'error');
    assert.deepEqual(asked, ['browser.invalid:443']);
  });

  test("an address that is no browser's is named without its key", async (t) => {
    const shop = await site(t, {});
    for (const origin of [shop.origin, shop.origin.replace('http', 'ws')]) {
      const args = ['--cdp', `${origin.replace('//', '//me:hunter2@')}/hunter2?token=hunter2`];
      const { result, stdout, stderr } = await workspace(t).run({ url: shop.origin, ...SAVE_PROFILE }, { args });
      assert.match(result.reason, new RegExp(`^cannot reach the browser at ${origin}: .*404`));
      assert.doesNotMatch(stdout + stderr, /hunter2/);
    }
  });
});

describe('--browserbase', LIMIT, () => {
  const RENT = ['POST /v1/extensions', 'POST /v1/sessions', 'GET /v1/sessions/s1/debug'];
  const RELEASE = ['POST /v1/sessions/s1', 'DELETE /v1/extensions/e1'];

  async function start(t, faults, { args = [], env = {} } = {}) {
    const [shop, service] = await Promise.all([site(t, { '/': profile() }), browserbase(t, faults)]);
    const options = { args: ['--browserbase', ...args], env: { ...service.env, ...env } };
    const run = workspace(t).start({ url: shop.origin, ...SAVE_PROFILE }, options);
    const ended = run.ended.then((ending) => {
      assert.doesNotMatch(ending.stdout + ending.stderr, new RegExp(`${API_KEY}|${SIGNING_KEY}`));
      return ending;
    });
    return { shop, service, pid: run.pid, ended };
  }

  test('runs in a session with the uploaded extension and no recording, and releases it', async (t) => {
    const { shop, service, ended } = await start(t);
    const { result, stderr } = await ended;

    assertStatus(result, 'complete');
    assert.deepEqual(shop.ledger, [{ path: '/api/save', body: { name: 'Ada', isTrusted: true } }]);
    assert.ok(stderr.includes(`Live view: http://${service.host}/live/s1\n`), stderr);
    assert.deepEqual(service.calls, [...RENT, ...RELEASE]);
    const browserSettings = { recordSession: false, logSession: false, solveCaptchas: false };
    const create = { extensionId: 'e1', keepAlive: false, browserSettings };
    assert.deepEqual(service.bodies, { create, update: { status: 'REQUEST_RELEASE' } });
  });

  test('releases a session that was still being made at Ctrl-C', async (t) => {
    const making = gate(200);
    const { service, pid, ended } = await start(t, { 'POST /v1/sessions': making, connect: gate() });
    await making.reached();
    process.kill(-pid, 'SIGINT');
    making.open();

    assertStatus((await ended).result, 'cancelled');
    assert.deepEqual(service.calls, [...RENT, ...RELEASE]);
  });

  test('releases a session that it cannot reach, though the first request fails', async (t) => {
    const statuses = [503, 200];
    const faults = { connect: () => 403, [RELEASE[0]]: () => statuses.shift() };
    const { service, ended } = await start(t, faults, { args: ['--browserbase-record'] });

    assert.match((await ended).result.reason, /^cannot reach the browser at ws:.*403/);
    assert.deepEqual(service.calls, [...RENT, RELEASE[0], ...RELEASE]);
    assert.equal(service.bodies.create.browserSettings.recordSession, true);
  });

  test('says why it was refused, and takes its upload back', async (t) => {
    const { service, ended } = await start(t, { 'POST /v1/sessions': () => 429 });

    const reason = 'Browserbase started no session: 429 Too Many Requests: No luck with (your key)';
    assert.equal((await ended).result.reason, reason);
    assert.deepEqual(service.calls, [RENT[0], RENT[1], RELEASE[1]]);
  });

  test('needs a key before it does anything', async (t) => {
    const { service, ended } = await start(t, {}, { env: { BROWSERBASE_API_KEY: '' } });
    const { code, stderr } = await ended;

    assert.deepEqual([code, stderr], [2, 'error: --browserbase: set BROWSERBASE_API_KEY to your key\n']);
    assert.deepEqual(service.calls, []);
  });
});
