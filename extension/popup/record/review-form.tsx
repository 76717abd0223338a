import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Naming, RecordedStepView, RecordingView } from '../../generated/protocol';
import { useDraft } from '../drafts';
import { Feedback } from '../parts/feedback';
import { ReplaceQuestion } from '../parts/replace-question';
import { Signs } from '../parts/signs';
import { TextInput } from '../parts/text-input';
import { useCommand } from '../use-command';
import { record, saveRecording } from '../worker';
import { Omissions } from './omissions';
import { type StepChoice, StepEditor } from './step-editor';

const BLANK = { goal: '', evidence: '', choices: {} as Record<number, StepChoice> };

/** Turns a recording that has stopped into a macro. */
export function ReviewForm({ recording, phrases }: { recording: RecordingView; phrases: string[] }): VNode {
  const [draft, setDraft] = useDraft(`recording ${recording.id}`, BLANK);
  const [taken, setTaken] = useState<string>();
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
  const freeName = ({ placeholder, variable }: RecordedStepView): string => {
    const others = choices
      .filter((_, index) => recording.steps[index]?.variable !== variable)
      .map(({ param }) => param);
    const names = [placeholder, ...others.map((_, count) => `${placeholder}_${count + 2}`)];
    return names.find((name) => !others.includes(name)) ?? placeholder;
  };
  const save = (mayReplace: boolean) =>
    command.perform(async () => {
      const goal = await saveRecording(naming, mayReplace);
      setTaken(goal);
      // It may hold a value that was marked as secret.
      if (goal === undefined) setDraft(BLANK);
    });
  return (
    <form
      class="column"
      onSubmit={(event) => {
        event.preventDefault();
        void save(false);
      }}
      onInput={() => {
        command.reset();
        setTaken(undefined);
      }}
    >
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
        <TextInput
          label="Done when the page shows"
          hint="Leave out what changes, like an order number."
          isRequired
          value={draft.evidence}
          onChange={(evidence) => setDraft({ ...draft, evidence })}
        />
        {phrases.length > 0 ? (
          <Signs
            title="This appeared after your last step"
            signs={phrases}
            chosen={draft.evidence}
            onChoose={(evidence) => setDraft({ ...draft, evidence })}
          />
        ) : (
          <p class="notice warn">No new text appeared after your last step.</p>
        )}
        <section>
          <h3>Steps to keep</h3>
          <ol class="review">
            {recording.steps.map((recorded, index) => (
              <StepEditor
                key={index}
                recorded={{ ...recorded, placeholder: freeName(recorded) }}
                choice={choices[index] ?? {}}
                onChange={(choice) => setDraft({ ...draft, choices: { ...draft.choices, [index]: choice } })}
              />
            ))}
          </ol>
        </section>
      </div>
      <div class="actions">
        <Feedback of={command} />
        <ReplaceQuestion goal={taken} onReplace={() => save(true)} />
        <button type="button" class="danger" onClick={() => command.perform(() => record({ type: 'discard' }))}>
          Discard
        </button>
        <button type="submit" class="primary" aria-disabled={command.isBusy}>
          Save macro
        </button>
      </div>
    </form>
  );
}
