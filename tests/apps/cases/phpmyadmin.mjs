// phpMyAdmin from Debian's packages, unpacked in place, on PHP's own server and a private MariaDB.
import path from 'node:path';
import { button, changesIn, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'quill-and-Ledger-83';
const PACKAGES = `phpmyadmin=4:5.2.1* libjs-codemirror libjs-jquery libjs-jquery-metadata libjs-jquery-mousewheel
  libjs-jquery-tablesorter libjs-jquery-timepicker libjs-jquery-ui php-composer-ca-bundle php-fig-http-message-util
  php-getallheaders php-google-recaptcha php-mariadb-mysql-kbs php-nikic-fast-route php-phpmyadmin-motranslator
  php-phpmyadmin-shapefile php-phpmyadmin-sql-parser php-psr-cache php-psr-container php-psr-http-factory
  php-psr-http-message php-psr-log php-slim-psr7 php-symfony-cache php-symfony-cache-contracts php-symfony-config
  php-symfony-dependency-injection php-symfony-deprecation-contracts php-symfony-expression-language
  php-symfony-filesystem php-symfony-polyfill-php80 php-symfony-service-contracts php-symfony-var-exporter php-twig
  php-twig-i18n-extension php-webmozart-assert`.split(/\s+/);

// Debian keeps the server in /usr/sbin, which is on the PATH of root alone.
const MARIADB =
  '/usr/sbin/mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD/db" --socket="$PWD/db.sock" --skip-networking --innodb-log-file-size=8M';
const WAIT_FOR_DB = 'until mariadb-admin --no-defaults -S db.sock -u root ping >/dev/null 2>&1; do sleep 0.2; done';
const CLIENT = 'mariadb --no-defaults -S db.sock -u root';

const CONFIG = `<?php
$cfg['blowfish_secret'] = 'a-secret-of-thirty-two-letters-x';
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => getenv('PMA_STATE') . '/db.sock'];
$cfg['TempDir'] = getenv('PMA_STATE') . '/tmp';
$cfg['SessionSavePath'] = getenv('PMA_STATE') . '/tmp';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
// One blank row on the Insert page, since words cannot tell two identical forms apart.
$cfg['InsertRows'] = 1;
$cfg['PmaNoRelation_DisableWarning'] = true;
`;

const SEED = `
create user nadia@localhost identified by '${PASSWORD}';
grant all on *.* to nadia@localhost with grant option;
create database bookshop character set utf8mb4;
use bookshop;
create table customers (id int primary key auto_increment, name varchar(80) not null, email varchar(80) not null unique,
  city varchar(40) not null);
insert into customers (name, email, city) values ('Ann Lee', 'ann.lee@example.test', 'Leeds'),
  ('Anna Lee', 'anna.lee@example.test', 'York'), ('Bo Novak', 'bo@example.test', 'Bath'),
  ('Maria Lopez', 'maria@example.test', 'Hull'), ('Mario Lopez', 'mario@example.test', 'Hull'),
  ('Priya Shah', 'priya@example.test', 'Derby'), ('Tom Berg', 'tom@example.test', 'Leeds'),
  ('Tomas Berger', 'tomas@example.test', 'Ely');
create table orders (id int primary key auto_increment, customer_id int not null, placed_on date not null,
  status enum('new', 'paid', 'part paid', 'shipped') not null default 'new', total decimal(8, 2) not null, note text,
  foreign key (customer_id) references customers (id));
insert into orders select seq, seq % 8 + 1, '2025-01-06' + interval seq * 5 day, seq % 4 + 1, 8 + seq * 37 % 90 + seq % 4 / 4, null
  from seq_1_to_40;
create table books (id int primary key auto_increment, title varchar(80) not null, author varchar(60) not null,
  price decimal(6, 2) not null, stock int not null);
insert into books (title, author, price, stock)
  select concat(elt(seq div 4 + 1, 'Alpine Plants', 'Bread at Home', 'City Walks', 'Deep Water', 'Early Maps', 'Field Notes',
    'Garden Birds', 'Night Trains', 'River Songs', 'Winter Harbour'), elt(seq % 4 + 1, '', ' (large print)', ' II', ' (audio)')),
    elt(seq div 4 % 3 + 1, 'Ida Holm', 'Ivo Holmes', 'Ruth Okafor'), 9.5 + seq % 7, seq * 5 % 23 from seq_0_to_39;
create table coupons (id int primary key auto_increment, code varchar(20) not null unique, percent int not null, expires date not null);
insert into coupons (code, percent, expires) values ('SPRING24', 10, '2024-05-31'), ('SPRING24-VIP', 20, '2030-05-31'),
  ('SUMMER24', 10, '2024-08-31'), ('SUMMER25', 15, '2030-08-31'), ('WELCOME', 5, '2030-12-31'), ('WINTER23', 15, '2024-02-29');
create table suppliers (id int primary key auto_increment, name varchar(60) not null, city varchar(40) not null);
insert into suppliers (name, city) values ('Northern Paper', 'Leeds'), ('Northern Press', 'York');
create table orders_archive like orders;
create table suppliers_old like suppliers;
create table payments (id int primary key auto_increment, method varchar(20) not null, amount decimal(8, 2) not null);
insert into payments select seq, elt(seq % 3 + 1, 'card', 'gift card', 'cash'), seq * 2.25 from seq_1_to_30;
`;

async function install({ home, sh }) {
  await sh(`rm -rf debs root; mkdir debs; cd debs; set -f; apt-get download -qq ${PACKAGES.join(' ')} 2>&1; set +f
    for deb in *.deb; do dpkg -x "$deb" ../root; done; cd ..; rm -r debs
    sed -i "s#'/etc/phpmyadmin/#ROOT_PATH . '#" root/usr/share/phpmyadmin/libraries/vendor_config.php`);
  await writeFiles(home, { 'root/usr/share/phpmyadmin/config.inc.php': CONFIG, 'seed.sql': SEED });
  await sh(`cd seed; mkdir tmp
    mariadb-install-db --no-defaults --datadir="$PWD/db" --auth-root-authentication-method=normal --skip-test-db --innodb-log-file-size=8M
    ${MARIADB} >/dev/null 2>&1 &
    trap 'mariadb-admin --no-defaults -S db.sock -u root shutdown; wait' EXIT
    ${WAIT_FOR_DB}
    ${CLIENT} <../seed.sql`);
}

const command = ({ home, port }) => `${MARIADB} & ${WAIT_FOR_DB}
  PMA_STATE="$PWD" PHP_CLI_SERVER_WORKERS=4 php -d opcache.enable_cli=1 -d include_path='.:${home}/root/usr/share/php' \\
    -S 127.0.0.1:${port} -t '${home}/root/usr/share/phpmyadmin'`;

const TABLES = 'books coupons customers orders orders_archive payments suppliers suppliers_old'.split(' ');
const SNAPSHOT = `${TABLES.map((table) => `select '${table}', ${table}.* from ${table};`).join('')}
  select table_name, ordinal_position, column_name, column_type, is_nullable, column_comment
  from information_schema.columns where table_schema = 'bookshop'`;

/** Every row and every column, each as a line that starts with its table's name. */
const snapshot = async ({ sh }) =>
  (await sh(`${CLIENT} -N bookshop -e "${SNAPSHOT}"`))
    .split('\n')
    .map((line) => line.replaceAll('\tNULL', '').trim().replaceAll('\t', '|'));

async function started(site) {
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);

const env = { PMA_PASSWORD: PASSWORD };
const task = tasksAfter([...signInSteps('Username', 'nadia', 'Log in'), { click: 'bookshop' }], {
  url: '/',
  secrets: { password: { env: 'PMA_PASSWORD' } },
});

const row = (page, text) => page.locator('#page_content tr').filter({ has: page.getByText(text, { exact: true }) });
const tab = (page, name) => page.locator('#topmenu').getByText(name, { exact: true }).click();

/** Signs in and opens the database, then follows `action` in the row of `table`. */
async function open(page, table, action) {
  await page.fill('#input_username', 'nadia');
  await page.fill('#input_password', PASSWORD);
  await button(page, 'Log in').click();
  await page.waitForLoadState('networkidle');
  await page.getByRole('link', { name: 'bookshop', exact: true }).click();
  await page.getByText('Create new table').waitFor();
  if (table) await row(page, table).getByText(action, { exact: true }).click();
}

const QUERY = "SELECT COUNT(*) AS sales, SUM(amount) AS takings\nFROM payments\nWHERE method = 'card';";

const cases = [
  {
    id: 'phpmyadmin/insert-row',
    about: 'Inserts a row with a foreign key, a date and an enum, in a form that is a table',
    env,
    task: task(
      [
        { click: 'Insert', in: 'orders' },
        { fill: 'Value', in: 'customer_id', value: 'Maria Lopez - 4' },
        { fill: 'Value', in: 'placed_on', value: '2027-03-15' },
        { fill: 'Value', in: 'status', value: 'paid' },
        { fill: 'Value', in: 'total', value: '42.75' },
        { fill: 'Value', in: 'note', value: 'Gift wrap, please.' },
        { click: 'Go', in: 'Insert as new row' },
      ],
      { expect: { text: '1 row inserted' } },
    ),
    check: changed(['+orders|41|4|2027-03-15|paid|42.75|Gift wrap, please.']),
    async solve(page) {
      await open(page, 'orders', 'Insert');
      await page.selectOption('#field_2_3', { label: 'Maria Lopez - 4' });
      await page.fill('#field_3_3', '2027-03-15');
      await page.selectOption('#field_4_3', 'paid');
      await page.fill('#field_5_3', '42.75');
      await page.fill('#field_6_3', 'Gift wrap, please.');
      await page.click('#buttonYes');
      await page.getByText('1 row inserted').waitFor();
    },
  },
  {
    id: 'phpmyadmin/search-and-edit',
    about: 'Searches a table for a title that has several editions, and edits one of them',
    env,
    task: task(
      [
        { click: 'Search', in: 'books' },
        { fill: 'Operator', in: 'title', value: 'LIKE %...%' },
        { fill: 'Value', in: 'title', value: 'River Songs' },
        { click: 'Go' },
        { click: 'Edit', in: 'River Songs II' },
        { fill: 'Value', in: 'price', value: '17.25' },
        { fill: 'Value', in: 'stock', value: '30' },
        { click: 'Go', in: 'and then' },
      ],
      { expect: { text: '1 row affected' } },
    ),
    check: changed(['-books|35|River Songs II|Ruth Okafor|15.50|9', '+books|35|River Songs II|Ruth Okafor|17.25|30']),
    async solve(page) {
      await open(page, 'books', 'Search');
      await page.selectOption('[name="criteriaColumnOperators[1]"]', 'LIKE %...%');
      await page.fill('[name="criteriaValues[1]"]', 'River Songs');
      await button(page, 'Go').click();
      await row(page, 'River Songs II').getByText('Edit').click();
      await page.fill('#field_4_3', '17.25');
      await page.fill('#field_5_3', '30');
      await page.click('#buttonYes');
      await page.getByText('1 row affected').waitFor();
    },
  },
  {
    id: 'phpmyadmin/delete-rows',
    about: 'Ticks three rows, deletes them together and confirms',
    env,
    task: task(
      [
        { click: 'Browse', in: 'coupons' },
        { fill: 'SPRING24', value: true },
        { fill: 'SUMMER24', value: true },
        { fill: 'WINTER23', value: true },
        { click: 'Delete', in: 'With selected:' },
        { click: 'Yes' },
      ],
      { expect: { text: '3 total' } },
    ),
    check: changed([
      '-coupons|1|SPRING24|10|2024-05-31',
      '-coupons|3|SUMMER24|10|2024-08-31',
      '-coupons|6|WINTER23|15|2024-02-29',
    ]),
    async solve(page) {
      await open(page, 'coupons', 'Browse');
      for (const code of ['SPRING24', 'SUMMER24', 'WINTER23']) await row(page, code).getByRole('checkbox').check();
      await page.click('button[value=delete]');
      await button(page, 'Yes').click();
      await page.getByText('3 total').waitFor();
    },
  },
  {
    id: 'phpmyadmin/import-csv',
    about: 'Imports a file with a header and semicolons into some columns of a table',
    env,
    files: { 'suppliers.csv': 'name;city\nQuay Bindery;Bristol\nInk, Thread & Co;Norwich\n' },
    task: task(
      [
        { click: 'Browse', in: 'suppliers' },
        { click: 'Import' },
        { upload: 'Browse your computer', file: 'suppliers.csv' },
        { fill: 'Skip this number of queries (for SQL) starting from the first one', value: '1' },
        { fill: 'Format', value: 'CSV' },
        { fill: 'Columns separated with', value: ';' },
        { fill: 'Column names', value: 'name,city' },
        { click: 'Import', in: 'Format-specific options' },
      ],
      { expect: { text: 'Import has been successfully finished' } },
    ),
    check: changed(['+suppliers|3|Quay Bindery|Bristol', '+suppliers|4|Ink, Thread & Co|Norwich']),
    async solve(page, { folder }) {
      await open(page, 'suppliers', 'Browse');
      await page.getByText('Showing rows').waitFor();
      await tab(page, 'Import');
      await page.getByLabel('Browse your computer').setInputFiles(path.join(folder, 'suppliers.csv'));
      await page.getByLabel('Skip this number').fill('1');
      await page.selectOption('#plugins', 'csv');
      await page.fill('#text_csv_terminated', ';');
      await page.fill('#text_csv_columns', 'name,city');
      await page.click('#buttonGo');
      await page.getByText('Import has been successfully finished').first().waitFor();
    },
  },
  {
    id: 'phpmyadmin/add-column',
    about: 'Adds a column in a form that is wider than the window and is labelled by its headings alone',
    env,
    task: task(
      [
        { click: 'Structure', in: 'customers' },
        { click: 'Go', in: 'column(s)' },
        { fill: 'Name', value: 'phone' },
        { fill: 'Type', value: 'VARCHAR' },
        { fill: 'Length/Values', value: '20' },
        { fill: 'Null', value: true },
        { fill: 'Comments', value: 'With country code' },
        { click: 'Save' },
      ],
      { expect: { text: 'has been altered successfully' } },
    ),
    check: changed(['+customers|5|phone|varchar(20)|YES|With country code']),
    async solve(page) {
      await open(page, 'customers', 'Structure');
      await button(page.locator('#addColumns'), 'Go').click();
      await page.fill('[name="field_name[0]"]', 'phone');
      await page.selectOption('[name="field_type[0]"]', 'VARCHAR');
      await page.fill('[name="field_length[0]"]', '20');
      await page.check('[name="field_null[0]"]');
      await page.fill('[name="field_comments[0]"]', 'With country code');
      await button(page, 'Save').click();
      await page.getByText('has been altered successfully').waitFor();
    },
  },
  {
    id: 'phpmyadmin/run-query',
    about: 'Writes a query in the SQL editor, runs it and reads the result',
    env,
    task: task(
      [
        { click: 'SQL' },
        { fill: 'Run SQL query/queries on database bookshop', value: QUERY },
        { click: 'Go' },
        { read: 'takings', as: 'takings' },
      ],
      { expect: { text: 'Query results operations' } },
    ),
    data: { takings: '371.25' },
    check: changed([]),
    async solve(page) {
      await open(page);
      await tab(page, 'SQL');
      await page.click('#sqlqueryform .CodeMirror');
      await page.keyboard.insertText(QUERY);
      await button(page, 'Go').click();
      await page.getByText('Query results operations').waitFor();
      return { data: { takings: (await page.locator('.table_results td.data').last().innerText()).trim() } };
    },
  },
];

// The `wordpress` part brings PHP and MariaDB.
export default { name: 'phpmyadmin', needs: ['wordpress'], install, command, started, cases };
