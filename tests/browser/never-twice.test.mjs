// What one process may have sent, the next does not send again. The server's ledger is the judge.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { gate, until, writes } from './support/extension.mjs';
import { connect } from './support/mcp.mjs';
import { act, scriptedModel } from './support/model.mjs';
import { assertAccessible, usePopup } from './support/popup.mjs';
import { assertStatus, CHECK_OUT, CHECKOUT } from './support/shop.mjs';
import { site } from './support/sites.mjs';

const LIMIT = { timeout: 300_000 };
const PAY = { steps: [{ click: 'Pay' }], expect: { text: 'Order placed' }, patience: 600 };

describe('run', LIMIT, () => {
  test('that was killed with a payment unanswered is refused until --again', async (t) => {
    const paying = gate();
    const [shop, space] = [await site(t, { '/': CHECKOUT, '/api/pay': paying }), workspace(t)];
    const task = { url: shop.origin, ...PAY };
    const first = space.start(task);
    await paying.reached();
    process.kill(first.pid, 'SIGKILL');
    await first.ended;
    paying.open();

    const [killed] = space.runs();
    for (const options of [{}, { file: 'copy.json' }, { command: 'improve' }]) {
      const { code, stderr } = await space.run({ ...task, expect: { text: 'placed' } }, options);
      assert.equal(code, 2);
      assert.ok(stderr.includes(killed), stderr);
      assert.match(stderr, /click "Pay" may have reached the server.*--again/);
    }
    assert.deepEqual([writes(shop), space.runs()], [['/api/pay'], [killed]]);
    assertStatus((await space.run(task, { args: ['--again'] })).result, 'complete');
    assertStatus((await space.run(task)).result, 'complete');
  });

  test('may follow one that was refused, and not one that got half way', async (t) => {
    const [shop, space] = [await site(t, { '/': CHECKOUT, '/api/pay': { status: 402 } }), workspace(t)];
    const codes = [];
    for (const task of [PAY, PAY, CHECK_OUT, CHECK_OUT]) {
      codes.push((await space.run({ url: shop.origin, ...task, patience: 1 })).code);
    }
    assert.deepEqual(codes, [1, 1, 1, 2]);
    assert.deepEqual(writes(shop), ['/api/pay', '/api/pay', '/api/reserve', '/api/pay']);
  });

  test('exits with 0 after a payment, though its result has nowhere to go', async (t) => {
    const [shop, space] = [await site(t, { '/': CHECKOUT }), workspace(t)];
    const task = { url: shop.origin, ...PAY };
    if (fs.existsSync('/dev/full')) {
      const { code, stderr } = await space.run(task, { args: ['--output', '/dev/full'] });
      assert.equal(code, 0);
      assert.match(stderr, /cannot write the result/);
    }
    fs.writeFileSync(space.at('task.json'), JSON.stringify(task));
    const child = spawn(SUREFOOT, ['run', '--task', 'task.json', '--memory', 'memory'], { cwd: space.at('.') });
    child.stdout.destroy();
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });

  test('does not say that a result is saved when it could not be', async (t) => {
    const paying = gate();
    const [shop, space] = [await site(t, { '/': CHECKOUT, '/api/pay': paying }), workspace(t)];
    const run = space.start({ url: shop.origin, ...PAY });
    await paying.reached();
    fs.renameSync(space.runFile(''), space.at('moved'));
    paying.open();
    const { stderr } = await run.ended;
    assert.match(stderr, /cannot write .*result.json/);
    assert.doesNotMatch(stderr, /Saved in/);
  });

  test('lets a model pay once, unless the task says more', async (t) => {
    const till = page(
      '<button>Pay $12.00</button> <button>Buy now</button>',
      `document.body.onclick = async ({ target }) => { await send('/api/pay'); say('Thanks for ' + target.textContent); };`,
    );
    for (const payments of [undefined, 2]) {
      // Where one payment is allowed, its evidence would end the run before a turn in which to try another.
      const model = await scriptedModel(t, ({ page, history, number }) => {
        const [pay, buy] = ['Pay', 'Buy now'].map((name) => act('click', number(name)));
        if (!page.includes('Thanks')) return payments ? pay : [pay, buy];
        return history.includes('Buy now') ? act('done', 'Thanks') : buy;
      });
      const [shop, space] = [await site(t, { '/': till }), workspace(t)];
      const task = { url: shop.origin, goal: 'Pay the bill', allow: ['pay'], payments, expect: { text: 'Thanks' } };
      assertStatus((await space.run(task, model.options)).result, 'complete');
      assert.equal(shop.ledger.length, payments ?? 1);
      assert.equal(JSON.parse(space.macros('export')).macros[0].steps.length, payments ?? 1);
    }
  });
});

test('improve follows a link again only if it plainly leads to a page', LIMIT, async (t) => {
  let redeemed = 0;
  const shop = await site(t, {
    '/': page('<a href="/vouchers">Vouchers</a>'),
    '/vouchers': page('<h1>Vouchers</h1><a href="/use/7">Redeem</a>'),
    '/use/7': () => page(`<h1>Voucher ${++redeemed} is yours</h1>`),
  });
  const improve = async (...links) => {
    const task = { url: shop.origin, steps: links.map((click) => ({ click })), expect: { text: 'No' }, patience: 0.5 };
    const { result } = await workspace(t).run(task, { command: 'improve', args: ['--attempts', '2'] });
    return [result.end, result.attempts.length];
  };
  assert.deepEqual(await improve('Vouchers'), ['limit_reached', 2]);
  assert.deepEqual([...(await improve('Vouchers', 'Redeem')), redeemed], ['may_have_committed', 1, 1]);
});

describe('over MCP', LIMIT, () => {
  async function serve(t, space) {
    const mcp = await connect(['--memory', space.at('memory'), '--tasks', space.at('.'), '--patience', '600']);
    t.after(mcp.close);
    return mcp;
  }

  /** Gives up on the call once `held` is reached, and the call has shown that it is alive. */
  async function cancel({ client }, name, given, held) {
    const [abort, progress] = [new AbortController(), []];
    const options = { signal: abort.signal, onprogress: (notice) => progress.push(notice), timeout: LIMIT.timeout };
    const call = client.callTool({ name, arguments: given }, options);
    await held.reached();
    await until(() => progress.length > 0);
    abort.abort();
    await assert.rejects(call);
  }

  test('a run that was cancelled is not repeated, even by the next server', async (t) => {
    const paying = gate();
    const [shop, space] = [await site(t, { '/': CHECKOUT, '/api/pay': paying }), workspace(t)];
    fs.writeFileSync(space.at('pay.json'), JSON.stringify({ url: shop.origin, ...PAY }));
    const first = await serve(t, space);
    await cancel(first, 'run', { task: 'pay.json' }, paying);
    paying.open();
    assert.match((await first.call('run', { task: 'pay.json' })).text, /may have reached the server.*"again": true/);
    process.kill(first.pid, 'SIGKILL');

    const second = await serve(t, space);
    assert.match((await second.call('run', { task: 'pay.json' })).text, /may have reached the server/);
    await second.call('open', { url: shop.origin });
    assert.match((await second.act({ click: 'Pay' })).text, /an earlier run may have done that/);
    assert.equal((await space.run({ url: shop.origin, ...PAY })).code, 2);
    assert.deepEqual(writes(shop), ['/api/pay']);
    assert.match((await second.call('run', { task: 'pay.json', again: true })).text, /^complete/);
    assert.match((await second.call('run', { task: 'pay.json' })).text, /^complete/);
  });

  test('a cancelled act stops before its next action', async (t) => {
    const reserving = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/reserve': reserving });
    const mcp = await serve(t, workspace(t));
    await mcp.call('open', { url: shop.origin });
    await cancel(mcp, 'act', { steps: CHECK_OUT.steps }, reserving);
    await mcp.call('observe');
    reserving.open();
    await until(async () => (await mcp.call('observe')).text.includes('Held for you'));
    assert.match((await mcp.call('act', { steps: CHECK_OUT.steps })).text, /an earlier run may have done that/);
    assert.deepEqual(writes(shop), ['/api/reserve']);
  });

  test('a press outlives a server that is killed in the middle of it', async (t) => {
    const paying = gate();
    const [shop, space] = [await site(t, { '/': CHECKOUT, '/api/pay': paying }), workspace(t)];
    const first = await serve(t, space);
    await first.call('open', { url: shop.origin });
    const lost = assert.rejects(first.act({ click: 'Pay' }));
    await paying.reached();
    process.kill(first.pid, 'SIGKILL');
    await lost;
    paying.open();
    const second = await serve(t, space);
    await second.call('open', { url: shop.origin });
    assert.match((await second.act({ click: 'Pay' })).text, /an earlier run may have done that/);
    assert.deepEqual(writes(shop), ['/api/pay']);
  });
});

describe('the popup', LIMIT, () => {
  const browser = usePopup();

  test('asks before it repeats a run that is in doubt', async (t) => {
    const paying = gate();
    const shop = await site(t, { '/': CHECKOUT, '/api/pay': paying });
    await browser.visit(shop.origin);
    const popup = await browser.open();
    const press = (name) => popup.getByRole('button', { name, exact: true }).click();
    await popup.getByRole('tab', { name: 'Task file' }).click();
    await popup.getByRole('textbox').fill(JSON.stringify(PAY));
    await press('Start');
    await paying.reached();
    await press('Stop');
    await press('New task');
    paying.open();

    await press('Start');
    await popup.getByText('its click "Pay" may have reached the server').waitFor();
    await assertAccessible(popup, 'in-doubt');
    assert.deepEqual(writes(shop), ['/api/pay']);
    await popup.getByLabel('I have checked').check();
    await press('Start');
    await popup.getByRole('heading', { name: 'Complete' }).waitFor();
    assert.deepEqual(writes(shop), ['/api/pay', '/api/pay']);
  });
});
