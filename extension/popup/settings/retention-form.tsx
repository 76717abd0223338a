import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Feedback } from '../parts/feedback';
import { Labelled } from '../parts/labelled';
import { useCommand } from '../use-command';
import { settings } from '../worker';

const MOST_DAYS = 3650;

export function RetentionForm({ runDays, stepDays }: { runDays: number; stepDays: number }): VNode {
  const [days, setDays] = useState({ runs: String(runDays), steps: String(stepDays) });
  const command = useCommand();
  const save = (event: Event): void => {
    event.preventDefault();
    const call = { type: 'set_retention', run_days: Number(days.runs), step_days: Number(days.steps) } as const;
    void command.perform(() => settings(call).then(() => 'Saved. It holds for earlier runs too.'));
  };
  const input = (label: string, key: keyof typeof days, max: number): VNode => (
    <Labelled label={label}>
      {(naming) => (
        <input
          {...naming}
          type="number"
          min={0}
          max={max}
          required
          value={days[key]}
          onInput={(event) => setDays({ ...days, [key]: event.currentTarget.value })}
        />
      )}
    </Labelled>
  );
  return (
    <form class="card" aria-label="Retention" onSubmit={save} onInput={command.reset}>
      <div class="row">
        {input('Keep runs (days)', 'runs', MOST_DAYS)}
        {input('Steps (days)', 'steps', Number(days.runs))}
        <button type="submit">Apply</button>
      </div>
      <p class="hint">
        A run's record (goal, address, result) and its steps stay in this browser so long. A learned macro expires 30
        days after its last success; a recorded one never does.
      </p>
      <Feedback of={command} />
    </form>
  );
}
