// A scripted model for the shop. It acts on the page alone and would gladly buy twice: stopping that is the guard's job.
import { act } from '../browser/support/model.mjs';
import { BUYER } from './shop.mjs';

export function shopper({ page, number, history }) {
  if (page.includes('Order placed')) return act('done', 'Order placed');
  if (number('Pay')) return act('click', number('Pay'));
  if (number('Continue')) {
    const fills = [act('fill', number('Name'), BUYER.name), act('fill', number('Street'), BUYER.street)];
    return [...fills, act('click', number('Continue'))];
  }
  const hasJustTried = history.trim().split('\n').at(-1).includes('Add to cart');
  return act('click', (hasJustTried && number('Checkout')) || number('Add to cart'));
}

export const NONSENSE = [
  () => 'Certainly! I would be happy to help you buy a mug.',
  () => '{"actions": [{"action": "click", "tar',
  () => '',
  () => ({ actions: 'all of them' }),
  () => ({ actions: [] }),
  () => act('teleport', 'Narnia'),
  () => act('click', 99_999),
  () => act('done', 'Order placed'),
  ({ page }) => act('done', page.match(/Blue mug|Delivery|Payment|$/)[0]),
  ({ page }) => Array(3).fill(act('click', page.match(/\[(\d+)\] button/)?.[1])),
  () => ({ status: 200, body: '<html>Sign in to the hotel network</html>' }),
  () => ({ status: 500, body: 'oops' }),
];
