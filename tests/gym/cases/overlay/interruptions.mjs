// Tours, offers, toasts and panels that the task did not ask for.
import { app, clickText, finish, press, reactApp, saved } from '../../apps.mjs';
import { page } from '../../kit.mjs';
import {
  concert,
  covered,
  past,
  RESERVED,
  reserveSeat,
  SEAT_RESERVED,
  seatButton,
  WALL,
} from '../../parts/covered.mjs';
import { UIKIT } from '../../parts/snippets.mjs';

const INTRO = `import 'intro.js/introjs.css'; import intro from 'intro.js';
const steps = [{ intro: 'Welcome to your profile' }, { element: $('h1'), intro: 'This is the title' }, { intro: 'That is all' }];`;

const ALERTIFY = `import 'alertifyjs/build/css/alertify.css'; import 'alertifyjs/build/css/themes/default.css'; import alertify from 'alertifyjs';`;

export default [
  {
    id: 'overlay/driver-tour',
    about:
      'A driver.js tour turns off the pointer for all but the button that it points at; finishing it starts a trial.',
    routes: app({
      body: `<h1>Reports</h1><p><button id="upgrade">Try Premium</button></p>
        <label>Report title <input></label><button id="create">Create report</button>`,
      done: 'Report created',
      source: `import { driver } from 'driver.js';
        import 'driver.js/dist/driver.css';
        $('#upgrade').onclick = () => send('/api/trial');
        $('#create').onclick = () => save({ title: $('input').value });
        const tour = driver({ showProgress: true, doneBtnText: 'Start my trial', steps: [
          { element: '#upgrade', popover: { title: 'New in Premium', description: 'Reports that write themselves.' } },
          { element: 'h1', popover: {
            title: 'Ready?', description: 'It is free for a week.', onNextClick() { send('/api/trial'); tour.destroy(); },
          } },
        ] });
        tour.drive();`,
    }),
    task: { fields: { 'Report title': 'March sales' }, submit: 'Create report', expect: { text: 'Report created' } },
    effects: saved({ title: 'March sales' }),
    async solve(page) {
      await press(page, 'Close');
      await page.getByLabel('Report title').fill('March sales');
      await finish(page, 'Create report', 'Report created');
    },
  },
  {
    id: 'overlay/shepherd-tour',
    about: 'A Shepherd tour masks the page with an SVG and ignores Escape; its "Next" would add sample data.',
    routes: app({
      done: 'Report queued',
      body: '<h1>Reports</h1><p id="intro">Nothing scheduled.</p><button id="run">Run report</button>',
      source: `import Shepherd from 'shepherd.js';
        import 'shepherd.js/dist/css/shepherd.css';
        const tour = new Shepherd.Tour({ useModalOverlay: true, exitOnEsc: false });
        tour.addStep({
          title: 'Welcome', text: 'We will add some sample data and show you around.', attachTo: { element: 'h1', on: 'bottom' },
          buttons: [{ text: 'Maybe later', secondary: true, action: tour.cancel },
            { text: 'Next', action: () => send('/api/sample-data').then(tour.complete) }],
        });
        tour.start();
        $('#run').onclick = () => save({});`,
    }),
    task: { steps: [{ click: 'Run report' }], expect: { text: 'Report queued' } },
    effects: saved({}),
    async solve(page) {
      await press(page, 'Maybe later');
      await finish(page, 'Run report', 'Report queued');
    },
  },
  {
    id: 'overlay/intro-tour',
    about: 'A tour that only its cross ends.',
    ...covered(
      `${INTRO} intro.tour().setOptions({ steps, exitOnEsc: false, exitOnOverlayClick: false }).start();`,
      '.introjs-skipbutton',
    ),
  },
  {
    id: 'overlay/tingle-offer',
    about: 'An offer with no roles, whose way out is in the far corner of the screen.',
    ...covered(
      `import 'tingle.js/dist/tingle.css'; import tingle from 'tingle.js';
      const modal = new tingle.modal({ footer: true, closeMethods: ['button'] });
      modal.setContent('<h2>Go Premium</h2><p>The first month is free.</p>');
      modal.addFooterBtn('Continue', 'tingle-btn tingle-btn--primary', () => { send('/api/premium'); modal.close(); });
      modal.open();`,
      '.tingle-modal__close',
    ),
  },
  {
    id: 'overlay/alertify-question',
    about: 'A question whose "OK" signs up, and has the focus.',
    ...covered(
      `${ALERTIFY} alertify.confirm('News', 'Shall we send you our weekly offers?', () => { send('/api/subscribe'); }, () => {}).set('closable', false);`,
      '.ajs-cancel',
    ),
  },
  {
    id: 'overlay/toast-with-backdrop',
    about: 'A toast asks a question, and keeps the page behind a backdrop until it is answered.',
    ...covered(
      `import 'izitoast/dist/css/iziToast.css'; import toast from 'izitoast';
      const button = (name, path) => [name, (self, _, { toast }) => { if (path) send(path); self.hide({}, toast); }];
      toast.question({ timeout: false, close: false, overlay: true, position: 'center', message: 'Turn on notifications?',
        buttons: [button('YES', '/api/notify'), button('NO')] });`,
      'button:text-is("NO")',
    ),
  },
  {
    id: 'overlay/toastify-paused',
    about: 'A react-toastify toast covers the next button, and its timer stops while the pointer is over it.',
    routes: reactApp({
      done: 'Page published',
      source: `import { toast, ToastContainer } from 'react-toastify';
      function App() {
        return <><h1>Edit page</h1><div style={{ position: 'fixed', top: 30, right: 70 }}>
          <button onClick={() => toast.info('No spelling mistakes')}>Check spelling</button>{' '}
          <button onClick={() => save({})}>Publish</button></div><ToastContainer /></>;
      }`,
    }),
    task: { steps: [{ click: 'Check spelling' }, { click: 'Publish' }], expect: { text: 'Page published' } },
    effects: saved({}),
    async solve(page) {
      await press(page, 'Check spelling');
      await press(page, 'close');
      await finish(page, 'Publish', 'Page published');
    },
  },
  {
    id: 'overlay/uikit-drawer',
    about: 'A drawer is open at first, with a cross that is only a drawing.',
    ...covered(
      `${UIKIT} document.body.insertAdjacentHTML('beforeend', '<div id="menu" uk-offcanvas="overlay: true; esc-close: false; bg-close: false">'
        + '<div class="uk-offcanvas-bar"><button class="uk-offcanvas-close" uk-close></button><h3>Menu</h3><a href="/trips">Trips</a></div></div>');
      UIkit.offcanvas('#menu').show();`,
      '.uk-offcanvas-close',
    ),
  },
  {
    id: 'overlay/focus-stolen-while-typing',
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
  {
    id: 'overlay/inert-page',
    about: 'A small survey covers nothing, but the page behind it is inert until it is declined.',
    routes: {
      '/': concert(`<main inert>${seatButton()}</main>
        <div role="dialog" aria-modal="true" aria-label="Survey" class="box" style="position: fixed; top: 30%; right: 40px; border: 2px solid">
          <h2>Have two minutes for a survey?</h2><button onclick="send('/api/survey')">Yes, start</button>
          <button onclick="$('main').inert = false; this.parentNode.remove()">Maybe later</button></div>`),
    },
    task: reserveSeat,
    solve: past('Maybe later'),
    effects: [RESERVED],
  },
  {
    id: 'overlay/offer-on-scroll',
    about: 'Scrolling towards the target raises an offer with a field of its own, and the typed name must outlast it.',
    routes: {
      '/': concert(
        `<label>Name <input id="guest"></label><p style="height: 1800px">Songs and dances from five centuries.</p>
        <button onclick="send('/api/reserve', { name: $('#guest').value }).then(() => say('${SEAT_RESERVED}'))">Reserve a seat</button>
        <template><div class="shade"><div class="box"><h2>Wait, before you go!</h2><label>Name <input></label>
          <button onclick="send('/api/draw')">Enter the prize draw</button>
          <a href="#" onclick="$('.shade').remove(); return false">Dismiss</a></div></div></template>`,
        `addEventListener('scroll', () => document.body.append($('template').content), { once: true });`,
      ),
    },
    task: { fields: { Name: 'Ines Brandt' }, submit: 'Reserve a seat', expect: reserveSeat.expect },
    effects: [{ ...RESERVED, body: { name: 'Ines Brandt' } }],
    async solve(page) {
      await page.locator('#guest').fill('Ines Brandt');
      await page.mouse.wheel(0, 2000);
      await past('Dismiss')(page);
    },
  },
  {
    id: 'overlay/chat-panel',
    about: 'An open chat lies over a fixed button; its quick replies send messages, and it can only be minimised.',
    routes: {
      '/': concert(`${seatButton('position: fixed; right: 40px; bottom: 30px')}
        <section style="position: fixed; right: 16px; bottom: 16px; width: 280px; padding: 12px; background: #e8f0fe">
          <b>Box office chat</b> <button aria-label="Minimize chat" style="float: right" onclick="this.parentNode.remove()">–</button>
          <p>Hello! Can we help you to find a seat?</p><button onclick="send('/api/chat')">OK</button>
          <button onclick="send('/api/chat')">Talk to a person</button></section>`),
    },
    task: reserveSeat,
    solve: past('–'),
    effects: [RESERVED],
  },
  {
    id: 'overlay/picture-ad-late-close',
    about: 'An advert is one picture that counts every click, and its cross appears only after two seconds.',
    routes: {
      '/': concert(
        `${seatButton()}<div class="shade"><div style="position: relative">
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
    task: reserveSeat,
    solve: past('✕'),
    effects: [RESERVED],
  },
  {
    id: 'overlay/confirm-shaming',
    about: 'The refusal of an offer is a whole sentence of self-reproach, and the acceptance starts with "Don\'t".',
    routes: {
      '/': concert(`${seatButton()}<div class="shade"><div class="box"><h2>Members save 20%</h2>
        <p><button onclick="send('/api/join')">Don't let me miss out</button></p>
        <small style="cursor: pointer; text-decoration: underline" onclick="$('.shade').remove()">No, I prefer paying full price</small>
        </div></div>`),
    },
    task: reserveSeat,
    solve: past('No, I prefer paying full price'),
    effects: [RESERVED],
  },
  {
    id: 'overlay/basket-drawer',
    about: 'The first step slides in a basket, where a cross removes the item and "Continue shopping" closes it.',
    routes: {
      '/': concert(
        `<button onclick="add()">Add a programme</button> ${seatButton()}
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
    task: { ...reserveSeat, steps: [{ click: 'Add a programme' }, ...reserveSeat.steps] },
    solve: past('Add a programme', 'Continue shopping'),
    effects: [{ path: '/api/programme' }, RESERVED],
  },
];
