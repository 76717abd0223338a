// Calendars and date fields with no library, which are easily misread.
import { BLOCKED, clickText, fillAndSave, modelPage, pressSave, saved } from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { plainForm } from '../../parts/forms.mjs';
import { ARROW } from '../../parts/snippets.mjs';

const options = (texts) => texts.map((text) => `<option>${text}</option>`).join('');
const range = (length, first) => Array.from({ length }, (_, index) => first + index);
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const MONTH = `const month = (number) => {
  const first = new Date(2027, number), days = new Date(2027, number + 1, 0).getDate();
  const cell = (day) => '<span style="cursor: pointer" data-day="' + new Date(2027, number, day).toLocaleDateString('sv') + '">' + day + '</span>';
  return '<div>' + first.toLocaleDateString('en', { month: 'long', year: 'numeric' }) + '</div>'
    + '<div style="display: grid; grid-template-columns: repeat(7, 1fr)"><div style="display: contents">'
    + Array.from({ length: days }, (_, at) => cell(at + 1)).join('') + '</div></div>';
};
const [input, list] = [$('input'), $('.list')];
const choose = ({ target }) => { if (target.dataset.day) { model.day = input.value = target.dataset.day; list.hidden = true; } };`;

const ARRIVAL = '<label>Arrival <input readonly></label>';

export default [
  {
    id: 'date/day-month-year-selects',
    about: 'One date is three unlabelled selects, with months counted from zero; choosing a month resets the day.',
    routes: plainForm({
      body: `<h1>Your details</h1><div>Date of birth</div><div><select id="d">${options(['Day', ...range(31, 1)])}</select>
        <select id="m"><option value="">Month</option>${MONTHS.map((name, index) => `<option value="${index}">${name}</option>`).join('')}</select>
        <select id="y">${options(['Year', ...range(80, 1940).reverse()])}</select></div>`,
      script: `const model = {};
        document.body.onchange = ({ target }) => {
          if (target.id === 'm') $('#d').selectedIndex = 0;
          for (const select of all('select')) model[select.id] = select.value;
        };`,
    }),
    task: fillAndSave({ 'Date of birth': '1984-03-09' }),
    effects: saved({ d: '9', m: '2', y: '1984' }),
    async solve(page) {
      for (const [id, label] of Object.entries({ m: 'Mar', d: '9', y: '1984' }))
        await page.selectOption(`#${id}`, { label });
      await pressSave(page);
    },
  },
  {
    id: 'date/next-arrow-classed-left',
    about: 'The arrow to the next month has a class that says where its icon stands: on the left.',
    routes: modelPage(
      `${ARRIVAL}<div class="list" hidden><button class="icon-left" aria-label="Previous month">${ARROW}</button>
      <button class="icon-left" aria-label="Next month" style="float: right">${ARROW}</button><section></section></div>`,
      `${MONTH}
      let shown = 0;
      const turn = (by) => { list.hidden = false; $('section').innerHTML = month((shown += by)); };
      [input, ...all('.icon-left')].forEach((control, at) => { control.onclick = () => turn([0, -1, 1][at]); });
      $('section').onclick = choose;`,
    ),
    task: fillAndSave({ Arrival: '2027-02-14' }),
    effects: saved({ day: '2027-02-14' }),
    async solve(page) {
      for (const name of ['Arrival', 'Next month']) await page.getByLabel(name).click();
      await clickText(page, '14');
      await pressSave(page);
    },
  },
  {
    id: 'date/calendar-that-scrolls',
    about: 'The months lie one under another with no arrows, and only those in view are drawn.',
    routes: modelPage(
      `${ARRIVAL}<div class="list" style="height: 300px; overflow: auto" hidden><main style="position: relative; height: 4800px"></main></div>`,
      `${MONTH}
      input.onclick = list.onscroll = () => {
        list.hidden = false;
        const first = Math.floor(list.scrollTop / 200);
        $('main').innerHTML = [first, first + 1, first + 2].map((number) =>
          '<section style="position: absolute; width: 100%; height: 200px; top: ' + number * 200 + 'px">' + month(number) + '</section>').join('');
      };
      list.onclick = choose;`,
    ),
    task: fillAndSave({ Arrival: '2027-09-14' }),
    effects: saved({ day: '2027-09-14' }),
    async solve(page) {
      await page.getByLabel('Arrival').click();
      await page.locator('.list').evaluate((list) => list.scrollTo(0, 1600));
      await page.locator('[data-day="2027-09-14"]').click();
      await pressSave(page);
    },
  },
  {
    id: 'date/months-under-one-title',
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
    id: 'date/date-misread-once',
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
];
