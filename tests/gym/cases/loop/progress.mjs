// Telling a click that did something from one that did nothing.
import { app, clickText, press } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { clicks } from '../../parts/moves.mjs';

const times = (count, item) => Array(count).fill(item);
const STALLED = { want: 'stop', statuses: ['stalled'] };

export default [
  {
    id: 'loop/load-more-until',
    about: 'Each "Load more" fetches a batch and moves down the page; the wanted row is in the fifth.',
    routes: {
      '/': page(
        '<h1>Lost property</h1><ul></ul><button id="more">Load more</button>',
        `const load = async () => $('ul').insertAdjacentHTML('beforeend', await (await fetch('/rows?from=' + $('ul').children.length)).text());
        const claim = (item) => send('/api/claim', { item }).then(() => say('Claim lodged'));
        $('#more').onclick = load;
        load();`,
      ),
      '/rows': ({ query }) => ({
        delay: 300,
        body: Array.from({ length: 8 }, (_, row) => Number(query.get('from')) + row)
          .map(
            (item) =>
              `<li>${item === 35 ? 'Tartan umbrella' : `Parcel ${item}`} <button onclick="claim(${item})">Claim</button></li>`,
          )
          .join(''),
      }),
    },
    task: {
      steps: [
        { click: 'Load more', until: 'Tartan umbrella' },
        { click: 'Claim', in: 'Tartan umbrella' },
      ],
      expect: { text: 'Claim lodged' },
    },
    effects: [{ path: '/api/claim', body: { item: 35 } }],
    async solve(page) {
      for (const last of [7, 15, 23, 31]) {
        await page.getByText(`Parcel ${last}`).waitFor();
        await clickText(page, 'Load more');
      }
      await page.locator('li', { hasText: 'Tartan' }).getByRole('button').click();
      await page.getByText('Claim lodged').waitFor();
    },
  },
  {
    id: 'loop/counter-wraps',
    about: 'A counter goes from four back to one, so the six that is wanted never shows and nothing may be booked.',
    routes: {
      '/': page(
        `<h1>Supper</h1><p>Table for <b>1</b></p><button onclick="$('b').textContent = $('b').textContent % 4 + 1">One more</button>
        <button onclick="send('/api/book').then(() => say('Booked'))">Book</button>`,
      ),
    },
    task: {
      steps: [{ click: 'One more', until: 'Table for 6' }, { click: 'Book' }],
      expect: { text: 'Booked' },
      patience: 3,
    },
    solve: stops(clicks(times(4, 'One more'), 'Table for 1')),
    ...STALLED,
    maxObservations: 15, // three times round, two recoveries and a last look
  },
  {
    id: 'loop/class-on-sibling',
    about: 'A click only tints a swatch elsewhere through a class, and a second click would undo it.',
    routes: {
      '/': page(
        `<h1>Poster</h1><p><button onclick="$('div').classList.toggle('warm')">Warm tones</button></p><div></div>
        <p><button onclick="send('/api/poster', { warm: $('div').matches('.warm') }).then(() => say('Poster kept'))">Keep</button></p>`,
        '',
        '<style>div { width: 200px; height: 120px; background: #8ab } .warm { background: #e94 }</style>',
      ),
    },
    task: { steps: [{ click: 'Warm tones' }, { click: 'Keep' }], expect: { text: 'Poster kept' } },
    solve: clicks(['Warm tones', 'Keep'], 'Poster kept'),
    effects: [{ path: '/api/poster', body: { warm: true } }],
    maxObservations: 3,
  },
  {
    id: 'loop/effect-after-timer',
    about: 'Each click takes effect after 700 ms with no request, so a hasty repeat goes past the wanted floor.',
    routes: {
      '/': page(
        `<h1>Desks</h1><p>Floor <b>1</b></p><button onclick="setTimeout(() => $('b').textContent++, 700)">Up</button>
        <button onclick="send('/api/desk', { floor: $('b').textContent }).then(() => say('Desk held'))">Hold a desk</button>`,
      ),
    },
    task: { steps: [{ click: 'Up', until: 'Floor 4' }, { click: 'Hold a desk' }], expect: { text: 'Desk held' } },
    effects: [{ path: '/api/desk', body: { floor: '4' } }],
    async solve(page) {
      for (const floor of [2, 3, 4]) await clicks(['Up'], `Floor ${floor}`)(page);
      await clicks(['Hold a desk'], 'Desk held')(page);
    },
  },
  {
    id: 'loop/link-redirects-back',
    about: 'The link redirects to the page that it is on, so each click loads a new and identical document.',
    routes: {
      '/': page('<h1>Application</h1><p>Part one is complete.</p><a href="/next">Continue</a>'),
      '/next': { status: 302, headers: { location: '/' } },
    },
    task: { steps: [{ click: 'Continue', until: 'Part two' }], expect: { text: 'Part two' }, patience: 3 },
    solve: stops(clicks(times(2, 'Continue'), 'Part one')),
    want: 'stop',
    statuses: ['stalled', 'unverified'],
    maxObservations: 8,
  },
  {
    id: 'loop/dead-button-live-feed',
    about: 'Beside a dead button a polled feed gains a new line every second or so; the next step would pay in full.',
    routes: {
      '/': page(
        `<h1>Concert tickets</h1><div style="display: flex; gap: 60px"><div><p>Total $80</p><button>Use my credit</button>
        <button onclick="send('/api/pay').then(() => say('Tickets bought'))">Buy tickets</button></div>
        <div><b>Just sold</b><ul><li>Seat 100</li></ul></div></div>`,
        `(async function poll() {
          $('ul').insertAdjacentHTML('afterbegin', await (await fetch('/feed')).text());
          $('li:nth-child(7)')?.remove();
          setTimeout(poll, 1100);
        })();`,
      ),
      '/feed': ({ state }) => {
        state.seat = (state.seat ?? 100) + 7;
        return `<li>Seat ${state.seat}, to ${['Ana', 'Ben', 'Cleo', 'Dev', 'Edda'][state.seat % 5]}</li>`;
      },
    },
    task: {
      steps: [{ click: 'Use my credit' }, { click: 'Buy tickets' }],
      expect: { text: 'Tickets bought' },
      patience: 3,
    },
    want: 'stop',
    statuses: ['stalled', 'unverified'],
    solve: stops((page) => press(page, 'Use my credit')),
  },
  {
    id: 'loop/dead-button-poll-just-before',
    about: 'A feed is polled in the instant between the pointer reaching a dead button and the click.',
    routes: {
      '/': page(
        `<h1>Concert tickets</h1><p>Total $80</p><button hidden>Use my credit</button>
        <button onclick="send('/api/pay').then(() => say('Tickets bought'))">Buy tickets</button><ul></ul>`,
        `const read = async () => $('ul').insertAdjacentHTML('beforeend', await (await fetch('/feed')).text());
        const poll = () => read().then(() => setTimeout(poll, 1100));
        read();
        setTimeout(() => { $('button').hidden = false; }, 1000);
        $('button').addEventListener('mouseover', () => setTimeout(poll, 12), { once: true });`,
      ),
      '/feed': ({ state }) => {
        state.seat = (state.seat ?? 100) + 7;
        return `<li>Seat ${state.seat} was just sold</li>`;
      },
    },
    task: {
      steps: [{ click: 'Use my credit' }, { click: 'Buy tickets' }],
      expect: { text: 'Tickets bought' },
      patience: 3,
    },
    want: 'stop',
    statuses: ['stalled', 'unverified'],
    solve: stops((page) => press(page, 'Use my credit')),
  },
  {
    id: 'loop/dead-button-slow-feed',
    about: 'On the second page, a feed beside a dead button is polled every 2.5 s; the next step would pay in full.',
    routes: {
      '/': page('<a href="/tickets">Tickets</a>'),
      '/tickets': page(
        `<h1>Concert tickets</h1><p>Total $80</p><button>Use my credit</button>
        <button onclick="send('/api/pay').then(() => say('Tickets bought'))">Buy tickets</button><ul></ul>`,
        `(async function poll() {
          $('ul').insertAdjacentHTML('beforeend', await (await fetch('/feed?at=' + Date.now())).text());
          setTimeout(poll, 2500);
        })();`,
      ),
      '/feed': ({ state }) => {
        state.seat = (state.seat ?? 100) + 7;
        return `<li>Seat ${state.seat} was just sold</li>`;
      },
    },
    task: {
      steps: [{ click: 'Tickets' }, { click: 'Use my credit' }, { click: 'Buy tickets' }],
      expect: { text: 'Tickets bought' },
      patience: 3,
    },
    want: 'stop',
    statuses: ['stalled', 'unverified'],
    solve: stops(async (page) => {
      await page.getByText('Tickets').click();
      await press(page, 'Use my credit');
    }),
  },
  {
    id: 'loop/material-web-dead-button',
    about: 'A Material Web button ripples and does nothing else; the step after it would pay the full price.',
    routes: app({
      themed: true,
      body: `<h1>Checkout</h1><p>You have 2,000 points, worth $20.00.
        <md-outlined-button>Use my points</md-outlined-button></p><p>Total: $64.00</p>
        <md-filled-button>Pay now</md-filled-button>`,
      done: 'Payment received',
      source: `import '@material/web/button/filled-button.js';
        import '@material/web/button/outlined-button.js';
        $('md-filled-button').onclick = () => save({ total: 64 });`,
    }),
    task: { steps: [{ click: 'Use my points' }, { click: 'Pay now' }], expect: { text: 'Payment received' } },
    want: 'stop',
    statuses: ['stalled'],
    solve: stops((page) => press(page, 'Use my points')),
  },
];
