// Date pickers, sliders, masks and editors that are plugged into plain markup.
import { BLOCKED, clickText, fillAndSave, modelApp, pressSave, reactApp, SAVED, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

const ISO = `const iso = (date) => date.toLocaleDateString('sv');`;
const BOOTSTRAP = `import 'bootstrap/dist/css/bootstrap.css';`;
const dateInput = (label, attributes = '') => `<label for="day">${label}</label><br><input id="day" ${attributes}>`;
const date = (label, day) => ({ task: fillAndSave({ [label]: day }), effects: saved({ day }) });

async function clickEach(page, ...selectors) {
  for (const selector of selectors) await page.locator(selector).first().click();
}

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

export default [
  {
    id: 'plugin/bootstrap-datepicker-birthday',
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
    id: 'plugin/bootstrap-datepicker-stays-open',
    about: 'The field writes the day first and does not say so, and the calendar stays open over the button.',
    routes: bootstrapPicker('Arrival', '', `format: 'dd/mm/yyyy'`),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '#day', '.next:visible', '.next:visible', '.day:text-is("4")', 'h1');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/bootstrap-datepicker-closed-day',
    about: 'Sundays cannot be chosen.',
    routes: bootstrapPicker('Arrival', '', `daysOfWeekDisabled: [0]`),
    task: fillAndSave({ Arrival: '2027-02-14' }),
    ...BLOCKED,
    solve: stops((page) => clickEach(page, '#day')),
  },
  {
    id: 'plugin/pickadate-sheet',
    about: 'The calendar slides in over the whole page, and its arrows are drawn in CSS.',
    routes: pickadate('Arrival', ''),
    ...date('Arrival', '2027-03-04'),
    async solve(page) {
      await clickEach(page, '#day', '.picker__nav--next', '.picker__nav--next', '.picker__day:text-is("4")');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/pickadate-window-of-years',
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
    id: 'plugin/tempus-dominus',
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
    id: 'plugin/vanilla-calendar-birthday',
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
    id: 'plugin/cally-inline',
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
  {
    id: 'plugin/ion-range-slider',
    about: 'A slider with no role shows its ends and its value as text, and hides its input.',
    routes: modelApp({
      body: '<label for="budget">Budget</label><input id="budget">',
      source: `import 'ion-rangeslider/css/ion.rangeSlider.css'; require('ion-rangeslider');
      jQuery('#budget').ionRangeSlider({ min: 100, max: 1000, from: 200, step: 50, prefix: '$' });
      $('#save').onclick = () => save({ budget: +$('#budget').value });`,
    }),
    task: fillAndSave({ Budget: 550 }),
    effects: saved({ budget: 550 }),
    async solve(page) {
      await clickEach(page, '.irs-line');
      await page.getByText('$550').waitFor();
      await pressSave(page);
    },
  },
  {
    id: 'plugin/react-range-and-switch',
    about: 'A slider in quarters whose own name is a stock phrase, and a switch whose input is hidden.',
    routes: reactApp({
      done: SAVED,
      source: `import { Range } from 'react-range'; import Switch from 'react-switch';
      function App() {
        const [[hours], setHours] = useState([1]), [alerts, setAlerts] = useState(false);
        return <><p>Hours</p><Range step={0.25} min={0} max={8} values={[hours]} onChange={setHours}
          renderTrack={({ props, children }) => <div {...props} style={{ ...props.style, height: 6, background: '#ccc' }}>{children}</div>}
          renderThumb={({ props }) => <div {...props} key={props.key} style={{ ...props.style, width: 20, height: 20, background: '#333' }} />} />
          <p><label><span>Alerts</span><Switch checked={alerts} onChange={setAlerts} /></label></p>
          <button onClick={() => save({ hours, alerts })}>Save</button></>;
      }`,
    }),
    task: fillAndSave({ Hours: 2.75, Alerts: true }),
    effects: saved({ hours: 2.75, alerts: true }),
    async solve(page) {
      for (let step = 0; step < 7; step++) await page.getByRole('slider').press('ArrowRight');
      await clickText(page, 'Alerts');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/stars-over-select',
    about: 'Stars stand for a select whose options are words, and the value is a number of stars.',
    routes: modelApp({
      body: `<label for="stars">Rating</label><select id="stars"><option value="">Rate it</option>
      ${['Awful', 'Poor', 'Fair', 'Good', 'Superb'].map((word, at) => `<option value="${at + 1}">${word}</option>`).join('')}</select>`,
      source: `import 'star-rating.js/css'; import StarRating from 'star-rating.js'; new StarRating('#stars');
      $('#stars').onchange = () => { model.stars = +$('#stars').value; };`,
    }),
    task: fillAndSave({ Rating: 4 }),
    effects: saved({ stars: 4 }),
    async solve(page) {
      await clickEach(page, '[data-index="3"]');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/euro-amount',
    about: 'An amount is written with a decimal comma and dots between its thousands, and holds another at first.',
    routes: modelApp({
      body: '<label for="price">Price</label> <input id="price">',
      source: `import AutoNumeric from 'autonumeric'; const price = new AutoNumeric('#price', 20, 'euro');
      $('#save').onclick = () => save({ price: price.getNumber() });`,
    }),
    task: fillAndSave({ Price: 1234.5 }),
    effects: saved({ price: 1234.5 }),
    async solve(page) {
      await page.getByLabel('Price').press('Control+a');
      await page.keyboard.type('1234,5');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/amount-from-the-right',
    about: 'The digits of an amount come in from the right, as on a till, so "45" alone is 0.45.',
    routes: modelApp({
      body: '<label for="price">Price</label> <input id="price">',
      source: `import { MaskInput } from 'maska';
      new MaskInput('#price', { mask: '9,99#.##', tokens: { 9: { pattern: /[0-9]/, repeated: true } }, reversed: true });
      $('#save').onclick = () => save({ price: +$('#price').value.replaceAll(',', '') });`,
    }),
    task: fillAndSave({ Price: 1250 }),
    effects: saved({ price: 1250 }),
    async solve(page) {
      await page.getByLabel('Price').pressSequentially('125000');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/jodit',
    about: 'The label is for a hidden textarea, and a toolbar comes between it and the editor.',
    routes: modelApp({
      body: '<label for="notes">Notes</label><textarea id="notes">Old notes</textarea>',
      source: `import 'jodit/es2021/jodit.min.css'; const editor = require('jodit/es2021/jodit.min.js').Jodit.make('#notes', { sourceEditor: 'area', beautifyHTML: false });
      $('#save').onclick = () => save({ notes: editor.text.trim() });`,
    }),
    task: fillAndSave({ Notes: 'Window seat & <no> nuts' }),
    effects: saved({ notes: 'Window seat & <no> nuts' }),
    async solve(page) {
      await page.locator('.jodit-wysiwyg').fill('Window seat & <no> nuts');
      await pressSave(page);
    },
  },
  {
    id: 'plugin/editor-of-blocks',
    about: 'Each paragraph is an editor of its own, and two hold old text.',
    routes: modelApp({
      body: '<p>Notes</p><div id="notes" style="border: 1px solid #888"></div>',
      source: `import Editor from '@editorjs/editorjs';
      const blocks = ['Old notes', 'More of them'].map((text) => ({ type: 'paragraph', data: { text } }));
      const editor = new Editor({ holder: 'notes', minHeight: 40, data: { blocks } });
      $('#save').onclick = async () => save({ notes: (await editor.save()).blocks.map((block) => block.data.text) });`,
    }),
    task: fillAndSave({ Notes: 'Window seat' }),
    effects: saved({ notes: ['Window seat'] }),
    async solve(page) {
      await page.locator('.ce-paragraph').last().fill('');
      await page.locator('.ce-paragraph').first().fill('Window seat');
      await pressSave(page);
    },
  },
];
