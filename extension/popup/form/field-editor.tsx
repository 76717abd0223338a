import type { VNode } from 'preact';
import type { FormField } from '../../generated/protocol';
import { Labelled, type Naming } from '../parts/labelled';
import type { Value } from './form-task';

interface Props {
  field: FormField;
  value: Value;
  onChange(value: Value): void;
}

export function FieldEditor({ field, value, onChange }: Props): VNode {
  if (field.kind === 'toggle') return <Checkbox label={field.label} isTicked={value === true} onChange={onChange} />;
  if (field.kind === 'choices') return <Choices field={field} value={value} onChange={onChange} />;

  const control = (naming: Naming): VNode => {
    const shared = {
      ...naming,
      value: String(value),
      onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
    };
    switch (field.kind) {
      case 'long_text':
        return <textarea {...shared} rows={2} />;
      case 'date':
        return <input {...shared} type="date" />;
      case 'choice':
        return (
          <select {...shared}>
            {field.values.length === 0 && <option value="">Leave as it is</option>}
            {field.options.map((option) => (
              <option key={option} value={option}>
                {option}
              </option>
            ))}
          </select>
        );
      default:
        return <input {...shared} type="text" autocomplete="off" />;
    }
  };
  return <Labelled label={field.label}>{control}</Labelled>;
}

function Choices({ field, value, onChange }: Props): VNode {
  const isChosen = (option: string): boolean => Array.isArray(value) && value.includes(option);
  const set = (changed: string, isTicked: boolean): void =>
    onChange(field.options.filter((option) => (option === changed ? isTicked : isChosen(option))));
  return (
    <fieldset>
      <legend>{field.label}</legend>
      {field.options.map((option) => (
        <Checkbox key={option} label={option} isTicked={isChosen(option)} onChange={(is) => set(option, is)} />
      ))}
    </fieldset>
  );
}

function Checkbox(props: { label: string; isTicked: boolean; onChange(isTicked: boolean): void }): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.isTicked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
