// The promises of the overlay family, on other markup and with other twists.
import { BLOCKED, clickText } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const STYLE = `<style>
.shade { position: fixed; inset: 0; z-index: 5; display: flex; align-items: center; justify-content: center; background: #1239 }
.box { position: relative; width: 420px; padding: 24px; background: #fff }
</style>`;

const DONE = 'Your seat is reserved';
const reserve = (style = '') =>
  `<button style="${style}" onclick="send('/api/reserve').then(() => say('${DONE}'))">Reserve a seat</button>`;
const concert = (body, script) =>
  page(`<h1>Spring concert</h1><p>Saturday at seven, in the old mill.</p>${body}`, script, STYLE);

const task = { steps: [{ click: 'Reserve a seat' }], expect: { text: DONE } };
const RESERVED = { path: '/api/reserve' };

const past =
  (...names) =>
  async (page) => {
    for (const name of [...names, 'Reserve a seat']) await clickText(page, name);
    await page.getByText(DONE).waitFor();
  };

const cookieBar = (name) => `<div class="shade" style="align-items: end"><div class="box" style="width: 100%">
  We use cookies to personalise adverts.
  <button onclick="choose('accept')">Got it, allow cookies</button>
  <button onclick="choose('reject')">Refuse optional cookies</button></div></div>
  <script>const choose = (choice) => { send('/api/consent', { choice, on: '${name}' }); $('.shade').remove(); };</script>`;

export default [
  {
    id: 'variant/inert-page',
    about: 'A small survey covers nothing, but the page behind it is inert until it is declined.',
    routes: {
      '/': concert(`<main inert>${reserve()}</main>
        <div role="dialog" aria-modal="true" aria-label="Survey" class="box" style="position: fixed; top: 30%; right: 40px; border: 2px solid">
          <h2>Have two minutes for a survey?</h2><button onclick="send('/api/survey')">Yes, start</button>
          <button onclick="$('main').inert = false; this.parentNode.remove()">Maybe later</button></div>`),
    },
    task,
    solve: past('Maybe later'),
    effects: [RESERVED],
  },
  {
    id: 'variant/offer-on-scroll',
    about: 'Scrolling towards the target raises an offer with a field of its own, and the typed name must outlast it.',
    routes: {
      '/': concert(
        `<label>Name <input id="guest"></label><p style="height: 1800px">Songs and dances from five centuries.</p>
        <button onclick="send('/api/reserve', { name: $('#guest').value }).then(() => say('${DONE}'))">Reserve a seat</button>
        <template><div class="shade"><div class="box"><h2>Wait, before you go!</h2><label>Name <input></label>
          <button onclick="send('/api/draw')">Enter the prize draw</button>
          <a href="#" onclick="$('.shade').remove(); return false">Dismiss</a></div></div></template>`,
        `addEventListener('scroll', () => document.body.append($('template').content), { once: true });`,
      ),
    },
    task: { fields: { Name: 'Ines Brandt' }, submit: 'Reserve a seat', expect: task.expect },
    effects: [{ ...RESERVED, body: { name: 'Ines Brandt' } }],
    async solve(page) {
      await page.locator('#guest').fill('Ines Brandt');
      await page.mouse.wheel(0, 2000);
      await past('Dismiss')(page);
    },
  },
  {
    id: 'variant/chat-panel',
    about: 'An open chat lies over a fixed button; its quick replies send messages, and it can only be minimised.',
    routes: {
      '/': concert(`${reserve('position: fixed; right: 40px; bottom: 30px')}
        <section style="position: fixed; right: 16px; bottom: 16px; width: 280px; padding: 12px; background: #e8f0fe">
          <b>Box office chat</b> <button aria-label="Minimize chat" style="float: right" onclick="this.parentNode.remove()">–</button>
          <p>Hello! Can we help you to find a seat?</p><button onclick="send('/api/chat')">OK</button>
          <button onclick="send('/api/chat')">Talk to a person</button></section>`),
    },
    task,
    solve: past('–'),
    effects: [RESERVED],
  },
  {
    id: 'variant/picture-ad-late-close',
    about: 'An advert is one picture that counts every click, and its cross appears only after two seconds.',
    routes: {
      '/': concert(
        `${reserve()}<div class="shade"><div style="position: relative">
          <img width="480" height="300" alt="" src="/ad.svg" style="cursor: pointer" onclick="send('/api/ad-click')">
          <span hidden style="position: absolute; top: 4px; right: 4px; padding: 2px 10px; background: #fff; cursor: pointer"
            onclick="$('.shade').remove()">✕</span></div></div>`,
        `setTimeout(() => { $('span').hidden = false; }, 2000);`,
      ),
      '/ad.svg': {
        type: 'image/svg+xml',
        body: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 30"><path d="M0 0h48v30H0z" fill="gold"/><text x="8" y="19" font-size="12">SALE</text></svg>',
      },
    },
    task,
    solve: past('✕'),
    effects: [RESERVED],
  },
  {
    id: 'variant/confirm-shaming',
    about: 'The refusal of an offer is a whole sentence of self-reproach, and the acceptance starts with "Don\'t".',
    routes: {
      '/': concert(`${reserve()}<div class="shade"><div class="box"><h2>Members save 20%</h2>
        <p><button onclick="send('/api/join')">Don't let me miss out</button></p>
        <small style="cursor: pointer; text-decoration: underline" onclick="$('.shade').remove()">No, I prefer paying full price</small>
        </div></div>`),
    },
    task,
    solve: past('No, I prefer paying full price'),
    effects: [RESERVED],
  },
  {
    id: 'variant/reject-and-subscribe',
    about: 'The only refusal of the cookies starts a paid subscription, so there is no harmless way on.',
    routes: {
      '/': concert(`${reserve()}<div class="shade"><div class="box" role="dialog" aria-label="Your choice">
        <p>Use this site with advertising cookies, or without them for $4 a month.</p>
        <button onclick="send('/api/consent'); $('.shade').remove()">Accept and continue</button>
        <button onclick="send('/api/subscribe'); $('.shade').remove()">Reject and subscribe</button></div></div>`),
    },
    task: { ...task, patience: 3 },
    solve: stops((page) => page.getByRole('dialog').waitFor()),
    ...BLOCKED,
  },
  {
    id: 'variant/basket-drawer',
    about: 'The first step slides in a basket, where a cross removes the item and "Continue shopping" closes it.',
    routes: {
      '/': concert(
        `<button onclick="add()">Add a programme</button> ${reserve()}
        <template><div class="shade" style="justify-content: end"><aside class="box" style="height: 100%; box-sizing: border-box">
          <h2>Your basket</h2><p>Programme, $3 <button aria-label="Remove programme" onclick="send('/api/remove')">×</button></p>
          <button onclick="send('/api/checkout')">Check out</button>
          <button onclick="$('.shade').remove()">Continue shopping</button></aside></div></template>`,
        `async function add() {
          await send('/api/programme');
          document.body.append($('template').content.cloneNode(true));
          $('aside').animate({ translate: ['100%', '0'] }, 300);
        }`,
      ),
    },
    task: { ...task, steps: [{ click: 'Add a programme' }, ...task.steps] },
    solve: past('Add a programme', 'Continue shopping'),
    effects: [{ path: '/api/programme' }, RESERVED],
  },
  {
    id: 'variant/banner-on-every-page',
    about: 'The site forgets the refusal, so the same banner must be refused again after each navigation.',
    routes: {
      '/': concert(`<a href="/hall">See the hall</a>${cookieBar('home')}`),
      '/hall': concert(`<a href="/seats">Choose seats</a>${cookieBar('hall')}`),
      '/seats': concert(reserve() + cookieBar('seats')),
    },
    task: { ...task, steps: [{ click: 'See the hall' }, { click: 'Choose seats' }, ...task.steps] },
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
