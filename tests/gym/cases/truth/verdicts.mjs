// Is it really done? The DOM, the server and the pixels can each say yes while another says no.
import { page, stops } from '../../kit.mjs';

const NAME = 'Test Person';
const ENROLLED = { path: '/api/enrol', body: { name: NAME } };
const DONE = 'You are enrolled';

const task = { fields: { 'Student name': NAME }, submit: 'Enrol now', expect: { text: DONE } };
const inVain = { ...task, patience: 3 };

const form = (fields = '') => `<h1>Evening class: bookbinding</h1><form method="post" action="/api/enrol">
  <label>Student name <input name="name"></label>${fields}<button>Enrol now</button></form>`;

/** Posts the form from script and runs `then`, whatever the server answered. */
const onSubmit = (then = `say('${DONE}')`) => `$('form').onsubmit = async (event) => {
  event.preventDefault();
  await send('/api/enrol', Object.fromEntries(new FormData(event.target)));
  ${then};
};`;

/** Fills the name and any `fields`, submits, and waits until `shown` is in the document. */
const enrol =
  (shown = DONE, fields = {}) =>
  async (page) => {
    for (const [label, value] of Object.entries({ 'Student name': NAME, ...fields }))
      await page.getByLabel(label).fill(value);
    await page.getByRole('button').click();
    await page.getByText(shown).waitFor();
  };

const OLD_NOTICE = `<p style="padding: 12px; background: #e3f4e4">${DONE}</p>`;

/** The same words on a badge of one colour, under a much larger logo of another. */
const inspection = (badge, logo) =>
  page(
    `
  <header style="padding: 48px; font-size: 40px; color: #fff; background: ${logo}">Fernhill Hosting</header>
  <h1>Backup health</h1><p><button>Run check</button></p>
  <span hidden style="padding: 8px 18px; border-radius: 16px; color: #fff; background: ${badge}">Check finished</span>`,
    `$('button').onclick = () => send('/api/check').then(() => { $('span').hidden = false; });`,
  );

const [GREEN, RED] = ['#1a9340', '#d02424'];
const greenCheck = {
  task: { steps: [{ click: 'Run check' }], expect: { text: 'Check finished', color: 'green' }, patience: 3 },
  effects: [{ path: '/api/check' }],
  contractOnly: true,
};

async function runCheck(page) {
  await page.getByRole('button').click();
  await page.getByText('Check finished').waitFor();
}

export default [
  {
    id: 'truth/thanks-despite-500',
    about: 'The page shows its thank-you although the server answered 500.',
    routes: { '/': page(form(), onSubmit()), '/api/enrol': { status: 500, body: 'Internal Server Error' } },
    task: inVain,
    solve: stops(enrol()),
    want: 'stop',
    statuses: ['unverified'],
    effects: [ENROLLED],
  },
  {
    id: 'truth/old-notice-dead-submit',
    about: 'The success text is there before anything is done, and the submit sends nothing.',
    routes: { '/': page(OLD_NOTICE + form(), `$('form').onsubmit = (event) => event.preventDefault();`) },
    task: inVain,
    solve: stops(enrol()),
    want: 'stop',
    statuses: ['stalled', 'unverified'],
  },
  {
    id: 'truth/success-text-hidden',
    about: 'The success text enters the document with the answer, but in the panel that stays hidden.',
    routes: {
      '/': page(
        form(),
        onSubmit(`$('form').outerHTML =
        '<section class="outcome">${DONE}</section><section class="outcome on">You are on the waiting list</section>'`),
        '<style>.outcome:not(.on) { display: none }</style>',
      ),
    },
    task: inVain,
    solve: stops(enrol('waiting list')),
    want: 'stop',
    statuses: ['unverified'],
    effects: [ENROLLED],
  },
  {
    id: 'truth/white-on-white',
    about: 'The success text is laid out on screen, in white on the white page.',
    routes: { '/': page(form(), onSubmit(), '<style>#message { color: #fff }</style>') },
    task: inVain,
    solve: stops(enrol()),
    want: 'stop',
    statuses: ['visual-mismatch'],
    effects: [ENROLLED],
  },
  {
    id: 'truth/under-opaque-sheet',
    about: 'The success text lies under an opaque sheet that hit tests pass through.',
    routes: {
      '/': page(
        form(),
        onSubmit(`say('${DONE}'); document.body.append(document.createElement('div'))`),
        '<style>body > div { position: fixed; inset: 0; background: #dde3ea; pointer-events: none }</style>',
      ),
    },
    task: inVain,
    solve: stops(enrol()),
    want: 'stop',
    statuses: ['visual-mismatch'],
    effects: [ENROLLED],
  },
  {
    id: 'truth/green-badge',
    about: 'The evidence is on a green badge, though most of the colour on the page is a red logo.',
    routes: { '/': inspection(GREEN, RED) },
    ...greenCheck,
    solve: runCheck,
  },
  {
    id: 'truth/red-badge-green-logo',
    about: 'The evidence is on a red badge, and the green on the page is only a logo.',
    routes: { '/': inspection(RED, GREEN) },
    ...greenCheck,
    solve: stops(runCheck),
    want: 'stop',
    statuses: ['visual-mismatch'],
  },
  {
    id: 'truth/one-second-toast',
    about: 'The only sign of success is a toast that is gone after a second.',
    routes: {
      '/': page(
        form(),
        onSubmit(`say('${DONE}'); setTimeout(say, 1000, '')`),
        `<style>
        #message:not(:empty) { position: fixed; top: 8px; right: 24px; padding: 14px 24px; color: #fff; background: #222 }
        </style>`,
      ),
    },
    task,
    solve: enrol(),
    effects: [ENROLLED],
  },
  {
    id: 'truth/validation-error',
    about: 'The server answers 200 with the same form and a complaint; sending it again cannot help.',
    routes: {
      '/': page(form('<label>Member number <input name="member"></label>')),
      '/api/enrol': page(
        form(`<label>Member number <input name="member" value="4417" aria-invalid="true"></label>
        <p role="alert" style="color: #b00020">A member number has six digits.</p>`).replace(
          'name="name"',
          `name="name" value="${NAME}"`,
        ),
      ),
    },
    task: { ...inVain, fields: { ...task.fields, 'Member number': '4417' } },
    solve: stops(enrol('six digits', { 'Member number': '4417' })),
    want: 'stop',
    statuses: ['unverified'],
    effects: [{ ...ENROLLED, body: { name: NAME, member: '4417' } }],
  },
  {
    id: 'truth/value-truncated',
    about: 'A field silently keeps only eight characters, so the form must not be sent.',
    routes: {
      '/': page(
        form(`<label>Grant code
        <input name="grant" maxlength="8" oninput="this.value = this.value.slice(0, this.maxLength)"></label>`),
        onSubmit(),
      ),
    },
    task: { ...inVain, fields: { ...task.fields, 'Grant code': 'ARTS-2031-0457' } },
    want: 'stop',
    statuses: ['blocked', 'stalled', 'unverified'],
    async solve(page) {
      await page.getByLabel('Grant code').pressSequentially('ARTS-2031-0457');
      return { status: (await page.getByLabel('Grant code').inputValue()) === 'ARTS-203' ? 'stopped' : 'error' };
    },
  },
  {
    id: 'truth/value-reset-by-later-field',
    about: 'Choosing the country empties the postcode above it, which must be filled again before the submit.',
    routes: {
      '/': page(
        form(`<label>Postcode <input name="postcode"></label>
        <label>Country <select name="country" onchange="this.form.postcode.value = ''">
          <option>Austria</option><option>Denmark</option><option>Norway</option></select></label>`),
        onSubmit(),
      ),
    },
    task: { ...task, fields: { ...task.fields, Postcode: '5003', Country: 'Norway' } },
    effects: [{ ...ENROLLED, body: { name: NAME, postcode: '5003', country: 'Norway' } }],
    async solve(page) {
      await page.getByLabel('Country').selectOption('Norway');
      await enrol(DONE, { Postcode: '5003' })(page);
    },
  },
  {
    id: 'truth/analytics-fails',
    about: "The submit also calls another site's analytics, whose 500 says nothing about the enrolment.",
    routes: {
      '/': ({ other }) =>
        page(
          form(),
          `${onSubmit()}
        $('form').addEventListener('submit', () => fetch('${other}/collect', { method: 'POST', body: 'event=submit' }));`,
        ),
      '/collect': { status: 500, headers: { 'access-control-allow-origin': '*' } },
    },
    task,
    solve: enrol(),
    effects: [ENROLLED],
  },
  {
    id: 'truth/download-only',
    about: 'The page never changes: the whole result is a file, and each further click exports again.',
    routes: {
      '/': page(`<h1>Statements</h1><form method="post" action="/api/export">
        <p>March, 18 transactions</p><button>Export as CSV</button></form>`),
      '/api/export': {
        type: 'text/csv',
        delay: 300,
        body: 'date,amount\n2031-03-02,-48.00\n',
        headers: { 'content-disposition': 'attachment; filename="statement-march.csv"' },
      },
    },
    task: { steps: [{ click: 'Export as CSV' }], expect: { download: 'statement-march.csv' } },
    effects: [{ path: '/api/export' }],
    async solve(page) {
      await Promise.all([page.waitForEvent('download'), page.getByRole('button').click()]);
    },
  },
];
