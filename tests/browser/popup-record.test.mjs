// What a person does while the popup records, replayed with other values.
import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { behindSignIn, FORM, PASSWORD } from './support/club.mjs';
import { until } from './support/extension.mjs';
import {
  assertAccessible,
  assertEnds,
  button,
  fillRunForm,
  heading,
  lines,
  startRecording,
  usePopup,
} from './support/popup.mjs';
import { site } from './support/sites.mjs';

const browser = usePopup();

const FILES = page(
  `<style>nav li { position: relative; width: 90px } nav ul ul { display: none; position: absolute; top: 100%; background: #fff }
    nav li:hover ul { display: block } nav ul { list-style: none; padding: 0; margin: 0 } .box { border: 1px solid; width: 200px; height: 70px }</style>
  <nav><ul><li><span>Tools</span><ul><li><button id="tidy">Tidy</button></li></ul></li></ul></nav>
  <p style="margin-top: 50px">Quality since 1901</p>
  <table><tr><th>File<th></tr>${['Plan', 'Notes'].map((name) => `<tr><td class="name">${name}<td><button>Delete</button>`).join('')}</table>
  <button id="star" hidden>Star</button><button id="rename">Rename</button>
  <div class="box"><p draggable="true" id="card">Budget</p></div><div class="box" id="bin"><h2>Archive</h2></div>`,
  `const act = (what) => send('/api/act', { what }).then(() => say('Did ' + what));
  $('#tidy').onclick = () => act('tidy');
  for (const cell of document.querySelectorAll('.name')) {
    cell.ondblclick = () => act('open ' + cell.textContent);
    cell.oncontextmenu = (event) => { event.preventDefault(); $('#star').hidden = false; };
    cell.nextSibling.firstChild.onclick = () => confirm('Sure?') && act('delete ' + cell.textContent);
  }
  $('#star').onclick = () => act('star');
  $('#rename').onclick = () => act('rename ' + prompt('New name'));
  onkeydown = ({ key }) => key === 'n' && act('new');
  $('#bin').ondragover = (event) => event.preventDefault();
  $('#bin').ondrop = () => { $('#bin').append($('#card')); act('archive'); };`,
);

const recorded = (popup) => lines(popup.locator('.route li'));
const hasRecorded = (popup, text) => popup.locator('.route li', { hasText: text }).waitFor();

async function save(popup, goal, { asked = [], evidence } = {}) {
  await button(popup, 'Finish').click();
  await popup.getByLabel('Goal').fill(goal);
  if (evidence) await popup.getByLabel('Done when').fill(evidence);
  else await popup.getByRole('radio').first().check();
  for (const value of asked) await popup.getByLabel(`Ask each time instead of ${value}`).check();
  await button(popup, 'Save macro').click();
  await button(popup, 'Record').waitFor();
}

async function replay(popup, goal, values) {
  await fillRunForm(popup, goal, values);
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  await button(popup, 'New task').click();
}

test('hovers, double and right clicks, keys, drags and dialogs are recorded, and what did nothing is not', async (t) => {
  const files = await site(t, { '/': FILES });
  const { tab, popup } = await startRecording(browser, files.origin);
  const did = async (what, step) => {
    await tab.getByText(`Did ${what}`).waitFor();
    await hasRecorded(popup, step);
  };
  await tab.getByText('Tools').hover();
  await button(tab, 'Tidy').click();
  await did('tidy', 'Tidy');
  await tab.getByText('Quality since').dblclick();
  await tab.keyboard.press('q');
  await tab.keyboard.press('n');
  await did('new', 'Press n');
  await tab.getByText('Plan', { exact: true }).dblclick();
  await did('open Plan', 'double');
  await tab.getByText('Notes', { exact: true }).click({ button: 'right' });
  await button(tab, 'Star').click();
  await did('star', 'Star');
  tab.once('dialog', (dialog) => dialog.accept('Draft'));
  await button(tab, 'Rename').click();
  await did('rename Draft', 'Draft');
  await tab.getByText('Budget').dragTo(tab.locator('#bin'));
  await did('archive', 'Drag');
  tab.once('dialog', (dialog) => dialog.dismiss());
  await button(tab, 'Delete').last().click();
  await popup.getByText('you cancelled').waitFor();
  tab.once('dialog', (dialog) => dialog.accept());
  await button(tab, 'Delete').first().click();
  await did('delete Plan', 'accept the');

  assert.deepEqual(await recorded(popup), [
    'Hover Tools',
    'Click Tidy',
    'Press n',
    'Click Plan, as a double click',
    'Click Notes with the right button',
    'Click Star',
    'Click Rename, and answer “Draft”',
    'Drag Budget to “Archive”',
    "Click Delete in “Plan”, and accept the page's question",
  ]);
  assert.match(await popup.locator('.notice').innerText(), /double click on "Quality since 1901" was left out/);
  await assertAccessible(popup, 'gestures');
  await save(popup, 'Work the files', { asked: ['Draft'] });

  // With no listener Playwright would answer the dialogs, which is the run's job.
  tab.on('dialog', () => {});
  const taught = files.ledger.splice(0).map(({ body }) => body.what);
  await replay(popup, 'Work the files', { rename: 'Final' });
  assert.deepEqual(
    files.ledger.map(({ body }) => body.what),
    taught.with(4, 'rename Final'),
  );
});

test('a frame, a tab and an upload are recorded, and a radio, a date and a file are parameters', async (t) => {
  const desk = await site(t, {
    '/': page('<h1>Desk</h1><iframe src="/frame"></iframe><a href="/claim" target="_blank">New claim</a>'),
    '/frame': page('<label>Office <input oninput="localStorage.office = value"></label>'),
    '/claim': page(
      `<fieldset><legend>Kind</legend>${['Travel', 'Meals'].map((kind) => `<label><input type="radio" name="kind" value="${kind}"> ${kind}</label>`).join('')}</fieldset>
      <label>Day <input type="date" id="day"></label><button id="attach">Attach receipt</button><button id="send">Send claim</button><p>We value you</p>`,
      `const input = Object.assign(document.createElement('input'), { type: 'file' });
      $('#attach').onclick = () => input.click();
      input.onchange = () => say(input.files[0].name);
      $('#send').onclick = async () => {
        const [file] = input.files;
        await send('/api/claim', { office: localStorage.office, kind: $(':checked').value, day: $('#day').value, file: file.name + ' ' + (await file.text()) });
        const toast = Object.assign(document.createElement('div'), { id: 'toast', textContent: 'Claim 4711 has been filed' });
        toast.style = 'position: fixed; bottom: 0; background: #fff';
        document.body.append(toast);
      };`,
    ),
  });
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'surefoot-receipt-'));
  t.after(() => fs.rm(folder, { recursive: true }));
  await fs.writeFile(path.join(folder, 'train.txt'), '9');

  const { tab, popup } = await startRecording(browser, desk.origin);
  await tab.frameLocator('iframe').getByLabel('Office').pressSequentially('Oslo');
  const [claim] = await Promise.all([browser.nextPage(), tab.getByText('New claim').click()]);
  await until(() => claim.evaluate(() => globalThis.surefootRecords).catch(() => {}));
  await heading(popup, 'Recording').waitFor();
  await claim.getByLabel('Travel').click();
  await claim.getByLabel('Day').pressSequentially('03042027');
  const [chooser] = await Promise.all([claim.waitForEvent('filechooser'), button(claim, 'Attach receipt').click()]);
  await chooser.setFiles(path.join(folder, 'train.txt'));
  await hasRecorded(popup, 'Upload');
  await button(claim, 'Send claim').click();
  await until(async () =>
    (await browser.evaluate(() => chrome.storage.session.get())).recording.includes('has been filed'),
  );
  await claim.locator('#toast').evaluate((toast) => toast.remove());
  assert.deepEqual(await recorded(popup), [
    'Fill Office: “Oslo”',
    'Click New claim',
    'Fill Travel: “true”',
    'Fill Day: “2027-03-04”',
    'Upload Attach receipt: “train.txt”',
    'Click Send claim',
  ]);

  await button(popup, 'Finish').click();
  await popup.getByLabel('Goal').waitFor();
  assert.deepEqual(await lines(popup.locator('.signs label')), ['has been filed']);
  await button(popup, 'Discard').click();
  await button(popup, 'Undo').waitFor();
  await assertAccessible(popup, 'discarded');
  await button(popup, 'Undo').click();
  await popup.getByLabel('Goal').fill('File a claim');
  await popup.getByRole('radio').check();
  for (const value of ['Oslo', 'Travel', '2027-03-04']) await popup.getByLabel(`instead of ${value}`).check();
  await button(popup, 'Save macro').click();

  await claim.close();
  await fillRunForm(popup, 'File a claim', { office: 'Rome', kind: 'Meals', day: '2027-05-06' });
  assert.deepEqual(await lines(popup.locator('.labelled label')), ['office', 'kind', 'day', 'attach_receipt']);
  assert.equal(await popup.getByLabel('day').getAttribute('type'), 'date');
  await popup.getByText('Recorded as “Travel”').waitFor();
  await popup
    .getByLabel('attach_receipt')
    .setInputFiles({ name: 'lunch.txt', mimeType: 'text/plain', buffer: Buffer.from('12') });
  await assertAccessible(popup, 'parameters');
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  assert.deepEqual(desk.ledger.at(-1).body, { office: 'Rome', kind: 'Meals', day: '2027-05-06', file: 'lunch.txt 12' });
});

test('a sign-in is taken only when the site asks, the start keeps its route, and a namesake is not replaced unasked', async (t) => {
  const routed = FORM.replace('</body>', `<script>document.body.hidden = location.hash !== '#/new';</script></body>`);
  const routes = behindSignIn(routed);
  const club = await site(t, {
    ...routes,
    '/login': (call) => {
      const answer = routes['/login'](call);
      return { ...answer, headers: { ...answer.headers, location: '/?club=7#/new' } };
    },
  });
  const record = async (isSignedIn) => {
    const { tab, popup } = await startRecording(browser, `${club.origin}/?club=7#/new`);
    if (!isSignedIn) {
      await tab.getByLabel('User').pressSequentially('clerk');
      await tab.getByLabel('Password').pressSequentially(PASSWORD);
      await button(tab, 'Sign in').click();
      await tab.getByLabel('Name').waitFor();
      await until(() => tab.evaluate(() => globalThis.surefootRecords));
      await heading(popup, 'Recording').waitFor();
    }
    await tab.getByLabel('Name').pressSequentially('Ada');
    await button(tab, 'Add').click();
    await tab.getByText('Added Ada').waitFor();
    return { tab, popup };
  };
  const { tab, popup } = await record(false);
  await save(popup, 'Enrol Ada', { asked: ['Ada'] });
  await tab.goto(club.origin);
  await replay(popup, 'Enrol {{name}}', { name: 'Bo' });
  assert.equal(club.state.signIns, 1);

  await browser.restart();
  await browser.visit('about:blank');
  await replay(await browser.open(), 'Enrol {{name}}', { name: 'Cy', password: PASSWORD });
  assert.equal(club.state.signIns, 2);
  assert.deepEqual(
    club.ledger.filter(({ path }) => path === '/api/add').map(({ body }) => body.name),
    ['Ada', 'Bo', 'Cy'],
  );

  const { popup: again } = await record(true);
  await button(again, 'Finish').click();
  await again.getByLabel('Goal').fill('Enrol Ada');
  await again.getByRole('radio').check();
  await again.getByLabel('instead of Ada').check();
  await button(again, 'Save macro').click();
  assert.match(await again.getByRole('alert').innerText(), /has a macro “Enrol {{name}}” already/);
  await assertAccessible(again, 'namesake');
  await button(again, 'Replace it').click();
  await again.locator('.macro', { hasText: 'Enrol' }).getByText('1 succeeded').waitFor();
});
