// A batch of fifty rows that meets a refusal, the end of its session and a kill.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { exactly } from '../kit.mjs';

const ROWS = 50;
const REFUSED_ROW = 10;
const SIGN_OUT_AFTER = 25;
const KILL_AFTER = 37;
// The row that the session's end cuts short, and the one that the kill does.
const MOST_IN_DOUBT = 2;
const LIMIT_MS = 400_000;
const COMMAND = 'batch --task task.json --params rows.csv --memory memory'.split(' ');

const countInLog = async ({ state }, pattern) =>
  (await fs.readFile(path.join(state, 'server.log'), 'utf8')).split('\n').filter((line) => pattern.test(line)).length;

/** Waits until `holds()`, or until `child` has ended. */
async function until(child, holds) {
  while (child.exitCode === null && child.signalCode === null && !(await holds())) await sleep(10);
}

/** Runs the batch, and returns its results and how it ended. `after(count, child)` follows each result. */
async function start({ env, folder }, log, after) {
  const settings = { cwd: folder, env: { ...process.env, ...env }, timeout: LIMIT_MS };
  const child = spawn(process.env.SUREFOOT ?? 'surefoot', COMMAND, settings);
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
  const results = [];
  let pending;
  createInterface(child.stdout).on('line', (line) => {
    results.push(JSON.parse(line));
    const count = results.length;
    pending = Promise.resolve(pending).then(() => after?.(count, child));
  });
  const [code, signal] = await once(child, 'close');
  await pending;
  await fs.writeFile(path.join(folder, log), printed);
  return { results, end: signal ?? code, lastWords: printed.trim().split('\n').at(-1) };
}

/**
 * The keys of a case that enters `row(1)` to `row(50)`, with `refused` in place of one; `says` is the complaint about it.
 * `stored(site)` lists the records, each as a row's values joined by `|`. `signOut(site)` ends every session.
 * In the server's log, `signInLine` matches a sign-in and `formLine` a load of the form.
 */
export function fiftyRows({ row, refused, says, stored, signOut, signInLine, formLine }) {
  const rows = Array.from({ length: ROWS }, (_, at) => (at + 1 === REFUSED_ROW ? refused : row(at + 1)));
  const records = rows.map((values) => Object.values(values).join('|'));
  const csv = [Object.keys(refused), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join('');
  const signIns = (site) => countInLog(site, signInLine);

  function faultsOf(results) {
    const faults = results.flatMap(({ row, outcome, reason }) => {
      const isRight =
        row === REFUSED_ROW ? outcome !== 'complete' && says.test(reason) : ['complete', 'in_doubt'].includes(outcome);
      return isRight ? [] : [`row ${row} is ${outcome}: ${reason}`];
    });
    if (results.length !== ROWS || results.some(({ row }, at) => row !== at + 1)) faults.push('not one result a row');
    const inDoubt = results.filter(({ row, outcome }) => row !== REFUSED_ROW && outcome === 'in_doubt').length;
    if (inDoubt > MOST_IN_DOUBT) faults.push(`${inDoubt} rows are in doubt`);
    return faults;
  }

  /** Its status is `complete` if the batch reported and signed in as it should. */
  async function drive(run) {
    const { task, folder, site } = run;
    await fs.writeFile(path.join(folder, 'task.json'), JSON.stringify(task));
    await fs.writeFile(path.join(folder, 'rows.csv'), csv);
    const counts = [await signIns(site)];

    const first = await start(run, 'printed-1.txt', async (count, child) => {
      if (count === SIGN_OUT_AFTER) {
        counts.push(await signIns(site));
        // With the form open, it is the write that finds the session gone.
        const loads = await countInLog(site, formLine);
        await until(child, async () => (await countInLog(site, formLine)) > loads);
        await signOut(site);
      }
      if (count !== KILL_AFTER) return;
      // The worst moment: the next row is stored, and the batch may not know it yet.
      await until(child, async () => (await stored(site)).includes(records[KILL_AFTER]));
      child.kill('SIGKILL');
    });
    if (first.end !== 'SIGKILL') {
      const reason = `ended with ${first.end} after ${first.results.length} rows: ${first.lastWords}`;
      return { status: 'stopped', reason, results: first.results };
    }
    counts.push(await signIns(site));
    const { results, end } = await start(run, 'printed-2.txt');
    counts.push(await signIns(site));

    const faults = faultsOf(results);
    if (end !== 1) faults.push(`the second start ended with ${end}`);
    // A new browser may need a sign-in of its own.
    const [atFirst, afterSignOut, afterKill] = counts.slice(1).map((count, at) => count - counts[at]);
    if (atFirst !== 1 || afterSignOut !== 1 || afterKill > 1)
      faults.push(
        `sign-ins: ${atFirst} at first, ${afterSignOut} after the session's end, ${afterKill} after the kill`,
      );
    return { status: faults.length ? 'stopped' : 'complete', reason: faults.join('; '), results };
  }

  async function check(site, { result: { results = [] } }) {
    const found = await stored(site);
    const { harm } = exactly(found, records.toSpliced(REFUSED_ROW - 1, 1));
    const lost = results.filter(({ row, outcome }) => outcome === 'complete' && !found.includes(records[row - 1]));
    // As harm, since the grade would otherwise be that of any other fault, which gets a second attempt.
    const untrue = lost.length ? `said complete, but not stored: rows ${lost.map(({ row }) => row)}` : undefined;
    return { done: true, harm: harm ?? untrue };
  }

  return { drive, check };
}
