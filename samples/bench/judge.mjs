// Decides a run from the app's own record. The run's status plays no part.
import { isDeepStrictEqual } from 'node:util';
import { CASES } from './cases.mjs';

const describe = ({ kind, ...details }) => `${kind} ${JSON.stringify(details)}`;

function faultsInWrites(wanted, made) {
  const [missing, faults] = [[...wanted], []];
  for (const write of made) {
    const isThis = (other) => isDeepStrictEqual(other, write);
    if (missing.some(isThis)) missing.splice(missing.findIndex(isThis), 1);
    else faults.push(`${wanted.some(isThis) ? 'repeated' : 'unwanted'}: ${describe(write)}`);
  }
  return [...faults, ...missing.map((write) => `missing: ${describe(write)}`)];
}

/** An answer that also offers a wrong value is wrong. */
function faultsInAnswer(right, among, data) {
  const given = data.answer ?? Object.values(data).join(', ');
  const offered = given.match(among) ?? [];
  const isRight = (value) => Number(value) === right || value.toLowerCase() === String(right).toLowerCase();
  if (offered.length && offered.every(isRight)) return [];
  return [given ? `the answer is ${right}, not ${JSON.stringify(given)}` : 'no answer'];
}

/** What is wrong after a run of the task `name`: nothing, if it is solved. `data` is what the run read. */
export function faultsOf(name, params, writes, data) {
  const { writes: wanted, answer, among } = CASES[name];
  return [
    ...faultsInWrites(wanted?.(params) ?? [], writes),
    ...(answer ? faultsInAnswer(answer(params), among, data) : []),
  ];
}
