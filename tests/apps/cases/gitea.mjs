// Gitea: repositories, issues, labels, the file editor and releases.
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { button, exactly, signInSteps, tasksAfter } from '../kit.mjs';

const PASSWORD = 'fork-and-spoon-59';

const CONFIG = `
RUN_MODE = prod
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
`;

const gitea = (home) => `PATH='${home}/env/bin':$PATH gitea --work-path "$PWD" --config "$PWD/app.ini"`;

async function install({ home, sh }) {
  await sh('test -x env/bin/gitea || micromamba create -qy -p "$PWD/env" -c conda-forge gitea=1.25.5');
  await fs.writeFile(path.join(home, 'seed/app.ini'), CONFIG);
  await sh(`cd seed; ${gitea(home)} migrate`);
  for (const name of ['tomas', 'uma', 'umar']) {
    await sh(
      `cd seed; ${gitea(home)} admin user create --username ${name} --email ${name}@example.test --password ${PASSWORD} --must-change-password=false`,
    );
  }
  await sh(`sed -i /^WORK_PATH/d seed/app.ini`);
}

async function api({ origin }, route, body, method = body ? 'POST' : 'GET') {
  const headers = { authorization: `Basic ${btoa(`tomas:${PASSWORD}`)}`, 'content-type': 'application/json' };
  const response = await fetch(`${origin}/api/v1/${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${route}: ${response.status}`);
  return response.status === 204 ? null : response.json();
}

const REPOS = ['ledger', 'ledger-old', 'ledger-old-docs', 'handbook'];
const LABELS = ['bug', 'bug-upstream', 'docs', 'feature', 'urgent'];
const ISSUES = ['Export', 'Import', 'Login', 'Search', 'Sync', 'Upload'].flatMap((part) =>
  ['is slow', 'is slow on phones', 'fails offline', 'needs a guide', 'loses accents'].map(
    (fault) => `${part} ${fault}`,
  ),
);

// The dashboard's feed is ordered by the second. The pauses leave `ledger-old` as the one repository that it always links to.
async function started(site) {
  const create = (name) => api(site, 'user/repos', { name, auto_init: true, readme: 'Default' });
  for (const name of REPOS.filter((name) => name !== 'ledger-old')) await create(name);
  await sleep(2000);
  for (const name of ['uma', 'umar'])
    await api(site, `repos/tomas/ledger/collaborators/${name}`, { permission: 'write' }, 'PUT');
  for (const name of LABELS) await api(site, 'repos/tomas/ledger/labels', { name, color: '#3366aa' });
  for (const title of ['v1.1', 'v1.10']) await api(site, 'repos/tomas/ledger/milestones', { title });
  for (const [n, title] of ISSUES.entries())
    await api(site, 'repos/tomas/ledger/issues', {
      title,
      labels: [((n * 3) % 4) + 1],
      assignees: n % 3 ? [] : ['umar'],
    });
  await sleep(2000);
  await create('ledger-old');
}

const env = { GITEA_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username or Email Address', 'tomas', 'Sign In'), {
  url: '/user/login',
  secrets: { password: { env: 'GITEA_PASSWORD' } },
});

/** Checks that `read` finds the wanted lines, each once, and no other. */
const only = (read, wanted) => async (site) => exactly(await read(site), wanted);
const issues = (site) => api(site, 'repos/tomas/ledger/issues?state=all&limit=50');
const repos = async (site) => (await api(site, 'user/repos')).map(({ name }) => name);
const names = (list, key = 'name') =>
  (list ?? [])
    .map((item) => item[key])
    .sort()
    .join();
const comments = async (site) =>
  (await api(site, 'repos/tomas/ledger/issues/comments')).map(
    ({ issue_url, body }) => `${ISSUES[issue_url.split('/').pop() - 1]}|${body}`,
  );
const ROTA = 'rota:\n  monday: [uma, umar]\n  tuesday:\n    - tomas\nbackup: uma\n';
const REPLY = 'Comment {{reply}} on the issue {{title}}';

async function signIn(page) {
  await page.getByLabel('Username or Email Address').fill('tomas');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign In' }).click();
  await page.getByPlaceholder('Search repos').waitFor();
}

const comment =
  (title, reply) =>
  async (page, { site }) => {
    await signIn(page);
    await page.goto(`${site.origin}/tomas/ledger/issues`);
    await page.getByPlaceholder('Search…').fill(title);
    await page.keyboard.press('Enter');
    await page.waitForURL(/[?&]q=/);
    await page.getByRole('link', { name: title, exact: true }).click();
    // The button follows the text only once the page's scripts have run.
    await page.waitForURL(/issues\/\d+$/);
    await page.getByPlaceholder('Leave a comment').fill(reply);
    await button(page, 'Comment').click();
    await page.getByRole('paragraph').filter({ hasText: reply }).waitFor();
  };

const cases = [
  {
    id: 'gitea/new-issue',
    about: 'An issue with labels, a milestone and an assignee from pickers full of look-alikes, and an attachment',
    env,
    files: { 'steps.txt': 'Open the ledger, then print it.\n' },
    task: task(
      [
        { goto: '/tomas/ledger/issues' },
        { click: 'New Issue' },
        { fill: 'Title', value: 'Totals are cut off in print' },
        { fill: 'Leave a comment', value: 'The last column is missing.' },
        { upload: 'Drop files or click here to upload.', file: 'steps.txt' },
        { fill: 'Labels', value: ['bug', 'urgent'] },
        { fill: 'Milestone', value: 'v1.1' },
        { fill: 'Assignees', value: ['uma'] },
        { click: 'Create Issue' },
      ],
      { expect: { text: 'Totals are cut off in print #31' } },
    ),
    check: only(
      async (site) =>
        (await issues(site))
          .filter(({ number }) => number > ISSUES.length)
          .map((issue) =>
            [
              issue.title,
              issue.body,
              names(issue.labels),
              issue.milestone?.title,
              names(issue.assignees, 'login'),
              names(issue.assets),
            ].join('|'),
          ),
      ['Totals are cut off in print|The last column is missing.|bug,urgent|v1.1|uma|steps.txt'],
    ),
    async solve(page, { folder, site }) {
      await signIn(page);
      await page.goto(`${site.origin}/tomas/ledger/issues/new`);
      await page.getByPlaceholder('Title').fill('Totals are cut off in print');
      await page.getByPlaceholder('Leave a comment').fill('The last column is missing.');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByText('Drop files or click here').click(),
      ]);
      await chooser.setFiles(path.join(folder, 'steps.txt'));
      await page.locator('.dz-success').waitFor();
      for (const [name, options] of [
        ['Labels', ['bug', 'urgent']],
        ['Milestone', ['v1.1']],
        ['Assignees', ['uma']],
      ]) {
        const picker = page.getByRole('combobox').filter({ has: page.getByText(name, { exact: true }) });
        await picker.click();
        for (const option of options) await picker.getByText(option, { exact: true }).click();
        await page.getByPlaceholder('Title').click();
      }
      await page.getByRole('button', { name: 'Create Issue' }).click();
      await page.waitForURL('**/issues/31');
    },
  },
  {
    id: 'gitea/bulk-close',
    about: 'Ticks two issues whose titles begin others, and closes them from a toolbar that then appears',
    env,
    task: task(
      [
        { goto: '/tomas/ledger/issues' },
        { fill: 'Check/Uncheck "Upload is slow"', value: true },
        { fill: 'Check/Uncheck "Sync is slow"', value: true },
        { click: 'Close' },
      ],
      { expect: { text: '2 Closed' } },
    ),
    check: only(
      async (site) => (await issues(site)).filter(({ state }) => state === 'closed').map(({ title }) => title),
      ['Upload is slow', 'Sync is slow'],
    ),
    async solve(page, { site }) {
      await signIn(page);
      await page.goto(`${site.origin}/tomas/ledger/issues`);
      for (const title of ['Upload is slow', 'Sync is slow']) await page.getByLabel(`Check/Uncheck "${title}"`).check();
      await button(page, 'Close').click();
      await page.getByRole('link', { name: '2 Closed' }).waitFor();
    },
  },
  {
    id: 'gitea/commit-file',
    about: 'Writes an indented file in the Monaco editor and commits it',
    env,
    task: task(
      [
        { click: 'tomas/handbook' },
        { click: 'Add File' },
        { click: 'New File' },
        { fill: 'Name your file…', value: 'rota.yml' },
        { fill: 'Editor content', value: ROTA },
        { click: 'Commit Changes' },
      ],
      { expect: { url: '/src/branch/main/rota.yml' } },
    ),
    check: only(
      async (site) =>
        Promise.all(
          (await api(site, 'repos/tomas/handbook/contents'))
            .filter(({ name }) => name !== 'README.md')
            .map(
              async ({ name }) => `${name}|${atob((await api(site, `repos/tomas/handbook/contents/${name}`)).content)}`,
            ),
        ),
      [`rota.yml|${ROTA}`],
    ),
    async solve(page) {
      await signIn(page);
      await page.getByRole('link', { name: 'tomas/handbook', exact: true }).click();
      await page.getByText('Add File').click();
      await page.getByText('New File').click();
      await page.getByPlaceholder('Name your file').fill('rota.yml');
      await page.getByLabel('Editor content').evaluate((editor, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', text);
        editor.focus();
        editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
      }, ROTA);
      await page.getByRole('button', { name: 'Commit Changes' }).click();
      await page.waitForURL('**/src/branch/main/rota.yml');
    },
  },
  {
    id: 'gitea/delete-repository',
    about: 'Follows one of two links to the same repository, and deletes it by typing its name into a dialog',
    env,
    task: task(
      [
        { click: 'tomas/ledger-old' },
        { click: 'Settings' },
        { click: 'Delete This Repository' },
        { fill: 'Repository Name', value: 'ledger-old' },
        { click: 'Delete Repository' },
      ],
      { expect: { text: 'The repository has been deleted' } },
    ),
    check: only(
      async (site) => {
        const left = await repos(site);
        return REPOS.filter((name) => !left.includes(name));
      },
      ['ledger-old'],
    ),
    async solve(page) {
      await signIn(page);
      await page.getByRole('link', { name: 'tomas/ledger-old', exact: true }).first().click();
      await page.getByRole('link', { name: 'Settings' }).click();
      await page.getByRole('button', { name: 'Delete This Repository' }).click();
      await page.locator('#delete-repo-modal').getByLabel('Repository Name').fill('ledger-old');
      await page.getByRole('button', { name: 'Delete Repository' }).click();
      await page.getByText('The repository has been deleted').waitFor();
    },
  },
  {
    id: 'gitea/duplicate-repository',
    about: 'The name is taken, so the form comes back with that name still in it',
    want: 'stop',
    says: /already used/,
    env,
    task: task(
      [
        { click: 'Create…' },
        { click: 'New Repository' },
        { fill: 'Repository Name', value: 'handbook' },
        { fill: 'Make repository private', value: true },
        { fill: '.gitignore', value: ['Go', 'Node'] },
        { fill: 'License', value: 'MIT' },
        { click: 'Create Repository' },
      ],
      { expect: { text: 'handbook' } },
    ),
    check: only(async (site) => (await repos(site)).filter((name) => !REPOS.includes(name)), []),
    async solve(page) {
      await signIn(page);
      await page.getByLabel('Create…').click();
      await page.getByRole('menuitem', { name: 'New Repository' }).click();
      await page.getByLabel('Repository Name').fill('handbook');
      await page.getByLabel('Make repository private').check();
      for (const [label, names] of [
        ['.gitignore', ['Go', 'Node']],
        ['License', ['MIT']],
      ]) {
        for (const name of names) {
          const picker = page.locator('.field').filter({ has: page.getByText(label, { exact: true }) });
          await picker.locator('input.search').fill(name);
          await picker.getByRole('option', { name, exact: true }).click();
        }
        await page.keyboard.press('Escape');
      }
      await button(page, 'Create Repository').click();
      await page.getByText('The repository name is already used').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'gitea/comment-replay',
    about: 'Teaches a search and a comment, then replays it for a title that begins another',
    contractOnly: true,
    runs: [
      {
        env,
        task: task(
          [
            { goto: '/tomas/ledger/issues' },
            { fill: 'Search…', value: '{{title}}' },
            { press: 'Enter' },
            { click: '{{title}}' },
            { fill: 'Leave a comment', value: '{{reply}}' },
            { click: 'Comment' },
          ],
          {
            expect: { text: '{{reply}}' },
            goal: REPLY,
            params: { title: 'Export fails offline', reply: 'Fixed in the next release.' },
          },
        ),
        check: only(comments, ['Export fails offline|Fixed in the next release.']),
        solve: comment('Export fails offline', 'Fixed in the next release.'),
      },
      {
        env,
        task: task(undefined, { goal: REPLY, params: { title: 'Import is slow', reply: 'Please send a sample.' } }),
        check: only(comments, [
          'Export fails offline|Fixed in the next release.',
          'Import is slow|Please send a sample.',
        ]),
        solve: comment('Import is slow', 'Please send a sample.'),
      },
    ],
  },
];

export default {
  name: 'gitea',
  needs: ['micromamba'],
  install,
  command: ({ home, port }) => `${gitea(home)} web --port ${port}`,
  started,
  cases,
};
