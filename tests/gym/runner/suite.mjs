// One run of a suite: its driver, its known failures, second attempts and the exit status.
import fs from 'node:fs/promises';
import path from 'node:path';
import { printRow, printSummary } from './report.mjs';
import { countValues } from './values.mjs';
import { tally, verdictOf } from './verdict.mjs';

/** For `parseArgs`: the options that every suite takes. */
export const OPTIONS = {
  driver: { type: 'string', default: 'surefoot' },
  cases: { type: 'string' },
  only: { type: 'string', default: '' },
  skip: { type: 'string' },
  json: { type: 'string' },
  keep: { type: 'string' },
  serve: { type: 'boolean' },
};

export const isChosen = (id, { only, skip }) => new RegExp(only).test(id) && !(skip && new RegExp(skip).test(id));

/** `folder` holds the suite's known failures. `ids` are those of all its cases, chosen or not. */
export async function openSuite({ name, folder, ids, options }) {
  const driver = await import(`../drivers/${options.driver}.mjs`);
  const isSurefoot = options.driver === 'surefoot';
  // The list speaks of the suite's own cases, and not of those in another folder.
  const hasList = isSurefoot && !options.cases;
  const known = hasList ? JSON.parse(await fs.readFile(path.join(folder, 'known-failures.json'), 'utf8')) : {};

  /** Prints and returns the case's row. `attempt(isRetry)` plays it once. */
  async function judge({ id }, attempt) {
    const attempts = [];
    let verdict;
    do {
      const started = performance.now();
      attempts.push({ ...(await attempt(attempts.length > 0)), ms: Math.round(performance.now() - started) });
      const grades = attempts.map(({ grade }) => grade);
      verdict = verdictOf(grades, { isKnown: id in known, mayRetry: isSurefoot });
    } while (verdict === 'again');

    const { grade, ms, workMs } = attempts.at(-1);
    const { why } = verdict === 'flaky' ? attempts[0] : attempts.at(-1);
    const values = countValues(attempts.flatMap(({ writes }) => writes));
    const row = { id, grade, verdict, why, ms, workMs, values };
    printRow(row);
    return row;
  }

  async function finish(rows) {
    await driver.close?.();
    if (options.json) await fs.writeFile(options.json, JSON.stringify(rows, null, 1));
    const strays = Object.keys(known).filter((id) => !ids.includes(id));
    const verdicts = rows.map(({ verdict }) => verdict);
    const totals = tally(verdicts, strays);
    printSummary({ name, driver: options.driver, rows, strays, totals });
    process.exitCode = totals.isOk ? 0 : 1;
  }

  const takes = driver.takes ?? ((testCase) => !(driver.isPeer && testCase.contractOnly));
  return { driver, takes, judge, finish };
}
