import type { VNode } from 'preact';
import type { RecordedStepView } from '../../generated/protocol';
import { Checkbox } from '../parts/checkbox';
import { StepWords } from '../parts/step-words';

export interface StepChoice {
  isDropped?: boolean;
  isSecret?: boolean;
  /** The name of the parameter that its value is. */
  param?: string;
}

interface Props {
  recorded: RecordedStepView;
  choice: StepChoice;
  onChange(choice: StepChoice): void;
}

export function StepEditor({ recorded, choice, onChange }: Props): VNode {
  const { step, is_secret, variable, placeholder } = recorded;
  return (
    <li>
      <Checkbox isTicked={!choice.isDropped} onChange={(isKept) => onChange({ isDropped: !isKept })}>
        <StepWords step={step} isSecret={is_secret || choice.isSecret} />
      </Checkbox>
      {variable !== null && !choice.isDropped && (
        <div class="parameter">
          <Checkbox
            isTicked={choice.param !== undefined}
            onChange={(isParam) => onChange({ param: isParam ? placeholder : undefined })}
          >
            Ask each time<span class="unseen"> instead of {variable}</span>
          </Checkbox>
          {step.action === 'fill' && step.value === variable && (
            <Checkbox isTicked={choice.isSecret === true} onChange={(isSecret) => onChange({ isSecret })}>
              Secret<span class="unseen">: do not save the value of {step.target}</span>
            </Checkbox>
          )}
          {choice.param !== undefined && (
            <input
              type="text"
              aria-label={`Name of the parameter for ${variable}`}
              required
              value={choice.param}
              onInput={(event) => onChange({ param: event.currentTarget.value })}
            />
          )}
        </div>
      )}
    </li>
  );
}
