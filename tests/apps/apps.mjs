#!/usr/bin/env node
// Runs tasks on real web applications, each graded by the application's own database or API. See README.md.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { loadAll } from '../gym/runner/cases.mjs';
import { play } from '../gym/runner/play.mjs';
import { isChosen, OPTIONS, openSuite } from '../gym/runner/suite.mjs';
import { install } from './install.mjs';
import { score } from './score.mjs';
import { openSite } from './site.mjs';

const LIMIT_MS = 180_000;
const LATE_WRITES_MS = 500;

const { values: options } = parseArgs({ options: { ...OPTIONS, install: { type: 'boolean' } } });

async function attempt(testCase, site, driver) {
  await testCase.prepare?.(site);
  return play(testCase, {
    driver: testCase.drive ? { run: testCase.drive } : driver,
    site,
    keep: options.keep,
    limitMs: LIMIT_MS,
    async grade(run, result, folder) {
      await sleep(LATE_WRITES_MS);
      try {
        return score(run, result, await run.check(site, { result, folder }), driver);
      } catch (error) {
        return ['crash', `the check failed: ${error.message}`];
      }
    },
  });
}

async function grade(apps, ids) {
  const suite = await openSuite({ name: 'apps', folder: import.meta.dirname, ids, options });
  const rows = [];
  for (const app of apps.filter(({ cases }) => cases.some(suite.takes))) {
    let site = await openSite(app);
    for (const testCase of app.cases.filter(suite.takes)) {
      const row = await suite.judge(testCase, async (isRetry) => {
        // The first attempt may have stored some of the result.
        if (isRetry) {
          site.close();
          site = await openSite(app);
        }
        return attempt(testCase, site, suite.driver);
      });
      rows.push(row);
    }
    site.close();
  }
  await suite.finish(rows);
}

async function serve(apps) {
  for (const app of apps) {
    const site = await openSite(app);
    console.log(`${app.name} is at ${site.origin}, with its data in ${site.state}; process ${process.pid}`);
  }
}

const all = await loadAll(options.cases ?? path.join(import.meta.dirname, 'cases'));
const ids = all.flatMap(({ cases = [] }) => cases.map(({ id }) => id));
// An application with no cases yet answers to `name/`.
const chosen = all
  .map((app) => ({ ...app, cases: (app.cases ?? []).filter(({ id }) => isChosen(id, options)) }))
  .filter((app) => app.cases.length || isChosen(`${app.name}/`, options));

// Exiting stops the servers; a bare signal would not.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
try {
  for (const app of chosen) await install(app);
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
if (!options.install) await (options.serve ? serve(chosen) : grade(chosen, ids));
