// What a case's grades mean for the whole run.

const EXCUSABLE = ['missed', 'crash'];

/**
 * `grades` holds the grade of each attempt so far. The verdict `again` asks for one more attempt.
 * `mended` is a known failure that passed.
 */
export function verdictOf([first, second], { isKnown, mayRetry }) {
  if (first === 'pass') return isKnown ? 'mended' : 'passed';
  if (isKnown) return EXCUSABLE.includes(first) ? 'known' : 'failed';
  if (first !== 'missed' || !mayRetry) return 'failed';
  if (!second) return 'again';
  return second === 'pass' ? 'flaky' : 'failed';
}

/** `strays` are the known failures that name no case. */
export function tally(verdicts, strays) {
  const count = (...names) => verdicts.filter((verdict) => names.includes(verdict)).length;
  const failed = count('failed', 'mended') + strays.length;
  return { passed: count('passed', 'flaky'), failed, skipped: count('known'), isOk: verdicts.length > 0 && !failed };
}
