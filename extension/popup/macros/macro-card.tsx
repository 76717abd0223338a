import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { MacroView, Teacher } from '../../generated/protocol';
import { Icon } from '../parts/icon';
import { siteOf } from '../tab';

const TEACHERS: Record<Teacher, string> = { task: 'From a task', model: 'Learned from a model', recording: 'Recorded' };

export function MacroCard({ macro, onRun, onForget }: { macro: MacroView; onRun(): void; onForget(): void }): VNode {
  const [isSure, setSure] = useState(false);
  const id = useId();
  const { successes, failures, expires_at } = macro;
  const expiry = expires_at && new Date(expires_at).toLocaleDateString(undefined, { dateStyle: 'medium' });
  // The second half of a double click is no confirmation.
  const forget = (click: MouseEvent): void => (isSure && click.detail < 2 ? onForget() : setSure(true));
  return (
    <li class="card macro">
      <h2 id={id}>{macro.goal}</h2>
      <p class="hint">
        {siteOf(macro.site)} · {TEACHERS[macro.taught_by]}
        <br />
        {successes} succeeded, {failures} failed · {expiry ? `Expires ${expiry}` : 'Never expires'}
      </p>
      {!macro.is_reliable && <p class="notice warn">It fails too often to be used. Teach it again.</p>}
      <div class="row">
        <button type="button" aria-describedby={id} disabled={!macro.is_reliable} onClick={onRun}>
          <Icon name="play" />
          Run…
        </button>
        <button type="button" class="quiet danger" aria-describedby={id} onClick={forget} onBlur={() => setSure(false)}>
          {isSure ? 'Really forget' : 'Forget'}
        </button>
      </div>
    </li>
  );
}
