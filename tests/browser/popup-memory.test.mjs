// Goals, macros, settings and Record, clicked through in the popup.
import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { until } from './support/extension.mjs';
import { JUDGEMENT } from './support/model.mjs';
import {
  assertAccessible,
  assertEnds,
  button,
  heading,
  lines,
  startRecording,
  usePopup,
  view,
} from './support/popup.mjs';
import { site } from './support/sites.mjs';

const browser = usePopup();

const PASSWORD = 'correct-horse-42';
const CARD = '4242424242424242';
const KEY = 'heron-gravel-key';
const SHOP = {
  '/': page(
    `<h1>Sign in</h1><form>
      <label>Email <input name="email"></label>
      <label>Password <input name="password" type="password"></label>
      <button>Sign in</button></form>`,
    `$('form').onsubmit = async (event) => {
      event.preventDefault();
      await send('/api/login', Object.fromEntries(new FormData($('form'))));
      location = '/order';
    };`,
  ),
  '/order': page(
    `<h1>New order</h1><form>
      <label>Item <input name="item"></label>
      <label>Card number <input name="card" autocomplete="cc-number"></label>
      <label><input type="checkbox" name="gift"> Gift wrap</label>
      <button>Pay now</button></form><p>Open all week</p>`,
    `$('form').onsubmit = async (event) => {
      event.preventDefault();
      await send('/api/order', Object.fromEntries(new FormData($('form'))));
      say('Ordered ' + $('[name=item]').value);
    };`,
  ),
};
const PICKERS = page(
  `<span id="name">Colour</span>
  <div role="combobox" aria-labelledby="name" aria-expanded="false" tabindex="0" style="border: 1px solid; width: 200px">Choose</div>
  <div id="list" hidden style="position: absolute; background: #fff"><input aria-label="Filter">
    <ul role="listbox"><li role="option">Red</li><li role="option">Teal</li></ul></div>
  <label>Size <select><option>Small</option><option>Large</option></select></label>
  <label>PIN <input type="password"></label><button id="show">Show</button>
  <ul><li>Blue mug <button>Add</button></li><li>Red mug <button>Add</button></li></ul>`,
  `const [box, list] = [$('[role=combobox]'), $('#list')];
  box.onclick = () => { list.hidden = false; };
  list.onclick = ({ target }) => { if (target.matches('input')) return; box.textContent = target.textContent; list.hidden = true; };
  $('#show').onclick = () => { $('[type=password]').type = 'text'; };`,
);

const figure = (popup, name) => popup.locator('.figures div', { hasText: name }).locator('dd').innerText();
const badge = () => browser.evaluate(() => chrome.action.getBadgeText({}));

/** All that the extension has stored, as one text. */
function everythingStored() {
  return browser.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('surefoot'));
    const tables = [...database.objectStoreNames].map((name) =>
      result(database.transaction(name).objectStore(name).getAll()),
    );
    const all = await Promise.all([...tables, chrome.storage.session.get(), chrome.storage.local.get()]);
    database.close();
    return JSON.stringify(all);
  });
}

/** An OpenAI-compatible server that wants KEY. `reply` is given the prompt. */
async function modelServer(t, reply) {
  const prompts = [];
  const json = (status, value) => ({ status, type: 'application/json', body: JSON.stringify(value) });
  const complete = ({ body, request }) => {
    if (request.headers.authorization !== `Bearer ${KEY}`)
      return json(401, { error: { message: 'Incorrect API key' } });
    prompts.push(JSON.stringify(body.messages.at(-1).content));
    const message = { role: 'assistant', content: JSON.stringify(reply(prompts.at(-1))) };
    return json(200, {
      choices: [{ message, finish_reason: 'stop' }],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    });
  };
  return { prompts, url: `${(await site(t, { '/v1/chat/completions': complete })).origin}/v1` };
}

async function enterModel(popup, url, key) {
  await view(popup, 'Settings');
  await popup.getByLabel('Provider').selectOption('openai');
  await popup.getByLabel("Model's name").fill('scripted');
  await popup.getByLabel("Server's URL").fill(url);
  await popup.getByLabel('API key').fill(key);
}

async function saveModel(popup) {
  await button(popup, 'Save model').click();
  await popup.getByText('The model is saved.').waitFor();
}

describe('Record', () => {
  test('keeps the worker from being stopped as idle', async (t) => {
    const worker = await browser.worker();
    await worker.evaluate(() => {
      const { call } = surefootGlue;
      surefootGlue.call = (path, ...rest) => {
        globalThis.isKeptAwake ||= path === 'runtime.getPlatformInfo';
        return call(path, ...rest);
      };
    });
    const { popup } = await startRecording(browser, (await site(t, SHOP)).origin);
    await until(() => worker.evaluate(() => globalThis.isKeptAwake));
    await button(popup, 'Discard').click();
    await until(async () => (await badge()) !== 'REC');
  });

  test('knows a card by its label or its shape, and keeps no value that is marked as secret', async (t) => {
    const values = { 番号: '4242 4242 4242 4242', 裏面: '737', 'Security code': '90210', 'Member number': '88231' };
    const fields = Object.keys(values).map((label) => `<p><label>${label} <input></label></p>`);
    const till = await site(t, { '/': page(`${fields.join('')}<button onclick="say('Joined')">Join</button>`) });
    const { tab, popup } = await startRecording(browser, till.origin);
    for (const [label, value] of Object.entries(values)) await tab.getByLabel(label).pressSequentially(value);
    await button(tab, 'Join').click();
    await popup.getByText('Click Join').waitFor();
    assert.equal(await popup.getByText('with a secret').count(), 3);

    await button(popup, 'Finish').click();
    await popup.getByLabel('Goal').fill('Join the club');
    await popup.getByLabel('Done when').fill('Joined');
    await popup.getByLabel('do not save the value of Member number').check();
    await assertAccessible(popup, 'marked-secret');
    await button(popup, 'Save macro').click();
    await popup.getByText('Join the club').waitFor();
    const stored = await everythingStored();
    assert.ok(stored.includes('{{member_number}}'));
    assert.doesNotMatch(stored, /4242 |"737|"90210|"88231/);
    await button(popup, 'Forget').click();
    await button(popup, 'Really forget').click();
    await popup.getByText('Join the club').waitFor({ state: 'detached' });
  });

  test('a flow of two pages replays with other values, and travels as a file without its secrets', async (t) => {
    const shop = await site(t, SHOP);
    const { tab, popup: first } = await startRecording(browser, shop.origin);
    await until(async () => (await badge()) === 'REC');
    await first.close();
    await tab.getByLabel('Email').pressSequentially('ada@example.com');
    await browser.stopWorker();
    await tab.getByLabel('Password').pressSequentially(PASSWORD);
    await until(async () => (await everythingStored()).includes('ada@example.com'));
    await tab.keyboard.press('Enter');
    await tab.waitForURL('**/order');

    const popup = await browser.open();
    await popup.getByText('Press Enter').waitFor();
    await heading(popup, 'Recording').waitFor();
    await tab.getByLabel('Item').pressSequentially('Blue mug');
    await tab.getByLabel('Card number').pressSequentially(CARD);
    await tab.getByText('Gift wrap').click();
    await tab.getByText('Open all week').click();
    await button(tab, 'Pay now').click();
    await tab.getByText('Ordered Blue mug').waitFor();
    await popup.getByText('Click Pay now').waitFor();
    assert.deepEqual(await lines(popup.locator('.route li')), [
      'Fill Email: “ada@example.com”',
      'Fill Password with a secret, which was not recorded',
      'Press Enter',
      'Fill Item: “Blue mug”',
      'Fill Card number with a secret, which was not recorded',
      'Fill Gift wrap: “true”',
      'Click Pay now',
    ]);
    assert.match(await popup.locator('.notice').innerText(), /Open all week.* was left out/);
    await assertAccessible(popup, 'recording');

    await button(popup, 'Finish').click();
    await popup.getByLabel('Goal').fill('Order Blue mug');
    await popup.getByLabel('Ask each time instead of Blue mug').check();
    assert.deepEqual(await lines(popup.locator('.signs label')), ['Ordered Blue mug']);
    await popup.getByLabel('Done when').fill('Shipped');
    await button(popup, 'Save macro').click();
    assert.match(await popup.getByRole('alert').innerText(), /does not show/);
    await popup.getByLabel('Done when').fill('Ordered Blue mug');
    await assertAccessible(popup, 'review');
    const whileRecording = await everythingStored();
    await button(popup, 'Save macro').click();
    await heading(popup, 'Order {{item}}').waitFor();
    await assertAccessible(popup, 'macros');

    await button(popup, 'Run…').click();
    await popup.getByLabel('item', { exact: true }).fill('Red teapot');
    await popup.getByLabel('password').fill(PASSWORD);
    await popup.getByLabel('card_number').fill(CARD);
    await assertAccessible(popup, 'macro');
    await button(popup, 'Start').click();
    await assertEnds(popup, 'Complete');
    await popup.getByText('Details').click();
    assert.equal(await figure(popup, 'Model calls'), '0');
    assert.deepEqual(shop.ledger.slice(2), [
      { path: '/api/login', body: { email: 'ada@example.com', password: PASSWORD } },
      { path: '/api/order', body: { item: 'Red teapot', card: CARD, gift: 'on' } },
    ]);
    await button(popup, 'New task').click();
    await popup.getByText('2 succeeded, 0 failed · Never expires').waitFor();

    const [download] = await Promise.all([popup.waitForEvent('download'), button(popup, 'Export').click()]);
    const exported = await fs.readFile(await download.path(), 'utf8');
    for (const kept of [exported, whileRecording, await everythingStored()]) {
      assert.ok(kept.includes('ada@example.com') && !kept.includes(PASSWORD) && !kept.includes(CARD));
    }
    await button(popup, 'Forget').click();
    await button(popup, 'Really forget').click();
    await heading(popup, 'No macros yet').waitFor();
    await assertAccessible(popup, 'no-macros');
    const load = (text) =>
      popup
        .locator('[type=file]')
        .setInputFiles({ name: 'm.json', mimeType: 'application/json', buffer: Buffer.from(text) });
    await load('{"version": 9}');
    assert.match(await popup.getByRole('alert').innerText(), /newer Surefoot/);
    await load(exported);
    await popup.getByText('1 added, 0 replaced.').waitFor();
    await heading(popup, 'Order {{item}}').waitFor();
  });

  test("a choice is one fill, a click names its row, and a shown password and the page's own clicks stay out", async (t) => {
    const { tab, popup } = await startRecording(browser, (await site(t, { '/': PICKERS })).origin);
    await tab.getByRole('combobox', { name: 'Colour' }).click();
    await tab.getByLabel('Filter').pressSequentially('Te');
    await tab.getByRole('option', { name: 'Teal' }).click();
    await tab.getByLabel('Size').press('ArrowDown');
    await button(tab, 'Show').click();
    await tab.getByLabel('PIN').pressSequentially('9731');
    await button(tab, 'Add').first().dispatchEvent('pointerdown');
    await button(tab, 'Add').last().click();
    await popup.getByText('Click Add').waitFor();
    assert.deepEqual(await lines(popup.locator('.route li')), [
      'Fill Colour: “Teal”',
      'Fill Size: “Large”',
      'Click Show',
      'Fill PIN with a secret, which was not recorded',
      'Click Add in “Red mug”',
    ]);
    await button(popup, 'Discard').click();
    await button(popup, 'Record').waitFor();
    await until(async () => (await badge()) === '');
  });
});

describe('a goal', () => {
  test('waits for approval before it pays, and needs no model the second time', async (t) => {
    const shop = await site(t, SHOP);
    const model = await modelServer(t, (prompt) => {
      if (prompt.includes('<run>')) return JUDGEMENT;
      const numberOf = (name) =>
        prompt
          .match(new RegExp(`\\[(\\d+)\\][^[]*?${name}`, 'g'))
          .at(-1)
          .match(/\d+/)[0];
      const actions = prompt.includes('Ordered Blue mug')
        ? [{ action: 'done', target: 'Ordered Blue mug' }]
        : [
            { action: 'fill', target: numberOf('Item'), value: 'Blue mug' },
            { action: 'click', target: numberOf('Pay now') },
          ];
      return { actions, effect: 'saves' };
    });
    const tab = await browser.visit(`${shop.origin}/order`);
    const popup = await browser.open();
    await enterModel(popup, model.url, KEY);
    await saveModel(popup);
    await view(popup, 'Goal');
    await popup.getByLabel('What should Surefoot do?').fill('Buy {{item}}');
    await popup.getByLabel('item', { exact: true }).fill('Blue mug');
    await button(popup, 'Add a secret').click();
    await popup.getByLabel("Secret's value").fill(PASSWORD);
    await assertAccessible(popup, 'goal');
    await button(popup, 'Start').click();
    await heading(popup, 'Approve this?').waitFor();
    assert.match(await popup.getByRole('status').innerText(), /Pay now.*which may pay/);
    await until(async () => (await badge()) === '?');
    await assertAccessible(popup, 'question');
    assert.deepEqual(shop.ledger, []);
    await button(popup, 'Approve').click();
    await assertEnds(popup, 'Complete');
    await popup.getByText('Details').click();
    await popup.getByText('Judge: Correct, 90%.').waitFor();
    assert.deepEqual([await figure(popup, 'Model calls'), await figure(popup, 'Tokens')], ['3', '300 / 30']);
    assert.ok(model.prompts[0].includes('{{password}}') && !model.prompts.join().includes(PASSWORD));
    await assertAccessible(popup, 'planned');

    const again = async () => {
      await button(popup, 'New task').click();
      await tab.reload();
      await popup.getByLabel('item', { exact: true }).fill('Red teapot');
    };
    await again();
    await button(popup, 'Start').click();
    await button(popup, 'Refuse').click();
    await assertEnds(popup, 'Blocked');
    await again();
    await popup.getByLabel('Pay', { exact: true }).check();
    await button(popup, 'Start').click();
    await assertEnds(popup, 'Complete');
    assert.equal(model.prompts.length, 3);
    assert.deepEqual(
      shop.ledger.map(({ body }) => body.item),
      ['Blue mug', 'Red teapot'],
    );
  });
});

describe('the settings', () => {
  test('test a connection, and keep the key from clients, other servers and content scripts', async (t) => {
    const model = await modelServer(t, () => ({ ok: true }));
    await browser.visit((await site(t, SHOP)).origin);
    const popup = await browser.open();
    await enterModel(popup, model.url, 'wrong');
    await button(popup, 'Test connection').click();
    assert.match(await popup.getByRole('alert').innerText(), /refused the key/);
    await popup.getByLabel('API key').fill(KEY);
    await saveModel(popup);
    assert.equal(await popup.getByLabel('API key').inputValue(), '');
    await button(popup, 'Test connection').click();
    await popup.getByText('The model answered.').waitFor();
    await assertAccessible(popup, 'settings');

    await popup.getByLabel("Server's URL").fill((await modelServer(t, () => ({ ok: true }))).url);
    await button(popup, 'Test connection').click();
    assert.match(await popup.getByRole('alert').innerText(), /key/);

    const [toClient, toContentScript] = await browser.evaluate(async () => {
      const look = async () => {
        const port = chrome.runtime.connect({ name: 'viewer' });
        port.postMessage({ type: 'settings', call: { type: 'read' } });
        const answer = await new Promise((resolve) => {
          port.onMessage.addListener((message) => message.type === 'settings' && resolve(message));
          port.onDisconnect.addListener(() => resolve('closed'));
        });
        const areas = ['local', 'sync', 'session'].map(async (area) => chrome.storage[area].get());
        const stored = (await Promise.allSettled(areas)).map((outcome) => outcome.value);
        return { answer, stored, databases: await indexedDB.databases() };
      };
      const [tab] = await chrome.tabs.query({ active: true });
      const [injected] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: look });
      return [await look(), injected.result];
    });
    assert.equal(toClient.answer.model.has_key, true);
    assert.deepEqual([toContentScript.answer, toContentScript.databases], ['closed', []]);
    assert.ok(!JSON.stringify([toClient, toContentScript]).includes(KEY));

    assert.ok((await everythingStored()).includes(KEY));
    await button(popup, 'Remove').click();
    await popup.getByText('are removed').waitFor();
    assert.ok(!(await everythingStored()).includes(KEY));
  });

  test('state how long runs are kept, and change it', async () => {
    const popup = await browser.open();
    await view(popup, 'Settings');
    const days = popup.getByLabel('Keep runs (days)');
    assert.equal(await days.inputValue(), '7');
    await days.fill('30');
    await button(popup, 'Apply').click();
    await popup.getByText('It holds for earlier runs too.').waitFor();
    await popup.reload();
    assert.equal(await days.inputValue(), '30');
  });
});
