import type { VNode } from 'preact';
import type { Move, Turn } from '../../generated/protocol';
import { Icon } from '../../popup/parts/icon';
import { capitalize } from '../../popup/run/wording';
import { counted, duration } from '../wording';

/** What the model saw, what it chose, and why. */
export function TurnItem({ turn, number, at }: { turn: Turn; number: number; at: string }): VNode {
  return (
    <li class="turn busy">
      <span class="at">{at}</span>
      <span class="disc">
        <Icon name="spark" />
      </span>
      <div class="thought">
        <p class="heading">
          <b>Model, turn {number}</b>
          <span class="hint">
            {duration(turn.elapsed_ms)} · {counted(turn.tokens.input + turn.tokens.output, 'token')}
          </span>
        </p>
        {turn.reasoning && <p>{turn.reasoning}</p>}
        {turn.problem && <p class="notice bad">{capitalize(turn.problem)}</p>}
        {turn.chosen.length > 0 && (
          <p class="hint">Chose: {turn.chosen.map((move) => describe(move, turn.seen)).join('; ')}</p>
        )}
        {turn.seen && (
          <details>
            <summary>What it saw{turn.has_screenshot && ', beside a screenshot'}</summary>
            <pre class="code">{turn.seen}</pre>
          </details>
        )}
      </div>
    </li>
  );
}

/** A model names a control by its number on the page that it saw. */
function describe({ action, target, value }: Move, seen: string): string {
  const controls = [...seen.slice(Math.max(0, seen.indexOf('<page>'))).matchAll(/\[(\d+)\] (\w+ "[^"\n]*")/g)];
  const control = controls.find(([, number]) => number === target)?.[2];
  return [action.replace('_', ' '), control ?? target, value && `“${value}”`].filter(Boolean).join(' ');
}
