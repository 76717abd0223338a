// `surefoot run` as a user meets it, in a real browser.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { eventually, workspace } from './support/cli.mjs';
import { sample, site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
const actions = (entries) => entries.map(({ action, result }) => `${action} ${result}`);

async function assertNothingLeft(t, space) {
  assert.deepEqual(space.temporaryFiles(), []);
  // A process that was killed can stay listed for a moment.
  await eventually(t, () => space.strayProcesses().length === 0);
}

describe('the samples', LIMIT, () => {
  test('contact takes four observations, and its run folder tells the same story', async (t) => {
    const space = workspace(t);
    const { code, result, stderr } = await space.run(await sample(t, 'contact'));

    assert.equal(result.status, 'complete', result.reason);
    assert.equal(code, 0);
    assert.equal(result.observations, 4);
    assert.equal(result.server, 'accepted');
    assert.deepEqual(actions(result.trace), ['fill state_changed', 'fill state_changed', 'click state_changed']);
    assert.match(stderr, /1\. fill .*\n.*2\. fill .*\n.*3\. click .*\ncomplete/);

    const logged = result.trace.map(({ step, action, target, result, ts }) => ({ step, action, target, result, ts }));
    assert.deepEqual(space.history(), logged);
    assert.deepEqual(space.saved(), result);
    assert.equal(fs.realpathSync(result.screenshot), fs.realpathSync(space.runFile('screenshot.png')));
    assert.equal(fs.readFileSync(result.screenshot).toString('latin1', 1, 4), 'PNG');
    await assertNothingLeft(t, space);
  });

  test('accessibility takes three, since the name is right already', async (t) => {
    const space = workspace(t);
    const { code, stdout } = await space.run(await sample(t, 'accessibility'), { args: ['--output', 'out.json'] });
    const result = JSON.parse(fs.readFileSync(space.at('out.json'), 'utf8'));

    assert.equal(result.status, 'complete', result.reason);
    assert.deepEqual({ code, stdout, observations: result.observations }, { code: 0, stdout: '', observations: 3 });
  });

  test('with a budget of three, contact submits and cannot verify', async (t) => {
    const { code, result } = await workspace(t).run({ ...(await sample(t, 'contact')), budget: 3 });

    assert.equal(result.status, 'budget-exhausted');
    assert.equal(result.trace.at(-1).action, 'click');
    assert.equal(code, 1);
  });

  for (const variable of ['SUREFOOT_FORCE_WASM2JS', 'SUREFOOT_FORCE_SYNTHETIC']) {
    test(`contact completes with ${variable}`, async (t) => {
      const { result } = await workspace(t).run(await sample(t, 'contact'), { env: { [variable]: '1' } });
      assert.equal(result.status, 'complete', result.reason);
    });
  }

  test('contact completes when saved as UTF-16', async (t) => {
    const saved = Buffer.from(`\ufeff${JSON.stringify(await sample(t, 'contact'))}\r\n`, 'utf16le');
    const { result } = await workspace(t).run(saved);
    assert.equal(result.status, 'complete', result.reason);
  });
});

describe('a payment that is cut off', LIMIT, () => {
  /** Returns when the server has the payment, which it never answers. */
  async function midPayment(t) {
    const shop = await site(t, {
      '/': page(
        '<label>Reference <input></label><button>Pay $64.00</button>',
        `$('button').onclick = async () => { await send('/api/pay'); say('Paid'); };`,
      ),
      '/api/pay': () => new Promise(() => {}),
    });
    const space = workspace(t);
    const task = { fields: { Reference: 'Q1' }, submit: 'Pay $64.00', expect: { text: 'Paid' }, patience: 600 };
    const run = space.start({ url: shop.origin, ...task });
    await Promise.race([eventually(t, () => shop.ledger.length > 0), run.ended]);
    assert.equal(shop.ledger.length, 1);
    return { shop, space, run, browser: run.browserPid() };
  }

  const endings = [
    ['Ctrl-C', 'cancelled', ({ run }) => process.kill(-run.pid, 'SIGINT')],
    ['SIGTERM', 'cancelled', ({ run }) => process.kill(run.pid, 'SIGTERM')],
    ['a browser crash', 'error', ({ browser }) => process.kill(browser, 'SIGKILL')],
    [
      'Ctrl-C while the browser hangs',
      'cancelled',
      ({ run, browser }) => process.kill(-browser, 'SIGSTOP') && process.kill(-run.pid, 'SIGINT'),
    ],
  ];
  for (const [name, status, cutOff] of endings) {
    test(`by ${name} is ${status}, with the payment in doubt`, async (t) => {
      const payment = await midPayment(t);
      cutOff(payment);
      const { code, result, stderr } = await payment.run.ended;

      assert.deepEqual({ code, status: result.status, in_doubt: result.in_doubt }, { code: 1, status, in_doubt: [2] });
      assert.ok(result.reason);
      assert.deepEqual(actions(result.trace), ['fill state_changed', 'click error']);
      assert.deepEqual(actions(payment.space.history()), actions(result.trace));
      assert.deepEqual(payment.space.saved(), result);
      assert.match(stderr, /in doubt: 2\. click/);
      await assertNothingLeft(t, payment.space);
      assert.equal(payment.shop.ledger.length, 1);
    });
  }

  test('by SIGKILL leaves its draft and history, and no browser or profile', async (t) => {
    const { space, run } = await midPayment(t);
    process.kill(run.pid, 'SIGKILL');
    await run.ended;

    assert.deepEqual(space.saved().in_doubt, [2]);
    assert.notEqual(space.saved().status, 'complete');
    assert.deepEqual(actions(space.history()), ['fill state_changed']);
    await eventually(t, () => space.strayProcesses().length + space.temporaryFiles().length === 0);
  });
});

test('a browser that never answers is launched once more', LIMIT, async (t) => {
  const space = workspace(t);
  const real = process.env.SUREFOOT_BROWSER ?? 'chromium';
  const script = `#!/bin/sh\nmkdir '${space.at('tried')}' && exec sleep 600\nexec '${real}' "$@"\n`;
  fs.writeFileSync(space.at('browser'), script, { mode: 0o755 });

  const { result } = await space.run(await sample(t, 'contact'), { args: ['--browser', space.at('browser')] });

  assert.equal(result.status, 'complete');
  assert.ok(fs.existsSync(space.at('tried')));
  await assertNothingLeft(t, space);
});
