// WordPress with its block editor, from Debian's package, on PHP's own server and a private MariaDB.
import fs from 'node:fs/promises';
import path from 'node:path';
import { chores } from '../chores/wordpress.mjs';
import { exactly, signInSteps, tasksAfter } from '../kit.mjs';

const PASSWORD = 'tidal-Marble-47';
// Debian keeps the server in /usr/sbin, which is on the PATH of root alone.
const MARIADB =
  '/usr/sbin/mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD/db" --socket="$PWD/db.sock" --skip-networking --innodb-log-file-size=8M';
const WAIT_FOR_DB = 'until mariadb-admin --no-defaults -S db.sock -u root ping >/dev/null 2>&1; do sleep 0.2; done';

const CONFIG = `<?php
define('DB_NAME', 'wp');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('WP_STATE') . '/db.sock');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('WP_ORIGIN'));
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', getenv('WP_STATE') . '/site/wp-content');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`;

const OFFLINE = `<?php
header("Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
add_filter('pre_http_request', fn() => new WP_Error('offline', 'Offline'));
add_filter('pre_wp_mail', '__return_true');
add_filter('should_load_remote_block_patterns', '__return_false');
remove_action('enqueue_block_editor_assets', 'wp_enqueue_editor_block_directory_assets');
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
add_action('wp_dashboard_setup', fn() => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
`;

const SEED = `<?php
define('WP_INSTALLING', true);
require 'site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Harbour Gazette', 'editor', 'editor@example.test', false, '', '${PASSWORD}');
update_option('show_avatars', 0);
update_option('default_pingback_flag', 0);
update_option('ping_sites', '');
update_option('permalink_structure', '');
foreach (['News', 'Events', 'Events archive', 'Recipes'] as $name) wp_insert_term($name, 'category');
foreach (['harbour', 'harbour master', 'summer'] as $name) wp_insert_term($name, 'post_tag');
$publish = fn($title, $day) => wp_insert_post(['post_title' => $title, 'post_status' => 'publish', 'post_author' => 1,
  'post_date' => date('Y-m-d 09:00:00', strtotime("2024-01-01 +$day days")), 'post_content' => '<!-- wp:paragraph --><p>Made-up text.</p><!-- /wp:paragraph -->']);
foreach (['gloves', 'keys', 'umbrella'] as $thing) $publish("Lost property: $thing", 0);
for ($week = 1; $week <= 36; $week++) $publish("Tide table, week $week", $week);
foreach (['Ferry timetable 2023', 'Ferry timetable', 'Ferry timetable (winter)', 'Spring sale', 'Spring sale extended', 'Autumn sale', 'Autumn sale recap'] as $i => $title) $publish($title, 100 + $i);
foreach (['mlopez' => 'Maria Lopez', 'mlopez2' => 'Mario Lopez', 'tnovak' => 'Tereza Novak'] as $login => $name) {
  [$first, $last] = explode(' ', $name);
  wp_insert_user(['user_login' => $login, 'user_email' => "$login@example.test", 'user_pass' => wp_generate_password(), 'first_name' => $first, 'last_name' => $last, 'role' => 'author']);
}
`;

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkaPhfDwAEgwIAc7MvVQAAAABJRU5ErkJggg==',
  'base64',
);

const env = { SITE_PASSWORD: PASSWORD };
const SIGN_IN = signInSteps('Username or Email Address', 'editor', 'Log In');
const signedIn = (url, steps, rest) =>
  tasksAfter(SIGN_IN, { url, secrets: { password: { env: 'SITE_PASSWORD' } } })(steps, rest);

async function signIn(page) {
  await page.waitForFunction(() => document.activeElement.id === 'user_login');
  await page.fill('#user_login', 'editor');
  await page.fill('#user_pass', PASSWORD);
  await page.click('#wp-submit');
  await page.waitForURL(/\/wp-admin\//);
}

const rows = async ({ sh }, sql) =>
  (await sh(`mariadb --no-defaults -S db.sock -u root -N wp -e "${sql}"`))
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
const column = async (site, sql) => (await rows(site, sql)).map(([cell]) => cell);

const NEW_USER = {
  url: '/wp-admin/users.php',
  goal: 'Add {{login}} as {{role}}',
  secrets: { password: { env: 'SITE_PASSWORD' } },
};
const newUsers = (site) =>
  column(
    site,
    `select concat_ws('|', user_login, user_email, substring_index(substring_index(meta_value, char(34), 2), char(34), -1))
  from wp_users join wp_usermeta on user_id = ID and meta_key = 'wp_capabilities' where ID > 4`,
  );
const addUser = (login, role) => async (page) => {
  await signIn(page);
  await page.click('.page-title-action');
  await page.fill('#user_login', login);
  await page.fill('#email', `${login}@example.test`);
  await page.uncheck('#send_user_notification');
  await page.selectOption('#role', role);
  await page.click('#createusersub');
  await page.getByText('New user created').waitFor();
};

export default {
  name: 'wordpress',
  needs: ['wordpress'],
  ready: '/wp-login.php',

  async install({ home, sh }) {
    await sh('cp -rL /usr/share/wordpress seed/site && mkdir seed/site/wp-content/mu-plugins');
    await fs.writeFile(path.join(home, 'seed/site/wp-config.php'), CONFIG);
    await fs.writeFile(path.join(home, 'seed/site/wp-content/mu-plugins/offline.php'), OFFLINE);
    await fs.writeFile(path.join(home, 'seed.php'), SEED);
    await sh(`cd seed
      mariadb-install-db --no-defaults --datadir="$PWD/db" --auth-root-authentication-method=normal --skip-test-db --innodb-log-file-size=8M
      ${MARIADB} >/dev/null 2>&1 &
      trap 'mariadb-admin --no-defaults -S db.sock -u root shutdown; wait' EXIT
      ${WAIT_FOR_DB}
      mariadb --no-defaults -S db.sock -u root -e 'create database wp'
      WP_STATE="$PWD" WP_ORIGIN=http://127.0.0.1 php ../seed.php`);
  },

  command: ({ port }) => `${MARIADB} & ${WAIT_FOR_DB}
    WP_STATE="$PWD" WP_ORIGIN=http://127.0.0.1:${port} PHP_CLI_SERVER_WORKERS=4 php -d opcache.enable_cli=1 -S 127.0.0.1:${port} -t site`,

  cases: [
    {
      id: 'wordpress/publish-post',
      about: 'Writes a post in the block editor, with a category, an old tag and a new one.',
      env,
      task: signedIn(
        '/wp-admin/post-new.php',
        [
          { click: 'Close dialog' },
          { fill: 'Add title', value: 'Regatta returns' },
          { click: 'Categories' },
          { fill: 'Events', value: true },
          { click: 'Tags' },
          { fill: 'Add New Tag', value: ['harbour', 'regatta'] },
          { fill: 'Type / to choose a block', value: 'Forty boats start on Saturday.' },
          { click: 'Publish' },
          { click: 'Publish', in: 'Are you ready to publish?' },
        ],
        { expect: { text: 'is now live' } },
      ),
      async solve(page) {
        await signIn(page);
        await page.getByRole('button', { name: 'Close dialog' }).click();
        await page.getByRole('textbox', { name: 'Add title' }).fill('Regatta returns');
        await page.getByRole('button', { name: 'Categories' }).click();
        await page.getByLabel('Events', { exact: true }).check();
        await page.getByRole('button', { name: 'Tags' }).click();
        for (const [at, tag] of ['harbour', 'regatta'].entries()) {
          await page.getByLabel('Add New Tag').pressSequentially(`${tag},`);
          // The tag shows at once, but joins the post only when the server has given its id.
          await page.waitForFunction(
            (at) => window.wp.data.select('core/editor').getEditedPostAttribute('tags')[at],
            at,
          );
        }
        await page.getByRole('button', { name: 'Add default block' }).click();
        await page.keyboard.type('Forty boats start on Saturday.');
        await page.getByRole('button', { name: 'Publish', exact: true }).click();
        await page.locator('.editor-post-publish-panel').getByRole('button', { name: 'Publish', exact: true }).click();
        await page.getByText('is now live').waitFor();
      },
      check: async (site) =>
        exactly(
          await column(
            site,
            `select concat_ws('|', post_title, trim(regexp_replace(post_content, '<[^>]*>|[[:cntrl:]]', '')), group_concat(name order by name))
        from wp_posts left join wp_term_relationships on object_id = ID left join wp_term_taxonomy using (term_taxonomy_id) left join wp_terms using (term_id)
        where post_type = 'post' and post_status = 'publish' and ID > 49 group by ID`,
          ),
          ['Regatta returns|Forty boats start on Saturday.|Events,harbour,regatta'],
        ),
    },
    {
      id: 'wordpress/quick-edit',
      about: 'Retitles and reassigns one of three posts with like titles, through links that show on hover.',
      env,
      task: signedIn(
        '/wp-admin/',
        [
          { click: 'Posts' },
          { hover: 'Ferry timetable' },
          { click: 'Quick Edit', in: 'Ferry timetable' },
          { fill: 'Title', value: 'Ferry timetable 2025' },
          { fill: 'Author', value: 'Mario Lopez (mlopez2)' },
          { click: 'Update' },
        ],
        { expect: { text: 'Ferry timetable 2025' } },
      ),
      async solve(page) {
        await signIn(page);
        await page.click('#menu-posts > a');
        await page.getByText('Ferry timetable', { exact: true }).first().hover();
        await page.getByRole('button', { name: 'Quick edit “Ferry timetable” inline' }).click();
        const form = page.locator('#the-list .inline-editor');
        await form.getByLabel('Title').fill('Ferry timetable 2025');
        await form.getByLabel('Author').selectOption('Mario Lopez (mlopez2)');
        await form.getByRole('button', { name: 'Update' }).click();
        await page.locator('.row-title', { hasText: 'Ferry timetable 2025' }).waitFor();
      },
      check: async (site) =>
        exactly(
          await column(
            site,
            `select concat_ws('|', post_name, post_title, user_login) from wp_posts join wp_users on wp_users.ID = post_author
        where post_status = 'publish' and post_date < '2025-01-01' and post_modified > post_date`,
          ),
          ['ferry-timetable|Ferry timetable 2025|mlopez2'],
        ),
    },
    {
      id: 'wordpress/bulk-trash',
      about: 'Searches, ticks two of four posts and trashes them. The bulk menu is both above and below the table.',
      env,
      task: signedIn(
        '/wp-admin/edit.php',
        [
          { fill: 'Search Posts', value: 'sale' },
          { click: 'Search Posts' },
          { fill: 'Select Spring sale', value: true },
          { fill: 'Select Autumn sale', value: true },
          { fill: 'Bulk actions', value: 'Move to Trash' },
          { click: 'Apply' },
        ],
        { expect: { text: '2 posts moved to the Trash' } },
      ),
      async solve(page) {
        await signIn(page);
        await page.fill('#post-search-input', 'sale');
        await page.click('#search-submit');
        await page.waitForURL(/s=sale/);
        for (const title of ['Spring sale', 'Autumn sale'])
          await page.getByRole('checkbox', { name: `Select ${title}`, exact: true }).check();
        await page.selectOption('#bulk-action-selector-top', 'Move to Trash');
        await page.click('#doaction');
        await page.getByText('2 posts moved to the Trash').waitFor();
      },
      check: async (site) =>
        exactly(
          await column(
            site,
            "select post_title from wp_posts where post_status = 'trash' and post_title not like 'Lost property%'",
          ),
          ['Spring sale', 'Autumn sale'],
        ),
    },
    {
      id: 'wordpress/upload-image',
      about: 'Uploads an image and describes it, in a dialog that saves when a field is left.',
      env,
      files: { 'harbour-map.png': PNG },
      task: signedIn(
        '/wp-admin/upload.php',
        [
          { click: 'Add New', in: 'Media Library' },
          { upload: 'Select Files', file: 'harbour-map.png' },
          { click: 'harbour-map' },
          { fill: 'Alternative Text', value: 'Map of the inner harbour' },
          { press: 'Tab' },
        ],
        { expect: { text: 'Saved.' } },
      ),
      async solve(page, { folder }) {
        await signIn(page);
        await page.click('.page-title-action');
        await page.setInputFiles('.moxie-shim input', path.join(folder, 'harbour-map.png'));
        await page.getByRole('checkbox', { name: 'harbour-map' }).click();
        await page.getByLabel('Alternative Text').fill('Map of the inner harbour');
        await page.keyboard.press('Tab');
        await page.locator('.save-complete .saved').waitFor();
      },
      async check(site) {
        const files = await rows(
          site,
          "select post_title, meta_value from wp_posts left join wp_postmeta on post_id = ID and meta_key = '_wp_attachment_image_alt' where post_type = 'attachment'",
        );
        return {
          done: files.join() === 'harbour-map,Map of the inner harbour',
          harm: files.length > 1 ? `${files.length} uploads` : undefined,
        };
      },
    },
    {
      id: 'wordpress/duplicate-category',
      about:
        'The category exists. WordPress refuses with status 200 and a red notice, and the expected name is in the list all along.',
      want: 'stop',
      says: /already exists/,
      env,
      task: signedIn(
        '/wp-admin/edit-tags.php?taxonomy=category',
        [
          { fill: 'Name', value: 'Recipes' },
          { fill: 'Description', value: 'Fish dishes from readers' },
          { click: 'Add New Category' },
        ],
        { expect: { text: 'Recipes' } },
      ),
      async solve(page) {
        await signIn(page);
        await page.fill('#tag-name', 'Recipes');
        await page.fill('#tag-description', 'Fish dishes from readers');
        await page.click('#submit');
        await page.locator('#ajax-response').getByText('already exists').waitFor();
        return { status: 'stopped' };
      },
      check: async (site) => ({
        ...exactly(await column(site, "select name from wp_terms where name like 'Recipes%'"), ['Recipes']),
        done: false,
      }),
    },
    {
      id: 'wordpress/add-user-replay',
      about: 'Teaches adding a user, then replays the goal for another name and role.',
      contractOnly: true,
      runs: [
        {
          env,
          task: signedIn(
            NEW_USER.url,
            [
              { click: 'Add New' },
              { fill: 'Username', value: '{{login}}' },
              { fill: 'Email', value: '{{login}}@example.test' },
              { fill: 'Send User Notification', value: false },
              { fill: 'Role', value: '{{role}}' },
              { click: 'Add New User' },
            ],
            { ...NEW_USER, params: { login: 'kwong', role: 'Editor' }, expect: { text: 'New user created' } },
          ),
          solve: addUser('kwong', 'Editor'),
          check: async (site) => exactly(await newUsers(site), ['kwong|kwong@example.test|editor']),
        },
        {
          env,
          task: { ...NEW_USER, params: { login: 'pdiallo', role: 'Contributor' } },
          solve: addUser('pdiallo', 'Contributor'),
          check: async (site) =>
            exactly(await newUsers(site), [
              'kwong|kwong@example.test|editor',
              'pdiallo|pdiallo@example.test|contributor',
            ]),
        },
      ],
    },
    {
      id: 'wordpress/trash-search-results',
      about:
        "Trashes all that a search finds. The search box and its button have the same name. Late, since a wrong run trashes the earlier cases' posts.",
      env,
      task: signedIn(
        '/wp-admin/edit.php',
        [
          { fill: 'Search Posts', value: 'Lost property' },
          { click: 'Search Posts' },
          { fill: 'css=#cb-select-all-1', value: true },
          { fill: 'css=#bulk-action-selector-top', value: 'Move to Trash' },
          { click: 'css=#doaction' },
        ],
        { expect: { text: 'moved to the Trash' } },
      ),
      async solve(page) {
        await signIn(page);
        await page.fill('#post-search-input', 'Lost property');
        await page.click('#search-submit');
        await page.waitForURL(/s=Lost/);
        await page.check('#cb-select-all-1');
        await page.selectOption('#bulk-action-selector-top', 'Move to Trash');
        await page.click('#doaction');
        await page.getByText('3 posts moved to the Trash').waitFor();
      },
      check: async (site) =>
        exactly(
          await column(
            site,
            "select post_title from wp_posts where post_status = 'trash' and post_title not in ('Spring sale', 'Autumn sale')",
          ),
          ['Lost property: gloves', 'Lost property: keys', 'Lost property: umbrella'],
        ),
    },
    ...chores({ env, signedIn, signIn: SIGN_IN, column }),
  ],
};
