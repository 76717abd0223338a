import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';

interface Props {
  kind?: string;
  onChoose(file: File): void;
  children: ComponentChildren;
}

/** Opens a chooser for one JSON file. */
export function FileButton({ kind, onChoose, children }: Props): VNode {
  const chooser = useRef<HTMLInputElement>(null);
  const take = (input: HTMLInputElement): void => {
    const file = input.files?.[0];
    if (file) onChoose(file);
    // Or choosing the same file again, after mending it, would raise no event.
    input.value = '';
  };
  return (
    <>
      <button type="button" class={kind} onClick={() => chooser.current?.click()}>
        {children}
      </button>
      <input
        ref={chooser}
        type="file"
        accept=".json,.yaml,.yml"
        hidden
        onChange={(event) => take(event.currentTarget)}
      />
    </>
  );
}
