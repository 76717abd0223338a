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
  Verb,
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

/** These are not meant to change anything. */
const LOOKS: Partial<Record<Verb, string>> = {
  read: 'Read',
  extract: 'Read',
  expect: 'Holds',
  if: 'Checked',
  for_each: 'Item',
  pause: 'Asked',
};
const RUNNING: Look = { title: 'Running', icon: 'spinner', tone: 'busy' };
const PAUSED: Look = { title: 'Paused', icon: 'pause', tone: 'plain' };
const WAITING: Look = { title: 'Your turn', icon: 'pause', tone: 'warn' };
const UNJUDGED: Look = { title: 'Did it work?', icon: 'alert', tone: 'busy' };
const TAKEN: Look = { title: 'Stopped after the site took it', icon: 'alert', tone: 'warn' };
const ASKING: Look = { title: 'Approve this?', icon: 'alert', tone: 'warn' };

const SERVER: Record<Server, string> = { accepted: 'Accepted', refused: 'Refused', unseen: 'No answer seen' };

const ADVICE: Record<Advice, string> = {
  check_site: 'Check on the site before you run it again.',
  list_origin: 'Surefoot keeps to the sites that a task names.',
  try_another_way: 'Running it again as it is will not help.',
  set_model: '',
  judge: '',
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
  if (question) return question.is_pause ? WAITING : ASKING;
  if (phase !== 'finished') return phase === 'paused' ? PAUSED : RUNNING;
  if (report.advice === 'judge') return UNJUDGED;
  return report.status === 'cancelled' && changesOf(report).length > 0 && report.in_doubt.length === 0
    ? TAKEN
    : STATUSES[report.status];
}

/** The writes that the server took, beyond signing in, in a run that did not complete. */
export function changesOf({ status, writes, sign_ins }: Report): Write[] {
  return status === 'complete'
    ? []
    : writes.filter(({ answer, step }) => answer === 'accepted' && !sign_ins.includes(step));
}

export function endpointOf({ method, url }: Write): string {
  return `${method} ${url.replace(/^\w+:\/\/[^/]*/, '')}`;
}

export function lookOfStep({ step, action, result }: TraceEntry, run: Pick<Standing, 'phase' | 'report'>): Look {
  const answers = run.report.writes.filter((write) => write.step === step).map((write) => write.answer);
  const isSettled = run.phase === 'finished' && run.report.status !== 'complete' && answers.length > 0;
  if (isSettled && answers.includes('accepted')) return { title: FATES.accepted, icon: 'check', tone: 'good' };
  if (isSettled && answers.includes('refused')) return { title: FATES.refused, icon: 'cross', tone: 'bad' };
  const looked = LOOKS[action];
  if (looked && result === 'no_change') return { title: looked, icon: 'check', tone: 'good' };
  if (result) return VERDICTS[result];
  return run.phase === 'paused' ? PAUSED : RUNNING;
}

/** An earlier write that was accepted must not pass for the answer to one in doubt. */
export function serverAnswer({ server, in_doubt }: Report): string {
  return in_doubt.length > 0 && server !== 'refused' ? 'In doubt' : SERVER[server];
}

/**
 * Until the run has finished, its report's status and reason are only what a crash would leave. The whole reason may
 * name a task file's keys, so it is for a reader who `writesTasks`.
 */
export function explain({ phase, report, question }: Standing, writesTasks = false): string {
  if (question?.is_pause) return capitalize(question.text);
  if (question) return `${capitalize(question.text)}. The run is paused until you answer.`;
  if (phase === 'running') return 'You can close this. The run goes on.';
  if (phase === 'paused') return 'No new step begins until you resume.';
  if (report.advice === 'judge') return 'Every step was taken. Only you can say whether this is success.';
  const reason =
    (writesTasks ? undefined : report.failure?.cause) ?? report.reason ?? 'the page and its screenshot agree';
  return [capitalize(reason), report.advice && ADVICE[report.advice]].filter(Boolean).join('. ');
}

export function nameOfVerb(verb: Verb): string {
  return capitalize(verb === 'goto' ? 'go to' : verb.replace('_', ' '));
}

export function capitalize(text: string): string {
  // An address keeps its case.
  return text.replace(/^\p{Ll}(?=\p{L}*(\s|$))/u, (letter) => letter.toUpperCase());
}
