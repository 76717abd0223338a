import type { VNode } from 'preact';
import type { Judgement, Opinion, RunRecord, Scores } from '../../generated/protocol';
import type { Look } from '../../popup/run/wording';
import { Bar } from '../parts/bar';
import { Pill } from '../parts/status';
import { Panel } from '../parts/view';
import { percent } from '../wording';

export interface Score {
  name: string;
  meaning: string;
  of(scores: Scores): number | undefined;
}

export const SCORES = {
  success: { name: 'Task success', meaning: 'Proved complete', of: (scores) => scores.task_success },
  efficiency: { name: 'Efficiency', meaning: 'Tries not wasted', of: (scores) => scores.efficiency },
  loops: { name: 'Loop avoidance', meaning: 'Tries not repeated', of: (scores) => scores.loop_avoidance },
  cache: { name: 'Cache use', meaning: 'Steps from a macro', of: (scores) => scores.cache_use },
  judge: { name: 'Judge', meaning: "A model's opinion", of: (scores) => scores.judge?.score },
} satisfies Record<string, Score>;

const OPINIONS: Record<Opinion, Look> = {
  correct: { title: 'Correct', icon: 'check', tone: 'good' },
  partly_correct: { title: 'Partly correct', icon: 'alert', tone: 'warn' },
  incorrect: { title: 'Incorrect', icon: 'cross', tone: 'bad' },
};

export function ScoreTiles({ run: { scores, stages } }: { run: RunRecord }): VNode {
  const hasJudgeFailed = stages.some((stage) => stage.kind === 'judge' && stage.has_failed);
  return (
    <dl class="tiles">
      {Object.values(SCORES).map(({ name, meaning, of }) => {
        const score = of(scores);
        const isUnproved = name === SCORES.success.name && score === 0;
        const lack = hasJudgeFailed ? 'Gave no verdict' : 'Not asked';
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{score === undefined ? '–' : percent(score)}</dd>
            <dd class="hint">
              <Bar share={score ?? 0} />
              {score === undefined ? lack : isUnproved ? 'Not proved' : meaning}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

export function JudgePanel({ judge }: { judge: Judgement }): VNode {
  return (
    <Panel title="The judge's view" aside={<Pill look={OPINIONS[judge.verdict]} />}>
      <p>{judge.reasoning}</p>
      {judge.suggestions.length > 0 && (
        <ul class="bullets">
          {judge.suggestions.map((suggestion, index) => (
            <li key={index}>{suggestion}</li>
          ))}
        </ul>
      )}
      <p class="hint">
        {judge.model}, {percent(judge.confidence)} confident. Its view never changes the result.
      </p>
    </Panel>
  );
}
