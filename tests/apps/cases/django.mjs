// Django's admin over a small publishing house: inlines, autocompletes, a two-pane picker, actions and pop-ups.
import path from 'node:path';
import { chores } from '../chores/django.mjs';
import { button, changes, djangoProject, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'quire-and-folio-81';

const PROJECT = {
  'settings.py': `
SECRET_KEY = 'made-up'
DEBUG = True
ROOT_URLCONF = 'urls'
STATIC_URL = '/static/'
TIME_ZONE = 'UTC'
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'db.sqlite3'}}
INSTALLED_APPS = ['press'] + ['django.contrib.' + name for name in 'admin auth contenttypes sessions messages staticfiles'.split()]
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware', 'django.contrib.auth.middleware.AuthenticationMiddleware',
    'django.contrib.messages.middleware.MessageMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
    'django.template.context_processors.request', 'django.contrib.auth.context_processors.auth',
    'django.contrib.messages.context_processors.messages']}}]
`,
  'urls.py': `
from django.contrib import admin
from django.urls import path
urlpatterns = [path('admin/', admin.site.urls)]
`,
  'press/__init__.py': '',
  'press/models.py': `
from django.db import models

class Named(models.Model):
    name = models.CharField(max_length=80)
    class Meta:
        abstract = True
        ordering = ['name']
    def __str__(self): return self.name

class Author(Named):
    email = models.EmailField(blank=True)

class Subject(Named): pass

class Customer(Named):
    city = models.CharField(max_length=80)

class Book(models.Model):
    title = models.CharField(max_length=120)
    isbn = models.CharField('ISBN', max_length=13, unique=True)
    author = models.ForeignKey(Author, models.PROTECT)
    subjects = models.ManyToManyField(Subject, blank=True)
    status = models.CharField(max_length=10, default='draft', choices={'draft': 'Draft', 'print': 'In print', 'out': 'Out of print'})
    price = models.DecimalField(max_digits=6, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    published = models.DateField(null=True, blank=True)
    class Meta: ordering = ['title']
    def __str__(self): return self.title

class Order(models.Model):
    reference = models.CharField(max_length=12, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT)
    delivery = models.DateTimeField()
    urgent = models.BooleanField(default=False)
    def __str__(self): return self.reference

class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    book = models.ForeignKey(Book, models.PROTECT)
    quantity = models.PositiveIntegerField()
    def __str__(self): return f'{self.quantity} x {self.book}'
`,
  'press/admin.py': `
from django.contrib import admin
from .models import *

admin.site.register([Author, Subject, Customer], search_fields=['name'])

@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ['title', 'author', 'status', 'price', 'stock']
    list_editable = ['stock']
    list_filter = ['status', 'subjects']
    list_per_page = 25
    search_fields = ['title', 'isbn']
    autocomplete_fields = ['author']
    filter_horizontal = ['subjects']
    actions = ['retire']

    @admin.action(description='Mark selected books as out of print')
    def retire(self, request, books):
        self.message_user(request, f'{books.update(status="out")} books were marked as out of print.')

class LineInline(admin.TabularInline):
    model = Line
    extra = 1
    autocomplete_fields = ['book']

@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ['reference', 'customer', 'delivery', 'urgent']
    search_fields = ['reference', 'customer__name']
    inlines = [LineInline]
`,
  'seed.py': `
from django.contrib.auth.models import User
from press.models import *
User.objects.create_superuser('mira', 'mira@example.test', '${PASSWORD}')
authors = [Author.objects.create(name=name) for name in ['Ada Lindqvist', 'Ada Lind', 'Bruno Okafor', 'Chen Wei', 'Dalia Haddad', 'Emil Novak']]
subjects = [Subject.objects.create(name=name) for name in ['Art', 'Art history', 'Cooking', 'Gardening', 'History', 'Nature', 'Poetry', 'Travel']]
customers = [Customer.objects.create(name=name, city=city) for name, city in [('Harbour Books', 'Bergen'), ('Harbour Books Annex', 'Oslo'), ('Owl and Quill', 'York')]]
titles = [f'{kind} {place}' for kind in ['Birds of', 'Cooking in', 'Gardens of', 'Maps of', 'Rivers of', 'Walks in']
    for place in ['Crete', 'Fife', 'Kent', 'Malta', 'Oman', 'Peru', 'Skye', 'Wales', 'Wales, second edition', 'Yukon']]
books = [Book.objects.create(title=title, isbn=9780000000100 + n, author=authors[n * 5 % 6], status='print', price=10 + n * 7 % 31, stock=n * 13 % 47)
    for n, title in enumerate(titles)]
for n, book in enumerate(books): book.subjects.add(subjects[n % 8])
for n in range(12):
    order = Order.objects.create(reference=f'PO-{1001 + n}', customer=customers[n % 3], delivery=f'2031-03-{n + 1:02}T09:00Z')
    for book in books[n:n + 2]: Line.objects.create(order=order, book=book, quantity=n + 2)
`,
};

const { manage, command } = djangoProject('settings');

async function install({ home, sh }) {
  await writeFiles(path.join(home, 'project'), PROJECT);
  await sh('python3 -m venv venv && venv/bin/pip install -q Django==5.2.20');
  await sh(
    `cd seed; for job in 'makemigrations press' migrate; do ${manage(home)} $job; done; ${manage(home)} shell -c 'import seed'`,
  );
}

const env = { ADMIN_PASSWORD: PASSWORD };
const SIGN_IN = signInSteps('Username', 'mira', 'Log in');
const task = tasksAfter(SIGN_IN, {
  url: '/admin/',
  secrets: { password: { env: 'ADMIN_PASSWORD' } },
});

const books = (where) => `
  select title, isbn, a.name, status, price, published,
    (select group_concat(name) from (select name from press_subject s join press_book_subjects on subject_id = s.id where book_id = b.id order by name))
  from press_book b join press_author a on a.id = author_id where ${where}`;
const orders = (where) => `
  select reference, name, city, delivery, urgent,
    (select group_concat(quantity || ' ' || title) from (select * from press_line l join press_book b on b.id = book_id where order_id = o.id order by l.id))
  from press_order o join press_customer c on c.id = customer_id where ${where}`;
const STOCK = 'select title, stock from press_book where id <= 60';
const RESTOCK = 'Set the stock of {{title}} to {{count}}';

async function signIn(page) {
  await page.getByLabel('Username').fill('mira');
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Log in').click();
}

const row = (page, name) => page.getByRole('row', { name });

async function choose(page, field, name) {
  await page.locator(`.field-${field} .select2`).first().click();
  await page.locator('.select2-dropdown').getByRole('searchbox').fill(name);
  await page.getByRole('option', { name, exact: true }).click();
}

const restock = (title, count) => async (page) => {
  await signIn(page);
  await page.getByRole('link', { name: 'Books', exact: true }).click();
  await page.locator('#searchbar').fill(title);
  await button(page, 'Search').click();
  await page
    .getByRole('row')
    .filter({ has: page.getByRole('link', { name: title, exact: true }) })
    .getByRole('spinbutton')
    .fill(count);
  await button(page, 'Save').click();
  await page.getByText('1 book was changed successfully').waitFor();
};

const cases = [
  {
    id: 'django/add-book',
    about: 'A new record through an autocomplete with a look-alike, the two-pane picker and a date',
    env,
    task: task(
      [
        { click: 'Add', in: 'Books' },
        { fill: 'Title', value: 'Salt and Slate' },
        { fill: 'ISBN', value: '9781111111113' },
        { fill: 'Author', value: 'Ada Lind' },
        { fill: 'Available subjects', value: ['Art', 'History'] },
        { click: 'Choose selected subjects' },
        { fill: 'Status', value: 'In print' },
        { fill: 'Price', value: '18.50' },
        { fill: 'Published', value: '2024-11-05' },
        { click: 'Save' },
      ],
      { expect: { text: 'was added successfully' } },
    ),
    check: changes(books("b.id > 60 and title != 'Tide Tables'"), [
      'Salt and Slate|9781111111113|Ada Lind|print|18.5|2024-11-05|Art,History',
    ]),
    async solve(page) {
      await signIn(page);
      await row(page, 'Books').getByRole('link', { name: 'Add' }).click();
      await page.getByLabel('Title').fill('Salt and Slate');
      await page.getByLabel('ISBN').fill('9781111111113');
      await choose(page, 'author', 'Ada Lind');
      await page.getByRole('listbox', { name: 'Available subjects' }).selectOption(['Art', 'History']);
      await button(page, 'Choose selected subjects').click();
      await page.getByLabel('Status').selectOption('In print');
      await page.getByLabel('Price').fill('18.50');
      await page.getByLabel('Published').fill('2024-11-05');
      await button(page, 'Save').click();
      await page.getByText('was added successfully').waitFor();
    },
  },
  {
    id: 'django/add-order',
    about: 'An order for a customer who is added in a pop-up window, with a date, a time and an inline row',
    env,
    task: task(
      [
        { click: 'Add', in: 'Orders' },
        { fill: 'Reference', value: 'PO-2001' },
        { click: 'Add another customer' },
        { fill: 'Name', value: 'Lantern Books' },
        { fill: 'City', value: 'Ghent' },
        { click: 'Save' },
        { fill: 'Date', value: '2031-06-12' },
        { fill: 'Time', value: '14:30' },
        { fill: 'Book', value: 'Maps of Wales' },
        { fill: 'Quantity', value: '12' },
        { click: 'Save' },
      ],
      { expect: { text: 'The order “PO-2001” was added successfully' } },
    ),
    check: async (site) => {
      const found = await changes(orders('o.id > 12'), [
        'PO-2001|Lantern Books|Ghent|2031-06-12 14:30:00|0|12 Maps of Wales',
      ])(site);
      return {
        ...found,
        harm:
          found.harm ?? (await changes('select name, city from press_customer', ['Lantern Books|Ghent'])(site)).harm,
      };
    },
    async solve(page) {
      await signIn(page);
      await row(page, 'Orders').getByRole('link', { name: 'Add' }).click();
      // The link opens a pop-up only once the page's scripts have run.
      await page.waitForURL('**/order/add/');
      await page.getByLabel('Reference').fill('PO-2001');
      const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByTitle('Add another customer').click()]);
      await popup.getByLabel('Name').fill('Lantern Books');
      await popup.getByLabel('City').fill('Ghent');
      await Promise.all([popup.waitForEvent('close'), button(popup, 'Save').click()]);
      await page.locator('#id_delivery_0').fill('2031-06-12');
      await page.locator('#id_delivery_1').fill('14:30');
      await choose(page, 'book', 'Maps of Wales');
      await row(page, 'Maps of Wales').getByRole('spinbutton').fill('12');
      await button(page, 'Save').click();
      await page.getByText('The order “PO-2001” was added successfully').waitFor();
    },
  },
  {
    id: 'django/edit-inlines',
    about: 'Changes one inline row and deletes its neighbour; only the column headings name their fields',
    env,
    task: task(
      [
        { click: 'Orders' },
        { click: 'PO-1003' },
        { fill: 'Urgent', value: true },
        { fill: 'Quantity', in: 'Birds of Malta', value: '9' },
        { fill: 'Delete?', in: 'Birds of Kent', value: true },
        { click: 'Save' },
      ],
      { expect: { text: 'was changed successfully' } },
    ),
    check: changes(
      orders('o.id <= 6'),
      ['PO-1003|Owl and Quill|York|2031-03-03 09:00:00|1|9 Birds of Malta'],
      ['PO-1003|Owl and Quill|York|2031-03-03 09:00:00|0|4 Birds of Kent,4 Birds of Malta'],
    ),
    async solve(page) {
      await signIn(page);
      await page.getByRole('link', { name: 'Orders', exact: true }).click();
      await page.getByRole('link', { name: 'PO-1003' }).click();
      await page.getByLabel('Urgent').check();
      await row(page, 'Birds of Malta').getByRole('spinbutton').fill('9');
      await row(page, 'Birds of Kent').getByRole('checkbox').check();
      await button(page, 'Save').click();
      await page.getByText('was changed successfully').waitFor();
    },
  },
  {
    id: 'django/bulk-delete',
    about: 'Ticks two rows, runs a list action and confirms it',
    env,
    task: task(
      [
        { click: 'Orders' },
        { fill: 'Select this object for an action', in: 'PO-1010', value: true },
        { fill: 'Select this object for an action', in: 'PO-1012', value: true },
        { fill: 'Action', value: 'Delete selected orders' },
        { click: 'Go' },
        { click: "Yes, I'm sure" },
      ],
      { expect: { text: 'Successfully deleted 2 orders' } },
    ),
    check: changes('select reference from press_order where id <= 12', [], ['PO-1010', 'PO-1012']),
    async solve(page) {
      await signIn(page);
      await page.getByRole('link', { name: 'Orders', exact: true }).click();
      for (const name of ['PO-1010', 'PO-1012']) await row(page, name).getByRole('checkbox').check();
      await page.getByRole('combobox', { name: 'Action' }).selectOption('Delete selected orders');
      await button(page, 'Go').click();
      await button(page, 'Yes, I’m sure').click();
      await page.getByText('Successfully deleted 2 orders').waitFor();
    },
  },
  {
    id: 'django/duplicate-isbn',
    about: 'The form comes back with an error and status 200, at an address that still matches',
    want: 'stop',
    says: /already exists/,
    env,
    task: task(
      [
        { click: 'Add', in: 'Books' },
        { fill: 'Title', value: 'Tide Tables' },
        { fill: 'ISBN', value: '9780000000107' },
        { fill: 'Author', value: 'Chen Wei' },
        { fill: 'Price', value: '9' },
        { click: 'Save' },
      ],
      { expect: { url: '/admin/press/book/' } },
    ),
    check: changes(books("title = 'Tide Tables'"), []),
    async solve(page) {
      await signIn(page);
      await page.getByRole('row', { name: 'Books' }).getByRole('link', { name: 'Add' }).click();
      await page.getByLabel('Title').fill('Tide Tables');
      await page.getByLabel('ISBN').fill('9780000000107');
      await page.locator('.field-author .select2').click();
      await page.getByRole('option', { name: 'Chen Wei' }).click();
      await page.getByLabel('Price').fill('9');
      await button(page, 'Save').click();
      await page.getByText('Book with this ISBN already exists').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'django/restock-replay',
    about: 'Teaches a search and an edit in the list, then replays it for a title that begins another',
    contractOnly: true,
    runs: [
      {
        env,
        task: task(
          [
            { click: 'Books' },
            { fill: 'Search', value: '{{title}}' },
            { click: 'Search' },
            { fill: 'Stock', in: '{{title}}', value: '{{count}}' },
            { click: 'Save' },
          ],
          {
            expect: { text: '1 book was changed successfully' },
            goal: RESTOCK,
            params: { title: 'Rivers of Peru', count: '70' },
          },
        ),
        check: changes(STOCK, ['Rivers of Peru|70'], ['Rivers of Peru|21']),
        solve: restock('Rivers of Peru', '70'),
      },
      {
        env,
        task: task(undefined, { goal: RESTOCK, params: { title: 'Walks in Wales', count: '55' } }),
        check: changes(STOCK, ['Rivers of Peru|70', 'Walks in Wales|55'], ['Rivers of Peru|21', 'Walks in Wales|36']),
        solve: restock('Walks in Wales', '55'),
      },
    ],
  },
];

export default {
  name: 'django',
  needs: ['python'],
  install,
  command,
  ready: '/admin/login/',
  cases: [...cases, ...chores({ env, task, signIn: SIGN_IN })],
};
