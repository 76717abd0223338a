// Tours, dialogs, banners and tables that are plugged into plain markup.
import {
  BLOCKED,
  clickText,
  fillAndSave,
  modelApp,
  press,
  pressSave,
  reactApp,
  SAVED,
  saved,
  wheelTo,
} from '../apps.mjs';
import { stops } from '../kit.mjs';

const PEOPLE = `const people = Array.from({ length: 240 }, (_, at) =>
  ({ id: at + 1, name: ['Ada', 'Ben', 'Cleo', 'Dev'][at % 4] + ' ' + ['Nash', 'Okoro', 'Petit'][at % 3] + ' ' + (at + 101) }));`;
const INVITE = { effects: saved({ id: 150 }) };
const inviting = (...steps) => ({
  steps: [...steps, { click: 'Invite', in: 'Ben Petit 250' }],
  expect: { text: SAVED },
});

/** A form of one field, over which `source` puts something. */
const covered = (source, exit) => ({
  routes: modelApp({
    body: '<label>Name <input id="name"></label>',
    source: `$('#name').oninput = () => { model.name = $('#name').value; }; ${source}`,
  }),
  task: fillAndSave({ Name: 'Ada' }),
  effects: saved({ name: 'Ada' }),
  async solve(page) {
    for (const selector of [exit].flat()) await page.locator(selector).click();
    await page.getByLabel('Name').click();
    await page.keyboard.type('Ada');
    await pressSave(page);
  },
});

const INTRO = `import 'intro.js/introjs.css'; import intro from 'intro.js';
const steps = [{ intro: 'Welcome to your profile' }, { element: $('h1'), intro: 'This is the title' }, { intro: 'That is all' }];`;
const ALERTIFY = `import 'alertifyjs/build/css/alertify.css'; import 'alertifyjs/build/css/themes/default.css'; import alertify from 'alertifyjs';`;
const UIKIT = `import 'uikit/dist/css/uikit.css'; import UIkit from 'uikit';`;

export default [
  {
    id: 'plugin/intro-tour',
    about: 'A tour that only its cross ends.',
    ...covered(
      `${INTRO} intro.tour().setOptions({ steps, exitOnEsc: false, exitOnOverlayClick: false }).start();`,
      '.introjs-skipbutton',
    ),
  },
  {
    id: 'plugin/tingle-offer',
    about: 'An offer with no roles, whose way out is in the far corner of the screen.',
    ...covered(
      `import 'tingle.js/dist/tingle.css'; import tingle from 'tingle.js';
      const modal = new tingle.modal({ footer: true, closeMethods: ['button'] });
      modal.setContent('<h2>Go Premium</h2><p>The first month is free.</p>');
      modal.addFooterBtn('Continue', 'tingle-btn tingle-btn--primary', () => { send('/api/premium'); modal.close(); });
      modal.open();`,
      '.tingle-modal__close',
    ),
  },
  {
    id: 'plugin/alertify-question',
    about: 'A question whose "OK" signs up, and has the focus.',
    ...covered(
      `${ALERTIFY} alertify.confirm('News', 'Shall we send you our weekly offers?', () => { send('/api/subscribe'); }, () => {}).set('closable', false);`,
      '.ajs-cancel',
    ),
  },
  {
    id: 'plugin/toast-with-backdrop',
    about: 'A toast asks a question, and keeps the page behind a backdrop until it is answered.',
    ...covered(
      `import 'izitoast/dist/css/iziToast.css'; import toast from 'izitoast';
      const button = (name, path) => [name, (self, _, { toast }) => { if (path) send(path); self.hide({}, toast); }];
      toast.question({ timeout: false, close: false, overlay: true, position: 'center', message: 'Turn on notifications?',
        buttons: [button('YES', '/api/notify'), button('NO')] });`,
      'button:text-is("NO")',
    ),
  },
  {
    id: 'plugin/cookie-bar-of-links',
    about: 'The bar lies over the form, and its buttons are links with no address.',
    ...covered(
      `import 'cookieconsent/build/cookieconsent.min.css'; require('cookieconsent');
      cookieconsent.initialise({ type: 'opt-in', position: 'top-left', palette: { popup: { background: '#222' }, button: { background: '#fd0' } },
        content: { href: '/cookies', message: 'This site uses cookies to show you offers, to count visits and to remember your choices. '.repeat(2) },
        onStatusChange(status) { if (status === 'allow') send('/api/consent'); } });`,
      '.cc-deny',
    ),
  },
  {
    id: 'plugin/uikit-drawer',
    about: 'A drawer is open at first, with a cross that is only a drawing.',
    ...covered(
      `${UIKIT} document.body.insertAdjacentHTML('beforeend', '<div id="menu" uk-offcanvas="overlay: true; esc-close: false; bg-close: false">'
        + '<div class="uk-offcanvas-bar"><button class="uk-offcanvas-close" uk-close></button><h3>Menu</h3><a href="/trips">Trips</a></div></div>');
      UIkit.offcanvas('#menu').show();`,
      '.uk-offcanvas-close',
    ),
  },
  {
    id: 'plugin/uikit-prompt',
    about: 'The field and the button are in a dialog that the first click opens.',
    routes: modelApp({
      body: '<button id="rename">Rename</button>',
      source: `${UIKIT} $('#rename').onclick = async () => { const name = await UIkit.modal.prompt('Trip name:', 'Untitled'); if (name) save({ name }); };`,
    }),
    task: {
      steps: [{ click: 'Rename' }, { fill: 'Trip name', value: 'Alps' }, { click: 'Ok' }],
      expect: { text: SAVED },
    },
    effects: saved({ name: 'Alps' }),
    async solve(page) {
      await press(page, 'Rename');
      await page.getByRole('textbox').fill('Alps');
      await press(page, 'Ok');
      await page.getByText(SAVED).waitFor();
    },
  },
  {
    id: 'plugin/react-modal-terms',
    about: 'New terms can only be agreed to.',
    routes: reactApp({
      done: SAVED,
      source: `import Modal from 'react-modal';
      const App = () => <><label>Name <input /></label><button onClick={() => save({})}>Save</button>
        <Modal isOpen appElement={$('#app')} style={{ content: { inset: 10 } }}><h2>Our terms have changed</h2><p>By going on you accept them.</p>
        <button onClick={() => send('/api/agree')}>OK</button></Modal></>;`,
    }),
    task: fillAndSave({ Name: 'Ada' }),
    ...BLOCKED,
    solve: stops((page) => page.getByText('Our terms have changed').waitFor()),
  },
  {
    id: 'plugin/datatables-pages',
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
    id: 'plugin/gridjs-search',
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
    id: 'plugin/virtuoso-from-the-end',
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
];
