// One checkout through the command line, with one fault at a point that its seed picks.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { workspace } from '../browser/support/cli.mjs';
import { scriptedModel } from '../browser/support/model.mjs';
import { DEBUGGABLE, devtools } from './devtools.mjs';
import { dice } from './dice.mjs';
import { FAULTS } from './faults.mjs';
import { redis } from './redis.mjs';
import { openShop, PURCHASE, STEPS, TILLS, WRITES } from './shop.mjs';
import { shopper } from './shopper.mjs';

/** Several times what the slowest honest ending takes, and under the command line's own limit for a dead worker. */
const HANG_MS = 130_000;
const MODEL_TIMEOUT_S = 5;

/** Points that the server sees, and the command line's report of a step. Unlike times, they hold under any load. */
const MOMENTS = [
  ...['first', 'delivery', 'payment'].map((name) => `${name} page`),
  ...Object.keys(WRITES).flatMap((path) => [`${path} sent`, `${path} answered`]),
  ...[1, 2, 3, 4, 5].map((step) => `step ${step}`),
];

/** Seeds take the faults in turn. */
export function planOf(seed) {
  const roll = dice(seed);
  const fault = Object.keys(FAULTS)[seed % Object.keys(FAULTS).length];
  const { needsModel, isEarly } = FAULTS[fault];
  return {
    seed,
    fault,
    source: needsModel ? 'model' : roll.pick(['steps', 'macro', 'macro and model', 'model']),
    moment: roll.pick(isEarly ? ['launch', 'launch', ...MOMENTS] : MOMENTS),
    delayMs: roll.below(roll.pick([20, 150, 600])),
    shop: {
      till: roll.pick(Object.keys(TILLS)),
      declines: roll.oneIn(5),
      isCached: roll.oneIn(2),
      answerMs: roll.pick([0, 100, 400, 1600]),
    },
  };
}

export const nameOf = ({ seed, fault, source, moment, delayMs }) =>
  `seed ${seed}: ${fault}, ${delayMs} ms after "${moment}" (${source})`;

/** The macro that a run with no fault taught, as a function of the shop's origin. */
export function macroOf({ space, shop }) {
  const exported = space.macros('export');
  return (origin) => exported.replaceAll(shop.origin, origin);
}

/** Returns when the command line has ended, or has hung. `hasStruck` says whether the fault came before that. */
export async function runTrial(t, plan, macro, hangMs = HANG_MS) {
  const { strike, needsRedis, needsModel } = FAULTS[plan.fault] ?? {};
  const trial = { plan, space: workspace(t), roll: dice(`${plan.seed} strike`), decide: shopper, hasStruck: false };
  const { space } = trial;

  let striking;
  async function reach(moment) {
    if (moment === plan.moment) {
      striking ??= sleep(plan.delayMs)
        .then(() => strike(trial))
        .then(() => Object.assign(trial, { hasStruck: true }))
        .catch((error) => Object.assign(trial, { miss: error.message }));
    }
    // So that the run cannot be over before a fault that is on its way.
    if (moment === '/api/pay sent' && !needsModel) await striking;
  }

  trial.shop = await openShop(t, plan.shop, reach);
  if (needsRedis) {
    trial.store = await redis(t, space);
    space.useRedis(trial.store.url);
  }
  if (plan.source.includes('macro')) {
    fs.writeFileSync(space.at('macro.json'), macro(trial.shop.origin));
    await space.cli('macros', 'import', 'macro.json');
  }
  const model = plan.source.includes('model') && (await scriptedModel(t, (prompt) => trial.decide(prompt))).options;
  const timeout = plan.fault === 'model-hangs' && { SUREFOOT_MODEL_TIMEOUT: MODEL_TIMEOUT_S };
  const task = { url: trial.shop.origin, ...PURCHASE, ...(plan.source === 'steps' && { steps: STEPS }) };
  trial.run = space.start(task, { ...model, env: { ...model.env, ...timeout, ...DEBUGGABLE } });
  trial.startAgain = () => {
    trial.decide = shopper;
    return space.run(task, model || {});
  };
  trial.run.stderr.on('data', (text) => {
    for (const [, step] of text.toString().matchAll(/^. (\d+)\. /gm)) reach(`step ${step}`);
  });
  trial.browser = devtools(t, space);
  trial.browser
    .then(() => Object.assign(trial, { browserPid: trial.run.browserPid() }) && reach('launch'))
    .catch(() => {});

  trial.ending = await Promise.race([trial.run.ended, sleep(hangMs, undefined, { ref: false })]);
  // The news of a kill can come just after the end that it brought.
  if (!needsModel && trial.ending) await Promise.race([striking, sleep(1000)]);
  await trial.store?.revive();
  return trial;
}
