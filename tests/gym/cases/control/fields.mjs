// Fields in plain HTML and JavaScript: finding them by what a person reads, and making them take a value.
import { finish, saved } from '../../apps.mjs';
import { page } from '../../kit.mjs';
import { DRAFT, onSubmit } from '../../parts/forms.mjs';
import { style } from '../../parts/snippets.mjs';

/** A form of text fields. Each of `entries` is the label in the task, the field's name, and the value. */
function textForm({ body, css = '', entries, untouched, submit, done }) {
  return {
    routes: {
      '/': page(`<form>${body}<button>${submit}</button></form>`, DRAFT + onSubmit(done, 'draft'), style(css)),
    },
    task: {
      fields: Object.fromEntries(entries.map(([label, , value]) => [label, value])),
      submit,
      expect: { text: done },
    },
    effects: saved({ ...untouched, ...Object.fromEntries(entries.map(([, name, value]) => [name, value])) }),
    async solve(page) {
      for (const [, name, value] of entries) await page.locator(`[name="${name}"]`).fill(value);
      await finish(page, submit, done);
    },
  };
}

const STATIONS = ['Port Alder North', 'Port Alder Quay', 'Port Alder', 'Port Elm', 'Millbrook'];

export default [
  {
    id: 'control/native-form',
    about: 'One form holds each kind of native control, some with a default that must go.',
    routes: {
      '/': page(
        `<h1>Book a workshop</h1><form>
        <label>Country <select name="country"><option value="">Choose…
          <optgroup label="Africa"><option value="NG">Nigeria<option value="NE">Niger</optgroup>
          <optgroup label="Europe"><option value="NO">Norway</optgroup></select></label>
        <label for="topics">Topics</label>
        <select id="topics" name="topics" multiple><option value="1" selected>Glazing<option value="2">Throwing
          <option value="3">Trimming<option value="4">Firing</select>
        <fieldset><legend>Level</legend>
          <label><input type="radio" name="level" value="a" checked> Beginner</label>
          <label><input type="radio" name="level" value="b"> Advanced</label></fieldset>
        <label><input type="checkbox" name="apron"> Borrow an apron</label>
        <label><input type="checkbox" name="news" checked> Send me news</label>
        <label>Start date <input type="date" name="start"></label>
        <label>Clay in kilos <input type="range" name="clay" min="1" max="20" value="2"></label>
        <label>Seats <input type="number" name="seats" min="1" value="1"></label>
        <label>Notes <textarea name="notes"></textarea></label>
        <button>Book now</button></form>`,
        `const values = (data) =>
        ({ ...Object.fromEntries(data), topics: data.getAll('topics'), apron: data.has('apron'), news: data.has('news') });
      ${onSubmit('Workshop booked', 'values(new FormData(event.target))')}`,
      ),
    },
    task: {
      fields: {
        Country: 'Niger',
        Topics: ['Throwing', 'Firing'],
        Level: 'Advanced',
        'Borrow an apron': true,
        'Send me news': false,
        'Start date': '2031-04-09',
        'Clay in kilos': 13,
        Seats: 3,
        Notes: 'One left-handed wheel.\nWe arrive early.',
      },
      submit: 'Book now',
      expect: { text: 'Workshop booked' },
    },
    effects: saved({
      country: 'NE',
      topics: ['2', '4'],
      level: 'b',
      apron: true,
      news: false,
      start: '2031-04-09',
      clay: '13',
      seats: '3',
      notes: 'One left-handed wheel.\nWe arrive early.',
    }),
    async solve(page) {
      await page.getByLabel('Country').selectOption('NE');
      await page.getByLabel('Topics').selectOption(['2', '4']);
      await page.getByLabel('Advanced').check();
      await page.getByLabel('Borrow an apron').check();
      await page.getByLabel('Send me news').uncheck();
      await page.getByLabel('Start date').fill('2031-04-09');
      await page.getByLabel('Clay in kilos').fill('13');
      await page.getByLabel('Seats').fill('3');
      await page.getByLabel('Notes').fill('One left-handed wheel.\nWe arrive early.');
      await finish(page, 'Book now', 'Workshop booked');
    },
  },
  {
    id: 'control/label-sources',
    about:
      'No field has a label element: the names come from a placeholder, aria-labelledby, a table cell and nearby text.',
    ...textForm({
      body: `<h1>Supplier details</h1>
        <p><input name="f1" placeholder="Company"></p>
        <p><b id="t1">Billing</b> <span id="t2">contact</span> <input name="f2" aria-labelledby="t1 t2"></p>
        <table><tr><td>Tax number</td><td><input name="f3"></td><td>Branch</td><td><input name="f4"></td></tr>
          <tr><td>Bank</td><td><input name="f5"></td><td>Account</td><td><input name="f6"></td></tr></table>
        <div class="cap">Street</div><div><input name="f7"></div>
        <div class="cap">Town</div><div><input name="f8"></div>
        <p>Postcode <input name="f9" size="8"> Region <input name="f10"></p>`,
      css: '.cap { margin-top: 16px; font-size: 14px } td { padding-right: 12px }',
      entries: [
        ['Company', 'f1', 'Example Tiles'],
        ['Billing contact', 'f2', 'Accounts desk'],
        ['Branch', 'f4', 'East'],
        ['Bank', 'f5', 'Sample Savings'],
        ['Town', 'f8', 'Millbrook'],
        ['Region', 'f10', 'Uplands'],
      ],
      untouched: { f3: '', f6: '', f7: '', f9: '' },
      submit: 'Add supplier',
      done: 'Supplier added',
    }),
  },
  {
    id: 'control/label-noise',
    about: 'Labels carry stars, colons, odd case and non-breaking spaces, and longer labels contain the wanted ones.',
    ...textForm({
      body: `<h1>Visitor pass</h1>
        <label>Company name <input name="company"></label>
        <label>NAME <abbr title="required">*</abbr> <input name="visitor"></label>
        <label>Host&nbsp;phone&nbsp;number: <input name="host"></label>
        <label>Phone&nbsp;Number&nbsp;: <input name="phone"></label>
        <label for="plate"><span>*</span> licence
            <em>plate</em>:</label><input id="plate" name="plate">
        <label class="needed" for="reason">Reason for visit:</label><p><input id="reason" name="reason"></p>`,
      css: '.needed::after { content: " *"; color: #b00 }',
      entries: [
        ['Name', 'visitor', 'Test Person'],
        ['Phone number', 'phone', '555 0100'],
        ['Licence plate', 'plate', 'TEST 123'],
        ['Reason for visit', 'reason', 'Boiler check'],
      ],
      untouched: { company: '', host: '' },
      submit: 'Request pass',
      done: 'Your pass is ready',
    }),
  },
  {
    id: 'control/unicode-values',
    about: 'Values hold accents, CJK and joined emoji, none of which is a key on the keyboard.',
    ...textForm({
      body: `<h1>Gift card</h1><label>Libellé <input name="title"></label><label>住所 <input name="address"></label>
        <label>Greeting <textarea name="greeting"></textarea></label>`,
      entries: [
        ['Libellé', 'title', 'Crème brûlée, jalapeño, Straße'],
        ['住所', 'address', '見本市 𠮷野町 1-2 서울'],
        ['Greeting', 'greeting', 'Well done 🎉 👩‍🚀 👍🏽'],
      ],
      submit: 'Make card',
      done: 'The card is on its way',
    }),
  },
  {
    id: 'control/replace-prefilled',
    about:
      'Old values must go: one starts with the new value, one differs only in case, one has lines, one is cleared.',
    ...textForm({
      body: `<h1>Delivery address</h1>
        <label>Street <input name="street" size="30" value="12 Harbour Road, rear door"></label>
        <label>Town <input name="town" value="millbrook"></label>
        <label>Flat <input name="flat" value="3B"></label>
        <label>Postcode <input name="postcode" value="00123"></label>
        <label>Directions <textarea name="directions" rows="3">Ring twice.\nMind the dog.</textarea></label>`,
      entries: [
        ['Street', 'street', '12 Harbour Road'],
        ['Town', 'town', 'Millbrook'],
        ['Flat', 'flat', ''],
        ['Directions', 'directions', 'Leave it in the porch.'],
      ],
      untouched: { postcode: '00123' },
      submit: 'Update address',
      done: 'Address updated',
    }),
  },
  {
    id: 'control/honeypot',
    about: 'A field that no person can see comes first and has the same label as the real one.',
    ...textForm({
      body: `<h1>Join the list</h1>
        <div class="aux"><label>Email <input name="email" type="email" tabindex="-1" autocomplete="off"></label></div>
        <label>Email <input name="k7q" type="email"></label>`,
      css: '.aux { position: absolute; left: -5000px }',
      entries: [['Email', 'k7q', 'person@example.test']],
      untouched: { email: '' },
      submit: 'Subscribe',
      done: 'You are on the list',
    }),
  },
  {
    id: 'control/class-only-checkbox',
    about:
      'Checkboxes show their state only in a class and save at once; the one that is already on must not be touched.',
    routes: {
      '/': page(
        '<h1>Notifications</h1><div id="options"></div><button>Finish setup</button>',
        `
        const options = { 'Order updates': true, 'Weekly digest': false, 'Partner offers': true };
        for (const name in options) {
          const row = document.createElement('div');
          row.className = 'option';
          row.innerHTML = '<span class="checkbox"></span><span>' + name + '</span>';
          const draw = () => row.firstChild.classList.toggle('checked', options[name]);
          row.addEventListener('click', () => {
            options[name] = !options[name];
            draw();
            send('/api/option', { name, on: options[name] });
          });
          draw();
          $('#options').append(row);
        }
        $('button').onclick = async () => { await send('/api/save', options); say('Setup finished'); };`,
        style(`.option { display: flex; gap: 8px; align-items: center; width: 240px; margin: 12px 0; cursor: pointer }
        .checkbox { width: 18px; height: 18px; border: 2px solid #456; border-radius: 3px; color: #fff; line-height: 18px }
        .checked { background: #456 } .checked::after { content: "✓" }`),
      ),
    },
    task: {
      fields: { 'Order updates': true, 'Weekly digest': true, 'Partner offers': false },
      submit: 'Finish setup',
      expect: { text: 'Setup finished' },
    },
    effects: [
      { path: '/api/option', body: { name: 'Weekly digest', on: true } },
      { path: '/api/option', body: { name: 'Partner offers', on: false } },
      ...saved({ 'Order updates': true, 'Weekly digest': true, 'Partner offers': false }),
    ],
    async solve(page) {
      await page.getByText('Weekly digest').click();
      await page.getByText('Partner offers').click();
      await finish(page, 'Finish setup', 'Setup finished');
    },
  },
  {
    id: 'control/code-boxes',
    about: 'One code is spread over six one-digit boxes that pass the focus along.',
    routes: {
      '/': page(
        `<h1>Check your phone</h1><form><fieldset><legend>Verification code</legend>
        ${[1, 2, 3, 4, 5, 6].map((n) => `<input maxlength="1" inputmode="numeric" aria-label="Digit ${n}">`).join('')}
        </fieldset><button>Verify</button></form>`,
        `
        const digits = Array(6).fill('');
        const boxes = [...document.querySelectorAll('input')];
        boxes.forEach((box, index) => box.addEventListener('input', () => {
          box.value = digits[index] = box.value.replace(/\\D/g, '').slice(-1);
          if (box.value) boxes[index + 1]?.focus();
        }));
        ${onSubmit('Phone confirmed', `{ code: digits.join('') }`)}`,
        style(
          'fieldset { border: 0; padding: 8px 0 16px } input { width: 36px; margin-right: 8px; font-size: 28px; text-align: center }',
        ),
      ),
    },
    task: { fields: { 'Verification code': '048813' }, submit: 'Verify', expect: { text: 'Phone confirmed' } },
    effects: saved({ code: '048813' }),
    async solve(page) {
      await page.getByLabel('Digit 1').click();
      await page.keyboard.type('048813');
      await finish(page, 'Verify', 'Phone confirmed');
    },
  },
  {
    id: 'control/late-autocomplete',
    about:
      'Typed text counts for nothing until a suggestion is picked; they come a second late, and the right one is last.',
    routes: {
      '/': page(
        `<h1>Home station</h1><form><label for="station">Station</label>
        <input id="station" role="combobox" aria-autocomplete="list" aria-expanded="false" aria-controls="hits" autocomplete="off">
        <ul id="hits" role="listbox" hidden></ul><p><button>Set station</button></p></form>`,
        `
        const input = $('input'), list = $('ul');
        let chosen = null, timer;
        const open = (isOpen) => { list.hidden = !isOpen; input.ariaExpanded = isOpen; };
        async function suggest(text) {
          const hits = await (await fetch('/stations?q=' + encodeURIComponent(text))).json();
          if (text !== input.value) return;
          list.replaceChildren(...hits.map(({ id, name }) => Object.assign(document.createElement('li'), {
            role: 'option',
            innerHTML: '<b>' + name.slice(0, text.length) + '</b>' + name.slice(text.length),
            onclick() { chosen = id; input.value = name; open(false); },
          })));
          open(hits.length > 0);
        }
        input.addEventListener('input', () => {
          chosen = null;
          open(false);
          clearTimeout(timer);
          if (input.value.length > 1) timer = setTimeout(suggest, 250, input.value);
        });
        ${onSubmit('Home station changed', '{ station: chosen }')}`,
        style(`ul { position: absolute; margin: 0; padding: 0; width: 220px; list-style: none; background: #fff; border: 1px solid #999 }
        li { padding: 4px 8px } li:hover { background: #def }`),
      ),
      '/stations': ({ query }) => ({
        type: 'application/json',
        delay: 800,
        body: JSON.stringify(
          STATIONS.map((name, id) => ({ id, name })).filter(({ name }) =>
            name.toLowerCase().startsWith(query.get('q').toLowerCase()),
          ),
        ),
      }),
    },
    task: { fields: { Station: 'Port Alder' }, submit: 'Set station', expect: { text: 'Home station changed' } },
    effects: saved({ station: STATIONS.indexOf('Port Alder') }),
    async solve(page) {
      await page.getByRole('combobox').fill('Port Alder');
      await page.getByRole('option', { name: 'Port Alder', exact: true }).click();
      await finish(page, 'Set station', 'Home station changed');
    },
  },
];
