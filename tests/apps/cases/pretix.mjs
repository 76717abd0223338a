// pretix, which sends no mail here: events, products, vouchers, questions, orders and teams.
import path from 'node:path';
import { button, changesIn, djangoProject, djangoRows, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'front-row-balcony-83';

const SETTINGS = `
from pretix.settings import *
EMAIL_BACKEND = EMAIL_CUSTOM_SMTP_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
MIDDLEWARE.insert(0, 'whitenoise.middleware.WhiteNoiseMiddleware')
`;

const SEED = `
from datetime import datetime, timezone
from decimal import Decimal
from django_scopes import scopes_disabled
from pretix.base.models import Event, InvoiceAddress, Order, Organizer, User
from pretix.base.settings import GlobalSettingsObject

def day(month, number):
    return datetime(2036, month, number, 18, tzinfo=timezone.utc)

GlobalSettingsObject().settings.update_check_perform = False
GlobalSettingsObject().settings.update_check_ack = True
with scopes_disabled():
    user = User.objects.create_user('nora@example.test', '${PASSWORD}', fullname='Nora Beck')
    organizer = Organizer.objects.create(name='Riverside Arts', slug='riverside')
    organizer.teams.create(name='Administrators', all_events=True, all_event_permissions=True,
        all_organizer_permissions=True).members.add(user)
    events = {}
    for n, (slug, name) in enumerate([('jazz', 'Jazz Night'), ('brunch', 'Jazz Brunch'), ('film', 'Film Days'),
            ('pottery', 'Pottery Workshop'), ('poetry', 'Poetry Workshop')]):
        event = events[slug] = Event.objects.create(organizer=organizer, name=name, slug=slug, currency='EUR',
            date_from=day(n + 3, 14), plugins='pretix.plugins.banktransfer')
        event.set_defaults()
        event.settings.timezone = 'UTC'
        event.settings.contact_mail = 'office@example.test'
        tickets = event.categories.create(name='Tickets')
        event.categories.create(name='Merchandise', position=1)
        for rate, tax in [(19, 'Standard VAT'), (7, 'Reduced VAT')]:
            event.tax_rules.create(name=tax, rate=rate, default=rate == 19)
        quota = event.quotas.create(name='Main hall', size=200)
        event.quotas.create(name='Balcony', size=40)
        for at, (item, price) in enumerate([('Regular ticket', 30), ('Reduced ticket', 18), ('Supporter ticket', 60)]):
            quota.items.add(event.items.create(name=item, default_price=price, category=tickets, admission=True,
                personalized=True, position=at))

    film = events['film']
    for n, (code, name) in enumerate([('K7M3A', 'Jonas Weber'), ('K7M3C', 'Jonas Webber'), ('P9RTD', 'Amira Haddad'),
            ('W3XQE', 'Amir Haddad'), ('B8LNF', 'Lena Fischer'), ('H4ZUG', 'Lena Fisher')]):
        parts = {'_scheme': 'given_family', 'given_name': name.split()[0], 'family_name': name.split()[1]}
        order = Order.objects.create(event=film, code=code, email=name.lower().replace(' ', '.') + '@example.test',
            status='n', locale='en', total=Decimal(30), expires=day(2, 1),
            datetime=datetime(2025, 11, n + 3, 9, tzinfo=timezone.utc),
            sales_channel=organizer.sales_channels.get(identifier='web'))
        InvoiceAddress.objects.create(order=order, name_parts=parts)
        order.positions.create(item=film.items.get(position=0), price=Decimal(30), attendee_name_parts=parts)
        order.create_transactions()
`;

const { manage } = djangoProject('site_settings');
const OPTIONS = 'DATA_DIR="$PWD" PRETIX_PRETIX_ECB_RATES=false';

async function install({ home, sh }) {
  await sh(`python3 -m venv venv
    venv/bin/pip install -q pretix==2026.10.1 Django==5.2.20 whitenoise==6.9.0 waitress==3.0.2`);
  await writeFiles(path.join(home, 'project'), { 'site_settings.py': SETTINGS, 'seed.py': SEED });
  await sh(`cd seed; export ${OPTIONS}; ${manage(home)} migrate; ${manage(home)} shell -c 'import seed'`);
}

// Under runserver, pretix would compile its style sheets anew.
const command = ({ home, port }) =>
  `${OPTIONS} PRETIX_PRETIX_URL=http://127.0.0.1:${port} PYTHONPATH='${home}/project' \\
    DJANGO_SETTINGS_MODULE=site_settings \\
    '${home}/venv/bin/waitress-serve' --listen=127.0.0.1:${port} pretix.wsgi:application`;

/** A text is stored either plain or as JSON, by language. */
const english = (column) => `iif(json_valid(${column}), json_extract(${column}, '$.en'), ${column})`;

const FACTS = `
  select 'event', slug, printf('%s, %s UTC, %s, %s %s', ${english('name')}, substr(date_from, 1, 16),
    ${english('location')}, currency,
    (select value from pretixbase_event_settingsstore where object_id = e.id and key = 'timezone'))
    from pretixbase_event e
  union all select 'tax', slug, printf('%g', rate) from pretixbase_taxrule join pretixbase_event e on e.id = event_id
  union all select 'product', slug, printf('%s %.2f admission=%d %s tax=%g', ${english('i.name')}, default_price,
    admission, ${english('c.name')}, rate) from pretixbase_item i join pretixbase_event e on e.id = i.event_id
    left join pretixbase_itemcategory c on c.id = category_id left join pretixbase_taxrule t on t.id = tax_rule_id
  union all select 'quota', slug, printf('%s %d: %s', q.name, size, ${english('i.name')}) from pretixbase_quota q
    join pretixbase_event e on e.id = q.event_id left join pretixbase_quota_items on quota_id = q.id
    left join pretixbase_item i on i.id = item_id
  union all select 'voucher', slug, printf('%s x%d until %s, %s %s reserved=%d bypass=%d %s', code, max_usages,
    substr(valid_until, 1, 16), ${english('i.name')}, price_mode, block_quota, allow_ignore_quota, tag)
    from pretixbase_voucher v join pretixbase_event e on e.id = v.event_id left join pretixbase_item i on i.id = item_id
  union all select 'question', slug, printf('%s %s required=%d %s: %s', ${english('question')}, type, required,
    ${english('help_text')}, ${english('i.name')}) from pretixbase_question q
    join pretixbase_event e on e.id = q.event_id left join pretixbase_question_items on question_id = q.id
    left join pretixbase_item i on i.id = item_id
  union all select 'order', code, status from pretixbase_order
  union all select 'payment', code, printf('%s %.2f %s', state, amount, date(payment_date)) from pretixbase_orderpayment
    join pretixbase_order o on o.id = order_id
  union all select 'mail', code, subject from pretixbase_outgoingmail join pretixbase_order o on o.id = order_id
    where "to" like '%' || o.email || '%'
  union all select 'team', name, printf('all=%d%d%d', all_events, all_event_permissions, all_organizer_permissions)
    from pretixbase_team
  union all select 'team', t.name, slug from pretixbase_team t join pretixbase_team_limit_events on team_id = t.id
    join pretixbase_event e on e.id = event_id
  union all select 'team', name, key from pretixbase_team, json_each(limit_event_permissions) where value
  union all select 'team', name, key from pretixbase_team, json_each(limit_organizer_permissions) where value
  union all select 'invite', name, email from pretixbase_teaminvite join pretixbase_team t on t.id = team_id`;

const snapshot = (site) => djangoRows(site, FACTS);
const changed = changesIn(snapshot);

async function started(site) {
  site.latest = await snapshot(site);
}

const env = { PRETIX_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Email', 'nora@example.test', 'Log in'), {
  url: '/control/login',
  secrets: { password: { env: 'PRETIX_PASSWORD' } },
});

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page) {
    await page.getByLabel('Email').fill('nora@example.test');
    await page.getByLabel('Password').fill(PASSWORD);
    await button(page, 'Log in').click();
    await work(page);
    await page.getByText(testCase.task.expect.text).first().waitFor();
  },
});

const group = (page, name) => page.getByRole('group', { name }).last();

async function follow(page, ...names) {
  for (const name of names) {
    await page.getByRole('link', { name }).first().click();
    await page.waitForLoadState();
  }
}

async function pick(page, prompt, option) {
  await page.getByRole('combobox', { name: prompt }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

/** Leaving the date puts a default into the time, so the time comes after that. */
async function setMoment(page, name, date, time) {
  await group(page, name).getByLabel('Date').fill(date);
  await page.keyboard.press('Tab');
  await group(page, name).getByLabel('Time').fill(time);
  await page.keyboard.press('Tab');
}

const QUESTION = 'What name shall we put on your apron?';
const HELP = 'A first name is enough.';

const cases = [
  solved(
    {
      id: 'pretix/create-event',
      about: 'Creates an event in a wizard of three steps, with its start, currency, tax and time zone',
      task: task(
        [
          { click: 'Create a new event' },
          { click: 'Continue' },
          { fill: 'Event name', value: 'Autumn Craft Fair' },
          { fill: 'Short form', value: 'craftfair' },
          { fill: 'Event start time', value: '2036-09-20 10:30' },
          { fill: 'Location', value: 'Old Boathouse' },
          { fill: 'Event currency', value: 'CHF - Swiss Franc' },
          { fill: 'Sales tax rate', value: '8.1' },
          { fill: 'Event timezone', value: 'Europe/Zurich' },
          { click: 'Continue' },
          { click: 'Continue' },
        ],
        { expect: { text: 'You just created an event!' } },
      ),
      check: changed([
        '+event|craftfair|Autumn Craft Fair, 2036-09-20 08:30 UTC, Old Boathouse, CHF Europe/Zurich',
        '+tax|craftfair|8.1',
      ]),
    },
    async (page) => {
      await follow(page, 'Create a new event');
      await button(page, 'Continue').click();
      await page.getByText('Step 2').waitFor();
      await page.waitForLoadState();
      await group(page, 'Event name').getByRole('textbox').fill('Autumn Craft Fair');
      await page.getByRole('textbox', { name: 'Short form' }).fill('craftfair');
      await setMoment(page, 'Event start time', '2036-09-20', '10:30');
      await group(page, 'Location').getByRole('textbox').fill('Old Boathouse');
      await page.getByLabel('Event currency').selectOption('CHF - Swiss Franc');
      await page.getByLabel('Sales tax rate').fill('8.1');
      await page.getByLabel('Event timezone').selectOption('Europe/Zurich');
      await button(page, 'Continue').click();
      await page.getByText('Step 3').waitFor();
      await button(page, 'Continue').click();
    },
  ),
  solved(
    {
      id: 'pretix/add-product',
      about: 'Adds merchandise to an event, with a category, a new quota and a tax rule',
      task: task(
        [
          { click: 'Jazz Night' },
          { click: 'Products' },
          { click: 'Create a new product' },
          { fill: 'Item name', value: 'Tour poster' },
          { fill: 'Product type', value: 'Non-admission product' },
          { fill: 'Category', value: 'Merchandise' },
          { fill: 'Quota options', value: 'Create a new quota for this product' },
          { fill: 'Name', in: 'Quota settings', value: 'Posters' },
          { fill: 'Size', value: '75' },
          { fill: 'Default price', value: '12.50' },
          { fill: 'Sales tax', value: 'incl. 19% Standard VAT' },
          { click: 'Save and continue with more settings' },
        ],
        { expect: { text: 'Modify product: Tour poster' } },
      ),
      check: changed([
        '+product|jazz|Tour poster 12.50 admission=0 Merchandise tax=19',
        '+quota|jazz|Posters 75: Tour poster',
      ]),
    },
    async (page) => {
      await follow(page, 'Jazz Night', /^\W*Products\s*$/, 'Create a new product');
      await group(page, 'Item name').getByRole('textbox').fill('Tour poster');
      await page.getByRole('radio', { name: 'Non-admission product' }).check();
      await pick(page, 'No category', 'Merchandise');
      await page.getByLabel('Create a new quota for this product').check();
      await page.getByPlaceholder('New quota name').fill('Posters');
      await page.getByPlaceholder('Number of tickets').fill('75');
      await page.getByLabel('Default price').fill('12.50');
      await page.getByLabel('Sales tax').selectOption('incl. 19% Standard VAT');
      await button(page, 'Save and continue with more settings').click();
    },
  ),
  solved(
    {
      id: 'pretix/reserve-voucher',
      about: 'Creates a voucher that holds back eight tickets of one kind until a deadline',
      task: task(
        [
          { click: 'Jazz Brunch' },
          { click: 'Vouchers' },
          { click: 'Create a new voucher' },
          { fill: 'Voucher code', value: 'BANDGUESTS' },
          { fill: 'Maximum usages', value: '8' },
          { fill: 'Valid until', value: '2036-04-10 17:00' },
          { fill: 'Product', value: 'Reduced ticket' },
          { fill: 'Reserve ticket from quota', value: true },
          { fill: 'Tag', value: 'guests' },
          { click: 'Save' },
        ],
        { expect: { text: '0 / 8' } },
      ),
      check: changed([
        '+voucher|brunch|BANDGUESTS x8 until 2036-04-10 17:00, Reduced ticket none reserved=1 bypass=0 guests',
      ]),
    },
    async (page) => {
      await follow(page, 'Jazz Brunch', 'Vouchers', 'Create a new voucher');
      await page.getByLabel('Voucher code').fill('BANDGUESTS');
      await page.getByLabel('Maximum usages').fill('8');
      await setMoment(page, 'Valid until', '2036-04-10', '17:00:00');
      await pick(page, 'All products', 'Reduced ticket');
      await page.getByLabel('Reserve ticket from quota').check();
      await page.getByRole('textbox', { name: 'Tag Optional' }).fill('guests');
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'pretix/ask-question',
      about: 'Adds a required question to two of three products, with its help on another tab',
      task: task(
        [
          { click: 'Pottery Workshop' },
          { click: 'Products' },
          { click: 'Questions' },
          { click: 'Create a new question' },
          { fill: 'Question', value: QUESTION },
          { fill: 'Question type', value: 'Text (one line)' },
          { fill: 'Products', value: ['Regular ticket', 'Supporter ticket'] },
          { fill: 'Required question', value: true },
          { click: 'Advanced' },
          { fill: 'Help text', value: HELP },
          { click: 'Save' },
        ],
        { expect: { text: 'The new question has been created' } },
      ),
      check: changed(
        ['Regular', 'Supporter'].map((kind) => `+question|pottery|${QUESTION} S required=1 ${HELP}: ${kind} ticket`),
      ),
    },
    async (page) => {
      await follow(page, 'Pottery Workshop', /^\W*Products\s*$/, 'Questions', 'Create a new question');
      await group(page, 'Question').getByRole('textbox').fill(QUESTION);
      await page.getByLabel('Question type').selectOption('Text (one line)');
      for (const name of ['Regular ticket', 'Supporter ticket', 'Required question'])
        await page.getByRole('checkbox', { name }).check();
      await page.getByRole('tab', { name: 'Advanced' }).click();
      await group(page, 'Help text').getByRole('textbox').fill(HELP);
      await button(page, 'Save').click();
    },
  ),
  solved(
    {
      id: 'pretix/mark-paid',
      about: 'Searches for an order, and records its payment on an earlier day without telling the customer',
      task: task(
        [
          { click: 'Film Days' },
          { click: 'Orders' },
          { fill: 'Search for…', value: 'Jonas' },
          { click: 'Filter' },
          { click: 'K7M3A' },
          { click: 'Mark as paid' },
          { fill: 'Payment date', value: '2025-11-12' },
          { fill: 'Notify customer by email', value: false },
          { click: 'Create payment' },
        ],
        { expect: { text: 'The order has been marked as paid' } },
      ),
      check: changed(['+order|K7M3A|p', '-order|K7M3A|n', '+payment|K7M3A|confirmed 30.00 2025-11-12']),
    },
    async (page) => {
      await follow(page, 'Film Days', /^\W*Orders\s*$/);
      await page.getByPlaceholder('Search for…').fill('Jonas');
      await page.getByRole('button', { name: 'Filter' }).click();
      await page.waitForURL(/Jonas/);
      await follow(page, 'K7M3A', 'Mark as paid');
      await page.getByLabel('Payment date').fill('2025-11-12');
      await page.keyboard.press('Tab');
      await page.getByLabel('Notify customer by email').uncheck();
      await button(page, 'Create payment').click();
    },
  ),
  solved(
    {
      id: 'pretix/door-team',
      about: 'Creates a team with two rights on one event, among many like choices, and invites someone to it',
      task: task(
        [
          { click: 'Organizers' },
          { click: 'Riverside Arts' },
          { click: 'Teams' },
          { click: 'Create a new team' },
          { fill: 'Team name', value: 'Door staff' },
          { fill: 'Poetry Workshop', value: true },
          { fill: 'Orders', value: 'Only check-in' },
          { fill: 'Vouchers', value: 'View' },
          { click: 'Save' },
          { fill: 'Member', value: 'sam.rivera@example.test' },
          { click: 'Add', in: 'Team members' },
        ],
        { expect: { text: 'sam.rivera@example.test has been invited to the team' } },
      ),
      check: changed([
        ...['all=000', 'poetry', 'event.orders:checkin', 'event.vouchers:read'].map(
          (fact) => `+team|Door staff|${fact}`,
        ),
        '+invite|Door staff|sam.rivera@example.test',
      ]),
    },
    async (page) => {
      await follow(page, 'Organizers', 'Riverside Arts', 'Teams', 'Create a new team');
      await page.getByLabel('Team name').fill('Door staff');
      await page.getByRole('checkbox', { name: 'Poetry Workshop' }).check();
      await group(page, 'Orders').getByLabel('Only check-in').check();
      await group(page, 'Vouchers').getByRole('radio', { name: 'View', exact: true }).check();
      await button(page, 'Save').click();
      await page.getByRole('textbox', { name: 'User' }).fill('sam.rivera@example.test');
      await page.getByRole('row', { name: 'To add a new user' }).getByRole('button', { name: 'Add' }).click();
    },
  ),
];

export default { name: 'pretix', needs: ['python'], install, command, ready: '/control/login', started, cases };
