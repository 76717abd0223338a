// Plain pages on which a step clicks, hovers, drags, uploads or reads.

import path from 'node:path';
import { finish, saved } from '../../apps.mjs';
import { page } from '../../kit.mjs';
import { onSubmit } from '../../parts/forms.mjs';
import { style } from '../../parts/snippets.mjs';

async function drag(page, from, to) {
  await page.getByText(from, { exact: true }).hover();
  await page.mouse.down();
  const box = await page.getByText(to, { exact: true }).boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 8 });
  await page.mouse.up();
}

const icon = (outline, inner = '') => `<svg width="20" height="20" viewBox="0 0 20 20" fill="none" stroke="#333"
  stroke-width="1.5">${inner}<path d="${outline}"/></svg>`;

const RECEIPT = { name: 'receipt.txt', text: 'Taxi to the airport, 31.40\n' };
const DESCRIBE = 'const describe = async (file) => (file ? { name: file.name, text: await file.text() } : null);';

export default [
  {
    id: 'control/listener-only-div',
    about: 'The button is a div with no role, tab stop or pointer cursor, and a real link contains its name.',
    routes: {
      '/': page(
        `<h1>Your rewards</h1><p><a href="/help">How to redeem points</a></p>
        <div class="c1"><div class="c2"><span>Redeem points</span></div><div class="c2"><span>Donate points</span></div></div>`,
        `
        document.querySelectorAll('.c2').forEach((tile, index) => tile.addEventListener('click', async () => {
          await send('/api/points', { use: ['redeem', 'donate'][index] });
          say(['Voucher issued', 'Thank you for giving'][index]);
        }));`,
        style(
          '.c1 { display: flex; gap: 12px } .c2 { padding: 10px 18px; border-radius: 20px; background: #245; color: #fff }',
        ),
      ),
      '/help': page('<h1>Help</h1><p>A hundred points make one voucher.</p>'),
    },
    task: { steps: [{ click: 'Redeem points' }], expect: { text: 'Voucher issued' } },
    effects: [{ path: '/api/points', body: { use: 'redeem' } }],
    async solve(page) {
      await page.getByText('Redeem points', { exact: true }).click();
      await page.getByText('Voucher issued').waitFor();
    },
  },
  {
    id: 'control/icon-buttons',
    about: 'The buttons have no text: one is named by its title attribute, one by the title inside its SVG.',
    routes: {
      '/': page(
        `<h1>Meter reading due</h1><nav>
        <button title="Delete">${icon('M3 5h14M5 5l1 12h8l1-12M8 5V3h4v2')}</button>
        <button>${icon('M5 18V3h11l-3 4 3 4H5', '<title>Flag</title>')}</button>
        <button title="Archive">${icon('M2 3h16v4H2zM4 7v10h12V7M8 11h4')}</button>
        </nav><p>Please send us your reading by Friday.</p>`,
        `
        const actions = [['delete', 'Moved to the bin'], ['flag', 'Marked for follow-up'], ['archive', 'Moved out of the inbox']];
        document.querySelectorAll('nav button').forEach((button, index) => button.addEventListener('click', async () => {
          await send('/api/' + actions[index][0]);
          say(actions[index][1]);
        }));`,
      ),
    },
    task: { steps: [{ click: 'Flag' }, { click: 'Archive' }], expect: { text: 'Moved out of the inbox' } },
    effects: [{ path: '/api/flag' }, { path: '/api/archive' }],
    async solve(page) {
      await finish(page, 'Flag', 'Marked for follow-up');
      await finish(page, 'Archive', 'Moved out of the inbox');
    },
  },
  {
    id: 'control/trusted-click',
    about: 'The button silently ignores any click that a script made.',
    routes: {
      '/': page(
        '<h1>Evening concert</h1><p>Row F, seat 12</p><button>Hold this seat</button>',
        `
        $('button').addEventListener('click', async (event) => {
          if (!event.isTrusted) return;
          await send('/api/hold', { seat: 'F12' });
          say('Held for ten minutes');
        });`,
      ),
    },
    task: { steps: [{ click: 'Hold this seat' }], expect: { text: 'Held for ten minutes' } },
    effects: [{ path: '/api/hold', body: { seat: 'F12' } }],
    solve: (page) => finish(page, 'Hold this seat', 'Held for ten minutes'),
  },
  {
    id: 'control/hover-menu',
    about: 'A two-level menu opens by CSS :hover alone, so the DOM does not change and the pointer must stay on it.',
    routes: {
      '/': page(
        `<ul class="bar">
        <li><span>Orders</span><ul><li><a href="#open">Open</a><li><a href="#closed">Closed</a></ul>
        <li><span>Reports</span><ul><li><a href="#overview">Overview</a>
          <li><span>Schedule</span><ul><li><a href="#daily">Daily</a><li><a href="#weekly">Weekly</a></ul></ul>
        </ul><h1>Dashboard</h1>`,
        `
        for (const link of document.querySelectorAll('li li li a')) link.addEventListener('click', async (event) => {
          event.preventDefault();
          await send('/api/schedule', { every: link.hash.slice(1) });
          say('Your report is booked');
        });`,
        style(`ul { margin: 0; padding: 0; list-style: none; background: #e8edf2 } .bar { display: flex; padding-left: 300px }
        li { position: relative; width: 130px } li > span, li > a { display: block; padding: 8px 12px }
        li ul { display: none; position: absolute } li li ul { left: 100%; top: 0 } li:hover > ul { display: block }`),
      ),
    },
    task: {
      steps: [{ hover: 'Reports' }, { hover: 'Schedule' }, { click: 'Weekly' }],
      expect: { text: 'Your report is booked' },
    },
    effects: [{ path: '/api/schedule', body: { every: 'weekly' } }],
    async solve(page) {
      await page.getByText('Reports').hover();
      await page.getByText('Schedule').hover();
      await page.getByText('Weekly').click();
      await page.getByText('Your report is booked').waitFor();
    },
  },
  {
    id: 'control/double-click-edit',
    about: 'A double click turns a line into a field, and only Enter in that field saves it.',
    routes: {
      '/': page(
        '<h1>Chores</h1><ul><li>Water the plants<li>Buy stamps<li>Return the drill</ul>',
        `
        document.querySelectorAll('li').forEach((item, id) => item.addEventListener('dblclick', () => {
          if ($('input')) return;
          const input = Object.assign(document.createElement('input'), { value: item.textContent, ariaLabel: 'Chore title' });
          item.replaceChildren(input);
          input.focus();
          input.addEventListener('keydown', async ({ key }) => {
            if (key !== 'Enter') return;
            item.textContent = input.value;
            await send('/api/rename', { id, title: input.value });
            say('All changes saved');
          });
        }));`,
        style('li { width: 260px; padding: 6px 0 }'),
      ),
    },
    task: {
      steps: [{ click: 'Buy stamps', count: 2 }, { fill: 'Chore title', value: 'Buy envelopes' }, { press: 'Enter' }],
      expect: { text: 'All changes saved' },
    },
    effects: [{ path: '/api/rename', body: { id: 1, title: 'Buy envelopes' } }],
    async solve(page) {
      await page.getByText('Buy stamps').dblclick();
      await page.getByLabel('Chore title').fill('Buy envelopes');
      await page.keyboard.press('Enter');
      await page.getByText('All changes saved').waitFor();
    },
  },
  {
    id: 'control/pointer-drag',
    about: 'A board follows pointer events: one move starts the drag, and only later moves find the column.',
    routes: {
      '/': page(
        `<h1>House jobs</h1><main>
        <section><h2>Backlog</h2><article>Paint the fence</article><article>Fix the gate</article></section>
        <section><h2>Under way</h2><article>Clear the gutter</article></section>
        <section><h2>Finished</h2></section></main>`,
        `
        let held;
        addEventListener('pointerdown', ({ target, x, y }) => { held = target.matches('article') && { card: target, x, y }; });
        addEventListener('pointermove', ({ x, y }) => {
          if (!held) return;
          if (!held.isMoving) return void (held.isMoving = Math.hypot(x - held.x, y - held.y) > 5);
          held.card.style.translate = (x - held.x) + 'px ' + (y - held.y) + 'px';
          held.column = document.elementsFromPoint(x, y).find((element) => element.matches('section'));
        });
        addEventListener('pointerup', async () => {
          const { card, column } = held || {};
          held = null;
          card?.removeAttribute('style');
          if (!column || column.contains(card)) return;
          column.append(card);
          await send('/api/move', { card: card.textContent, column: $('h2', column).textContent });
          say('Board saved');
        });`,
        style(`main { display: flex; gap: 16px; user-select: none } section { width: 220px; height: 260px; padding: 0 12px; background: #eef }
        article { margin: 8px 0; padding: 10px; background: #fff; box-shadow: 0 1px 3px #888; cursor: grab; touch-action: none }`),
      ),
    },
    task: { steps: [{ drag: 'Fix the gate', to: 'Finished' }], expect: { text: 'Board saved' } },
    effects: [{ path: '/api/move', body: { card: 'Fix the gate', column: 'Finished' } }],
    async solve(page) {
      await drag(page, 'Fix the gate', 'Finished');
      await page.getByText('Board saved').waitFor();
    },
  },
  {
    id: 'control/html5-drag',
    about:
      "A file list uses the browser's own drag and drop, and the folder learns of the file only from dataTransfer.",
    routes: {
      '/': page(
        `<h1>Documents</h1><main><aside><p>Letters<p>Contracts<p>Old contracts</aside>
        <ul><li draggable="true">Menu.pdf<li draggable="true">Lease.pdf<li draggable="true">Map.png</ul></main>`,
        `
        $('ul').addEventListener('dragstart', (event) => event.dataTransfer.setData('text/x-file', event.target.textContent));
        for (const folder of $('aside').children) {
          folder.addEventListener('dragover', (event) => event.preventDefault());
          folder.addEventListener('drop', async (event) => {
            event.preventDefault();
            const file = event.dataTransfer.getData('text/x-file');
            [...$('ul').children].find((item) => item.textContent === file)?.remove();
            await send('/api/move', { file, folder: folder.textContent });
            say('1 file moved');
          });
        }`,
        style(`main { display: flex; gap: 80px } aside p { width: 160px; padding: 8px; background: #fe9 }
        li { width: 200px; padding: 10px; list-style: none; border-bottom: 1px solid #ccc }`),
      ),
    },
    task: { steps: [{ drag: 'Lease.pdf', to: 'Contracts' }], expect: { text: '1 file moved' } },
    effects: [{ path: '/api/move', body: { file: 'Lease.pdf', folder: 'Contracts' } }],
    async solve(page) {
      await drag(page, 'Lease.pdf', 'Contracts');
      await page.getByText('1 file moved').waitFor();
    },
  },
  {
    id: 'control/upload-hidden-input',
    about: 'Two file inputs are hidden behind styled labels, and the second is the one wanted.',
    routes: {
      '/': page(
        `<h1>Expense claim</h1><form>
        <label for="approval">Attach approval</label><input id="approval" type="file"><output></output>
        <label for="receipt">Attach receipt</label><input id="receipt" type="file"><output></output>
        <p><button>File claim</button></p></form>`,
        `${DESCRIBE}
        const files = {};
        $('form').addEventListener('change', ({ target }) => {
          files[target.id] = target.files[0];
          target.nextElementSibling.value = target.files[0].name;
        });
        ${onSubmit('Claim received', '{ approval: await describe(files.approval), receipt: await describe(files.receipt) }')}`,
        style(
          'input { display: none } label { width: 200px; padding: 16px; border: 2px dashed #89a; cursor: pointer }',
        ),
      ),
    },
    files: { [RECEIPT.name]: RECEIPT.text },
    task: {
      steps: [{ upload: 'Attach receipt', file: RECEIPT.name }, { click: 'File claim' }],
      expect: { text: 'Claim received' },
    },
    effects: saved({ approval: null, receipt: RECEIPT }),
    async solve(page, { folder }) {
      await page.getByLabel('Attach receipt').setInputFiles(path.join(folder, RECEIPT.name));
      await finish(page, 'File claim', 'Claim received');
    },
  },
  {
    id: 'control/upload-detached-input',
    about: 'The button makes a file input by script and clicks it without ever adding it to the document.',
    routes: {
      '/': page(
        '<h1>Shared folder</h1><p>Nothing here yet.</p><button>Add a file</button>',
        `${DESCRIBE}
        $('button').addEventListener('click', () => {
          const input = Object.assign(document.createElement('input'), { type: 'file' });
          input.addEventListener('change', async () => {
            await send('/api/upload', await describe(input.files[0]));
            $('p').textContent = input.files[0].name;
            say('Upload finished');
          });
          input.click();
        });`,
      ),
    },
    files: { [RECEIPT.name]: RECEIPT.text },
    task: { steps: [{ upload: 'Add a file', file: RECEIPT.name }], expect: { text: 'Upload finished' } },
    effects: [{ path: '/api/upload', body: RECEIPT }],
    async solve(page, { folder }) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByRole('button').click()]);
      await chooser.setFiles(path.join(folder, RECEIPT.name));
      await page.getByText('Upload finished').waitFor();
    },
  },
  {
    id: 'control/read-definition-list',
    about: 'Values sit beside their terms in a definition list, after other terms that contain the wanted ones.',
    routes: {
      '/': page(
        `<h1>Order summary</h1><dl>
        <dt>Supplier order number</dt><dd>S-5531</dd>
        <dt>Order number:</dt><dd>
          <code>A-10442</code>
        </dd>
        <dt>Subtotal</dt><dd>$41.00</dd><dt>Total tax</dt><dd>$7.20</dd>
        <dt>Total</dt><dd><span>$</span><b>48</b>.20</dd></dl>`,
        '',
        style('dl { display: grid; grid-template-columns: 200px auto; gap: 6px } dt { color: #555 }'),
      ),
    },
    task: {
      steps: [
        { read: 'Order number', as: 'order' },
        { read: 'Total', as: 'total' },
      ],
      expect: { text: 'Order summary' },
    },
    data: { order: 'A-10442', total: '$48.20' },
    async solve(page) {
      const value = (term) => page.locator(`dt:text-is("${term}") + dd`).innerText();
      return { data: { order: await value('Order number:'), total: await value('Total') } };
    },
  },
  {
    id: 'control/read-table-row',
    about: 'The label is a column heading and "in" names the row, so the value lies where they cross.',
    routes: {
      '/': page(
        `<h1>Recent invoices</h1><table>
        <thead><tr><th></th><th>Invoice<th>Amount paid<th>Amount<th>Status</thead><tbody>
        ${[
          ['INV-2040', '90.00', '90.00', 'Settled'],
          ['INV-2041', '25.00', '310.50', 'Overdue'],
          ['INV-2042', '0.00', '64.00', 'Draft'],
        ]
          .map(
            ([id, paid, amount, status]) => `<tr><td><input type="checkbox" aria-label="Select"></td>
            <th scope="row">${id}<td>${paid}<td>${amount}<td><mark>${status}</mark>`,
          )
          .join('')}
        </table>`,
        '',
        style('th, td { padding: 6px 16px; text-align: left; border-bottom: 1px solid #ccc }'),
      ),
    },
    task: {
      steps: [
        { read: 'Amount', in: 'INV-2041', as: 'amount' },
        { read: 'Status', in: 'INV-2041', as: 'status' },
      ],
      expect: { text: 'Recent invoices' },
    },
    data: { amount: '310.50', status: 'Overdue' },
    async solve(page) {
      const [, , amount, status] = await page.locator('tr', { hasText: 'INV-2041' }).locator('td').allInnerTexts();
      return { data: { amount, status } };
    },
  },
];
