// Times each job on the real applications beside its hand-written Playwright script. It takes the options of apps.mjs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'speed-'));

/** By id, the milliseconds of each job that passed, from the first request to the result. */
function timesOf(driver) {
  const file = path.join(folder, `${driver}.json`);
  const args = ['--driver', driver, '--json', file, '--skip', '/chore-', ...process.argv.slice(2)];
  spawnSync(process.execPath, [path.join(import.meta.dirname, '../apps/apps.mjs'), ...args], {
    stdio: ['ignore', 2, 2],
  });
  const passed = JSON.parse(fs.readFileSync(file, 'utf8')).filter(({ grade }) => grade === 'pass');
  return new Map(passed.map(({ id, workMs }) => [id, workMs]));
}

const [scripts, own] = [timesOf('oracle'), timesOf('surefoot')];
fs.rmSync(folder, { recursive: true });
const rows = [...own.keys()]
  .filter((id) => scripts.has(id))
  .map((id) => ({
    id,
    surefoot: own.get(id),
    playwright: scripts.get(id),
    times: +(own.get(id) / scripts.get(id)).toFixed(2),
  }))
  .sort((one, other) => one.times - other.times);
console.table(rows);
const [median, over] = [rows[rows.length >> 1].times, rows.filter(({ times }) => times > 2).length];
console.log(
  `${rows.length} jobs: the median takes ${median} times as long, the worst ${rows.at(-1).times}; ${over} take over 2.`,
);
