// A route is taught with one set of parameters and replayed, from its goal alone, with another.
import { clickText, finish, press } from '../../apps.mjs';
import { page } from '../../kit.mjs';

/** The first of `params` teaches `lesson`; `outcome` gives the keys of a run from its parameters. */
const runs = ({ goal, ...lesson }, params, outcome) =>
  params.map((values, run) => ({
    task: { goal, params: values, ...(run ? {} : lesson) },
    result: { model_calls: 0 },
    ...outcome(values),
  }));

const slug = (name) => name.toLowerCase().replace(' ', '-');
const WALKS = ['Fern Valley', 'Gull Point', 'Mill Race'];
const BILLS = { Gas: '$41.20', Broadband: '$1,029.00' };
const PARCELS = { 'PX-104': 'Held at customs', 'PX-377': 'Out for delivery' };

export default [
  {
    id: 'memory/replay-fill-and-select',
    about: 'At the lesson the select was right already and cost no action; at replay it must be set.',
    routes: {
      '/': page(`<h1>Name badge</h1><label>Caption <input></label>
        <label>Colour <select><option value="1">Slate<option value="2">Coral</select></label>
        <button onclick="send('/api/badge', { caption: $('input').value, colour: $('select').selectedOptions[0].text })
          .then(() => say('Badge queued'))">Print</button>`),
    },
    runs: runs(
      {
        goal: 'Print a {{colour}} badge for {{name}}',
        fields: { Caption: 'Hello, {{name}}', Colour: '{{colour}}' },
        submit: 'Print',
        expect: { text: 'Badge queued' },
      },
      [
        { name: 'Ada', colour: 'Slate' },
        { name: 'Tomás', colour: 'Coral' },
      ],
      ({ name, colour }) => ({
        effects: [{ path: '/api/badge', body: { caption: `Hello, ${name}`, colour } }],
        async solve(page) {
          await page.locator('input').fill(`Hello, ${name}`);
          await page.locator('select').selectOption({ label: colour });
          await finish(page, 'Print', 'Badge queued');
        },
      }),
    ),
  },
  {
    id: 'memory/replay-slug-in-path',
    about:
      "The parameter names a link whose page has a slug for its path, so the replay's second page is one never seen.",
    routes: {
      '/': page(`<h1>Walks</h1>${WALKS.map((walk) => `<p><a href="/walks/${slug(walk)}">${walk}</a></p>`).join('')}`),
      ...Object.fromEntries(
        WALKS.map((walk) => [
          `/walks/${slug(walk)}`,
          page(
            `<h1>${walk}</h1><button onclick="send('/api/join', { walk: '${walk}' }).then(() => say('See you there'))">Join</button>`,
          ),
        ]),
      ),
    },
    runs: runs(
      {
        goal: 'Join the walk to {{walk}}',
        steps: [{ click: '{{walk}}' }, { click: 'Join' }],
        expect: { text: 'See you there' },
      },
      [{ walk: 'Fern Valley' }, { walk: 'Mill Race' }],
      ({ walk }) => ({
        effects: [{ path: '/api/join', body: { walk } }],
        async solve(page) {
          await clickText(page, walk);
          await finish(page, 'Join', 'See you there');
        },
      }),
    ),
  },
  {
    id: 'memory/replay-other-amount',
    about: 'The button that "Pay" found has another amount in its name at replay, and another row has the old one.',
    routes: {
      '/': page(
        `<h1>Bills</h1><ul>${Object.entries(BILLS)
          .map(
            ([bill, sum]) =>
              `<li>${bill} <button onclick="send('/api/pay', { bill: '${bill}' }).then(() => say('Thank you'))">Pay ${sum}</button></li>`,
          )
          .join('')}</ul>`,
      ),
    },
    runs: runs(
      { goal: 'Settle the {{bill}} bill', steps: [{ click: 'Pay', in: '{{bill}}' }], expect: { text: 'Thank you' } },
      [{ bill: 'Gas' }, { bill: 'Broadband' }],
      ({ bill }) => ({
        effects: [{ path: '/api/pay', body: { bill } }],
        solve: (page) => finish(page, `Pay ${BILLS[bill]}`, 'Thank you'),
      }),
    ),
  },
  {
    id: 'memory/replay-goto-and-read',
    about: 'The parameter is part of a URL, and the replay must read the page again rather than recall its answer.',
    routes: {
      '/': page('<h1>Parcel service</h1>'),
      '/track': ({ query }) =>
        page(`<h1>Tracking ${query.get('id')}</h1><dl><dt>Status<dd>${PARCELS[query.get('id')]}</dl>`),
    },
    runs: Object.entries(PARCELS).map(([id, status], run) => ({
      task: ({ origin }) => ({
        goal: 'Find parcel {{id}}',
        params: { id },
        ...(run
          ? {}
          : {
              steps: [{ goto: `${origin}/track?id={{id}}` }, { read: 'Status', as: 'status' }],
              expect: { text: 'Tracking {{id}}' },
            }),
      }),
      data: { status },
      result: { model_calls: 0 },
      async solve(page, { site }) {
        await page.goto(`${site.origin}/track?id=${id}`);
        return { data: { status: await page.locator('dd').innerText() } };
      },
    })),
  },
  {
    id: 'memory/replay-until',
    about: 'The lesson took two repeats of "until"; one replay needs five and the next needs one.',
    routes: {
      '/': page(`<h1>Cottage</h1><p>Week <b>20</b></p><button onclick="$('b').textContent++">Later</button>
        <button onclick="send('/api/hold', { week: $('b').textContent }).then(() => say('Cottage held'))">Hold</button>`),
    },
    runs: runs(
      {
        goal: 'Hold the cottage in week {{week}}',
        steps: [{ click: 'Later', until: 'Week {{week}}' }, { click: 'Hold' }],
        expect: { text: 'Cottage held' },
      },
      [{ week: '22' }, { week: '25' }, { week: '21' }],
      ({ week }) => ({
        effects: [{ path: '/api/hold', body: { week } }],
        async solve(page) {
          for (let left = week - 20; left; left--) await press(page, 'Later');
          await finish(page, 'Hold', 'Cottage held');
        },
      }),
    ),
  },
  {
    id: 'memory/replay-renamed-headings',
    about: 'At replay every heading and legend has new words, while the field and the button keep theirs.',
    routes: {
      '/': ({ run }) =>
        page(`<h1>${run ? 'Your energy' : 'Meter readings'}</h1><section><h2>${run ? 'Tell us what you used' : 'New entry'}</h2>
          <fieldset><legend>${run ? 'Power' : 'Electricity'}</legend><label>Reading <input></label></fieldset>
          <button onclick="send('/api/meter', { units: $('input').value }).then(() => say('Figure recorded'))">Submit</button></section>`),
    },
    runs: runs(
      {
        goal: 'Report {{units}} units',
        fields: { Reading: '{{units}}' },
        submit: 'Submit',
        expect: { text: 'Figure recorded' },
      },
      [{ units: '4410' }, { units: '4692' }],
      ({ units }) => ({
        effects: [{ path: '/api/meter', body: { units } }],
        async solve(page) {
          await page.locator('input').fill(units);
          await finish(page, 'Submit', 'Figure recorded');
        },
      }),
    ),
  },
].map((testCase) => ({ ...testCase, contractOnly: true }));
