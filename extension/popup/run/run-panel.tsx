import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RunView } from '../../generated/protocol';
import { Icon } from '../parts/icon';
import { Problem } from '../parts/problem';
import { isInPanel } from '../side-panel';
import type { Tab } from '../tab';
import { reasonOf } from '../use-answer';
import { approve, type Command, steer } from '../worker';
import { Data, Doubts, Figures, Screenshot, Unchecked, Writes } from './outcome';
import { Attempt, Review } from './review';
import { Steps } from './steps';
import { explain, lookOfRun } from './wording';

export function RunPanel({ run, tab }: { run: RunView; tab: Tab }): VNode {
  const { title, icon, tone } = lookOfRun(run);
  const isFinished = run.phase === 'finished';
  const standing = useRef<HTMLDivElement>(null);
  const details = useRef<HTMLElement>(null);
  // The button that had the focus has gone. Were it handed to another, a second Enter would press that.
  useLayoutEffect(() => standing.current?.focus(), [isFinished, run.question]);
  useLayoutEffect(() => {
    details.current?.scrollTo({ top: isFinished ? 0 : details.current.scrollHeight });
  }, [isFinished, run.report.trace.length]);

  return (
    <div class="column">
      <div ref={standing} class={`standing ${tone}`} role="status" tabIndex={-1}>
        <span class="disc">
          <Icon name={icon} />
        </span>
        <div>
          <h2>{title}</h2>
          <p>{explain(run)}</p>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section ref={details} class="scroller" aria-label="Details of the run" tabIndex={0}>
        <Attempt run={run} />
        {isFinished && <Doubts report={run.report} />}
        {isFinished && <Unchecked report={run.report} />}
        <Data report={run.report} />
        <Writes report={run.report} />
        <Steps run={run} />
        {isFinished && <Figures report={run.report} />}
        {run.review && <Review review={run.review} isPending={run.is_reviewing} />}
        {isFinished && <Screenshot report={run.report} />}
      </section>
      <Controls key={`${isFinished} ${run.question}`} run={run} tab={tab} />
    </div>
  );
}

/** `tab` is the one that the person is looking at. */
export function Controls({ run, tab }: { run: RunView; tab?: Tab }): VNode {
  const [problem, setProblem] = useState<string>();
  const complain = (error: unknown): void => setProblem(reasonOf(error));
  const command = (type: Command) => (click: MouseEvent) => {
    // The second half of a double click was meant for the button that was here before.
    if (click.detail < 2) steer(type).catch(complain);
  };
  const answer = (isApproved: boolean) => (click: MouseEvent) => {
    if (click.detail < 2) approve(isApproved).catch(complain);
  };
  const showTab = async (): Promise<void> => {
    const shown = await chrome.tabs.update(run.tab, { active: true });
    if (shown) await chrome.windows.update(shown.windowId, { focused: true });
  };
  const isBetweenAttempts = run.is_reviewing && run.series?.end === null;
  const isPaused = run.phase === 'paused';
  return (
    <div class="actions">
      <Problem reason={problem} />
      {isBetweenAttempts ? (
        <button type="button" class="wide danger" onClick={command('stop')}>
          <Icon name="stop" />
          Stop
        </button>
      ) : run.phase === 'finished' ? (
        <button type="button" class="primary" onClick={command('dismiss')}>
          {isInPanel ? 'Done' : 'New task'}
        </button>
      ) : run.question ? (
        <>
          <button type="button" class="wide danger" onClick={answer(false)}>
            <Icon name="cross" />
            Refuse
          </button>
          <button type="button" class="primary" onClick={answer(true)}>
            <Icon name="check" />
            Approve
          </button>
        </>
      ) : (
        <>
          {run.tab !== tab?.id && (
            <button type="button" onClick={() => showTab().catch(complain)}>
              Show its tab
            </button>
          )}
          <button type="button" class={isPaused ? 'primary' : 'wide'} onClick={command(isPaused ? 'resume' : 'pause')}>
            <Icon name={isPaused ? 'play' : 'pause'} />
            {isPaused ? 'Resume' : 'Pause'}
          </button>
          <button type="button" class="wide danger" onClick={command('stop')}>
            <Icon name="stop" />
            Stop
          </button>
        </>
      )}
    </div>
  );
}
