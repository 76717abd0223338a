// The screenshot is of the run's own tab, at any scale, and shows no secret.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { gate, until, useBrowser, writes } from './support/extension.mjs';
import { assertStatus, profile, SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const CREAM = [255, 250, 230];
const MAGENTA = [255, 0, 255];
const BLUE = [0, 0, 255];

const painted = (rgb) => `<style>body { background: rgb(${rgb}) }</style>`;
/** Far enough from the corner that a wrong scale would miss it. */
const GREEN_MESSAGE = '<style>#message { margin: 120px 0 0 260px; color: #0a7d2c; font-weight: bold }</style>';
const SAVE_IN_GREEN = { ...SAVE_PROFILE, expect: { text: 'Saved', color: 'green' } };

async function assertSecretIsMasked(t, browser, zoom = 1) {
  // Only the echo is blue. A second one, of the name, shows that the test would see it.
  const echo = page(
    `<label>Name <input id="name"></label><label>PIN <input id="pin" type="password"></label><button>Save</button>
    <p style="font: bold 32px sans-serif; margin-left: 200px"><span id="who" style="color: rgb(${MAGENTA})"></span></p>
    <p style="font: bold 32px sans-serif; margin-left: 200px"><span id="echo" style="color: rgb(${BLUE})"></span></p>`,
    `$('button').onclick = async () => {
      await send('/api/save', { pin: $('#pin').value });
      $('#who').textContent = $('#name').value;
      $('#echo').textContent = $('#pin').value;
      say('Saved');
    };`,
  );
  const shop = await site(t, { '/': echo });
  const tab = await openZoomed(browser, shop.origin, zoom);
  const task = { ...SAVE_PROFILE, fields: { Name: 'Ada', PIN: '{{pin}}' }, secrets: { pin: {} } };
  const report = await browser.run(task, { tab, secrets: { pin: 'HUSH-4711' } });
  assertStatus(report, 'complete');
  assert.deepEqual(shop.ledger, [{ path: '/api/save', body: { pin: 'HUSH-4711' } }]);
  assert.ok((await browser.countPixels(report.screenshot, MAGENTA)) > 100);
  assert.equal(await browser.countPixels(report.screenshot, BLUE), 0);
  assert.doesNotMatch(JSON.stringify({ ...report, screenshot: null }), /HUSH/);
}

/** The run waits on a scrolled page that shows the secret in blue, in several ways, and the name in magenta. */
async function assertLiveViewIsMasked(t, browser, zoom = 1) {
  const held = gate();
  const echo = page(
    `<div style="height: 1500px"></div>
    <label>PIN <input id="pin" class="secret"></label><button>Save</button>
    <p style="margin-left: 120px"><b style="color: rgb(${MAGENTA})">Ada</b> <b id="echo" class="secret"></b>
    <span id="host" class="secret"></span> <select class="secret"><option>-</option></select>
    <iframe width="90" height="40" srcdoc="<body bgcolor=blue>"></iframe></p>`,
    `$('button').onclick = async () => {
      const pin = $('#pin').value;
      $('#echo').textContent = $('option').textContent = $('#host').attachShadow({ mode: 'closed' }).textContent = pin;
      await send('/api/save');
      say('Saved');
    };`,
    `<style>.secret { color: rgb(${BLUE}); caret-color: black } b, .secret { font: bold 24px sans-serif }</style>`,
  );
  const [shop, front] = await Promise.all([
    site(t, { '/': echo, '/api/save': held }),
    site(t, { '/': page('', '', painted(BLUE)) }),
  ]);
  const tab = await openZoomed(browser, shop.origin, zoom);
  await browser.open(front.origin);
  const task = { ...SAVE_PROFILE, fields: { PIN: '{{pin}}' }, secrets: { pin: {} }, patience: 90 };
  await browser.start(task, { tab, secrets: { pin: 'HUSH-4711' } });
  const pictures = [];
  const look = async () => {
    const { preview } = await browser.ask({ type: 'preview' });
    return preview?.url && pictures.push(preview.url);
  };
  const isRunning = async () => (await browser.view()).phase !== 'finished';
  while (shop.ledger.length === 0 && (await isRunning())) await look();
  await until(look);
  assert.ok((await browser.countPixels(pictures.at(-1), MAGENTA)) > 50);
  held.open();
  while (await isRunning()) await look();
  assertStatus(await browser.report(), 'complete');
  for (const picture of new Set(pictures)) assert.equal(await browser.countPixels(picture, BLUE), 0);
  assert.equal(await look(), undefined);
}

async function openZoomed(browser, url, zoom) {
  const tab = await browser.open(url);
  // Or the zoom would stay with the host, for later tests too.
  await browser.chrome('tabs.setZoomSettings', tab, { scope: 'per-tab' });
  await browser.chrome('tabs.setZoom', tab, zoom);
  return tab;
}

describe('on an ordinary screen', () => {
  const browser = useBrowser();

  test('a run in a background tab completes, with a screenshot of that tab', async (t) => {
    const shop = await site(t, { '/': profile(painted(CREAM)), '/other': page('Saved', '', painted(MAGENTA)) });
    const tab = await browser.open(shop.origin);
    const front = await browser.open(`${shop.origin}/other`);
    const report = await browser.run(SAVE_PROFILE, { tab });
    assertStatus(report, 'complete');
    assert.deepEqual(writes(shop), ['/api/save']);
    assert.ok((await browser.countPixels(report.screenshot, CREAM)) > 100_000);
    assert.equal(await browser.countPixels(report.screenshot, MAGENTA), 0);
    assert.equal((await browser.chrome('tabs.get', front)).active, true);
  });

  test('without the debugger, a hidden tab has no screenshot, not that of another', async (t) => {
    const saving = gate();
    const shop = await site(t, { '/': profile(), '/api/save': saving, '/other': page('Saved') });
    await browser.start({ url: shop.origin, ...SAVE_PROFILE }, { force_synthetic: true });
    await saving.reached();
    await browser.open(`${shop.origin}/other`);
    saving.open();
    const report = await browser.report();
    assertStatus(report, 'screenshot-error');
    assert.match(report.reason, /not in front/);
    assert.equal(report.screenshot, null);
  });

  for (const force_synthetic of [false, true]) {
    test(`quick runs keep within the capture quota (${force_synthetic ? 'without' : 'with'} the debugger)`, async (t) => {
      const shop = await site(t, { '/': page('<dl><dt>Total</dt><dd>9.00</dd></dl>') });
      const tab = await browser.open(shop.origin);
      const task = { steps: [{ read: 'Total', as: 'total' }], expect: { text: 'Total' } };
      for (let run = 0; run < 6; run++) assertStatus(await browser.run(task, { tab, force_synthetic }), 'complete');
    });
  }

  for (const [zoom, isInFront] of [
    [1.5, true],
    [0.67, true],
    [1.5, false],
  ]) {
    test(`at zoom ${zoom}, ${isInFront ? 'in front' : 'behind'}, clicks land and the evidence is found`, async (t) => {
      const shop = await site(t, { '/': profile(GREEN_MESSAGE) });
      const tab = await openZoomed(browser, shop.origin, zoom);
      if (!isInFront) await browser.open('about:blank');
      assertStatus(await browser.run(SAVE_IN_GREEN, { tab }), 'complete');
      assert.deepEqual(shop.ledger, [{ path: '/api/save', body: { name: 'Ada', isTrusted: true } }]);
      assert.ok(Math.abs((await browser.inTab(tab, 'MAIN', () => devicePixelRatio)) - zoom) < 0.01);
    });
  }

  test('a secret that the page echoes is masked', (t) => assertSecretIsMasked(t, browser));
  test("the live view is of the run's tab, and shows no secret", (t) => assertLiveViewIsMasked(t, browser));
});

describe('with two pixels to the point', () => {
  const browser = useBrowser(['--force-device-scale-factor=2']);

  for (const isInFront of [true, false]) {
    test(`clicks land and the evidence is found, ${isInFront ? 'in front' : 'behind'}`, async (t) => {
      const shop = await site(t, { '/': profile(GREEN_MESSAGE) });
      const tab = await browser.open(shop.origin);
      if (!isInFront) await browser.open('about:blank');
      const report = await browser.run(SAVE_IN_GREEN, { tab });
      assertStatus(report, 'complete');
      assert.deepEqual(writes(shop), ['/api/save']);
      assert.equal(report.visual.width, 2 * (await browser.inTab(tab, 'MAIN', () => innerWidth)));
    });
  }

  test('a secret is masked on a zoomed page', (t) => assertSecretIsMasked(t, browser, 1.25));
  test('the live view shows no secret on a zoomed page', (t) => assertLiveViewIsMasked(t, browser, 1.25));
});
