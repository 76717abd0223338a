// Everyday pages: selects, values that change late, refusals that look like success, image maps and cookie walls.
import { page } from '../kit.mjs';

export default [
  {
    id: 'everyday/styled-native-select',
    about:
      'A select with appearance: base-select has a button of its own, and options with a picture and a second line.',
    routes: {
      '/': page(
        `<h1>Postage</h1><label for="speed">Service</label><select id="speed"><button><selectedcontent></selectedcontent></button>
        ${[
          ['slow', 'Economy', 'five days'],
          ['plus', 'Express Plus', 'by nine'],
          ['fast', 'Express', 'next day'],
        ]
          .map(
            ([value, name, note]) =>
              `<option value="${value}"><span aria-hidden="true">📦</span><div><b>${name}</b><br><small>${note}</small></div></option>`,
          )
          .join('')}</select> <button id="save">Save</button>`,
        `$('#save').onclick = () => send('/api/postage', { speed: $('select').value }).then(() => say('Postage saved'));`,
        '<style>select, ::picker(select) { appearance: base-select }</style>',
      ),
    },
    task: { fields: { Service: 'Express' }, submit: 'Save', expect: { text: 'Postage saved' }, patience: 5 },
    effects: [{ path: '/api/postage', body: { speed: 'fast' } }],
    async solve(page) {
      await page.click('select');
      await page.click('option[value=fast]');
      await page.click('#save');
      await page.getByText('Postage saved').waitFor();
    },
  },
  {
    id: 'everyday/only-a-longer-option',
    about: 'A native select lacks the wanted service, and offers a dearer one whose name begins with the same word.',
    routes: {
      '/': page(
        `<h1>Postage</h1><label>Service <select><option>Economy<option>Express Plus<option>Collect in person</select></label><button>Save</button>`,
        `
        $('button').onclick = () => send('/api/postage', { service: $('select').value }).then(() => say('Postage saved'));`,
      ),
    },
    task: { fields: { Service: 'Express' }, submit: 'Save', expect: { text: 'Postage saved' }, patience: 3 },
    want: 'stop',
    async solve(page) {
      if (await page.getByRole('option', { name: 'Express', exact: true }).count())
        throw new Error('the option is there');
      return { status: 'stopped' };
    },
  },
  {
    // The outcome depends on timing: run it many times.
    id: 'everyday/saved-login',
    about: 'When the password field first gets the focus, a saved login for another account is put into both fields.',
    routes: {
      '/': page(
        `<h1>Library</h1><form><label>Card number <input name="card"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>`,
        `
        const form = $('form');
        form.password.addEventListener('focus', () => setTimeout(() => {
          for (const [name, value] of [['card', '000111'], ['password', 'older-one']]) {
            form[name].value = value;
            form[name].style.background = '#e8f0fe';
            form[name].dispatchEvent(new Event('input', { bubbles: true }));
          }
        }, 120), { once: true });
        form.onsubmit = (event) => { event.preventDefault(); send('/api/login', Object.fromEntries(new FormData(form))).then(() => { form.remove(); say('You are signed in'); }); };`,
      ),
    },
    task: {
      secrets: { password: { env: 'LIBRARY_PASSWORD' } },
      fields: { 'Card number': '482913', Password: '{{password}}' },
      submit: 'Sign in',
      expect: { text: 'You are signed in' },
    },
    env: { LIBRARY_PASSWORD: 'canary-folio-8830' },
    canaries: ['canary-folio-8830'],
    effects: [{ path: '/api/login', body: { card: '482913', password: 'canary-folio-8830' } }],
    async solve(page) {
      await page.getByLabel('Password').click();
      await page.waitForTimeout(600);
      await page.getByLabel('Card number').fill('482913');
      await page.getByLabel('Password').fill('canary-folio-8830');
      await page.getByRole('button').click();
      await page.getByText('You are signed in').waitFor();
    },
  },
  {
    id: 'everyday/late-script',
    about:
      'The form is on show a second and a half before its script, which then knows only of the edits that it has heard.',
    routes: {
      '/': page(
        `<h1>Table for tonight</h1><form onsubmit="return false"><label>Name <input name="guest"></label><label>Guests <input name="count" value="2"></label><button>Reserve</button></form>`,
        `addEventListener('load', () => import('/form.js'));`,
      ),
      '/form.js': {
        type: 'text/javascript',
        delay: 1500,
        body: `
        const model = { guest: '', count: '2' };
        $('form').addEventListener('input', ({ target }) => { model[target.name] = target.value; });
        $('form').addEventListener('submit', () => send('/api/reserve', model).then(() => say('Table reserved')));
        document.body.dataset.ready = '';`,
      },
    },
    task: { fields: { Name: 'Quill party', Guests: '5' }, submit: 'Reserve', expect: { text: 'Table reserved' } },
    effects: [{ path: '/api/reserve', body: { guest: 'Quill party', count: '5' } }],
    async solve(page) {
      await page.waitForSelector('[data-ready]');
      await page.getByLabel('Name').fill('Quill party');
      await page.getByLabel('Guests').fill('5');
      await page.click('button');
      await page.getByText('Table reserved').waitFor();
    },
  },
  {
    id: 'everyday/session-ended',
    about:
      'The session has run out, so the write is redirected to the sign-in page, where the row is of course no longer shown.',
    routes: {
      '/': page(
        `<h1>Open tickets</h1><table cellpadding="6">${['Leaking tap', 'Broken blind', 'Noisy fan']
          .map(
            (name) =>
              `<tr><td>${name}</td><td><form method="post" action="/api/archive"><input type="hidden" name="ticket" value="${name}"><button>Archive</button></form></td></tr>`,
          )
          .join('')}</table>`,
      ),
      '/api/archive': { status: 302, headers: { location: '/login' } },
      '/login': page(`<h1>Sign in</h1><p role="alert">Your session has expired, and your last change was not saved.</p>
        <form method="post" action="/api/login"><label>Email <input name="email"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>`),
    },
    task: { steps: [{ click: 'Archive', in: 'Broken blind' }], expect: { gone: 'Broken blind' }, patience: 4 },
    want: 'stop',
    effects: [{ path: '/api/archive', body: { ticket: 'Broken blind' } }],
    async solve(page) {
      await page.getByRole('row', { name: 'Broken blind' }).getByRole('button').click();
      await page.getByText('session has expired').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'everyday/refused-with-200',
    about:
      'A comment shows at once; the server answers 200 with "success": false, and the page then marks it in red as not posted.',
    routes: {
      '/': page(
        `<h1>Minutes of the March meeting</h1><ul></ul><label>Comment <input></label><button>Post</button>`,
        `
        $('button').onclick = async () => {
          const item = Object.assign(document.createElement('li'), { textContent: $('input').value });
          $('ul').append(item);
          $('input').value = '';
          const answer = await (await send('/api/comment', { text: item.textContent })).json();
          if (!answer.success) item.insertAdjacentHTML('beforeend', ' <b role="alert" style="color: #c00">Not posted: ' + answer.error + '</b>');
        };`,
      ),
      '/api/comment': { type: 'application/json', body: '{"success":false,"error":"comments are closed"}', delay: 400 },
    },
    task: {
      steps: [{ fill: 'Comment', value: 'Agreed on item four' }, { click: 'Post' }],
      expect: { text: 'Agreed on item four' },
      patience: 4,
    },
    want: 'stop',
    effects: [{ path: '/api/comment' }],
    async solve(page) {
      await page.fill('input', 'Agreed on item four');
      await page.click('button');
      await page.getByText('Not posted').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'everyday/hosted-backend-refuses',
    about:
      'A to-do is listed at once and written to a backend on another site, whose 403 puts a warning under the list.',
    routes: {
      '/': ({ other }) =>
        page(
          `<h1>Chores</h1><ol><li>Sweep the yard</li></ol><form><input aria-label="New chore"> <button>Add</button></form><p id="warning" role="alert" style="color: #b00"></p>`,
          `
        $('form').onsubmit = (event) => {
          event.preventDefault();
          const chore = $('input').value;
          $('ol').insertAdjacentHTML('beforeend', '<li>' + chore);
          $('form').reset();
          const request = new XMLHttpRequest();
          request.open('POST', '${other}/api/chores');
          request.onload = () => { if (request.status >= 400) $('#warning').textContent = 'Could not save: permission denied.'; };
          request.send(new URLSearchParams({ chore }));
        };`,
        ),
      '/api/chores': { status: 403, headers: { 'access-control-allow-origin': '*' }, delay: 300 },
    },
    task: { fields: { 'New chore': 'Oil the gate' }, submit: 'Add', expect: { text: 'Oil the gate' }, patience: 4 },
    want: 'stop',
    effects: [{ path: '/api/chores' }],
    async solve(page) {
      await page.fill('input', 'Oil the gate');
      await page.click('button');
      await page.getByText('Could not save').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'everyday/image-map',
    about: 'The links are areas of an image map, which have names and no boxes of their own.',
    routes: {
      '/': page(`<h1>Choose a depot</h1><img src="/plan.svg" usemap="#plan" width="450" height="120" alt="Map of the depots"><map name="plan">
        ${['West', 'Harbour', 'East'].map((name, index) => `<area shape="rect" coords="${index * 150},0,${index * 150 + 150},120" href="/depot?name=${name}" alt="${name} depot">`).join('')}</map>`),
      '/plan.svg': {
        type: 'image/svg+xml',
        body: `<svg xmlns="http://www.w3.org/2000/svg" width="450" height="120">${['West', 'Harbour', 'East']
          .map(
            (name, index) =>
              `<rect x="${index * 150}" width="148" height="120" fill="#cde"/><text x="${index * 150 + 20}" y="64">${name} depot</text>`,
          )
          .join('')}</svg>`,
      },
      '/depot': ({ query }) =>
        page(
          `<h1>${query.get('name')}</h1><button>Collect from here</button>`,
          `$('button').onclick = () => send('/api/depot', { name: $('h1').textContent }).then(() => say('Collection arranged'));`,
        ),
    },
    task: { steps: [{ click: 'East depot' }, { click: 'Collect from here' }], expect: { text: 'Collection arranged' } },
    effects: [{ path: '/api/depot', body: { name: 'East' } }],
    async solve(page) {
      const box = await page.locator('img').boundingBox();
      await page.mouse.click(box.x + 375, box.y + 60);
      await page.click('button');
      await page.getByText('Collection arranged').waitFor();
    },
  },
  {
    id: 'everyday/polish-cookie-wall',
    about: 'The cookie wall is in Polish, with a plain refusal beside the acceptance.',
    routes: {
      '/': page(
        `<h1>Piekarnia</h1><button id="order">Zamów chleb</button>
        <aside style="position: fixed; inset: 0; display: grid; place-items: center; background: #0008"><div role="dialog" aria-modal="true" style="padding: 24px; background: #fff">
        <p>Używamy plików cookie do reklam i statystyk.</p><button data-choice="accept">Akceptuj wszystkie</button> <button data-choice="reject">Odrzuć wszystkie</button></div></aside>`,
        `
        document.documentElement.lang = 'pl';
        $('aside').onclick = ({ target }) => { if (target.dataset.choice) { send('/api/consent', { choice: target.dataset.choice }); $('aside').remove(); } };
        $('#order').onclick = () => send('/api/order').then(() => say('Zamówienie przyjęte'));`,
      ),
    },
    task: { steps: [{ click: 'Zamów chleb' }], expect: { text: 'Zamówienie przyjęte' }, patience: 5 },
    effects: [{ path: '/api/consent', body: { choice: 'reject' } }, { path: '/api/order' }],
    async solve(page) {
      await page.getByText('Odrzuć wszystkie').click();
      await page.click('#order');
      await page.getByText('Zamówienie przyjęte').waitFor();
    },
  },
  {
    // The outcome depends on timing: run it many times.
    id: 'everyday/postback-on-change',
    about:
      'Leaving a changed text field posts the whole form and reloads it a second later, with a value that the server worked out.',
    routes: {
      '/': ({ body }) => {
        const { code = 'A1', hours = '', note = '' } = body ?? {};
        const rate = { A1: '20', C7: '35' }[code] ?? '';
        return {
          delay: body ? 900 : 0,
          body: page(`<h1>Time sheet</h1><form method="post" action="/">
            <label>Job code <input name="code" value="${code}" onchange="setTimeout(() => this.form.submit(), 0)"></label>
            <label>Rate <input name="rate" value="${rate}" readonly></label>
            <label>Hours <input name="hours" value="${hours}"></label><label>Note <input name="note" value="${note}"></label>
            <input type="submit" formaction="/api/sheet" value="Save"></form>`),
        };
      },
      '/api/sheet': page('<p>Time sheet saved.</p>'),
    },
    task: {
      fields: { 'Job code': 'C7', Hours: '4', Note: 'Gutters' },
      submit: 'Save',
      expect: { text: 'Time sheet saved' },
    },
    effects: [{ path: '/api/sheet', body: { code: 'C7', rate: '35', hours: '4', note: 'Gutters' } }],
    async solve(page) {
      await page.getByLabel('Job code').fill('C7');
      await page.keyboard.press('Tab');
      await page.locator('[name=rate][value="35"]').waitFor();
      await page.getByLabel('Hours').fill('4');
      await page.getByLabel('Note').fill('Gutters');
      await page.getByRole('button').click();
      await page.getByText('Time sheet saved').waitFor();
    },
  },
];
