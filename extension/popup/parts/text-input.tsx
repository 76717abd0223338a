import type { VNode } from 'preact';
import { Labelled } from './labelled';

interface Props {
  label: string;
  hint?: string;
  type?: 'text' | 'url' | 'password' | 'date';
  placeholder?: string;
  isRequired?: boolean;
  value: string;
  onChange(value: string): void;
}

export function TextInput({ label, hint, type = 'text', placeholder, isRequired, value, onChange }: Props): VNode {
  return (
    <Labelled label={label} hint={hint}>
      {(naming) => (
        <input
          {...naming}
          type={type as 'text'}
          autocomplete="off"
          spellcheck={false}
          placeholder={placeholder}
          required={isRequired}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Labelled>
  );
}
