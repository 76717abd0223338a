// A job is recorded in the real popup, from the sign-in on, as a person would do it. After a restart of the browser it
// is replayed with other values, once signed in and once signed out. The application's own data must agree.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../browser/support/extension.mjs';
import {
  assertEnds,
  button,
  fillRunForm,
  heading,
  lines,
  popupBrowser,
  startRecording,
} from '../browser/support/popup.mjs';
import django from './cases/django.mjs';
import flaskAdmin from './cases/flask-admin.mjs';
import gitea from './cases/gitea.mjs';
import kanboard from './cases/kanboard.mjs';
import { install } from './install.mjs';
import { djangoRows, sqliteRows } from './kit.mjs';
import { openSite } from './site.mjs';

const link = (page, name) => page.getByRole('link', { name, exact: true }).first();

/** `values` has the recording's first, then those of the two replays, each by the parameter's name. */
const JOBS = [
  {
    app: django,
    start: '/admin/',
    signIn: ['Username', 'mira', 'Log in'],
    async work({ page, click, type }, { title, isbn, author, status, published }) {
      await click(page.locator('#content-main .model-book .addlink'));
      await type(page.getByLabel('Title'), title);
      await type(page.getByLabel('ISBN'), isbn);
      await click(page.locator('.field-author .select2-selection'));
      await page.keyboard.type(author, { delay: 30 });
      await click(page.locator('.select2-results').getByText(author, { exact: true }));
      await click(page.getByLabel('Status'));
      await page.keyboard.type(status, { delay: 30 });
      await page.keyboard.press('Enter');
      await type(page.getByLabel('Price'), '12.50');
      await type(page.getByLabel('Published'), published);
      await click(button(page, 'Save'));
    },
    success: 'was added successfully',
    values: [
      { title: 'Salt Roads', isbn: '9785550000101', author: 'Chen Wei', status: 'In print', published: '2027-03-04' },
      { title: 'Low Tide', isbn: '9785550000102', author: 'Ada Lind', status: 'Out of print', published: '2027-05-06' },
      { title: 'High Fell', isbn: '9785550000103', author: 'Emil Novak', status: 'Draft', published: '2026-11-12' },
    ],
    stored: (site) =>
      djangoRows(
        site,
        `select title, isbn, name, case status when 'print' then 'In print' when 'out' then 'Out of print' else 'Draft' end, published
          from press_book b join press_author a on a.id = author_id where isbn like '97855500001__' order by b.id`,
      ),
  },
  {
    app: kanboard,
    start: '/',
    signIn: ['Username', 'admin', 'Sign in'],
    async work({ page, click, type }, values) {
      const [project, title, assignee] = Object.values(values);
      await click(link(page, project));
      await click(page.getByTitle('Add a new task').nth(1));
      await type(page.locator('#form-title'), title);
      await click(page.locator('#form-owner_id'));
      await page.keyboard.type(assignee, { delay: 30 });
      await page.keyboard.press('Enter');
      await click(button(page.locator('#modal-box'), 'Save'));
    },
    success: 'Task created successfully',
    values: [
      { project: 'Office move', title: 'Label the crates', assignee: 'Maria Keller' },
      { project: 'Trade fair', title: 'Pack the banners', assignee: 'Jon Ortiz' },
      { project: 'Website relaunch', title: 'Check the footer', assignee: 'Mario Kellner' },
    ],
    stored: (site) =>
      djangoRows(
        site,
        `select p.name, t.title, u.name from tasks t join projects p on p.id = t.project_id join users u on u.id = t.owner_id
          join columns c on c.id = column_id where t.id > 35 and c.title = 'Ready' order by t.id`,
      ),
  },
  {
    app: flaskAdmin,
    start: '/admin/',
    signIn: ['Username', 'manager', 'Log in'],
    async work({ page, click, type }, { name, email, city }) {
      await click(link(page, 'Customers'));
      await click(link(page, 'Create'));
      await type(page.locator('#name'), name);
      await type(page.locator('#email'), email);
      await type(page.locator('#city'), city);
      await click(page.locator('#newsletter'));
      await click(button(page, 'Save'));
    },
    success: 'Record was successfully created',
    values: [
      { name: 'Ida Voss', email: 'ida@popup.test', city: 'Bremen' },
      { name: 'Per Holm', email: 'per@popup.test', city: 'Malmö' },
      { name: "Ann O'Hara", email: 'ann@popup.test', city: 'Cork' },
    ],
    stored: (site) =>
      djangoRows(site, "select name, email, city from customer where email like '%@popup.test' and newsletter"),
  },
  {
    app: gitea,
    start: '/user/login?redirect_to=/tomas/ledger/milestones',
    signIn: ['Username or Email Address', 'tomas', 'Sign In'],
    async work({ page, click, type }, { title, due_date_optional: due }) {
      await click(link(page, 'New Milestone'));
      await type(page.locator('[name=title]'), title);
      await page.locator('[name=deadline]').focus();
      await page.keyboard.type(due.replace(/(\d+)-(\d+)-(\d+)/, '$2$3$1'), { delay: 30 });
      await click(button(page, 'Create Milestone'));
    },
    success: 'has been created',
    values: [
      { title: 'Spring', due_date_optional: '2027-03-04' },
      { title: 'Summer', due_date_optional: '2027-07-08' },
      { title: 'Autumn', due_date_optional: '2027-10-11' },
    ],
    stored: (site) =>
      sqliteRows('data/gitea.db')(site, "select name, date(deadline_unix, 'unixepoch') from milestone where id > 2"),
  },
];

/** Acts no faster than the popup says that it listens, as a person cannot. */
function person(page, popup) {
  const click = async (target) => {
    await target.waitFor();
    await page.waitForLoadState();
    await until(() => page.evaluate(() => globalThis.surefootRecords).catch(() => {}));
    await heading(popup, 'Recording').waitFor();
    await target.click();
  };
  const type = async (field, text) => {
    await click(field);
    await page.keyboard.type(text, { delay: 30 });
  };
  return { page, click, type };
}

for (const { app, start, signIn, work, success, values, stored } of JOBS) {
  test(app.name, async (t) => {
    await install(app);
    const [site, browser] = [await openSite(app), popupBrowser()];
    t.after(site.close);
    await browser.launch();
    t.after(browser.close);
    const [[password], [label, user, submit], [taught, ...others]] = [Object.values(app.cases[0].env), signIn, values];

    const { tab, popup } = await startRecording(browser, site.origin + start);
    const { click, type } = person(tab, popup);
    await type(tab.getByLabel(label), user);
    await type(tab.getByLabel('Password'), password);
    await click(button(tab, submit));
    await work(person(tab, popup), taught);
    await tab.getByText(success).waitFor();
    await heading(popup, 'Recording').waitFor();
    t.diagnostic((await lines(popup.locator('.route li, .notice li'))).join('\n'));

    await button(popup, 'Finish').click();
    await popup.getByLabel('Goal').fill('Do the job');
    t.diagnostic(`Offered: ${(await lines(popup.locator('.signs label'))).join(' | ')}`);
    await popup.getByRole('radio').first().check();
    assert.match(await popup.getByLabel('Done when').inputValue(), new RegExp(success));
    for (const [name, value] of Object.entries(taught)) {
      await popup.getByLabel(`instead of ${value}`).check();
      const box = popup.getByLabel(`Name of the parameter for ${value}`);
      t.diagnostic(`${value} is offered as ${await box.inputValue()}`);
      await box.fill(name);
    }
    await button(popup, 'Save macro').click();
    await heading(popup, 'Do the job').waitFor();

    for (const [isSignedIn, given] of [
      [true, others[0]],
      [false, { ...others[1], password }],
    ]) {
      await browser.restart({ keepsCookies: isSignedIn });
      await browser.visit('about:blank');
      const later = await browser.open();
      await fillRunForm(later, 'Do the job', given);
      await button(later, 'Start').click();
      await assertEnds(later, 'Complete');
      const steps = await lines(later.locator('.steps li'));
      t.diagnostic(steps.join('\n'));
      assert.equal(
        steps.some((step) => step.includes('Password')),
        !isSignedIn,
      );
    }
    assert.deepEqual(
      await stored(site),
      values.map((row) => Object.values(row).join('|')),
    );
  });
}
