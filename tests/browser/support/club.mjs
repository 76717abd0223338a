// A club's list of members, for chores: a paged table, a form, and a sign-in that may guard them.
import { page } from '../../gym/kit.mjs';

export const MEMBERS = [
  { Name: 'Ada', Fee: '007', Note: '=HYPERLINK("x")' },
  { Name: 'Bö, B', Fee: '-1', Note: '' },
  { Name: 'Cy', Fee: '12', Note: 'new' },
];

const cells = (tag, texts) => `<tr>${texts.map((text) => `<${tag}>${text}`).join('')}`;

export const table = (rows) =>
  `<table><caption>Members</caption>${cells('th', Object.keys(rows[0]))}${rows.map((row) => cells('td', Object.values(row))).join('')}</table>`;

export function list({ query }) {
  const from = Number(query.get('from'));
  const next = from + 2 < MEMBERS.length ? `<a href="?from=${from + 2}">Next</a>` : '';
  return page(table(MEMBERS.slice(from, from + 2)) + next);
}

export const FORM = page(
  '<label>Name <input></label> <button>Add</button>',
  `$('button').onclick = async () => {
    const name = $('input').value;
    say((await send('/api/add', { name })).ok ? 'Added ' + name : 'That did not work');
  };`,
);

export const adding = (name) => [{ fill: 'Name', value: name }, { click: 'Add' }];
export const added = ({ ledger }) => ledger.map(({ body }) => body.name);

export const PASSWORD = 'canary-plover-2291';

/** Routes that show `content` only to a browser that has signed in. `state.signIns` counts those. */
export const behindSignIn = (content) => ({
  '/': ({ request }) =>
    request.headers.cookie?.includes('session=in')
      ? content
      : page(`<form method="post" action="/login"><label>User <input name="user"></label>
          <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`),
  '/login': ({ body, state }) => {
    state.signIns = (state.signIns ?? 0) + 1;
    return {
      status: 303,
      headers: { location: '/', 'set-cookie': `session=${body.password === PASSWORD ? 'in' : ''}` },
    };
  },
});

export const SIGN_IN = {
  secrets: { password: { env: 'CLUB_PASSWORD' } },
  sign_in: [{ fill: 'User', value: 'clerk' }, { fill: 'Password', value: '{{password}}' }, { click: 'Sign in' }],
};
