import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { moveToPanel } from '../side-panel';
import { reasonOf } from '../use-answer';
import { type Job, start } from '../worker';
import { Icon } from './icon';
import { Problem } from './problem';

interface Props {
  /** What it throws is shown, as a refusal is. */
  job(): Job | Promise<Job>;
  /** What is known to be wrong before Start is pressed. */
  problem?: string;
  /** The name of the button that calls `onClear`. */
  clearing?: string;
  onClear(): void;
  children: ComponentChildren;
}

/** An editor above a Start button. */
export function Launcher({ job, problem, clearing = 'Clear', onClear, children }: Props): VNode {
  const [isStarting, setStarting] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  const launch = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isStarting) return;
    setStarting(true);
    setRefusal(undefined);
    try {
      await start(await job());
      await moveToPanel();
    } catch (error) {
      setRefusal(reasonOf(error));
      setStarting(false);
    }
  };
  const clear = (): void => {
    setRefusal(undefined);
    onClear();
  };
  return (
    <form class="column" onSubmit={launch} onInput={() => setRefusal(undefined)}>
      <div class="scroller">{children}</div>
      <div class="actions">
        <Problem reason={refusal ?? problem} />
        <button type="button" onClick={clear}>
          {clearing}
        </button>
        <button type="submit" class="primary" aria-disabled={isStarting}>
          <Icon name={isStarting ? 'spinner' : 'play'} />
          Start
        </button>
      </div>
    </form>
  );
}
