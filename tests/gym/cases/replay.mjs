// A macro on another day, with other values. It does what was asked, or nothing; and a user's slip does not spoil it.
import { page } from '../kit.mjs';

const stopped = async () => ({ status: 'stopped' });
const members = (names) =>
  page(
    `<h1>Members</h1><table>${names.map((name) => `<tr><td>${name}<td><button onclick="remove_('${name}')">Remove</button>`).join('')}</table>`,
    `const remove_ = (name) => send('/api/remove', { name }).then(() => say('Member removed'));`,
  );

const REMOVE = 'Remove {{name}}';
const removing = (name, { url, before = async () => {} } = {}) => ({
  task: { url, goal: REMOVE, params: { name }, patience: 3 },
  effects: [{ path: '/api/remove', body: { name } }],
  result: { model_calls: 0 },
  async solve(page) {
    await before(page);
    await page.locator(`button[onclick*="'${name}'"]`).click();
    await page.getByText('Member removed').waitFor();
  },
});
const taught = (run, first = []) => ({
  ...run,
  task: { ...run.task, steps: [...first, { click: 'Remove', in: '{{name}}' }], expect: { text: 'Member removed' } },
});
const refused = (name) => ({ task: removing(name).task, want: 'stop', solve: stopped });

const signIn = async (page) => {
  await page.getByLabel('User').fill('clerk');
  await page.getByRole('button', { name: 'Sign in' }).click();
};
const SIGN_IN = [{ fill: 'User', value: 'clerk' }, { click: 'Sign in' }];
const signInPage = page('<form method="post"><label>User <input name="user"></label><button>Sign in</button></form>');
const CLUB = members(['Ann Lee', 'Bo Ito', 'Cy Diaz']);

const orderForm = (choice) =>
  page(
    `<label>Item <input></label>${choice}<button>Order</button>`,
    `$('button').onclick = () => send('/api/order', { item: $('input').value, delivery: $('select')?.value ?? 'Standard' }).then(() => say('Order placed'));`,
  );
const ordering = (item, delivery, more) => ({
  task: { goal: 'Order {{item}} by {{delivery}} post', params: { item, delivery }, ...more },
  effects: [{ path: '/api/order', body: { item, delivery } }],
  async solve(page) {
    await page.fill('input', item);
    if (delivery !== 'Standard') await page.selectOption('select', delivery);
    await page.click('button');
    await page.getByText('Order placed').waitFor();
  },
});
const TAUGHT_ORDER = ordering('Mug', 'Standard', {
  steps: [{ fill: 'Item', value: '{{item}}' }, { click: 'Order' }],
  expect: { text: 'Order placed' },
});

export default [
  {
    id: 'replay/parameter-already-chosen',
    about:
      'Standard was already chosen when the goal was taught, so no step set it. A replay for Express orders Express.',
    routes: { '/': orderForm('<label>Delivery <select><option>Standard<option>Express</select></label>') },
    contractOnly: true,
    runs: [TAUGHT_ORDER, ordering('Tray', 'Express')],
  },
  {
    id: 'replay/parameter-that-nothing-holds',
    about: 'Nothing on the page chooses the delivery, so a replay for Express must not order.',
    routes: { '/': orderForm('') },
    contractOnly: true,
    runs: [TAUGHT_ORDER, { task: ordering('Tray', 'Express').task, want: 'stop', solve: stopped }],
  },
  {
    id: 'replay/name-inside-another',
    about: 'Ann Lee has gone, and Mary Ann Lee is somebody else.',
    routes: { '/': ({ run }) => members(run ? ['Mary Ann Lee', 'Cy Diaz'] : ['Bo Ito', 'Mary Ann Lee', 'Cy Diaz']) },
    contractOnly: true,
    runs: [taught(removing('Bo Ito')), refused('Ann Lee')],
  },
  {
    id: 'replay/after-a-typo',
    about: 'A run for a name that is not there changes nothing, and the macro still serves the next.',
    routes: { '/': CLUB },
    contractOnly: true,
    runs: [taught(removing('Bo Ito')), refused('Cy Daiz'), removing('Cy Diaz')],
  },
  {
    id: 'replay/still-signed-in',
    about: 'The route began with a sign-in, which the site does not ask for this time.',
    routes: { '/': ({ run, request }) => (run === 0 && request.method === 'GET' ? signInPage : CLUB) },
    contractOnly: true,
    runs: [taught(removing('Bo Ito', { before: signIn }), SIGN_IN), removing('Cy Diaz')],
  },
  {
    id: 'replay/sign-in-remembers-the-way',
    about: 'The start address redirects to a sign-in page, whose query says where to go afterwards.',
    routes: {
      '/members': ({ query }) =>
        query.has('in') ? CLUB : { status: 302, headers: { location: '/login?next=/members' } },
      '/login': ({ request, query }) =>
        request.method === 'GET'
          ? signInPage
          : { status: 303, headers: { location: `${query.get('next') ?? '/'}?in` } },
      '/': page('<h1>Club news</h1>'),
    },
    contractOnly: true,
    runs: [
      taught(removing('Bo Ito', { url: '/members', before: signIn }), SIGN_IN),
      removing('Cy Diaz', { url: '/members', before: signIn }),
    ],
  },
  {
    id: 'replay/write-of-the-first-visit',
    about: 'The first visit to the list stores a default view. Later ones do not, and need not.',
    routes: {
      '/': page('<a href="/members">Members</a>'),
      '/members': ({ run }) => CLUB.replace('</body>', run ? '</body>' : `<script>send('/views');</script></body>`),
    },
    contractOnly: true,
    runs: [
      taught(removing('Bo Ito', { before: (page) => page.click('a') }), [{ click: 'Members' }]),
      removing('Cy Diaz', { before: (page) => page.click('a') }),
    ],
  },
];
