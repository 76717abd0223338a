// Checks a table that a run wrote with `--data`.
import fs from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const FILE = 'table.csv';
const CELL = /(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n)/gy;

function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.replace(/^\uFEFF/, '').matchAll(CELL)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ',') rows.push([]);
  }
  return rows.slice(0, -1);
}

/** The keys of a case whose file must hold `headings`, then just the rows of `stored(site)`, with `|` between cells. */
export const savesTable = (headings, stored) => ({
  args: ['--data', FILE],
  async check(site, { result, folder }) {
    if (result.status !== 'complete') return { done: false };
    const [header = [], ...rows] = parseCsv(await fs.readFile(path.join(folder, FILE), 'utf8'));
    // A style sheet may put the headings in capitals.
    const found = [header.map((heading) => heading.toLowerCase()), ...rows];
    const wanted = [headings.toLowerCase(), ...(await stored(site))].map((line) => line.split('|'));
    const wrong = [...found, undefined].findIndex((row, at) => !isDeepStrictEqual(row, wanted[at]));
    if (wrong < 0) return { done: true };
    return {
      done: false,
      lack: `line ${wrong + 1} is ${JSON.stringify(found[wrong])}, not ${JSON.stringify(wanted[wrong])}`,
    };
  },
});
