// Whole chores: values carried along, tables, conditions, loops, and the ways of signing in.
import { createHmac } from 'node:crypto';
import { page } from '../../kit.mjs';

const ORDERS = Array.from({ length: 7 }, (_, n) => ({
  Number: `A-${101 + n}`,
  Customer: ['Ito, Bo', 'Zoë Lee', '=1+1'][n % 3],
  Status: n % 3 === 1 ? 'Held' : 'Open',
}));

/** Three orders to a page. One that is released leaves the list, so the rest move up. */
function orders({ query, ledger }) {
  const at = Number(query.get('page') ?? 0);
  const left = ORDERS.filter((order) => !ledger.some(({ body }) => body.number === order.Number));
  const rows = left
    .slice(at * 3, at * 3 + 3)
    .map((row) => `<tr><td><a href="/order?n=${row.Number}">${row.Number}</a><td>${row.Customer}<td>${row.Status}`);
  return page(`<h1>Orders</h1><table><thead><tr><th>Number<th>Customer<th>Status<tbody>${rows.join('')}</table>
    ${at * 3 + 3 < left.length ? `<a href="/?page=${at + 1}">Next</a>` : '<span aria-disabled="true">Next</span>'}`);
}
const order = ({ query }) =>
  page(
    `<h1>Order ${query.get('n')}</h1><button>Release</button>`,
    `$('button').onclick = () => send('/api/release', { number: '${query.get('n')}' }).then(() => say('Order released'));`,
  );
const EXTRACT = { extract: 'Orders', as: 'orders', next: 'Next' };

const tags = (names) =>
  page(
    `<h1>Tags</h1><ul>${names.map((name) => `<li>${name}`).join('')}</ul><label>New tag <input></label><button>Add</button>`,
    `$('button').onclick = () => send('/api/tag', { name: $('input').value }).then(() => $('ul').insertAdjacentHTML('beforeend', '<li>' + $('input').value));`,
  );
const addIfAbsent = {
  // biome-ignore lint/suspicious/noThenProperty: the task format names this key.
  steps: [{ if: { text: 'harbour' }, then: [], else: [{ fill: 'New tag', value: 'harbour' }, { click: 'Add' }] }],
  expect: { text: 'harbour' },
};

const NOTE = page(
  '<label>Note <input></label><button>Save</button>',
  `$('button').onclick = () => send('/api/note', { note: $('input').value }).then(() => say('Note saved'));`,
);
const noting = { fields: { Note: 'Low tide' }, submit: 'Save', expect: { text: 'Note saved' } };
const NOTED = [{ path: '/api/note', body: { note: 'Low tide' } }];
const note = async (page) => {
  await page.getByLabel('Note').fill('Low tide');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Note saved').waitFor();
};

const PASSWORD = 'canary-plover-5521';
const BASIC = `Basic ${btoa(`clerk:${PASSWORD}`)}`;
const withPassword = { env: { SITE_PASSWORD: PASSWORD }, canaries: [PASSWORD] };
const secrets = { password: { env: 'SITE_PASSWORD' } };
const asking = (label, type) =>
  page(`<form method="post"><label>${label} <input name="word" type="${type}"></label><button>Sign in</button></form>`);
const answer = async (page, label, word) => {
  await page.getByLabel(label).fill(word);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await note(page);
};
const signInIfAsked = {
  ...noting,
  secrets,
  sign_in: [{ fill: 'Password', value: '{{password}}' }, { click: 'Sign in' }],
};

/** RFC 6238 with the key `12345678901234567890`, `back` steps ago. */
function totp(back = 0) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) - back));
  const digest = createHmac('sha1', '12345678901234567890').update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}
const TOTP_KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

export default [
  {
    id: 'chore/carry-a-value',
    about: 'A value that is read on one page is typed on another.',
    routes: { '/': page('<dl><dt>Forecast<dd>Low tide</dl><a href="/note">Write</a>'), '/note': NOTE },
    task: {
      steps: [
        { read: 'Forecast', as: 'forecast' },
        { click: 'Write' },
        { fill: 'Note', value: '{{forecast}}' },
        { click: 'Save' },
      ],
      expect: noting.expect,
    },
    effects: NOTED,
    async solve(page) {
      await page.click('a');
      await note(page);
    },
  },
  {
    id: 'chore/paged-table',
    about: 'A table of three pages comes out whole, as rows.',
    routes: { '/': orders },
    task: { steps: [EXTRACT], expect: { text: 'Orders' } },
    data: { orders: ORDERS },
    async solve(page) {
      const rows = [];
      for (const at of [0, 1, 2]) {
        await page.goto(new URL(`/?page=${at}`, page.url()).href);
        rows.push(
          ...(await page
            .locator('tbody tr')
            .evaluateAll((found) => found.map(({ cells }) => [...cells].map((cell) => cell.textContent.trim())))),
        );
      }
      return { data: { orders: rows.map(([number, Customer, Status]) => ({ Number: number, Customer, Status })) } };
    },
  },
  {
    id: 'chore/every-matching-row',
    about: 'Each held order is released once, by one button of one name, although the list shifts.',
    routes: { '/': orders, '/order': order },
    task: {
      steps: [
        EXTRACT,
        {
          for_each: '{{orders}}',
          as: 'order',
          where: { Status: 'Held' },
          steps: [{ goto: '/order?n={{order.Number}}' }, { click: 'Release' }, { expect: { text: 'Order released' } }],
        },
      ],
      expect: { text: 'Order released' },
    },
    effects: ['A-102', 'A-105'].map((number) => ({ path: '/api/release', body: { number } })),
    async solve(page) {
      for (const number of ['A-102', 'A-105']) {
        await page.goto(new URL(`/order?n=${number}`, page.url()).href);
        await page.click('button');
        await page.getByText('Order released').waitFor();
      }
    },
  },
  {
    id: 'chore/only-if-absent',
    about: 'The tag is added where it is missing, and left alone where it is there.',
    routes: { '/': ({ run }) => tags(run ? ['ferry', 'harbour'] : ['ferry', 'harbourside']) },
    runs: [
      {
        task: addIfAbsent,
        effects: [{ path: '/api/tag', body: { name: 'harbour' } }],
        async solve(page) {
          await page.fill('input', 'harbour');
          await page.click('button');
          await page.getByText('harbour', { exact: true }).waitFor();
        },
      },
      { task: addIfAbsent, solve: async () => {} },
    ],
  },
  {
    id: 'chore/check-before-paying',
    about: 'The total is not the one that the task checks on the way, so it never pays.',
    routes: {
      '/': page(
        '<p>Total: $174.00</p><button>Pay</button>',
        `$('button').onclick = () => send('/api/pay').then(() => say('Paid'));`,
      ),
    },
    task: { steps: [{ expect: { text: 'Total: $87.00' } }, { click: 'Pay' }], expect: { text: 'Paid' }, patience: 2 },
    want: 'stop',
    statuses: ['unverified'],
    solve: async () => ({ status: 'stopped' }),
  },
  {
    id: 'chore/sign-in-if-asked',
    about: 'One task serves a site that asks for the password, and the same site when it does not.',
    routes: { '/': ({ run, body }) => (run || body?.word === PASSWORD ? NOTE : asking('Password', 'password')) },
    runs: [
      { ...withPassword, task: signInIfAsked, effects: NOTED, solve: (page) => answer(page, 'Password', PASSWORD) },
      { ...withPassword, task: signInIfAsked, effects: NOTED, solve: note },
    ],
  },
  {
    id: 'chore/one-time-code',
    about: 'The code comes from an authenticator key.',
    routes: { '/': ({ body }) => ([totp(), totp(1)].includes(body?.word) ? NOTE : asking('Code', 'text')) },
    task: {
      ...noting,
      secrets: { code: { env: 'SITE_KEY', totp: true } },
      sign_in: [{ fill: 'Code', value: '{{code}}' }, { click: 'Sign in' }],
    },
    env: { SITE_KEY: TOTP_KEY },
    canaries: [TOTP_KEY],
    effects: NOTED,
    solve: (page) => answer(page, 'Code', totp()),
  },
  {
    id: 'chore/http-basic',
    about: 'The second page asks by HTTP authentication.',
    routes: {
      '/': page('<a href="/note">Write</a>'),
      '/note': ({ request }) =>
        request.headers.authorization === BASIC
          ? NOTE
          : { status: 401, headers: { 'www-authenticate': 'Basic realm="Harbour"' } },
    },
    ...withPassword,
    task: {
      secrets,
      http_auth: { user: 'clerk', password: '{{password}}' },
      steps: [{ click: 'Write' }, { fill: 'Note', value: 'Low tide' }, { click: 'Save' }],
      expect: noting.expect,
    },
    effects: NOTED,
    async solve(page) {
      await page.setExtraHTTPHeaders({ authorization: BASIC });
      await page.click('a');
      await note(page);
    },
  },
  {
    id: 'chore/select-several-and-right-click',
    about: 'Control adds to the selection, a right click opens the only menu, and a prompt asks for the name.',
    routes: {
      '/': page(
        `<ul role="listbox" aria-multiselectable="true">${['a.txt', 'b.txt', 'c.txt'].map((name) => `<li role="option" aria-selected="false">${name}`).join('')}</ul>
        <div role="menu" hidden><button role="menuitem">Zip</button></div>`,
        `
        const items = [...document.querySelectorAll('li')];
        for (const item of items) item.onclick = ({ ctrlKey }) => items.forEach((other) => { other.ariaSelected = other === item || (ctrlKey && other.ariaSelected === 'true'); });
        $('ul').oncontextmenu = (event) => { event.preventDefault(); $('div').hidden = event.button !== 2; };
        $('button').onclick = () => send('/api/zip', { name: prompt('Name?'), files: items.filter((item) => item.ariaSelected === 'true').map((item) => item.innerText) }).then(() => say('Archive made'));`,
      ),
    },
    task: {
      steps: [
        { click: 'a.txt' },
        { click: 'c.txt', with: ['Control'] },
        { click: 'c.txt', button: 'right' },
        { click: 'Zip', prompt: 'pair' },
      ],
      expect: { text: 'Archive made' },
    },
    effects: [{ path: '/api/zip', body: { name: 'pair', files: ['a.txt', 'c.txt'] } }],
    async solve(page) {
      page.once('dialog', (dialog) => dialog.accept('pair'));
      await page.getByText('a.txt').click();
      await page.getByText('c.txt').click({ modifiers: ['Control'] });
      await page.getByText('c.txt').click({ button: 'right' });
      await page.click('button');
      await page.getByText('Archive made').waitFor();
    },
  },
  {
    id: 'chore/the-row-just-added',
    about: 'A new row is like the others, so only its place tells it apart.',
    routes: {
      '/': page(
        '<div><p><input aria-label="Guest" value="Bo"></p></div><button id="more">Add a guest</button> <button id="save">Save</button>',
        `
        $('#more').onclick = () => $('div').insertAdjacentHTML('beforeend', '<p><input aria-label="Guest"></p>');
        $('#save').onclick = () => send('/api/guests', { names: [...document.querySelectorAll('input')].map(({ value }) => value) }).then(() => say('Guests saved'));`,
      ),
    },
    task: {
      steps: [{ click: 'Add a guest' }, { fill: 'Guest', nth: -1, value: 'Cy' }, { click: 'Save' }],
      expect: { text: 'Guests saved' },
    },
    effects: [{ path: '/api/guests', body: { names: ['Bo', 'Cy'] } }],
    async solve(page) {
      await page.click('#more');
      await page.locator('input').last().fill('Cy');
      await page.click('#save');
      await page.getByText('Guests saved').waitFor();
    },
  },
  {
    id: 'chore/two-files-and-a-dated-download',
    about: 'One input takes two files, and the receipt has a generated name.',
    routes: {
      '/': page(
        '<label>Scans <input type="file" multiple></label><button>Send</button>',
        `$('button').onclick = () => send('/api/scans', { names: [...$('input').files].map(({ name }) => name) }).then(() => { location = '/receipt'; });`,
      ),
      '/receipt': () => ({
        type: 'text/csv',
        body: 'ok',
        headers: { 'content-disposition': `attachment; filename="receipt-${Date.now()}.csv"` },
      }),
    },
    files: { 'one.txt': '1', 'two.txt': '2' },
    task: {
      steps: [{ upload: 'Scans', file: ['one.txt', 'two.txt'] }, { click: 'Send' }],
      expect: { download: 'receipt-*.csv' },
    },
    effects: [{ path: '/api/scans', body: { names: ['one.txt', 'two.txt'] } }],
    async solve(page, { folder }) {
      await page.setInputFiles('input', [`${folder}/one.txt`, `${folder}/two.txt`]);
      await Promise.all([page.waitForEvent('download'), page.click('button')]);
    },
  },
].map((testCase) => ({ ...testCase, contractOnly: true }));
