import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { SCORES, type Score } from '../run/scores';
import { percent } from '../wording';

export const LINES: Score[] = [SCORES.success, SCORES.efficiency, SCORES.loops, SCORES.judge];

const GRID = [0, 0.5, 1];
/** Equal scores are set this far apart, in pixels, so that no line hides another. */
const SPREAD = 4;

/** Places are percentages, so the chart fits any width and its text keeps its size. */
export function Chart({ attempts }: { attempts: RunRecord[] }): VNode {
  const across = (index: number): string => `${(100 * (index + 0.5)) / attempts.length}%`;
  const down = (score: number): string => `${100 * (1 - score)}%`;
  const lines = LINES.map(({ name, of }) => {
    const scores = attempts.map((run) => of(run.scores));
    const points = scores.flatMap((score, index) =>
      score === undefined ? [] : [{ score, x: across(index), y: down(score) }],
    );
    return { name, points };
  });
  const drawn = lines.filter(({ points }) => points.length > 0);
  const summary = drawn.map(({ name, points }) => `${name}: ${points.map(({ score }) => percent(score)).join(', ')}`);
  return (
    <figure class="chart">
      <svg role="img" aria-label={`Scores by attempt. ${summary.join('. ')}`}>
        {GRID.map((score) => (
          <g key={score} class="grid">
            <line x1="0" x2="100%" y1={down(score)} y2={down(score)} />
            <text x="-10" y={down(score)} dy="4" text-anchor="end">
              {percent(score)}
            </text>
          </g>
        ))}
        {attempts.map((run, index) => (
          <text key={run.id} x={across(index)} y="100%" dy="26" text-anchor="middle">
            {run.series?.attempt}
          </text>
        ))}
        {drawn.map(({ name, points }, line) => (
          <g
            key={name}
            class={`line line-${line}`}
            transform={`translate(0 ${SPREAD * (line - (drawn.length - 1) / 2)})`}
          >
            {points.slice(1).map(({ x, y }, index) => (
              <line key={x} x1={points[index]?.x} y1={points[index]?.y} x2={x} y2={y} />
            ))}
            {points.map(({ score, x, y }) => (
              <circle key={x} cx={x} cy={y} r="4">
                <title>{`${name}: ${percent(score)}`}</title>
              </circle>
            ))}
          </g>
        ))}
      </svg>
      <figcaption>
        {drawn.map(({ name }, line) => (
          <span key={name}>
            <svg class={`line line-${line}`} width="26" height="8" aria-hidden="true">
              <line x1="1" x2="25" y1="4" y2="4" />
            </svg>
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
