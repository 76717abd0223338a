// What a run has read and extracted, and the items that its loops came to.

import type { VNode } from 'preact';
import type { ItemState, Report } from '../../generated/protocol';
import { download } from '../download';
import { Pairs } from './outcome';

const MOST_ROWS_SHOWN = 20;
const STATES: Record<ItemState, string> = {
  done: 'Done',
  unfinished: 'Not finished',
  done_earlier: 'Done by an earlier run',
  in_doubt: 'In doubt from an earlier run',
};

export function Data({ report: { data } }: { report: Report }): VNode | null {
  const entries = Object.entries(data);
  if (entries.length === 0) return null;
  const texts = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const save = (): void => download('surefoot-data.json', JSON.stringify(data, null, 2));
  return (
    <section>
      <div class="heading">
        <h3>Data</h3>
        {texts.length < entries.length && (
          <button type="button" onClick={save}>
            Save
          </button>
        )}
      </div>
      {texts.length > 0 && <Pairs kind="data" pairs={texts} />}
      {entries.map(([name, rows]) => typeof rows !== 'string' && <Rows key={name} name={name} rows={rows} />)}
    </section>
  );
}

function Rows({ name, rows }: { name: string; rows: Record<string, string>[] }): VNode {
  const headings = Object.keys(rows[0] ?? {});
  const count = `${rows.length.toLocaleString()} ${rows.length === 1 ? 'row' : 'rows'}`;
  return (
    <div class="rows">
      <table>
        <caption>
          {name}: {rows.length > MOST_ROWS_SHOWN ? `the first ${MOST_ROWS_SHOWN} of ${count}` : count}
        </caption>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS_SHOWN).map((row, index) => (
            <tr key={index}>
              {headings.map((heading) => (
                <td key={heading}>{row[heading]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Items({ report: { items } }: { report: Report }): VNode | null {
  if (!items) return null;
  return (
    <section>
      <h3>Items</h3>
      <ul class="writes">
        {items.map(({ item, state, first_step }) => (
          <li key={first_step}>
            <b>{STATES[state]}</b> <bdi>{item}</bdi>
          </li>
        ))}
      </ul>
    </section>
  );
}
