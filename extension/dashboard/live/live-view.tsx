import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { LiveRun } from '../../generated/protocol';
import { Data } from '../../popup/run/data';
import { AtStake, Changes, Doubts } from '../../popup/run/outcome';
import { Controls } from '../../popup/run/run-panel';
import { explain, lookOfRun } from '../../popup/run/wording';
import { siteOf } from '../../popup/tab';
import { useActivity } from '../../popup/worker';
import { groupBatches } from '../history/batches';
import { RunTable } from '../history/run-table';
import { Banner } from '../parts/status';
import { Empty, HowToRun, Panel, Title, type ViewProps } from '../parts/view';
import { linkTo } from '../route';
import { Screenshot, Steps, useRecord } from '../run/record';
import { Timeline } from '../run/timeline';
import { counted, duration, titleOf } from '../wording';
import { PageView } from './page-view';

const MOST_RECENT = 5;

export function LiveView({ route, live, runs, isOfCli, refresh }: ViewProps): VNode {
  const shown = live.find((run) => run.id === route.query.get('id')) ?? live[0];
  // A run that ends stays on show, by its record.
  const watched = useRef<string>(undefined);
  watched.current = shown?.id ?? watched.current;
  const ended = shown ? undefined : runs.find((run) => run.id === watched.current);
  return (
    <>
      <Title
        title="Live"
        about={shown ? `${titleOf(shown)} · ${siteOf(shown.url)}` : 'Each step as it is taken, beside the page itself.'}
      />
      {live.length > 1 && (
        <nav class="choices" aria-label="Runs under way">
          {live.map((run, index) => (
            <a key={run.id} href={linkTo('live', { id: run.id })} aria-current={run === shown}>
              {index + 1}. {titleOf(run)}
            </a>
          ))}
        </nav>
      )}
      {shown && <Running key={shown.id} run={shown} isOfCli={isOfCli} />}
      {ended && <Ended key={ended.id} id={ended.id} isOfCli={isOfCli} />}
      {!shown && !ended && (
        <Empty icon="pulse" title="No run is under way">
          <HowToRun isOfCli={isOfCli} /> It shows here by itself.
        </Empty>
      )}
      {!shown && runs.length > 0 && (
        <Panel title="Latest runs" aside={<a href={linkTo('history')}>All runs</a>}>
          <RunTable runs={groupBatches(runs).slice(0, MOST_RECENT)} onChanged={refresh} />
        </Panel>
      )}
    </>
  );
}

function Ended({ id, isOfCli }: { id: string; isOfCli: boolean }): VNode | null {
  const run = useRecord(id).value;
  if (!run) return null;
  const standing = { phase: 'finished', report: run.report, question: null } as const;
  return (
    <>
      <Banner look={lookOfRun(standing)} text={explain(standing, isOfCli)} />
      <Changes report={run.report} />
      <Doubts report={run.report} />
      <div class="split even">
        <Panel title="Steps" aside={<a href={linkTo('run', { id })}>Open the run</a>}>
          <Steps run={run} />
        </Panel>
        <Panel title="The page">
          <Screenshot run={run} />
        </Panel>
      </div>
    </>
  );
}

function Running({ run, isOfCli }: { run: LiveRun; isOfCli: boolean }): VNode {
  const { run: own } = useActivity();
  const { trace, model_calls } = run.report;
  const elapsed = duration(Math.max(0, Date.now() - run.started_at));
  const where = isOfCli && run.question ? ' Answer at its terminal.' : '';
  const progress = [counted(trace.length, 'step'), counted(model_calls, 'model call'), elapsed];
  return (
    <>
      <div class="live-standing">
        <Banner
          look={lookOfRun(run)}
          text={run.phase === 'running' ? 'You can close this page. The run goes on.' : `${explain(run)}${where}`}
        />
        {!isOfCli && own && own.phase !== 'finished' && <Controls key={own.question?.text} run={own} />}
      </div>
      {run.question && <AtStake stake={run.question.stake} />}
      <div class="split even">
        <Panel title="Steps" aside={<span class="hint">{progress.join(' · ')}</span>}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
          <div class="following" role="log" aria-label="Steps" tabIndex={0}>
            {trace.length + run.turns.length === 0 && <p class="hint">None yet.</p>}
            <Timeline report={run.report} turns={run.turns} phase={run.phase} />
          </div>
          <Data report={run.report} />
        </Panel>
        <PageView id={run.id} />
      </div>
    </>
  );
}
