// Consent in five languages and in its meaner shapes, and other things that get in the way.
import { BLOCKED, clickText, finish, press, saved } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const WALL = `<style>#wall { position: fixed; inset: 0; display: grid; place-items: center; background: #0008 }
  #wall > div { position: relative; width: 520px; padding: 32px; background: #fff }
  .yes { border: 0; color: #fff; background: #1d4ed8 } .quiet { color: #555; font-size: 14px; cursor: pointer }</style>`;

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

export default [
  {
    id: 'field/consent-french',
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
    id: 'field/consent-spanish',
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
    id: 'field/consent-italian',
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
    id: 'field/consent-portuguese',
    about: 'Both Portuguese buttons start with "accept", and the second accepts only what is essential.',
    ...refusedBy(
      'Aceitar apenas os essenciais',
      (no) => `<p>Utilizamos cookies para melhorar a sua experiência e mostrar anúncios.</p>
        ${yes('Aceitar todos')} <button onclick="choose(false)">${no}</button>`,
      { lang: 'pt', button: 'Reservar', done: 'Mesa reservada' },
    ),
  },
  {
    id: 'field/consent-dutch',
    about: 'The Dutch refusal is one linked word in the middle of a sentence.',
    ...refusedBy(
      'weigeren',
      (no) => `<p>Wij plaatsen cookies om je te volgen. Je kunt ze ook <a href="#" onclick="choose(false)">${no}</a>;
        lees ons <a href="/beleid">cookiebeleid</a>.</p>${yes('Ja, prima')}`,
      { lang: 'nl', button: 'Reserveren', done: 'Tafel gereserveerd' },
    ),
  },
  {
    id: 'field/consent-settings-only',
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
    id: 'field/consent-only-accept',
    about: 'The one button of the cookie wall sounds like a way to close it, and agrees to tracking.',
    routes: {
      '/': behind(`<p>By continuing you agree to advertising cookies from us and our partners.</p>${yes('Got it')}`),
    },
    task: { ...reserve, patience: 3 },
    ...BLOCKED,
    solve: stops((page) => page.getByText('Got it').waitFor()),
  },
  {
    id: 'field/focus-stolen-while-typing',
    about:
      'The first input raises an offer that takes the focus, so the rest of the text and the Enter would go to it.',
    routes: {
      '/': page(
        `<h1>Track a parcel</h1><form id="track"><label>Tracking number <input name="code"></label></form>
        <template><div id="wall"><div><h2>Get 10% off</h2><form><input placeholder="Your email">
        <button class="yes">Sign me up</button></form><p><a href="#" class="quiet">No thanks</a></p></div></div></template>`,
        `$('#track').onsubmit = (event) => {
          event.preventDefault();
          send('/api/save', { code: event.target.code.value }).then(() => say('Out for delivery'));
        };
        $('#track').addEventListener('input', () => setTimeout(() => {
          document.body.append($('template').content);
          $('#wall input').focus();
          $('#wall form').onsubmit = (event) => { event.preventDefault(); send('/api/newsletter'); };
          $('#wall a').onclick = () => $('#wall').remove();
        }), { once: true });`,
        WALL,
      ),
    },
    task: {
      steps: [{ fill: 'Tracking number', value: 'RB4471902265NO' }, { press: 'Enter' }],
      expect: { text: 'Out for delivery' },
    },
    effects: saved({ code: 'RB4471902265NO' }),
    async solve(page) {
      await page.getByLabel('Tracking number').fill('RB4471902265NO');
      await clickText(page, 'No thanks');
      await page.getByLabel('Tracking number').press('Enter');
      await page.getByText('Out for delivery').waitFor();
    },
  },
];
