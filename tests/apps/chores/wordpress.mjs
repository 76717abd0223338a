// Whole chores in WordPress.
import { exactly } from '../kit.mjs';
import { fiftyRows } from './batch.mjs';
import { savesTable } from './table.mjs';

const php = (script) => (site) =>
  site.sh(`WP_STATE="$PWD" WP_ORIGIN=${site.origin} php <<'PHP'\n<?php require 'site/wp-load.php';\n${script}\nPHP`);

const terms = (where) =>
  `select concat_ws('|', name, description) from wp_terms join wp_term_taxonomy using (term_id) where ${where}`;

// The titles begin one another, and so do the authors' names.
const PAGES = [
  ['Pier 1', 'Jon Berg'],
  ['Pier 10', 'Jon Bergman'],
  ['Pier 11', 'Jon Berg'],
  ['Pier 2', 'Iris Dahl'],
  ['Pier 20', 'Jon Berg'],
  ['Pier 21', 'Jon Bergman'],
];

export function chores({ env, signedIn, signIn, column }) {
  const only = (query, wanted) => async (site) => exactly(await column(site, query), wanted);

  const draftNotice = {
    env,
    task: signedIn(
      '/wp-admin/edit.php',
      [
        { fill: 'Search Posts', value: 'Dredging notice' },
        { click: 'Search Posts' },
        {
          if: { text: 'No posts found' },
          // biome-ignore lint/suspicious/noThenProperty: the task format names this key.
          then: [{ click: 'Dashboard' }, { fill: 'Title', value: 'Dredging notice' }, { click: 'Save Draft' }],
        },
      ],
      { expect: { text: 'Dredging notice' } },
    ),
    check: only("select post_title from wp_posts where post_type = 'post' and post_title like 'Dredging%'", [
      'Dredging notice',
    ]),
  };

  return [
    {
      id: 'wordpress/chore-table',
      about:
        'Three pages of tags go to a CSV file, without the links that hide under each name or the headings at the foot.',
      prepare: php(`for ($n = 1; $n <= 47; $n++)
        wp_insert_term(sprintf('Berth %02d', $n), 'post_tag', ['description' => "Quay $n, Måløy"]);`),
      env,
      task: signedIn(
        '/wp-admin/edit-tags.php?taxonomy=post_tag',
        [
          { fill: 'Search Tags', value: 'Berth' },
          { click: 'Search Tags' },
          { extract: 'Slug', as: 'tags', next: 'Next page' },
        ],
        { expect: { text: '47 items' } },
      ),
      ...savesTable('Name|Description|Slug|Count', (site) =>
        column(
          site,
          `select concat_ws('|', name, description, slug, count) from wp_terms join wp_term_taxonomy using (term_id)
          where name like 'Berth%' order by name`,
        ),
      ),
    },
    {
      id: 'wordpress/chore-carry',
      about: "Reads a user's address from the list, and puts it into a new category's description.",
      prepare: php(`foreach (['pilot' => 'bridge', 'pilot2' => 'launch'] as $login => $box)
        wp_create_user($login, wp_generate_password(), "$box@example.test");`),
      env,
      task: signedIn(
        '/wp-admin/users.php',
        [
          { read: 'Email', in: 'pilot', as: 'email' },
          { click: 'Posts' },
          { click: 'Categories' },
          { fill: 'Name', value: 'Pilotage' },
          { fill: 'Description', value: 'Write to {{email}}' },
          { click: 'Add New Category' },
        ],
        { expect: { text: 'Category added' } },
      ),
      data: { email: 'bridge@example.test' },
      check: only(terms("name like 'Pilot%'"), ['Pilotage|Write to bridge@example.test']),
    },
    {
      id: 'wordpress/chore-if-absent',
      about: 'Drafts a post unless a search finds it, twice. WordPress would take a second.',
      runs: [draftNotice, draftNotice],
    },
    {
      id: 'wordpress/chore-each-row',
      about:
        "Trashes each of one author's pages, from a list that closes up, and none of an author whose name begins the same.",
      prepare: php(`foreach (${JSON.stringify(PAGES)} as [$title, $name]) {
        $login = sanitize_title($name);
        $author = username_exists($login) ?: wp_insert_user(['user_login' => $login, 'user_pass' => wp_generate_password(), 'display_name' => $name, 'role' => 'editor']);
        wp_insert_post(['post_type' => 'page', 'post_title' => $title, 'post_status' => 'publish', 'post_author' => $author, 'post_date' => '2024-01-01 09:00:00']);
      }`),
      env,
      task: signedIn(
        '/wp-admin/edit.php?post_type=page',
        [
          { extract: 'Title', as: 'pages' },
          {
            for_each: '{{pages}}',
            as: 'page',
            where: { Author: 'Jon Berg' },
            steps: [
              { hover: '{{page.Title}}' },
              { click: 'Trash', in: '{{page.Title}}' },
              { expect: { text: '1 page moved to the Trash' } },
            ],
          },
        ],
        { expect: { text: '1 page moved to the Trash' } },
      ),
      check: only(
        `select concat_ws('|', post_title, post_status) from wp_posts
        where post_type = 'page' and (post_status = 'trash' or post_modified > post_date)`,
        ['Pier 1|trash', 'Pier 11|trash', 'Pier 20|trash'],
      ),
    },
    {
      id: 'wordpress/chore-batch',
      about:
        'Fifty tags by a form that stays on its page, one of them taken, through the end of the session and a kill.',
      prepare: php("wp_insert_term('Buoy yard', 'post_tag');"),
      env,
      task: signedIn('/wp-admin/edit-tags.php?taxonomy=post_tag', undefined, {
        sign_in: signIn,
        params: { name: 'Example', description: 'An example' },
        steps: [
          { fill: 'Name', value: '{{name}}' },
          { fill: 'Description', value: '{{description}}' },
          { click: 'Add New Tag' },
        ],
        expect: { text: 'Tag added' },
      }),
      // A tag that is sent twice is refused, so it shows as a good row that failed.
      ...fiftyRows({
        row: (n) => ({ name: `Buoy ${n}`, description: `Channel mark ${n}` }),
        refused: { name: 'Buoy yard', description: 'Where they are painted' },
        says: /already exists/,
        stored: (site) => column(site, terms("name like 'Buoy%' and concat(name, description) != 'Buoy yard'")),
        signOut: (site) => column(site, "delete from wp_usermeta where meta_key = 'session_tokens'"),
        signInLine: /: POST \/wp-login\.php/,
        formLine: /: GET \/wp-admin\/edit-tags\.php/,
      }),
    },
  ].map((chore) => ({ ...chore, contractOnly: true }));
}
