// Times: typed whole, picked, or set part by part.
import {
  antdApp,
  BLOCKED,
  clickText,
  elementApp,
  fillAndSave,
  modelApp,
  modelPage,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { stops } from '../kit.mjs';

const options = (labels) => labels.map((label) => `<option>${label}</option>`).join('');
const count = (length, from = 0) => Array.from({ length }, (_, at) => String(from + at).padStart(2, '0'));

/** A page that saves what its inputs and selects hold, joined by spaces. */
const partsPage = (body) =>
  modelPage(
    body,
    `oninput = () => {
      model.time = all('input, select').map((part) => (part.type === 'checkbox' || part.type === 'radio' ? part.checked : part.value)).join(' ');
    };`,
  );

const BOXES = '<input id="first" size="2" maxlength="2" value="09"> : <input size="2" maxlength="2" value="00">';

async function typeInto(page, parts) {
  for (const [at, text] of parts.entries()) await page.locator('input').nth(at).fill(text);
}

export default [
  {
    id: 'time/mui-time-parts',
    about: 'MUI X fields for a time and for a date with its time, each with a part for AM or PM.',
    routes: reactApp({
      themed: true,
      done: SAVED,
      source: `import { Button, Stack } from '@mui/material';
      import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
      import { DateTimeField } from '@mui/x-date-pickers/DateTimeField';
      import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
      import { TimePicker } from '@mui/x-date-pickers/TimePicker';
      const model = {};
      const keep = (key, format) => (value) => { model[key] = value?.format(format); };
      const App = () => <LocalizationProvider dateAdapter={AdapterDayjs}><Stack spacing={3}><h1>Booking</h1>
        <TimePicker label="Check-in" onChange={keep('time', 'HH:mm')} />
        <DateTimeField label="Pick-up" onChange={keep('at', 'YYYY-MM-DD HH:mm')} />
        <Button onClick={() => save(model)}>Save</Button></Stack></LocalizationProvider>;`,
    }),
    task: fillAndSave({ 'Check-in': '14:30', 'Pick-up': '2027-03-04 00:05' }),
    effects: saved({ time: '14:30', at: '2027-03-04 00:05' }),
    async solve(page) {
      await page.getByRole('spinbutton', { name: 'Hours' }).first().click();
      await page.keyboard.type('0230P', { delay: 30 });
      await page.getByRole('spinbutton', { name: 'Month' }).click();
      await page.keyboard.type('030420271205A', { delay: 30 });
      await pressSave(page);
    },
  },
  {
    id: 'time/aria-time-parts',
    about: 'React Aria time fields. One shows the wanted numbers in the wrong half of the day; one has seconds.',
    routes: reactApp({
      done: SAVED,
      css: '.react-aria-DateInput { border: 1px solid #888; padding: 4px 8px; width: 160px }',
      source: `import { parseTime } from '@internationalized/date';
      import { Button, DateInput, DateSegment, I18nProvider, Label, TimeField } from 'react-aria-components';
      const model = {};
      const Time = ({ label, from, ...rest }) => <TimeField defaultValue={parseTime(from)} {...rest}
        onChange={(time) => { model[label] = time?.toString(); }}><Label>{label}</Label>
        <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput></TimeField>;
      const App = () => <I18nProvider locale="en-US"><h1>Alarms</h1>
        <Time label="Wake" from="18:45" /><Time label="Sleep" from="08:10:20" hourCycle={24} granularity="second" />
        <p><Button onPress={() => save(model)}>Save</Button></p></I18nProvider>;`,
    }),
    task: fillAndSave({ Wake: '06:45', Sleep: '10:30 pm' }),
    effects: saved({ Wake: '06:45:00', Sleep: '22:30:00' }),
    async solve(page) {
      await page.getByRole('spinbutton').nth(2).click();
      await page.keyboard.type('A');
      await page.getByRole('spinbutton').nth(3).click();
      await page.keyboard.type('223000', { delay: 30 });
      await pressSave(page);
    },
  },
  {
    id: 'time/flatpickr-time-parts',
    about: 'Read-only inputs whose pop-ups have boxes for the hour and the minute, one of them under a calendar.',
    routes: modelApp({
      body: '<p><label>Check-in <input id="time"></label></p><p><label>Pick-up <input id="at"></label></p>',
      source: `import flatpickr from 'flatpickr'; import 'flatpickr/dist/flatpickr.css';
      const keep = (key) => (_, text) => { model[key] = text; };
      flatpickr('#time', { enableTime: true, noCalendar: true, dateFormat: 'h:i K', onChange: keep('time') });
      flatpickr('#at', { enableTime: true, time_24hr: true, defaultDate: '2027-02-10 12:00', onChange: keep('at') });`,
    }),
    task: fillAndSave({ 'Check-in': '09:30', 'Pick-up': '2027-03-04 17:45' }),
    effects: saved({ time: '9:30 AM', at: '2027-03-04 17:45' }),
    async solve(page) {
      const popup = page.locator('.flatpickr-calendar.open');
      const setTime = async (hour, minute) => {
        await popup.getByLabel('Hour').fill(hour);
        await popup.getByLabel('Minute').fill(minute);
        await page.keyboard.press('Enter');
        // It reports a typed time 0.3 s later.
        await page.waitForTimeout(600);
      };
      await page.getByLabel('Check-in').click();
      await popup.getByText('PM').click();
      await setTime('09', '30');
      await page.getByLabel('Pick-up').click();
      await popup.getByLabel('March 4, 2027').click();
      await setTime('17', '45');
      await pressSave(page);
    },
  },
  {
    id: 'time/antd-time-month-range',
    about: 'A time that waits for "OK", a month, and two dates that share one calendar.',
    routes: antdApp({
      done: SAVED,
      source: `import { Button, DatePicker, Form, TimePicker } from 'antd'; import dayjs from 'dayjs';
      const model = {};
      const keep = (key) => (_, text) => { model[key] = text; };
      const App = () => <Form layout="vertical"><h1>Booking</h1>
        <Form.Item label="Time" name="time"><TimePicker format="HH:mm" onChange={keep('time')} /></Form.Item>
        <Form.Item label="Expiry" name="expiry"><DatePicker picker="month" onChange={keep('expiry')} /></Form.Item>
        <Form.Item><DatePicker.RangePicker defaultPickerValue={dayjs('2027-01-01')} onChange={keep('stay')} /></Form.Item>
        <Button onClick={() => save(model)}>Save</Button></Form>;`,
    }),
    task: fillAndSave({ Time: '14:30', Expiry: '2029-08', 'Start date': '2027-03-04', 'End date': '2027-03-09' }),
    effects: saved({ time: '14:30', expiry: '2029-08', stay: ['2027-03-04', '2027-03-09'] }),
    async solve(page) {
      for (const [at, text] of ['14:30', '2029-08', '2027-03-04', '2027-03-09'].entries()) {
        await page.locator('input').nth(at).click();
        await page.keyboard.type(`${text}\n`, { delay: 30 });
      }
      await pressSave(page);
    },
  },
  {
    id: 'time/element-time-and-range',
    about: 'The input of a time calls itself a combobox, and a range shows neither end until both are picked.',
    routes: elementApp({
      done: SAVED,
      setup: `return { model: reactive({}), january: new Date(2027, 0), save };`,
      template: `<h1>Booking</h1><el-form>
        <el-form-item label="Pick-up"><el-date-picker type="datetime" format="YYYY-MM-DD HH:mm" value-format="YYYY-MM-DD HH:mm" v-model="model.at" /></el-form-item>
        <el-date-picker type="daterange" start-placeholder="From" end-placeholder="Until" value-format="YYYY-MM-DD" :default-value="january" v-model="model.stay" />
        </el-form><el-button @click="save(model)">Save</el-button>`,
    }),
    task: fillAndSave({ 'Pick-up': '2027-03-04 14:30', From: '2027-03-04', Until: '2027-03-09' }),
    effects: saved({ at: '2027-03-04 14:30', stay: ['2027-03-04', '2027-03-09'] }),
    async solve(page) {
      for (const [at, text] of ['2027-03-04 14:30', '2027-03-04', '2027-03-09'].entries()) {
        await page.locator('#app input').nth(at).fill(text);
        if (at !== 1) await clickText(page, 'Booking');
      }
      await pressSave(page);
    },
  },
  {
    id: 'time/time-in-selects',
    about: 'Three selects with no colon between them. Noon is 12 PM.',
    routes: partsPage(`<fieldset><legend>Lunch</legend><label>Hour <select>${options(count(12, 1))}</select></label>
      <label>Minute <select>${options(['00', '15', '30', '45'])}</select></label> <select>${options(['a.m.', 'p.m.'])}</select></fieldset>`),
    task: fillAndSave({ Lunch: '12:15' }),
    effects: saved({ time: '12 15 p.m.' }),
    async solve(page) {
      for (const [at, label] of ['12', '15', 'p.m.'].entries())
        await page.locator('select').nth(at).selectOption(label);
      await pressSave(page);
    },
  },
  {
    id: 'time/time-not-offered',
    about: 'The minutes come in quarters of an hour, and the nearest is not the one that was asked for.',
    routes: partsPage(
      `<p>Lunch</p><p><select>${options(count(24))}</select> : <select>${options(['00', '15', '30', '45'])}</select></p>`,
    ),
    task: fillAndSave({ Lunch: '12:20' }),
    ...BLOCKED,
    solve: stops((page) => page.locator('select').first().selectOption('12')),
  },
  {
    id: 'time/time-label-for-the-hour',
    about: "The label is for the hour's box alone, and two radio buttons say which half of the day it is.",
    routes: partsPage(`<label for="first">Wake</label><p>${BOXES}
      <label style="display: inline"><input type="radio" name="half"> AM</label>
      <label style="display: inline"><input type="radio" name="half" checked> PM</label></p>`),
    task: fillAndSave({ Wake: '06:45' }),
    effects: saved({ time: '06 45 true false' }),
    async solve(page) {
      await typeInto(page, ['06', '45']);
      await page.getByLabel('AM').check();
      await pressSave(page);
    },
  },
  {
    id: 'time/time-with-a-tick-for-pm',
    about: 'The word PM stands beside the time, but counts only once it is ticked.',
    routes: partsPage(`<p>Dinner</p><p>${BOXES} <label style="display: inline"><input type="checkbox"> PM</label></p>`),
    task: fillAndSave({ Dinner: '19:30' }),
    effects: saved({ time: '07 30 true' }),
    async solve(page) {
      await typeInto(page, ['07', '30']);
      await page.getByLabel('PM').check();
      await pressSave(page);
    },
  },
  {
    id: 'time/time-beside-a-time',
    about: 'Two whole times on one line, with a colon between them and hints of hours and minutes, are not one time.',
    routes:
      partsPage(`<p><label for="first" style="display: inline">Opens</label>: <input id="first" size="5" placeholder="hh:mm">
      <label for="last" style="display: inline">Closes</label>: <input id="last" size="5" placeholder="hh:mm" value="17:00"></p>`),
    task: fillAndSave({ Opens: '09:30' }),
    effects: saved({ time: '09:30 17:00' }),
    async solve(page) {
      await typeInto(page, ['09:30']);
      await pressSave(page);
    },
  },
  {
    id: 'time/time-beside-a-length',
    about: 'A whole time and a length of time, whose labels happen to speak of an hour and of minutes.',
    routes: partsPage(`<p><label for="first">Opening hour</label> <input id="first" size="6">
      <label for="last">Break (min)</label> <input id="last" size="4" value="15"></p>`),
    task: fillAndSave({ 'Opening hour': '09:30' }),
    effects: saved({ time: '09:30 15' }),
    async solve(page) {
      await typeInto(page, ['09:30']);
      await pressSave(page);
    },
  },
  {
    id: 'time/time-with-pm-below',
    about: 'A button under the boxes says PM, and turns to AM when it is pressed.',
    routes: modelPage(
      `<fieldset><legend>Wake</legend>${BOXES}<p><button id="half">PM</button></p></fieldset>`,
      `const keep = () => { model.time = all('input').map((box) => box.value).join(':') + ' ' + $('#half').textContent; };
      oninput = keep;
      $('#half').onclick = ({ target }) => { target.textContent = target.textContent === 'PM' ? 'AM' : 'PM'; keep(); };`,
    ),
    task: fillAndSave({ Wake: '06:45' }),
    effects: saved({ time: '06:45 AM' }),
    async solve(page) {
      await typeInto(page, ['06', '45']);
      await page.getByText('PM').click();
      await pressSave(page);
    },
  },
  {
    id: 'time/time-is-a-draft',
    about: 'A typed time counts only after Enter, and a click anywhere else throws it away.',
    routes: modelPage(
      `<label>Time <input></label><div class="list" style="left: 240px; top: 32px" hidden>${Array.from({ length: 24 }, (_, hour) => `<i>${hour}</i> `).join('')}</div>`,
      `const end = () => { $('input').value = model.time ?? ''; $('.list').hidden = true; };
      onmousedown = ({ target }) => { if (target === $('input')) $('.list').hidden = false; else end(); };
      $('input').onkeydown = ({ key, target }) => { if (key === 'Enter') { model.time = target.value; end(); } };`,
    ),
    task: fillAndSave({ Time: '14:30' }),
    effects: saved({ time: '14:30' }),
    async solve(page) {
      await page.getByLabel('Time').pressSequentially('14:30\n');
      await pressSave(page);
    },
  },
];
