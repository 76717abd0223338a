// Makes one attempt at a case.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { runsOf, taskOf } from './cases.mjs';

/**
 * A case's grade is that of its first run that does not pass. `grade(run, result, folder)` returns `[grade, why]`.
 * `before(index)` precedes each run. With `keep`, the case's folder is made there and stays.
 */
export async function play(testCase, { driver, site, keep, limitMs, before, grade }) {
  const parent = path.resolve(keep ?? os.tmpdir());
  await fs.mkdir(parent, { recursive: true });
  const folder = await fs.mkdtemp(path.join(parent, `${testCase.id.replaceAll('/', '-')}-`));
  const writes = [];
  let workMs = 0;
  try {
    for (const [index, run] of runsOf(testCase).entries()) {
      before?.(index);
      for (const [name, content] of Object.entries(run.files ?? {})) {
        await fs.writeFile(path.join(folder, name), content);
      }
      const started = performance.now();
      const result = await driver
        .run({
          id: testCase.id,
          task: taskOf(run, site),
          env: run.env ?? {},
          args: run.args,
          folder,
          solve: run.solve,
          site,
          limitMs,
        })
        .catch((error) => ({ status: 'crash', reason: error.message }));
      workMs += result.elapsed_ms ?? Math.round(performance.now() - started);
      writes.push(...(result.writes ?? []));
      const [given, why] = await grade(run, result, folder);
      if (given !== 'pass') return { grade: given, why: testCase.runs ? `run ${index + 1}: ${why}` : why, writes };
    }
    return { grade: 'pass', why: '', workMs, writes };
  } finally {
    if (!keep) await fs.rm(folder, { recursive: true, force: true });
  }
}
