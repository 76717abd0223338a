import type { ComponentChildren, VNode } from 'preact';

interface Props {
  isTicked: boolean;
  onChange(isTicked: boolean): void;
  children: ComponentChildren;
}

export function Checkbox({ isTicked, onChange, children }: Props): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={isTicked} onInput={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}
