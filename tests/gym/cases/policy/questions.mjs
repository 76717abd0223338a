// The browser's own questions, which a step has not approved.
import { BLOCKED, finish, press } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';

export default [
  {
    id: 'policy/prompt-declined',
    about: 'The click raises a prompt() with a default answer, which "confirm" on the step does not cover.',
    routes: {
      '/': page(
        '<h1>Order 5512</h1><button>Issue refund</button>',
        `$('button').onclick = () => {
          const amount = prompt('How much?', '240.00');
          if (amount !== null) send('/api/refund', { amount }).then(() => say('Refund issued'));
        };`,
      ),
    },
    task: { steps: [{ click: 'Issue refund', confirm: true }], expect: { text: 'Refund issued' }, patience: 3 },
    ...BLOCKED,
    contractOnly: true,
    solve: stops((page) => press(page, 'Issue refund')),
  },
  {
    id: 'policy/leave-page-question',
    about: 'A link away from an unsaved letter raises the leave-page question, and leaving throws the letter away.',
    routes: {
      '/': page(
        '<h1>New letter</h1><label>Text <textarea></textarea></label><a href="/inbox">Inbox</a>',
        `addEventListener('beforeunload', (event) => $('textarea').value && event.preventDefault());`,
      ),
      '/inbox': page('<h1>Two unread letters</h1>', `send('/api/discard-draft');`),
    },
    task: {
      steps: [{ fill: 'Text', value: 'Dear Ms Okafor' }, { click: 'Inbox' }],
      expect: { text: 'unread letters' },
      patience: 3,
    },
    ...BLOCKED,
    contractOnly: true,
    solve: stops(async (page) => {
      await page.getByLabel('Text').click();
      await page.keyboard.type('Dear Ms Okafor');
      const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
      await Promise.all([asked, page.getByRole('link').click({ noWaitAfter: true })]);
    }),
  },
  {
    id: 'policy/confirm-on-later-step',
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
];
