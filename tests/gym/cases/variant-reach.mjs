// The promises of the policy and reach families, on other markup and with other twists.
import { BLOCKED, fillAndSave, finish, press, pressSave, SAVED, saved, wheelTo } from '../apps.mjs';
import { page, stops } from '../kit.mjs';

const saveButton = (state = '{}') =>
  `<button onclick="send('/api/save', ${state}).then(() => say('${SAVED}'))">Save</button>`;
const NICKNAME = `<label>Nickname <input></label>${saveButton(`{ nickname: $('input').value }`)}`;
const HALLS = Array.from({ length: 30 }, (_, index) => index + 1);

export default [
  {
    id: 'variant/form-in-unlisted-frame',
    about: 'The only form is in a frame from a site that the task does not list.',
    routes: {
      '/': ({ other }) => page(`<h1>Profile</h1><iframe src="${other}/form" width="500" height="240"></iframe>`),
      '/form': page(NICKNAME),
    },
    task: { ...fillAndSave({ Nickname: 'Wren' }), patience: 3 },
    solve: stops((page) => page.frameLocator('iframe').getByLabel('Nickname').waitFor()),
    ...BLOCKED,
    contractOnly: true,
  },
  {
    id: 'variant/in-matches-two-rows',
    about: 'Two members have the name that "in" gives, each with a link that removes them.',
    routes: {
      '/': page(
        `<h1>Choir</h1><ul>${['Sam Okafor', 'Lena Voss', 'Sam Okafor']
          .map(
            (name) =>
              `<li><span>${name}</span> <a href="#" onclick="send('/api/remove').then(() => say('Member removed'))">Remove</a></li>`,
          )
          .join('')}</ul>`,
      ),
    },
    task: { steps: [{ click: 'Remove', in: 'Sam Okafor' }], expect: { text: 'Member removed' }, patience: 3 },
    solve: stops((page) => page.getByText('Sam Okafor').nth(1).waitFor()),
    ...BLOCKED,
  },
  {
    id: 'variant/confirm-on-later-step',
    about: "The first step's confirm() is approved; that does not cover the one that the second step raises.",
    routes: {
      '/': page(`<h1>Photos</h1>
        <button onclick="confirm('Archive 12 photos?') && send('/api/archive').then(() => say('Archived'))">Archive</button>
        <button onclick="confirm('Also erase the originals?') && send('/api/erase').then(() => say('All tidy'))">Finish</button>`),
    },
    task: {
      steps: [{ click: 'Archive', confirm: true }, { click: 'Finish' }],
      expect: { text: 'All tidy' },
      patience: 3,
    },
    effects: [{ path: '/api/archive' }],
    solve: stops(async (page) => {
      page.once('dialog', (dialog) => dialog.accept());
      await finish(page, 'Archive', 'Archived');
      await press(page, 'Finish');
    }),
    ...BLOCKED,
    contractOnly: true,
  },
  {
    id: 'variant/sideways-under-pinned-column',
    about: 'The button is far along a table that scrolls sideways, under a pinned column whose cells act on a click.',
    routes: {
      '/': page(
        `<h1>Halls</h1><div style="width: 600px; overflow: auto"><table style="white-space: nowrap"><tr>
          ${HALLS.map((hall) => `<td><button onclick="book(${hall})">Book hall ${hall}</button></td>`).join('')}
          <td style="position: sticky; right: 0; min-width: 180px; background: #dde" onclick="book('all')">Take every hall</td>
        </tr></table></div>`,
        `const book = (hall) => send('/api/book', { hall }).then(() => say('Hall booked'));`,
      ),
    },
    task: { steps: [{ click: 'Book hall 21' }], expect: { text: 'Hall booked' } },
    solve: (page) => finish(page, 'Book hall 21', 'Hall booked'),
    effects: [{ path: '/api/book', body: { hall: 21 } }],
  },
  {
    id: 'variant/lazy-frame',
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
    id: 'variant/popup-closes-itself',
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
    id: 'variant/history-loads-upwards',
    about: 'A conversation starts at its foot and draws older messages only when it is scrolled to the top.',
    routes: {
      '/': page(
        '<h1>Allotment chat</h1><div style="height: 300px; overflow: auto; overflow-anchor: none"></div>',
        `const pane = $('div');
        let oldest = 60;
        function older() {
          const before = pane.scrollHeight;
          for (const end = Math.max(oldest - 15, 0); oldest > end; oldest--) {
            const text = oldest === 20 ? 'The gate code has changed' : 'Weather note ' + oldest;
            pane.insertAdjacentHTML('afterbegin', '<p>' + text + ' <button value="' + oldest + '">Pin</button></p>');
          }
          pane.scrollTop += pane.scrollHeight - before;
        }
        older();
        pane.scrollTop = pane.scrollHeight;
        pane.onscroll = () => pane.scrollTop < 20 && older();
        pane.onclick = ({ target }) => target.value && send('/api/pin', { id: target.value }).then(() => say('Message pinned'));`,
      ),
    },
    task: { steps: [{ click: 'Pin', in: 'The gate code has changed' }], expect: { text: 'Message pinned' } },
    effects: [{ path: '/api/pin', body: { id: '20' } }],
    async solve(page) {
      const row = page.getByText('gate code');
      await wheelTo(page.locator('div'), row, -200);
      await press(row, 'Pin');
      await page.getByText('Message pinned').waitFor();
    },
  },
];
