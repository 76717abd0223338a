// How a run's states are put to a person.

import type {
  Advice,
  Fate,
  Grade,
  Report,
  RunView,
  Server,
  Status,
  TraceEntry,
  Verdict,
  Write,
} from '../../generated/protocol';
import type { IconName } from '../parts/icon';

export interface Look {
  title: string;
  icon: IconName;
  tone: 'good' | 'warn' | 'bad' | 'busy' | 'plain';
}

/** All that the wording needs of a run, whether it is live or on record. */
export type Standing = Pick<RunView, 'phase' | 'report' | 'question'>;

export const STATUSES: Record<Status, Look> = {
  complete: { title: 'Complete', icon: 'check', tone: 'good' },
  rehearsed: { title: 'Rehearsed', icon: 'check', tone: 'plain' },
  unverified: { title: 'Unverified', icon: 'alert', tone: 'warn' },
  'visual-mismatch': { title: 'Visual mismatch', icon: 'alert', tone: 'warn' },
  'screenshot-error': { title: 'Screenshot error', icon: 'alert', tone: 'warn' },
  stalled: { title: 'Stalled', icon: 'equal', tone: 'bad' },
  blocked: { title: 'Blocked', icon: 'lock', tone: 'bad' },
  'budget-exhausted': { title: 'Budget exhausted', icon: 'alert', tone: 'warn' },
  cancelled: { title: 'Cancelled', icon: 'stop', tone: 'plain' },
  error: { title: 'Error', icon: 'cross', tone: 'bad' },
};

const VERDICTS: Record<Verdict, Look> = {
  state_changed: { title: 'Changed', icon: 'check', tone: 'good' },
  no_change: { title: 'No change', icon: 'equal', tone: 'warn' },
  error: { title: 'Error', icon: 'cross', tone: 'bad' },
};

/** A read is not meant to change anything. */
const READ: Look = { title: 'Read', icon: 'check', tone: 'good' };
const RUNNING: Look = { title: 'Running', icon: 'spinner', tone: 'busy' };
const PAUSED: Look = { title: 'Paused', icon: 'pause', tone: 'plain' };
const ASKING: Look = { title: 'Approve this?', icon: 'alert', tone: 'warn' };

const SERVER: Record<Server, string> = { accepted: 'Accepted', refused: 'Refused', unseen: 'No answer seen' };

const ADVICE: Record<Advice, string> = {
  check_site: 'Check on the site before you run it again.',
  list_origin: 'If you trust that site, add it to the task\'s "origins".',
  try_another_way: 'Running it again as it is will not help: change that step.',
};

export const FATES: Record<Fate, string> = {
  accepted: 'Accepted',
  refused: 'Refused',
  unanswered: 'No answer',
  withheld: 'Withheld',
};

const GRADES: [Grade, string][] = [
  ['contradicted', 'Wrong'],
  ['opaque', 'Could not be read'],
  ['confirmed', 'As filled in'],
];

/** The labels of a write's values, by grade. */
export function describeValues({ values }: Write): string {
  const labels = (grade: Grade): string[] => Object.keys(values).filter((label) => values[label] === grade);
  return GRADES.filter(([grade]) => labels(grade).length > 0)
    .map(([grade, title]) => `${title}: ${labels(grade).join(', ')}.`)
    .join(' ');
}

export function lookOfRun({ phase, report, question }: Standing): Look {
  if (question) return ASKING;
  return { running: RUNNING, paused: PAUSED, finished: STATUSES[report.status] }[phase];
}

export function lookOfStep({ action, result }: TraceEntry, run: Pick<Standing, 'phase'>): Look {
  if (action === 'read' && result === 'no_change') return READ;
  if (result) return VERDICTS[result];
  return run.phase === 'paused' ? PAUSED : RUNNING;
}

/** An earlier write that was accepted must not pass for the answer to one in doubt. */
export function serverAnswer({ server, in_doubt }: Report): string {
  return in_doubt.length > 0 && server !== 'refused' ? 'In doubt' : SERVER[server];
}

/** Until the run has finished, its report's status and reason are only what a crash would leave. */
export function explain({ phase, report, question }: Standing): string {
  if (question) return `${capitalize(question)}. The run is paused until you answer.`;
  if (phase === 'running') return 'You can close this. The run goes on.';
  if (phase === 'paused') return 'No new step begins until you resume.';
  const reason = capitalize(report.reason ?? 'the page and its screenshot agree');
  return report.advice ? `${reason}. ${ADVICE[report.advice]}` : reason;
}

export function capitalize(text: string): string {
  // An address keeps its case.
  return text.replace(/^\p{Ll}(?=\p{L}*(\s|$))/u, (letter) => letter.toUpperCase());
}
