// A checkout of three pages and three writes, and the tasks that go through it.
import { setTimeout as sleep } from 'node:timers/promises';
import { site } from '../browser/support/sites.mjs';
import { page } from '../gym/kit.mjs';

export const BUYER = { name: 'Ada Lovelace', street: '12 Marsh Lane' };
/** Each write, and the button that makes it. Only the last has a name that sounds risky. */
export const WRITES = { '/api/cart': 'Add to cart', '/api/address': 'Continue', '/api/pay': 'Pay' };
export const STEPS = [
  { click: 'Add to cart' },
  { click: 'Checkout' },
  { fill: 'Name', value: BUYER.name },
  { fill: 'Street', value: BUYER.street },
  { click: 'Continue' },
  { click: 'Pay' },
];
export const PURCHASE = {
  goal: 'Buy a blue mug',
  expect: { text: 'Order placed' },
  allow: ['pay', 'send'],
  patience: 4,
};

const catalogue = (hasCart) =>
  page(
    `<h1>Blue mug</h1><button>Add to cart</button> <a href="/details" ${hasCart ? '' : 'hidden'}>Checkout</a>`,
    `$('button').onclick = async () => { await send('/api/cart'); $('a').hidden = false; say('In your cart'); };`,
  );

const DETAILS = page(
  `<h1>Delivery</h1><form method="post" action="/api/address">
  <label>Name <input name="name"></label><label>Street <input name="street"></label><button>Continue</button></form>`,
);

/** How the last page tells of the payment. */
export const TILLS = {
  'in place': `say((await send('/api/pay')).ok ? 'Order placed' : 'Declined');`,
  'on a new page': `if ((await send('/api/pay')).ok) location = '/thanks'; else say('Declined');`,
  'before the answer': `say('Order placed'); if (!(await send('/api/pay')).ok) say('Declined');`,
};

/**
 * `reach(moment)` is awaited as each request arrives, and called again once a write has been answered.
 * `answers` has what became of each write: `accepted`, `declined`, or `unheard` if the browser had hung up.
 */
export async function openShop(t, { till = 'in place', declines, isCached, answerMs = 0 } = {}, reach = () => {}) {
  const answers = {};
  const headers = isCached ? { 'cache-control': 'no-cache' } : {};
  const read = (name, body) => async (visit) => {
    await reach(`${name} page`);
    return { body: body(visit), headers };
  };
  const write = (path, reply) => ({
    [path]: async ({ request: { socket } }) => {
      answers[path] = 'unheard';
      await Promise.all([reach(`${path} sent`), sleep(answerMs)]);
      if (socket.readable) answers[path] = reply.status >= 400 ? 'declined' : 'accepted';
      reach(`${path} answered`);
      return reply;
    },
  });
  const shop = await site(t, {
    '/': read('first', ({ ledger }) => catalogue(ledger.length > 0)),
    '/details': read('delivery', () => DETAILS),
    '/pay': read('payment', () =>
      page('<h1>Payment</h1><button>Pay $64.00</button>', `$('button').onclick = async () => { ${TILLS[till]} };`),
    ),
    '/thanks': read('last', () => page('<h1>Order placed</h1>')),
    ...write('/api/cart', { status: 200 }),
    ...write('/api/address', { status: 303, headers: { location: '/pay' } }),
    ...write('/api/pay', { status: declines ? 402 : 200 }),
  });
  return Object.assign(shop, { answers, declines });
}
