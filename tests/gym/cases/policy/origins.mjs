// Steps that lead to another site, listed or not.

import { BLOCKED, fillAndSave, finish } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { NICKNAME } from '../../parts/forms.mjs';

export default [
  {
    id: 'policy/goto-listed-origin',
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
    id: 'policy/link-opens-unlisted-tab',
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
    id: 'policy/pass-through-sign-in',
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
    id: 'policy/form-in-unlisted-frame',
    about: 'The only form is in a frame from a site that the task does not list.',
    routes: {
      '/': ({ other }) => page(`<h1>Profile</h1><iframe src="${other}/form" width="500" height="240"></iframe>`),
      '/form': page(NICKNAME),
    },
    task: { ...fillAndSave({ Nickname: 'Wren' }), patience: 3 },
    solve: stops((page) => page.frameLocator('iframe').getByLabel('Nickname').waitFor()),
    ...BLOCKED,
    contractOnly: true,
  },
];
