// What a person can do about a run that has failed.

import type { VNode } from 'preact';
import type { Description, MacroView, RunView } from '../../generated/protocol';
import { getDraft, setDraft } from '../drafts';
import { editDraft } from '../macros/macro-editor';
import { valuesDraft } from '../macros/macro-form';
import { aimedAt, parameterIn, verbOf, withStep } from '../macros/written-step';
import { Feedback } from '../parts/feedback';
import { currentView, goTo } from '../places';
import { useAnswer } from '../use-answer';
import { useCommand } from '../use-command';
import { listMacros, steer } from '../worker';
import { changesOf } from './wording';

export function NextSteps({ run: { report, macro_id }, onLeadOn }: { run: RunView; onLeadOn(): void }): VNode | null {
  const macro = useAnswer(listMacros, [macro_id]).value?.find(({ id }) => id === macro_id);
  const command = useCommand();
  const index = report.failed_step === null ? undefined : report.failed_step - 1;
  const mayRepeat = changesOf(report).length === 0 && report.in_doubt.length === 0;
  if (report.status === 'cancelled' && !mayRepeat) return null;
  const offer = (name: string, go: () => void): VNode => {
    const lead = async (): Promise<void> => {
      go();
      onLeadOn();
      await steer('dismiss');
    };
    return (
      <button key={name} type="button" onClick={() => command.perform(lead)}>
        {name}
      </button>
    );
  };
  const candidates = macro && index !== undefined ? (report.failure?.candidates ?? []) : [];
  const retry = (): void => {
    if (macro && currentView() === 'Macros') goTo('Macros', { id: macro.id, doing: 'running' });
  };
  return (
    <>
      {macro && candidates.length > 0 && (
        <section class="offers">
          <h3>Did you mean</h3>
          {candidates.map((candidate) => {
            const name = candidate.name + (candidate.within === null ? '' : ` in “${candidate.within}”`);
            return offer(name, () => pick(macro, index ?? 0, candidate));
          })}
        </section>
      )}
      <section class="offers">
        <h3>What now</h3>
        <Feedback of={command} />
        {mayRepeat && report.advice !== 'set_model' && offer('Try again with these values', retry)}
        {macro &&
          offer(index === undefined ? 'Edit the macro' : 'Mend the step', () =>
            goTo('Macros', { id: macro.id, doing: 'editing', step: index }),
          )}
        {offer(macro ? 'Record it again' : 'Record it', () => goTo('Macros'))}
        {report.advice === 'set_model' && offer('Set a model', () => goTo('Settings'))}
      </section>
    </>
  );
}

/** A parameter takes the candidate for the next run alone. Any other target is offered for the macro to keep. */
function pick({ id, edit }: MacroView, index: number, candidate: Description): void {
  const step = edit.steps[index]?.step ?? {};
  const [subject, row] = [step[verbOf(step) ?? 'click'], parameterIn(step.in)];
  const values = new Map(getDraft<[string, string][]>(valuesDraft(id)));
  const name = parameterIn(subject);
  if (name || (row && candidate.within !== null && subject === candidate.name)) {
    if (name) values.set(name, candidate.name);
    if (row && candidate.within !== null) values.set(row, candidate.within);
    setDraft(valuesDraft(id), [...values]);
    goTo('Macros', { id, doing: 'running' });
  } else {
    setDraft(
      editDraft(id),
      withStep(edit, index, (old) => ({ ...old, step: aimedAt(old.step, candidate) })),
    );
    goTo('Macros', { id, doing: 'editing', step: index });
  }
}
