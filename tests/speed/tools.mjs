// The tools that are compared. `observe` and `click` give what an agent would read afterwards.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { SUREFOOT } from '../browser/support/cli.mjs';
import { connect, reference } from '../browser/support/mcp.mjs';
import { executablePath } from '../gym/chromium.mjs';
import { TARGET } from './pages.mjs';

const LIMIT_MS = 300_000;
const VIEWPORT = { width: 1280, height: 720 };
const execute = promisify(execFile);

/** The reference of the target's button, in a peer's snapshot. */
const refIn = (snapshot, row) =>
  snapshot.slice(snapshot.indexOf(row)).match(new RegExp(`button "${TARGET.button}" \\[ref=(\\w+)`, 'i'))[1];

/** The resident memory, in MB, of a process's descendants. */
function memoryBelow(root) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  const rows = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/ +/).map(Number));
  const below = (pid) => rows.filter((row) => row[1] === pid).reduce((sum, row) => sum + row[2] + below(row[0]), 0);
  return below(root) / 1000;
}

const surefoot = (env) => async (home) => {
  const mcp = await connect(['--memory', home], env);
  const call = async (...given) => {
    const { text, isError } = await mcp.call(...given);
    if (isError) throw new Error(text);
    return text;
  };
  return {
    open: (url) => call('open', { url }),
    observe: () => call('observe'),
    // Each round clicks a button of the same name on the same page, which the guard would take for a repeat.
    click: (text, row) => call('act', { steps: [{ click: reference({ text }, TARGET.button, row) }], again: true }),
    memory: () => memoryBelow(mcp.pid),
    close: mcp.close,
  };
};

async function playwright() {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(LIMIT_MS);
  const observe = () => page.ariaSnapshot({ mode: 'ai' });
  return {
    open: (url) => page.goto(url),
    observe,
    click: (snapshot, row) =>
      page
        .locator(`aria-ref=${refIn(snapshot, row)}`)
        .click()
        .then(observe),
    close: () => browser.close(),
  };
}

function agentBrowserAt(home) {
  const env = {
    ...process.env,
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_EXECUTABLE_PATH: executablePath,
    AGENT_BROWSER_DEFAULT_TIMEOUT: String(LIMIT_MS),
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
  };
  const settings = { cwd: home, env, timeout: LIMIT_MS, maxBuffer: Infinity };
  return async (...args) => (await execute(process.env.AGENT_BROWSER ?? 'agent-browser', args, settings)).stdout;
}

async function agentBrowser(home) {
  const cli = agentBrowserAt(home);
  await cli('set', 'viewport', String(VIEWPORT.width), String(VIEWPORT.height));
  const observe = () => cli('snapshot');
  return {
    open: (url) => cli('open', url),
    observe,
    click: (snapshot, row) => cli('click', `@${refIn(snapshot, row)}`).then(observe),
    close: () => cli('close'),
  };
}

export const TOOLS = {
  surefoot: surefoot({}),
  wasm2js: surefoot({ SUREFOOT_FORCE_WASM2JS: '1' }),
  'agent-browser': agentBrowser,
  playwright,
};

/** A form task, from the launch of the browser to its exit, with a screenshot of the result. */
export const FORM_FILLERS = {
  async surefoot(task, home) {
    fs.writeFileSync(path.join(home, 'task.json'), JSON.stringify(task));
    await execute(SUREFOOT, ['run', '--task', 'task.json', '--memory', 'memory'], { cwd: home });
  },
  async 'agent-browser'(task, home) {
    const cli = agentBrowserAt(home);
    await cli('open', task.url);
    const snapshot = await cli('snapshot', '-i');
    const ref = (name) => `@${snapshot.match(new RegExp(`"${name}[^"]*" \\[.*ref=(\\w+)`))[1]}`;
    for (const [label, value] of Object.entries(task.fields)) await cli('fill', ref(label), value);
    await cli('click', ref(task.submit));
    await cli('wait', '--text', task.expect.text);
    await cli('screenshot', path.join(home, 'result.png'));
    await cli('close');
  },
  async playwright(task, home) {
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage({ viewport: VIEWPORT });
    await page.goto(task.url);
    for (const [label, value] of Object.entries(task.fields)) await page.getByLabel(label).fill(value);
    await page.getByRole('button', { name: task.submit }).click();
    await page.getByText(task.expect.text).waitFor();
    await page.screenshot({ path: path.join(home, 'result.png') });
    await browser.close();
  },
};
