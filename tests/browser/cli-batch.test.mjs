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
  const files = { task: 'task.json', rows: 'rows.csv' };
  function start(csv, ...args) {
    fs.writeFileSync(space.at(files.rows), csv);
    const command = ['batch', '--task', files.task, '--params', files.rows, '--memory', 'memory', ...args];
    const child = spawn(SUREFOOT, command, { cwd: space.at('.'), env: { ...process.env, TMPDIR: space.at('tmp') } });
    t.after(() => child.kill('SIGKILL'));
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    const summary = ([[code], stdout, stderr]) => {
      const lines = stdout.split('\n').slice(0, -1).map(JSON.parse);
      return { code, stderr, outcomes: lines.map(({ params, outcome }) => `${params.name} ${outcome}`) };
    };
    return { child, ended: ended.then(summary) };
  }
  const edit = (change) => fs.writeFileSync(space.at(files.task), JSON.stringify({ ...whole, ...change }));
  return { space, start, files, edit, received: () => shop.ledger.map(({ body }) => body.row).sort() };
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
    [2, 'error: another batch is running this task; wait for it, or use --name\n'],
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
  const { space, start, received } = await setUp(
    t,
    {},
    { steps: STEPS, params: { zip: '9' }, expect: { text: '{{zip}}' } },
  );
  for (const [csv, args, cause] of [
    ['name,zip\nAda,1\nBo,\n', [], /task.json with row 2: expect: an empty text/],
    ['name,zip\nAda,1\n', ['--output', 'rows.csv'], /the batch reads that file/],
    ['name,zip\nAda,1\n', ['--profile', 'me', '--jobs', '2'], /--profile is one browser/],
    ['name,zip\nAda,1\n', ['--journal', 'rows.csv'], /not a batch's journal/],
    ['name\nAda\n', [], /no column is called "zip".*--param zip=VALUE/],
    ['name,zip\nAda,1\n', ['--param', 'zip=2'], /both a column and a --param/],
  ]) {
    const { code, stderr } = await start(csv, ...args).ended;
    assert.equal(code, 2);
    assert.match(stderr, cause);
    assert.equal(fs.readFileSync(space.at('rows.csv'), 'utf8'), csv);
  }
  assert.deepEqual(received(), []);
});

test('a batch is known by what it does, and not by its files’ names', LIMIT, async (t) => {
  const { start, files, edit, received } = await setUp(t, {});
  assert.equal((await start('name\nAda\n', '--param', 'zip=01').ended).code, 0);
  Object.assign(files, { task: 'copy.json', rows: 'rows (1).csv' });
  edit({ patience: 500 });
  const rows = 'name,zip\nAda,01\nBo,02\n';
  assert.deepEqual((await start(rows).ended).outcomes, ['Ada complete', 'Bo complete']);
  assert.match((await start(rows).ended).stderr, /No row was run/);

  edit({ steps: [STEPS[0], { fill: 'Zip', value: 'x{{zip}}' }, STEPS[2]] });
  const changed = await start(rows).ended;
  assert.deepEqual([changed.code, changed.outcomes], [2, []]);
  assert.match(changed.stderr, /the task has changed.*--name.*--accept-changed-task/);
  assert.deepEqual(received(), ['Ada 01 #1', 'Bo 02 #1']);
  assert.equal((await start('name,zip\nAda,01\n', '--name', 'other').ended).code, 0);
  assert.deepEqual(received(), ['Ada 01 #1', 'Ada x01 #1', 'Bo 02 #1']);
});

test('a batch gives up after three like failures, and has written each result by then', LIMIT, async (t) => {
  const third = gate();
  const routes = { '/api/send': ({ body }) => (body.row.startsWith('Cy') ? third() : '{}') };
  const { space, start, edit, received } = await setUp(t, routes);
  edit({ expect: { text: 'Posted' }, patience: 2 });
  const rows = 'name,zip\nAda,1\nBo,2\nCy,3\nDi,4\n';
  const batch = start(rows, '--output', 'out.csv');
  await third.reached();
  assert.match(fs.readFileSync(space.at('out.csv'), 'utf8'), /^row,.*\n1,Ada,1,in_doubt,.*\n2,Bo,2,in_doubt,.*\n/);
  third.open();
  assert.match((await batch.ended).stderr, /three rows in a row failed in the same way/);
  assert.equal(received().length, 3);

  edit({});
  assert.deepEqual((await start(rows).ended).outcomes.slice(2), ['Cy in_doubt', 'Di complete']);
  const many = `name,zip\n${Array.from({ length: 50 }, (_, at) => `Row ${at},1\n`).join('')}`;
  const { stderr } = await start(many, '--name', 'broken', '--browser', '/usr/bin/false').ended;
  assert.match(stderr, /50 rows: 3 not sent, 47 not started/);
});

test('a refused row has failed, and signing in puts no row in doubt', LIMIT, async (t) => {
  const door = page(`<form method="post" action="/login"><h1>Sign in</h1>
    <label>Password <input type="password" name="password"></label><button>Sign in</button></form>`);
  const routes = {
    '/': door,
    '/login': { status: 303, headers: { location: '/form' } },
    '/form': FORM.replace('<input>', '<input maxlength="2">'),
    '/api/send': { type: 'application/json', body: '{"ok": false, "error": "Name is taken"}' },
  };
  const steps = [{ fill: 'Password', value: 'open sesame' }, { click: 'Sign in' }, ...STEPS];
  const { start } = await setUp(t, routes, { steps, patience: 3 });
  assert.deepEqual((await start('name,zip\nAda,1\nBo,12345\n').ended).outcomes, ['Ada failed', 'Bo not_sent']);
});

test('dates, quoted zeros and accents are read as Excel saves them', LIMIT, async (t) => {
  const { start, received } = await setUp(t, {}, { steps: STEPS, params: { zip: '2027-01-31' } });
  const excel = Buffer.from('name;zip\r\nZoë;03/04/2027\r\n="007";25/12/2027\r\n', 'latin1');
  assert.match((await start(excel).ended).stderr, /line 2: not valid UTF-8.*--encoding windows-1252/);
  assert.match((await start('name,zip\nAda,03/04/2027\n').ended).stderr, /column "zip": row 1: .* day or the month/);
  assert.equal((await start(excel, '--encoding', 'windows-1252', '--jobs', '2').ended).code, 0);
  assert.deepEqual(received(), ['007 2027-12-25 #1', 'Zoë 2027-04-03 #1']);
});

test('a journal file is honoured', LIMIT, async (t) => {
  const steps = [STEPS[0], STEPS[2]];
  const { space, start, received } = await setUp(t, {}, { steps });
  const { url } = JSON.parse(fs.readFileSync(space.at('task.json')));
  const journal = fs.readFileSync(new URL('../stores/formats/batch.journal', import.meta.url), 'utf8');
  fs.writeFileSync(space.at('rows.csv.task.journal'), journal.replace('https://shop.test/', url));
  const { outcomes } = await start('name\nAda\nBo\nCy\n').ended;
  assert.deepEqual([...outcomes, ...received()], ['Ada complete', 'Bo in_doubt', 'Cy complete', 'Cy  #1']);
});
