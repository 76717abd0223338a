import type { VNode } from 'preact';

interface Props {
  /** The goal of the macro that stands in the way, if one does. */
  goal: string | undefined;
  onReplace(): void;
}

export function ReplaceQuestion({ goal, onReplace }: Props): VNode | null {
  if (goal === undefined) return null;
  return (
    <section class="notice warn offer" role="alert">
      <p>This site has a macro “{goal}” already. Give this one another name, or replace that one.</p>
      <button type="button" class="danger" onClick={onReplace}>
        Replace it
      </button>
    </section>
  );
}
