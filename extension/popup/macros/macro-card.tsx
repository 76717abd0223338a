import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { MacroView, Teacher } from '../../generated/protocol';
import { Icon } from '../parts/icon';
import { SureButton } from '../parts/sure-button';
import { siteOf } from '../tab';

const TEACHERS: Record<Teacher, string> = { task: 'From a task', model: 'Learned from a model', recording: 'Recorded' };

interface Props {
  macro: MacroView;
  onRun?(): void;
  onEdit(): void;
  onForget(): void;
  children?: ComponentChildren;
}

export function MacroCard({ macro, onRun, onEdit, onForget, children }: Props): VNode {
  const id = useId();
  const { successes, failures, expires_at } = macro;
  const expiry = expires_at && new Date(expires_at).toLocaleDateString(undefined, { dateStyle: 'medium' });
  return (
    <li class="card macro">
      <h2 id={id}>{macro.goal}</h2>
      <p class="hint">
        {siteOf(macro.site)} · {TEACHERS[macro.taught_by]}
        <br />
        {successes} succeeded, {failures} failed · {expiry ? `Expires ${expiry}` : 'Never expires'}
      </p>
      {!macro.is_reliable && (
        <p class="notice warn">It has failed often, so no goal uses it unasked. You can still run it, or edit it.</p>
      )}
      {children}
      <div class="row">
        {onRun && (
          <button type="button" aria-describedby={id} onClick={onRun}>
            <Icon name="play" />
            Run…
          </button>
        )}
        <button type="button" aria-describedby={id} onClick={onEdit}>
          Edit…
        </button>
        <SureButton verb="Forget" describedBy={id} onConfirm={onForget} />
      </div>
    </li>
  );
}
