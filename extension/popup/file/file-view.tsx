import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useDraft } from '../drafts';
import { FileButton } from '../parts/file-button';
import { Icon } from '../parts/icon';
import { Labelled } from '../parts/labelled';
import { Launcher } from '../parts/launcher';
import type { Tab } from '../tab';
import { reasonOf, useAnswer } from '../use-answer';
import { checkTask, type Job } from '../worker';
import { type Given, givenFor, NeedsEditor, NOTHING_GIVEN } from './needs-editor';
import { readTaskFile, readUploads } from './read-files';

const TYPING_REST_MS = 300;
const EXAMPLE = `{
  "steps": [
    { "fill": "Name", "value": "Ada" },
    { "click": "Save" }
  ],
  "expect": { "text": "Saved" }
}`;

const REPEATS = (
  <p class="hint">It stops after an attempt that may have changed something, unless the task is "repeatable".</p>
);

export function FileView({ tab }: { tab: Tab }): VNode {
  const [task, setTask] = useDraft('task file', '');
  const [given, setGiven] = useState<Given>(NOTHING_GIVEN);
  const [unreadable, setUnreadable] = useState<string>();
  const check = async () => (task.trim() ? checkTask(task, tab.id) : undefined);
  const { value: needs, refusal } = useAnswer(check, [task, tab.url], TYPING_REST_MS);

  const edit = (text: string): void => {
    setTask(text);
    setUnreadable(undefined);
  };
  // What was given for one task is not for another that happens to use the same names.
  const replace = (text: string): void => {
    edit(text);
    setGiven(NOTHING_GIVEN);
  };
  const job = async (): Promise<Job> => {
    const { secrets, uploads } = givenFor(await checkTask(task, tab.id), given);
    return { task, tab: tab.id, secrets: Object.fromEntries(secrets), files: await readUploads(uploads) };
  };
  return (
    <Launcher job={job} problem={unreadable ?? refusal} onClear={() => replace('')} improving={REPEATS}>
      <FileButton
        kind="chooser"
        onChoose={(file) => readTaskFile(file).then(replace, (error) => setUnreadable(reasonOf(error)))}
      >
        <Icon name="file" />
        Choose a task file…
      </FileButton>
      <Labelled label="Or paste a task" hint={'It runs in this tab: from its "url", or else from this page.'}>
        {(naming) => (
          <textarea
            {...naming}
            class="code"
            rows={7}
            spellcheck={false}
            required
            placeholder={EXAMPLE}
            aria-invalid={refusal !== undefined}
            value={task}
            onInput={(event) => edit(event.currentTarget.value)}
          />
        )}
      </Labelled>
      {needs && <NeedsEditor needs={needs} given={given} onChange={setGiven} />}
    </Launcher>
  );
}
