import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Feedback } from '../../popup/parts/feedback';
import { Icon } from '../../popup/parts/icon';
import { Problem } from '../../popup/parts/problem';
import { Data, Items } from '../../popup/run/data';
import { Changes, Doubts, Failure, Figures, Pairs, Unchecked, Writes } from '../../popup/run/outcome';
import { capitalize, explain, STATUSES } from '../../popup/run/wording';
import { useCommand } from '../../popup/use-command';
import { pairWith } from '../compare/pairing';
import { PinButton } from '../parts/pin-button';
import { Banner } from '../parts/status';
import { Empty, Panel, Title, type ViewProps } from '../parts/view';
import { linkTo } from '../route';
import { moment, titleOf } from '../wording';
import { Screenshot, Steps, useRecord } from './record';
import { fatesOf, RuleFates } from './rule-history';
import { JudgePanel, ScoreTiles } from './scores';

export function RunView({ route, runs, isOfCli, refresh }: ViewProps): VNode {
  const record = useRecord(route.query.get('id') ?? '');
  const command = useCommand();
  const run = record.value;
  if (run === undefined) return <Problem reason={record.refusal && capitalize(record.refusal)} />;
  if (run === null) return <Missing />;

  const { report, scores } = run;
  const pair = pairWith(run, runs);
  const reload = (): void => {
    record.refresh();
    refresh();
  };
  return (
    <>
      <Title title={titleOf(run)} about={`${run.url} · ${moment(run.started_at)}`}>
        {pair && (
          <a class="button" href={linkTo('compare', { left: pair[0].id, right: pair[1].id })}>
            <Icon name="columns" />
            Compare
          </a>
        )}
        <PinButton run={run} command={command} onChanged={reload} />
      </Title>
      <Feedback of={command} />
      <Banner look={STATUSES[report.status]} text={explain({ phase: 'finished', report, question: null }, isOfCli)} />
      {report.driver === 'fixture' && (
        <p class="notice warn">This run was simulated, and proves nothing about the site.</p>
      )}
      <Changes report={report} />
      <Doubts report={report} />
      <Unchecked report={report} />
      <ScoreTiles run={run} />
      <div class="split">
        <Panel title="Timeline" aside={<Origins run={run} />}>
          <Steps run={run} />
          {report.trace.length === 0 && report.observations > 1 && <Failure report={report} />}
        </Panel>
        <div class="stack">
          <Panel title="Screenshot">
            <Screenshot run={run} />
          </Panel>
          {Object.keys(run.params).length > 0 && (
            <Panel
              title={run.batch ? `Row ${run.batch.row}` : 'Values'}
              aside={run.batch && <a href={linkTo('history', { batch: run.batch.id })}>{run.batch.name}</a>}
            >
              <Pairs kind="data" pairs={Object.entries(run.params) as [string, string][]} />
            </Panel>
          )}
          <Panel title="Figures">
            <Figures report={report} />
            <Data report={report} />
            <Items report={report} />
            {report.trace.length === 0 && <Writes report={report} />}
          </Panel>
          {scores.judge && <JudgePanel judge={scores.judge} />}
          {fatesOf(run.rules).length > 0 && (
            <Panel title="Rules" aside={<a href={linkTo('rules')}>All rules</a>}>
              <RuleFates rules={run.rules} />
            </Panel>
          )}
        </div>
      </div>
    </>
  );
}

/** The macro, the model and the series behind the run. */
function Origins({ run: { macro_id, model, series } }: { run: RunRecord }): VNode {
  return (
    <p class="origins hint">
      {macro_id && <a href={linkTo('macros', { id: macro_id })}>The macro it replayed</a>}
      {model && <span>Planned by {model}</span>}
      {series && (
        <a href={linkTo('improve', { id: series.id })}>
          Attempt {series.attempt} of at most {series.limit}
        </a>
      )}
    </p>
  );
}

function Missing(): VNode {
  return (
    <>
      <Title title="Run" />
      <Empty icon="clock" title="There is no such run">
        It may have expired. <a href={linkTo('history')}>See the history</a>
      </Empty>
    </>
  );
}
