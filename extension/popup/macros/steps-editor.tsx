import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EditedStep, StepView } from '../../generated/protocol';
import { Icon } from '../parts/icon';
import { StepWords } from '../parts/step-words';
import { nameOfVerb } from '../run/wording';
import { StepFields } from './step-fields';
import { AIMED, type Editable, verbOf } from './written-step';

const NEW_STEPS = { 'Add a click': { click: '' }, 'Add a field': { fill: '', value: '' } };

interface Props {
  title: string;
  steps: EditedStep[];
  /** The steps as they are stored, for those that cannot be changed here. */
  stored: StepView[];
  examples: Record<string, string | undefined>;
  secrets: string[];
  /** The index of the step that is open at first. */
  opened?: number;
  onChange(steps: EditedStep[], example?: [string, string]): void;
  onPoint?(index: number, verb: Editable): void;
}

export function StepsEditor({ title, steps, stored, examples, secrets, opened, onChange, onPoint }: Props): VNode {
  const [open, setOpen] = useState(opened);
  const openItem = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => openItem.current?.scrollIntoView({ block: 'nearest' }), [open]);
  const rearrange = (changed: EditedStep[], opening?: number): void => {
    onChange(changed);
    setOpen(opening);
  };
  const item = (edited: EditedStep, index: number): VNode => {
    const { step, was } = edited;
    const [verb, old] = [verbOf(step), stored[was ?? -1]];
    const move = (to: number) => rearrange(steps.toSpliced(index, 1).toSpliced(to, 0, edited), to);
    return (
      <li key={index} ref={index === open ? openItem : null}>
        <button
          type="button"
          class="step-name"
          aria-expanded={index === open}
          onClick={() => setOpen(index === open ? undefined : index)}
        >
          <span>
            {index + 1}.{' '}
            {verb ? (
              <>
                {nameOfVerb(verb)} <bdi class="target">{String(step[verb])}</bdi>
                {step.in !== undefined && ` in “${step.in}”`}
                {step.value !== undefined && `: “${step.value}”`}
              </>
            ) : (
              old && <StepWords step={old} />
            )}
          </span>
          <Icon name={index === open ? 'up' : 'down'} />
        </button>
        {index === open && (
          <div class="card">
            <div class="row">
              {verb && AIMED.includes(verb) && onPoint && (
                <button type="button" onClick={() => onPoint(index, verb)}>
                  <Icon name="goal" />
                  Point at it
                </button>
              )}
              <button type="button" class="quiet" disabled={index === 0} onClick={() => move(index - 1)}>
                Earlier
              </button>
              <button type="button" class="quiet" disabled={index === steps.length - 1} onClick={() => move(index + 1)}>
                Later
              </button>
              <button type="button" class="quiet danger" onClick={() => rearrange(steps.toSpliced(index, 1))}>
                Remove
              </button>
            </div>
            {verb ? (
              <StepFields
                verb={verb}
                step={step}
                examples={examples}
                secrets={secrets}
                onChange={(changed, example) => onChange(steps.with(index, { ...edited, step: changed }), example)}
              />
            ) : (
              <p class="hint">To change this step, save the macro as a task file.</p>
            )}
          </div>
        )}
      </li>
    );
  };
  const place = (open ?? steps.length - 1) + 1;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ol class="edited">{steps.map(item)}</ol>
      <div class="row">
        {Object.entries(NEW_STEPS).map(([name, step]) => (
          <button
            key={name}
            type="button"
            class="quiet"
            onClick={() => rearrange(steps.toSpliced(place, 0, { step, was: null, path: null }), place)}
          >
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
