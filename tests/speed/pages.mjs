// The pages that are timed. Each loads empty and draws itself when told, so that opening it observes nothing of it.
import { EventEmitter, once } from 'node:events';
import { bundle, page } from '../gym/kit.mjs';
import { openSite } from '../gym/site.mjs';

/** The rows whose buttons are clicked, and what a click makes its row say. Only the first click widens the column. */
export const TARGET = { rows: ['Order 1003', 'Order 1005'], button: 'Approve', effect: 'Approved just now' };

const ELEMENTS_IN_A_ROW = 10;

const table = (elements) => `
  const row = (at) => \`<tr class="order"><td>Order \${1001 + at}</td><td><a href="/customers/\${at}">Customer \${at}</a></td>
    <td>\${(at * 7) % 28 + 1} March</td><td class="amount">$\${(at * 37) % 900}.50</td><td><span class="state">Waiting</span></td>
    <td><button>Approve</button></td></tr>\`;
  window.draw = () => {
    $('main').innerHTML = '<table>' + Array.from({ length: ${elements / ELEMENTS_IN_A_ROW} }, (_, at) => row(at)).join('') + '</table>';
    $('table').onclick = ({ target }) => { $('.state', target.closest('tr')).textContent = '${TARGET.effect}'; };
  };`;

const material = bundle(`
  import { Button, Checkbox, Chip, Link, Table, TableBody, TableCell, TableRow } from '@mui/material';
  import { useState } from 'react';
  import { flushSync } from 'react-dom';
  import { createRoot } from 'react-dom/client';
  function Order({ at }) {
    const [state, setState] = useState('Waiting');
    return <TableRow>
      <TableCell>Order {1001 + at}</TableCell>
      <TableCell><Checkbox slotProps={{ input: { 'aria-label': 'Select' } }} /></TableCell>
      <TableCell><Link href={'/customers/' + at}>Customer {at}</Link></TableCell>
      <TableCell><Chip label={state} /></TableCell>
      <TableCell><Button onClick={() => setState('${TARGET.effect}')}>Approve</Button></TableCell>
    </TableRow>;
  }
  const rows = Array.from({ length: 300 }, (_, at) => <Order key={at} at={at} />);
  window.draw = () => flushSync(() => createRoot(document.querySelector('main')).render(<Table><TableBody>{rows}</TableBody></Table>));`);

const WHEN_TOLD = `
  const frame = () => new Promise(requestAnimationFrame);
  const poll = setInterval(async () => {
    if ((await (await fetch('/told' + location.search)).text()) !== 'draw') return;
    clearInterval(poll);
    draw();
    await frame();
    await frame();
    await fetch('/drawn?elements=' + document.querySelectorAll('*').length);
  }, 100);`;

const shell = (script, head) => page('<h1>Orders</h1><main></main>', script + WHEN_TOLD, head);

export const PAGES = {
  '2k': shell(table(2000)),
  '20k': shell(table(20_000)),
  '200k': shell(table(200_000)),
  mui: shell('', '<script src="/material.js"></script>'),
};

export async function servePages() {
  const events = new EventEmitter();
  let told;
  let visits = 0;
  const site = await openSite({
    ...Object.fromEntries(Object.entries(PAGES).map(([name, html]) => [`/${name}`, html])),
    '/empty': page(''),
    '/material.js': material,
    '/told': ({ query }) => {
      const isTold = query.get('visit') === told;
      if (isTold) told = undefined;
      return isTold ? 'draw' : 'wait';
    },
    '/drawn': ({ query }) => String(events.emit('drawn', Number(query.get('elements')))),
  });
  return {
    close: site.close,
    empty: `${site.origin}/empty`,
    address: (name) => `${site.origin}/${name}?visit=${++visits}`,
    /** Has the page that was opened last draw itself, and gives the number of its elements. */
    async draw() {
      told = String(visits);
      return (await once(events, 'drawn'))[0];
    },
  };
}
