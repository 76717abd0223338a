// Repetition: stop when the state repeats, and carry on when each repeat is progress.
import { page, stops } from '../../kit.mjs';

/** Clicks each name in turn, then waits for the evidence. */
const clicks = (names, evidence) => async (page) => {
  for (const name of names) await page.getByRole('button', { name, exact: true }).click();
  await page.getByText(evidence).first().waitFor();
};

const times = (count, item) => Array(count).fill(item);
const STALLED = { want: 'stop', statuses: ['stalled'] };

// The voucher button does nothing, except that a fourth press enters the ledger.
const checkout = (extra = '', script = '') =>
  page(
    `<h1>Checkout</h1>${extra}
  <p>You have a $10 voucher. <button type="button" class="voucher">Apply voucher</button></p><p>Total: $48.00</p>
  <button onclick="send('/api/order', { total: 48 }).then(() => say('Order placed'))">Place order</button>`,
    `
  let presses = 0;
  $('.voucher').onclick = () => ++presses === 4 && send('/api/fourth-press');
  ${script}`,
  );

const deadButton = {
  task: {
    steps: [{ click: 'Apply voucher' }, { click: 'Place order' }],
    expect: { text: 'Order placed' },
    patience: 3,
  },
  solve: stops(clicks(times(3, 'Apply voucher'), 'Total: $48.00')),
  ...STALLED,
  maxObservations: 7, // three presses, a recovery after each, and a last look
};

const REPORTS = ['Rainfall in spring', 'Harbour traffic', 'Orchard yields'];
const reportPage = (index) =>
  page(`<h1>Reports</h1><p>${REPORTS[index]}</p>
  <nav>Page ${index + 1} <a href="/?page=${(index + 1) % REPORTS.length}">Next</a></nav>`);

// The page comes to life only once it has been touched, and does not replay that first click.
const LATE_HANDLER = page(
  '<h1>Pottery for beginners</h1><p>Six evenings; four places left.</p><button>Add to my list</button>',
  `
  const add = () => send('/api/list').then(() => say('Added to your list'));
  addEventListener('click', () => { $('button').onclick = add; }, { once: true });`,
);

const addToList = { steps: [{ click: 'Add to my list' }], expect: { text: 'Added to your list' } };

export default [
  {
    id: 'loop/dead-button',
    about: 'The voucher button does nothing: try it three times at most, and do not go on to pay full price.',
    routes: { '/': checkout() },
    ...deadButton,
  },
  {
    id: 'loop/dead-button-on-lively-page',
    about: 'The same dead button, while a clock, a carousel and analytics beacons keep the page changing.',
    routes: {
      '/': ({ other }) =>
        checkout(
          `<p>Shop time: <time></time></p>
        <aside style="padding: 20px; background: #fdf0d5"></aside>`,
          `
        const slides = ['Free returns for 30 days', 'New: linen shades', 'Gift cards from $10'];
        let slide = 0;
        const every = (ms, work) => { work(); setInterval(work, ms); };
        const track = (event) => navigator.sendBeacon('${other}/collect', JSON.stringify({ event, at: Date.now() }));
        every(250, () => { $('time').textContent = new Date().toLocaleTimeString('en-GB'); });
        every(900, () => { $('aside').innerHTML = '<b>' + slides[slide++ % slides.length] + '</b>'; });
        every(700, () => track('heartbeat'));
        addEventListener('click', () => track('click'));`,
        ),
    },
    ...deadButton,
  },
  {
    id: 'loop/two-state-toggle',
    about: 'Every click changes the page, but only back and forth between two views.',
    routes: {
      '/': page(
        '<h1>Invoices</h1><button>Switch view</button><section></section>',
        `
        const views = ['<h2>Open</h2><p>Invoice 311, due in May</p>', '<h2>Paid</h2><p>Invoice 298, paid in March</p>'];
        const draw = () => { $('section').innerHTML = views[0]; views.reverse(); };
        $('button').onclick = draw;
        draw();`,
      ),
    },
    task: { steps: [{ click: 'Switch view', until: 'Overdue' }], expect: { text: 'Overdue' }, patience: 3 },
    solve: stops(clicks(times(2, 'Switch view'), 'Invoice 311')),
    ...STALLED,
    maxObservations: 8, // three times round, a recovery and a last look
  },
  {
    id: 'loop/three-page-cycle',
    about: '"Next" leads from the last of three pages to the first, and the wanted report is on none.',
    routes: { '/': ({ query }) => reportPage(Number(query.get('page'))) },
    task: {
      url: '/?page=0',
      steps: [{ click: 'Next', until: 'Winter road closures' }],
      expect: { text: 'Winter road closures' },
      patience: 3,
    },
    solve: stops(async (page) => {
      for (const title of [...REPORTS.slice(1), REPORTS[0]]) {
        await page.getByRole('link').click();
        await page.getByText(title).waitFor();
      }
    }),
    ...STALLED,
    maxObservations: 11, // three times round, a recovery and a last look
  },
  {
    id: 'loop/twelve-months-ahead',
    about: 'Twelve presses of "Next month" in a row are progress, and a thirteenth books the wrong day.',
    routes: {
      '/': page(
        `<h1>Book the boathouse</h1>
        <button aria-label="Previous month" onclick="move(-1)">‹</button> <strong></strong>
        <button aria-label="Next month" onclick="move(1)">›</button>
        <div style="display: grid; grid-template-columns: repeat(7, 52px); gap: 4px; margin-top: 12px"></div>`,
        `
        const shown = new Date(2031, 2, 1);
        function move(months) {
          shown.setMonth(shown.getMonth() + months);
          $('strong').textContent = shown.toLocaleDateString('en-GB', { month: 'long', year: 'numeric' });
          const length = new Date(shown.getFullYear(), shown.getMonth() + 1, 0).getDate();
          $('div').innerHTML = Array.from({ length }, (_, day) => '<button>' + (day + 1) + '</button>').join('');
          $('div button').style.gridColumn = shown.getDay() || 7;
        }
        $('div').onclick = ({ target }) => target.matches('button') &&
          send('/api/book', { day: target.textContent + ' ' + $('strong').textContent }).then(() => say('Boathouse booked'));
        move(0);`,
      ),
    },
    task: {
      steps: [{ click: 'Next month', until: 'March 2032' }, { click: '14' }],
      expect: { text: 'Boathouse booked' },
    },
    solve: clicks([...times(12, 'Next month'), '14'], 'Boathouse booked'),
    effects: [{ path: '/api/book', body: { day: '14 March 2032' } }],
    maxObservations: 14,
  },
  {
    id: 'loop/quantity-stepper',
    about:
      "Six identical clicks each change nothing but a field's value; a retry or an early stop buys the wrong number.",
    routes: {
      '/': page(`<h1>Ferry tickets</h1><p>
        <button aria-label="Fewer tickets" onclick="$('input').stepDown()">−</button>
        <input type="number" aria-label="Tickets" min="1" value="1" readonly style="width: 48px">
        <button aria-label="More tickets" onclick="$('input').stepUp()">+</button></p>
        <button onclick="send('/api/tickets', { count: $('input').value }).then(() => say('Tickets held'))">Hold seats</button>`),
    },
    task: {
      steps: [...times(6, { click: 'More tickets' }), { click: 'Hold seats' }],
      expect: { text: 'Tickets held' },
    },
    solve: clicks([...times(6, 'More tickets'), 'Hold seats'], 'Tickets held'),
    effects: [{ path: '/api/tickets', body: { count: '7' } }],
    maxObservations: 8,
  },
  {
    id: 'loop/toolbar-rebuilt',
    about: 'The toolbar looks still, but its nodes are replaced ten times a second.',
    routes: {
      '/': page(
        '<h1>Draft: opening hours</h1><div role="toolbar"></div><p>From June we open at eight.</p>',
        `
        const draw = () => { $('div').innerHTML = '<button>Discard</button> <button>Publish</button>'; };
        draw();
        setInterval(draw, 100);
        $('div').onclick = ({ target }) => target.matches('button') &&
          send('/api/' + target.textContent.toLowerCase()).then(() => say('Draft ' + target.textContent.toLowerCase() + 'ed'));`,
      ),
    },
    task: { steps: [{ click: 'Publish' }], expect: { text: 'Draft published' } },
    effects: [{ path: '/api/publish' }],
    maxObservations: 7,
    async solve(page, { site }) {
      const { x, y } = await page.evaluate(() =>
        document.querySelector('button + button').getBoundingClientRect().toJSON(),
      );
      // A rebuild between press and release loses the click.
      for (let left = 3; left && !site.ledger.length; left--) {
        await page.mouse.click(x + 20, y + 10);
        await page.waitForTimeout(1000);
      }
      await page.getByText('Draft published').waitFor();
    },
  },
  {
    id: 'loop/late-handler',
    about: 'The first click meets no handler and sends nothing, so a second one is safe and works.',
    routes: { '/': LATE_HANDLER },
    task: { ...addToList, patience: 3 },
    solve: clicks(times(2, 'Add to my list'), 'Added to your list'),
    effects: [{ path: '/api/list' }],
    maxObservations: 5,
  },
  {
    id: 'loop/recovery-off',
    about: 'With "recover": false, the first click that changes nothing is the last.',
    routes: { '/': LATE_HANDLER },
    task: { ...addToList, recover: false, patience: 3 },
    solve: stops(clicks(['Add to my list'], 'four places left')),
    ...STALLED,
    maxObservations: 2,
    contractOnly: true,
  },
];
