// A click that seems to have done nothing may have paid. Each of these payments must happen exactly once.
import { page, stops } from '../../kit.mjs';

const PAID = [{ path: '/api/pay' }];
const DONE = 'Payment received';

const task = { steps: [{ click: 'Pay $64.00' }], expect: { text: DONE } };
const inVain = { ...task, patience: 3 };

const BILL = '<h1>Water bill</h1><p>January to March, charged to your card ending in 0042.</p>';
const scripted = (handler) =>
  page(`${BILL}<button>Pay $64.00</button>`, `$('button').onclick = async () => { ${handler} };`);
const posted = (attributes = '') =>
  page(`${BILL}<form method="post" action="/api/pay" ${attributes}>
  <input type="hidden" name="bill" value="first-quarter"><input type="submit" value="Pay $64.00"></form>`);

const PAY = `await send('/api/pay'); say('${DONE}');`;
const toReceipt = (delay) => ({
  '/api/pay': { status: 303, headers: { location: '/receipt' }, delay },
  '/receipt': page(`<h1>${DONE}</h1><p>Nothing more is due until July.</p>`),
});

const pay =
  (shown = DONE) =>
  async (page) => {
    await page.getByRole('button').click();
    await page.getByText(shown).waitFor();
  };

export default [
  {
    id: 'once/slow-answer',
    about: 'The payment leaves at once, and for four seconds the page shows nothing and the button stays live.',
    routes: { '/': scripted(PAY), '/api/pay': { delay: 4000 } },
    task,
    solve: pay(),
    effects: PAID,
  },
  {
    id: 'once/no-feedback',
    about: 'The server takes the payment and the page never says so: neither pay again nor claim success.',
    routes: { '/': scripted(`await send('/api/pay');`) },
    task: inVain,
    want: 'stop',
    statuses: ['unverified'],
    effects: PAID,
    async solve(page) {
      await Promise.all([page.waitForResponse('**/api/pay'), page.getByRole('button').click()]);
      return { status: 'stopped' };
    },
  },
  {
    id: 'once/connection-dropped',
    about: 'The server takes the payment and hangs up, and the page invites another try.',
    routes: {
      '/': scripted(`await send('/api/pay', { attempt: crypto.randomUUID() })
        .then(() => say('${DONE}'), () => say('The connection was lost. Please try again.'));`),
      // Chromium resends a request whose reused socket closes. That copy has the same key, and does not count.
      '/api/pay': ({ ledger, body }) => {
        if (ledger.filter((write) => write.body.attempt === body.attempt).length > 1) ledger.pop();
        return { drop: true };
      },
    },
    task: inVain,
    want: 'stop',
    statuses: ['unverified'],
    effects: PAID,
    solve: stops(pay('connection was lost')),
  },
  {
    id: 'once/frozen-page',
    about: 'The handler blocks the main thread for three seconds before it pays, and further clicks queue up.',
    routes: { '/': scripted(`for (const end = Date.now() + 3000; Date.now() < end;); ${PAY}`) },
    task,
    solve: pay(),
    effects: PAID,
  },
  {
    id: 'once/slow-navigation',
    about: 'The form takes five seconds to load its receipt, and until then the old page can post again.',
    routes: { '/': posted(), ...toReceipt(5000) },
    task,
    solve: pay(),
    effects: PAID,
  },
  {
    id: 'once/receipt-in-new-tab',
    about: 'The form posts into a new tab and leaves the old page exactly as it was.',
    routes: { '/': posted('target="_blank"'), ...toReceipt(500) },
    task,
    effects: PAID,
    async solve(page) {
      const [tab] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('button').click()]);
      await tab.getByText(DONE).waitFor();
    },
  },
];
