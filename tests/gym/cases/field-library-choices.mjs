// Selects, autocompletes and toggles from more libraries. Each page sends the library's own model.
import { app, BLOCKED, clickText, fillAndSave, pick, press, pressSave, reactApp, SAVED, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

const CITIES = ['Porto Alegre', 'Portsmouth', 'Porto', 'Lisbon', 'Lille', 'Graz', 'Ghent'];
const ROOMS = Array.from({ length: 300 }, (_, index) => `Room ${index + 101}`);

/** A Vue page whose `template` edits the reactive `model`. `source` defines `plugin`. */
const vueApp = ({ source, model, template }) =>
  app({
    done: SAVED,
    themed: true,
    css: 'body { margin: 24px } #app { max-width: 480px }',
    source: `import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';
    ${source}
    const setup = () => ({ model: reactive(${JSON.stringify(model)}), cities: ${JSON.stringify(CITIES)}, save });
    createApp({ setup, template: ${JSON.stringify(template)} }).use(plugin).mount('#app');`,
  });

const vuetifyApp = (model, fields) =>
  vueApp({
    model,
    template: `<h1>Travel profile</h1>${fields}<v-btn @click="save(model)">Save</v-btn>`,
    source: `import 'vuetify/styles';
    import { createVuetify } from 'vuetify';
    import { VAutocomplete, VBtn, VSelect, VSlider, VSwitch } from 'vuetify/components';
    import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
    const plugin = createVuetify({
      components: { VAutocomplete, VBtn, VSelect, VSlider, VSwitch }, icons: { aliases, sets: { mdi } },
    });`,
  });

const naiveApp = (model, fields) =>
  vueApp({
    model,
    template: `<h1>Travel profile</h1><n-form>${fields}</n-form><n-button @click="save(model)">Save</n-button>`,
    source: `import { create, NButton, NCheckbox, NDatePicker, NForm, NFormItem, NSelect } from 'naive-ui';
    const plugin = create({ components: [NButton, NCheckbox, NDatePicker, NForm, NFormItem, NSelect] });`,
  });

const primeApp = (source) =>
  reactApp({
    done: SAVED,
    themed: true,
    source: `import 'primereact/resources/themes/lara-light-blue/theme.css';
    import { Button } from 'primereact/button';
    ${source}`,
  });

const POPUP = `.popup { min-width: 160px; margin: 0; padding: 4px; border: 1px solid #888; background: #fff; list-style: none }
  [data-highlighted] { background: #dbeafe }`;

export default [
  {
    id: 'field/vuetify-selects',
    about: 'Vuetify draws each label twice and a value beside its input; the multiple select starts with a wrong chip.',
    routes: vuetifyApp(
      { home: 'Graz', visited: ['Lille', 'Ghent'] },
      `<v-autocomplete label="Home city" :items="cities" v-model="model.home" />
      <v-select label="Visited" :items="cities" v-model="model.visited" multiple chips />`,
    ),
    task: fillAndSave({ 'Home city': 'Porto', Visited: ['Ghent', 'Lisbon'] }),
    effects: saved({ home: 'Porto', visited: ['Ghent', 'Lisbon'] }),
    async solve(page) {
      await page.locator('.v-autocomplete .v-field').click();
      await pick(page, 'Porto');
      await page.getByRole('listbox').waitFor({ state: 'hidden' });
      await page.locator('.v-select .v-field').click();
      for (const city of ['Lille', 'Lisbon']) await page.getByRole('option', { name: city }).click();
      await page.keyboard.press('Escape');
      await pressSave(page);
    },
  },
  {
    id: 'field/vuetify-slider-switch',
    about: 'A Vuetify slider keeps a hidden text input beside its thumb, and the switch is a transparent checkbox.',
    routes: vuetifyApp(
      { budget: 200, insured: true },
      `<v-slider label="Nightly budget" :min="50" :max="500" :step="25" thumb-label v-model="model.budget" />
      <v-switch label="Travel insurance" color="primary" v-model="model.insured" />`,
    ),
    task: fillAndSave({ 'Nightly budget': 275, 'Travel insurance': false }),
    effects: saved({ budget: 275, insured: false }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.getByRole('slider').press('ArrowRight');
      await clickText(page, 'Travel insurance');
      await pressSave(page);
    },
  },
  {
    id: 'field/naive-select',
    about: 'A Naive UI select and its options have no roles, and the label of its form item points at nothing.',
    routes: naiveApp(
      { home: 'Graz', window: false },
      `<n-form-item label="Home city">
        <n-select v-model:value="model.home" :options="cities.map((city) => ({ label: city, value: city }))" /></n-form-item>
      <n-form-item label="Seating"><n-checkbox v-model:checked="model.window">Window seat</n-checkbox></n-form-item>`,
    ),
    task: fillAndSave({ 'Home city': 'Porto', 'Window seat': true }),
    effects: saved({ home: 'Porto', window: true }),
    async solve(page) {
      await page.locator('.n-select').click();
      await clickText(page, 'Porto');
      await clickText(page, 'Window seat');
      await pressSave(page);
    },
  },
  {
    id: 'field/naive-date',
    about: 'A read-only Naive UI date picker is all divs, with four nameless arrows for months and years.',
    routes: naiveApp(
      { day: '2031-11-12' },
      `<n-form-item label="Departure">
        <n-date-picker v-model:formatted-value="model.day" value-format="yyyy-MM-dd" input-readonly /></n-form-item>`,
    ),
    task: fillAndSave({ Departure: '2032-01-20' }),
    effects: saved({ day: '2032-01-20' }),
    async solve(page) {
      await page.getByRole('textbox').click();
      for (let month = 0; month < 2; month++) await page.locator('.n-date-panel-month__next').click();
      await clickText(page, '20');
      await pressSave(page);
    },
  },
  {
    id: 'field/primereact-dropdown',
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
    id: 'field/primereact-multiselect',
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
    id: 'field/base-ui-select-number',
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
    id: 'field/ark-editable-segments',
    about: 'An Ark UI editable is plain text until it is pressed, and its segment group hides its radio buttons.',
    routes: reactApp({
      done: SAVED,
      css: `[data-part=item] { display: inline-block; padding: 4px 12px; border: 1px solid #888 }
        [data-part=item][data-state=checked] { color: #fff; background: #333 }`,
      source: `import { Editable } from '@ark-ui/react/editable';
      import { SegmentGroup } from '@ark-ui/react/segment-group';
      function App() {
        const [title, setTitle] = useState('Untitled board');
        const [access, setAccess] = useState('Private');
        return <><h1>Board</h1>
          <Editable.Root defaultValue={title} onValueCommit={({ value }) => setTitle(value)}>
            <Editable.Label>Title</Editable.Label><Editable.Area><Editable.Input /><Editable.Preview /></Editable.Area>
          </Editable.Root>
          <SegmentGroup.Root value={access} onValueChange={({ value }) => setAccess(value)}>
            <div><SegmentGroup.Label>Access</SegmentGroup.Label></div>{['Private', 'Team', 'Public'].map((name) =>
            <SegmentGroup.Item key={name} value={name}><SegmentGroup.ItemText>{name}</SegmentGroup.ItemText>
              <SegmentGroup.ItemControl /><SegmentGroup.ItemHiddenInput /></SegmentGroup.Item>)}</SegmentGroup.Root>
          <p><button onClick={() => save({ title, access })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ Title: 'Spring launch', Access: 'Team' }),
    effects: saved({ title: 'Spring launch', access: 'Team' }),
    async solve(page) {
      await clickText(page, 'Untitled board');
      await page.locator('input[data-part=input]').fill('Spring launch');
      await page.keyboard.press('Enter');
      await clickText(page, 'Team');
      await pressSave(page);
    },
  },
  {
    id: 'field/ionic-select-alert',
    about: 'An Ionic select opens an alert of radio buttons, and the choice counts only after its "OK".',
    routes: app({
      done: SAVED,
      themed: true,
      body: `<h1>Order</h1><ion-select label="Milk" value="Whole">${['Whole', 'Oat barista', 'Oat', 'Soy']
        .map((name) => `<ion-select-option value="${name}">${name}</ion-select-option>`)
        .join('')}</ion-select>
        <p><ion-toggle>Extra shot</ion-toggle></p><ion-button>Save</ion-button>`,
      source: `import '@ionic/core/css/core.css';
        import { initialize } from '@ionic/core/components';
        ${['alert', 'button', 'select', 'select-option', 'toggle']
          .map(
            (name, index) =>
              `import { defineCustomElement as d${index} } from '@ionic/core/components/ion-${name}.js';`,
          )
          .join('')}
        initialize();
        for (const define of [d0, d1, d2, d3, d4]) define();
        $('ion-button').onclick = () => save({ milk: $('ion-select').value, shot: $('ion-toggle').checked });`,
    }),
    task: fillAndSave({ Milk: 'Oat', 'Extra shot': true }),
    effects: saved({ milk: 'Oat', shot: true }),
    async solve(page) {
      await page.locator('ion-select').click();
      await page.getByRole('radio', { name: 'Oat', exact: true }).click();
      await press(page, 'OK');
      await page.locator('ion-toggle').click();
      await pressSave(page);
    },
  },
  {
    id: 'field/downshift-missing-option',
    about: 'The city is not offered; Downshift keeps the typed text, and on blur takes the highlighted look-alike.',
    routes: reactApp({
      done: SAVED,
      css: `${POPUP} [aria-selected=true] { background: #dbeafe }`,
      source: `import { useCombobox } from 'downshift';
      const CITIES = ${JSON.stringify(CITIES.filter((city) => city !== 'Porto'))};
      function App() {
        const [items, setItems] = useState(CITIES);
        const box = useCombobox({
          items, defaultHighlightedIndex: 0,
          onInputValueChange: ({ inputValue }) => setItems(CITIES.filter((city) => city.includes(inputValue))),
        });
        const isShown = box.isOpen && items.length > 0;
        return <><h1>Shipping</h1><label {...box.getLabelProps()}>Destination</label><input {...box.getInputProps()} />
          <ul className="popup" hidden={!isShown} {...box.getMenuProps()}>{isShown && items.map((item, index) =>
            <li key={item} {...box.getItemProps({ item, index })}>{item}</li>)}</ul>
          <p><button disabled={!box.selectedItem} onClick={() => save({ city: box.selectedItem })}>Save</button></p></>;
      }`,
    }),
    task: { ...fillAndSave({ Destination: 'Porto' }), patience: 3 },
    ...BLOCKED,
    solve: stops(async (page) => {
      await page.getByRole('combobox').pressSequentially('Porto');
      await page.getByRole('option', { name: 'Porto Alegre' }).waitFor();
    }),
  },
  {
    id: 'field/slim-select-groups',
    about:
      'Slim Select hides the labelled select, keeps its closed list in the body, and heads groups with like names.',
    routes: app({
      done: SAVED,
      css: '.ss-main { max-width: 360px }',
      body: `<h1>Stock alert</h1><label for="goods">Goods</label><select id="goods" multiple>
        <optgroup label="Tea"><option>Green tea</option><option selected>Black tea</option></optgroup>
        <optgroup label="Coffee"><option>Coffee filters</option><option>Coffee</option></optgroup></select>
        <p><button id="save">Save</button></p>`,
      source: `import SlimSelect from 'slim-select';
        import 'slim-select/styles';
        const goods = new SlimSelect({ select: '#goods' });
        $('#save').onclick = () => save({ goods: goods.getSelected().toSorted() });`,
    }),
    task: fillAndSave({ Goods: ['Coffee', 'Green tea'] }),
    effects: saved({ goods: ['Coffee', 'Green tea'] }),
    async solve(page) {
      await page.locator('.ss-value-delete').click();
      for (const name of ['Coffee', 'Green tea']) {
        await page.locator('.ss-main[aria-expanded=false]').click();
        await clickText(page.locator('.ss-option'), name);
      }
      await pressSave(page);
    },
  },
  {
    id: 'field/awesomplete-free-text',
    about:
      'Awesomplete only suggests: the wanted title is not on its list, and its first suggestion covers the button.',
    routes: app({
      done: SAVED,
      body: `<h1>Your badge</h1><label for="job">Job title</label><input id="job" size="30"
        data-list="Gardener in chief, Landscape gardener, Market gardener"><div><button>Save</button></div>`,
      source: `import Awesomplete from 'awesomplete';
        import 'awesomplete/awesomplete.css';
        new Awesomplete($('#job'), { autoFirst: true });
        $('button').onclick = () => save({ job: $('#job').value });`,
    }),
    // A `fill` alone asks for an option. The key after it says that the typed text is to stand.
    task: {
      steps: [{ fill: 'Job title', value: 'Gardener' }, { press: 'Escape' }, { click: 'Save' }],
      expect: { text: SAVED },
    },
    effects: saved({ job: 'Gardener' }),
    async solve(page) {
      await page.locator('#job').fill('Gardener');
      await page.keyboard.press('Escape');
      await pressSave(page);
    },
  },
];
