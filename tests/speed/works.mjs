// Whole pieces of work, each timed from the launch of a browser to its exit, beside a hand-written Playwright script.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { SUREFOOT } from '../browser/support/cli.mjs';
import { behindSignIn, PASSWORD, SIGN_IN, table } from '../browser/support/club.mjs';
import large from '../gym/cases/large.mjs';
import { executablePath } from '../gym/chromium.mjs';
import { page } from '../gym/kit.mjs';
import { openSite } from '../gym/site.mjs';

const range = (length) => Array.from({ length }, (_, at) => at);
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row.join()}\n`).join('');

const LABELS = ['Name', 'Street', 'Town', 'Postcode'];
const PEOPLE = range(20).map((at) => ({
  Name: `Member ${at}`,
  Street: `${at} Mill Lane`,
  Town: 'Leeds',
  Postcode: `LS${at} 4AB`,
}));
const LOANS = range(1000).map((at) => ({
  Loan: `L-${at}`,
  Title: `Book ${at}`,
  Due: `${(at % 28) + 1} May`,
  Fee: `${at % 9}.50`,
}));

function gymCase(name) {
  const found = large.find(({ id }) => id === name);
  return { ...found, script: found.solve, check: ({ ledger }) => assert.deepEqual(ledger, found.effects) };
}

/** `args` are the command's. `script` does the same on a Playwright page. `check` gets the site and the folder. */
const WORKS = {
  batch: {
    routes: behindSignIn(
      page(
        `<form>${LABELS.map((label) => `<label>${label} <input name="${label}"></label>`).join('')}<button>Add</button></form>`,
        `$('form').onsubmit = async (event) => {
          event.preventDefault();
          const member = Object.fromEntries(new FormData(event.target));
          if ((await send('/api/add', member)).ok) say('Added ' + member.Name);
        };`,
      ),
    ),
    task: {
      ...SIGN_IN,
      params: PEOPLE[0],
      fields: Object.fromEntries(LABELS.map((label) => [label, `{{${label}}}`])),
      submit: 'Add',
      expect: { text: 'Added {{Name}}' },
    },
    files: { 'rows.csv': csv(PEOPLE) },
    args: ['batch', '--params', 'rows.csv'],
    async script(tab) {
      await tab.getByLabel('User').fill('clerk');
      await tab.getByLabel('Password').fill(PASSWORD);
      await tab.getByRole('button', { name: 'Sign in' }).click();
      for (const person of PEOPLE) {
        for (const label of LABELS) await tab.getByLabel(label).fill(person[label]);
        await tab.getByRole('button', { name: 'Add' }).click();
        await tab.getByText(`Added ${person.Name}`).waitFor();
        await tab.reload();
      }
    },
    check: ({ ledger }) =>
      assert.deepEqual(
        ledger.map(({ body }) => body),
        PEOPLE,
      ),
  },
  extract: {
    routes: {
      '/': ({ query }) => {
        const from = Number(query.get('from'));
        return page(table(LOANS.slice(from, from + 50)) + (from < 950 ? `<a href="?from=${from + 50}">Next</a>` : ''));
      },
    },
    task: { steps: [{ extract: 'Members', as: 'loans', next: 'Next' }], expect: { text: 'L-999' } },
    args: ['run', '--data', 'loans.csv'],
    async script(tab, home) {
      const [lines, next] = [[], tab.getByRole('link', { name: 'Next' })];
      for (let isLast = false; !isLast; ) {
        const rows = await tab
          .locator('tr')
          .evaluateAll((all) => all.map((row) => [...row.cells].map((it) => it.textContent)));
        lines.push(...rows.slice(lines.length ? 1 : 0).map((row) => `${row.join()}\n`));
        isLast = !(await next.count());
        if (!isLast) await Promise.all([tab.waitForEvent('load'), next.click()]);
      }
      fs.writeFileSync(path.join(home, 'loans.csv'), lines.join(''));
    },
    check: (_, home) =>
      assert.equal(fs.readFileSync(path.join(home, 'loans.csv'), 'utf8').replace(/[\r\ufeff]/g, ''), csv(LOANS)),
  },
  frames: gymCase('large/three-hundred-frames'),
  requests: gymCase('large/flood-of-requests'),
};

export const WORK_NAMES = Object.keys(WORKS);

export const WORKERS = {
  async surefoot({ task, files = {}, args = ['run'] }, url, home) {
    for (const [name, text] of Object.entries({ ...files, 'task.json': JSON.stringify({ ...task, url }) })) {
      fs.writeFileSync(path.join(home, name), text);
    }
    const options = { cwd: home, env: { ...process.env, CLUB_PASSWORD: PASSWORD } };
    await promisify(execFile)(SUREFOOT, [...args, '--task', 'task.json', '--memory', 'memory'], options);
  },
  async playwright({ script }, url, home) {
    const browser = await chromium.launch({ executablePath });
    const tab = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await tab.goto(url, { timeout: 0 });
    await script(tab, home);
    await browser.close();
  },
};

/** `timed` is given what is to be timed. What the server got is checked afterwards. */
export async function doWork(name, worker, home, timed) {
  const site = await openSite(WORKS[name].routes);
  try {
    await timed(() => WORKERS[worker](WORKS[name], site.origin, home));
    WORKS[name].check(site, home);
  } finally {
    site.close();
  }
}
