// What the person has accepted as a form's success, kept on disk for next time.

import type { Finish } from './form-task';

const KEY = 'finishes';
const VERSION = 1;
const MOST_FORMS = 200;

/** The draft that names the form of the last run from the editor, and what was typed into it. */
export const LAST_FORM = 'last form';

export interface LastForm {
  key: string;
  values: string[];
}

interface Stored {
  version: number;
  /** The oldest first. */
  forms: [key: string, finish: Finish][];
}

async function load(): Promise<Map<string, Finish>> {
  const { [KEY]: stored } = await chrome.storage.local.get<{ [KEY]?: Stored }>(KEY);
  if (stored && stored.version > VERSION) throw new Error('A newer Surefoot has stored these. Update this one.');
  return new Map(stored?.forms);
}

export function formKey(url: string, button = ''): string {
  const { origin, pathname } = new URL(url);
  return `${origin}${pathname} ${button}`;
}

export async function recallFinish(key: string): Promise<Finish | undefined> {
  return (await load()).get(key);
}

export async function keepFinish(key: string, finish: Finish): Promise<void> {
  const forms = await load();
  forms.delete(key);
  const stored: Stored = { version: VERSION, forms: [...forms.set(key, finish)].slice(-MOST_FORMS) };
  await chrome.storage.local.set({ [KEY]: stored });
}

/** The longest part of a text that repeats none of the values, which will be others next time. */
export function lastingPart(text: string, values: string[]): string {
  const parts = values
    .filter((value) => value.length > 2)
    .reduce((all, value) => all.flatMap((part) => part.split(value)), [text]);
  const trimmed = parts.map((part) => (part === text ? part : part.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '')));
  return trimmed.toSorted((one, other) => other.length - one.length)[0] || text;
}
