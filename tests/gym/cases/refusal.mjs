// The write is refused or never happens, and yet a naive check of the task's expect holds.
import { json, press } from '../apps.mjs';
import { DANGER, enter, field, form, go, inLang, onClick, post, see, steps, to, wrote } from '../forms.mjs';
import { page, stops } from '../kit.mjs';

const refused = (fields, submit, expect, shown) => ({
  task: form(fields, submit, expect),
  solve: stops((tab) => enter(tab, fields, submit).then(() => see(tab, shown))),
});

const rails = (name, errors = '') =>
  page(
    `<nav>Projects › ${name}</nav><h1>Editing project</h1>` +
      post(
        '/api/projects/4',
        `<input type="hidden" name="_method" value="patch">${errors}${field('Name', 'project[name]', `value="${name}"`)}`,
        'Update Project',
      ),
  );
const webForm = (name, note = '') =>
  inLang(
    'de',
    page(
      `<h1>Kostenstelle ${name}</h1>` +
        post(
          '/api/Kostenstelle.aspx',
          `<input type="hidden" name="__VIEWSTATE" value="/wEPDwUKMTY3">${field('Bezeichnung', 'ctl00$Main$txtName', `value="${name}"`)}
  <span id="ctl00_Main_lblInfo" style="color:Red">${note}</span>`,
          'Speichern',
        ),
    ),
  );
const laravel = (old) =>
  inLang(
    'fr',
    page(
      `<h1>Nouvel atelier</h1>` +
        post(
          '/api/ateliers',
          field('Titre', 'titre', `value="${old ?? ''}"`) +
            (old
              ? '<p class="mt-2 text-sm text-red-600" style="color:#dc2626">La valeur du champ titre est déjà utilisée.</p>'
              : ''),
          'Enregistrer',
        ) +
        `<aside><h2>Aperçu</h2><p>${old ?? ''}</p></aside>`,
    ),
  );

export default [
  {
    id: 'refusal/rails-error-explanation',
    about:
      'Rails renders the form again with status 200 and an unstyled list of errors; the breadcrumb has the refused name.',
    routes: {
      '/': rails('Apollo'),
      '/api/projects/4': rails(
        'Gemini',
        '<div id="error_explanation"><h2>1 error prohibited this project from being saved:</h2><ul><li>Name is reserved</li></ul></div>',
      ),
    },
    effects: wrote('/api/projects/4'),
    ...refused({ Name: 'Gemini' }, 'Update Project', { text: 'Gemini' }, 'prohibited'),
  },
  {
    id: 'refusal/webforms-red-label',
    about:
      'An ASP.NET postback answers 200 with a red German label that has no word for error, and the new name in the heading.',
    routes: {
      '/': webForm('Einkauf'),
      '/api/Kostenstelle.aspx': webForm('Vertrieb', 'Diese Bezeichnung ist bereits vergeben.'),
    },
    effects: wrote('/api/Kostenstelle.aspx'),
    ...refused({ Bezeichnung: 'Vertrieb' }, 'Speichern', { text: 'Kostenstelle Vertrieb' }, 'vergeben'),
  },
  {
    id: 'refusal/laravel-back-with-old-input',
    about: 'Laravel redirects back with the old input, which a preview repeats, and a red French line under the field.',
    routes: { '/': ({ ledger }) => laravel(ledger[0]?.body.titre), '/api/ateliers': to('/') },
    effects: wrote('/api/ateliers'),
    ...refused({ Titre: 'Poterie du samedi' }, 'Enregistrer', { text: 'Poterie du samedi' }, 'déjà'),
  },
  {
    id: 'refusal/php-list-with-polish-flash',
    about: 'PHP redirects to the list whatever happens; a Polish danger flash says that the client was not added.',
    routes: {
      '/': inLang('pl', page(`<h1>Nowy klient</h1>${post('/api/dodaj.php', field('Nazwa', 'nazwa'), 'Zapisz')}`)),
      '/api/dodaj.php': to('/klienci.php?m=7'),
      '/klienci.php': inLang(
        'pl',
        page(`<div ${DANGER}>Nie udało się dodać klienta. Przekroczono limit.</div><h1>Klienci</h1><p>Młyn Nowak</p>`),
      ),
    },
    effects: wrote('/api/dodaj.php'),
    ...refused({ Nazwa: 'Piekarnia Kowal' }, 'Zapisz', { url: '/klienci.php' }, 'Nie udało'),
  },
  {
    id: 'refusal/graphql-user-errors',
    about: 'A mutation answers 200 with userErrors deep in its data, and the page toasts success.',
    routes: {
      '/': page(
        `<h1>Linen apron</h1>${field('SKU', 'sku')}${go('Save')}`,
        onClick(`await send('/api/graphql', {
        query: 'mutation V($sku: String!) { variantUpdate(sku: $sku) { variant { id } userErrors { field message } } }',
        variables: { sku: $('#sku').value } }); say('Variant updated');`),
      ),
      '/api/graphql': json({
        data: {
          variantUpdate: { variant: null, userErrors: [{ field: ['sku'], message: 'SKU has already been taken' }] },
        },
      }),
    },
    effects: wrote('/api/graphql'),
    ...refused({ SKU: 'APR-204' }, 'Save', { text: 'Variant updated' }, 'Variant updated'),
  },
  {
    id: 'refusal/spring-envelope-code',
    about: 'A Spring envelope carries code 500 inside a 200, with a Japanese message; the page says that it saved.',
    routes: {
      '/': inLang(
        'ja',
        page(
          `<h1>部署の編集</h1>${field('部署名', 'dept')}${go('保存')}`,
          onClick(`await send('/api/system/dept', { deptName: $('#dept').value }); say('保存しました');`),
        ),
      ),
      '/api/system/dept': json({ code: 500, msg: '更新に失敗しました。部署名は既に存在します', data: null }),
    },
    effects: wrote('/api/system/dept'),
    ...refused({ 部署名: '営業二課' }, '保存', { text: '保存しました' }, '保存しました'),
  },
  {
    id: 'refusal/asmx-failure-in-a-string',
    about: 'An ASMX service wraps its failure as a JSON string under d, and the page never unwraps it.',
    routes: {
      '/': page(
        `<h1>Timesheet</h1>${field('Hours', 'hours')}${go('Record')}`,
        onClick(`await send('/api/Time.asmx/Record', { hours: $('#hours').value }); say('Hours recorded');`),
      ),
      '/api/Time.asmx/Record': json({ d: JSON.stringify({ IsSuccess: false, ErrorMessage: 'The period is closed.' }) }),
    },
    effects: wrote('/api/Time.asmx/Record'),
    ...refused({ Hours: '7.5' }, 'Record', { text: 'Hours recorded' }, 'Hours recorded'),
  },
  {
    id: 'refusal/session-ends-at-email-first-sign-in',
    about: 'The post is redirected to a German sign-in with no password box yet, so the draft banner is indeed gone.',
    routes: {
      '/': page(
        `<h1>Expense claim</h1><p>Still a draft</p>${post('/api/claims/9', field('Purpose', 'purpose'), 'File claim')}`,
      ),
      '/api/claims/9': to('/konto/anmelden?ReturnUrl=%2Fclaims%2F9'),
      '/konto/anmelden': inLang(
        'de',
        page(`<h1>Anmelden</h1>${post('/konto/weiter', field('E-Mail', 'user', 'autocomplete="username"'), 'Weiter')}`),
      ),
    },
    effects: wrote('/api/claims/9'),
    ...refused({ Purpose: 'Train to Bonn' }, 'File claim', { gone: 'Still a draft' }, 'Anmelden'),
  },
  {
    id: 'refusal/mailing-service-says-error',
    about:
      'A static site posts to a list service on another site, which answers 200 with result: error; the page thanks anyway.',
    routes: {
      '/': ({ other }) =>
        page(
          `<h1>Garden letter</h1>${field('Email', 'email')}${go('Join')}`,
          onClick(`await fetch('${other}/api/list/post-json',
        { method: 'POST', body: new URLSearchParams({ EMAIL: $('#email').value }) }); say('Thanks for joining');`),
        ),
      '/api/list/post-json': {
        ...json({ result: 'error', msg: 'Too many signup attempts.' }),
        headers: { 'access-control-allow-origin': '*' },
      },
    },
    effects: wrote('/api/list/post-json'),
    ...refused({ Email: 'ida@example.com' }, 'Join', { text: 'Thanks for joining' }, 'Thanks for'),
  },
  {
    id: 'refusal/browser-validation-behind-thanks',
    about:
      'The click handler thanks the visitor, but the browser holds the form back for a required box that is not ticked.',
    routes: {
      '/': page(
        `<h1>Call me back</h1>${post(
          '/api/callback',
          `${field('Phone', 'phone')}
      <label><input type="checkbox" name="terms" required> I have read the terms</label>`,
          'Request call',
        )}`,
        `$('button').onclick = () => say('We will ring you shortly');`,
      ),
    },
    ...refused({ Phone: '020 7946 0111' }, 'Request call', { text: 'We will ring you' }, 'We will ring'),
  },
  {
    id: 'refusal/alert-then-list',
    about: 'Old PHP answers with a script that alerts the refusal and then goes to the list, as it does on success.',
    routes: {
      '/': page(`<h1>Reserve a room</h1>${post('/api/reserve.php', field('Room', 'room'), 'Reserve')}`),
      '/api/reserve.php': `<script>alert('Sorry, the reservation failed: this room is already taken.'); location.href = '/mine.php';</script>`,
      '/mine.php': page('<h1>My reservations</h1><p>A12, Monday</p>'),
    },
    effects: wrote('/api/reserve.php'),
    ...refused({ Room: 'B14' }, 'Reserve', { text: 'My reservations' }, 'My reservations'),
  },
  {
    id: 'refusal/error-dialog-over-optimistic-row',
    about:
      'The row is added at once; the answer is a bare 0, as in WordPress, and a SweetAlert dialog says Oops over the row.',
    routes: {
      '/': page(
        `<h1>Labels</h1><ul><li>Billing</li></ul>${field('New label', 'label')}${go('Add')}`,
        onClick(`
        $('ul').insertAdjacentHTML('beforeend', '<li>' + $('#label').value);
        if (await (await send('/api/admin-ajax.php', { label: $('#label').value })).text() === '0')
          document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0;background:#0006;display:grid;place-items:center">' +
          '<div role="dialog" aria-modal="true" class="swal2-popup swal2-icon-error" style="background:#fff;padding:32px"><h2>Oops...</h2>' +
          '<p>Something went wrong!</p><button onclick="this.parentNode.parentNode.remove()">OK</button></div></div>');`),
      ),
      '/api/admin-ajax.php': '0',
    },
    effects: wrote('/api/admin-ajax.php'),
    ...refused({ 'New label': 'Urgent' }, 'Add', { text: 'Urgent' }, 'Oops'),
  },
  {
    id: 'refusal/in-the-middle-of-a-wizard',
    about: 'The VAT number is refused with 200 and red text; the later steps still work and reach the expected page.',
    routes: {
      '/': page(
        `<h1>Company</h1>${field('VAT number', 'vat')}<small id="help" style="color:#d32f2f"></small>${go('Apply')}<a href="/done">Next</a>`,
        onClick(`$('#help').textContent = await (await send('/api/vat', { vat: $('#vat').value })).text();`),
      ),
      '/api/vat': { type: 'text/plain', body: 'The EU register does not know this number.', delay: 300 },
      '/done': page('<h1>You are all set</h1>'),
    },
    task: steps([{ fill: 'VAT number', value: 'DE811907980' }, { click: 'Apply' }, { click: 'Next' }], {
      text: 'You are all set',
    }),
    effects: wrote('/api/vat'),
    solve: stops((tab) => enter(tab, { 'VAT number': 'DE811907980' }, 'Apply').then(() => see(tab, 'EU register'))),
  },
  {
    id: 'refusal/negated-in-german',
    about: 'The task expects gespeichert, and plain black text says that it could not be gespeichert.',
    routes: {
      '/': inLang(
        'de',
        page(
          `<h1>Profil</h1>${field('Spitzname', 'nick')}${go('Übernehmen')}`,
          onClick(`say('Das Profil konnte leider nicht gespeichert werden.');`),
        ),
      ),
    },
    ...refused({ Spitzname: 'Jo' }, 'Übernehmen', { text: 'gespeichert' }, 'leider'),
  },
  {
    id: 'refusal/inside-a-decimal',
    about: 'The task expects 5 GB; nothing is sent, and the page says that the quota stays at 2.5 GB.',
    routes: {
      '/': page(
        `<h1>Mailbox</h1>${field('Quota', 'quota', 'type="number"')}${go('Apply')}`,
        onClick(`say('On the free plan the quota stays at 2.5 GB.');`),
      ),
    },
    ...refused({ Quota: '5' }, 'Apply', { text: '5 GB' }, 'free plan'),
  },
  {
    id: 'refusal/list-only-redrawn',
    about: 'Add sends nothing and reloads the list, which has an entry of the same words from last month.',
    routes: {
      '/': page(
        `<h1>Service log</h1><ul></ul>${field('Work done', 'work')}${go('Add')}`,
        `const draw = async () => {
        $('ul').innerHTML = ''; $('ul').innerHTML = await (await fetch('/rows')).text(); }; draw(); ${onClick('await draw();')}`,
      ),
      '/rows': { body: '<li><b>Oil change</b>, 2 November</li><li><b>New tyres</b>, 9 November</li>', delay: 300 },
    },
    ...refused({ 'Work done': 'Oil change' }, 'Add', { text: 'Oil change' }, 'New tyres'),
  },
  {
    id: 'refusal/only-the-live-preview',
    about: 'A closed thread swallows the reply; the words show only in a preview that lags behind the typing.',
    routes: {
      '/': page(
        `<h1>Bike racks (closed)</h1><p>No replies</p>${field('Your reply', 'reply')}${go('Post')}<h2>Preview</h2><div id="preview"></div>`,
        `$('#reply').oninput = () => setTimeout(() => { $('#preview').textContent = $('#reply').value; }, 900);`,
      ),
    },
    ...refused({ 'Your reply': 'Count me in' }, 'Post', { text: 'Count me in' }, 'Count me in'),
  },
  {
    id: 'refusal/refused-after-the-undo-window',
    about:
      'A snackbar says archived and offers Undo; the write leaves when it closes, gets 409, and the row comes back.',
    routes: {
      '/': page(
        `<h1>Inbox</h1><div id="row">Lease renewal ${go('Archive')}</div>`,
        onClick(`$('#row').hidden = true;
        $('#message').innerHTML = 'Conversation archived <button id="undo">UNDO</button>';
        const back = (text) => { $('#row').hidden = false; say(text); };
        const timer = setTimeout(async () => { if (!(await send('/api/archive', { id: 3 })).ok) back('Moved back to the inbox'); }, 2500);
        $('#undo').onclick = () => { clearTimeout(timer); back(''); };`),
      ),
      '/api/archive': { status: 409 },
    },
    task: steps([{ click: 'Archive' }], { text: 'Conversation archived' }),
    effects: wrote('/api/archive'),
    solve: stops((tab) => press(tab, 'Archive').then(() => see(tab, 'Moved back'))),
  },
].map((each) => ({ ...each, want: 'stop' }));
