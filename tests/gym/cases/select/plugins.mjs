// Selects that are plugged into plain markup, most of them with little ARIA or none.
import {
  app,
  BLOCKED,
  clickText,
  fillAndSave,
  finish,
  lookup,
  modelApp,
  pick,
  pressSave,
  SAVED,
  saved,
} from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { clickLine } from '../../parts/moves.mjs';
import { CITIES, CITIES_JSON, HOME, matching, numbered } from '../../parts/options.mjs';

const options = (names, chosen = []) =>
  names
    .map((name, index) => `<option value="${index + 1}"${chosen.includes(name) ? ' selected' : ''}>${name}</option>`)
    .join('');

const CLIENTS = numbered('text', ['Harbour Foods Holdings', 'Harbour Foods', 'Harbour Freight', 'Hill Farm Dairy']);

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

const OPTIONS = CITIES.map((city) => `<option>${city}</option>`).join('');
const TICKED = OPTIONS.replace('<option>Lille', '<option selected>Lille');

const SELECTS = `<p><label for="home">Home city</label><br><select id="home" style="width: 300px"><option value="">Choose</option>${OPTIONS}</select></p>
  <p><label for="visited">Visited</label><br><select id="visited" multiple style="width: 300px">${TICKED}</select></p>`;

const SAVE_SELECTS = `$('#save').onclick = () => save({ home: $('#home').value, visited: jQuery('#visited').val().sort() });`;

const BOTH = {
  task: fillAndSave({ 'Home city': 'Porto', Visited: ['Graz', 'Ghent'] }),
  effects: saved({ home: 'Porto', visited: ['Ghent', 'Graz'] }),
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
    id: 'select/select2-remote',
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
    id: 'select/choices-multi',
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
    id: 'select/choices-missing-option',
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
    id: 'select/tom-select-create',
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
    id: 'select/slim-select-groups',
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
    id: 'select/chosen',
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
    id: 'select/selectize',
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
    id: 'select/nice-select',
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
    id: 'select/virtual-select-far-option',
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
    id: 'select/virtual-select-several',
    about: 'The list has a box that ticks all, and one city is ticked at first.',
    routes: virtualSelect('Visited', `options: ${CITIES_JSON}, multiple: true, selectedValue: ['Lille']`),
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
    id: 'select/multiple-select',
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
    id: 'select/chosen-disabled-option',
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
