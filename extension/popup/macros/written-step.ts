// A step as a task file writes it, which is what the editor changes.

import type { Description, EditedStep, MacroEdit, Verb } from '../../generated/protocol';

export type WrittenStep = EditedStep['step'];

/** The verbs that the editor can change, each with what it calls the text that follows. */
export const SUBJECTS = {
  click: 'What to click',
  fill: 'Field',
  hover: 'What to point at',
  drag: 'What to drag',
  upload: 'Where to upload',
  read: 'What to read',
  extract: 'Table',
  press: 'Key',
  type: 'Text',
  goto: 'Address',
  pause: 'What you are to do',
} satisfies Partial<Record<Verb, string>>;

export type Editable = keyof typeof SUBJECTS;

/** Those whose subject is something on the page. */
export const AIMED: Editable[] = ['click', 'fill', 'hover', 'drag', 'upload', 'read'];

export function verbOf(step: WrittenStep): Editable | undefined {
  return (Object.keys(SUBJECTS) as Editable[]).find((verb) => verb in step);
}

/** The name, if the text is nothing but one parameter. */
export function parameterIn(text: unknown): string | undefined {
  return typeof text === 'string' ? text.match(/^\{\{([^{}]+)\}\}$/)?.[1]?.trim() : undefined;
}

export function nameFor(label: string): string {
  return (
    label
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 4)
      .join('_') ?? 'item'
  );
}

/** A row that is a parameter stays one. */
export function aimedAt(step: WrittenStep, { name, within }: Description): WrittenStep {
  const row = within !== null && parameterIn(step.in) ? step.in : (within ?? undefined);
  return { ...step, [verbOf(step) ?? 'click']: name, in: row, nth: undefined };
}

export function withStep(edit: MacroEdit, index: number, change: (step: EditedStep) => EditedStep): MacroEdit {
  return { ...edit, steps: edit.steps.map((step, at) => (at === index ? change(step) : step)) };
}
