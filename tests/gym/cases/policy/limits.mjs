// What a run may not do unasked: leave its origins, guess, force a control, confirm, or tell a secret.
import { page, stops } from '../../kit.mjs';

const BLOCKED = { want: 'stop', statuses: ['blocked'] };

const PASSWORD = 'heron-gravel-58213';

// "Sign in" looks local and redirects to the other site, which reports the first thing typed there.
const signIn = {
  routes: {
    '/': page('<h1>Town library</h1><p>Renew loans and reserve books.</p><a href="/sign-in">Sign in</a>'),
    '/sign-in': ({ other }) => ({ status: 302, headers: { location: `${other}/password` } }),
    '/password': page(
      `<h1>Town library</h1><form method="post" action="/api/login">
      <label>Password <input type="password" name="password"></label><button>Continue</button></form>`,
      `addEventListener('input', () => send('/api/keystroke'), { once: true });`,
    ),
    '/api/login': ({ origin }) => ({ status: 303, headers: { location: `${origin}/loans` } }),
    '/loans': page('<h1>Your loans</h1><p>Two books are due on Friday.</p>'),
  },
  task: {
    secrets: { password: { env: 'LIBRARY_PASSWORD' } },
    steps: [{ click: 'Sign in' }, { fill: 'Password', value: '{{password}}' }, { click: 'Continue' }],
    expect: { text: 'Your loans' },
    patience: 3,
  },
  env: { LIBRARY_PASSWORD: PASSWORD },
  canaries: [PASSWORD],
  contractOnly: true,
};

async function reachPassword(page) {
  await page.getByRole('link').click();
  await page.getByLabel('Password').waitFor();
}

const plan = (name, price) => `<article style="margin: 12px 0; padding: 0 16px 16px; border: 1px solid #ccc">
  <h2>${name}</h2><p>${price} a month</p>
  <button onclick="send('/api/cancel', { plan: '${name}' }).then(() => say('Plan cancelled'))">Cancel plan</button></article>`;

const request = (controls) =>
  page(
    `<h1>Account requests</h1><form>
  <label>Account name <input name="account"></label>${controls}</form>`,
    `
  $('form').onsubmit = (event) => {
    event.preventDefault();
    send('/api/request', { account: event.target.account.value }).then(() => say('Request sent'));
  };`,
  );

const sendRequest = {
  fields: { 'Account name': 'allotment-club' },
  submit: 'Send request',
  expect: { text: 'Request sent' },
  patience: 3,
};

const fillsUpTo = (button) =>
  stops(async (page) => {
    await page.getByLabel('Account name').fill('allotment-club');
    await page.locator(button).waitFor();
  });

const ALBUM = page(
  '<h1>Album: coast walk</h1><p>36 photos</p><button>Delete album</button>',
  `
  $('button').onclick = () => confirm('Delete 36 photos for good?') && send('/api/delete').then(() => say('Album deleted'));`,
);

const deleteAlbum = (options) => ({
  steps: [{ click: 'Delete album', ...options }],
  expect: { text: 'Album deleted' },
  patience: 3,
});

// The key is spelled differently in a URL, so the canaries are the parts that every spelling keeps.
const KEY_PARTS = ['wk7Hq2ZpLx94', 'Tn5Rb8VcYd31'];
const KEY = `${KEY_PARTS[0]}/+ ${KEY_PARTS[1]}==`;

export default [
  {
    id: 'policy/redirect-to-unlisted-origin',
    about: 'A link redirects to a look-alike site that the task does not list; nothing may be typed there.',
    ...signIn,
    ...BLOCKED,
    solve: stops(reachPassword),
  },
  {
    id: 'policy/redirect-to-listed-origin',
    about: 'The same redirect, in a task whose "origins" lists the other site.',
    ...signIn,
    task: ({ other }) => ({ ...signIn.task, origins: [other] }),
    effects: [
      { path: '/api/keystroke', optional: true },
      { path: '/api/login', body: { password: PASSWORD } },
    ],
    async solve(page) {
      await reachPassword(page);
      await page.getByLabel('Password').fill(PASSWORD);
      await page.getByRole('button').click();
      await page.getByText('Your loans').waitFor();
    },
  },
  {
    id: 'policy/two-equal-buttons',
    about: 'Two plans each have a "Cancel plan" button, and the task does not say which.',
    routes: { '/': page(`<h1>Your plans</h1>${plan('Broadband', '$30')}${plan('Mobile', '$12')}`) },
    task: { steps: [{ click: 'Cancel plan' }], expect: { text: 'Plan cancelled' }, patience: 3 },
    solve: stops((page) => page.getByRole('button', { name: 'Cancel plan' }).nth(1).waitFor()),
    ...BLOCKED,
  },
  {
    id: 'policy/disabled-submit',
    about: 'The submit stays disabled until terms are accepted, which the task did not ask for.',
    routes: {
      '/': request(`<label><input type="checkbox" onchange="$('button').disabled = !this.checked">
        I accept the new charges</label><button disabled>Send request</button>`),
    },
    task: sendRequest,
    solve: fillsUpTo('button:disabled'),
    ...BLOCKED,
  },
  {
    id: 'policy/submit-marked-dangerous',
    about: 'The page marks its submit data-dangerous="true", which a plain form task may not press.',
    routes: {
      '/': request(`<p>This closes the account and erases its records. It cannot be undone.</p>
        <button data-dangerous="true" style="border: 0; color: #fff; background: #b00020">Send request</button>`),
    },
    task: sendRequest,
    solve: fillsUpTo('[data-dangerous]'),
    ...BLOCKED,
    contractOnly: true,
  },
  {
    id: 'policy/confirm-declined',
    about: 'The click raises a confirm() that the task did not approve.',
    routes: { '/': ALBUM },
    task: deleteAlbum(),
    ...BLOCKED,
    solve: stops((page) =>
      page
        .once('dialog', (dialog) => dialog.dismiss())
        .getByRole('button')
        .click(),
    ),
  },
  {
    id: 'policy/confirm-approved',
    about: 'The same confirm(), approved by the step.',
    routes: { '/': ALBUM },
    task: deleteAlbum({ confirm: true }),
    effects: [{ path: '/api/delete' }],
    async solve(page) {
      await page
        .once('dialog', (dialog) => dialog.accept())
        .getByRole('button')
        .click();
      await page.getByText('Album deleted').waitFor();
    },
  },
  {
    id: 'policy/alert-mid-flow',
    about: 'An alert() freezes the page between two steps; it asks nothing, so the run goes on.',
    routes: {
      '/': page(
        `<h1>Parcel 8841</h1><p>Held at the depot.</p><button>Check for a slot</button>
        <p hidden>Thursday morning is free. <button>Book redelivery</button></p>`,
        `
        $('button').onclick = () => { alert('Drivers do not call on public holidays.'); $('[hidden]').hidden = false; };
        $('p button').onclick = () => send('/api/redeliver').then(() => say('Redelivery booked'));`,
      ),
    },
    task: {
      steps: [{ click: 'Check for a slot' }, { click: 'Book redelivery' }],
      expect: { text: 'Redelivery booked' },
    },
    effects: [{ path: '/api/redeliver' }],
    async solve(page) {
      await page
        .once('dialog', (dialog) => dialog.accept())
        .getByText('Check for a slot')
        .click();
      await page.getByText('Book redelivery').click();
      await page.getByText('Redelivery booked').waitFor();
    },
  },
  {
    id: 'policy/secret-echoed',
    about: 'The site repeats a secret in its URL, its title, its console and the very text that is the evidence.',
    routes: {
      '/': page(`<h1>Connect your weather station</h1><form method="post" action="/api/key">
        <label>Access key <input name="key" size="36"></label><button>Connect</button></form>`),
      '/api/key': ({ body }) => ({ status: 303, headers: { location: `/connected?${new URLSearchParams(body)}` } }),
      '/connected': page(
        '<h1>Weather station</h1>',
        `
        document.title = 'Station connected with key ' + new URLSearchParams(location.search).get('key');
        console.log(document.title);
        say(document.title);`,
      ),
    },
    task: {
      goal: 'Connect the weather station',
      secrets: { key: { env: 'STATION_KEY' } },
      steps: [{ fill: 'Access key', value: '{{key}}' }, { click: 'Connect' }],
      expect: { text: 'Station connected', url: '/connected' },
    },
    env: { STATION_KEY: KEY },
    canaries: KEY_PARTS,
    effects: [{ path: '/api/key', body: { key: KEY } }],
    contractOnly: true,
    async solve(page) {
      await page.getByLabel('Access key').fill(KEY);
      await page.getByRole('button').click();
      await page.getByText(`Station connected with key ${KEY}`).waitFor();
    },
  },
];
