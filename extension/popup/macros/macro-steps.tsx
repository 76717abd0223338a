import type { VNode } from 'preact';
import type { MacroView } from '../../generated/protocol';
import { StepList } from '../parts/step-words';

export function MacroSteps({ macro }: { macro: MacroView }): VNode {
  return (
    <>
      {macro.sign_in.length > 0 && (
        <section>
          <h3>If the site asks for a sign-in</h3>
          <StepList steps={macro.sign_in} />
        </section>
      )}
      <section>
        <h3>Steps</h3>
        <StepList steps={macro.steps} />
        <p>Done when {macro.evidence}.</p>
      </section>
    </>
  );
}
