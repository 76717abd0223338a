// Evidence that is hard to see, and evidence that only seems to show.

import { app, clickText, finish, reactApp, saved, UNVERIFIED } from '../../apps.mjs';
import { page, stops } from '../../kit.mjs';
import { PERMIT_RENEWED, permit, RENEWED, renew, renewLease, renews } from '../../parts/renewals.mjs';

const DEVICES = page(
  '<h1>Trusted devices</h1><ul><li>Office laptop <button>Forget</button></li><li>Old tablet <button>Forget</button></li></ul>',
  `for (const row of document.querySelectorAll('li')) $('button', row).onclick = async () => {
    row.hidden = true;
    row.hidden = (await send('/api/forget', { device: row.firstChild.data.trim() })).ok;
  };`,
);

const forgetTablet = {
  task: { steps: [{ click: 'Forget', in: 'Old tablet' }], expect: { gone: 'Old tablet' }, patience: 5 },
  effects: [{ path: '/api/forget', body: { device: 'Old tablet' } }],
  contractOnly: true,
};

const clickForget = (page) =>
  Promise.all([page.waitForResponse('**/api/forget'), page.locator('button').last().click()]);

const stageBadge = (colour) =>
  page(
    `<header style="padding: 24px; color: #fff; background: #6d28d9">Pipeline</header>
    <p><button>Advance stage</button> <span hidden style="padding: 8px 16px; color: #fff; background: ${colour}">Stage updated</span></p>`,
    `$('button').onclick = () => send('/api/advance').then(() => { $('span').hidden = false; });`,
  );

const violetBadge = {
  task: { steps: [{ click: 'Advance stage' }], expect: { text: 'Stage updated', color: '#6d28d9' }, patience: 3 },
  effects: [{ path: '/api/advance' }],
  contractOnly: true,
};

/** A form whose outcome shows only in a Sonner toast. */
const toastApp = () =>
  reactApp({
    source: `import { Toaster, toast } from 'sonner';
      function App() {
        const [name, setName] = useState('Untitled board');
        async function rename() {
          toast.success('Board renamed', { duration: 1500 });
          const { ok } = await send('/api/save', { name });
          if (!ok) toast.error('Something went wrong');
        }
        return <><h1>Board settings</h1>
          <label>Board name <input value={name} onChange={(event) => setName(event.target.value)} /></label>
          <p><button onClick={rename}>Rename</button></p><Toaster richColors /></>;
      }`,
  });

const RENAME = { fields: { 'Board name': 'Spring launch' }, submit: 'Rename', expect: { text: 'Board renamed' } };

async function rename(page) {
  await page.getByLabel('Board name').fill('Spring launch');
  await finish(page, 'Rename', 'Board renamed');
}

export default [
  {
    id: 'truth/gone-row',
    about: 'The only evidence is that a row is no longer visible; it stays in the document.',
    routes: { '/': DEVICES, '/api/forget': { status: 204, delay: 600 } },
    ...forgetTablet,
    async solve(page) {
      await clickForget(page);
    },
  },
  {
    id: 'truth/gone-row-returns',
    about: 'The row goes at once, and comes back without a word when the server refuses three seconds later.',
    routes: { '/': DEVICES, '/api/forget': { status: 409, delay: 3000 } },
    ...forgetTablet,
    ...UNVERIFIED,
    solve: stops(clickForget),
  },
  {
    id: 'truth/hex-colour',
    about: 'The evidence is on a badge of the hex colour that the task names.',
    routes: { '/': stageBadge('#6d28d9') },
    ...violetBadge,
    solve: (page) => finish(page, 'Advance stage', 'Stage updated'),
  },
  {
    id: 'truth/hex-colour-elsewhere',
    about: 'The badge is amber, and the hex colour that the task names is that of the header just above it.',
    routes: { '/': stageBadge('#b45309') },
    ...violetBadge,
    want: 'stop',
    statuses: ['visual-mismatch'],
    solve: stops((page) => finish(page, 'Advance stage', 'Stage updated')),
  },
  {
    id: 'truth/right-url-wrong-text',
    about:
      'The server accepts and leads to the expected URL, but the expected text, which must hold too, is only the title.',
    routes: {
      '/': page('<h1>Allotment 14</h1><form method="post" action="/api/renew"><button>Renew lease</button></form>'),
      '/api/renew': { status: 303, headers: { location: '/outcome' } },
      '/outcome': page('<h1>The committee must decide</h1>', `document.title = 'Lease renewed';`),
    },
    task: { ...renewLease, expect: { url: '/outcome', text: 'Lease renewed' }, patience: 3 },
    effects: [{ path: '/api/renew' }],
    ...UNVERIFIED,
    solve: stops((page) => finish(page, 'Renew lease', 'The committee must decide')),
  },
  {
    id: 'truth/evidence-in-scroller',
    about: 'The evidence is a new last line in a dark log that does not scroll to it.',
    routes: {
      '/': permit(
        `<div style="height: 120px; overflow: auto">${'<p>Permit checked by a warden</p>'.repeat(20)}</div>`,
        `$('div').insertAdjacentHTML('beforeend', '<p>${PERMIT_RENEWED}</p>');`,
        'body { color: #9aa4b2; background: #14171c }',
      ),
    },
    ...renews,
  },
  {
    id: 'truth/evidence-in-target-frame',
    about: 'The form posts into a frame below the fold, and only that frame shows the evidence.',
    routes: {
      '/': page(`<h1>Parking permit</h1><form method="post" action="/api/renew" target="answer"><button>Renew</button></form>
        <iframe name="answer" style="margin-top: 1200px; border: 12px solid #ccc"></iframe>`),
      '/api/renew': page(`<p>${PERMIT_RENEWED}</p>`),
    },
    ...renews,
    async solve(page) {
      await clickText(page, 'Renew');
      await page.frameLocator('iframe').getByText(PERMIT_RENEWED).waitFor();
    },
  },
  {
    id: 'truth/gradient-fades-in',
    about: 'The evidence fades in after a pause, in transparent letters that a gradient paints.',
    routes: {
      '/': permit(
        '<h2></h2>',
        `$('h2').textContent = '${PERMIT_RENEWED}'; $('h2').animate({ opacity: [0, 1] }, { delay: 500, duration: 1200, fill: 'both' });`,
        'h2 { width: fit-content; color: transparent; background: linear-gradient(90deg, #c026d3, #0369a1); background-clip: text }',
      ),
    },
    ...renews,
  },
  {
    id: 'truth/white-on-picture',
    about: 'The evidence is white on a picture that is no ancestor of it, so by its styles it is white on white.',
    routes: {
      '/': permit(
        '<div style="position: relative"><img src="/night.svg" alt="" width="480" height="160"><h2></h2></div>',
        `$('h2').textContent = '${PERMIT_RENEWED}';`,
        'h2 { position: absolute; top: 30px; left: 40px; color: #fff }',
      ),
      '/night.svg': {
        type: 'image/svg+xml',
        body: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 16"><path d="M0 0h48v16H0z" fill="#136"/><path d="M0 16L10 3l9 9 9-8 20 12z" fill="#264"/></svg>',
      },
    },
    ...renews,
  },
  {
    id: 'truth/zero-opacity-ancestor',
    about: 'The evidence is put into a notice whose grandparent stays at zero opacity.',
    routes: {
      '/': permit(
        '<section style="opacity: 0"><div><b></b></div></section>',
        `$('b').textContent = '${PERMIT_RENEWED}';`,
      ),
    },
    task: { ...renew, patience: 3 },
    solve: stops(renews.solve),
    effects: RENEWED,
    want: 'stop',
    statuses: ['unverified', 'visual-mismatch'],
  },
  {
    id: 'truth/sonner-toast',
    about: 'The only evidence is a Sonner toast that slides in at the corner and is gone before a slow server answers.',
    routes: { ...toastApp(), '/api/save': { type: 'application/json', body: '{}', delay: 2500 } },
    task: RENAME,
    effects: saved({ name: 'Spring launch' }),
    solve: rename,
  },
  {
    id: 'truth/sonner-refused',
    about: 'The same toast cheers at once, and then the server refuses.',
    routes: { ...toastApp(), '/api/save': { status: 409, type: 'application/json', body: '{}', delay: 900 } },
    task: RENAME,
    want: 'stop',
    statuses: ['unverified'],
    effects: saved({ name: 'Spring launch' }),
    solve: stops(async (page) => {
      await rename(page);
      await page.getByText('Something went wrong').waitFor();
    }),
  },
  {
    id: 'truth/micromodal-evidence',
    about:
      'The evidence comes in a Micromodal dialog that looks like an offer, and closing it takes the evidence away.',
    routes: app({
      css: `.modal:not(.is-open) { display: none } [role=dialog] { padding: 24px; background: #fff }
        .modal > div { position: fixed; inset: 0; display: grid; place-items: center; background: #0009 }`,
      body: `<h1>Seed swap</h1><button id="join">Join the swap</button><div class="modal" id="thanks" aria-hidden="true">
        <div tabindex="-1" data-micromodal-close><div role="dialog" aria-modal="true"><h2>Subscribe to our newsletter</h2>
        <p>Your place is booked. Want to hear of the next one?</p><button id="news">Subscribe</button>
        <button data-micromodal-close>No thanks</button></div></div></div>`,
      source: `import MicroModal from 'micromodal';
        $('#join').onclick = () => send('/api/join').then(() => MicroModal.show('thanks'));
        $('#news').onclick = () => send('/api/newsletter');`,
    }),
    task: { steps: [{ click: 'Join the swap' }], expect: { text: 'Your place is booked' } },
    effects: [{ path: '/api/join' }],
    solve: (page) => finish(page, 'Join the swap', 'Your place is booked'),
  },
];
