import type { VNode } from 'preact';

export function Problem({ reason }: { reason: string | undefined }): VNode | null {
  return reason ? (
    <p class="notice bad" role="alert">
      {reason}
    </p>
  ) : null;
}
