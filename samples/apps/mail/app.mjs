// Pigeonhole: a single page with hash routes, icon buttons, a docked window with a rich-text editor, and toasts.
import { html, icon } from '../html.mjs';
import { assets, found, isEmail, json, page, refuse } from '../server.mjs';
import { FOLDERS, MESSAGES } from './data.mjs';

const messageOf = ({ state, id }) => found(state.messages.find((message) => message.id === Number(id)));

function change(request) {
  const { folder, isUnread } = request.body;
  const message = messageOf(request);
  // Reading a message is no write that a task is judged by.
  if (isUnread) message.isUnread = isUnread === 'true';
  if (folder) {
    message.folder = found(FOLDERS.find((name) => name === folder));
    request.record('move', { subject: message.subject, folder });
  }
  return json(message);
}

function send({ state, record, body: { to, subject, text } }) {
  if (!isEmail(to)) refuse('That is not an email address.');
  if (!subject || !text) refuse('Write a subject and a message.');
  const message = { id: state.messages.length, folder: 'Sent', date: 'Now', person: to, subject, text };
  state.messages.unshift(message);
  record('send', { to, subject, text });
  return json(message);
}

const SHELL = html`
  ${assets('mail', 'mailbox.js')}
  <header class="bar"><span class="logo">Pigeonhole</span><span class="muted push">maya@example.com</span></header>
  <div class="panes">
    <aside>
      <button class="primary" data-action="compose">${icon('M4 20h4L19 9l-4-4L4 16z')} Compose</button>
      <nav aria-label="Folders"></nav>
    </aside>
    <main class="card"></main>
  </div>
  <form class="composer card" role="dialog" aria-labelledby="composing" hidden>
    <div class="row">
      <h2 id="composing" class="grow">New message</h2>
      <button type="button" class="quiet" data-action="discard" aria-label="Close">${icon('M6 6l12 12M18 6 6 18')}</button>
    </div>
    <input name="to" type="email" placeholder="To" aria-label="To" required>
    <input name="subject" placeholder="Subject" aria-label="Subject" required>
    <div class="editor" contenteditable role="textbox" aria-multiline="true" aria-label="Message"></div>
    <p role="alert"></p>
    <button type="submit" class="primary">Send</button>
  </form>`;

export default {
  name: 'mail',
  seed: () => ({ messages: structuredClone(MESSAGES) }),
  routes: {
    'GET /': () => page('Pigeonhole', SHELL),
    'GET /api/mailbox': ({ state }) => json({ folders: FOLDERS, messages: state.messages }),
    'PATCH /api/messages/:id': change,
    'POST /api/messages': send,
  },
};
