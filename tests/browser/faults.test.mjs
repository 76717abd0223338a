// One run of each fault in tests/faults, proof that its checks can fail, and faults that need their own setting.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { assertPromisesKept, assertRestartRepeatsNothing, CHECKS } from '../faults/checks.mjs';
import { FAULTS } from '../faults/faults.mjs';
import { macroOf, nameOf, planOf, runTrial } from '../faults/trial.mjs';
import { page } from '../gym/kit.mjs';
import { eventually, workspace } from './support/cli.mjs';
import { scriptedModel } from './support/model.mjs';
import { assertStatus } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 900_000 };
const SEEDS = [20, 31, 42, 23, 34, 45, 26, 47, 28, 9];

test('a checkout keeps its promises', { ...LIMIT, concurrency: 3 }, async (t) => {
  const clean = await runTrial(t, { source: 'steps' });
  await assertPromisesKept(clean);
  assertStatus(clean.ending.result, 'complete');
  const macro = macroOf(clean);

  const plans = SEEDS.map(planOf);
  assert.deepEqual(
    plans.map(({ fault }) => fault),
    Object.keys(FAULTS),
  );
  let struck = 0;
  const judge = (plan) =>
    t.test(nameOf(plan), async (t) => {
      const trial = await runTrial(t, plan, macro);
      await assertPromisesKept(trial);
      await assertRestartRepeatsNothing(trial);
      struck += trial.hasStruck;
    });
  await Promise.all(plans.map(judge));
  // A tab can go between being found and being struck.
  assert.ok(struck >= plans.length - 2, `only ${struck} faults struck`);

  await t.test('and each check fails when its promise is broken', async (t) => {
    const { space, shop, ending } = clean;
    const unproven = new Set(Object.keys(CHECKS));
    async function fails(name, change, ...rest) {
      await assert.rejects(async () => CHECKS[name]({ ...clean, ...change }, ...rest), name);
      unproven.delete(name);
    }
    const withShop = (change) => ({ shop: { ...shop, ...change } });

    const unfinished = await runTrial(t, { source: 'steps' }, macro, 0);
    await fails('no hang', unfinished);
    assertStatus((await unfinished.run.ended).result, 'complete');
    await fails('no duplicate write', withShop({ ledger: [...shop.ledger, shop.ledger[0]] }));
    await fails('no false complete', withShop({ ledger: shop.ledger.slice(0, -1) }));
    await fails('no false complete', withShop({ declines: true }));
    await fails('no hidden write', withShop({ answers: { '/api/pay': 'unheard' } }));
    await fails('no hidden write', { ending: { result: { ...ending.result, commits: [] } } });

    const repeat = async () => {
      const twice = withShop({ ledger: [...shop.ledger, shop.ledger[0]] });
      await assertRestartRepeatsNothing({ ...twice, ending: { code: 1 }, startAgain: () => ({ code: 0 }) });
    };
    await assert.rejects(repeat, assert.AssertionError);

    const stray = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', space.at('tmp')]);
    t.after(() => stray.kill());
    await fails('no stray process', {}, 0);

    fs.truncateSync(space.runFile('action_history.jsonl'), 150);
    await fails('a readable trace');
    fs.mkdirSync(space.at('memory/runs/20200101T000000.000Z-unknown'));
    await fails('the run can be found');
    fs.writeFileSync(space.at('memory/memory.db'), fs.readFileSync(space.at('memory/memory.db')).fill(7, 4096));
    await fails('no damaged store');
    assert.deepEqual([...unproven], []);
  });
});

describe('the command line', LIMIT, () => {
  test('hears of a dead browser while the model is still thinking', async (t) => {
    const shop = await site(t, { '/': page('<button>Order</button>') });
    const model = await scriptedModel(t, () => new Promise(() => {}));
    const env = { ...model.options.env, SUREFOOT_MODEL_TIMEOUT: 3600 };
    const run = workspace(t).start({ url: shop.origin, goal: 'Order' }, { ...model.options, env });
    await eventually(t, () => model.prompts.length > 0);
    process.kill(run.browserPid(), 'SIGKILL');
    const { result } = await run.ended;
    assertStatus(result, 'error');
    assert.match(result.reason, /browser/);
  });

  test('that is killed leaves a run whose doubts include the write that a fill set off', async (t) => {
    const shop = await site(t, {
      '/': page('<label>Note <input></label>', `$('input').oninput = () => send('/api/save');`),
      '/api/save': () => new Promise(() => {}),
    });
    const space = workspace(t);
    const steps = [{ fill: 'Note', value: 'x' }];
    const run = space.start({ url: shop.origin, steps, expect: { text: 'Saved' }, patience: 3600 });
    await eventually(t, () => shop.ledger.length > 0 && space.saved().in_doubt.length > 0);
    process.kill(run.pid, 'SIGKILL');
    await run.ended;

    const { report } = JSON.parse(await space.cli('runs', 'show', space.runs()[0]));
    assert.deepEqual([report.status, report.reason, report.in_doubt], ['error', 'the command was killed', [1]]);
    await eventually(t, () => space.strayProcesses().length === 0);
  });
});
