// `surefoot batch`, judged by what the server received.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { gate, until } from './support/extension.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };

/** It counts the visits of its browser, and shows a text that a spreadsheet would run. */
const FORM = page(
  '<label>Zip <input></label> <label>Name <input id="who"></label> <button>Send</button> <dl></dl>',
  `localStorage.visits = +(localStorage.visits ?? 0) + 1;
  $('button').onclick = async () => {
    const { ok } = await send('/api/send', { row: $('#who').value + ' ' + $('input').value + ' #' + localStorage.visits });
    $('dl').innerHTML = '<dt>Receipt</dt><dd>=1+1</dd>';
    say(ok ? 'Sent' : 'No');
  };`,
);
const STEPS = [{ fill: 'Name', value: '{{name}}' }, { fill: 'Zip', value: '{{zip}}' }, { click: 'Send' }];

async function setUp(t, routes, task = { steps: STEPS }) {
  const [shop, space] = [await site(t, { '/': FORM, ...routes }), workspace(t)];
  const whole = { url: `${shop.origin}/?for={{name}}`, expect: { text: 'Sent' }, patience: 600, ...task };
  fs.writeFileSync(space.at('task.json'), JSON.stringify(whole));
  function start(csv, ...args) {
    fs.writeFileSync(space.at('rows.csv'), csv);
    const command = ['batch', '--task', 'task.json', '--params', 'rows.csv', '--memory', 'memory', ...args];
    const child = spawn(SUREFOOT, command, { cwd: space.at('.'), env: { ...process.env, TMPDIR: space.at('tmp') } });
    t.after(() => child.kill('SIGKILL'));
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    const summary = ([[code], stdout, stderr]) => {
      const lines = stdout.split('\n').slice(0, -1).map(JSON.parse);
      return { code, stderr, outcomes: lines.map(({ params, outcome }) => `${params.name} ${outcome}`) };
    };
    return { child, ended: ended.then(summary) };
  }
  return { space, start, received: () => shop.ledger.map(({ body }) => body.row).sort() };
}

test('each row has a browser to itself, and CSV results hold no formula', LIMIT, async (t) => {
  const steps = [...STEPS, { read: 'Receipt', as: 'receipt' }];
  const { space, start, received } = await setUp(t, {}, { steps });
  const excel = '\ufeffName;Zip\r\nAda;007\r\n;\r\nAda;007\r\n"Bö; B";-1\r\n';
  const { code, stderr } = await start(excel, '--jobs', '2', '--output', 'out.csv').ended;

  assert.equal(code, 0, stderr);
  assert.deepEqual(received(), ['Ada 007 #1', 'Ada 007 #1', 'Bö; B -1 #1']);
  assert.deepEqual(
    fs
      .readFileSync(space.at('out.csv'), 'utf8')
      .replace(/,\/[^,]+,/g, ',RUN,')
      .split('\n'),
    [
      '\ufeffrow,name,zip,outcome,status,reason,server,run,data.receipt',
      "1,Ada,007,complete,complete,,accepted,RUN,'=1+1",
      "2,Ada,007,complete,complete,,accepted,RUN,'=1+1",
      "3,Bö; B,-1,complete,complete,,accepted,RUN,'=1+1",
      '',
    ],
  );
  assert.deepEqual(space.temporaryFiles(), []);
});

test('after a kill, only the rows that sent nothing run', LIMIT, async (t) => {
  const [sending, loading] = [gate(), gate(FORM)];
  const { space, start, received } = await setUp(t, {
    '/': ({ query }) => (query.get('for') === 'Cy' ? loading() : FORM),
    '/api/send': ({ body }) => (body.row.startsWith('Bo') ? sending() : '{}'),
  });
  const rows = 'name,zip\nAda,01\nBo,02\nCy,03\n';
  const first = start(rows, '--jobs', '2');
  await Promise.all([sending.reached(), loading.reached()]);
  const second = await start(rows).ended;
  assert.deepEqual(
    [second.code, second.stderr],
    [2, 'error: the journal rows.csv.task.journal: another batch is using it\n'],
  );
  first.child.kill('SIGKILL');
  await first.ended;
  await until(() => space.temporaryFiles().length === 0);
  loading.open();
  sending.open();

  const mangled = await start('name,zip\nAda,1\nBo,2\nCy,3\n').ended;
  assert.equal(mangled.code, 2);
  assert.match(mangled.stderr, /what ran as row 1 is no longer in the file/);

  const resaved = '\ufeffzip;name\r\n03;Cy\r\n02;Bo\r\n01;Ada\r\n';
  const resumed = await start(resaved).ended;
  assert.deepEqual([resumed.code, ...resumed.outcomes], [1, 'Cy complete', 'Bo in_doubt', 'Ada complete']);
  assert.match(resumed.stderr, /In doubt: 2\. /);
  assert.deepEqual(received(), ['Ada 01 #1', 'Bo 02 #1', 'Cy 03 #1']);

  assert.equal((await start(resaved, '--again', '2').ended).code, 0);
  assert.equal((await start(rows).ended).code, 0);
  assert.deepEqual(received(), ['Ada 01 #1', 'Bo 02 #1', 'Bo 02 #1', 'Cy 03 #1']);
});

test('Ctrl-C starts no further row, and gives every row a result', LIMIT, async (t) => {
  const sending = gate();
  const { start, received } = await setUp(t, { '/api/send': sending });
  const batch = start('name,zip\nAda,1\nBo,2\n');
  await sending.reached();
  batch.child.kill('SIGINT');
  const { code, outcomes } = await batch.ended;

  assert.deepEqual([code, ...outcomes], [1, 'Ada in_doubt', 'Bo not_sent']);
  assert.deepEqual(received(), ['Ada 1 #1']);
});

test('a bad row or option stops the batch before any row runs', LIMIT, async (t) => {
  const { space, start, received } = await setUp(t, {}, { steps: STEPS, expect: { text: '{{zip}}' } });
  for (const [csv, args, cause] of [
    ['name,zip\nAda,1\nBo,\n', [], /task.json with row 2: expect: an empty text/],
    ['name,zip\nAda,1\n', ['--output', 'rows.csv'], /the batch reads that file/],
    ['name,zip\nAda,1\n', ['--profile', 'me', '--jobs', '2'], /--profile is one browser/],
    ['name,zip\nAda,1\n', ['--journal', 'rows.csv'], /not a batch's journal/],
  ]) {
    const { code, stderr } = await start(csv, ...args).ended;
    assert.equal(code, 2);
    assert.match(stderr, cause);
    assert.equal(fs.readFileSync(space.at('rows.csv'), 'utf8'), csv);
  }
  assert.deepEqual(received(), []);
});
