// The step-by-step commands, as an agent at a shell would use them.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { eventually, SUREFOOT, workspace } from './support/cli.mjs';
import { site } from './support/sites.mjs';

const LIMIT = { timeout: 180_000 };
const FORM = page(
  `<label>Town <input></label> <label>Password <input type="password"></label> <button id="pay">Pay</button>
  <button id="break">Check</button> <iframe></iframe>
  <div style="position:absolute;left:100px;top:400px;width:300px;height:200px"></div>`,
  `$('#pay').onclick = () => send('/api/pay', $('input').value).then(() => say('Paid for ' + $('input').value));
  $('#break').onclick = () => { say('Checked'); console.error('Bad key', $('[type=password]').value); missing(); };
  let from;
  $('div').onpointerdown = ({ offsetX }) => (from = offsetX);
  $('div').onpointerup = ({ offsetX }) => say('From ' + Math.round(from) + ' to ' + Math.round(offsetX));
  $('iframe').src = new URLSearchParams(location.search).get('frame') ?? 'about:blank';`,
);

function shell(t) {
  // Hooks run in the order of their making, and the session must be closed while its socket is still there.
  t.after(() => sf('close'));
  const space = workspace(t);
  const env = {
    ...process.env,
    HOME: space.at(''),
    TMPDIR: space.at('tmp'),
    SUREFOOT_MEMORY: 'memory',
    KEY: 'hunter2x',
  };
  function sf(...args) {
    const words = args.map((word) => (typeof word === 'string' ? word : JSON.stringify(word)));
    let child;
    const ended = new Promise((resolve) => {
      child = execFile(SUREFOOT, words, { cwd: space.at(''), env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, text: stdout + stderr }),
      );
    });
    return Object.assign(ended, { child });
  }
  async function expect(code, pattern, ...args) {
    const reply = await sf(...args);
    assert.match(reply.text, pattern);
    assert.equal(reply.code, code, reply.text);
    return reply.text;
  }
  return { space, sf, expect };
}

test('a job is done over several commands, pays once, and leaves a macro and no process', LIMIT, async (t) => {
  const [{ origin, ledger }, { space, expect }] = [await site(t, { '/': FORM }), shell(t)];
  await expect(2, /run 'surefoot open URL' first/, 'observe');
  await expect(2, /^error: --files nowhere: not a folder/, 'open', origin, '--files', 'nowhere');
  await expect(0, /textbox "Town"/, 'open', origin, '--patience', '2');
  await expect(1, /other options/, 'open', origin, '--deny', 'pay');
  await expect(2, /write it like/, 'act', 'click Pay');
  await expect(0, /accepted POST/, 'act', { fill: 'Town', value: 'Leeds' }, { click: 'Pay' });
  await expect(1, /may have done that/, 'act', [{ click: 'Pay' }]);
  await expect(0, /Last writes.*step 2 POST \/api\/pay accepted with 200/, 'observe');
  await expect(0, /^At /, 'screenshot', 'shot.png');
  await expect(1, /does not show "Refunded"/, 'finish', '--text', 'Refunded');
  const goal = ['--goal', 'Pay for {{town}}'];
  await expect(0, /^complete.*Saved for run/s, 'finish', '--text', 'Paid for', ...goal, '--param', 'town=Leeds');
  await expect(0, /^$/, 'close');

  assert.equal(fs.readFileSync(space.at('shot.png')).toString('latin1', 1, 4), 'PNG');
  assert.deepEqual([space.strayProcesses(), space.temporaryFiles()], [[], []]);
  await expect(0, /"complete"/, 'run', '--url', origin, ...goal, '--param', 'town=York', '--allow', 'pay');
  assert.deepEqual(
    ledger.map(({ body }) => body),
    ['Leeds', 'York'],
  );
});

test("observe has the console's errors, with no secret and none of another site's", LIMIT, async (t) => {
  const other = await site(t, { '/': page('', `console.error('UNSEEN'); send('/api/logged')`) });
  const [{ origin }, { expect }] = [await site(t, { '/': FORM }), shell(t)];
  await expect(0, /Town/, 'open', `${origin}/?frame=${other.origin}`, '--secret', `key=KEY@${origin}`);
  await eventually(t, () => other.ledger.length);
  await expect(0, /Checked/, 'act', { fill: 'Password', value: '{{key}}' }, { click: 'Check' });

  const errors =
    /Console errors:<page>\nBad key \{\{key\}\}\nUncaught ReferenceError: missing is not defined\n<\/page>/;
  await expect(0, errors, 'observe');
  assert.doesNotMatch(await expect(0, /Town/, 'open', origin), /Console/);
});

test('a client can click at a point, and drag along a path', LIMIT, async (t) => {
  const [{ origin }, { expect }] = [await site(t, { '/': FORM }), shell(t)];
  await expect(0, /Town/, 'open', origin);
  await expect(0, /From 20 to 20/, 'act', { click: '[120,450]' });
  await expect(0, /From 50 to 200/, 'act', { drag: '[150,450]', to: '[200,500 300,500]' });
  await expect(1, /take a point/, 'act', { fill: '[120,450]', value: 'x' });
});

test('a command that is stopped takes no further step', LIMIT, async (t) => {
  let answer;
  const routes = { '/': FORM, '/api/pay': () => new Promise((resolve) => (answer = resolve)) };
  const [{ origin }, { sf, expect }] = [await site(t, routes), shell(t)];
  await expect(0, /Town/, 'open', origin);
  const act = sf('act', { click: 'Pay' }, { click: 'Check' });
  await eventually(t, () => answer);
  act.child.kill('SIGINT');
  await act;
  await expect(0, /Town/, 'observe');
  answer({});

  assert.doesNotMatch(await expect(0, /Town/, 'observe'), /Checked/);
  await expect(1, /may have done that/, 'act', { click: 'Pay' });
});
