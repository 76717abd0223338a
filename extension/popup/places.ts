// Where the popup is, as drafts, so that a result can lead to the view that mends it.

import { getDraft, setDraft, useDraft } from './drafts';

export type ViewName = 'Form' | 'Task file' | 'Goal' | 'Macros' | 'Settings';

/** What the Macros view shows in place of its list. `step` is the index of the step to mend. */
export interface MacroPlace {
  id: string;
  doing: 'running' | 'editing';
  step?: number;
}

const FIRST: ViewName = 'Form';

export const useView = () => useDraft<ViewName>('view', FIRST);
export const useMacroPlace = () => useDraft<MacroPlace | undefined>('macro place', undefined);

/** The view is not left during a run, so this is also the one that started it. */
export function currentView(): ViewName {
  return getDraft('view') ?? FIRST;
}

export function goTo(view: ViewName, place?: MacroPlace): void {
  setDraft('view', view);
  setDraft('macro place', place);
}
