// The product with a model ($SUREFOOT_MODEL), which gets an application's job as a goal: no steps and no evidence.
import fs from 'node:fs';
import { run as runTask } from './surefoot.mjs';

const GOALS = JSON.parse(fs.readFileSync(new URL('../../apps/goals.json', import.meta.url), 'utf8'));
/** A model behind a relay may take its time. */
const LIMIT_MS = 1_800_000;

export const keepsContract = true;
export const takes = ({ id }) => id in GOALS;

export function run({ id, task: { url, secrets, steps }, ...rest }) {
  const files = steps.flatMap(({ file }) => file ?? []);
  const task = { url, secrets, files, goal: GOALS[id], allow: ['send', 'delete'] };
  return runTask({ ...rest, task, args: ['--no-judge'], limitMs: LIMIT_MS });
}
