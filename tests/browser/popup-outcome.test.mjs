// What the popup says is at stake, and what it says has happened.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { gate, until } from './support/extension.mjs';
import { assertAccessible, assertEnds, button, fillRunForm, heading, lines, usePopup, view } from './support/popup.mjs';
import { site } from './support/sites.mjs';

const browser = usePopup();

const CONTACT = page(
  `<main><h1>Contact us</h1><form id="contact"><label>Name <input name="name"></label><label>Email <input name="email"></label>
    <button type="button">Send</button></form></main>
  <footer><h2>Newsletter</h2><form id="news"><label>Email <input name="email"></label><button>Subscribe</button></form></footer>`,
  `const post = (form) => send('/api/' + form.id, Object.fromEntries(new FormData(form)));
  $('#contact button').onclick = () => post($('#contact')).then(() => say('Thank you for writing, ' + $('input').value + '.'));
  $('#news').onsubmit = (event) => { event.preventDefault(); post($('#news')).then(() => say('Subscribed')); };`,
);

const CART = page(
  `<h1>Checkout</h1><label>Street <input id="street"></label><button id="keep">Keep address</button>
  <table><tr><td>Wool throw<td><input aria-label="Quantity" value="2" size="2"><td>€174.00</table><p>Total: €174.00</p>
  <button id="order">Place order</button>`,
  `$('#keep').onclick = () => send('/api/address', { street: $('#street').value }).then(() => say('Address kept'));
  $('#order').onclick = () => send('/api/order').then(() => say('Order placed'));`,
);
const ORDER = [{ fill: 'Street', value: 'Mill Lane 3' }, { click: 'Keep address' }, { click: 'Place order' }];

async function startTask(url, task) {
  await browser.visit(url);
  const popup = await browser.open();
  await view(popup, 'Task file');
  await popup.getByLabel('Or paste a task').fill(JSON.stringify(task));
  await button(popup, 'Start').click();
  return popup;
}

test('the form that was filled is the one sent, and the answer that the user accepts is expected next time', async (t) => {
  const office = await site(t, { '/': CONTACT });
  const tab = await browser.visit(office.origin);
  let popup = await browser.open();
  await popup.getByLabel('Name').fill('Ada Lovelace');
  await popup.getByLabel('Email').fill('ada@example.com');
  assert.deepEqual(await lines(popup.getByRole('combobox', { name: 'Form' }).locator('option')), [
    'Contact us',
    'Newsletter',
  ]);
  await assertAccessible(popup, 'two-forms');
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Did it work?');
  assert.deepEqual(office.ledger, [{ path: '/api/contact', body: { name: 'Ada Lovelace', email: 'ada@example.com' } }]);
  assert.deepEqual(await lines(popup.locator('.signs label')), ['Thank you for writing, Ada Lovelace.']);
  assert.match(await popup.locator('.notice').innerText(), /accepted\s+Click Send.*As filled in: Email, Name/s);
  await assertAccessible(popup, 'did-it-work');
  await button(popup, 'Yes, it worked').click();
  await popup.getByText('done when the page shows “Thank you for writing”').waitFor();
  await button(popup, 'New task').click();

  await tab.reload();
  await popup.getByRole('combobox', { name: 'Form' }).selectOption('Newsletter');
  await popup.getByLabel('Email').fill('bo@example.com');
  await popup.getByLabel('Text to expect').fill('Subscribed');
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  assert.deepEqual(office.ledger.slice(1), [{ path: '/api/news', body: { email: 'bo@example.com' } }]);

  await browser.restart();
  await browser.visit(office.origin);
  popup = await browser.open();
  await popup.getByLabel('Name').fill('Grace');
  await until(async () => (await popup.getByLabel('Text to expect').inputValue()) === 'Thank you for writing');
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
});

test('Start is in view on a screen that is 600 pixels high', async (t) => {
  await browser.visit((await site(t, { '/': CONTACT })).origin);
  const popup = await browser.open();
  await popup.addInitScript(() => Object.defineProperty(screen, 'availHeight', { value: 600 }));
  await popup.reload();
  await view(popup, 'Task file');
  const { y, height } = await button(popup, 'Start').boundingBox();
  // The popup begins below the tabs and the toolbar.
  assert.ok(y + height <= 600 - 120, `${y + height}`);
});

test('a payment is shown with its items, amount, values and page, and a refusal lists what was changed', async (t) => {
  const shop = await site(t, { '/': CART });
  await browser.visit(shop.origin);
  const popup = await browser.open();
  await view(popup, 'Macros');
  const counts = { successes: 1, failures: 0, succeeded_at: Date.now() };
  const steps = ORDER.map((step) => ({ do: step }));
  const macro = {
    version: 1,
    site: shop.origin,
    goal: 'Order',
    taught_by: 'task',
    steps,
    expect: { text: 'Order placed' },
    ...counts,
  };
  const buffer = Buffer.from(JSON.stringify({ version: 1, macros: [macro] }));
  await popup.locator('[type=file]').setInputFiles({ name: 'm.json', mimeType: 'application/json', buffer });
  await fillRunForm(popup, 'Order');
  await popup.getByLabel('Send', { exact: true }).check();
  await button(popup, 'Start').click();

  await heading(popup, 'Approve this?').waitFor();
  assert.deepEqual(await lines(popup.locator('.notice li')), ['Wool throw 2 €174.00', 'Total: €174.00']);
  assert.deepEqual(await lines(popup.locator('.data')), ['Street Mill Lane 3']);
  assert.ok((await popup.getByRole('img', { name: /The page/ }).evaluate((image) => image.naturalWidth)) > 400);
  await assertAccessible(popup, 'payment');
  await button(popup, 'Refuse').click();
  await assertEnds(popup, 'Blocked');
  assert.match(await popup.locator('.notice').innerText(), /has accepted\s+Click Keep address/);
  assert.deepEqual(
    shop.ledger.map(({ path }) => path),
    ['/api/address'],
  );
});

test('Stop just after the shop has taken the order says so', async (t) => {
  const loading = gate();
  const slow = CART.replace("say('Order placed')", "fetch('/receipt')");
  const shop = await site(t, { '/': slow, '/receipt': loading });
  const popup = await startTask(shop.origin, { steps: ORDER.slice(2), expect: { text: 'Order placed' }, patience: 90 });
  await loading.reached();
  await button(popup, 'Stop').click();
  await assertEnds(popup, 'Stopped after the site took it');
  assert.match(await popup.locator('.notice').innerText(), /Click Place order.*Do not send this again/s);
  assert.match((await lines(popup.locator('.steps li'))).join(), /^Click Place order .* Accepted$/);
  assert.equal(await button(popup, 'Try again with these values').count(), 0);
  await assertAccessible(popup, 'stopped');
});

test('a run that was cut short by closing the browser is shown at the next start, once', async (t) => {
  const ordering = gate();
  const shop = await site(t, { '/': CART, '/api/order': ordering });
  await startTask(shop.origin, { steps: ORDER, expect: { text: 'Order placed' }, patience: 90 });
  await ordering.reached();
  await browser.restart();
  const popup = await browser.open();
  assert.match(await assertEnds(popup, 'Cancelled'), /browser was closed/);
  assert.match(await popup.locator('.notice').last().innerText(), /In doubt\s+Click Place order/);
  await assertAccessible(popup, 'cut-short');
  await button(popup, 'New task').click();
  await until(async () => !(await browser.evaluate(() => chrome.storage.local.get())).unfinished);

  const board = await browser.visit(browser.urlOf('dashboard.html#history?status=in-doubt'));
  await board
    .locator('.runs tr', { hasText: new URL(shop.origin).host })
    .getByText('In doubt')
    .waitFor();
});

test('a goal that nothing can serve offers to record it or to set a model', async (t) => {
  await browser.visit((await site(t, { '/': CONTACT })).origin);
  const popup = await browser.open();
  await view(popup, 'Goal');
  await popup.getByLabel('What should Surefoot do?').fill('Write to them');
  await button(popup, 'Start').click();
  await button(popup, 'Record it').waitFor();
  await button(popup, 'Set a model').click();
  await popup.getByRole('tabpanel', { name: 'Settings' }).waitFor();
});
