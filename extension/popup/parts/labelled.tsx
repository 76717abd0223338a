import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

export interface Naming {
  id: string;
  'aria-describedby': string | undefined;
}

interface Props {
  label: string;
  hint?: string;
  children(naming: Naming): VNode;
}

/** A control with its label above it and a hint below. */
export function Labelled({ label, hint, children }: Props): VNode {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div class="labelled">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} class="hint">
          {hint}
        </p>
      )}
    </div>
  );
}
