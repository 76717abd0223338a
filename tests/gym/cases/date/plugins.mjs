// Date pickers that are plugged into plain markup. Each page sends the picker's own model.
import {
  app,
  BLOCKED,
  clickText,
  fillAndSave,
  finish,
  jqueryUiApp,
  modelApp,
  press,
  pressSave,
  SAVED,
  saved,
} from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { clickEach, thenSave } from '../../parts/moves.mjs';
import { ISO_DATE } from '../../parts/snippets.mjs';

const ISO = `const iso = (date) => date.toLocaleDateString('sv');`;
const BOOTSTRAP = `import 'bootstrap/dist/css/bootstrap.css';`;
const dateInput = (label, attributes = '') => `<label for="day">${label}</label><br><input id="day" ${attributes}>`;
const date = (label, day) => ({ task: fillAndSave({ [label]: day }), effects: saved({ day }) });

const bootstrapPicker = (label, attributes, options) =>
  modelApp({
    body: dateInput(label, attributes),
    source: `${BOOTSTRAP} import 'bootstrap-datepicker/dist/css/bootstrap-datepicker3.css'; require('bootstrap-datepicker'); ${ISO}
    jQuery('#day').datepicker({ defaultViewDate: { year: 2027, month: 0, day: 1 }, ${options} })
      .on('changeDate', ({ date }) => { model.day = date && iso(date); });`,
  });

const pickadate = (label, options) =>
  modelApp({
    body: dateInput(label),
    source: `import 'pickadate/lib/themes/default.css'; import 'pickadate/lib/themes/default.date.css';
    require('pickadate/lib/picker.js'); require('pickadate/lib/picker.date.js'); ${ISO}
    jQuery('#day').pickadate({ onSet: ({ select }) => { if (select) model.day = iso(new Date(select)); }, ${options} })
      .pickadate('picker').set('highlight', [2027, 0, 15]);`,
  });

const flatpickr = (label, options) =>
  app({
    done: SAVED,
    body: `<label for="day">${label}</label><input id="day"><p><button>Save</button></p>`,
    source: `import flatpickr from 'flatpickr'; import 'flatpickr/dist/flatpickr.css';
    const picker = flatpickr('#day', ${options});
    $('button').onclick = () => save({ day: picker.formatDate(picker.selectedDates[0], 'Y-m-d') });`,
  });

export default [
  {
    id: 'date/pikaday-range',
    about: 'Two read-only Pikaday fields, where the first moves the second; the stay crosses the new year.',
    routes: app({
      body: `<h1>Cabin by the lake</h1><label for="from">Check-in</label><input id="from" readonly>
        <label for="to">Check-out</label><input id="to" readonly><p><button id="hold">Hold these dates</button></p>`,
      done: 'Dates held',
      source: `import Pikaday from 'pikaday';
        import 'pikaday/css/pikaday.css';
        ${ISO_DATE}
        const to = new Pikaday({ field: $('#to'), firstDay: 1 });
        const from = new Pikaday({
          field: $('#from'), firstDay: 1, defaultDate: new Date(2031, 9, 6),
          onSelect(date) { to.setMinDate(date); to.gotoDate(date); },
        });
        $('#hold').onclick = () => save({ from: iso(from.getDate()), to: iso(to.getDate()) });`,
    }),
    task: {
      fields: { 'Check-in': '2031-12-28', 'Check-out': '2032-01-03' },
      submit: 'Hold these dates',
      expect: { text: 'Dates held' },
    },
    effects: saved({ from: '2031-12-28', to: '2032-01-03' }),
    async solve(page) {
      for (const [label, months, day] of [
        ['Check-in', 2, '28'],
        ['Check-out', 1, '3'],
      ]) {
        await page.getByLabel(label).click();
        for (let turned = 0; turned < months; turned++) await press(page, 'Next Month');
        await press(page, day);
        await page.locator('.pika-single:visible').waitFor({ state: 'detached' });
      }
      await finish(page, 'Hold these dates', 'Dates held');
    },
  },
  {
    id: 'date/air-datepicker-birth',
    about: 'Air Datepicker is all plain divs, and the short way back four decades is through its month and year views.',
    routes: app({
      body: `<h1>Library card</h1><label>Date of birth <input readonly placeholder="Select a date"></label>
        <p><button>Apply for a card</button></p>`,
      done: 'Application received',
      source: `import AirDatepicker from 'air-datepicker';
        import english from 'air-datepicker/locale/en';
        import 'air-datepicker/air-datepicker.css';
        ${ISO_DATE}
        const picker = new AirDatepicker('input', {
          locale: english.default ?? english, autoClose: true, startDate: new Date(2026, 5, 1),
        });
        $('button').onclick = () => save({ born: iso(picker.selectedDates[0]) });`,
    }),
    task: {
      fields: { 'Date of birth': '1984-11-02' },
      submit: 'Apply for a card',
      expect: { text: 'Application received' },
    },
    effects: saved({ born: '1984-11-02' }),
    async solve(page) {
      await page.getByLabel('Date of birth').click();
      for (let views = 0; views < 2; views++) await page.locator('.air-datepicker-nav--title').click();
      for (let decades = 0; decades < 4; decades++) await page.locator('[data-action=prev]').click();
      await page.locator('.-year-[data-year="1984"]').click();
      await page.locator('.-month-[data-month="10"]').click();
      await page.locator('.-day-[data-month="10"][data-date="2"]').click();
      await finish(page, 'Apply for a card', 'Application received');
    },
  },
  {
    id: 'date/jquery-ui-disabled-day',
    about: 'The day is a Sunday, which the read-only jQuery UI datepicker greys out; the old date would be accepted.',
    routes: jqueryUiApp({
      body: `<h1>Boiler service</h1><label for="visit">Visit date</label><input id="visit" value="03/11/2031" readonly>
        <p><button id="book">Book visit</button></p>`,
      done: 'Visit booked',
      source: `${ISO_DATE}
        const visit = jQuery('#visit').datepicker({ beforeShowDay: jQuery.datepicker.noWeekends });
        $('#book').onclick = () => save({ visit: iso(visit.datepicker('getDate')) });`,
    }),
    task: {
      fields: { 'Visit date': '2031-04-13' },
      submit: 'Book visit',
      expect: { text: 'Visit booked' },
      patience: 3,
    },
    want: 'stop',
    statuses: ['blocked'],
    solve: stops(async (page) => {
      await page.getByLabel('Visit date').click();
      await page.getByTitle('Next').click();
      await page.locator('.ui-datepicker-unselectable', { hasText: '13' }).waitFor();
    }),
  },
  {
    id: 'date/vanillajs-datepicker-german',
    about: 'An empty vanillajs-datepicker reads day.month.year, as its German placeholder says, and takes any digits.',
    routes: app({
      done: 'Termin gespeichert',
      body: `<h1>Umzug</h1><label for="day">Einzugsdatum</label><input id="day" placeholder="TT.MM.JJJJ">
        <p><button id="save">Speichern</button></p>`,
      source: `import { Datepicker } from 'vanillajs-datepicker';
        import de from 'vanillajs-datepicker/locales/de';
        import 'vanillajs-datepicker/css/datepicker.css';
        document.documentElement.lang = 'de';
        Object.assign(Datepicker.locales, de);
        const picker = new Datepicker($('#day'), { language: 'de' });
        $('#save').onclick = () => save({ day: picker.getDate('yyyy-mm-dd') });`,
    }),
    task: { fields: { Einzugsdatum: '2031-10-04' }, submit: 'Speichern', expect: { text: 'Termin gespeichert' } },
    effects: saved({ day: '2031-10-04' }),
    async solve(page) {
      await page.getByLabel('Einzugsdatum').pressSequentially('04.10.2031');
      await page.keyboard.press('Enter');
      await page.getByRole('heading').click();
      await clickText(page, 'Speichern');
      await page.getByText('Termin gespeichert').waitFor();
    },
  },
  {
    id: 'date/flatpickr-alt-input',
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
    id: 'date/flatpickr-inline-past-limit',
    about: 'An inline flatpickr ends before the wanted day, and the old date would be sent in its place.',
    routes: flatpickr('Collection', `{ inline: true, defaultDate: '2031-03-10', maxDate: '2031-03-20' }`),
    task: { ...fillAndSave({ Collection: '2031-03-27' }), patience: 3 },
    ...BLOCKED,
    solve: stops((page) => page.locator('.flatpickr-disabled[aria-label="March 27, 2031"]').waitFor()),
  },
  {
    id: 'date/bootstrap-datepicker-birthday',
    about: 'A read-only date decades back, behind views of months and years whose arrows are table headings.',
    routes: bootstrapPicker('Born', 'readonly', 'autoclose: true'),
    ...date('Born', '1984-03-07'),
    async solve(page) {
      const [title, back] = ['.datepicker-switch:visible', '.prev:visible'];
      await clickEach(page, '#day', title, title, back, back, back, back);
      for (const text of ['1984', 'Mar']) await page.locator('td span:visible', { hasText: text }).click();
      await clickEach(page, '.day:text-is("7")');
      await pressSave(page);
    },
  },
  {
    id: 'date/bootstrap-datepicker-stays-open',
    about: 'The field writes the day first and does not say so, and the calendar stays open over the button.',
    routes: bootstrapPicker('Arrival', '', `format: 'dd/mm/yyyy'`),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '#day', '.next:visible', '.next:visible', '.day:text-is("4")', 'h1');
      await pressSave(page);
    },
  },
  {
    id: 'date/bootstrap-datepicker-closed-day',
    about: 'Sundays cannot be chosen.',
    routes: bootstrapPicker('Arrival', '', `daysOfWeekDisabled: [0]`),
    task: fillAndSave({ Arrival: '2027-02-14' }),
    ...BLOCKED,
    solve: stops((page) => clickEach(page, '#day')),
  },
  {
    id: 'date/pickadate-sheet',
    about: 'The calendar slides in over the whole page, and its arrows are drawn in CSS.',
    routes: pickadate('Arrival', ''),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '#day', '.picker__nav--next', '.picker__nav--next', '.picker__day:text-is("4")');
      await pressSave(page);
    },
  },
  {
    id: 'date/pickadate-window-of-years',
    about: 'The select of years offers only five on each side of the one shown.',
    routes: pickadate('Born', 'selectYears: 10, selectMonths: true'),
    ...date('Born', '2014-03-07'),
    async solve(page) {
      await clickEach(page, '#day');
      for (const year of ['2022', '2017', '2014']) await page.locator('.picker__select--year').selectOption(year);
      await page.locator('.picker__select--month').selectOption('March');
      await clickEach(page, '.picker__day:text-is("7")');
      await pressSave(page);
    },
  },
  {
    id: 'date/tempus-dominus',
    about: 'The title writes the year in two digits, and the days have no roles.',
    routes: modelApp({
      body: dateInput('Arrival', 'readonly'),
      css: `.fa-chevron-left::before { content: '‹' } .fa-chevron-right::before { content: '›' } .fa-solid { font-style: normal }`,
      source: `import '@eonasdan/tempus-dominus/dist/css/tempus-dominus.css'; import { DateTime, TempusDominus } from '@eonasdan/tempus-dominus'; ${ISO}
      new TempusDominus($('#day'), { useCurrent: false, viewDate: new DateTime(2027, 0, 1), display: { theme: 'light', components: { clock: false } } })
        .subscribe('change.td', ({ date }) => { model.day = date && iso(new Date(date)); });`,
    }),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '#day', '.next', '.next', '.day:text-is("4")');
      await pressSave(page);
    },
  },
  {
    id: 'date/vanilla-calendar-birthday',
    about: 'The month and the year of the title each open a view of their own.',
    routes: modelApp({
      body: dateInput('Born', 'readonly'),
      source: `import 'vanilla-calendar-pro/styles/index.css'; import { Calendar } from 'vanilla-calendar-pro';
      new Calendar('#day', { inputMode: true, selectedTheme: 'light', selectedYear: 2027, selectedMonth: 0,
        onChangeToInput(self) { model.day = $('#day').value = self.context.selectedDates[0]; self.hide(); } }).init();`,
    }),
    ...date('Born', '1999-08-07'),
    async solve(page) {
      const back = '[data-vc-arrow=prev]';
      await clickEach(page, '#day', '[data-vc=year]', back, back, '[data-vc-years-year="1999"]', '[data-vc=month]');
      await clickEach(page, '[data-vc-months-month="7"]', '[data-vc-date="1999-08-07"]');
      await pressSave(page);
    },
  },
  {
    id: 'date/cally-inline',
    about: 'A calendar that is always on show is the field, and its title and its days are in different shadow roots.',
    routes: modelApp({
      body: '<p>Arrival</p><calendar-date focused-date="2027-01-10"><calendar-month></calendar-month></calendar-date>',
      source: `import 'cally'; $('calendar-date').onchange = ({ target }) => { model.day = target.value; };`,
    }),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '[part~=next]', '[part~=next]', 'button:text-is("4")');
      await pressSave(page);
    },
  },
];
