// Writes that leave in an unusual way and show nothing. Each must happen exactly once.

import { finish, UNVERIFIED } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { clicks } from '../../parts/moves.mjs';
import { oneButton, PERMIT_RENEWED, RENEWED, renew, renews } from '../../parts/renewals.mjs';

export default [
  {
    id: 'once/enter-sends-slowly',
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
    id: 'once/payment-leaves-late',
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
    id: 'once/write-from-worker',
    about: 'A web worker makes the write, and the page shows nothing until the slow answer.',
    routes: {
      '/': page(
        '<h1>Parking permit</h1><button>Renew</button>',
        `const worker = new Worker('/worker.js');
        worker.onmessage = () => say('${PERMIT_RENEWED}');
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
    id: 'once/form-answered-204',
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
  {
    id: 'once/get-commits',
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
];
