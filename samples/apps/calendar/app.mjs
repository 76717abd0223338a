// Daybook: a month drawn from a JSON API, with a modal dialog, a confirm() and toasts.
import { html, icon, options } from '../html.mjs';
import { assets, found, isDate, json, page, refuse } from '../server.mjs';

const CALENDARS = ['Work', 'Personal', 'Family'];
const DAYS_BETWEEN = { Never: 0, Daily: 1, Weekly: 7, 'Every two weeks': 14 };
const MOST_TIMES = 52;
const DAY_MS = 24 * 60 * 60 * 1000;

const EVENTS = [
  ['Team stand-up', '2030-04-01', '09:15', 'Work', 'Room 2', 'Weekly', 5],
  ['Dentist', '2030-04-03', '14:00', 'Personal', 'Mill Lane Surgery'],
  ['Design review', '2030-04-09', '11:00', 'Work', 'Studio'],
  ['Lunch with Priya', '2030-04-11', '12:30', 'Personal', 'The Boathouse'],
  ['School concert', '2030-04-12', '18:00', 'Family', 'Main hall'],
  ['Budget planning', '2030-04-17', '10:00', 'Work', 'Room 4'],
  ['Car service', '2030-04-19', '08:30', 'Personal', 'Hill Street Garage'],
  ['Picnic', '2030-04-21', '13:00', 'Family', 'River meadow'],
  ['Book club', '2030-04-25', '19:30', 'Personal', 'Fellside Library'],
].map(([title, date, time, calendar, location, repeat = 'Never', times = 1]) => {
  return { title, date, time, calendar, location, repeat, times };
});

function eventOf({ title, date, time, calendar, location = '', repeat, times }) {
  if (!title) refuse('Give the event a title.');
  if (!isDate(date) || !/^\d\d:\d\d$/.test(time)) refuse('Choose a date and a time.');
  if (!CALENDARS.includes(calendar) || !Object.hasOwn(DAYS_BETWEEN, repeat)) refuse('Choose from the lists.');
  const count = repeat === 'Never' ? 1 : Number.parseInt(times, 10);
  if (!(count >= 1 && count <= MOST_TIMES)) refuse(`An event can take place 1 to ${MOST_TIMES} times.`);
  return { title, date, time, calendar, location, repeat, times: count };
}

function datesOf({ date, repeat, times }) {
  const nth = (_, index) => new Date(Date.parse(date) + index * DAYS_BETWEEN[repeat] * DAY_MS);
  return Array.from({ length: times }, nth).map((day) => day.toISOString().slice(0, 10));
}

function edit({ state, record, id, body }) {
  const [before, after] = [found(state.events.get(id)), eventOf(body)];
  state.events.set(id, after);
  const changes = Object.entries(after).filter(([name, value]) => before[name] !== value);
  record('edit event', { event: before.title, ...Object.fromEntries(changes) });
  return json(after);
}

const SHELL = html`
  ${assets('calendar', 'month.js')}
  <header class="bar">
    <span class="logo">Daybook</span>
    <div class="row">
      <button class="quiet" data-action="turn" data-by="-1" aria-label="Previous month">${icon('m15 5-7 7 7 7')}</button>
      <button class="quiet" data-action="turn" data-by="1" aria-label="Next month">${icon('m9 5 7 7-7 7')}</button>
      <h1></h1>
    </div>
    <div class="row push">${CALENDARS.map((name) => html`<span class="tag ${name}">${name}</span>`)}</div>
    <button class="primary" data-action="create">${icon('M12 5v14M5 12h14')} New event</button>
  </header>
  <main></main>
  <dialog aria-labelledby="heading">
    <form>
      <h2 id="heading"></h2>
      <label>Title <input name="title" required></label>
      <div class="row">
        <label class="grow">Date <input name="date" type="date" required></label>
        <label class="grow">Time <input name="time" type="time" value="09:00" required></label>
      </div>
      <div class="row">
        <label class="grow">Location <input name="location"></label>
        <label class="grow">Calendar <select name="calendar">${options(CALENDARS)}</select></label>
      </div>
      <div class="row">
        <label class="grow">Repeat <select name="repeat">${options(Object.keys(DAYS_BETWEEN))}</select></label>
        <label class="grow" id="times">Number of times <input name="times" type="number" value="10" min="1" max="${MOST_TIMES}"></label>
      </div>
      <p role="alert"></p>
      <div class="row">
        <button type="button" class="quiet" data-action="remove">Delete</button>
        <button type="button" class="push" data-action="cancel">Cancel</button>
        <button type="submit" class="primary">Save</button>
      </div>
    </form>
  </dialog>`;

export default {
  name: 'calendar',
  seed: () => ({ events: new Map(EVENTS.map((event, index) => [String(index), event])), nextId: EVENTS.length }),
  routes: {
    'GET /': () => page('Daybook', SHELL),
    'GET /api/events': ({ state }) =>
      json([...state.events].map(([id, event]) => ({ id, ...event, dates: datesOf(event) }))),
    'POST /api/events': ({ state, record, body }) => {
      const event = eventOf(body);
      state.events.set(String(state.nextId++), event);
      record('create event', event);
      return json(event);
    },
    'PUT /api/events/:id': edit,
    'DELETE /api/events/:id': ({ state, record, id }) => {
      record('delete event', { event: found(state.events.get(id)).title });
      return json(state.events.delete(id));
    },
  },
};
