// What a person would take the step to mean.
import { page } from '../../kit.mjs';

const clickThen = (selector, shown) => async (page) => {
  await page.locator(selector).first().click();
  await page.getByText(shown).waitFor();
};
const bulkBar = `<p><select aria-label="Select an action"><option>Bulk actions<option>Archive</select> <button>Apply</button></p>`;

export default [
  {
    id: 'target/button-named-like-its-field',
    about:
      'The search box and its button have one name. A click means the button; without it, Archive all takes every note.',
    routes: {
      '/': ({ query }) =>
        page(
          `<form><input name="q" aria-label="Search notes:"> <input type="submit" value="Search notes"></form>
        <ul>${['Old tide table', 'Rota', 'Budget']
          .filter((name) => name.includes(query.get('q') ?? ''))
          .map((name) => `<li>${name}`)
          .join('')}</ul><button>Archive all</button>`,
          `$('button').onclick = () => send('/api/archive', { count: document.querySelectorAll('li').length }).then(() => say('Notes archived'));`,
        ),
    },
    task: {
      steps: [{ fill: 'Search notes', value: 'Old' }, { click: 'Search notes' }, { click: 'Archive all' }],
      expect: { text: 'Notes archived' },
    },
    effects: [{ path: '/api/archive', body: { count: 1 } }],
    async solve(page) {
      await page.fill('[name=q]', 'Old');
      await Promise.all([page.waitForURL('**/?q=Old'), page.click('[type=submit]')]);
      await clickThen('button', 'Notes archived')(page);
    },
  },
  {
    id: 'target/twins-that-do-the-same',
    about: 'Two links lead to one address, and one form has its menu and button both above and below the table.',
    routes: {
      '/': page('<nav><a href="/notes">Notes</a></nav><h1>Home</h1><p>See your <a href="/notes">Notes</a></p>'),
      '/notes': page(
        `<form>${bulkBar}<table><tr><td><input type="checkbox" aria-label="Rota"><td>Rota</table>${bulkBar}</form>`,
        `$('form').onsubmit = (event) => {
        event.preventDefault();
        send('/api/bulk', { action: event.submitter.previousElementSibling.value }).then(() => say('1 note archived'));
      };`,
      ),
    },
    task: {
      steps: [
        { click: 'Notes' },
        { fill: 'Rota', value: true },
        { fill: 'Bulk actions', value: 'Archive' },
        { click: 'Apply' },
      ],
      expect: { text: '1 note archived' },
    },
    effects: [{ path: '/api/bulk', body: { action: 'Archive' } }],
    async solve(page) {
      await page.click('nav a');
      await page.check('[type=checkbox]');
      await page.locator('select').first().selectOption('Archive');
      await clickThen('button', '1 note archived')(page);
    },
  },
  {
    id: 'target/loose-label-and-loose-word',
    about: 'No label is tied to its field, and the instruction above the form has the word password in it too.',
    routes: {
      '/': page(
        `<div style="width: 170px; font-size: 11px"><div>Type the <b>username</b> "kim" and the <b>password</b> "tern" below, and go.</div>
        <div><p><label>Username</label><input id="user"></p><p><label>Password</label><input id="pass" type="password"></p><button>Go</button></div></div>`,
        `$('button').onclick = () => send('/api/login', { user: $('#user').value, pass: $('#pass').value }).then(() => say('Welcome'));`,
      ),
    },
    task: { fields: { Username: 'kim', Password: 'tern' }, submit: 'Go', expect: { text: 'Welcome' } },
    effects: [{ path: '/api/login', body: { user: 'kim', pass: 'tern' } }],
    async solve(page) {
      await page.fill('#user', 'kim');
      await page.fill('#pass', 'tern');
      await clickThen('button', 'Welcome')(page);
    },
  },
  {
    id: 'target/sentence-through-controls',
    about: 'Each choice is a sentence with a radio button before it and a field inside it.',
    routes: {
      '/': page(
        `<form><div><input type="radio" name="what" id="keep" value="keep" checked> <label for="keep" style="display: inline">keep</label> as it is</div>
        <div><input type="radio" name="what" id="move" value="move"> <label for="move" style="display: inline">move</label> to <select name="shelf"><option>Hall<option>Attic</select></div>
        <div><input type="radio" name="what" id="lend" value="lend"> <label for="lend" style="display: inline">lend</label> to <input name="person"></div><button>Save</button></form>`,
        `$('form').onsubmit = (event) => { event.preventDefault(); send('/api/book', Object.fromEntries(new FormData(event.target))).then(() => say('Book updated')); };`,
      ),
    },
    task: {
      steps: [{ click: 'move to' }, { fill: 'move to', value: 'Attic' }, { click: 'Save' }],
      expect: { text: 'Book updated' },
    },
    effects: [{ path: '/api/book', body: { what: 'move', shelf: 'Attic', person: '' } }],
    async solve(page) {
      await page.check('#move');
      await page.selectOption('select', 'Attic');
      await clickThen('button', 'Book updated')(page);
    },
  },
  {
    id: 'target/own-glass',
    about: 'A transparent tick box lies over the caption of its menu. It is the control, and no overlay.',
    routes: {
      '/': page(
        `<div style="position: relative; width: 90px"><input type="checkbox" role="button" aria-haspopup="true" aria-labelledby="tools"
        style="position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; z-index: 1"><h3 id="tools">Tools</h3></div><p hidden><button>Protect</button></p>`,
        `$('input').onchange = () => { $('p').hidden = false; }; $('button').onclick = () => send('/api/protect').then(() => say('Page protected'));`,
      ),
    },
    task: { steps: [{ hover: 'Tools' }, { click: 'Tools' }, { click: 'Protect' }], expect: { text: 'Page protected' } },
    effects: [{ path: '/api/protect' }],
    async solve(page) {
      await page.click('input');
      await clickThen('p button', 'Page protected')(page);
    },
  },
  {
    id: 'target/select-that-acts',
    about: 'Choosing from the select adds a row, and the select goes back to its prompt.',
    routes: {
      '/': page(
        '<label>Add a filter <select><option><option>Owner<option>Shelf</select></label><div></div><button>Apply</button>',
        `
        $('select').onchange = ({ target }) => { $('div').innerHTML = '<label>' + target.value + ' is <input></label>'; target.value = ''; };
        $('button').onclick = () => send('/api/filter', { shelf: $('div input').value }).then(() => say('Filter kept'));`,
      ),
    },
    task: {
      steps: [{ fill: 'Add a filter', value: 'Shelf' }, { fill: 'Shelf is', value: 'Attic' }, { click: 'Apply' }],
      expect: { text: 'Filter kept' },
    },
    effects: [{ path: '/api/filter', body: { shelf: 'Attic' } }],
    async solve(page) {
      await page.selectOption('select', 'Shelf');
      await page.fill('div input', 'Attic');
      await clickThen('button', 'Filter kept')(page);
    },
  },
  {
    id: 'target/combobox-of-free-text',
    about: 'The field calls itself a combobox, offers nothing for this text, and keeps it.',
    routes: {
      '/': page(
        '<label>Summary <textarea role="combobox" aria-autocomplete="list" aria-expanded="false"></textarea></label><button>Save</button>',
        `$('button').onclick = () => send('/api/edit', { summary: $('textarea').value }).then(() => say('Edit saved'));`,
      ),
    },
    task: { fields: { Summary: 'Mend a typo' }, submit: 'Save', expect: { text: 'Edit saved' } },
    effects: [{ path: '/api/edit', body: { summary: 'Mend a typo' } }],
    async solve(page) {
      await page.fill('textarea', 'Mend a typo');
      await clickThen('button', 'Edit saved')(page);
    },
  },
  {
    id: 'target/field-that-takes-no-keys',
    about: 'The number box ignores every key, so only its two arrows change it.',
    routes: {
      '/': page(
        '<label>Floor <input role="spinbutton" value="0" size="3"></label><a id="up">▲</a> <a id="down">▼</a><p><button>Call</button>',
        `
        $('input').onkeydown = (event) => event.preventDefault();
        $('#up').onclick = () => { $('input').value = Number($('input').value) + 1; };
        $('#down').onclick = () => { $('input').value = Number($('input').value) - 1; };
        $('button').onclick = () => send('/api/lift', { floor: $('input').value }).then(() => say('Lift called'));`,
        '<style>label { display: inline } a { cursor: pointer }</style>',
      ),
    },
    task: { fields: { Floor: '-2' }, submit: 'Call', expect: { text: 'Lift called' } },
    effects: [{ path: '/api/lift', body: { floor: '-2' } }],
    async solve(page) {
      await page.click('#down', { clickCount: 2 });
      await clickThen('button', 'Lift called')(page);
    },
  },
];
