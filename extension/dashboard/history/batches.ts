import type { RunRecord } from '../../generated/protocol';

/** A run, or all the runs of a batch. */
export type Line = RunRecord | [RunRecord, ...RunRecord[]];

/** A batch stands where its newest run did. */
export function groupBatches(runs: RunRecord[]): Line[] {
  const groups = Map.groupBy(runs, (run) => run.batch?.id ?? run);
  return [...groups].map(([key, rows]) => (typeof key === 'string' ? (rows as Line) : key));
}
