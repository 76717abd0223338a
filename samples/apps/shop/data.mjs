import { slug } from '../server.mjs';

export const PASSWORD = 'plum-orchard-42';
export const CUSTOMERS = [
  { name: 'Maya Okafor', email: 'maya@example.com' },
  { name: 'Tom Lindqvist', email: 'tom@example.com' },
];
export const DELIVERY = { Standard: 4, Express: 9 };
export const COUNTRIES = ['Denmark', 'France', 'Germany', 'Ireland', 'Netherlands', 'Portugal', 'United Kingdom'];

const SHAPES = {
  mug: 'M6 7h10v10a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2zM16 9h2a2.5 2.5 0 0 1 0 6h-2',
  bowl: 'M3 10h18a9 8 0 0 1-18 0zM9 19h6',
  vase: 'M9 3h6c-2 5 3 7 3 12s-3 6-6 6-6-1-6-6 5-7 3-12z',
  cloth: 'M5 5h14v13H5zM5 13h14M5 15h14M7 18v2M12 18v2M17 18v2',
  lamp: 'M9 3h6l4 9H5zM12 12v8M8 20h8',
  board: 'M10 3h4v5h3v13H7V8h3z',
};

export const PRODUCTS = [
  ['Blue mug', 14, 'mug', 212, 'Stoneware with a speckled glaze. Holds 350 ml.'],
  ['Blue mug, set of four', 48, 'mug', 226, 'Four of our everyday mugs, boxed.'],
  ['Serving bowl', 32, 'bowl', 24, 'Wide and shallow, for salads and fruit.'],
  ['Linen tea towel', 11, 'cloth', 48, 'Washed linen that softens with use.'],
  ['Stem vase', 26, 'vase', 150, 'Recycled glass, blown by hand.'],
  ['Oak board', 38, 'board', 34, 'One piece of oiled oak, 40 cm long.'],
  ['Wool throw', 85, 'cloth', 350, 'Lambswool in a herringbone weave.'],
  ['Reading lamp', 64, 'lamp', 90, 'A paper shade on a turned ash stem.'],
].map(([name, price, shape, hue, about]) => ({ id: slug(name), name, price, shape: SHAPES[shape], hue, about }));
