// `make test-traces`: the export against a real Phoenix, and the calls to Weave against its SDK.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { eventually, workspace } from '../browser/support/cli.mjs';
import { collector, WEAVE_KEY } from '../browser/support/collector.mjs';
import { GOAL, KIOSK, learner } from '../browser/support/kiosk.mjs';
import { freePort, site } from '../browser/support/sites.mjs';

const PYTHON = process.env.TRACES_PYTHON ?? `${process.env.SUREFOOT_TOOLS}-traces/bin/python`;
const LIMIT = { timeout: 600_000 };

async function improve(t, env) {
  const [kiosk, { options }] = [await site(t, KIOSK), await learner(t)];
  const task = { url: kiosk.origin, goal: GOAL };
  const { code } = await workspace(t).run(task, { ...options, command: 'improve', env: { ...options.env, ...env } });
  assert.equal(code, 0);
}

async function startPhoenix(t) {
  const port = await freePort();
  const env = {
    ...process.env,
    PHOENIX_HOST: '127.0.0.1',
    PHOENIX_PORT: port,
    PHOENIX_GRPC_PORT: await freePort(),
    PHOENIX_WORKING_DIR: workspace(t).at('phoenix'),
    PHOENIX_TELEMETRY_ENABLED: 'false',
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  };
  const server = spawn(PYTHON, ['-m', 'phoenix.server.main', 'serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const said = text(server.stderr);
  const ended = once(server, 'exit');
  t.after(() => server.kill('SIGKILL') && ended);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/healthz`).catch(() => false))) {
    if (server.exitCode !== null) assert.fail(`Phoenix has stopped: ${await said}`);
    await sleep(500, undefined, { signal: t.signal });
  }
  return url;
}

test('Phoenix takes three attempts whole', LIMIT, async (t) => {
  const url = await startPhoenix(t);
  await workspace(t).cli('traces', 'test', '--traces', url);
  await improve(t, { SUREFOOT_TRACES: url });
  const expected = {
    'invoke_agent surefoot': 3,
    plan: 7,
    'execute_tool click': 4,
    'verify action': 4,
    'verify result': 1,
    judge: 3,
    'write rules': 2,
    'settle rules': 2,
    'learn macro': 1,
  };
  let spans = [];
  while (spans.length < Object.values(expected).reduce((sum, count) => sum + count)) {
    await sleep(500, undefined, { signal: t.signal });
    spans = (await (await fetch(`${url}/v1/projects/default/spans?limit=100`)).json()).data ?? [];
  }

  const named = (name) => spans.filter((span) => span.name === name);
  assert.deepEqual(Object.fromEntries(spans.map(({ name }) => [name, named(name).length])), expected);
  const roots = named('invoke_agent surefoot').sort((one, other) => one.start_time.localeCompare(other.start_time));
  assert.deepEqual(
    roots.map((root) => [root.span_kind, root.status_code, root.attributes['surefoot.score.task_success']]),
    [
      ['AGENT', 'ERROR', 0],
      ['AGENT', 'ERROR', 0],
      ['AGENT', 'OK', 1],
    ],
  );
  assert.deepEqual(
    roots[0].events.map(({ name }) => name),
    Array(5).fill('gen_ai.evaluation.result'),
  );
  for (const span of spans.filter((span) => !roots.includes(span))) {
    const parent = spans.find(({ context }) => context.span_id === span.parent_id);
    assert.equal(parent.context.trace_id, span.context.trace_id);
    const times = [parent.start_time, span.start_time, span.end_time, parent.end_time].map(Date.parse);
    assert.deepEqual(
      times,
      times.toSorted((one, other) => one - other),
      `${span.name} lies within its parent`,
    );
  }
  const [{ span_kind, attributes }] = named('plan');
  assert.deepEqual([span_kind, attributes['gen_ai.usage.input_tokens']], ['LLM', 100]);
  assert.match(attributes['input.value'], /^Goal: Check out/);
});

test("Weave's SDK accepts the calls, and makes the same ones", LIMIT, async (t) => {
  const weave = await collector(t);
  await improve(t, weave.weave);
  await eventually(t, () => weave.feedback.length === 15);
  const own = weave.requests.splice(0).filter(({ url }) => !url.endsWith('/traces'));
  const read = (requests) => requests.map(({ url, headers, body }) => [url, headers.authorization, JSON.parse(body)]);
  const file = workspace(t).at('calls.json');
  fs.writeFileSync(file, JSON.stringify(read(own)));

  const script = path.join(import.meta.dirname, 'weave_sdk.py');
  const { stdout } = await promisify(execFile)(PYTHON, [script, weave.url, WEAVE_KEY, file]);
  assert.deepEqual(read(weave.requests), read(own));
  assert.deepEqual(JSON.parse(stdout), Array(3).fill(['blocked', 'blocked']));
});
