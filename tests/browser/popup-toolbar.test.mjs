// The popup in the toolbar's own bubble and in the side panel, which Playwright cannot reach.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gate, until, useBrowser } from './support/extension.mjs';
import { profile } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const browser = useBrowser();

async function findView(ending) {
  const { targetInfos } = await browser.send('Target.getTargets');
  return targetInfos.find((target) => target.url.endsWith(ending));
}

async function view(ending) {
  const { targetId } = await until(() => findView(ending));
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  const send = (method, params) => browser.send(method, params, sessionId);
  const evaluate = async (expression) =>
    (await send('Runtime.evaluate', { expression, returnByValue: true, userGesture: true })).result.value;
  return {
    evaluate,
    shows: (text) => until(async () => (await evaluate('document.body.textContent'))?.includes(text)),
    // A press that closes the view gets no answer.
    press: (selector) => void evaluate(`document.querySelector('${selector}').click()`).catch(() => {}),
    async type(selector, text) {
      await evaluate(`document.querySelector('${selector}').focus()`);
      await send('Input.insertText', { text });
    },
  };
}

test('opens from the toolbar, and hands the run to the side panel, which outlasts its clicks', async (t) => {
  const saving = gate();
  const shop = await site(t, { '/': profile(), '/api/save': saving });
  await browser.open(shop.origin);
  await browser.chrome('action.openPopup');
  const popup = await view('/popup.html');
  await popup.shows('Then press');
  await popup.type('.labelled > input', 'Ada');
  await popup.type('.pair input', 'Saved');
  assert.deepEqual(await popup.evaluate('[innerWidth, document.body.scrollHeight - innerHeight]'), [400, 0]);
  popup.press('[type=submit]');

  await saving.reached();
  const panel = await view('/popup.html?panel');
  await panel.shows('Click Save');
  saving.open();
  await panel.shows('Complete');
  assert.deepEqual(shop.ledger, [{ path: '/api/save', body: { name: 'Ada', isTrusted: true } }]);

  panel.press('.primary');
  await until(async () => !(await findView('/popup.html?panel')));
  assert.equal(await browser.view(), null);
});
