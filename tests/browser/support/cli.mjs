// Runs the command line ($SUREFOOT) in a folder of its own, and shows what it leaves behind.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const SUREFOOT = process.env.SUREFOOT ?? path.resolve(import.meta.dirname, '../../../target/debug/surefoot');

/** Waits until `isTrue()`. The test's own timeout bounds it. */
export async function eventually(t, isTrue) {
  while (!isTrue()) await sleep(50, undefined, { signal: t.signal });
}

export function processes() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,pgid=,stat=,rss=,args='], { encoding: 'utf8' });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(\d+) +(.*)$/gm)];
  const living = rows.filter((row) => !row[4].startsWith('Z'));
  return living.map(([, pid, parent, group, , kib, command]) => ({
    pid: +pid,
    parent: +parent,
    group: +group,
    kib: +kib,
    command,
  }));
}

/** A folder that lasts as long as the test `t`. */
export function workspace(t) {
  // Not os.tmpdir(): the CLI passes over a TMPDIR that is too long for Chromium.
  const folder = fs.mkdtempSync('/tmp/surefoot-test-');
  const at = (name) => path.join(folder, name);
  fs.mkdirSync(at('tmp'));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  let browserGroup;
  let [memory, runsFolder, ownData] = ['memory', 'memory/runs', {}];
  const runs = () => (fs.existsSync(at(runsFolder)) ? fs.readdirSync(at(runsFolder)) : []);
  const runFile = (name) => at(path.join(runsFolder, runs().sort().at(-1), name));
  const options = () => ({ cwd: folder, env: { ...process.env, ...ownData }, encoding: 'utf8' });

  /** `task` is an object, or the file's content. */
  function start(task, { command = 'run', args = [], env = {}, file = 'task.json' } = {}) {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(file), typeof task === 'string' || Buffer.isBuffer(task) ? task : JSON.stringify(task));
    const child = spawn(SUREFOOT, [command, '--task', file, '--memory', memory, ...args], {
      cwd: folder,
      env: { ...process.env, TMPDIR: at('tmp'), ...ownData, ...env },
      // A group of its own, as in a terminal, so that Ctrl-C can be sent to the whole of it.
      detached: true,
    });
    t.after(() => child.kill('SIGKILL'));
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    return {
      pid: child.pid,
      stderr: child.stderr,
      ended: ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr, result: stdout && JSON.parse(stdout) })),
      browserPid() {
        const isBrowser = ({ parent, command }) => parent === child.pid && command.includes('--remote-debugging-pipe');
        browserGroup = processes().find(isBrowser).pid;
        return browserGroup;
      },
    };
  }

  return {
    at,
    start,
    run: (task, options) => start(task, options).ended,
    macros: (...args) => execFileSync(SUREFOOT, ['macros', ...args, '--memory', memory], options()),
    /** Any other command. Gives its standard output. */
    cli: async (...args) => (await promisify(execFile)(SUREFOOT, [...args, '--memory', memory], options())).stdout,
    /** From now on, Redis is the store. */
    useRedis(url) {
      [memory, ownData] = [url, { XDG_DATA_HOME: at('data') }];
      runsFolder = `data/surefoot/redis/${new URL(url).host.replace(':', '-')}-0/runs`;
    },
    runs,
    runFile,
    saved: () => JSON.parse(fs.readFileSync(runFile('result.json'), 'utf8')),
    history: () => fs.readFileSync(runFile('action_history.jsonl'), 'utf8').split('\n').slice(0, -1).map(JSON.parse),
    temporaryFiles: () => fs.readdirSync(at('tmp')),
    strayProcesses: () =>
      processes().filter(({ group, command }) => group === browserGroup || command.includes(at('tmp'))),
  };
}
