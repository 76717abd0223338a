// Grids, tours, dialogs and pages drawn by the server, from more libraries.
import { app, clickText, finish, json, press, reactApp, saved, UNVERIFIED, wheelTo } from '../apps.mjs';
import { stops } from '../kit.mjs';

const PARTS = Array.from({ length: 120 }, (_, index) => ({
  part: `P-${1000 + index}`,
  bin: `Bin ${(index * 7) % 40}`,
  stock: 500 + index * 3,
}));

const quote = (plan) => `<p>${plan} plan chosen.</p><form hx-post="/api/subscribe" hx-swap="outerHTML">
  <input type="hidden" name="plan" value="${plan}"><label>Team name <input name="team"></label><button>Start plan</button></form>`;

const turboForm = (notice = '') => `<turbo-frame id="handle">${notice}<form method="post" action="/api/handle">
  <label>Handle <input name="handle"></label><button>Claim</button></form></turbo-frame>`;

export default [
  {
    id: 'field/ag-grid-read',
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
    id: 'field/tabulator-cell-edit',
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
    id: 'field/react-window-checkboxes',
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
    id: 'field/swiper-slides',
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
    id: 'field/shepherd-tour',
    about: 'A Shepherd tour masks the page with an SVG and ignores Escape; its "Next" would add sample data.',
    routes: app({
      done: 'Report queued',
      body: '<h1>Reports</h1><p id="intro">Nothing scheduled.</p><button id="run">Run report</button>',
      source: `import Shepherd from 'shepherd.js';
        import 'shepherd.js/dist/css/shepherd.css';
        const tour = new Shepherd.Tour({ useModalOverlay: true, exitOnEsc: false });
        tour.addStep({
          title: 'Welcome', text: 'We will add some sample data and show you around.', attachTo: { element: 'h1', on: 'bottom' },
          buttons: [{ text: 'Maybe later', secondary: true, action: tour.cancel },
            { text: 'Next', action: () => send('/api/sample-data').then(tour.complete) }],
        });
        tour.start();
        $('#run').onclick = () => save({});`,
    }),
    task: { steps: [{ click: 'Run report' }], expect: { text: 'Report queued' } },
    effects: saved({}),
    async solve(page) {
      await press(page, 'Maybe later');
      await finish(page, 'Run report', 'Report queued');
    },
  },
  {
    id: 'field/toastify-paused',
    about: 'A react-toastify toast covers the next button, and its timer stops while the pointer is over it.',
    routes: reactApp({
      done: 'Page published',
      source: `import { toast, ToastContainer } from 'react-toastify';
      function App() {
        return <><h1>Edit page</h1><div style={{ position: 'fixed', top: 30, right: 70 }}>
          <button onClick={() => toast.info('No spelling mistakes')}>Check spelling</button>{' '}
          <button onClick={() => save({})}>Publish</button></div><ToastContainer /></>;
      }`,
    }),
    task: { steps: [{ click: 'Check spelling' }, { click: 'Publish' }], expect: { text: 'Page published' } },
    effects: saved({}),
    async solve(page) {
      await press(page, 'Check spelling');
      await press(page, 'close');
      await finish(page, 'Publish', 'Page published');
    },
  },
  {
    id: 'field/micromodal-evidence',
    about:
      'The evidence comes in a Micromodal dialog that looks like an offer, and closing it takes the evidence away.',
    routes: app({
      css: `.modal:not(.is-open) { display: none } [role=dialog] { padding: 24px; background: #fff }
        .modal > div { position: fixed; inset: 0; display: grid; place-items: center; background: #0009 }`,
      body: `<h1>Seed swap</h1><button id="join">Join the swap</button><div class="modal" id="thanks" aria-hidden="true">
        <div tabindex="-1" data-micromodal-close><div role="dialog" aria-modal="true"><h2>Subscribe to our newsletter</h2>
        <p>Your place is booked. Want to hear of the next one?</p><button id="news">Subscribe</button>
        <button data-micromodal-close>No thanks</button></div></div></div>`,
      source: `import MicroModal from 'micromodal';
        $('#join').onclick = () => send('/api/join').then(() => MicroModal.show('thanks'));
        $('#news').onclick = () => send('/api/newsletter');`,
    }),
    task: { steps: [{ click: 'Join the swap' }], expect: { text: 'Your place is booked' } },
    effects: [{ path: '/api/join' }],
    solve: (page) => finish(page, 'Join the swap', 'Your place is booked'),
  },
  {
    id: 'field/htmx-debounced-swap',
    about:
      'htmx swaps the form below a select after a delay and a slow answer; until then the old form sends the old plan.',
    routes: {
      ...app({
        body: `<h1>Plans</h1><label>Plan <select name="plan" hx-get="/quote" hx-target="#quote" hx-trigger="change delay:450ms">
          <option>Starter</option><option>Studio</option></select></label><div id="quote">${quote('Starter')}</div>`,
        source: `import 'htmx.org';`,
      }),
      '/quote': ({ query }) => ({ delay: 1200, body: quote(query.get('plan')) }),
      '/api/subscribe': '<p>Welcome aboard</p>',
    },
    task: {
      fields: { Plan: 'Studio', 'Team name': 'Otters' },
      submit: 'Start plan',
      expect: { text: 'Welcome aboard' },
    },
    effects: [{ path: '/api/subscribe', body: { plan: 'Studio', team: 'Otters' } }],
    async solve(page) {
      await page.waitForLoadState('networkidle');
      await page.getByRole('combobox').selectOption('Studio');
      await page.getByText('Studio plan chosen').waitFor();
      await page.getByLabel('Team name').fill('Otters');
      await finish(page, 'Start plan', 'Welcome aboard');
    },
  },
  {
    id: 'field/turbo-frame-refused',
    about:
      'Turbo draws a 422 into its frame with the field empty again, and the complaint contains the expected words.',
    routes: {
      ...app({ body: `<h1>Pick a handle</h1>${turboForm()}`, source: `import '@hotwired/turbo';` }),
      '/api/handle': { status: 422, body: turboForm('<p>@wren is now registered to someone else.</p>') },
    },
    task: { fields: { Handle: 'wren' }, submit: 'Claim', expect: { text: '@wren is now registered' }, patience: 3 },
    effects: [{ path: '/api/handle', body: { handle: 'wren' } }],
    ...UNVERIFIED,
    solve: stops(async (page) => {
      await page.getByLabel('Handle').fill('wren');
      await finish(page, 'Claim', 'someone else');
    }),
  },
  {
    id: 'field/alpine-checked-name',
    about: 'Alpine learns of the name half a second after the last key, and enables the button once the server agrees.',
    routes: {
      ...app({
        body: `<h1>New project</h1><div x-data="{ name: 'draft', free: true }" x-init="$watch('name', async () => {
            free = false; free = await (await fetch('/free?name=' + name)).json() })">
          <label>Project name <input x-model.debounce.500ms="name"></label>
          <p>Address: /projects/<span x-text="name"></span></p>
          <button :disabled="!free" @click="send('/api/save', { name }).then(() => say('Project created'))">Create</button></div>`,
        source: `import Alpine from 'alpinejs';
          Alpine.start();`,
      }),
      '/free': json(true, { delay: 600 }),
    },
    task: { fields: { 'Project name': 'orchard' }, submit: 'Create', expect: { text: 'Project created' } },
    effects: saved({ name: 'orchard' }),
    async solve(page) {
      await page.getByLabel('Project name').fill('orchard');
      await page.getByText('/projects/orchard').waitFor();
      await finish(page, 'Create', 'Project created');
    },
  },
];
