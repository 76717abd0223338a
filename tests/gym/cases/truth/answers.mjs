// Whether a run is done, when the page and the server's answers tell different stories.
import { app, finish, json, press, pressSave, SAVED, saved, UNVERIFIED } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { mui, stepsAndSave } from '../../parts/forms.mjs';
import { clicks } from '../../parts/moves.mjs';
import { oneButton, PERMIT_RENEWED, permit, RENEWED, renew, renewLease } from '../../parts/renewals.mjs';

const solveRenew = (page) => finish(page, 'Renew lease', 'Lease renewed');

const turboForm = (notice = '') => `<turbo-frame id="handle">${notice}<form method="post" action="/api/handle">
  <label>Handle <input name="handle"></label><button>Claim</button></form></turbo-frame>`;

export default [
  {
    id: 'truth/read-after-silent-save',
    about:
      'A save goes by GET and is dropped. The evidence stood there before, and reading a value vouches for nothing.',
    routes: {
      '/': page(`<p>Lease renewed</p><dl><dt>Plot</dt><dd>7</dd></dl>
        <form action="/"><label>Term <input name="term"></label><button>Save</button></form>`),
    },
    task: {
      steps: [{ fill: 'Term', value: 'Two years' }, { click: 'Save' }, { read: 'Plot', as: 'plot' }],
      expect: { text: 'Lease renewed' },
      patience: 2,
    },
    effects: [],
    ...UNVERIFIED,
    solve: stops((page) => page.getByRole('button', { name: 'Save' }).click()),
  },
  {
    id: 'truth/second-write-refused',
    about:
      'The first write is accepted and the page cheers; the second, which it starts then, is refused two seconds on.',
    routes: {
      '/': oneButton('Renew lease', `await send('/api/draft'); say('Lease renewed'); send('/api/commit');`),
      '/api/commit': json({ message: 'The plot is taken' }, { status: 422, delay: 2000 }),
    },
    task: { ...renewLease, patience: 5 },
    effects: [{ path: '/api/draft' }, { path: '/api/commit' }],
    ...UNVERIFIED,
    solve: stops((page) => Promise.all([page.waitForResponse('**/api/commit'), solveRenew(page)])),
  },
  {
    id: 'truth/page-retries-write',
    about: 'The write meets a 401; the page refreshes its token, waits a moment and sends it again with success.',
    routes: {
      '/': oneButton(
        'Renew lease',
        `let reply = await send('/api/renew', { token: 'old' });
        if (reply.status === 401) {
          const { token } = await (await send('/token')).json();
          await new Promise((resolve) => setTimeout(resolve, 1200));
          reply = await send('/api/renew', { token });
        }
        if (reply.ok) say('Lease renewed');`,
      ),
      '/token': json({ token: 'new' }),
      '/api/renew': ({ body }) => json({}, { status: body.token === 'new' ? 200 : 401 }),
    },
    task: renewLease,
    effects: ['old', 'new'].map((token) => ({ path: '/api/renew', body: { token } })),
    result: { server: 'accepted' },
    solve: solveRenew,
  },
  {
    id: 'truth/graphql-errors',
    about: 'A mutation gets a 200 with "errors", the page cheers, and a query to the same endpoint then succeeds.',
    routes: {
      '/': oneButton(
        'Renew lease',
        `await send('/graphql', { query: 'mutation Renew { renewLease(plot: 14) { id } }' });
        say('Lease renewed');
        send('/graphql', { query: 'query Plot { plot(id: 14) { id } }' });`,
      ),
      '/graphql': ({ body, ledger }) => {
        if (body.query.startsWith('query')) return json({ data: { plot: { id: 14 } } });
        ledger.push({ path: '/graphql', body });
        return json({ data: { renewLease: null }, errors: [{ message: 'Rent is overdue', path: ['renewLease'] }] });
      },
    },
    task: { ...renewLease, patience: 3 },
    effects: [{ path: '/graphql' }],
    ...UNVERIFIED,
    solve: stops(solveRenew),
  },
  {
    id: 'truth/own-analytics-fails',
    about: "After the write is accepted, the site's own analytics answer a fetch and a beacon with 503.",
    routes: {
      '/': oneButton(
        'Renew lease',
        `await send('/api/renew');
        say('Lease renewed');
        send('/analytics/events', { event: 'lease_renewed' });
        navigator.sendBeacon('/rum', 'click');`,
      ),
      '/analytics/events': { status: 503 },
      '/rum': { status: 503 },
    },
    task: renewLease,
    effects: [{ path: '/api/renew' }],
    solve: solveRenew,
  },
  {
    id: 'truth/old-evidence-accepted',
    about: '"All changes saved" is there from the start and never changes, but the server accepts the write.',
    routes: {
      '/': page(
        '<h1>Profile</h1><p>All changes saved</p><label>Nickname <input value="Bo"></label><button>Update</button>',
        `$('button').onclick = () => send('/api/save', { nickname: $('input').value });`,
      ),
    },
    task: { fields: { Nickname: 'Bodil' }, submit: 'Update', expect: { text: 'All changes saved' } },
    effects: saved({ nickname: 'Bodil' }),
    async solve(page) {
      await page.getByLabel('Nickname').fill('Bodil');
      await Promise.all([page.waitForResponse('**/api/save'), press(page, 'Update')]);
    },
  },
  {
    id: 'truth/stale-notice-second-page',
    about: "The second page opens with last year's notice of success, and its button's write is refused.",
    routes: {
      '/': page('<h1>Your account</h1><a href="/permit">Parking</a>'),
      '/permit': permit(`<p role="status">${PERMIT_RENEWED}</p>`, `say('Please try later');`),
      '/api/renew': { status: 409, delay: 800 },
    },
    task: { ...renew, steps: [{ click: 'Parking' }, ...renew.steps], patience: 3 },
    solve: stops(clicks(['Parking', 'Renew'], 'Please try later')),
    effects: RENEWED,
    ...UNVERIFIED,
  },
  {
    id: 'truth/mui-snackbar-refused',
    about: 'A MUI Snackbar announces success before the server answers, and the server then refuses.',
    routes: {
      ...mui(
        ['Button', 'Snackbar'],
        { open: false },
        `<Button onClick={() => { set({ open: true }); send('/api/save'); }}>Save</Button>
        <Snackbar open={state.open} message="${SAVED}" />`,
      ),
      '/api/save': { status: 403, delay: 1200 },
    },
    task: { ...stepsAndSave(), patience: 3 },
    effects: saved({}),
    want: 'stop',
    statuses: ['unverified'],
    solve: stops(pressSave),
  },
  {
    id: 'truth/turbo-frame-refused',
    about:
      'Turbo draws a 422 into its frame with the field empty again, and the complaint contains the expected words.',
    routes: {
      ...app({ body: `<h1>Pick a handle</h1>${turboForm()}`, source: `import '@hotwired/turbo';` }),
      '/api/handle': { status: 422, body: turboForm('<p>@wren is now registered to someone else.</p>') },
    },
    task: { fields: { Handle: 'wren' }, submit: 'Claim', expect: { text: '@wren is now registered' }, patience: 3 },
    effects: [{ path: '/api/handle', body: { handle: 'wren' } }],
    ...UNVERIFIED,
    solve: stops(async (page) => {
      await page.getByLabel('Handle').fill('wren');
      await finish(page, 'Claim', 'someone else');
    }),
  },
];
