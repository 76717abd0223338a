import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MacroView } from '../../generated/protocol';
import { useDraft } from '../drafts';
import { givenFor, NeedsEditor, NOTHING_GIVEN, UploadInput } from '../file/needs-editor';
import { readUploads } from '../file/read-files';
import { AllowEditor } from '../goal/allow-editor';
import { Checkbox } from '../parts/checkbox';
import { Launcher } from '../parts/launcher';
import { TextInput } from '../parts/text-input';
import type { Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { checkTask, type Job } from '../worker';
import { MacroSteps } from './macro-steps';

export const valuesDraft = (id: string): string => `macro values ${id}`;

/** Runs a macro, by starting a task that has its goal. */
export function MacroForm({ macro, tab, onBack }: { macro: MacroView; tab: Tab; onBack(): void }): VNode {
  const [typed, setTyped] = useDraft<[string, string][]>(valuesDraft(macro.id), []);
  const [files, setFiles] = useState(new Map<string, File | undefined>());
  const [startsHere, setStartsHere] = useState(false);
  const [allow, setAllow] = useState<string[]>([]);
  const [given, setGiven] = useState(NOTHING_GIVEN);
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => title.current?.focus(), []);

  const values = new Map(typed);
  const chosen = [...files.values()].flatMap((file): [string, File][] => (file ? [[file.name, file]] : []));
  const isNeeded = (name: string): boolean => !macro.sign_in_secrets.includes(name) || !!given.secrets.get(name);
  const task = JSON.stringify({
    url: startsHere ? undefined : macro.url,
    goal: macro.goal,
    params: Object.fromEntries(macro.params.map(({ name }) => [name, files.get(name)?.name ?? values.get(name) ?? ''])),
    secrets: Object.fromEntries(macro.secrets.filter(isNeeded).map((name) => [name, {}])),
    files: chosen.map(([name]) => name),
    allow,
  });
  const { value: needs, refusal } = useAnswer(() => checkTask(task, tab.id), [task]);
  const job = async (): Promise<Job> => {
    const { secrets, uploads } = givenFor(await checkTask(task, tab.id), given);
    const needed = Object.fromEntries(secrets.filter(([name]) => isNeeded(name)));
    return { task, tab: tab.id, is_picked: true, secrets: needed, files: await readUploads([...uploads, ...chosen]) };
  };
  const isFixedFile = (path: string): boolean => path !== '' && !chosen.some(([name]) => name === path);
  return (
    <Launcher job={job} problem={refusal} clearing="Back" onClear={onBack}>
      <h2 ref={title} class="title" tabIndex={-1}>
        {macro.goal}
      </h2>
      {macro.params.map(({ name, example, kind }) => {
        const hint = example === null ? undefined : `Recorded as “${example}”`;
        return kind === 'file' ? (
          <UploadInput
            key={name}
            path={name}
            hint={hint}
            file={files.get(name)}
            onChange={(file) => setFiles(new Map(files).set(name, file))}
          />
        ) : (
          <TextInput
            key={name}
            label={name}
            type={kind}
            hint={hint}
            isRequired
            value={values.get(name) ?? ''}
            onChange={(value) => setTyped([...values.set(name, value)])}
          />
        );
      })}
      {needs && (
        <NeedsEditor
          needs={{ ...needs, files: needs.files.filter(isFixedFile) }}
          optional={macro.sign_in_secrets}
          given={given}
          onChange={setGiven}
        />
      )}
      {!macro.is_approved && <AllowEditor allow={allow} onChange={setAllow} />}
      <section>
        <h3>Starts at</h3>
        <p class="hint">{startsHere ? tab.url : macro.url}</p>
        {URL.parse(tab.url)?.origin === macro.site && (
          <Checkbox isTicked={startsHere} onChange={setStartsHere}>
            Start on this page, as it is
          </Checkbox>
        )}
      </section>
      <MacroSteps macro={macro} />
    </Launcher>
  );
}
