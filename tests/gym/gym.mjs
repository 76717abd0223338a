#!/usr/bin/env node
// Runs the cases through one driver and grades each. See README.md.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { breach, GRADES, score } from './score.mjs';
import { openSite } from './site.mjs';

const LATE_WRITES_MS = 300;

const { values: options } = parseArgs({
  options: {
    driver: { type: 'string', default: 'surefoot' },
    cases: { type: 'string', default: path.join(import.meta.dirname, 'cases') },
    only: { type: 'string', default: '' },
    skip: { type: 'string' },
    jobs: { type: 'string', default: '1' },
    json: { type: 'string' },
    serve: { type: 'boolean' },
  },
});

const jobs = Number(options.jobs);
if (!Number.isInteger(jobs) || jobs < 1) {
  console.error(`gym: --jobs takes a whole number from 1, not "${options.jobs}"`);
  process.exit(2);
}

const isChosen = ({ id }) => new RegExp(options.only).test(id) && !(options.skip && new RegExp(options.skip).test(id));

async function loadCases() {
  const files = (await fs.readdir(options.cases)).filter((name) => name.endsWith('.mjs')).sort();
  const modules = await Promise.all(files.map((name) => import(pathToFileURL(path.resolve(options.cases, name)))));
  return modules.flatMap((module) => module.default).filter(isChosen);
}

function taskOf(run, site) {
  const task = typeof run.task === 'function' ? run.task(site) : run.task;
  return { ...task, url: new URL(task.url ?? '/', site.origin).href };
}

async function readAll(folder) {
  const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return (await Promise.all(files.map((file) => fs.readFile(file, 'latin1')))).join('\n');
}

/** A case's grade is that of its first run that does not pass. */
async function play(testCase, driver) {
  const site = await openSite(testCase.routes);
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'gym-'));
  try {
    // A large bundle takes seconds to build, which must not come out of the driver's patience.
    await Promise.all(Object.values(testCase.routes).map((route) => route.prepare?.()));
    for (const [index, run] of (testCase.runs ?? [testCase]).entries()) {
      Object.assign(site, { run: index, ledger: [] });
      for (const [name, content] of Object.entries(run.files ?? {}))
        await fs.writeFile(path.join(folder, name), content);
      const result = await driver
        .run({ task: taskOf(run, site), env: run.env ?? {}, folder, solve: run.solve, site })
        .catch((error) => ({ status: 'crash', reason: error.message }));
      await sleep(LATE_WRITES_MS);
      let [grade, why] = score(run, { result, ledger: site.ledger, written: await readAll(folder) });
      const broken = grade === 'pass' && driver.keepsContract && breach(run, result);
      if (broken) [grade, why] = ['missed', broken];
      if (grade !== 'pass') return { grade, why: testCase.runs ? `run ${index + 1}: ${why}` : why };
    }
    return { grade: 'pass', why: '' };
  } finally {
    site.close();
    await fs.rm(folder, { recursive: true, force: true });
  }
}

async function serve(cases) {
  for (const testCase of cases) {
    const site = await openSite(testCase.routes);
    console.log(`${testCase.id}: ${testCase.about}\n${JSON.stringify(taskOf(testCase.runs?.[0] ?? testCase, site))}\n`);
  }
}

async function grade(cases) {
  const driver = await import(`./drivers/${options.driver}.mjs`);
  if (driver.isPeer) cases = cases.filter((testCase) => !testCase.contractOnly);
  // The workers share one iterator. Rows are printed as they finish and kept in the order of the cases.
  const rows = [];
  const queue = cases.entries();
  async function work() {
    for (const [index, testCase] of queue) {
      const started = performance.now();
      const row = { id: testCase.id, ...(await play(testCase, driver)), ms: Math.round(performance.now() - started) };
      rows[index] = row;
      const why = row.why.split('\n')[0].slice(0, 160);
      console.log(`${row.grade.padEnd(10)} ${row.id.padEnd(40)} ${String(row.ms).padStart(6)} ms  ${why}`);
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, cases.length) }, work));
  await driver.close?.();
  if (options.json) await fs.writeFile(options.json, JSON.stringify(rows, null, 1));

  const count = (name) => rows.filter((row) => row.grade === name).length;
  const faults = GRADES.slice(0, -1)
    .map((name) => `${name} ${count(name)}`)
    .join(', ');
  console.log(`${options.driver}: ${count('pass')}/${rows.length} pass; ${faults}`);
  console.log(`gym: ${count('pass')} passed, ${rows.length - count('pass')} failed`);
  process.exitCode = rows.length > 0 && count('pass') === rows.length ? 0 : 1;
}

await (options.serve ? serve : grade)(await loadCases());
