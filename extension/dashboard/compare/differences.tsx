import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { STATUSES } from '../../popup/run/wording';
import { Bar } from '../parts/bar';
import { Pill } from '../parts/status';
import { SCORES } from '../run/scores';
import { duration, percent, tokensOf } from '../wording';
import type { Pair } from './pairing';

interface Measure {
  name: string;
  of(run: RunRecord): number | undefined;
  show(value: number): string;
  /** From 0 to 1, and more is better. Any other measure is a cost. */
  isScore?: boolean;
}

const whole = (value: number): string => value.toLocaleString();

const MEASURES: Measure[] = [
  { name: 'Time', of: (run) => run.report.elapsed_ms, show: duration },
  { name: 'Model calls', of: (run) => run.report.model_calls, show: whole },
  { name: 'Tokens', of: (run) => tokensOf(run.report), show: whole },
  { name: 'Observations', of: (run) => run.report.observations, show: whole },
  ...[SCORES.efficiency, SCORES.loops, SCORES.cache, SCORES.judge].map(({ name, of }) => ({
    name,
    of: (run: RunRecord) => of(run.scores),
    show: percent,
    isScore: true,
  })),
];

export function Differences({ pair, names }: { pair: Pair; names: [string, string] }): VNode {
  return (
    <table class="differences">
      <thead>
        <tr>
          <th scope="col">Measure</th>
          <th scope="col">{names[0]}</th>
          <th scope="col">{names[1]}</th>
          <th scope="col" class="minor number">
            Change
          </th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Result</th>
          {pair.map((run, side) => (
            <td key={side}>
              <Pill look={STATUSES[run.report.status]} />
            </td>
          ))}
          <td class="minor" />
        </tr>
        {MEASURES.map((measure) => (
          <Row key={measure.name} measure={measure} pair={pair} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ measure, pair }: { measure: Measure; pair: Pair }): VNode {
  const values = pair.map(measure.of);
  const [first, second] = values;
  const full = measure.isScore ? 1 : Math.max(first ?? 0, second ?? 0, 1);
  return (
    <tr>
      <th scope="row">{measure.name}</th>
      {values.map((value, side) => (
        <td key={side}>
          <span class={`measured side-${side}`}>
            {value === undefined ? '–' : measure.show(value)}
            <Bar share={(value ?? 0) / full} />
          </span>
        </td>
      ))}
      <td class="minor number">
        {first !== undefined && second !== undefined && <Change measure={measure} by={second - first} />}
      </td>
    </tr>
  );
}

function Change({ measure: { show, isScore = false }, by }: { measure: Measure; by: number }): VNode {
  const size = show(Math.abs(by));
  if (size === show(0)) return <span class="hint">Same</span>;
  const isMore = by > 0;
  return (
    <span class={`verdict ${isMore === isScore ? 'good' : 'warn'}`}>
      {isMore ? '+' : '−'}
      {size}
    </span>
  );
}
