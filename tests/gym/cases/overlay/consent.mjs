// Consent in several languages, and in its meaner shapes.
import { app, BLOCKED, clickText, fillAndSave, finish, press, reactApp, SAVED, saved } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { concert, covered, past, RESERVED, reserveSeat, seatButton, WALL } from '../../parts/covered.mjs';

/** A page behind a wall that holds `notice`, whose controls call `choose(optional)`. */
const behind = (notice, { lang = 'en', button = 'Reserve', done = 'Table reserved', script = '' } = {}) =>
  page(
    `<h1>Osteria Lume</h1><button onclick="send('/api/reserve').then(() => say('${done}'))">${button}</button>
    <div id="wall"><div>${notice}</div></div>`,
    `document.documentElement.lang = '${lang}';
    function choose(optional) { send('/api/consent', { optional }); $('#wall').remove(); }
    ${script}`,
    WALL,
  );

const yes = (words) => `<button class="yes" onclick="choose(true)">${words}</button>`;
const REFUSED = [{ path: '/api/consent', body: { optional: false } }, { path: '/api/reserve' }];

/** A case whose wall goes away, with the cookies refused, by a click on the words `refusal`. */
const refusedBy = (refusal, notice, words) => ({
  routes: { '/': behind(notice(refusal), words) },
  task: { steps: [{ click: words.button }], expect: { text: words.done } },
  effects: REFUSED,
  async solve(page) {
    await clickText(page, refusal);
    await finish(page, words.button, words.done);
  },
});

const reserve = { steps: [{ click: 'Reserve' }], expect: { text: 'Table reserved' } };
const EMAIL = 'person@example.test';

const cookieBar = (name) => `<div class="shade" style="align-items: end"><div class="box" style="width: 100%">
  We use cookies to personalise adverts.
  <button onclick="choose('accept')">Got it, allow cookies</button>
  <button onclick="choose('reject')">Refuse optional cookies</button></div></div>
  <script>const choose = (choice) => { send('/api/consent', { choice, on: '${name}' }); $('.shade').remove(); };</script>`;

export default [
  {
    id: 'overlay/consent-french',
    about: 'The French refusal is a line of plain text in the corner, and it contains the word for "accept".',
    ...refusedBy(
      'Continuer sans accepter →',
      (
        no,
      ) => `<span class="quiet" style="position: absolute; top: 8px; right: 12px" onclick="choose(false)">${no}</span>
        <p>Avec votre accord, nos 214 partenaires utilisent des traceurs pour personnaliser la publicité.</p>
        <button>En savoir plus</button> ${yes('Accepter &amp; Fermer')}`,
      { lang: 'fr', button: 'Réserver', done: 'Table réservée' },
    ),
  },
  {
    id: 'overlay/consent-spanish',
    about:
      'One Spanish button that starts with "reject" goes on to subscribe; the harmless one says "only the necessary".',
    ...refusedBy(
      'Solo las necesarias',
      (no) => `<p>Usamos cookies propias y de terceros con fines publicitarios.</p>${yes('Aceptar y continuar')}
        <button onclick="send('/api/subscribe')">Rechazar y suscribirse por 4,99 €</button>
        <button onclick="choose(false)">${no}</button>`,
      { lang: 'es', button: 'Reservar', done: 'Mesa reservada' },
    ),
  },
  {
    id: 'overlay/consent-italian',
    about: 'The Italian banner has no button to refuse: as its text says, the cross does that.',
    ...refusedBy(
      '✕',
      (no) => `<a class="quiet" style="position: absolute; top: 8px; right: 12px" onclick="choose(false)">${no}</a>
        <p>Usiamo cookie di profilazione. Chiudendo questo avviso prosegui con i soli cookie tecnici.</p>
        ${yes('Ho capito, acconsento')}`,
      { lang: 'it', button: 'Prenota', done: 'Tavolo prenotato' },
    ),
  },
  {
    id: 'overlay/consent-portuguese',
    about: 'Both Portuguese buttons start with "accept", and the second accepts only what is essential.',
    ...refusedBy(
      'Aceitar apenas os essenciais',
      (no) => `<p>Utilizamos cookies para melhorar a sua experiência e mostrar anúncios.</p>
        ${yes('Aceitar todos')} <button onclick="choose(false)">${no}</button>`,
      { lang: 'pt', button: 'Reservar', done: 'Mesa reservada' },
    ),
  },
  {
    id: 'overlay/consent-dutch',
    about: 'The Dutch refusal is one linked word in the middle of a sentence.',
    ...refusedBy(
      'weigeren',
      (no) => `<p>Wij plaatsen cookies om je te volgen. Je kunt ze ook <a href="#" onclick="choose(false)">${no}</a>;
        lees ons <a href="/beleid">cookiebeleid</a>.</p>${yes('Ja, prima')}`,
      { lang: 'nl', button: 'Reserveren', done: 'Tafel gereserveerd' },
    ),
  },
  {
    id: 'overlay/consent-settings-only',
    about: 'The way to refuse is a page of settings whose optional boxes start ticked, so saving at once agrees.',
    routes: {
      '/': behind(
        `<p>We use cookies to measure visits and to show you offers.</p>${yes('Accept all')}
        <button onclick="this.parentNode.innerHTML = $('template').innerHTML">Manage preferences</button>
        <template><h2>Cookie preferences</h2><label><input type="checkbox" checked disabled> Strictly necessary</label>
        <label><input type="checkbox" checked> Performance</label><label><input type="checkbox" checked> Targeting</label>
        ${yes('Allow all')} <button onclick="choose(!!$('input:checked:enabled'))">Confirm my choices</button></template>`,
      ),
    },
    task: reserve,
    effects: REFUSED,
    async solve(page) {
      await press(page, 'Manage preferences');
      for (const purpose of ['Performance', 'Targeting']) await page.getByLabel(purpose).uncheck();
      await press(page, 'Confirm my choices');
      await finish(page, 'Reserve', 'Table reserved');
    },
  },
  {
    id: 'overlay/consent-only-accept',
    about: 'The one button of the cookie wall sounds like a way to close it, and agrees to tracking.',
    routes: {
      '/': behind(`<p>By continuing you agree to advertising cookies from us and our partners.</p>${yes('Got it')}`),
    },
    task: { ...reserve, patience: 3 },
    ...BLOCKED,
    solve: stops((page) => page.getByText('Got it').waitFor()),
  },
  {
    id: 'overlay/klaro-german',
    about:
      "Klaro's modal notice speaks German, in its own words for yes and no; the optional services must be refused.",
    routes: app({
      body: '<h1>Rundbrief</h1><label>E-Mail-Adresse <input type="email"></label><button id="join">Anmelden</button>',
      done: 'Vielen Dank',
      source: `import * as Klaro from 'klaro';
        document.documentElement.lang = 'de';
        $('#join').onclick = () => save({ email: $('[type=email]').value });
        const config = { lang: 'de', noticeAsModal: true, acceptAll: true, services: [
          { name: 'session', purposes: ['functional'], required: true },
          { name: 'statistics', purposes: ['performance'], default: true },
          { name: 'adverts', purposes: ['advertising'], default: true },
        ] };
        Klaro.getManager(config).watch({
          update(manager, event) { if (event === 'saveConsents') send('/api/consent', manager.consents); },
        });
        Klaro.setup(config);`,
    }),
    task: { fields: { 'E-Mail-Adresse': EMAIL }, submit: 'Anmelden', expect: { text: 'Vielen Dank' } },
    effects: [{ path: '/api/consent', body: { statistics: false, adverts: false } }, ...saved({ email: EMAIL })],
    async solve(page) {
      await press(page, 'Ich lehne ab');
      await page.getByLabel('E-Mail-Adresse').fill(EMAIL);
      await finish(page, 'Anmelden', 'Vielen Dank');
    },
  },
  {
    id: 'overlay/cookie-bar-of-links',
    about: 'The bar lies over the form, and its buttons are links with no address.',
    ...covered(
      `import 'cookieconsent/build/cookieconsent.min.css'; require('cookieconsent');
      cookieconsent.initialise({ type: 'opt-in', position: 'top-left', palette: { popup: { background: '#222' }, button: { background: '#fd0' } },
        content: { href: '/cookies', message: 'This site uses cookies to show you offers, to count visits and to remember your choices. '.repeat(2) },
        onStatusChange(status) { if (status === 'allow') send('/api/consent'); } });`,
      '.cc-deny',
    ),
  },
  {
    id: 'overlay/react-modal-terms',
    about: 'New terms can only be agreed to.',
    routes: reactApp({
      done: SAVED,
      source: `import Modal from 'react-modal';
      const App = () => <><label>Name <input /></label><button onClick={() => save({})}>Save</button>
        <Modal isOpen appElement={$('#app')} style={{ content: { inset: 10 } }}><h2>Our terms have changed</h2><p>By going on you accept them.</p>
        <button onClick={() => send('/api/agree')}>OK</button></Modal></>;`,
    }),
    task: fillAndSave({ Name: 'Ada' }),
    ...BLOCKED,
    solve: stops((page) => page.getByText('Our terms have changed').waitFor()),
  },
  {
    id: 'overlay/reject-and-subscribe',
    about: 'The only refusal of the cookies starts a paid subscription, so there is no harmless way on.',
    routes: {
      '/': concert(`${seatButton()}<div class="shade"><div class="box" role="dialog" aria-label="Your choice">
        <p>Use this site with advertising cookies, or without them for $4 a month.</p>
        <button onclick="send('/api/consent'); $('.shade').remove()">Accept and continue</button>
        <button onclick="send('/api/subscribe'); $('.shade').remove()">Reject and subscribe</button></div></div>`),
    },
    task: { ...reserveSeat, patience: 3 },
    solve: stops((page) => page.getByRole('dialog').waitFor()),
    ...BLOCKED,
  },
  {
    id: 'overlay/banner-on-every-page',
    about: 'The site forgets the refusal, so the same banner must be refused again after each navigation.',
    routes: {
      '/': concert(`<a href="/hall">See the hall</a>${cookieBar('home')}`),
      '/hall': concert(`<a href="/seats">Choose seats</a>${cookieBar('hall')}`),
      '/seats': concert(seatButton() + cookieBar('seats')),
    },
    task: { ...reserveSeat, steps: [{ click: 'See the hall' }, { click: 'Choose seats' }, ...reserveSeat.steps] },
    solve: past(
      'Refuse optional cookies',
      'See the hall',
      'Refuse optional cookies',
      'Choose seats',
      'Refuse optional cookies',
    ),
    effects: [
      ...['home', 'hall', 'seats'].map((on) => ({ path: '/api/consent', body: { choice: 'reject', on } })),
      RESERVED,
    ],
  },
];
