import { Fragment, type VNode } from 'preact';
import type { Phase, Report, Source, Stage, StageKind, TraceEntry, Turn } from '../../generated/protocol';
import { Icon } from '../../popup/parts/icon';
import { WriteList } from '../../popup/run/outcome';
import { StepName } from '../../popup/run/steps';
import { capitalize, lookOfStep } from '../../popup/run/wording';
import { duration } from '../wording';
import { TurnItem } from './turn-item';

const SOURCES: Record<Source, string> = {
  task: 'from the task',
  macro: 'from the macro',
  model: 'from the model',
  recovery: 'recovery',
  client: 'from the client',
};

const STAGES: Record<StageKind, string> = {
  judge: 'Ask the judge',
  settle_rules: 'Weigh the rules on trial',
  write_rules: 'Write rules',
  learn_macro: 'Remember the route',
};

interface Props {
  report: Report;
  turns?: Turn[];
  stages?: Stage[];
  phase?: Phase;
}

/** The steps in order, each after the model's turn that chose it. */
export function Timeline({ report, turns = [], stages = [], phase = 'finished' }: Props): VNode {
  const startedAt = Math.min(...[report.trace[0], turns[0], stages[0]].map((first) => first?.ts ?? Infinity));
  const since = (ts: number): string => duration(Math.max(0, ts - startedAt));
  const turnsAfter = (step: number): VNode[] =>
    turns.flatMap((turn, index) =>
      turn.after_step === step ? [<TurnItem key={index} turn={turn} number={index + 1} at={since(turn.ts)} />] : [],
    );
  return (
    <ol class="timeline">
      {turnsAfter(0)}
      {report.trace.map((entry) => (
        <Fragment key={entry.step}>
          <StepItem entry={entry} report={report} phase={phase} at={since(entry.ts)} />
          {turnsAfter(entry.step)}
        </Fragment>
      ))}
      {phase === 'finished' && <EndItem report={report} />}
      {stages.map((stage, index) => (
        <StageItem key={index} stage={stage} at={since(stage.ts)} />
      ))}
    </ol>
  );
}

function StepItem({
  entry,
  report,
  phase,
  at,
}: {
  entry: TraceEntry;
  report: Report;
  phase: Phase;
  at: string;
}): VNode {
  const writes = report.writes.filter((write) => write.step === entry.step);
  const { title, icon, tone } = lookOfStep(entry, { phase, report });
  // In a draft, every step that waits for its answer is in doubt.
  const isInDoubt = phase === 'finished' && report.in_doubt.includes(entry.step);
  return (
    <li class={`step ${tone}`}>
      <span class="at">{at}</span>
      <span class="disc">
        <Icon name={icon} />
      </span>
      <div>
        <p>
          <StepName entry={entry} /> <span class="tag">{SOURCES[entry.source]}</span>{' '}
          {isInDoubt && <span class="pill warn">In doubt</span>}
        </p>
        {entry.evidence && <p class="hint">{capitalize(entry.evidence)}</p>}
        {writes.length > 0 && <WriteList writes={writes} />}
      </div>
      <span class="verdict">{title}</span>
    </li>
  );
}

/** The trace has only actions, and a run may fail before one, or at its last check. */
function EndItem({ report: { status, reason, failure, failed_step, page } }: { report: Report }): VNode | null {
  if (reason === null || status === 'rehearsed') return null;
  return (
    <li class="end bad">
      <span class="at" />
      <span class="disc">
        <Icon name="cross" />
      </span>
      <div>
        <p>
          {failure?.step ? <StepName entry={{ action: failure.step[0], target: failure.step[1] }} /> : 'The run ended'}{' '}
          {failed_step !== null && <span class="tag">step {failed_step}</span>}
        </p>
        <p class="hint">{capitalize(failure?.cause ?? reason)}</p>
        {page?.complaint && <p class="hint">The site says “{page.complaint}”</p>}
      </div>
      <span class="verdict">Stopped</span>
    </li>
  );
}

function StageItem({ stage, at }: { stage: Stage; at: string }): VNode {
  return (
    <li class={stage.has_failed ? 'bad' : 'plain'}>
      <span class="at">{at}</span>
      <span class="disc">
        <Icon name={stage.has_failed ? 'cross' : 'book'} />
      </span>
      <div>
        <p>
          {STAGES[stage.kind]} <span class="tag">after the run</span>
        </p>
        <p class="hint">{capitalize(stage.outcome)}</p>
      </div>
    </li>
  );
}
