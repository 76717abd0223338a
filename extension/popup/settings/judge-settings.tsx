import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Judging, ModelView } from '../../generated/protocol';
import { Disclosure } from '../parts/disclosure';
import { Feedback } from '../parts/feedback';
import { Labelled } from '../parts/labelled';
import { useCommand } from '../use-command';
import { settings } from '../worker';
import { ModelForm } from './model-form';

const WHEN: Record<Judging, string> = {
  if_model_planned: 'Runs that a model planned',
  always: 'Every run',
  never: 'No run',
};

export function JudgeSettings(stored: { judging: Judging; judge: ModelView | null }): VNode {
  const [judging, setJudging] = useState(stored.judging);
  const [judge, setJudge] = useState(stored.judge);
  const command = useCommand();
  const choose = (chosen: Judging) =>
    command.perform(async () => setJudging((await settings({ type: 'set_judging', judging: chosen })).judging));
  return (
    <Disclosure title="Judge" note={WHEN[judging]}>
      <Labelled label="What is judged" hint="One model call a run. The planner judges, unless you name another below.">
        {(naming) => (
          <select {...naming} value={judging} onInput={(event) => choose(event.currentTarget.value as Judging)}>
            {Object.entries(WHEN).map(([value, words]) => (
              <option key={value} value={value}>
                {words}
              </option>
            ))}
          </select>
        )}
      </Labelled>
      <Feedback of={command} />
      <ModelForm purpose="judge" stored={judge} onSaved={setJudge} />
    </Disclosure>
  );
}
