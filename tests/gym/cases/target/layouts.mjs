// Layouts of real applications, in which what a step names is not where the markup says.
import { page, stops } from '../../kit.mjs';

const SAVED = { text: 'Changes saved' };
const SAVE = `const save = (body) => send('/api/save', body).then(() => say('Changes saved'));`;
const MONTH_FIRST = `$('button').onclick = () => {
  const [month, day, year] = $('#due').value.split('/');
  save({ due: year ? { y: year - 1900, m: month - 1, d: +day } : null });
};`;

/** A page whose script can call `save`, with the one write that the steps must make. `act` is the oracle's part. */
const job = ({ id, about, html, script = '', routes, steps, body, act }) => ({
  id: `target/${id}`,
  about,
  routes: { '/': page(html, SAVE + script), ...routes },
  task: { steps, expect: SAVED },
  effects: [{ path: '/api/save', body }],
  async solve(page) {
    await act(page);
    await page.getByText(SAVED.text).waitFor();
  },
});

const clicks =
  (...selectors) =>
  async (page) => {
    for (const selector of selectors) await page.click(selector);
  };

const picker = (id, options) => `<div id="${id}-box" style="display:inline-block;width:200px;position:relative">
  <a href="javascript:void 0" style="display:block;border:1px solid">${options[0]}</a></div>
  <select id="${id}" hidden>${options.map((option) => `<option>${option}`).join('')}</select>`;

const PICKERS = `for (const select of document.querySelectorAll('select')) {
  const box = select.previousElementSibling;
  $('a', box).onclick = () => {
    box.insertAdjacentHTML('beforeend', '<ul style="position:absolute;margin:0;background:#eee;cursor:pointer">'
      + [...select.options].map(({ text }) => '<li>' + text).join('') + '</ul>');
    $('ul', box).onclick = ({ target }) => { $('a', box).textContent = select.value = target.textContent; $('ul', box).remove(); };
  };
}`;

const icon = (id) =>
  `<button id="${id}" style="width:36px;height:36px;padding:0"><svg width="16" height="16"><circle cx="8" cy="8" r="7"/></svg></button>`;

const TOOLTIPS = `Object.entries({ a: 'Duplicate', b: 'Pin to top (Ctrl+P)', c: 'Pin' }).forEach(([id, text]) => {
  const [button, tip] = [$('#' + id), Object.assign(document.createElement('div'), { textContent: text })];
  let timer;
  tip.style.cssText = 'position:fixed;top:' + (button.getBoundingClientRect().bottom + 4) + 'px;left:' + button.offsetLeft + 'px';
  button.onmouseenter = () => { timer = setTimeout(() => document.body.append(tip), 300); };
  button.onmouseleave = () => { clearTimeout(timer); tip.remove(); };
  button.onclick = () => save({ id });
});`;

const ticket = (id, title) => `<div class="row"><input type="checkbox" id="${id}"> <a href="/tickets/${id}">${title}</a>
  <a href="/elsewhere" target="_blank" style="display:inline-block;width:16px;height:16px;background:#06c"></a></div>`;

const section = (title, id) => `<div><h2>${title}</h2><p>Some words.</p></div><button id="${id}">Edit</button>`;

const group = (title, id) =>
  `<div class="group"><b>${title}</b><p>Some words.</p><label>Name <input id="${id}"></label></div>`;

export default [
  job({
    id: 'link-that-stands-in-for-a-select',
    about:
      'The label is for a hidden select, a link is drawn in its place, and the next field has no label of its own.',
    html: `<div><label for="who">Customer</label>${picker('who', ['Anna Berg', 'Hannah Berg'])}</div>
      <div><label for="lost">Note</label><input id="note"></div><button>Save</button>`,
    script: `${PICKERS} $('button').onclick = () => save({ who: $('#who').value, note: $('#note').value });`,
    steps: [{ fill: 'Customer', value: 'Hannah Berg' }, { click: 'Save' }],
    body: { who: 'Hannah Berg', note: '' },
    act: clicks('#who-box a', 'li:nth-child(2)', 'button'),
  }),
  job({
    id: 'filter-of-two-pickers',
    about: 'One word stands before two nameless pickers, and only the second offers the value.',
    html: `<div><a href="#">Status</a> ${picker('test', ['equals', 'differs'])} ${picker('status', ['New', 'Paid'])}</div><button>Apply</button>`,
    script: `${PICKERS} $('button').onclick = () => save({ test: $('#test').value, status: $('#status').value });`,
    steps: [{ fill: 'Status', value: 'Paid' }, { click: 'Apply' }],
    body: { test: 'equals', status: 'Paid' },
    act: clicks('#status-box a', 'li:nth-child(2)', 'button'),
  }),
  job({
    id: 'icon-named-only-by-its-tooltip',
    about: 'Three icons have the same markup, and say what they do only after the pointer has rested on them.',
    html: `<p>${icon('a')} ${icon('b')} ${icon('c')}</p><p style="margin-top:80px">Pin to top what you read most.</p>`,
    script: TOOLTIPS,
    steps: [{ click: 'Pin to top' }],
    body: { id: 'b' },
    act: clicks('#b'),
  }),
  job({
    id: 'tick-box-of-a-linked-row',
    about: "A row's title is a link, with a small icon beside it, and all the rows are in a box that has no box.",
    html: `<div style="display:contents;overflow:auto">${ticket('a', 'Refund 1024')}${ticket('b', 'Refund 1042')}</div><button>Close</button>`,
    script: `$('button').onclick = () => save({ a: $('#a').checked, b: $('#b').checked });`,
    steps: [{ fill: 'Refund 1042', value: true }, { click: 'Close' }],
    body: { a: false, b: true },
    act: clicks('#b', 'button'),
  }),
  job({
    id: 'button-after-its-section',
    about: 'Each Edit stands after the box that holds its heading, and a table of contents repeats the headings.',
    html: `<ul><li><a href="#a">Office</a><li><a href="#b">Cold store</a></ul><main>${section('Office', 'a')}${section('Cold store', 'b')}${section('Yard', 'c')}</main>`,
    script: `$('main').onclick = ({ target }) => save({ id: target.id });`,
    steps: [{ click: 'Edit', in: 'Cold store' }],
    body: { id: 'b' },
    act: clicks('#b'),
  }),
  job({
    id: 'form-named-by-one-of-its-groups',
    about: "Two forms have a Save, and `in` names a group of fields that does not hold its form's button.",
    html: `<form id="a">${group('Billing', 'c')}${group('Tax', 'd')}<button>Save</button></form>
      <form id="b">${group('Delivery', 'e')}${group('Pickup', 'f')}<button>Save</button></form>`,
    script: `document.onsubmit = (event) => { event.preventDefault(); save({ id: event.target.id }); };`,
    steps: [{ click: 'Save', in: 'Delivery' }],
    body: { id: 'b' },
    act: clicks('#b button'),
  }),
  job({
    id: 'suggestion-that-enables-the-form',
    about: 'The suggestion says more than was typed, and Save is disabled until it has been picked.',
    html: `<label>Task <input autocomplete="off"></label><ul hidden style="position:absolute;margin:0;background:#eee;cursor:pointer">
      <li>Move &gt; #19 Order desks</ul><p style="margin-top:60px"><button disabled>Save</button></p>`,
    script: `$('input').oninput = () => { $('ul').hidden = !$('input').value; };
      $('input').onblur = () => { $('ul').hidden = true; };
      $('li').onmousedown = () => { $('input').value = $('li').textContent; $('button').disabled = false; };
      $('button').onclick = () => save({ task: 19 });`,
    steps: [{ fill: 'Task', value: 'Order desks' }, { click: 'Save' }],
    body: { task: 19 },
    async act(page) {
      await page.fill('input', 'Order desks');
      await clicks('li', 'button')(page);
    },
  }),
  job({
    id: 'box-that-is-read-only-until-entered',
    about: "The box keeps the browser's autofill out by being read-only until it has the focus.",
    html: `<label>Nickname <input readonly onfocus="this.readOnly = false"></label><button>Save</button>`,
    script: `$('button').onclick = () => save({ name: $('input').value });`,
    steps: [{ fill: 'Nickname', value: 'Little Ada' }, { click: 'Save' }],
    body: { name: 'Little Ada' },
    async act(page) {
      await page.click('input');
      await page.fill('input', 'Little Ada');
      await page.click('button');
    },
  }),
  job({
    id: 'nameless-box-known-by-its-text',
    about: 'The title box has no label, and the line above it repeats its text beside some buttons.',
    html: `<p>Draft of 'Water butts' <button id="save">Confirm</button></p><input value="Water butts">`,
    script: `$('#save').onclick = () => save({ title: $('input').value });`,
    steps: [{ fill: 'Water butts', value: 'Rain barrels' }, { click: 'Confirm' }],
    body: { title: 'Rain barrels' },
    async act(page) {
      await page.fill('input', 'Rain barrels');
      await page.click('button');
    },
  }),
  job({
    id: 'ticked-item-that-leaves-its-list',
    about: 'The item goes as it is ticked, and the next one has a longer name that begins the same.',
    html: '<label><input type="checkbox"> Fix the gate</label><label><input type="checkbox"> Fix the gate lock</label>',
    script: `document.onchange = ({ target }) => { target.parentNode.remove(); save({ done: target.parentNode.textContent.trim() }); };`,
    steps: [{ fill: 'Fix the gate', value: true }],
    body: { done: 'Fix the gate' },
    act: (page) => page.locator('input').first().click(),
  }),
  {
    id: 'target/column-heading-with-its-type',
    about: "Under the column's name stands its type, which is not the value to read.",
    routes: {
      '/': page(`<table><tr><th><b>sales</b><br><span>bigint</span><th><b>takings</b><br><span>numeric</span>
        <tr><td>10<td>542.50</table><p>Total rows: 1</p>`),
    },
    task: { steps: [{ read: 'takings', as: 'takings' }], expect: { text: 'Total rows: 1' } },
    data: { takings: '542.50' },
    effects: [],
    solve: async (page) => ({ data: { takings: await page.locator('td').last().innerText() } }),
  },
  job({
    id: 'time-that-needs-its-seconds',
    about: 'The box asks for seconds, and its page sends nothing for a time without them.',
    html: `<label>Start at <input placeholder="YYYY-MM-DD HH:MM:SS"></label><button>Save</button>`,
    script: `$('button').onclick = () => save({ at: $('input').value.length === 19 ? $('input').value : null });`,
    steps: [{ fill: 'Start at', value: '2027-03-15 22:30' }, { click: 'Save' }],
    body: { at: '2027-03-15 22:30:00' },
    async act(page) {
      await page.fill('input', '2027-03-15 22:30:00');
      await page.click('button');
    },
  }),
  {
    id: 'target/invalid-value-that-the-page-drops',
    about: 'The page marks a value as invalid, and would send the rest of the form without it.',
    routes: {
      '/': page(
        '<label>Name <input id="name"></label><label>Window <input id="window"></label><button>Save</button>',
        `${SAVE} $('#window').oninput = ({ target }) => { target.className = 'invalid'; };
        $('button').onclick = () => save({ data: [$('#name').value, null] });`,
      ),
    },
    task: { fields: { Name: 'Night import', Window: 'after dusk' }, submit: 'Save', expect: SAVED },
    want: 'stop',
    effects: [],
    solve: stops((page) => page.fill('#window', 'after dusk')),
  },
  job({
    id: 'entry-that-opens-its-namesake',
    about: 'A branch of a menu has a leaf of its own name.',
    html: '<table><tr><td>▸<td>Parties<tr hidden><td>·<td>Parties<tr><td>▸<td>Sales</table>',
    script: `const [branch, leaf] = $('table').rows;
      branch.onclick = () => { leaf.hidden = !leaf.hidden; };
      leaf.onclick = () => save({ opened: 'leaf' });`,
    steps: [{ click: 'Parties' }, { click: 'Parties' }],
    body: { opened: 'leaf' },
    act: clicks('tr:nth-child(1)', 'tr:nth-child(2)'),
  }),
  job({
    id: 'old-view-outlasts-its-address',
    about: 'The list, with a "Run" for each job, stays for a moment after the address has become that of one job.',
    html: '<main><p><a href="/sync">Sync</a> <button>Run</button><p><a href="/sweep">Sweep</a> <button>Run</button></main>',
    script: `$('a').onclick = (event) => {
        event.preventDefault();
        history.pushState(null, '', '/sync');
        setTimeout(() => { $('main').innerHTML = '<h1>Sync</h1><button id="run">Run</button>'; $('#run').onclick = () => save({ job: 'sync' }); }, 1500);
      };`,
    steps: [{ click: 'Sync' }, { click: 'Run' }],
    body: { job: 'sync' },
    act: clicks('a', '#run'),
  }),
  job({
    id: 'dialog-that-lists-failures',
    about: 'A preview, which is fetched by a POST, names failed jobs in its table and on a button.',
    html: `<button id="clear">Clear</button><dialog><h2>Affected jobs</h2><table><tr><th>Job<th>State<tr><td>load<td>Failed</table>
      <button id="only">Clear only failed jobs</button></dialog>`,
    script: `$('#clear').onclick = () => send('/preview', {}).then(() => $('dialog').showModal());
      $('#only').onclick = () => { $('dialog').close(); save({ only: 'failed' }); };`,
    steps: [{ click: 'Clear' }, { click: 'Clear only failed jobs' }],
    body: { only: 'failed' },
    act: clicks('#clear', '#only'),
  }),
  job({
    id: 'sign-in-that-asks-by-an-error',
    about: 'The server answers a name alone with 401, and the page then asks for the password.',
    html: '<form><label>User <input id="user"></label><div hidden><label>Password <input type="password"></label></div><button>Sign in</button></form>',
    routes: { '/session': ({ body }) => ({ status: body.password ? 200 : 401, type: 'application/json', body: '{}' }) },
    script: `$('form').onsubmit = async (event) => {
        event.preventDefault();
        const { ok } = await send('/session', { user: $('#user').value, password: $('[type=password]').value });
        if (!ok) return $('[hidden]').removeAttribute('hidden');
        $('form').outerHTML = '<button id="save">Save</button>';
        $('#save').onclick = () => save({});
      };`,
    steps: [
      { fill: 'User', value: 'ada' },
      { click: 'Sign in' },
      { fill: 'Password', value: 'open-sesame' },
      { click: 'Sign in' },
      { click: 'Save' },
    ],
    body: {},
    async act(page) {
      await page.fill('#user', 'ada');
      await page.click('button');
      await page.fill('[type=password]', 'open-sesame');
      await clicks('button', '#save')(page);
    },
  }),
  job({
    id: 'one-label-for-date-and-time',
    about: 'Each of two labels stands over a box for the date and a box for the time.',
    html: `${['Starts', 'Ends'].map((name) => `<div><label for="${name}">${name}</label> <input id="${name}" placeholder="YYYY-MM-DD"> <input aria-label="Time"></div>`).join('')}<button>Save</button>`,
    script: `$('button').onclick = () => save({ boxes: [...document.querySelectorAll('input')].map(({ value }) => value) });`,
    steps: [{ fill: 'Ends', value: '2027-03-15 22:30' }, { click: 'Save' }],
    body: { boxes: ['', '', '2027-03-15', '22:30'] },
    async act(page) {
      await page.fill('#Ends', '2027-03-15');
      await page.fill('#Ends + input', '22:30');
      await page.click('button');
    },
  }),
  job({
    id: 'date-box-with-the-browsers-picker',
    about: 'A box takes only month-first dates and does not say so. Its calendar is a date control of the browser.',
    html: `<label for="due">Due</label><div><input id="due"><input type="date" tabindex="-1" role="button" style="width:24px;opacity:0"></div><button>Save</button>`,
    script: `${MONTH_FIRST} $('[type=date]').onchange = ({ target }) => { $('#due').value = target.value.replace(/(.*)-(.*)-(.*)/, '$2/$3/$1'); };`,
    steps: [{ fill: 'Due', value: '2027-11-06' }, { click: 'Save' }],
    body: { due: { y: 127, m: 10, d: 6 } },
    act: (page) => page.fill('#due', '11/06/2027').then(() => page.click('button')),
  }),
  {
    id: 'target/date-whose-order-cannot-be-proved',
    about: 'The same box has no calendar, and what it sends cannot be read, so a guess might store another day.',
    routes: { '/': page('<label>Due <input id="due" name="due"></label><button>Save</button>', SAVE + MONTH_FIRST) },
    task: { fields: { Due: '2027-11-06' }, submit: 'Save', expect: SAVED },
    want: 'stop',
    effects: [],
    solve: stops((page) => page.fill('#due', '2027-11-06')),
  },
];
