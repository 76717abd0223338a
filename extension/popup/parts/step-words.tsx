import type { VNode } from 'preact';
import type { StepView } from '../../generated/protocol';
import { capitalize } from '../run/wording';

export function StepList({ steps }: { steps: StepView[] }): VNode {
  return (
    <ol class="route">
      {steps.map((step, index) => (
        <li key={index}>
          <StepWords step={step} />
        </li>
      ))}
    </ol>
  );
}

export function StepWords({ step, isSecret }: { step: StepView; isSecret?: boolean }): VNode {
  const { action, target, within, value } = step;
  return (
    <>
      {action === 'goto' ? 'Go to' : capitalize(action)} <bdi class="target">{target}</bdi>
      {within && <> in “{within}”</>}
      {value !== null && (isSecret ? ' with a secret, which was not recorded' : <>: “{value}”</>)}
    </>
  );
}
