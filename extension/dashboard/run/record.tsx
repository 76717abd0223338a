// The parts of a run on record that its own view and the comparison share.

import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { capitalize } from '../../popup/run/wording';
import { useAnswer } from '../../popup/use-answer';
import { read } from '../calls';
import { Picture } from '../parts/picture';
import { type Polled, usePolled } from '../use-polled';
import { Timeline } from './timeline';

/** A judge's view may be added to a record later. */
const RECORD_MS = 5000;

/** `null` if there is no such run. */
export function useRecord(id: string): Polled<RunRecord | null> {
  return usePolled(async () => (await read({ type: 'run', id }, 'run')).run, RECORD_MS, [id]);
}

export function Steps({ run: { report, turns, stages } }: { run: RunRecord }): VNode {
  if (report.trace.length + turns.length > 0 || (report.failure && report.observations <= 1))
    return <Timeline report={report} turns={turns} stages={stages} />;
  // The final check is an observation too.
  const hasActed = report.observations > 1;
  return <p class="blank">{hasActed ? 'Its steps have expired. A pinned run keeps them.' : 'No step is on record.'}</p>;
}

export function Screenshot({ run: { id, report } }: { run: RunRecord }): VNode {
  const { value, refusal } = useAnswer(() => read({ type: 'screenshot', id }, 'screenshot'), [id]);
  if (!report.screenshot) return <p class="blank">No screenshot was taken.</p>;
  if (!value?.url)
    return (
      <p class="blank">{refusal ? capitalize(refusal) : value ? 'Its screenshot is not kept here.' : 'Loading…'}</p>
    );
  return (
    <>
      <Picture url={value.url} description="The page as Surefoot last checked it" />
      <p class="heading">
        <span class="hint">
          {report.visual && capitalize(report.visual.mismatch ?? 'the pixels agree with the page')}
        </span>
        <a href={value.url} download={`surefoot-${id}.png`}>
          Save
        </a>
      </p>
    </>
  );
}
