// Wayside: a search form with suggestions, filters that fetch their results, a modal consent dialog and a booking form.
import { found, isDate, isEmail, json, mentions, redirect } from '../server.mjs';
import { AMENITIES, COUNTRIES, EXTRA_GUEST, HOTELS, ROOMS } from './data.mjs';
import * as pages from './pages.mjs';

const DAY_MS = 24 * 60 * 60 * 1000;
const ORDERS = {
  'Guest rating': (one, other) => other.score - one.score,
  'Lowest price': (one, other) => one.rate - other.rate,
};
const hotelOf = (id) => found(HOTELS.find((hotel) => hotel.id === id));

/** With no dates, or impossible ones, `nights` is 0. */
function stayOf({ where = '', from = '', to = '', guests }) {
  const nights = isDate(from) && isDate(to) ? Math.max(0, (Date.parse(to) - Date.parse(from)) / DAY_MS) : 0;
  const party = Math.max(1, Number.parseInt(guests, 10) || 2);
  const price = ({ rate }, extra = 0) => (nights || 1) * (rate + extra + EXTRA_GUEST * Math.max(0, party - 2));
  const query = new URLSearchParams({ from, to, guests: party });
  return { where, from, to, guests: party, nights, price, query, isImpossible: Boolean(from || to) && !nights };
}

function search(query) {
  const wanted = AMENITIES.filter((amenity) => amenity in query);
  const isThere = ({ name, city }) => mentions(`${name}, ${city}, ${COUNTRIES[city]}`, query.where);
  const hotels = HOTELS.filter((hotel) => isThere(hotel) && wanted.every((it) => hotel.amenities.includes(it)));
  const order = Object.hasOwn(ORDERS, query.order) ? query.order : 'Guest rating';
  return { hotels: hotels.sort(ORDERS[order]), wanted, order, orders: Object.keys(ORDERS) };
}

function offerOf({ id, query }) {
  const room = found(Object.keys(ROOMS).find((name) => name === query.room));
  const [hotel, stay] = [hotelOf(id), stayOf(query)];
  return { hotel, room, stay, total: stay.price(hotel, ROOMS[room]) };
}

function book(request) {
  const { state, record, body } = request;
  const offer = offerOf(request);
  const { from, to, guests, nights } = offer.stay;
  if (!nights || !body.name || !isEmail(body.email) || !body.terms) {
    return pages.booking(offer, body, 'We need your dates, your name, your email and your agreement.');
  }
  const reference = `WS${7301 + state.bookings.size}`;
  state.bookings.set(reference, { ...offer, name: body.name, reference });
  record('book', { hotel: offer.hotel.name, room: offer.room, from, to, guests, name: body.name, email: body.email });
  return redirect(`/hotels/bookings/${reference}`);
}

const PLACES = Object.entries(COUNTRIES).map((place) => place.join(', '));

export default {
  name: 'hotels',
  seed: () => ({ bookings: new Map() }),
  routes: {
    'GET /': () => pages.home(stayOf({}), PLACES),
    'GET /api/places': ({ query }) => json(PLACES.filter((place) => mentions(place, query.q))),
    'GET /api/results': ({ query }) => json(String(pages.results(stayOf(query), search(query).hotels))),
    'GET /search': ({ query }) => pages.search(stayOf(query), search(query)),
    'GET /stays/:id': ({ id, query }) => pages.hotel(stayOf(query), hotelOf(id)),
    'GET /stays/:id/book': (request) => pages.booking(offerOf(request)),
    'POST /stays/:id/book': book,
    'GET /bookings/:id': ({ state, id }) => pages.confirmation(found(state.bookings.get(id))),
  },
};
