// What the rows of a batch share: a sign-in, and a queue in a real Redis.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { redis } from '../faults/redis.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { added, adding, behindSignIn, FORM, PASSWORD, SIGN_IN } from './support/club.mjs';
import { gate, until } from './support/extension.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
const ADD = { steps: adding('{{name}}'), expect: { text: 'Added {{name}}' }, patience: 200 };

/** Each call is a machine with a folder of its own. */
function batch(t, task, names, memory = 'memory') {
  const space = workspace(t);
  fs.writeFileSync(space.at('task.json'), JSON.stringify(task));
  fs.writeFileSync(space.at('rows.csv'), ['name', ...names].join('\n'));
  const env = { ...process.env, TMPDIR: space.at('tmp'), XDG_DATA_HOME: space.at('data'), CLUB_PASSWORD: PASSWORD };
  const args = ['batch', '--task', 'task.json', '--params', 'rows.csv', '--memory', memory];
  const child = spawn(SUREFOOT, args, { cwd: space.at('.'), env });
  t.after(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([, stdout, stderr]) => {
      const rows = stdout.split('\n').slice(0, -1).map(JSON.parse);
      return { stderr, outcomes: Object.fromEntries(rows.map(({ params, outcome }) => [params.name, outcome])) };
    },
  );
  return { child, ended };
}

test('a job signs in once for all of its rows', LIMIT, async (t) => {
  const club = await site(t, behindSignIn(FORM));
  const { stderr } = await batch(t, { url: club.origin, ...SIGN_IN, ...ADD }, ['Ada', 'Bo', 'Cy']).ended;
  assert.deepEqual([club.state.signIns, ...added(club)], [1, 'Ada', 'Bo', 'Cy'], stderr);
});

test('rows that sign in as different users share no session', LIMIT, async (t) => {
  const club = await site(t, behindSignIn(FORM));
  const sign_in = SIGN_IN.sign_in.with(0, { fill: 'User', value: '{{name}}' });
  const { stderr } = await batch(t, { url: club.origin, ...SIGN_IN, sign_in, ...ADD }, ['Ada', 'Bo']).ended;
  assert.deepEqual([club.state.signIns, ...added(club)], [2, 'Ada', 'Bo'], stderr);
});

test('machines share a batch, and those that are killed lose no row and repeat none', LIMIT, async (t) => {
  const [loading, sending] = [gate(FORM), gate()];
  const club = await site(t, {
    '/': ({ query }) => (query.get('for') === 'Ada' ? loading() : FORM),
    '/api/add': ({ body }) => (body.name === 'Bo' ? sending() : '{}'),
  });
  const { url } = await redis(t, workspace(t));
  const names = ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal'];
  const machine = () => batch(t, { url: `${club.origin}/?for={{name}}`, ...ADD }, names, url);
  // One dies before its row has sent anything, and one with its row's write under way.
  const doomed = [machine()];
  await loading.reached();
  doomed.push(machine());
  await sending.reached();
  const living = [machine(), machine()];
  await until(() => club.ledger.length > 2);
  for (const { child } of doomed) child.kill('SIGKILL');
  await Promise.all(doomed.map(({ ended }) => ended));
  loading.open();
  sending.open();

  const whole = { ...Object.fromEntries(names.map((name) => [name, 'complete'])), Bo: 'in_doubt' };
  const results = await Promise.all(living.map(({ ended }) => ended));
  for (const { outcomes, stderr } of [...results, await machine().ended]) assert.deepEqual(outcomes, whole, stderr);
  assert.deepEqual(added(club).sort(), names);
});
