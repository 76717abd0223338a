// Date pickers and date fields of React and Vue libraries. Each page sends the library's own model.
import { antdApp, clickText, elementApp, fillAndSave, finish, pressSave, reactApp, SAVED, saved } from '../../apps.mjs';
import { element, naiveApp } from '../../parts/forms.mjs';
import { thenSave } from '../../parts/moves.mjs';
import { ISO_DATE } from '../../parts/snippets.mjs';

export default [
  {
    id: 'date/react-datepicker-birth',
    about: 'A react-datepicker opens from a button, so nothing can be typed; a birth date needs its two dropdowns.',
    routes: reactApp({
      done: 'Patient registered',
      source: `import DatePicker from 'react-datepicker';
        import 'react-datepicker/dist/react-datepicker.css';
        ${ISO_DATE}
        const Opener = ({ id, ref, value, onClick }) =>
          <button type="button" id={id} ref={ref} onClick={onClick}>{value || 'Choose a date'}</button>;
        function App() {
          const [born, setBorn] = useState(null);
          return <><h1>New patient</h1><label htmlFor="born">Date of birth</label>
            <DatePicker id="born" selected={born} onChange={setBorn} customInput={<Opener />} dateFormat="d MMM yyyy"
              showMonthDropdown showYearDropdown dropdownMode="select" maxDate={new Date()} />
            <p><button onClick={() => save({ born: iso(born) })}>Register</button></p></>;
        }`,
    }),
    task: { fields: { 'Date of birth': '1968-05-30' }, submit: 'Register', expect: { text: 'Patient registered' } },
    effects: saved({ born: '1968-05-30' }),
    async solve(page) {
      await page.getByLabel('Date of birth').click();
      await page.locator('.react-datepicker__year-select').selectOption('1968');
      await page.locator('.react-datepicker__month-select').selectOption('May');
      await page.getByLabel('May 30th, 1968').click();
      await finish(page, 'Register', 'Patient registered');
    },
  },
  {
    id: 'date/antd-date-typed',
    about:
      'An Ant Design date picker takes typing day first, as only its old value shows; the new date reads either way.',
    routes: antdApp({
      done: 'Due date moved',
      source: `import { Button, DatePicker, Form } from 'antd';
        import dayjs from 'dayjs';
        const App = () => <Form layout="vertical" initialValues={{ due: dayjs('2031-01-24') }}
          onFinish={({ due }) => save({ due: due?.format('YYYY-MM-DD') })}><h1>Invoice 2210</h1>
          <Form.Item label="Due date" name="due"><DatePicker format="DD/MM/YYYY" /></Form.Item>
          <Button type="primary" htmlType="submit">Update invoice</Button></Form>;`,
    }),
    task: { fields: { 'Due date': '2031-04-09' }, submit: 'Update invoice', expect: { text: 'Due date moved' } },
    effects: saved({ due: '2031-04-09' }),
    async solve(page) {
      await page.getByLabel('Due date').click();
      await page.getByLabel('Due date').fill('09/04/2031');
      await page.keyboard.press('Tab');
      await page.getByRole('heading').click();
      await finish(page, 'Update invoice', 'Due date moved');
    },
  },
  {
    id: 'date/mui-x-date-field',
    about: 'A MUI X date field is three editable spans, unseen until it has the focus, beside a hidden input.',
    routes: reactApp({
      themed: true,
      done: 'Passport added',
      source: `import { Button, Stack } from '@mui/material';
        import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
        import { DateField } from '@mui/x-date-pickers/DateField';
        import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
        function App() {
          const [expiry, setExpiry] = useState(null);
          return <LocalizationProvider dateAdapter={AdapterDayjs}><Stack spacing={3}><h1>Travel documents</h1>
            <DateField label="Expiry date" value={expiry} onChange={setExpiry} />
            <Button variant="contained" onClick={() => save({ expiry: expiry?.format('YYYY-MM-DD') })}>Add passport</Button>
          </Stack></LocalizationProvider>;
        }`,
    }),
    task: { fields: { 'Expiry date': '2034-07-03' }, submit: 'Add passport', expect: { text: 'Passport added' } },
    effects: saved({ expiry: '2034-07-03' }),
    async solve(page) {
      await page.getByRole('spinbutton', { name: 'Month' }).click();
      await page.keyboard.type('07032034', { delay: 30 });
      await finish(page, 'Add passport', 'Passport added');
    },
  },
  {
    id: 'date/aria-date-segments',
    about: 'A React Aria date field in a British locale puts the day first, and already holds another date.',
    routes: reactApp({
      done: 'Contract amended',
      css: `.react-aria-DateInput { border: 1px solid #888; padding: 4px 8px; width: 160px }
        .react-aria-DateSegment:focus { background: #dde6ff; outline: 0 }`,
      source: `import { parseDate } from '@internationalized/date';
        import { Button, DateField, DateInput, DateSegment, I18nProvider, Label } from 'react-aria-components';
        function App() {
          const [start, setStart] = useState(parseDate('2030-02-14'));
          return <I18nProvider locale="en-GB"><h1>Employment contract</h1>
            <DateField value={start} onChange={setStart}><Label>Start date</Label>
              <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput></DateField>
            <p><Button onPress={() => save({ start: start?.toString() })}>Amend</Button></p></I18nProvider>;
        }`,
    }),
    task: { fields: { 'Start date': '2031-10-06' }, submit: 'Amend', expect: { text: 'Contract amended' } },
    effects: saved({ start: '2031-10-06' }),
    async solve(page) {
      await page.getByRole('spinbutton').first().click();
      await page.keyboard.type('06102031', { delay: 30 });
      await finish(page, 'Amend', 'Contract amended');
    },
  },
  {
    id: 'date/naive-date',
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
    id: 'date/day-picker-inline',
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
    id: 'date/element-date-rate',
    about:
      'An Element Plus date picker shows the day first and commits on Enter or blur; its rating is one slider of stars.',
    routes: element(
      { day: '2031-03-25', stars: 1 },
      `
      <el-form-item label="Food"><el-rate v-model="state.stars" /></el-form-item>
      <el-form-item label="Visited on"><el-date-picker v-model="state.day" format="DD/MM/YYYY" value-format="YYYY-MM-DD" /></el-form-item>`,
    ),
    task: fillAndSave({ Food: 4, 'Visited on': '2031-05-06' }),
    effects: saved({ day: '2031-05-06', stars: 4 }),
    solve: thenSave(async (page) => {
      await page.locator('.el-rate__item').nth(3).click();
      await page.locator('input').fill('06/05/2031');
      await page.keyboard.press('Enter');
      await page.mouse.click(700, 10);
    }),
  },
  {
    id: 'date/element-range-new-end',
    about: 'Only the end of a range is to change, and a click on its calendar starts a new range.',
    routes: elementApp({
      done: SAVED,
      setup: `return { model: reactive({ stay: ['2027-03-04', '2027-03-06'] }), save };`,
      template: `<h1>Booking</h1>
        <el-date-picker type="daterange" start-placeholder="From" end-placeholder="Until" value-format="YYYY-MM-DD" v-model="model.stay" />
        <el-button @click="save(model)">Save</el-button>`,
    }),
    task: fillAndSave({ Until: '2027-03-09' }),
    effects: saved({ stay: ['2027-03-04', '2027-03-09'] }),
    async solve(page) {
      await page.getByPlaceholder('Until').fill('2027-03-09');
      await clickText(page, 'Booking');
      await pressSave(page);
    },
  },
];
