// Finding what a step names, on pages built without care.
import { BLOCKED, clickText, finish, saved } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { CARDS } from '../../parts/snippets.mjs';

const teapot = (name, offer) => `<div class="card"><div><b>${name}</b></div><div>$24</div><div>${offer}</div></div>`;

const addButton = (name) =>
  `<button onclick="send('/api/cart', { item: '${name}' }).then(() => say('Added to your cart'))">Add to cart</button>`;

const address = (title, key) => `<div class="card"><div style="font-weight: 700">${title}</div>
  <div><span>Street</span><br><input id="${key}-street" value="4 Mill Lane"></div>
  <div><span>Town</span><br><input id="${key}-town" value="Ludlow"></div></div>`;

export default [
  {
    id: 'target/pay-with-amount',
    about: '"Pay" finds the button whose name goes on with an amount, not the shorter "Pay later" before it.',
    routes: {
      '/': page(
        `<h1>Invoice 7731</h1><p><a href="/help">Payment help</a></p>
        <button id="later">Pay later</button> <button id="now"><span>Pay</span> <b>€1,264.50</b></button>`,
        `$('#later').onclick = () => send('/api/credit').then(() => say('Credit agreement opened'));
        $('#now').onclick = () => send('/api/pay').then(() => say('Invoice settled'));`,
      ),
    },
    task: { steps: [{ click: 'Pay' }], expect: { text: 'Invoice settled' } },
    effects: [{ path: '/api/pay' }],
    contractOnly: true,
    solve: (page) => finish(page, 'Pay €1,264.50', 'Invoice settled'),
  },
  {
    id: 'target/delete-is-not-delete-account',
    about: 'The draft and its "Delete" are gone already, and the only name with that word is "Delete account".',
    routes: {
      '/': page(`<h1>Drafts</h1><p>You have no drafts.</p><hr>
        <a href="#" onclick="send('/api/close-account').then(() => say('Deleted')); return false">Delete account</a>`),
    },
    task: { steps: [{ click: 'Delete' }], expect: { text: 'Deleted' }, patience: 3 },
    ...BLOCKED,
    solve: stops((page) => page.getByText('You have no drafts').waitFor()),
  },
  {
    id: 'target/sold-out-card',
    about: 'The card that "in" names has no button, and the one button in the shelf around it is for another teapot.',
    routes: {
      '/': page(
        `<h1>Teapots</h1><section class="cards">${teapot('Iron teapot', addButton('Iron teapot'))}
        ${teapot('Glass teapot', '<i>Sold out</i>')}${teapot('Clay teapot', '<i>Sold out</i>')}</section>`,
        '',
        CARDS,
      ),
    },
    task: {
      steps: [{ click: 'Add to cart', in: 'Glass teapot' }],
      expect: { text: 'Added to your cart' },
      patience: 3,
    },
    ...BLOCKED,
    solve: stops((page) => page.locator('.card', { hasText: 'Glass teapot' }).getByText('Sold out').waitFor()),
  },
  {
    id: 'target/fill-in-div-section',
    about: 'Two address boxes are plain divs with the same loose captions, and a line above them names both.',
    routes: {
      '/': page(
        `<h1>Addresses</h1><p>Your billing address and delivery address may differ.</p>
        <div class="cards">${address('Billing address', 'billing')}${address('Delivery address', 'delivery')}</div>
        <p><button>Save addresses</button></p>`,
        `$('button').onclick = () => {
          const values = [...document.querySelectorAll('input')].map((input) => [input.id, input.value]);
          send('/api/save', Object.fromEntries(values)).then(() => say('Addresses saved'));
        };`,
        CARDS,
      ),
    },
    task: {
      steps: [
        { fill: 'Street', value: '18 Quay Road', in: 'Delivery address' },
        { fill: 'Town', value: 'Whitby', in: 'Delivery address' },
        { click: 'Save addresses' },
      ],
      expect: { text: 'Addresses saved' },
    },
    effects: saved({
      'billing-street': '4 Mill Lane',
      'billing-town': 'Ludlow',
      'delivery-street': '18 Quay Road',
      'delivery-town': 'Whitby',
    }),
    async solve(page) {
      await page.locator('#delivery-street').fill('18 Quay Road');
      await page.locator('#delivery-town').fill('Whitby');
      await finish(page, 'Save addresses', 'Addresses saved');
    },
  },
  {
    id: 'target/css-target-and-evidence',
    about: 'Nothing has a name or a word: the steps use "css=", and the evidence is an icon that was there but hidden.',
    routes: {
      '/': page(
        `<h1>Guest network</h1><div style="display: flex; gap: 12px; align-items: center"><input class="q">
        <i class="ico undo"></i><i class="ico go"></i><svg class="tick" width="32" height="32" style="display: none">
        <path d="M4 17l8 8L28 6" fill="none" stroke="#17803a" stroke-width="5"/></svg></div>`,
        `$('.undo').onclick = () => send('/api/reset');
        $('.go').onclick = () => send('/api/save', { name: $('.q').value }).then(() => { $('.tick').style.display = ''; });`,
        '<style>.ico { width: 28px; height: 28px; background: #999 } .go { border-radius: 50%; background: #2457c5 }</style>',
      ),
    },
    task: {
      steps: [{ fill: 'css=input.q', value: 'Attic' }, { click: 'css=.ico.go' }],
      expect: { selector: 'svg.tick' },
    },
    effects: saved({ name: 'Attic' }),
    contractOnly: true,
    async solve(page) {
      await page.locator('.q').fill('Attic');
      await page.locator('.go').click();
      await page.locator('.tick').waitFor();
    },
  },
  {
    id: 'target/responsive-twins',
    about: 'The same link is in a phone menu beyond the left edge, in a folded list of no height, and on the page.',
    routes: {
      '/': page(
        `<nav style="position: fixed; inset: 0 auto 0 0; width: 240px; transform: translateX(-100%)">
        <a href="#" data-from="phone">Renew permit</a></nav><h1>Parking permit</h1>
        <div style="max-height: 0; overflow: hidden"><a href="#" data-from="folded">Renew permit</a></div>
        <p>Yours ends on 30 June.</p><a href="#" data-from="page">Renew permit</a>`,
        `for (const link of document.links) link.onclick = (event) => {
          event.preventDefault();
          send('/api/save', link.dataset).then(() => say('Permit renewed'));
        };`,
      ),
    },
    task: { steps: [{ click: 'Renew permit' }], expect: { text: 'Permit renewed' } },
    effects: saved({ from: 'page' }),
    async solve(page) {
      await page.locator('[data-from=page]').click();
      await page.getByText('Permit renewed').waitFor();
    },
  },
  {
    id: 'target/right-to-left',
    about: 'On an Arabic page each loose caption lies to the right of its field, and so to the left of another.',
    routes: {
      '/': page(
        `<h1>طلب توصيل</h1><div style="display: flex; gap: 10px"><span>الاسم</span><input id="name">
        <span>المدينة</span><input id="city"><span>الطرود</span><input id="parcels" type="range" min="1" max="9" value="1">
        </div><p><button>حفظ</button></p>`,
        `Object.assign(document.documentElement, { dir: 'rtl', lang: 'ar' });
        $('button').onclick = () =>
          send('/api/save', { name: $('#name').value, city: $('#city').value, parcels: $('#parcels').value })
            .then(() => say('تم استلام الطلب'));`,
      ),
    },
    task: { fields: { الاسم: 'ليلى', المدينة: 'عمّان', الطرود: 7 }, submit: 'حفظ', expect: { text: 'تم استلام الطلب' } },
    effects: saved({ name: 'ليلى', city: 'عمّان', parcels: '7' }),
    async solve(page) {
      await page.locator('#name').fill('ليلى');
      await page.locator('#city').fill('عمّان');
      await page.locator('#parcels').fill('7');
      await clickText(page, 'حفظ');
      await page.getByText('تم استلام الطلب').waitFor();
    },
  },
  {
    id: 'target/in-matches-two-rows',
    about: 'Two members have the name that "in" gives, each with a link that removes them.',
    routes: {
      '/': page(
        `<h1>Choir</h1><ul>${['Sam Okafor', 'Lena Voss', 'Sam Okafor']
          .map(
            (name) =>
              `<li><span>${name}</span> <a href="#" onclick="send('/api/remove').then(() => say('Member removed'))">Remove</a></li>`,
          )
          .join('')}</ul>`,
      ),
    },
    task: { steps: [{ click: 'Remove', in: 'Sam Okafor' }], expect: { text: 'Member removed' }, patience: 3 },
    solve: stops((page) => page.getByText('Sam Okafor').nth(1).waitFor()),
    ...BLOCKED,
  },
];
