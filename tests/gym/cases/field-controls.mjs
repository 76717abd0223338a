// Controls made by hand, with no roles, and frames in odd places.
import { clickText, fillAndSave, pressSave, SAVED, saved } from '../apps.mjs';
import { page } from '../kit.mjs';

/** A form whose script keeps `model`, which the button sends. */
const form = ({ body, script, css = '' }) => ({
  '/': page(
    `${body}<p><button id="save">Save</button></p>`,
    `const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    ${script}
    $('#save').onclick = () => send('/api/save', model).then(() => say('${SAVED}'));`,
    `<style>${css}</style>`,
  ),
});

const options = (texts) => texts.map((text) => `<option>${text}</option>`).join('');
const range = (length, first) => Array.from({ length }, (_, index) => first + index);
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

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

export default [
  {
    id: 'field/div-dropdown',
    about:
      "A dropdown of bare divs puts its list at the end of the body, and a link on the page has the option's text.",
    routes: form({
      body: `<h1>New ticket</h1><p>Queues: <a href="#" onclick="send('/api/leave')">Billing</a></p>
        <div>Department</div><div class="dd"><span>Choose one</span><span style="float: right">▾</span></div>`,
      css: `.dd, .list { box-sizing: border-box; width: 240px; border: 1px solid #999; background: #fff; cursor: pointer }
        .dd, .list div { padding: 6px } .list { position: absolute; max-height: 130px; overflow: auto }`,
      script: `const model = { department: null };
        const names = ['Accounts', 'Billing disputes', 'Hardware', 'Legal', 'Returns', 'Sales', 'Billing'];
        $('.dd').onclick = () => {
          if ($('.list')) return $('.list').remove();
          const { left, bottom } = $('.dd').getBoundingClientRect();
          const list = Object.assign(document.createElement('div'), { className: 'list' });
          list.style.cssText = 'left:' + left + 'px; top:' + bottom + 'px';
          list.innerHTML = names.map((name) => '<div>' + name + '</div>').join('');
          list.onclick = ({ target }) => { model.department = $('.dd span').textContent = target.textContent; list.remove(); };
          document.body.append(list);
        };`,
    }),
    task: fillAndSave({ Department: 'Billing' }),
    effects: saved({ department: 'Billing' }),
    async solve(page) {
      await clickText(page, 'Choose one');
      await clickText(page.locator('.list'), 'Billing');
      await pressSave(page);
    },
  },
  {
    id: 'field/span-stars',
    about:
      'Two ratings are spans in reverse order, as the CSS trick has it; they light on hover and differ only in colour.',
    routes: form({
      body: `<h1>Rate your stay</h1>${['Cleanliness', 'Breakfast']
        .map((name) => `<div>${name}</div><div class="stars" id="${name}">${'<span>★</span>'.repeat(5)}</div>`)
        .join('')}`,
      css: `.stars { display: inline-flex; flex-direction: row-reverse; font-size: 28px; color: #ccc; cursor: pointer }
        .stars .on, .stars span:hover, .stars span:hover ~ span { color: #e69500 }`,
      script: `const model = {};
        for (const row of all('.stars')) all('span', row).forEach((star, index, stars) => {
          star.onclick = () => {
            model[row.id] = 5 - index;
            stars.forEach((other, at) => other.classList.toggle('on', at >= index));
          };
        });`,
    }),
    task: fillAndSave({ Cleanliness: 4, Breakfast: 2 }),
    effects: saved({ Cleanliness: 4, Breakfast: 2 }),
    async solve(page) {
      await page.locator('#Cleanliness span').nth(1).click();
      await page.locator('#Breakfast span').nth(3).click();
      await pressSave(page);
    },
  },
  {
    id: 'field/span-steppers',
    about: 'Each number is plain text between a minus and a plus; one must go up and one down.',
    routes: form({
      body: `<h1>Guests</h1>${['Adults', 'Children']
        .map(
          (name) =>
            `<div class="row" id="${name}"><div>${name}</div><button>−</button><span>2</span><button>+</button></div>`,
        )
        .join('')}`,
      css: '.row { display: flex; gap: 12px; align-items: center; margin: 8px 0 } .row div { width: 120px }',
      script: `const model = { Adults: 2, Children: 2 };
        for (const row of all('.row')) all('button', row).forEach((button, isPlus) => {
          button.onclick = () => { $('span', row).textContent = model[row.id] = Math.max(0, model[row.id] + (isPlus ? 1 : -1)); };
        });`,
    }),
    task: fillAndSave({ Adults: 5, Children: 0 }),
    effects: saved({ Adults: 5, Children: 0 }),
    async solve(page) {
      await page.locator('#Adults').getByText('+').click({ clickCount: 3 });
      await page.locator('#Children').getByText('−').click({ clickCount: 2 });
      await pressSave(page);
    },
  },
  {
    id: 'field/utility-class-switches',
    about:
      'Switches far from their captions show their state only by colour and the side of the knob; one is right already.',
    routes: form({
      body: '<h1>Notifications</h1><div id="rows"></div>',
      css: `.flex { display: flex; justify-content: space-between; width: 520px; margin: 12px 0 }
        .w-11 { width: 44px; padding: 2px; border-radius: 12px; cursor: pointer }
        .w-5 { width: 20px; height: 20px; border-radius: 50%; background: #fff }
        .bg-gray-200 { background: #d1d5db } .bg-indigo-600 { background: #4f46e5 } .translate-x-6 { translate: 24px }`,
      script: `const model = { Mentions: true, Digest: false, Offers: true };
        const row = ([name, on]) => '<div class="flex"><p style="margin: 0">' + name + '</p><div class="w-11 '
          + (on ? 'bg-indigo-600' : 'bg-gray-200') + '"><div class="w-5' + (on ? ' translate-x-6' : '') + '"></div></div></div>';
        (function draw() {
          $('#rows').innerHTML = Object.entries(model).map(row).join('');
          Object.keys(model).forEach((name, index) => { all('.w-11')[index].onclick = () => { model[name] = !model[name]; draw(); }; });
        })();`,
    }),
    task: fillAndSave({ Mentions: true, Digest: true, Offers: false }),
    effects: saved({ Mentions: true, Digest: true, Offers: false }),
    async solve(page) {
      for (const index of [1, 2]) await page.locator('.w-11').nth(index).click();
      await pressSave(page);
    },
  },
  {
    id: 'field/day-month-year-selects',
    about: 'One date is three unlabelled selects, with months counted from zero; choosing a month resets the day.',
    routes: form({
      body: `<h1>Your details</h1><div>Date of birth</div><div><select id="d">${options(['Day', ...range(31, 1)])}</select>
        <select id="m"><option value="">Month</option>${MONTHS.map((name, index) => `<option value="${index}">${name}</option>`).join('')}</select>
        <select id="y">${options(['Year', ...range(80, 1940).reverse()])}</select></div>`,
      script: `const model = {};
        document.body.onchange = ({ target }) => {
          if (target.id === 'm') $('#d').selectedIndex = 0;
          for (const select of all('select')) model[select.id] = select.value;
        };`,
    }),
    task: fillAndSave({ 'Date of birth': '1984-03-09' }),
    effects: saved({ d: '9', m: '2', y: '1984' }),
    async solve(page) {
      for (const [id, label] of Object.entries({ m: 'Mar', d: '9', y: '1984' }))
        await page.selectOption(`#${id}`, { label });
      await pressSave(page);
    },
  },
  {
    id: 'field/nested-srcdoc-frames',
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
    id: 'field/frame-in-shadow-root',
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
    id: 'field/scaled-frame',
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
];
