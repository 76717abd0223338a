// The popup under Playwright. It is opened as a tab behind the page, so it finds that page as the toolbar's would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, afterEach, before } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { executablePath } from '../../gym/chromium.mjs';
import { EXTENSION, GIVE_UP_MS } from './extension.mjs';

/** The popup's own, and that of a screen with room for it. */
const SIZE = { width: 400, height: 580 };
const SCREEN = { width: 400, height: 720 };

/** A browser whose profile outlasts a `restart`. `launch` it first. */
export function popupBrowser() {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'surefoot-popup-'));
  const errors = [];
  let context;
  let home;

  async function launch() {
    context = await chromium.launchPersistentContext(profile, {
      executablePath,
      viewport: null,
      ignoreDefaultArgs: ['--disable-extensions'],
      args: ['--enable-unsafe-extension-debugging', '--window-size=1100,800'],
    });
    context.setDefaultTimeout(GIVE_UP_MS);
    context.on('weberror', (error) => errors.push(error.error().stack));
    const session = await context.browser().newBrowserCDPSession();
    const { id } = await session.send('Extensions.loadUnpacked', { path: EXTENSION });
    [home] = context.pages();
    await home.goto(`chrome-extension://${id}/bridge.html`);
  }

  async function reset() {
    await Promise.all(context.pages().map((page) => page !== home && page.close()));
    await home.evaluate(async () => {
      const port = chrome.runtime.connect({ name: 'viewer' });
      // The first can be undone.
      for (const _ of [1, 2]) {
        port.postMessage({ type: 'record', call: { type: 'discard' } });
        await new Promise((resolve) => port.onMessage.addListener(({ type }) => type === 'done' && resolve()));
      }
      for (const type of ['stop', 'dismiss']) port.postMessage({ type });
      await new Promise((resolve) => port.onMessage.addListener(({ run }) => run === null && resolve()));
      port.disconnect();
      await chrome.storage.session.clear();
    });
    assert.deepEqual(errors.splice(0), []);
  }

  return {
    launch,
    reset,
    async close() {
      await context.close();
      fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
    /** With `keepsCookies`, the sites' sessions last, as where the browser carries on where it left off. */
    async restart({ keepsCookies = false } = {}) {
      const cookies = keepsCookies ? await context.cookies() : [];
      await context.close();
      await launch();
      await context.clearCookies();
      await context.addCookies(cookies);
    },
    /** Calls `work` in a page of the extension. */
    evaluate: (work, argument) => home.evaluate(work, argument),
    worker: async () => context.serviceWorkers()[0] ?? context.waitForEvent('serviceworker'),
    nextPage: () => context.waitForEvent('page'),
    urlOf: (path) => new URL(path, home.url()).href,
    async visit(url) {
      // In the window where the popup will look for it.
      const [page] = await Promise.all([
        context.waitForEvent('page'),
        home.evaluate(() => chrome.tabs.create({ url: 'about:blank' })),
      ]);
      await page.goto(url);
      return page;
    },
    async open() {
      const [popup] = await Promise.all([
        context.waitForEvent('page'),
        home.evaluate(() => chrome.tabs.create({ url: 'popup.html', active: false })),
      ]);
      await popup.setViewportSize(SCREEN);
      await popup.getByRole('main').waitFor();
      // It has found its page. Behind that it would be drawn once a second, and every click would wait so long.
      await popup.evaluate(async () =>
        chrome.windows.create({ tabId: (await chrome.tabs.getCurrent()).id, focused: false }),
      );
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

/** One browser for the enclosing suite. Each test starts with no run, no drafts and no tabs. */
export function usePopup() {
  const browser = popupBrowser();
  before(browser.launch);
  afterEach(browser.reset);
  after(browser.close);
  return browser;
}

export const button = (popup, name) => popup.getByRole('button', { name, exact: true });
export const heading = (popup, name) => popup.getByRole('heading', { name, exact: true });
export const view = (popup, name) => popup.getByRole('tab', { name }).click();
export const lines = async (list) => (await list.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

/** Gives the status and its reason. */
export async function assertEnds(popup, status) {
  await button(popup, 'New task').waitFor();
  const standing = await popup.locator('.standing').innerText();
  assert.equal(standing.split('\n')[0], status, standing);
  return standing;
}

export async function startRecording(browser, url) {
  const tab = await browser.visit(url);
  const popup = await browser.open();
  await view(popup, 'Macros');
  await button(popup, 'Record').click();
  await heading(popup, 'Recording').waitFor();
  return { tab, popup };
}

/** Opens the form that runs the macro of this goal, and gives it these values by label. */
export async function fillRunForm(popup, goal, values = {}) {
  await view(popup, 'Macros');
  await button(popup.locator('.macro', { has: heading(popup, goal) }), 'Run…').click();
  for (const [label, value] of Object.entries(values)) await popup.getByLabel(label, { exact: true }).fill(value);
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
    const clip = popup.url().includes('popup.html') ? { x: 0, y: 0, ...SIZE } : undefined;
    if (folder) await popup.screenshot({ path: `${folder}/${name}-${colorScheme}.png`, clip });
  }
}
