import type { VNode } from 'preact';
import { TextInput } from '../parts/text-input';

export interface OwnSecret {
  name: string;
  value: string;
  /** The label of the one field, beside password inputs, that may receive it. */
  field: string;
}

interface Props {
  secrets: OwnSecret[];
  onChange(secrets: OwnSecret[]): void;
}

export function SecretsEditor({ secrets, onChange }: Props): VNode {
  const add = (): void => onChange([...secrets, { name: secrets.length ? '' : 'password', value: '', field: '' }]);
  return (
    <>
      {secrets.map((secret, index) => {
        const edit = (key: keyof OwnSecret) => ({
          value: secret[key],
          onChange: (text: string) => onChange(secrets.with(index, { ...secret, [key]: text })),
        });
        return (
          <section key={index} class="card">
            <div class="halves">
              <TextInput label="Secret's name" isRequired {...edit('name')} />
              <TextInput label="Secret's value" type="password" isRequired {...edit('value')} />
            </div>
            <TextInput
              label="Label of its field"
              placeholder="Any password field"
              hint="The model learns only the name. The value goes nowhere but there."
              {...edit('field')}
            />
            <button type="button" class="quiet" onClick={() => onChange(secrets.toSpliced(index, 1))}>
              Remove this secret
            </button>
          </section>
        );
      })}
      <button type="button" class="quiet" onClick={add}>
        Add a secret
      </button>
    </>
  );
}
