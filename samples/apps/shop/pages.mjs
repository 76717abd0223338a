import { html, icon, options } from '../html.mjs';
import { assets, page } from '../server.mjs';
import { COUNTRIES, DELIVERY } from './data.mjs';

const euros = (amount) => `€${amount.toFixed(2)}`;
const picture = ({ hue, shape }) => html`<div class="picture" style="--hue: ${hue}">${icon(shape)}</div>`;

const CONSENT = html`
  <aside class="consent row" aria-label="Cookies">
    <p class="grow">We use cookies to keep your cart and, if you agree, to learn which pages are useful.</p>
    <button type="button" value="necessary">Only necessary cookies</button>
    <button type="button" value="all" class="primary">Accept all</button>
  </aside>`;

function layout({ customer, cart, hasChosenCookies }, title, content, status) {
  const body = html`
    ${assets('shop', 'consent.js')}
    <header class="bar">
      <a class="logo" href="/shop/">Larch &amp; Linen</a>
      <form class="row push" action="/shop/" role="search">
        <input type="search" name="q" placeholder="Search the shop" aria-label="Search the shop">
        <button>Search</button>
      </form>
      ${customer ? html`<a href="/shop/account">Your account</a>` : html`<a href="/shop/sign-in">Sign in</a>`}
      <a href="/shop/cart">Cart (${cart.reduce((sum, { quantity }) => sum + quantity, 0)})</a>
    </header>
    <main class="page">${content}</main>
    ${!hasChosenCookies && CONSENT}`;
  return page(`${title} · Larch & Linen`, body, status);
}

const tile = (item) => html`
  <li class="card">
    ${picture(item)}
    <h2><a href="/shop/products/${item.id}">${item.name}</a></h2>
    <form class="row" method="post" action="/shop/cart">
      <span class="grow">${euros(item.price)}</span>
      <button name="product" value="${item.id}">Add to cart</button>
    </form>
  </li>`;

export function catalogue(visit, products, query) {
  const content = html`
    <h1>${query ? `Results for “${query}”` : 'Good things for every day'}</h1>
    <p class="muted">${products.length ? 'Made in small workshops, and made to last.' : 'Nothing matches.'}</p>
    <ul class="products">${products.map(tile)}</ul>`;
  return layout(visit, 'Homeware', content);
}

export function product(visit, item) {
  const content = html`
    <article class="card halves">
      ${picture(item)}
      <form method="post" action="/shop/cart">
        <h1>${item.name}</h1>
        <p>${item.about}</p>
        <dl><dt>Price</dt><dd>${euros(item.price)}</dd><dt>Dispatch</dt><dd>Within two days</dd></dl>
        <label>Quantity <input type="number" name="quantity" value="1" min="1" max="20"></label>
        <button class="primary" name="product" value="${item.id}">Add to cart</button>
      </form>
    </article>`;
  return layout(visit, item.name, content);
}

const cartLine = ({ product, quantity }) => html`
  <tr>
    <td>${product.name}</td><td>${quantity}</td><td>${euros(product.price * quantity)}</td>
    <td><form method="post" action="/shop/cart/${product.id}/remove"><button class="quiet">Remove</button></form></td>
  </tr>`;

export function cart(visit, addedId) {
  const added = visit.cart.find(({ product }) => product.id === addedId);
  const lines = html`
    <table>
      <thead><tr><th>Item</th><th>Quantity</th><th>Price</th><td></td></tr></thead>
      <tbody>${visit.cart.map(cartLine)}</tbody>
    </table>
    <dl><dt>Subtotal</dt><dd>${euros(visit.total)}</dd></dl>
    <a class="button primary" href="/shop/checkout">Go to checkout</a>`;
  const content = html`
    ${added && html`<p class="notice" role="status">${added.product.name} was added to your cart.</p>`}
    <section class="card"><h1>Your cart</h1>${visit.cart.length ? lines : html`<p>Your cart is empty.</p>`}</section>
    <a href="/shop/">Continue shopping</a>`;
  return layout(visit, 'Your cart', content);
}

export function signIn(visit, email, problem) {
  const content = html`
    <form class="card page narrow" method="post">
      <h1>Sign in</h1>
      <p role="alert">${problem}</p>
      <label>Email <input type="email" name="email" value="${email}" autocomplete="username" required></label>
      <label>Password <input type="password" name="password" autocomplete="current-password" required></label>
      <button class="primary">Continue</button>
    </form>`;
  return layout(visit, 'Sign in', content, problem && 422);
}

export function account(visit, orders) {
  const line = ({ number, total }) =>
    html`<p><a href="/shop/orders/${number}">Order ${number}</a>, ${euros(total)}</p>`;
  const content = html`
    <h1>Welcome back, ${visit.customer.name}</h1>
    <p class="muted">Signed in as ${visit.customer.email}</p>
    <section class="card"><h2>Your orders</h2>${orders.length ? orders.map(line) : 'You have no orders yet.'}</section>`;
  return layout(visit, 'Your account', content);
}

export function checkout(visit, { street, city, country, delivery = 'Standard' } = {}, problem = '') {
  const way = ([name, price]) => html`
    <label class="choice">
      <input type="radio" name="delivery" value="${name}" ${name === delivery && 'checked'}> ${name} (${euros(price)})
    </label>`;
  const content = html`
    <h1>Checkout</h1>
    <div class="halves">
      <form class="card" method="post">
        <p role="alert">${problem}</p>
        <label>Street address <input name="street" value="${street}" autocomplete="street-address" required></label>
        <label>City <input name="city" value="${city}" autocomplete="address-level2" required></label>
        <label>Country
          <select name="country" required><option value="">Choose a country</option>${options(COUNTRIES, country)}</select>
        </label>
        <fieldset><legend>Delivery</legend>${Object.entries(DELIVERY).map(way)}</fieldset>
        <label class="choice"><input type="checkbox" name="newsletter"> Send me the monthly letter</label>
        <p class="muted">We will charge your saved card, ending in 4242.</p>
        <button class="primary">Place order</button>
      </form>
      <aside class="card">
        <h2>Summary</h2>
        ${visit.cart.map(({ product, quantity }) => html`<p>${quantity} × ${product.name}</p>`)}
        <dl><dt>Subtotal</dt><dd>${euros(visit.total)}</dd></dl>
      </aside>
    </div>`;
  return layout(visit, 'Checkout', content, problem ? 422 : 200);
}

export function order(visit, { number, cart, total, street, city, country, delivery }) {
  const content = html`
    <p class="notice">Thank you. Your order is placed.</p>
    <section class="card">
      <h1>Order ${number}</h1>
      <dl>
        <dt>Items</dt><dd>${cart.map(({ product, quantity }) => `${quantity} × ${product.name}`).join('; ')}</dd>
        <dt>Address</dt><dd>${street}, ${city}, ${country}</dd>
        <dt>Delivery</dt><dd>${delivery}</dd>
        <dt>Total</dt><dd>${euros(total)}</dd>
      </dl>
    </section>`;
  return layout(visit, `Order ${number}`, content);
}
