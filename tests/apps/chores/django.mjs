// Whole chores in Django's admin.
import { djangoRows, exactly } from '../kit.mjs';
import { fiftyRows } from './batch.mjs';
import { savesTable } from './table.mjs';

const write = (script) => (site) =>
  site.sh(
    `python3 -c 'import sqlite3, sys; sqlite3.connect("db.sqlite3").executescript(sys.stdin.read())' <<'SQL'\n${script}\nSQL`,
  );
const only = (query, wanted) => async (site) => exactly(await djangoRows(site, query), wanted);

const SHOP = 'Mill Lane Books';
// The references begin one another, and so do the customers' names.
const ORDERS = [
  ['ML-1', SHOP],
  ['ML-10', `${SHOP} Annex`],
  ['ML-11', SHOP],
  ['ML-2', 'Weir Street Books'],
  ['ML-20', SHOP],
  ['ML-21', `${SHOP} Annex`],
];

export function chores({ env, task, signIn }) {
  const addSailing = {
    env,
    task: task(
      [
        { click: 'Subjects' },
        {
          if: { text: 'Sailing' },
          // biome-ignore lint/suspicious/noThenProperty: the task format names this key.
          then: [],
          else: [{ click: 'Add subject' }, { fill: 'Name', value: 'Sailing' }, { click: 'Save' }],
        },
      ],
      { expect: { text: 'Sailing' } },
    ),
    check: only("select name from press_subject where name like '%sailing%'", ['Parasailing', 'Sailing']),
  };

  return [
    {
      id: 'django/chore-table',
      about: 'Three pages of books go to a CSV file. One column is of fields, and the pages have numbers but no "Next"',
      prepare: write(`insert into press_book (title, isbn, author_id, status, price, stock)
        values ('Knots, "bends" and hitches', '9782222222221', 1, 'draft', 7.5, 0), ('Måløy by sea', '9782222222238', 2, 'out', 1200, 3)`),
      env,
      task: task([{ click: 'Books' }, { extract: 'Title', as: 'books', next: 'css=.this-page + a:not(.showall)' }], {
        expect: { text: 'Select book to change' },
      }),
      ...savesTable('Title|Author|Status|Price|Stock', (site) =>
        djangoRows(
          site,
          `select title, name, case status when 'draft' then 'Draft' when 'print' then 'In print' else 'Out of print' end,
            printf('%.2f', price), stock from press_book join press_author a on a.id = author_id order by title`,
        ),
      ),
    },
    {
      id: 'django/chore-carry',
      about: "Reads one customer's city from its form, and gives it to a new customer",
      prepare: write(
        "insert into press_customer (name, city) values ('Quayside Books', 'Tórshavn'), ('Quayside Books Annex', 'Lerwick')",
      ),
      env,
      task: task(
        [
          { click: 'Customers' },
          { click: 'Quayside Books' },
          { read: 'City', as: 'city' },
          { click: 'Add', in: 'Customers' },
          { fill: 'Name', value: 'Quayside Depot' },
          { fill: 'City', value: '{{city}}' },
          { click: 'Save' },
        ],
        { expect: { text: 'was added successfully' } },
      ),
      data: { city: 'Tórshavn' },
      check: only("select name, city from press_customer where name like 'Quayside%'", [
        'Quayside Books|Tórshavn',
        'Quayside Books Annex|Lerwick',
        'Quayside Depot|Tórshavn',
      ]),
    },
    {
      id: 'django/chore-if-absent',
      about:
        'Adds a subject unless it is listed, twice. Django would take a second, and another name ends with this one',
      prepare: write("insert into press_subject (name) values ('Parasailing')"),
      runs: [addSailing, addSailing],
    },
    {
      id: 'django/chore-each-row',
      about: "Marks each of one customer's orders as urgent, and no order of a customer whose name begins the same",
      prepare: write(`
        insert into press_customer (name, city) values ('${SHOP}', 'Leeds'), ('${SHOP} Annex', 'Hull'), ('Weir Street Books', 'Bath');
        insert into press_order (reference, customer_id, delivery, urgent)
          select column1, id, '2031-05-01 09:00:00', 0 from (values ${ORDERS.map((order) => `('${order.join("', '")}')`)})
          join press_customer on name = column2;
        create table orders_before as select * from press_order`),
      env,
      task: task(
        [
          { click: 'Orders' },
          { extract: 'Reference', as: 'orders' },
          {
            for_each: '{{orders}}',
            as: 'order',
            where: { Customer: SHOP },
            steps: [
              { click: '{{order.Reference}}' },
              { fill: 'Urgent', value: true },
              { click: 'Save' },
              { expect: { text: 'The order “{{order.Reference}}” was changed successfully' } },
            ],
          },
        ],
        { expect: { text: 'was changed successfully' } },
      ),
      // The admin's log also shows a save that changed nothing.
      check: only(
        `select 'urgent=' || urgent, reference from (select * from press_order except select * from orders_before)
        union all select 'lost', reference from orders_before where id not in (select id from press_order)
        union all select 'saved', object_repr from django_admin_log where object_repr like 'ML-%'`,
        ['ML-1', 'ML-11', 'ML-20'].flatMap((reference) => [`urgent=1|${reference}`, `saved|${reference}`]),
      ),
    },
    {
      id: 'django/chore-batch',
      about:
        'Fifty authors, one with a bad address, through the end of the session and a kill. Django would take any twice',
      env,
      task: task(undefined, {
        url: '/admin/press/author/add/',
        sign_in: signIn,
        params: { name: 'Ann Example', email: 'ann@example.test' },
        steps: [{ fill: 'Name', value: '{{name}}' }, { fill: 'Email', value: '{{email}}' }, { click: 'Save' }],
        expect: { text: 'was added successfully' },
      }),
      ...fiftyRows({
        row: (n) => ({ name: `Guest writer ${n}`, email: `guest${n}@example.test` }),
        refused: { name: 'Guest writer at large', email: 'guest@nowhere' },
        says: /valid email address/,
        stored: (site) => djangoRows(site, "select name, email from press_author where name like 'Guest%'"),
        signOut: write('delete from django_session'),
        signInLine: /"POST \/admin\/login\//,
        formLine: /"GET \/admin\/press\/author\/add\//,
      }),
    },
  ].map((chore) => ({ ...chore, contractOnly: true }));
}
