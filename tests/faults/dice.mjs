// Choices that follow from a seed alone.
import { createHash } from 'node:crypto';

export function dice(seed) {
  let rolls = 0;
  const below = (limit) => createHash('sha256').update(`${seed} ${rolls++}`).digest().readUInt32BE() % limit;
  return { below, pick: (choices) => choices[below(choices.length)], oneIn: (odds) => below(odds) === 0 };
}
