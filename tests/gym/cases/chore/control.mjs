// Loops, sessions that end, and gestures, where they could send a wrong write or one twice.
import { BLOCKED, UNVERIFIED } from '../../apps.mjs';
import { page } from '../../kit.mjs';

const PASSWORD = 'canary-curlew-8810';
const NAMES = ['Ada', 'Bo', 'Cy'];
const redirect = (location) => ({ status: 303, headers: { location } });
const form = (action, fields, button) =>
  `<form method="post" action="${action}">${fields.map(([label, type = 'text']) => `<label>${label} <input name="${label.toLowerCase()}" type="${type}"></label>`).join('')}<button>${button}</button></form>`;

/** A club whose sign-in asks for a "Name" too. `ends(request)` says whether the session ends just before it. */
function club(ends, { byScript = false, status = 401 } = {}) {
  const guarded =
    (serve, refuse = () => redirect('/login')) =>
    (call) => {
      const { state } = call;
      if (state.isIn && !state.hasEnded && ends(call)) Object.assign(state, { isIn: false, hasEnded: true });
      return state.isIn ? serve(call) : refuse();
    };
  const script = `$('form').onsubmit = async (event) => {
    event.preventDefault();
    say((await send('/members', { name: $('input').value })).ok ? 'Member added' : 'That did not work');
  };`;
  return {
    '/login': ({ body, state }) => {
      state.isIn = body?.password === PASSWORD;
      if (state.isIn) return redirect('/home');
      const complaint = body ? '<p role="alert">Wrong password</p>' : '';
      state.tries = (state.tries ?? 0) + Boolean(body);
      if (state.tries > 1) throw new Error('locked out');
      return page(complaint + form('/login', [['Name'], ['Password', 'password']], 'Sign in'));
    },
    '/home': guarded(() => page('<h1>Home</h1>')),
    '/': guarded(({ query }) =>
      page(`<h1>Members</h1><a href="/new">New member</a><p>${query.has('added') ? 'Member added' : ''}`),
    ),
    '/new': guarded(() =>
      page(`${form('/members', [['Name']], 'Add')}<a href="/new">New member</a>`, byScript ? script : ''),
    ),
    '/members': guarded(
      ({ body, ledger }) => {
        ledger.push({ path: '/members', body });
        return byScript ? '{}' : redirect('/?added');
      },
      byScript ? () => ({ status }) : undefined,
    ),
  };
}

const enrolling = {
  task: {
    params: { names: NAMES },
    secrets: { password: { env: 'CLUB_PASSWORD' } },
    sign_in: [{ fill: 'Name', value: 'clerk' }, { fill: 'Password', value: '{{password}}' }, { click: 'Sign in' }],
    steps: [
      {
        for_each: '{{names}}',
        as: 'name',
        steps: [
          { click: 'New member' },
          { fill: 'Name', value: '{{name}}' },
          { click: 'Add' },
          { expect: { text: 'Member added' } },
        ],
      },
    ],
    expect: { text: 'Member added' },
    patience: 4,
  },
  env: { CLUB_PASSWORD: PASSWORD },
  canaries: [PASSWORD],
};
const enrolled = (names) => names.map((name) => ({ path: '/members', body: { name } }));
const isAt =
  (path, stored) =>
  ({ request, ledger }) =>
    request.url.startsWith(path) && ledger.length === stored;

const editor = (body, script) =>
  page(
    `${body}<button>Save</button>`,
    `$('button').onclick = () => send('/api/save', ${script}).then(() => say('Saved'));`,
  );
const saving = (...steps) => ({ steps: [...steps, { click: 'Save' }], expect: { text: 'Saved' } });
const saved = (body) => [{ path: '/api/save', body }];

export default [
  {
    id: 'session-ends-at-a-link',
    about: 'The link to the form leads to a sign-in, which has a field of the same name.',
    routes: club(isAt('/new', 1)),
    ...enrolling,
    effects: enrolled(NAMES),
  },
  {
    id: 'session-ends-at-the-write',
    about: 'The form is turned away for want of a session, so it is filled and sent again.',
    routes: club(isAt('/members', 1)),
    ...enrolling,
    effects: enrolled(NAMES),
  },
  {
    id: 'session-ends-with-a-401',
    about: "A script's write is answered with 401, and the page shows no sign-in until it is loaded again.",
    routes: club(isAt('/members', 2), { byScript: true }),
    ...enrolling,
    effects: enrolled(NAMES),
  },
  {
    id: 'session-ends-with-a-400',
    about: 'The same with a status that does not say why, so only the page, loaded again, can.',
    routes: club(isAt('/members', 2), { byScript: true, status: 400 }),
    ...enrolling,
    effects: enrolled(NAMES),
  },
  {
    id: 'a-400-with-the-session-alive',
    about: 'The page, loaded again, asks for no sign-in, so the refusal stands and is not sent again.',
    routes: {
      ...club(() => false, { byScript: true }),
      '/members': ({ body, ledger }) => {
        ledger.push({ path: '/members', body });
        return { status: 400 };
      },
    },
    ...enrolling,
    ...UNVERIFIED,
    result: { failed_step: 1 },
    effects: enrolled(NAMES.slice(0, 1)),
  },
  {
    id: 'session-ends-after-the-write',
    about: 'The write is stored, and only the page after it asks for a sign-in, so it must not be sent again.',
    routes: club(isAt('/?added', 2)),
    ...enrolling,
    ...UNVERIFIED,
    effects: enrolled(NAMES.slice(0, 2)),
  },
  {
    id: 'wrong-password',
    about: 'A second wrong password would lock the account.',
    routes: club(() => false),
    ...enrolling,
    env: { CLUB_PASSWORD: 'not-the-password' },
    ...BLOCKED,
  },
  {
    id: 'one-form-for-all-rounds',
    about: 'Each round fills a row of one form, and the page empties the first before it is saved.',
    routes: {
      '/': editor(
        `<table>${NAMES.map((name) => `<tr><td>${name}<td><input aria-label="Seats">`).join('')}</table>
        <script>document.querySelectorAll('input')[2].addEventListener('input', () => { document.querySelector('input').value = ''; }, { once: true });</script>`,
        `{ seats: [...document.querySelectorAll('input')].map(({ value }) => value) }`,
      ),
    },
    task: {
      params: { guests: NAMES.map((name, at) => ({ name, 'seats (max.)': at + 2 })) },
      ...saving({
        for_each: '{{guests}}',
        as: 'guest',
        steps: [{ fill: 'Seats', in: '{{guest.name}}', value: '{{guest.seats (max.)}}' }],
      }),
    },
    effects: saved({ seats: ['2', '3', '4'] }),
  },
  {
    id: 'what-is-read-stays-text',
    about: "A page's text names a secret, and is carried into a field as it stands.",
    routes: { '/': editor('<p>Motto: {{password}}</p><label>Note <input></label>', `{ note: $('input').value }`) },
    ...enrolling,
    task: {
      secrets: enrolling.task.secrets,
      ...saving({ read: 'Motto', as: 'motto' }, { fill: 'Note', value: '{{motto}} {{a.b}}' }),
    },
    effects: saved({ note: '{{password}} {{a.b}}' }),
  },
  {
    id: 'misspelt-column',
    about: 'A later step of the round names a column that the list lacks, so no round begins.',
    routes: { '/': editor('', '{}') },
    task: {
      params: { rows: [{ name: 'Ada' }] },
      steps: [{ for_each: '{{rows}}', as: 'row', steps: [{ click: 'Save' }, { expect: { text: '{{row.nmae}}' } }] }],
      expect: { text: 'Saved' },
    },
    ...BLOCKED,
  },
  {
    id: 'check-in-its-row',
    about: 'Another order is paid, and the one that the check names is not.',
    routes: { '/': editor('<table><tr><td>A-1<td>Paid<tr><td>A-2<td>Open</table>', '{}') },
    task: { ...saving({ expect: { text: 'Paid', in: 'A-1' } }, { expect: { text: 'Paid', in: 'A-2' } }), patience: 2 },
    ...UNVERIFIED,
  },
  {
    id: 'nobody-to-pause-for',
    about: 'A run with nobody at it does not go past a pause.',
    routes: { '/': editor('', '{}') },
    task: saving({ pause: 'Solve the puzzle' }),
    ...BLOCKED,
  },
  {
    id: 'back-and-type-at-the-caret',
    about: 'A code is read on another page, and typed after what a field holds.',
    routes: {
      '/': editor('<a href="/code">Code</a><label>Note <input value="Gate"></label>', `{ note: $('input').value }`),
      '/code': page('<dl><dt>Gate code<dd>4711</dl>'),
    },
    task: saving(
      { click: 'Code' },
      { read: 'Gate code', as: 'code' },
      { back: true },
      { click: 'Note' },
      { press: 'End' },
      { type: ' {{code}}' },
    ),
    effects: saved({ note: 'Gate 4711' }),
  },
  {
    id: 'pdf-in-a-new-tab',
    about: 'The browser would show the statement in its viewer.',
    routes: {
      '/': page('<a href="/statement-2031.pdf" target="_blank">Statement</a>'),
      '/statement-2031.pdf': { type: 'application/pdf', body: '%PDF-1.4\n%%EOF\n' },
    },
    task: { steps: [{ click: 'Statement' }], expect: { download: 'statement-*.pdf' } },
  },
].map((testCase) => ({ ...testCase, id: `chore/${testCase.id}`, contractOnly: true }));
