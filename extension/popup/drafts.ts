// What was typed outlives the popup, in `storage.session`: that is never on disk, and content scripts cannot read it.

import { useReducer } from 'preact/hooks';

const KEY = 'drafts';
const MOST_DRAFTS = 30;

/** The least recently changed first. */
let drafts = new Map<string, unknown>();

export async function loadDrafts(): Promise<void> {
  const stored = await chrome.storage.session.get<{ [KEY]?: [string, unknown][] }>(KEY);
  drafts = new Map(stored[KEY]);
}

/** Like `useState`. Never put a secret in it. */
export function useDraft<T>(name: string, blank: T): [T, (draft: T) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const keep = (draft: T): void => {
    drafts.delete(name);
    drafts.set(name, draft);
    void chrome.storage.session.set({ [KEY]: [...drafts].slice(-MOST_DRAFTS) });
    redraw();
  };
  return [(drafts.get(name) as T | undefined) ?? blank, keep];
}
