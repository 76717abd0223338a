import type { VNode } from 'preact';

export function Omissions({ omissions }: { omissions: string[] }): VNode | null {
  if (omissions.length === 0) return null;
  return (
    <section class="notice warn">
      <h3>Not recorded</h3>
      <ul>
        {omissions.map((omission) => (
          <li key={omission}>{omission}</li>
        ))}
      </ul>
    </section>
  );
}
