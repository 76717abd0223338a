import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Feedback } from '../../popup/parts/feedback';
import { STATUSES } from '../../popup/run/wording';
import { siteOf } from '../../popup/tab';
import { useCommand } from '../../popup/use-command';
import { PinButton } from '../parts/pin-button';
import { Pill } from '../parts/status';
import { linkTo } from '../route';
import { duration, moment, percent, plannerOf, titleOf } from '../wording';

export function RunTable({ runs, onChanged }: { runs: RunRecord[]; onChanged(): void }): VNode {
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
          {runs.map((run) => (
            <tr key={run.id}>
              <th scope="row">
                <a href={linkTo('run', { id: run.id })}>{titleOf(run)}</a>
                <p class="hint">
                  {siteOf(run.url)} · {moment(run.started_at)}
                  {run.series && ` · Attempt ${run.series.attempt}`}
                  {run.report.driver === 'fixture' && ' · Simulated'}
                </p>
              </th>
              <td>
                <Pill look={STATUSES[run.report.status]} />
              </td>
              <td class="minor">{plannerOf(run)}</td>
              <td class="minor number">{percent(run.scores.efficiency)}</td>
              <td class="minor number">{run.report.model_calls}</td>
              <td class="minor number">{duration(run.report.elapsed_ms)}</td>
              <td class="number">
                <PinButton run={run} command={command} isCompact onChanged={onChanged} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
