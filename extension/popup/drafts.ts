// What was typed outlives the popup, in `storage.session`: that is never on disk, and content scripts cannot read it.

import { useLayoutEffect, useReducer } from 'preact/hooks';

const KEY = 'drafts';
const MOST_DRAFTS = 30;

/** The least recently changed first. */
let drafts = new Map<string, unknown>();
const readers = new Set<() => void>();

export async function loadDrafts(): Promise<void> {
  const stored = await chrome.storage.session.get<{ [KEY]?: [string, unknown][] }>(KEY);
  drafts = new Map(stored[KEY]);
}

export function getDraft<T>(name: string): T | undefined {
  return (drafts.get(name) ?? undefined) as T | undefined;
}

/** Never put a secret in it. */
export function setDraft(name: string, draft: unknown): void {
  drafts.delete(name);
  if (draft !== undefined) drafts.set(name, draft);
  void chrome.storage.session.set({ [KEY]: [...drafts].slice(-MOST_DRAFTS) });
  for (const redraw of readers) redraw();
}

/** Like `useState`. */
export function useDraft<T>(name: string, blank: T): [T, (draft: T) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    readers.add(redraw);
    return () => readers.delete(redraw);
  }, []);
  return [getDraft<T>(name) ?? blank, (draft) => setDraft(name, draft)];
}
