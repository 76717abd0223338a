// `surefoot bench` and `surefoot playground`. `make test-bench` runs all of the benchmark's tasks.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { CASES } from '../../samples/bench/cases.mjs';
import { faultsOf } from '../../samples/bench/judge.mjs';
import { eventually, SUREFOOT, workspace } from './support/cli.mjs';
import { act, scriptedModel } from './support/model.mjs';

const LIMIT = { timeout: 300_000 };
const TASKS = new URL('../../samples/tasks/', import.meta.url);
const taskOf = (name) => JSON.parse(fs.readFileSync(new URL(`${name}.json`, TASKS), 'utf8'));

function launch(t, place, args, env) {
  const own = { ...process.env, SUREFOOT_MODEL: '', TMPDIR: place.at('tmp'), ...env };
  const child = spawn(SUREFOOT, args, { cwd: place.at(''), env: own, detached: true });
  t.after(() => child.kill('SIGKILL'));
  return child;
}

function bench(t, place, only, { args = [], env } = {}) {
  const child = launch(
    t,
    place,
    ['bench', '--only', only, '--memory', 'memory', '--output', 'bench.json', ...args],
    env,
  );
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  const results = () => JSON.parse(fs.readFileSync(place.at('bench.json'), 'utf8'));
  return Object.assign(
    ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr, results })),
    { pid: child.pid },
  );
}

/** A scripted model that opens the message `subject`, deletes it, and says that it is done. */
const deleting = (t, subject) =>
  scriptedModel(t, ({ page, number }) => {
    if (page.includes('moved to Trash')) return act('done', 'Message moved to Trash');
    return act('click', number('Back to') ? number('Delete') : number(subject));
  });

describe('the benchmark', LIMIT, () => {
  test('a task of each app passes, taught and then warm', async (t) => {
    const place = workspace(t);
    const only = 'shop-sign-in,calendar-edit,mail-count-unread,hotels-filter,network-message';

    const { code, stdout, stderr, results } = await bench(t, place, only);

    assert.equal(code, 0, stderr);
    const { taught_by, passed, cold, warm } = results();
    assert.deepEqual([taught_by, passed, cold.successes, warm.successes], ['steps', 5, 5, 5]);
    assert.deepEqual([cold.macro_hits, warm.model_calls], [0, 0]);
    assert.match(stdout, /^calendar-edit +cold +pass +0 +4 +0 +0 +[\d.]+$/m);
    assert.match(stdout, /No model was named.*\n5 of 5 tasks passed/);
    assert.equal(place.runs().length, 10);
    assert.deepEqual([place.temporaryFiles(), place.strayProcesses()], [[], []]);
  });

  test('a false done fails, although the run is complete', async (t) => {
    const model = await deleting(t, 'Service reminder');

    const { code, stdout, stderr, results } = await bench(t, workspace(t), 'mail-delete', model.options);

    const { passed, cold, tasks } = results();
    assert.deepEqual([code, passed, tasks[0].cold.status, cold.successes, cold.false_dones], [1, 0, 'complete', 0, 1]);
    assert.match(stdout, /^mail-delete +cold +FALSE DONE/m);
    assert.match(stderr, /mail-delete, cold: the server says: unwanted: move .*Service reminder/);
  });

  test('Ctrl-C ends it, with the results so far', async (t) => {
    const place = workspace(t);
    const model = await scriptedModel(t, () => new Promise(() => {}));
    const running = bench(t, place, 'mail', { ...model.options, args: [...model.options.args, '--json'] });
    await eventually(t, () => model.prompts.length);

    process.kill(-running.pid, 'SIGINT');

    const { code, stdout, results } = await running;
    assert.deepEqual([code, results().chosen, results().tasks, model.prompts.length], [1, 4, [], 1]);
    assert.deepEqual(JSON.parse(stdout), results());
    assert.deepEqual(place.temporaryFiles(), []);
    await eventually(t, () => !place.strayProcesses().length);
  });

  test('what keeps it from starting gets one line', async (t) => {
    const place = workspace(t);
    for (const [only, options, line] of [
      ['shop', { env: { PATH: place.at('tmp') } }, /^error: the sample apps need Node.js 20.12 or later.*\n$/],
      ['shop,post', {}, /^error: --only: no task or app is called "post"; the tasks are shop-sign-in, .*\n$/],
      ['shop', { args: ['--profile', 'profile'] }, /^error: each run needs a new browser.*\n$/],
    ]) {
      const { code, stderr } = await bench(t, place, only, options);
      assert.equal(code, 2);
      assert.match(stderr, line);
    }
    assert.deepEqual(place.runs(), []);
  });
});

test("the playground's macros neither help a model's benchmark nor suffer from it", LIMIT, async (t) => {
  const place = workspace(t);
  const playground = launch(t, place, ['playground', '--port', '0']);
  const lines = readline.createInterface({ input: playground.stdout })[Symbol.asyncIterator]();
  const [url] = (await lines.next()).value.match(/http\S+/);
  const [folder] = (await lines.next()).value.match(/\/\S+/);
  assert.match(await (await fetch(url)).text(), /Surefoot playground/);
  assert.equal((await place.run(fs.readFileSync(`${folder}/mail-delete.json`))).result.status, 'complete');
  const own = place.macros('list');
  assert.match(own, /Delete the message/);

  for (const _ of ['first', 'second']) {
    const model = await deleting(t, taskOf('mail-delete').params.subject);
    const { code, stderr, results } = await bench(t, place, 'mail-delete', model.options);

    assert.equal(code, 0, stderr);
    const { model: name, cold, warm } = results();
    assert.deepEqual([name, cold.macro_hits, warm.macro_hits, warm.model_calls], ['openai:scripted', 0, 2, 0]);
    assert.deepEqual([cold.model_calls, cold.input_tokens], [model.requests.length, 100 * model.requests.length]);
    assert.doesNotMatch(model.prompts[0].text, /moved to Trash/);
    assert.equal(place.macros('list'), own);
  }

  playground.kill('SIGINT');
  assert.deepEqual(await once(playground, 'exit'), [0, null]);
  await eventually(t, () => !place.strayProcesses().length);
  assert.deepEqual(place.temporaryFiles(), []);
});

describe("the apps' verdicts", () => {
  test('each of the 18 tasks fails when nothing is done, and when the warm run repeats the cold one', () => {
    const names = fs.readdirSync(TASKS).map((file) => file.replace('.json', ''));
    assert.deepEqual([names.length, names.sort()], [18, Object.keys(CASES).sort()]);
    for (const [name, { warm, writes, answer }] of Object.entries(CASES)) {
      const { params } = taskOf(name);
      const cold = [writes?.(params) ?? [], answer ? { answer: String(answer(params)) } : {}];
      assert.deepEqual(Object.keys(warm), Object.keys(params), name);
      assert.notDeepEqual(faultsOf(name, params, [], {}), [], name);
      assert.notDeepEqual(faultsOf(name, warm, ...cold), [], name);
    }
  });

  test('a write counts once, and no other is allowed', () => {
    const move = (subject) => ({ kind: 'move', subject, folder: 'Archive' });
    const faults = (...subjects) =>
      faultsOf('mail-archive', { first: 'A', second: 'B' }, subjects.map(move), {}).map((fault) => fault.split(':')[0]);
    assert.deepEqual(faults('B', 'A'), []);
    assert.deepEqual(faults('A', 'A'), ['repeated', 'missing']);
    assert.deepEqual(faults('A', 'B', 'C'), ['unwanted']);
    assert.match(faultsOf('mail-count-unread', { folder: 'Inbox' }, [move('A')], { answer: '5' }).join(), /^unwanted/);
  });

  test('an answer may be a sentence, and may not hedge', () => {
    for (const [name, right, wrong] of [
      ['mail-count-unread', ['3', 'There are 3.'], ['13', '3 or 5', 'Some', '']],
      ['hotels-search', ['€486', '486.00 for 3 guests from 2030-05-10 to 13 May 2030'], ['€426', '€1486', '€486.50']],
      ['hotels-filter', ['quinta das oliveiras, at €129'], ['The Tile House or Quinta das Oliveiras']],
      ['hotels-view', ['From 14:30'], ['11:00', '14:30 or 11:00']],
    ]) {
      const isRight = (answer) => !faultsOf(name, taskOf(name).params, [], { answer }).length;
      assert.deepEqual([...right, ...wrong].filter(isRight), right);
    }
  });
});
