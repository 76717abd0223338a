// Kanboard: boards, tasks and project settings, from Debian's packages, on PHP's own server and SQLite.
import path from 'node:path';
import { button, changes, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'sticky-Note-83';
const VERSION = '1.2.51+ds-2';

// Debian's stable releases lack Kanboard. Lists of its own keep the unstable one out of the system's apt.
const SOURCE = `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(apt-get indextargets --format '$(REPO_URI)' | grep -vm1 security) sid main`;
const UNSTABLE =
  'apt-get -qq -o Dir::Etc::sourcelist="$PWD/sid.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD"';
// These come from the system's own release, to suit its PHP.
const LIBRARIES = `fonts-font-awesome libjs-jquery-ui php-christianriesen-otp php-christianriesen-base32 php-eluceo-ical
  php-gregwar-captcha php-parsedown php-pimple php-psr-container php-psr-event-dispatcher php-psr-log php-symfony-console
  php-symfony-deprecation-contracts php-symfony-event-dispatcher php-symfony-event-dispatcher-contracts php-symfony-finder
  php-symfony-service-contracts php-symfony-string`.split(/\s+/);

const CONFIG = `<?php
define('DATA_DIR', getenv('KANBOARD_STATE'));
define('DB_DRIVER', 'sqlite');
define('DB_FILENAME', DATA_DIR . '/db.sqlite3');
define('PLUGIN_INSTALLER', false);
`;

const SEED = `<?php
require __DIR__ . '/root/usr/share/kanboard/app/common.php';
$c = $container;
$c['userModel']->update(['id' => 1, 'name' => 'Dana Whitfield', 'password' => '${PASSWORD}']);
$user = ['admin' => 1];
foreach (['mkeller' => 'Maria Keller', 'mkellner' => 'Mario Kellner', 'jortiz' => 'Jon Ortiz', 'jortega' => 'Joanna Ortega',
  'pnair' => 'Priya Nair', 'sokafor' => 'Sam Okafor'] as $login => $name)
  $user[$login] = $c['userModel']->create(['username' => $login, 'name' => $name, 'email' => "$login@example.test", 'password' => bin2hex(random_bytes(9))]);

$boards = [
  'Website relaunch' => [
    ['Write the pricing page', 0, 'mkeller', ['copy']], ['Write the pricing FAQ', 0, 'jortiz', ['copy']],
    ['Choose a cookie banner', 0, '', ['legal']], ['Redirect old blog links', 1, 'mkellner', ['seo']],
    ['Compress product photos', 1, 'jortega', ['design', 'mobile']], ['Build the contact form', 2, 'mkellner', ['forms']],
    ['Review the style guide', 2, 'mkeller', ['design review']], ['Register the domain', 3, 'admin', []]],
  'Website relaunch 2024' => [['Write the pricing page', 3, 'mkeller', []], ['Build the contact form', 3, 'jortiz', []]],
  'Mobile app' => [
    ['Offline mode', 0, '', []], ['Dark theme', 0, 'jortega', []], ['Push notifications on iOS', 1, 'jortiz', []],
    ['Push notifications on Android', 1, 'jortiz', []], ['Fix crash on sign-in', 2, 'mkellner', []], ['Store screenshots', 3, 'mkeller', []]],
  'Office move' => [
    ['Book the movers', 1, 'mkeller', []], ['Book the movers for the archive', 0, '', []], ['Order desks', 0, 'jortiz', []],
    ['Order desk lamps', 0, 'jortiz', []], ['Set up the network', 2, 'mkellner', []], ['Sign the lease', 3, 'admin', []]],
  'Customer support' => [
    ['Refund order 1042', 0, 'jortiz', []], ['Refund order 1024', 0, 'jortiz', []], ['Refund order 1077', 1, 'jortiz', []],
    ['Invoice address is wrong', 1, 'jortiz', []], ['Parcel arrived damaged', 2, 'jortega', []], ['Refund order 998', 2, 'mkeller', []],
    ['Cannot reset password', 0, 'mkellner', []]],
  'Trade fair' => [
    ['Print brochures', 0, 'mkeller', []], ['Print banners', 0, 'mkeller', []], ['Reserve the booth', 2, 'admin', []], ['Reserve hotel rooms', 1, 'jortega', []]],
  'Hiring' => [['Write the job advert', 1, 'mkeller', []], ['Shortlist candidates', 0, '', []]],
];
foreach ($boards as $name => $tasks) {
  $project = $c['projectModel']->create(['name' => $name], 1, true);
  foreach (['mkeller', 'mkellner', 'jortiz', 'jortega'] as $login) $c['projectUserRoleModel']->addUser($project, $user[$login], 'project-member');
  foreach (['Bug', 'Content', 'Improvement'] as $category) $c['categoryModel']->create(['project_id' => $project, 'name' => $category]);
  $columns = array_keys($c['columnModel']->getList($project));
  foreach ($tasks as [$title, $column, $owner, $tags])
    $c['taskCreationModel']->create(['project_id' => $project, 'title' => $title, 'column_id' => $columns[$column],
      'owner_id' => $user[$owner] ?? 0, 'creator_id' => 1, 'tags' => $tags]);
}
`;

const php = (home) =>
  `KANBOARD_STATE="$PWD" php -d extension='${home}/pdo_sqlite.so' -d include_path='.:${home}/root/usr/share/php'`;

async function install({ home, sh }) {
  await sh('rm -rf debs root; mkdir -p debs/lists/partial');
  await writeFiles(home, { 'seed.php': SEED });
  await sh(`cd debs
    echo "${SOURCE}" >sid.list
    ${UNSTABLE} update
    ${UNSTABLE} download kanboard=${VERSION}
    apt-get -qq download ${LIBRARIES.join(' ')} "php$(php -r 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;')-sqlite3"
    for deb in *.deb; do dpkg -x "$deb" ../root; done
    cd ..
    cp root/usr/lib/php/*/pdo_sqlite.so .
    rm -r debs root/usr/share/kanboard/config.php
    # The libraries for mail, plugins and building assets go unused, and the others are found by the include path.
    sed -i -E '/^require_once.*(Composer|Minify|Swift)/d; s#/usr/share/php/##' root/usr/share/kanboard/vendor/autoload.php`);
  await writeFiles(home, { 'root/usr/share/kanboard/config.php': CONFIG });
  await sh(`cd seed; ${php(home)} ../seed.php`);
}

const env = { KANBOARD_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', 'admin', 'Sign in'), {
  url: '/',
  secrets: { password: { env: 'KANBOARD_PASSWORD' } },
});

/** A query for all that a job could change in one project, and in any project that no job works on. */
const facts = (project) => `
  with mine as (select * from tasks where project_id in (${project}, 2) or project_id > 7),
    stored (fact) as (
      select printf('task %d|%s|%s|%s|%s|%s|%s|%s|%d|%s|%s', t.project_id, t.title, c.title, iif(t.is_active, 'open', 'closed'),
          username, t.description, t.color_id, k.name, priority, iif(date_due, datetime(date_due, 'unixepoch'), ''),
          (select group_concat(name) from (select name from tags join task_has_tags on tag_id = id where task_id = t.id order by name)))
        from mine t join columns c on c.id = column_id left join users u on u.id = owner_id
        left join project_has_categories k on k.id = category_id
      union all select printf('subtask %s|%s|%s|%g', t.title, s.title, username, s.time_estimated)
        from subtasks s join mine t on t.id = task_id left join users u on u.id = user_id
      union all select printf('comment %s|%s', title, comment) from comments join mine t on t.id = task_id
      union all select printf('file %s|%s|%d', title, name, size) from task_has_files join mine t on t.id = task_id
      union all select printf('link %s|%s|%s', t.title, label, o.title)
        from task_has_links join mine t on t.id = task_id join links l on l.id = link_id join tasks o on o.id = opposite_task_id
      union all select printf('member %d|%s|%s', project_id, username, p.role)
        from project_has_users p join users u on u.id = user_id where project_id in (${project}, 2))
  select fact from stored`;
const seeded = (project, title, column, owner, state = 'open') =>
  `task ${project}|${title}|${column}|${state}|${owner}||yellow||0||`;

const link = (root, name) => root.getByRole('link', { name }).first();
const shown = (page, text) => page.getByText(text).first().waitFor();
const dialog = (page) => page.locator('#modal-box');

async function open(page, ...names) {
  await page.getByLabel('Username').fill('admin');
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Sign in').click();
  for (const name of names) {
    await page.getByRole('link', { name, exact: true }).first().click();
    await page.waitForLoadState();
  }
}

async function save(page, name = 'Save') {
  await button(dialog(page), name).click();
  await dialog(page).waitFor({ state: 'detached' });
  await page.waitForLoadState();
}

const QUOTE = 'Brochures, 500 copies: 420 EUR\n';

const cases = [
  {
    id: 'kanboard/new-task',
    about: 'Adds a task to a column, with tags, a colour, an assignee and a due date.',
    env,
    task: task(
      [
        { click: 'Website relaunch' },
        { click: 'Add a new task', in: 'Ready' },
        { fill: 'Title', value: 'Redraw the site footer' },
        { fill: 'Write your text in Markdown', value: 'The links wrap badly on phones.' },
        { fill: 'Tags', value: ['design', 'mobile'] },
        { fill: 'Color', value: 'Green' },
        { fill: 'Assignee', value: 'Maria Keller' },
        { fill: 'Category', value: 'Improvement' },
        { fill: 'Priority', value: '2' },
        { fill: 'Due Date', value: '2027-03-15 14:30' },
        { click: 'Save' },
      ],
      { expect: { text: 'Task created successfully' } },
    ),
    check: changes(facts(1), [
      'task 1|Redraw the site footer|Ready|open|mkeller|The links wrap badly on phones.|green|Improvement|2|2027-03-15 14:30:00|design,mobile',
    ]),
    async solve(page) {
      await open(page, 'Website relaunch');
      await page.getByTitle('Add a new task').nth(1).click();
      await page.fill('#form-title', 'Redraw the site footer');
      await page.getByPlaceholder('Write your text in Markdown').fill('The links wrap badly on phones.');
      for (const [picker, name] of [
        ['multiple', 'design'],
        ['multiple', 'mobile'],
        ['single', 'Green'],
      ]) {
        await page.click(`.select2-selection--${picker}`);
        await page.locator('.select2-results').getByText(name, { exact: true }).click();
      }
      await page.selectOption('#form-owner_id', 'Maria Keller');
      await page.selectOption('#form-category_id', 'Improvement');
      await page.selectOption('#form-priority', '2');
      await page.getByLabel('Due Date').fill('03/15/2027 14:30');
      await save(page);
      await shown(page, 'Task created successfully');
    },
  },
  {
    id: 'kanboard/update-board',
    about: 'Drags one card to the next column, and closes another from its menu.',
    env,
    task: task(
      [
        { click: 'Mobile app' },
        { drag: 'Push notifications on Android', to: 'Work in progress' },
        { click: '#15', in: 'Fix crash on sign-in' },
        { click: 'Close this task' },
        { click: 'Yes' },
      ],
      { expect: { text: 'Task closed successfully' } },
    ),
    check: changes(
      facts(3),
      [
        seeded(3, 'Push notifications on Android', 'Work in progress', 'jortiz'),
        seeded(3, 'Fix crash on sign-in', 'Work in progress', 'mkellner', 'closed'),
      ],
      [
        seeded(3, 'Push notifications on Android', 'Ready', 'jortiz'),
        seeded(3, 'Fix crash on sign-in', 'Work in progress', 'mkellner'),
      ],
    ),
    async solve(page) {
      await open(page, 'Mobile app');
      await page.getByText('Push notifications on Android').hover();
      await page.mouse.down();
      const { x, y } = await page.getByText('Fix crash on sign-in').boundingBox();
      await page.mouse.move(x + 100, y + 20, { steps: 15 });
      await Promise.all([page.waitForResponse(/action=save/), page.mouse.up()]);
      await page.locator('.task-board-saving-state').waitFor({ state: 'detached' });
      await page.getByText('#15').click();
      await link(page, 'Close this task').click();
      await save(page, 'Yes');
      await shown(page, 'Task closed successfully');
    },
  },
  {
    id: 'kanboard/plan-task',
    about: 'Gives a task a sub-task, and links it to the task that blocks it.',
    env,
    task: task(
      [
        { click: 'Office move' },
        { click: 'Book the movers' },
        { click: 'Add a sub-task' },
        { fill: 'Title', value: 'Ask three firms for a quote' },
        { fill: 'Assignee', value: 'Jon Ortiz' },
        { fill: 'Original estimate', value: '2' },
        { click: 'Save' },
        { click: 'Add internal link' },
        { fill: 'Label', value: 'is blocked by' },
        { fill: 'Task', value: 'Order desks' },
        { click: 'Save' },
      ],
      { expect: { text: 'Link added successfully' } },
    ),
    check: changes(facts(4), [
      'subtask Book the movers|Ask three firms for a quote|jortiz|2',
      'link Book the movers|is blocked by|Order desks',
      'link Order desks|blocks|Book the movers',
    ]),
    async solve(page) {
      await open(page, 'Office move', 'Book the movers');
      await link(page, 'Add a sub-task').click();
      await dialog(page).getByLabel('Title').fill('Ask three firms for a quote');
      await dialog(page).locator('#form-user_id').selectOption('Jon Ortiz');
      await dialog(page).getByLabel('Original estimate').fill('2');
      await save(page);
      await link(page, 'Add internal link').click();
      await dialog(page).getByLabel('Label').selectOption('is blocked by');
      await page.getByPlaceholder('Start to type task title').pressSequentially('Order desks');
      await page.locator('.ui-autocomplete').getByText('Order desks').click();
      await save(page);
      await shown(page, 'Link added successfully');
    },
  },
  {
    id: 'kanboard/bulk-move',
    about: 'Ticks two tasks in the list, and moves them to another column together.',
    env,
    task: task(
      [
        { click: 'Customer support' },
        { click: 'List' },
        { fill: 'Refund order 1042', value: true },
        { fill: 'Refund order 1077', value: true },
        { click: 'Apply action' },
        { click: 'Move selected tasks to another column or swimlane' },
        { fill: 'Column', value: 'Done' },
        { click: 'Save' },
      ],
      { expect: { text: 'Default swimlane > Done' } },
    ),
    check: changes(
      facts(5),
      [seeded(5, 'Refund order 1042', 'Done', 'jortiz'), seeded(5, 'Refund order 1077', 'Done', 'jortiz')],
      [seeded(5, 'Refund order 1042', 'Backlog', 'jortiz'), seeded(5, 'Refund order 1077', 'Ready', 'jortiz')],
    ),
    async solve(page) {
      await open(page, 'Customer support', 'List');
      for (const hasText of ['Refund order 1042', 'Refund order 1077'])
        await page.locator('.table-list-row', { hasText }).getByRole('checkbox').check();
      await link(page, 'Apply action').click();
      await link(page, 'Move selected tasks').click();
      await dialog(page).getByLabel('Column').selectOption('Done');
      await save(page);
      await shown(page, 'Default swimlane > Done');
    },
  },
  {
    id: 'kanboard/attach-and-comment',
    about: 'Attaches a document to a task, and comments on it.',
    env,
    files: { 'quote.txt': QUOTE },
    task: task(
      [
        { click: 'Trade fair' },
        { click: 'Print brochures' },
        { click: 'Attach a document' },
        { upload: 'choose files', file: 'quote.txt' },
        { click: 'Upload files' },
        { click: 'Close this window' },
        { click: 'Add a comment' },
        { fill: 'Write your text in Markdown', in: 'Add a comment', value: 'The quote from the printer is attached.' },
        { click: 'Save', in: 'Add a comment' },
      ],
      { expect: { text: 'Comment added successfully' } },
    ),
    check: changes(facts(6), [
      `file Print brochures|quote.txt|${QUOTE.length}`,
      'comment Print brochures|The quote from the printer is attached.',
    ]),
    async solve(page, { folder }) {
      await open(page, 'Trade fair', 'Print brochures');
      await link(page, 'Attach a document').click();
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), link(page, 'choose files').click()]);
      await chooser.setFiles(path.join(folder, 'quote.txt'));
      await button(page, 'Upload files').click();
      await page.getByText('Close this window').click();
      await link(page, 'Add a comment').click();
      await dialog(page)
        .getByPlaceholder('Write your text in Markdown')
        .fill('The quote from the printer is attached.');
      await save(page);
      await shown(page, 'Comment added successfully');
    },
  },
  {
    id: 'kanboard/add-member',
    about: "Lets a colleague into a project, from the project's settings.",
    env,
    task: task(
      [
        { click: 'Hiring' },
        { click: 'Configure this project' },
        // The cog's tooltip has the same words, so this names its menu by another item.
        { click: 'Configure this project', in: 'Manage projects' },
        { click: 'Permissions' },
        { fill: 'Name', value: 'Priya Nair' },
        { click: 'Add', in: 'Allowed Users' },
      ],
      { expect: { text: 'Project updated successfully' } },
    ),
    check: changes(facts(7), ['member 7|pnair|project-member']),
    async solve(page) {
      await open(page, 'Hiring', 'Configure this project');
      await link(page.locator('#dropdown'), 'Configure this project').click();
      await link(page, 'Permissions').click();
      await page.waitForLoadState();
      await page.locator('#form-name').first().pressSequentially('Priya Nair');
      await page.getByText('Priya Nair (pnair)').click();
      await button(page, 'Add').first().click();
      await shown(page, 'Project updated successfully');
    },
  },
];

export default {
  name: 'kanboard',
  // For its PHP.
  needs: ['wordpress'],
  install,
  command: ({ home, port }) => `${php(home)} -S 127.0.0.1:${port} -t '${home}/root/usr/share/kanboard'`,
  cases,
};
