// `make test-faults`: checkouts with a fault each, until RUNS have been struck. SEEDS=7,31 runs just those.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPromisesKept, assertRestartRepeatsNothing, recordOf } from './checks.mjs';
import { macroOf, nameOf, planOf, runTrial } from './trial.mjs';

const { RUNS = 300, JOBS = 3, FIRST_SEED = 0, SEEDS } = process.env;

test('no fault breaks a promise', { concurrency: true }, async (t) => {
  const macro = macroOf(await runTrial(t, { source: 'steps' }));
  const chosen = SEEDS?.split(',').map(Number);
  const tally = {};
  let [nextSeed, counted, late] = [Number(FIRST_SEED), 0, 0];

  async function judge(t, plan) {
    const trial = await runTrial(t, plan, macro);
    await assertPromisesKept(trial);
    const { status, reason, in_doubt } = await recordOf(trial);
    t.diagnostic(`${status}: ${reason ?? ''}${trial.hasStruck ? '' : ` (no fault: ${trial.miss ?? 'too late'})`}`);
    const restart = await assertRestartRepeatsNothing(trial);
    if (!trial.hasStruck) {
      [counted, late] = [counted - 1, late + 1];
      return;
    }
    tally[plan.fault] ??= {};
    for (const column of ['runs', status, restart, ...(in_doubt.length ? ['in doubt'] : [])]) {
      tally[plan.fault][column] = (tally[plan.fault][column] ?? 0) + 1;
    }
  }

  async function lane() {
    while (chosen ? chosen.length > 0 : counted++ < RUNS && late <= RUNS) {
      const plan = planOf(chosen ? chosen.shift() : nextSeed++);
      await t.test(nameOf(plan), (t) => judge(t, plan));
    }
    counted--;
  }

  await Promise.all(Array.from({ length: Number(JOBS) }, lane));
  console.table(tally);
  console.log(`${late} more runs ended before their fault, and kept every promise too.`);
  assert.ok(late <= RUNS, 'most faults never struck');
});
