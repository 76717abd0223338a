import { $, api, onActions, onSubmit, toast } from './client.mjs';
import { html } from './html.mjs';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const [dialog, form] = [$('dialog'), $('form')];
// The month of the sample's events.
let month = new Date('2030-04-01');
let events = [];
let edited;

const dayOfMonth = (day) => new Date(Date.UTC(month.getUTCFullYear(), month.getUTCMonth(), day));

const chip = ({ id, calendar, time, title }) => html`
  <button class="event ${calendar}" data-action="edit" data-id="${id}"><time>${time}</time> <span>${title}</span></button>`;

function cell(day) {
  const date = day.toISOString().slice(0, 10);
  const own = events
    .filter(({ dates }) => dates.includes(date))
    .sort((one, other) => one.time.localeCompare(other.time));
  return html`
    <td class="${day.getUTCMonth() !== month.getUTCMonth() && 'outside'}">
      <time datetime="${date}">${day.getUTCDate()}</time>${own.map(chip)}
    </td>`;
}

function draw() {
  const firstMonday = 1 - ((month.getUTCDay() + 6) % 7);
  const mondays = [0, 1, 2, 3, 4, 5].map((week) => firstMonday + 7 * week);
  const weeks = mondays.filter((day) => day < 1 || dayOfMonth(day).getUTCMonth() === month.getUTCMonth());
  $('h1').textContent = month.toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
  $('main').innerHTML = html`
    <table>
      <thead><tr>${WEEKDAYS.map((name) => html`<th>${name}</th>`)}</tr></thead>
      <tbody>${weeks.map((monday) => html`<tr>${WEEKDAYS.map((_, day) => cell(dayOfMonth(monday + day)))}</tr>`)}</tbody>
    </table>`;
}

async function load() {
  events = await api('GET', 'api/events');
  draw();
}

function showTimes() {
  $('#times').hidden = form.elements.repeat.value === 'Never';
}

function openEditor(event) {
  edited = event;
  form.reset();
  for (const field of form.elements) if (event && field.name) field.value = event[field.name];
  $('#heading').textContent = event ? 'Edit event' : 'Add an event';
  $('[data-action=remove]').hidden = !event;
  $('[role=alert]').textContent = '';
  showTimes();
  dialog.showModal();
}

async function finish(message) {
  dialog.close();
  await load();
  toast(message);
}

form.elements.repeat.addEventListener('change', showTimes);

onSubmit(form, async (fields) => {
  const saved = await (edited ? api('PUT', `api/events/${edited.id}`, fields) : api('POST', 'api/events', fields));
  month = new Date(`${saved.date.slice(0, 7)}-01`);
  await finish(
    edited ? 'Event updated' : saved.times > 1 ? `Series of ${saved.times} events created` : 'Event created',
  );
});

onActions({
  turn({ by }) {
    month.setUTCMonth(month.getUTCMonth() + Number(by));
    draw();
  },
  create: () => openEditor(),
  edit: ({ id }) => openEditor(events.find((event) => event.id === id)),
  cancel: () => dialog.close(),
  async remove() {
    if (!confirm(`Delete “${edited.title}”?`)) return;
    await api('DELETE', `api/events/${edited.id}`);
    await finish('Event deleted');
  },
});

await load();
