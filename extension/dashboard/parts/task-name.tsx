import type { VNode } from 'preact';

/** A goal, with each `{{placeholder}}` set apart. */
export function TaskName({ text }: { text: string }): VNode {
  return (
    <>{text.split(/\{\{\s*([\w-]+)\s*\}\}/).map((part, index) => (index % 2 ? <var key={index}>{part}</var> : part))}</>
  );
}
