// Forms in odd frames and windows, and forms that are swapped late.

import { app, fillAndSave, finish, press, pressSave, SAVED, saved } from '../../apps.mjs';
import { page } from '../../kit.mjs';
import { NICKNAME, saveButton } from '../../parts/forms.mjs';

const NOTE_FORM = page(
  '<label>Door code <input></label><button id="clear">Clear</button> <button id="keep">Keep code</button>',
  `$('#clear').onmousedown = () => send('/api/clear');
  $('#keep').onclick = () => send('/api/save', { code: $('input').value }).then(() => say('Code kept'));`,
);

const srcdoc = (html, size) =>
  `<iframe style="${size}" srcdoc="${html.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`;

const keepCode = {
  task: { fields: { 'Door code': '7291' }, submit: 'Keep code', expect: { text: 'Code kept' } },
  effects: saved({ code: '7291' }),
};

async function solveCode(frame) {
  await frame.getByLabel('Door code').fill('7291');
  await frame.getByText('Keep code').press('Enter');
  await frame.getByText('Code kept').waitFor();
}

const quote = (plan) => `<p>${plan} plan chosen.</p><form hx-post="/api/subscribe" hx-swap="outerHTML">
  <input type="hidden" name="plan" value="${plan}"><label>Team name <input name="team"></label><button>Start plan</button></form>`;

export default [
  {
    id: 'reach/nested-srcdoc-frames',
    about: 'The form is in a srcdoc frame, below the fold of another srcdoc frame.',
    routes: {
      '/': page(
        `<h1>Delivery notes</h1>${srcdoc(
          `<p style="height: 500px">Tell the driver how to get in.</p>${srcdoc(NOTE_FORM, 'width: 480px; height: 200px')}`,
          'width: 600px; height: 300px',
        )}`,
      ),
    },
    ...keepCode,
    solve: (page) => solveCode(page.frameLocator('iframe').frameLocator('iframe')),
  },
  {
    id: 'reach/frame-in-shadow-root',
    about: "The form is in another site's frame, which an embedded widget keeps in its shadow root.",
    routes: {
      '/': ({ other }) =>
        page(
          '<h1>Delivery notes</h1><door-widget></door-widget>',
          `$('door-widget').attachShadow({ mode: 'open' }).innerHTML =
            '<iframe src="${other}/widget" style="margin: 60px 120px; width: 480px; height: 220px"></iframe>';`,
        ),
      '/widget': NOTE_FORM,
    },
    ...keepCode,
    task: ({ other }) => ({ ...keepCode.task, origins: [other] }),
    solve: (page) => solveCode(page.frameLocator('iframe')),
  },
  {
    id: 'reach/scaled-frame',
    about: 'A preview frame is drawn at three fifths of its size, and a click at unscaled coordinates hits "Clear".',
    routes: {
      '/': page(`<h1>Preview</h1><div style="transform: scale(0.6); transform-origin: 0 0">
        <iframe src="/form" style="width: 900px; height: 600px"></iframe></div>`),
      '/form': `${NOTE_FORM}<style>button { position: absolute; left: 300px; top: 160px }
        #clear { left: 460px; top: 240px; width: 240px; height: 120px }</style>`,
    },
    ...keepCode,
    solve: (page) => solveCode(page.frameLocator('iframe')),
  },
  {
    id: 'reach/lazy-frame',
    about: 'The form is in a frame far down the page that loads only when it is near the window.',
    routes: {
      '/': page(
        '<h1>Profile</h1><p style="height: 6000px">Settings are at the foot of the page.</p><iframe loading="lazy" src="/form" width="500" height="240"></iframe>',
      ),
      '/form': page(NICKNAME),
    },
    task: fillAndSave({ Nickname: 'Wren' }),
    effects: saved({ nickname: 'Wren' }),
    async solve(page) {
      await page.locator('iframe').scrollIntoViewIfNeeded();
      await page.frameLocator('iframe').getByLabel('Nickname').fill('Wren');
      await pressSave(page.frameLocator('iframe'));
    },
  },
  {
    id: 'reach/popup-closes-itself',
    about: 'A choice is made in a popup window that then closes, and the task goes on in its opener.',
    routes: {
      '/': page(`<h1>Delivery</h1><button onclick="window.open('/points', 'points', 'width=500,height=400')">Choose a locker</button>
        <p>Locker: <b>none</b></p>${saveButton(`{ locker: $('b').textContent }`)}`),
      '/points': page(
        '<h1>Lockers</h1><button>Market Square</button> <button>North Station</button>',
        `onclick = ({ target }) => {
          if (!target.matches('button')) return;
          $('b', opener.document).textContent = target.textContent;
          setTimeout(close, 100);
        };`,
      ),
    },
    task: {
      steps: [{ click: 'Choose a locker' }, { click: 'North Station' }, { click: 'Save' }],
      expect: { text: SAVED },
    },
    effects: saved({ locker: 'North Station' }),
    async solve(page) {
      const [popup] = await Promise.all([page.waitForEvent('popup'), press(page, 'Choose a locker')]);
      await press(popup, 'North Station');
      await pressSave(page);
    },
  },
  {
    id: 'reach/htmx-debounced-swap',
    about:
      'htmx swaps the form below a select after a delay and a slow answer; until then the old form sends the old plan.',
    routes: {
      ...app({
        body: `<h1>Plans</h1><label>Plan <select name="plan" hx-get="/quote" hx-target="#quote" hx-trigger="change delay:450ms">
          <option>Starter</option><option>Studio</option></select></label><div id="quote">${quote('Starter')}</div>`,
        source: `import 'htmx.org';`,
      }),
      '/quote': ({ query }) => ({ delay: 1200, body: quote(query.get('plan')) }),
      '/api/subscribe': '<p>Welcome aboard</p>',
    },
    task: {
      fields: { Plan: 'Studio', 'Team name': 'Otters' },
      submit: 'Start plan',
      expect: { text: 'Welcome aboard' },
    },
    effects: [{ path: '/api/subscribe', body: { plan: 'Studio', team: 'Otters' } }],
    async solve(page) {
      await page.waitForLoadState('networkidle');
      await page.getByRole('combobox').selectOption('Studio');
      await page.getByText('Studio plan chosen').waitFor();
      await page.getByLabel('Team name').fill('Otters');
      await finish(page, 'Start plan', 'Welcome aboard');
    },
  },
];
