// Large pages, where looks save work off the screen: what changes there, with no mutation, must still be seen.
import { page } from '../kit.mjs';

const rows = (count, row) => Array.from({ length: count }, (_, at) => row(1001 + at)).join('');
const order = (number, extra = '') =>
  `<tr><td>Order ${number}</td><td><span>Waiting</span></td><td><button>Approve</button>${extra}</td></tr>`;
const APPROVE = `$('table').onclick = async ({ target }) => {
  if (target.tagName !== 'BUTTON') return;
  const row = target.closest('tr');
  await send('/api/' + target.textContent.toLowerCase(), { order: row.cells[0].textContent });
  row.cells[1].textContent = 'Done with ' + row.cells[0].textContent;
};`;
const inRow = (tab, text, name) => tab.getByRole('row', { name: text }).getByRole('button', { name });

export default [
  {
    id: 'large/three-hundred-frames',
    about: 'Each of 300 cards is a frame, and the button that is wanted is in one of the last.',
    isHeavy: true,
    routes: {
      '/': page(rows(300, (number) => `<iframe src="/card?order=${number}" width="220" height="70"></iframe>`)),
      '/card': ({ query }) =>
        page(
          `<button>Approve order ${query.get('order')}</button>`,
          `$('button').onclick = () => send('/api/approve', { order: location.search.slice(-4) }).then(() => { $('button').outerHTML = 'Approved'; });`,
        ),
    },
    task: { steps: [{ click: 'Approve order 1290' }], expect: { text: 'Approved' }, patience: 60 },
    effects: [{ path: '/api/approve', body: { order: '1290' } }],
    async solve(tab) {
      const card = tab.frameLocator('[src$="1290"]');
      await card.getByRole('button').click();
      await card.getByText('Approved').waitFor();
    },
  },
  {
    id: 'large/rows-shift',
    about: 'Each approval far down a long table follows one that made a row above it taller.',
    routes: {
      '/': page(
        `<table>${rows(600, order)}</table>`,
        `${APPROVE} $('table').addEventListener('click', ({ target }) => { target.closest('tr').style.height = '300px'; });`,
      ),
    },
    task: {
      steps: [1003, 1580, 1020, 1581].map((number) => ({ click: 'Approve', in: `Order ${number}` })),
      expect: { text: 'Done with Order 1581' },
    },
    effects: [1003, 1580, 1020, 1581].map((number) => ({ path: '/api/approve', body: { order: `Order ${number}` } })),
    async solve(tab) {
      for (const number of [1003, 1580, 1020, 1581]) await inRow(tab, `Order ${number}`, 'Approve').click();
      await tab.getByText('Done with Order 1581').waitFor();
    },
  },
  {
    id: 'large/revealed-by-style',
    about: 'A tick box shows a button far below by a style rule alone, and hides its look-alike, with no mutation.',
    routes: {
      '/': page(
        `<label><input type="checkbox"> Archived orders</label>
        <table>${rows(600, (number) => order(number, number === 1590 ? '<button class="new">Restore</button>' : number === 1400 ? '<button class="old">Restore</button>' : ''))}</table>`,
        APPROVE,
        `<style>.new, body:has(:checked) .old { visibility: hidden } body:has(:checked) .new { visibility: visible }</style>`,
      ),
    },
    task: {
      steps: [{ fill: 'Archived orders', value: true }, { click: 'Restore' }],
      expect: { text: 'Done with Order 1590' },
    },
    effects: [{ path: '/api/restore', body: { order: 'Order 1590' } }],
    async solve(tab) {
      await tab.getByLabel('Archived orders').check();
      await tab.getByRole('button', { name: 'Restore' }).click();
      await tab.getByText('Done with Order 1590').waitFor();
    },
  },
  {
    id: 'large/flood-of-requests',
    about: 'A ticker asks for a price 200 times a second, so some request is always open.',
    isHeavy: true,
    routes: {
      '/': page(
        '<label>Name <input></label> <button>Save</button>',
        `let tick = 0;
        setInterval(() => fetch('/price?tick=' + tick++), 5);
        $('button').onclick = () => send('/api/save', $('input').value).then(() => say('Saved'));`,
      ),
      '/price': '1',
    },
    task: { fields: { Name: 'Ada Lovelace' }, submit: 'Save', expect: { text: 'Saved' } },
    effects: [{ path: '/api/save', body: 'Ada Lovelace' }],
    async solve(tab) {
      await tab.getByLabel('Name').fill('Ada Lovelace');
      await tab.getByRole('button', { name: 'Save' }).click();
      await tab.getByText('Saved').waitFor();
    },
  },
  {
    id: 'large/value-lost-off-screen',
    about: 'A field far below is emptied by script, which is no mutation, when a later field is filled.',
    routes: {
      '/': page(
        `<label>Region <input id="region"></label><button id="save">Save</button>
        <table>${rows(600, order)}</table><div><label>Reference <input id="reference"></label></div>`,
        `$('#region').oninput = () => { $('#reference').value = ''; };
        $('#save').onclick = async () => { await send('/api/save', { reference: $('#reference').value }); say('Saved'); };`,
      ),
    },
    task: { fields: { Reference: 'A-17', Region: 'North' }, submit: 'Save', expect: { text: 'Saved' } },
    effects: [{ path: '/api/save', body: { reference: 'A-17' } }],
    async solve(tab) {
      await tab.getByLabel('Region').fill('North');
      await tab.getByLabel('Reference').fill('A-17');
      await tab.getByRole('button', { name: 'Save' }).click();
      await tab.getByText('Saved').waitFor();
    },
  },
  {
    id: 'large/popover-from-below',
    about: 'A popover that is written at the far end of a long page opens on the screen, with no mutation.',
    routes: {
      '/': page(
        `<button popovertarget="menu">Actions</button>
        <table>${rows(600, order)}</table><footer><p>Help</p><div id="menu" popover><button id="export">Export all</button></div></footer>`,
        `$('#export').onclick = async () => { await send('/api/export'); $('#menu').textContent = 'Export started'; };`,
      ),
    },
    task: { steps: [{ click: 'Actions' }, { click: 'Export all' }], expect: { text: 'Export started' } },
    effects: [{ path: '/api/export' }],
    maxObservations: 3,
    async solve(tab) {
      await tab.getByRole('button', { name: 'Actions' }).click();
      await tab.getByRole('button', { name: 'Export all' }).click();
      await tab.getByText('Export started').waitFor();
    },
  },
];
