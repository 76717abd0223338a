// The export of traces from the command line, to a stand-in for a collector and for Weave.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { eventually, workspace } from './support/cli.mjs';
import { collector, PROJECT } from './support/collector.mjs';
import { GOAL, KIOSK, learner } from './support/kiosk.mjs';
import { SAVE_PROFILE } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
const PIN = 'heron-gravel-58213';
const TASK = { url: `https://shop.example/?pin=${PIN}`, secrets: { pin: { env: 'PIN' } }, ...SAVE_PROFILE };
const simulated = (env) => ({ args: ['--driver', 'fixture'], env: { PIN, ...env } });

async function exported(t, space) {
  const log = () => fs.readFileSync(space.runFile('export.log'), 'utf8');
  await eventually(t, () => log().endsWith('\n'));
  return log().trim();
}

describe('traces', LIMIT, () => {
  test('go only where the user sends them, with their headers and without secrets', async (t) => {
    const [otlp, space] = [await collector(t), workspace(t)];
    await space.run(TASK, simulated({ OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url, WANDB_API_KEY: 'at-hand' }));
    assert.equal(fs.existsSync(space.runFile('export.log')), false);

    await space.run(TASK, simulated({ SUREFOOT_TRACES: otlp.url, SUREFOOT_TRACES_HEADERS: 'x-team=a%20b, x-id=c=' }));
    assert.equal(await exported(t, space), 'sent');
    const [{ headers, body }, ...more] = otlp.requests;
    assert.deepEqual([headers['x-team'], headers['x-id'], body.includes('heron'), more], ['a b', 'c=', false, []]);
    assert.deepEqual(
      otlp.spans.map(({ name }) => name),
      [
        'invoke_agent surefoot',
        'verify action',
        'execute_tool fill',
        'verify action',
        'execute_tool click',
        'verify result',
      ],
    );

    await space.cli('traces', 'send', space.runs().sort().at(-1), '--traces', `${otlp.url}/v1/traces`);
    assert.deepEqual(otlp.requests[1].body, body);
  });

  test('are still on their way to a collector that hangs when the command has ended', async (t) => {
    const [otlp, space] = [await collector(t), workspace(t)];
    otlp.isHanging = true;
    assert.equal((await space.run(TASK, simulated({ SUREFOOT_TRACES: otlp.url }))).code, 0);
    await eventually(t, () => otlp.requests.length > 0);
    assert.equal(otlp.requests[0].isOpen, true);
  });

  test('that a collector or Weave takes only in part are not said to be sent', async (t) => {
    const otlp = Object.assign(await collector(t), { rejects: true });
    for (const env of [{ SUREFOOT_TRACES: otlp.url }, otlp.weave]) {
      const space = workspace(t);
      await space.run(TASK, simulated(env));
      assert.match(await exported(t, space), /rejected 2 of the spans/);
    }
  });

  test('that are refused leave the run complete, and the cause in its folder', async (t) => {
    const [{ weave }, space] = [await collector(t), workspace(t)];
    assert.equal((await space.run(TASK, simulated({ ...weave, WANDB_API_KEY: 'wrong' }))).code, 0);
    assert.match(await exported(t, space), /refused the key/);
  });

  test('with bad settings are refused before the run', async (t) => {
    for (const [env, cause] of [
      [{ SUREFOOT_TRACES: 'localhost:4318' }, /--traces: .* such as http/],
      [{ SUREFOOT_TRACES: 'http://127.0.0.1', SUREFOOT_TRACES_HEADERS: 'a=b%0Aheron: c' }, /name=value/],
      [{ SUREFOOT_WEAVE: 'shop', WANDB_API_KEY: 'heron' }, /ENTITY\/PROJECT/],
      [{ SUREFOOT_WEAVE: PROJECT, WANDB_API_KEY: '' }, /WANDB_API_KEY/],
    ]) {
      const { code, stderr } = await workspace(t).run(TASK, simulated(env));
      assert.deepEqual([code, cause.test(stderr), stderr.includes('heron')], [2, true, false], stderr);
    }
  });

  test('give Weave the scores, and its failures help another memory; without it, memory serves', async (t) => {
    const [weave, kiosk, model] = [await collector(t), await site(t, KIOSK), await learner(t)];
    async function fail(space) {
      const options = { ...model.options, env: { ...model.options.env, ...weave.weave } };
      assert.equal((await space.run({ url: kiosk.origin, goal: GOAL }, options)).result.status, 'blocked');
      return model.reviews.at(-1).text.match(/An earlier attempt: .*/g);
    }
    const [mine, yours] = [workspace(t), workspace(t)];
    const earlier =
      'An earlier attempt: It ended as blocked: the model gave up: "Proceed does not work" | Last steps: click Proceed';

    assert.equal(await fail(mine), null);
    assert.equal(await exported(t, mine), 'sent');
    const [root, plan] = weave.spans;
    assert.deepEqual([root.resource['wandb.entity'], root.resource['wandb.project']], PROJECT.split('/'));
    assert.deepEqual(
      [plan.parent, plan.attributes['gen_ai.request.model'], plan.attributes['gen_ai.usage.input_tokens']],
      [root.id, 'scripted', 100],
    );
    assert.deepEqual(
      weave.spans.slice(-2).map(({ name }) => name),
      ['judge', 'write rules'],
    );
    assert.deepEqual(
      weave.feedback.map(({ weave_ref, feedback_type, payload }) => [weave_ref, feedback_type, payload.value]),
      Object.entries({ task_success: 0, efficiency: 1, loop_avoidance: 1, cache_use: 0, judge: 0.9 }).map(
        ([name, value]) => [`weave:///${PROJECT}/call/${root.id}`, `surefoot.${name}`, value],
      ),
    );

    assert.deepEqual(await fail(yours), [earlier]);
    await exported(t, yours);
    weave.isHanging = true;
    assert.deepEqual(await fail(mine), [earlier]);
  });
});
