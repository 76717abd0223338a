// Controls that take or show their value in an unusual way, each after a UI library or a site that does so.
import { BLOCKED, clickText, fillAndSave, lookup, modelPage, press, pressSave, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

const CITIES = ['Porto Alegre', 'Porto', 'Graz', 'Ghent'];
const LINES = CITIES.map((city) => `<div>${city}</div>`).join('');
const HOME = { task: fillAndSave({ 'Home city': 'Porto' }), effects: saved({ home: 'Porto' }) };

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
  '/cities': lookup(700, (query) => CITIES.filter((city) => city.startsWith(query.get('q')))),
});

async function typeAndPick(page) {
  await page.getByLabel('Home city').fill('Porto');
  await clickText(page, 'Porto');
}

const layeredStars = (stars) => ({
  id: `field/layered-stars-${stars}`,
  about: 'Every star has a lit one over it, which is clipped away until it counts; the one under the pointer swells.',
  routes: modelPage(
    `<style>li { position: relative; font-size: 24px; color: #ccc; cursor: pointer } li:hover { scale: 1.2 }
      li div { position: absolute; inset: 0; width: 0; overflow: hidden; color: orange } .lit div { width: 100% }</style>
    <p>Rating</p><ul style="display: flex; gap: 8px; list-style: none">${'<li><div><i class="star-filled">★</i></div><i class="star-filled">★</i></li>'.repeat(5)}</ul>`,
    `all('li').forEach((star, at) => { star.onclick = () => {
      model.stars = at + 1;
      all('li').forEach((other, place) => other.classList.toggle('lit', place <= at));
    }; });`,
  ),
  task: fillAndSave({ Rating: stars }),
  effects: saved({ stars }),
  async solve(page) {
    await page.locator(`li:nth-child(${stars})`).click();
    await pressSave(page);
  },
});

const labelsForm = (script) =>
  modelPage(
    `<form><label for="labels">Labels</label><div class="box"><input id="labels" style="width: 80px; border: 0"></div>
    <label>Name <input id="name"></label></form>`,
    `model.labels = [];
    $('form').append($('#save'));
    $('form').onsubmit = () => false;
    $('#name').oninput = () => { model.name = $('#name').value; };
    ${script}`,
  );

export default [
  layeredStars(4),
  layeredStars(5),
  {
    id: 'field/unhinted-list-fetched',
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
    id: 'field/unhinted-list-after-pause',
    about: 'Nothing at all tells that a list is coming, until the typing has stopped for a while.',
    routes: unhinted(350),
    ...HOME,
    async solve(page) {
      await typeAndPick(page);
      await pressSave(page);
    },
  },
  {
    id: 'field/emptied-while-list-is-awaited',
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
  {
    id: 'field/label-for-inert-input',
    about: 'The label is for an inert input, which shows the choice of the button around it.',
    routes: modelPage(
      `<label for="home">Home city</label><button class="box" aria-haspopup="listbox" aria-label="Open"><input id="home" readonly inert></button>
      <div class="list" hidden>${LINES}</div>`,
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
    id: 'field/sheet-waits-for-confirm',
    about: 'A line of the sheet has no role, and counts only once "Confirm" is pressed.',
    routes: modelPage(
      `<label>Home city <input readonly></label>
      <div class="list" role="dialog" hidden><button>Cancel</button> <button id="ok">Confirm</button><section>${LINES}</section></div>`,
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
    id: 'field/chips-and-hint-input',
    about: 'A second input, for a hint, lies under the one that is typed into, and the chips stand before both.',
    routes: modelPage(
      `<p>Visited</p><div class="box"><span id="chips" style="display: flex; gap: 8px"></span><div style="position: relative">
      <input readonly aria-hidden="true" tabindex="-1" style="position: absolute; border: 0"><input role="combobox" style="position: relative; border: 0"></div></div>
      <div class="list" role="listbox" hidden>${LINES.replaceAll('<div', '<div role="option"')}</div>`,
      `model.visited = [];
      $('[role=combobox]').onclick = () => { $('.list').hidden = false; };
      $('.list').onclick = ({ target }) => {
        model.visited.push(target.textContent);
        $('#chips').insertAdjacentHTML('beforeend', '<div>' + target.textContent + '</div>');
        target.remove();
        $('.list').hidden = true;
      };`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.getByRole('combobox').click();
        await clickText(page, city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'field/tag-that-stays-text',
    about: 'The field makes no tag of a word that it does not know, which stays in the input and is not sent.',
    routes: modelPage('<p>Labels</p><div class="box"><input style="border: 0"></div>', 'model.labels = [];'),
    task: fillAndSave({ Labels: ['urgent'] }),
    ...BLOCKED,
    solve: stops((page) => page.getByRole('textbox').pressSequentially('urgent\n')),
  },
  {
    id: 'field/list-for-plain-input',
    about: 'What looks like a field of tags is plain text, in which Enter would send the form half filled.',
    routes: labelsForm(''),
    task: fillAndSave({ Labels: ['red', 'new'], Name: 'Ada' }),
    ...BLOCKED,
    solve: stops((page) => page.getByLabel('Labels').fill('red')),
  },
  ...['keydown', 'keypress'].map((event) => ({
    id: `field/tags-in-form-on-${event}`,
    about: 'The same form, with a field that does make tags: of Enter alone, or of what Enter and a comma type.',
    routes: labelsForm(`$('input').on${event} = ({ key, target }) => {
      if (key !== 'Enter' && (key !== ',' || '${event}' === 'keydown')) return;
      model.labels.push(target.value);
      target.insertAdjacentHTML('beforebegin', '<div>' + target.value + '</div>');
      target.value = '';
      return false;
    };`),
    task: fillAndSave({ Labels: ['red', 'new'], Name: 'Ada' }),
    effects: saved({ labels: ['red', 'new'], name: 'Ada' }),
    async solve(page) {
      await page.getByLabel('Labels').pressSequentially('red\nnew\n');
      await page.getByLabel('Name').fill('Ada');
      await pressSave(page);
    },
  })),
  {
    id: 'field/amount-ignores-point',
    about: 'The decimal mark is a comma, and a typed point is dropped.',
    routes: modelPage(
      '<label>Price <input></label>',
      `$('input').oninput = ({ target }) => {
        target.value = target.value.replace(/[^0-9,]/g, '');
        model.price = +target.value.replace(',', '.');
      };`,
    ),
    task: fillAndSave({ Price: 1234.5 }),
    effects: saved({ price: 1234.5 }),
    async solve(page) {
      await page.getByLabel('Price').fill('1234,5');
      await pressSave(page);
    },
  },
  {
    id: 'field/switch-between-off-and-on',
    about: 'The only label of the switch says "Off" and "On"; its name is plain text above.',
    routes: modelPage(
      '<div><span>Alerts</span><label>Off <input type="checkbox"> On</label></div>',
      `$('input').onchange = ({ target }) => { model.alerts = target.checked; };`,
    ),
    task: fillAndSave({ Alerts: true }),
    effects: saved({ alerts: true }),
    async solve(page) {
      await page.getByRole('checkbox').check();
      await pressSave(page);
    },
  },
  {
    id: 'field/select-under-glass',
    about: 'A transparent select lies over the box that shows its choice.',
    routes: modelPage(
      `<label for="home">Home city</label><div class="box"><span>Graz</span>
      <select id="home" style="position: absolute; inset: 0; opacity: 0">${CITIES.map((city) => `<option>${city}`).join('')}</select></div>`,
      `$('select').onchange = ({ target }) => { model.home = $('span').textContent = target.value; };`,
    ),
    ...HOME,
    async solve(page) {
      await page.getByLabel('Home city').selectOption('Porto');
      await pressSave(page);
    },
  },
  {
    id: 'field/query-kept-beside-chips',
    about: 'What was typed to find an option stays in the input after the choice, and reads like one more chip.',
    routes: modelPage(
      `<label for="query">Visited</label><div class="box"><span></span><input id="query" style="width: 80px; border: 0"></div>
      <div class="list"></div>`,
      `model.visited = [];
      const toggle = (city) => {
        model.visited = model.visited.includes(city) ? model.visited.filter((other) => other !== city) : [...model.visited, city];
        $('span').innerHTML = model.visited.map((city) => '<span><b>' + city + '</b> <i role="button" aria-label="Remove">×</i></span>').join('');
        $('.list').innerHTML = '';
      };
      $('#query').oninput = ({ target }) => {
        $('.list').innerHTML = ${JSON.stringify(CITIES)}.filter((city) => target.value && city.startsWith(target.value)).map((city) => '<div>' + city + '</div>').join('');
      };
      $('.list').onclick = ({ target }) => toggle(target.textContent);
      $('span').onclick = ({ target }) => target.matches('i') && toggle(target.previousElementSibling.textContent);`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.getByLabel('Visited').fill(city);
        await clickText(page, city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'field/two-bare-editors',
    about: 'Two editors with no frame and no name stand close together, and filling one must leave the other.',
    routes: modelPage(
      `<p>Title</p><div><div contenteditable>Untitled</div><small>Body</small><div contenteditable>Keep this</div></div>`,
      `oninput = () => { [model.title, model.body] = all('[contenteditable]').map((editor) => editor.innerText.trim()); };`,
    ),
    task: fillAndSave({ Title: 'Alps' }),
    effects: saved({ title: 'Alps', body: 'Keep this' }),
    async solve(page) {
      await page.getByText('Untitled').fill('Alps');
      await pressSave(page);
    },
  },
];
