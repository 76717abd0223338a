import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Form, FormField } from '../../generated/protocol';
import { useDraft } from '../drafts';
import { Icon, type IconName } from '../parts/icon';
import { Launcher } from '../parts/launcher';
import { SecretInput } from '../parts/secret-input';
import type { Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { readForm } from '../worker';
import { FieldEditor } from './field-editor';
import { FinishEditor } from './finish-editor';
import { BLANK_DRAFT, formTask, type Value, valueOnPage } from './form-task';

/** Keyed by the address, so that a password typed for one page is never offered to the next. */
export function FormView({ tab }: { tab: Tab }): VNode {
  return <PageForm key={tab.url} tab={tab} />;
}

function PageForm({ tab }: { tab: Tab }): VNode {
  const { value: form, refusal } = useAnswer(() => readForm(tab.id), [tab.isLoading]);
  if (refusal) {
    const texts = [refusal, 'A task file with a "url" of its own can still start from here.'];
    return <Placeholder icon="lock" title="This page is out of reach" texts={texts} />;
  }
  if (!form) return <Placeholder icon="spinner" title="Reading the page" texts={[]} />;
  if (form.fields.length === 0 && form.buttons.length === 0) {
    const texts = ['This page has no fields or buttons. For links, frames or several pages, use a task file.'];
    return <Placeholder icon="form" title="No form here" texts={texts} />;
  }
  return <FormEditor tab={tab} form={form} />;
}

function FormEditor({ tab, form }: { tab: Tab; form: Form }): VNode {
  const [draft, setDraft] = useDraft(`form ${tab.url}`, BLANK_DRAFT);
  const [passwords, setPasswords] = useState(new Map<string, string>());
  const edits = new Map(draft.edits);

  const edit = (field: FormField, value: Value): void => {
    const isLeftAlone = field.kind === 'choice' && field.values.length === 0 && value === '';
    if (isLeftAlone) edits.delete(field.label);
    else edits.set(field.label, value);
    setDraft({ ...draft, edits: [...edits] });
  };
  const clear = (): void => {
    setDraft(BLANK_DRAFT);
    setPasswords(new Map());
  };
  return (
    <Launcher job={() => ({ ...formTask(form, draft, passwords), tab: tab.id, files: {} })} onClear={clear}>
      {form.fields.map((field) =>
        field.kind === 'password' ? (
          <SecretInput
            key={field.label}
            label={field.label}
            value={passwords.get(field.label) ?? ''}
            onChange={(password) => setPasswords(new Map(passwords).set(field.label, password))}
          />
        ) : (
          <FieldEditor
            key={field.label}
            field={field}
            value={edits.get(field.label) ?? valueOnPage(field)}
            onChange={(value) => edit(field, value)}
          />
        ),
      )}
      <FinishEditor form={form} draft={draft} onChange={setDraft} />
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
