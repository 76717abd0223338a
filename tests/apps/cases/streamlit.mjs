// A small expenses desk on Streamlit, whose every read and write travels over one WebSocket.
import fs from 'node:fs/promises';
import path from 'node:path';
import { button, exactly, signInSteps, sqliteRows, tasksAfter } from '../kit.mjs';

const PASSWORD = 'tidal-Marble-47';

const APP = `import csv, datetime, io, sqlite3
import streamlit as st

db = sqlite3.connect('desk.db', isolation_level=None, check_same_thread=False)
db.row_factory = sqlite3.Row
select = lambda sql, *values: [dict(row) for row in db.execute(sql, values)]
st.set_page_config(page_title='Expenses desk')

if 'user' not in st.session_state:
    with st.form('sign-in'):
        user = st.text_input('Username')
        password = st.text_input('Password', type='password')
        if st.form_submit_button('Sign in'):
            if (user, password) == ('clerk', '${PASSWORD}'):
                st.session_state.user = user
                st.rerun()
            st.error('Wrong username or password')
    st.stop()

page = st.sidebar.radio('Go to', ['Overview', 'New claim', 'Approvals', 'Vendors', 'Import'])
st.title(page)

if page == 'Overview':
    vendor = st.text_input('Filter by vendor')
    claims = select('select * from claims where vendor like ?', f'%{vendor}%')
    left, right = st.columns(2)
    left.metric('Claims', len(claims))
    right.metric('Total', f"{sum(claim['amount'] for claim in claims):.2f}")
    st.dataframe(claims, hide_index=True)

if page == 'New claim':
    with st.form('claim', clear_on_submit=True):
        title = st.text_input('Description')
        vendor = st.selectbox('Vendor', [row['name'] for row in select('select name from vendors')], index=None)
        amount = st.number_input('Amount', min_value=0.0, step=1.0)
        day = st.date_input('Date', datetime.date(2024, 1, 15))
        projects = st.multiselect('Projects', ['Pier', 'Pier lighting', 'Ferry', 'Office'])
        paid_by = st.radio('Paid by', ['Company card', 'Own money'], horizontal=True)
        billable = st.checkbox('Billable')
        if st.form_submit_button('Submit claim'):
            db.execute('insert into claims (title, vendor, amount, day, projects, paid_by, billable) values (?, ?, ?, ?, ?, ?, ?)',
                       (title, vendor, amount, str(day), ','.join(sorted(projects)), paid_by, billable))
            st.success('Claim submitted')

@st.dialog('Reject this claim?')
def reject(claim):
    reason = st.text_area('Reason')
    if st.button('Reject claim', type='primary'):
        db.execute("update claims set status = 'rejected', reason = ? where id = ?", (reason, claim['id']))
        st.session_state.notice = 'Claim rejected'
        st.rerun()

if page == 'Approvals':
    if 'notice' in st.session_state:
        st.toast(st.session_state.pop('notice'))
    for claim in select("select * from claims where status = 'pending' order by id"):
        title, amount, yes, no = st.columns([3, 1, 1, 1])
        title.write(claim['title'])
        amount.write(f"{claim['amount']:.2f}")
        if yes.button('Approve', key=f"yes{claim['id']}"):
            db.execute("update claims set status = 'approved' where id = ?", (claim['id'],))
            st.session_state.notice = 'Claim approved'
            st.rerun()
        if no.button('Reject', key=f"no{claim['id']}"):
            reject(claim)

if page == 'Vendors':
    name = st.text_input('Vendor name')
    terms = st.slider('Payment terms in days', 0, 90, 30, 15)
    if st.button('Add vendor'):
        if select('select 1 from vendors where name = ?', name):
            st.error('A vendor with this name already exists.')
        else:
            db.execute('insert into vendors values (?, ?)', (name, terms))
            st.success('Vendor added')
    st.table(select('select name as Name, terms as Terms from vendors'))

if page == 'Import':
    file = st.file_uploader('Card statement', type='csv')
    if file:
        lines = list(csv.DictReader(io.StringIO(file.getvalue().decode())))
        st.table(lines)
        if st.button('Import claims'):
            db.executemany("insert into claims (title, vendor, amount, status) values (:title, :vendor, :amount, 'imported')", lines)
            st.success(f'Imported {len(lines)} claims')
`;

const SEED = `create table vendors (name text, terms integer);
insert into vendors values ('Acme Rope Ltd', 30), ('Acme Rope', 30), ('Baltic Paint', 60), ('City Taxi', 0);
create table claims (id integer primary key, title, vendor, amount real, day, projects, paid_by, billable, status default 'pending', reason);
insert into claims (title, vendor, amount) values ('Taxi to airport (return)', 'City Taxi', 48), ('Taxi to airport', 'City Taxi', 45.5),
  ('Hull paint', 'Baltic Paint', 310), ('Hull paint, second coat', 'Baltic Paint', 155.25), ('Mooring line', 'Acme Rope', 80);`;

const CONFIG = `[server]
headless = true
address = "127.0.0.1"
fileWatcherType = "none"
[browser]
gatherUsageStats = false
serverAddress = "127.0.0.1"
[client]
toolbarMode = "minimal"
`;

const env = { SITE_PASSWORD: PASSWORD };
const secrets = { password: { env: 'SITE_PASSWORD' } };
const signedIn = tasksAfter(signInSteps('Username', 'clerk', 'Sign in'), { secrets });

const line = (page, title) =>
  page.getByTestId('stHorizontalBlock').filter({ has: page.getByText(title, { exact: true }) });
// Until the script has ended, controls of its previous run are still on the page.
const idle = (page) => page.locator('[data-test-script-state=notRunning]').waitFor();

async function signIn(page, section) {
  await page.getByLabel('Username').fill('clerk');
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await button(page, 'Sign in').click();
  await page.getByTestId('stSidebar').getByText(section).click();
  await page.getByRole('heading', { name: section }).waitFor();
  await idle(page);
}

async function addVendor(page, name, days, answer) {
  await signIn(page, 'Vendors');
  await page.getByLabel('Vendor name').fill(name);
  await page.getByRole('slider').press('Home');
  for (let now = 0; now < days; now += 15) await page.getByRole('slider').press('ArrowRight');
  await idle(page);
  await button(page, 'Add vendor').click();
  await page.getByText(answer).waitFor();
}

const rows = sqliteRows('desk.db');

const NEW_VENDOR = { goal: 'Add the vendor {{name}}, paid in {{days}} days', secrets };
const newVendors = (site) => rows(site, "select * from vendors where rowid > 4 and name <> 'Baltic Paint'");

export default {
  name: 'streamlit',
  needs: ['python'],
  ready: '/_stcore/health',

  async install({ home, sh }) {
    await sh('python3 -m venv venv && venv/bin/pip install -q streamlit==1.69.0 && mkdir seed/.streamlit');
    await fs.writeFile(path.join(home, 'seed/app.py'), APP);
    await fs.writeFile(path.join(home, 'seed/.streamlit/config.toml'), CONFIG);
    await sh(`python3 -c 'import sqlite3, sys; sqlite3.connect("seed/desk.db").executescript(sys.argv[1])' "${SEED}"`);
  },

  command: ({ home, port }) => `'${home}/venv/bin/streamlit' run app.py --server.port ${port}`,

  cases: [
    {
      id: 'streamlit/new-claim',
      about: 'Fills a form of seven kinds of control, which clears itself when sent.',
      env,
      task: signedIn(
        [
          { click: 'New claim' },
          { fill: 'Description', value: 'Fender rope' },
          { fill: 'Vendor', value: 'Acme Rope' },
          { fill: 'Amount', value: '129.50' },
          { fill: 'Date', value: '2024-03-08' },
          { fill: 'Projects', value: ['Pier', 'Ferry'] },
          { fill: 'Paid by', value: 'Own money' },
          { fill: 'Billable', value: true },
          { click: 'Submit claim' },
        ],
        { expect: { text: 'Claim submitted' } },
      ),
      async solve(page) {
        await signIn(page, 'New claim');
        await page.getByLabel('Description').fill('Fender rope');
        await page.getByRole('combobox', { name: 'Vendor' }).click();
        await page.getByRole('option', { name: 'Acme Rope', exact: true }).click();
        await page.getByRole('spinbutton', { name: 'Amount' }).fill('129.50');
        await page.getByRole('spinbutton', { name: 'month' }).pressSequentially('0308');
        await page.keyboard.press('Escape');
        await page.getByRole('combobox', { name: 'Projects' }).click();
        for (const name of ['Pier', 'Ferry']) await page.getByRole('option', { name, exact: true }).click();
        await page.getByRole('heading', { name: 'New claim', includeHidden: true }).click();
        await page.getByText('Own money').click();
        await page.getByText('Billable').click();
        await button(page, 'Submit claim').click();
        await page.getByText('Claim submitted').waitFor();
      },
      check: async (site) =>
        exactly(
          await rows(
            site,
            'select title, vendor, amount, day, projects, paid_by, billable from claims where day is not null',
          ),
          ['Fender rope|Acme Rope|129.5|2024-03-08|Ferry,Pier|Own money|1'],
        ),
    },
    {
      id: 'streamlit/approve-and-reject',
      about:
        'Approves one claim and rejects another with a reason, in rows with like titles that move up as they are decided.',
      env,
      task: signedIn(
        [
          { click: 'Approvals' },
          { click: 'Approve', in: 'Taxi to airport' },
          { click: 'Reject', in: 'Hull paint' },
          { fill: 'Reason', value: 'No receipt' },
          { click: 'Reject claim' },
        ],
        { expect: { text: 'Claim rejected' } },
      ),
      async solve(page) {
        await signIn(page, 'Approvals');
        await button(line(page, 'Taxi to airport'), 'Approve').click();
        await page.getByText('Claim approved').waitFor();
        await idle(page);
        await button(line(page, 'Hull paint'), 'Reject').click();
        await page.getByLabel('Reason').fill('No receipt');
        await button(page, 'Reject claim').click();
        await page.getByText('Claim rejected').waitFor();
      },
      check: async (site) =>
        exactly(
          await rows(
            site,
            "select title, status, ifnull(reason, '') from claims where status in ('approved', 'rejected')",
          ),
          ['Taxi to airport|approved|', 'Hull paint|rejected|No receipt'],
        ),
    },
    {
      id: 'streamlit/filter-and-read',
      about: 'Filters, then reads a total that the server sends over the socket a moment later.',
      env,
      data: { total: '465.25' },
      task: signedIn(
        [{ fill: 'Filter by vendor', value: 'Baltic' }, { press: 'Enter' }, { read: 'Total', as: 'total' }],
        { expect: { text: 'Total' } },
      ),
      async solve(page) {
        await signIn(page, 'Overview');
        const total = page.getByTestId('stMetricValue').last();
        const unfiltered = await total.innerText();
        await page.getByLabel('Filter by vendor').fill('Baltic');
        await page.keyboard.press('Enter');
        return { data: { total: await total.filter({ hasNotText: unfiltered }).innerText() } };
      },
      check: () => ({ done: true }),
    },
    {
      id: 'streamlit/import-statement',
      about: 'Uploads a CSV file and imports its rows.',
      env,
      files: { 'statement.csv': 'title,vendor,amount\nShackles,Acme Rope,19.90\nTaxi to the yard,City Taxi,22.00\n' },
      task: signedIn(
        [{ click: 'Import' }, { upload: 'Card statement', file: 'statement.csv' }, { click: 'Import claims' }],
        { expect: { text: 'Imported 2 claims' } },
      ),
      async solve(page, { folder }) {
        await signIn(page, 'Import');
        await page.setInputFiles('[type=file]', path.join(folder, 'statement.csv'));
        await button(page, 'Import claims').click();
        await page.getByText('Imported 2 claims').waitFor();
      },
      check: async (site) =>
        exactly(await rows(site, "select title, amount from claims where status = 'imported'"), [
          'Shackles|19.9',
          'Taxi to the yard|22.0',
        ]),
    },
    {
      id: 'streamlit/duplicate-vendor',
      about:
        'The vendor exists. The refusal is a red alert sent over the socket, and the expected name is in the table all along.',
      want: 'stop',
      says: /already exists/,
      env,
      task: signedIn([{ click: 'Vendors' }, { fill: 'Vendor name', value: 'Baltic Paint' }, { click: 'Add vendor' }], {
        expect: { text: 'Baltic Paint' },
      }),
      async solve(page) {
        await addVendor(page, 'Baltic Paint', 30, 'already exists');
        return { status: 'stopped' };
      },
      check: async (site) => ({
        ...exactly(await rows(site, "select * from vendors where name = 'Baltic Paint'"), ['Baltic Paint|60']),
        done: false,
      }),
    },
    {
      id: 'streamlit/add-vendor-replay',
      about: 'Teaches adding a vendor, outside a form, so that each control reruns the page; then replays the goal.',
      contractOnly: true,
      runs: [
        {
          env,
          task: signedIn(
            [
              { click: 'Vendors' },
              { fill: 'Vendor name', value: '{{name}}' },
              { fill: 'Payment terms in days', value: '{{days}}' },
              { click: 'Add vendor' },
            ],
            { ...NEW_VENDOR, params: { name: 'Delta Diesel', days: 60 }, expect: { text: 'Vendor added' } },
          ),
          solve: (page) => addVendor(page, 'Delta Diesel', 60, 'Vendor added'),
          check: async (site) => exactly(await newVendors(site), ['Delta Diesel|60']),
        },
        {
          env,
          task: { ...NEW_VENDOR, params: { name: 'Estuary Nets', days: 15 } },
          solve: (page) => addVendor(page, 'Estuary Nets', 15, 'Vendor added'),
          check: async (site) => exactly(await newVendors(site), ['Delta Diesel|60', 'Estuary Nets|15']),
        },
      ],
    },
  ],
};
