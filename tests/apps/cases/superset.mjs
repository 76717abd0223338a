// Apache Superset: dashboards and charts, a React application on Ant Design.
import fs from 'node:fs/promises';
import path from 'node:path';
import { button, exactly, signInSteps, sqliteRows, tasksAfter } from '../kit.mjs';

const PASSWORD = 'tidal-Marble-47';
const PACKAGES = "apache-superset==5.0.0 'marshmallow<4' 'setuptools<81'";
const ENV = 'SUPERSET_HOME="$PWD" SUPERSET_CONFIG_PATH="$PWD/config.py" FLASK_APP=superset';

const CONFIG = `import os
SECRET_KEY = 'made-up-key-for-a-throwaway-site-0123456789'
SQLALCHEMY_DATABASE_URI = f"sqlite:///{os.environ['SUPERSET_HOME']}/superset.db?check_same_thread=false"
PREVENT_UNSAFE_DB_CONNECTIONS = False
RATELIMIT_ENABLED = False
# With persistence on, SQL Lab swaps its tab five seconds after opening, and closes any dialog.
FEATURE_FLAGS = {'TAGGING_SYSTEM': True, 'SQLLAB_BACKEND_PERSISTENCE': False}
# The policy also stops the telemetry pixel that is built into the pages.
TALISMAN_CONFIG = {
    'content_security_policy': {'default-src': ["'self'", "'unsafe-inline'", "'unsafe-eval'", 'blob:', 'data:']},
    'force_https': False,
    'session_cookie_secure': False,
}
`;

const SALES = `create table orders (id integer primary key, region text, product text, amount integer);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 60)
insert into orders select i, case i % 3 when 0 then 'North' when 1 then 'South' else 'West' end, 'Item ' || (i % 7), i * 5 from n;`;

const SEED = `import json
from superset.app import create_app
with create_app().app_context():
    from superset import db, security_manager as users
    from superset.connectors.sqla.models import SqlaTable
    from superset.models.core import Database
    from superset.models.dashboard import Dashboard
    from superset.models.slice import Slice
    users.sync_role_definitions()
    admin = users.add_user('analyst', 'Ana', 'Lyst', 'analyst@example.test', users.find_role('Admin'), '${PASSWORD}')
    for login, first, last in [('mlopez', 'Maria', 'Lopez'), ('mlopez2', 'Mario', 'Lopez')]:
        users.add_user(login, first, last, f'{login}@example.test', users.find_role('Alpha'), 'unused-${PASSWORD}')
    sales = Database(database_name='Sales', sqlalchemy_uri='sqlite:///sales.db', allow_file_upload=True)
    orders = SqlaTable(table_name='orders', schema='main', database=sales, owners=[admin])
    db.session.add(orders)
    db.session.commit()
    orders.fetch_metadata()
    for title in ['Revenue 2023', 'Revenue', 'Revenue (draft)', 'Support', 'Stock', 'Shipping', 'Returns']:
        db.session.add(Dashboard(dashboard_title=title, slug='support' if title == 'Support' else None, owners=[admin], json_metadata='{}', position_json='{}'))
    for name in ['Old funnel', 'Old funnel v2', 'Old cohort', 'Old cohort (keep)', 'Orders by region']:
        params = {'viz_type': 'table', 'datasource': f'{orders.id}__table', 'groupby': ['region'], 'metrics': ['count']}
        db.session.add(Slice(slice_name=name, viz_type='table', datasource_type='table', datasource_id=orders.id, owners=[admin], params=json.dumps(params)))
    db.session.commit()
`;

const QUERY = 'select region, sum(amount) as total from orders group by region';

const env = { SITE_PASSWORD: PASSWORD, NEW_PASSWORD: 'quiet-Lantern-82' };
const secrets = { password: { env: 'SITE_PASSWORD' } };
const signedIn = tasksAfter(signInSteps('Username', 'analyst', 'Sign In'), { url: '/login/', secrets });

async function signIn(page, next) {
  await page.fill('#username', 'analyst');
  await page.fill('#password', PASSWORD);
  await page.click('[type=submit]');
  await page.waitForURL(/welcome/);
  await page.goto(new URL(next, page.url()).href);
}

const row = (page, name) => page.getByRole('row').filter({ has: page.getByRole('link', { name, exact: true }) });

async function editDashboard(page, name) {
  await signIn(page, '/dashboard/list/');
  await row(page, name).hover();
  await button(row(page, name), 'edit-alt').click();
  await page.getByRole('dialog').getByText('Ana Lyst').waitFor();
  return page.getByRole('dialog');
}

const rows = sqliteRows('superset.db');

const NEW_USER = {
  url: '/login/',
  goal: 'Add {{first}} {{last}} as {{login}} with the role {{role}}',
  secrets: { ...secrets, initial: { env: 'NEW_PASSWORD' } },
};
const newUsers = (site) =>
  rows(
    site,
    `select first_name, last_name, username, email, active, group_concat(name)
  from ab_user u left join ab_user_role on user_id = u.id left join ab_role r on r.id = role_id where u.id > 3 group by u.id`,
  );
const userRun = (params, before, task) => ({
  env,
  task: { ...task, ...NEW_USER, params },
  async solve(page) {
    await signIn(page, '/users/add');
    const { first, last, login, role } = params;
    const fields = {
      first_name: first,
      last_name: last,
      username: login,
      email: `${login}@example.com`,
      password: env.NEW_PASSWORD,
      conf_password: env.NEW_PASSWORD,
    };
    for (const [id, value] of Object.entries(fields)) await page.fill(`#${id}`, value);
    await page.check('#active');
    await page.selectOption('#roles', role, { force: true });
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Added Row').waitFor();
  },
  check: async (site) =>
    exactly(
      await newUsers(site),
      [...before, params].map(
        ({ first, last, login, role }) => `${first}|${last}|${login}|${login}@example.com|1|${role}`,
      ),
    ),
});
const KIM = { first: 'Kim', last: 'Wong', login: 'kwong', role: 'Gamma' };

export default {
  name: 'superset',
  needs: ['python'],
  ready: '/health',

  async install({ home, sh }) {
    await sh(`python3 -m venv venv && venv/bin/pip install -q uv && venv/bin/uv pip install -q -p venv ${PACKAGES}`);
    await fs.writeFile(path.join(home, 'seed/config.py'), CONFIG);
    await fs.writeFile(path.join(home, 'seed.py'), SEED);
    await sh(`cd seed; export ${ENV}
      python3 -c 'import sqlite3, sys; sqlite3.connect("sales.db").executescript(sys.argv[1])' "${SALES}"
      ../venv/bin/superset db upgrade 2>&1; ../venv/bin/superset init 2>&1; ../venv/bin/python ../seed.py 2>&1`);
  },

  command: ({ home, port }) =>
    `${ENV} '${home}/venv/bin/gunicorn' -b 127.0.0.1:${port} --threads 6 --timeout 120 'superset.app:create_app()'`,

  cases: [
    {
      id: 'superset/dashboard-owners',
      about: 'Renames one of three dashboards with like names and adds one of two owners with like names.',
      env,
      task: signedIn(
        [
          { goto: '/dashboard/list/' },
          { hover: 'Revenue' },
          { click: 'Edit', in: 'Revenue' },
          { fill: 'Name', value: 'Revenue 2025' },
          { fill: 'Owners', value: ['Ana Lyst', 'Mario Lopez'] },
          { click: 'Save' },
        ],
        { expect: { text: 'The dashboard has been saved' } },
      ),
      async solve(page) {
        const dialog = await editDashboard(page, 'Revenue');
        await dialog.getByRole('textbox', { name: 'Name' }).fill('Revenue 2025');
        await dialog.getByRole('combobox', { name: 'Owners' }).click();
        await page.locator('.ant-select-item-option', { hasText: 'Mario Lopez' }).click();
        await button(dialog, 'Save').click();
        await page.getByText('The dashboard has been saved').waitFor();
      },
      check: async (site) =>
        exactly(
          await rows(
            site,
            `select d.id, dashboard_title, (select group_concat(user_id) from (select user_id from dashboard_user where dashboard_id = d.id order by 1))
        from dashboards d where changed_by_fk is not null`,
          ),
          ['2|Revenue 2025|1,3'],
        ),
    },
    {
      id: 'superset/bulk-delete',
      about: 'Deletes two of four charts with like names, typing a word to confirm.',
      env,
      task: signedIn(
        [
          { goto: '/chart/list/' },
          { click: 'Bulk select' },
          { fill: 'Toggle Row Selected', in: 'Old funnel', value: true },
          { fill: 'Toggle Row Selected', in: 'Old cohort', value: true },
          { click: 'Delete' },
          { fill: 'Type "DELETE" to confirm', value: 'DELETE' },
          { click: 'Delete', in: 'Please confirm' },
        ],
        { expect: { text: 'Deleted 2 charts' } },
      ),
      async solve(page) {
        await signIn(page, '/chart/list/');
        await button(page, 'Bulk select').click();
        for (const name of ['Old funnel', 'Old cohort'])
          await row(page, name).getByRole('checkbox').check({ force: true });
        await button(page, 'Delete').click();
        await page.getByLabel('to confirm').fill('DELETE');
        await button(page.getByRole('dialog'), 'Delete').click();
        await page.getByText('Deleted 2 charts').waitFor();
      },
      async check(site) {
        const left = await rows(site, 'select slice_name from slices where id <= 5');
        return exactly(
          ['Old funnel', 'Old funnel v2', 'Old cohort', 'Old cohort (keep)', 'Orders by region'].filter(
            (name) => !left.includes(name),
          ),
          ['Old funnel', 'Old cohort'],
        );
      },
    },
    {
      id: 'superset/query-and-save',
      about: 'Runs a query in an Ace editor, reads a cell of the result grid and saves the query.',
      env,
      data: { total: '2950' },
      task: signedIn(
        [
          { click: 'SQL' },
          { click: 'SQL Lab' },
          { fill: 'css=.ace_editor', value: QUERY },
          { click: 'Run' },
          { read: 'total', in: 'South', as: 'total' },
          { click: 'Save' },
          { fill: 'Name', value: 'Totals by region' },
          { click: 'Save', in: 'Save query' },
        ],
        { expect: { text: 'Your query was saved' } },
      ),
      async solve(page) {
        await signIn(page, '/sqllab/');
        await page.click('.ace_content');
        await page.keyboard.press('Control+a');
        await page.keyboard.insertText(QUERY);
        await button(page, 'Run').click();
        const total = await page.getByRole('row', { name: 'South' }).locator('[col-id=total]').innerText();
        await button(page, 'Save').click();
        await page.getByRole('dialog').locator('input').fill('Totals by region');
        await button(page.getByRole('dialog'), 'Save').click();
        await page.getByText('Your query was saved').waitFor();
        return { data: { total } };
      },
      check: async (site) =>
        exactly(await rows(site, 'select label, sql from saved_query'), [`Totals by region|${QUERY}`]),
    },
    {
      id: 'superset/build-chart',
      about: 'Builds a pie chart by dragging a column and a metric, and saves it.',
      env,
      task: signedIn(
        [
          { goto: '/chart/add' },
          { fill: 'Choose a dataset', value: 'orders' },
          { click: 'Pie Chart' },
          { click: 'Create new chart' },
          { drag: 'region', to: 'Drop columns here or click' },
          { drag: 'COUNT(*)', to: 'Drop a column/metric here or click' },
          { click: 'Create chart' },
          { click: 'Save' },
          { fill: 'Chart name', value: 'Share by region' },
          { click: 'Save', in: 'Save chart' },
        ],
        { expect: { text: 'Chart [Share by region] has been saved' } },
      ),
      async solve(page) {
        await signIn(page, '/chart/add');
        await page.getByRole('combobox', { name: 'Dataset' }).click();
        await page.getByText('orders', { exact: true }).click();
        await page.getByText('Pie Chart').click();
        await button(page, 'Create new chart').click();
        await page.getByText('region', { exact: true }).dragTo(page.getByText('Drop columns here or click'));
        await page.getByText('COUNT(*)').dragTo(page.getByText('Drop a column/metric here or click'));
        await button(page, 'Create chart').click();
        await page.getByRole('button', { name: 'Save' }).click();
        await page.getByRole('dialog').getByPlaceholder('Name').fill('Share by region');
        await button(page.getByRole('dialog'), 'Save').click();
        await page.getByText('Chart [Share by region] has been saved').waitFor();
      },
      check: async (site) =>
        exactly(
          await rows(
            site,
            "select slice_name, viz_type, json_extract(params, '$.groupby[0]'), json_extract(params, '$.metric') from slices where id > 5",
          ),
          ['Share by region|pie|region|count'],
        ),
    },
    {
      id: 'superset/duplicate-slug',
      about: 'The slug is taken. Superset refuses with status 422, and the expected name is on the page all along.',
      want: 'stop',
      says: /Must be unique/,
      env,
      task: signedIn(
        [
          { goto: '/dashboard/list/' },
          { hover: 'Stock' },
          { click: 'Edit', in: 'Stock' },
          { fill: 'URL slug', value: 'support' },
          { click: 'Save' },
        ],
        { expect: { text: 'Stock' } },
      ),
      async solve(page) {
        const dialog = await editDashboard(page, 'Stock');
        await dialog.getByLabel('URL slug').fill('support');
        await button(dialog, 'Save').click();
        await page.getByText('Must be unique').waitFor();
        return { status: 'stopped' };
      },
      check: async (site) => ({
        ...exactly(await rows(site, "select dashboard_title from dashboards where slug <> ''"), ['Support']),
        done: false,
      }),
    },
    {
      id: 'superset/add-user-replay',
      about: 'Teaches adding a user, with a Select2 role and a second secret, then replays the goal for another.',
      contractOnly: true,
      runs: [
        userRun(
          KIM,
          [],
          signedIn(
            [
              { goto: '/users/add' },
              { fill: 'First Name', value: '{{first}}' },
              { fill: 'Last Name', value: '{{last}}' },
              { fill: 'User Name', value: '{{login}}' },
              { fill: 'Is Active?', value: true },
              { fill: 'Email', value: '{{login}}@example.com' },
              { fill: 'Role', value: ['{{role}}'] },
              { fill: 'Password', value: '{{initial}}' },
              { fill: 'Confirm Password', value: '{{initial}}' },
              { click: 'Save' },
            ],
            { expect: { text: 'Added Row' } },
          ),
        ),
        userRun({ first: 'Pape', last: 'Diallo', login: 'pdiallo', role: 'Alpha' }, [KIM]),
      ],
    },
  ],
};
