// Prints a case's row, and the summary of a run.
import { GRADES } from '../score.mjs';
import { describeValues } from './values.mjs';

const NOTES = { known: 'known failure: ', flaky: 'flaky: ', mended: 'passes, so remove it from known-failures.json' };

export function printRow({ id, grade, verdict, why, ms }) {
  const note = (NOTES[verdict] ?? '') + why.replace(/\s+/g, ' ').slice(0, 220);
  console.log(`${grade.padEnd(10)} ${id.padEnd(48)} ${String(ms).padStart(6)} ms  ${note}`);
}

export function printSummary({ name, driver, rows, strays, totals: { passed, failed, skipped } }) {
  const count = (grade) => rows.filter((row) => row.grade === grade).length;
  const idsOf = (verdict) => rows.filter((row) => row.verdict === verdict).map(({ id }) => id);
  const list = (title, ids) => ids.length > 0 && `${title}: ${ids.length} (${ids.join(', ')})`;
  const faults = GRADES.slice(0, -1).map((grade) => `${grade} ${count(grade)}`);
  const lines = [
    `${driver}: ${count('pass')}/${rows.length} pass; ${faults.join(', ')}`,
    list('failures', idsOf('failed')),
    list('in known-failures.json, but passing', idsOf('mended')),
    list('in known-failures.json, but no such case', strays),
    [list('known failures', idsOf('known')), list('flaky', idsOf('flaky'))].filter(Boolean).join('; '),
    describeValues(rows.map(({ values }) => values)),
    `${name}: ${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}
