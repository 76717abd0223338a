// Inputs with suggestions and no library, whose markup says little of what is coming.
import { BLOCKED, clickText, fillAndSave, lookup, modelPage, pressSave, saved } from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { FEW_CITIES, HOME } from '../../parts/options.mjs';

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

/** Nothing in the markup says that the input has suggestions. They are fetched `pause` ms after the last key. */
const unhinted = (pause, after = '') => ({
  ...modelPage(
    `<div><label>Home city <input id="home"></label><div class="list" hidden></div></div>${after}`,
    `let timer;
    const suggest = async () => {
      const found = await (await fetch('/cities?q=' + $('#home').value)).json();
      await new Promise((drawn) => setTimeout(drawn, 80));
      $('.list').innerHTML = found.map((city) => '<div>' + city + '</div>').join('');
      $('.list').hidden = document.activeElement !== $('#home');
    };
    $('#home').oninput = () => { clearTimeout(timer); if (${pause}) timer = setTimeout(suggest, ${pause}); else suggest(); };
    $('.list').onclick = ({ target }) => { model.home = $('#home').value = target.textContent; $('.list').hidden = true; };
    onkeydown = ({ key }) => { if (key === 'Escape') $('.list').hidden = true; };`,
  ),
  '/cities': lookup(700, (query) => FEW_CITIES.filter((city) => city.startsWith(query.get('q')))),
});

async function typeAndPick(page) {
  await page.getByLabel('Home city').fill('Porto');
  await clickText(page, 'Porto');
}

export default [
  {
    id: 'autocomplete/highlight-in-flex-box',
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
    id: 'autocomplete/highlight-of-another-name',
    about: 'The same, and only "Porto Alegre" is on offer.',
    routes: highlighting(['Porto Alegre']),
    task: fillAndSave({ 'Home city': 'Porto' }),
    ...BLOCKED,
    solve: stops((page) => page.getByLabel('Home city').fill('Porto')),
  },
  {
    id: 'autocomplete/search-select-with-no-roles',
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
  {
    id: 'autocomplete/unhinted-list-fetched',
    about: 'Only the request that each key sends tells that a list is coming, and another field follows.',
    routes: unhinted(0, '<label style="margin-top: 90px">Name <input></label>'),
    task: fillAndSave({ 'Home city': 'Porto', Name: 'Ada' }),
    effects: HOME.effects,
    async solve(page) {
      await typeAndPick(page);
      await page.getByLabel('Name').fill('Ada');
      await pressSave(page);
    },
  },
  {
    id: 'autocomplete/unhinted-list-after-pause',
    about: 'Nothing at all tells that a list is coming, until the typing has stopped for a while.',
    routes: unhinted(350),
    ...HOME,
    async solve(page) {
      await typeAndPick(page);
      await pressSave(page);
    },
  },
  {
    id: 'autocomplete/emptied-while-list-is-awaited',
    about: 'The field looks as if it may get suggestions, and is emptied once, soon after the typing.',
    routes: modelPage(
      '<label>Name <input autocomplete="off"></label>',
      `let hasEmptied;
      $('input').oninput = ({ target }) => {
        model.name = target.value;
        if (target.value !== 'Ada' || hasEmptied) return;
        hasEmptied = setTimeout(() => { model.name = target.value = ''; }, 300);
      };`,
    ),
    task: fillAndSave({ Name: 'Ada' }),
    effects: saved({ name: 'Ada' }),
    async solve(page) {
      await page.getByLabel('Name').fill('Ada');
      await page.waitForFunction(() => !document.querySelector('input').value);
      await page.getByLabel('Name').fill('Ada');
      await pressSave(page);
    },
  },
];
