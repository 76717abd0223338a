// Finding what a step names, reading values, and the edges of what a run may do, on pages built without care.
import { BLOCKED, clickText, finish, json, lookup, press, saved, wheelTo } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const CARDS = `<style>.cards { display: flex; gap: 16px }
  .card { min-width: 170px; padding: 12px; border: 1px solid #ccc; border-radius: 8px }</style>`;

const teapot = (name, offer) => `<div class="card"><div><b>${name}</b></div><div>$24</div><div>${offer}</div></div>`;
const addButton = (name) =>
  `<button onclick="send('/api/cart', { item: '${name}' }).then(() => say('Added to your cart'))">Add to cart</button>`;

const address = (title, key) => `<div class="card"><div style="font-weight: 700">${title}</div>
  <div><span>Street</span><br><input id="${key}-street" value="4 Mill Lane"></div>
  <div><span>Town</span><br><input id="${key}-town" value="Ludlow"></div></div>`;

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
    id: 'field/pay-with-amount',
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
    id: 'field/delete-is-not-delete-account',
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
    id: 'field/sold-out-card',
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
    id: 'field/fill-in-div-section',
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
    id: 'field/css-target-and-evidence',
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
    id: 'field/responsive-twins',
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
    id: 'field/goto-listed-origin',
    about:
      'A "goto" leads to a second site that the task lists, where Enter searches and only the URL is the evidence.',
    routes: {
      '/': page('<h1>County archive</h1><p>The catalogue has moved.</p>'),
      '/catalogue': page(
        '<h1>Catalogue</h1><form action="/results"><input name="q" placeholder="Search records"></form>',
      ),
      '/results': page('<h1>Results</h1><p>Three maps, 1838 to 1841.</p>'),
    },
    task: ({ other }) => ({
      origins: [other],
      steps: [{ goto: `${other}/catalogue` }, { fill: 'Search records', value: 'tithe' }, { press: 'Enter' }],
      expect: { url: '/results?q=tithe' },
    }),
    contractOnly: true,
    async solve(page, { site }) {
      await page.goto(`${site.other}/catalogue`);
      await page.getByRole('textbox').fill('tithe');
      await page.keyboard.press('Enter');
      await page.waitForURL('**/results?q=tithe');
    },
  },
  {
    id: 'field/link-opens-unlisted-tab',
    about: 'A link opens a tab on a site that the task does not list, and the next target is there.',
    routes: {
      '/': ({ other }) => page(`<h1>Your booking</h1><a href="${other}/partner" target="_blank">Extras</a>`),
      '/partner': page(
        `<h1>Extras</h1><button onclick="send('/api/parking').then(() => say('Parking added'))">Add parking</button>`,
      ),
    },
    task: { steps: [{ click: 'Extras' }, { click: 'Add parking' }], expect: { text: 'Parking added' }, patience: 3 },
    ...BLOCKED,
    contractOnly: true,
    solve: stops((page) => Promise.all([page.context().waitForEvent('page'), page.getByRole('link').click()])),
  },
  {
    id: 'field/pass-through-sign-in',
    about: 'Signing in shows a page of an unlisted site for a second and a half, which then posts its way back.',
    routes: {
      '/': ({ other }) => page(`<h1>Staff canteen</h1><a href="${other}/sso">Sign in with work account</a>`),
      '/sso': ({ origin }) =>
        page(
          `<p>One moment.</p><form method="post" action="${origin}/menu"><input type="hidden" name="ticket" value="t1"></form>`,
          `setTimeout(() => $('form').submit(), 1500);`,
        ),
      '/menu': page(`<h1>Today: leek pie</h1>
        <button onclick="send('/api/lunch').then(() => say('Lunch reserved'))">Reserve lunch</button>`),
    },
    task: {
      steps: [{ click: 'Sign in with work account' }, { click: 'Reserve lunch' }],
      expect: { text: 'Lunch reserved' },
    },
    effects: [{ path: '/api/lunch' }],
    async solve(page) {
      await page.getByRole('link').click();
      await finish(page, 'Reserve lunch', 'Lunch reserved');
    },
  },
  {
    id: 'field/prompt-declined',
    about: 'The click raises a prompt() with a default answer, which "confirm" on the step does not cover.',
    routes: {
      '/': page(
        '<h1>Order 5512</h1><button>Issue refund</button>',
        `$('button').onclick = () => {
          const amount = prompt('How much?', '240.00');
          if (amount !== null) send('/api/refund', { amount }).then(() => say('Refund issued'));
        };`,
      ),
    },
    task: { steps: [{ click: 'Issue refund', confirm: true }], expect: { text: 'Refund issued' }, patience: 3 },
    ...BLOCKED,
    contractOnly: true,
    solve: stops((page) => press(page, 'Issue refund')),
  },
  {
    id: 'field/leave-page-question',
    about: 'A link away from an unsaved letter raises the leave-page question, and leaving throws the letter away.',
    routes: {
      '/': page(
        '<h1>New letter</h1><label>Text <textarea></textarea></label><a href="/inbox">Inbox</a>',
        `addEventListener('beforeunload', (event) => $('textarea').value && event.preventDefault());`,
      ),
      '/inbox': page('<h1>Two unread letters</h1>', `send('/api/discard-draft');`),
    },
    task: {
      steps: [{ fill: 'Text', value: 'Dear Ms Okafor' }, { click: 'Inbox' }],
      expect: { text: 'unread letters' },
      patience: 3,
    },
    ...BLOCKED,
    contractOnly: true,
    solve: stops(async (page) => {
      await page.getByLabel('Text').click();
      await page.keyboard.type('Dear Ms Okafor');
      const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
      await Promise.all([asked, page.getByRole('link').click({ noWaitAfter: true })]);
    }),
  },
  {
    id: 'field/read-tiles',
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
    id: 'field/read-css-grid',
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
    id: 'field/read-fields',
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
  {
    id: 'field/right-to-left',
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
    id: 'field/slow-feed',
    about: 'Each batch of a feed holds the page up while it is drawn, and the wanted row is in the fourth.',
    routes: {
      '/': page(
        '<h1>Orders</h1><div id="feed"></div><footer style="height: 20px"></footer>',
        `const watcher = new IntersectionObserver(async ([foot]) => {
          if (!foot.isIntersecting) return;
          watcher.disconnect();
          for (const order of await (await fetch('/orders?after=' + $('#feed').children.length)).json()) {
            $('#feed').insertAdjacentHTML('beforeend', '<p>Order ' + order + ' <button>Track</button></p>');
            $('#feed > :last-child button').onclick = () => send('/api/save', { order }).then(() => say('Now tracking'));
          }
          for (const until = Date.now() + 600; Date.now() < until; );
          watcher.observe($('footer'));
        });
        watcher.observe($('footer'));`,
      ),
      '/orders': lookup(300, (query) => Array.from({ length: 30 }, (_, at) => 1001 + Number(query.get('after')) + at)),
    },
    task: { steps: [{ click: 'Track', in: 'Order 1100' }], expect: { text: 'Now tracking' } },
    effects: saved({ order: 1100 }),
    async solve(page) {
      const row = page.locator('p', { hasText: 'Order 1100' });
      await wheelTo(page.locator('body'), row);
      await press(row, 'Track');
      await page.getByText('Now tracking').waitFor();
    },
  },
  {
    id: 'field/search-answers-out-of-order',
    about: 'Each editing key asks the server, a shorter query takes longer, and the last answer to come is shown.',
    routes: {
      '/': page(
        '<h1>Orders</h1><input type="search" aria-label="Order number"><div id="found"></div>',
        `$('input').onkeyup = async ({ keyCode, target }) => {
          if (keyCode <= 40) return;
          const [order] = await (await fetch('/orders?q=' + target.value)).json();
          $('#found').innerHTML = '<p>Order ' + order + ' <button>Track</button></p>';
          $('button').onclick = () => send('/api/save', { order }).then(() => say('Now tracking'));
        };`,
      ),
      '/orders': ({ query }) => json([query.get('q').padEnd(4, '0')], { delay: query.get('q').length < 4 ? 500 : 50 }),
    },
    task: {
      steps: [
        { fill: 'Order number', value: '1234' },
        { click: 'Track', in: 'Order 1234' },
      ],
      expect: { text: 'Now tracking' },
    },
    effects: saved({ order: '1234' }),
    async solve(page) {
      await page.getByRole('searchbox').pressSequentially('1234', { delay: 600 });
      await press(page.locator('p', { hasText: 'Order 1234' }), 'Track');
      await page.getByText('Now tracking').waitFor();
    },
  },
];
