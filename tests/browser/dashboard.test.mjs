// The dashboard on the extension's own memory, clicked through. The tests share that memory, and build on each other.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { openSite } from '../gym/site.mjs';
import { gate, until } from './support/extension.mjs';
import { KIOSK, learner, USEFUL, USELESS } from './support/kiosk.mjs';
import { act, scriptedModel } from './support/model.mjs';
import { assertAccessible, button, heading, lines, usePopup } from './support/popup.mjs';
import { CHECK_OUT, CHECKOUT } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const browser = usePopup();

const MARKUP = '<img src=x id=injected>';
const LIBRARY = page(
  '<h1>Library</h1><label>Title <input></label><button id="hold">Place hold</button>',
  `$('#hold').onclick = async () => { await send('/api/hold'); say('Held ${MARKUP}'); };`,
);
const GOAL = 'Put {{title}} on hold';

let library;
before(async () => {
  library = await openSite({ '/': LIBRARY });
});
after(() => library.close());

const go = (board, name) => board.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
const tile = (board, name) => board.locator('.tiles div', { hasText: name }).locator('dd').first().innerText();
const hasRows = (board, count) => until(async () => (await board.locator('.runs tbody tr').count()) === count);

async function open(view = '') {
  const board = await browser.visit(browser.urlOf(`dashboard.html#${view}`));
  await board.setViewportSize({ width: 1280, height: 860 });
  return board;
}

/** Sends the worker a message, and gives its next one of this type. */
async function ask(message, type = message.type) {
  const hear = ([message, type]) =>
    new Promise((resolve) => {
      const port = chrome.runtime.connect({ name: 'viewer' });
      let heard = 0;
      port.onMessage.addListener((answer) => {
        if (heard++ === 0 || ![type, 'refused'].includes(answer.type)) return;
        port.disconnect();
        resolve(answer);
      });
      port.postMessage(message);
    });
  const answer = await browser.evaluate(hear, [message, type]);
  assert.equal(answer.type, type, answer.reason);
  return answer;
}

async function start(task, more = {}) {
  const defaults = { tab: null, secrets: {}, files: {}, force_wasm2js: false, force_synthetic: false };
  await ask({ type: 'start', task: JSON.stringify(task), ...defaults, ...more }, 'run');
}

const recorded = async () => (await ask({ type: 'dashboard', call: { type: 'runs' } })).answer.runs;

async function run(task) {
  const count = (await recorded()).length;
  await start(task);
  await until(async () => (await recorded()).length > count);
  await until(async () => !(await ask({ type: 'resume' }, 'run')).run.is_reviewing);
}

async function useModel({ options }) {
  const model = { provider: 'openai', name: 'scripted', url: options.args.at(-1), key: null };
  await ask({ type: 'settings', call: { type: 'set_model', model } });
}

async function assertFitsAPhone(board, name) {
  const size = board.viewportSize();
  await board.setViewportSize({ width: 360, height: 740 });
  assert.ok(await board.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
  if (process.env.SUREFOOT_SHOTS)
    await board.screenshot({ path: `${process.env.SUREFOOT_SHOTS}/${name}-narrow.png`, fullPage: true });
  await board.setViewportSize(size);
}

async function assertUsable(board, name) {
  await assertAccessible(board, `dashboard-${name}`);
  await assertFitsAPhone(board, `dashboard-${name}`);
}

test('the popup opens it, and each empty view says how to fill it', async () => {
  const popup = await browser.open();
  const [board] = await Promise.all([browser.nextPage(), button(popup, 'Open the dashboard').click()]);
  await board.setViewportSize({ width: 1280, height: 860 });
  await heading(board, 'No run is under way').waitFor();
  await assertUsable(board, 'empty');
  const empty = {
    History: 'No runs yet',
    Compare: 'It takes two runs',
    'Auto-improve': 'No attempts yet',
    Macros: 'No macros yet',
    Rules: 'No rules yet',
  };
  for (const [view, says] of Object.entries(empty)) {
    await board.getByRole('link', { name: view }).press('Enter');
    await heading(board, says).waitFor();
    assert.equal(await board.evaluate(() => document.activeElement.textContent), view);
  }
  await board.goto(browser.urlOf('dashboard.html#run?id=gone'));
  await heading(board, 'There is no such run').waitFor();
  await board.goto(browser.urlOf('dashboard.html#compare?left=gone'));
  await heading(board, 'One of these runs has gone').waitFor();
});

test('a live run shows its steps and its page, which is captured only while it is watched', async (t) => {
  const held = gate();
  const shop = await site(t, { '/': CHECKOUT, '/api/reserve': held });
  const worker = await browser.worker();
  await worker.evaluate(() => {
    globalThis.calls = [];
    const { call } = surefootGlue;
    surefootGlue.call = (path, json, limit) => calls.push(path + json.slice(0, 80)) && call(path, json, limit);
  });
  const count = (word) => worker.evaluate((word) => calls.filter((call) => call.includes(word)).length, word);
  const pollSeveralTimes = async () => {
    const polls = await count('is_dashboard_hosted');
    await until(async () => (await count('is_dashboard_hosted')) > polls + 3);
  };

  const board = await open('history');
  await start({ url: shop.origin, goal: 'Check out', ...CHECK_OUT, patience: 90 });
  await held.reached();
  await board.getByText('1 running').waitFor();
  assert.equal(await count('Page.captureScreenshot'), 0);

  await go(board, 'Live');
  await board.getByAltText("The run's page, live").waitFor();
  await board.locator('.step').first().waitFor();
  assert.match((await lines(board.locator('.step'))).join(), /^[\d.]+ s Click Reserve from the task Running$/);
  await assertUsable(board, 'live');
  await board.getByLabel('Watch').uncheck();
  await pollSeveralTimes();
  const captures = await count('Page.captureScreenshot');
  await pollSeveralTimes();
  assert.equal(await count('Page.captureScreenshot'), captures);
  assert.equal(await count('captureVisibleTab'), 0);

  await board.getByLabel('Watch').check();
  await button(board, 'Pause').click();
  await heading(board, 'Paused').waitFor();
  held.open();
  await button(board, 'Resume').click();
  await heading(board, 'Complete').waitFor();
  await assertUsable(board, 'ended');
  await board.getByRole('link', { name: 'Open the run' }).click();
  await heading(board, 'Timeline').waitFor();
  assert.equal(await board.locator('.step.good').count(), 2);
});

test("a model's run shows what it saw, chose and why, as text; its replay is set beside it", async (t) => {
  const model = await scriptedModel(t, (prompt) => {
    if (prompt.page.includes('Held')) return { reasoning: 'The page confirms it.', actions: [act('done', '', 'Held')] };
    const actions = [act('fill', prompt.number('Title'), 'Dune'), act('click', prompt.number('Place hold'))];
    return { reasoning: `The form takes a title. ${MARKUP}`, actions };
  });
  await useModel(model);
  const task = { url: library.origin, goal: GOAL, allow: ['send'], expect: { text: 'Held' } };
  await run({ ...task, params: { title: 'Dune' } });
  await run({ ...task, params: { title: 'Emma' } });

  const board = await open('history');
  await board.getByRole('link', { name: 'Put Dune on hold' }).click();
  await board.getByAltText('The page as Surefoot last checked it').waitFor();
  const [turn, fill, click] = await lines(board.locator('.timeline > li'));
  assert.ok(
    turn.includes(`The form takes a title. ${MARKUP} Chose: fill textbox "Title" “Dune”; click button "Place hold"`),
    turn,
  );
  assert.match(fill, /Fill Title from the model/);
  assert.ok(click.includes(MARKUP), click);
  await board.getByText('What it saw').first().press('Enter');
  assert.match(await board.locator('pre').first().innerText(), /button "Place hold"/);
  assert.equal(await board.locator('#injected').count(), 0);
  assert.deepEqual([await tile(board, 'Task success'), await tile(board, 'Cache use')], ['100%', '0%']);
  await board.getByText('Planned by openai:scripted').waitFor();
  await board.getByText('Sound steps.').waitFor();
  assert.equal(await tile(board, 'Judge'), '90%');
  await assertUsable(board, 'run');
  await board.getByTitle('Enlarge').press('Enter');
  await board.getByRole('dialog').locator('img').waitFor();
  await board.keyboard.press('Escape');

  await board.getByRole('main').getByRole('link', { name: 'Compare' }).click();
  await until(async () => (await board.getByRole('img').count()) === 2);
  const rows = await lines(board.locator('.differences tr'));
  assert.equal(rows[0], 'Measure Cold Warm Change');
  assert.match(
    rows.find((row) => row.startsWith('Model calls')),
    /^Model calls ([1-9]) 0 −\1$/,
  );
  assert.ok(rows.includes('Cache use 0% 100% +100%'));
  await assertUsable(board, 'compare');

  await board.getByRole('link', { name: 'Open the warm run' }).click();
  await board.getByRole('link', { name: 'The macro it replayed' }).click();
  await board.locator('.route').waitFor();
  assert.deepEqual(await lines(board.locator('.route li')), ['Fill Title: “{{title}}”', 'Click Place hold']);
  await assertUsable(board, 'macros');
  await button(board, 'Forget').click();
  await button(board, 'Really forget').click();
  await heading(board, 'That macro has gone').waitFor();
});

test('the history filters and pins, and outlasts the worker', async () => {
  await run({ url: library.origin, steps: [{ click: 'Renew' }], expect: { text: 'Renewed' }, patience: 0.2 });
  const board = await open('history');
  await hasRows(board, 4);
  assert.equal(await tile(board, 'Complete'), '75%');
  await assertUsable(board, 'history');

  await board.getByLabel('Search').pressSequentially('HOLD put');
  await hasRows(board, 2);
  await board.getByLabel('Result').selectOption('Not complete');
  await board.getByRole('link', { name: 'Clear the filters' }).click();
  await board.getByLabel('Result').selectOption('Blocked');
  await hasRows(board, 1);
  await board.getByRole('button', { name: /^Pin Steps on/ }).press('Space');
  await board.getByRole('button', { pressed: true }).waitFor();
  await board.getByLabel('Result').selectOption('Any');
  await board.getByLabel('Pinned only').check();

  await browser.stopWorker();
  await board.reload();
  await hasRows(board, 1);
  await board.getByRole('link', { name: /^Steps on/ }).click();
  await heading(board, 'Blocked').waitFor();
});

test('rules are added, edited and deleted, and a bad one is refused with its text kept', async () => {
  const board = await open('rules');
  await board.getByLabel('Site').fill('https://www.shop.example/cart');
  await board.getByLabel('Rule', { exact: true }).fill(`Open the cart first ${MARKUP}`);
  await board.keyboard.press('Enter');
  await heading(board, 'https://shop.example').waitFor();
  await board.getByText(`Open the cart first ${MARKUP}`).waitFor();

  await button(board, 'Edit').press('Enter');
  const field = board.getByLabel("The rule's text");
  await field.fill('x'.repeat(201));
  await field.press('Enter');
  assert.equal(await board.getByRole('alert').innerText(), 'A rule may be 200 characters at most');
  assert.equal((await field.inputValue()).length, 201);
  await field.fill('Sign in before paying');
  await field.press('Enter');
  await board.getByText('Sign in before paying').waitFor();
  assert.equal(await board.evaluate(() => document.activeElement.textContent), 'Edit');
  await assertUsable(board, 'rules');

  await button(board, 'Delete').dblclick();
  await button(board, 'Really delete').click();
  await heading(board, 'No rules yet').waitFor();
});

test("auto-improve's attempts are charted, with what became of each rule", async (t) => {
  const kiosk = await site(t, KIOSK);
  await useModel(await learner(t));
  const board = await open('improve');
  await start({ url: kiosk.origin, goal: 'Check out' }, { attempts: 4 });
  await board.getByText('It stopped because the task succeeded.').waitFor();
  await board.locator('.fates li', { hasText: 'Kept' }).waitFor();
  const fates = [`Written ${USELESS}`, `Dropped ${USELESS}`, `Written ${USEFUL}`, `Kept ${USEFUL}`];
  assert.deepEqual(await lines(board.locator('.fates li')), fates);
  await board.getByRole('img', { name: 'Task success: 0%, 0%, 100%' }).waitFor();
  const heights = await board.locator('.plot .score-0').evaluateAll((columns) => columns.map((it) => it.offsetHeight));
  assert.deepEqual(heights, [2, 2, 150]);
  await assertUsable(board, 'improve');

  await board.getByRole('link', { name: 'Attempt 3' }).click();
  await board.getByRole('link', { name: 'All rules' }).click();
  await heading(board, kiosk.origin).waitFor();
  assert.match(
    (await lines(board.locator('.rules li'))).join(),
    /^Open the cart before checking out\. Learned, and kept/,
  );
});
