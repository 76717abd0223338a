import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EditedStep, MacroEdit, MacroView } from '../../generated/protocol';
import { download } from '../download';
import { getDraft, setDraft, useDraft } from '../drafts';
import { Feedback } from '../parts/feedback';
import { ReplaceQuestion } from '../parts/replace-question';
import { TextInput } from '../parts/text-input';
import { isInToolbar } from '../side-panel';
import { useCommand } from '../use-command';
import { onPointed, point } from '../worker';
import { StepsEditor } from './steps-editor';
import { aimedAt, type Editable, nameFor, withStep } from './written-step';

export const editDraft = (id: string): string => `macro edit ${id}`;
const POINTING = 'pointing';

interface Props {
  macro: MacroView;
  /** The index of the step to open. */
  step?: number;
  /** The tab whose page can be pointed at. */
  tab?: number;
  /** Gives the goal of a macro that stands in the way, if one does. */
  save(edit: MacroEdit, mayReplace: boolean): Promise<string | undefined>;
  onClose(): void;
}

export function MacroEditor({ macro, step, tab, save, onClose }: Props): VNode {
  const [edit, setEdit] = useDraft(editDraft(macro.id), macro.edit);
  const [pointing, setPointing] = useDraft<number | undefined>(POINTING, undefined);
  const [taken, setTaken] = useState<string>();
  const command = useCommand();
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => title.current?.focus({ preventScroll: true }), []);
  useEffect(
    () =>
      tab === undefined
        ? undefined
        : onPointed((outcome) => {
            const index = getDraft<number>(POINTING);
            if (index === undefined) return;
            setPointing(undefined);
            void command.perform(async () => {
              if ('Err' in outcome) throw new Error(outcome.Err);
              const { target, path } = outcome.Ok;
              const aim = (old: EditedStep): EditedStep => ({ ...old, step: aimedAt(old.step, target), path });
              setEdit(withStep(getDraft(editDraft(macro.id)) ?? macro.edit, index, aim));
              return `Step ${index + 1} now means “${target.name}”. Save to keep that.`;
            });
          }),
    [],
  );

  const close = (): void => {
    setDraft(editDraft(macro.id), undefined);
    setPointing(undefined);
    onClose();
  };
  const submit = (mayReplace: boolean) =>
    command.perform(async () => {
      const goal = await save(edit, mayReplace);
      setTaken(goal);
      if (goal === undefined) close();
    });
  const startPointing = (index: number, verb: Editable) =>
    command.perform(async () => {
      await point(tab ?? 0, verb);
      setPointing(index);
      // It would take the first click on the page for itself.
      if (isInToolbar) window.close();
      return 'Click it on the page. Escape cancels.';
    });
  const changeOf = (key: 'steps' | 'sign_in') => (steps: EditedStep[], example?: [string, string]) =>
    setEdit({ ...edit, [key]: steps, examples: { ...edit.examples, ...Object.fromEntries(example ? [example] : []) } });
  const rename = (old: string, typed: string): void => {
    const name = nameFor(typed);
    const renamed: MacroEdit = JSON.parse(JSON.stringify(edit).replaceAll(`{{${old}}}`, () => `{{${name}}}`));
    setEdit({ ...renamed, examples: { ...edit.examples, [name]: edit.examples[old] ?? '' } });
  };
  const used = JSON.stringify([edit.sign_in, edit.steps, edit.evidence, edit.goal]);
  const known = [...macro.params.map(({ name }) => name), ...Object.keys(edit.examples)];
  const params = [...new Set(known)].filter((name) => used.includes(`{{${name}}}`));
  const shared = { examples: edit.examples, secrets: macro.secrets };
  return (
    <form
      class="column"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(false);
      }}
      onInput={() => {
        command.reset();
        setTaken(undefined);
      }}
    >
      <div class="scroller">
        <h2 ref={title} class="title" tabIndex={-1}>
          Edit the macro
        </h2>
        <TextInput label="Name" isRequired value={edit.goal} onChange={(goal) => setEdit({ ...edit, goal })} />
        <TextInput
          label="Starts at"
          type="url"
          isRequired
          value={edit.url}
          onChange={(url) => setEdit({ ...edit, url })}
        />
        {macro.sign_in.length > 0 && (
          <StepsEditor
            {...shared}
            title="If the site asks for a sign-in"
            steps={edit.sign_in}
            stored={macro.sign_in}
            onChange={changeOf('sign_in')}
          />
        )}
        <StepsEditor
          {...shared}
          title="Steps"
          steps={edit.steps}
          stored={macro.steps}
          opened={pointing ?? step}
          onChange={changeOf('steps')}
          onPoint={tab === undefined ? undefined : startPointing}
        />
        <TextInput
          label="Done when the page shows"
          value={edit.evidence}
          onChange={(evidence) => setEdit({ ...edit, evidence })}
        />
        {params.length > 0 && (
          <section class="group">
            <h3>Parameters, and an example of each</h3>
            {params.map((name) => (
              <div key={name} class="halves">
                <input
                  type="text"
                  aria-label={`Name of ${name}`}
                  defaultValue={name}
                  onChange={(event) => rename(name, event.currentTarget.value)}
                />
                <input
                  type="text"
                  aria-label={`Example of ${name}`}
                  value={edit.examples[name] ?? ''}
                  onInput={({ currentTarget: { value } }) =>
                    setEdit({ ...edit, examples: { ...edit.examples, [name]: value } })
                  }
                />
              </div>
            ))}
          </section>
        )}
        <button type="button" class="quiet" onClick={() => download(`${nameFor(macro.goal)}.json`, macro.task_file)}>
          Export the saved macro as a task file
        </button>
      </div>
      <div class="actions">
        <Feedback of={command} />
        <ReplaceQuestion goal={taken} onReplace={() => submit(true)} />
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button type="submit" class="primary" aria-disabled={command.isBusy}>
          Save
        </button>
      </div>
    </form>
  );
}
