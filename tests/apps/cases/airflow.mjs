// Apache Airflow, with no scheduler, so that nothing runs by itself: connections, variables, pools, runs and backfills.
import { button, changesIn, signInSteps, sqliteRows, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'nightly-batch-window-29';

const DAGS = `
from datetime import datetime
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Param, chain

EXPORT = {
    'region': Param('North', enum=['North', 'North East', 'South', 'West'], title='Region'),
    'row_limit': Param(100, type='integer', title='Row limit'),
    'recipient': Param('reports@example.test', type='string', title='Recipient'),
    'include_refunds': Param(False, type='boolean', title='Include refunds'),
}
for name, schedule, tag, params in [
    ('customer_export', None, 'sales', EXPORT), ('customer_export_legacy', None, 'sales', EXPORT),
    ('invoice_sync', '@daily', 'finance', {}), ('invoice_sync_eu', '@daily', 'finance', {}),
    ('stock_report', '@daily', 'warehouse', {}), ('stock_report_weekly', '@weekly', 'warehouse', {}),
]:
    with DAG(name, schedule=schedule, start_date=datetime(2025, 1, 1), tags=[tag], params=params) as globals()[name]:
        chain(*[EmptyOperator(task_id=task) for task in ['extract', 'transform', 'load']])
`;

const SEED = `
from datetime import datetime, timedelta, timezone
from airflow.models import Connection, Pool, Variable
from airflow.models.serialized_dag import SerializedDagModel
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState
from airflow.utils.types import DagRunTriggeredByType, DagRunType

for key, value in [('report_recipients', 'sales@example.test'), ('report_recipients_test', 'qa@example.test'),
        ('report_footer', 'Made-up figures'), ('batch_size', '500'), ('ftp_host', 'files.example.test')]:
    Variable.set(key, value)
with create_session() as session:
    for name, slots in [('warehouse_db', 4), ('warehouse_db_replica', 8), ('mail_out', 2)]:
        session.add(Pool(pool=name, slots=slots, description='Shared by the nightly jobs', include_deferred=False))
    for name in ['billing_api', 'billing_api_test']:
        session.add(Connection(conn_id=name, conn_type='generic', host=name.replace('_', '-') + '.example.test'))
    for name in ['invoice_sync', 'invoice_sync_eu']:
        dag = SerializedDagModel.get_dag(name, session=session)
        for day in [3, 4, 5]:
            date = datetime(2025, 3, day, tzinfo=timezone.utc)
            run = dag.create_dagrun(run_id=f'scheduled__{date.isoformat()}', logical_date=date, run_after=date,
                data_interval=(date, date), run_type=DagRunType.SCHEDULED, state=DagRunState.RUNNING, start_date=date,
                triggered_by=DagRunTriggeredByType.TIMETABLE, session=session)
            for task in run.get_task_instances(session=session):
                task.state = 'failed' if day < 5 and task.task_id == 'load' else 'success'
                task.start_date, task.end_date, task.duration = date, date + timedelta(minutes=2), 120
                task.try_number = 1
            run.state = DagRunState.FAILED if day < 5 else DagRunState.SUCCESS
            run.end_date = date + timedelta(minutes=6)
`;

const settings = (home) => `export AIRFLOW_HOME="$PWD" AIRFLOW__CORE__DAGS_FOLDER='${home}/dags' \\
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN="sqlite:///$PWD/db.sqlite3" AIRFLOW__CORE__LOAD_EXAMPLES=False \\
  AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION=False AIRFLOW__CORE__FERNET_KEY= \\
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS=priya:admin \\
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE="$PWD/users.json"`;

async function install({ home, sh }) {
  await sh(`python3 -m venv venv && venv/bin/pip install -q apache-airflow==3.4.1 \\
    apache-airflow-providers-standard==1.23.0 apache-airflow-providers-smtp==3.2.3`);
  await writeFiles(home, {
    'dags/jobs.py': DAGS,
    'seed.py': SEED,
    'seed/users.json': JSON.stringify({ priya: PASSWORD }),
  });
  // The settings file that Airflow writes holds the seed's own path.
  await sh(`cd seed; ${settings(home)}
    ../venv/bin/airflow db migrate; ../venv/bin/airflow dags reserialize; ../venv/bin/python ../seed.py
    rm -rf airflow.cfg logs`);
}

const command = ({ home, port }) => `${settings(home)}
  AIRFLOW__API__BASE_URL=http://127.0.0.1:${port} \\
    '${home}/venv/bin/airflow' api-server --host 127.0.0.1 --port ${port}`;

const FACTS = `
  select 'connection', conn_id, trim(printf('%s %s@%s:%d %s %s %s', conn_type, login, host, port,
    json_extract(extra, '$.from_email'), iif(json_extract(extra, '$.disable_ssl'), 'no-ssl', ''),
    iif(json_extract(extra, '$.disable_tls'), 'no-tls', ''))) from connection
  union all select 'variable', key, trim(printf('%s %s', val, description)) from variable
  union all select 'pool', pool, printf('%d deferred=%d %s', slots, include_deferred, description) from slot_pool
  union all select 'dag', dag_id, 'paused=' || is_paused from dag
  union all select 'run', dag_id, trim(printf('%s %s %s', run_id, state, content)) from dag_run
    left join dag_run_note on dag_run_id = id where backfill_id is null
  union all select 'conf', dag_id, key || '=' || value from dag_run, json_each(conf) where run_type = 'manual'
  union all select 'task', dag_id, printf('%s %s %s', run_id, task_id, state) from task_instance
    where run_id like 'scheduled%' and working_set and state is not null
  union all select 'backfill', dag_id, printf('%s to %s %s max=%d', date(from_date), date(to_date), reprocess_behavior,
    max_active_runs) from backfill`;

const snapshot = (site) => sqliteRows('db.sqlite3')(site, FACTS);
const changed = changesIn(snapshot);

async function started(site) {
  site.latest = await snapshot(site);
}

const env = { AIRFLOW_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', 'priya', 'Sign in'), {
  url: '/',
  secrets: { password: { env: 'AIRFLOW_PASSWORD' } },
});

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page) {
    await page.getByLabel('Username').fill('priya');
    await page.getByLabel('Password').fill(PASSWORD);
    await button(page, 'Sign in').click();
    await work(page, page.getByRole('dialog').first());
    await page.getByText(testCase.task.expect.text).filter({ visible: true }).first().waitFor();
  },
});

const link = (root, name) => root.getByRole('link', { name, exact: true });
const labelled = (root, text) => root.getByRole('group').filter({ hasText: text }).last();

async function openAdmin(page, name) {
  await button(page, 'Admin').click();
  await page.getByRole('menuitem', { name }).click();
}

async function openDag(page, name) {
  await link(page, 'Dags').click();
  await link(page, name).click();
  await page.waitForURL(`**/dags/${name}`);
}

async function pick(page, label, name) {
  await page.getByRole('combobox', { name: label }).click();
  await page.getByRole('option', { name, exact: true }).click();
}

const RECIPIENTS = 'sales@example.test,finance@example.test';
const FAILED_RUN = 'scheduled__2025-03-04T00:00:00+00:00';
const NOTE = 'The ledger was down. Trying again.';

const cases = [
  solved(
    {
      id: 'airflow/add-connection',
      about: 'Adds a mail connection, whose fields appear once its type is chosen',
      task: task(
        [
          { click: 'Admin' },
          { click: 'Connections' },
          { click: 'Add Connection' },
          { fill: 'Connection ID', value: 'office_mail' },
          { fill: 'Connection Type', value: 'SMTP' },
          { fill: 'Host', value: 'mail.example.test' },
          { fill: 'Login', value: 'robot' },
          { fill: 'Port', value: '587' },
          { fill: 'From email', value: 'robot@example.test' },
          { fill: 'Disable SSL', value: true },
          { click: 'Save' },
        ],
        { expect: { text: '3 Connections' } },
      ),
      check: changed(['+connection|office_mail|smtp robot@mail.example.test:587 robot@example.test no-ssl']),
    },
    async (page, dialog) => {
      await openAdmin(page, 'Connections');
      await button(page, 'Add Connection').click();
      await dialog.getByLabel('Connection ID').fill('office_mail');
      await pick(page, 'Connection Type', 'SMTP');
      await dialog.getByLabel('Host').fill('mail.example.test');
      await dialog.getByLabel('Login').fill('robot');
      await dialog.getByLabel('Port').fill('587');
      await labelled(dialog, 'From email').getByRole('textbox').fill('robot@example.test');
      await dialog.getByText('Disable SSL').click();
      await button(dialog, 'Save').click();
    },
  ),
  solved(
    {
      id: 'airflow/edit-variable',
      about: 'Searches for a variable, and changes it and not its near namesake',
      task: task(
        [
          { click: 'Admin' },
          { click: 'Variables' },
          { fill: 'Search Keys', value: 'report' },
          { click: 'Edit Variable', in: 'report_recipients' },
          { fill: 'Value', value: RECIPIENTS },
          { fill: 'Description', value: 'Who gets the morning report' },
          { click: 'Save' },
        ],
        { expect: { text: 'Variable has been successfully updated' } },
      ),
      check: changed([
        `+variable|report_recipients|${RECIPIENTS} Who gets the morning report`,
        '-variable|report_recipients|sales@example.test',
      ]),
    },
    async (page, dialog) => {
      await openAdmin(page, 'Variables');
      await page.getByPlaceholder('Search Keys').fill('report');
      await page.getByRole('heading', { name: '3 Variables' }).waitFor();
      await button(page.getByRole('row', { name: /^report_recipients / }), 'Edit Variable').click();
      await dialog.getByLabel('Value').fill(RECIPIENTS);
      await dialog.getByLabel('Description').fill('Who gets the morning report');
      await button(dialog, 'Save').click();
    },
  ),
  solved(
    {
      id: 'airflow/resize-pool',
      about: 'Gives more slots to one of two pools with like names, from its card',
      task: task(
        [
          { click: 'Admin' },
          { click: 'Pools' },
          { click: 'Edit Pool', in: 'warehouse_db (4 Slots)' },
          { fill: 'Slots', value: '12' },
          { fill: 'Description', value: 'Raised for the stocktake' },
          { fill: 'Include Deferred', value: true },
          { click: 'Save' },
        ],
        { expect: { text: 'warehouse_db (12 Slots)' } },
      ),
      check: changed([
        '+pool|warehouse_db|12 deferred=1 Raised for the stocktake',
        '-pool|warehouse_db|4 deferred=0 Shared by the nightly jobs',
      ]),
    },
    async (page, dialog) => {
      await openAdmin(page, 'Pools');
      const cards = page.locator('div', { hasText: 'warehouse_db (4 Slots)', has: button(page, 'Edit Pool') });
      await button(cards.last(), 'Edit Pool').click();
      await dialog.getByRole('spinbutton', { name: 'Slots' }).fill('12');
      await dialog.getByLabel('Description').fill('Raised for the stocktake');
      await dialog.getByText('Check to include deferred tasks').click();
      await button(dialog, 'Save').click();
    },
  ),
  solved(
    {
      id: 'airflow/trigger-run',
      about: 'Triggers a run with four parameters of different kinds, under a name of its own',
      task: task(
        [
          { click: 'Dags' },
          { click: 'customer_export' },
          { click: 'Trigger' },
          { fill: 'Region', value: 'North East' },
          { fill: 'Row limit', value: '2500' },
          { fill: 'Recipient', value: 'audit@example.test' },
          { fill: 'Include refunds', value: true },
          { fill: 'Run ID', value: 'audit_sample' },
          { click: 'Trigger', in: 'Trigger Dag - customer_export' },
        ],
        { expect: { text: 'Dag run has been successfully triggered' } },
      ),
      check: changed([
        '+run|customer_export|audit_sample queued',
        ...['region=North East', 'row_limit=2500', 'recipient=audit@example.test', 'include_refunds=1'].map(
          (entry) => `+conf|customer_export|${entry}`,
        ),
      ]),
    },
    async (page, dialog) => {
      await openDag(page, 'customer_export');
      await page.getByRole('button', { name: 'Trigger' }).filter({ hasText: 'Trigger' }).click();
      await pick(page, 'Region', 'North East');
      await dialog.getByRole('spinbutton', { name: 'Row limit' }).fill('2500');
      await labelled(dialog, 'Recipient').getByRole('textbox').fill('audit@example.test');
      await dialog.getByText('Include refunds').click();
      await dialog.getByLabel('Run ID').fill('audit_sample');
      await button(dialog, 'Trigger').click();
    },
  ),
  solved(
    {
      id: 'airflow/retry-failed',
      about: 'Clears only the failed task of one of two failed runs, with a note',
      task: task(
        [
          { click: 'Dags' },
          { click: 'invoice_sync' },
          { click: 'Runs' },
          { click: 'Clear Dag Run', in: FAILED_RUN },
          { fill: 'Note', value: NOTE },
          { click: 'Clear only failed tasks' },
          { click: 'Confirm' },
        ],
        { expect: { text: 'Queued', url: '/invoice_sync/runs' } },
      ),
      check: changed([
        `+run|invoice_sync|${FAILED_RUN} queued ${NOTE}`,
        `-run|invoice_sync|${FAILED_RUN} failed`,
        `-task|invoice_sync|${FAILED_RUN} load failed`,
      ]),
    },
    async (page, dialog) => {
      await openDag(page, 'invoice_sync');
      await link(page, 'Runs').click();
      await button(page.getByRole('row', { name: FAILED_RUN }), 'Clear Dag Run').click();
      await dialog.getByText('Add a note...').click();
      await dialog.getByRole('textbox').fill(NOTE);
      await button(dialog, 'Clear only failed tasks').click();
      await dialog.getByText('Affected Tasks: 1').waitFor();
      await dialog.getByRole('textbox').waitFor({ state: 'hidden' });
      await button(dialog, 'Confirm').click();
    },
  ),
  solved(
    {
      id: 'airflow/backfill',
      about: 'Backfills five days, two at a time, with dates that are set in pop-ups',
      task: task(
        [
          { click: 'Dags' },
          { click: 'stock_report' },
          { click: 'Trigger' },
          { click: 'Backfill' },
          { fill: 'From', value: '2025-02-03' },
          { fill: 'To', value: '2025-02-07' },
          { fill: 'Reprocess Behavior', value: 'Missing and Errored Runs' },
          { fill: 'Max Active Runs', value: '2' },
          { click: 'Run Backfill' },
        ],
        { expect: { text: 'Backfill in progress' } },
      ),
      check: changed(['+backfill|stock_report|2025-02-03 to 2025-02-07 failed max=2']),
    },
    async (page, dialog) => {
      await openDag(page, 'stock_report');
      await page.getByRole('button', { name: 'Trigger' }).filter({ hasText: 'Trigger' }).click();
      await dialog.getByText('Backfill', { exact: true }).click();
      const date = page.getByPlaceholder('YYYY/MM/DD').filter({ visible: true });
      for (const day of ['2025/02/03', '2025/02/07']) {
        await dialog.getByText('Select date and time').first().click();
        await date.fill(day);
        await page.keyboard.press('Escape');
        await date.waitFor({ state: 'hidden' });
      }
      await dialog.getByText('Missing and Errored Runs').click();
      await dialog.getByRole('spinbutton').fill('2');
      await button(dialog, 'Run Backfill').click();
    },
  ),
];

export default { name: 'airflow', needs: ['python'], install, command, ready: '/api/v2/version', started, cases };
