import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Checkbox } from '../../popup/parts/checkbox';
import { Labelled } from '../../popup/parts/labelled';
import { TextInput } from '../../popup/parts/text-input';
import { Pairs } from '../../popup/run/outcome';
import { STATUSES } from '../../popup/run/wording';
import { useAnswer } from '../../popup/use-answer';
import { read } from '../calls';
import { Empty, HowToRun, Title, type ViewProps } from '../parts/view';
import { linkTo, type Route, refine } from '../route';
import { counted, isInDoubt, isWarm, percent, tokensOf } from '../wording';
import { groupBatches } from './batches';
import { RunTable } from './run-table';

const PAGE = 50;
const NOT_COMPLETE = 'not-complete';
const IN_DOUBT = 'in-doubt';
const TYPING_REST_MS = 150;

export function HistoryView({ route, runs, isOfCli, refresh }: ViewProps): VNode {
  const { query } = route;
  const limit = Number(query.get('limit')) || PAGE;
  const text = query.get('text');
  const search = async () => (text ? new Set((await read({ type: 'search', text }, 'search')).ids) : undefined);
  const mentioned = useAnswer(search, [text, runs.length], TYPING_REST_MS).value;
  const found = runs.filter((run) => matches(run, query) && (!text || (mentioned?.has(run.id) ?? true)));
  const batch = found.find((run) => run.batch?.id === query.get('batch'))?.batch;
  const isFiltered = ['text', 'status', 'pinned', 'batch'].some((name) => query.has(name));
  const lines = isFiltered ? found : groupBatches(found);
  return (
    <>
      <Title title="History" about="Runs expire after a time. Pin one to keep it, with its steps and screenshot." />
      {runs.length === 0 ? (
        <Empty icon="clock" title="No runs yet">
          <HowToRun isOfCli={isOfCli} />
        </Empty>
      ) : (
        <>
          <Pairs kind="tiles" pairs={totals(found)} />
          <section class="panel">
            <Filters route={route} />
            {batch && (
              <p>
                The rows of <b>{batch.name}</b>. <a href={linkTo('history')}>All runs</a>
              </p>
            )}
            <p class="unseen" role="status">
              {counted(found.length, 'run')}
            </p>
            {found.length > 0 ? (
              <RunTable runs={lines.slice(0, limit)} onChanged={refresh} />
            ) : (
              <p class="blank">
                No run matches. <a href={linkTo('history')}>Clear the filters</a>
              </p>
            )}
            {lines.length > limit && (
              <button type="button" onClick={() => refine({ limit: String(limit + PAGE) })}>
                Show more
              </button>
            )}
          </section>
        </>
      )}
    </>
  );
}

function Filters({ route }: { route: Route }): VNode {
  const { query } = route;
  return (
    <search class="filters">
      <TextInput
        label="Search"
        placeholder="Goal, value, row 7, reason or data"
        value={query.get('text') ?? ''}
        onChange={(text) => refine({ text })}
      />
      <Labelled label="Result">
        {(naming) => (
          <select
            {...naming}
            value={query.get('status') ?? ''}
            onInput={(event) => refine({ status: event.currentTarget.value })}
          >
            <option value="">Any</option>
            <option value={NOT_COMPLETE}>Not complete</option>
            <option value={IN_DOUBT}>In doubt</option>
            {Object.entries(STATUSES).map(([status, { title }]) => (
              <option key={status} value={status}>
                {title}
              </option>
            ))}
          </select>
        )}
      </Labelled>
      <Checkbox isTicked={query.has('pinned')} onChange={(isOn) => refine({ pinned: isOn ? 'yes' : '' })}>
        Pinned only
      </Checkbox>
    </search>
  );
}

function matches(run: RunRecord, query: URLSearchParams): boolean {
  const { report, pinned, batch } = run;
  const status = query.get('status') ?? report.status;
  const kinds = [report.status, report.status !== 'complete' && NOT_COMPLETE, isInDoubt(run) && IN_DOUBT];
  return (
    kinds.includes(status) &&
    (pinned || !query.has('pinned')) &&
    (!query.has('batch') || batch?.id === query.get('batch'))
  );
}

function totals(runs: RunRecord[]): [string, string][] {
  const share = (test: (run: RunRecord) => boolean) =>
    runs.length > 0 ? percent(runs.filter(test).length / runs.length) : '–';
  const sum = (figure: (run: RunRecord) => number) =>
    runs.reduce((total, run) => total + figure(run), 0).toLocaleString();
  return [
    ['Runs', runs.length.toLocaleString()],
    ['Complete', share((run) => run.report.status === 'complete')],
    ['From a macro', share(isWarm)],
    ['Model calls', sum((run) => run.report.model_calls)],
    ['Tokens', sum((run) => tokensOf(run.report))],
  ];
}
