// Inputs with suggestions, from libraries. Each page sends the library's own model.
import {
  app,
  BLOCKED,
  fillAndSave,
  finish,
  jqueryUiApp,
  lookup,
  modelApp,
  pick,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { antd, reactForm, SAVE_JSX } from '../../parts/forms.mjs';
import { clickLine, pressKeys, thenSave } from '../../parts/moves.mjs';
import { CITIES, HOME, matching, numbered } from '../../parts/options.mjs';
import { POPUP } from '../../parts/snippets.mjs';

const STATIONS = numbered('label', ['Newport Pagnell', 'Newport Road', 'Newport', 'Newquay', 'Newton Abbot']);
const HOME_INPUT = '<label for="home">Home city</label><br><input id="home">';

const SEARCH = lookup(400, (query) =>
  CITIES.filter((city) => city.toLowerCase().startsWith(query.get('q').toLowerCase())),
);

const FETCH = `const search = async (text) => (await fetch('/cities?q=' + encodeURIComponent(text))).json();`;

const typeAndPick = (css) => async (page) => {
  await page.locator('#home').pressSequentially('Porto');
  await clickLine(page, css, 'Porto');
  await pressSave(page);
};

export default [
  {
    id: 'autocomplete/jquery-ui-autocomplete',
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
    id: 'autocomplete/downshift-missing-option',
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
    id: 'autocomplete/awesomplete-free-text',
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
  {
    id: 'autocomplete/antd-autocomplete-slider',
    about:
      "An Ant Design AutoComplete keeps free text beside longer suggestions, and the Slider's label points at nothing.",
    routes: antd(
      'AutoComplete, Slider',
      { hours: 10 },
      `<Form layout="vertical" initialValues={state} onValuesChange={set}>
      <Form.Item label="Job title" name="job"><AutoComplete options={[{ value: 'Baker, night shift' }, { value: 'Bakery manager' }]} /></Form.Item>
      <Form.Item label="Hours" name="hours"><Slider max={40} step={2} /></Form.Item></Form>${SAVE_JSX}`,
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
      await pressKeys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'autocomplete/react-select-async-creatable',
    about: 'While react-select waits for the server it offers to create the typed name, which exists already.',
    routes: {
      ...reactForm(
        reactApp,
        `import Select from 'react-select/async-creatable';`,
        {},
        `<label htmlFor="client">Client</label>
        <Select inputId="client" allowCreateWhileLoading createOptionPosition="first" onChange={({ value }) => set({ client: value })}
          loadOptions={async (text) => (await fetch('/clients?q=' + encodeURIComponent(text))).json()} />${SAVE_JSX}`,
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
    id: 'autocomplete/autocomplete-js',
    about: 'Suggestions are fetched after a pause, and only a picked one counts.',
    routes: {
      ...modelApp({
        body: HOME_INPUT,
        source: `import '@tarekraafat/autocomplete.js/dist/css/autoComplete.02.css'; import Complete from '@tarekraafat/autocomplete.js'; ${FETCH}
        new Complete({ selector: '#home', debounce: 300, data: { src: search }, resultItem: { highlight: true } });
        $('#home').addEventListener('selection', ({ detail }) => { model.home = $('#home').value = detail.selection.value; });`,
      }),
      '/cities': SEARCH,
    },
    ...HOME,
    solve: typeAndPick('li'),
  },
  {
    id: 'autocomplete/typeahead-with-hint',
    about: 'A second input lies under the first, and shows the rest of the first suggestion.',
    routes: {
      ...modelApp({
        body: HOME_INPUT,
        css: '.tt-menu { width: 200px; border: 1px solid; background: #fff } .tt-hint { color: #999 }',
        source: `require('corejs-typeahead/dist/typeahead.jquery.js'); ${FETCH}
        jQuery('#home').typeahead({ highlight: true }, { limit: 20, source: (text, _, later) => search(text).then(later) })
          .on('typeahead:select', (_, city) => { model.home = city; });`,
      }),
      '/cities': SEARCH,
    },
    ...HOME,
    solve: typeAndPick('.tt-suggestion'),
  },
  {
    id: 'autocomplete/devbridge-slow-suggestions',
    about: 'The list has no roles and no pointer, and is asked for 0.7 s after the last key.',
    routes: {
      ...modelApp({
        body: HOME_INPUT,
        css: '.autocomplete-suggestions { border: 1px solid; background: #fff }',
        source: `require('devbridge-autocomplete'); ${FETCH}
        jQuery('#home').autocomplete({ deferRequestBy: 700, triggerSelectOnValidInput: false, onSelect: ({ value }) => { model.home = value; },
          lookup: async (text, done) => done({ suggestions: (await search(text)).map((value) => ({ value })) }) });`,
      }),
      '/cities': SEARCH,
    },
    ...HOME,
    solve: typeAndPick('.autocomplete-suggestion'),
  },
];
