import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { SCORES, type Score } from '../run/scores';
import { percent } from '../wording';

export const CHARTED: Score[] = [SCORES.success, SCORES.efficiency, SCORES.loops, SCORES.judge];

const GRID = [1, 0.5, 0];

/** A group of columns for each attempt. Lines would hide each other, since scores are so often equal. */
export function Chart({ attempts }: { attempts: RunRecord[] }): VNode {
  const shown = (score: number | undefined): string => (score === undefined ? 'none' : percent(score));
  const summary = CHARTED.map(({ name, of }) => `${name}: ${attempts.map((run) => shown(of(run.scores))).join(', ')}`);
  return (
    <figure class="chart">
      <div class="plot" role="img" aria-label={`Scores by attempt. ${summary.join('. ')}`}>
        {GRID.map((score) => (
          <span key={score} class="grid" style={{ bottom: percent(score) }}>
            {percent(score)}
          </span>
        ))}
        {attempts.map(({ id, scores, series }) => (
          <div key={id} class="cluster">
            {CHARTED.map(({ name, of }, index) => {
              const score = of(scores);
              const height = percent(score ?? 0);
              return (
                score !== undefined && (
                  <i key={name} class={`score-${index}`} style={{ height }} title={`${name}: ${height}`} />
                )
              );
            })}
            <span>{series?.attempt}</span>
          </div>
        ))}
      </div>
      <figcaption>
        {CHARTED.map(({ name }, index) => (
          <span key={name}>
            <i class={`score-${index}`} />
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
