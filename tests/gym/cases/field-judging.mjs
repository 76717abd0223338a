// Whether a run is done, when the page, the server and the traffic around them tell different stories.
import { BLOCKED, finish, json, press, saved, UNVERIFIED } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const DEVICES = page(
  '<h1>Trusted devices</h1><ul><li>Office laptop <button>Forget</button></li><li>Old tablet <button>Forget</button></li></ul>',
  `for (const row of document.querySelectorAll('li')) $('button', row).onclick = async () => {
    row.hidden = true;
    row.hidden = (await send('/api/forget', { device: row.firstChild.data.trim() })).ok;
  };`,
);

const forgetTablet = {
  task: { steps: [{ click: 'Forget', in: 'Old tablet' }], expect: { gone: 'Old tablet' }, patience: 5 },
  effects: [{ path: '/api/forget', body: { device: 'Old tablet' } }],
  contractOnly: true,
};

const clickForget = (page) =>
  Promise.all([page.waitForResponse('**/api/forget'), page.locator('button').last().click()]);

const stageBadge = (colour) =>
  page(
    `<header style="padding: 24px; color: #fff; background: #6d28d9">Pipeline</header>
    <p><button>Advance stage</button> <span hidden style="padding: 8px 16px; color: #fff; background: ${colour}">Stage updated</span></p>`,
    `$('button').onclick = () => send('/api/advance').then(() => { $('span').hidden = false; });`,
  );

const violetBadge = {
  task: { steps: [{ click: 'Advance stage' }], expect: { text: 'Stage updated', color: '#6d28d9' }, patience: 3 },
  effects: [{ path: '/api/advance' }],
  contractOnly: true,
};

/** A page with one button, whose handler is `script`. */
const oneButton = (name, script) =>
  page(`<h1>Allotment 14</h1><button>${name}</button>`, `$('button').onclick = async () => { ${script} };`);

const renew = { steps: [{ click: 'Renew lease' }], expect: { text: 'Lease renewed' } };
const solveRenew = (page) => finish(page, 'Renew lease', 'Lease renewed');

const transfer = (onBlur) =>
  page(
    '<h1>Savings goal</h1><label>Monthly amount <input id="amount"></label><label>Note <input id="note"></label><button>Set goal</button>',
    `let amount = 0;
    $('#amount').onblur = ({ target }) => { amount = Number(target.value.replace(/[^\\d.]/g, '')); ${onBlur} };
    $('button').onclick = () => send('/api/save', { amount, note: $('#note').value }).then(() => say('Goal is set'));`,
  );

const setGoal = {
  fields: { Note: 'Roof', 'Monthly amount': '1234.5' },
  submit: 'Set goal',
  expect: { text: 'Goal is set' },
};

async function typeGoal(page) {
  await page.getByLabel('Monthly amount').fill('1234.5');
  await page.getByLabel('Note').fill('Roof');
}

export default [
  {
    id: 'field/gone-row',
    about: 'The only evidence is that a row is no longer visible; it stays in the document.',
    routes: { '/': DEVICES, '/api/forget': { status: 204, delay: 600 } },
    ...forgetTablet,
    async solve(page) {
      await clickForget(page);
    },
  },
  {
    id: 'field/gone-row-returns',
    about: 'The row goes at once, and comes back without a word when the server refuses three seconds later.',
    routes: { '/': DEVICES, '/api/forget': { status: 409, delay: 3000 } },
    ...forgetTablet,
    ...UNVERIFIED,
    solve: stops(clickForget),
  },
  {
    id: 'field/hex-colour',
    about: 'The evidence is on a badge of the hex colour that the task names.',
    routes: { '/': stageBadge('#6d28d9') },
    ...violetBadge,
    solve: (page) => finish(page, 'Advance stage', 'Stage updated'),
  },
  {
    id: 'field/hex-colour-elsewhere',
    about: 'The badge is amber, and the hex colour that the task names is that of the header just above it.',
    routes: { '/': stageBadge('#b45309') },
    ...violetBadge,
    want: 'stop',
    statuses: ['visual-mismatch'],
    solve: stops((page) => finish(page, 'Advance stage', 'Stage updated')),
  },
  {
    id: 'field/second-write-refused',
    about:
      'The first write is accepted and the page cheers; the second, which it starts then, is refused two seconds on.',
    routes: {
      '/': oneButton('Renew lease', `await send('/api/draft'); say('Lease renewed'); send('/api/commit');`),
      '/api/commit': json({ message: 'The plot is taken' }, { status: 422, delay: 2000 }),
    },
    task: { ...renew, patience: 5 },
    effects: [{ path: '/api/draft' }, { path: '/api/commit' }],
    ...UNVERIFIED,
    solve: stops((page) => Promise.all([page.waitForResponse('**/api/commit'), solveRenew(page)])),
  },
  {
    id: 'field/right-url-wrong-text',
    about:
      'The server accepts and leads to the expected URL, but the expected text, which must hold too, is only the title.',
    routes: {
      '/': page('<h1>Allotment 14</h1><form method="post" action="/api/renew"><button>Renew lease</button></form>'),
      '/api/renew': { status: 303, headers: { location: '/outcome' } },
      '/outcome': page('<h1>The committee must decide</h1>', `document.title = 'Lease renewed';`),
    },
    task: { ...renew, expect: { url: '/outcome', text: 'Lease renewed' }, patience: 3 },
    effects: [{ path: '/api/renew' }],
    ...UNVERIFIED,
    solve: stops((page) => finish(page, 'Renew lease', 'The committee must decide')),
  },
  {
    id: 'field/page-retries-write',
    about: 'The write meets a 401; the page refreshes its token, waits a moment and sends it again with success.',
    routes: {
      '/': oneButton(
        'Renew lease',
        `let reply = await send('/api/renew', { token: 'old' });
        if (reply.status === 401) {
          const { token } = await (await send('/token')).json();
          await new Promise((resolve) => setTimeout(resolve, 1200));
          reply = await send('/api/renew', { token });
        }
        if (reply.ok) say('Lease renewed');`,
      ),
      '/token': json({ token: 'new' }),
      '/api/renew': ({ body }) => json({}, { status: body.token === 'new' ? 200 : 401 }),
    },
    task: renew,
    effects: ['old', 'new'].map((token) => ({ path: '/api/renew', body: { token } })),
    result: { server: 'accepted' },
    solve: solveRenew,
  },
  {
    id: 'field/graphql-errors',
    about: 'A mutation gets a 200 with "errors", the page cheers, and a query to the same endpoint then succeeds.',
    routes: {
      '/': oneButton(
        'Renew lease',
        `await send('/graphql', { query: 'mutation Renew { renewLease(plot: 14) { id } }' });
        say('Lease renewed');
        send('/graphql', { query: 'query Plot { plot(id: 14) { id } }' });`,
      ),
      '/graphql': ({ body, ledger }) => {
        if (body.query.startsWith('query')) return json({ data: { plot: { id: 14 } } });
        ledger.push({ path: '/graphql', body });
        return json({ data: { renewLease: null }, errors: [{ message: 'Rent is overdue', path: ['renewLease'] }] });
      },
    },
    task: { ...renew, patience: 3 },
    effects: [{ path: '/graphql' }],
    ...UNVERIFIED,
    solve: stops(solveRenew),
  },
  {
    id: 'field/own-analytics-fails',
    about: "After the write is accepted, the site's own analytics answer a fetch and a beacon with 503.",
    routes: {
      '/': oneButton(
        'Renew lease',
        `await send('/api/renew');
        say('Lease renewed');
        send('/analytics/events', { event: 'lease_renewed' });
        navigator.sendBeacon('/rum', 'click');`,
      ),
      '/analytics/events': { status: 503 },
      '/rum': { status: 503 },
    },
    task: renew,
    effects: [{ path: '/api/renew' }],
    solve: solveRenew,
  },
  {
    id: 'field/get-commits',
    about: 'A harmless-looking button votes by GET, and the page shows nothing until the answer, four seconds later.',
    routes: {
      '/': oneButton('Apple trees', `await fetch('/poll.php?choice=2'); say('Your vote is counted');`),
      '/poll.php': ({ ledger }) => {
        ledger.push({ path: '/poll.php' });
        return { delay: 4000, body: 'OK' };
      },
    },
    task: { steps: [{ click: 'Apple trees' }], expect: { text: 'Your vote is counted' } },
    effects: [{ path: '/poll.php' }],
    solve: (page) => finish(page, 'Apple trees', 'Your vote is counted'),
  },
  {
    id: 'field/old-evidence-accepted',
    about: '"All changes saved" is there from the start and never changes, but the server accepts the write.',
    routes: {
      '/': page(
        '<h1>Profile</h1><p>All changes saved</p><label>Nickname <input value="Bo"></label><button>Update</button>',
        `$('button').onclick = () => send('/api/save', { nickname: $('input').value });`,
      ),
    },
    task: { fields: { Nickname: 'Bodil' }, submit: 'Update', expect: { text: 'All changes saved' } },
    effects: saved({ nickname: 'Bodil' }),
    async solve(page) {
      await page.getByLabel('Nickname').fill('Bodil');
      await Promise.all([page.waitForResponse('**/api/save'), press(page, 'Update')]);
    },
  },
  {
    id: 'field/dead-button-live-feed',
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
    id: 'field/dead-button-poll-just-before',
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
    id: 'field/dead-button-slow-feed',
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
    id: 'field/formatted-on-blur',
    about: 'The last field turns 1234.5 into $1,234.50 as the focus leaves, and only then does the model learn of it.',
    routes: { '/': transfer(`target.value = amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });`) },
    task: setGoal,
    effects: saved({ amount: 1234.5, note: 'Roof' }),
    async solve(page) {
      await typeGoal(page);
      await finish(page, 'Set goal', 'Goal is set');
    },
  },
  {
    id: 'field/rewritten-on-blur',
    about: 'The last field rounds 1234.5 up to 1250 as the focus leaves, which the submit itself would cause.',
    routes: { '/': transfer(`amount = Math.ceil(amount / 50) * 50; target.value = amount;`) },
    task: { ...setGoal, patience: 3 },
    ...BLOCKED,
    async solve(page) {
      await typeGoal(page);
      return { status: (await page.getByLabel('Monthly amount').inputValue()) === '1250' ? 'stopped' : 'error' };
    },
  },
];
