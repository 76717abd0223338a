import { html, options } from '../html.mjs';
import { assets, page } from '../server.mjs';
import { AMENITIES, COUNTRIES, ROOMS } from './data.mjs';

const count = (number, thing) => `${number} ${thing}${number === 1 ? '' : 's'}`;
const tags = ({ amenities }) => html`<p>${amenities.map((name) => html`<span class="tag">${name}</span> `)}</p>`;

const view = (seed) => html`
  <svg class="view" style="--hue: ${(seed * 47) % 360}" viewBox="0 0 120 70" preserveAspectRatio="xMidYMax slice" aria-hidden="true">
    <circle cx="${20 + (seed % 80)}" cy="24" r="8"/>
    <path opacity=".35" d="M0 48q30-20 60-4t60-8v34H0z"/>
    <path d="M0 70V58h14V46l9-7 9 7v8h10V38h20v14h8V42l6-12 6 12v14h12v-8h16v12h10v10z"/>
  </svg>`;

function layout(title, content, status) {
  const body = html`
    ${assets('hotels', 'search.js')}
    <header class="bar"><a class="logo" href="/hotels/">Wayside</a><span>Small hotels, well chosen</span></header>
    <main class="page">${content}</main>
    <dialog aria-labelledby="privacy">
      <form method="dialog">
        <h2 id="privacy">Your privacy</h2>
        <p>We and our partners would like to use cookies to personalise offers and measure visits.</p>
        <div class="row"><button class="push" value="no">Reject all</button><button class="primary" value="yes">Accept all</button></div>
      </form>
    </dialog>`;
  return page(`${title} · Wayside`, body, status);
}

const dates = ({ from, to, guests }) => html`
  <label>Check-in <input type="date" name="from" value="${from}"></label>
  <label>Check-out <input type="date" name="to" value="${to}"></label>
  <label>Guests <input type="number" name="guests" value="${guests}" min="1" max="6"></label>`;

const warning = (stay) =>
  stay.isImpossible && html`<p role="alert">Choose a check-out that is after your check-in.</p>`;

const searchForm = (stay) => html`
  <form class="card fields" id="search" action="/hotels/search" role="search">
    <div class="grow destination">
      <label>Destination
        <input name="where" value="${stay.where}" placeholder="City or hotel" autocomplete="off"
          role="combobox" aria-autocomplete="list" aria-expanded="false" aria-controls="places">
      </label>
      <ul id="places" role="listbox" aria-label="Places" hidden></ul>
    </div>
    ${dates(stay)}
    <button class="primary">Search</button>
  </form>
  ${warning(stay)}`;

export function home(stay, places) {
  const tile = (place) => html`
    <li class="card">${view(place.length * 11)}<a href="/hotels/search?${new URLSearchParams({ where: place })}">Stays in ${place.split(',')[0]}</a></li>`;
  const content = html`
    <h1 class="welcome">Where will you wake up next?</h1>
    ${searchForm(stay)}
    <h2>Loved this spring</h2>
    <ul class="places">${places.map(tile)}</ul>`;
  return layout('Find a hotel', content);
}

export function results(stay, hotels) {
  const card = (hotel) => html`
    <li class="card result">
      ${view(hotel.rate)}
      <div class="grow">
        <h2><a href="/hotels/stays/${hotel.id}?${stay.query}">${hotel.name}</a></h2>
        <p class="muted">${hotel.city} · rated ${hotel.score.toFixed(1)}</p>
        ${tags(hotel)}
      </div>
      <dl class="price"><dt>${stay.nights ? 'Total' : 'Per night'}</dt><dd>€${stay.price(hotel)}</dd></dl>
    </li>`;
  const cheapest = hotels.toSorted((one, other) => one.rate - other.rate)[0];
  return html`
    <div class="row">
      <h1 class="grow">${count(hotels.length, 'hotel')} found</h1>
      ${cheapest && html`<p>Best value: <b>${cheapest.name}</b></p>`}
    </div>
    <ul>${hotels.map(card)}</ul>`;
}

export function search(stay, { hotels, wanted, order, orders }) {
  const filter = (name) => html`
    <label class="choice"><input type="checkbox" form="search" name="${name}" ${wanted.includes(name) && 'checked'}> ${name}</label>`;
  const content = html`
    ${searchForm(stay)}
    <div class="columns">
      <aside class="card" id="filters">
        <fieldset><legend>Must have</legend>${AMENITIES.map(filter)}</fieldset>
        <label>Sort by <select form="search" name="order">${options(orders, order)}</select></label>
      </aside>
      <section id="results" aria-live="polite">${results(stay, hotels)}</section>
    </div>`;
  return layout(stay.where || 'All hotels', content);
}

export function hotel(stay, place) {
  const offer = ([room, extra]) => html`
    <tr>
      <th scope="row">${room}</th><td>€${stay.price(place, extra)}</td>
      <td>${stay.nights ? html`<a class="button" href="/hotels/stays/${place.id}/book?${stay.query}&amp;${new URLSearchParams({ room })}">Reserve</a>` : 'Choose your dates'}</td>
    </tr>`;
  const content = html`
    <article class="card result">
      ${view(place.rate)}
      <div><h1>${place.name}</h1><p class="muted">${place.city}, ${COUNTRIES[place.city]}</p>${tags(place)}</div>
    </article>
    <section class="card">
      <h2>Rooms</h2>
      <form class="fields">${dates(stay)}<button>Update prices</button></form>
      ${warning(stay)}
      <table>
        <thead><tr><th>Room</th><th>Price for ${count(stay.nights || 1, 'night')}</th><td></td></tr></thead>
        <tbody>${Object.entries(ROOMS).map(offer)}</tbody>
      </table>
    </section>
    <details class="card">
      <summary>House rules</summary>
      <dl><dt>Arrival from</dt><dd>${place.opens}</dd><dt>Departure by</dt><dd>11:00</dd><dt>Smoking</dt><dd>Not indoors</dd></dl>
    </details>`;
  return layout(place.name, content);
}

const summary = ({ hotel, room, stay, total }) => html`
  <dl>
    <dt>Hotel</dt><dd>${hotel.name}</dd>
    <dt>Room</dt><dd>${room}, ${count(stay.guests, 'guest')}</dd>
    <dt>Dates</dt><dd>${stay.from} to ${stay.to}</dd>
    <dt>Total</dt><dd>€${total}, due at the hotel</dd>
  </dl>`;

export function booking(offer, { name, email } = {}, problem = '') {
  const content = html`
    <form class="card page narrow" method="post">
      <h1>Your details</h1>
      ${summary(offer)}
      <p role="alert">${problem}</p>
      <label>Full name <input name="name" value="${name}" autocomplete="name" required></label>
      <label>Email <input type="email" name="email" value="${email}" autocomplete="email" required></label>
      <label class="choice"><input type="checkbox" name="terms" required> I agree to the booking conditions</label>
      <button class="primary">Confirm booking</button>
    </form>`;
  return layout('Your details', content, problem ? 422 : 200);
}

export function confirmation(booked) {
  const content = html`
    <section class="card page narrow">
      <p class="notice">Your booking is confirmed, ${booked.name}.</p>
      <h1>Booking ${booked.reference}</h1>
      ${summary(booked)}
    </section>`;
  return layout('Booking confirmed', content);
}
