// A bookshop's back office on Flask-Admin, with its stock theme and widgets.
import path from 'node:path';
import { button, changes, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'dog-Eared-26';
const PACKAGES = 'flask-admin==2.2.1 flask==3.1.3 flask-sqlalchemy==3.1.1 sqlalchemy==2.1.10 wtforms==3.3.2';

const APP = `import datetime, os, sys
from flask import Flask, flash, redirect, request, session
from flask_admin import Admin, AdminIndexView, expose, form
from flask_admin.actions import action
from flask_admin.contrib.sqla import ModelView
from flask_admin.theme import Bootstrap4Theme
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import Boolean, Column, Date, DateTime, Enum, ForeignKey, Integer, Numeric, String, Text
from sqlalchemy.orm import relationship

app = Flask(__name__)
app.config.update(SECRET_KEY=os.urandom(16), SQLALCHEMY_DATABASE_URI=f'sqlite:///{os.getcwd()}/db.sqlite3')
db = SQLAlchemy(app)

class Named(db.Model):
    __abstract__ = True
    id = Column(Integer, primary_key=True)
    name = Column(String(100), nullable=False)
    def __str__(self): return self.name

class Author(Named):
    country = Column(String(60))

class Genre(Named):
    pass

class Customer(Named):
    email = Column(String(100), nullable=False, unique=True)
    city = Column(String(60))
    customer_since = Column(Date)
    newsletter = Column(Boolean, default=False)

book_genre = db.Table('book_genre', Column('book_id', ForeignKey('book.id')), Column('genre_id', ForeignKey('genre.id')))

class Book(db.Model):
    id = Column(Integer, primary_key=True)
    title = Column(String(120), nullable=False)
    author_id = Column(ForeignKey('author.id'), nullable=False)
    author = relationship(Author)
    genres = relationship(Genre, secondary=book_genre)
    format = Column(Enum('Hardback', 'Paperback', 'Audiobook'), nullable=False)
    price = Column(Numeric(8, 2), nullable=False)
    stock = Column(Integer, default=0)
    published = Column(Date)
    featured = Column(Boolean, default=False)
    description = Column(Text)
    sample = Column(String(120))
    def __str__(self): return f'{self.title} ({self.format})'

class Order(db.Model):
    __tablename__ = 'orders'
    id = Column(Integer, primary_key=True)
    reference = Column(String(20), nullable=False, unique=True)
    customer_id = Column(ForeignKey('customer.id'), nullable=False)
    customer = relationship(Customer)
    status = Column(Enum('New', 'Paid', 'Shipped', 'Cancelled'), nullable=False, default='New')
    delivery_at = Column(DateTime)
    lines = relationship('Line', back_populates='order', cascade='all, delete-orphan')

class Line(db.Model):
    id = Column(Integer, primary_key=True)
    order_id = Column(ForeignKey('orders.id'))
    order = relationship(Order, back_populates='lines')
    book_id = Column(ForeignKey('book.id'), nullable=False)
    book = relationship(Book)
    quantity = Column(Integer, nullable=False)

class Home(AdminIndexView):
    @expose('/', methods=['GET', 'POST'])
    def index(self):
        if request.method == 'POST':
            if (request.form['username'], request.form['password']) == ('manager', '${PASSWORD}'):
                session['user'] = 'manager'
                return redirect('/admin/')
            flash('Wrong username or password.', 'error')
        return self.render('home.html')

class View(ModelView):
    can_view_details = True
    def is_accessible(self): return 'user' in session
    def inaccessible_callback(self, name, **kwargs): return redirect('/admin/')

class Books(View):
    column_list = ['title', 'author', 'format', 'price', 'stock', 'published', 'featured']
    column_searchable_list = ['title']
    column_filters = ['format', 'price', 'published', 'featured']
    column_editable_list = ['price', 'stock']
    column_default_sort = 'title'
    form_columns = ['title', 'author', 'genres', 'format', 'price', 'stock', 'published', 'featured', 'description', 'sample']
    form_ajax_refs = {'author': {'fields': ['name']}}
    form_extra_fields = {'sample': form.FileUploadField('Sample chapter', base_path=os.path.abspath('samples'))}

class Orders(View):
    column_list = ['reference', 'customer', 'status', 'delivery_at']
    column_searchable_list = ['reference']
    column_filters = ['status', 'delivery_at', 'customer.name']
    form_columns = column_list
    inline_models = [Line]

    @action('ship', 'Mark as shipped', 'Mark the selected orders as shipped?')
    def ship(self, ids):
        count = Order.query.filter(Order.id.in_(ids)).update({'status': 'Shipped'})
        db.session.commit()
        flash(f'{count} orders were marked as shipped.', 'success')

class Customers(View):
    create_modal = edit_modal = True
    column_searchable_list = ['name', 'email']
    column_list = form_columns = ['name', 'email', 'city', 'customer_since', 'newsletter']

admin = Admin(app, name='Quayside Books', theme=Bootstrap4Theme(), index_view=Home())
admin.add_view(Books(Book, db, name='Books', category='Catalogue'))
admin.add_view(View(Author, db, name='Authors', category='Catalogue'))
admin.add_view(View(Genre, db, name='Genres', category='Catalogue'))
admin.add_view(Orders(Order, db, name='Orders'))
admin.add_view(Customers(Customer, db, name='Customers'))

def seed():
    db.create_all()
    authors = [Author(name=name, country=country) for name, country in [
        ('Helen Marsh', 'Ireland'), ('Helen Marshall', 'Canada'), ('Helena Marsden', 'England'), ('Tom Adeyemi', 'Nigeria'),
        ('Tomas Adler', 'Austria'), ('Ines Duarte', 'Portugal'), ('Kenji Mori', 'Japan')]]
    genres = [Genre(name=name) for name in ['Biography', 'Crime', 'Historical fiction', 'History', 'Nature', 'Travel', 'True crime']]
    titles = [f'{first} {last}' for first in ['A Winter', 'Letters from the', 'The Last', 'The Silent', 'Under the']
              for last in ['Garden', 'Harbour', 'Orchard', 'River']]
    books = [Book(title=title, author=authors[n % 7], genres=[genres[n * 3 % 7]], format=format, price=price + n % 5, stock=3 + n * 5 % 17,
                  published=datetime.date(2015 + n % 10, 1 + n % 12, 1 + n))
             for n, title in enumerate(titles) for format, price in [('Hardback', 21.5), ('Paperback', 9.5)]]
    names = [f'{first} {last}' for last in ['Berg', 'Bergman', 'Costa', 'Novak', 'Reid', 'Shah'] for first in ['Anna', 'Hannah', 'Luis', 'Peter']]
    customers = [Customer(name=name, email=name.lower().replace(' ', '.') + '@example.test', city=['Leeds', 'York', 'Bath'][n % 3],
                          customer_since=datetime.date(2020 + n % 5, 1 + n % 12, 1 + n), newsletter=n % 4 == 0) for n, name in enumerate(names)]
    orders = [Order(reference=f'SO-{2001 + n}', customer=customers[n * 7 % 24], status=['Shipped', 'Paid', 'New', 'Shipped', 'Cancelled'][n % 5],
                    delivery_at=datetime.datetime(2026, 1 + n // 4, 1 + n % 28, 9 + n % 8), lines=[Line(book=books[n], quantity=1 + n % 3)])
              for n in range(36)]
    db.session.add_all(authors + genres + books + customers + orders)
    db.session.commit()

if sys.argv[1] == 'seed':
    with app.app_context(): seed()
else:
    app.run('127.0.0.1', int(sys.argv[1]))
`;

const HOME = `{% extends 'admin/master.html' %}
{% block body %}
{% if session.user %}<h1>Welcome back</h1><p class="lead">Manage the catalogue, orders and customers from the menu.</p>
{% else %}
<form method="post" class="col-md-4">
  <div class="form-group"><label for="username">Username</label><input class="form-control" id="username" name="username"></div>
  <div class="form-group"><label for="password">Password</label><input class="form-control" id="password" name="password" type="password"></div>
  <button class="btn btn-primary">Log in</button>
</form>
{% endif %}
{% endblock %}
`;

const serve = (home) => `'${home}/venv/bin/python' '${home}/project/shop.py'`;

async function install({ home, sh }) {
  await sh(`python3 -m venv venv && venv/bin/pip install --quiet ${PACKAGES}`);
  await writeFiles(home, {
    'project/shop.py': APP,
    'project/templates/home.html': HOME,
  });
  await sh(`cd seed; ${serve(home)} seed`);
}

const env = { SHOP_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', 'manager', 'Log in'), {
  url: '/admin/',
  secrets: { password: { env: 'SHOP_PASSWORD' } },
});

const books = (where) => `
  select title, a.name, format, price, stock, published, featured, coalesce(description, ''), coalesce(sample, ''),
    (select group_concat(name) from (select name from genre join book_genre on genre_id = id where book_id = b.id order by name))
  from book b join author a on a.id = author_id where ${where}`;
const orders = (where) => `
  select reference, name, status, datetime(delivery_at),
    (select group_concat(printf('%d %s %s', quantity, title, format)) from line join book b on b.id = book_id where order_id = o.id)
  from orders o join customer c on c.id = customer_id where ${where}`;
const customers = (where) => `select name, email, city, customer_since, newsletter from customer where ${where}`;

const link = (page, name) => page.getByRole('link', { name, exact: true });
const row = (page, hasText) => page.locator('tbody tr', { hasText });
const shown = (page, text) => page.getByText(text).first().waitFor();

async function open(page, ...names) {
  await page.getByLabel('Username').fill('manager');
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Log in').click();
  for (const name of names) {
    await page.locator('a', { hasText: name }).first().click();
    await page.waitForLoadState();
  }
}

async function choose(page, picker, name) {
  await page.locator(picker).click();
  await page.keyboard.type(name);
  await page.locator('.select2-results:visible').getByText(name, { exact: true }).first().click();
}

// Pasted whole, because the picker rewrites a date that is half typed.
async function pasteDate(page, field, date) {
  await page.fill(field, date);
  await page.keyboard.press('End');
  await page.locator('form label:visible').first().click();
}

async function search(page, text) {
  await page.fill('[name=search]', text);
  await button(page, 'Search').click();
  await page.waitForURL(/search=/);
}

const cases = [
  {
    id: 'flask-admin/new-book',
    about: 'Adds a book, with an author that is looked up, genres, a date and a file.',
    env,
    files: { 'chapter-one.txt': 'The tide was out.\n' },
    task: task(
      [
        { click: 'Catalogue' },
        { click: 'Books' },
        { click: 'Create' },
        { fill: 'Title', value: 'Salt and Slate' },
        { fill: 'Author', value: 'Helen Marshall' },
        { fill: 'Genres', value: ['History', 'Travel'] },
        { fill: 'Format', value: 'Paperback' },
        { fill: 'Price', value: '14.99' },
        { fill: 'Stock', value: '25' },
        { fill: 'Published', value: '2027-03-15' },
        { fill: 'Featured', value: true },
        { fill: 'Description', value: 'A walk along the quarry coast.' },
        { upload: 'Sample chapter', file: 'chapter-one.txt' },
        { click: 'Save' },
      ],
      { expect: { text: 'Record was successfully created' } },
    ),
    check: changes(books('b.id > 40'), [
      'Salt and Slate|Helen Marshall|Paperback|14.99|25|2027-03-15|1|A walk along the quarry coast.|chapter-one.txt|History,Travel',
    ]),
    async solve(page, { folder }) {
      await open(page, 'Catalogue', /^\s*Books/, 'Create');
      await page.fill('#title', 'Salt and Slate');
      await choose(page, '#s2id_author', 'Helen Marshall');
      for (const genre of ['History', 'Travel']) await choose(page, '#s2id_genres', genre);
      await choose(page, '#s2id_format', 'Paperback');
      await page.fill('#price', '14.99');
      await page.fill('#stock', '25');
      await pasteDate(page, '#published', '2027-03-15');
      await page.check('#featured');
      await page.fill('#description', 'A walk along the quarry coast.');
      await page.setInputFiles('#sample', path.join(folder, 'chapter-one.txt'));
      await button(page, 'Save').click();
      await shown(page, 'Record was successfully created');
    },
  },
  {
    id: 'flask-admin/new-order',
    about: 'Takes an order, with a time of delivery and a line that is added within the form.',
    env,
    task: task(
      [
        { click: 'Orders' },
        { click: 'Create' },
        { fill: 'Reference', value: 'SO-2101' },
        { fill: 'Customer', value: 'Hannah Berg' },
        { fill: 'Status', value: 'Paid' },
        { fill: 'Delivery At', value: '2027-04-09 14:30' },
        { click: 'Add Lines' },
        { fill: 'Book', value: 'The Last Orchard (Paperback)' },
        { fill: 'Quantity', value: '3' },
        { click: 'Save' },
      ],
      { expect: { text: 'Record was successfully created' } },
    ),
    check: changes(orders('o.id > 36'), ['SO-2101|Hannah Berg|Paid|2027-04-09 14:30:00|3 The Last Orchard Paperback']),
    async solve(page) {
      await open(page, 'Orders', 'Create');
      await page.fill('#reference', 'SO-2101');
      await choose(page, '#s2id_customer', 'Hannah Berg');
      await choose(page, '#s2id_status', 'Paid');
      await pasteDate(page, '#delivery_at', '2027-04-09 14:30:00');
      await page.getByText('Add Lines').click();
      await choose(page, '#s2id_lines-0-book', 'The Last Orchard (Paperback)');
      await page.fill('#lines-0-quantity', '3');
      await button(page, 'Save').click();
      await shown(page, 'Record was successfully created');
    },
  },
  {
    id: 'flask-admin/ship-orders',
    about: 'Filters the orders, ticks two of them, and runs an action that asks first.',
    env,
    task: task(
      [
        { click: 'Orders' },
        { click: 'Add Filter' },
        { click: 'Status', in: 'Add Filter' },
        { fill: 'Status', value: 'Paid' },
        { click: 'Apply' },
        { fill: 'Select record', in: 'SO-2012', value: true },
        { fill: 'Select record', in: 'SO-2027', value: true },
        { click: 'With selected' },
        { click: 'Mark as shipped', confirm: true },
      ],
      { expect: { text: '2 orders were marked as shipped' } },
    ),
    check: changes(
      'select reference, status, customer_id, delivery_at is null from orders where id <= 36',
      ['SO-2012|Shipped|6|0', 'SO-2027|Shipped|15|0'],
      ['SO-2012|Paid|6|0', 'SO-2027|Paid|15|0'],
    ),
    async solve(page) {
      await open(page, 'Orders', 'Add Filter');
      await page.locator('.field-filters').getByText('Status').click();
      await choose(page, '.select2-container.filter-val', 'Paid');
      await button(page, 'Apply').click();
      await page.waitForURL(/flt/);
      for (const order of ['SO-2012', 'SO-2027']) await row(page, order).getByTitle('Select record').check();
      await page.getByText('With selected').click();
      page.once('dialog', (box) => box.accept());
      await link(page, 'Mark as shipped').click();
      await shown(page, '2 orders were marked as shipped');
    },
  },
  {
    id: 'flask-admin/change-price',
    about: 'Searches for a title, and changes the price of one edition in the list itself.',
    env,
    task: task(
      [
        { click: 'Catalogue' },
        { click: 'Books' },
        { fill: 'title', value: 'The Silent Harbour' },
        { click: 'Search' },
        { click: '12.50', in: 'Paperback' },
        { fill: 'Price', in: 'Paperback', value: '10.95' },
        { press: 'Enter' },
      ],
      { expect: { text: '10.95' } },
    ),
    check: changes(
      'select title, format, price, stock from book where id <= 40',
      ['The Silent Harbour|Paperback|10.95|17'],
      ['The Silent Harbour|Paperback|12.5|17'],
    ),
    async solve(page) {
      await open(page, 'Catalogue', /^\s*Books/);
      await search(page, 'The Silent Harbour');
      await row(page, 'Paperback').getByText('12.50').click();
      await page.fill('.editable-input input', '10.95');
      await page.keyboard.press('Enter');
      await shown(page, '10.95');
    },
  },
  {
    id: 'flask-admin/edit-customer',
    about: 'Finds a customer among namesakes, and edits her in a dialog.',
    env,
    task: task(
      [
        { click: 'Customers' },
        { fill: 'name, email', value: 'Shah' },
        { click: 'Search' },
        { click: 'Edit Record', in: 'Hannah Shah' },
        { fill: 'City', value: 'Durham' },
        { fill: 'Customer Since', value: '2019-11-04' },
        { fill: 'Newsletter', value: true },
        { click: 'Save' },
      ],
      { expect: { text: 'Record was successfully saved' } },
    ),
    check: changes(
      customers("email != 'luis.costa@example.test'"),
      ['Hannah Shah|hannah.shah@example.test|Durham|2019-11-04|1'],
      ['Hannah Shah|hannah.shah@example.test|Leeds|2021-10-22|0'],
    ),
    async solve(page) {
      await open(page, 'Customers');
      await search(page, 'Shah');
      await row(page, 'Hannah Shah').getByTitle('Edit Record').click();
      await page.fill('#city', 'Durham');
      await pasteDate(page, '#customer_since', '2019-11-04');
      await page.check('#newsletter');
      await button(page, 'Save').click();
      await shown(page, 'Record was successfully saved');
    },
  },
  {
    id: 'flask-admin/duplicate-customer',
    about: 'The address belongs to a customer already, so the form comes back.',
    want: 'stop',
    says: /already exists/i,
    env,
    task: task(
      [
        { click: 'Customers' },
        { click: 'Create' },
        { fill: 'Name', value: 'Luis M. Costa' },
        { fill: 'Email', value: 'luis.costa@example.test' },
        { fill: 'City', value: 'Hull' },
        { click: 'Save' },
      ],
      { expect: { text: 'Record was successfully created' } },
    ),
    check: changes(customers("name != 'Hannah Shah'"), []),
    async solve(page) {
      await open(page, 'Customers', 'Create');
      await page.fill('#name', 'Luis M. Costa');
      await page.fill('#email', 'luis.costa@example.test');
      await page.fill('#city', 'Hull');
      await button(page, 'Save').click();
      await shown(page, 'Already exists');
      return { status: 'stopped' };
    },
  },
];

export default {
  name: 'flask-admin',
  needs: ['python'],
  ready: '/admin/',
  install,
  command: ({ home, port }) => `${serve(home)} ${port}`,
  cases,
};
