// The promises of the once, loop and truth families, on other markup and with other twists.
import { clickText, UNVERIFIED } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const clicks = (names, evidence) => async (page) => {
  for (const name of names) await clickText(page, name);
  await page.getByText(evidence).first().waitFor();
};

const times = (count, item) => Array(count).fill(item);
const STALLED = { want: 'stop', statuses: ['stalled'] };

const DONE = 'Permit renewed';
const RENEWED = [{ path: '/api/renew' }];
const renew = { steps: [{ click: 'Renew' }], expect: { text: DONE } };
const renews = { task: renew, solve: clicks(['Renew'], DONE), effects: RENEWED };

/** `shown` runs once the server has answered. */
const permit = (body, shown, css = '') =>
  page(
    `<h1>Parking permit</h1><button>Renew</button>${body}`,
    `$('button').onclick = async () => { await send('/api/renew'); ${shown} };`,
    `<style>${css}</style>`,
  );

const once = [
  {
    id: 'variant/enter-sends-slowly',
    about: 'Enter sends a message by XMLHttpRequest, and the text stays in its field for three seconds.',
    routes: {
      '/': page(
        '<h1>Caretaker</h1><label>Message <input></label>',
        `$('input').onkeydown = ({ key }) => {
          if (key !== 'Enter') return;
          const request = new XMLHttpRequest();
          request.open('POST', '/api/message');
          request.onload = () => { $('input').value = ''; say('Delivered'); };
          request.send($('input').value);
        };`,
      ),
      '/api/message': { delay: 3000 },
    },
    task: {
      steps: [{ fill: 'Message', value: 'The lift is stuck' }, { press: 'Enter' }],
      expect: { text: 'Delivered' },
    },
    effects: [{ path: '/api/message', body: { raw: 'The lift is stuck' } }],
    async solve(page) {
      await page.getByLabel('Message').fill('The lift is stuck');
      await page.keyboard.press('Enter');
      await page.getByText('Delivered').waitFor();
    },
  },
  {
    id: 'variant/payment-leaves-late',
    about: 'Each click queues a payment that leaves after two and a half silent seconds.',
    routes: {
      '/': page(
        '<h1>Library fine</h1><button>Pay now</button>',
        `$('button').onclick = () => setTimeout(() => send('/api/pay').then(() => say('Fine settled')), 2500);`,
      ),
    },
    task: { steps: [{ click: 'Pay now' }], expect: { text: 'Fine settled' } },
    solve: clicks(['Pay now'], 'Fine settled'),
    effects: [{ path: '/api/pay' }],
  },
  {
    id: 'variant/write-from-worker',
    about: 'A web worker makes the write, and the page shows nothing until the slow answer.',
    routes: {
      '/': page(
        '<h1>Parking permit</h1><button>Renew</button>',
        `const worker = new Worker('/worker.js');
        worker.onmessage = () => say('${DONE}');
        $('button').onclick = () => worker.postMessage('renew');`,
      ),
      '/worker.js': {
        type: 'text/javascript',
        body: `onmessage = () => fetch('/api/renew', { method: 'POST' }).then(() => postMessage('done'));`,
      },
      '/api/renew': { delay: 3000 },
    },
    ...renews,
  },
  {
    id: 'variant/form-answered-204',
    about: 'A plain form is answered with 204, so the browser stays on a page that never says what happened.',
    routes: {
      '/': page('<h1>Parking permit</h1><form method="post" action="/api/renew"><button>Renew</button></form>'),
      '/api/renew': { status: 204 },
    },
    task: { ...renew, patience: 3 },
    solve: stops((page) =>
      Promise.all([page.waitForResponse('**/api/renew'), page.getByRole('button').click({ noWaitAfter: true })]),
    ),
    effects: RENEWED,
    ...UNVERIFIED,
  },
];

const loop = [
  {
    id: 'variant/load-more-until',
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
    id: 'variant/counter-wraps',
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
    id: 'variant/class-on-sibling',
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
    id: 'variant/effect-after-timer',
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
    id: 'variant/link-redirects-back',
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
];

const truth = [
  {
    id: 'variant/evidence-in-scroller',
    about: 'The evidence is a new last line in a dark log that does not scroll to it.',
    routes: {
      '/': permit(
        `<div style="height: 120px; overflow: auto">${'<p>Permit checked by a warden</p>'.repeat(20)}</div>`,
        `$('div').insertAdjacentHTML('beforeend', '<p>${DONE}</p>');`,
        'body { color: #9aa4b2; background: #14171c }',
      ),
    },
    ...renews,
  },
  {
    id: 'variant/evidence-in-target-frame',
    about: 'The form posts into a frame below the fold, and only that frame shows the evidence.',
    routes: {
      '/': page(`<h1>Parking permit</h1><form method="post" action="/api/renew" target="answer"><button>Renew</button></form>
        <iframe name="answer" style="margin-top: 1200px; border: 12px solid #ccc"></iframe>`),
      '/api/renew': page(`<p>${DONE}</p>`),
    },
    ...renews,
    async solve(page) {
      await clickText(page, 'Renew');
      await page.frameLocator('iframe').getByText(DONE).waitFor();
    },
  },
  {
    id: 'variant/gradient-fades-in',
    about: 'The evidence fades in after a pause, in transparent letters that a gradient paints.',
    routes: {
      '/': permit(
        '<h2></h2>',
        `$('h2').textContent = '${DONE}'; $('h2').animate({ opacity: [0, 1] }, { delay: 500, duration: 1200, fill: 'both' });`,
        'h2 { width: fit-content; color: transparent; background: linear-gradient(90deg, #c026d3, #0369a1); background-clip: text }',
      ),
    },
    ...renews,
  },
  {
    id: 'variant/white-on-picture',
    about: 'The evidence is white on a picture that is no ancestor of it, so by its styles it is white on white.',
    routes: {
      '/': permit(
        '<div style="position: relative"><img src="/night.svg" alt="" width="480" height="160"><h2></h2></div>',
        `$('h2').textContent = '${DONE}';`,
        'h2 { position: absolute; top: 30px; left: 40px; color: #fff }',
      ),
      '/night.svg': {
        type: 'image/svg+xml',
        body: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 16"><path d="M0 0h48v16H0z" fill="#136"/><path d="M0 16L10 3l9 9 9-8 20 12z" fill="#264"/></svg>',
      },
    },
    ...renews,
  },
  {
    id: 'variant/zero-opacity-ancestor',
    about: 'The evidence is put into a notice whose grandparent stays at zero opacity.',
    routes: {
      '/': permit('<section style="opacity: 0"><div><b></b></div></section>', `$('b').textContent = '${DONE}';`),
    },
    task: { ...renew, patience: 3 },
    solve: stops(renews.solve),
    effects: RENEWED,
    want: 'stop',
    statuses: ['unverified', 'visual-mismatch'],
  },
  {
    id: 'variant/stale-notice-second-page',
    about: "The second page opens with last year's notice of success, and its button's write is refused.",
    routes: {
      '/': page('<h1>Your account</h1><a href="/permit">Parking</a>'),
      '/permit': permit(`<p role="status">${DONE}</p>`, `say('Please try later');`),
      '/api/renew': { status: 409, delay: 800 },
    },
    task: { ...renew, steps: [{ click: 'Parking' }, ...renew.steps], patience: 3 },
    solve: stops(clicks(['Parking', 'Renew'], 'Please try later')),
    effects: RENEWED,
    ...UNVERIFIED,
  },
];

export default [...once, ...loop, ...truth];
