import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Form, FormField } from '../../generated/protocol';
import { setDraft as setOtherDraft, useDraft } from '../drafts';
import { Icon, type IconName } from '../parts/icon';
import { Labelled } from '../parts/labelled';
import { Launcher } from '../parts/launcher';
import { SecretInput } from '../parts/secret-input';
import type { Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { type Job, readForms } from '../worker';
import { FieldEditor } from './field-editor';
import { FinishEditor } from './finish-editor';
import { formKey, LAST_FORM, type LastForm, recallFinish } from './finishes';
import { BLANK_DRAFT, chosenButton, formTask, keyOf, OPEN_FINISH, type Value, valueOnPage } from './form-task';

/** Keyed by the address, so that a password typed for one page is never offered to the next. */
export function FormView({ tab }: { tab: Tab }): VNode {
  return <PageForm key={tab.url} tab={tab} />;
}

function PageForm({ tab }: { tab: Tab }): VNode {
  const { value: forms, refusal } = useAnswer(() => readForms(tab.id), [tab.isLoading]);
  const [chosen, choose] = useDraft(`chosen form ${tab.url}`, 0);
  if (refusal) {
    const texts = [refusal, 'A macro or a task file with an address of its own can still start from here.'];
    return <Placeholder icon="lock" title="This page is out of reach" texts={texts} />;
  }
  if (!forms) return <Placeholder icon="spinner" title="Reading the page" texts={[]} />;
  const form = forms[chosen] ?? forms[0];
  if (!form) {
    const texts = ['This page has no fields or buttons. For links, frames or several pages, record a macro.'];
    return <Placeholder icon="form" title="No form here" texts={texts} />;
  }
  const index = forms.indexOf(form);
  return (
    <FormEditor key={index} tab={tab} form={form} draftName={`form ${index} ${tab.url}`}>
      {forms.length > 1 && (
        <Labelled label="Form" hint={`This page has ${forms.length}. Only the chosen one is filled and sent.`}>
          {(naming) => (
            <select {...naming} value={index} onInput={(event) => choose(event.currentTarget.selectedIndex)}>
              {forms.map(({ name, fields }, index) => (
                <option key={index} value={index}>
                  {name || fields[0]?.label}
                </option>
              ))}
            </select>
          )}
        </Labelled>
      )}
    </FormEditor>
  );
}

interface EditorProps {
  tab: Tab;
  form: Form;
  draftName: string;
  children: ComponentChildren;
}

function FormEditor({ tab, form, draftName, children }: EditorProps): VNode {
  const [draft, setDraft] = useDraft(draftName, BLANK_DRAFT);
  const key = formKey(tab.url, chosenButton(form, draft)?.name);
  const accepted = useAnswer(() => recallFinish(key), [key]).value;
  const finish = draft.finish ?? accepted ?? OPEN_FINISH;
  const [passwords, setPasswords] = useState(new Map<string, string>());
  const edits = new Map(draft.edits);

  const edit = (field: FormField, value: Value): void => {
    const isLeftAlone = field.kind === 'choice' && field.values.length === 0 && value === '';
    if (isLeftAlone) edits.delete(keyOf(field));
    else edits.set(keyOf(field), value);
    setDraft({ ...draft, edits: [...edits] });
  };
  const clear = (): void => {
    setDraft(BLANK_DRAFT);
    setPasswords(new Map());
  };
  const job = (): Job => {
    const values = [...edits.values()].filter((value) => typeof value === 'string');
    setOtherDraft(LAST_FORM, { key, values } satisfies LastForm);
    // What the person accepts after this run must not be hidden by an empty draft.
    if (!finish.evidence.trim()) setDraft({ ...draft, finish: undefined });
    return { ...formTask(form, draft, finish, passwords), tab: tab.id, files: {} };
  };
  return (
    <Launcher job={job} onClear={clear}>
      {children}
      {form.fields.map((field) =>
        field.kind === 'password' ? (
          <SecretInput
            key={keyOf(field)}
            label={field.label}
            value={passwords.get(keyOf(field)) ?? ''}
            onChange={(password) => setPasswords(new Map(passwords).set(keyOf(field), password))}
          />
        ) : (
          <FieldEditor
            key={keyOf(field)}
            field={field}
            value={edits.get(keyOf(field)) ?? valueOnPage(field)}
            onChange={(value) => edit(field, value)}
          />
        ),
      )}
      <FinishEditor form={form} draft={draft} finish={finish} onChange={setDraft} />
    </Launcher>
  );
}

function Placeholder({ icon, title, texts }: { icon: IconName; title: string; texts: string[] }): VNode {
  return (
    <div class="placeholder" role="status">
      <span class="disc">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
