import type { VNode } from 'preact';
import { Checkbox } from '../parts/checkbox';

const RISKS = { pay: 'Pay', delete: 'Delete', send: 'Send' };

export function AllowEditor({ allow, onChange }: { allow: string[]; onChange(allow: string[]): void }): VNode {
  return (
    <fieldset>
      <legend>Without asking me, it may</legend>
      {Object.entries(RISKS).map(([risk, name]) => (
        <Checkbox
          key={risk}
          isTicked={allow.includes(risk)}
          onChange={(isTicked) => onChange(isTicked ? [...allow, risk] : allow.filter((other) => other !== risk))}
        >
          {name}
        </Checkbox>
      ))}
    </fieldset>
  );
}
