// A macro that fails, and the ways on that the popup offers.
import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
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

const members = ({ state }) =>
  page(
    `<h1>Members</h1><table><tr><th>Member<th></tr>${['Ann Lee', 'Bo Ito', 'Cy Diaz'].map((name) => `<tr><td>${name}<td><button onclick="renew('${name}')">${state.word ?? 'Renew'}</button>`).join('')}</table>`,
    `const renew = (name) => send('/api/renew', { name }).then(() => say('Membership extended'));`,
  );

test('a slip costs a macro nothing, and a changed page is mended by pointing at it', async (t) => {
  const club = await site(t, { '/': members });
  const renewed = () => club.ledger.map(({ body }) => body.name);
  const { tab, popup } = await startRecording(browser, club.origin);
  await button(tab, 'Renew').first().click();
  await tab.getByText('Membership extended').waitFor();
  await button(popup, 'Finish').click();
  await popup.getByLabel('Goal').fill('Renew Ann Lee');
  await popup.getByRole('radio').check();
  await popup.getByLabel('instead of Ann Lee').check();
  await button(popup, 'Save macro').click();

  const GOAL = 'Renew {{member}}';
  await fillRunForm(popup, GOAL, { member: 'Cy Daiz' });
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Blocked');
  await button(popup, 'Mend the step').waitFor();
  assert.deepEqual(await lines(popup.locator('.data')), ['Stopped at step 1 Click Renew in Cy Daiz']);
  assert.doesNotMatch(await popup.locator('main').innerText(), /"in"|Efficiency/);
  await assertAccessible(popup, 'failed');
  await popup.locator('.offers button').first().click();
  assert.equal(await popup.getByLabel('member').inputValue(), 'Cy Diaz');
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  await button(popup, 'New task').click();
  await popup.getByText('2 succeeded, 0 failed').waitFor();

  club.state.word = 'Prolong';
  await fillRunForm(popup, GOAL, { member: 'Bo Ito' });
  await button(popup, 'Start').click();
  await button(popup, 'Mend the step').click();
  assert.equal(await popup.getByLabel('What to click').inputValue(), 'Renew');
  await button(popup, 'Cancel').click();
  await popup.getByText('2 succeeded, 1 failed').waitFor();
  await popup.getByText('It has failed often').waitFor();
  await assertAccessible(popup, 'unreliable');
  club.state.word = 'Renew';
  await fillRunForm(popup, GOAL, { member: 'Ann Lee' });
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  await button(popup, 'New task').click();
  assert.equal(club.ledger.pop().body.name, 'Ann Lee');

  club.state.word = 'Prolong';
  await tab.reload();
  await button(popup, 'Edit…').click();
  await popup.getByRole('button', { name: /^1\. Click Renew/ }).click();
  await button(popup, 'Point at it').click();
  await popup.getByText('Click it on the page').waitFor();
  await button(tab, 'Prolong').last().click();
  await popup.getByText('Step 1 now means “Prolong”').waitFor();
  assert.equal(await popup.getByLabel('In the row').inputValue(), '{{member}}');
  assert.deepEqual(renewed(), ['Ann Lee', 'Cy Diaz']);
  await assertAccessible(popup, 'editor');
  await popup.getByLabel('Name', { exact: true }).fill('Prolong {{nobody}}');
  await button(popup, 'Save').click();
  assert.match(await popup.getByRole('alert').innerText(), /"nobody", which no step uses/);
  await popup.getByLabel('Name', { exact: true }).fill('Prolong {{member}}');
  await popup.getByLabel('Name of member').fill('Who');
  await popup.getByLabel('Done when').fill('extended');
  await button(popup, 'Save').click();
  await heading(popup, 'Prolong {{who}}').waitFor();
  assert.deepEqual(await lines(popup.locator('.macro h2')), ['Prolong {{who}}']);

  await fillRunForm(popup, 'Prolong {{who}}', { who: 'Bo Ito' });
  await button(popup, 'Start').click();
  await assertEnds(popup, 'Complete');
  await button(popup, 'New task').click();

  await button(popup, 'Edit…').click();
  const [download] = await Promise.all([popup.waitForEvent('download'), popup.getByText('as a task file').click()]);
  const task = JSON.parse(await fs.readFile(await download.path(), 'utf8'));
  assert.equal((await workspace(t).start(task).ended).result.status, 'complete');
  assert.deepEqual(renewed(), ['Ann Lee', 'Cy Diaz', 'Bo Ito', 'Ann Lee']);
});
