import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MacroView } from '../../generated/protocol';
import { givenFor, NeedsEditor, NOTHING_GIVEN } from '../file/needs-editor';
import { readUploads } from '../file/read-files';
import { AllowEditor } from '../goal/allow-editor';
import { Launcher } from '../parts/launcher';
import { StepList } from '../parts/step-words';
import { TextInput } from '../parts/text-input';
import { siteOf, type Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { checkTask, type Job } from '../worker';

/** Runs a macro, by starting a task that has its goal. */
export function MacroForm({ macro, tab, onBack }: { macro: MacroView; tab: Tab; onBack(): void }): VNode {
  const [values, setValues] = useState(new Map<string, string>());
  const [allow, setAllow] = useState<string[]>([]);
  const [given, setGiven] = useState(NOTHING_GIVEN);
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => title.current?.focus(), []);

  const task = JSON.stringify({
    url: URL.parse(tab.url)?.origin === macro.site ? undefined : macro.url,
    goal: macro.goal,
    params: Object.fromEntries(macro.params.map((name) => [name, values.get(name) ?? ''])),
    secrets: Object.fromEntries(macro.secrets.map((name) => [name, {}])),
    allow,
  });
  const { value: needs, refusal } = useAnswer(() => checkTask(task, tab.id), [task]);
  const job = async (): Promise<Job> => {
    const { secrets, uploads } = givenFor(await checkTask(task, tab.id), given);
    return { task, tab: tab.id, secrets: Object.fromEntries(secrets), files: await readUploads(uploads) };
  };
  return (
    <Launcher job={job} problem={refusal} clearing="Back" onClear={onBack}>
      <div>
        <h2 ref={title} class="title" tabIndex={-1}>
          {macro.goal}
        </h2>
        <p class="hint">{siteOf(macro.site)}</p>
      </div>
      {macro.params.map((name) => (
        <TextInput
          key={name}
          label={name}
          isRequired
          value={values.get(name) ?? ''}
          onChange={(value) => setValues(new Map(values).set(name, value))}
        />
      ))}
      {needs && <NeedsEditor needs={needs} given={given} onChange={setGiven} />}
      {!macro.is_approved && <AllowEditor allow={allow} onChange={setAllow} />}
      <section>
        <h3>Steps</h3>
        <StepList steps={macro.steps} />
      </section>
    </Launcher>
  );
}
