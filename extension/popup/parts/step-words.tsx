import type { VNode } from 'preact';
import type { StepView } from '../../generated/protocol';
import { nameOfVerb } from '../run/wording';

export function StepList({ steps }: { steps: StepView[] }): VNode {
  return (
    <ol class="route">
      {steps.map((step, index) => (
        <li key={index}>
          <StepWords step={step} />
          {step.blocks.map(([key, inner]) => (
            <div key={key}>
              {key === 'else' && 'Otherwise'}
              <StepList steps={inner} />
            </div>
          ))}
        </li>
      ))}
    </ol>
  );
}

export function StepWords({ step, isSecret }: { step: StepView; isSecret?: boolean }): VNode {
  const { action, target, within, value, details } = step;
  return (
    <>
      {nameOfVerb(action)} <bdi class="target">{target}</bdi>
      {within && <> in “{within}”</>}
      {value !== null && action === 'drag' && <> to “{value}”</>}
      {value !== null && action !== 'drag' && (isSecret ? ' with a secret, which was not recorded' : <>: “{value}”</>)}
      {details.map((detail) => `, ${detail}`)}
    </>
  );
}
