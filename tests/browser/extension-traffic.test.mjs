// What leaves the page is seen, with the debugger and without it, and is never sent again.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { until, useBrowser, writes } from './support/extension.mjs';
import { assertStatus, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';
import { socketServer } from './support/sockets.mjs';

const browser = useBrowser();

/** "Apply" is no risky word, so only its traffic can keep it from being tried again. */
const APPLY = { steps: [{ click: 'Apply' }], expect: { text: 'Applied' }, patience: 2 };
const deadButton = (action, setUp = '') =>
  page('<button>Apply</button>', `${setUp}; window.clicks = 0; $('button').onclick = () => { clicks++; ${action} };`);
const clicks = (tab) => browser.inTab(tab, 'MAIN', () => window.clicks);
const isReady = (tab) => until(() => browser.inTab(tab, 'MAIN', () => window.isReady));

describe('with the debugger', () => {
  test('a dead button that sends nothing is tried three times', async (t) => {
    const shop = await site(t, { '/': deadButton('') });
    const tab = await browser.open(shop.origin);
    assertStatus(await browser.run(APPLY, { tab }), 'stalled');
    assert.equal(await clicks(tab), 3);
  });

  test('one that sends a frame down a socket that was already open is not retried', async (t) => {
    const sockets = await socketServer(t);
    const connect = `${sockets.connect} socket.onopen = () => { window.isReady = true; }`;
    const shop = await site(t, { '/': deadButton(`socket.send('{"apply":"coupon"}')`, connect) });
    const tab = await browser.open(shop.origin);
    await isReady(tab);
    assertStatus(await browser.run(APPLY, { tab }), 'unverified');
    assert.equal(sockets.frames.length, 1);
  });

  const CONTROLLED = `navigator.serviceWorker.register('/worker.js');
    navigator.serviceWorker.oncontrollerchange = () => { window.isReady = true; }`;
  const SERVICE_WORKER = {
    type: 'text/javascript',
    body: `onactivate = (event) => event.waitUntil(clients.claim());
      const post = () => fetch('/api/apply', { method: 'POST' });
      onfetch = (event) => event.request.method === 'POST' && event.respondWith(post());
      onmessage = (event) => event.waitUntil(post());`,
  };
  for (const [how, action] of [
    ['posts through', `send('/outbox')`],
    ['leaves the posting to', `navigator.serviceWorker.controller.postMessage('apply')`],
  ]) {
    test(`one that ${how} the site's service worker is not retried`, async (t) => {
      const shop = await site(t, { '/': deadButton(action, CONTROLLED), '/worker.js': SERVICE_WORKER });
      const tab = await browser.open(shop.origin);
      await isReady(tab);
      const report = await browser.run(APPLY, { tab });
      assert.deepEqual(writes(shop), ['/api/apply']);
      assertStatus(report, 'unverified');
    });
  }

  for (const [answer, status, server] of [
    [{ data: { apply: true } }, 'complete', 'accepted'],
    [{ data: null, errors: [{ message: 'Coupon expired' }] }, 'unverified', 'refused'],
  ]) {
    test(`a GraphQL mutation answered 200 with ${Object.keys(answer).at(-1)} is ${server}`, async (t) => {
      const mutate = `send('/api/graphql', { query: 'mutation { apply }' }).then((r) => r.json()).then(() => say('Applied'))`;
      const shop = await site(t, {
        '/': deadButton(mutate),
        '/api/graphql': { type: 'application/json', body: JSON.stringify(answer) },
      });
      const report = await browser.run({ url: shop.origin, ...APPLY });
      assertStatus(report, status);
      assert.equal(report.server, server);
      assert.deepEqual(writes(shop), ['/api/graphql']);
    });
  }
});

describe('with synthetic input', () => {
  const SYNTHETIC = { force_synthetic: true };

  test('a form completes', async (t) => {
    const shop = await site(t, { '/': profile() });
    const report = await browser.run({ url: shop.origin, ...SAVE_PROFILE }, SYNTHETIC);
    assertStatus(report, 'complete');
    assert.equal(report.server, 'accepted');
    assert.deepEqual(shop.ledger, [{ path: '/api/save', body: { name: 'Ada', isTrusted: false } }]);
  });

  test('a 500 is noticed, whatever the page says', async (t) => {
    const shop = await site(t, { '/': profile(), '/api/save': { status: 500 } });
    const report = await browser.run({ url: shop.origin, ...SAVE_PROFILE }, SYNTHETIC);
    assertStatus(report, 'unverified');
    assert.match(report.reason, /500/);
    assert.deepEqual(writes(shop), ['/api/save']);
  });

  test('a click that was delivered is never retried', async (t) => {
    const shop = await site(t, { '/': deadButton('') });
    const tab = await browser.open(shop.origin);
    const report = await browser.run(APPLY, { tab, ...SYNTHETIC });
    assert.notEqual(report.status, 'complete');
    assert.equal(await clicks(tab), 1);
  });
});
