import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useDraft } from '../drafts';
import { givenFor, NeedsEditor, NOTHING_GIVEN } from '../file/needs-editor';
import { readUploads } from '../file/read-files';
import { Checkbox } from '../parts/checkbox';
import { Labelled } from '../parts/labelled';
import { Launcher } from '../parts/launcher';
import { TextInput } from '../parts/text-input';
import { siteOf, type Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { checkTask, type Job, settings } from '../worker';
import { AllowEditor } from './allow-editor';
import { type OwnSecret, SecretsEditor } from './secrets-editor';

const TYPING_REST_MS = 300;
const PLACEHOLDER = /\{\{\s*([\p{L}\p{N}_-][\p{L}\p{N}_ -]*?)\s*\}\}/gu;
const BLANK = { goal: '', params: [] as [string, string][] };

/** Keyed by the site, so that a secret or a permission given for one is never offered to the next. */
export function GoalView({ tab }: { tab: Tab }): VNode {
  return <GoalEditor key={siteOf(tab.url)} tab={tab} />;
}

function GoalEditor({ tab }: { tab: Tab }): VNode {
  const [draft, setDraft] = useDraft('goal', BLANK);
  const [allow, setAllow] = useState<string[]>([]);
  const [repeatable, setRepeatable] = useState(false);
  const [own, setOwn] = useState<OwnSecret[]>([]);
  const [given, setGiven] = useState(NOTHING_GIVEN);
  const model = useAnswer(() => settings({ type: 'read' }), []).value?.model;

  const values = new Map(draft.params);
  const isOwn = (name: string): boolean => own.some((secret) => secret.name === name);
  const named = new Set([...draft.goal.matchAll(PLACEHOLDER)].map(([, name = '']) => name));
  const params = [...named].filter((name) => !isOwn(name));
  const task = JSON.stringify({
    goal: draft.goal,
    params: Object.fromEntries(params.map((name) => [name, values.get(name) ?? ''])),
    secrets: Object.fromEntries(own.map(({ name, field }) => [name, field.trim() ? { field } : {}])),
    allow,
    repeatable,
  });
  const check = async () => (draft.goal.trim() ? checkTask(task, tab.id) : undefined);
  const { value: needs, refusal } = useAnswer(check, [task, tab.url], TYPING_REST_MS);

  const job = async (): Promise<Job> => {
    const { secrets, uploads } = givenFor(await checkTask(task, tab.id), given);
    const all = [...secrets, ...own.map(({ name, value }) => [name, value])];
    return { task, tab: tab.id, secrets: Object.fromEntries(all), files: await readUploads(uploads) };
  };
  const clear = (): void => {
    setDraft(BLANK);
    setAllow([]);
    setRepeatable(false);
    setOwn([]);
    setGiven(NOTHING_GIVEN);
  };
  const hint = model
    ? `A saved macro serves it if there is one. Otherwise ${model.name} reads the page and plans.`
    : 'With no model in Settings, only the goal of a saved macro can run.';
  const improving = (
    <Checkbox isTicked={repeatable} onChange={setRepeatable}>
      Try again even if an attempt may have changed something
    </Checkbox>
  );
  return (
    <Launcher job={job} problem={refusal} onClear={clear} improving={model ? improving : undefined}>
      <Labelled label="What should Surefoot do?" hint={hint}>
        {(naming) => (
          <textarea
            {...naming}
            rows={4}
            required
            placeholder="e.g. Buy the blue mug and ship it home"
            value={draft.goal}
            onInput={(event) => setDraft({ ...draft, goal: event.currentTarget.value })}
          />
        )}
      </Labelled>
      {params.map((name) => (
        <TextInput
          key={name}
          label={name}
          isRequired
          value={values.get(name) ?? ''}
          onChange={(value) => setDraft({ ...draft, params: [...values.set(name, value)] })}
        />
      ))}
      <AllowEditor allow={allow} onChange={setAllow} />
      {needs && (
        <NeedsEditor
          needs={{ ...needs, secrets: needs.secrets.filter((name) => !isOwn(name)) }}
          given={given}
          onChange={setGiven}
        />
      )}
      <SecretsEditor secrets={own} onChange={setOwn} />
    </Launcher>
  );
}
