// DokuWiki, unpacked from Debian's packages, on PHP's own server: pages, revisions, media, users and access rules.
import fs from 'node:fs/promises';
import path from 'node:path';
import { button, exactly, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'quince-and-pear-38';
// The libraries take no version: Debian replaces them within a release.
const PACKAGES =
  'dokuwiki=0.0.20220731.a-2 libjs-jquery libjs-jquery-cookie libjs-jquery-ui libphp-simplepie php-geshi php-phpseclib';

const PRELOAD = `<?php define('DOKU_CONF', getenv('WIKI_STATE') . '/conf/');`;

const LOCAL = `<?php
$conf['title'] = 'Orchard Co-op';
$conf['license'] = '';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['passcrypt'] = 'sha1';
$conf['disableactions'] = 'register';
`;

const PROTECTED = `<?php
$conf['savedir'] = getenv('WIKI_STATE') . '/data';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
`;

const ACL = `*\t@ALL\t1
*\t@user\t8
finance:*\t@ALL\t0
finance:*\t@accounts\t16
`;

const USERS = [
  ['nadia', 'Nadia Rahman', 'admin,user'],
  ['jberg', 'Jonas Berg', 'user,packing'],
  ['jberger', 'Johanna Berger', 'user,accounts'],
  ['lokafor', 'Lena Okafor', 'user,packing'],
  ['mrossi', 'Marco Rossi', 'user,drivers'],
  ['mrossi2', 'Marta Rossi', 'user,accounts'],
  ['pkowal', 'Piotr Kowal', 'user,seasonal'],
  ['pkowalska', 'Paula Kowalska', 'user,seasonal'],
  ['sdiaz', 'Sara Diaz', 'user,seasonal'],
  ['sdias', 'Samuel Dias', 'user,drivers'],
];

const prices = (apples, pears) =>
  `====== Price list ======\n\n^ Fruit ^ Per crate ^\n| Apples | ${apples} |\n| Pears | ${pears} |\n`;
const contacts = (store) =>
  `====== Contacts ======\n\nWho to ring, and when.\n\n===== Office =====\n\nJohanna Berger, extension 11.\n\n${store}\n\n===== Deliveries =====\n\nMarco Rossi, extension 31.\n`;

// Each is an id, its text, who saved it and their summary, oldest first.
const EDITS = [
  [
    'start',
    '====== Orchard Co-op ======\n\n  * [[office:contacts|Contacts]]\n  * [[office:contacts_2023|Contacts 2023]]\n  * [[shop:prices|Price list]]\n  * [[shop:prices_wholesale|Price list (wholesale)]]\n  * [[packing:cold_store|Cold store]]\n',
    'jberger',
    'created',
  ],
  ['office:contacts', contacts('===== Cold store =====\n\nJonas Berg, extension 21.'), 'jberger', 'created'],
  ['office:contacts_2023', '====== Contacts 2023 ======\n\nKept for the record.\n', 'jberger', 'created'],
  ['packing:cold_store', '====== Cold store ======\n\nKeep it at 2 degrees. Report frost on the coils.\n', 'jberg', ''],
  ['packing:grading', '====== Grading ======\n\nFruit with frost damage goes to juice.\n', 'lokafor', 'created'],
  ['finance:budget', '====== Budget ======\n\nAgreed in March.\n', 'mrossi2', 'created'],
  ['deliveries:routes', '====== Routes ======\n\nNorth on Monday, south on Thursday.\n', 'mrossi', 'created'],
  ['deliveries_old:routes', '====== Old routes ======\n\nNo longer driven.\n', 'mrossi', 'created'],
  ['shop:prices_wholesale', '====== Wholesale prices ======\n\nAsk the office.\n', 'jberger', 'created'],
  ['shop:prices', prices('11.00', '13.00'), 'jberger', 'spring prices'],
  ['shop:prices', prices('12.50', '14.75'), 'jberger', 'autumn prices'],
  ['shop:prices', prices('125.0', '14.75'), 'jberg', 'rounding'],
  ['shop:prices', prices('125.0', '1475'), 'jberg', 'tidied the table'],
];

const SEED = `<?php
define('DOKU_INC', __DIR__ . '/root/usr/share/dokuwiki/');
define('NOSESSION', 1);
require DOKU_INC . 'inc/init.php';
$_SERVER['REMOTE_ADDR'] = '127.0.0.1';
[$ID, $text, $_SERVER['REMOTE_USER'], $summary] = json_decode(file_get_contents('../edits.json'))[$argv[1]];
saveWikiText($ID, $text, $summary);
idx_addPage($ID);
`;

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkaPhfDwAEgwIAc7MvVQAAAABJRU5ErkJggg==',
  'base64',
);

async function install({ home, sh }) {
  // Debian's build names its files by absolute paths, which must now lead into `root`.
  await sh(`rm -rf root *.deb; apt-get download -qq ${PACKAGES}
    for deb in *.deb; do dpkg -x "$deb" root; done
    wiki=root/usr/share/dokuwiki
    for part in tpl plugins; do rm $wiki/lib/$part; mv root/var/lib/dokuwiki/lib/$part $wiki/lib/; done
    grep -rl --include='*.php' "'/usr/share/" $wiki | xargs sed -i "s#'/usr/share/#'$PWD/root/usr/share/#"
    cp -r root/var/lib/dokuwiki/data seed/data; cp -a root/etc/dokuwiki seed/conf; rm seed/conf/{acl,users}.auth.php`);
  const hash = await sh(`php -r 'echo sha1("${PASSWORD}");'`);
  await writeFiles(home, {
    'root/usr/share/dokuwiki/inc/preload.php': PRELOAD,
    'seed.php': SEED,
    'edits.json': JSON.stringify(EDITS),
    'seed/conf/local.php': LOCAL,
    'seed/conf/local.protected.php': PROTECTED,
    'seed/conf/acl.auth.php': ACL,
    'seed/conf/users.auth.php': USERS.map(
      ([login, name, groups]) => `${login}:${hash}:${name}:${login}@example.test:${groups}\n`,
    ).join(''),
    'seed/data/media/packing/crate.png': PNG,
    'seed/data/media/packing/labels/apples.png': PNG,
    'seed/data/media/packing/labels_2023/apples.png': PNG,
    'seed/data/media/shop/sign.png': PNG,
  });
  // A revision is named by its second.
  await sh(`cd seed; for n in $(seq 0 ${EDITS.length - 1}); do WIKI_STATE="$PWD" php ../seed.php $n; sleep 1; done`);
}

const env = { WIKI_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', 'nadia', 'Log In'), {
  url: '/doku.php?id=start&do=login',
  secrets: { password: { env: 'WIKI_PASSWORD' } },
});

const link = (root, name) => root.getByRole('link', { name, exact: true });

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page, context) {
    await page.getByLabel('Username').fill('nadia');
    await page.getByLabel('Password').fill(PASSWORD);
    await button(page, 'Log In').click();
    await work(page, context);
    await page.getByText(testCase.task.expect.text).first().waitFor();
  },
});

/** Checks that the lines that `command` prints differ from the seed's by just those added and removed. */
const differs =
  (command, wanted) =>
  async ({ sh, home }) => {
    const [before, after] = await Promise.all(
      [`cd '${home}/seed'; ${command}`, command].map(async (line) => (await sh(line)).split('\n').filter(Boolean)),
    );
    const added = after.filter((line, index) => !before.includes(line) || after.indexOf(line) < index);
    const removed = before.filter((line) => !after.includes(line));
    return exactly([...added, ...removed.map((line) => `removed ${line}`)], wanted);
  };

const ROTA = '====== Harvest rota ======\n\n  * Monday: **Lena** and Jonas\n  * Tuesday: Marco\n\nBring gloves.';
const STORE = '===== Cold store =====\n\nLena Okafor, extension 24.';
// Its size, 48×32, shows only once it is stored.
const PEARS = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAADAAAAAgAQMAAABuGmlfAAAAA1BMVEWWtDzxIu6jAAAACXBIWXMAAA7EAAAOxAGVKw4bAAAADElEQVQImWNgGN4AAADgAAECHtNHAAAAAElFTkSuQmCC',
  'base64',
);
// The editor has no label: this sentence stands over it.
const EDITOR = 'Edit the page and hit Save';

const OWNED = ['harvest_rota', 'office:contacts', 'shop:prices'];
const squeezed = (text) => text.replace(/\n+/g, '\n').trim();

/** Checks for one new revision of `id`, and for none of a page that no job owns. */
const revised = (id, type, summary, text) => async (site) => {
  const log = await site.sh(`find data/meta -name '*.changes' ! -name '_*' -exec cat {} +`);
  const revisions = log
    .split('\n')
    .map((line) => line.split('\t'))
    .sort(([a], [b]) => a - b)
    .slice(EDITS.length)
    .filter(([, , , page]) => page === id || !OWNED.includes(page));
  const found = [];
  for (const [, , kind, page, , note] of revisions) {
    const file = path.join(site.state, 'data/pages', `${page.replaceAll(':', '/')}.txt`);
    const now = await fs.readFile(file, 'utf8').catch(() => '');
    found.push([page, kind, note.replace(/ \(.*\)$/, ''), squeezed(now)].join('|'));
  }
  return exactly(found, [[id, type, summary, squeezed(text)].join('|')]);
};

const cases = [
  solved(
    {
      id: 'dokuwiki/new-page',
      about: 'Searches for a page that is not there, creates it from the results, previews it and saves it',
      task: task(
        [
          { fill: 'Search', value: 'harvest rota' },
          { press: 'Enter' },
          { click: ':harvest_rota' },
          { fill: EDITOR, value: ROTA },
          { fill: 'Edit summary', value: 'first draft' },
          { click: 'Preview' },
          { click: 'Save' },
        ],
        { expect: { text: 'harvest_rota.txt · Last modified' } },
      ),
      check: revised('harvest_rota', 'C', 'first draft', ROTA),
    },
    async (page) => {
      await link(page, 'Log Out').waitFor();
      await page.getByPlaceholder('Search').fill('harvest rota');
      await page.keyboard.press('Enter');
      await link(page, ':harvest_rota').click();
      await page.fill('#wiki__text', ROTA);
      await page.getByLabel('Edit summary').fill('first draft');
      await button(page, 'Preview').click();
      await page.locator('.preview').waitFor();
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'dokuwiki/edit-section',
      about: 'Rewrites one section of a page through the button under it, as a minor change',
      task: task(
        [
          { click: 'Contacts' },
          { click: 'Edit', in: 'Cold store' },
          { fill: EDITOR, value: STORE },
          { fill: 'Edit summary', value: 'Lena has taken over' },
          { fill: 'Minor Changes', value: true },
          { click: 'Save' },
        ],
        { expect: { text: 'by nadia' } },
      ),
      check: revised('office:contacts', 'e', 'Lena has taken over', contacts(STORE)),
    },
    async (page) => {
      await link(page, 'Contacts').click();
      await page.locator('button[title="Cold store"]').click();
      await page.fill('#wiki__text', STORE);
      await page.getByLabel('Edit summary').fill('Lena has taken over');
      await page.getByLabel('Minor Changes').check();
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'dokuwiki/restore-revision',
      about: 'Opens an old revision, known by its summary, and restores it from the icons beside the page',
      task: task(
        [
          { click: 'Price list' },
          { click: 'Old revisions' },
          { click: 'shop:prices', in: 'autumn prices' },
          { click: 'Restore', confirm: true },
        ],
        { expect: { text: 'old revision restored' } },
      ),
      check: revised('shop:prices', 'R', 'old revision restored', prices('12.50', '14.75')),
    },
    async (page) => {
      await link(page, 'Price list').click();
      await page.getByRole('link', { name: 'Old revisions' }).click();
      await link(page.locator('li', { hasText: 'autumn prices' }), 'shop:prices').click();
      page.once('dialog', (dialog) => dialog.accept());
      await page.getByRole('link', { name: 'Restore' }).click();
    },
  ),
  solved(
    {
      id: 'dokuwiki/upload-media',
      about: 'Unfolds the tree of the media manager, and uploads a picture into an inner namespace',
      files: { 'pears.png': PEARS },
      task: task(
        [
          { click: 'Media Manager' },
          { click: '+', in: 'packing' },
          { click: 'labels' },
          { click: 'Upload' },
          { upload: 'Select files…', file: 'pears.png' },
          { click: 'Upload', in: 'Overwrite existing files' },
          { click: 'Media Files' },
        ],
        { expect: { text: '48×32' } },
      ),
      check: differs('find data/media data/media_attic -type f', ['data/media/packing/labels/pears.png']),
    },
    async (page, { folder }) => {
      await link(page, 'Log Out').waitFor();
      await link(page, 'Media Manager').click();
      await page.waitForLoadState();
      await page.getByRole('treeitem', { name: '+ packing', exact: true }).getByAltText('+').click();
      await link(page, 'labels').click();
      await page.getByRole('heading', { name: 'packing:labels' }).waitFor();
      await link(page, 'Upload').click();
      await page.locator('.qq-upload-button input').setInputFiles(path.join(folder, 'pears.png'));
      await button(page, 'Upload').click();
      await link(page, 'pears.png').waitFor();
      await link(page, 'Media Files').click();
    },
  ),
  solved(
    {
      id: 'dokuwiki/delete-users',
      about: 'Ticks the rows of two people whose names resemble others, and deletes them',
      task: task(
        [
          { click: 'Admin' },
          { click: 'User Manager' },
          { fill: 'Piotr Kowal', value: true },
          { fill: 'Sara Diaz', value: true },
          { click: 'Delete Selected', confirm: true },
        ],
        { expect: { text: '2 users deleted' } },
      ),
      check: differs('cut -d: -f1,3- conf/users.auth.php', [
        'removed pkowal:Piotr Kowal:pkowal@example.test:user,seasonal',
        'removed sdiaz:Sara Diaz:sdiaz@example.test:user,seasonal',
      ]),
    },
    async (page) => {
      await link(page, 'Admin').click();
      await link(page, 'User Manager').click();
      for (const name of ['Piotr Kowal', 'Sara Diaz'])
        await page.getByRole('row', { name }).getByRole('checkbox').check();
      page.once('dialog', (dialog) => dialog.accept());
      await button(page, 'Delete Selected').click();
    },
  ),
  solved(
    {
      id: 'dokuwiki/access-rule',
      about: 'Gives a group a permission on a namespace, above a table of rules with the same choices',
      task: task(
        [
          { click: 'Admin' },
          { click: 'Access Control List Management' },
          { click: 'deliveries' },
          { fill: 'Permissions for', value: '@accounts' },
          { fill: 'Add new Entry', value: 'Delete' },
          { click: 'Save' },
        ],
        { expect: { text: 'deliveries:*' } },
      ),
      check: differs('cat conf/acl.auth.php', ['deliveries:*\t@accounts\t16']),
    },
    async (page) => {
      await link(page, 'Admin').click();
      await link(page, 'Access Control List Management').click();
      await page.waitForLoadState();
      await link(page, 'deliveries').click();
      await page.selectOption('[name=acl_t]', { label: '@accounts' });
      await page.getByRole('group', { name: 'Add new Entry' }).getByLabel('Delete').check();
      await button(page, 'Save').click();
    },
  ),
];

export default {
  name: 'dokuwiki',
  // For PHP, which comes with it.
  needs: ['wordpress'],
  install,
  command: ({ home, port }) =>
    `WIKI_STATE="$PWD" PHP_CLI_SERVER_WORKERS=4 php -d opcache.enable_cli=1 -d sendmail_path=true -d session.save_path="$PWD/data/tmp" -S 127.0.0.1:${port} -t '${home}/root/usr/share/dokuwiki'`,
  ready: '/doku.php',
  cases,
};
