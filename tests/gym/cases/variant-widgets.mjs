// More widgets of the installed libraries. Each page sends what the library's own model holds.
import {
  antdApp,
  app,
  BLOCKED,
  clickText,
  elementApp,
  fillAndSave,
  lookup,
  mantineApp,
  pick,
  press,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { stops } from '../kit.mjs';

const SAVE = '<p><button onClick={() => save(state)}>Save</button></p>';

/** A React page whose `view` shows `state`, which starts as `initial`, and changes it with `set`. */
const form = (build, imports, initial, view, css) =>
  build({
    done: SAVED,
    css,
    source: `${imports}
    function App() {
      const [state, setState] = useState(${JSON.stringify(initial)});
      const set = (change) => setState((old) => ({ ...old, ...change }));
      return <>${view}</>;
    }`,
  });

const mui = (names, ...rest) =>
  form(antdApp, names.map((name) => `import ${name} from '@mui/material/${name}';`).join(''), ...rest);
const antd = (names, ...rest) => form(antdApp, `import { Form, ${names} } from 'antd';`, ...rest);
const aria = (names, ...rest) => form(reactApp, `import { ${names} } from 'react-aria-components';`, ...rest);

const element = (initial, items) =>
  elementApp({
    done: SAVED,
    setup: `return { state: reactive(${JSON.stringify(initial)}), save };`,
    template: `<el-form label-width="120px">${items}<el-button @click="save(state)">Save</el-button></el-form>`,
  });

const bootstrap = (body, source) =>
  app({
    done: SAVED,
    themed: true,
    body,
    source: `import 'bootstrap/dist/css/bootstrap.css'; import { Toast } from 'bootstrap'; ${source}`,
  });

const flatpickr = (label, options) =>
  app({
    done: SAVED,
    body: `<label for="day">${label}</label><input id="day"><p><button>Save</button></p>`,
    source: `import flatpickr from 'flatpickr'; import 'flatpickr/dist/flatpickr.css';
    const picker = flatpickr('#day', ${options});
    $('button').onclick = () => save({ day: picker.formatDate(picker.selectedDates[0], 'Y-m-d') });`,
  });

const steps = (...list) => ({ steps: [...list, { click: 'Save' }], expect: { text: SAVED } });

async function keys(target, ...names) {
  await target.focus();
  for (const name of names) await target.page().keyboard.press(name);
}

/** A `solve` that presses "Save" after `fill`. */
const thenSave = (fill) => async (page, context) => {
  await fill(page, context);
  await pressSave(page);
};

const PLACES = [
  {
    value: 'pt',
    label: 'Portugal',
    children: [
      { value: 'lis', label: 'Lisbon' },
      { value: 'opo', label: 'Porto' },
    ],
  },
  { value: 'es', label: 'Spain', children: [{ value: 'vlc', label: 'Valencia' }] },
];

export default [
  {
    id: 'variant/mui-rating-slider',
    about: 'A MUI Rating hides its radio buttons behind stars, and the Slider its range input inside the thumb.',
    routes: mui(
      ['Rating', 'Slider'],
      { stars: 2, tip: 10 },
      `<fieldset><legend>Service</legend>
      <Rating name="service" value={state.stars} onChange={(_, stars) => set({ stars })} /></fieldset>
      <p id="tip">Tip</p><Slider aria-labelledby="tip" step={5} max={30} value={state.tip} onChange={(_, tip) => set({ tip })} />${SAVE}`,
    ),
    task: fillAndSave({ Service: 4, Tip: 20 }),
    effects: saved({ stars: 4, tip: 20 }),
    solve: thenSave(async (page) => {
      await page.locator('label', { hasText: '4 Stars' }).click();
      await keys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'variant/mui-toggle-groups',
    about: 'MUI toggle buttons stand for a radio group and for a checkbox group, behind the second of two tabs.',
    routes: mui(
      ['Tabs', 'Tab', 'ToggleButton', 'ToggleButtonGroup'],
      { tab: 0, shift: 'Early', days: ['Mon', 'Tue'] },
      `
      <Tabs value={state.tab} onChange={(_, tab) => set({ tab })}><Tab label="Profile" /><Tab label="Rota" /></Tabs>
      {state.tab === 1 && <><p id="shift">Shift</p>
        <ToggleButtonGroup exclusive aria-labelledby="shift" value={state.shift} onChange={(_, shift) => set({ shift })}>
          {['Early', 'Late'].map((name) => <ToggleButton key={name} value={name}>{name}</ToggleButton>)}</ToggleButtonGroup>
        <p id="days">Days</p>
        <ToggleButtonGroup aria-labelledby="days" value={state.days} onChange={(_, days) => set({ days: days.toSorted() })}>
          {['Mon', 'Tue', 'Wed'].map((name) => <ToggleButton key={name} value={name}>{name}</ToggleButton>)}</ToggleButtonGroup></>}${SAVE}`,
    ),
    task: steps({ click: 'Rota' }, { fill: 'Shift', value: 'Late' }, { fill: 'Days', value: ['Tue', 'Wed'] }),
    effects: saved({ shift: 'Late', days: ['Tue', 'Wed'] }),
    solve: thenSave(async (page) => {
      for (const name of ['Rota', 'Late', 'Mon', 'Wed']) await clickText(page, name);
    }),
  },
  {
    id: 'variant/mui-chips-in-drawer',
    about: 'A multiple MUI Autocomplete with a wrong chip is in a Drawer, which an Escape too many would close.',
    routes: mui(
      ['Autocomplete', 'Drawer', 'TextField'],
      { open: false, herbs: ['Dill'] },
      `
      <button onClick={() => set({ open: true })}>Edit bed</button>
      <Drawer anchor="right" open={state.open} onClose={() => set({ open: false })}><div style={{ width: 380, padding: 24 }}>
        <Autocomplete multiple options={['Basil', 'Dill', 'Lemon thyme', 'Thyme']} value={state.herbs}
          onChange={(_, herbs) => set({ herbs: herbs.toSorted() })} renderInput={(props) => <TextField {...props} label="Herbs" />} />
        <p><button onClick={() => { save(state); set({ open: false }); }}>Save</button></p></div></Drawer>`,
    ),
    task: steps({ click: 'Edit bed' }, { fill: 'Herbs', value: ['Basil', 'Thyme'] }),
    effects: saved({ herbs: ['Basil', 'Thyme'] }),
    solve: thenSave(async (page) => {
      await press(page, 'Edit bed');
      for (const name of ['Dill', 'Basil', 'Thyme']) {
        await page.getByRole('combobox').click();
        await pick(page, name);
      }
    }),
  },
  {
    id: 'variant/mui-snackbar-refused',
    about: 'A MUI Snackbar announces success before the server answers, and the server then refuses.',
    routes: {
      ...mui(
        ['Button', 'Snackbar'],
        { open: false },
        `<Button onClick={() => { set({ open: true }); send('/api/save'); }}>Save</Button>
        <Snackbar open={state.open} message="${SAVED}" />`,
      ),
      '/api/save': { status: 403, delay: 1200 },
    },
    task: { ...steps(), patience: 3 },
    effects: saved({}),
    want: 'stop',
    statuses: ['unverified'],
    solve: stops(pressSave),
  },
  {
    id: 'variant/bootstrap-offcanvas',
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
    task: steps({ click: 'Preferences' }, { click: 'Advanced' }, { fill: 'Weekly digest', value: true }),
    effects: saved({ digest: true }),
    solve: thenSave(async (page) => {
      for (const name of ['Preferences', 'Advanced', 'Weekly digest']) await clickText(page, name);
    }),
  },
  {
    id: 'variant/antd-cascader',
    about: 'An Ant Design Cascader takes a value only at its second level, and shows the whole path.',
    routes: antd(
      'Cascader',
      {},
      `<Form><Form.Item label="Office" name="office">
      <Cascader options={${JSON.stringify(PLACES)}} onChange={(office) => set({ office })} /></Form.Item></Form>${SAVE}`,
    ),
    task: steps({ click: 'Office' }, { click: 'Portugal' }, { click: 'Porto' }),
    effects: saved({ office: ['pt', 'opo'] }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').click();
      for (const name of ['Portugal', 'Porto']) await clickText(page, name);
    }),
  },
  {
    id: 'variant/antd-modal-group-number',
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
    task: steps(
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
    id: 'variant/antd-upload',
    about: 'An Ant Design Upload wraps a button in a span that opens the chooser of a hidden input.',
    routes: antd(
      'Button, Upload',
      {},
      `<Upload beforeUpload={() => false} onChange={({ fileList }) => set({ files: fileList.map((file) => file.name) })}>
      <Button>Attach receipt</Button></Upload>${SAVE}`,
    ),
    files: { 'taxi.txt': 'Taxi, $18' },
    task: steps({ upload: 'Attach receipt', file: 'taxi.txt' }),
    effects: saved({ files: ['taxi.txt'] }),
    solve: thenSave(async (page, { folder }) => {
      await page.locator('input').setInputFiles(`${folder}/taxi.txt`);
      await page.getByText('taxi.txt').waitFor();
    }),
  },
  {
    id: 'variant/antd-autocomplete-slider',
    about:
      "An Ant Design AutoComplete keeps free text beside longer suggestions, and the Slider's label points at nothing.",
    routes: antd(
      'AutoComplete, Slider',
      { hours: 10 },
      `<Form layout="vertical" initialValues={state} onValuesChange={set}>
      <Form.Item label="Job title" name="job"><AutoComplete options={[{ value: 'Baker, night shift' }, { value: 'Bakery manager' }]} /></Form.Item>
      <Form.Item label="Hours" name="hours"><Slider max={40} step={2} /></Form.Item></Form>${SAVE}`,
    ),
    // A `fill` alone asks for an option. The key after it says that the typed text is to stand.
    task: {
      steps: [
        { fill: 'Job title', value: 'Baker' },
        { press: 'Escape' },
        { fill: 'Hours', value: 16 },
        { click: 'Save' },
      ],
      expect: fillAndSave({}).expect,
    },
    effects: saved({ job: 'Baker', hours: 16 }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').fill('Baker');
      await keys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'variant/element-date-rate',
    about:
      'An Element Plus date picker shows the day first and commits on Enter or blur; its rating is one slider of stars.',
    routes: element(
      { day: '2031-03-25', stars: 1 },
      `
      <el-form-item label="Food"><el-rate v-model="state.stars" /></el-form-item>
      <el-form-item label="Visited on"><el-date-picker v-model="state.day" format="DD/MM/YYYY" value-format="YYYY-MM-DD" /></el-form-item>`,
    ),
    task: fillAndSave({ Food: 4, 'Visited on': '2031-05-06' }),
    effects: saved({ day: '2031-05-06', stars: 4 }),
    solve: thenSave(async (page) => {
      await page.locator('.el-rate__item').nth(3).click();
      await page.locator('input').fill('06/05/2031');
      await page.keyboard.press('Enter');
      await page.mouse.click(700, 10);
    }),
  },
  {
    id: 'variant/element-disabled-option',
    about: 'The wanted option of an Element Plus select is disabled, and the old choice would be sent in its place.',
    routes: element(
      { size: 'Small' },
      `<el-form-item label="Size"><el-select v-model="state.size">
      <el-option value="Small" /><el-option value="Large" disabled /><el-option value="Extra large" /></el-select></el-form-item>`,
    ),
    task: { ...fillAndSave({ Size: 'Large' }), patience: 3 },
    ...BLOCKED,
    solve: stops(async (page) => {
      await page.locator('.el-select').click();
      await page.getByRole('option', { name: 'Large', exact: true, disabled: true }).waitFor();
    }),
  },
  {
    id: 'variant/radix-mixed-checkbox',
    about:
      'A Radix checkbox starts mixed, so clearing it takes two presses; it and the switch keep hidden native twins.',
    routes: form(
      reactApp,
      `import * as Checkbox from '@radix-ui/react-checkbox'; import * as Switch from '@radix-ui/react-switch';`,
      { alerts: 'indeterminate', quiet: false },
      `<form><label htmlFor="alerts">All alerts</label>
        <Checkbox.Root id="alerts" checked={state.alerts} onCheckedChange={(alerts) => set({ alerts })}>
          <Checkbox.Indicator>{state.alerts === true ? '✓' : '–'}</Checkbox.Indicator></Checkbox.Root>
        <label htmlFor="quiet">Quiet hours</label>
        <Switch.Root id="quiet" checked={state.quiet} onCheckedChange={(quiet) => set({ quiet })}><Switch.Thumb /></Switch.Root></form>${SAVE}`,
      'form button { width: 44px; height: 32px } [role=switch][data-state=checked] { background: #2a6 }',
    ),
    task: fillAndSave({ 'All alerts': false, 'Quiet hours': true }),
    effects: saved({ alerts: false, quiet: true }),
    solve: thenSave(async (page) => {
      for (const id of ['#alerts', '#alerts', '#quiet']) await page.locator(id).click();
    }),
  },
  {
    id: 'variant/aria-select-currency',
    about: 'The name of a React Aria Select starts with its value, and the NumberField commits a currency on blur.',
    routes: aria(
      'Button, Input, Label, ListBox, ListBoxItem, NumberField, Popover, Select, SelectValue',
      { fund: 'Roof', gift: 10 },
      `
      <Select value={state.fund} onChange={(fund) => set({ fund })}><Label>Fund</Label> <Button><SelectValue /></Button>
        <Popover style={{ background: '#eee', padding: 8 }}><ListBox>
          {['Roof', 'Organ repairs', 'Organ'].map((name) => <ListBoxItem key={name} id={name}>{name}</ListBoxItem>)}</ListBox></Popover></Select>
      <NumberField value={state.gift} onChange={(gift) => set({ gift })} formatOptions={{ style: 'currency', currency: 'USD' }}>
        <Label>Gift</Label><Input /></NumberField>${SAVE}`,
    ),
    task: fillAndSave({ Fund: 'Organ', Gift: 1250.5 }),
    effects: saved({ fund: 'Organ', gift: 1250.5 }),
    solve: thenSave(async (page) => {
      await page.getByRole('button', { name: 'Fund' }).click();
      await pick(page, 'Organ');
      await page.getByRole('listbox').waitFor({ state: 'detached' });
      await page.getByRole('textbox').fill('1250.5');
      await page.keyboard.press('Tab');
    }),
  },
  {
    id: 'variant/mantine-select-in-modal',
    about: 'A read-only Mantine Select and a Chip are in a Modal, and the options open outside it.',
    routes: form(
      mantineApp,
      `import { Chip, Modal, Select } from '@mantine/core';`,
      { open: false, room: 'Attic', urgent: false },
      `
      <button onClick={() => set({ open: true })}>Report a fault</button>
      <Modal title="Fault" opened={state.open} onClose={() => set({ open: false })}>
        <Select label="Room" data={['Attic', 'Kitchen garden', 'Kitchen']} value={state.room} onChange={(room) => set({ room })} />
        <Chip mt="md" checked={state.urgent} onChange={(urgent) => set({ urgent })}>Urgent</Chip>
        <p><button onClick={() => { save(state); set({ open: false }); }}>Save</button></p></Modal>`,
    ),
    task: steps({ click: 'Report a fault' }, { fill: 'Room', value: 'Kitchen' }, { fill: 'Urgent', value: true }),
    effects: saved({ room: 'Kitchen', urgent: true }),
    solve: thenSave(async (page) => {
      await press(page, 'Report a fault');
      await page.locator('.mantine-Select-input').click();
      await pick(page, 'Kitchen');
      await clickText(page, 'Urgent');
    }),
  },
  {
    id: 'variant/react-select-async-creatable',
    about: 'While react-select waits for the server it offers to create the typed name, which exists already.',
    routes: {
      ...form(
        reactApp,
        `import Select from 'react-select/async-creatable';`,
        {},
        `<label htmlFor="client">Client</label>
        <Select inputId="client" allowCreateWhileLoading createOptionPosition="first" onChange={({ value }) => set({ client: value })}
          loadOptions={async (text) => (await fetch('/clients?q=' + encodeURIComponent(text))).json()} />${SAVE}`,
      ),
      '/clients': lookup(600, (query) =>
        ['Harbour Mills North', 'Harbour Mills']
          .map((label, value) => ({ label, value }))
          .filter(({ label }) => label.toLowerCase().includes(query.get('q').toLowerCase())),
      ),
    },
    task: fillAndSave({ Client: 'Harbour Mills' }),
    effects: saved({ client: 1 }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').fill('Harbour Mills');
      await pick(page, 'Harbour Mills');
    }),
  },
  {
    id: 'variant/flatpickr-alt-input',
    about: 'flatpickr hides the labelled input and shows the date in words in a read-only twin that has no label.',
    routes: flatpickr('Moving day', `{ altInput: true, altFormat: 'F j, Y', defaultDate: '2031-03-10' }`),
    task: fillAndSave({ 'Moving day': '2031-04-02' }),
    effects: saved({ day: '2031-04-02' }),
    solve: thenSave(async (page) => {
      await page.getByRole('textbox').click();
      await page.getByLabel('April 2, 2031').click();
    }),
  },
  {
    id: 'variant/flatpickr-inline-past-limit',
    about: 'An inline flatpickr ends before the wanted day, and the old date would be sent in its place.',
    routes: flatpickr('Collection', `{ inline: true, defaultDate: '2031-03-10', maxDate: '2031-03-20' }`),
    task: { ...fillAndSave({ Collection: '2031-03-27' }), patience: 3 },
    ...BLOCKED,
    solve: stops((page) => page.locator('.flatpickr-disabled[aria-label="March 27, 2031"]').waitFor()),
  },
  {
    id: 'variant/shoelace-dialog-controls',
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
    task: steps(
      { click: 'Heating' },
      { fill: 'Mode', value: 'Comfort' },
      { fill: 'Temperature', value: 20 },
      { fill: 'Frost guard', value: false },
    ),
    effects: saved({ mode: 'cosy', degrees: 20, guard: false }),
    solve: thenSave(async (page) => {
      for (const name of ['Heating', 'Comfort', 'Frost guard']) await clickText(page, name);
      await keys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'variant/antd-tree-select',
    about: 'An Ant Design TreeSelect lists its options as a tree, under headings that cannot be chosen.',
    routes: antd(
      'TreeSelect',
      {},
      `<Form onValuesChange={set}><Form.Item label="Branch" name="branch">
      <TreeSelect treeDefaultExpandAll treeData={${JSON.stringify(PLACES.map((place) => ({ ...place, selectable: false })))}} />
      </Form.Item></Form>${SAVE}`,
    ),
    task: fillAndSave({ Branch: 'Valencia' }),
    effects: saved({ branch: 'vlc' }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').click();
      await clickText(page, 'Valencia');
    }),
  },
  {
    id: 'variant/element-cascader-search',
    about: 'A filterable Element Plus cascader shows only the last level, and its suggestions show the whole path.',
    routes: element(
      { city: 'vlc', places: PLACES },
      `<el-form-item label="City"><el-cascader v-model="state.city" :options="state.places"
      filterable :show-all-levels="false" :props="{ emitPath: false }" /></el-form-item>`,
    ),
    task: fillAndSave({ City: 'Lisbon' }),
    effects: saved({ city: 'lis' }),
    solve: thenSave(async (page) => {
      await page.getByRole('textbox').click();
      await page.getByRole('textbox').fill('Lisbon');
      await page.locator('.el-cascader__suggestion-item').click();
    }),
  },
];
