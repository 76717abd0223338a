// The parts of a report other than its status and steps.

import type { VNode } from 'preact';
import type { Report } from '../../generated/protocol';
import { StepName } from './steps';
import { describeValues, FATES, serverAnswer } from './wording';

interface Props {
  report: Report;
}

export function Doubts({ report }: Props): VNode | null {
  const doubtful = report.trace.filter((entry) => report.in_doubt.includes(entry.step));
  if (doubtful.length === 0) return null;
  return (
    <section class="notice warn">
      <h3>In doubt</h3>
      <ul>
        {doubtful.map((entry) => (
          <li key={entry.step}>
            <StepName entry={entry} /> (step {entry.step})
          </li>
        ))}
      </ul>
      <p>This may have reached the server. Check on the site before you run the task again.</p>
    </section>
  );
}

export function Unchecked({ report }: Props): VNode | null {
  if (report.unchecked.length === 0) return null;
  return (
    <section class="notice warn">
      <h3>Not checked</h3>
      {report.unchecked.map((gap) => (
        <p key={gap}>{gap}</p>
      ))}
    </section>
  );
}

export function Writes({ report }: Props): VNode | null {
  if (report.writes.length === 0) return null;
  return (
    <section>
      <h3>Writes</h3>
      <ul class="writes">
        {report.writes.map((write, index) => (
          <li key={index}>
            <b>{FATES[write.answer]}</b> {write.method} {write.url.replace(/^\w+:\/\/[^/]*/, '')}
            <small>{describeValues(write)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Data({ report }: Props): VNode | null {
  const entries = Object.entries(report.data);
  if (entries.length === 0) return null;
  return (
    <section>
      <h3>Data</h3>
      <Pairs kind="data" pairs={entries} />
    </section>
  );
}

export function Screenshot({ report: { screenshot } }: Props): VNode | null {
  // A run that the command line started has a path here.
  if (!screenshot?.startsWith('data:')) return null;
  return (
    <section>
      <div class="heading">
        <h3>Screenshot</h3>
        <a href={screenshot} download="surefoot.png">
          Save
        </a>
      </div>
      <img class="screenshot" src={screenshot} alt="The page as Surefoot last checked it" />
    </section>
  );
}

export function Figures({ report }: Props): VNode {
  const pairs: [string, string][] = [
    ['Server', serverAnswer(report)],
    ['Observations', String(report.observations)],
    ['Time', `${(report.elapsed_ms / 1000).toFixed(1)} s`],
    ['Model calls', String(report.model_calls)],
    ['Tokens in / out', `${report.tokens.input.toLocaleString()} / ${report.tokens.output.toLocaleString()}`],
    ['Steps from a macro', String(report.macro_hits)],
  ];
  return <Pairs kind="figures" pairs={pairs} />;
}

export function Pairs({ kind, pairs }: { kind: string; pairs: [string, string][] }): VNode {
  return (
    <dl class={kind}>
      {pairs.map(([term, value]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
