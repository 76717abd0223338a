import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Naming, RecordingView } from '../../generated/protocol';
import { useDraft } from '../drafts';
import { Feedback } from '../parts/feedback';
import { Labelled } from '../parts/labelled';
import { TextInput } from '../parts/text-input';
import { useCommand } from '../use-command';
import { record } from '../worker';
import { Omissions } from './omissions';
import { type StepChoice, StepEditor } from './step-editor';

const BLANK = { goal: '', evidence: '', choices: {} as Record<number, StepChoice> };

/** Turns a recording that has stopped into a macro. */
export function ReviewForm({ recording, phrases }: { recording: RecordingView; phrases: string[] }): VNode {
  const [draft, setDraft] = useDraft('recording', BLANK);
  const command = useCommand();
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => title.current?.focus(), []);

  const choices = recording.steps.map((_, index) => draft.choices[index] ?? {});
  const naming: Naming = {
    goal: draft.goal,
    evidence: draft.evidence,
    params: choices.flatMap(({ param }, index) => (param === undefined ? [] : [[param, index] as [string, number]])),
    dropped: choices.flatMap(({ isDropped }, index) => (isDropped ? [index] : [])),
    secrets: choices.flatMap(({ isSecret }, index) => (isSecret ? [index] : [])),
  };
  const end = (call: Parameters<typeof record>[0]) => command.perform(() => record(call).then(() => setDraft(BLANK)));
  const save = (event: Event): void => {
    event.preventDefault();
    void end({ type: 'save', naming });
  };
  return (
    <form class="column" onSubmit={save} onInput={command.reset}>
      <div class="scroller">
        <h2 ref={title} class="title" tabIndex={-1}>
          Save the recording
        </h2>
        <Omissions omissions={recording.omissions} />
        <TextInput
          label="Goal"
          placeholder="e.g. Order a blue mug"
          isRequired
          value={draft.goal}
          onChange={(goal) => setDraft({ ...draft, goal })}
        />
        <Labelled
          label="Done when the page shows"
          hint="Choose or type it. Leave out what changes, like an order number."
        >
          {(naming) => (
            <input
              {...naming}
              type="text"
              list="phrases"
              autocomplete="off"
              required
              placeholder={phrases[0] && `e.g. ${phrases[0]}`}
              value={draft.evidence}
              onInput={(event) => setDraft({ ...draft, evidence: event.currentTarget.value })}
            />
          )}
        </Labelled>
        <datalist id="phrases">
          {phrases.map((phrase) => (
            <option key={phrase} value={phrase} />
          ))}
        </datalist>
        <section>
          <h3>Steps to keep</h3>
          <ol class="review">
            {recording.steps.map((recorded, index) => (
              <StepEditor
                key={index}
                recorded={recorded}
                choice={choices[index] ?? {}}
                onChange={(choice) => setDraft({ ...draft, choices: { ...draft.choices, [index]: choice } })}
              />
            ))}
          </ol>
        </section>
      </div>
      <div class="actions">
        <Feedback of={command} />
        <button type="button" class="danger" onClick={() => end({ type: 'discard' })}>
          Discard
        </button>
        <button type="submit" class="primary" aria-disabled={command.isBusy}>
          Save macro
        </button>
      </div>
    </form>
  );
}
