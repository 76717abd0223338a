// Directus on SQLite: items with relations and rich text, batch edits, files, users and the data model.
import path from 'node:path';
import { button, exactly, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const EMAIL = 'ines@example.com';
const PASSWORD = 'amber-and-flint-74';
const TOKEN = 'made-up-token';

// This isolated-vm comes ready-built, and the one that Directus names does not.
const PACKAGE = { dependencies: { directus: '11.17.4' }, overrides: { 'isolated-vm': '6.1.2' } };

const CONFIG = `
HOST=127.0.0.1
SECRET=made-up-secret-of-at-least-32-letters
DB_CLIENT=sqlite3
DB_FILENAME=data.db
ADMIN_EMAIL=${EMAIL}
ADMIN_PASSWORD=${PASSWORD}
ADMIN_TOKEN=${TOKEN}
PROJECT_NAME=Town Museum
TELEMETRY=false
AI_ENABLED=false
PRESSURE_LIMITER_ENABLED=false
CONTENT_SECURITY_POLICY_DIRECTIVES__CONNECT_SRC="'self'"
CONTENT_SECURITY_POLICY_DIRECTIVES__IMG_SRC="array:'self',data:,blob:"
`;

// The API's own entry point, since that of the `directus` package first looks for updates.
const directus = (home) => `'${home}/env/bin/node' '${home}/node_modules/@directus/api/dist/cli/run.js'`;

async function install({ home, sh }) {
  await writeFiles(home, { 'package.json': JSON.stringify(PACKAGE), 'seed/.env': CONFIG });
  // SQLite's binding is compiled, with the headers that come with this Node.js.
  await sh(`test -x env/bin/node || micromamba create -qy -p "$PWD/env" -c conda-forge nodejs=22.22.3
    export PATH="$PWD/env/bin:$PATH" CPLUS_INCLUDE_PATH="$PWD/env/include"
    npm install --no-audit --no-fund --ignore-scripts
    cd node_modules/sqlite3
    test -f build/Release/node_sqlite3.node || ../.bin/node-gyp rebuild --nodedir='${home}/env'`);
  // Without an owner, a dialog asks for one. Naming one through Directus would report it to the makers.
  await sh(`cd seed; mkdir uploads extensions; ${directus(home)} bootstrap
    python3 -c "import sqlite3; db = sqlite3.connect('data.db'); db.execute('update directus_settings set project_owner = ?', ['${EMAIL}']); db.commit()"`);
}

async function api({ origin }, route, body, method = body ? 'POST' : 'GET') {
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const response = await fetch(`${origin}/${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
  return (await response.json()).data;
}

const field = (name, type, control, meta, schema = {}) => ({
  field: name,
  type,
  meta: { interface: control, width: 'half', ...meta },
  schema,
});
const dropdown = (name, choices) =>
  field(
    name,
    'string',
    'select-dropdown',
    { options: { choices: choices.map((text) => ({ text, value: text })) } },
    { default_value: choices[0] },
  );
const ID = field('id', 'integer', 'input', { hidden: true }, { is_primary_key: true, has_auto_increment: true });

const MODEL = {
  articles: [
    field('title', 'string', 'input', { required: true }),
    dropdown('status', ['Draft', 'In review', 'Published']),
    field('author', 'integer', 'select-dropdown-m2o', {
      special: ['m2o'],
      options: { template: '{{name}}' },
      display: 'related-values',
      display_options: { template: '{{name}}' },
    }),
    field('publish_on', 'date', 'datetime', { display: 'datetime' }),
    field('tags', 'json', 'tags', { special: ['cast-json'] }),
    field('featured', 'boolean', 'boolean', { special: ['cast-boolean'] }, { default_value: false }),
    field('body', 'text', 'input-rich-text-html', { width: 'full' }),
  ],
  authors: [field('name', 'string', 'input'), field('department', 'string', 'input')],
  products: [
    field('name', 'string', 'input', { required: true }),
    field('code', 'string', 'input', {}, { is_unique: true }),
    dropdown('availability', ['In stock', 'Clearance', 'Sold out']),
    field('price', 'float', 'input', { display: 'formatted-value', display_options: { prefix: '£' } }),
  ],
  venues: [field('name', 'string', 'input'), field('seats', 'integer', 'input')],
};

const AUTHORS = ['Hana Sato', 'Hanna Satow', 'Leo Marsh', 'Leon Marshall', 'Priya Nair', 'Owen Price'];
const ARTICLES = ['Roman coins on show', 'Roman coins: a guide', 'Winter opening hours', 'Winter opening hours 2025'];
const PRODUCTS = ['Bookmark', 'Magnet', 'Mug', 'Notebook', 'Postcard', 'Poster', 'Tote bag']
  .flatMap((kind) => ['harbour', 'lighthouse', 'lighthouse at night', 'old mill'].map((motif) => `${kind}, ${motif}`))
  .map((name, n) => ({ name, code: `TM-${101 + n}`, availability: 'In stock', price: 2 + (n >> 2) * 1.5 }));

const STAFF = AUTHORS.map((name) => name.split(' ')).map(([first, last]) => ({
  first_name: first,
  last_name: last,
  email: `${first}.${last}@example.com`.toLowerCase(),
}));

async function started(site) {
  await api(site, 'users/me', { first_name: 'Ines', last_name: 'Duarte' }, 'PATCH');
  for (const [collection, fields] of Object.entries(MODEL)) {
    const meta = { display_template: `{{${fields[0].field}}}` };
    await api(site, 'collections', { collection, meta, schema: {}, fields: [ID, ...fields] });
  }
  await api(site, 'relations', { collection: 'articles', field: 'author', related_collection: 'authors' });
  const add = (route, list, make) => api(site, route, list.map(make));
  await add('items/authors', AUTHORS, (name, n) => ({ name, department: n % 2 ? 'Learning' : 'Collections' }));
  await add('items/articles', ARTICLES, (title, n) => ({ title, author: n + 2, publish_on: `2026-0${n + 3}-10` }));
  await add('items/venues', ['Main hall', 'Garden room'], (name) => ({ name, seats: 60 }));
  await api(site, 'items/products', PRODUCTS);
  await add('folders', ['Press', 'Press archive', 'Shop'], (name) => ({ name }));
  await add('roles', ['Editor', 'Editor in chief', 'Shop staff'], (name) => ({ name }));
  await api(site, 'users', STAFF);
  await add('presets', ['articles', 'products'], (collection) => {
    const fields = MODEL[collection].slice(0, 4).map((column) => column.field);
    const widths = Object.fromEntries(fields.map((name, n) => [name, n ? 115 : 230]));
    return { collection, layout_query: { tabular: { fields } }, layout_options: { tabular: { widths } } };
  });
}

const env = { DIRECTUS_PASSWORD: PASSWORD };
// Without `redirect`, signing in leads to wherever the last job ended.
const task = tasksAfter(signInSteps('Email', EMAIL, 'Sign In'), {
  url: '/admin/login?redirect=/content/articles',
  secrets: { password: { env: 'DIRECTUS_PASSWORD' } },
});

const text = (root, words) => root.getByText(words, { exact: true });
const icon = (root, name) => root.locator(`.v-button:has([data-icon="${name}"])`).last();
const head = (page) => page.locator('header').last();
const drawer = (page) => page.locator('.v-drawer');
const box = (page, label) => page.locator('.field', { has: text(page.locator('.field-name'), label) }).last();
const type = (page, label, value) => box(page, label).locator('input, textarea').fill(value);
const open = (page, name) => text(page.getByRole('navigation'), name).click();
const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

async function choose(page, label, option) {
  await box(page, label).locator('.v-input').click();
  await text(page.locator('#menu-outlet'), option).click();
}

async function relate(page, label, name) {
  await box(page, label).getByText('Select an item').click();
  await text(drawer(page), name).click();
  await icon(drawer(page), 'check').click();
  await drawer(page).waitFor({ state: 'detached' });
}

async function tag(page, tags) {
  for (const name of tags) {
    await type(page, 'Tags', name);
    await page.keyboard.press('Enter');
  }
}

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects, or for the refusal. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page, context) {
    await page.getByPlaceholder('Email').fill(EMAIL);
    await page.getByPlaceholder('Password').fill(PASSWORD);
    await button(page, 'Sign In').click();
    await heading(page, 'Articles');
    await work(page, context);
    await page
      .getByText(testCase.says ?? testCase.task.expect.text)
      .first()
      .waitFor();
    return testCase.says && { status: 'stopped' };
  },
});

/** Checks the `fields` of every record at `route`: those that are not as in `seeded` must be just `wanted`. */
const stored =
  (route, fields, seeded, wanted, owns = () => true) =>
  async (site) => {
    const line = (record) =>
      fields.map((name) => name.split('.').reduce((value, key) => value?.[key], record)).join('|');
    const found = (await api(site, `${route}?limit=-1&fields=${fields}`)).filter(owns).map(line);
    const before = seeded.map(line);
    const key = (row) => row.split('|')[0];
    const lost = before.filter((row) => !found.some((other) => key(other) === key(row)));
    const fresh = found.filter((row, n) => !before.includes(row) || found.indexOf(row) < n);
    return exactly([...fresh, ...lost.map((row) => `lost ${row}`)], wanted);
  };

const SEEDED_ARTICLES = ARTICLES.map((title, n) => ({
  title,
  status: 'Draft',
  author: { name: AUTHORS[n + 1] },
  publish_on: `2026-0${n + 3}-10`,
  featured: false,
}));
const PRODUCT = ['name', 'code', 'availability', 'price'];
const isNoPoster = ({ name }) => !name.startsWith('Poster');
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAADAAAAAgAQMAAABuGmlfAAAAA1BMVEWWtDzxIu6jAAAACXBIWXMAAA7EAAAOxAGVKw4bAAAADElEQVQImWNgGN4AAADgAAECHtNHAAAAAElFTkSuQmCC',
  'base64',
);

// The upload is a write of its own, so a file that is not yet described is unfinished, not wrong.
async function uploaded(site) {
  const found = (await api(site, 'files?fields=*,folder.name')).map((file) =>
    [file.filename_download, file.folder?.name, file.title, file.description, file.tags].join('|'),
  );
  if (found.join() === 'lens.png|Press|Lens||') return { done: false };
  return exactly(found, ['lens.png|Press|Restored lens, front view|Free for press use.|maritime,press']);
}

const cases = [
  solved(
    {
      id: 'directus/new-article',
      about: 'An item with a dropdown, a related author, a date, tags, a checkbox and rich text',
      task: task(
        [
          { click: 'Create Item' },
          { fill: 'Title', value: 'The lighthouse lens returns' },
          { fill: 'Status', value: 'In review' },
          { fill: 'Author', value: 'Leo Marsh' },
          { fill: 'Publish On', value: '2027-03-15' },
          { fill: 'Tags', value: ['conservation', 'maritime'] },
          { fill: 'Featured', value: true },
          { fill: 'Body', value: 'It is back after two years of repairs.' },
          { click: 'Save' },
        ],
        { expect: { text: '5 Items' } },
      ),
      check: stored(
        'items/articles',
        ['title', 'status', 'author.name', 'publish_on', 'tags', 'featured', 'body'],
        SEEDED_ARTICLES,
        [
          'The lighthouse lens returns|In review|Leo Marsh|2027-03-15|conservation,maritime|true|<p>It is back after two years of repairs.</p>',
        ],
      ),
    },
    async (page) => {
      await icon(head(page), 'add').click();
      await type(page, 'Title', 'The lighthouse lens returns');
      await choose(page, 'Status', 'In review');
      await relate(page, 'Author', 'Leo Marsh');
      await button(page, 'today').click();
      const menu = page.locator('#menu-outlet');
      await menu.getByRole('spinbutton').fill('2027');
      await menu.getByRole('button', { name: 'expand_more' }).click();
      await text(menu, 'March').last().click();
      await button(menu, 'Monday, March 15, 2027').click();
      await tag(page, ['conservation', 'maritime']);
      await box(page, 'Featured').getByRole('checkbox').click();
      await page
        .frameLocator('.tox iframe')
        .locator('body')
        .pressSequentially('It is back after two years of repairs.');
      await icon(head(page), 'check').click();
    },
  ),
  solved(
    {
      id: 'directus/batch-edit',
      about: 'Searches a table, ticks two rows, and changes two of their fields together',
      task: task(
        [
          { click: 'Products' },
          { click: 'Search' },
          { fill: 'Search Items...', value: 'poster' },
          { fill: 'Poster, harbour', value: true },
          { fill: 'Poster, old mill', value: true },
          { click: 'Edit' },
          { fill: 'Availability', in: 'Batch Editing 2 Items', value: true },
          { fill: 'Availability', in: 'Batch Editing 2 Items', value: 'Clearance' },
          { fill: 'Price', in: 'Batch Editing 2 Items', value: true },
          { fill: 'Price', in: 'Batch Editing 2 Items', value: '4.25' },
          { click: 'Save' },
        ],
        { expect: { text: '£4.25' } },
      ),
      check: stored('items/products', PRODUCT, PRODUCTS, [
        'Poster, harbour|TM-121|Clearance|4.25',
        'Poster, old mill|TM-124|Clearance|4.25',
      ]),
    },
    async (page) => {
      await open(page, 'Products');
      await heading(page, 'Products');
      await button(page, 'search').click();
      await page.getByPlaceholder('Search Items...').fill('poster');
      await text(page, 'Bookmark, harbour').waitFor({ state: 'detached' });
      for (const name of ['Poster, harbour', 'Poster, old mill'])
        await page.getByRole('row', { name }).getByRole('checkbox').click();
      await icon(head(page), 'edit').click();
      for (const label of ['Availability', 'Price']) await box(page, label).getByRole('checkbox').click();
      await choose(page, 'Availability', 'Clearance');
      await type(page, 'Price', '4.25');
      await icon(drawer(page), 'check').click();
    },
  ),
  solved(
    {
      id: 'directus/upload-file',
      about: 'Uploads a picture into a folder, opens it and describes it',
      files: { 'lens.png': PNG },
      task: task(
        [
          { click: 'File Library' },
          { click: 'Press' },
          { click: 'Upload File' },
          { upload: 'Drag & Drop a File Here', file: 'lens.png' },
          { click: 'Lens' },
          { fill: 'Title', value: 'Restored lens, front view' },
          { fill: 'Description', value: 'Free for press use.' },
          { fill: 'Tags', value: ['maritime', 'press'] },
          { click: 'Save' },
        ],
        { expect: { text: 'Restored lens, front view' } },
      ),
      check: uploaded,
    },
    async (page, { folder }) => {
      await page.getByRole('link', { name: 'folder', exact: true }).click();
      await open(page, 'Press');
      await heading(page, 'Press');
      await icon(head(page), 'add').click();
      await page.locator('.v-card input[type=file]').setInputFiles(path.join(folder, 'lens.png'));
      await text(page, 'Lens').click();
      await heading(page, 'Lens');
      await type(page, 'Title', 'Restored lens, front view');
      await type(page, 'Description', 'Free for press use.');
      await tag(page, ['maritime', 'press']);
      await icon(head(page), 'check').click();
    },
  ),
  solved(
    {
      id: 'directus/new-user',
      about: 'Adds a colleague, with a role chosen at the foot of a long form',
      task: task(
        [
          { click: 'User Directory' },
          { click: 'Create Item' },
          { fill: 'First Name', value: 'Maya' },
          { fill: 'Last Name', value: 'Lindqvist' },
          { fill: 'Email', value: 'maya.lindqvist@example.com' },
          { fill: 'Title', value: 'Press officer' },
          { fill: 'Role', value: 'Editor' },
          { click: 'Save' },
        ],
        { expect: { text: '8 Items' } },
      ),
      check: stored(
        'users',
        ['email', 'first_name', 'last_name', 'title', 'role.name'],
        [...STAFF, { email: EMAIL, first_name: 'Ines', last_name: 'Duarte', role: { name: 'Administrator' } }],
        ['maya.lindqvist@example.com|Maya|Lindqvist|Press officer|Editor'],
      ),
    },
    async (page) => {
      await page.getByRole('link', { name: 'people_alt' }).click();
      await heading(page, 'Active Users');
      await icon(head(page), 'add').click();
      await type(page, 'First Name', 'Maya');
      await type(page, 'Last Name', 'Lindqvist');
      await type(page, 'Email', 'maya.lindqvist@example.com');
      await type(page, 'Title', 'Press officer');
      await relate(page, 'Role', 'Editor');
      await icon(head(page), 'check').click();
    },
  ),
  solved(
    {
      id: 'directus/add-field',
      about: 'Adds a field to a collection, choosing its kind from a gallery',
      task: task(
        [
          { click: 'Settings' },
          { click: 'venues' },
          { click: 'Create Field' },
          { click: 'Toggle' },
          { fill: 'Key', value: 'step_free' },
          { fill: 'Require value to be set on creation', value: true },
          { fill: 'Label', value: 'No stairs' },
          { click: 'Save', in: 'New Field (venues)' },
        ],
        { expect: { text: 'step_free' } },
      ),
      check: async (site) =>
        exactly(
          (await api(site, 'fields'))
            .filter(
              ({ collection, field }) =>
                MODEL[collection] && ![ID, ...MODEL[collection]].some((old) => old.field === field),
            )
            .map(({ collection, field, type, meta }) =>
              [collection, field, type, meta?.required, meta?.options?.label].join('|'),
            ),
          ['venues|step_free|boolean|true|No stairs'],
        ),
    },
    async (page) => {
      await page.getByRole('link', { name: 'settings', exact: true }).click();
      for (const name of ['venues', 'Create Field', 'Toggle']) await text(page, name).click();
      await page.getByPlaceholder('A unique column name').fill('step_free');
      await page.getByText('Require value to be set on creation').click();
      await type(page, 'Label', 'No stairs');
      await button(drawer(page), 'Save').click();
    },
  ),
  solved(
    {
      id: 'directus/duplicate-code',
      about: 'The code is taken, so the form stays, with a complaint',
      want: 'stop',
      says: /has to be unique/,
      task: task(
        [
          { click: 'Products' },
          { click: 'Create Item' },
          { fill: 'Name', value: 'Tea towel, harbour' },
          { fill: 'Code', value: 'TM-110' },
          { fill: 'Availability', value: 'Sold out' },
          { fill: 'Price', value: '7.5' },
          { click: 'Save' },
        ],
        { expect: { text: 'Tea towel, harbour' } },
      ),
      // The posters belong to the batch edit.
      check: stored('items/products', PRODUCT, PRODUCTS.filter(isNoPoster), [], isNoPoster),
    },
    async (page) => {
      await open(page, 'Products');
      await heading(page, 'Products');
      await icon(head(page), 'add').click();
      await type(page, 'Name', 'Tea towel, harbour');
      await type(page, 'Code', 'TM-110');
      await choose(page, 'Availability', 'Sold out');
      await type(page, 'Price', '7.5');
      await icon(head(page), 'check').click();
    },
  ),
];

export default {
  name: 'directus',
  needs: ['micromamba', 'python'],
  install,
  command: ({ home, port }) => `PORT=${port} PUBLIC_URL=http://127.0.0.1:${port} ${directus(home)} start`,
  ready: '/server/ping',
  started,
  cases,
};
