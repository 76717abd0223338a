// Who may start a run, and where the extension leaves its script.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { useBrowser, writes } from './support/extension.mjs';
import { assertStatus, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const browser = useBrowser();

const hasScript = (tab) => browser.inTab(tab, 'ISOLATED', () => globalThis.surefootListens !== undefined);

test('a web page has no way to the worker or to its pages', async (t) => {
  const shop = await site(t, { '/': profile() });
  const tab = await browser.open(shop.origin);
  const reach = async (id) => ({
    canMessage: Boolean(globalThis.chrome?.runtime),
    canLoad: await fetch(`chrome-extension://${id}/popup.html`).then(Boolean, () => false),
  });
  assert.deepEqual(await browser.inTab(tab, 'MAIN', reach, browser.id), { canMessage: false, canLoad: false });
});

test('a content script cannot start a run, hear of one or read what is stored', async (t) => {
  const shop = await site(t, { '/': profile() });
  const tab = await browser.open(shop.origin);
  const task = JSON.stringify(SAVE_PROFILE);
  const start = { type: 'start', task, tab, secrets: {}, files: {}, force_wasm2js: false, force_synthetic: false };
  const attempt = async (start) => {
    const heard = [];
    const refusals = ['viewer', 'host'].map((name) => {
      const port = chrome.runtime.connect({ name });
      port.onMessage.addListener((message) => heard.push(message));
      port.postMessage(start);
      return new Promise((resolve) => port.onDisconnect.addListener(resolve));
    });
    await Promise.all(refusals);
    const answer = await chrome.runtime.sendMessage(start);
    const canRead = await chrome.storage.session.get().then(Boolean, () => false);
    return { heard, answer: Object.keys(answer), canRead };
  };
  assert.deepEqual(await browser.inTab(tab, 'ISOLATED', attempt, start), {
    heard: [],
    answer: ['Err'],
    canRead: false,
  });
  assert.equal(await browser.view(), null);
  assert.deepEqual(writes(shop), []);

  await browser.ask(start);
  assertStatus(await browser.report(), 'complete');
});

test('nothing is injected in a tab with no run', async (t) => {
  const shop = await site(t, { '/': profile(), '/other': page('Elsewhere') });
  const earlier = await browser.open(`${shop.origin}/other`);
  const tab = await browser.start({ url: shop.origin, ...SAVE_PROFILE });
  const meanwhile = await browser.open(`${shop.origin}/other`);
  assertStatus(await browser.report(), 'complete');
  assert.deepEqual(await Promise.all([tab, earlier, meanwhile].map(hasScript)), [true, false, false]);
});
