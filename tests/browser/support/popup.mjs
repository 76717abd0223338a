// The popup under Playwright. It is opened as a tab behind the page, so it finds that page as the toolbar's would.
import assert from 'node:assert/strict';
import { after, afterEach, before } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { executablePath } from '../../gym/chromium.mjs';
import { EXTENSION, GIVE_UP_MS } from './extension.mjs';

const SIZE = { width: 400, height: 580 };

/** One browser for the enclosing suite. Each test starts with no run, no drafts and no tabs. */
export function usePopup() {
  let context;
  let home;
  const errors = [];

  before(async () => {
    context = await chromium.launchPersistentContext('', {
      executablePath,
      viewport: null,
      ignoreDefaultArgs: ['--disable-extensions'],
      args: ['--enable-unsafe-extension-debugging', '--window-size=900,700'],
    });
    context.setDefaultTimeout(GIVE_UP_MS);
    context.on('weberror', (error) => errors.push(error.error().stack));
    const session = await context.browser().newBrowserCDPSession();
    const { id } = await session.send('Extensions.loadUnpacked', { path: EXTENSION });
    [home] = context.pages();
    await home.goto(`chrome-extension://${id}/bridge.html`);
  });
  afterEach(async () => {
    await Promise.all(context.pages().map((page) => page !== home && page.close()));
    await home.evaluate(async () => {
      const port = chrome.runtime.connect({ name: 'viewer' });
      port.postMessage({ type: 'record', call: { type: 'discard' } });
      await new Promise((resolve) => port.onMessage.addListener(({ type }) => type === 'done' && resolve()));
      for (const type of ['stop', 'dismiss']) port.postMessage({ type });
      await new Promise((resolve) => port.onMessage.addListener(({ run }) => run === null && resolve()));
      port.disconnect();
      await chrome.storage.session.clear();
    });
    assert.deepEqual(errors.splice(0), []);
  });
  after(() => context.close());

  return {
    /** Calls `work` in a page of the extension. */
    evaluate: (work, argument) => home.evaluate(work, argument),
    worker: async () => context.serviceWorkers()[0] ?? context.waitForEvent('serviceworker'),
    nextPage: () => context.waitForEvent('page'),
    urlOf: (path) => new URL(path, home.url()).href,
    async visit(url) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },
    async open() {
      const [popup] = await Promise.all([
        context.waitForEvent('page'),
        home.evaluate(() => chrome.tabs.create({ url: 'popup.html', active: false })),
      ]);
      await popup.setViewportSize(SIZE);
      await popup.getByRole('main').waitFor();
      return popup;
    },
    async stopWorker() {
      const session = await context.newCDPSession(home);
      await session.send('ServiceWorker.enable');
      const stopped = new Promise((resolve) =>
        session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
          if (versions.some((version) => version.runningStatus === 'stopped')) resolve();
        }),
      );
      await session.send('ServiceWorker.stopAllWorkers');
      await stopped;
      await session.detach();
    },
  };
}

/** Checks both themes. With $SUREFOOT_SHOTS, also leaves a picture of each in that folder. */
export async function assertAccessible(popup, name) {
  await popup.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark']) {
    await popup.emulateMedia({ colorScheme });
    const { violations } = await popup.evaluate(() => axe.run());
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    assert.deepEqual(found, [], `${name}, ${colorScheme}:\n${found.join('\n')}`);
    const folder = process.env.SUREFOOT_SHOTS;
    if (folder) await popup.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });
  }
}
