import type { VNode } from 'preact';
import { capitalize } from '../run/wording';
import type { Commander } from '../use-command';
import { Problem } from './problem';

export function Feedback({ of: { news, problem } }: { of: Commander }): VNode {
  return news ? (
    <p class="notice good" role="status">
      {news}
    </p>
  ) : (
    <Problem reason={problem && capitalize(problem)} />
  );
}
