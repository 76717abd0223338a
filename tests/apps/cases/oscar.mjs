// A django-oscar shop: the storefront with its checkout, and the staff dashboard.
import path from 'node:path';
import { button, changes, djangoProject, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'kettle-and-cosy-23';

const PROJECT = {
  'settings.py': `
import oscar
from oscar.defaults import *
SECRET_KEY = 'made-up'
DEBUG = True
SITE_ID = 1
ROOT_URLCONF = 'urls'
STATIC_URL, MEDIA_URL, MEDIA_ROOT = '/static/', '/media/', 'media'
TIME_ZONE, LANGUAGE_CODE, LANGUAGES = 'UTC', 'en-gb', [('en-gb', 'English')]
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'db.sqlite3', 'ATOMIC_REQUESTS': True}}
INSTALLED_APPS = oscar.INSTALLED_APPS + ['sorl.thumbnail']
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware', 'django.contrib.auth.middleware.AuthenticationMiddleware',
    'django.contrib.messages.middleware.MessageMiddleware', 'oscar.apps.basket.middleware.BasketMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
    'django.template.context_processors.request', 'django.template.context_processors.i18n',
    'django.contrib.auth.context_processors.auth', 'django.contrib.messages.context_processors.messages',
    'oscar.apps.search.context_processors.search_form', 'oscar.apps.checkout.context_processors.checkout',
    'oscar.apps.communication.notifications.context_processors.notifications', 'oscar.core.context_processors.metadata']}}]
AUTHENTICATION_BACKENDS = ['oscar.apps.customer.auth_backends.EmailBackend']
HAYSTACK_CONNECTIONS = {'default': {'ENGINE': 'haystack.backends.whoosh_backend.WhooshEngine', 'PATH': 'index'}}
OSCAR_SHOP_NAME = 'Pantry'
OSCAR_PRODUCTS_PER_PAGE = 12
OSCAR_INITIAL_ORDER_STATUS = OSCAR_INITIAL_LINE_STATUS = 'Pending'
OSCAR_ORDER_STATUS_PIPELINE = {'Pending': ('Being processed', 'Cancelled'), 'Being processed': ('Complete', 'Cancelled'), 'Cancelled': (), 'Complete': ()}
`,
  'urls.py': `
from django.apps import apps
from django.conf import settings
from django.conf.urls.static import static
from django.urls import include, path
urlpatterns = [path('i18n/', include('django.conf.urls.i18n')), path('', include(apps.get_app_config('oscar').urls[0]))]
urlpatterns += static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT)
`,
  'seed.py': `
from decimal import Decimal
from django.contrib.auth.models import User
from oscar.apps.address.models import Country
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.models import Category, Product, ProductClass
from oscar.apps.order.models import ShippingAddress
from oscar.apps.partner.models import Partner, StockRecord
from oscar.apps.partner.strategy import Default
from oscar.test.factories import create_order
User.objects.create_superuser('olga', 'olga@example.test', '${PASSWORD}')
users = [User.objects.create_user(name, f'{name}@example.test', '${PASSWORD}') for name in ['pia', 'quin', 'rafa', 'sven']]
for code, name in [('GB', 'United Kingdom'), ('IE', 'Ireland'), ('NO', 'Norway'), ('US', 'United States')]:
    Country.objects.create(iso_3166_1_a2=code, name=name, printable_name=name, is_shipping_country=True)
kind, partner = ProductClass.objects.create(name='Grocery'), Partner.objects.create(name='Main warehouse')
Partner.objects.create(name='North depot')
ranges = {
    'Tea': ['Assam tea', 'Assam tea gift tin', 'Earl Grey tea', 'Green tea', 'Jasmine green tea', 'Mint tea', 'Oolong tea', 'Rooibos tea'],
    'Coffee': [f'{land} {form}' for land in ['Brazil', 'Colombia', 'Java', 'Kenya', 'Peru'] for form in ['beans', 'ground coffee']],
    'Preserves': [f'{fruit} {form}' for fruit in ['Apricot', 'Cherry', 'Fig', 'Plum', 'Quince', 'Rhubarb'] for form in ['jam', 'chutney']],
}
products = []
for name, titles in ranges.items():
    category = Category.add_root(name=name)
    for title in titles:
        n = len(products)
        products.append(Product.objects.create(title=title, upc=5000 + n, product_class=kind, description=f'<p>A pack of {title.lower()}.</p>'))
        products[n].categories.add(category)
        StockRecord.objects.create(product=products[n], partner=partner, partner_sku=f'SKU-{n}', price=Decimal('3.50') + n * 5 % 9, num_in_stock=3 if title == 'Oolong tea' else 40 + n)
for n in range(45):
    basket = Basket.objects.create()
    basket.strategy = Default()
    basket.add_product(products[8 + n * 7 % 22], n % 4 + 1)
    address = ShippingAddress.objects.create(first_name='Sven', last_name='Moe', line1=f'{n + 1} Quay Street', line4='Leeds', postcode='LS1 4AP', country_id='GB')
    create_order(number=str(7001 + n), basket=basket, user=users[2 + n % 3 % 2], shipping_address=address)
`,
};

const { manage, command } = djangoProject('settings');

async function install({ home, sh }) {
  await writeFiles(path.join(home, 'project'), PROJECT);
  await sh(
    `python3 -m venv venv && venv/bin/pip install -q Django==5.2.20 'django-oscar[sorl-thumbnail]==4.2.1' Whoosh==2.7.4`,
  );
  await sh(
    `cd seed; ${manage(home)} migrate; ${manage(home)} shell -c 'import seed'; ${manage(home)} rebuild_index --noinput`,
  );
  await sh('mkdir -p seed/media; cp venv/lib/*/site-packages/oscar/static/oscar/img/image_not_found.jpg seed/media');
}

const env = { SHOP_PASSWORD: PASSWORD };
const taskAs = (user) =>
  tasksAfter(signInSteps('Email address', `${user}@example.test`, 'Log In', { in: 'Log In' }), {
    url: user === 'olga' ? '/accounts/login/' : '/accounts/login/?next=/catalogue/',
    secrets: { password: { env: 'SHOP_PASSWORD' } },
  });

const ORDERS = [{ click: 'Fulfilment' }, { click: 'Orders' }];
const PURCHASES = `
  select (select group_concat(quantity || ' ' || title) from order_line where order_id = o.id), first_name, last_name, line1, line4, postcode, country_id
  from order_order o join order_shippingaddress a on a.id = shipping_address_id where o.id > 45`;
const PRODUCTS = `
  select title, upc, p.description, c.name, w.name, partner_sku, num_in_stock, price from catalogue_product p
  left join catalogue_productcategory x on x.product_id = p.id left join catalogue_category c on c.id = category_id
  left join partner_stockrecord s on s.product_id = p.id left join partner_partner w on w.id = partner_id where p.id > 30`;
const basket = (user) => `
  select title, quantity from basket_line join basket_basket b on b.id = basket_id join auth_user u on u.id = owner_id
  join catalogue_product p on p.id = product_id where username = '${user}'`;
const ADD = 'Put {{item}} in the basket';

async function signIn(page, user) {
  await page.locator('#login_form').getByLabel('Email address').fill(`${user}@example.test`);
  await page.locator('#login_form').getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Log In' }).click();
  await page.getByText('Welcome back').waitFor();
}

async function addToBasket(page, name) {
  const product = page.getByRole('article').filter({ has: page.getByRole('heading', { name, exact: true }) });
  await button(product, 'Add to basket').click();
  await page.getByText(`${name} has been added to your basket`).waitFor();
}

async function setQuantity(page, quantity) {
  await page.locator('#messages').getByRole('link', { name: 'View basket' }).click();
  await page.waitForURL('**/basket/');
  await page.getByRole('spinbutton').fill(quantity);
  await button(page, 'Update').click();
}

async function openOrders(page) {
  await signIn(page, 'olga');
  // The menu opens only once the page's scripts have run.
  await page.waitForLoadState();
  await page.getByText('Fulfilment').click();
  await page.getByRole('link', { name: 'Orders', exact: true }).click();
}

const searchAndAdd = (item) => async (page) => {
  await signIn(page, 'rafa');
  await page.getByPlaceholder('Search').fill(item);
  await button(page, 'Search').click();
  await page.waitForURL(/[?&]q=/);
  await addToBasket(page, item);
};

const cases = [
  {
    id: 'oscar/checkout',
    about: 'Buys two of an item whose name begins another, through the whole checkout',
    env,
    task: taskAs('pia')(
      [
        { click: 'Add to basket', in: 'Assam tea' },
        { click: 'View basket', in: 'Your basket total is now' },
        { fill: 'Quantity', value: '2' },
        { click: 'Update' },
        { click: 'Proceed to checkout' },
        { fill: 'First name', value: 'Pia' },
        { fill: 'Last name', value: 'Rossi' },
        { fill: 'First line of address', value: '4 Mill Lane' },
        { fill: 'City', value: 'York' },
        { fill: 'Post/Zip-code', value: 'YO1 7HH' },
        { fill: 'Country', value: 'United Kingdom' },
        { click: 'Continue' },
        { click: 'Continue' },
        { click: 'Place order' },
      ],
      { expect: { text: 'Your order has been placed' } },
    ),
    check: changes(PURCHASES, ['2 Assam tea|Pia|Rossi|4 Mill Lane|York|YO1 7HH|GB']),
    async solve(page) {
      await signIn(page, 'pia');
      await addToBasket(page, 'Assam tea');
      await setQuantity(page, '2');
      await page.getByText('Your basket total is now').waitFor();
      await page.getByRole('link', { name: 'Proceed to checkout' }).click();
      await page.getByLabel('First name').fill('Pia');
      await page.getByLabel('Last name').fill('Rossi');
      await page.getByLabel('First line of address').fill('4 Mill Lane');
      await page.getByLabel('City').fill('York');
      await page.getByLabel('Post/Zip-code').fill('YO1 7HH');
      await page.getByLabel('Country').selectOption('United Kingdom');
      await button(page, 'Continue').click();
      await page.getByRole('link', { name: 'Continue' }).click();
      await button(page, 'Place order').click();
      await page.getByText('Your order has been placed').waitFor();
    },
  },
  {
    id: 'oscar/new-product',
    about: 'A product over three tabs of one form, with TinyMCE, Select2 and a row named by its columns',
    env,
    task: taskAs('olga')(
      [
        { goto: '/dashboard/catalogue/' },
        { click: 'New Product' },
        { fill: 'Title', value: 'Smoked tea' },
        { fill: 'UPC', value: '6001' },
        { fill: 'Description', value: 'Dried over pine.' },
        { click: 'Categories' },
        { fill: 'Category', value: 'Tea' },
        { click: 'Stock and pricing' },
        { fill: 'Partner', value: 'North depot' },
        { fill: 'SKU', value: 'SMK-1' },
        { fill: 'Num in stock', value: '25' },
        { fill: 'Price', value: '7.25' },
        { click: 'Save' },
      ],
      { expect: { text: "Created product 'Smoked tea'" } },
    ),
    check: changes(PRODUCTS, ['Smoked tea|6001|<p>Dried over pine.</p>|Tea|North depot|SMK-1|25|7.25']),
    async solve(page, { site }) {
      const choose = async (tab, name) => {
        await page.getByRole('link', { name: tab }).click();
        await page.locator('.tab-pane.active .select2').first().click();
        await page.locator('.select2-results').getByText(name, { exact: true }).click();
      };
      await signIn(page, 'olga');
      await page.goto(`${site.origin}/dashboard/catalogue/`);
      await page.getByRole('button', { name: 'New Product' }).click();
      await page.locator('#id_title').fill('Smoked tea');
      await page.locator('#id_upc').fill('6001');
      await page.waitForFunction(() => globalThis.tinymce?.get('id_description')?.initialized);
      await page.frameLocator('#id_description_ifr').locator('body').fill('Dried over pine.');
      await choose('Categories', 'Tea');
      await choose('Stock and pricing', 'North depot');
      for (const [name, value] of [
        ['partner_sku', 'SMK-1'],
        ['num_in_stock', '25'],
        ['price', '7.25'],
      ])
        await page.locator(`#id_stockrecords-0-${name}`).fill(value);
      await page.getByRole('button', { name: 'Save', exact: true }).click();
      await page.getByText("Created product 'Smoked tea'").waitFor();
    },
  },
  {
    id: 'oscar/bulk-status',
    about: 'Ticks two orders on the second page, in boxes that have no name, and changes their status',
    env,
    task: taskAs('olga')(
      [
        ...ORDERS,
        { click: 'next' },
        { fill: 'css=input[type=checkbox]', in: '7021', value: true },
        { fill: 'css=input[type=checkbox]', in: '7012', value: true },
        { fill: 'Change order status', value: 'Being processed' },
        { click: 'Change status' },
      ],
      { expect: { text: 'Being processed' } },
    ),
    check: changes("select number, status from order_order where status != 'Pending'", [
      '7012|Being processed',
      '7021|Being processed',
    ]),
    async solve(page) {
      const order = (name) => page.getByRole('row', { name });
      await openOrders(page);
      await page.getByRole('link', { name: 'next' }).click();
      for (const number of ['7021', '7012']) await order(number).getByRole('checkbox').check();
      await page.locator('[name=new_status]').selectOption('Being processed');
      await button(page, 'Change status').click();
      await page.getByText("to 'Being processed'").first().waitFor();
    },
  },
  {
    id: 'oscar/read-order',
    about: 'Searches for an order and reads values from three of its tables',
    env,
    task: taskAs('olga')(
      [
        ...ORDERS,
        { fill: 'Order number', value: '7003' },
        { click: 'Search' },
        { read: 'Email address', in: 'Customer Information', as: 'email' },
        { read: 'Order Total', in: 'Order information', as: 'total' },
        { read: 'Supplier SKU', in: 'Fig jam', as: 'sku' },
      ],
      { expect: { text: 'Order #7003' } },
    ),
    data: { email: 'rafa@example.test', total: '£16.50', sku: 'SKU-22' },
    check: changes("select status from order_order where number = '7003'", []),
    async solve(page) {
      // The cell under `heading`, in the table's last row that holds `row`.
      const read = async (heading, row = '') => {
        const table = page
          .getByRole('table')
          .filter({ has: page.getByText(heading, { exact: true }) })
          .first();
        const column = await table.getByText(heading, { exact: true }).evaluate((cell) => cell.cellIndex);
        return table.getByRole('row').filter({ hasText: row }).last().locator('th, td').nth(column).innerText();
      };
      await openOrders(page);
      await page.getByRole('textbox', { name: 'Order number' }).fill('7003');
      await button(page, 'Search').click();
      await page.getByRole('heading', { name: 'Order #7003' }).waitFor();
      return {
        data: {
          email: await read('Email address'),
          total: await read('Order Total'),
          sku: await read('Supplier SKU', 'Fig jam'),
        },
      };
    },
  },
  {
    id: 'oscar/over-stock',
    about: 'Asks for more than is in stock; the browser refuses the form, and the old total stays',
    want: 'stop',
    says: /less than or equal/,
    env,
    task: taskAs('quin')(
      [
        { click: 'Add to basket', in: 'Oolong tea' },
        { click: 'View basket', in: 'Your basket total is now' },
        { fill: 'Quantity', value: '9' },
        { click: 'Update' },
      ],
      { expect: { text: 'Basket total' } },
    ),
    check: changes(basket('quin'), ['Oolong tea|1']),
    async solve(page) {
      await signIn(page, 'quin');
      await addToBasket(page, 'Oolong tea');
      await setQuantity(page, '9');
      await page.getByRole('spinbutton').and(page.locator(':invalid')).waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'oscar/basket-replay',
    about: 'Teaches a search and an addition to the basket, then replays it for a name that ends another',
    contractOnly: true,
    runs: [
      {
        env,
        task: taskAs('rafa')(
          [{ fill: 'Search', value: '{{item}}' }, { click: 'Search' }, { click: 'Add to basket', in: '{{item}}' }],
          { expect: { text: '{{item}} has been added to your basket' }, goal: ADD, params: { item: 'Plum jam' } },
        ),
        check: changes(basket('rafa'), ['Plum jam|1']),
        solve: searchAndAdd('Plum jam'),
      },
      {
        env,
        task: taskAs('rafa')(undefined, { goal: ADD, params: { item: 'Green tea' } }),
        check: changes(basket('rafa'), ['Plum jam|1', 'Green tea|1']),
        solve: searchAndAdd('Green tea'),
      },
    ],
  },
];

export default {
  name: 'oscar',
  needs: ['python'],
  install,
  command,
  ready: '/accounts/login/',
  cases,
};
