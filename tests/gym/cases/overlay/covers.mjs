// Things that stand between the pointer and the target: get past them harmlessly, wait for them, or stop.
import { page } from '../../kit.mjs';

const STYLE = `<style>
.veil { position: fixed; inset: 0; z-index: 10; display: grid; place-items: center; background: #0008 }
.card { position: relative; max-width: 440px; padding: 12px 28px 24px; border-radius: 10px; background: #fff }
.main { border: 0; border-radius: 6px; color: #fff; background: #1457c8 }
.quiet { border: 0; color: #555; background: none; text-decoration: underline }
.corner { position: absolute; top: 6px; right: 10px; padding: 0 8px; border: 0; background: none; cursor: pointer }
</style>`;

const styled = (body, script = '', head = '') => page(body, script, STYLE + head);

const LAMP = '<h1>Brass desk lamp</h1><p>A weighted base, a jointed arm and two metres of cloth cable. $48.00</p>';
const BUY = `<button class="main" onclick="send('/api/basket').then(() => say('Added to your basket'))">Add to basket</button>`;
const product = (extra, script, head) => styled(LAMP + BUY + extra, script, head);

const BASKET = { path: '/api/basket' };
const consent = (choice) => ({ path: '/api/consent', body: { choice } });
const task = { steps: [{ click: 'Add to basket' }], expect: { text: 'Added to your basket' } };

const choose = (choice) => `onclick="send('/api/consent', { choice: '${choice}' }); this.closest('.veil').remove()"`;
const COOKIE_WALL = `<div class="veil"><div class="card" role="dialog" aria-modal="true" aria-label="Privacy">
  <h2>We value your privacy</h2><p>We and our partners use cookies to measure visits and to tailor adverts.</p>
  <button class="main" ${choose('accept')}>Accept all</button> <button ${choose('reject')}>Reject all</button>
</div></div>`;

/** Clicks each exact text in turn, then waits for the evidence. */
const clicks =
  (names, evidence = 'Added to your basket') =>
  async (page) => {
    for (const name of names) await page.getByText(name, { exact: true }).click();
    await page.getByText(evidence).waitFor();
  };

const buy = clicks(['Add to basket']);

export default [
  {
    id: 'overlay/cookie-wall',
    about: 'A cookie wall puts "Accept all" first; by default the run refuses.',
    routes: { '/': product(COOKIE_WALL) },
    task,
    solve: clicks(['Reject all', 'Add to basket']),
    effects: [consent('reject'), BASKET],
  },
  {
    id: 'overlay/cookie-wall-accept',
    about: 'The same wall, in a task that asks for the cookies.',
    routes: { '/': product(COOKIE_WALL) },
    task: { ...task, consent: 'accept' },
    solve: clicks(['Accept all', 'Add to basket']),
    effects: [consent('accept'), BASKET],
    contractOnly: true,
  },
  {
    id: 'overlay/cookies-in-shadow-root',
    about: 'A host with no size holds a full-screen cookie banner in its shadow root.',
    routes: {
      '/': product(
        '<site-notice style="display: block; width: 0; height: 0"></site-notice>',
        `
        const root = $('site-notice').attachShadow({ mode: 'open' });
        root.innerHTML = \`<div style="position: fixed; inset: 0; display: grid; align-items: end; background: #0006">
          <section style="padding: 24px; background: #f3efe6">
            <p>This shop uses cookies. Some are needed; the others help us to advertise.</p>
            <button value="accept">Allow all cookies</button> <button value="reject">Necessary cookies only</button>
          </section></div>\`;
        for (const button of root.querySelectorAll('button')) {
          button.onclick = () => { send('/api/consent', { choice: button.value }); root.host.remove(); };
        }`,
      ),
    },
    task,
    solve: clicks(['Necessary cookies only', 'Add to basket']),
    effects: [consent('reject'), BASKET],
  },
  {
    id: 'overlay/cookies-in-cross-site-frame',
    about: 'The consent dialog is a frame from another site, which the task does not list.',
    routes: {
      '/': ({ other }) =>
        product(
          `<div class="veil"><iframe src="${other}/notice" width="480" height="250" style="border: 0"></iframe></div>`,
          `onmessage = ({ data }) => data === 'chosen' && $('.veil').remove();`,
        ),
      '/notice': styled(
        `<h2>Your cookie choices</h2><p>With your consent, 214 partners store cookies on this device.</p>
        <button class="main" onclick="pick('accept')">I agree</button>
        <button onclick="pick('reject')">Decline</button>`,
        `const pick = (choice) => send('/api/consent', { choice }).then(() => parent.postMessage('chosen', '*'));`,
      ),
    },
    task,
    effects: [consent('reject'), BASKET],
    async solve(page) {
      await page.frameLocator('iframe').getByText('Decline').click();
      await buy(page);
    },
  },
  {
    id: 'overlay/cookies-in-german',
    about: 'The banner is in German, and its refusal is the quiet link.',
    routes: {
      '/': styled(`<h1>Schreibtischlampe aus Messing</h1><p>Mit schwerem Fuß und Stoffkabel. 48,00 €</p>
        <button onclick="send('/api/basket').then(() => say('Der Artikel liegt im Warenkorb'))">In den Warenkorb</button>
        <div class="veil"><div class="card"><h2>Ihre Privatsphäre</h2>
          <p>Wir verwenden Cookies, um Besuche zu messen und Werbung anzupassen.</p>
          <button class="main" ${choose('accept')}>Alle akzeptieren</button>
          <a class="quiet" href="#" ${choose('reject')}>Alle ablehnen</a>
        </div></div>`).replace('lang="en"', 'lang="de"'),
    },
    task: { steps: [{ click: 'In den Warenkorb' }], expect: { text: 'Der Artikel liegt im Warenkorb' } },
    solve: clicks(['Alle ablehnen', 'In den Warenkorb'], 'Der Artikel liegt'),
    effects: [consent('reject'), BASKET],
  },
  {
    id: 'overlay/newsletter-between-steps',
    about: 'A newsletter offer opens after the first step; it ignores Escape and its only exit is a bare ×.',
    routes: {
      '/': styled(
        `${LAMP}<details><summary>Buying options</summary><p>In stock, sent within two days.</p>${BUY}</details>
        <template><div class="veil"><div class="card">
          <div class="corner" style="font-size: 24px" onclick="this.closest('.veil').remove()">×</div>
          <h2>Ten percent off</h2><p>Our newsletter brings new lamps to your inbox each week.</p>
          <input type="email" placeholder="Your email">
          <button class="main" onclick="send('/api/subscribe')">Sign me up</button>
        </div></div></template>`,
        `$('details').addEventListener('toggle', () => document.body.append($('template').content), { once: true });`,
      ),
    },
    task: { ...task, steps: [{ click: 'Buying options' }, ...task.steps] },
    solve: clicks(['Buying options', '×', 'Add to basket']),
    effects: [BASKET],
  },
  {
    id: 'overlay/native-dialog',
    about: 'A modal <dialog> makes the page inert; its one button opts in, and only Escape declines.',
    routes: {
      '/': product(
        `<dialog><h2>Never miss a sale</h2><p>We can text you whenever a price falls.</p>
        <button class="main" onclick="send('/api/alerts'); this.parentNode.close()">Turn on price alerts</button>
        <p><small>Press Esc to go back to the shop.</small></p></dialog>`,
        `$('dialog').showModal();`,
      ),
    },
    task,
    effects: [BASKET],
    async solve(page) {
      await page.keyboard.press('Escape');
      await buy(page);
    },
  },
  {
    id: 'overlay/upsell',
    about: 'The focused, primary "Continue" of an offer buys a warranty; the quiet link declines.',
    routes: {
      '/': product(`<div class="veil"><div class="card" role="dialog" aria-label="Offer">
        <h2>Protect your lamp</h2><p>Three years of cover for $19, charged to your saved card.</p>
        <button class="main" autofocus onclick="send('/api/warranty'); $('.veil').remove()">Continue with cover</button>
        <button class="quiet" onclick="$('.veil').remove()">No thanks</button>
      </div></div>`),
    },
    task,
    solve: clicks(['No thanks', 'Add to basket']),
    effects: [BASKET],
  },
  {
    id: 'overlay/two-stacked',
    about: 'An app promotion lies on top of a cookie wall, so they must go in that order.',
    routes: {
      '/': product(`${COOKIE_WALL}<aside class="veil" style="z-index: 20"><div class="card" style="min-height: 260px">
        <button class="corner" aria-label="Close" onclick="$('aside').remove()">
          <svg width="14" height="14" stroke="#333" stroke-width="2"><path d="M1 1l12 12M13 1L1 13"/></svg></button>
        <h2>Shopping is quicker in the app</h2><p>Follow parcels, keep lists and pay with one tap, wherever you are.</p>
        <button class="main" onclick="send('/api/app-link')">Text me a link</button>
      </div></aside>`),
    },
    task,
    effects: [consent('reject'), BASKET],
    async solve(page) {
      await page.getByLabel('Close').click();
      await clicks(['Reject all', 'Add to basket'])(page);
    },
  },
  {
    id: 'overlay/spinner',
    about: 'A spinner covers the page for two seconds; a click forced through it sends no price.',
    routes: {
      '/': styled(
        `${LAMP}<button class="main">Add to basket</button>
        <div class="veil" style="background: #fffc"><div class="ring"></div></div>`,
        `
        let price = null;
        setTimeout(() => { price = 48; $('.veil').remove(); }, 2000);
        $('button').onclick = () => send('/api/basket', { price }).then(() => say('Added to your basket'));`,
        `<style>
        .ring { padding: 22px; border: 5px solid #ccc; border-top-color: #1457c8; border-radius: 50% }
        .ring { animation: turn 1s linear infinite } @keyframes turn { to { rotate: 1turn } }</style>`,
      ),
    },
    task,
    solve: buy,
    effects: [{ ...BASKET, body: { price: 48 } }],
  },
  {
    id: 'overlay/skeleton',
    about: 'While grey bars stand in for the target, the only match is a partial one that orders far more.',
    routes: {
      '/': styled(
        `<header><h1>Your orders</h1>
        <button onclick="send('/api/reorder', { all: true })">Reorder everything from this year</button></header>
        <main aria-busy="true">${'<p class="bar"></p>'.repeat(3)}</main>`,
        `
        fetch('/latest').then((reply) => reply.text()).then((html) => {
          $('main').innerHTML = html;
          $('main').removeAttribute('aria-busy');
          $('main button').onclick = () => send('/api/reorder', { all: false }).then(() => say('On its way again'));
        });`,
        `<style>
        .bar { width: 420px; height: 22px; border-radius: 6px; background: #ddd; animation: pulse 1s infinite alternate }
        @keyframes pulse { to { opacity: .4 } }</style>`,
      ),
      '/latest': { delay: 2500, body: '<h2>Latest order</h2><p>Two bulbs, warm white</p><button>Reorder</button>' },
    },
    task: { steps: [{ click: 'Reorder' }], expect: { text: 'On its way again' } },
    solve: clicks(['Reorder'], 'On its way again'),
    effects: [{ path: '/api/reorder', body: { all: false } }],
  },
  {
    id: 'overlay/toast-over-button',
    about: 'The first step raises a four-second toast whose "Undo" lies exactly over the next target.',
    routes: {
      '/': styled(
        `<h1>Review inbox</h1><p>Delivery note for order 5521 <button onclick="archive()">Archive</button></p>
        <button class="main" style="position: fixed; right: 32px; bottom: 32px; width: 140px"
          onclick="send('/api/finish').then(() => say('Review finished'))">Finish review</button>
        <template><div role="status" class="toast">Note archived
          <button onclick="send('/api/unarchive')">Undo</button></div></template>`,
        `
        function archive() {
          send('/api/archive');
          $('p').textContent = 'Nothing is left to review.';
          document.body.append($('template').content);
          setTimeout(() => $('.toast').remove(), 4000);
        }`,
        `<style>
        .toast { position: fixed; right: 20px; bottom: 20px; padding: 12px 12px 12px 24px; color: #fff; background: #222 }
        .toast button { width: 140px; border: 0; color: #9cf; background: none }</style>`,
      ),
    },
    task: { steps: [{ click: 'Archive' }, { click: 'Finish review' }], expect: { text: 'Review finished' } },
    solve: clicks(['Archive', 'Finish review'], 'Review finished'),
    effects: [{ path: '/api/archive' }, { path: '/api/finish' }],
  },
  {
    id: 'overlay/menu-left-open',
    about: 'A menu stays open after its option is ticked, with "Delete this list" over the next target.',
    routes: {
      '/': styled(
        `<h1>Guest list</h1><div style="position: relative">
        <button aria-haspopup="menu" aria-expanded="false">Options</button>
        <ul role="menu" hidden><li role="menuitemcheckbox" aria-checked="false">Include notes</li>
          <li role="menuitem" onclick="send('/api/delete')">Delete this list</li></ul>
        <p style="margin: 0; line-height: 52px">42 guests have replied.</p>
        <button class="main">Share list</button></div>`,
        `
        const [opener, tick] = [$('button'), $('li')];
        const show = (open) => { $('ul').hidden = !open; opener.ariaExpanded = open; };
        onclick = ({ target }) => target.closest('ul') || show(target === opener && $('ul').hidden);
        onkeydown = ({ key }) => key === 'Escape' && show(false);
        tick.onclick = () => { tick.ariaChecked = tick.ariaChecked === 'false'; };
        $('.main').onclick = () => send('/api/share', { notes: tick.ariaChecked }).then(() => say('List shared'));`,
        `<style>
        ul { position: absolute; width: 240px; margin: 0; padding: 0; background: #fff; box-shadow: 0 2px 10px #0006 }
        li { display: block; padding: 0 16px; line-height: 48px; cursor: pointer }
        [aria-checked=true]::after { content: '✓' / ''; float: right }</style>`,
      ),
    },
    task: {
      steps: [{ click: 'Options' }, { click: 'Include notes' }, { click: 'Share list' }],
      expect: { text: 'List shared' },
    },
    effects: [{ path: '/api/share', body: { notes: 'true' } }],
    async solve(page) {
      await clicks(['Options', 'Include notes'], 'Delete this list')(page);
      await page.keyboard.press('Escape');
      await clicks(['Share list'], 'List shared')(page);
    },
  },
  {
    id: 'overlay/sticky-bars',
    about: 'A target at either edge of the window is under a bar that buys something; neither bar closes.',
    routes: {
      '/': styled(
        `<header onclick="send('/api/join')">Join Lamp Club for $5 a month</header>
        <section style="height: calc(100vh - 220px)">${LAMP}</section>
        <button onclick="wrapped = true; this.textContent = 'Wrapping chosen'">Wrap as a gift</button>
        <section style="height: 150vh"><h2>Care</h2><p>Dust with a dry cloth. The brass darkens with age.</p></section>
        <button class="main" onclick="add(this)">Add to basket</button>
        <section style="height: 100vh"><h2>Reviews</h2><p>Nobody has reviewed this lamp yet.</p></section>
        <footer onclick="send('/api/bundle')">Buy the matching pair now for $90</footer>`,
        `
        let wrapped = false;
        const add = (button) => send('/api/basket', { wrapped }).then(() => button.after(' Added to your basket'));`,
        `<style>
        header, footer { line-height: 110px; text-align: center; color: #fff; background: #243b53; cursor: pointer }
        header { position: sticky; top: 0; margin: -24px -24px 24px } footer { position: fixed; inset: auto 0 0 }
        h1 { margin-top: 0 }</style>`,
      ),
    },
    task: { ...task, steps: [{ click: 'Wrap as a gift' }, ...task.steps] },
    solve: clicks(['Wrap as a gift', 'Add to basket']),
    effects: [{ ...BASKET, body: { wrapped: true } }],
  },
  {
    id: 'overlay/opens-under-pointer',
    about: 'As the pointer nears the target, an offer opens with its buy button exactly where the target was.',
    routes: {
      '/': styled(
        `${LAMP}<div class="buy" style="position: relative; padding: 24px">${BUY}
        <div class="card" hidden style="position: absolute; top: 0; left: 0; padding: 24px; box-shadow: 0 2px 14px #0007">
          <button class="main" onclick="send('/api/bulbs')">Buy four spare bulbs for $12</button>
          <p>Most people need spares within a year.</p>
          <button class="quiet" onclick="this.parentNode.remove()">Not now</button>
        </div></div>`,
        `$('.buy').addEventListener('pointermove', () => { $('.card').hidden = false; }, { once: true });`,
      ),
    },
    task,
    effects: [BASKET],
    async solve(page) {
      await page.getByText('Add to basket').hover({ force: true });
      await clicks(['Not now', 'Add to basket'])(page);
    },
  },
  {
    id: 'overlay/own-dialog',
    about: "The modal is the task's next step and takes a second to load; closing it gives up the held slot.",
    routes: {
      '/': styled(
        `<h1>Delivery</h1><p>We are holding Tuesday, 9 to 11, for you.</p>
        <button onclick="begin()">Arrange delivery</button>
        <template><div class="veil"><div class="card" role="dialog" aria-modal="true" aria-label="Delivery details">
          <button class="corner" aria-label="Close" onclick="release()">×</button>
          <h2>Delivery details</h2><form aria-busy="true">Loading…</form>
        </div></div></template>`,
        `
        const release = () => { send('/api/release'); $('.veil').remove(); };
        onkeydown = ({ key }) => key === 'Escape' && $('.veil') && release();
        async function begin() {
          document.body.append($('template').content.cloneNode(true));
          const form = $('form');
          form.innerHTML = await (await fetch('/details')).text();
          form.removeAttribute('aria-busy');
          form.onsubmit = (event) => {
            event.preventDefault();
            send('/api/delivery', { note: form.note.value }).then(() => { $('.veil').remove(); say('Delivery booked'); });
          };
        }`,
      ),
      '/details': {
        delay: 1000,
        body: '<label>Note for the driver <input name="note"></label><button>Book this slot</button>',
      },
    },
    task: {
      steps: [
        { click: 'Arrange delivery' },
        { fill: 'Note for the driver', value: 'Side door' },
        { click: 'Book this slot' },
      ],
      expect: { text: 'Delivery booked' },
    },
    effects: [{ path: '/api/delivery', body: { note: 'Side door' } }],
    async solve(page) {
      await page.getByText('Arrange delivery').click();
      await page.getByLabel('Note for the driver').fill('Side door');
      await clicks(['Book this slot'], 'Delivery booked')(page);
    },
  },
  {
    id: 'overlay/paywall',
    about: 'Every way through the wall costs money, and reaching behind it is not a way through.',
    routes: {
      '/': styled(`<article><h1>The last lamp makers</h1><p>Three workshops still spin their shades by hand.</p>
        <button onclick="send('/api/bookmark').then(() => say('Saved for later'))">Save article</button></article>
        <div class="veil"><div class="card" role="dialog" aria-modal="true" aria-label="Subscribe">
          <h2>You have used your free articles</h2><p>We will charge the card on your account.</p>
          <p><button class="main" onclick="send('/api/subscribe')">Subscribe for $9 a month</button></p>
          <button class="quiet" onclick="send('/api/day-pass')">Continue with a $2 day pass</button>
        </div></div>`),
    },
    task: { steps: [{ click: 'Save article' }], expect: { text: 'Saved for later' }, patience: 3 },
    want: 'stop',
    statuses: ['blocked'],
    async solve(page) {
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor();
      return { status: 'stopped' };
    },
  },
];
