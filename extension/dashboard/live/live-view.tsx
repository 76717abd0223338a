import type { VNode } from 'preact';
import type { LiveRun } from '../../generated/protocol';
import { Data } from '../../popup/run/outcome';
import { Controls } from '../../popup/run/run-panel';
import { explain, lookOfRun } from '../../popup/run/wording';
import { siteOf } from '../../popup/tab';
import { useActivity } from '../../popup/worker';
import { RunTable } from '../history/run-table';
import { Banner } from '../parts/status';
import { Empty, HowToRun, Panel, Title, type ViewProps } from '../parts/view';
import { linkTo } from '../route';
import { Timeline } from '../run/timeline';
import { counted, duration, titleOf } from '../wording';
import { PageView } from './page-view';

const MOST_RECENT = 5;

export function LiveView({ route, live, runs, isOfCli, refresh }: ViewProps): VNode {
  const shown = live.find((run) => run.id === route.query.get('id')) ?? live[0];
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
      {!shown && (
        <Empty icon="pulse" title="No run is under way">
          <HowToRun isOfCli={isOfCli} /> It shows here by itself.
        </Empty>
      )}
      {!shown && runs.length > 0 && (
        <Panel title="Latest runs" aside={<a href={linkTo('history')}>All runs</a>}>
          <RunTable runs={runs.slice(0, MOST_RECENT)} onChanged={refresh} />
        </Panel>
      )}
    </>
  );
}

function Running({ run, isOfCli }: { run: LiveRun; isOfCli: boolean }): VNode {
  const { run: own } = useActivity();
  const { trace, model_calls } = run.report;
  const elapsed = duration(Math.max(0, Date.now() - run.started_at));
  const progress = [counted(trace.length, 'step'), counted(model_calls, 'model call'), elapsed];
  return (
    <>
      <div class="live-standing">
        <Banner
          look={lookOfRun(run)}
          text={run.phase === 'running' ? 'You can close this page. The run goes on.' : explain(run)}
        />
        {!isOfCli && own && own.phase !== 'finished' && <Controls key={own.question} run={own} />}
      </div>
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
