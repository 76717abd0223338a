// What selects and autocompletes offer.
import { fillAndSave, saved } from '../apps.mjs';

export const CITIES = ['Porto Alegre', 'Portsmouth', 'Porto', 'Lisbon', 'Lille', 'Graz', 'Ghent'];
export const FEW_CITIES = ['Porto Alegre', 'Porto', 'Graz', 'Ghent'];
export const CITY_LINES = FEW_CITIES.map((city) => `<div>${city}</div>`).join('');
export const HOME = { task: fillAndSave({ 'Home city': 'Porto' }), effects: saved({ home: 'Porto' }) };
export const matching = (rows, key, text) =>
  rows.filter((row) => row[key].toLowerCase().includes((text ?? '').toLowerCase()));
export const numbered = (key, names) => names.map((name, index) => ({ id: index + 1, [key]: name }));
export const CITIES_JSON = JSON.stringify(CITIES);
