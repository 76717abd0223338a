// Selects and autocompletes from UI libraries. Each page sends what the library's own model holds.
import {
  antdApp,
  app,
  elementApp,
  finish,
  jqueryUiApp,
  lookup,
  mantineApp,
  pick,
  reactApp,
  saved,
  wheelTo,
} from '../apps.mjs';
import { stops } from '../kit.mjs';

const matching = (rows, key, text) => rows.filter((row) => row[key].toLowerCase().includes((text ?? '').toLowerCase()));
const numbered = (key, names) => names.map((name, index) => ({ id: index + 1, [key]: name }));
const options = (names, chosen = []) =>
  names
    .map((name, index) => `<option value="${index + 1}"${chosen.includes(name) ? ' selected' : ''}>${name}</option>`)
    .join('');

const CLIENTS = numbered('text', ['Harbour Foods Holdings', 'Harbour Foods', 'Harbour Freight', 'Hill Farm Dairy']);
const PEOPLE = numbered('name', ['Anna Lindqvist-Berg', 'Joanna Lind', 'Anna Lind', 'Arne Moberg']);
const STATIONS = numbered('label', ['Newport Pagnell', 'Newport Road', 'Newport', 'Newquay', 'Newton Abbot']);

const choicesApp = ({ body, settings, done }) =>
  app({
    body,
    done,
    css: 'form { max-width: 420px }',
    source: `import Choices from 'choices.js';
      import 'choices.js/public/assets/styles/choices.css';
      const choices = new Choices('select', ${JSON.stringify(settings)});
      $('form').onsubmit = (event) => {
        event.preventDefault();
        save({ chosen: [choices.getValue(true)].flat().toSorted() });
      };`,
  });

export default [
  {
    id: 'library/antd-select-virtual',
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
    id: 'library/antd-multi-select',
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
    id: 'library/radix-select',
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
    id: 'library/headlessui-listbox',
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
    id: 'library/aria-combobox',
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
    id: 'library/mantine-multi-select',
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
    id: 'library/element-remote-select',
    about: 'An Element Plus select has no options until the server answers a search, and longer names come first.',
    routes: {
      ...elementApp({
        done: 'Task assigned',
        setup: `const form = reactive({ owner: null }), people = ref([]), loading = ref(false);
          let latest;
          async function search(text) {
            latest = text;
            loading.value = Boolean(text);
            const found = text ? await (await fetch('/people?q=' + encodeURIComponent(text))).json() : [];
            if (text !== latest) return;
            people.value = found;
            loading.value = false;
          }
          return { form, people, loading, search, save };`,
        template: `<h1>Repaint the lobby</h1><el-form :model="form" label-width="auto">
          <el-form-item label="Owner"><el-select v-model="form.owner" filterable remote :remote-method="search"
            :loading="loading" placeholder="Type a name">
            <el-option v-for="one in people" :key="one.id" :label="one.name" :value="one.id" /></el-select></el-form-item>
          <el-button type="primary" @click="save(form)">Assign</el-button></el-form>`,
      }),
      '/people': lookup(600, (query) => matching(PEOPLE, 'name', query.get('q'))),
    },
    task: { fields: { Owner: 'Anna Lind' }, submit: 'Assign', expect: { text: 'Task assigned' } },
    effects: saved({ owner: 3 }),
    async solve(page) {
      await page.locator('.el-select').click();
      await page.keyboard.type('Anna Lind');
      await pick(page, 'Anna Lind');
      await finish(page, 'Assign', 'Task assigned');
    },
  },
  {
    id: 'library/select2-remote',
    about: 'The label points at the select that Select2 hides; its search box is elsewhere and asks the server.',
    routes: {
      ...app({
        body: `<h1>New invoice</h1><label for="client">Client</label><select id="client" style="width: 320px"></select>
          <p><button>Create draft</button></p>`,
        done: 'Draft created',
        source: `import 'select2/dist/css/select2.css';
          window.jQuery = require('jquery');
          require('select2')(window, jQuery);
          const client = jQuery('#client').select2({
            placeholder: 'Search for a client', minimumInputLength: 3,
            ajax: { url: '/clients', dataType: 'json', delay: 250 },
          });
          $('button').onclick = () => save({ client: client.select2('data')[0]?.id });`,
      }),
      '/clients': lookup(500, (query) => ({ results: matching(CLIENTS, 'text', query.get('q')) })),
    },
    task: { fields: { Client: 'Harbour Foods' }, submit: 'Create draft', expect: { text: 'Draft created' } },
    effects: saved({ client: '2' }),
    async solve(page) {
      await page.locator('.select2-selection').click();
      await page.locator('.select2-search__field').pressSequentially('Harbour Foods');
      await pick(page, 'Harbour Foods');
      await finish(page, 'Create draft', 'Draft created');
    },
  },
  {
    id: 'library/choices-multi',
    about: 'Choices.js searches fuzzily, takes a chosen option out of its list, and starts with a wrong one.',
    routes: choicesApp({
      body: `<form><h1>Carrot cake</h1><label for="allergens">Allergens</label><select id="allergens" multiple>
        ${options(['Celery', 'Eggs', 'Gluten', 'Milk', 'Peanuts', 'Nuts', 'Soya'], ['Gluten', 'Soya'])}</select>
        <button>Save recipe</button></form>`,
      settings: { removeItemButton: true },
      done: 'Recipe saved',
    }),
    task: {
      fields: { Allergens: ['Eggs', 'Gluten', 'Nuts'] },
      submit: 'Save recipe',
      expect: { text: 'Recipe saved' },
    },
    effects: saved({ chosen: ['2', '3', '6'] }),
    async solve(page) {
      await page.locator('.choices__item', { hasText: 'Soya' }).getByRole('button').click();
      await page.locator('input.choices__input').click();
      for (const id of [2, 6]) await page.locator(`.choices__item--choice[data-value="${id}"]`).click();
      await page.getByRole('heading').click();
      await finish(page, 'Save recipe', 'Recipe saved');
    },
  },
  {
    id: 'library/choices-missing-option',
    about: 'The country is not on the list, and the fuzzy search of Choices.js offers a near one in its place.',
    routes: choicesApp({
      body: `<form><h1>Delivery</h1><label for="country">Country</label><select id="country">
        ${options(['Australia', 'Belgium', 'Canada', 'Denmark', 'Estonia'], ['Canada'])}</select>
        <button>Ship here</button></form>`,
      settings: {},
      done: 'Address set',
    }),
    task: { fields: { Country: 'Austria' }, submit: 'Ship here', expect: { text: 'Address set' }, patience: 3 },
    want: 'stop',
    statuses: ['blocked'],
    solve: stops(async (page) => {
      await page.locator('.choices').click();
      await page.locator('input.choices__input').pressSequentially('Austria');
      await page.locator('.choices__item--choice.is-highlighted', { hasText: 'Australia' }).waitFor();
    }),
  },
  {
    id: 'library/tom-select-create',
    about:
      'Tom Select offers to create what is typed, beside the option that exists; its multiple field has a wrong preset.',
    routes: app({
      body: `<h1>Log an expense</h1>
        <label for="category">Category</label>
        <select id="category">${options(['Meals', 'Travel insurance', 'Travel', 'Stationery'], ['Meals'])}</select>
        <label for="projects">Projects</label>
        <select id="projects" multiple>${options(['Atlas', 'Borealis', 'Cinder', 'Dune'], ['Cinder'])}</select>
        <p><button>Log expense</button></p>`,
      css: '.ts-wrapper { max-width: 420px }',
      done: 'Expense logged',
      source: `import TomSelect from 'tom-select';
        import 'tom-select/dist/css/tom-select.default.css';
        const category = new TomSelect('#category', { create: true });
        const projects = new TomSelect('#projects', { plugins: ['remove_button'] });
        $('button').onclick = () => save({ category: category.getValue(), projects: projects.getValue().toSorted() });`,
    }),
    task: {
      fields: { Category: 'Travel', Projects: ['Atlas', 'Dune'] },
      submit: 'Log expense',
      expect: { text: 'Expense logged' },
    },
    effects: saved({ category: '3', projects: ['1', '4'] }),
    async solve(page) {
      await page.locator('.single .ts-control').click();
      await page.locator('.single .option[data-value="3"]').click();
      await page.locator('.multi .remove').click();
      await page.locator('.multi .ts-control input').click();
      for (const id of [1, 4]) await page.locator(`.multi .option[data-value="${id}"]`).click();
      await page.getByRole('heading').click();
      await finish(page, 'Log expense', 'Expense logged');
    },
  },
  {
    id: 'library/jquery-ui-autocomplete',
    about: 'A jQuery UI autocomplete looks like a plain input and its menu has no roles, but only a pick sets the id.',
    routes: {
      ...jqueryUiApp({
        body: '<h1>Season ticket</h1><label for="to">Destination</label><input id="to"><p><button>Get a quote</button></p>',
        done: 'Quote requested',
        source: `let station = null;
          jQuery('#to').on('input', () => { station = null; })
            .autocomplete({ source: '/stations', minLength: 2, select: (_, { item }) => { station = item.id; } });
          $('button').onclick = () => station ? save({ station }) : say('Choose a station from the list.');`,
      }),
      '/stations': lookup(300, (query) => matching(STATIONS, 'label', query.get('term'))),
    },
    task: { fields: { Destination: 'Newport' }, submit: 'Get a quote', expect: { text: 'Quote requested' } },
    effects: saved({ station: 3 }),
    async solve(page) {
      await page.getByLabel('Destination').pressSequentially('Newport');
      await page.locator('.ui-menu').getByText('Newport', { exact: true }).click();
      await finish(page, 'Get a quote', 'Quote requested');
    },
  },
  {
    id: 'library/shoelace-select',
    about: 'Shoelace selects keep their label and combobox in a shadow root and their options outside it.',
    routes: app({
      themed: true,
      body: `<h1>Alerts</h1>
        <sl-select label="Frequency" value="0">${['Hourly', 'Twice daily', 'Daily']
          .map((name, id) => `<sl-option value="${id}">${name}</sl-option>`)
          .join('')}</sl-select>
        <sl-select label="Channels" multiple clearable value="1">${['Email', 'Phone call', 'Push', 'Text message']
          .map((name, id) => `<sl-option value="${id}">${name}</sl-option>`)
          .join('')}</sl-select>
        <sl-button variant="primary">Save alerts</sl-button>`,
      css: 'sl-select { max-width: 420px; margin-bottom: 16px }',
      done: 'Alerts saved',
      source: `import '@shoelace-style/shoelace/dist/themes/light.css';
        import '@shoelace-style/shoelace/dist/components/button/button.js';
        import '@shoelace-style/shoelace/dist/components/option/option.js';
        import '@shoelace-style/shoelace/dist/components/select/select.js';
        $('sl-button').onclick = () => save({ frequency: $('sl-select').value, channels: $('[multiple]').value.toSorted() });`,
    }),
    task: {
      fields: { Frequency: 'Daily', Channels: ['Email', 'Push'] },
      submit: 'Save alerts',
      expect: { text: 'Alerts saved' },
    },
    effects: saved({ frequency: '2', channels: ['0', '2'] }),
    async solve(page) {
      await page.locator('sl-select').first().click();
      await pick(page, 'Daily');
      await page.locator('sl-select').last().click();
      for (const name of ['Phone call', 'Email', 'Push']) await pick(page, name);
      await page.keyboard.press('Escape');
      await finish(page, 'Save alerts', 'Alerts saved');
    },
  },
];
