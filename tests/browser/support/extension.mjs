// Chromium with the built extension ($SUREFOOT_EXTENSION), over the bare debugging pipe. Playwright would do part of
// the worker's job: it answers dialogs, keeps hidden tabs awake and holds each new tab until it has attached.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { after, afterEach, before } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { executablePath } from '../../gym/chromium.mjs';

export const EXTENSION =
  process.env.SUREFOOT_EXTENSION ?? path.resolve(import.meta.dirname, '../../../target/extension');

/** Only so that a broken build fails instead of hanging. No test depends on how long anything takes. */
export const GIVE_UP_MS = 90_000;

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--enable-unsafe-extension-debugging',
  '--screen-info={1280x1024}',
  '--window-size=1000,800',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-dev-shm-usage',
  '--no-first-run',
  '--password-store=basic',
  '--use-mock-keychain',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** Resolves to the first truthy value of `probe`. */
export async function until(probe) {
  const deadline = Date.now() + GIVE_UP_MS;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value) return value;
    await sleep(100);
  }
  throw new Error(`never came true: ${probe}`);
}

/** A route that holds back its `reply` until `open()`, so that a test can act at a known point of a run. */
export function gate(reply = { type: 'application/json', body: '{}' }) {
  let open;
  let isReached = false;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const route = async () => {
    isReached = true;
    await opened;
    return reply;
  };
  return Object.assign(route, { open, reached: () => until(() => isReached) });
}

export const writes = (site) => site.ledger.map((write) => write.path);

function connect(child) {
  const waiting = new Map();
  let lastId = 0;
  let unread = '';
  child.stdio[4].setEncoding('utf8').on('data', (chunk) => {
    const messages = (unread + chunk).split('\0');
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) waiting.get(message.id)?.(message);
  });
  return async (method, params = {}, sessionId = undefined) => {
    const id = ++lastId;
    child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((resolve) => {
      waiting.set(id, resolve);
      setTimeout(resolve, GIVE_UP_MS, { error: { message: 'no answer' } }).unref();
    });
    waiting.delete(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

/** Runs in an extension page. Gives the worker's answer to `message`, or with no message its greeting. */
function askWorker(message) {
  return new Promise((resolve) => {
    const port = chrome.runtime.connect({ name: 'viewer' });
    let toSkip = message ? 1 : 0;
    port.onDisconnect.addListener(() => resolve({ type: 'refused', reason: 'the port closed' }));
    port.onMessage.addListener((answer) => {
      if (toSkip-- > 0) return;
      port.disconnect();
      resolve(answer);
    });
    if (message) port.postMessage(message);
  });
}

class Browser {
  async launch(flags) {
    this.folder = await fs.mkdtemp(path.join(os.tmpdir(), 'surefoot-extension-'));
    this.downloads = path.join(this.folder, 'downloads');
    const args = [...FLAGS, ...flags, `--user-data-dir=${this.folder}`, 'about:blank'];
    this.child = spawn(executablePath, args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    this.send = connect(this.child);
    this.id = (await this.send('Extensions.loadUnpacked', { path: EXTENSION })).id;
    await this.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: this.downloads });

    // Without the CLI's binding this page does nothing, which makes it a place to call the extension's API from.
    const { targetId } = await this.send('Target.createTarget', { url: `chrome-extension://${this.id}/bridge.html` });
    this.session = (await this.send('Target.attachToTarget', { targetId, flatten: true })).sessionId;
    this.ownTab = await until(() => this.evaluate(async () => (await chrome.tabs.getCurrent()).id).catch(() => {}));
  }

  async close() {
    const exited = once(this.child, 'exit');
    this.send('Browser.close').catch(() => {});
    await exited;
    await fs.rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  async reset() {
    await this.ask({ type: 'stop' });
    await this.ask({ type: 'dismiss' });
    const others = (await this.chrome('tabs.query', {})).map((tab) => tab.id).filter((id) => id !== this.ownTab);
    await this.chrome('tabs.remove', others);
  }

  /** Calls `work` in the extension's page. */
  async evaluate(work, ...args) {
    const expression = `(${work})(...${JSON.stringify(args)})`;
    const call = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', call, this.session);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }

  chrome(name, ...args) {
    return this.evaluate(([api, method], args) => chrome[api][method](...args), name.split('.'), args);
  }

  /** Calls `work` in a tab: as the page (`MAIN`), or as a content script (`ISOLATED`). */
  async inTab(tabId, world, work, ...args) {
    const injection = JSON.stringify({ target: { tabId }, world, args });
    const [{ result }] = await this.evaluate(
      `() => chrome.scripting.executeScript({ ...${injection}, func: ${work} })`,
    );
    return result;
  }

  /** Opens a tab in front, and gives its id once it has loaded. */
  async open(url) {
    const { id } = await this.chrome('tabs.create', { url });
    await until(async () => (await this.chrome('tabs.get', id)).status === 'complete');
    return id;
  }

  async ask(message) {
    const answer = await this.evaluate(askWorker, message);
    if (answer.type === 'refused') throw new Error(answer.reason);
    return answer;
  }

  async view() {
    return (await this.ask()).run;
  }

  /** Gives the run's tab. */
  async start(task, options = {}) {
    const defaults = { tab: null, secrets: {}, files: {}, force_wasm2js: false, force_synthetic: false };
    const { run } = await this.ask({ type: 'start', task: JSON.stringify(task), ...defaults, ...options });
    return run.tab;
  }

  /** Waits for the review too, whose announcement would be taken for the answer to the next message. */
  report() {
    return until(async () => {
      const { phase, is_reviewing, report } = await this.view();
      return phase === 'finished' && !is_reviewing && report;
    });
  }

  async run(task, options) {
    await this.start(task, options);
    return this.report();
  }

  /** Returns once the worker has really gone, which its port closing shows. */
  async stopWorker() {
    await this.evaluate(async () => {
      const port = chrome.runtime.connect({ name: 'viewer' });
      globalThis.workerGone = new Promise((resolve) => port.onDisconnect.addListener(() => resolve()));
      await new Promise((resolve) => port.onMessage.addListener(resolve));
    });
    await this.send('ServiceWorker.enable', {}, this.session);
    await this.send('ServiceWorker.stopAllWorkers', {}, this.session);
    await this.evaluate(() => globalThis.workerGone);
  }

  /** How many of an image's pixels have exactly this colour. */
  countPixels(dataUrl, rgb) {
    const count = async (dataUrl, rgb) => {
      const image = await createImageBitmap(await (await fetch(dataUrl)).blob());
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      const { data } = canvas.getImageData(0, 0, image.width, image.height);
      let found = 0;
      for (let at = 0; at < data.length; at += 4) found += rgb.every((value, band) => data[at + band] === value);
      return found;
    };
    return this.evaluate(count, dataUrl, rgb);
  }
}

/** One browser for the enclosing suite. Each test starts with no run and no tabs. */
export function useBrowser(flags = []) {
  const browser = new Browser();
  before(() => browser.launch(flags));
  afterEach(() => browser.reset());
  after(() => browser.close());
  return browser;
}

/** Loads a second extension. The function that it gives puts a frame of it in a tab, which detaches the debugger. */
export async function passwordManager(browser) {
  const folder = path.join(browser.folder, 'password-manager');
  const resources = [{ resources: ['menu.html'], matches: ['<all_urls>'] }];
  const manifest = { manifest_version: 3, name: 'Passwords', version: '1', web_accessible_resources: resources };
  await fs.mkdir(folder, { recursive: true });
  await fs.writeFile(path.join(folder, 'manifest.json'), JSON.stringify(manifest));
  await fs.writeFile(path.join(folder, 'menu.html'), '');
  const { id } = await browser.send('Extensions.loadUnpacked', { path: folder });
  const openMenu = (src) => void document.body.append(Object.assign(document.createElement('iframe'), { src }));
  return async (tabId) => {
    await browser.inTab(tabId, 'MAIN', openMenu, `chrome-extension://${id}/menu.html`);
    const isAttached = () =>
      browser.chrome('debugger.sendCommand', { tabId }, 'Page.enable').then(Boolean, () => false);
    await until(async () => !(await isAttached()));
  };
}
