import type { VNode } from 'preact';

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  alert: 'M8 3.5v5.5M8 12.4v.1',
  board: 'M2 2.75h5v6H2Zm7.5 0H14v3H9.5ZM2 11.25h5v2H2Zm7.5-3H14v5H9.5Z',
  book: 'M3 12.5v-9A1.5 1.5 0 0 1 4.5 2H13v9H4.5a1.5 1.5 0 0 0 0 3H13M6 5.25h4',
  check: 'm3.5 8.5 3 3 6-7',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 3v3.25l2 1.25',
  columns: 'M2 2.75h4.75v10.5H2Zm7.25 0H14v10.5H9.25Z',
  cross: 'm4.5 4.5 7 7m0-7-7 7',
  down: 'm4 6 4 4 4-4',
  equal: 'M4 6h8m-8 4h8',
  file: 'M9 1.75H3.25v12.5h9.5V5.5ZM9 2v3.5h3.5M6 8.5h4M6 11h4',
  form: 'M2 2.75h12v4H2ZM2 9.75h3.5v3.5H2Zm6.5 1.75H14',
  goal: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 3.75a2.25 2.25 0 1 0 0 4.5 2.25 2.25 0 0 0 0-4.5Z',
  lock: 'M3.25 7h9.5v7h-9.5ZM5.25 7V4.75a2.75 2.75 0 0 1 5.5 0V7',
  panel: 'M2 2.75h12v10.5H2Zm7.75 0v10.5',
  pause: 'M5.5 3.5v9m5-9v9',
  pin: 'M5 2.25h6m-5 0V6.5L3.75 10h8.5L10 6.5V2.25M8 10v4',
  play: 'M4.5 3v10l8-5Z',
  pulse: 'M1.5 8h3l2-5 3 10 2-5h3',
  record: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9Zm0 3.75a.75.75 0 1 0 0 1.5.75.75 0 0 0 0-1.5Z',
  repeat: 'M2.5 7.5v-3H13L11 2.5m2.5 6v3H3l2 2',
  sliders: 'M2 5h12M2 11h12M5.5 3v4m5 2v4',
  spark: 'M8 2l1.6 4.4L14 8 9.6 9.6 8 14 6.4 9.6 2 8l4.4-1.6Z',
  spinner: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
  stop: 'M4 4h8v8H4Z',
  trend: 'm2 12 4-4.5 3 2.5 5-6m-3.5 0H14v3.5',
  up: 'm4 10 4-4 4 4',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
