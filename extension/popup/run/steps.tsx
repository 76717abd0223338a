import type { VNode } from 'preact';
import type { RunView, TraceEntry } from '../../generated/protocol';
import { Icon } from '../parts/icon';
import { capitalize, lookOfStep } from './wording';

export function Steps({ run }: { run: RunView }): VNode {
  const { trace } = run.report;
  return (
    <section>
      <h3>Steps</h3>
      {trace.length === 0 && <p class="hint">{run.phase === 'finished' ? 'Nothing was done.' : 'None yet.'}</p>}
      <ol class="steps" aria-live="polite">
        {trace.map((entry) => (
          <Step key={entry.step} entry={entry} run={run} />
        ))}
      </ol>
    </section>
  );
}

function Step({ entry, run }: { entry: TraceEntry; run: RunView }): VNode {
  const { title, icon, tone } = lookOfStep(entry, run);
  return (
    <li class={tone}>
      <span class="disc">
        <Icon name={icon} />
      </span>
      <div>
        <p>
          <StepName entry={entry} /> {entry.source !== 'task' && <span class="tag">{entry.source}</span>}
        </p>
        {entry.evidence && <p class="hint">{capitalize(entry.evidence)}</p>}
      </div>
      <span class="verdict">{title}</span>
    </li>
  );
}

export function StepName({ entry }: { entry: Pick<TraceEntry, 'action' | 'target'> }): VNode {
  return (
    <>
      {capitalize(entry.action.replace('_', ' '))} <bdi class="target">{entry.target}</bdi>
    </>
  );
}
