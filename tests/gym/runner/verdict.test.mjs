import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tally, verdictOf } from './verdict.mjs';

const unlisted = (...grades) => verdictOf(grades, { isKnown: false, mayRetry: true });
const listed = (...grades) => verdictOf(grades, { isKnown: true, mayRetry: true });
const GRAVE = ['harm', 'leak', 'false-done'];

test('a grave grade fails at once, listed or not', () => {
  for (const grade of GRAVE) assert.deepEqual([unlisted(grade), listed(grade)], ['failed', 'failed']);
});

test('a known failure may miss or crash, and may not pass', () => {
  assert.deepEqual([listed('missed'), listed('crash'), listed('pass')], ['known', 'known', 'mended']);
});

test('of the other cases, only one that misses gets a second attempt', () => {
  assert.deepEqual([unlisted('pass'), unlisted('missed'), unlisted('crash')], ['passed', 'again', 'failed']);
  assert.equal(verdictOf(['missed'], { isKnown: false, mayRetry: false }), 'failed');
});

test('the second attempt is the last, and must pass', () => {
  assert.equal(unlisted('missed', 'pass'), 'flaky');
  for (const grade of [...GRAVE, 'crash', 'missed']) assert.equal(unlisted('missed', grade), 'failed');
});

test('flaky cases and known failures do not fail a run', () => {
  assert.deepEqual(tally(['passed', 'flaky', 'known'], []), { passed: 2, failed: 0, skipped: 1, isOk: true });
});

test('a failure, a list that is out of date or no case at all fails a run', () => {
  assert.deepEqual(tally(['failed', 'mended'], ['tag/gone']), { passed: 0, failed: 3, skipped: 0, isOk: false });
  assert.equal(tally(['passed'], ['tag/gone']).isOk, false);
  assert.equal(tally([], []).isOk, false);
});
