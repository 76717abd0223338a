// Pickers of times, months and ranges, and dates that are easily misread.
import { antdApp, BLOCKED, clickText, elementApp, fillAndSave, modelPage, pressSave, SAVED, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

export default [
  {
    id: 'field/months-under-one-title',
    about: "The first month of a column has only the calendar's title, which follows the scrolling.",
    routes: modelPage(
      `<label>Arrival <input readonly></label>
      <div class="list" hidden><header>2027/1</header><main style="height: 240px; overflow: auto"></main></div>`,
      `const days = (month) => Array.from({ length: new Date(2027, month, 0).getDate() }, (_, at) =>
        '<span data-day="' + new Date(2027, month - 1, at + 1).getTime() + '">' + (at + 1) + '</span>').join('');
      const draw = () => {
        const top = Math.floor($('main').scrollTop / 200) + 1;
        $('header').textContent = '2027/' + top;
        all('section').slice(0, top + 1).forEach((grid, at) => { grid.innerHTML ||= days(at + 1); });
      };
      $('main').innerHTML = [1, 2, 3, 4, 5, 6].map((month) => '<div style="height: 200px">' + (month > 1 ? '<div>2027/' + month + '</div>' : '')
        + '<section style="display: grid; grid-template-columns: repeat(7, 1fr); height: 170px"></section></div>').join('');
      $('main').onscroll = draw;
      $('input').onclick = () => { $('.list').hidden = false; draw(); };
      $('main').onclick = ({ target }) => {
        model.day = $('input').value = new Date(+target.dataset.day).toLocaleDateString('sv');
        $('.list').hidden = true;
      };`,
    ),
    task: fillAndSave({ Arrival: '2027-04-04' }),
    effects: saved({ day: '2027-04-04' }),
    async solve(page) {
      await page.getByLabel('Arrival').click();
      await page.locator('main').evaluate((list) => list.scrollTo(0, 600));
      await clickText(page.locator('section').nth(3), '4');
      await pressSave(page);
    },
  },
  {
    id: 'field/date-misread-once',
    about:
      'The field states no format, makes another date of what is typed, and shows that only when its date changes.',
    routes: modelPage(
      '<label>Arrival <input></label>',
      `$('input').onblur = ({ target }) => {
        const [month, day, year] = target.value.match(/\\d+/g).map(Number);
        const date = [Math.min(month, 12), day, year].join('/');
        if (date !== model.day) target.value = model.day = date;
      };`,
    ),
    task: fillAndSave({ Arrival: '2027-03-04' }),
    ...BLOCKED,
    solve: stops((page) => page.getByLabel('Arrival').fill('2027-03-04')),
  },
  {
    id: 'field/time-is-a-draft',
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
  {
    id: 'field/antd-time-month-range',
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
    id: 'field/element-time-and-range',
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
    id: 'field/element-range-new-end',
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
