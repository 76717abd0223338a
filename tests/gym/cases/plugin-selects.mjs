// Selects and autocompletes that are plugged into plain markup, most of them with little ARIA or none.
import {
  BLOCKED,
  clickText,
  fillAndSave,
  lookup,
  modelApp,
  pick,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { stops } from '../kit.mjs';

const CITIES = ['Porto Alegre', 'Portsmouth', 'Porto', 'Lisbon', 'Lille', 'Graz', 'Ghent'];
const LIST = JSON.stringify(CITIES);
const OPTIONS = CITIES.map((city) => `<option>${city}</option>`).join('');
const TICKED = OPTIONS.replace('<option>Lille', '<option selected>Lille');
const SELECTS = `<p><label for="home">Home city</label><br><select id="home" style="width: 300px"><option value="">Choose</option>${OPTIONS}</select></p>
  <p><label for="visited">Visited</label><br><select id="visited" multiple style="width: 300px">${TICKED}</select></p>`;
const SAVE_SELECTS = `$('#save').onclick = () => save({ home: $('#home').value, visited: jQuery('#visited').val().sort() });`;
const BOTH = {
  task: fillAndSave({ 'Home city': 'Porto', Visited: ['Graz', 'Ghent'] }),
  effects: saved({ home: 'Porto', visited: ['Ghent', 'Graz'] }),
};
const HOME = { task: fillAndSave({ 'Home city': 'Porto' }), effects: saved({ home: 'Porto' }) };
const HOME_INPUT = '<label for="home">Home city</label><br><input id="home">';
const SEARCH = lookup(400, (query) =>
  CITIES.filter((city) => city.toLowerCase().startsWith(query.get('q').toLowerCase())),
);
const FETCH = `const search = async (text) => (await fetch('/cities?q=' + encodeURIComponent(text))).json();`;

const clickLine = (page, css, text) =>
  page
    .locator(`${css}:visible`)
    .filter({ hasText: new RegExp(`^\\s*${text}\\s*$`) })
    .click();

const typeAndPick = (css) => async (page) => {
  await page.locator('#home').pressSequentially('Porto');
  await clickLine(page, css, 'Porto');
  await pressSave(page);
};

const virtualSelect = (label, options) =>
  modelApp({
    body: `<p id="caption">${label}</p><div id="select"></div>`,
    source: `import 'virtual-select-plugin/dist/virtual-select.min.css';
    require('virtual-select-plugin/dist/virtual-select.min.js');
    VirtualSelect.init({ ele: '#select', ariaLabelledby: 'caption', ${options} });
    $('#save').onclick = () => save({ value: [$('#select').value].flat().sort() });`,
  });

export default [
  {
    id: 'plugin/chosen',
    about: 'Chosen hides its selects, and draws them with no roles.',
    routes: modelApp({
      body: SELECTS,
      source: `import 'chosen-js/chosen.css'; require('chosen-js'); jQuery('select').chosen(); ${SAVE_SELECTS}`,
    }),
    ...BOTH,
    async solve(page) {
      await page.locator('#home_chosen').click();
      await clickLine(page, '#home_chosen li', 'Porto');
      await page.locator('.search-choice-close').click();
      for (const city of ['Graz', 'Ghent']) {
        await page.locator('#visited_chosen input').click();
        await clickLine(page, '#visited_chosen .active-result', city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'plugin/selectize',
    about: 'The chips of Selectize have no cross, and its list stays open over the button.',
    routes: modelApp({
      body: SELECTS,
      source: `import '@selectize/selectize/dist/css/selectize.default.css'; require('@selectize/selectize');
      jQuery('select').selectize(); ${SAVE_SELECTS}`,
    }),
    ...BOTH,
    async solve(page) {
      await page.locator('#home-selectized').click();
      await clickLine(page, '.option', 'Porto');
      await page.locator('#visited-selectized').click();
      await page.keyboard.press('Backspace');
      for (const city of ['Graz', 'Ghent']) await clickLine(page, '.option', city);
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/nice-select',
    about: 'The native select is kept, with no size, beside a box with no roles.',
    routes: modelApp({
      body: `<label for="home">Home city</label><div style="display: flow-root"><select id="home"><option value="">Choose</option>${OPTIONS}</select></div>`,
      source: `import 'nice-select2/dist/css/nice-select2.css'; import NiceSelect from 'nice-select2/src/js/nice-select2.js';
      new NiceSelect($('#home'), { searchable: true });
      $('#home').onchange = () => { model.home = $('#home').value; };`,
    }),
    ...HOME,
    async solve(page) {
      await page.locator('.nice-select').click();
      await clickLine(page, 'li', 'Porto');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/virtual-select-far-option',
    about: 'One of 400 options, with no search box; only those in view are drawn.',
    routes: virtualSelect('Room', `options: Array.from({ length: 400 }, (_, at) => 'Room ' + (at + 101))`),
    task: fillAndSave({ Room: 'Room 233' }),
    effects: saved({ value: ['Room 233'] }),
    async solve(page) {
      await page.getByRole('combobox').click();
      await page.locator('.vscomp-options-container').evaluate((list) => list.scrollTo(0, 131 * 40));
      await pick(page, 'Room 233');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/virtual-select-several',
    about: 'The list has a box that ticks all, and one city is ticked at first.',
    routes: virtualSelect('Visited', `options: ${LIST}, multiple: true, selectedValue: ['Lille']`),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ value: ['Ghent', 'Graz'] }),
    async solve(page) {
      await page.getByRole('combobox').click();
      for (const city of ['Lille', 'Graz', 'Ghent']) await clickLine(page, '[role=option]', city);
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/multiple-select',
    about: 'A button opens a list of radio buttons or tick boxes, and sums up what is ticked.',
    routes: modelApp({
      body: SELECTS,
      source: `import 'multiple-select-vanilla/dist/styles/css/multiple-select.css'; import { multipleSelect } from 'multiple-select-vanilla';
      multipleSelect('select', { minimumCountSelected: 1 }); ${SAVE_SELECTS}`,
    }),
    ...BOTH,
    async solve(page) {
      await page.locator('.ms-choice').first().click();
      await clickLine(page, 'li', 'Porto');
      await page.locator('.ms-choice').last().click();
      for (const city of ['Lille', 'Graz', 'Ghent']) await clickLine(page, 'li', city);
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/tree-select',
    about: 'The options are leaves of a tree whose branches are closed.',
    routes: modelApp({
      body: '<p>Visited</p><div id="tree"></div>',
      source: `import 'treeselectjs/dist/treeselectjs.css'; import Treeselect from 'treeselectjs';
      const branch = (name, leaves) => ({ name, value: name, children: leaves.map((leaf) => ({ name: leaf, value: leaf, children: [] })) });
      new Treeselect({ parentHtmlContainer: $('#tree'), inputCallback: (value) => { model.visited = value; },
        options: [branch('Austria', ['Graz', 'Linz']), branch('Belgium', ['Ghent', 'Bruges'])] });`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.locator('.treeselect-input__edit').fill(city);
        await page.locator(`.treeselect-list__item[title=${city}]`).click();
      }
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/vueform-tags',
    about: 'A chosen tag leaves the list, and a hidden sentence repeats the choice.',
    routes: modelApp({
      body: '<label for="visited">Visited</label><div id="app"></div>',
      source: `import '@vueform/multiselect/themes/default.css'; import Multiselect from '@vueform/multiselect'; import { createApp, h, ref } from 'vue';
      const chosen = ref(['Lille']);
      createApp(() => h(Multiselect, { id: 'visited', mode: 'tags', searchable: true, options: ${LIST}, modelValue: chosen.value,
        'onUpdate:modelValue': (value) => { model.visited = [...(chosen.value = value)]; } })).mount('#app');`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      await page.locator('.multiselect-tag-remove').click();
      for (const city of ['Graz', 'Ghent']) {
        await page.locator('#visited').fill(city);
        await clickLine(page, 'li', city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'plugin/tags-beside-their-input',
    about: 'Each tag is a button that removes it, in a list apart from the input, and a new one is offered as "Add …".',
    routes: reactApp({
      done: SAVED,
      css: '.react-tags__list { display: flex; gap: 8px; padding: 0; list-style: none } .react-tags__listbox { position: absolute; background: #fff; border: 1px solid }',
      source: `import { ReactTags } from 'react-tag-autocomplete';
      const tag = (label) => ({ label, value: label });
      function App() {
        const [tags, setTags] = useState([tag('Lille')]);
        return <><h1>Travel profile</h1><ReactTags labelText="Visited" allowNew selected={tags} suggestions={${LIST}.map(tag)}
          onAdd={(added) => setTags([...tags, added])} onDelete={(at) => setTags(tags.toSpliced(at, 1))} />
          <p><button onClick={() => save({ visited: tags.map((it) => it.label) })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Turin'] }),
    effects: saved({ visited: ['Graz', 'Turin'] }),
    async solve(page) {
      await clickText(page, 'Lille');
      for (const city of ['Graz', 'Turin']) {
        await page.getByRole('combobox').fill(city);
        await page.getByRole('option').first().click();
      }
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/autocomplete-js',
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
    id: 'plugin/typeahead-with-hint',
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
    id: 'plugin/devbridge-slow-suggestions',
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
  {
    id: 'plugin/chosen-disabled-option',
    about: 'The option is listed, and greyed out by a class alone.',
    routes: modelApp({
      body: SELECTS.replace('<option>Porto<', '<option disabled>Porto<'),
      source: `import 'chosen-js/chosen.css'; require('chosen-js'); jQuery('select').chosen(); ${SAVE_SELECTS}`,
    }),
    task: HOME.task,
    ...BLOCKED,
    solve: stops((page) => page.locator('#home_chosen').click()),
  },
];
