// Drag and drop with libraries.
import { app, dragBetween, finish, reactApp, saved } from '../apps.mjs';

export default [
  {
    id: 'drag/sortablejs-handle',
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
    id: 'drag/dnd-kit-board',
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
];
