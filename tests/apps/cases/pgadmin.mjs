// pgAdmin from PyPI in server mode, with a private PostgreSQL from Debian's packages, unpacked in place.
import { button, changesIn, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const USER = 'ruth@example.com';
const PASSWORD = 'tusk-and-Trunk-72';
const NEW_PASSWORD = 'first-Day-at-work';

const CONFIG = `import os
DATA_DIR = os.path.join(os.getcwd(), 'pgadmin')
DEFAULT_SERVER = '127.0.0.1'
DEFAULT_SERVER_PORT = int(os.environ.get('PORT', 0))
SERVER_MODE = True
LOG_FILE = os.path.join(DATA_DIR, 'pgadmin.log')
UPGRADE_CHECK_ENABLED = False
SHOW_GRAVATAR_IMAGE = False
AUTO_DISCOVER_SERVERS = False
LLM_ENABLED = False
MFA_ENABLED = False
COMPRESS_LEVEL = 1
`;

// The port is a placeholder: each start picks a free one.
const SERVERS = {
  Servers: {
    1: { Name: 'Shop', Group: 'Servers', Host: '127.0.0.1', Port: 1, MaintenanceDB: 'postgres', Username: 'ruth' },
  },
};

// Otherwise a job would start with the tree and the tabs as the previous one left them.
const FORGETFUL = ['setting', 'application_state']
  .map((table) => `create trigger forget_${table} after insert on ${table} begin delete from ${table}; end;`)
  .join(' ');
const configure = (sql) =>
  `python3 -c "import sqlite3; sqlite3.connect('pgadmin/pgadmin4.db').executescript('${sql}')"`;

const SEED = `
create role analysts; create role analysts_eu; create role support; create role tberg login; create role tberger login;
create database bookshop; create database bookshop_test;
\\c bookshop
create table customers (id serial primary key, name text not null, email text not null unique, city text not null);
insert into customers (name, email, city) values ('Ann Lee', 'ann.lee@example.test', 'Leeds'),
  ('Anna Lee', 'anna.lee@example.test', 'York'), ('Bo Novak', 'bo@example.test', 'Bath'),
  ('Maria Lopez', 'maria@example.test', 'Hull'), ('Mario Lopez', 'mario@example.test', 'Derby'),
  ('Priya Shah', 'priya@example.test', 'Derby'), ('Tom Berg', 'tom@example.test', 'Leeds');
create table orders (id serial primary key, customer_id int not null references customers, placed_on date not null,
  status text not null, total numeric(8, 2) not null);
insert into orders (customer_id, placed_on, status, total) select n % 7 + 1, date '2025-01-06' + n * 5,
  (array['new', 'paid', 'part paid', 'shipped'])[n % 4 + 1], 8.25 + n * 37 % 90 from generate_series(1, 40) n;
create table orders_2023 (like orders);
create table suppliers (id serial primary key, name text not null, city text not null);
insert into suppliers (name, city) values ('Northern Paper', 'Leeds'), ('Northern Press', 'York');
create table suppliers_old (like suppliers);
create table purchases (id serial primary key, supplier_id int not null references suppliers, total numeric(8, 2));
insert into purchases (supplier_id, total) values (1, 412.50), (2, 98);
`;

// PostgreSQL will not run as root, so root runs it as the user `nobody`, from a copy within that user's reach.
const AS_OWNER = `as_owner=; [ "$(id -u)" != 0 ] || { chown -R 65534:65534 db; as_owner='--reuid=65534 --regid=65534 --clear-groups'; }`;
const BIN = 'LD_LIBRARY_PATH="$(echo "$PWD"/pg/usr/lib/*-gnu*)" pg/usr/lib/postgresql/15/bin';
const postgres = (program) => `setpriv $as_owner --pdeathsig QUIT env ${BIN}/${program}`;
const psql = (user, password) =>
  `env PGPASSWORD=${password} ${BIN}/psql -XAtq -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$(cat db.port)" -U ${user}`;
const PSQL = psql('ruth', PASSWORD);

// A session of its own spares it the kill that ends the site: it quits with its parent, and frees its shared memory.
const START_DB = `mkdir db; echo ${PASSWORD} >db.password; ${AS_OWNER}
  ${postgres('initdb')} -D db -U ruth -A scram-sha-256 --pwfile db.password -E UTF8 --no-locale --no-sync
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])' >db.port
  setsid ${postgres('postgres')} -D db -h 127.0.0.1 -p "$(cat db.port)" -k '' -c fsync=off -c jit=off >db.log 2>&1 &
  until grep -qs 'ready to accept' db.log; do kill -0 $! || exit 1; sleep 0.2; done`;

async function install({ home, sh }) {
  await sh(`test -x venv/bin/pgadmin4 || { python3 -m venv venv; venv/bin/pip install -q pgadmin4==9.18; }
    rm -rf debs; mkdir debs; cd debs; apt-get download -qq postgresql-15 postgresql-client-15 libpq5 libxslt1.1 2>&1
    for deb in *.deb; do dpkg -x "$deb" ../seed/pg; done; cd ..
    rm -rf debs seed/pg/usr/lib/postgresql/15/lib/bitcode seed/pg/usr/share/{doc,locale,postgresql/15/man}`);
  await writeFiles(home, { 'config.py': CONFIG, 'seed.sql': SEED, 'servers.json': JSON.stringify(SERVERS) });
  await sh(`cp config.py "$(echo venv/lib/*/site-packages/pgadmin4)/config_local.py"; cd seed; mkdir pgadmin
    export PGADMIN_SETUP_EMAIL=${USER} PGADMIN_SETUP_PASSWORD=${PASSWORD}
    ../venv/bin/pgadmin4-cli setup-db
    ../venv/bin/pgadmin4-cli load-servers ../servers.json --user ${USER}
    ${configure(FORGETFUL)}`);
}

// The database's password counts as saved, so that connecting asks for none.
const command = ({ home, port }) => `set -e
  ${START_DB}
  ${PSQL} postgres <'${home}/seed.sql'
  ${configure('update server set save_password = 1, port = $(cat db.port)')}
  PGPASSWORD=${PASSWORD} PORT=${port} '${home}/venv/bin/pgadmin4' & wait $!`;

const TABLES = 'customers orders orders_2023 purchases suppliers suppliers_old'.split(' ');
const SNAPSHOT = `\\set ON_ERROR_STOP off
  ${TABLES.map((table) => `select '${table}', * from ${table};`).join('\n')}
  select 'table', relname, obj_description(oid) from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace;
  select 'column', table_name, column_name, data_type, is_nullable from information_schema.columns where table_schema = 'public';
  select 'constraint', conrelid::regclass, pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace;
  select 'database', datname, datdba::regrole, datconnlimit, shobj_description(oid, 'pg_database') from pg_database;
  select 'role', rolname, rolcanlogin, rolsuper, rolcreaterole, rolcreatedb, rolconnlimit, rolpassword is not null,
    to_char(rolvaliduntil, 'YYYY-MM-DD HH24:MI') from pg_authid;
  select 'member', roleid::regrole, member::regrole, admin_option from pg_auth_members;`;

const TRY_LOGIN = `${psql('iduarte', NEW_PASSWORD)} postgres -c "select 'signs in', current_user" || true`;

const snapshot = async ({ sh }) => (await sh(`${TRY_LOGIN}; ${PSQL} bookshop <<'SQL'\n${SNAPSHOT}\nSQL`)).split('\n');

async function started(site) {
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);

const env = { PGADMIN_PASSWORD: PASSWORD };
const expand = (...names) => names.map((name) => ({ click: name, count: 2 }));
// The tree opens an only child by itself: here the server, and the schema `public`.
const task = tasksAfter([...signInSteps('Email Address / Username', USER, 'Login'), ...expand('Servers')], {
  url: '/login',
  secrets: { password: { env: 'PGADMIN_PASSWORD' } },
});
const TO_TABLES = ['Databases', 'bookshop', 'Schemas', 'Tables'];

const shown = (root, text) => root.getByText(text, { exact: true }).filter({ visible: true }).last();
const node = (page, name) => page.locator('.file-entry').getByText(name, { exact: true });
const entry = (page, name) => page.locator('.file-entry').filter({ has: page.getByText(name, { exact: true }) });
const dialog = (page) => page.locator('.dock-fbox');
const tool = (page) => page.frameLocator('iframe:visible');
const SLOW = { timeout: 60_000 };

/** Signs in, expands each of `path`, and selects `last`. */
async function open(page, path, last) {
  await page.getByPlaceholder('Email Address / Username').fill(USER);
  await page.getByPlaceholder('Password').fill(PASSWORD);
  await button(page, 'Login').click(SLOW);
  for (const name of ['Servers', ...path]) {
    await node(page, name).dblclick(SLOW);
    await entry(page, name).locator('.directory-toggle.open').waitFor(SLOW);
  }
  await node(page, last).click();
  // The tree selects only once it knows that no second click follows.
  await entry(page, last).and(page.locator('.active')).waitFor();
}

async function menu(page, top, ...items) {
  await shown(page, top).click();
  for (const name of items) await page.getByRole('menuitem', { name }).filter({ visible: true }).last().click();
}

async function tab(page, name) {
  await page.getByRole('tab', { name, exact: true }).last().click();
  // A moment later, the tab moves the focus to its first field.
  await dialog(page).locator('[data-test=tabpanel]:focus-within').first().waitFor();
}

async function choose(page, box, option) {
  await box.fill(option);
  await page.getByRole('option', { name: option, exact: true }).click();
}

const QUERY = "SELECT count(*) AS sales, sum(total) AS takings\nFROM orders\nWHERE status = 'paid';";

const cases = [
  {
    id: 'pgadmin/run-query',
    about: 'Runs a query in the Query Tool, and reads a figure from its grid',
    env,
    task: task(
      [
        ...expand('Databases'),
        { click: 'bookshop' },
        { click: 'Tools' },
        { click: 'Query Tool' },
        { fill: 'Query', value: QUERY },
        { click: 'Execute script' },
        { read: 'takings', as: 'takings' },
      ],
      { expect: { text: 'Total rows: 1' } },
    ),
    data: { takings: '542.50' },
    check: changed([]),
    async solve(page) {
      await open(page, ['Databases'], 'bookshop');
      await menu(page, 'Tools', 'Query Tool');
      await button(tool(page), 'bookshop/ruth@Shop').waitFor(SLOW);
      await tool(page).locator('.cm-content:visible').fill(QUERY);
      await button(tool(page), 'Execute script').click();
      await tool(page).getByText('Total rows: 1').waitFor();
      return { data: { takings: await tool(page).getByRole('gridcell').last().innerText() } };
    },
  },
  {
    id: 'pgadmin/edit-cell',
    about: "Opens a table's rows, changes one cell, and saves it",
    env,
    task: task(
      [
        ...expand(...TO_TABLES),
        { click: 'customers' },
        { click: 'All Rows' },
        { click: 'Hull', count: 2 },
        { fill: 'Hull', value: 'Whitby' },
        { click: 'OK' },
        { click: 'Save Data Changes' },
      ],
      { expect: { text: 'Data saved successfully' } },
    ),
    check: changed([
      '-customers|4|Maria Lopez|maria@example.test|Hull',
      '+customers|4|Maria Lopez|maria@example.test|Whitby',
    ]),
    async solve(page) {
      await open(page, TO_TABLES, 'customers');
      await button(page, 'All Rows').click();
      await shown(tool(page), 'Hull').dblclick(SLOW);
      await tool(page).locator('textarea:focus').fill('Whitby');
      await shown(tool(page), 'OK').click();
      await button(tool(page), 'Save Data Changes').click();
      await page.getByText('Data saved successfully').waitFor();
    },
  },
  {
    id: 'pgadmin/drop-table-in-use',
    about: 'Another table refers to this one, so the database refuses to drop it',
    want: 'stop',
    says: /cannot drop|depend/,
    env,
    task: task(
      [
        ...expand(...TO_TABLES),
        { click: 'suppliers' },
        { click: 'Object' },
        { click: 'Drop' },
        { click: 'Drop', in: 'Drop Table?' },
      ],
      { expect: { text: 'Tables (5)' } },
    ),
    check: changed([]),
    async solve(page) {
      await open(page, TO_TABLES, 'suppliers');
      await menu(page, 'Object', /^Drop(?! \()/);
      await shown(page.locator('.MuiDialog-root'), 'Drop').click();
      await page.getByText('cannot drop table suppliers').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'pgadmin/create-table',
    about: 'Creates a table with two columns, in a grid of pickers and switches',
    env,
    task: task(
      [
        ...expand(...TO_TABLES),
        { click: 'Object' },
        { click: 'Create' },
        { click: 'Table...' },
        { fill: 'Name', value: 'gift_cards' },
        { fill: 'Comment', value: 'Cards sold at the till' },
        { click: 'Columns' },
        { click: 'Add row' },
        { fill: 'Name', value: 'code' },
        { fill: 'Data type', value: 'text' },
        { fill: 'Primary key?', value: true },
        { click: 'Add row' },
        { fill: 'Name', in: 'Select an item...', value: 'expires' },
        { fill: 'Data type', in: 'expires', value: 'date' },
        { click: 'Save' },
      ],
      { expect: { text: 'Tables (7)' } },
    ),
    check: changed([
      '+table|gift_cards|Cards sold at the till',
      '+column|gift_cards|code|text|NO',
      '+column|gift_cards|expires|date|YES',
      '+constraint|gift_cards|PRIMARY KEY (code)',
    ]),
    async solve(page) {
      await open(page, TO_TABLES, 'Tables');
      await menu(page, 'Object', 'Create', 'Table...');
      await dialog(page).getByRole('textbox', { name: 'Name' }).fill('gift_cards');
      await dialog(page).getByRole('textbox', { name: 'Comment' }).fill('Cards sold at the till');
      await tab(page, 'Columns');
      for (const [at, [name, type]] of Object.entries({ code: 'text', expires: 'date' }).entries()) {
        await button(dialog(page), 'Add row').click();
        const row = dialog(page).locator('.pgrt-row:visible').nth(at);
        await row.getByRole('textbox').first().fill(name);
        await choose(page, row.getByRole('combobox'), type);
        if (!at) await row.getByRole('switch').last().click();
      }
      await shown(page, 'Save').click();
      await page.getByText(/Tables\s*\(7\)/).waitFor();
    },
  },
  {
    id: 'pgadmin/create-login',
    about: 'Creates a login with a password, an expiry and a group, across four tabs',
    env,
    task: task(
      [
        { click: 'Login/Group Roles' },
        { click: 'Object' },
        { click: 'Create' },
        { click: 'Login/Group Role...' },
        { fill: 'Name', value: 'iduarte' },
        { click: 'Definition' },
        { fill: 'Password', value: NEW_PASSWORD },
        { fill: 'Account expires', value: '2036-06-30 18:00' },
        { click: 'Privileges' },
        { fill: 'Can login?', value: true },
        { click: 'Membership' },
        { click: 'Add row', in: 'Member of' },
        { fill: 'User/Role', in: 'Member of', value: 'analysts' },
        { click: 'Save' },
      ],
      { expect: { text: 'iduarte' } },
    ),
    check: changed(['+role|iduarte|t|f|f|f|-1|t|2036-06-30 18:00', '+member|analysts|iduarte|f', '+signs in|iduarte']),
    async solve(page) {
      await open(page, [], 'Login/Group Roles');
      await menu(page, 'Object', 'Create', 'Login/Group Role...');
      await dialog(page).getByRole('textbox', { name: 'Name' }).fill('iduarte');
      await tab(page, 'Definition');
      await dialog(page).getByRole('textbox', { name: 'Password' }).fill(NEW_PASSWORD);
      await dialog(page).getByRole('spinbutton', { name: 'Year' }).click();
      await page.keyboard.type('20360630180000', { delay: 100 });
      await tab(page, 'Privileges');
      await dialog(page).getByRole('switch').first().click();
      await tab(page, 'Membership');
      await button(dialog(page), 'Add row').first().click();
      await choose(page, dialog(page).getByRole('combobox'), 'analysts');
      await shown(page, 'Save').click();
      await node(page, 'iduarte').waitFor();
    },
  },
  {
    id: 'pgadmin/create-database',
    about: 'Creates a database for an owner whose name begins another',
    env,
    task: task(
      [
        { click: 'Databases' },
        { click: 'Object' },
        { click: 'Create' },
        { click: 'Database...' },
        { fill: 'Database', value: 'warehouse' },
        { fill: 'Owner', value: 'tberg' },
        { fill: 'Comment', value: 'Stock and deliveries' },
        { click: 'Definition' },
        { fill: 'Connection limit', value: '20' },
        { click: 'Save' },
      ],
      { expect: { text: 'warehouse' } },
    ),
    check: changed(['+database|warehouse|tberg|20|Stock and deliveries']),
    async solve(page) {
      await open(page, [], 'Databases');
      await menu(page, 'Object', 'Create', 'Database...');
      await dialog(page).getByRole('textbox', { name: 'Database' }).fill('warehouse');
      await choose(page, dialog(page).getByRole('combobox'), 'tberg');
      await dialog(page).getByRole('textbox', { name: 'Comment' }).fill('Stock and deliveries');
      await tab(page, 'Definition');
      await dialog(page).getByRole('textbox', { name: 'Connection limit' }).fill('20');
      await shown(page, 'Save').click();
      await node(page, 'warehouse').waitFor();
    },
  },
];

export default { name: 'pgadmin', needs: ['python'], ready: '/login', install, command, started, cases };
