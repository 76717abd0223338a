// The popup, clicked through as a person would.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { added, adding, FORM, list } from './support/club.mjs';
import { gate, until, writes } from './support/extension.mjs';
import { assertAccessible, assertEnds, button, heading, usePopup } from './support/popup.mjs';
import { CHECK_OUT, CHECKOUT, profile } from './support/shop.mjs';
import { sample, site } from './support/sites.mjs';

const browser = usePopup();

const PASSWORD = 'correct-horse-42';
const SIGN_UP = page(
  `<button type="button">Help</button><form>
    <label>Name <input name="name" value="Ada"></label>
    <label>Password <input name="password" type="password"></label>
    <label>Plan <select name="plan"><option>Free</option><option>Pro</option></select></label>
    <label>Born <input name="born" type="date"></label>
    <label>Topics <select name="topics" multiple><option selected>Maps</option><option>Birds</option></select></label>
    <fieldset><legend>Size</legend>
      <label><input type="radio" name="size" value="S"> Small</label>
      <label><input type="radio" name="size" value="L"> Large</label>
    </fieldset>
    <label>Notes <textarea name="notes"></textarea></label>
    <label><input type="checkbox" name="news"> Newsletter</label>
    <button>Sign up</button></form>`,
  `$('form').onsubmit = async (event) => {
    event.preventDefault();
    const data = new FormData($('form'));
    await send('/api/join', { ...Object.fromEntries(data), topics: data.getAll('topics') });
    say('Welcome');
  };`,
);

const steps = async (popup) =>
  (await popup.locator('.steps li').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
const stored = (key) => browser.evaluate(`chrome.storage.session.get('${key}').then((found) => found['${key}'])`);
const asFile = (name, content) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

async function openOn(url) {
  await browser.visit(url);
  return browser.open();
}

async function paste(popup, task) {
  await popup.getByRole('tab', { name: 'Task file' }).click();
  await popup.getByLabel('Or paste a task').fill(typeof task === 'string' ? task : JSON.stringify(task, null, 2));
}

async function choose(popup, file) {
  await popup.getByRole('tab', { name: 'Task file' }).click();
  const [chooser] = await Promise.all([
    popup.waitForEvent('filechooser'),
    button(popup, 'Choose a task file…').click(),
  ]);
  await chooser.setFiles(file);
}

describe('the form editor', () => {
  test('runs the sample form by keyboard alone, and shows its steps and screenshot', async (t) => {
    const popup = await openOn((await sample(t, 'contact')).url);
    await popup.getByLabel('Email').waitFor();
    for (const text of ['Ada Lovelace', 'ada@example.com', '', '', 'Thank you']) {
      await popup.keyboard.press('Tab');
      await popup.keyboard.type(text);
    }
    await assertAccessible(popup, 'form');
    await popup.keyboard.press('Enter');

    await assertEnds(popup, 'Complete');
    const [name, email, click, ...others] = await steps(popup);
    assert.match(name, /^Fill Name .*Ada Lovelace.* Changed$/);
    assert.match(email, /^Fill Email .* Changed$/);
    assert.match(click, /^Click Request a call .* Changed$/);
    assert.deepEqual(others, []);
    assert.ok((await popup.getByRole('img', { name: /The page/ }).evaluate((image) => image.naturalWidth)) > 400);
    await assertAccessible(popup, 'complete');

    await popup.keyboard.press('Tab');
    await popup.keyboard.press('Tab');
    const [download] = await Promise.all([popup.waitForEvent('download'), popup.keyboard.press('Enter')]);
    assert.equal(download.suggestedFilename(), 'surefoot.png');
    for (const key of ['Tab', 'Tab', 'Enter']) await popup.keyboard.press(key);
    assert.equal(await popup.getByLabel('Email').inputValue(), 'ada@example.com');
    await popup.keyboard.press('ArrowRight');
    await popup.getByRole('tabpanel', { name: 'Task file' }).waitFor();
  });

  test('starts from the page, sends every kind of field, and keeps the password out of the task', async (t) => {
    const shop = await site(t, { '/': SIGN_UP });
    const popup = await openOn(shop.origin);
    assert.equal(await popup.getByLabel('Name').inputValue(), 'Ada');
    assert.equal(await popup.getByLabel('Then press').inputValue(), 'Sign up');
    await popup.getByLabel('Password').fill(PASSWORD);
    await popup.getByLabel('Plan').selectOption('Pro');
    await popup.getByLabel('Born').fill('1815-12-10');
    await popup.getByLabel('Birds').check();
    await popup.getByLabel('Size').selectOption('Large');
    await assertAccessible(popup, 'fields');
    await popup.getByLabel('Notes').fill('Not a {{password}}');
    await popup.getByLabel('Newsletter').check();
    await popup.getByLabel('Text to expect').fill('Welcome');
    await button(popup, 'Start').click();

    await assertEnds(popup, 'Complete');
    const body = { name: 'Ada', password: PASSWORD, plan: 'Pro', born: '1815-12-10', topics: ['Maps', 'Birds'] };
    assert.deepEqual(shop.ledger, [
      { path: '/api/join', body: { ...body, size: 'L', notes: 'Not a {{password}}', news: 'on' } },
    ]);
    const kept = await stored('session');
    assert.ok(kept.includes('Sign up') && !kept.includes(PASSWORD));
    assert.ok(!(await popup.content()).includes(PASSWORD));
  });

  test('keeps a draft for each page when it closes, but no password', async (t) => {
    const shop = await site(t, { '/': SIGN_UP, '/other': SIGN_UP });
    const tab = await browser.visit(shop.origin);
    let popup = await browser.open();
    await popup.getByLabel('Password').fill(PASSWORD);
    await popup.getByLabel('Name').fill('Grace');
    await popup.getByLabel('Done when').selectOption('url');
    await popup.getByLabel('Part of the address').fill('/hello');
    await popup.close();
    assert.ok(!JSON.stringify(await stored('drafts')).includes(PASSWORD));

    popup = await browser.open();
    assert.equal(await popup.getByLabel('Name').inputValue(), 'Grace');
    assert.equal(await popup.getByLabel('Part of the address').inputValue(), '/hello');
    assert.equal(await popup.getByLabel('Password').inputValue(), '');

    await popup.getByLabel('Password').fill(PASSWORD);
    await tab.goto(`${shop.origin}/other`);
    await until(async () => (await popup.getByLabel('Name').inputValue()) === 'Ada');
    assert.equal(await popup.getByLabel('Password').inputValue(), '');
  });

  test('can be cleared', async (t) => {
    const popup = await openOn((await site(t, { '/': profile() })).origin);
    await popup.getByLabel('Name').fill('Ada');
    await button(popup, 'Clear').click();
    assert.equal(await popup.getByLabel('Name').inputValue(), '');
  });

  test('explains a page with no form', async (t) => {
    const popup = await openOn((await site(t, { '/': page('Only words') })).origin);
    await heading(popup, 'No form here').waitFor();
    await assertAccessible(popup, 'no-form');
  });

  test('explains a page where extensions cannot run, from which a task with a url still starts', async (t) => {
    const shop = await site(t, { '/': CHECKOUT });
    const popup = await openOn('chrome://version');
    await popup.getByText('The browser does not let extensions work on this page').waitFor();
    await assertAccessible(popup, 'forbidden');
    await paste(popup, { url: shop.origin, ...CHECK_OUT });
    await button(popup, 'Start').click();
    await assertEnds(popup, 'Complete');
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
  });
});

describe('a task file', () => {
  test('is asked for its secrets and uploads, and shows the data that it read', async (t) => {
    const claim = page(
      `<label>PIN <input id="pin" type="password"></label><label>Receipt <input id="file" type="file"></label>
      <button>Claim</button><dl></dl>`,
      `$('button').onclick = async () => {
        await send('/api/claim', { pin: $('#pin').value, receipt: await $('#file').files[0].text() });
        $('dl').innerHTML = '<dt>Reference</dt><dd>R-1043</dd>';
        say('Claim received');
      };`,
    );
    const task = {
      secrets: { pin: { env: 'PIN' } },
      steps: [
        { fill: 'PIN', value: '{{pin}}' },
        { upload: 'Receipt', file: 'scans/receipt.txt' },
        { click: 'Claim' },
        { read: 'Reference', as: 'reference' },
      ],
      expect: { text: 'Claim received' },
    };
    const shop = await site(t, { '/': claim });
    const popup = await openOn(shop.origin);
    await choose(popup, asFile('claim.json', JSON.stringify(task, null, 2)));
    await popup.getByLabel('pin', { exact: true }).fill(PASSWORD);
    await popup.getByLabel('scans/receipt.txt', { exact: true }).setInputFiles(asFile('scan.txt', 'Café 9 €'));
    await assertAccessible(popup, 'file');
    await button(popup, 'Start').click();

    await assertEnds(popup, 'Complete');
    assert.deepEqual(shop.ledger, [{ path: '/api/claim', body: { pin: PASSWORD, receipt: 'Café 9 €' } }]);
    assert.match(await popup.locator('.data').innerText(), /reference\s+R-1043/);
    assert.ok(!JSON.stringify(await stored('drafts')).includes(PASSWORD));
    await assertAccessible(popup, 'data');
  });

  test('that is bad is refused with the place and the cause, and stays as a draft', async (t) => {
    let popup = await openOn((await site(t, { '/': CHECKOUT })).origin);
    await choose(popup, asFile('legacy.json', [0xf6, 0xdf]));
    assert.equal(await popup.getByRole('alert').innerText(), 'legacy.json: not valid UTF-8.');
    await paste(popup, { ...CHECK_OUT, budgte: 3 });
    await popup.getByText(/line \d+ .*unknown key "budgte"; did you mean "budget"/).waitFor();
    await assertAccessible(popup, 'bad-file');
    await popup.close();
    popup = await browser.open();
    assert.match(await popup.getByLabel('Or paste a task').inputValue(), /budgte/);
  });
});

describe('a run', () => {
  async function startCheckout(t, routes) {
    const shop = await site(t, { '/': CHECKOUT, ...routes });
    const popup = await openOn(shop.origin);
    await paste(popup, CHECK_OUT);
    await button(popup, 'Start').click();
    return { shop, popup };
  }

  test('shows each step as it happens, and can be paused and resumed', async (t) => {
    const [reserving, paying] = [gate(), gate()];
    const { shop, popup } = await startCheckout(t, { '/api/reserve': reserving, '/api/pay': paying });
    await reserving.reached();
    await button(popup, 'Pause').click();
    await heading(popup, 'Paused').waitFor();
    reserving.open();
    await assertAccessible(popup, 'paused');
    assert.deepEqual(writes(shop), ['/api/reserve']);

    await button(popup, 'Resume').click();
    await paying.reached();
    await assertAccessible(popup, 'running');
    assert.deepEqual(await steps(popup), ['Click Reserve "Held for you" appeared Changed', 'Click Pay Running']);
    paying.open();
    await assertEnds(popup, 'Complete');
  });

  test('that is stopped during a payment says that the payment is in doubt', async (t) => {
    const paying = gate();
    const { popup } = await startCheckout(t, { '/api/pay': paying });
    await paying.reached();
    await button(popup, 'Stop').click();
    assert.match(await assertEnds(popup, 'Cancelled'), /stopped the run/);
    assert.match(await popup.locator('.notice').last().innerText(), /In doubt\s+Click Pay \(step 2\)/);
    await assertAccessible(popup, 'in-doubt');
  });

  test('that the server refuses gives the reason', async (t) => {
    const { popup } = await startCheckout(t, { '/api/pay': { status: 500 } });
    assert.match(await assertEnds(popup, 'Unverified'), /refused POST \/api\/pay with .*500/);
    await assertAccessible(popup, 'refused');
  });

  test('goes on when the popup closes, with a badge, and is there when it opens again', async (t) => {
    const badge = () => browser.evaluate(() => chrome.action.getBadgeText({}));
    const reserving = gate();
    const { shop, popup } = await startCheckout(t, { '/api/reserve': reserving });
    await reserving.reached();
    await popup.close();
    await until(async () => (await badge()) === '…');
    reserving.open();
    await until(async () => (await badge()) === '✓');
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);

    const reopened = await browser.open();
    await assertEnds(reopened, 'Complete');
    await button(reopened, 'New task').click();
    await until(async () => (await badge()) === '');
  });

  test('is still followed after the worker is stopped', async (t) => {
    const paying = gate();
    const { shop, popup } = await startCheckout(t, { '/api/pay': paying });
    await paying.reached();
    await browser.stopWorker();
    paying.open();
    await assertEnds(popup, 'Complete');
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
  });

  test('extracts, pauses, and keeps its place in a loop when the worker is stopped', async (t) => {
    const sending = gate();
    const routes = { '/': list, '/new': FORM, '/api/add': ({ body }) => (body.name === 'Ada' ? '{}' : sending()) };
    const club = await site(t, routes);
    const popup = await openOn(club.origin);
    const chore = [
      { extract: 'Members', as: 'members', next: 'Next' },
      { pause: 'Check the list' },
      { for_each: '{{members}}', as: 'one', steps: [{ goto: `${club.origin}/new` }, ...adding('{{one.Name}}')] },
    ];
    await paste(popup, `# As YAML\nsteps: ${JSON.stringify(chore)}\nexpect: { text: Added Cy }`);
    await button(popup, 'Start').click();
    await button(popup, 'Go on').waitFor();
    await assertAccessible(popup, 'pause');
    assert.deepEqual(added(club), []);
    await button(popup, 'Go on').click();
    await sending.reached();
    await browser.stopWorker();
    sending.open();
    await assertEnds(popup, 'Complete');
    assert.deepEqual(added(club), ['Ada', 'Bö, B', 'Cy']);
    assert.equal(await popup.getByRole('table', { name: 'members: 3 rows' }).getByRole('row').count(), 4);
    await assertAccessible(popup, 'chore');
  });
});
