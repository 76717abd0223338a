// What the form editor holds, and the task file that it stands for.

import type { Form, FormField } from '../../generated/protocol';
import type { Job } from '../worker';

export type Value = string | boolean | string[];
export type Sign = 'text' | 'gone' | 'url' | 'download' | 'selector';

export interface FormDraft {
  /** The fields that were changed, by label. The others are left as the page has them. */
  edits: [label: string, value: Value][];
  /** Empty for no button; absent for the likeliest. */
  submit?: string;
  sign: Sign;
  evidence: string;
}

export const BLANK_DRAFT: FormDraft = { edits: [], sign: 'text', evidence: '' };

export function valueOnPage({ kind, values }: FormField): Value {
  if (kind === 'toggle') return values[0] === 'true';
  return kind === 'choices' ? values : (values[0] ?? '');
}

/** A chosen button that has left the page gives way to none, never to another. */
export function chosenButton(form: Form, { submit }: FormDraft): string {
  if (submit === undefined) return form.buttons[0] ?? '';
  return form.buttons.includes(submit) ? submit : '';
}

export function formTask(form: Form, draft: FormDraft, passwords: Map<string, string>): Pick<Job, 'task' | 'secrets'> {
  const params: Record<string, string> = {};
  const secrets: Record<string, string> = {};
  const placeholder = (values: Record<string, string>, stem: string, value: string): string => {
    const count = Object.keys(values).length;
    const name = count === 0 ? stem : `${stem}_${count + 1}`;
    values[name] = value;
    return `{{${name}}}`;
  };
  // Braces would be read as a placeholder, and JavaScript moves a key of digits to the front. A parameter is safe.
  const literal = (text: string): string => (/\{\{|^\d+$/.test(text) ? placeholder(params, 'text', text) : text);

  const edits = new Map(draft.edits);
  const valueFor = ({ kind, label }: FormField): Value | undefined => {
    const password = passwords.get(label);
    if (kind === 'password') return password ? placeholder(secrets, 'password', password) : undefined;
    const value = edits.get(label);
    if (Array.isArray(value)) return value.map(literal);
    return typeof value === 'string' ? literal(value) : value;
  };
  const fields = form.fields.flatMap((field) => {
    const value = valueFor(field);
    return value === undefined ? [] : [[literal(field.label), value] as const];
  });
  const submit = chosenButton(form, draft);
  if (fields.length === 0 && !submit) throw new Error('There is nothing to do yet. Change a field or choose a button.');

  const task = {
    fields: Object.fromEntries(fields),
    submit: submit ? literal(submit) : undefined,
    expect: { [draft.sign]: literal(draft.evidence.trim()) },
    params,
    secrets: Object.fromEntries(Object.keys(secrets).map((name) => [name, {}])),
  };
  return { task: JSON.stringify(task), secrets };
}
