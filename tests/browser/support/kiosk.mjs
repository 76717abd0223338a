// A site whose way on only a rule gives away, and a scripted model that finds it only if its prompt holds that rule.
import { page } from '../../gym/kit.mjs';
import { act, scriptedModel } from './model.mjs';

export const USELESS = 'Read the page twice.';
export const USEFUL = 'Open the cart before checking out.';
export const GOAL = 'Check out';
export const KIOSK = {
  '/': page(
    `<h1>Kiosk</h1><button id="out">Proceed</button> <button id="cart">Cart</button>`,
    `let isOpen = false;
    $('#cart').onclick = () => { isOpen = true; say('One mug is in the cart'); };
    $('#out').onclick = async () => {
      if (!isOpen) return say('That did not work');
      await send('/api/order');
      say('Your mug is on its way');
    };`,
  ),
};

function shopper({ page, advice, number }) {
  if (page.includes('on its way')) return act('done', 'Your mug is on its way');
  if (page.includes('did not work')) return act('give_up', '', 'Proceed does not work');
  if (advice.includes(USEFUL) && !page.includes('in the cart')) return act('click', number('Cart'));
  return act('click', number('Proceed'));
}

/** Its first rule is useless. It writes the useful one once it is told that the first did not help. */
export function learner(t, reviewers = {}) {
  const rules = ({ text }) => ({ rules: [text.includes(`did not help: ${USELESS}`) ? USEFUL : USELESS] });
  return scriptedModel(t, shopper, { rules, ...reviewers });
}
