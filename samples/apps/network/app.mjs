// Guildhall: pages from the server, with a chat in a shadow root and an application in two steps.
import { found, json, mentions, redirect, refuse } from '../server.mjs';
import { JOBS, ME, NOTICE, PEOPLE } from './data.mjs';
import * as pages from './pages.mjs';

const personOf = (id) => found(PEOPLE.find((person) => person.id === id));
const jobOf = (id) => found(JOBS.find((job) => job.id === id));
const chatWith = (state, id) => state.messages.filter(({ to }) => to === personOf(id).name);

function editProfile({ state, record, body: { headline, location } }) {
  if (!headline || !location) refuse('Your profile needs a headline and a location.');
  Object.assign(state.me, { headline, location });
  record('edit profile', { headline, location });
  return redirect('/network/me?saved');
}

function message({ state, record, id, body: { text } }) {
  if (!text) refuse('Write a message first.');
  const sent = { to: personOf(id).name, text };
  state.messages.push(sent);
  record('message', sent);
  return json(chatWith(state, id));
}

function apply({ state, record, id, body: { phone, notice, follow } }) {
  const { title, company } = jobOf(id);
  if (!phone || !NOTICE.includes(notice)) refuse('Give your phone number and your notice period.');
  state.applied.add(id);
  record('apply', { title, company, phone: phone.replace(/\D/g, ''), notice });
  if (follow) record('follow', { company });
  return json({ company });
}

export default {
  name: 'network',
  seed: () => ({ me: { ...ME }, messages: [], applied: new Set() }),
  routes: {
    'GET /': ({ state }) => pages.feed(state.me, PEOPLE),
    'GET /me': ({ state, query }) => pages.ownProfile(state.me, 'saved' in query),
    'POST /me': editProfile,
    'GET /people': ({ query }) =>
      pages.people(PEOPLE.filter(({ name, headline }) => mentions(`${name} ${headline}`, query.q))),
    'GET /people/:id': ({ id }) => pages.profile(personOf(id)),
    'GET /api/chats/:id': ({ state, id }) => json(chatWith(state, id)),
    'POST /api/chats/:id': message,
    'GET /jobs': ({ query: { q } }) => {
      const jobs = JOBS.filter(({ title, company }) => mentions(`${title} ${company}`, q));
      return pages.jobs(jobs, q);
    },
    'GET /jobs/:id': ({ state, id }) => pages.job(jobOf(id), state.applied.has(id)),
    'POST /api/jobs/:id/applications': apply,
  },
};
