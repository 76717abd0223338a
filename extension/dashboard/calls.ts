// The page's side of src/protocol/dashboard.rs. The worker answers, or passes the call on to `surefoot dashboard`.

import type { DashboardAnswer, DashboardCall } from '../generated/protocol';
import { ask, insist } from '../popup/worker';

type Answer<T> = Extract<DashboardAnswer, { type: T }>;

export async function read<T extends DashboardAnswer['type']>(call: DashboardCall, _answer: T): Promise<Answer<T>> {
  return (await insist(() => ask({ type: 'dashboard', call }, 'dashboard'))).answer as Answer<T>;
}

/** Asked once only: a change whose answer was lost may have been made. */
export async function change(call: DashboardCall): Promise<DashboardAnswer> {
  return (await ask({ type: 'dashboard', call }, 'dashboard')).answer;
}
