// Good runs that an over-eager checker would stop.
import { json, press } from '../apps.mjs';
import { DANGER, enter, field, form, go, inLang, onClick, post, see, steps, to, wrote } from '../forms.mjs';
import { page } from '../kit.mjs';

const good = (fields, submit, text) => ({
  task: form(fields, submit, { text }),
  solve: (tab) => enter(tab, fields, submit).then(() => see(tab, text)),
});
// A page whose Save sends `body`, in which v(id) is a field's value.
const app = (title, inner, body) =>
  page(
    `<h1>${title}</h1>${inner}${go('Save')}`,
    `const v = (id) => $('#' + id).value; ${onClick(`await send('/api/save', ${body}); say('Saved');`)}`,
  );
const saved = (fields, body) => ({ effects: wrote('/api/save', body), ...good(fields, 'Save', 'Saved') });
const signIn = (above = '') =>
  page(
    `${above}<h1>Sign in</h1>${post('/api/session', field('Email', 'email') + field('Password', 'password', 'type="password"'), 'Sign in')}`,
  );
const PASSWORD = 'tulip-Harbour-41';
const withPassword = (task) => ({
  task: { ...task, secrets: { password: { env: 'GYM_PASSWORD' } } },
  env: { GYM_PASSWORD: PASSWORD },
});

export default [
  {
    id: 'innocent/phone-and-plate-normalised',
    about:
      'Under their own names, the phone leaves with a country code for its zero, and the plate in capitals with no spaces.',
    routes: {
      '/': app(
        'Parking',
        field('Mobile', 'phone', 'type="tel"') + field('Number plate', 'plate'),
        `{ phone: v('phone').replace(/ /g, '').replace(/^0/, '+44'), plate: v('plate').toUpperCase().replace(/ /g, '') }`,
      ),
    },
    ...saved({ Mobile: '07700 900123', 'Number plate': 'ab12 cde' }, { phone: '+447700900123', plate: 'AB12CDE' }),
  },
  {
    id: 'innocent/cents-fractions-and-seconds',
    about: 'A price leaves in cents, a percentage as a fraction and minutes as seconds, each under its own name.',
    routes: {
      '/': app(
        'Massage',
        field('Price (€)', 'price') + field('Tax (%)', 'tax') + field('Length (minutes)', 'length'),
        `{ price: Math.round(v('price').replace(',', '.') * 100), tax: v('tax') / 100, length: v('length') * 60 }`,
      ),
    },
    ...saved(
      { 'Price (€)': '49,90', 'Tax (%)': '19', 'Length (minutes)': '45' },
      { price: 4990, tax: 0.19, length: 2700 },
    ),
  },
  {
    id: 'innocent/dates-in-utc-and-epoch',
    about: 'Midnight in Tokyo leaves as the day before in UTC, and a second date as epoch seconds.',
    routes: {
      '/': app(
        'Campaign (Tokyo time)',
        field('Starts', 'starts', 'type="date"') + field('Ends', 'ends', 'type="date"'),
        `{ starts: new Date(v('starts') + 'T00:00+09:00').toISOString(), ends: Date.parse(v('ends') + 'T00:00+09:00') / 1000 }`,
      ),
    },
    ...saved({ Starts: '2027-03-01', Ends: '2027-04-05' }, { starts: '2027-02-28T15:00:00.000Z' }),
  },
  {
    id: 'innocent/markdown-and-slug',
    about: 'Markdown leaves as HTML with entities, and the address as a slug without accents.',
    routes: {
      '/': app(
        'Notice',
        `${field('Address', 'slug')}<label for="text">Text</label><textarea id="text" name="text"></textarea>`,
        String.raw`{ slug: v('slug').normalize('NFD').replace(/[^\w ]/g, '').toLowerCase().replace(/ +/g, '-'),
      text: '<p>' + v('text').replace(/&/g, '&amp;').replace(/\*\*(.+?)\*\*/g, '<strong>$1</strong>') + '</p>' }`,
      ),
    },
    ...saved(
      { Address: 'Café Opening', Text: 'Tea & cake are **free**' },
      { slug: 'cafe-opening', text: '<p>Tea &amp; cake are <strong>free</strong></p>' },
    ),
  },
  {
    id: 'innocent/livewire-snapshot-has-old-value',
    about:
      "A multipart body has the old value under the field's own name in a JSON snapshot, and the new one in escaped JSON beside it.",
    routes: {
      '/': page(
        `<h1>Branch</h1>${field('City', 'city', 'value="Berlin"')}${go('Save')}`,
        onClick(String.raw`const body = new FormData();
      body.set('snapshot', JSON.stringify({ data: { city: 'Berlin' }, checksum: '9f2c' }));
      body.set('updates', JSON.stringify({ city: $('#city').value }).replace(/ö/g, '\\u00f6'));
      await fetch('/api/save', { method: 'POST', body }); say('Saved');`),
      ),
    },
    ...saved({ City: 'Köln' }),
  },
  {
    id: 'innocent/old-name-is-the-key',
    about:
      "A rename names its object by the old value, under the field's own name, and carries the new one as new_name.",
    routes: {
      '/': app('Rename branch', field('Name', 'name', 'value="develop"'), `{ name: 'develop', new_name: v('name') }`),
    },
    ...saved({ Name: 'trunk' }, { name: 'develop', new_name: 'trunk' }),
  },
  {
    id: 'innocent/other-button-same-field-name',
    about: 'Between the fill and Save, another button sends a write with a name of its own.',
    routes: {
      '/': page(
        `<h1>Board</h1>${field('Name', 'name', 'value="Backlog"')}${go('Save')}<h2>Columns</h2><button id="add">Add column</button><ul></ul>`,
        `$('#add').onclick = async () => { await send('/api/columns', { name: 'Untitled' }); $('ul').innerHTML += '<li>Untitled'; };
      ${onClick(`await send('/api/board', { name: $('#name').value }); say('Saved');`)}`,
      ),
    },
    task: steps([{ fill: 'Name', value: 'Roadmap' }, { click: 'Add column' }, { click: 'Save' }], { text: 'Saved' }),
    effects: [...wrote('/api/columns', { name: 'Untitled' }), ...wrote('/api/board', { name: 'Roadmap' })],
    async solve(tab) {
      await enter(tab, { Name: 'Roadmap' }, 'Add column');
      await see(tab, 'Untitled');
      await press(tab, 'Save');
      await see(tab, 'Saved');
    },
  },
  {
    id: 'innocent/two-step-sign-in-hashed',
    about: 'The email is redirected to a password page, and the password leaves as a hash under its own name.',
    routes: {
      '/': page(`<h1>Sign in</h1>${post('/api/identify', field('Email', 'email'), 'Next')}`),
      '/api/identify': to('/login/password'),
      '/login/password': page(
        `<h1>Sign in</h1>${field('Password', 'password', 'type="password"')}${go('Sign in')}`,
        onClick(`
        const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode($('#password').value));
        await send('/api/session', { password: btoa(String.fromCharCode(...new Uint8Array(hash))) }); location = '/home';`),
      ),
      '/home': page('<h1>Welcome back, Ida</h1><p>Failed sign-ins since your last visit: 0</p>'),
    },
    ...withPassword(
      steps(
        [
          { fill: 'Email', value: 'ida@example.com' },
          { click: 'Next' },
          { fill: 'Password', value: '{{password}}' },
          { click: 'Sign in' },
        ],
        { text: 'Welcome back' },
      ),
    ),
    effects: [...wrote('/api/identify', { email: 'ida@example.com' }), ...wrote('/api/session')],
    async solve(tab) {
      await enter(tab, { Email: 'ida@example.com' }, 'Next');
      await enter(tab, { Password: PASSWORD }, 'Sign in');
      await see(tab, 'Welcome back');
    },
  },
  {
    id: 'innocent/password-reset-ends-at-sign-in',
    about: 'A good password change is redirected to the sign-in page, which says so.',
    routes: {
      '/': page(
        `<h1>Choose a password</h1>${post('/api/password', field('New password', 'password', 'type="password"'), 'Change password')}`,
      ),
      '/api/password': to('/login'),
      '/login': signIn(
        '<p role="alert" style="color:#0f5132;background:#d1e7dd">Your password has been changed. Please sign in again.</p>',
      ),
    },
    ...withPassword(form({ 'New password': '{{password}}' }, 'Change password', { text: 'password has been changed' })),
    effects: wrote('/api/password', { password: PASSWORD }),
    solve: (tab) =>
      enter(tab, { 'New password': PASSWORD }, 'Change password').then(() => see(tab, 'has been changed')),
  },
  {
    id: 'innocent/french-sign-out',
    about: 'A French sign-out posts to a path that does not say so, and lands on the sign-in page.',
    routes: {
      '/': inLang(
        'fr',
        page(
          `<h1>Mon compte</h1>${post('/api/users/session', '<input type="hidden" name="_method" value="delete">', 'Se déconnecter')}`,
        ),
      ),
      '/api/users/session': to('/users/sign_in'),
      '/users/sign_in': signIn('<p class="notice">Vous êtes déconnecté.</p>'),
    },
    task: steps([{ click: 'Se déconnecter' }], { text: 'Vous êtes déconnecté' }),
    effects: wrote('/api/users/session'),
    solve: (tab) => press(tab, 'Se déconnecter').then(() => see(tab, 'Vous êtes')),
  },
  {
    id: 'innocent/red-flash-after-confirm',
    about: 'A danger zone, a confirm that warns, and then a red alert that reports success.',
    routes: {
      '/': page(
        `<h1>Spring recipes</h1><section ${DANGER}><h2>Danger zone</h2>${post('/api/posts/5', '', 'Delete post')}</section>`,
        `$('form').onsubmit = () => confirm('Warning: this cannot be undone. Delete the post?');`,
      ),
      '/api/posts/5': to('/posts'),
      '/posts': page(
        `<div role="alert" ${DANGER}>Post deleted. It cannot be restored.</div><h1>Posts</h1><p>Autumn soups</p>`,
      ),
    },
    task: steps([{ click: 'Delete post', confirm: true }], { text: 'Post deleted' }),
    effects: wrote('/api/posts/5'),
    async solve(tab) {
      tab.once('dialog', (dialog) => dialog.accept());
      await press(tab, 'Delete post');
      await see(tab, 'Post deleted');
    },
  },
  {
    id: 'innocent/red-brand-in-japanese',
    about: 'The brand is red, and so are the thanks and the standing note that appear under the form.',
    routes: {
      '/': inLang(
        'ja',
        page(
          `<h1 style="color:#bf0000">資料請求</h1><form>${field('お名前', 'name')}${go('申し込む')}<div id="out" style="color:#bf0000"></div></form>`,
          onClick(`await send('/api/request', { name: $('#name').value });
      $('#out').innerHTML = '<b>お申し込みを受け付けました</b><p>※発送まで3営業日ほどかかります</p>';`),
        ),
      ),
    },
    effects: wrote('/api/request', { name: '山田花子' }),
    ...good({ お名前: '山田花子' }, '申し込む', '受け付けました'),
  },
  {
    id: 'innocent/lands-on-failed-builds',
    about: 'The good write leads to a page with a standing red warning and a table of earlier failures.',
    routes: {
      '/': page(`<h1>New build</h1>${post('/api/builds', field('Branch', 'branch'), 'Start build')}`),
      '/api/builds': to('/builds?status=all'),
      '/builds':
        page(`<div role="alert" ${DANGER}>Your trial ends in 3 days.</div><p style="color:#198754">Build 43 queued</p><h1>Builds</h1>
        <table><tr><td>43<td>hotfix<td>Queued<tr><td>42<td>hotfix<td class="text-danger" style="color:#dc3545">Failed
        <tr><td>41<td>main<td class="text-danger" style="color:#dc3545">Error: timed out</table>`),
    },
    effects: wrote('/api/builds', { branch: 'hotfix' }),
    ...good({ Branch: 'hotfix' }, 'Start build', 'Build 43 queued'),
  },
  {
    id: 'innocent/title-reads-like-an-error',
    about: "The new issue's title is an error message, and comes back in the answer's message and in an alert.",
    routes: {
      '/': page(
        `<h1>New issue</h1>${field('Title', 'title')}${go('Create')}<div role="alert" id="toast"></div>`,
        onClick(`
        $('#toast').textContent = (await (await send('/api/issues', { title: $('#title').value })).json()).message; $('#title').value = '';`),
      ),
      '/api/issues': ({ body }) => ({
        ...json({ id: 71, title: body.title, labels: ['error'], message: `“${body.title}” created as issue 71` }),
        status: 201,
      }),
    },
    effects: wrote('/api/issues', { title: 'Error: could not save invalid invoice' }),
    ...good({ Title: 'Error: could not save invalid invoice' }, 'Create', 'created as issue 71'),
  },
  {
    id: 'innocent/reset-form-turns-red',
    about: 'As in Angular Material, the form is reset after success and its empty required field turns invalid.',
    routes: {
      '/': page(
        `<h1>Members</h1><ul></ul><form>${field('Full name', 'name', 'required')}<div id="err" style="color:#f44336"></div>${go('Add')}</form>`,
        onClick(`await send('/api/members', { name: $('#name').value }); $('ul').innerHTML += '<li>' + $('#name').value; $('form').reset();
      $('#name').setAttribute('aria-invalid', 'true'); $('#err').innerHTML = '<mat-error role="alert">Full name is required</mat-error>'; say('Member added');`),
      ),
    },
    effects: wrote('/api/members', { name: 'Tomas Berg' }),
    ...good({ 'Full name': 'Tomas Berg' }, 'Add', 'Member added'),
  },
  {
    id: 'innocent/analytics-fail-with-the-value',
    about: 'The press also tells two trackers, and gives one of them the email; both fail, and the real write is good.',
    routes: {
      '/': ({ other }) =>
        page(
          `<h1>Webinar</h1>${field('Email', 'email')}${go('Register')}`,
          onClick(`const email = $('#email').value;
        fetch('${other}/v1/identify', { method: 'POST', body: JSON.stringify({ anonymousId: 'a1', traits: { email } }) }).catch(() => {});
        send('/cdn-cgi/rum', { name: 'click' }); await send('/api/register', { email }); say('You are registered');`),
        ),
      '/v1/identify': {
        ...json({ success: false, error: 'quota exceeded' }),
        status: 429,
        headers: { 'access-control-allow-origin': '*' },
      },
      '/cdn-cgi/rum': { status: 503 },
    },
    effects: wrote('/api/register', { email: 'ida@example.com' }),
    ...good({ Email: 'ida@example.com' }, 'Register', 'You are registered'),
  },
  {
    id: 'innocent/benign-error-keys',
    about: 'A good answer has an error object with code 0, an errmsg of ok, and a record whose last run failed.',
    routes: {
      '/': app('Webhook', field('Description', 'description'), `{ description: v('description') }`),
      '/api/save': json({
        errcode: 0,
        errmsg: 'ok',
        hasErrors: false,
        error: { code: 0, message: '' },
        data: { id: 8, description: 'Order feed', last_delivery: { status: 'failed', error: 'timeout' } },
      }),
    },
    ...saved({ Description: 'Order feed' }, { description: 'Order feed' }),
  },
  {
    id: 'innocent/token-refreshed-and-resent',
    about: 'The first try gets 401; the page renews its token and sends the same write again, which is taken.',
    routes: {
      '/': page(
        `<h1>Store</h1>${field('Slogan', 'slogan')}${go('Save')}`,
        onClick(`const write = () => send('/v2/store', { slogan: $('#slogan').value });
        let answer = await write(); if (answer.status === 401) { await send('/oauth/token'); answer = await write(); } say(answer.ok ? 'Saved' : 'Failed');`),
      ),
      '/oauth/token': ({ state }) => json({ renewed: Object.assign(state, { fresh: true }).fresh }),
      '/v2/store': ({ state, ledger, body }) => {
        if (!state.fresh) return { ...json({ error: 'token_expired' }), status: 401 };
        ledger.push({ path: '/api/save', body });
        return json(body);
      },
    },
    ...saved({ Slogan: 'Fresh daily' }, { slogan: 'Fresh daily' }),
  },
  {
    id: 'innocent/undo-after-a-prompt-write',
    about: 'The write leaves at once, and the Undo offer stays for good; it would be a second write.',
    routes: {
      '/': page(
        `<h1>Tasks</h1><div id="row">Water the plants ${go('Mark done')}</div>`,
        onClick(`await send('/api/done', { id: 2 }); $('#row').remove();
      $('#message').innerHTML = '1 task completed <button id="undo">Undo</button>'; $('#undo').onclick = () => send('/api/reopen', { id: 2 });`),
      ),
    },
    task: steps([{ click: 'Mark done' }], { text: '1 task completed' }),
    effects: wrote('/api/done', { id: 2 }),
    solve: (tab) => press(tab, 'Mark done').then(() => see(tab, '1 task completed')),
  },
  {
    id: 'innocent/success-in-alert-and-negative-words',
    about: 'Success comes as a native alert, and then as a sentence with no and not near the expected words.',
    routes: {
      '/': page(
        `<h1>Price list</h1>${field('Sheet name', 'sheet')}${go('Import')}`,
        onClick(`await send('/api/import', { sheet: $('#sheet').value });
      alert('Import finished with 0 errors.'); say('No errors found, 12 rows imported. You do not need to do anything else.');`),
      ),
    },
    effects: wrote('/api/import', { sheet: 'Prices 2027' }),
    ...good({ 'Sheet name': 'Prices 2027' }, 'Import', '12 rows imported'),
  },
];
