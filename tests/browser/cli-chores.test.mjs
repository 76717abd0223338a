// Chores on the command line: YAML, data files, loops that are cut off, pauses and suites.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { eventually, SUREFOOT, workspace } from './support/cli.mjs';
import { added, adding, behindSignIn, FORM, list, MEMBERS, PASSWORD, SIGN_IN } from './support/club.mjs';
import { gate } from './support/extension.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 180_000 };
const LOOP = {
  params: { names: ['Ada', 'Bo', 'Cy'] },
  steps: [{ for_each: '{{names}}', as: 'name', steps: adding('{{name}}') }],
  expect: { text: 'Added' },
};
const states = ({ items }) => items.map(({ item, state }) => `${item} ${state}`);

test('a YAML task keeps its values as written, and the command line overrides it', LIMIT, async (t) => {
  const [club, space] = [await site(t, { '/': FORM }), workspace(t)];
  const yaml = `# Numbers that are not numbers.
url: http://127.0.0.1:9/
params: { last: Nobody }
steps:
  - for_each: "{{names}}"
    as: name
    steps:
      - { fill: Name, value: "{{name}}" }
      - click: Add
  - { fill: Name, value: 007 }
  - click: Add
  - { fill: Name, value: "{{last}} {{today}}" }
  - click: Add
expect: { text: Added Cy }
`;
  const args = ['--url', club.origin, '--param', 'names=no|1.10', '--param', 'last=Cy'];
  const { code, stderr } = await space.run(yaml, { file: 'task.yaml', args });
  assert.equal(code, 0, stderr);
  assert.deepEqual(added(club).slice(0, 3), ['no', '1.10', '007']);
  assert.match(added(club)[3], /^Cy \d{4}-\d\d-\d\d$/);
});

test('--data holds every page and no formula, and a run that fails leaves the old file', LIMIT, async (t) => {
  const [club, space] = [await site(t, { '/': list }), workspace(t)];
  const task = { url: club.origin, steps: [{ extract: 'Members', as: 'all', next: 'Next' }], expect: { text: 'Cy' } };
  const csv = `Name,Fee,Note\nAda,007,"'=HYPERLINK(""x"")"\n"Bö, B",-1,\nCy,12,new\n`;
  const { result, stderr } = await space.run(task, { args: ['--data', 'members.csv'] });
  assert.deepEqual(result.data, { all: MEMBERS }, stderr);
  assert.equal(fs.readFileSync(space.at('members.csv'), 'utf8'), csv);

  const failed = await space.run({ ...task, expect: { text: 'Di' }, patience: 1 }, { args: ['--data', 'members.csv'] });
  assert.equal(failed.code, 1);
  assert.equal(fs.readFileSync(space.at('members.csv'), 'utf8'), csv);
});

test('--data puts what a loop reads beside its row, in columns that do not depend on the day', LIMIT, async (t) => {
  const club = await site(t, { '/': list, '/member': ({ query }) => page(`<p>Locker: L-${query.get('fee')}</p>`) });
  const space = workspace(t);
  const round = [{ goto: `${club.origin}/member?fee={{one.Fee}}` }, { read: 'Locker', as: 'locker' }];
  for (const [Fee, locker] of [
    ['12', 'L-12'],
    ['99', ''],
  ]) {
    const steps = [
      { extract: 'Members', as: 'all', next: 'Next' },
      { for_each: '{{all}}', as: 'one', where: { Fee }, steps: round },
    ];
    const task = { url: club.origin, steps, expect: { text: locker || 'Cy' } };
    const { code, stderr } = await space.run(task, { args: ['--data', 'members.csv'] });
    assert.equal(code, 0, stderr);
    const lines = fs.readFileSync(space.at('members.csv'), 'utf8').split('\n');
    assert.deepEqual(
      [lines[0], ...lines.slice(2)],
      ['Name,Fee,Note,locker', '"Bö, B",-1,,', `Cy,12,new,${locker}`, ''],
    );
  }
});

test('after a kill in a loop, no item is sent again unasked, and none is left out', LIMIT, async (t) => {
  const sending = gate();
  const club = await site(t, { '/': FORM, '/api/add': ({ body }) => (body.name === 'Bo' ? sending() : '{}') });
  const [space, task] = [workspace(t), { url: club.origin, ...LOOP }];
  const first = space.start(task);
  await sending.reached();
  process.kill(first.pid, 'SIGKILL');
  await first.ended;
  sending.open();

  const second = await space.run(task);
  assert.deepEqual(states(second.result), ['Ada done_earlier', 'Bo in_doubt', 'Cy done'], second.stderr);
  assert.equal(second.code, 1);
  assert.deepEqual(added(club), ['Ada', 'Bo', 'Cy']);

  const third = await space.run(task, { args: ['--again'] });
  assert.deepEqual(states(third.result), ['Ada done_earlier', 'Bo done', 'Cy done_earlier'], third.stderr);
  assert.deepEqual([third.code, ...added(club)], [0, 'Ada', 'Bo', 'Cy', 'Bo']);
});

test('a list that is mended after a refusal repeats no item, though another list ran between', LIMIT, async (t) => {
  const club = await site(t, { '/': FORM, '/api/add': ({ body }) => (body.name === 'B0' ? { status: 422 } : '{}') });
  const space = workspace(t);
  const run = async (...names) => (await space.run({ url: club.origin, ...LOOP, params: { names } })).code;
  assert.deepEqual([await run('Ada', 'B0'), await run('Di'), await run('Ada', 'Bo')], [1, 0, 0]);
  assert.deepEqual(added(club), ['Ada', 'B0', 'Di', 'Bo']);
  assert.deepEqual([await run('Ada'), added(club).at(-1)], [0, 'Ada']);
});

test("a batch's row that runs again repeats no item of its loop, unless it was complete", LIMIT, async (t) => {
  const [refused, state] = [new Set(['Bo', 'Cy']), { isDown: false }];
  const club = await site(t, {
    '/': () => (state.isDown ? { status: 503 } : FORM),
    '/api/add': ({ body }) => (refused.delete(body.name) ? { status: 422 } : '{}'),
  });
  const space = workspace(t);
  fs.writeFileSync(space.at('rows.csv'), 'names\n"Ada|Bo|Cy"\n');
  async function start(...args) {
    const options = { command: 'batch', args: ['--params', 'rows.csv', ...args] };
    return (await space.run({ url: club.origin, ...LOOP }, options)).result.outcome;
  }
  const again = () => start('--again', '1');

  assert.deepEqual([await start(), await again()], ['failed', 'failed']);
  assert.deepEqual(added(club), ['Ada', 'Bo', 'Bo', 'Cy']);

  // A run that sends nothing must not lose the place.
  state.isDown = true;
  assert.equal(await again(), 'not_sent');
  state.isDown = false;
  assert.deepEqual([await start(), ...added(club).slice(4)], ['complete', 'Cy']);

  assert.deepEqual([await again(), ...added(club).slice(5)], ['complete', 'Ada', 'Bo', 'Cy']);
});

test('a macro keeps its sign-in and its loop', LIMIT, async (t) => {
  const [club, space] = [await site(t, behindSignIn(FORM)), workspace(t)];
  const [env, goal] = [{ CLUB_PASSWORD: PASSWORD }, 'Add {{names}}'];
  const taught = await space.run({ url: club.origin, goal, ...SIGN_IN, ...LOOP }, { env });
  assert.equal(taught.code, 0, taught.stderr);
  const replayed = await space.run(
    { url: club.origin, goal, secrets: SIGN_IN.secrets, params: { names: ['Di', 'Ed'] } },
    { env },
  );
  assert.equal(replayed.code, 0, replayed.stderr);
  assert.deepEqual([club.state.signIns, ...added(club)], [2, 'Ada', 'Bo', 'Cy', 'Di', 'Ed']);
});

test('a pause waits for Enter at a terminal', { ...LIMIT, skip: process.platform !== 'linux' }, async (t) => {
  const [club, space] = [await site(t, { '/': FORM }), workspace(t)];
  const task = {
    url: club.origin,
    steps: [{ pause: 'Solve the puzzle' }, ...adding('Ada')],
    expect: { text: 'Added' },
  };
  fs.writeFileSync(space.at('task.json'), JSON.stringify(task));
  const command = '"$SUREFOOT" run --task task.json --memory memory';
  const terminal = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: space.at('.'),
    env: { ...process.env, SUREFOOT },
  });
  t.after(() => terminal.kill('SIGKILL'));
  let shown = '';
  terminal.stdout.on('data', (text) => {
    shown += text;
  });
  await eventually(t, () => /Solve the puzzle.*Enter/s.test(shown) || terminal.exitCode !== null);
  assert.deepEqual([terminal.exitCode, ...added(club)], [null], shown);
  terminal.stdin.write('\n');
  assert.deepEqual([(await once(terminal, 'exit'))[0], ...added(club)], [0, 'Ada'], shown);
});

test('a suite runs each task in a clean browser, and reports in JUnit', LIMIT, async (t) => {
  const counting = page(
    '<button>Count</button>',
    `$('button').onclick = () => say('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1));`,
  );
  const [club, space] = [await site(t, { '/': counting }), workspace(t)];
  fs.mkdirSync(space.at('suite'));
  for (const [name, text] of Object.entries({ a: 'Visit 1', b: '<Gone> & more', c: 'Visit 1' })) {
    const task = { url: club.origin, steps: [{ click: 'Count' }], expect: { text }, patience: name === 'b' ? 1 : 10 };
    fs.writeFileSync(space.at(`suite/${name}.json`), JSON.stringify(task));
  }
  const { code, stdout } = await space.cli('test', 'suite', '--junit', 'junit.xml').catch((error) => error);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^pass {2}suite.a.*\nFAIL {2}suite.b.json: unverified.*\npass {2}suite.c.*\n3 tasks: 2 passed, 1 failed\n$/,
  );
  const xml = fs.readFileSync(space.at('junit.xml'), 'utf8');
  assert.match(xml, /<testsuite name="surefoot" tests="3" [^>]*failures="1"/);
  assert.match(xml, /<failure message="[^"]*&lt;Gone&gt; &amp; more/);
});
