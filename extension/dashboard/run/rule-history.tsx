import type { VNode } from 'preact';
import type { RuleHistory } from '../../generated/protocol';

/** Each rule once, with what became of it in this run. */
export function fatesOf({ tried, kept, dropped, written }: RuleHistory): [text: string, fate: string, tone: string][] {
  const fate = (text: string): [string, string] => {
    if (kept.includes(text)) return ['Kept', 'good'];
    return dropped.includes(text) ? ['Dropped', 'bad'] : ['Used', 'plain'];
  };
  return [
    ...tried.map((text): [string, string, string] => [text, ...fate(text)]),
    ...written.map((text): [string, string, string] => [text, 'Written', 'busy']),
  ];
}

export function RuleFates({ rules }: { rules: RuleHistory }): VNode {
  return (
    <ul class="fates">
      {fatesOf(rules).map(([text, fate, tone]) => (
        <li key={fate + text}>
          <span class={`pill ${tone}`}>{fate}</span> <span>{text}</span>
        </li>
      ))}
    </ul>
  );
}
