// Drag and drop, virtual lists and data tables from UI libraries.
import { antdApp, app, dragBetween, elementApp, finish, press, reactApp, saved, wheelTo } from '../apps.mjs';

export default [
  {
    id: 'library/sortablejs-handle',
    about: 'SortableJS reorders while the pointer is over a row, and only the grip at the start of a row lifts it.',
    routes: app({
      body: `<h1>Running order</h1><ul>${['Welcome', 'Keynote', 'Panel', 'Awards']
        .map(
          (name) => `<li data-id="${name}"><span class="grip" title="Move ${name}">☰</span> <span>${name}</span></li>`,
        )
        .join('')}</ul><button>Save order</button>`,
      css: `ul { width: 320px; padding: 0 } li { list-style: none; padding: 10px; margin: 4px 0; border: 1px solid #888 }
        .grip { cursor: grab; padding: 0 6px }`,
      done: 'Order saved',
      source: `import Sortable from 'sortablejs';
        const list = Sortable.create($('ul'), { animation: 150, handle: '.grip' });
        $('button').onclick = () => save({ order: list.toArray() });`,
    }),
    task: { steps: [{ drag: 'Move Awards', to: 'Keynote' }, { click: 'Save order' }], expect: { text: 'Order saved' } },
    effects: saved({ order: ['Welcome', 'Awards', 'Keynote', 'Panel'] }),
    async solve(page) {
      await dragBetween(page.getByTitle('Move Awards'), page.getByText('Keynote'));
      await finish(page, 'Save order', 'Order saved');
    },
  },
  {
    id: 'library/dnd-kit-board',
    about: 'dnd-kit starts a drag only after eight pixels, and drops on the column that the card overlaps most.',
    routes: reactApp({
      done: 'Deal moved',
      css: `#app { max-width: none } main { display: flex; gap: 16px }
        section { width: 200px; min-height: 240px; padding: 0 12px; background: #eef }
        .card { margin: 8px 0; padding: 12px; background: #fff; border: 1px solid #888; touch-action: none }`,
      source: `import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from '@dnd-kit/core';
        function Card({ id }) {
          const { attributes, listeners, setNodeRef, transform } = useDraggable({ id });
          const style = transform && { translate: transform.x + 'px ' + transform.y + 'px' };
          return <div className="card" ref={setNodeRef} style={style} {...listeners} {...attributes}>{id}</div>;
        }
        const Column = ({ id, children }) => <section ref={useDroppable({ id }).setNodeRef}><h2>{id}</h2>{children}</section>;
        function App() {
          const [deals, setDeals] = useState({ 'Alder Timber': 'Lead', 'Harbour Foods': 'Lead', 'Hill Farm': 'Offer' });
          const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
          function drop({ active, over }) {
            if (!over || over.id === deals[active.id]) return;
            setDeals({ ...deals, [active.id]: over.id });
            save({ deal: active.id, stage: over.id });
          }
          return <DndContext sensors={sensors} onDragEnd={drop}><h1>Pipeline</h1><main>
            {['Lead', 'Offer', 'Signed'].map((stage) => <Column key={stage} id={stage}>
              {Object.keys(deals).filter((id) => deals[id] === stage).map((id) => <Card key={id} id={id} />)}</Column>)}
          </main></DndContext>;
        }`,
    }),
    task: { steps: [{ drag: 'Harbour Foods', to: 'Signed' }], expect: { text: 'Deal moved' } },
    effects: saved({ deal: 'Harbour Foods', stage: 'Signed' }),
    async solve(page) {
      await dragBetween(page.getByRole('button', { name: 'Harbour Foods' }), page.getByText('Signed'));
      await page.getByText('Deal moved').waitFor();
    },
  },
  {
    id: 'library/tanstack-virtual',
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
    id: 'library/antd-table-pages',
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
    id: 'library/element-table-edit',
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
];
