// The library's loans: a table of several pages, with a search and a button in each row.
import { html } from './apps/html.mjs';
import { found, mentions, page, redirect, slug } from './apps/server.mjs';

const PAGE_SIZE = 5;
const RENEWED_UNTIL = '2030-05-13';

const LOANS = [
  ['Bleak House', 'Priya Raman', '2030-04-22', 'On loan'],
  ['Cranford', 'Jonas Weber', '2030-04-02', 'Overdue'],
  ['Dracula', 'Elena Costa', '2030-04-29', 'On loan'],
  ['Emma', 'Sam Adeyemi', '2030-04-18', 'On loan'],
  ['Frankenstein', 'Noor Haddad', '2030-04-25', 'On loan'],
  ['Jane Eyre', 'Maya Okafor', '2030-05-02', 'On loan'],
  ['Kidnapped', 'Tom Lindqvist', '2030-04-20', 'On loan'],
  ['Middlemarch', 'Elena Costa', '2030-03-28', 'Overdue'],
  ['North and South', 'Priya Raman', '2030-04-30', 'On loan'],
  ['Persuasion', 'Noor Haddad', '2030-04-17', 'On loan'],
  ['Silas Marner', 'Sam Adeyemi', '2030-04-09', 'Overdue'],
  ['Villette', 'Jonas Weber', '2030-05-06', 'On loan'],
].map(([title, borrower, due, status]) => ({ id: slug(title), title, borrower, due, status }));

const line = ({ id, title, borrower, due, status }) => html`
  <tr><td><a href="/loans/books/${id}">${title}</a></td><td>${borrower}</td><td>${due}</td><td>${status}</td></tr>`;

const layout = (title, content) =>
  page(
    `${title} · Fellside Library`,
    html`<link rel="stylesheet" href="/style.css"><header>Fellside Library</header><main class="wide">${content}</main>`,
  );

function list({ state, query: { q = '', page: asked } }) {
  const loans = state.loans.filter(({ title }) => mentions(title, q));
  const count = Math.max(1, Math.ceil(loans.length / PAGE_SIZE));
  const number = Math.min(count, Math.max(1, Number.parseInt(asked, 10) || 1));
  const link = (name, to) =>
    to >= 1 && to <= count && html`<a href="?${new URLSearchParams({ q, page: to })}">${name}</a>`;
  const content = html`
    <h1>Loans</h1>
    <form role="search">
      <input type="search" name="q" value="${q}" aria-label="Find a title" placeholder="Find a title">
      <button>Search</button>
    </form>
    <table>
      <thead><tr><th>Title</th><th>Borrower</th><th>Due</th><th>Status</th></tr></thead>
      <tbody>${loans.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE).map(line)}</tbody>
    </table>
    <nav aria-label="Pages">${link('Previous', number - 1)} Page ${number} of ${count} ${link('Next', number + 1)}</nav>`;
  return layout('Loans', content);
}

const loanOf = ({ state, id }) => found(state.loans.find((loan) => loan.id === id));

function show(request) {
  const { title, borrower, due, status } = loanOf(request);
  const content = html`
    <h1>${title}</h1>
    <dl><dt>Borrower</dt><dd>${borrower}</dd><dt>Due</dt><dd>${due}</dd><dt>Status</dt><dd>${status}</dd></dl>
    <form method="post"><button>Renew</button></form>
    ${'renewed' in request.query && html`<p class="sent" role="status">${title} was renewed.</p>`}
    <nav><a href="/loans/">All loans</a></nav>`;
  return layout(title, content);
}

function renew(request) {
  Object.assign(loanOf(request), { due: RENEWED_UNTIL, status: 'On loan' });
  return redirect('?renewed');
}

export default {
  name: 'loans',
  seed: () => ({ loans: structuredClone(LOANS) }),
  routes: { 'GET /': list, 'GET /books/:id': show, 'POST /books/:id': renew },
};
