// Larch & Linen: forms rendered by the server, a session cookie and a consent banner.
import { randomUUID } from 'node:crypto';
import { found, mentions, redirect } from '../server.mjs';
import { COUNTRIES, CUSTOMERS, DELIVERY, PASSWORD, PRODUCTS } from './data.mjs';
import * as pages from './pages.mjs';

const FIRST_ORDER = 1042;
const productOf = (id) => found(PRODUCTS.find((product) => product.id === id));
const totalOf = (cart) => cart.reduce((sum, { product, quantity }) => sum + product.price * quantity, 0);

/** What every page knows of its visitor. */
function visit({ state, cookies }) {
  const customer = state.sessions.get(cookies.session);
  return { customer, cart: state.cart, total: totalOf(state.cart), hasChosenCookies: 'consent' in cookies };
}

const signedIn = (next, handle) => (request) =>
  visit(request).customer ? handle(request) : redirect(`/shop/sign-in?next=${next}`);

function signIn(request) {
  const { state, record, body, query } = request;
  const customer = CUSTOMERS.find(({ email }) => email === body.email?.toLowerCase());
  if (!customer || body.password !== PASSWORD) {
    return pages.signIn(visit(request), body.email, 'That email and password do not match.');
  }
  const session = randomUUID();
  state.sessions.set(session, customer);
  record('sign in', { email: customer.email });
  const cookie = `session=${session}; Path=/shop; HttpOnly; SameSite=Lax`;
  return redirect(query.next === 'checkout' ? '/shop/checkout' : '/shop/account', { 'set-cookie': cookie });
}

function addToCart({ state, record, body }) {
  const product = productOf(body.product);
  const quantity = Math.max(1, Number.parseInt(body.quantity, 10) || 1);
  const line = state.cart.find((line) => line.product === product);
  if (line) line.quantity += quantity;
  else state.cart.push({ product, quantity });
  record('add to cart', { item: product.name, quantity });
  return redirect(`/shop/cart?added=${product.id}`);
}

function removeFromCart({ state, record, id }) {
  record('remove from cart', { item: productOf(id).name });
  state.cart = state.cart.filter(({ product }) => product.id !== id);
  return redirect('/shop/cart');
}

function placeOrder(request) {
  const { state, record, body } = request;
  const { customer, cart, total } = visit(request);
  const { street, city, country, delivery } = body;
  if (!cart.length) return redirect('/shop/cart');
  if (!street || !city || !COUNTRIES.includes(country) || !Object.hasOwn(DELIVERY, delivery)) {
    return pages.checkout(visit(request), body, 'Please complete your address and choose a delivery.');
  }
  const address = { street, city, country, delivery };
  const number = FIRST_ORDER + state.orders.length;
  state.orders.push({ number, customer, cart, total: total + DELIVERY[delivery], ...address });
  state.cart = [];
  record('order', { items: cart.map(({ product }) => product.name), ...address });
  if (body.newsletter) record('subscribe', { email: customer.email });
  return redirect(`/shop/orders/${number}`);
}

const ordersOf = (request) => request.state.orders.filter(({ customer }) => customer === visit(request).customer);

export default {
  name: 'shop',
  seed: () => ({ sessions: new Map(), cart: [], orders: [] }),
  routes: {
    'GET /': (request) => {
      const products = PRODUCTS.filter(({ name }) => mentions(name, request.query.q));
      return pages.catalogue(visit(request), products, request.query.q);
    },
    'GET /products/:id': (request) => pages.product(visit(request), productOf(request.id)),
    'GET /cart': (request) => pages.cart(visit(request), request.query.added),
    'POST /cart': addToCart,
    'POST /cart/:id/remove': removeFromCart,
    'GET /sign-in': (request) => pages.signIn(visit(request)),
    'POST /sign-in': signIn,
    'GET /account': signedIn('account', (request) => pages.account(visit(request), ordersOf(request))),
    'GET /checkout': signedIn('checkout', (request) => pages.checkout(visit(request))),
    'POST /checkout': signedIn('checkout', placeOrder),
    'GET /orders/:id': signedIn('account', (request) =>
      pages.order(visit(request), found(ordersOf(request).find(({ number }) => number === Number(request.id)))),
    ),
  },
};
