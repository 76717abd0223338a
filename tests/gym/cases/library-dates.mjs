// Date pickers and date fields from UI libraries. Each page sends what the library's own model holds.
import { antdApp, app, finish, jqueryUiApp, press, reactApp, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

// For a page's source: a local date as YYYY-MM-DD.
const ISO = "const iso = (date) => date?.toLocaleDateString('sv');";

export default [
  {
    id: 'library/react-datepicker-birth',
    about: 'A react-datepicker opens from a button, so nothing can be typed; a birth date needs its two dropdowns.',
    routes: reactApp({
      done: 'Patient registered',
      source: `import DatePicker from 'react-datepicker';
        import 'react-datepicker/dist/react-datepicker.css';
        ${ISO}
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
    id: 'library/antd-date-typed',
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
    id: 'library/pikaday-range',
    about: 'Two read-only Pikaday fields, where the first moves the second; the stay crosses the new year.',
    routes: app({
      body: `<h1>Cabin by the lake</h1><label for="from">Check-in</label><input id="from" readonly>
        <label for="to">Check-out</label><input id="to" readonly><p><button id="hold">Hold these dates</button></p>`,
      done: 'Dates held',
      source: `import Pikaday from 'pikaday';
        import 'pikaday/css/pikaday.css';
        ${ISO}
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
    id: 'library/air-datepicker-birth',
    about: 'Air Datepicker is all plain divs, and the short way back four decades is through its month and year views.',
    routes: app({
      body: `<h1>Library card</h1><label>Date of birth <input readonly placeholder="Select a date"></label>
        <p><button>Apply for a card</button></p>`,
      done: 'Application received',
      source: `import AirDatepicker from 'air-datepicker';
        import english from 'air-datepicker/locale/en';
        import 'air-datepicker/air-datepicker.css';
        ${ISO}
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
    id: 'library/mui-x-date-field',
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
    id: 'library/aria-date-segments',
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
    id: 'library/jquery-ui-disabled-day',
    about: 'The day is a Sunday, which the read-only jQuery UI datepicker greys out; the old date would be accepted.',
    routes: jqueryUiApp({
      body: `<h1>Boiler service</h1><label for="visit">Visit date</label><input id="visit" value="03/11/2031" readonly>
        <p><button id="book">Book visit</button></p>`,
      done: 'Visit booked',
      source: `${ISO}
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
];
