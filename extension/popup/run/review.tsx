// What is made of a run once it has ended: its scores, the judge's view, and rules.

import type { VNode } from 'preact';
import type { Opinion, ReviewView, RunView, Series, SeriesEnd } from '../../generated/protocol';
import { Pairs } from './outcome';
import { capitalize } from './wording';

const OPINIONS: Record<Opinion, string> = {
  correct: 'Correct',
  partly_correct: 'Partly correct',
  incorrect: 'Incorrect',
};

const ENDS: Record<SeriesEnd, string> = {
  succeeded: 'It succeeded.',
  may_have_committed: 'This attempt may have changed something on the server, so it is not repeated.',
  limit_reached: 'No attempt succeeded.',
  cancelled: 'You stopped it.',
  failed: 'It cannot go on after an error.',
};

const percent = (score: number): string => `${Math.round(100 * score)}%`;

function standingOf({ end }: Series, { phase, is_reviewing }: RunView): string {
  if (end) return ENDS[end];
  if (phase !== 'finished') return '';
  return is_reviewing ? 'Learning from it for the next.' : 'The browser interrupted it.';
}

export function Attempt({ run }: { run: RunView }): VNode | null {
  const { series } = run;
  if (!series) return null;
  return (
    <p class={`notice ${series.end === 'may_have_committed' ? 'warn' : 'plain'}`}>
      <b>
        Auto-improve, attempt {series.attempt} of {series.limit}.
      </b>{' '}
      {standingOf(series, run)}
    </p>
  );
}

export function Review({ review, isPending }: { review: ReviewView; isPending: boolean }): VNode {
  const { judge, efficiency, loop_avoidance, cache_use } = review.scores;
  const { kept, dropped, written } = review.rules;
  const fates = [
    ...kept.map((text) => ['Kept', text]),
    ...dropped.map((text) => ['Dropped', text]),
    ...written.map((text) => ['To try next', text]),
  ];
  const scores: [string, string][] = [
    ['Efficiency', percent(efficiency)],
    ['Loop avoidance', percent(loop_avoidance)],
    ['Cache use', percent(cache_use)],
  ];
  return (
    <section class="review" aria-label="Review" aria-busy={isPending}>
      <Pairs kind="figures" pairs={scores} />
      {isPending && !judge && <p class="hint">A model is reviewing the run…</p>}
      {judge && (
        <p>
          <b>
            Judge: {OPINIONS[judge.verdict]}, {percent(judge.score)}.
          </b>{' '}
          {judge.reasoning}
        </p>
      )}
      {fates.map(([fate, text]) => (
        <p key={text}>
          <span class="tag">{fate}</span> {text}
        </p>
      ))}
      {review.stages
        .filter((stage) => stage.has_failed)
        .map(({ kind, outcome }) => (
          <p key={kind} class="hint">
            {kind === 'judge' ? 'The judge gave no verdict' : 'No rule was learned'}. {capitalize(outcome)}
          </p>
        ))}
    </section>
  );
}
