// `extract`: tables, grids and lists of many makes, and those that cannot be read whole.
import { antdApp, app, elementApp, lookup, modelApp, reactApp, UNVERIFIED } from '../../apps.mjs';
import { page } from '../../kit.mjs';

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const PARTS = times(120, (at) => ({ Part: `P-${1000 + at}`, Bin: `Bin ${(at * 7) % 40}`, Stock: `${500 + at * 3}` }));
const some = (count) => PARTS.slice(0, count);
const cells = (tag, row) => row.map((cell) => `<${tag}>${cell}</${tag}>`).join('');
const table = (rows) =>
  `<table><tr>${cells('th', Object.keys(PARTS[0]))}${rows.map((row) => `<tr>${cells('td', Object.values(row))}`).join('')}</table>`;
const COLUMNS = JSON.stringify(Object.keys(PARTS[0]));

const extracts = ({ id, name = 'Parts', next, rows, evidence = name, ...rest }) => ({
  id: `chore/${id}`,
  task: { steps: [{ extract: name, as: 'rows', next }], expect: { text: evidence }, patience: rows ? 10 : 2 },
  ...(rows ? { data: { rows } } : UNVERIFIED),
  contractOnly: true,
  ...rest,
});

export default [
  extracts({
    id: 'merged-headings',
    about: 'Headings and cells are merged both ways, beside a column of tick boxes, a group title and a total.',
    name: 'Prices',
    routes: {
      '/': page(`${table(some(2))}<table border="1"><caption>Prices</caption>
        <thead><tr><td rowspan="2"><input type="checkbox"><th rowspan="2">Shop ▲<th colspan="2">Price<th rowspan="2">Open<tr><th>Net<th>Gross
        <tbody><tr><td colspan="5">North
        <tr><td><input type="checkbox"><th rowspan="2">Quay<td>10<td>12<td><input type="checkbox" checked>
        <tr><td><input type="checkbox"><td><input value="20"><td>24<td><input type="checkbox">
        <tfoot><tr><td><td>Total<td>30<td>36<td></table>`),
    },
    rows: [
      { Shop: 'Quay', 'Price Net': '10', 'Price Gross': '12', Open: 'true' },
      { Shop: 'Quay', 'Price Net': '20', 'Price Gross': '24', Open: 'false' },
    ],
  }),
  extracts({
    id: 'cards',
    about: 'Cards have labels of two kinds, a button, and a badge that only one of them has.',
    name: 'Boats',
    routes: {
      '/': page(`<nav><ul><li><a href="/">Boats</a><li><a href="/">Moorings</a></ul></nav><h2>Boats</h2>
        <div style="display:flex;gap:16px">
        <div class="card"><h2>Tern</h2><p><b>Length:</b> 7 m</p><dl><dt>Berth<dd>4</dl><button>Book</button></div>
        <div class="card"><h2>Puffin</h2><em>New</em><p><b>Length:</b> 9 m</p><dl><dt>Berth<dd>6</dl><button>Book</button></div>
        </div>`),
    },
    rows: [
      { Title: 'Tern', Length: '7 m', Berth: '4', Text: '' },
      { Title: 'Puffin', Length: '9 m', Berth: '6', Text: 'New' },
    ],
  }),
  extracts({
    id: 'table-with-no-roles',
    about: 'Lines of boxes look like a table, and are named by one of their columns.',
    name: 'Stock',
    routes: {
      '/': page(
        `<div><div class="head">${cells('span', Object.keys(PARTS[0]))}</div>
        ${some(4)
          .map((row) => `<div class="line">${cells('span', Object.values(row))}</div>`)
          .join('')}</div>`,
        '',
        '<style>.head, .line { display: grid; grid-template-columns: repeat(3, 120px) }</style>',
      ),
    },
    rows: some(4),
  }),
  extracts({
    id: 'pinned-and-virtual-grid',
    about: 'AG Grid draws a pinned column apart from its row, and only the rows that are in view.',
    routes: app({
      themed: true,
      body: '<h1>Parts</h1><div id="grid" style="width: 640px; height: 420px"></div>',
      source: `import { ClientSideRowModelModule, createGrid } from 'ag-grid-community';
        const columnDefs = ${COLUMNS}.map((field, at) => ({ field, pinned: !at && 'left' }));
        createGrid($('#grid'), { columnDefs, rowData: ${JSON.stringify(PARTS)} }, { modules: [ClientSideRowModelModule] });`,
    }),
    rows: PARTS,
  }),
  extracts({
    id: 'tabulator',
    about: 'Tabulator keeps room for the rows that it has not drawn by padding.',
    routes: app({
      body: '<h1>Parts</h1><div id="table" style="width: 520px"></div>',
      source: `import { TabulatorFull } from 'tabulator-tables'; import 'tabulator-tables/dist/css/tabulator.css';
        new TabulatorFull('#table', { height: 300, data: ${JSON.stringify(PARTS)}, layout: 'fitColumns',
          columns: ${COLUMNS}.map((field) => ({ field, title: field })) });`,
    }),
    rows: PARTS,
  }),
  extracts({
    id: 'headings-apart-and-pages',
    about: "An Ant Design table's headings are a table of their own, and it has four pages.",
    next: 'Next Page',
    routes: antdApp({
      css: '#app { max-width: 720px }',
      source: `import { Table } from 'antd';
        const App = () => <><h1>Parts</h1><Table rowKey="Part" rowSelection={{}} dataSource={${JSON.stringify(some(35))}}
          columns={${COLUMNS}.map((title) => ({ title, dataIndex: title }))} scroll={{ y: 320 }} /></>;`,
    }),
    rows: some(35),
  }),
  extracts({
    id: 'by-a-column',
    about: 'An Element Plus table has no caption and no heading over it.',
    name: 'Bin',
    routes: elementApp({
      setup: `return { rows: ${JSON.stringify(some(5))} };`,
      template: `<el-table :data="rows" border><el-table-column v-for='name in ${COLUMNS}' :prop="name" :label="name" sortable /></el-table>`,
    }),
    rows: some(5),
  }),
  extracts({
    id: 'next-is-a-glyph',
    about: 'DataTables turns its pages in place, by a button with no word on it.',
    next: 'Next',
    routes: modelApp({
      body: '<h1>Parts</h1><table></table>',
      source: `import 'datatables.net-dt/css/dataTables.dataTables.css'; import DataTable from 'datatables.net-dt';
        new DataTable('table', { data: ${JSON.stringify(some(45))}, order: [], columns: ${COLUMNS}.map((title) => ({ title, data: title })) });`,
    }),
    rows: some(45),
  }),
  extracts({
    id: 'virtual-from-the-end',
    about: 'A list of rows of several heights, in pairs that say the same, starts at its end.',
    routes: reactApp({
      source: `import { Virtuoso } from 'react-virtuoso';
        const App = () => <><h1>Parts</h1><Virtuoso style={{ height: 320 }} totalCount={200} initialTopMostItemIndex={199}
          itemContent={(at) => <div style={{ padding: 4 + (at % 3) * 8 }}>Crate {at >> 1}</div>} /></>;`,
    }),
    rows: times(200, (at) => ({ Text: `Crate ${at >> 1}` })),
  }),
  extracts({
    id: 'feed',
    about: 'A list asks for more rows each time that its end comes into view.',
    routes: {
      '/': page(
        '<h1>Parts</h1><ul></ul><footer style="height: 20px"></footer>',
        `new IntersectionObserver(async ([foot]) => {
          if (!foot.isIntersecting) return;
          const more = await (await fetch('/more?after=' + $('ul').children.length)).json();
          $('ul').insertAdjacentHTML('beforeend', more.map(({ Part }) => '<li>' + Part).join(''));
        }).observe($('footer'));`,
      ),
      '/more': lookup(300, (query) => PARTS.slice(Number(query.get('after'))).slice(0, 40)),
    },
    rows: PARTS.map(({ Part }) => ({ Text: Part })),
  }),
  extracts({
    id: 'load-more',
    about: 'A button adds rows under those that are there, and then goes.',
    next: 'Load more',
    routes: {
      '/': page(
        `<h1>Parts</h1>${table(some(4))}<button>Load more</button>`,
        `const left = ${JSON.stringify(PARTS.slice(4, 11))};
        $('button').onclick = () => {
          for (const row of left.splice(0, 4)) $('tbody').insertAdjacentHTML('beforeend', '<tr><td>' + Object.values(row).join('<td>'));
          $('button').hidden = !left.length;
        };`,
      ),
    },
    rows: some(11),
  }),
  extracts({
    id: 'empty-table',
    about: 'A table says in a row of its own that it has none.',
    routes: { '/': page(`<h1>Parts</h1>${table([]).replace('</table>', '<tr><td colspan="3">Nothing here</table>')}`) },
    rows: [],
  }),
  extracts({
    id: 'page-that-fails',
    about: 'The second page is an error, so the rows are not all there.',
    next: 'Next',
    routes: {
      '/': page(`<h1>Parts</h1>${table(some(3))}<a href="/two">Next</a>`),
      '/two': { status: 500, body: page('<h1>Parts</h1><p>Something went wrong.</p>') },
    },
  }),
  extracts({
    id: 'next-that-is-dead',
    about: 'Next stays and brings nothing, so nobody can tell whether there is more.',
    next: 'Next',
    routes: { '/': page(`<h1>Parts</h1>${table(some(3))}<button>Next</button>`) },
  }),
];
