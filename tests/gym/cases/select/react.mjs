// Selects of React libraries. Each page sends the library's own model.
import {
  antdApp,
  clickText,
  fillAndSave,
  finish,
  mantineApp,
  pick,
  press,
  pressSave,
  reactApp,
  SAVED,
  saved,
  wheelTo,
} from '../../apps.mjs';
import { mui, reactForm, SAVE_JSX, stepsAndSave } from '../../parts/forms.mjs';
import { thenSave } from '../../parts/moves.mjs';
import { CITIES } from '../../parts/options.mjs';
import { POPUP } from '../../parts/snippets.mjs';

const ROOMS = Array.from({ length: 300 }, (_, index) => `Room ${index + 101}`);

const primeApp = (source) =>
  reactApp({
    done: SAVED,
    themed: true,
    source: `import 'primereact/resources/themes/lara-light-blue/theme.css';
    import { Button } from 'primereact/button';
    ${source}`,
  });

const aria = (names, ...rest) => reactForm(reactApp, `import { ${names} } from 'react-aria-components';`, ...rest);

export default [
  {
    id: 'select/antd-select-virtual',
    about: 'An Ant Design select with no search draws ten of its 96 options at a time, and those on show have no role.',
    routes: antdApp({
      done: 'Backup scheduled',
      source: `import { Button, Form, Select } from 'antd';
        const two = (number) => String(number).padStart(2, '0');
        const TIMES = Array.from({ length: 96 }, (_, index) =>
          ({ value: index * 15, label: two(Math.floor(index / 4)) + ':' + two((index % 4) * 15) }));
        const App = () => <Form layout="vertical" initialValues={{ minute: 30 }} onFinish={save}><h1>Daily backup</h1>
          <Form.Item label="Start time" name="minute" rules={[{ required: true }]}><Select options={TIMES} /></Form.Item>
          <Button type="primary" htmlType="submit">Schedule</Button></Form>;`,
    }),
    task: { fields: { 'Start time': '17:45' }, submit: 'Schedule', expect: { text: 'Backup scheduled' } },
    effects: saved({ minute: 1065 }),
    async solve(page) {
      await page.getByLabel('Start time').click();
      await wheelTo(page.locator('.ant-select-dropdown'), page.getByTitle('17:45'));
      await page.getByTitle('17:45').click();
      await finish(page, 'Schedule', 'Backup scheduled');
    },
  },
  {
    id: 'select/antd-multi-select',
    about: 'An Ant Design multiple select starts with one right tag and one wrong one, and stays open over the button.',
    routes: antdApp({
      done: 'Roles changed',
      source: `import { Button, Form, Select } from 'antd';
        const ROLES = ['Billing admin', 'Admin', 'Auditor', 'Editor', 'Viewer'].map((label, value) => ({ label, value }));
        const App = () => <Form layout="vertical" initialValues={{ roles: [0, 4] }}
          onFinish={({ roles }) => save({ roles: roles.toSorted() })}><h1>Access for Priya</h1>
          <Form.Item label="Roles" name="roles">
            <Select mode="multiple" allowClear showSearch={{ optionFilterProp: 'label' }} options={ROLES} /></Form.Item>
          <Button type="primary" htmlType="submit">Apply</Button></Form>;`,
    }),
    task: { fields: { Roles: ['Admin', 'Editor', 'Viewer'] }, submit: 'Apply', expect: { text: 'Roles changed' } },
    effects: saved({ roles: [1, 3, 4] }),
    async solve(page) {
      await page.getByLabel('Roles').click();
      for (const name of ['Billing admin', 'Admin', 'Editor']) {
        await page.locator('.ant-select-dropdown').getByTitle(name, { exact: true }).click();
      }
      await page.keyboard.press('Escape');
      await finish(page, 'Apply', 'Roles changed');
    },
  },
  {
    id: 'select/radix-select',
    about: 'A Radix select opens over its trigger, turns the page inert and keeps a hidden native twin.',
    routes: reactApp({
      done: 'Region saved',
      css: `label { margin-bottom: 4px } .trigger { width: 240px; display: flex; justify-content: space-between }
        .list { background: #fff; border: 1px solid #888 } .group { padding: 4px 8px; color: #666; font-size: 13px }
        .item { padding: 8px 24px } .item[data-highlighted] { background: #dde6ff; outline: 0 }`,
      source: `import * as Select from '@radix-ui/react-select';
        const GROUPS = {
          Americas: ['Oregon', 'Ohio', 'North Virginia', 'Virginia', 'Montreal', 'Calgary', 'Santiago', 'São Paulo'],
          Europe: ['Dublin', 'London', 'Paris', 'Frankfurt', 'Zurich', 'Milan', 'Stockholm', 'Madrid'],
          'Asia and Pacific': ['Mumbai', 'Singapore', 'Jakarta', 'Seoul', 'Tokyo Edge', 'Tokyo', 'Sydney'],
        };
        function App() {
          const [region, setRegion] = useState('ohio');
          return <form onSubmit={(event) => { event.preventDefault(); save({ region }); }}><h1>New database</h1>
            <label htmlFor="region">Region</label>
            <Select.Root name="region" value={region} onValueChange={setRegion}>
              <Select.Trigger id="region" className="trigger"><Select.Value /><Select.Icon /></Select.Trigger>
              <Select.Portal><Select.Content className="list"><Select.Viewport>
                {Object.entries(GROUPS).map(([group, names]) => <Select.Group key={group}>
                  <Select.Label className="group">{group}</Select.Label>
                  {names.map((name) => <Select.Item key={name} className="item" value={name.toLowerCase()}>
                    <Select.ItemText>{name}</Select.ItemText><Select.ItemIndicator> ✓</Select.ItemIndicator></Select.Item>)}
                </Select.Group>)}
              </Select.Viewport></Select.Content></Select.Portal></Select.Root>
            <p><button>Continue</button></p></form>;
        }`,
    }),
    task: { fields: { Region: 'Tokyo' }, submit: 'Continue', expect: { text: 'Region saved' } },
    effects: saved({ region: 'tokyo' }),
    async solve(page) {
      await page.getByRole('combobox', { name: 'Region' }).click();
      await pick(page, 'Tokyo');
      await finish(page, 'Continue', 'Region saved');
    },
  },
  {
    id: 'select/headlessui-listbox',
    about:
      'A Headless UI multiple listbox shows only a count on its button, so the wrong preset is seen only when open.',
    routes: reactApp({
      done: 'Review requested',
      css: `.list { background: #fff; border: 1px solid #888; width: 240px } .item { padding: 6px 12px }
        .item[data-focus] { background: #dde6ff } .item[data-selected]::after { content: ' ✓' }`,
      source: `import { Field, Label, Listbox, ListboxButton, ListboxOption, ListboxOptions } from '@headlessui/react';
        const PEOPLE = ['Dara Okafor', 'Ken Ito', 'Mira Novak', 'Tom Reyes'].map((name, id) => ({ id, name }));
        function App() {
          const [chosen, setChosen] = useState([PEOPLE[0], PEOPLE[3]]);
          return <><h1>Pull request 48</h1><Field><Label>Reviewers</Label>
            <Listbox multiple value={chosen} onChange={setChosen}><ListboxButton>{chosen.length} selected</ListboxButton>
              <ListboxOptions anchor="bottom start" className="list">{PEOPLE.map((person) =>
                <ListboxOption key={person.id} value={person} className="item">{person.name}</ListboxOption>)}
              </ListboxOptions></Listbox></Field>
            <p><button onClick={() => save({ ids: chosen.map(({ id }) => id).toSorted() })}>Request review</button></p></>;
        }`,
    }),
    task: {
      fields: { Reviewers: ['Ken Ito', 'Tom Reyes'] },
      submit: 'Request review',
      expect: { text: 'Review requested' },
    },
    effects: saved({ ids: [1, 3] }),
    async solve(page) {
      await page.getByText('2 selected').click();
      for (const name of ['Dara Okafor', 'Ken Ito']) await page.getByRole('option', { name }).click();
      await page.keyboard.press('Escape');
      await finish(page, 'Request review', 'Review requested');
    },
  },
  {
    id: 'select/aria-combobox',
    about: 'A React Aria combo box hides the page from assistive technology while open; each option has a second line.',
    routes: reactApp({
      done: 'Ticket filed',
      css: `.react-aria-Popover { background: #fff; border: 1px solid #888; width: 280px }
        .react-aria-ListBoxItem { padding: 4px 10px; display: grid } [data-focused].react-aria-ListBoxItem { background: #dde6ff }
        [slot=description] { font-size: 13px; color: #555 }`,
      source: `import { Button, ComboBox, Input, Label, ListBox, ListBoxItem, Popover, Text } from 'react-aria-components';
        const QUEUES = [
          { id: 'disputes', name: 'Payments disputes', note: 'Chargebacks' },
          { id: 'finance', name: 'Finance', note: 'Payments' },
          { id: 'payments', name: 'Payments', note: 'Cards and transfers' },
          { id: 'general', name: 'General', note: 'Anything else' },
        ];
        function App() {
          const [queue, setQueue] = useState('general');
          return <><h1>New ticket</h1>
            <ComboBox defaultItems={QUEUES} selectedKey={queue} onSelectionChange={setQueue}><Label>Queue</Label>
              <div><Input /><Button>▼</Button></div>
              <Popover><ListBox>{({ name, note }) => <ListBoxItem textValue={name}>
                <Text slot="label">{name}</Text><Text slot="description">{note}</Text></ListBoxItem>}</ListBox></Popover>
            </ComboBox><p><Button onPress={() => save({ queue })}>File ticket</Button></p></>;
        }`,
    }),
    task: { fields: { Queue: 'Payments' }, submit: 'File ticket', expect: { text: 'Ticket filed' } },
    effects: saved({ queue: 'payments' }),
    async solve(page) {
      await page.getByRole('combobox').click();
      await page.getByRole('combobox').fill('Payments');
      await pick(page, 'Payments');
      await finish(page, 'File ticket', 'Ticket filed');
    },
  },
  {
    id: 'select/mantine-multi-select',
    about: 'A Mantine multi-select hides the picked options, so the wrong preset goes only by its nameless cross.',
    routes: mantineApp({
      done: 'Profile updated',
      source: `import { Button, MultiSelect, Stack } from '@mantine/core';
        const LANGUAGES = Object.entries({ en: 'English', fr: 'French', gsw: 'Swiss German', de: 'German', it: 'Italian' })
          .map(([value, label]) => ({ value, label }));
        function App() {
          const [codes, setCodes] = useState(['fr', 'en']);
          return <Stack><h1>Translator profile</h1>
            <MultiSelect label="Languages" description="Those that you work in" withAsterisk searchable hidePickedOptions
              data={LANGUAGES} value={codes} onChange={setCodes} />
            <Button onClick={() => save({ codes: codes.toSorted() })}>Update profile</Button></Stack>;
        }`,
    }),
    task: {
      fields: { Languages: ['English', 'German'] },
      submit: 'Update profile',
      expect: { text: 'Profile updated' },
    },
    effects: saved({ codes: ['de', 'en'] }),
    async solve(page) {
      await page.locator('.mantine-Pill-root', { hasText: 'French' }).locator('button').click();
      await page.locator('.mantine-MultiSelect-inputField').fill('German');
      await pick(page, 'German');
      await page.keyboard.press('Escape');
      await finish(page, 'Update profile', 'Profile updated');
    },
  },
  {
    id: 'select/primereact-dropdown',
    about: 'The label of a PrimeReact dropdown points at a hidden input; 300 options are virtual, under a filter box.',
    routes: primeApp(`import { Dropdown } from 'primereact/dropdown';
      function App() {
        const [room, setRoom] = useState(null);
        return <><h1>Book a room</h1><label htmlFor="room">Room</label><div>
          <Dropdown inputId="room" value={room} onChange={(event) => setRoom(event.value)} filter placeholder="Select one"
            options={${JSON.stringify(ROOMS)}.map((name) => ({ label: name, value: name }))}
            virtualScrollerOptions={{ itemSize: 44 }} style={{ width: 280 }} /></div>
          <p><Button label="Save" onClick={() => save({ room })} /></p></>;
      }`),
    task: fillAndSave({ Room: 'Room 347' }),
    effects: saved({ room: 'Room 347' }),
    async solve(page) {
      await page.locator('.p-dropdown').click();
      await page.locator('.p-dropdown-filter').fill('347');
      await pick(page, 'Room 347');
      await pressSave(page);
    },
  },
  {
    id: 'select/primereact-multiselect',
    about: 'A PrimeReact multi-select shows only "3 items selected", and its first checkbox selects everything.',
    routes: primeApp(`import { MultiSelect } from 'primereact/multiselect';
      function App() {
        const [depots, setDepots] = useState(['Graz', 'Lille', 'Portsmouth']);
        return <><h1>Route</h1><label htmlFor="depots">Depots</label><div>
          <MultiSelect inputId="depots" value={depots} onChange={(event) => setDepots(event.value)} maxSelectedLabels={2}
            options={${JSON.stringify(CITIES)}} style={{ width: 280 }} /></div>
          <p><Button label="Save" onClick={() => save({ depots: depots.toSorted() })} /></p></>;
      }`),
    task: fillAndSave({ Depots: ['Graz', 'Lille', 'Porto'] }),
    effects: saved({ depots: ['Graz', 'Lille', 'Porto'] }),
    async solve(page) {
      await page.locator('.p-multiselect').click();
      for (const city of ['Portsmouth', 'Porto']) await clickText(page.getByRole('listbox'), city);
      await page.getByRole('heading').click();
      await pressSave(page);
    },
  },
  {
    id: 'select/base-ui-select-number',
    about: 'A Base UI select opens with its current option under the pointer; the number field shows a percentage.',
    routes: reactApp({
      done: SAVED,
      css: POPUP,
      source: `import { Field } from '@base-ui/react/field';
      import { NumberField } from '@base-ui/react/number-field';
      import { Select } from '@base-ui/react/select';
      function App() {
        const [city, setCity] = useState('Lille');
        const [rate, setRate] = useState(5);
        return <><h1>Branch</h1>
          <Field.Root><Field.Label>City</Field.Label><Select.Root value={city} onValueChange={setCity}>
            <Select.Trigger><Select.Value /><Select.Icon /></Select.Trigger>
            <Select.Portal><Select.Positioner><Select.Popup className="popup">{${JSON.stringify(CITIES)}.map((name) =>
              <Select.Item key={name} value={name}><Select.ItemText>{name}</Select.ItemText></Select.Item>)}
            </Select.Popup></Select.Positioner></Select.Portal></Select.Root></Field.Root>
          <Field.Root><Field.Label>Commission</Field.Label>
            <NumberField.Root value={rate} onValueChange={setRate} format={{ style: 'unit', unit: 'percent' }}>
            <NumberField.Group><NumberField.Decrement>−</NumberField.Decrement><NumberField.Input />
            <NumberField.Increment>+</NumberField.Increment></NumberField.Group></NumberField.Root></Field.Root>
          <p><button onClick={() => save({ city, rate })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ City: 'Porto', Commission: 12.5 }),
    effects: saved({ city: 'Porto', rate: 12.5 }),
    async solve(page) {
      await page.getByRole('combobox').click();
      await pick(page, 'Porto');
      await page.getByRole('textbox', { name: 'Commission' }).fill('12.5');
      await pressSave(page);
    },
  },
  {
    id: 'select/aria-select-currency',
    about: 'The name of a React Aria Select starts with its value, and the NumberField commits a currency on blur.',
    routes: aria(
      'Button, Input, Label, ListBox, ListBoxItem, NumberField, Popover, Select, SelectValue',
      { fund: 'Roof', gift: 10 },
      `
      <Select value={state.fund} onChange={(fund) => set({ fund })}><Label>Fund</Label> <Button><SelectValue /></Button>
        <Popover style={{ background: '#eee', padding: 8 }}><ListBox>
          {['Roof', 'Organ repairs', 'Organ'].map((name) => <ListBoxItem key={name} id={name}>{name}</ListBoxItem>)}</ListBox></Popover></Select>
      <NumberField value={state.gift} onChange={(gift) => set({ gift })} formatOptions={{ style: 'currency', currency: 'USD' }}>
        <Label>Gift</Label><Input /></NumberField>${SAVE_JSX}`,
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
    id: 'select/mantine-select-in-modal',
    about: 'A read-only Mantine Select and a Chip are in a Modal, and the options open outside it.',
    routes: reactForm(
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
    task: stepsAndSave(
      { click: 'Report a fault' },
      { fill: 'Room', value: 'Kitchen' },
      { fill: 'Urgent', value: true },
    ),
    effects: saved({ room: 'Kitchen', urgent: true }),
    solve: thenSave(async (page) => {
      await press(page, 'Report a fault');
      await page.locator('.mantine-Select-input').click();
      await pick(page, 'Kitchen');
      await clickText(page, 'Urgent');
    }),
  },
  {
    id: 'select/mui-chips-in-drawer',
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
    task: stepsAndSave({ click: 'Edit bed' }, { fill: 'Herbs', value: ['Basil', 'Thyme'] }),
    effects: saved({ herbs: ['Basil', 'Thyme'] }),
    solve: thenSave(async (page) => {
      await press(page, 'Edit bed');
      for (const name of ['Dill', 'Basil', 'Thyme']) {
        await page.getByRole('combobox').click();
        await pick(page, name);
      }
    }),
  },
];
