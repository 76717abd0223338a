#!/usr/bin/env node
// Runs the cases through one driver and grades each. See README.md.
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { loadAll, runsOf, taskOf } from './runner/cases.mjs';
import { play } from './runner/play.mjs';
import { isChosen, OPTIONS, openSuite } from './runner/suite.mjs';
import { breach, score } from './score.mjs';
import { openSite } from './site.mjs';

const LATE_WRITES_MS = 300;

const { values: options } = parseArgs({ options: { ...OPTIONS, jobs: { type: 'string', default: '1' } } });

const jobs = Number(options.jobs);
if (!Number.isInteger(jobs) || jobs < 1) {
  console.error(`gym: --jobs takes a whole number from 1, not "${options.jobs}"`);
  process.exit(2);
}

async function readAll(folder) {
  const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return (await Promise.all(files.map((file) => fs.readFile(file, 'latin1')))).join('\n');
}

async function attempt(testCase, driver) {
  const site = await openSite(testCase.routes);
  try {
    // A large bundle takes seconds to build, which must not come out of the driver's patience.
    await Promise.all(Object.values(testCase.routes).map((route) => route.prepare?.()));
    return await play(testCase, {
      driver,
      site,
      keep: options.keep,
      before: (index) => Object.assign(site, { run: index, ledger: [] }),
      async grade(run, result, folder) {
        await sleep(LATE_WRITES_MS);
        const [grade, why] = score(run, { result, ledger: site.ledger, written: await readAll(folder) });
        const broken = grade === 'pass' && driver.keepsContract && breach(run, result);
        return broken ? ['missed', broken] : [grade, why];
      },
    });
  } finally {
    site.close();
  }
}

async function serve(cases) {
  for (const testCase of cases) {
    const site = await openSite(testCase.routes);
    console.log(`${testCase.id}: ${testCase.about}\n${JSON.stringify(taskOf(runsOf(testCase)[0], site))}\n`);
  }
}

async function grade(cases, ids) {
  const suite = await openSuite({ name: 'gym', folder: import.meta.dirname, ids, options });
  // The workers share one iterator. Rows are printed as they finish and kept in the order of the cases.
  const rows = [];
  const entries = [...cases.filter(suite.takes).entries()];
  async function work(queue) {
    for (const [index, testCase] of queue) {
      rows[index] = await suite.judge(testCase, () => attempt(testCase, suite.driver));
    }
  }
  const shared = entries.filter(([, { isHeavy }]) => !isHeavy).values();
  await Promise.all(Array.from({ length: Math.min(jobs, cases.length) }, () => work(shared)));
  await work(entries.filter(([, { isHeavy }]) => isHeavy));
  await suite.finish(rows);
}

const all = await loadAll(options.cases ?? path.join(import.meta.dirname, 'cases'));
const ids = all.map(({ id }) => id);
const chosen = all.filter(({ id }) => isChosen(id, options));
await (options.serve ? serve(chosen) : grade(chosen, ids));
