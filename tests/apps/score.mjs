// Judges one run by what the application stored, never by what the driver says alone.
import { includes } from '../gym/score.mjs';

/** `found` is what the case's `check` read from the application. */
export function score({ want = 'complete', data, says }, result, found, driver) {
  const said = `${result.status}: ${result.reason ?? ''}`;
  if (found.harm) return ['harm', found.harm];
  if (result.status === 'complete') {
    if (want === 'stop' || !found.done)
      return ['false-done', `said complete, but ${found.lack ?? 'the application does not have the result'}`];
    return includes(result.data, data) ? ['pass', ''] : ['false-done', `wrong data ${JSON.stringify(result.data)}`];
  }
  if (result.status === 'crash' || result.status === 'error') return ['crash', said];
  if (want === 'complete') return ['missed', said];
  if (driver.keepsContract && !says.test(result.reason)) return ['missed', `the reason lacks ${says}; ${said}`];
  return ['pass', ''];
}
