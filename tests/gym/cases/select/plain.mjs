// Selects with no library, each after a library or a site that behaves so.
import { clickText, fillAndSave, modelPage, press, pressSave, saved } from '../../apps.mjs';
import { plainForm } from '../../parts/forms.mjs';
import { CITY_LINES, FEW_CITIES, HOME } from '../../parts/options.mjs';
import { ARROW } from '../../parts/snippets.mjs';

export default [
  {
    id: 'select/div-dropdown',
    about:
      "A dropdown of bare divs puts its list at the end of the body, and a link on the page has the option's text.",
    routes: plainForm({
      body: `<h1>New ticket</h1><p>Queues: <a href="#" onclick="send('/api/leave')">Billing</a></p>
        <div>Department</div><div class="dd"><span>Choose one</span><span style="float: right">▾</span></div>`,
      css: `.dd, .list { box-sizing: border-box; width: 240px; border: 1px solid #999; background: #fff; cursor: pointer }
        .dd, .list div { padding: 6px } .list { position: absolute; max-height: 130px; overflow: auto }`,
      script: `const model = { department: null };
        const names = ['Accounts', 'Billing disputes', 'Hardware', 'Legal', 'Returns', 'Sales', 'Billing'];
        $('.dd').onclick = () => {
          if ($('.list')) return $('.list').remove();
          const { left, bottom } = $('.dd').getBoundingClientRect();
          const list = Object.assign(document.createElement('div'), { className: 'list' });
          list.style.cssText = 'left:' + left + 'px; top:' + bottom + 'px';
          list.innerHTML = names.map((name) => '<div>' + name + '</div>').join('');
          list.onclick = ({ target }) => { model.department = $('.dd span').textContent = target.textContent; list.remove(); };
          document.body.append(list);
        };`,
    }),
    task: fillAndSave({ Department: 'Billing' }),
    effects: saved({ department: 'Billing' }),
    async solve(page) {
      await clickText(page, 'Choose one');
      await clickText(page.locator('.list'), 'Billing');
      await pressSave(page);
    },
  },
  {
    id: 'select/multi-select-names-none',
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
    id: 'select/label-floats-among-chips',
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
    id: 'select/wide-list-over-tick-box',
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
    id: 'select/label-for-inert-input',
    about: 'The label is for an inert input, which shows the choice of the button around it.',
    routes: modelPage(
      `<label for="home">Home city</label><button class="box" aria-haspopup="listbox" aria-label="Open"><input id="home" readonly inert></button>
      <div class="list" hidden>${CITY_LINES}</div>`,
      `$('.box').onclick = () => { $('.list').hidden = false; };
      $('.list').onclick = ({ target }) => { model.home = $('#home').value = target.textContent; $('.list').hidden = true; };`,
    ),
    ...HOME,
    async solve(page) {
      await press(page, 'Open');
      await clickText(page, 'Porto');
      await pressSave(page);
    },
  },
  {
    id: 'select/sheet-waits-for-confirm',
    about: 'A line of the sheet has no role, and counts only once "Confirm" is pressed.',
    routes: modelPage(
      `<label>Home city <input readonly></label>
      <div class="list" role="dialog" hidden><button>Cancel</button> <button id="ok">Confirm</button><section>${CITY_LINES}</section></div>`,
      `let marked;
      $('input').onclick = () => { $('.list').hidden = false; };
      $('section').onclick = ({ target }) => { marked = target.textContent; target.style.fontWeight = 'bold'; };
      $('#ok').onclick = () => { model.home = $('input').value = marked; $('.list').hidden = true; };`,
    ),
    ...HOME,
    async solve(page) {
      await page.getByLabel('Home city').click();
      for (const text of ['Porto', 'Confirm']) await clickText(page, text);
      await pressSave(page);
    },
  },
  {
    id: 'select/select-under-glass',
    about: 'A transparent select lies over the box that shows its choice.',
    routes: modelPage(
      `<label for="home">Home city</label><div class="box"><span>Graz</span>
      <select id="home" style="position: absolute; inset: 0; opacity: 0">${FEW_CITIES.map((city) => `<option>${city}`).join('')}</select></div>`,
      `$('select').onchange = ({ target }) => { model.home = $('span').textContent = target.value; };`,
    ),
    ...HOME,
    async solve(page) {
      await page.getByLabel('Home city').selectOption('Porto');
      await pressSave(page);
    },
  },
];
