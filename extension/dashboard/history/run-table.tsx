import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Feedback } from '../../popup/parts/feedback';
import { type Look, STATUSES } from '../../popup/run/wording';
import { siteOf } from '../../popup/tab';
import { useCommand } from '../../popup/use-command';
import { PinButton } from '../parts/pin-button';
import { Pill } from '../parts/status';
import { linkTo } from '../route';
import { counted, duration, isInDoubt, moment, percent, plannerOf, titleOf, valuesOf } from '../wording';
import type { Line } from './batches';

const IN_DOUBT: Look = { title: 'In doubt', icon: 'alert', tone: 'warn' };

export function RunTable({ runs, onChanged }: { runs: Line[]; onChanged(): void }): VNode {
  const command = useCommand();
  return (
    <>
      <Feedback of={command} />
      <table class="runs">
        <thead>
          <tr>
            <th scope="col">Task</th>
            <th scope="col">Result</th>
            <th scope="col" class="minor">
              Steps from
            </th>
            <th scope="col" class="minor number">
              Efficiency
            </th>
            <th scope="col" class="minor number">
              Model calls
            </th>
            <th scope="col" class="minor number">
              Time
            </th>
            <th scope="col">
              <span class="unseen">Pinned</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) =>
            Array.isArray(run) ? (
              <BatchLine key={run[0].id} rows={run} />
            ) : (
              <tr key={run.id}>
                <th scope="row">
                  <a href={linkTo('run', { id: run.id })}>{titleOf(run)}</a>
                  {valuesOf(run) && <p class="values">{valuesOf(run)}</p>}
                  <p class="hint">
                    {siteOf(run.url)} · {moment(run.started_at)}
                    {run.batch && ` · Row ${run.batch.row} of ${run.batch.name}`}
                    {run.series && ` · Attempt ${run.series.attempt}`}
                    {run.report.driver === 'fixture' && ' · Simulated'}
                  </p>
                </th>
                <td>
                  <Pill look={STATUSES[run.report.status]} /> {isInDoubt(run) && <Pill look={IN_DOUBT} />}
                </td>
                <td class="minor">{plannerOf(run)}</td>
                <td class="minor number">{percent(run.scores.efficiency)}</td>
                <td class="minor number">{run.report.model_calls}</td>
                <td class="minor number">{duration(run.report.elapsed_ms)}</td>
                <td class="number">
                  <PinButton run={run} command={command} isCompact onChanged={onChanged} />
                </td>
              </tr>
            ),
          )}
        </tbody>
      </table>
    </>
  );
}

/** A row that ran again counts by its newest run. */
function BatchLine({ rows: runs }: { rows: [RunRecord, ...RunRecord[]] }): VNode {
  const [newest] = runs;
  const rows = [...new Map(runs.toReversed().map((run) => [run.batch?.row, run])).values()];
  const lookOf = (run: RunRecord): Look => (isInDoubt(run) ? IN_DOUBT : STATUSES[run.report.status]);
  const total = (figure: (run: RunRecord) => number): number => runs.reduce((sum, run) => sum + figure(run), 0);
  return (
    <tr>
      <th scope="row">
        <a href={linkTo('history', { batch: newest.batch?.id ?? '' })}>
          {counted(rows.length, 'row')} of {newest.batch?.name}
        </a>
        <p class="values">{titleOf({ ...newest, params: {} })}</p>
        <p class="hint">
          {siteOf(newest.url)} · {moment(newest.started_at)}
        </p>
      </th>
      <td>
        {[...Map.groupBy(rows, lookOf)].map(([look, alike]) => (
          <p key={look.title} class="count">
            <Pill look={{ ...look, title: `${alike.length} ${look.title.toLowerCase()}` }} />
          </p>
        ))}
      </td>
      <td class="minor">{plannerOf(newest)}</td>
      <td class="minor number">{percent(total((run) => run.scores.efficiency) / runs.length)}</td>
      <td class="minor number">{total((run) => run.report.model_calls)}</td>
      <td class="minor number">{duration(total((run) => run.report.elapsed_ms))}</td>
      <td />
    </tr>
  );
}
