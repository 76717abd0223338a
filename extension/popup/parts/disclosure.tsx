import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  title: string;
  /** How things stand, shown beside the title. */
  note: string;
  children: ComponentChildren;
}

export function Disclosure({ title, note, children }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>{title}</b> <span class="hint">{note}</span>
      </summary>
      {isOpen && <div class="group">{children}</div>}
    </details>
  );
}
