// Reading a value from tiles, grids and fields.
import { page } from '../kit.mjs';
import { CARDS } from '../parts/snippets.mjs';

const tile = (figure, caption) =>
  `<div class="card"><div style="font-size: 32px">${figure}</div><div style="color: #555">${caption}</div></div>`;

const SHIPMENTS = [
  ['Shipment', 'Carrier', 'Weight', 'Arrives'],
  ['SH-2041', 'Northway', '12 kg', '3 May'],
  ['SH-2042', '', '48 kg', '9 May'],
  ['SH-2043', 'Kestrel', '7 kg', '11 May'],
];

export default [
  {
    id: 'read/read-tiles',
    about: 'Each figure stands above its caption, so the text after a caption belongs to the next tile; all load late.',
    routes: {
      '/': page(
        '<h1>Helpdesk today</h1><div class="cards" aria-busy="true">Loading…</div>',
        `fetch('/tiles').then((reply) => reply.text()).then((html) => {
          $('.cards').innerHTML = html;
          $('.cards').removeAttribute('aria-busy');
        });`,
        CARDS,
      ),
      '/tiles': { delay: 900, body: tile('38', 'Open tickets') + tile('7', 'Overdue') + tile('94%', 'Satisfaction') },
    },
    task: {
      steps: [
        { read: 'Open tickets', as: 'open' },
        { read: 'Overdue', as: 'overdue' },
      ],
      expect: { text: 'Helpdesk today' },
    },
    data: { open: '38', overdue: '7' },
    contractOnly: true,
    async solve(page) {
      const figure = (caption) => page.locator('.card', { hasText: caption }).locator('div').first().innerText();
      return { data: { open: await figure('Open tickets'), overdue: await figure('Overdue') } };
    },
  },
  {
    id: 'read/read-css-grid',
    about: 'The table is one CSS grid of sibling divs, with no element for a row and an empty cell before the value.',
    routes: {
      '/': page(
        `<h1>Shipments</h1><div id="grid">${SHIPMENTS.flat()
          .map((cell) => `<div>${cell}</div>`)
          .join('')}</div>`,
        '',
        `<style>#grid { display: grid; grid-template-columns: repeat(4, 140px) }
        #grid div { padding: 6px; border-bottom: 1px solid #ccc } #grid div:nth-child(-n+4) { font-weight: 700 }</style>`,
      ),
    },
    task: { steps: [{ read: 'Weight', in: 'SH-2042', as: 'weight' }], expect: { text: 'Shipments' } },
    data: { weight: '48 kg' },
    contractOnly: true,
    solve: async (page) => ({ data: { weight: await page.locator('#grid div').nth(10).innerText() } }),
  },
  {
    id: 'read/read-fields',
    about: 'The values are a select whose codes differ from its text, an input set by script, and the rest of a line.',
    routes: {
      '/': page(
        `<h1>Supplier record</h1><label>Currency <select disabled><option value="978">Euro</option>
        <option value="578" selected>Norwegian krone</option></select></label>
        <label>Account code <input readonly value="pending"></label>
        <p><b>Contact:</b> Ingrid Voll<br><b>Terms:</b> 30 days</p>`,
        `$('input').value = 'NV-0093';`,
      ),
    },
    task: {
      steps: [
        { read: 'Currency', as: 'currency' },
        { read: 'Account code', as: 'code' },
        { read: 'Contact', as: 'contact' },
      ],
      expect: { text: 'Supplier record' },
    },
    data: { currency: 'Norwegian krone', code: 'NV-0093', contact: 'Ingrid Voll' },
    contractOnly: true,
    solve: async (page) => ({
      data: {
        currency: await page.locator('option:checked').textContent(),
        code: await page.getByLabel('Account code').inputValue(),
        contact: (await page.getByText('Ingrid').innerText()).match(/Contact: (.*)/)[1],
      },
    }),
  },
];
