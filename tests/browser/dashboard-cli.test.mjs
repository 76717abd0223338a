// `surefoot dashboard`. Only these tests give its browser a debugging port, in order to click through it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { GIVE_UP_MS, gate, until } from './support/extension.mjs';
import { assertAccessible } from './support/popup.mjs';
import { CHECK_OUT, CHECKOUT } from './support/shop.mjs';
import { site } from './support/sites.mjs';

async function openDashboard(t, space) {
  const temporary = space.at('board');
  fs.mkdirSync(temporary);
  const flags = `${process.env.SUREFOOT_BROWSER_ARGS ?? ''} --headless --remote-debugging-port=0`;
  const child = spawn(SUREFOOT, ['dashboard', '--memory', space.at('memory')], {
    env: { ...process.env, TMPDIR: temporary, SUREFOOT_BROWSER_ARGS: flags },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  t.after(() => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  assert.match(String(await once(child.stderr, 'data')), /^The dashboard is open/);

  const portFile = await until(() =>
    fs
      .readdirSync(temporary)
      .map((name) => `${temporary}/${name}/profile/DevToolsActivePort`)
      .find(fs.existsSync),
  );
  const browser = await chromium.connectOverCDP(
    `http://127.0.0.1:${Number.parseInt(fs.readFileSync(portFile, 'utf8'), 10)}`,
  );
  const [context] = browser.contexts();
  context.setDefaultTimeout(GIVE_UP_MS);
  const board = await until(() => context.pages().find((page) => page.url().includes('dashboard.html')));
  return { board, exited, leftovers: () => fs.readdirSync(temporary) };
}

test("it shows another process's run live, then on record, and ends with its tab", {
  timeout: 4 * GIVE_UP_MS,
}, async (t) => {
  const [space, held, abandoned] = [workspace(t), gate(), gate()];
  const shop = await site(t, { '/': CHECKOUT, '/api/pay': held });
  const { board, exited, leftovers } = await openDashboard(t, space);
  await board.getByText(space.at('memory')).waitFor();

  const running = space.start({ url: shop.origin, goal: 'Check out', ...CHECK_OUT, patience: 90 });
  await held.reached();
  await board.locator('.step.good', { hasText: 'Click Reserve' }).waitFor();
  await board.locator('.step.busy', { hasText: 'Click Pay' }).waitFor();
  await board.getByAltText("The run's page, live").waitFor();
  await assertAccessible(board, 'dashboard-cli');
  held.open();
  assert.equal((await running.ended).result.status, 'complete');
  assert.equal(fs.existsSync(space.runFile('live-view.json')), false);

  await board.getByRole('link', { name: 'Check out' }).click();
  const screenshot = await board.getByAltText('The page as Surefoot last checked it').getAttribute('src');
  assert.equal(screenshot.split(',')[1], fs.readFileSync(space.runFile('screenshot.png'), 'base64'));
  await board.reload();
  await board.getByRole('link', { name: 'Macros' }).click();
  await board.getByRole('button', { name: 'Forget' }).click();
  await board.getByRole('button', { name: 'Really forget' }).click();
  await board.getByRole('heading', { name: 'No macros yet' }).waitFor();
  assert.doesNotMatch(space.macros('list'), /Check out/);

  const other = await site(t, { '/': CHECKOUT, '/api/reserve': abandoned });
  const killed = space.start({ url: other.origin, ...CHECK_OUT, patience: 90 });
  await abandoned.reached();
  await board.getByText('1 running').waitFor();
  process.kill(killed.pid, 'SIGKILL');
  await board.getByText('1 running').waitFor({ state: 'detached' });

  await board.close().catch(() => {});
  assert.deepEqual(await exited, [0, null]);
  assert.deepEqual(leftovers(), []);
});
