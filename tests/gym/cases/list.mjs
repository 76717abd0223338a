// Tables and lists that show only some of their rows: pages, searches, virtual lists, feeds and slides.
import {
  antdApp,
  app,
  clickText,
  elementApp,
  finish,
  json,
  lookup,
  modelApp,
  press,
  reactApp,
  SAVED,
  saved,
  wheelTo,
} from '../apps.mjs';
import { page } from '../kit.mjs';

const PARTS = Array.from({ length: 120 }, (_, index) => ({
  part: `P-${1000 + index}`,
  bin: `Bin ${(index * 7) % 40}`,
  stock: 500 + index * 3,
}));

const PEOPLE = `const people = Array.from({ length: 240 }, (_, at) =>
  ({ id: at + 1, name: ['Ada', 'Ben', 'Cleo', 'Dev'][at % 4] + ' ' + ['Nash', 'Okoro', 'Petit'][at % 3] + ' ' + (at + 101) }));`;

const INVITE = { effects: saved({ id: 150 }) };

const inviting = (...steps) => ({
  steps: [...steps, { click: 'Invite', in: 'Ben Petit 250' }],
  expect: { text: SAVED },
});

const HALLS = Array.from({ length: 30 }, (_, index) => index + 1);

export default [
  {
    id: 'list/ag-grid-read',
    about: 'AG Grid draws a pinned column apart from the rest of its row, and only the rows that are in view.',
    routes: app({
      themed: true,
      body: '<h1>Stock list</h1><div id="grid" style="width: 640px; height: 420px"></div>',
      source: `import { ClientSideRowModelModule, createGrid } from 'ag-grid-community';
        const columnDefs = [{ field: 'part', pinned: 'left' }, { field: 'bin' }, { field: 'stock' }];
        createGrid($('#grid'), { columnDefs, rowData: ${JSON.stringify(PARTS)} }, { modules: [ClientSideRowModelModule] });`,
    }),
    task: { steps: [{ read: 'Stock', in: 'P-1070', as: 'stock' }], expect: { text: 'Stock list' } },
    data: { stock: '710' },
    contractOnly: true,
    async solve(page) {
      await wheelTo(page.locator('#grid'), page.getByText('P-1070'), 400);
      return { data: { stock: await page.locator('[row-index="70"] [col-id=stock]').innerText() } };
    },
  },
  {
    id: 'list/antd-table-pages',
    about: 'The row is on the third page of an Ant Design table, whose fixed heading is a table of its own.',
    routes: antdApp({
      css: '#app { max-width: 720px }',
      source: `import { Table } from 'antd';
        const ROWS = Array.from({ length: 40 }, (_, key) =>
          ({ key, number: 'INV-' + (3100 + key), total: '$' + (200 + key * 13) + '.00', balance: '$' + (40 + key * 7) + '.50' }));
        const COLUMNS = [
          { title: 'Invoice', dataIndex: 'number' },
          { title: 'Total', dataIndex: 'total' },
          { title: 'Balance', dataIndex: 'balance', sorter: (a, b) => a.key - b.key },
        ];
        const App = () => <><h1>Invoices</h1><Table rowSelection={{}} columns={COLUMNS} dataSource={ROWS} scroll={{ y: 320 }} /></>;`,
    }),
    task: {
      steps: [
        { click: 'Next Page', until: 'INV-3123' },
        { read: 'Balance', in: 'INV-3123', as: 'balance' },
      ],
      expect: { text: 'INV-3123' },
    },
    data: { balance: '$201.50' },
    async solve(page) {
      for (let turned = 0; turned < 2; turned++) await press(page, 'Next Page');
      return {
        data: { balance: await page.getByRole('row', { name: 'INV-3123' }).getByRole('cell').last().innerText() },
      };
    },
  },
  {
    id: 'list/element-table-edit',
    about:
      'An Element Plus table keeps its headings apart from its rows; one cell is read and a nameless one is filled.',
    routes: elementApp({
      done: 'Order placed',
      css: '#app { max-width: 720px }',
      setup: `const rows = reactive([['Hex bolts', 340, 12], ['Wing nuts', 18, 6], ['Washers', 905, 40]]
          .map(([part, stock, held]) => ({ part, stock, held, order: 0 })));
        return { rows, submit: () => save({ quantities: rows.map(({ order }) => order) }) };`,
      template: `<h1>Restock</h1><el-table :data="rows" border><el-table-column prop="part" label="Part" />
        <el-table-column prop="held" label="Reserved" /><el-table-column prop="stock" label="In stock" sortable />
        <el-table-column label="Quantity" width="200"><template #default="{ row }">
          <el-input-number v-model="row.order" :min="0" /></template></el-table-column></el-table>
        <p><el-button type="primary" @click="submit">Place order</el-button></p>`,
    }),
    task: {
      steps: [
        { read: 'In stock', in: 'Wing nuts', as: 'stock' },
        { fill: 'Quantity', in: 'Wing nuts', value: 150 },
        { click: 'Place order' },
      ],
      expect: { text: 'Order placed' },
    },
    data: { stock: '18' },
    effects: saved({ quantities: [0, 150, 0] }),
    async solve(page) {
      const row = page.getByRole('row', { name: 'Wing nuts' });
      const stock = await row.getByRole('cell').nth(2).innerText();
      await row.getByRole('spinbutton').fill('150');
      await finish(page, 'Place order', 'Order placed');
      return { data: { stock } };
    },
  },
  {
    id: 'list/tabulator-cell-edit',
    about: 'A Tabulator cell becomes a field only when it is pressed, and its value counts once the focus has left.',
    routes: app({
      done: 'Count recorded',
      body: '<h1>Stock count</h1><div id="table" style="width: 520px"></div><p><button>Record count</button></p>',
      source: `import { TabulatorFull } from 'tabulator-tables';
        import 'tabulator-tables/dist/css/tabulator.css';
        const table = new TabulatorFull('#table', {
          data: ${JSON.stringify(PARTS.slice(0, 5))}, layout: 'fitColumns',
          columns: [{ title: 'Part', field: 'part' }, { title: 'Bin', field: 'bin', editor: 'input' },
            { title: 'Counted', field: 'stock', editor: 'number' }],
        });
        $('button').onclick = () => save({ counts: table.getData().map((row) => row.stock) });`,
    }),
    task: {
      steps: [{ fill: 'Counted', in: 'P-1003', value: 77 }, { click: 'Record count' }],
      expect: { text: 'Count recorded' },
    },
    effects: saved({ counts: [500, 503, 506, 77, 512] }),
    async solve(page) {
      await clickText(page, '509');
      await page.getByRole('spinbutton').fill('77');
      await finish(page, 'Record count', 'Count recorded');
    },
  },
  {
    id: 'list/datatables-pages',
    about: 'The row is on a later page of a table whose "Next" is a glyph.',
    routes: modelApp({
      body: '<table></table>',
      source: `import 'datatables.net-dt/css/dataTables.dataTables.css'; import DataTable from 'datatables.net-dt'; ${PEOPLE}
      new DataTable('table', { data: people, order: [], columns: [{ title: 'Name', data: 'name' },
        { title: 'Action', data: 'id', render: (id) => '<button data-id="' + id + '">Invite</button>' }] });
      $('table').onclick = ({ target }) => target.dataset.id && save({ id: +target.dataset.id });`,
    }),
    task: inviting({ click: 'Next', until: 'Ben Petit 250' }),
    ...INVITE,
    async solve(page) {
      for (let turn = 0; turn < 14; turn++) await page.getByLabel('Next').click();
      await page.locator('[data-id="150"]').click();
      await page.getByText(SAVED).waitFor();
    },
  },
  {
    id: 'list/gridjs-search',
    about: 'A search box with only a placeholder filters the table after a pause.',
    routes: modelApp({
      body: '<div id="grid"></div>',
      source: `import 'gridjs/dist/theme/mermaid.css'; import { Grid, h } from 'gridjs'; ${PEOPLE}
      new Grid({ search: true, pagination: { limit: 5 }, data: people.map(({ name, id }) => [name, id]),
        columns: ['Name', { name: 'Action', formatter: (id) => h('button', { onClick: () => save({ id }) }, 'Invite') }] }).render($('#grid'));`,
    }),
    task: inviting({ fill: 'Type a keyword', value: 'Petit 25' }),
    ...INVITE,
    async solve(page) {
      await page.getByRole('searchbox').fill('Petit 25');
      await press(page.getByRole('row', { name: 'Ben Petit 250' }), 'Invite');
      await page.getByText(SAVED).waitFor();
    },
  },
  {
    id: 'list/sideways-under-pinned-column',
    about: 'The button is far along a table that scrolls sideways, under a pinned column whose cells act on a click.',
    routes: {
      '/': page(
        `<h1>Halls</h1><div style="width: 600px; overflow: auto"><table style="white-space: nowrap"><tr>
          ${HALLS.map((hall) => `<td><button onclick="book(${hall})">Book hall ${hall}</button></td>`).join('')}
          <td style="position: sticky; right: 0; min-width: 180px; background: #dde" onclick="book('all')">Take every hall</td>
        </tr></table></div>`,
        `const book = (hall) => send('/api/book', { hall }).then(() => say('Hall booked'));`,
      ),
    },
    task: { steps: [{ click: 'Book hall 21' }], expect: { text: 'Hall booked' } },
    solve: (page) => finish(page, 'Book hall 21', 'Hall booked'),
    effects: [{ path: '/api/book', body: { hall: 21 } }],
  },
  {
    id: 'list/tanstack-virtual',
    about: 'TanStack Virtual draws a dozen of 400 rows at a time; the row that is wanted is far down.',
    routes: reactApp({
      done: 'Parcel released',
      css: `.scroller { height: 400px; overflow: auto; border: 1px solid #888 }
        .row { position: absolute; inset: 0 8px auto; height: 44px; display: flex; justify-content: space-between; align-items: center }`,
      source: `import { useVirtualizer } from '@tanstack/react-virtual';
        function App() {
          const [scroller, setScroller] = useState(null);
          const list = useVirtualizer({ count: 400, getScrollElement: () => scroller, estimateSize: () => 44 });
          return <><h1>Held at customs</h1><div className="scroller" ref={setScroller}>
            <div style={{ height: list.getTotalSize(), position: 'relative' }}>{list.getVirtualItems().map(({ index, start }) =>
              <div key={index} className="row" style={{ transform: 'translateY(' + start + 'px)' }}>
                <span>Parcel {7000 + index}</span><button onClick={() => save({ parcel: 7000 + index })}>Release</button></div>)}
            </div></div></>;
        }`,
    }),
    task: { steps: [{ click: 'Release', in: 'Parcel 7263' }], expect: { text: 'Parcel released' } },
    effects: saved({ parcel: 7263 }),
    async solve(page) {
      const row = page.locator('.row', { hasText: 'Parcel 7263' });
      await wheelTo(page.locator('.scroller'), row, 350);
      await press(row, 'Release');
      await page.getByText('Parcel released').waitFor();
    },
  },
  {
    id: 'list/react-window-checkboxes',
    about: 'react-window unmounts the first ticked row long before the second is reached; it must not be ticked again.',
    routes: reactApp({
      done: 'Labels printed',
      source: `import { List } from 'react-window';
      const Row = ({ index, style, ticked, toggle }) => <div style={style}><label>
        <input type="checkbox" checked={ticked.includes(index)} onChange={() => toggle(index)} /> Crate {index + 100}</label></div>;
      function App() {
        const [ticked, setTicked] = useState([]);
        const toggle = (index) => setTicked(ticked.includes(index) ? ticked.filter((at) => at !== index) : [...ticked, index]);
        return <><h1>Crates</h1>
          <List rowComponent={Row} rowCount={200} rowHeight={32} rowProps={{ ticked, toggle }} style={{ height: 320 }} />
          <button onClick={() => save({ ticked: ticked.toSorted((a, b) => a - b) })}>Print labels</button></>;
      }`,
    }),
    task: {
      fields: { 'Crate 230': true, 'Crate 104': true },
      submit: 'Print labels',
      expect: { text: 'Labels printed' },
    },
    effects: saved({ ticked: [4, 130] }),
    async solve(page) {
      await page.getByLabel('Crate 104').check();
      await wheelTo(page.getByRole('list'), page.getByLabel('Crate 230'));
      await page.getByLabel('Crate 230').check();
      await finish(page, 'Print labels', 'Labels printed');
    },
  },
  {
    id: 'list/virtuoso-from-the-end',
    about: 'A list that draws only the rows in view starts at its end, and the row is above.',
    routes: reactApp({
      done: SAVED,
      source: `import { Virtuoso } from 'react-virtuoso'; ${PEOPLE}
      const App = () => <Virtuoso style={{ height: 320 }} data={people} initialTopMostItemIndex={239}
        itemContent={(_, { id, name }) => <div style={{ padding: 4 + (id % 3) * 8 }}>{name} <button onClick={() => save({ id })}>Invite</button></div>} />;`,
    }),
    task: inviting(),
    ...INVITE,
    async solve(page) {
      const row = page.getByText('Ben Petit 250');
      await wheelTo(page.locator('[data-virtuoso-scroller]'), row, -250);
      await clickText(row, 'Invite');
      await page.getByText(SAVED).waitFor();
    },
  },
  {
    id: 'list/swiper-slides',
    about:
      'Swiper keeps every slide in the document, clipped and with the same button; the arrow leads to the wanted one.',
    routes: app({
      done: 'Cabin held',
      css: '.swiper { width: 520px; margin: 0 } .swiper-slide { padding: 40px 0; text-align: center; background: #eef }',
      body: `<h1>Cabins</h1><div class="swiper"><div class="swiper-wrapper">${['Birch', 'Alder', 'Rowan', 'Larch']
        .map((name) => `<div class="swiper-slide"><h2>${name} cabin</h2><button value="${name}">Hold</button></div>`)
        .join('')}</div><div class="swiper-button-prev"></div><div class="swiper-button-next"></div></div>`,
      source: `import Swiper from 'swiper/bundle';
        import 'swiper/css/bundle';
        new Swiper('.swiper', { loop: true, navigation: { nextEl: '.swiper-button-next', prevEl: '.swiper-button-prev' } });
        $('.swiper').onclick = ({ target }) => target.value && save({ cabin: target.value });`,
    }),
    task: {
      steps: [
        { click: 'Next slide', until: 'Rowan cabin' },
        { click: 'Hold', in: 'Rowan cabin' },
      ],
      expect: { text: 'Cabin held' },
    },
    effects: saved({ cabin: 'Rowan' }),
    async solve(page) {
      for (let slide = 0; slide < 2; slide++) {
        await press(page, 'Next slide');
        await page.waitForTimeout(600);
      }
      await press(page.locator('.swiper-slide-active'), 'Hold');
      await page.getByText('Cabin held').waitFor();
    },
  },
  {
    id: 'list/slow-feed',
    about: 'Each batch of a feed holds the page up while it is drawn, and the wanted row is in the fourth.',
    routes: {
      '/': page(
        '<h1>Orders</h1><div id="feed"></div><footer style="height: 20px"></footer>',
        `const watcher = new IntersectionObserver(async ([foot]) => {
          if (!foot.isIntersecting) return;
          watcher.disconnect();
          for (const order of await (await fetch('/orders?after=' + $('#feed').children.length)).json()) {
            $('#feed').insertAdjacentHTML('beforeend', '<p>Order ' + order + ' <button>Track</button></p>');
            $('#feed > :last-child button').onclick = () => send('/api/save', { order }).then(() => say('Now tracking'));
          }
          for (const until = Date.now() + 600; Date.now() < until; );
          watcher.observe($('footer'));
        });
        watcher.observe($('footer'));`,
      ),
      '/orders': lookup(300, (query) => Array.from({ length: 30 }, (_, at) => 1001 + Number(query.get('after')) + at)),
    },
    task: { steps: [{ click: 'Track', in: 'Order 1100' }], expect: { text: 'Now tracking' } },
    effects: saved({ order: 1100 }),
    async solve(page) {
      const row = page.locator('p', { hasText: 'Order 1100' });
      await wheelTo(page.locator('body'), row);
      await press(row, 'Track');
      await page.getByText('Now tracking').waitFor();
    },
  },
  {
    id: 'list/history-loads-upwards',
    about: 'A conversation starts at its foot and draws older messages only when it is scrolled to the top.',
    routes: {
      '/': page(
        '<h1>Allotment chat</h1><div style="height: 300px; overflow: auto; overflow-anchor: none"></div>',
        `const pane = $('div');
        let oldest = 60;
        function older() {
          const before = pane.scrollHeight;
          for (const end = Math.max(oldest - 15, 0); oldest > end; oldest--) {
            const text = oldest === 20 ? 'The gate code has changed' : 'Weather note ' + oldest;
            pane.insertAdjacentHTML('afterbegin', '<p>' + text + ' <button value="' + oldest + '">Pin</button></p>');
          }
          pane.scrollTop += pane.scrollHeight - before;
        }
        older();
        pane.scrollTop = pane.scrollHeight;
        pane.onscroll = () => pane.scrollTop < 20 && older();
        pane.onclick = ({ target }) => target.value && send('/api/pin', { id: target.value }).then(() => say('Message pinned'));`,
      ),
    },
    task: { steps: [{ click: 'Pin', in: 'The gate code has changed' }], expect: { text: 'Message pinned' } },
    effects: [{ path: '/api/pin', body: { id: '20' } }],
    async solve(page) {
      const row = page.getByText('gate code');
      await wheelTo(page.locator('div'), row, -200);
      await press(row, 'Pin');
      await page.getByText('Message pinned').waitFor();
    },
  },
  {
    id: 'list/search-answers-out-of-order',
    about: 'Each editing key asks the server, a shorter query takes longer, and the last answer to come is shown.',
    routes: {
      '/': page(
        '<h1>Orders</h1><input type="search" aria-label="Order number"><div id="found"></div>',
        `$('input').onkeyup = async ({ keyCode, target }) => {
          if (keyCode <= 40) return;
          const [order] = await (await fetch('/orders?q=' + target.value)).json();
          $('#found').innerHTML = '<p>Order ' + order + ' <button>Track</button></p>';
          $('button').onclick = () => send('/api/save', { order }).then(() => say('Now tracking'));
        };`,
      ),
      '/orders': ({ query }) => json([query.get('q').padEnd(4, '0')], { delay: query.get('q').length < 4 ? 500 : 50 }),
    },
    task: {
      steps: [
        { fill: 'Order number', value: '1234' },
        { click: 'Track', in: 'Order 1234' },
      ],
      expect: { text: 'Now tracking' },
    },
    effects: saved({ order: '1234' }),
    async solve(page) {
      await page.getByRole('searchbox').pressSequentially('1234', { delay: 600 });
      await press(page.locator('p', { hasText: 'Order 1234' }), 'Track');
      await page.getByText('Now tracking').waitFor();
    },
  },
];
