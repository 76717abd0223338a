// `surefoot dashboard`. Only these tests give its browser a debugging port, in order to click through it.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { page } from '../gym/kit.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { GIVE_UP_MS, gate, until } from './support/extension.mjs';
import { assertAccessible, button, heading, lines } from './support/popup.mjs';
import { CHECK_OUT, CHECKOUT } from './support/shop.mjs';
import { site } from './support/sites.mjs';

async function openDashboard(t, space) {
  // Not in the workspace, which is removed while this browser still writes.
  const temporary = fs.mkdtempSync('/tmp/surefoot-board-');
  const flags = `${process.env.SUREFOOT_BROWSER_ARGS ?? ''} --headless --remote-debugging-port=0`;
  const child = spawn(SUREFOOT, ['dashboard', '--memory', space.at('memory')], {
    env: { ...process.env, TMPDIR: temporary, SUREFOOT_BROWSER_ARGS: flags },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  t.after(async () => {
    child.kill();
    await exited;
    fs.rmSync(temporary, { recursive: true, force: true, maxRetries: 5 });
  });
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

  await board.getByRole('link', { name: 'Open the run' }).click();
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
  await board.getByRole('link', { name: 'History' }).click();
  await board.locator('.runs tbody tr').first().getByText('In doubt').waitFor();

  await board.close().catch(() => {});
  assert.deepEqual(await exited, [0, null]);
  assert.deepEqual(leftovers(), []);
});

test("a batch's rows are grouped and found by their values, and a failed one shows where and why", async (t) => {
  const form = page(
    '<label>Name <input></label><button>Add</button><dl></dl>',
    `$('button').onclick = async () => {
      const { ok } = await send('/api/add', { name: $('input').value });
      $('dl').innerHTML = ok ? '<dt>Card</dt><dd>K-' + $('input').value.length + '77</dd>' : '';
      if (ok) say('Added');
      else $('dl').outerHTML = '<p role="alert" style="color: red">Error: that name is taken</p>';
    };`,
  );
  const club = await site(t, { '/': form, '/api/add': ({ body }) => (body.name === 'Bo' ? { status: 409 } : '{}') });
  const space = workspace(t);
  fs.writeFileSync(space.at('members.csv'), 'name\nAda\nBo\nCyrus\n');
  const steps = [{ fill: 'Name', value: '{{name}}' }, { click: 'Add' }, { read: 'Card', as: 'card' }];
  const task = { url: club.origin, steps, expect: { text: 'Added' }, patience: 2 };
  await space.run(task, { command: 'batch', args: ['--params', 'members.csv', '--output', 'out.csv'] });
  assert.match(await space.cli('runs', 'list', 'K-577'), /^ID .*\n.*\(members\.csv row 3, name=Cyrus\)\n$/);

  const { board } = await openDashboard(t, space);
  await board.setViewportSize({ width: 1280, height: 860 });
  const rows = board.locator('.runs tbody tr');
  const shows = (...names) => until(async () => (await lines(rows.locator('.values'))).join() === names.join());
  await board.getByRole('link', { name: 'History' }).click();
  await heading(board, 'History').waitFor();
  assert.match((await lines(rows)).join('\n'), /^3 rows of members\.csv .*2 complete 1 unverified [^\n]*$/);
  await assertAccessible(board, 'dashboard-batch');
  await board.getByLabel('Search').fill('K-377');
  await shows('name: Ada');
  await board.getByLabel('Search').fill('row 3');
  await shows('name: Cyrus');
  await board.getByLabel('Search').fill('');
  await board.getByRole('link', { name: '3 rows of' }).click();
  await shows('name: Cyrus', 'name: Bo', 'name: Ada');
  await assertAccessible(board, 'dashboard-rows');

  await board.setViewportSize({ width: 1280, height: 400 });
  const failed = rows.nth(1).getByRole('link');
  await failed.evaluate((link) => link.scrollIntoView());
  const place = await board.evaluate(() => scrollY);
  await failed.click();
  await heading(board, 'Row 2').waitFor();
  await board.goBack();
  await heading(board, 'History').waitFor();
  assert.ok(place > 0 && place === (await board.evaluate(() => scrollY)));
  await board.setViewportSize({ width: 1280, height: 860 });

  await failed.click();
  await board.getByAltText('The page as Surefoot last checked it').waitFor();
  const [, add, end] = await lines(board.locator('.timeline > li'));
  assert.match(add, /Click Add .* Refused POST \/api\/add \(409\) As filled in: Name\. Refused$/);
  assert.match(end, /server refused .* The site says “Error: that name is taken” Stopped$/);
  assert.match(await board.locator('.tiles').innerText(), /0%\s+Not proved/);
  await assertAccessible(board, 'dashboard-failed');
});

test('a macro is edited there, and Live tells of a question that waits at a terminal', async (t) => {
  const [space, shop] = [workspace(t), await site(t, { '/': CHECKOUT })];
  await space.run({ url: shop.origin, goal: 'Check out', ...CHECK_OUT });
  const { board } = await openDashboard(t, space);
  await board.setViewportSize({ width: 1280, height: 860 });
  await board.getByRole('link', { name: 'Macros' }).click();
  await button(board, 'Edit…').click();
  await board.getByLabel('Name', { exact: true }).fill('Pay up');
  await board.getByRole('button', { name: /^2\. Click Pay/ }).click();
  await assertAccessible(board, 'dashboard-editor');
  await button(board, 'Save').click();
  await heading(board, 'Macros').waitFor();
  const [, id] = space.macros('list').match(/^(\w+) .*Pay up$/m);
  const task = JSON.parse(space.macros('task', id));
  assert.deepEqual(task.steps, CHECK_OUT.steps);

  fs.writeFileSync(
    space.at('pause.json'),
    JSON.stringify({ ...task, steps: [{ pause: 'Look round' }, ...task.steps] }),
  );
  const command = [SUREFOOT, 'run', '--task', space.at('pause.json'), '--memory', space.at('memory')];
  const terminal = spawn('python3', ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', ...command], {
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  t.after(() => terminal.kill('SIGKILL'));
  await board.getByRole('link', { name: 'Live' }).click();
  await heading(board, 'Your turn').waitFor();
  await board.getByText('Answer at its terminal').waitFor();
  const ended = once(terminal, 'exit');
  terminal.stdin.write('\n');
  await heading(board, 'Complete').waitFor();
  await ended;
});

test('with no display it says so', { skip: process.platform !== 'linux' }, (t) => {
  const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' };
  const { status, stderr } = spawnSync(SUREFOOT, ['dashboard', '--memory', workspace(t).at('memory')], {
    env,
    encoding: 'utf8',
  });
  assert.equal(status, 2);
  assert.match(stderr, /^error: there is no display[^\n]*\n$/);
});
