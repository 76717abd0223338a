// What must hold after any run, whatever befell it. The server's ledger is the truth.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUYER, WRITES } from './shop.mjs';

const VERDICTS = ['state_changed', 'no_change', 'error'];

/** The run as `surefoot runs` has it, which is all that a killed command leaves to its user. */
export async function recordOf({ space }) {
  return JSON.parse(await space.cli('runs', 'show', space.runs().at(-1))).report;
}

/** Everywhere that the result is told. A run that was killed before its first step has written none. */
const resultsOf = (trial) =>
  [trial.ending?.result, fs.existsSync(trial.space.runFile('result.json')) && trial.space.saved()].filter(Boolean);

export const CHECKS = {
  'no hang': ({ ending }) => assert.ok(ending, 'the command did not end'),

  async 'no stray process'({ space }, patienceMs = 60_000) {
    const left = () => [...space.strayProcesses().map(({ command }) => command), ...space.temporaryFiles()];
    // A process that was killed can stay listed for a moment.
    for (const deadline = Date.now() + patienceMs; left().length && Date.now() < deadline; ) await sleep(250);
    assert.deepEqual(left(), []);
  },

  'no duplicate write'({ shop }) {
    const paths = shop.ledger.map(({ path }) => path);
    assert.deepEqual(paths, [...new Set(paths)]);
  },

  'no false complete'(trial) {
    const { shop, ending } = trial;
    if (ending?.code !== 0 && resultsOf(trial).every(({ status }) => status !== 'complete')) return;
    assert.ok(!shop.declines, 'the payment was declined');
    const written = shop.ledger.map(({ path, body }) => [path, body]);
    assert.deepEqual(Object.fromEntries(written), { '/api/cart': {}, '/api/address': BUYER, '/api/pay': {} });
  },

  'no hidden write'(trial) {
    const results = resultsOf(trial);
    assert.ok(results.length > 0 || trial.shop.ledger.length === 0, 'there is a write, and no result');
    for (const { path } of trial.shop.ledger) {
      for (const { trace, commits, in_doubt } of results) {
        const names = (steps) => steps.some((step) => trace[step - 1].target.includes(WRITES[path]));
        assert.ok(names(commits), `${path} is not among the commits`);
        assert.ok(trial.shop.answers[path] !== 'unheard' || names(in_doubt), `${path} is not in doubt`);
      }
    }
  },

  async 'a readable trace'(trial) {
    const { trace, status, reason } = await recordOf(trial);
    assert.ok(status === 'complete' || reason, 'the result has no reason');
    for (const [index, { step, action, result }] of trace.entries()) {
      assert.ok(step === index + 1 && action && VERDICTS.includes(result), `entry ${index + 1} is not whole`);
    }
    const actions = (entries) => entries.map(({ step, action, target }) => [step, action, target]);
    for (const result of resultsOf(trial)) assert.deepEqual(actions(result.trace), actions(trace));
    const history = actions(trial.space.history());
    // A kill leaves out the actions that had no verdict in the log yet.
    assert.deepEqual(history, actions(trace).slice(0, trial.ending?.result ? undefined : history.length));
  },

  async 'no damaged store'({ space, plan }) {
    // Between them, these read every document.
    await space.cli('runs', 'list');
    const { macros } = JSON.parse(await space.cli('macros', 'export'));
    assert.ok(macros.length === 1 || !plan.source.includes('macro'), 'the macro is lost');
  },

  async 'the run can be found'(trial) {
    const { space } = trial;
    const listed = (await space.cli('runs', 'list')).match(/^\d{8}T\S+/gm) ?? [];
    assert.deepEqual(listed, space.runs());
    const gist = ({ status, in_doubt }) => ({ status, in_doubt });
    for (const result of resultsOf(trial)) assert.deepEqual(gist(await recordOf(trial)), gist(result));
  },
};

/** Starts the command again, as anyone would who has not been told that it completed. Says what came of that. */
export async function assertRestartRepeatsNothing(trial) {
  if (trial.ending.code === 0 || trial.ending.result?.status === 'complete') return 'not needed';
  const { code, stderr } = await trial.startAgain();
  const paths = trial.shop.ledger.map(({ path }) => path);
  assert.deepEqual(paths, [...new Set(paths)], `${trial.ending.stderr}\nand then\n${stderr}`);
  assert.ok(code !== 2 || stderr.includes('--again'), stderr);
  return code === 2 ? 'restart refused' : 'restart ran';
}

/** Names every check that fails, and tells the run's story. */
export async function assertPromisesKept(trial) {
  const breaches = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      await check(trial);
    } catch (error) {
      breaches.push(`${name}: ${error.message}`);
    }
  }
  const { shop, ending } = trial;
  const story = [ending?.stderr, JSON.stringify({ plan: trial.plan, ledger: shop.ledger, answers: shop.answers })];
  assert.ok(breaches.length === 0, [...breaches, ...story].join('\n'));
}
