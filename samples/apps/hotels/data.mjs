import { slug } from '../server.mjs';

export const COUNTRIES = { Porto: 'Portugal', Portsmouth: 'England', Lisbon: 'Portugal', Ghent: 'Belgium' };
export const AMENITIES = ['Breakfast', 'Pool', 'Parking', 'Pets welcome'];
/** What each room adds to the price of a night. */
export const ROOMS = { 'Double room': 0, 'Terrace room': 30, Suite: 75 };
export const EXTRA_GUEST = 20;

export const HOTELS = [
  ['Casa do Rio', 'Porto', 118, 9.1, '15:00', ['Breakfast']],
  ['The Tile House', 'Porto', 142, 8.8, '14:00', ['Breakfast', 'Pool']],
  ['Ribeira Rooms', 'Porto', 76, 8.0, '16:00', ['Pets welcome']],
  ['Quinta das Oliveiras', 'Porto', 129, 8.6, '13:30', ['Pool', 'Parking']],
  ['Miradouro Palace', 'Lisbon', 210, 9.4, '15:30', ['Breakfast', 'Pool', 'Parking']],
  ['Alfama Courtyard', 'Lisbon', 104, 8.7, '14:30', ['Breakfast']],
  ['Tram Stop Inn', 'Lisbon', 88, 7.9, '17:00', ['Pets welcome']],
  ['Jardim Azul', 'Lisbon', 156, 9.0, '12:00', ['Parking', 'Pets welcome']],
  ['The Old Granary', 'Ghent', 133, 9.2, '15:00', ['Breakfast', 'Parking']],
  ['Canal Loft', 'Ghent', 97, 8.4, '16:30', ['Pets welcome']],
  ['Harbour Lights', 'Portsmouth', 92, 8.2, '14:00', ['Breakfast', 'Parking']],
].map(([name, city, rate, score, opens, amenities]) => ({ id: slug(name), name, city, rate, score, opens, amenities }));
