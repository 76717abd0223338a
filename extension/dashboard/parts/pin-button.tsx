import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Icon } from '../../popup/parts/icon';
import type { Commander } from '../../popup/use-command';
import { change } from '../calls';
import { moment, titleOf } from '../wording';

interface Props {
  run: RunRecord;
  command: Commander;
  isCompact?: boolean;
  onChanged(): void;
}

export function PinButton({ run, command, isCompact, onChanged }: Props): VNode {
  const toggle = () =>
    command.perform(() => change({ type: 'pin', id: run.id, is_pinned: !run.pinned }).then(onChanged));
  return (
    <button
      type="button"
      class={isCompact ? 'pin icon-only' : 'pin'}
      title="A pinned run never expires"
      aria-label={isCompact ? `Pin ${titleOf(run)}, ${moment(run.started_at)}` : undefined}
      aria-pressed={run.pinned}
      onClick={toggle}
    >
      <Icon name="pin" />
      {!isCompact && 'Pin'}
    </button>
  );
}
