// Counts how many of the values that Surefoot sent it could confirm.

/** By grade, over the writes that left the browser. */
export function countValues(writes) {
  const counts = { confirmed: 0, contradicted: 0, opaque: 0 };
  for (const { values } of writes.filter(({ answer }) => answer !== 'withheld')) {
    for (const grade of Object.values(values ?? {})) counts[grade] += 1;
  }
  return counts;
}

/** One line for a list of counts, or null when no value was sent. */
export function describeValues(list) {
  const total = (grade) => list.reduce((sum, counts) => sum + counts[grade], 0);
  const grades = Object.keys(countValues([])).filter(total);
  if (!grades.length) return null;
  const percent = (100 * total('confirmed')) / grades.reduce((sum, grade) => sum + total(grade), 0);
  return `values sent: ${grades.map((grade) => `${total(grade)} ${grade}`).join(', ')} (${percent.toFixed(1)}% confirmed)`;
}
