#!/usr/bin/env node
// Compares Surefoot's roles and accessible names with Chromium's accessibility tree, on the first page of every case.
// Usage: node names.mjs EXTENSION NAMES_PROGRAM [REGEX]. `make test-names` runs it.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { executablePath } from './chromium.mjs';
import { loadAll, runsOf, taskOf } from './runner/cases.mjs';
import { openSite } from './site.mjs';

const LEAST_AGREEMENT = 0.98;
/** A table of 5,000 equal buttons must not outvote the other pages. */
const MOST_ON_A_PAGE = 60;
const CONTROLS = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`.split(/\s+/),
);

const [extension, program, only = ''] = process.argv.slice(2);
const cases = (await loadAll(path.join(import.meta.dirname, 'cases'))).filter(({ id }) => new RegExp(only).test(id));

const context = await chromium.launchPersistentContext('', {
  executablePath,
  args: [`--load-extension=${path.resolve(extension)}`],
  ignoreDefaultArgs: ['--disable-extensions'],
});
const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
const namer = spawn(program, { stdio: ['pipe', 'pipe', 'inherit'] });
const answers = createInterface({ input: namer.stdout })[Symbol.asyncIterator]();

/** Chromium's controls, each marked in the DOM with its index. The parts of native controls are no page's. */
async function markControls(page) {
  const session = await context.newCDPSession(page);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = [];
  for (const node of nodes.filter((node) => !node.ignored && CONTROLS.has(node.role?.value))) {
    if (controls.length === MOST_ON_A_PAGE) break;
    const mark = `function () {
      if (this.localName === 'option' || this.getRootNode().host?.matches('input, video, audio')) return false;
      this.setAttribute('data-ax', ${controls.length});
      return true;
    }`;
    const { object } = await session.send('DOM.resolveNode', { backendNodeId: node.backendDOMNodeId });
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: mark,
    });
    if (result.value === true) controls.push([node.role.value, node.name?.value ?? '']);
  }
  return controls;
}

function snapshotOf(url) {
  return worker.evaluate(async (url) => {
    const tabId = (await chrome.tabs.query({})).find((tab) => tab.url === url).id;
    for (const file of ['frame.js', 'frame-wasm2js.js']) {
      await chrome.scripting.executeScript({ target: { tabId }, files: [file] });
      const call = { Snapshot: { frame: 0, selectors: [], is_thorough: true } };
      const reply = await chrome.tabs.sendMessage(tabId, call, { frameId: 0 }).catch(() => null);
      if (reply) return JSON.stringify(reply.Ok.Snapshot);
    }
  }, url);
}

const describe = ([role, name] = ['nothing', '']) => `${role} "${name.replace(/\s+/g, ' ').trim()}"`;
let [agreed, total] = [0, 0];
for (const testCase of cases) {
  const site = await openSite(testCase.routes);
  await Promise.all(Object.values(testCase.routes).map((route) => route.prepare?.()));
  const page = await context.newPage();
  await page.goto(taskOf(runsOf(testCase)[0], site).url);
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 })));
  // Some pages redraw themselves, which would lose the marks.
  await page.evaluate(() => Array.from({ length: setTimeout(() => {}) }, (_, timer) => clearInterval(timer)));
  const controls = await markControls(page);
  namer.stdin.write(`${await snapshotOf(page.url())}\n`);
  const ours = JSON.parse((await answers.next()).value);
  for (const [index, control] of controls.entries()) {
    const [expected, found] = [describe(control), describe(ours[index])];
    total += 1;
    if (expected === found) agreed += 1;
    else console.log(`${testCase.id}: Chromium has ${expected}, Surefoot ${found}`);
  }
  await page.close();
  site.close();
}
await context.close();
namer.stdin.end();

console.log(
  `names: ${agreed} of ${total} controls agree (${((100 * agreed) / total).toFixed(1)}%) on ${cases.length} pages`,
);
process.exitCode = agreed / total >= LEAST_AGREEMENT ? 0 : 1;
