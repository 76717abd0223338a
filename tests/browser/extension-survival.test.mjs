// A run outlives its worker, its document and its tab, and obeys the person who steers it.
import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import path from 'node:path';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { gate, until, useBrowser, writes } from './support/extension.mjs';
import { assertStatus, CHECK_OUT, CHECKOUT } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const browser = useBrowser();

const PAY = { steps: [{ click: 'Pay' }], expect: { text: 'Order placed' } };
const badge = () => browser.chrome('action.getBadgeText', {});

describe('when the worker is stopped', () => {
  test('while the first page loads, the run still begins', async (t) => {
    const loading = gate(CHECKOUT);
    const shop = await site(t, { '/': loading });
    await browser.start({ url: shop.origin, ...CHECK_OUT });
    await loading.reached();
    await browser.stopWorker();
    loading.open();
    // Nothing here wakes the worker: the navigation must.
    await until(() => shop.ledger.length > 0);
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
  });

  for (const force_synthetic of [false, true]) {
    const input = force_synthetic ? 'synthetic' : 'trusted';

    test(`during each slow write, each is made once (${input} input)`, async (t) => {
      const [reserving, paying] = [gate(), gate()];
      const shop = await site(t, { '/': CHECKOUT, '/api/reserve': reserving, '/api/pay': paying });
      await browser.start({ url: shop.origin, ...CHECK_OUT }, { force_synthetic });
      for (const write of [reserving, paying]) {
        await write.reached();
        await browser.stopWorker();
        write.open();
      }
      const report = await browser.report();
      assertStatus(report, 'complete');
      assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
      assert.deepEqual(report.in_doubt, []);
    });

    test(`during a payment that then fails, the refusal is heard (${input} input)`, async (t) => {
      const paying = gate({ status: 500 });
      const shop = await site(t, { '/': CHECKOUT, '/api/pay': paying });
      await browser.start({ url: shop.origin, ...PAY }, { force_synthetic });
      await paying.reached();
      await browser.stopWorker();
      paying.open();
      const report = await browser.report();
      assertStatus(report, 'unverified');
      assert.equal(report.server, 'refused');
      assert.deepEqual(writes(shop), ['/api/pay']);
    });
  }

  test('during a payment that navigates, it is paid once', async (t) => {
    const paying = gate(page('<h1>Order placed</h1>'));
    const form = page('<form method="post" action="/api/pay"><button>Pay</button></form>');
    const shop = await site(t, { '/': form, '/api/pay': paying });
    await browser.start({ url: shop.origin, ...PAY });
    await paying.reached();
    await browser.stopWorker();
    paying.open();
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(writes(shop), ['/api/pay']);
  });

  test('before an upload, the file is still at hand', async (t) => {
    const loading = gate(
      page(
        '<label>Receipt <input type="file"></label>',
        `$('input').onchange = async ({ target }) => {
      await send('/api/upload', { text: await target.files[0].text() });
      say('Attached');
    };`,
      ),
    );
    const shop = await site(t, { '/': loading });
    const task = {
      url: shop.origin,
      steps: [{ upload: 'Receipt', file: 'receipt.txt' }],
      expect: { text: 'Attached' },
    };
    await browser.start(task, { files: { 'receipt.txt': btoa('one mug') } });
    await loading.reached();
    await browser.stopWorker();
    loading.open();
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(shop.ledger, [{ path: '/api/upload', body: { text: 'one mug' } }]);
  });

  test('late in a long run, of which each save held only the end, nothing is lost', async (t) => {
    const [STEPS, holding] = [30, gate()];
    const tally = page(
      '<button>Count</button>',
      `let count = 0;
      $('button').onclick = () => { say('Counted ' + ++count); send('/api/count'); };`,
    );
    const shop = await site(t, { '/': tally, '/api/count': ({ ledger }) => (ledger.length === 28 ? holding() : {}) });
    const steps = Array(STEPS).fill({ click: 'Count' });
    await browser.start({ url: shop.origin, steps, expect: { text: `Counted ${STEPS}` } });
    await holding.reached();
    const { session } = await browser.evaluate(() => chrome.storage.session.get('session'));
    assert.ok(JSON.parse(session)[0].run.run.trace.length < shop.ledger.length);
    await browser.stopWorker();
    holding.open();
    const report = await browser.report();
    assertStatus(report, 'complete');
    const numbers = steps.map((_, index) => index + 1);
    assert.deepEqual([report.trace.map(({ step }) => step), report.commits], [numbers, numbers]);
    assert.equal(shop.ledger.length, STEPS);
  });

  test('after the run, it finds no secret in its storage, though the page showed one', async (t) => {
    const echo = page(
      '<label>Code <input></label><button>Check</button>',
      `$('button').onclick = () => say('Known: ' + $('input').value);`,
    );
    const shop = await site(t, { '/': echo });
    const task = {
      fields: { Code: '{{code}}' },
      submit: 'Check',
      expect: { text: 'Known' },
      secrets: { code: { env: 'CODE' } },
    };
    const report = await browser.run({ url: shop.origin, ...task }, { secrets: { code: 'heron-gravel-58213' } });
    assertStatus(report, 'complete');
    const stored = JSON.stringify(await browser.evaluate(() => chrome.storage.session.get(null)));
    assert.match(stored, /Known: \{\{code\}\}/);
    assert.doesNotMatch(stored, /heron-gravel/);
  });

  test('after the run, its result and screenshot are kept', async (t) => {
    const shop = await site(t, { '/': CHECKOUT });
    const report = await browser.run({ url: shop.origin, ...PAY });
    assert.match(report.screenshot, /^data:image\/png/);
    await browser.stopWorker();
    assert.deepEqual(await browser.report(), report);
  });
});

describe('a run follows', () => {
  test('Back to a cached page, whose old loop does not act', async (t) => {
    const cacheable = (body) => ({ body, headers: { 'cache-control': 'no-cache' } });
    const cart = page(
      '<a href="/terms">Terms</a> <button>Order</button>',
      `let isRestored = false;
      onpageshow = (event) => { isRestored = event.persisted; };
      $('button').onclick = async () => { await send('/api/order', { isRestored }); say('Order placed'); };`,
    );
    const terms = page('<h1>Small print</h1><button onclick="history.back()">Back</button>');
    const shop = await site(t, { '/': cacheable(cart), '/terms': cacheable(terms) });
    const steps = [{ click: 'Terms' }, { click: 'Back' }, { click: 'Order' }];
    const report = await browser.run({ url: shop.origin, steps, expect: PAY.expect });
    assertStatus(report, 'complete');
    assert.deepEqual(shop.ledger, [{ path: '/api/order', body: { isRestored: true } }]);
    assert.equal(report.trace.length, 3);
  });

  test('a link into a new tab', async (t) => {
    const shop = await site(t, { '/': page('<a href="/till" target="_blank">Checkout</a>'), '/till': CHECKOUT });
    const first = await browser.start({ url: shop.origin, ...PAY, steps: [{ click: 'Checkout' }, ...PAY.steps] });
    assertStatus(await browser.report(), 'complete');
    assert.notEqual((await browser.view()).tab, first);
    assert.deepEqual(writes(shop), ['/api/pay']);
  });

  test('a pop-up, and comes back when that closes itself', async (t) => {
    const opener = page(
      `<button onclick="window.open('/approve', 'approve', 'width=500,height=400')">Link account</button>`,
      `onmessage = () => say('Account linked');`,
    );
    const approve = page(
      '<button>Approve</button>',
      `$('button').onclick = async () => { await send('/api/approve'); opener.postMessage('done'); close(); };`,
    );
    const shop = await site(t, { '/': opener, '/approve': approve });
    const steps = [{ click: 'Link account' }, { click: 'Approve' }];
    const first = await browser.start({ url: shop.origin, steps, expect: { text: 'Account linked' } });
    assertStatus(await browser.report(), 'complete');
    assert.equal((await browser.view()).tab, first);
    assert.deepEqual(writes(shop), ['/api/approve']);
  });

  test('a new tab that greets it with an alert', async (t) => {
    const shop = await site(t, {
      '/': page('<a href="/till" target="_blank">Checkout</a>'),
      '/till': CHECKOUT.replace('<body>', '<body><script>alert("Welcome")</script>'),
    });
    const report = await browser.run({ url: shop.origin, ...PAY, steps: [{ click: 'Checkout' }, ...PAY.steps] });
    assertStatus(report, 'complete');
    assert.deepEqual(writes(shop), ['/api/pay']);
  });

  for (const force_synthetic of [false, true]) {
    const [name, target] = force_synthetic ? ['without the debugger', '_self'] : ['in a new tab', '_blank'];
    test(`a download ${name}`, async (t) => {
      await fs.rm(browser.downloads, { recursive: true, force: true });
      let downloads = 0;
      const invoice = () => {
        downloads++;
        return {
          type: 'text/csv',
          headers: { 'content-disposition': 'attachment; filename=invoice.csv' },
          body: 'mug,9',
        };
      };
      const shop = await site(t, {
        '/': page(`<a href="/invoice" target="${target}">Invoice</a>`),
        '/invoice': invoice,
      });
      const report = await browser.run(
        {
          url: shop.origin,
          steps: [{ click: 'Invoice' }],
          expect: { download: 'invoice.csv' },
        },
        { force_synthetic },
      );
      assertStatus(report, 'complete');
      assert.equal(await fs.readFile(path.join(browser.downloads, 'invoice.csv'), 'utf8'), 'mug,9');
      assert.equal(downloads, 1);
    });
  }
});

test('typing stops when its page is left, so that the next one gets no key', async (t) => {
  const field = '<label>Note <input autofocus></label>';
  const shop = await site(t, {
    '/': page(field, `$('input').addEventListener('input', () => { location = '/next'; }, { once: true });`),
    '/next': page('<input aria-label="Search" autofocus>', `onkeydown = ({ key }) => send('/api/key', { key });`),
  });
  const steps = [{ fill: 'Note', value: 'word '.repeat(16) }];
  await browser.run({ url: shop.origin, steps, expect: { text: 'Saved' }, patience: 2 });
  assert.deepEqual(writes(shop), []);
});

describe('on an error page', () => {
  const VIA_LINK = { ...PAY, steps: [{ click: 'Checkout' }, ...PAY.steps] };
  const HOME = page('<a href="/till">Checkout</a>');

  test('at the start, the run is an error with nothing done', async (t) => {
    const shop = await site(t, { '/': { drop: true } });
    const report = await browser.run({ url: shop.origin, ...PAY });
    assertStatus(report, 'error');
    assert.match(report.reason, /could not be loaded \(net::ERR_/);
    assert.deepEqual(report.trace, []);
  });

  test('that stays, the run ends and says which page failed', async (t) => {
    const shop = await site(t, { '/': HOME, '/till': { drop: true } });
    const report = await browser.run({ url: shop.origin, ...VIA_LINK, patience: 2 });
    assertStatus(report, 'unverified');
    assert.match(report.reason, /\/till.*net::ERR_/);
    assert.deepEqual(writes(shop), []);
  });

  test('that gives way to the real page, the run carries on', async (t) => {
    let isUp = false;
    const shop = await site(t, { '/': HOME, '/till': () => (isUp ? CHECKOUT : { drop: true }) });
    const tabId = await browser.start({ url: shop.origin, ...VIA_LINK });
    await until(async () => (await browser.chrome('webNavigation.getFrame', { tabId, frameId: 0 }))?.errorOccurred);
    isUp = true;
    await browser.chrome('tabs.reload', tabId);
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(writes(shop), ['/api/pay']);
  });
});

describe('the person can', () => {
  test('close the tab during a payment, which is then in doubt', async (t) => {
    const paying = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/pay': paying });
    const tab = await browser.start({ url: shop.origin, ...CHECK_OUT });
    await paying.reached();
    await browser.chrome('tabs.remove', tab);
    const report = await browser.report();
    assertStatus(report, 'cancelled');
    assert.match(report.reason, /tab was closed/);
    assert.deepEqual(report.in_doubt, [2]);
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
  });

  test('pause, even across a restart of the worker, and resume', async (t) => {
    const reserving = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/reserve': reserving });
    const tab = await browser.start({ url: shop.origin, ...CHECK_OUT });
    await reserving.reached();
    await until(async () => (await badge()) === '…');
    await browser.ask({ type: 'pause' });
    reserving.open();
    await until(() => browser.inTab(tab, 'MAIN', () => document.querySelector('#message').textContent));
    await browser.stopWorker();
    await browser.inTab(tab, 'MAIN', idleFrames);
    assert.equal((await browser.view()).phase, 'paused');
    await until(async () => (await badge()) === 'II');
    assert.deepEqual(writes(shop), ['/api/reserve']);

    await browser.ask({ type: 'resume' });
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(writes(shop), ['/api/reserve', '/api/pay']);
    await until(async () => (await badge()) === '✓');
  });

  test('stop, after which nothing more is done and the debugger leaves', async (t) => {
    const reserving = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/reserve': reserving });
    const tab = await browser.start({ url: shop.origin, ...CHECK_OUT });
    await reserving.reached();
    await browser.ask({ type: 'stop' });
    reserving.open();
    await browser.inTab(tab, 'MAIN', idleFrames);
    const report = await browser.report();
    assertStatus(report, 'cancelled');
    assert.deepEqual(report.in_doubt, [1]);
    assert.deepEqual(writes(shop), ['/api/reserve']);
    await until(async () => (await badge()) === '!');
    const targets = await browser.chrome('debugger.getTargets');
    assert.equal(targets.find((target) => target.tabId === tab).attached, false);
  });

  test('not start a second run beside the first', async (t) => {
    const paying = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/pay': paying });
    await browser.start({ url: shop.origin, ...PAY });
    await paying.reached();
    await assert.rejects(browser.start({ url: shop.origin, ...PAY }), /Another run is under way/);
    paying.open();
    assertStatus(await browser.report(), 'complete');
    assert.deepEqual(writes(shop), ['/api/pay']);
  });
});

/** Runs in the page: gives a loop that should be still the chance to act. */
async function idleFrames() {
  for (let frame = 0; frame < 90; frame++) await new Promise(requestAnimationFrame);
}
