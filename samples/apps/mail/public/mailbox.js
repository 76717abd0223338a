import { $, api, onActions, onSubmit, toast } from './client.mjs';
import { avatar, html, icon } from './html.mjs';

const MOVES = [
  { folder: 'Archive', name: 'Archive', path: 'M3 5h18v4H3zM5 9v10h14V9M10 13h4' },
  { folder: 'Trash', name: 'Delete', path: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13' },
  { folder: 'Inbox', name: 'Move to Inbox', path: 'M4 13l2-8h12l2 8v6H4zM4 13h5l1 2h4l1-2h5' },
];
const composer = $('.composer');

function place() {
  const [folder, id] = location.hash.slice(1).split('/');
  return { folder: folder || 'Inbox', id };
}

function toolbar(current) {
  const button = ({ folder, name, path }) => html`
    <button class="quiet" data-action="move" data-folder="${folder}" title="${name}" aria-label="${name}">${icon(path)}</button>`;
  return html`<div class="row" role="toolbar">${MOVES.filter(({ folder }) => folder !== current).map(button)}</div>`;
}

const line = ({ id, folder, person, subject, text, date, isUnread }) => html`
  <li class="row ${isUnread && 'unread'}">
    <input type="checkbox" value="${id}" aria-label="Select">
    <span class="person">${person}</span>
    <span class="grow"><a href="#${folder}/${id}">${subject}</a> <span class="muted">${text}</span></span>
    <time>${date}</time>
  </li>`;

const list = (folder, messages) => html`
  <div class="row">
    <h1>${folder}</h1>
    ${toolbar(folder)}
    <span class="muted push">Unread: ${messages.filter(({ isUnread }) => isUnread).length}</span>
  </div>
  ${messages.length ? html`<ul>${messages.map(line)}</ul>` : html`<p class="muted">Nothing here.</p>`}`;

const letter = ({ folder, person, subject, text, date }) => html`
  <div class="row"><a href="#${folder}">Back to ${folder}</a>${toolbar(folder)}</div>
  <article>
    <h1>${subject}</h1>
    <p class="row">${avatar(person)} <b>${person}</b> <time class="muted">${date}</time></p>
    <p class="text">${text}</p>
  </article>`;

async function show() {
  const { folder, id } = place();
  const opened = id && (await api('PATCH', `api/messages/${id}`, { isUnread: false }));
  const { folders, messages } = await api('GET', 'api/mailbox');
  const link = (name) => html`<a href="#${name}" aria-current="${name === folder ? 'page' : 'false'}">${name}</a>`;
  const filed = messages.filter((message) => message.folder === folder);
  $('nav').innerHTML = html`${folders.map(link)}`;
  $('main').innerHTML = opened ? letter(opened) : list(folder, filed);
}

function closeComposer() {
  composer.hidden = true;
  composer.reset();
  $('.editor').replaceChildren();
}

onActions({
  compose() {
    composer.hidden = false;
    composer.elements.to.focus();
  },
  discard: closeComposer,
  async move({ folder }) {
    const from = place();
    const ids = from.id ? [from.id] : [...document.querySelectorAll('main :checked')].map(({ value }) => value);
    if (!ids.length) return toast('Select a message first');
    await Promise.all(ids.map((id) => api('PATCH', `api/messages/${id}`, { folder })));
    history.replaceState(null, '', `#${from.folder}`);
    await show();
    toast(`${ids.length === 1 ? 'Message' : `${ids.length} messages`} moved to ${folder}`);
  },
});

onSubmit(composer, async (fields) => {
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has the line breaks
  await api('POST', 'api/messages', { ...fields, text: $('.editor').innerText });
  closeComposer();
  await show();
  toast('Message sent');
});

addEventListener('hashchange', show);
await show();
