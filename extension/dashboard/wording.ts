import type { Report, RunRecord } from '../generated/protocol';
import { siteOf } from '../popup/tab';

const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
});

/** The goal with its parameters filled in. A secret's placeholder stays. */
export function titleOf({ goal, params, url }: Pick<RunRecord, 'goal' | 'params' | 'url'>): string {
  if (goal === null) return `Steps on ${siteOf(url)}${URL.parse(url)?.pathname.replace(/\/$/, '') ?? ''}`;
  const values = new Map(Object.entries(params));
  return goal.replace(/\{\{(.*?)\}\}/g, (placeholder, name: string) => values.get(name.trim()) ?? placeholder);
}

export function moment(unixMs: number): string {
  return MOMENT.format(unixMs);
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

export function tokensOf({ tokens }: Report): number {
  return tokens.input + tokens.output;
}

/** The values that the title does not show. */
export function valuesOf({ goal, params }: RunRecord): string {
  const others = Object.entries(params).filter(([name]) => !goal?.includes(`{{${name}}}`));
  return others.map(([name, value]) => `${name}: ${value}`).join(' · ');
}

export function isInDoubt({ report }: RunRecord): boolean {
  return report.status !== 'complete' && report.in_doubt.length > 0;
}

/** It replayed a macro, or set out to. */
export function isWarm({ macro_id, report }: RunRecord): boolean {
  return macro_id !== null || report.macro_hits > 0;
}

/** Who chose the run's steps. */
export function plannerOf(run: RunRecord): string {
  if (isWarm(run)) return run.model ? 'Macro and model' : 'Macro';
  return run.model || run.report.model_calls > 0 ? 'Model' : 'Task';
}
