// What the form editor holds, and the task file that it stands for.

import type { Form, FormButton, FormField } from '../../generated/protocol';
import type { Job } from '../worker';

export type Value = string | boolean | string[];
export type Sign = 'text' | 'gone' | 'url' | 'download' | 'selector';

/** What done looks like. With no evidence, the person will judge. */
export interface Finish {
  sign: Sign;
  evidence: string;
}

export interface FormDraft {
  /** The fields that were changed, by key. The others are left as the page has them. */
  edits: [key: string, value: Value][];
  /** Empty for no button; absent for the likeliest. */
  submit?: string;
  /** Absent for what was accepted last time. */
  finish?: Finish;
}

export const BLANK_DRAFT: FormDraft = { edits: [] };
export const OPEN_FINISH: Finish = { sign: 'text', evidence: '' };

export function keyOf({ label, nth }: FormField): string {
  return `${nth ?? 1} ${label}`;
}

export function valueOnPage({ kind, values }: FormField): Value {
  if (kind === 'toggle') return values[0] === 'true';
  return kind === 'choices' ? values : (values[0] ?? '');
}

/** A chosen button that has left the page gives way to none, never to another. */
export function chosenButton({ buttons }: Form, { submit }: FormDraft): FormButton | undefined {
  return submit === undefined ? buttons[0] : buttons.find(({ name }) => name === submit);
}

export function formTask(
  form: Form,
  draft: FormDraft,
  { sign, evidence }: Finish,
  passwords: Map<string, string>,
): Pick<Job, 'task' | 'secrets' | 'is_open_ended'> {
  const params: Record<string, string> = {};
  const secrets: Record<string, string> = {};
  const placeholder = (values: Record<string, string>, stem: string, value: string): string => {
    const count = Object.keys(values).length;
    const name = count === 0 ? stem : `${stem}_${count + 1}`;
    values[name] = value;
    return `{{${name}}}`;
  };
  // Braces would be read as a placeholder, and `css=` as a selector. A parameter is safe.
  const literal = (text: string): string => (/\{\{|^css=/.test(text) ? placeholder(params, 'text', text) : text);

  const edits = new Map(draft.edits);
  const valueFor = (field: FormField): Value | undefined => {
    const password = passwords.get(keyOf(field));
    if (field.kind === 'password') return password ? placeholder(secrets, 'password', password) : undefined;
    const value = edits.get(keyOf(field));
    if (Array.isArray(value)) return value.map(literal);
    return typeof value === 'string' ? literal(value) : value;
  };
  const fills = form.fields.flatMap((field) => {
    const value = valueFor(field);
    return value === undefined ? [] : [{ fill: literal(field.label), nth: field.nth, value }];
  });
  const button = chosenButton(form, draft);
  const steps = [...fills, ...(button ? [{ click: literal(button.name), nth: button.nth }] : [])];
  if (steps.length === 0) throw new Error('There is nothing to do yet. Change a field or choose a button.');

  const expect = evidence.trim() ? { [sign]: literal(evidence.trim()) } : undefined;
  const task = { steps, expect, params, secrets: Object.fromEntries(Object.keys(secrets).map((name) => [name, {}])) };
  return { task: JSON.stringify(task), secrets, is_open_ended: !expect };
}
