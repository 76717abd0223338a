import type { VNode } from 'preact';
import { Icon } from '../../popup/parts/icon';
import type { Look } from '../../popup/run/wording';

export function Pill({ look: { title, icon, tone } }: { look: Look }): VNode {
  return (
    <span class={`pill ${tone}`}>
      <Icon name={icon} />
      {title}
    </span>
  );
}

export function Banner({ look: { title, icon, tone }, text }: { look: Look; text: string }): VNode {
  return (
    <div class={`standing ${tone}`} role="status">
      <span class="disc">
        <Icon name={icon} />
      </span>
      <div>
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
    </div>
  );
}
