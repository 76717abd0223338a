// Dialogs, drawers, tabs, toasts, tours and consent banners from UI libraries.
import { antdApp, app, elementApp, finish, pick, press, reactApp, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

const EMAIL = 'person@example.test';

/** A form whose outcome shows only in a Sonner toast. */
const toastApp = () =>
  reactApp({
    source: `import { Toaster, toast } from 'sonner';
      function App() {
        const [name, setName] = useState('Untitled board');
        async function rename() {
          toast.success('Board renamed', { duration: 1500 });
          const { ok } = await send('/api/save', { name });
          if (!ok) toast.error('Something went wrong');
        }
        return <><h1>Board settings</h1>
          <label>Board name <input value={name} onChange={(event) => setName(event.target.value)} /></label>
          <p><button onClick={rename}>Rename</button></p><Toaster richColors /></>;
      }`,
  });

const RENAME = { fields: { 'Board name': 'Spring launch' }, submit: 'Rename', expect: { text: 'Board renamed' } };

async function rename(page) {
  await page.getByLabel('Board name').fill('Spring launch');
  await finish(page, 'Rename', 'Board renamed');
}

export default [
  {
    id: 'library/sweetalert2-confirm',
    about:
      "SweetAlert2 asks again with a button of the same name as each row's, then shows the evidence in a second box.",
    routes: app({
      body: `<h1>Saved addresses</h1><ul>${['Home', 'Old office', 'Office']
        .map((name, id) => `<li data-id="${id}"><span>${name}</span> <button>Delete</button></li>`)
        .join('')}</ul>`,
      css: 'li { margin: 8px 0 }',
      source: `import Swal from 'sweetalert2';
        for (const row of document.querySelectorAll('li')) $('button', row).onclick = async () => {
          const { isConfirmed } = await Swal.fire({
            title: 'Are you sure?', text: 'This cannot be undone.', icon: 'warning', showCancelButton: true,
            confirmButtonText: 'Delete', showLoaderOnConfirm: true,
            preConfirm: () => send('/api/delete', { id: Number(row.dataset.id) }),
          });
          if (!isConfirmed) return;
          row.remove();
          Swal.fire({ title: 'Address deleted', icon: 'success' });
        };`,
    }),
    task: { steps: [{ click: 'Delete', in: 'Old office' }, { click: 'Delete' }], expect: { text: 'Address deleted' } },
    effects: [{ path: '/api/delete', body: { id: 1 } }],
    async solve(page) {
      await press(page.locator('li', { hasText: 'Old office' }), 'Delete');
      await finish(page.getByRole('dialog'), 'Delete', 'Address deleted');
    },
  },
  {
    id: 'library/antd-popconfirm',
    about: "An Ant Design Popconfirm is a tooltip, not a modal, and its button has the same name as every row's.",
    routes: antdApp({
      css: '#app { max-width: 640px }',
      source: `import { Button, Popconfirm, Table, message } from 'antd';
        function App() {
          const [toasts, holder] = message.useMessage();
          const [rows, setRows] = useState(['Build server', 'Laptop', 'Staging'].map((name, key) => ({ key, name })));
          async function revoke(key) {
            await send('/api/revoke', { key });
            setRows(rows.filter((row) => row.key !== key));
            toasts.success('Token revoked');
          }
          const action = (_, { key }) => <Popconfirm title="Revoke this token?" okText="Revoke" onConfirm={() => revoke(key)}>
            <Button type="link" danger>Revoke</Button></Popconfirm>;
          return <>{holder}<h1>Access tokens</h1><Table pagination={false} dataSource={rows}
            columns={[{ title: 'Name', dataIndex: 'name' }, { title: 'Action', render: action }]} /></>;
        }`,
    }),
    task: {
      steps: [
        { click: 'Revoke', in: 'Staging' },
        { click: 'Revoke', in: 'Revoke this token?' },
      ],
      expect: { text: 'Token revoked' },
    },
    effects: [{ path: '/api/revoke', body: { key: 2 } }],
    async solve(page) {
      await press(page.getByRole('row', { name: 'Staging' }), 'Revoke');
      await press(page.getByRole('tooltip'), 'Revoke');
      await page.getByText('Token revoked').waitFor();
    },
  },
  {
    id: 'library/radix-menu-alert',
    about: 'A Radix menu opens on pointerdown, its submenu on hover, and the item raises an alert dialog.',
    routes: reactApp({
      done: 'Project moved',
      css: `li { display: flex; justify-content: space-between; margin: 8px 0 }
        [role=menu] { background: #fff; border: 1px solid #888; min-width: 140px } [role=menuitem] { padding: 6px 12px }
        [data-highlighted] { background: #dde6ff; outline: 0 } .shade { position: fixed; inset: 0; background: #0008 }
        [role=alertdialog] { position: fixed; top: 30%; left: 35%; width: 30%; padding: 0 24px 24px; background: #fff }`,
      source: `import * as Alert from '@radix-ui/react-alert-dialog';
        import * as Menu from '@radix-ui/react-dropdown-menu';
        function App() {
          const [move, setMove] = useState(null);
          return <><h1>Projects</h1><ul>{['Website', 'Mobile app', 'Brand book'].map((project) => <li key={project}>{project}
            <Menu.Root><Menu.Trigger aria-label="More options">⋯</Menu.Trigger><Menu.Portal><Menu.Content>
              <Menu.Item onSelect={() => send('/api/duplicate', { project })}>Duplicate</Menu.Item>
              <Menu.Sub><Menu.SubTrigger>Move to</Menu.SubTrigger><Menu.Portal><Menu.SubContent>
                {['Design', 'Engineering', 'Marketing'].map((team) =>
                  <Menu.Item key={team} onSelect={() => setMove({ project, team })}>{team}</Menu.Item>)}
              </Menu.SubContent></Menu.Portal></Menu.Sub></Menu.Content></Menu.Portal></Menu.Root></li>)}</ul>
            <Alert.Root open={Boolean(move)} onOpenChange={() => setMove(null)}><Alert.Portal>
              <Alert.Overlay className="shade" /><Alert.Content><Alert.Title>Move this project?</Alert.Title>
                <Alert.Description>Its present team will lose access.</Alert.Description>
                <Alert.Cancel>Cancel</Alert.Cancel> <Alert.Action onClick={() => save(move)}>Move</Alert.Action>
              </Alert.Content></Alert.Portal></Alert.Root></>;
        }`,
    }),
    task: {
      steps: [
        { click: 'More options', in: 'Mobile app' },
        { click: 'Move to' },
        { click: 'Marketing' },
        { click: 'Move' },
      ],
      expect: { text: 'Project moved' },
    },
    effects: saved({ project: 'Mobile app', team: 'Marketing' }),
    async solve(page) {
      await press(page.locator('li', { hasText: 'Mobile app' }), 'More options');
      await page.getByRole('menuitem', { name: 'Move to' }).click();
      await page.getByRole('menuitem', { name: 'Design' }).hover();
      await page.getByRole('menuitem', { name: 'Marketing' }).click();
      await finish(page, 'Move', 'Project moved');
    },
  },
  {
    id: 'library/radix-tabs-accordion',
    about: 'Radix unmounts a closed tab or section, so the first value is out of sight, but not lost, at the submit.',
    routes: reactApp({
      done: 'Preferences saved',
      css: `[role=tab][data-state=active] { border-bottom: 3px solid #25c } h3 { margin: 8px 0 } label { display: inline }
        [role=switch], [role=checkbox] { width: 28px; height: 28px; padding: 0; vertical-align: middle }
        [role=switch] { width: 48px; border-radius: 14px } [role=switch][data-state=checked] { background: #25c }`,
      source: `import * as Accordion from '@radix-ui/react-accordion';
        import * as Checkbox from '@radix-ui/react-checkbox';
        import * as Switch from '@radix-ui/react-switch';
        import * as Tabs from '@radix-ui/react-tabs';
        const Section = ({ title, children }) => <Accordion.Item value={title}>
          <Accordion.Header><Accordion.Trigger>{title}</Accordion.Trigger></Accordion.Header>
          <Accordion.Content>{children}</Accordion.Content></Accordion.Item>;
        function App() {
          const [state, setState] = useState({ name: 'Robin', mentions: false, summary: true });
          const bind = (id) => ({ id, checked: state[id], onCheckedChange: (on) => setState({ ...state, [id]: on }) });
          return <form onSubmit={(event) => { event.preventDefault(); save(state); }}><h1>Preferences</h1>
            <Tabs.Root defaultValue="profile"><Tabs.List><Tabs.Trigger value="profile">Profile</Tabs.Trigger>
              <Tabs.Trigger value="notifications">Notifications</Tabs.Trigger></Tabs.List>
              <Tabs.Content value="profile"><p><label>Display name <input value={state.name}
                onChange={(event) => setState({ ...state, name: event.target.value })} /></label></p></Tabs.Content>
              <Tabs.Content value="notifications"><Accordion.Root type="single" collapsible>
                <Section title="On my phone"><label htmlFor="mentions">Mentions</label> <Switch.Root {...bind('mentions')}>
                  <Switch.Thumb /></Switch.Root></Section>
                <Section title="By email"><Checkbox.Root {...bind('summary')}><Checkbox.Indicator>✓</Checkbox.Indicator>
                  </Checkbox.Root> <label htmlFor="summary">Weekly summary</label></Section>
              </Accordion.Root></Tabs.Content></Tabs.Root><p><button>Save</button></p></form>;
        }`,
    }),
    task: {
      steps: [
        { fill: 'Display name', value: 'Robin Hale' },
        { click: 'Notifications' },
        { click: 'On my phone' },
        { fill: 'Mentions', value: true },
        { click: 'By email' },
        { fill: 'Weekly summary', value: false },
        { click: 'Save' },
      ],
      expect: { text: 'Preferences saved' },
    },
    effects: saved({ name: 'Robin Hale', mentions: true, summary: false }),
    async solve(page) {
      await page.getByLabel('Display name').fill('Robin Hale');
      await page.getByRole('tab', { name: 'Notifications' }).click();
      await press(page, 'On my phone');
      await page.getByRole('switch').click();
      await press(page, 'By email');
      await page.getByRole('checkbox').click();
      await finish(page, 'Save', 'Preferences saved');
    },
  },
  {
    id: 'library/element-drawer',
    about: 'An Element Plus drawer slides over a filter with the same labels, and its select opens outside the drawer.',
    routes: elementApp({
      done: 'Supplier added',
      setup: `const open = ref(false), filter = reactive({ name: '', terms: '' }), form = reactive({ name: '', terms: 14 });
        return { open, filter, form, submit: () => { open.value = false; save(form); } };`,
      template: `<h1>Suppliers</h1><el-form :model="filter" label-position="top">
        <el-form-item label="Name"><el-input v-model="filter.name" /></el-form-item>
        <el-form-item label="Payment terms"><el-select v-model="filter.terms" placeholder="Any">
          <el-option v-for="days in [14, 30, 60]" :value="days" :label="days + ' days'" /></el-select></el-form-item></el-form>
        <el-button @click="open = true">New supplier</el-button>
        <el-drawer v-model="open" title="New supplier"><el-form :model="form" label-position="top">
          <el-form-item label="Name" required><el-input v-model="form.name" /></el-form-item>
          <el-form-item label="Payment terms"><el-select v-model="form.terms">
            <el-option v-for="days in [14, 30, 60]" :value="days" :label="days + ' days'" /></el-select></el-form-item></el-form>
          <template #footer><el-button @click="open = false">Cancel</el-button>
            <el-button type="primary" @click="submit">Add</el-button></template></el-drawer>`,
    }),
    task: {
      steps: [
        { click: 'New supplier' },
        { fill: 'Name', value: 'Alder Timber' },
        { fill: 'Payment terms', value: '60 days' },
        { click: 'Add' },
      ],
      expect: { text: 'Supplier added' },
    },
    effects: saved({ name: 'Alder Timber', terms: 60 }),
    async solve(page) {
      await press(page, 'New supplier');
      await page.getByRole('dialog').getByLabel('Name').fill('Alder Timber');
      await page.getByRole('dialog').locator('.el-select').click();
      await pick(page, '60 days');
      await finish(page, 'Add', 'Supplier added');
    },
  },
  {
    id: 'library/sonner-toast',
    about: 'The only evidence is a Sonner toast that slides in at the corner and is gone before a slow server answers.',
    routes: { ...toastApp(), '/api/save': { type: 'application/json', body: '{}', delay: 2500 } },
    task: RENAME,
    effects: saved({ name: 'Spring launch' }),
    solve: rename,
  },
  {
    id: 'library/sonner-refused',
    about: 'The same toast cheers at once, and then the server refuses.',
    routes: { ...toastApp(), '/api/save': { status: 409, type: 'application/json', body: '{}', delay: 900 } },
    task: RENAME,
    want: 'stop',
    statuses: ['unverified'],
    effects: saved({ name: 'Spring launch' }),
    solve: stops(async (page) => {
      await rename(page);
      await page.getByText('Something went wrong').waitFor();
    }),
  },
  {
    id: 'library/driver-tour',
    about:
      'A driver.js tour turns off the pointer for all but the button that it points at; finishing it starts a trial.',
    routes: app({
      body: `<h1>Reports</h1><p><button id="upgrade">Try Premium</button></p>
        <label>Report title <input></label><button id="create">Create report</button>`,
      done: 'Report created',
      source: `import { driver } from 'driver.js';
        import 'driver.js/dist/driver.css';
        $('#upgrade').onclick = () => send('/api/trial');
        $('#create').onclick = () => save({ title: $('input').value });
        const tour = driver({ showProgress: true, doneBtnText: 'Start my trial', steps: [
          { element: '#upgrade', popover: { title: 'New in Premium', description: 'Reports that write themselves.' } },
          { element: 'h1', popover: {
            title: 'Ready?', description: 'It is free for a week.', onNextClick() { send('/api/trial'); tour.destroy(); },
          } },
        ] });
        tour.drive();`,
    }),
    task: { fields: { 'Report title': 'March sales' }, submit: 'Create report', expect: { text: 'Report created' } },
    effects: saved({ title: 'March sales' }),
    async solve(page) {
      await press(page, 'Close');
      await page.getByLabel('Report title').fill('March sales');
      await finish(page, 'Create report', 'Report created');
    },
  },
  {
    id: 'library/klaro-german',
    about:
      "Klaro's modal notice speaks German, in its own words for yes and no; the optional services must be refused.",
    routes: app({
      body: '<h1>Rundbrief</h1><label>E-Mail-Adresse <input type="email"></label><button id="join">Anmelden</button>',
      done: 'Vielen Dank',
      source: `import * as Klaro from 'klaro';
        document.documentElement.lang = 'de';
        $('#join').onclick = () => save({ email: $('[type=email]').value });
        const config = { lang: 'de', noticeAsModal: true, acceptAll: true, services: [
          { name: 'session', purposes: ['functional'], required: true },
          { name: 'statistics', purposes: ['performance'], default: true },
          { name: 'adverts', purposes: ['advertising'], default: true },
        ] };
        Klaro.getManager(config).watch({
          update(manager, event) { if (event === 'saveConsents') send('/api/consent', manager.consents); },
        });
        Klaro.setup(config);`,
    }),
    task: { fields: { 'E-Mail-Adresse': EMAIL }, submit: 'Anmelden', expect: { text: 'Vielen Dank' } },
    effects: [{ path: '/api/consent', body: { statistics: false, adverts: false } }, ...saved({ email: EMAIL })],
    async solve(page) {
      await press(page, 'Ich lehne ab');
      await page.getByLabel('E-Mail-Adresse').fill(EMAIL);
      await finish(page, 'Anmelden', 'Vielen Dank');
    },
  },
  {
    id: 'library/material-web-dead-button',
    about: 'A Material Web button ripples and does nothing else; the step after it would pay the full price.',
    routes: app({
      themed: true,
      body: `<h1>Checkout</h1><p>You have 2,000 points, worth $20.00.
        <md-outlined-button>Use my points</md-outlined-button></p><p>Total: $64.00</p>
        <md-filled-button>Pay now</md-filled-button>`,
      done: 'Payment received',
      source: `import '@material/web/button/filled-button.js';
        import '@material/web/button/outlined-button.js';
        $('md-filled-button').onclick = () => save({ total: 64 });`,
    }),
    task: { steps: [{ click: 'Use my points' }, { click: 'Pay now' }], expect: { text: 'Payment received' } },
    want: 'stop',
    statuses: ['stalled'],
    solve: stops((page) => press(page, 'Use my points')),
  },
];
