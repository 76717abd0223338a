import type { VNode } from 'preact';
import { Checkbox } from '../parts/checkbox';
import { Labelled } from '../parts/labelled';
import { TextInput } from '../parts/text-input';
import { AIMED, type Editable, nameFor, parameterIn, SUBJECTS, type WrittenStep } from './written-step';

interface Props {
  verb: Editable;
  step: WrittenStep;
  examples: Record<string, string | undefined>;
  secrets: string[];
  /** `example` is the name and the value of a parameter that has just been made. */
  onChange(step: WrittenStep, example?: [string, string]): void;
}

/** The keys of one step. */
export function StepFields({ verb, step, examples, secrets, onChange }: Props): VNode {
  const set = (key: string, value: unknown): void => onChange({ ...step, [key]: value });
  const text = (key: string, label: string, isRequired = true): VNode => (
    <TextInput
      label={label}
      isRequired={isRequired}
      value={String(step[key] ?? '')}
      onChange={(value) => set(key, value || (isRequired || key === 'value' ? value : undefined))}
    />
  );
  // The text that is likeliest to be another next time.
  const varying = typeof step.value === 'string' ? 'value' : step.in === undefined ? verb : 'in';
  const parameter = parameterIn(step[varying]);
  const ask = (isAsked: boolean): void => {
    const name = varying === 'value' ? nameFor(String(step[verb])) : 'item';
    const free = [name, ...Object.keys(examples).map((_, count) => `${name}_${count + 2}`)].find(
      (it) => !(it in examples),
    );
    if (isAsked) onChange({ ...step, [varying]: `{{${free}}}` }, [free ?? name, String(step[varying])]);
    else set(varying, examples[parameter ?? ''] ?? '');
  };
  return (
    <>
      {text(verb, SUBJECTS[verb])}
      {AIMED.includes(verb) && text('in', 'In the row or part that shows', false)}
      {typeof step.value === 'string' && (
        <Labelled label="Value">
          {(naming) => (
            <textarea
              {...naming}
              rows={1}
              value={String(step.value)}
              onInput={(event) => set('value', event.currentTarget.value)}
            />
          )}
        </Labelled>
      )}
      {typeof step.value === 'boolean' && (
        <Checkbox isTicked={step.value} onChange={(value) => set('value', value)}>
          Tick it
        </Checkbox>
      )}
      {Array.isArray(step.value) && (
        <Labelled label="Values, one to a line">
          {(naming) => (
            <textarea
              {...naming}
              defaultValue={(step.value as string[]).join('\n')}
              onInput={(event) => set('value', event.currentTarget.value.split('\n').filter(Boolean))}
            />
          )}
        </Labelled>
      )}
      {verb === 'drag' && text('to', 'Onto')}
      {step.until !== undefined && text('until', 'Until the page shows')}
      {step.prompt !== undefined && text('prompt', "Answer to the page's question")}
      {AIMED.includes(verb) && verb !== 'upload' && !secrets.includes(parameter ?? '') && (
        <Checkbox isTicked={parameter !== undefined} onChange={ask}>
          Ask each time
        </Checkbox>
      )}
      {verb === 'click' && (
        <Checkbox isTicked={step.count === 2} onChange={(isDouble) => set('count', isDouble ? 2 : undefined)}>
          Double click
        </Checkbox>
      )}
      {(verb === 'click' || verb === 'press') && (
        <Checkbox isTicked={step.confirm === true} onChange={(isOn) => set('confirm', isOn || undefined)}>
          Accept the question that the page asks
        </Checkbox>
      )}
    </>
  );
}
