import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RunView } from '../../generated/protocol';
import { Disclosure } from '../parts/disclosure';
import { Icon } from '../parts/icon';
import { Problem } from '../parts/problem';
import { currentView, goTo } from '../places';
import { isInPanel } from '../side-panel';
import type { Tab } from '../tab';
import { reasonOf } from '../use-answer';
import { approve, type Command, steer } from '../worker';
import { Data, Items } from './data';
import { Judgement } from './judgement';
import { NextSteps } from './next-steps';
import { AtStake, Changes, Doubts, Failure, Figures, Screenshot, Unchecked, Writes } from './outcome';
import { Attempt, Review } from './review';
import { Steps } from './steps';
import { explain, lookOfRun } from './wording';

interface Props {
  run: RunView;
  tab: Tab;
  /** The person has taken up one of the result's offers. */
  onLeadOn(): void;
}

export function RunPanel({ run, tab, onLeadOn }: Props): VNode {
  const { title, icon, tone } = lookOfRun(run);
  const isFinished = run.phase === 'finished';
  const { report, question } = run;
  const isAsking = question !== null && !question.is_pause;
  const isUnjudged = isFinished && report.advice === 'judge';
  const hasFailed = isFinished && !isUnjudged && report.status !== 'complete';
  const standing = useRef<HTMLDivElement>(null);
  const details = useRef<HTMLElement>(null);
  // The button that had the focus has gone. Were it handed to another, a second Enter would press that.
  useLayoutEffect(() => standing.current?.focus(), [isFinished, run.question?.text]);
  useLayoutEffect(() => {
    details.current?.scrollTo({ top: isFinished || isAsking ? 0 : details.current.scrollHeight });
  }, [isFinished, isAsking, report.trace.length]);

  return (
    <div class="column">
      <div ref={standing} class={`standing ${tone}`} role="status" tabIndex={-1}>
        <span class="disc">
          <Icon name={icon} />
        </span>
        <div>
          <h2>{title}</h2>
          <p>{explain(run, currentView() === 'Task file')}</p>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section ref={details} class="scroller" aria-label="Details of the run" tabIndex={0}>
        <Attempt run={run} />
        {isAsking && <AtStake stake={question.stake} />}
        {isUnjudged && <Judgement report={report} />}
        {isFinished && <Changes report={report} />}
        {isFinished && <Doubts report={report} />}
        {isFinished && <Unchecked report={report} />}
        {hasFailed && <Failure report={report} />}
        {hasFailed && !run.is_reviewing && <NextSteps run={run} onLeadOn={onLeadOn} />}
        <Data report={report} />
        <Items report={report} />
        {(isFinished || isAsking) && <Screenshot report={report} />}
        <Steps run={run} />
        {isFinished && (
          <Disclosure title="Details" note="Writes, counts and scores">
            <Writes report={report} />
            <Figures report={report} />
            {run.review && <Review review={run.review} isPending={run.is_reviewing} />}
          </Disclosure>
        )}
      </section>
      <Controls key={`${isFinished} ${run.question?.text}`} run={run} tab={tab} />
    </div>
  );
}

/** `tab` is the one that the person is looking at. */
export function Controls({ run, tab }: { run: RunView; tab?: Tab }): VNode {
  const [problem, setProblem] = useState<string>();
  const complain = (error: unknown): void => setProblem(reasonOf(error));
  const command = (type: Command) => (click: MouseEvent) => {
    // The second half of a double click was meant for the button that was here before.
    if (click.detail >= 2) return;
    if (type === 'dismiss' && currentView() === 'Macros') goTo('Macros');
    steer(type).catch(complain);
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
            {run.question.is_pause ? 'Stop' : 'Refuse'}
          </button>
          <button type="button" class="primary" onClick={answer(true)}>
            <Icon name="check" />
            {run.question.is_pause ? 'Go on' : 'Approve'}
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
