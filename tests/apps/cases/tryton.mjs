// Tryton, with its web client sao: parties, products, sales, purchases, tasks and timesheets.
import { button, changesIn, sqliteRows, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'walnut-shelf-ledger-47';

const PACKAGES = [
  'trytond==8.0.12 proteus==8.0.0 trytond_account==8.0.4 trytond_account_invoice==8.0.2',
  'trytond_account_invoice_stock==8.0.0 trytond_account_product==8.0.1 trytond_company==8.0.1',
  'trytond_company_work_time==8.0.0 trytond_country==8.0.0 trytond_currency==8.0.0 trytond_party==8.0.4',
  'trytond_product==8.0.2 trytond_project==8.0.4 trytond_purchase==8.0.3 trytond_sale==8.0.5 trytond_stock==8.0.5',
  'trytond_timesheet==8.0.0',
].join(' ');

const SEED = `
from decimal import Decimal
from proteus import Model, config
config.set_trytond('sqlite:///db')
from trytond.modules.account.tests.tools import create_chart, get_accounts
from trytond.modules.company.tests.tools import create_company, get_company

def make(model, **values):
    record = Model.get(model)(**values)
    record.save()
    return record

def find(model, name):
    return Model.get(model).find([('name', '=', name)])[0]

euro = make('currency.currency', name='Euro', code='EUR', symbol='€')
create_company(party=make('party.party', name='Alder Furniture'), currency=euro)
company = get_company()
create_chart(company)
accounts = get_accounts(company)
countries = {name: make('country.country', name=name, code=code) for name, code in [
    ('Austria', 'AT'), ('Australia', 'AU'), ('Belgium', 'BE'), ('Netherlands', 'NL'), ('Portugal', 'PT')]}

parties = {}
for n, name in enumerate([
    'Harbour Cafe', 'Harbour Cafeteria', 'Linden Hotel', 'Linden Hostel', 'Moreau Timber', 'Morel Timber',
    'Nordic Fittings', 'Quill Bookshop', 'Quill Books Online', 'Vesta Dental']):
    party = parties[name] = Model.get('party.party')(name=name)
    address, = party.addresses
    address.street, address.postal_code, address.city = f'{n + 3} Mill Lane', str(9000 + n), 'Ghent'
    address.country = countries['Belgium']
    party.contact_mechanisms.new(type='email', value=name.lower().replace(' ', '.') + '@example.test')
    party.save()
for name in ['Ines Varga', 'Ines Vargas', 'Tom Okafor']:
    make('company.employee', party=make('party.party', name=name), company=company)

categories = {name: make('product.category', name=name, accounting=True, account_expense=accounts['expense'],
    account_revenue=accounts['revenue']) for name in ['Furniture', 'Furniture Parts']}
unit = find('product.uom', 'Unit')
products = {}
for name, price, sold in [
    ('Oak Chair', 120, True), ('Oak Armchair', 210, True), ('Pine Table', 340, True), ('Pine Side Table', 95, True),
    ('Brass Hinge', 4, False), ('Brass Handle', 7, False), ('Birch Plank', 18, False), ('Beech Plank', 22, False)]:
    template = make('product.template', name=name, type='goods', default_uom=unit, list_price=Decimal(price),
        salable=sold, purchasable=not sold, account_category=categories['Furniture' if sold else 'Furniture Parts'])
    products[name], = template.products

for supplier, product, quantity in [
    ('Moreau Timber', 'Birch Plank', 40), ('Morel Timber', 'Birch Plank', 40), ('Nordic Fittings', 'Brass Hinge', 200)]:
    purchase = Model.get('purchase.purchase')(party=parties[supplier])
    line = purchase.lines.new()
    line.product, line.quantity, line.unit_price = products[product], quantity, Decimal(3 if quantity > 40 else 15)
    purchase.save()

for name in ['Hotel Lobby Refit', 'Hostel Lobby Refit']:
    make('project.work', name=name, type='project', company=company)
for name in ['Workshop Repairs', 'Workshop Cleaning']:
    make('timesheet.work', name=name, company=company)

for item in Model.get('ir.module.config_wizard.item').find([]):
    item.state = 'done'
    item.save()
User = Model.get('res.user')
admin, = User.find([('login', '=', 'admin')])
user = User(name='Marta Lind', login='marta', password='${PASSWORD}')
user.groups.extend(Model.get('res.group').find([('name', '!=', 'Administration')]))
user.companies.append(Model.get('company.company')(company.id))
user.company = company
user.save()
`;

async function install({ home, sh }) {
  await sh(`python3 -m venv venv && venv/bin/pip install -q ${PACKAGES}
    npm pack --silent tryton-sao@8.0.11; mkdir -p sao; tar xzf tryton-sao-8.0.11.tgz -C sao --strip-components=1
    cd sao; npm pkg delete devDependencies; npm install --ignore-scripts --no-audit --no-fund
    touch custom.js custom.css`);
  await writeFiles(home, { 'seed.py': SEED, password: PASSWORD });
  await sh(`cd seed; touch db.sqlite; export TRYTOND_DATABASE__PATH="$PWD"
    TRYTONPASSFILE=../password ../venv/bin/trytond-admin -d db --email admin@example.test --activate-dependencies \\
      -u sale purchase project
    ../venv/bin/python ../seed.py`);
}

const command = ({ home, port }) =>
  `TRYTOND_DATABASE__PATH="$PWD" TRYTOND_WEB__ROOT='${home}/sao' TRYTOND_WEB__LISTEN=127.0.0.1:${port} \\
    '${home}/venv/bin/trytond' -d db`;

const FACTS = `
  select 'party', p.name, l.code from party_party p
    left join party_party_lang pl on pl.party = p.id left join ir_lang l on l.id = pl.lang
  union all select 'address', p.name, printf('%s, %s %s, %s delivery=%d invoice=%d', street_unstructured, postal_code,
    city, c.code, delivery, invoice) from party_address a join party_party p on p.id = a.party
    left join country_country c on c.id = a.country
  union all select 'product', t.name, printf('%s %s %.2f sold=%d bought=%d %s', t.type, u.name, list_price, salable,
    purchasable, c.name) from product_template t join product_uom u on u.id = default_uom
    left join product_list_price lp on lp.template = t.id and lp.product is null
    left join product_category c on c.id = account_category
  union all select 'variant price', product, list_price from product_list_price
    where product is not null and list_price is not null
  union all select 'sale', p.name, printf('%s %s %s', state, sale_date, t.name) from sale_sale s
    join party_party p on p.id = s.party left join account_invoice_payment_term t on t.id = payment_term
  union all select 'sale line', t.name, printf('%g at %.2f', quantity, unit_price) from sale_line l
    left join product_product v on v.id = l.product left join product_template t on t.id = v.template
  union all select 'purchase', p.name, trim(printf('%s %g %s %s', replace(state, 'confirmed', 'processing'),
    (select sum(quantity) from purchase_line where purchase = o.id), reference, delivery_date))
    from purchase_purchase o join party_party p on p.id = o.party
  union all select w.type, w.name, trim(printf('%s %d %s', parent.name, w.effort_duration, w.comment))
    from project_work w left join project_work parent on parent.id = w.parent
  union all select 'timed', w.name, '' from timesheet_work t join project_work w on t.origin = 'project.work,' || w.id
  union all select 'hours', p.name, printf('%s %d %s: %s', date, duration, w.name, description) from timesheet_line l
    join company_employee e on e.id = employee join party_party p on p.id = e.party
    join timesheet_work w on w.id = l.work`;

const snapshot = (site) => sqliteRows('db.sqlite')(site, FACTS);
const changed = changesIn(snapshot);

async function started(site) {
  site.latest = await snapshot(site);
}

const env = { TRYTON_PASSWORD: PASSWORD };
const task = tasksAfter(
  [
    { fill: 'User name', value: 'marta' },
    { click: 'Login' },
    { fill: 'Password for marta', value: '{{password}}' },
    { click: 'OK' },
  ],
  { url: '/', secrets: { password: { env: 'TRYTON_PASSWORD' } } },
);

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page) {
    await page.getByLabel('User name').fill('marta');
    await button(page, 'Login').click();
    await page.getByLabel('Password for marta').fill(PASSWORD);
    await button(page, 'OK').click();
    await work(page);
    await page.getByText(testCase.task.expect.text, { exact: true }).filter({ visible: true }).first().waitFor();
  },
});

/** Waits until requests and redraws have ended. A redraw may come 300 ms late, and wipes what is being typed. */
const settled = (page) =>
  page.evaluate(async () => {
    let busyAt = performance.now();
    const touch = () => {
      busyAt = performance.now();
    };
    const observer = new MutationObserver(touch);
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    while (performance.now() - busyAt < 500) {
      await new Promise(requestAnimationFrame);
      if (window.jQuery.active) touch();
    }
    observer.disconnect();
  });

const field = (root, label) => root.getByLabel(`${label}:`, { exact: true }).filter({ visible: true }).first();

async function click(target) {
  await target.click();
  await settled(target.page());
}

/** A number's field is swapped for another when it gets the focus, so this types wherever the focus is. */
async function enter(input, value) {
  await input.clear();
  await settled(input.page());
  await input.page().keyboard.press('Control+a');
  await input.page().keyboard.type(value);
  await input.page().keyboard.press('Tab');
  await settled(input.page());
}

async function pick(input, name) {
  await input.pressSequentially(name);
  await settled(input.page());
  await click(
    input
      .page()
      .getByRole('listbox')
      .getByRole('link', { name: new RegExp(`^\\P{L}*${name}$`, 'u') }),
  );
}

async function openMenu(page, menu, item) {
  const entry = (name) => page.locator('#menu').getByText(name, { exact: true });
  await click(entry(menu));
  await click(entry(item).nth(menu === item ? 1 : 0));
}

async function openAction(page, words, action) {
  await page.getByPlaceholder('Action').pressSequentially(words);
  await settled(page);
  await click(page.getByRole('link', { name: action, exact: true }));
}

const SAVED = { expect: { text: 'Record saved.' } };
const COMMENT = 'Bring the laser level.';

const cases = [
  solved(
    {
      id: 'tryton/new-customer',
      about: 'Adds a party with a language and a delivery address, in a country that has a near namesake',
      task: task(
        [
          { click: 'Parties' },
          { click: 'Parties', in: 'Parties' },
          { click: 'New' },
          { fill: 'Name', value: 'Edelweiss Guesthouse' },
          { fill: 'Language', value: 'German' },
          { fill: 'Delivery', value: true },
          { fill: 'Street', value: 'Lindengasse 8' },
          { fill: 'Postal Code', value: '8010' },
          { fill: 'City', value: 'Graz' },
          { fill: 'Country', value: 'Austria' },
          { click: 'Save' },
        ],
        SAVED,
      ),
      check: changed([
        '+party|Edelweiss Guesthouse|de',
        '+address|Edelweiss Guesthouse|Lindengasse 8, 8010 Graz, AT delivery=1 invoice=0',
      ]),
    },
    async (page) => {
      await openMenu(page, 'Parties', 'Parties');
      await click(button(page, 'New'));
      await enter(field(page, 'Name'), 'Edelweiss Guesthouse');
      await field(page, 'Language').selectOption('German');
      await click(field(page, 'Delivery'));
      await enter(field(page, 'Street'), 'Lindengasse 8');
      await enter(field(page, 'Postal Code'), '8010');
      await enter(field(page, 'City'), 'Graz');
      await pick(field(page, 'Country'), 'Austria');
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'tryton/new-product',
      about: 'Adds a product for sale, with its unit and price on one tab and its category on another',
      task: task(
        [
          { click: 'Products' },
          { click: 'Products', in: 'Products' },
          { click: 'New' },
          { fill: 'Name', value: 'Walnut Shelf' },
          { fill: 'Salable', value: true },
          { fill: 'Default UoM', value: 'Unit' },
          { fill: 'List Price', in: 'Default UoM', value: '85.50' },
          { click: 'Accounting' },
          { fill: 'Account Category', value: 'Furniture' },
          { click: 'Save' },
        ],
        SAVED,
      ),
      check: changed(['+product|Walnut Shelf|goods Unit 85.50 sold=1 bought=0 Furniture']),
    },
    async (page) => {
      await openMenu(page, 'Products', 'Products');
      await click(button(page, 'New'));
      await enter(field(page, 'Name'), 'Walnut Shelf');
      await click(field(page, 'Salable'));
      await pick(field(page, 'Default UoM'), 'Unit');
      await enter(field(page, 'List Price'), '85.50');
      await click(page.getByRole('tab', { name: 'Accounting' }));
      await pick(field(page, 'Account Category'), 'Furniture');
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'tryton/quote-sale',
      about: 'Finds the sales by the search box, enters one with a line in a dialog, and makes it a quotation',
      task: task(
        [
          { fill: 'Action', value: 'Sales' },
          { click: 'Sales / Sales' },
          { click: 'New' },
          { fill: 'Party', value: 'Linden Hotel' },
          { fill: 'Sale Date', value: '2036-03-12' },
          { fill: 'Payment Term', value: 'Net 30 days' },
          { click: 'New', in: 'Lines' },
          { fill: 'Product', value: 'Oak Chair' },
          { fill: 'Quantity', value: '12' },
          { click: 'Add' },
          { click: 'Quote' },
        ],
        { expect: { text: 'Confirm' } },
      ),
      check: changed(['+sale|Linden Hotel|quotation 2036-03-12 Net 30 days', '+sale line|Oak Chair|12 at 120.00']),
    },
    async (page) => {
      await openAction(page, 'Sales', 'Sales / Sales');
      await click(button(page, 'New'));
      await pick(field(page, 'Party'), 'Linden Hotel');
      await enter(field(page, 'Sale Date'), '03/12/2036');
      await pick(field(page, 'Payment Term'), 'Net 30 days');
      await click(button(page, 'New').last());
      const dialog = page.getByRole('dialog');
      await pick(field(dialog, 'Product'), 'Oak Chair');
      await enter(field(dialog, 'Quantity'), '12');
      await click(button(dialog, 'Add'));
      await button(page, 'Quote').click();
    },
  ),
  solved(
    {
      id: 'tryton/confirm-purchase',
      about: 'Opens the draft order of one of two near namesakes, adds a reference and a date, and confirms it',
      task: task(
        [
          { fill: 'Action', value: 'Purchases' },
          { click: 'Purchases / Purchases' },
          { fill: 'Moreau Timber', value: true },
          { click: 'Switch' },
          { fill: 'Reference', value: 'MT-2291' },
          { fill: 'Delivery Date', value: '2036-04-09' },
          { click: 'Quote' },
          { click: 'Confirm' },
        ],
        { expect: { text: 'Process' } },
      ),
      check: changed(['+purchase|Moreau Timber|processing 40 MT-2291 2036-04-09', '-purchase|Moreau Timber|draft 40']),
    },
    async (page) => {
      await openAction(page, 'Purchases', 'Purchases / Purchases');
      await click(page.getByRole('row', { name: 'Moreau Timber' }).getByRole('checkbox'));
      await click(button(page, 'Switch'));
      await enter(field(page, 'Reference'), 'MT-2291');
      await enter(field(page, 'Delivery Date'), '04/09/2036');
      await click(button(page, 'Quote'));
      await button(page, 'Confirm').click();
    },
  ),
  solved(
    {
      id: 'tryton/project-task',
      about: 'Adds a task to a project, with an estimate, and opens it to timesheets',
      task: task(
        [
          { click: 'Projects' },
          { click: 'Tasks' },
          { click: 'New' },
          { fill: 'Name', value: 'Measure the reception desk' },
          { fill: 'Parent', value: 'Hotel Lobby Refit' },
          { fill: 'Timesheet', value: true },
          { fill: 'Effort', value: '03:30' },
          { fill: 'Comment', value: COMMENT },
          { click: 'Save' },
        ],
        SAVED,
      ),
      check: changed([
        `+task|Measure the reception desk|Hotel Lobby Refit 12600 ${COMMENT}`,
        '+timed|Measure the reception desk|',
      ]),
    },
    async (page) => {
      await openMenu(page, 'Projects', 'Tasks');
      await click(button(page, 'New'));
      await enter(field(page, 'Name'), 'Measure the reception desk');
      await pick(field(page, 'Parent'), 'Hotel Lobby Refit');
      await click(field(page, 'Timesheet'));
      await enter(field(page, 'Effort'), '03:30');
      await enter(page.getByRole('textbox', { name: 'Comment' }), COMMENT);
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'tryton/log-hours',
      about: 'Logs the hours of one of two near namesakes, in a row that is edited in place',
      task: task(
        [
          { click: 'Timesheet' },
          { click: 'Lines' },
          { click: 'New' },
          { fill: 'Employee', value: 'Ines Varga' },
          { fill: 'Date', value: '2025-11-06' },
          { fill: 'Duration', value: '02:15' },
          { fill: 'Work', value: 'Workshop Repairs' },
          { fill: 'Description', value: 'Replaced the band saw blade' },
          { click: 'Save' },
        ],
        SAVED,
      ),
      check: changed(['+hours|Ines Varga|2025-11-06 8100 Workshop Repairs: Replaced the band saw blade']),
    },
    async (page) => {
      await openMenu(page, 'Timesheet', 'Lines');
      await click(button(page, 'New'));
      const cells = page.locator('#tabcontent').getByRole('cell').getByRole('textbox');
      await pick(cells.nth(0), 'Ines Varga');
      await enter(cells.nth(1), '11/06/2025');
      await enter(cells.nth(2), '02:15');
      await pick(cells.nth(3), 'Workshop Repairs');
      await cells.nth(4).fill('Replaced the band saw blade');
      await button(page, 'Save').click();
    },
  ),
];

export default { name: 'tryton', needs: ['python'], install, command, started, cases };
