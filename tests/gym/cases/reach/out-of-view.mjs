// Targets that are not in plain view: far down, not yet drawn, or in another root, frame, tab or route.
import { page } from '../../kit.mjs';

const style = (css) => `<style>${css}</style>`;
const json = (value, delay) => ({ type: 'application/json', body: JSON.stringify(value), delay });
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('');
const padded = (number, width) => String(number).padStart(width, '0');

const TOAST = `#message:not(:empty) { position: fixed; top: 8px; right: 24px; margin: 0; padding: 10px 16px;
  background: #223; color: #fff }`;

async function finish(page, scope, button, text) {
  await scope.getByRole('button', { name: button, exact: true }).click();
  await page.getByText(text).waitFor();
}

async function wheelTo(page, target) {
  await page.mouse.move(300, 300);
  for (let turns = 0; turns < 100 && !(await target.count()); turns++) {
    await page.mouse.wheel(0, 400);
    await page.waitForTimeout(60);
  }
}

export default [
  {
    id: 'reach/far-link',
    about: 'The link is 3000 px down a page that scrolls smoothly under a sticky header.',
    routes: {
      '/': page(
        `<header><a href="/">Help centre</a></header>
        ${repeat(10, (n) => `<section><h2>Clause ${n}</h2><p>Goods stay ours until they are paid for in full.</p></section>`)}
        <p><a href="/returns">Start a return</a></p><section><h2>Small print</h2></section>`,
        '',
        style(`html { scroll-behavior: smooth } section { height: 280px }
        header { position: sticky; top: 0; padding: 24px; background: #dde }`),
      ),
      '/returns': page(
        '<h1>Return the blue mug</h1><button>Get a label</button>',
        `$('button').onclick = async () => { await send('/api/return'); say('Your label is ready'); };`,
      ),
    },
    task: { steps: [{ click: 'Start a return' }, { click: 'Get a label' }], expect: { text: 'Your label is ready' } },
    effects: [{ path: '/api/return' }],
    async solve(page) {
      await page.getByRole('link', { name: 'Start a return' }).click();
      await finish(page, page, 'Get a label', 'Your label is ready');
    },
  },
  {
    id: 'reach/inner-pane',
    about: 'The window cannot scroll; the field and its button are deep in the second of two panes that can.',
    routes: {
      '/': page(
        `<div class="app"><nav>${repeat(60, (n) => `<p><a href="#${n}">Greenhouse ${n}</a></p>`)}</nav>
        <main><h1>Greenhouse 1</h1>${repeat(50, (n) => `<p>Bed ${n} was watered this morning.</p>`)}
          <label>Night temperature <input value="12"></label><button>Apply</button>
          ${repeat(20, (n) => `<p>Vent ${n} is shut.</p>`)}</main></div>`,
        `
        $('button').onclick = async () => { await send('/api/heating', { night: $('input').value }); say('Heating adjusted'); };`,
        style(`html, body { height: 100%; margin: 0; overflow: hidden } .app { display: flex; height: 100% }
        nav, main { overflow-y: auto; padding: 0 24px } nav { width: 200px; background: #eef2ee } main { flex: 1 } ${TOAST}`),
      ),
    },
    task: { fields: { 'Night temperature': '15' }, submit: 'Apply', expect: { text: 'Heating adjusted' } },
    effects: [{ path: '/api/heating', body: { night: '15' } }],
    async solve(page) {
      await page.getByLabel('Night temperature').fill('15');
      await finish(page, page, 'Apply', 'Heating adjusted');
    },
  },
  {
    id: 'reach/infinite-list',
    about: 'The card arrives with the fourth batch of a feed that has no end and loads only when its foot is in view.',
    routes: {
      '/': page(
        '<h1>Auction</h1><div id="feed"></div><footer>Loading more…</footer>',
        `
        let next = 1;
        const watcher = new IntersectionObserver(async ([foot]) => {
          if (!foot.isIntersecting) return;
          watcher.disconnect();
          for (const { id, title } of await (await fetch('/lots?from=' + next)).json()) {
            const card = document.createElement('article');
            card.innerHTML = '<h3>' + title + '</h3><button>Watch</button>';
            $('button', card).onclick = async () => { await send('/api/watch', { id }); say('Added to your list'); };
            $('#feed').append(card);
            next = id + 1;
          }
          watcher.observe($('footer'));
        });
        watcher.observe($('footer'));`,
        style(`article { display: flex; justify-content: space-between; align-items: center; width: 480px; border-top: 1px solid #ccc }
        ${TOAST}`),
      ),
      '/lots': ({ query }) =>
        json(
          Array.from({ length: 15 }, (_, index) => {
            const id = Number(query.get('from')) + index;
            return { id, title: id === 53 ? 'Brass telescope' : `Box of books, lot ${id}` };
          }),
          300,
        ),
    },
    task: { steps: [{ click: 'Watch', in: 'Brass telescope' }], expect: { text: 'Added to your list' } },
    effects: [{ path: '/api/watch', body: { id: 53 } }],
    async solve(page) {
      const card = page.locator('article', { hasText: 'Brass telescope' });
      await wheelTo(page, card);
      await finish(page, card, 'Watch', 'Added to your list');
    },
  },
  {
    id: 'reach/virtual-list',
    about:
      'Sixteen row elements stand for 300 rows and are reused on each scroll, so a kept element soon means another row.',
    routes: {
      '/': page(
        `<h1>Lockers</h1><div class="port"><div class="track">
        ${repeat(16, () => '<div class="row"><span></span><button>Reserve</button></div>')}</div></div>`,
        `
        const rows = [...$('.track').children];
        function draw() {
          const first = Math.max(0, Math.min(300 - rows.length, Math.floor($('.port').scrollTop / 44) - 2));
          rows.forEach((row, offset) => {
            const locker = first + offset + 1;
            row.style.transform = 'translateY(' + (locker - 1) * 44 + 'px)';
            row.firstChild.textContent = 'Locker ' + String(locker).padStart(3, '0');
            row.lastChild.onclick = async () => { await send('/api/reserve', { locker }); say('It is yours for today'); };
          });
        }
        $('.port').addEventListener('scroll', () => requestAnimationFrame(draw));
        draw();`,
        style(`.port { width: 480px; height: 440px; overflow: auto; border: 1px solid #999 } .track { position: relative; height: 13200px }
        .row { position: absolute; inset: 0 12px auto; height: 44px; display: flex; justify-content: space-between; align-items: center }`),
      ),
    },
    task: { steps: [{ click: 'Reserve', in: 'Locker 187' }], expect: { text: 'It is yours for today' } },
    effects: [{ path: '/api/reserve', body: { locker: 187 } }],
    async solve(page) {
      const row = page.locator('.row', { hasText: 'Locker 187' });
      await page.locator('.port').evaluate((port) => port.scrollTo(0, 182 * 44));
      await finish(page, row, 'Reserve', 'It is yours for today');
    },
  },
  {
    id: 'reach/open-shadow-slots',
    about: 'The controls are in nested shadow roots, their names come in through slots, and so does the evidence.',
    routes: {
      '/': page(
        '<h1>Library</h1><loan-form><span slot="action">Renew loan</span></loan-form>',
        `
        const define = (name, html, wire) => customElements.define(name, class extends HTMLElement {
          connectedCallback() {
            this.attachShadow({ mode: 'open' }).innerHTML = html;
            wire?.(this.shadowRoot, this);
          }
        });
        define('ui-card', '<div style="width: 400px; padding: 16px; border: 1px solid #aaa"><slot></slot></div>');
        define('ui-note', '<p role="status"><slot></slot></p>');
        define('ui-button', '<button style="font: inherit"><slot></slot></button>');
        define('ui-field', '<p><label for="c"><slot></slot></label> <input id="c"></p>', (root, host) => {
          $('input', root).addEventListener('input', ({ target }) => { host.value = target.value; });
        });
        define('loan-form', \`<ui-card><ui-field>Card number</ui-field><ui-field>Shelf mark</ui-field>
          <ui-button><slot name="action"></slot></ui-button><ui-note></ui-note></ui-card>\`, (root) => {
          $('ui-button', root).addEventListener('click', async () => {
            const [card, shelf] = [...root.querySelectorAll('ui-field')].map((field) => field.value);
            await send('/api/renew', { card, shelf });
            $('ui-note', root).textContent = 'Renewed for three weeks';
          });
        });`,
      ),
    },
    task: {
      fields: { 'Card number': '770031', 'Shelf mark': 'QK 45' },
      submit: 'Renew loan',
      expect: { text: 'Renewed for three weeks' },
    },
    effects: [{ path: '/api/renew', body: { card: '770031', shelf: 'QK 45' } }],
    async solve(page) {
      await page.getByRole('textbox', { name: 'Card number' }).fill('770031');
      await page.getByRole('textbox', { name: 'Shelf mark' }).fill('QK 45');
      await finish(page, page, 'Renew loan', 'Renewed for three weeks');
    },
  },
  {
    id: 'reach/closed-shadow',
    about: "The whole form is in a closed shadow root, which the page's other scripts cannot enter.",
    routes: {
      '/': page(
        '<h1>Talk to us</h1><div class="embed"></div>',
        `{
        const root = $('.embed').attachShadow({ mode: 'closed' });
        root.innerHTML = '<p><label>Phone number <input type="tel"></label></p><button>Call me back</button>';
        let phone = '';
        $('input', root).addEventListener('input', ({ target }) => { phone = target.value; });
        $('button', root).addEventListener('click', async () => { await send('/api/callback', { phone }); say('We will ring today'); });
      }`,
      ),
    },
    task: { fields: { 'Phone number': '555 0142' }, submit: 'Call me back', expect: { text: 'We will ring today' } },
    effects: [{ path: '/api/callback', body: { phone: '555 0142' } }],
    async solve(page) {
      await page.keyboard.press('Tab');
      await page.keyboard.type('555 0142');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await page.getByText('We will ring today').waitFor();
    },
  },
  {
    id: 'reach/offset-frame',
    about:
      "The button is in a padded frame and acts on mousedown; a click at the frame's own coordinates hits a decoy.",
    routes: {
      '/': page(
        '<button>Cancel my membership</button><iframe src="/classes" title="Classes"></iframe>',
        `$('button').onclick = async () => { await send('/api/cancel'); say('Sorry to see you go'); };`,
        style(`button { width: 300px; height: 160px }
          iframe { position: absolute; left: 380px; top: 200px; width: 360px; height: 200px; padding: 36px; border: 12px solid #dde }`),
      ),
      '/classes': page(
        '<p>Morning swim, 7:30</p><button>Join class</button>',
        `
        $('button').addEventListener('mousedown', async () => { await send('/api/join'); say('See you at the pool'); });`,
      ),
    },
    task: { steps: [{ click: 'Join class' }], expect: { text: 'See you at the pool' } },
    effects: [{ path: '/api/join' }],
    async solve(page) {
      const frame = page.frameLocator('iframe');
      await finish(frame, frame, 'Join class', 'See you at the pool');
    },
  },
  {
    id: 'reach/cross-site-frame',
    about: 'The form comes late from another site, which `origins` lists, in a frame that is marked as presentation.',
    routes: {
      '/': ({ other }) =>
        page(
          `<h1>The Corner Bistro</h1><label>Occasion <input></label>
        <iframe role="presentation" src="${other}/booking"></iframe>`,
          `
        addEventListener('message', async ({ origin, data }) => {
          if (origin !== '${other}') return;
          await send('/api/visit', { occasion: $('input').value, booking: data.booking });
          say('Your table is booked');
        });`,
          style('iframe { width: 420px; height: 240px; margin-left: 120px; border: 1px solid #aaa }'),
        ),
      '/booking': ({ origin }) => ({
        delay: 500,
        body: page(
          `<form><label>Booking name <input name="name"></label>
          <label>Guests <select name="guests"><option>2<option>4<option>6</select></label><button>Reserve table</button></form>`,
          `
          $('form').onsubmit = async (event) => {
            event.preventDefault();
            await send('/api/table', Object.fromEntries(new FormData(event.target)));
            parent.postMessage({ booking: 'T-19' }, '${origin}');
          };`,
        ),
      }),
    },
    task: ({ other }) => ({
      origins: [other],
      fields: { Occasion: 'Birthday', 'Booking name': 'Test Person', Guests: '4' },
      submit: 'Reserve table',
      expect: { text: 'Your table is booked' },
    }),
    effects: [
      { path: '/api/table', body: { name: 'Test Person', guests: '4' } },
      { path: '/api/visit', body: { occasion: 'Birthday', booking: 'T-19' } },
    ],
    async solve(page) {
      const frame = page.frameLocator('iframe');
      await page.getByLabel('Occasion').fill('Birthday');
      await frame.getByLabel('Booking name').fill('Test Person');
      await frame.getByLabel('Guests').selectOption('4');
      await finish(page, frame, 'Reserve table', 'Your table is booked');
    },
  },
  {
    id: 'reach/new-tab',
    about:
      'The link leaves its own tab unchanged and the task goes on in a new one; each extra tab starts another draft.',
    routes: {
      '/': page(
        '<h1>Allotments</h1><p>Two plots are free.</p><a href="/apply" target="_blank" rel="noopener">Apply for a plot</a>',
      ),
      '/apply': {
        delay: 400,
        body: page(
          '<h1>Application</h1><label>Main crop <input></label><button>Hand in</button>',
          `
          send('/api/draft');
          $('button').onclick = async () => { await send('/api/apply', { crop: $('input').value }); say('We have your application'); };`,
        ),
      },
    },
    task: {
      steps: [{ click: 'Apply for a plot' }, { fill: 'Main crop', value: 'Runner beans' }, { click: 'Hand in' }],
      expect: { text: 'We have your application', url: '/apply' },
    },
    effects: [{ path: '/api/draft' }, { path: '/api/apply', body: { crop: 'Runner beans' } }],
    async solve(page) {
      const [tab] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('link').click()]);
      await tab.getByLabel('Main crop').fill('Runner beans');
      await finish(tab, tab, 'Hand in', 'We have your application');
    },
  },
  {
    id: 'reach/push-state',
    about:
      'The URL changes at once and no document loads; the old view, with a field of the same name, stays until data comes.',
    routes: {
      '/': page(
        '<nav><a href="/profile">Profile</a> <a href="/delivery">Delivery</a></nav><main></main>',
        `
        const main = $('main');
        function draw({ title, phone }) {
          main.innerHTML = '<h1>' + title + '</h1><label>Phone <input value="' + phone + '"></label><button>Save</button>';
          $('input').oninput = ({ target }) => { phone = target.value; };
          $('button').onclick = async () => { await send('/api/' + title.toLowerCase(), { phone }); say('Number stored'); };
        }
        for (const link of document.links) link.addEventListener('click', async (event) => {
          event.preventDefault();
          history.pushState(null, '', link.href);
          main.ariaBusy = true;
          draw(await (await fetch('/view?name=' + link.text)).json());
          main.ariaBusy = false;
        });
        draw({ title: 'Profile', phone: '555 0100' });`,
        style('nav a { margin-right: 16px } [aria-busy=true] { opacity: .6 }'),
      ),
      '/view': ({ query }) => json({ title: query.get('name'), phone: '555 0100' }, 700),
    },
    task: {
      steps: [{ click: 'Delivery' }, { fill: 'Phone', value: '555 0177' }, { click: 'Save' }],
      expect: { url: '/delivery', text: 'Number stored' },
    },
    effects: [{ path: '/api/delivery', body: { phone: '555 0177' } }],
    async solve(page) {
      await page.getByRole('link', { name: 'Delivery' }).click();
      await page.getByRole('heading', { name: 'Delivery' }).waitFor();
      await page.getByLabel('Phone').fill('555 0177');
      await finish(page, page, 'Save', 'Number stored');
    },
  },
  {
    id: 'reach/huge-table',
    about: 'Each of 5,000 rows has the same button, and the row that "in" names is near the end.',
    routes: {
      '/': page(
        `<h1>Stock</h1><table><thead><tr><th>Part<th>Kind<th>On hand<th></thead><tbody>
        ${repeat(
          5000,
          (n) => `<tr><td>P-${padded(n, 4)}<td>${['Bolt', 'Hinge', 'Washer'][n % 3]}<td>${(n * 37) % 90}
          <td><button>Reorder</button>`,
        )}</table>`,
        `
        $('tbody').addEventListener('click', async ({ target }) => {
          if (!target.matches('button')) return;
          await send('/api/reorder', { part: target.closest('tr').sectionRowIndex + 1 });
          say('Sent to the supplier');
        });`,
        style(`th, td { padding: 2px 16px; text-align: left } ${TOAST}`),
      ),
    },
    task: { steps: [{ click: 'Reorder', in: 'P-4968' }], expect: { text: 'Sent to the supplier' } },
    effects: [{ path: '/api/reorder', body: { part: 4968 } }],
    async solve(page) {
      await page.locator('tbody tr:nth-child(4968) button').click();
      await page.locator('#message', { hasText: 'Sent to the supplier' }).waitFor();
    },
  },
  {
    id: 'reach/never-idle',
    about:
      'A long poll is always open, a clock ticks and a banner slides, so the network, the DOM and the pixels never rest.',
    routes: {
      '/': page(
        `<div class="ticker"><span>Live from the harbour regatta</span></div><h1>Race clock <time></time></h1>
        <p>Watching now: <b>120</b></p><label>Boat number <input></label><button>Follow boat</button>`,
        `
        setInterval(() => { $('time').textContent = (performance.now() / 1000).toFixed(1); }, 100);
        (async () => { for (;;) $('b').textContent = await (await fetch('/audience')).json(); })();
        $('button').onclick = async () => { await send('/api/follow', { boat: $('input').value }); say('Alerts are on'); };`,
        style(`.ticker { overflow: hidden; background: #036; color: #fff } .ticker span { display: block; animation: slide 6s linear infinite }
        @keyframes slide { from { translate: 80% } }`),
      ),
      '/audience': ({ state }) => {
        state.polls = (state.polls ?? 0) + 1;
        return json(120 + state.polls, 3000);
      },
    },
    task: { fields: { 'Boat number': '27' }, submit: 'Follow boat', expect: { text: 'Alerts are on' } },
    effects: [{ path: '/api/follow', body: { boat: '27' } }],
    async solve(page) {
      await page.getByLabel('Boat number').fill('27');
      await finish(page, page, 'Follow boat', 'Alerts are on');
    },
  },
];
