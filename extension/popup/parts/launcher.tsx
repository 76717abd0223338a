import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { moveToPanel } from '../side-panel';
import { reasonOf } from '../use-answer';
import { InDoubt, type Job, start } from '../worker';
import { Checkbox } from './checkbox';
import { Disclosure } from './disclosure';
import { Icon } from './icon';
import { Labelled } from './labelled';
import { Problem } from './problem';

const MOST_ATTEMPTS = 20;

interface Props {
  /** What it throws is shown, as a refusal is. */
  job(): Job | Promise<Job>;
  /** What is known to be wrong before Start is pressed. */
  problem?: string;
  /** The name of the button that calls `onClear`. */
  clearing?: string;
  onClear(): void;
  /** Offers auto-improve, and stands among its options: it says when an attempt is repeated. */
  improving?: VNode;
  children: ComponentChildren;
}

/** An editor above a Start button. */
export function Launcher({ job, problem, clearing = 'Clear', onClear, improving, children }: Props): VNode {
  const [isStarting, setStarting] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const [doubt, setDoubt] = useState<{ reason: string; task: string; isChecked?: boolean }>();
  const [attempts, setAttempts] = useState(3);

  const launch = async (event: Event, most?: number): Promise<void> => {
    event.preventDefault();
    if (isStarting) return;
    setStarting(true);
    setRefusal(undefined);
    let task = '';
    try {
      const given = await job();
      task = given.task;
      await start({ ...given, attempts: most, again: doubt?.task === task && doubt.isChecked === true });
      await moveToPanel();
    } catch (error) {
      if (error instanceof InDoubt) setDoubt({ reason: error.message, task });
      else setRefusal(reasonOf(error));
      setStarting(false);
    }
  };
  const improve = (event: MouseEvent): void => {
    if ((event.currentTarget as HTMLButtonElement).form?.reportValidity()) void launch(event, attempts);
  };
  const clear = (): void => {
    setRefusal(undefined);
    setDoubt(undefined);
    onClear();
  };
  return (
    <form class="column" onSubmit={launch} onInput={() => setRefusal(undefined)}>
      <div class="scroller">
        {children}
        {improving && (
          <Disclosure title="Options for auto-improve" note={attempts === 1 ? '1 attempt' : `${attempts} attempts`}>
            <Labelled label="Attempts" hint="After each failure, a model writes rules for the next attempt.">
              {(naming) => (
                <input
                  {...naming}
                  type="number"
                  min={1}
                  max={MOST_ATTEMPTS}
                  required
                  defaultValue={attempts}
                  onInput={({ currentTarget }) =>
                    currentTarget.validity.valid && setAttempts(currentTarget.valueAsNumber)
                  }
                />
              )}
            </Labelled>
            {improving}
          </Disclosure>
        )}
      </div>
      <div class="actions">
        <Problem reason={refusal ?? problem} />
        {doubt && (
          <section class="notice warn" role="alert">
            <p>{doubt.reason}</p>
            <Checkbox isTicked={doubt.isChecked === true} onChange={(isChecked) => setDoubt({ ...doubt, isChecked })}>
              I have checked: run it again
            </Checkbox>
          </section>
        )}
        <button type="button" onClick={clear}>
          {clearing}
        </button>
        {improving && (
          <button type="button" aria-disabled={isStarting} onClick={improve}>
            <Icon name="repeat" />
            Auto-improve
          </button>
        )}
        <button type="submit" class="primary" aria-disabled={isStarting}>
          <Icon name={isStarting ? 'spinner' : 'play'} />
          Start
        </button>
      </div>
    </form>
  );
}
