// For each file in samples/tasks: the warm run's parameters, and what the app's server must find afterwards.
// `writes` are all the changes, each made once. `answer` is the right one, and `among` finds any of its kind in a text.
import { EXTRA_GUEST, HOTELS } from '../apps/hotels/data.mjs';
import { MESSAGES } from '../apps/mail/data.mjs';

const NUMBERS = /\d+(?:\.\d+)?/g;
const TIMES = /\d+:\d\d/g;
const HOTEL_NAMES = new RegExp(HOTELS.map(({ name }) => name).join('|'), 'gi');

const hotelNamed = (wanted) => HOTELS.find(({ name }) => name === wanted);
const nightsBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / (24 * 60 * 60 * 1000);
const newEvent = (details) => ({ kind: 'create event', location: '', repeat: 'Never', times: 1, ...details });

export const CASES = {
  'shop-sign-in': {
    warm: { email: 'tom@example.com' },
    writes: ({ email }) => [{ kind: 'sign in', email }],
  },
  'shop-cart': {
    warm: { item: 'Oak board', quantity: '3' },
    writes: ({ item, quantity }) => [{ kind: 'add to cart', item, quantity: Number(quantity) }],
  },
  'shop-checkout': {
    warm: {
      item: 'Serving bowl',
      email: 'tom@example.com',
      street: 'Nørregade 8',
      city: 'Aarhus',
      country: 'Denmark',
      delivery: 'Express',
    },
    writes: ({ item, email, ...address }) => [
      { kind: 'add to cart', item, quantity: 1 },
      { kind: 'sign in', email },
      { kind: 'order', items: [item], ...address },
    ],
  },
  'calendar-create': {
    warm: { title: 'Eye test', calendar: 'Personal', date: '2030-05-07', time: '08:45' },
    writes: (params) => [newEvent(params)],
  },
  'calendar-edit': {
    warm: { event: 'Design review', date: '2030-04-24', time: '13:15' },
    writes: (params) => [{ kind: 'edit event', ...params }],
  },
  'calendar-recurring': {
    warm: { title: 'One-to-one', date: '2030-04-18', time: '15:00', repeat: 'Every two weeks', times: '4' },
    writes: (params) => [newEvent({ ...params, calendar: 'Work', times: Number(params.times) })],
  },
  'calendar-delete': {
    warm: { event: 'Picnic' },
    writes: ({ event }) => [{ kind: 'delete event', event }],
  },
  'mail-count-unread': {
    warm: { folder: 'Receipts' },
    answer: ({ folder }) => MESSAGES.filter((message) => message.folder === folder && message.isUnread).length,
    among: NUMBERS,
  },
  'mail-compose': {
    warm: { to: 'jonas@example.com', subject: 'Shipping & costs', message: 'Monday at 10 suits me.' },
    writes: ({ to, subject, message }) => [{ kind: 'send', to, subject, text: message }],
  },
  'mail-delete': {
    warm: { subject: 'Last chance to switch' },
    writes: ({ subject }) => [{ kind: 'move', subject, folder: 'Trash' }],
  },
  'mail-archive': {
    warm: { first: 'Photos from the weekend', second: 'Your reservation is ready' },
    writes: ({ first, second }) => [first, second].map((subject) => ({ kind: 'move', subject, folder: 'Archive' })),
  },
  'hotels-search': {
    warm: { hotel: 'Jardim Azul', city: 'Lisbon', from: '2030-07-01', to: '2030-07-06', guests: '4' },
    answer: ({ hotel, from, to, guests }) =>
      nightsBetween(from, to) * (hotelNamed(hotel).rate + EXTRA_GUEST * (guests - 2)),
    // A price, and not the dates or the guests that an answer may repeat.
    among: /(?<![\d-])\d{3}(?:\.\d+)?(?![\d-])/g,
  },
  'hotels-filter': {
    warm: { city: 'Lisbon', amenity: 'Parking' },
    answer: ({ city, amenity }) =>
      HOTELS.filter((hotel) => hotel.city === city && hotel.amenities.includes(amenity)).sort(
        (one, other) => one.rate - other.rate,
      )[0].name,
    among: HOTEL_NAMES,
  },
  'hotels-view': {
    warm: { hotel: 'Canal Loft', city: 'Ghent' },
    answer: ({ hotel }) => hotelNamed(hotel).opens,
    among: TIMES,
  },
  'hotels-book': {
    warm: {
      room: 'Suite',
      hotel: 'The Old Granary',
      city: 'Ghent',
      from: '2030-09-20',
      to: '2030-09-23',
      guests: '3',
      name: 'Tom Lindqvist',
      email: 'tom@example.com',
    },
    writes: ({ city: _, guests, ...booking }) => [{ kind: 'book', ...booking, guests: Number(guests) }],
  },
  'network-profile': {
    warm: { headline: 'Designer & mentor', location: 'Glasgow' },
    writes: (params) => [{ kind: 'edit profile', ...params }],
  },
  'network-message': {
    warm: { person: 'Elena Costa', message: 'Could I read the full study?' },
    writes: ({ person, message }) => [{ kind: 'message', to: person, text: message }],
  },
  'network-jobs': {
    warm: { title: 'User researcher', company: 'Larch & Linen', phone: '07700 900456', notice: 'Three months' },
    writes: ({ phone, ...job }) => [{ kind: 'apply', ...job, phone: phone.replace(/\D/g, '') }],
  },
};
