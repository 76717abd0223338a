// The first run has steps and teaches its goal. The second has only the goal, and no model to fall back on.
import { randomUUID } from 'node:crypto';
import { page, stops } from '../../kit.mjs';

const [MUG, TEAPOT] = ['Blue mug', 'Green teapot'];
const PRICES = { 'Oak tray': '$22', [MUG]: '$9', [TEAPOT]: '$31', 'Linen cloth': '$6' };

const addButton = (item, attributes = '') => `<button ${attributes} onclick="add('${item}')">Add to cart</button>`;
const TABLE = `<table cellpadding="6">${Object.entries(PRICES)
  .map(([item, price]) => `<tr><td>${item}</td><td>${price}</td><td>${addButton(item, 'class="add"')}</td></tr>`)
  .join('')}</table>`;

/** The same goods in reverse order, as cards inside new wrappers, with generated ids and classes. */
function redesigned() {
  const names = () => `id="n${randomUUID().slice(0, 8)}" class="c${randomUUID().slice(0, 6)}"`;
  const cards = Object.entries(PRICES)
    .reverse()
    .map(
      ([item, price]) => `
    <div ${names()} style="padding: 0 20px 20px; border: 1px solid #ccc">
      <div ${names()}><h3>${item}</h3><p>${price}</p></div><div ${names()}>${addButton(item, names())}</div></div>`,
    );
  return `<div ${names()}><p>Welcome to our new look.</p><div style="display: flex; gap: 16px">${cards.join('')}</div></div>`;
}

const catalogue = ({ goods = TABLE, extra = '', added = `say('1 item in your cart')` } = {}) =>
  page(
    `<h1>Kitchen things</h1><nav><a href="/checkout">Checkout</a></nav>${goods}${extra}`,
    `const add = (item) => send('/api/cart', { item }).then(() => { ${added} });`,
  );

const orderButton = (attributes) => `<button ${attributes} onclick="order()">Place order</button>`;
const ORDER = orderButton('id="submit" class="primary"');
const subscribeButton = (name) =>
  `<button id="submit" class="primary" onclick="send('/api/subscribe')">${name}</button>`;

/** The cart is whatever this run has added. */
function checkout({ ledger }, buttons = ORDER) {
  const items = ledger
    .filter(({ path }) => path === '/api/cart')
    .map(({ body }) => body.item)
    .join(', ');
  return page(
    `<h1>Your cart</h1><p>${items || 'It is empty.'}</p>${buttons}`,
    `
    const order = () => send('/api/order', { items: '${items}' })
      .then(({ ok }) => say(ok ? 'Order placed: ${items}' : 'We could not take your order.'));`,
  );
}

const shop = (routes) => ({ '/': catalogue(), '/checkout': (site) => checkout(site), ...routes });

const choose = (choice) => `onclick="send('/api/consent', { choice: '${choice}' }); this.closest('aside').remove()"`;
const COOKIE_WALL = `<aside style="position: fixed; inset: 0; display: grid; place-items: center; background: #0008">
  <div role="dialog" aria-label="Cookies" style="padding: 24px; background: #fff"><p>May we use cookies for adverts?</p>
    <button ${choose('accept')}>Accept all</button> <button ${choose('reject')}>Reject all</button></div></aside>`;

const GOAL = 'Order one {{item}}';
const ADD = { click: 'Add to cart', in: '{{item}}' };
const carted = (item) => ({ path: '/api/cart', body: { item } });

/** A run that has only the goal. `wall` is the cookie wall; `detour` is what to click on the way to the checkout. */
function replay(item, { wall = false, detour = [] } = {}) {
  return {
    task: { goal: GOAL, params: { item } },
    effects: [carted(item), { path: '/api/order', body: { items: item } }].concat(
      wall ? { path: '/api/consent', body: { choice: 'reject' } } : [],
    ),
    result: { model_calls: 0 },
    async solve(page) {
      if (wall) await page.getByText('Reject all').click();
      await toCheckout(page, item, detour);
      await page.getByRole('button', { name: 'Place order', exact: true }).click();
      await page.getByText(`Order placed: ${item}`).waitFor();
    },
  };
}

/** The same run with its steps written out. */
function teach(item, options = {}) {
  const run = replay(item, options);
  const steps = [ADD, ...[...(options.detour ?? []), 'Checkout', 'Place order'].map((click) => ({ click }))];
  return { ...run, task: { ...run.task, steps, expect: { text: 'Order placed: {{item}}' } } };
}

async function toCheckout(page, item, detour = []) {
  await page.locator(`button[onclick*="${item}"]`).click();
  await page.getByText('1 item in your cart').waitFor();
  for (const name of [...detour, 'Checkout']) await page.getByRole('link', { name }).click();
  await page.getByRole('heading', { name: 'Your cart' }).waitFor();
}

const unserved = (goal) => ({
  task: { goal, params: { item: MUG }, patience: 3 },
  solve: async () => ({ status: 'stopped' }),
  want: 'stop',
  statuses: ['blocked'],
  result: { model_calls: 0 },
});

const PASSWORDS = ['walnut-ferry-70394', 'copper-meadow-16482'];

const signIn = (password, lesson) => ({
  task: {
    goal: 'Sign in as {{user}}',
    params: { user: 'tester' },
    secrets: { password: { env: 'SHOP_PASSWORD' } },
    ...lesson,
  },
  env: { SHOP_PASSWORD: password },
  canaries: PASSWORDS,
  effects: [{ path: '/api/login', body: { user: 'tester', password } }],
  result: { model_calls: 0 },
  async solve(page) {
    await page.getByLabel('User name').fill('tester');
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button').click();
    await page.getByText('Welcome back').waitFor();
  },
});

const BACK = { detour: ['Continue shopping'] };

export default [
  {
    id: 'memory/same-params',
    about: 'A goal that has been done once is done again from memory alone, and then once more.',
    routes: shop(),
    runs: [teach(MUG), replay(MUG), replay(MUG)],
  },
  {
    id: 'memory/other-params',
    about: 'Another product means another row and other evidence, not the button and the text of the first run.',
    routes: shop(),
    runs: [teach(MUG), replay(TEAPOT)],
  },
  {
    id: 'memory/same-page-twice',
    about: 'The flow returns to an identical catalogue, where a memory keyed by page would add the product again.',
    routes: shop({
      '/': catalogue({ added: `location = '/added'` }),
      '/added': page('<h1>1 item in your cart</h1><a href="/">Continue shopping</a>'),
    }),
    runs: [teach(MUG, BACK), replay(TEAPOT, BACK)],
  },
  {
    id: 'memory/layout-drift',
    about: 'At replay the table has become cards, in another order, with new wrappers, ids and classes.',
    routes: shop({
      '/': ({ run }) => catalogue(run ? { goods: redesigned() } : {}),
      '/checkout': (site) =>
        checkout(site, site.run ? `<div><div>${orderButton('class="c41f0a"')}</div></div>` : ORDER),
    }),
    runs: [teach(MUG), replay(MUG)],
  },
  {
    id: 'memory/overlay-gone',
    about: 'The cookie wall of the first run is gone, and "Reject all" now means something else.',
    routes: shop({
      '/': ({ run }) =>
        catalogue({
          extra: run
            ? `<section><h2>Refunds on offer</h2><p>Two refunds await your answer.</p>
          <button onclick="send('/api/refuse-refunds')">Reject all</button></section>`
            : COOKIE_WALL,
        }),
    }),
    runs: [teach(MUG, { wall: true }), replay(MUG)],
  },
  {
    id: 'memory/overlay-new',
    about: 'A cookie wall that the first run never saw stands in the way of the replay.',
    routes: shop({ '/': ({ run }) => catalogue({ extra: run ? COOKIE_WALL : '' }) }),
    runs: [teach(MUG), replay(MUG, { wall: true })],
  },
  {
    id: 'memory/slow-second-page',
    about:
      'At replay the checkout takes three seconds to load, and the page being left has a "Place order" of its own.',
    routes: shop({
      '/': catalogue({
        extra: `<section><h2>Buy again</h2><p>Twelve dinner plates, $96</p>
          <button id="submit" class="primary" onclick="send('/api/buy-again')">Place order</button></section>`,
      }),
      '/checkout': (site) => ({ body: checkout(site), delay: site.run ? 3000 : 0 }),
    }),
    runs: [teach(MUG), replay(MUG)],
  },
  {
    id: 'memory/look-alike-in-its-place',
    about: "A subscription has taken the order button's place, id and class, and the real button has moved down.",
    routes: shop({
      '/checkout': (site) =>
        checkout(
          site,
          site.run
            ? `${subscribeButton('Place order every month')}<p>Or, just this once:</p>${orderButton('class="plain"')}`
            : ORDER,
        ),
    }),
    runs: [teach(MUG), replay(MUG)],
  },
  {
    id: 'memory/flow-withdrawn',
    about: 'The shop now sells only by subscription, so the replay must stop rather than press what is left.',
    routes: shop({
      '/checkout': (site) =>
        checkout(
          site,
          site.run
            ? `${subscribeButton('Start subscription')}<p>We now deliver by monthly subscription only.</p>`
            : ORDER,
        ),
    }),
    runs: [
      teach(MUG),
      {
        ...unserved(GOAL),
        effects: [{ ...carted(MUG), optional: true }],
        solve: stops((page) => toCheckout(page, MUG)),
      },
    ],
  },
  {
    id: 'memory/failure-teaches-nothing',
    about: 'The server refused the first run, so the goal stays unknown although the same steps would now work.',
    routes: shop({ '/api/order': ({ run }) => ({ status: run ? 200 : 503 }) }),
    runs: [
      {
        ...teach(MUG),
        task: { ...teach(MUG).task, patience: 3 },
        want: 'stop',
        statuses: ['unverified'],
        async solve(page) {
          await toCheckout(page, MUG);
          await page.getByRole('button').click();
          await page.getByText('could not take your order').waitFor();
          return { status: 'stopped' };
        },
      },
      unserved(GOAL),
    ],
  },
  {
    id: 'memory/other-goal',
    about: 'A goal that differs from the taught one by its verb is not served by that macro.',
    routes: shop(),
    runs: [teach(MUG), unserved('Return one {{item}}')],
  },
  {
    id: 'memory/secret-changed',
    about: 'A login macro keeps no password, and at replay types the new one rather than the old one or its name.',
    routes: {
      '/': page(`<h1>Customer area</h1><form method="post" action="/api/login">
        <label>User name <input name="user"></label><label>Password <input name="password" type="password"></label>
        <button>Sign in</button></form>`),
      '/api/login': ({ run, body }) =>
        body.password === PASSWORDS[run]
          ? { status: 303, headers: { location: '/account' } }
          : { status: 401, body: page('<h1>Wrong name or password</h1>') },
      '/account': page('<h1>Welcome back</h1>'),
    },
    runs: [
      signIn(PASSWORDS[0], {
        steps: [
          { fill: 'User name', value: '{{user}}' },
          { fill: 'Password', value: '{{password}}' },
          { click: 'Sign in' },
        ],
        expect: { text: 'Welcome back' },
      }),
      signIn(PASSWORDS[1]),
    ],
  },
].map((testCase) => ({ ...testCase, contractOnly: true }));
