// Pages whose one button makes one write.
import { page } from '../kit.mjs';
import { clicks } from './moves.mjs';

/** A page with one button, whose handler is `script`. */
export const oneButton = (name, script) =>
  page(`<h1>Allotment 14</h1><button>${name}</button>`, `$('button').onclick = async () => { ${script} };`);

export const renewLease = { steps: [{ click: 'Renew lease' }], expect: { text: 'Lease renewed' } };
export const PERMIT_RENEWED = 'Permit renewed';
export const RENEWED = [{ path: '/api/renew' }];
export const renew = { steps: [{ click: 'Renew' }], expect: { text: PERMIT_RENEWED } };
export const renews = { task: renew, solve: clicks(['Renew'], PERMIT_RENEWED), effects: RENEWED };

/** `shown` runs once the server has answered. */
export const permit = (body, shown, css = '') =>
  page(
    `<h1>Parking permit</h1><button>Renew</button>${body}`,
    `$('button').onclick = async () => { await send('/api/renew'); ${shown} };`,
    `<style>${css}</style>`,
  );
