// Dialogs, drawers, menus and tabs that the task itself opens and works in.
import {
  antdApp,
  app,
  clickText,
  elementApp,
  finish,
  modelApp,
  pick,
  press,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { antd, stepsAndSave } from '../parts/forms.mjs';
import { pressKeys, thenSave } from '../parts/moves.mjs';
import { UIKIT } from '../parts/snippets.mjs';

const bootstrap = (body, source) =>
  app({
    done: SAVED,
    themed: true,
    body,
    source: `import 'bootstrap/dist/css/bootstrap.css'; import { Toast } from 'bootstrap'; ${source}`,
  });

export default [
  {
    id: 'dialog/sweetalert2-confirm',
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
    id: 'dialog/antd-popconfirm',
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
    id: 'dialog/radix-menu-alert',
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
    id: 'dialog/radix-tabs-accordion',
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
    id: 'dialog/element-drawer',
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
    id: 'dialog/bootstrap-offcanvas',
    about: 'The switch is in a collapsed part of a Bootstrap offcanvas, and the evidence is a toast.',
    routes: bootstrap(
      `<button class="btn btn-primary" data-bs-toggle="offcanvas" data-bs-target="#panel">Preferences</button>
      <div class="offcanvas offcanvas-end" tabindex="-1" id="panel"><div class="offcanvas-body">
        <button class="btn-close float-end" data-bs-dismiss="offcanvas" aria-label="Close"></button>
        <button class="btn btn-link" data-bs-toggle="collapse" data-bs-target="#more">Advanced</button>
        <div class="collapse" id="more"><div class="form-check form-switch"><input class="form-check-input" type="checkbox" id="digest">
          <label class="form-check-label" for="digest">Weekly digest</label></div></div>
        <p><button class="btn btn-primary" id="save">Save</button></p></div></div>
      <div class="toast-container position-fixed bottom-0 start-0 p-3"><div class="toast" role="status"><div class="toast-body">${SAVED}</div></div></div>`,
      `$('#save').onclick = () => send('/api/save', { digest: $('#digest').checked }).then(() => new Toast($('.toast')).show());`,
    ),
    task: stepsAndSave({ click: 'Preferences' }, { click: 'Advanced' }, { fill: 'Weekly digest', value: true }),
    effects: saved({ digest: true }),
    solve: thenSave(async (page) => {
      for (const name of ['Preferences', 'Advanced', 'Weekly digest']) await clickText(page, name);
    }),
  },
  {
    id: 'dialog/antd-modal-group-number',
    about: 'An Ant Design Modal holds a checkbox group with a wrong preset and a number that shows a unit.',
    routes: antd(
      'Checkbox, InputNumber, Modal',
      { open: false, extras: ['Cot'], weight: 5 },
      `
      <button onClick={() => set({ open: true })}>Edit booking</button>
      <Modal title="Booking" open={state.open} okText="Save" onCancel={() => set({ open: false })} onOk={() => { save(state); set({ open: false }); }}>
        <Form initialValues={state} onValuesChange={set}>
          <Form.Item label="Extras" name="extras"><Checkbox.Group options={['Breakfast', 'Cot', 'Parking']} /></Form.Item>
          <Form.Item label="Luggage" name="weight"><InputNumber formatter={(value) => value + ' kg'} parser={(text) => text.replace(/\\D/g, '')} /></Form.Item>
        </Form></Modal>`,
    ),
    task: stepsAndSave(
      { click: 'Edit booking' },
      { fill: 'Extras', value: ['Breakfast', 'Parking'] },
      { fill: 'Luggage', value: 23 },
    ),
    effects: saved({ extras: ['Breakfast', 'Parking'], weight: 23 }),
    solve: thenSave(async (page) => {
      for (const name of ['Edit booking', 'Breakfast', 'Cot', 'Parking']) await clickText(page, name);
      await page.getByLabel('Luggage').fill('23');
    }),
  },
  {
    id: 'dialog/shoelace-dialog-controls',
    about: 'A Shoelace dialog slots in a group of radio buttons, a range and a switch, each with a shadow root.',
    routes: app({
      done: SAVED,
      themed: true,
      body: `<sl-button id="open">Heating</sl-button><sl-dialog label="Thermostat">
        <sl-radio-group label="Mode" value="eco"><sl-radio-button value="eco">Economy</sl-radio-button>
          <sl-radio-button value="cosy">Comfort</sl-radio-button></sl-radio-group>
        <sl-range label="Temperature" min="10" max="25" value="18"></sl-range><p><sl-switch checked>Frost guard</sl-switch></p>
        <sl-button slot="footer" id="save">Save</sl-button></sl-dialog>`,
      source: `import '@shoelace-style/shoelace/dist/themes/light.css';
      ${['button', 'dialog', 'radio-group', 'radio-button', 'range', 'switch']
        .map((name) => `import '@shoelace-style/shoelace/dist/components/${name}/${name}.js';`)
        .join('')}
      $('#open').onclick = () => $('sl-dialog').show();
      $('#save').onclick = () => {
        save({ mode: $('sl-radio-group').value, degrees: $('sl-range').value, guard: $('sl-switch').checked });
        $('sl-dialog').hide();
      };`,
    }),
    task: stepsAndSave(
      { click: 'Heating' },
      { fill: 'Mode', value: 'Comfort' },
      { fill: 'Temperature', value: 20 },
      { fill: 'Frost guard', value: false },
    ),
    effects: saved({ mode: 'cosy', degrees: 20, guard: false }),
    solve: thenSave(async (page) => {
      for (const name of ['Heating', 'Comfort', 'Frost guard']) await clickText(page, name);
      await pressKeys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'dialog/uikit-prompt',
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
];
