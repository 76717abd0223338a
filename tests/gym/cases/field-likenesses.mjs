// Controls that look like something else, each after a UI library that does so.
import { BLOCKED, clickText, fillAndSave, modelPage, pressSave, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

const ARROW = '<svg width="16" height="16"><path d="M2 5l6 6 6-6"/></svg>';

const highlighting = (cities) =>
  modelPage(
    '<label>Home city <input role="combobox"></label><div class="list" role="listbox" hidden></div>',
    `const [input, list] = [$('input'), $('.list')];
    input.oninput = () => {
      const found = ${JSON.stringify(cities)}.filter((city) => city.startsWith(input.value));
      list.hidden = false;
      list.innerHTML = found.map((city) => '<div role="option"><div style="display: flex"><mark>' + input.value + '</mark>'
        + city.slice(input.value.length) + '</div></div>').join('');
    };
    list.onclick = ({ target }) => { model.home = input.value = target.closest('[role=option]').textContent; list.hidden = true; };`,
  );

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
    id: 'field/highlight-in-flex-box',
    about:
      'In a flex box the highlighted "Porto" of "Porto Alegre" is a block, as the first line of an option would be.',
    routes: highlighting(['Porto Alegre', 'Porto']),
    task: fillAndSave({ 'Home city': 'Porto' }),
    effects: saved({ home: 'Porto' }),
    async solve(page) {
      await page.getByLabel('Home city').fill('Porto');
      await page.getByRole('option').last().click();
      await pressSave(page);
    },
  },
  {
    id: 'field/highlight-of-another-name',
    about: 'The same, and only "Porto Alegre" is on offer.',
    routes: highlighting(['Porto Alegre']),
    task: fillAndSave({ 'Home city': 'Porto' }),
    ...BLOCKED,
    solve: stops((page) => page.getByLabel('Home city').fill('Porto')),
  },
  {
    id: 'field/multi-select-names-none',
    about: 'The box keeps its placeholder and its arrow whatever is ticked, and a wrong city is ticked at first.',
    routes: modelPage(
      `<div id="caption">Visited</div>
      <div class="box" role="combobox" tabindex="0" aria-labelledby="caption"><div><span>Cities</span> ${ARROW}</div></div>
      <div class="list" role="listbox" hidden>${['Lille', 'Graz', 'Ghent'].map((city) => `<div role="option" aria-checked="${city === 'Lille'}">${city}</div>`).join('')}</div>`,
      `$('.box').onclick = () => { $('.list').hidden = !$('.list').hidden; };
      $('.box').onkeydown = () => { $('.list').hidden = true; };
      $('.list').onclick = ({ target }) => {
        target.ariaChecked = target.ariaChecked !== 'true';
        model.visited = all('[aria-checked=true]').map((option) => option.textContent);
        $('.box').focus();
      };`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const text of ['Cities', 'Lille', 'Graz', 'Ghent', 'Cities']) await clickText(page, text);
      await pressSave(page);
    },
  },
  {
    id: 'field/label-floats-among-chips',
    about: 'A label wraps the whole field, so its words stand in the box beside the chosen values.',
    routes: modelPage(
      `<label class="box"><div class="box"><div style="position: absolute; top: 0; font-size: 10px">Visited</div><div id="chosen"></div>
      <input role="combobox" aria-label="Visited" readonly style="position: absolute; width: 1px; opacity: 0"></div></label>
      <div class="list" role="listbox" hidden><div role="option">Graz</div><div role="option">Ghent</div></div>`,
      `model.visited = [];
      $('input').onclick = () => { $('.list').hidden = false; };
      $('.list').onclick = ({ target }) => {
        model.visited.push(target.textContent);
        $('#chosen').textContent = model.visited.join(', ');
        $('.list').hidden = true;
      };`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) for (const text of ['Visited', city]) await clickText(page, text);
      await pressSave(page);
    },
  },
  {
    id: 'field/slider-with-number-box',
    about: 'A slider and the box beside it share a label and a value.',
    routes: modelPage(
      `<div id="caption">Volume</div><div><input type="range" value="20" aria-labelledby="caption">
      <input type="number" value="20" aria-labelledby="caption"></div>`,
      `oninput = ({ target }) => { model.volume = +target.value; for (const input of all('input')) input.value = target.value; };`,
    ),
    task: fillAndSave({ Volume: 70 }),
    effects: saved({ volume: 70 }),
    async solve(page) {
      await page.getByRole('spinbutton').fill('70');
      await pressSave(page);
    },
  },
  {
    id: 'field/next-arrow-classed-left',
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
    id: 'field/calendar-that-scrolls',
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
    id: 'field/wide-list-over-tick-box',
    about: 'A list as wide as the page, with no roles, lies open over a tick box that floats over its own drawing.',
    routes: modelPage(
      `<div class="list" style="width: 90%; height: 200px"><div>Lisbon</div><div>Lille</div></div>
      <label><input type="checkbox" style="position: absolute"><span style="margin-left: 24px">Alerts</span></label>`,
      `onkeydown = ({ key }) => { if (key === 'Escape') $('.list').hidden = true; };
      $('input').onchange = ({ target }) => { model.alerts = target.checked; };`,
    ),
    task: fillAndSave({ Alerts: true }),
    effects: saved({ alerts: true }),
    async solve(page) {
      await page.keyboard.press('Escape');
      await page.getByLabel('Alerts').check();
      await pressSave(page);
    },
  },
  {
    id: 'field/chips-with-icon-font',
    about: 'The cross of each chip is the word "cancel", which an icon font would draw.',
    routes: modelPage(
      '<p>Labels</p><div class="box"><div id="chips" style="display: flex; gap: 8px"></div><input style="width: 80px; border: 0"></div>',
      `const show = (labels) => {
        model.labels = labels;
        $('#chips').innerHTML = labels.map((label) => '<div style="display: flex"><span>' + label
          + '</span><i class="font-icons" style="width: 20px; overflow: hidden">cancel</i></div>').join('');
        all('i').forEach((cross, at) => { cross.onclick = () => show(labels.toSpliced(at, 1)); });
      };
      show(['old']);
      $('input').onkeydown = ({ key, target }) => { if (key === 'Enter') { show([...model.labels, target.value]); target.value = ''; } };`,
    ),
    task: fillAndSave({ Labels: ['red', 'new'] }),
    effects: saved({ labels: ['red', 'new'] }),
    async solve(page) {
      await page.locator('i').click();
      await page.getByRole('textbox').pressSequentially('red\nnew\n');
      await pressSave(page);
    },
  },
  {
    id: 'field/handle-with-read-only-range',
    about: 'The handle takes the keys, and keeps its value in a read-only input.',
    routes: modelPage(
      `<p>Volume</p><div style="position: relative; width: 300px; height: 20px; background: #ddd">
      <div tabindex="0" style="position: absolute; width: 16px; height: 20px; background: #333">
      <input type="range" value="0" readonly tabindex="-1" style="width: 0; height: 0; opacity: 0"></div></div>`,
      `$('[tabindex="0"]').onkeydown = ({ key, target }) => {
        model.volume = $('input').valueAsNumber += { ArrowRight: 5, ArrowLeft: -5 }[key] ?? 0;
        target.style.left = model.volume + '%';
      };`,
    ),
    task: fillAndSave({ Volume: 15 }),
    effects: saved({ volume: 15 }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.locator('[tabindex="0"]').press('ArrowRight');
      await pressSave(page);
    },
  },
  {
    id: 'field/search-select-with-no-roles',
    about: 'Nothing but the list that opens says that the input is a select, and text that was not picked is dropped.',
    routes: modelPage(
      `<label for="city">Home city</label><div class="box"><input id="city" style="position: absolute; inset: 0"></div>
      <div class="list" hidden><div>Porto Alegre</div><div>Porto</div></div>`,
      `$('input').oninput = () => { $('.list').hidden = false; };
      $('.list').onclick = ({ target }) => { model.home = $('input').value = target.textContent; $('.list').hidden = true; };
      onkeydown = ({ key }) => { if (key === 'Escape') $('.list').hidden = true; };`,
    ),
    task: fillAndSave({ 'Home city': 'Porto' }),
    effects: saved({ home: 'Porto' }),
    async solve(page) {
      await page.getByLabel('Home city').fill('Porto');
      await clickText(page, 'Porto');
      await pressSave(page);
    },
  },
];
