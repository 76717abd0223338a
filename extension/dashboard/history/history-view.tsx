import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RunRecord } from '../../generated/protocol';
import { Checkbox } from '../../popup/parts/checkbox';
import { Labelled } from '../../popup/parts/labelled';
import { TextInput } from '../../popup/parts/text-input';
import { Pairs } from '../../popup/run/outcome';
import { STATUSES } from '../../popup/run/wording';
import { Empty, HowToRun, Title, type ViewProps } from '../parts/view';
import { linkTo, type Route, refine } from '../route';
import { counted, isWarm, percent, titleOf, tokensOf } from '../wording';
import { RunTable } from './run-table';

const PAGE = 50;
const NOT_COMPLETE = 'not-complete';

export function HistoryView({ route, runs, isOfCli, refresh }: ViewProps): VNode {
  const [limit, setLimit] = useState(PAGE);
  const found = runs.filter((run) => matches(run, route.query));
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
            <p class="unseen" role="status">
              {counted(found.length, 'run')}
            </p>
            {found.length > 0 ? (
              <RunTable runs={found.slice(0, limit)} onChanged={refresh} />
            ) : (
              <p class="blank">
                No run matches. <a href={linkTo('history')}>Clear the filters</a>
              </p>
            )}
            {found.length > limit && (
              <button type="button" onClick={() => setLimit(limit + PAGE)}>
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
        placeholder="Goal, address or reason"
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
  const { id, url, report, pinned } = run;
  const status = query.get('status') ?? report.status;
  const text = [id, titleOf(run), url, report.reason].join(' ').toLowerCase();
  const words = (query.get('text') ?? '').toLowerCase().split(/\s+/);
  return (
    (status === NOT_COMPLETE ? report.status !== 'complete' : report.status === status) &&
    (pinned || !query.has('pinned')) &&
    words.every((word) => text.includes(word))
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
