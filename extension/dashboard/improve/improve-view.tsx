import type { VNode } from 'preact';
import type { RunRecord, SeriesEnd } from '../../generated/protocol';
import { capitalize, STATUSES } from '../../popup/run/wording';
import { siteOf } from '../../popup/tab';
import { Pill } from '../parts/status';
import { Empty, Panel, Title, type ViewProps } from '../parts/view';
import { linkTo } from '../route';
import { RuleFates } from '../run/rule-history';
import { counted, moment, percent, titleOf } from '../wording';
import { CHARTED, Chart } from './chart';

const MOST_SERIES = 20;

const ENDS: Record<SeriesEnd, string> = {
  succeeded: 'It stopped because the task succeeded.',
  may_have_committed: 'It stopped because the last attempt may have changed something, and the task is not repeatable.',
  limit_reached: 'It stopped at its limit of attempts.',
  cancelled: 'It was stopped by hand.',
  failed: 'It stopped because the browser, the store or the model failed.',
};

export function ImproveView({ route, runs, isOfCli }: ViewProps): VNode {
  const wanted = route.query.get('id');
  const attempts = runs.filter(({ series }) => series && (!wanted || series.id === wanted));
  const all = [...Map.groupBy(attempts, (run) => run.series?.id)];
  return (
    <>
      <Title
        title="Auto-improve"
        about="Run, evaluate, learn a rule, retry. A rule is kept only if the next attempt does better."
      >
        {wanted && <a href={linkTo('improve')}>All tasks</a>}
      </Title>
      {all.length === 0 && (
        <Empty icon="trend" title="No attempts yet">
          {isOfCli ? (
            <>
              Start with <code>surefoot improve --task FILE --attempts 3</code>.
            </>
          ) : (
            'Give the popup a goal, and start it with auto-improve.'
          )}{' '}
          Each attempt's scores are charted here.
        </Empty>
      )}
      {all.slice(0, MOST_SERIES).map(([id, newestFirst]) => (
        <Series key={id} attempts={newestFirst.toReversed()} />
      ))}
      {all.length > MOST_SERIES && <p class="hint">Earlier ones open from their runs in the history.</p>}
    </>
  );
}

function Series({ attempts }: { attempts: RunRecord[] }): VNode | null {
  const last = attempts.at(-1);
  if (!last) return null;
  const end = last.series?.end;
  return (
    <Panel title={titleOf(last)} aside={<Pill look={STATUSES[last.report.status]} />}>
      <p class="hint">
        {siteOf(last.url)} · {moment(last.started_at)} · {counted(attempts.length, 'attempt')}. {end && ENDS[end]}
      </p>
      <Chart attempts={attempts} />
      <table class="attempts">
        <thead>
          <tr>
            <th scope="col">Attempt</th>
            <th scope="col">Result and rules</th>
            {CHARTED.map(({ name }) => (
              <th key={name} scope="col" class="minor number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {attempts.map((run) => (
            <Attempt key={run.id} run={run} />
          ))}
        </tbody>
      </table>
    </Panel>
  );
}

function Attempt({ run: { id, series, report, rules, scores } }: { run: RunRecord }): VNode {
  return (
    <tr>
      <th scope="row">
        <a href={linkTo('run', { id })}>Attempt {series?.attempt}</a>
      </th>
      <td>
        <p>
          <b>{STATUSES[report.status].title}</b> <span class="hint">{report.reason && capitalize(report.reason)}</span>
        </p>
        <RuleFates rules={rules} />
      </td>
      {CHARTED.map(({ name, of }) => {
        const score = of(scores);
        return (
          <td key={name} class="minor number">
            {score === undefined ? '–' : percent(score)}
          </td>
        );
      })}
    </tr>
  );
}
