// Dates, numbers, masks, editors and uploads from more libraries. Each page sends the library's own model.
import path from 'node:path';
import { app, asset, clickText, fillAndSave, pressSave, reactApp, SAVED, saved } from '../apps.mjs';

const SAVE = '<p><button id="save">Save</button></p>';
const LINES = 'Closed on Monday.\nBack at nine on Tuesday.';
const QUERY = 'if (late) {\n  notify("desk");\n}';

async function retype(editor, text) {
  await editor.click();
  await editor.page().keyboard.press('ControlOrMeta+a', { delay: 200 });
  await editor.page().keyboard.type(text, { delay: 15 });
}

export default [
  {
    id: 'field/day-picker-inline',
    about:
      'React DayPicker is a calendar with no field; pressing the chosen day again clears it, and weeks have numbers.',
    routes: reactApp({
      done: SAVED,
      themed: true,
      source: `import { DayPicker } from 'react-day-picker';
      import 'react-day-picker/style.css';
      function App() {
        const [day, setDay] = useState(new Date(2031, 0, 15));
        return <><h1>Boiler service</h1><fieldset><legend>Visit date</legend>
          <DayPicker mode="single" selected={day} onSelect={setDay} defaultMonth={day} showOutsideDays showWeekNumber />
          </fieldset><p><button onClick={() => save({ day: day?.toLocaleDateString('sv') })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ 'Visit date': '2031-03-11' }),
    effects: saved({ day: '2031-03-11' }),
    async solve(page) {
      await page.getByRole('button', { name: 'Next Month' }).click({ clickCount: 2, delay: 100 });
      await page.getByRole('button', { name: 'March 11th' }).click();
      await pressSave(page);
    },
  },
  {
    id: 'field/vanillajs-datepicker-german',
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
    id: 'field/rc-slider-marks',
    about: 'A vertical rc-slider stops only at uneven marks, and the page hears of a value only when the move is over.',
    routes: reactApp({
      done: SAVED,
      source: `import Slider from 'rc-slider';
      import 'rc-slider/assets/index.css';
      function App() {
        const [size, setSize] = useState(10);
        return <><h1>Plan</h1><p>Storage in GB</p><div style={{ height: 260, margin: 20 }}>
          <Slider vertical min={10} max={200} step={null} defaultValue={10} onChangeComplete={setSize}
            marks={{ 10: 10, 25: 25, 50: 50, 120: 120, 200: 200 }} /></div>
          <button onClick={() => save({ size })}>Save</button></>;
      }`,
    }),
    task: fillAndSave({ 'Storage in GB': 120 }),
    effects: saved({ size: 120 }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.getByRole('slider').press('ArrowUp');
      await pressSave(page);
    },
  },
  {
    id: 'field/intl-tel-input',
    about: 'intl-tel-input moves the dialling code out of the field and into a button as the number is typed.',
    routes: {
      ...app({
        done: SAVED,
        body: `<link rel="stylesheet" href="/css/tel.css"><h1>Contact</h1>
          <label for="phone">Mobile</label><input id="phone" type="tel">${SAVE}`,
        source: `import intlTelInput from 'intl-tel-input/intlTelInputWithUtils';
          const phone = intlTelInput($('#phone'), { initialCountry: 'us', separateDialCode: true });
          $('#save').onclick = () => save({ phone: phone.getNumber() });`,
      }),
      '/css/tel.css': asset('intl-tel-input/build/css/intlTelInput.css', 'text/css'),
      '/img/flags.webp': asset('intl-tel-input/build/img/flags.webp', 'image/webp'),
    },
    task: fillAndSave({ Mobile: '+447400123456' }),
    effects: saved({ phone: '+447400123456' }),
    async solve(page) {
      await page.locator('.iti__selected-country').click();
      await page.getByRole('option', { name: 'United Kingdom' }).click();
      await page.getByLabel('Mobile').fill('7400123456');
      await pressSave(page);
    },
  },
  {
    id: 'field/number-format-european',
    about:
      'react-number-format groups with points and marks decimals with a comma, so a pasted 1480.5 is ten times more.',
    routes: reactApp({
      done: SAVED,
      source: `import { NumericFormat } from 'react-number-format';
      function App() {
        const [rent, setRent] = useState(1150);
        return <><h1>Listing</h1><label>Monthly rent <NumericFormat value={rent} thousandSeparator="." decimalSeparator=","
          decimalScale={2} fixedDecimalScale suffix=" €" onValueChange={({ floatValue }) => setRent(floatValue)} /></label>
          <p><button onClick={() => save({ rent })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ 'Monthly rent': 1480.5 }),
    effects: saved({ rent: 1480.5 }),
    async solve(page) {
      await retype(page.getByRole('textbox'), '1480,5');
      await pressSave(page);
    },
  },
  {
    id: 'field/cleave-date-and-prefix',
    about: 'Cleave bends any digits into a valid month-first date, and keeps a prefix that the wanted value has too.',
    routes: app({
      done: SAVED,
      body: `<h1>Warranty</h1><label>Bought on <input id="day" placeholder="MM/DD/YYYY"></label>
        <label>Serial <input id="serial"></label>${SAVE}`,
      source: `import Cleave from 'cleave.js';
        const day = new Cleave('#day', { date: true, datePattern: ['m', 'd', 'Y'] });
        const serial = new Cleave('#serial', { prefix: 'SN', delimiter: '-', blocks: [2, 4, 4], uppercase: true });
        $('#save').onclick = () => save({ day: day.getISOFormatDate(), serial: serial.getFormattedValue() });`,
    }),
    task: fillAndSave({ 'Bought on': '2030-06-08', Serial: 'SN-48KD-0917' }),
    effects: saved({ day: '2030-06-08', serial: 'SN-48KD-0917' }),
    async solve(page) {
      await page.getByLabel('Bought on').pressSequentially('06082030');
      await page.getByLabel('Serial').fill('SN-48KD-0917');
      await pressSave(page);
    },
  },
  {
    id: 'field/ace-editor',
    about: 'Ace takes its keys in a speck of a textarea that never holds the text, and draws line numbers beside it.',
    routes: app({
      done: SAVED,
      body: `<h1>Automation</h1><div>Rule script</div><div id="editor" style="width: 520px; height: 180px"></div>${SAVE}`,
      source: `import ace from 'ace-builds';
        import 'ace-builds/src-noconflict/mode-javascript';
        const value = '// Runs every hour.\\nskip();';
        const editor = ace.edit('editor', { value, mode: 'ace/mode/javascript', useWorker: false });
        $('#save').onclick = () => save({ text: editor.getValue() });`,
    }),
    task: fillAndSave({ 'Rule script': QUERY }),
    effects: saved({ text: QUERY }),
    async solve(page) {
      await retype(page.locator('.ace_scroller'), '');
      await page.keyboard.insertText(QUERY);
      await pressSave(page);
    },
  },
  {
    id: 'field/tinymce-frame',
    about: 'TinyMCE hides the labelled textarea and edits the body of a frame, below its menus and toolbar.',
    routes: app({
      done: SAVED,
      body: `<h1>Shop notice</h1><label for="text">Notice</label><textarea id="text"><p>Open as usual.</p></textarea>${SAVE}`,
      source: `import tinymce from 'tinymce';
        import 'tinymce/icons/default';
        import 'tinymce/themes/silver';
        import 'tinymce/models/dom';
        import 'tinymce/skins/ui/oxide/skin.css';
        tinymce.init({ selector: '#text', skin: false, content_css: false, promotion: false, width: 640, height: 300 });
        const lines = () => tinymce.activeEditor.getContent({ format: 'text' }).trim().split(/\\n+/);
        $('#save').onclick = () => save({ text: lines().join('\\n') });`,
    }),
    task: fillAndSave({ Notice: LINES }),
    effects: saved({ text: LINES }),
    async solve(page) {
      await retype(page.frameLocator('iframe').getByText('Open as usual.'), LINES);
      await pressSave(page);
    },
  },
  {
    id: 'field/slate-placeholder',
    about: 'An empty Slate editor holds its placeholder as text, which is its only name, and hears only beforeinput.',
    routes: reactApp({
      done: SAVED,
      source: `import { createEditor, Node } from 'slate';
      import { Editable, Slate, withReact } from 'slate-react';
      const editor = withReact(createEditor());
      function App() {
        return <><h1>Team wall</h1><Slate editor={editor} initialValue={[{ children: [{ text: '' }] }]}>
          <Editable placeholder="Write an update" style={{ border: '1px solid #888', minHeight: 90 }} /></Slate>
          <p><button onClick={() => save({ text: editor.children.map(Node.string).join('\\n') })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ 'Write an update': LINES }),
    effects: saved({ text: LINES }),
    async solve(page) {
      await page.getByRole('textbox').click();
      await page.keyboard.type(LINES, { delay: 15 });
      await pressSave(page);
    },
  },
  {
    id: 'field/trix-clear',
    about: 'Of two Trix editors, custom elements with toolbars of their own, one is to be emptied and one rewritten.',
    routes: app({
      done: SAVED,
      css: 'body { max-width: 760px }',
      body: `<h1>Away message</h1>${['Greeting', 'Signature']
        .map(
          (
            name,
          ) => `<label for="${name}">${name}</label><input type="hidden" id="${name}-html" value="<div>Old <b>words</b></div>">
          <trix-editor id="${name}" input="${name}-html"></trix-editor>`,
        )
        .join('')}${SAVE}`,
      source: `import 'trix';
        import 'trix/dist/trix.css';
        const text = (id) => $(id).editor.getDocument().toString().trimEnd();
        $('#save').onclick = () => save({ greeting: text('#Greeting'), signature: text('#Signature') });`,
    }),
    task: fillAndSave({ Greeting: LINES, Signature: '' }),
    effects: saved({ greeting: LINES, signature: '' }),
    async solve(page) {
      await retype(page.locator('#Greeting'), LINES);
      await retype(page.locator('#Signature'), '');
      await page.keyboard.press('Backspace', { delay: 100 });
      await pressSave(page);
    },
  },
  {
    id: 'field/filepond-upload',
    about: 'FilePond replaces the labelled input and uploads for two seconds; a form sent sooner has no file id.',
    routes: {
      ...app({
        done: SAVED,
        css: 'body { max-width: 480px }',
        body: `<h1>Application</h1><label for="cv">Your CV</label><input type="file" id="cv">${SAVE}`,
        source: `import { create } from 'filepond';
          import 'filepond/dist/filepond.css';
          const pond = create($('#cv'), { server: { process: '/api/upload' }, credits: false });
          $('#save').onclick = () => save({ file: pond.getFile()?.serverId });`,
      }),
      '/api/upload': ({ body }) => ({ delay: 2000, body: body.raw.includes('Beekeeper') ? 'f-81' : 'empty' }),
    },
    files: { 'cv.txt': 'Beekeeper since 2019' },
    task: { steps: [{ upload: 'Your CV', file: 'cv.txt' }, { click: 'Save' }], expect: { text: SAVED } },
    effects: [{ path: '/api/upload' }, ...saved({ file: 'f-81' })],
    async solve(page, { folder }) {
      await page.locator('.filepond--browser').setInputFiles(path.join(folder, 'cv.txt'));
      await page.locator('[data-filepond-item-state=processing-complete]').waitFor();
      await pressSave(page);
    },
  },
];
