// Auto-improve, the judge and traces, clicked through in the popup, with a scripted model.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { collector, PROJECT, WEAVE_KEY } from './support/collector.mjs';
import { until } from './support/extension.mjs';
import { GOAL, KIOSK, learner, USEFUL } from './support/kiosk.mjs';
import { act, JUDGEMENT, scriptedModel } from './support/model.mjs';
import { assertAccessible, usePopup } from './support/popup.mjs';
import { site } from './support/sites.mjs';

const browser = usePopup();
const button = (scope, name) => scope.getByRole('button', { name, exact: true });

async function saveModel(form, name, { options }) {
  await form.getByLabel('Provider').selectOption('openai');
  await form.getByLabel("Model's name").fill(name);
  await form.getByLabel("Server's URL").fill(options.args.at(-1));
  await button(form, 'Save model').click();
  await form.getByText('The model is saved.').waitFor();
}

async function openWith(model, url) {
  await browser.visit(url);
  const popup = await browser.open();
  await popup.getByRole('tab', { name: 'Settings' }).click();
  await saveModel(popup.getByRole('form', { name: 'Model', exact: true }), 'scripted', model);
  return popup;
}

async function improve(popup, goal) {
  await popup.getByRole('tab', { name: 'Goal' }).click();
  await popup.getByLabel('What should Surefoot do?').fill(goal);
  await button(popup, 'Auto-improve').click();
}

describe('auto-improve in the popup', () => {
  test('stops after an attempt that may have committed', async (t) => {
    const desk = await site(t, {
      '/': page(`<button onclick="send('/api/hold').then(() => say('Noted'))">Hold</button>`),
    });
    const model = await scriptedModel(t, ({ page, number }) =>
      page.includes('Noted') ? act('give_up', '', 'no ticket came') : act('click', number('Hold')),
    );
    const popup = await openWith(model, desk.origin);
    await improve(popup, 'Get a ticket');
    await popup.getByText(/attempt 1 of 3.*not repeated/).waitFor();
    await popup.getByText('Details').click();
    await popup.locator('.review[aria-busy=false]').waitFor();
    assert.equal(desk.ledger.length, 1);
  });

  test('can be stopped between two attempts', async (t) => {
    let answer;
    const model = await learner(t, { judge: () => new Promise((resolve) => (answer = resolve)) });
    const popup = await openWith(model, (await site(t, KIOSK)).origin);
    await improve(popup, GOAL);
    await popup.getByText('Learning from it for the next.').waitFor();
    await button(popup, 'Stop').click();
    await popup.getByText('You stopped it.').waitFor();
    (await until(() => answer))(JUDGEMENT);
    await popup.getByText('Details').click();
    await popup.locator('.review[aria-busy=false]').waitFor();
    await popup.getByText('attempt 1 of 3').waitFor();
    assert.equal(model.prompts.length, 2);
  });

  test('goes from fail to pass, judged by another model and traced to Weave', async (t) => {
    const [kiosk, model, weave] = [await site(t, KIOSK), await learner(t), await collector(t)];
    const judge = await scriptedModel(t, assert.fail);
    // With a fragment, going to the address again would not load the page afresh.
    const popup = await openWith(model, `${kiosk.origin}/#top`);
    await popup.locator('summary', { hasText: 'Judge' }).click();
    await saveModel(popup.getByRole('form', { name: "Judge's model" }), 'wiser', judge);
    await popup.locator('summary', { hasText: 'Traces' }).click();
    await popup.getByLabel('Send runs to').selectOption('W&B Weave');
    await popup.getByLabel('Project').fill(PROJECT);
    await popup.getByLabel('Address').fill(weave.url);
    await popup.getByLabel('W&B key').fill('wrong');
    await button(popup, 'Test').click();
    assert.match(await popup.getByRole('alert').innerText(), /refused the key/);
    await popup.getByLabel('W&B key').fill(WEAVE_KEY);
    await button(popup, 'Turn on').click();
    await popup.getByText('Every run is sent from now on.').waitFor();
    await assertAccessible(popup, 'traces');

    await improve(popup, GOAL);
    await popup.getByText(/attempt 3 of 3.*It succeeded/).waitFor();
    await popup.getByText('Details').click();
    await popup.getByText(`Kept ${USEFUL}`).waitFor();
    await assertAccessible(popup, 'improved');
    assert.deepEqual([kiosk.ledger.length, judge.reviews.length, model.reviews.length], [1, 3, 2]);
    assert.equal(await popup.locator('.figures div', { hasText: 'Model calls' }).locator('dd').innerText(), '4');
    await until(() => weave.feedback.length === 15);
    const roots = weave.spans.filter(({ parent }) => !parent).sort((one, other) => one.start - other.start);
    assert.deepEqual(
      roots.map(({ attributes }) => attributes['surefoot.status']),
      ['blocked', 'blocked', 'complete'],
    );

    const toldAndStored = await browser.evaluate(async () => {
      const port = chrome.runtime.connect({ name: 'viewer' });
      port.postMessage({ type: 'settings', call: { type: 'read' } });
      const told = await new Promise((resolve) => port.onMessage.addListener((it) => it.traces && resolve(it)));
      return JSON.stringify([told, await chrome.storage.session.get(), await chrome.storage.local.get()]);
    });
    assert.deepEqual([toldAndStored.includes(PROJECT), toldAndStored.includes(WEAVE_KEY)], [true, false]);
  });
});
