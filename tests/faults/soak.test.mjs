// `make test-soak`: long work keeps memory flat, and runs side by side lose no update.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, processes, workspace } from '../browser/support/cli.mjs';
import { connect } from '../browser/support/mcp.mjs';
import { assertStatus } from '../browser/support/shop.mjs';
import { site } from '../browser/support/sites.mjs';
import { page } from '../gym/kit.mjs';
import { DEBUGGABLE, devtools } from './devtools.mjs';
import { redis } from './redis.mjs';

const [STEPS, RUNS] = [Number(process.env.STEPS ?? 1000), Number(process.env.RUNS ?? 200)];
const SAMPLES = 5;
/** From the first sample, by when each process has warmed up, to the last. */
const MOST_GROWTH_MIB = 32;

const COUNTER = page(
  '<h1>Tally</h1><button>Count</button>',
  `let count = 0;
  $('button').onclick = async () => { await send('/api/count', { count: ++count }); say('Counted ' + count + ' sheep'); };`,
);

/** Resident MiB of each part, once the browser has collected its garbage. */
async function weigher(t, space, cli, origin) {
  const browser = await devtools(t, space);
  return async () => {
    for (const part of ['worker.js', 'bridge.html', origin])
      await (await browser.attach(part))('HeapProfiler.collectGarbage');
    const all = processes();
    const leader = all.find(({ parent, command }) => parent === cli && command.includes('--remote-debugging-pipe'));
    const renderers = all.filter(({ group, command }) => group === leader.pid && command.includes('--type=renderer'));
    const isExtension = ({ command }) => command.includes('--extension-process');
    const mib = (rows) => Math.round(rows.reduce((sum, { kib }) => sum + kib, 0) / 1024);
    return {
      cli: mib(all.filter(({ pid }) => pid === cli)),
      worker: mib(renderers.filter(isExtension)),
      page: mib(renderers.filter((row) => !isExtension(row))),
    };
  };
}

function assertFlat(samples) {
  console.table(samples);
  assert.equal(samples.length, SAMPLES);
  for (const part of ['cli', 'worker', 'page']) {
    const [first, last] = [samples[0][part], samples.at(-1)[part]];
    assert.ok(first > 0 && last - first <= MOST_GROWTH_MIB, `the ${part} went from ${first} to ${last} MiB`);
  }
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

test(`a run of ${STEPS} steps, each a write, keeps memory flat`, async (t) => {
  const [space, samples, times] = [workspace(t), [], []];
  const shop = await site(t, {
    '/': COUNTER,
    async '/api/count'({ body: { count } }) {
      times.push(performance.now());
      if (count % (STEPS / SAMPLES) === 0) {
        const gaps = times.splice(0).map((time, index, all) => time - all[index - 1]);
        samples.push({ step: count, ...(await (await weigh)()), 'ms a step': Math.round(median(gaps.slice(1))) });
      }
      return {};
    },
  });
  const steps = Array(STEPS).fill({ click: 'Count' });
  const task = { url: shop.origin, steps, budget: STEPS + 1, expect: { text: `Counted ${STEPS} sheep` } };
  const run = space.start(task, { env: DEBUGGABLE });
  const weigh = weigher(t, space, run.pid, shop.origin);

  const { result } = await run.ended;
  assertStatus({ ...result, trace: result.trace.slice(-3) }, 'complete');
  assert.deepEqual([shop.ledger.length, result.trace.length, space.history().length], [STEPS, STEPS, STEPS]);
  assertFlat(samples);
});

test(`${RUNS} runs in one browser keep memory flat`, async (t) => {
  const [space, shop, samples, times] = [workspace(t), await site(t, { '/': COUNTER }), [], []];
  const mcp = await connect(['--memory', space.at('memory')], { ...DEBUGGABLE, TMPDIR: space.at('tmp') });
  t.after(mcp.close);
  const weigh = weigher(t, space, mcp.pid, shop.origin);
  for (let run = 1; run <= RUNS; run++) {
    const began = performance.now();
    await mcp.call('open', { url: shop.origin });
    await mcp.act({ click: 'Count' });
    assert.match((await mcp.call('finish', { expect: { text: 'Counted 1 sheep' } })).text, /^complete/);
    times.push(performance.now() - began);
    if (run % (RUNS / SAMPLES) === 0) {
      samples.push({ run, ...(await (await weigh)()), 'ms a run': Math.round(median(times.splice(0))) });
    }
  }
  assert.deepEqual([shop.ledger.length, space.runs().length], [RUNS, RUNS]);
  assertFlat(samples);
});

for (const store of ['SQLite', 'Redis']) {
  test(`eight runs at once on one ${store} store lose no update`, async (t) => {
    const space = workspace(t);
    if (store === 'Redis') space.useRedis((await redis(t, space)).url);
    const shop = await site(t, {
      '/': COUNTER,
      // The eight are held until all have written, so that they come to the store together.
      async '/api/count'() {
        await eventually(t, () => shop.ledger.length === 1 || shop.ledger.length === 9);
        return {};
      },
    });
    const goal = { url: shop.origin, goal: 'Count a sheep', expect: { text: 'Counted 1 sheep' }, patience: 300 };
    assertStatus((await space.run({ ...goal, steps: [{ click: 'Count' }] })).result, 'complete');

    const eight = Array.from({ length: 8 }, (_, index) => space.run(goal, { file: `task-${index}.json` }));
    for (const { result } of await Promise.all(eight)) assertStatus(result, 'complete');
    const { macros } = JSON.parse(await space.cli('macros', 'export'));
    assert.deepEqual(
      macros.map(({ successes }) => successes),
      [9],
    );
    assert.equal((await space.cli('runs', 'list')).match(/ complete /g).length, 9);
  });
}
