// What `surefoot run` checks and passes on before there is a browser. A shell script stands in for that.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { eventually, workspace } from './support/cli.mjs';

const TASK = { url: 'http://127.0.0.1:8877/', steps: [{ click: 'Save' }], expect: { text: 'Saved' } };
const WITH_SECRET = { ...TASK, secrets: { pin: { env: 'SHOP_PIN' } } };
const uploading = (file) => ({ ...TASK, steps: [{ upload: 'Photo', file }] });

function fakeBrowser(space, script) {
  fs.writeFileSync(space.at('browser'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return ['--browser', './browser'];
}

describe('exits 2, with one line and nothing done, for', () => {
  const refusals = [
    ['broken JSON', '{\n  "url": "http://127.0.0.1:8877/",\n}', /task\.json: .*line 3 column 1.*trailing comma/],
    ['an empty file', '', /task\.json: line 1.*it is empty/],
    ['a misspelt key', { ...TASK, budgte: 3 }, /task\.json: .*unknown key "budgte"; did you mean "budget"/],
    ['a step that lacks a part', { ...TASK, steps: [{ fill: 'Name' }] }, /task\.json: steps\[0\]: .*needs "value"/],
    ['a legacy encoding', Buffer.from('{\n"goal": "Größe"}', 'latin1'), /task\.json: line 2: not valid UTF-8/],
    ['an oversized task', ' '.repeat(5 << 20), /task\.json: .*4 MiB/],
    ['a secret that is not set', WITH_SECRET, /task\.json: secrets\.pin: .*SHOP_PIN is not set/],
    ['an empty secret', WITH_SECRET, /secrets\.pin: .*SHOP_PIN is empty/, { env: { SHOP_PIN: '' } }],
    ['a missing upload', uploading('me.png'), /upload of tasks\/me\.png: No such file/, { file: 'tasks/task.json' }],
    [
      'an output that cannot be written',
      TASK,
      /--output no\/out\.json: No such/,
      { args: ['--output', 'no/out.json'] },
    ],
    ['an output that is the task', TASK, /that is the task file/, { args: ['--output', './task.json'] }],
    ['a browser that is not there', TASK, /\.\/nowhere is not a program/, { args: ['--browser', './nowhere'] }],
  ];

  async function assertRefused(space, task, message, options) {
    const { code, stdout, stderr } = await space.run(task, options);
    assert.match(stderr, message);
    assert.match(stderr, /^error: .*\n$/);
    assert.deepEqual({ code, stdout, runs: space.runs() }, { code: 2, stdout: '', runs: [] });
  }

  for (const [name, ...refusal] of refusals) test(name, (t) => assertRefused(workspace(t), ...refusal));

  test('an oversized upload', (t) => {
    const space = workspace(t);
    fs.writeFileSync(space.at('film.mp4'), Buffer.alloc(33 << 20));
    return assertRefused(space, uploading('film.mp4'), /upload of film\.mp4: .* MiB in all/);
  });

  test('a memory that is not a folder', (t) => {
    const space = workspace(t);
    fs.writeFileSync(space.at('memory'), '');
    return assertRefused(space, TASK, /--memory memory: cannot write there/);
  });
});

describe('the browser', { timeout: 60_000 }, () => {
  test('gets the extra flags, and neither secrets nor keys', async (t) => {
    const space = workspace(t);
    const args = fakeBrowser(space, `env > inherited; printf '%s\\n' "$@" > flags`);
    const env = {
      SHOP_PIN: 'hush-1',
      GEMINI_API_KEY: 'hush-2',
      TZ: 'Europe/Lisbon',
      SUREFOOT_BROWSER_ARGS: '--lang=pt --user-agent="Two words"',
    };
    await space.run(WITH_SECRET, { args, env });

    const inherited = fs.readFileSync(space.at('inherited'), 'utf8');
    assert.ok(inherited.includes('TZ=Europe/Lisbon'));
    assert.ok(!inherited.includes('hush-'));
    const flags = fs.readFileSync(space.at('flags'), 'utf8').trim().split('\n');
    assert.deepEqual(flags.slice(-2), ['--lang=pt', '--user-agent=Two words']);
    assert.equal(flags.includes('--no-sandbox'), process.getuid() === 0);
  });

  test('that fails to start gives a result that quotes it', async (t) => {
    const space = workspace(t);
    const { code, result } = await space.run(TASK, { args: fakeBrowser(space, 'echo "no display" >&2; exit 1') });

    assert.deepEqual({ code, status: result.status }, { code: 1, status: 'error' });
    assert.match(result.reason, /cannot start .*no display/);
    assert.deepEqual(space.temporaryFiles(), []);
  });

  test('that is still starting is ended by Ctrl-C', async (t) => {
    const space = workspace(t);
    const run = space.start(TASK, { args: fakeBrowser(space, 'touch started; sleep 600; exit') });
    await eventually(t, () => fs.existsSync(space.at('started')));
    run.browserPid();
    process.kill(-run.pid, 'SIGINT');
    const { code, result } = await run.ended;

    assert.deepEqual({ code, status: result.status }, { code: 1, status: 'cancelled' });
    assert.deepEqual(space.temporaryFiles(), []);
    await eventually(t, () => space.strayProcesses().length === 0);
  });
});
