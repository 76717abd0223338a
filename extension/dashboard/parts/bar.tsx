import type { VNode } from 'preact';

/** A picture of a figure that is written beside it. */
export function Bar({ share }: { share: number }): VNode {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: `${100 * share}%` }} />
    </span>
  );
}
