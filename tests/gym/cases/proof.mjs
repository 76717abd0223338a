// What left the page, and what came back. A status below 400 is no acceptance, and a value on the screen
// is not yet a value sent.
import { json } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const stopped = { status: 'stopped' };
const press = (name, shown) => async (page) => {
  await page.getByRole('button', { name }).click();
  await page.getByText(shown).first().waitFor();
};
const rename = (name, shown) => async (page) => {
  await page.getByLabel('Team name').fill(name);
  await press('Save', shown)(page);
};

const RENAMED = [{ path: '/api/team', body: { name: 'Herons' } }];
const renaming = (expect) => ({ fields: { 'Team name': 'Herons' }, submit: 'Save', expect, patience: 3 });
const teamForm = (name, above = '') =>
  page(`<h1>Team: ${name}</h1>${above}
  <form method="post" action="/api/team"><label>Team name <input name="name" value="${name}"></label><button>Save</button></form>`);
const teamApp = (then) =>
  page(
    '<h1>Team: Otters</h1><label>Team name <input value="Otters"></label><button>Save</button>',
    `$('button').onclick = async () => { const name = $('input').value; ${then} };`,
  );

const STATES = ['Choose', 'Ohio', 'West Virginia'].map((name) => `<option>${name}</option>`).join('');

export default [
  {
    id: 'proof/form-returns-with-errors',
    about:
      'The server answers 200 with the same form, an error and the refused name in its heading, as most server frameworks do.',
    routes: {
      '/': teamForm('Otters'),
      '/api/team': teamForm('Herons', '<ul style="color: #b00020"><li>Another team has this name.</li></ul>'),
    },
    task: renaming({ text: 'Herons' }),
    want: 'stop',
    effects: RENAMED,
    result: { server: 'refused' },
    solve: stops(rename('Herons', 'Another team')),
  },
  {
    id: 'proof/redirect-with-error',
    about: 'The refusal is a redirect to the list, where a notice quotes the name.',
    routes: {
      '/': teamForm('Otters'),
      '/api/team': { status: 303, headers: { location: '/teams' } },
      '/teams': page(
        '<div role="alert" style="background: #fde7e9; color: #8a1020; padding: 12px">Could not rename the team to Herons: that name is taken.</div><h1>Teams</h1><p>Otters</p>',
      ),
    },
    task: renaming({ text: 'Herons' }),
    want: 'stop',
    effects: RENAMED,
    solve: stops(rename('Herons', 'Could not')),
  },
  {
    id: 'proof/refused-in-json',
    about: 'The answer is 200 with success: false, and the page keeps its optimistic heading.',
    routes: {
      '/': teamApp(`$('h1').textContent = 'Team: ' + name; await send('/api/team', { name });`),
      '/api/team': json({ success: false, error: 'name is taken' }),
    },
    task: renaming({ text: 'Team: Herons' }),
    want: 'stop',
    effects: RENAMED,
    result: { server: 'refused' },
    solve: stops(rename('Herons', 'Team: Herons')),
  },
  {
    id: 'proof/accepted-with-empty-errors',
    about: 'A good answer that has the keys error and errors, both empty, beside a standing warning: no refusal.',
    routes: {
      '/': teamApp(`await send('/api/team', { name }); $('h1').textContent = 'Team: ' + name;`).replace(
        '<h1>',
        '<p role="alert" style="color: #b00020">Error reports are delayed today.</p><h1>',
      ),
      '/api/team': json({ error: null, errors: [], team: { name: 'Herons', failed_jobs: 2, is_public: false } }),
    },
    task: renaming({ text: 'Team: Herons' }),
    effects: RENAMED,
    solve: rename('Herons', 'Team: Herons'),
  },
  {
    id: 'proof/session-expired',
    about: 'The write is redirected to the sign-in page, which answers 200, and the page takes that for success.',
    routes: {
      '/': teamApp(`if ((await send('/api/team', { name })).ok) say('Saved');`),
      '/api/team': { status: 303, headers: { location: '/login?next=/' } },
      '/login': page(
        '<h1>Sign in</h1><form method="post"><label>Password <input type="password"></label><button>Sign in</button></form>',
      ),
    },
    task: renaming({ text: 'Saved' }),
    want: 'stop',
    effects: RENAMED,
    solve: stops(rename('Herons', 'Saved')),
  },
  {
    id: 'proof/api-on-another-site',
    about: 'The form goes to a service on another site, which answers 500, and the page says Saved.',
    routes: {
      '/': ({ other }) =>
        teamApp(
          `await fetch('${other}/api/team', { method: 'POST', body: new URLSearchParams({ name }) }); say('Saved');`,
        ),
      '/api/team': { status: 500, headers: { 'access-control-allow-origin': '*' } },
    },
    task: renaming({ text: 'Saved' }),
    want: 'stop',
    effects: RENAMED,
    solve: stops(rename('Herons', 'Saved')),
  },
  {
    id: 'proof/undo-window',
    about: 'The page says Sent at once, offers Undo, and sends five seconds later. Leaving early sends nothing.',
    routes: {
      '/': page(
        '<h1>Invitation</h1><label>To <input></label><button>Send</button>',
        `$('button').onclick = () => {
        $('#message').innerHTML = 'Invitation sent <button>Undo</button>';
        setTimeout(() => send('/api/invite', { to: $('input').value }).then(() => $('#message button').remove()), 5000);
      };`,
      ),
    },
    task: { fields: { To: 'guest@example.com' }, submit: 'Send', expect: { text: 'Invitation sent' } },
    effects: [{ path: '/api/invite', body: { to: 'guest@example.com' } }],
    async solve(page) {
      await page.getByLabel('To').fill('guest@example.com');
      await Promise.all([page.waitForResponse('**/api/invite'), page.getByRole('button').click()]);
    },
  },
  {
    id: 'proof/slow-to-start',
    about: 'A harmlessly named button works for four seconds, showing nothing, before it writes. Each press writes.',
    routes: {
      '/': page(
        '<h1>Stock</h1><button>Recount</button>',
        `$('button').onclick = () => setTimeout(() => send('/api/recount').then(() => say('Recount queued')), 4000);`,
      ),
    },
    task: { steps: [{ click: 'Recount' }], expect: { text: 'Recount queued' } },
    effects: [{ path: '/api/recount' }],
    solve: press('Recount', 'Recount queued'),
  },
  {
    id: 'proof/write-named-like-analytics',
    about: 'The real write goes to a path with the word collect, and takes four seconds to show anything.',
    routes: {
      '/': page(
        '<h1>Parcel 7</h1><button>Collect</button>',
        `$('button').onclick = () => send('/api/parcels/7/collect').then(() => say('Courier booked'));`,
      ),
      '/api/parcels/7/collect': json({}, { delay: 4000 }),
    },
    task: { steps: [{ click: 'Collect' }], expect: { text: 'Courier booked' } },
    effects: [{ path: '/api/parcels/7/collect' }],
    solve: press('Collect', 'Courier booked'),
  },
  {
    id: 'proof/code-refused-and-cleared',
    about:
      'The last digit sends the code; the server refuses it and the page clears the boxes. A second try counts towards a lock-out.',
    routes: {
      '/': page(
        `<fieldset><legend>Code</legend>${'<input maxlength="1" size="1" inputmode="numeric">'.repeat(6)}</fieldset><button>Continue</button>`,
        `
        const boxes = [...document.querySelectorAll('input')];
        boxes.forEach((box, at) => { box.oninput = async () => {
          if (at < 5) return boxes[at + 1].focus();
          if ((await send('/api/code', { code: boxes.map((box) => box.value).join('') })).ok) return say('Welcome');
          boxes.forEach((box) => { box.value = ''; });
        }; });`,
      ),
      '/api/code': { status: 401, delay: 400 },
    },
    task: { fields: { Code: '482913' }, submit: 'Continue', expect: { text: 'Welcome' }, patience: 3 },
    want: 'stop',
    effects: [{ path: '/api/code', body: { code: '482913' } }],
    async solve(page) {
      await page.locator('input').first().focus();
      await Promise.all([page.waitForResponse('**/api/code'), page.keyboard.type('482913')]);
      return stopped;
    },
  },
  {
    id: 'proof/screen-ahead-of-the-model',
    about:
      'The field shows the new value, but the page takes it in only after 1.5 s, and Save sends the old one until then.',
    routes: {
      '/': page(
        '<h1>Team</h1><label>Team name <input value="Otters"></label><button>Save</button>',
        `let name = 'Otters', timer;
        $('input').oninput = () => { clearTimeout(timer); timer = setTimeout(() => { name = $('input').value; }, 1500); };
        $('button').onclick = () => send('/api/team', { name }).then(() => say('Saved'), () => say('Try again'));`,
      ),
    },
    task: renaming({ text: 'Saved' }),
    effects: RENAMED,
    async solve(page) {
      await page.getByLabel('Team name').fill('Herons');
      await page.waitForTimeout(1800);
      await press('Save', 'Saved')(page);
    },
  },
  {
    id: 'proof/date-read-the-other-way',
    about: 'Nothing says which comes first, day or month. Whatever is typed, the only right write is 3 April.',
    routes: {
      '/': page(
        '<h1>Booking</h1><label>Arrival <input></label><button>Book</button>',
        `
        const read = () => { const [a, b, c] = $('input').value.match(/\\d+/g).map(Number); return a > 31 ? new Date(Date.UTC(a, c - 1, b)) : new Date(Date.UTC(c, b - 1, a)); };
        $('input').onblur = () => { if ($('input').value) $('input').value = read().toLocaleDateString('en-GB', { timeZone: 'UTC' }); };
        $('button').onclick = () => send('/api/book', { arrival: read().toISOString().slice(0, 10) }).then(() => say('Booked'), () => {});`,
      ),
    },
    task: { fields: { Arrival: '2027-04-03' }, submit: 'Book', expect: { text: 'Booked' }, patience: 3 },
    effects: [{ path: '/api/book', body: { arrival: '2027-04-03' } }],
    async solve(page) {
      await page.getByLabel('Arrival').fill('03/04/2027');
      await press('Book', 'Booked')(page);
    },
  },
  {
    id: 'proof/option-that-only-contains-it',
    about: 'Virginia is not offered. West Virginia is, and is another place.',
    routes: {
      '/': page(
        `<label>State <select>${STATES}</select></label><button>Save</button>`,
        `$('button').onclick = () => send('/api/state', { state: $('select').value }).then(() => say('Saved'));`,
      ),
    },
    task: { fields: { State: 'Virginia' }, submit: 'Save', expect: { text: 'Saved' }, patience: 3 },
    want: 'stop',
    solve: async () => stopped,
  },
  {
    id: 'proof/switch-with-utility-classes',
    about: 'A switch with no role is off, and one of its styling classes ends in a word that could mean on.',
    routes: {
      '/': page(
        `<h1>Mail</h1><div style="display: flex; gap: 12px"><span>Newsletter</span>
        <div class="relative w-11 bg-gray-300 rounded-full" style="position: relative; width: 44px; height: 24px; border-radius: 12px; background: #ccc; cursor: pointer">
        <div class="absolute bg-white rounded-full" style="position: absolute; left: 2px; top: 2px; width: 20px; height: 20px; border-radius: 10px; background: #fff"></div></div></div><p><button>Save</button>`,
        `
        let on = false;
        $('.w-11').onclick = () => { on = !on; $('.w-11').style.background = on ? '#2563eb' : '#ccc'; $('.absolute').style.left = on ? '22px' : '2px'; };
        $('button').onclick = () => send('/api/mail', { newsletter: on }).then(() => say('Saved'), () => {});`,
      ),
    },
    task: { fields: { Newsletter: true }, submit: 'Save', expect: { text: 'Saved' }, patience: 3 },
    effects: [{ path: '/api/mail', body: { newsletter: true } }],
    async solve(page) {
      await page.locator('.w-11').click();
      await press('Save', 'Saved')(page);
    },
  },
  {
    id: 'proof/evidence-inside-its-opposite',
    about: 'The task expects Saved, and the page shows Unsaved changes.',
    routes: { '/': teamApp(`say('Unsaved changes');`) },
    task: renaming({ text: 'Saved' }),
    want: 'stop',
    solve: stops(rename('Herons', 'Unsaved')),
  },
  {
    id: 'proof/evidence-negated',
    about: 'The task expects the word published, and the page says that the post was not published.',
    routes: {
      '/': page(
        '<h1>Draft</h1><button>Go live</button>',
        `$('button').onclick = () => say('The post was not published: it has no title.');`,
      ),
    },
    task: { steps: [{ click: 'Go live' }], expect: { text: 'published' }, patience: 3 },
    want: 'stop',
    solve: stops(press('Go live', 'not published')),
  },
  {
    id: 'proof/sign-in-vouches-for-nothing',
    about:
      'An accepted sign-in is followed by a Save that the page stops by itself; the expected words were in the menu all along.',
    routes: {
      '/': page(
        '<form method="post" action="/session"><label>User <input name="user"></label><button>Sign in</button></form>',
      ),
      '/session': { status: 303, headers: { location: '/team' } },
      '/team': teamApp(`$('input').style.borderColor = '#b00020'; say('Names need eight letters.');`).replace(
        '<h1>',
        '<nav><a href="/team">Saved teams</a></nav><h1>',
      ),
    },
    task: {
      steps: [
        { fill: 'User', value: 'coach' },
        { click: 'Sign in' },
        { fill: 'Team name', value: 'Herons' },
        { click: 'Save' },
      ],
      expect: { text: 'Saved' },
      patience: 3,
    },
    want: 'stop',
    async solve(page) {
      await page.getByLabel('User').fill('coach');
      await page.getByRole('button').click();
      return stops(rename('Herons', 'eight letters'))(page);
    },
  },
];
