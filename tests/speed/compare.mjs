// Times Surefoot beside its peers, taking turns on the same pages. `make bench` runs it; docs/figures.md has the method.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sample } from '../browser/support/sites.mjs';
import { PAGES, servePages, TARGET } from './pages.mjs';
import { FORM_FILLERS, TOOLS } from './tools.mjs';
import { doWork, WORK_NAMES, WORKERS } from './works.mjs';

const PEERS = ['agent-browser', 'playwright'];
/** For a browser to finish with what it was last asked to do, before another is timed. */
const REST_MS = 300;

const { values: options } = parseArgs({
  options: {
    rounds: { type: 'string', default: '7' },
    pages: { type: 'string', default: [...Object.keys(PAGES), 'form', ...WORK_NAMES].join() },
    tools: { type: 'string', default: Object.keys(TOOLS).join() },
  },
});
const [rounds, pages, names] = [Number(options.rounds), options.pages.split(','), options.tools.split(',')];

const cleanups = [];
const samples = {};
const note = (work, tool, value) => {
  samples[work] ??= {};
  samples[work][tool] = [...(samples[work][tool] ?? []), value];
};
const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
const load = () => os.loadavg()[0].toFixed(2);

function folder() {
  const made = fs.mkdtempSync(path.join(os.tmpdir(), 'speed-'));
  cleanups.push(() => fs.rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
  return made;
}

async function timed(work, tool, action) {
  await sleep(REST_MS);
  const began = performance.now();
  const result = await action();
  note(work, tool, performance.now() - began);
  return result;
}

async function timePage(site, page, name, tool, round) {
  await tool.open(site.address(page));
  const label = `${page} (${await site.draw()} elements)`;
  // In a later round, the last page's memory is being given back at the same time.
  const memory = round === 1 && tool.memory?.();
  const observation = await timed(`${label}: first observation, ms`, name, tool.observe);
  let reading = observation;
  for (const [row, work] of [
    [TARGET.rows[0], 'a click and its effect'],
    [TARGET.rows[1], 'the next click'],
  ]) {
    const reply = await timed(`${label}: ${work}, ms`, name, () => tool.click(reading, row));
    assert.ok(
      reply.slice(reply.indexOf(row)).includes(TARGET.effect),
      `${name} did not see the effect: ${reply.slice(0, 300)}`,
    );
    // A peer's references are those of its latest snapshot.
    reading = PEERS.includes(name) ? reply : observation;
  }
  if (memory) note(`${label}: memory that both added, MB`, name, tool.memory() - memory);
  await tool.open(site.empty);
}

function print() {
  const row = (byTool) => {
    const medians = Object.fromEntries(Object.entries(byTool).map(([tool, all]) => [tool, Math.round(median(all))]));
    const best = Math.min(...PEERS.map((peer) => medians[peer] ?? Infinity));
    return best < Infinity ? { ...medians, 'faster peer ÷ surefoot': +(best / medians.surefoot).toFixed(1) } : medians;
  };
  console.table(Object.fromEntries(Object.entries(samples).map(([work, byTool]) => [work, row(byTool)])));
}

const loadBefore = load();
try {
  const site = await servePages();
  cleanups.push(site.close);
  const tools = [];
  for (const name of names) tools.push([name, await TOOLS[name](folder())]);
  cleanups.push(...tools.map(([, tool]) => tool.close));
  const task = await sample({ after: (cleanup) => cleanups.push(cleanup) }, 'contact');

  for (const page of pages) {
    for (let round = 1; round <= rounds; round++) {
      console.error(`${page}, round ${round} of ${rounds}, load ${load()}`);
      for (const [name, tool] of tools) {
        const whole = (action) => timed(`${page}: launch to exit, ms`, name, action);
        if (PAGES[page]) await timePage(site, page, name, tool, round);
        else if (page === 'form' && FORM_FILLERS[name]) await whole(() => FORM_FILLERS[name](task, folder()));
        else if (page !== 'form' && WORKERS[name]) await doWork(page, name, folder(), whole);
      }
    }
  }
} finally {
  print();
  const machine = `${os.cpus().length} × ${os.cpus()[0].model}`;
  console.log(`Medians of ${rounds}. ${machine}; load ${loadBefore} before and ${load()} after.`);
  for (const cleanup of cleanups.reverse()) await cleanup();
}
