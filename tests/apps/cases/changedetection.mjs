// changedetection.io: watches, groups, filters and history. The watched pages are served on its own port.
import fs from 'node:fs/promises';
import path from 'node:path';
import { button, changesIn, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'lantern-Watch-26';

// Each is a page, its title, its group and its text.
const WATCHES = [
  ['kettle', 'Steel kettle', 'Shopping', 'Price: 39.00'],
  ['kettle-xl', 'Steel kettle XL', 'Shopping', 'Price: 49.00'],
  ['desk', 'Oak desk', 'Shopping', 'Price: 310.00'],
  ['desk-lamp', 'Oak desk lamp', 'Shopping', 'Price: 45.00'],
  ['jobs', 'Library vacancies', 'Jobs', 'Two posts are open.'],
  ['jobs-volunteers', 'Library vacancies (volunteers)', 'Jobs', 'Readers are wanted.'],
  ['museum-jobs', 'Museum vacancies', 'Jobs', 'One post is open.'],
  ['council', 'Council notices', 'Local', 'The bridge is closed on Monday.'],
  ['council-archive', 'Council notices archive', 'Local', 'Notices of past years.'],
  ['ferry', 'Ferry timetable', 'Local travel', 'First boat: 07:10'],
  ['ferry-winter', 'Ferry timetable (winter)', 'Local travel', 'First boat: 08:40'],
  ['bus', 'Bus diversions', 'Local travel', 'Route 4 avoids Mill Lane.'],
];

const SERVE = `
import base64, hashlib, os, sys, time

def seed(origin):
    from changedetectionio.store import ChangeDetectionStore
    store = ChangeDetectionStore('data', include_default_watches=False)
    salt = os.urandom(32)
    key = hashlib.pbkdf2_hmac('sha256', b'${PASSWORD}', salt, 100000)
    store.data['settings']['application']['password'] = base64.b64encode(salt + key).decode()
    now = int(time.time())
    for age, (page, title, group, text) in enumerate(${JSON.stringify(WATCHES)}):
        watch = store.data['watching'][store.add_watch(f'{origin}/pages/{page}', group, {'title': title})]
        watch.save_history_blob('Coming soon.', now - 900000, f'{page}-first')
        watch.save_history_blob(text, now - 3600 * (age + 1), page)
        watch.update(last_checked=now - 600, last_viewed=now)
        watch.commit()
    store.commit()

def serve():
    import changedetectionio
    from changedetectionio.flask_app import app
    inner = app.wsgi_app
    texts = {page: text for page, _, _, text in ${JSON.stringify(WATCHES)}}

    def outer(environ, start):
        if environ['PATH_INFO'].startswith('/pages/'):
            start('200 OK', [('Content-Type', 'text/html')])
            text = texts.get(environ['PATH_INFO'].split('/')[-1], 'Nothing new this week.')
            return [f'<html><body><main><p class="news">{text}</p></main></body></html>'.encode()]
        # The history page names scripts on a CDN.
        policy = ('Content-Security-Policy', "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
        return inner(environ, lambda status, headers, *rest: start(status, [*headers, policy], *rest))

    app.wsgi_app = outer
    changedetectionio.main()

if __name__ == '__main__':
    seed(sys.argv[2]) if sys.argv[1] == 'seed' else serve()
`;

async function install({ home, sh }) {
  await sh('python3 -m venv venv && venv/bin/pip install -q changedetection.io==0.60.10 && mkdir seed/data');
  await writeFiles(home, { 'serve.py': SERVE });
}

// The watches hold the port, so they are seeded at each start. The settings let them fetch our own pages and no others.
const command = ({ home, port }) => `export DISABLE_VERSION_CHECK=true FETCH_WORKERS=2
  export ALLOW_IANA_RESTRICTED_ADDRESSES=true SAFE_PROTOCOL_REGEX='^http://127[.]0[.]0[.]1:${port}/pages/'
  '${home}/venv/bin/python' '${home}/serve.py' seed http://127.0.0.1:${port} &&
  '${home}/venv/bin/python' '${home}/serve.py' -h 127.0.0.1 -p ${port} -d "$PWD/data" -l INFO`;

const SETTINGS = `title paused notification_muted include_filters subtractive_selectors trigger_text ignore_text
  text_should_not_be_present extract_lines_containing extract_text strip_ignored_lines check_unique_lines
  remove_duplicate_lines sort_text_alphabetically trim_text_whitespace history_snapshot_max_length`.split(/\s+/);

async function records({ state }, kind) {
  const names = await fs.readdir(path.join(state, 'data'), { recursive: true });
  const read = async (name) => JSON.parse(await fs.readFile(path.join(state, 'data', name), 'utf8'));
  return Promise.all(names.filter((name) => name.endsWith(`/${kind}.json`)).map(read));
}

/** A line for each group and watch, and for each setting of a watch that is not at its default. */
async function snapshot(site) {
  const groups = await records(site, 'tag');
  const lines = (watch) => {
    const page = watch.url.replace(`${site.origin}/pages/`, '');
    const values = {
      ...Object.fromEntries(SETTINGS.map((key) => [key, watch[key]])),
      ...(watch.time_between_check_use_default ? {} : watch.time_between_check),
      groups: watch.tags.map((id) => groups.find(({ uuid }) => uuid === id)?.title).sort(),
      processor: watch.processor !== 'text_json_diff' && watch.processor,
      skips: ['added', 'replaced', 'removed'].filter((kind) => !watch[`filter_text_${kind}`]),
      any: watch.conditions_match_logic === 'ANY',
      rules: watch.conditions
        .filter(({ value }) => value)
        .map(({ field, operator, value }) => `${field} ${operator} ${value}`),
    };
    const set = Object.entries(values).filter(([, value]) => value && String(value));
    return [page, ...set.map(([key, value]) => `${page} ${key}=${value}`)];
  };
  return [...groups.map(({ title }) => `group ${title}`), ...(await records(site, 'watch')).flatMap(lines)];
}

async function started(site) {
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);

const env = { WATCH_PASSWORD: PASSWORD };
const task = tasksAfter([{ fill: 'Password', value: '{{password}}' }, { click: 'Login' }], {
  url: '/login',
  secrets: { password: { env: 'WATCH_PASSWORD' } },
});

async function signIn(page) {
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Login').click();
  await button(page, 'Watch').waitFor();
}

const row = (page, name) => page.locator(`tr:has(a[href$="/pages/${name}"])`);
const link = (root, name) => root.getByRole('link', { name, exact: true });
const shown = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

async function save(page, text) {
  await button(page, 'Save').click();
  await shown(page, text);
}

const list = (origin) => `${origin}/pages/cinema Culture\n${origin}/pages/theatre Culture, Local`;

const cases = [
  {
    id: 'changedetection/add-watch',
    about: 'Adds a watch, then gives it a title, a group and an interval of its own',
    env,
    task: ({ origin }) =>
      task(
        [
          { fill: 'Web page URL', value: `${origin}/pages/pool` },
          { click: 'Watch' },
          { click: 'Edit', in: `${origin}/pages/pool` },
          { fill: 'Group Tag', value: 'Local' },
          { fill: 'Title', value: 'Pool opening hours' },
          { fill: 'Use global settings for time between check and scheduler.', value: false },
          { fill: 'Hours', value: '6' },
          { fill: 'Minutes', value: '30' },
          { click: 'Save' },
        ],
        { expect: { text: 'Updated watch' } },
      ),
    check: changed([
      '+pool',
      '+pool title=Pool opening hours',
      '+pool groups=Local',
      '+pool hours=6',
      '+pool minutes=30',
    ]),
    async solve(page, { site }) {
      await signIn(page);
      await page.getByLabel('Web page URL').fill(`${site.origin}/pages/pool`);
      await button(page, 'Watch').click();
      await link(page.locator('tr', { hasText: `${site.origin}/pages/pool` }), 'Edit').click();
      await page.getByLabel('Group Tag').fill('Local');
      await page.getByLabel('Title', { exact: true }).fill('Pool opening hours');
      await page.getByLabel('Use global settings for time').uncheck();
      await page.fill('#time_between_check-hours', '6');
      await page.fill('#time_between_check-minutes', '30');
      await save(page, 'Updated watch');
    },
  },
  {
    id: 'changedetection/filters',
    about: 'Narrows what counts as a change on one watch, in a long tab of filters',
    env,
    task: task(
      [
        { click: 'Edit', in: 'Council notices' },
        { click: 'Filters & Triggers' },
        { fill: 'CSS/JSONPath/JQ/XPath Filters', value: 'main .news' },
        { fill: 'Removed lines', value: false },
        { fill: 'Ignore lines containing', value: 'Last updated\nVisitors today' },
        { fill: 'Strip ignored lines', value: 'Yes' },
        { click: 'Save' },
      ],
      { expect: { text: 'Updated watch' } },
    ),
    check: changed([
      '+council include_filters=main .news',
      '+council skips=removed',
      '+council ignore_text=Last updated,Visitors today',
      '+council strip_ignored_lines=true',
    ]),
    async solve(page) {
      await signIn(page);
      await link(row(page, 'council'), 'Edit').click();
      await link(page, 'Filters & Triggers').click();
      await page.getByLabel('CSS/JSONPath/JQ/XPath Filters').fill('main .news');
      await page.getByLabel('Removed lines').uncheck();
      await page.getByLabel('Ignore lines containing').fill('Last updated\nVisitors today');
      await page.locator('#filters-and-triggers').getByText('Yes', { exact: true }).click();
      await save(page, 'Updated watch');
    },
  },
  {
    id: 'changedetection/price-condition',
    about: 'Finds a watch through the search dialog, and makes it wait for a lower price',
    env,
    task: task(
      [
        { click: 'Search' },
        { fill: 'URL, title or error text', value: 'kettle' },
        { press: 'Enter' },
        { click: 'Edit', in: 'Steel kettle XL' },
        { click: 'Conditions' },
        { fill: 'Field', value: "Extracted number after 'Filters & Triggers'" },
        { fill: 'Operator', value: 'Less Than' },
        { fill: 'Value', value: '45' },
        { click: 'Save' },
      ],
      { expect: { text: 'Updated watch' } },
    ),
    check: changed(['+kettle-xl rules=extracted_number < 45']),
    async solve(page) {
      await signIn(page);
      await page.getByRole('button', { name: 'Search, or Use' }).click();
      await page.getByLabel('URL, title or error text').fill('kettle');
      await page.keyboard.press('Enter');
      await page.waitForURL(/q=kettle/);
      await link(row(page, 'kettle-xl'), 'Edit').click();
      await link(page, 'Conditions').first().click();
      await page.selectOption('#conditions-0-field', { label: "Extracted number after 'Filters & Triggers'" });
      await page.selectOption('#conditions-0-operator', { label: 'Less Than' });
      await page.getByPlaceholder('A value').fill('45');
      await save(page, 'Updated watch');
    },
  },
  {
    id: 'changedetection/delete-watches',
    about: 'Ticks two watches, and deletes them from a toolbar that then appears',
    env,
    task: task(
      [
        { fill: 'Library vacancies', value: true },
        { fill: 'Museum vacancies', value: true },
        { click: 'Delete' },
        { click: 'Delete', in: 'Delete Watches?' },
      ],
      { expect: { text: '2 watches deleted' } },
    ),
    check: changed([
      '-jobs',
      '-jobs title=Library vacancies',
      '-jobs groups=Jobs',
      '-museum-jobs',
      '-museum-jobs title=Museum vacancies',
      '-museum-jobs groups=Jobs',
    ]),
    async solve(page) {
      await signIn(page);
      for (const name of ['jobs', 'museum-jobs']) await row(page, name).getByRole('checkbox').check();
      await button(page, 'Delete').click();
      await button(page.getByRole('dialog'), 'Delete').click();
      await shown(page, '2 watches deleted');
    },
  },
  {
    id: 'changedetection/import-list',
    about: 'Imports a list of addresses with their groups',
    env,
    task: ({ origin }) =>
      task(
        [
          { click: 'Import' },
          { fill: 'https://', value: list(origin) },
          { click: 'Import', in: 'Enter one URL per line' },
        ],
        { expect: { text: '2 Imported from list' } },
      ),
    check: changed([
      '+group Culture',
      '+cinema',
      '+cinema groups=Culture',
      '+theatre',
      '+theatre groups=Culture,Local',
    ]),
    async solve(page, { site }) {
      await signIn(page);
      await page.getByRole('link', { name: 'Import' }).click();
      await page.getByPlaceholder('https://', { exact: true }).fill(list(site.origin));
      await button(page, 'Import').click();
      await shown(page, '2 Imported from list');
    },
  },
  {
    id: 'changedetection/duplicate-group',
    about: 'The name of the new group is taken',
    want: 'stop',
    says: /already exists/,
    env,
    task: task([{ click: 'Watch Groups' }, { fill: 'Tag name', value: 'Shopping' }, { click: 'Save' }], {
      expect: { text: 'Tag added' },
    }),
    check: changed([]),
    async solve(page) {
      await signIn(page);
      await link(page, 'Watch Groups').click();
      await page.getByPlaceholder('Watch group / tag').fill('Shopping');
      await save(page, 'already exists');
      return { status: 'stopped' };
    },
  },
];

export default { name: 'changedetection', needs: ['python'], install, command, started, cases };
