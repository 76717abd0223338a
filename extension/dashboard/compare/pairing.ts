// Which two runs are worth comparing. `runs` has the newest first.

import type { RunRecord } from '../../generated/protocol';
import { siteOf } from '../../popup/tab';
import { isWarm } from '../wording';

/** The earlier first. */
export type Pair = [RunRecord, RunRecord];

/** With a run of the same task: the cold one that taught a warm run, the warm one after a cold run, or else any. */
export function pairWith(run: RunRecord, runs: RunRecord[]): Pair | undefined {
  const isSameTask = (other: RunRecord): boolean =>
    other.goal === run.goal && (run.goal ? siteOf(other.url) === siteOf(run.url) : other.url === run.url);
  const isAlike = (other: RunRecord): boolean => other.report.driver === run.report.driver;
  const others = runs.filter((other) => other.id !== run.id && isSameTask(other) && isAlike(other));
  const earlier = others.filter((other) => other.started_at <= run.started_at);
  const later = others.filter((other) => other.started_at > run.started_at).reverse();
  const taught = (other: RunRecord): boolean => !isWarm(other) && other.report.status === 'complete';
  const partner = (isWarm(run) ? earlier.find(taught) : later.find(isWarm)) ?? earlier[0] ?? later[0];
  return partner && (earlier.includes(partner) ? [partner, run] : [run, partner]);
}

/** The latest warm run against its cold one, or failing that the two latest runs. */
export function latestPair(all: RunRecord[]): Pair | undefined {
  const runs = all.filter((run) => run.report.driver !== 'fixture');
  const [latest, before] = runs;
  const chosen = runs.find(isWarm) ?? latest;
  return (chosen && pairWith(chosen, runs)) ?? (latest && before && [before, latest]);
}
