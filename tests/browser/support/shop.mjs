// Pages and tasks that the extension's and the popup's tests share.
import assert from 'node:assert/strict';
import { page } from '../../gym/kit.mjs';

/** Says "Saved" whatever the server answers. */
export const profile = (head = '') =>
  page(
    '<form><label>Name <input name="name"></label><button>Save</button></form>',
    `$('form').onsubmit = async (event) => {
      event.preventDefault();
      await send('/api/save', { name: $('input').value, isTrusted: window.wasClickTrusted });
      say('Saved');
    };
    $('button').onclick = (event) => { window.wasClickTrusted = event.isTrusted; };`,
    head,
  );
export const SAVE_PROFILE = { fields: { Name: 'Ada' }, submit: 'Save', expect: { text: 'Saved' } };

/** Two writes, one after the other. */
export const CHECKOUT = page(
  '<button id="reserve">Reserve</button> <button id="pay">Pay</button>',
  `$('#reserve').onclick = async () => { await send('/api/reserve'); say('Held for you'); };
  $('#pay').onclick = async () => { await send('/api/pay'); say('Order placed'); };`,
);
export const CHECK_OUT = { steps: [{ click: 'Reserve' }, { click: 'Pay' }], expect: { text: 'Order placed' } };

/** On failure, shows why the run ended as it did. */
export function assertStatus({ status, reason, trace }, expected) {
  assert.equal(status, expected, `${status}, not ${expected}: ${reason}\n${JSON.stringify(trace, null, 1)}`);
}
