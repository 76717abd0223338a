// The parts of a report other than its status and steps.

import type { VNode } from 'preact';
import type { Report, Stake, Write } from '../../generated/protocol';
import { StepName } from './steps';
import { changesOf, describeValues, endpointOf, FATES, serverAnswer } from './wording';

interface Props {
  report: Report;
}

/** A run's steps may have expired, and then a step is known by its number and its writes. */
function StepOf({ report, step }: Props & { step: number }): VNode {
  const entry = report.trace.find((entry) => entry.step === step);
  const writes = report.writes.filter((write) => write.step === step).map(endpointOf);
  return (
    <>
      {entry ? <StepName entry={entry} /> : writes.join(', ') || 'An action'} (step {step})
    </>
  );
}

export function Doubts({ report }: Props): VNode | null {
  if (report.in_doubt.length === 0) return null;
  return (
    <section class="notice warn">
      <h3>In doubt</h3>
      <ul>
        {report.in_doubt.map((step) => (
          <li key={step}>
            <StepOf report={report} step={step} />
          </li>
        ))}
      </ul>
      <p>This may have reached the server. Check on the site before you run the task again.</p>
    </section>
  );
}

/** What a run that did not complete has changed all the same. */
export function Changes({ report }: Props): VNode | null {
  const writes = changesOf(report);
  if (writes.length === 0) return null;
  return (
    <section class="notice warn">
      <h3>The site has accepted</h3>
      <ul>
        {[...Map.groupBy(writes, (write) => write.step)].map(([step, own]) => (
          <li key={step}>
            <StepOf report={report} step={step} />
            <span class="hint"> {own.map(describeValues).join(' ')}</span>
          </li>
        ))}
      </ul>
      <p>Do not send this again: it would be done twice.</p>
    </section>
  );
}

/** The step that a run stopped at, and the site's own words. */
export function Failure({ report: { failure, failed_step, page, advice } }: Props): VNode | null {
  const complaint = page?.complaint;
  if (advice === 'judge' || !(failure?.step || complaint)) return null;
  return (
    <dl class="data">
      {failure?.step && (
        <div>
          <dt>Stopped at{failed_step !== null && ` step ${failed_step}`}</dt>
          <dd>
            <StepName entry={{ action: failure.step[0], target: failure.step[1] }} />
          </dd>
        </div>
      )}
      {complaint && (
        <div>
          <dt>The site says</dt>
          <dd>“{complaint}”</dd>
        </div>
      )}
    </dl>
  );
}

/** What an approval is for. */
export function AtStake({ stake: { lines, values } }: { stake: Stake }): VNode {
  return (
    <>
      {lines.length > 0 && (
        <section class="notice warn">
          <h3>Beside the button</h3>
          <ul>
            {lines.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </section>
      )}
      {values.length > 0 && (
        <section>
          <h3>Entered so far</h3>
          <Pairs kind="data" pairs={values} />
        </section>
      )}
    </>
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
      <WriteList writes={report.writes} />
    </section>
  );
}

export function WriteList({ writes }: { writes: Write[] }): VNode {
  return (
    <ul class="writes">
      {writes.map((write, index) => (
        <li key={index}>
          <b>{FATES[write.answer]}</b> {endpointOf(write)}
          {write.status !== null && ` (${write.status})`}
          <small>{describeValues(write)}</small>
        </li>
      ))}
    </ul>
  );
}

export function Screenshot({ report: { screenshot } }: Props): VNode | null {
  // A run that the command line started has a path here.
  if (!screenshot?.startsWith('data:')) return null;
  return (
    <section>
      <div class="heading">
        <h3>The page</h3>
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
