import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RecordingView } from '../../generated/protocol';
import { Feedback } from '../parts/feedback';
import { Icon } from '../parts/icon';
import { StepWords } from '../parts/step-words';
import { siteOf } from '../tab';
import { useCommand } from '../use-command';
import { record } from '../worker';
import { Omissions } from './omissions';

export function RecordPanel({ recording }: { recording: RecordingView }): VNode {
  const command = useCommand();
  const standing = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => standing.current?.focus(), []);
  const send = (type: 'stop' | 'discard') => (click: MouseEvent) => {
    // The second half of a double click was meant for the button that was here before.
    if (click.detail < 2) void command.perform(() => record({ type }));
  };
  return (
    <div class="column">
      <div ref={standing} class={`standing ${recording.is_listening ? 'bad' : 'plain'}`} role="status" tabIndex={-1}>
        <span class="disc">
          <Icon name={recording.is_listening ? 'record' : 'spinner'} />
        </span>
        <div>
          <h2>{recording.is_listening ? 'Recording' : `Waiting for ${siteOf(recording.site)}`}</h2>
          <p>Do the task on the page. When it shows success, open this again and press Finish.</p>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section class="scroller" aria-label="What was recorded" tabIndex={0}>
        <Omissions omissions={recording.omissions} />
        <section>
          <h3>Steps</h3>
          {recording.steps.length === 0 && <p class="hint">None yet. Passwords and card numbers are never recorded.</p>}
          <ol class="route" aria-live="polite">
            {recording.steps.map(({ step, is_secret }, index) => (
              <li key={index}>
                <StepWords step={step} isSecret={is_secret} />
              </li>
            ))}
          </ol>
        </section>
      </section>
      <div class="actions">
        <Feedback of={command} />
        <button type="button" class="danger" onClick={send('discard')}>
          Discard
        </button>
        <button type="button" class="primary" onClick={send('stop')}>
          <Icon name="stop" />
          Finish
        </button>
      </div>
    </div>
  );
}
