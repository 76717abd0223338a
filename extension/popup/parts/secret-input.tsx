import type { VNode } from 'preact';
import { Labelled } from './labelled';

interface Props {
  label: string;
  value: string;
  hint?: string;
  isRequired?: boolean;
  onChange(value: string): void;
}

export function SecretInput({ label, hint, value, isRequired, onChange }: Props): VNode {
  return (
    <Labelled label={label} hint={hint ?? 'A secret: left out of drafts and results.'}>
      {(naming) => (
        <input
          {...naming}
          type="password"
          autocomplete="off"
          required={isRequired}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Labelled>
  );
}
