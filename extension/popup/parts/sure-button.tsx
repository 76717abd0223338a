import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  verb: string;
  /** The id of what it would destroy. */
  describedBy: string;
  onConfirm(): void;
}

/** Acts when it is pressed a second time. */
export function SureButton({ verb, describedBy, onConfirm }: Props): VNode {
  const [isSure, setSure] = useState(false);
  // The second half of a double click is no confirmation.
  const press = (click: MouseEvent): void => (isSure && click.detail < 2 ? onConfirm() : setSure(true));
  return (
    <button
      type="button"
      class="quiet danger"
      aria-describedby={describedBy}
      onClick={press}
      onBlur={() => setSure(false)}
    >
      {isSure ? `Really ${verb.toLowerCase()}` : verb}
    </button>
  );
}
