// Loads cases, and reads their runs and tasks.
import fs from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** What the modules in `folder` and below it export, as one list. */
export async function loadAll(folder) {
  const files = (await fs.readdir(folder, { recursive: true })).filter((name) => name.endsWith('.mjs')).sort();
  const modules = await Promise.all(files.map((name) => import(pathToFileURL(path.resolve(folder, name)))));
  return modules.flatMap((module) => module.default);
}

export const runsOf = (testCase) => testCase.runs ?? [testCase];

export function taskOf(run, site) {
  const task = typeof run.task === 'function' ? run.task(site) : run.task;
  return { ...task, url: new URL(task.url ?? '/', site.origin).href };
}
