// Prefect's server and its React interface: deployments, schedules, runs, variables and automations. No worker runs.
import { button, changesIn, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'admin:steady-Flow-64';

const SERVE = `
import sys, uvicorn
from prefect.server.api import collections, server
from prefect.server.database.configurations import AioSqliteConfiguration as Sqlite

# Writes that overlap get a 503 on SQLite, unless each takes the lock at its start and so waits its turn.
begin = Sqlite.begin_transaction
Sqlite.begin_transaction = lambda self, session, with_for_update=False: begin(self, session, True)
# Without an address, the catalogue of integrations is read from the copy in the package.
collections.KNOWN_VIEWS.update(dict.fromkeys(collections.KNOWN_VIEWS, ''))
inner = server.create_app(final=True)
# The logos of blocks are on a CDN.
POLICY = (b'content-security-policy', b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")

async def app(scope, receive, send):
    async def with_policy(message):
        if message['type'] == 'http.response.start':
            message['headers'] = [*message.get('headers', []), POLICY]
        await send(message)
    await inner(scope, receive, with_policy)

uvicorn.run(app, host='127.0.0.1', port=int(sys.argv[1]), log_level='warning')
`;

const ENV = `export PREFECT_HOME="$PWD" DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false
  export PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT=false PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED=false`;

async function install({ home, sh }) {
  await sh('python3 -m venv venv && venv/bin/pip install -q prefect==3.10.0');
  await writeFiles(home, { 'serve.py': SERVE });
  await sh(`cd seed; ${ENV}; ../venv/bin/prefect server database upgrade -y 2>&1`);
}

const command = ({ home, port }) => `${ENV}
  PREFECT_SERVER_API_AUTH_STRING=${PASSWORD} PREFECT_SERVER_UI_API_URL=http://127.0.0.1:${port}/api \\
    '${home}/venv/bin/python' '${home}/serve.py' ${port}`;

async function api({ origin }, route, body = {}) {
  const headers = { authorization: `Basic ${btoa(PASSWORD)}`, 'content-type': 'application/json' };
  const response = await fetch(`${origin}/api/${route}`, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
  return response.json();
}

const DEPLOYMENTS = {
  'sales-report': ['sales-daily', 'sales-daily-staging'],
  'warehouse-sync': ['stock-sync', 'stock-sync-eu'],
  'send-invoices': ['invoices', 'invoices-retry'],
};
const PARAMETERS = {
  type: 'object',
  title: 'Parameters',
  properties: {
    region: {
      title: 'region',
      type: 'string',
      enum: ['europe', 'europe-north', 'americas'],
      default: 'americas',
      position: 0,
    },
    day: { title: 'day', type: 'string', format: 'date', position: 1 },
    row_limit: { title: 'row_limit', type: 'integer', default: 100, position: 2 },
    send_email: { title: 'send_email', type: 'boolean', default: false, position: 3 },
  },
  required: ['day'],
};
const RUNS = {
  'amber-otter': 'FAILED',
  'amber-osprey': 'COMPLETED',
  'brave-heron': 'FAILED',
  'brave-hornet': 'FAILED',
  'calm-lynx': 'COMPLETED',
  'dusty-mole': 'CRASHED',
  'eager-wren': 'COMPLETED',
};
const VARIABLES = {
  batch_size: 500,
  batch_size_eu: 200,
  report_settings: { currency: 'USD' },
  report_settings_old: {},
};

async function seed(site) {
  for (const name of ['production', 'production-eu', 'staging'])
    await api(site, 'work_pools/', { name, type: 'process' });
  const made = {};
  for (const [flow, names] of Object.entries(DEPLOYMENTS)) {
    const { id: flow_id } = await api(site, 'flows/', { name: flow });
    const parameter_openapi_schema = flow === 'sales-report' ? PARAMETERS : { type: 'object', properties: {} };
    for (const name of names)
      made[name] = await api(site, 'deployments/', {
        name,
        flow_id,
        work_pool_name: 'production',
        parameter_openapi_schema,
      });
  }
  const { id: deployment_id, flow_id } = made.invoices;
  for (const [name, type] of Object.entries(RUNS)) {
    const { id } = await api(site, 'flow_runs/', { name, flow_id, deployment_id, state: { type: 'RUNNING' } });
    await api(site, `flow_runs/${id}/set_state`, { state: { type }, force: true });
  }
  for (const [name, value] of Object.entries(VARIABLES)) await api(site, 'variables/', { name, value, tags: ['etl'] });
}

const sorted = (list) => [...list].sort().join();
const pairs = (object) => sorted(Object.entries(object).map((pair) => pair.join('=')));

/** A line for each deployment, schedule, run, variable and automation. */
async function snapshot(site) {
  const [flows, deployments, runs, variables, automations] = await Promise.all(
    ['flows', 'deployments', 'flow_runs', 'variables', 'automations'].map((kind) => api(site, `${kind}/filter`)),
  );
  const nameOf = (id) => [...flows, ...deployments].find((item) => id?.endsWith(item.id))?.name;
  return [
    ...deployments.map(({ name, paused, parameters }) => ['deployment', name, paused, pairs(parameters)]),
    ...deployments.flatMap(({ name, schedules }) =>
      schedules.map(({ active, schedule }) => ['schedule', name, schedule.cron, schedule.timezone, active]),
    ),
    ...runs.map((run) => [
      'run',
      run.name,
      nameOf(run.deployment_id),
      run.state_type,
      pairs(run.parameters),
      sorted(run.tags),
    ]),
    ...runs
      .filter(({ state }) => state.type !== 'SCHEDULED' && state.message)
      .map(({ name, state }) => ['reason', name, state.message]),
    ...variables.map(({ name, value, tags }) => ['variable', name, JSON.stringify(value), sorted(tags)]),
    ...automations.map(({ name, trigger, actions }) => [
      'automation',
      name,
      [trigger.match_related?.['prefect.resource.id']].flat().map(nameOf),
      trigger.posture,
      sorted(trigger.expect ?? []).replaceAll('prefect.flow-run.', ''),
      actions.map(({ type, deployment_id }) => `${type} ${nameOf(deployment_id)}`),
    ]),
  ].map((cells) => cells.filter((cell) => cell !== '').join('|'));
}

async function started(site) {
  await seed(site);
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);

const env = { PREFECT_PASSWORD: PASSWORD };
const task = tasksAfter([{ fill: 'admin:pass', value: '{{password}}' }, { click: 'Login' }], {
  url: '/',
  secrets: { password: { env: 'PREFECT_PASSWORD' } },
});

/** Signs in, and follows each of the `links`. */
async function open(page, ...links) {
  await page.getByPlaceholder('admin:pass').fill(PASSWORD);
  await button(page, 'Login').click();
  for (const name of links) await page.getByRole('link', { name, exact: true }).first().click();
}

async function choose(page, picker, ...options) {
  await picker.click();
  for (const option of options) await page.getByRole('option').getByText(option, { exact: true }).click();
}

async function dismiss(page) {
  await page.keyboard.press('Escape');
  await page.locator('[data-radix-popper-content-wrapper]').waitFor({ state: 'detached' });
}

async function addTags(page, tags) {
  for (const tag of tags) {
    await page.getByPlaceholder('Enter tags').fill(tag);
    await page.keyboard.press('Enter');
  }
}

async function submit(page, name, text) {
  await button(page, name).click();
  await page.getByText(text).waitFor();
}

const SETTINGS = '{"currency": "EUR", "decimals": 2}';

const cases = [
  {
    id: 'prefect/custom-run',
    about: 'Starts a run of a deployment with a name, parameters of four kinds and tags',
    env,
    task: task(
      [
        { click: 'Deployments' },
        { click: 'sales-daily' },
        { click: 'Run' },
        { click: 'Custom run' },
        { fill: 'Run Name', value: 'march-backfill' },
        { fill: 'region', value: 'europe' },
        { fill: 'day', value: '2026-03-15' },
        { fill: 'row_limit', value: '2500' },
        { fill: 'send_email', value: true },
        { click: 'Additional Options' },
        { fill: 'Tags', value: ['backfill', 'finance'] },
        { click: 'Submit' },
      ],
      { expect: { text: 'scheduled to start now' } },
    ),
    check: changed([
      '+run|march-backfill|sales-daily|SCHEDULED|day=2026-03-15,region=europe,row_limit=2500,send_email=true|backfill,finance',
    ]),
    async solve(page) {
      await open(page, 'Deployments', 'sales-daily');
      await button(page, 'Run').click();
      await page.getByText('Custom run').click();
      await page.getByLabel('Run Name', { exact: true }).fill('march-backfill');
      await choose(page, button(page, 'Select region'), 'europe');
      await button(page, 'day').click();
      await page.getByPlaceholder('yyyy-MM-dd').fill('2026-03-15');
      await page.keyboard.press('Enter');
      await dismiss(page);
      await page.getByLabel('row_limit').fill('2500');
      await page.getByLabel('send_email').click();
      await button(page, 'Additional Options').click();
      await addTags(page, ['backfill', 'finance']);
      await submit(page, 'Submit', 'scheduled to start now');
    },
  },
  {
    id: 'prefect/add-schedule',
    about: 'Gives a deployment a cron schedule in another time zone',
    env,
    task: task(
      [
        { click: 'Deployments' },
        { click: 'stock-sync' },
        { click: 'Schedule' },
        { click: 'Cron' },
        { fill: 'Value', value: '30 6 * * 1-5' },
        { fill: 'Timezone', value: 'Europe / Berlin' },
        { click: 'Save' },
      ],
      { expect: { text: 'Deployment schedule created' } },
    ),
    check: changed(['+schedule|stock-sync|30 6 * * 1-5|Europe/Berlin|true']),
    async solve(page) {
      await open(page, 'Deployments', 'stock-sync');
      await button(page, 'Schedule').click();
      await page.getByRole('tab', { name: 'Cron' }).click();
      await page.getByRole('tabpanel', { name: 'Cron' }).getByLabel('Value').fill('30 6 * * 1-5');
      await button(page, 'Select timezone').click();
      await page.getByRole('combobox', { expanded: true }).fill('Berlin');
      await page.getByRole('option', { name: 'Europe / Berlin' }).click();
      await submit(page, 'Save', 'Deployment schedule created');
    },
  },
  {
    id: 'prefect/edit-variable',
    about: "Replaces a variable's JSON in a code editor, and its tags",
    env,
    task: task(
      [
        { click: 'Variables' },
        { click: 'Open menu', in: 'report_settings' },
        { click: 'Edit' },
        { fill: 'Value', in: 'Edit Variable', value: SETTINGS },
        { fill: 'Tags', in: 'Edit Variable', value: ['finance', 'reports'] },
        { click: 'Save' },
      ],
      { expect: { text: 'Variable updated' } },
    ),
    check: changed([
      '-variable|report_settings|{"currency":"USD"}|etl',
      '+variable|report_settings|{"currency":"EUR","decimals":2}|finance,reports',
    ]),
    async solve(page) {
      await open(page, 'Variables');
      await button(page.getByRole('row', { name: 'USD' }), 'Open menu').click();
      await page.getByRole('menuitem', { name: 'Edit' }).click();
      await page.getByRole('dialog').getByText('USD').click();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.insertText(SETTINGS);
      await button(page, 'Remove etl tag').click();
      await addTags(page, ['finance', 'reports']);
      await submit(page, 'Save', 'Variable updated');
    },
  },
  {
    id: 'prefect/delete-runs',
    about: 'Filters the runs by state, ticks two and deletes them',
    env,
    task: task(
      [
        { click: 'Runs' },
        { fill: 'State names', value: ['Failed'] },
        { fill: 'brave-heron', value: true },
        { fill: 'amber-otter', value: true },
        { click: 'Delete rows' },
        { click: 'Delete', in: 'Delete Flow Runs' },
      ],
      { expect: { text: 'flow runs deleted' } },
    ),
    check: changed(['-run|brave-heron|invoices|FAILED', '-run|amber-otter|invoices|FAILED']),
    async solve(page) {
      await open(page, 'Runs');
      await button(page, 'All run states').click();
      await page.getByRole('menuitem', { name: 'Failed' }).click();
      await dismiss(page);
      await page.getByText('3 Flow runs').waitFor();
      for (const hasText of ['brave-heron', 'amber-otter'])
        await page.locator('li', { hasText }).getByRole('checkbox').click();
      await page.getByText('2 selected').waitFor();
      await button(page, 'Delete rows').click();
      await submit(page, 'Delete', 'flow runs deleted');
    },
  },
  {
    id: 'prefect/change-state',
    about: 'Finds a crashed run by name, and marks it completed with a reason',
    env,
    task: task(
      [
        { click: 'Runs' },
        { fill: 'Search by flow run name', value: 'dusty' },
        { click: 'dusty-mole' },
        { click: 'Open menu' },
        { click: 'Change state' },
        { fill: 'Desired State', value: 'Completed' },
        { fill: 'Reason', value: 'The invoices went out before the crash.' },
        { click: 'Change' },
      ],
      { expect: { text: 'Flow run state changed' } },
    ),
    check: changed([
      '-run|dusty-mole|invoices|CRASHED',
      '+run|dusty-mole|invoices|COMPLETED',
      '+reason|dusty-mole|The invoices went out before the crash.',
    ]),
    async solve(page) {
      await open(page, 'Runs');
      await page.getByPlaceholder('Search by flow run name').fill('dusty');
      await page.getByText('1 Flow run').waitFor();
      await page.getByRole('link', { name: 'dusty-mole' }).click();
      await button(page, 'Open menu').click();
      await page.getByRole('menuitem', { name: 'Change state' }).click();
      await choose(page, page.getByLabel('select state'), 'Completed');
      await page.getByLabel('Reason').fill('The invoices went out before the crash.');
      await submit(page, 'Change', 'Flow run state changed');
    },
  },
  {
    id: 'prefect/add-automation',
    about: 'A wizard of three pages that pauses a deployment when a flow fails',
    env,
    task: task(
      [
        { click: 'Automations' },
        { click: 'Add Automation' },
        { fill: 'Trigger Template', value: 'Flow run state' },
        { fill: 'Flows', value: ['warehouse-sync'] },
        { fill: 'Any state', value: ['Failed', 'Crashed'] },
        { click: 'Next' },
        { fill: 'Action Type', value: 'Pause a deployment' },
        { fill: 'Deployment To Pause', value: 'stock-sync-eu' },
        { click: 'Next' },
        { fill: 'Automation Name', value: 'Hold the EU sync' },
        { click: 'Save' },
      ],
      { expect: { text: 'Automation created successfully' } },
    ),
    check: changed([
      '+automation|Hold the EU sync|warehouse-sync|Reactive|Crashed,Failed|pause-deployment stock-sync-eu',
    ]),
    async solve(page) {
      await open(page, 'Automations', 'Add Automation');
      await choose(page, page.getByLabel('Trigger Template'), 'Flow run state');
      await choose(page, button(page, 'All flows'), 'warehouse-sync');
      await dismiss(page);
      await choose(page, button(page, 'Any state'), 'Failed', 'Crashed');
      await dismiss(page);
      await button(page, 'Next').click();
      await choose(page, page.getByLabel('select action'), 'Pause a deployment');
      await choose(page, page.getByText('Infer Deployment'), 'stock-sync-eu');
      await button(page, 'Next').click();
      await page.getByLabel('Automation Name').fill('Hold the EU sync');
      await submit(page, 'Save', 'Automation created successfully');
    },
  },
];

export default { name: 'prefect', needs: ['python'], ready: '/api/health', install, command, started, cases };
