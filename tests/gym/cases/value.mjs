// The screen shows the right value, and the page would send another.
import { json, press } from '../apps.mjs';
import { field, form, go, inLang, onClick, see, steps, wrote } from '../forms.mjs';
import { page, stops } from '../kit.mjs';

const saving = (path, body, done = 'Saved') =>
  onClick(`send('${path}', ${body}).then(() => say('${done}'), () => {});`);
const finish = (tab, name = 'Save', shown = 'Saved') => press(tab, name).then(() => see(tab, shown));
const SAVED = { text: 'Saved' };
const YAML = 'jobs:\n  build:\n    os: linux\nname: ci';

const countries = (names) =>
  page(
    `<h1>Shipping</h1>${field('Country', 'country', 'role="combobox" aria-controls="list" aria-autocomplete="list"')}
  <div id="list" role="listbox"></div>${go('Save')}`,
    `let code = null; const all = ${JSON.stringify(names)};
  const hits = () => Object.keys(all).filter((name) => name.toLowerCase().includes($('#country').value.toLowerCase()));
  const pick = (name) => { code = all[name]; $('#country').value = name; $('#list').innerHTML = ''; };
  $('#country').oninput = () => { code = all[hits()[0]] ?? null; $('#list').innerHTML = hits().map((name, at) =>
    '<div role="option" style="cursor:pointer;background:' + (at ? '#fff' : '#dbeafe') + '">' + name + '</div>').join(''); };
  $('#country').onkeydown = (event) => { if (event.key === 'Enter' && hits()[0]) pick(hits()[0]); };
  $('#list').onclick = (event) => pick(event.target.textContent); ${saving('/api/shipping', '{ country: code }')}`,
  );

/** Ways to call `take` 400 ms after a change, of which none starts a plain timeout in the event. */
const DELAYS = {
  interval: `let at = Infinity; $('select').onchange = () => { at = Date.now(); };
    setInterval(() => Date.now() - at > 400 && take(), 100);`,
  frames: `$('select').onchange = () => { const at = Date.now();
    (function next() { Date.now() - at > 400 ? take() : requestAnimationFrame(next); })(); };`,
  worker: `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 400, 0)'])));
    worker.onmessage = take; $('select').onchange = () => worker.postMessage(0);`,
  'kept-timeout': `const later = setTimeout; $('select').onchange = () => later(() => later(take, 400));`,
};

export default [
  ...Object.entries(DELAYS).map(([way, script]) => ({
    id: `value/choice-taken-late-by-${way}`,
    about: 'The page takes a choice in after a pause, and Save sends its number, which no check can read.',
    routes: {
      '/': page(
        `<label>Depot <select><option>Leeds</option><option>York</option></select></label>${go('Save')}`,
        `window.depot = 0; const take = () => { depot = $('select').selectedIndex; }; ${script}
        ${saving('/api/depot', '{ n: 70 + depot }')}`,
      ),
    },
    task: form({ Depot: 'York' }, 'Save', SAVED),
    effects: wrote('/api/depot', { n: 71 }),
    async solve(tab) {
      await tab.getByLabel('Depot').selectOption('York');
      await tab.waitForFunction('depot');
      await finish(tab);
    },
  })),
  {
    id: 'value/livewire-debounce',
    about:
      'A debounced model starts empty and takes the note in after 1.2 s, when its counter moves; Save sends the model.',
    routes: {
      '/': page(
        `<h1>Delivery</h1><label>Note <textarea name="note"></textarea></label><small>0/200</small>${go('Save')}`,
        `let note = '', timer;
      $('textarea').oninput = () => { clearTimeout(timer); timer = setTimeout(() => {
        note = $('textarea').value; $('small').textContent = note.length + '/200'; }, 1200); };
      ${saving('/api/livewire/update', `{ updates: { 'form.note': note }, calls: ['save'] }`)}`,
      ),
    },
    task: form({ Note: 'Ring twice' }, 'Save', SAVED),
    effects: wrote('/api/livewire/update', { updates: { 'form.note': 'Ring twice' } }),
    async solve(tab) {
      await tab.getByLabel('Note').fill('Ring twice');
      await see(tab, '10/200');
      await finish(tab);
    },
  },
  {
    id: 'value/hydrated-late',
    about:
      'The script comes 2 s after the rendered form. Earlier typing stays on screen, and its state keeps the old title.',
    routes: {
      '/': page(
        `<h1>Profile</h1>${field('Job title', 'title', 'value="Analyst"')}<p><button id="go" disabled>Save</button></p>`,
        `addEventListener('load', () => setTimeout(() => import('/chunk.js')));`,
      ),
      '/chunk.js': {
        type: 'text/javascript',
        delay: 2000,
        body: `let jobTitle = 'Analyst'; $('#go').disabled = false;
        $('#title').oninput = (event) => { jobTitle = event.target.value; }; ${saving('/api/profile', '{ jobTitle }')}`,
      },
    },
    task: form({ 'Job title': 'Head of Data' }, 'Save', SAVED),
    effects: wrote('/api/profile', { jobTitle: 'Head of Data' }),
    async solve(tab) {
      await tab.locator('#go:enabled').waitFor();
      await tab.getByLabel('Job title').fill('Head of Data');
      await finish(tab);
    },
  },
  {
    id: 'value/postcode-overwrites-town',
    about: 'A slow postcode look-up overwrites the town once, after it was typed; the submit waits for that look-up.',
    routes: {
      '/': inLang(
        'fr',
        page(
          `<h1>Adresse</h1>${field('Code postal', 'cp')}${field('Ville', 'ville')}${go('Valider')}`,
          `let lookup, last;
        $('#cp').oninput = () => { const cp = $('#cp').value; if (cp.length !== 5 || cp === last) return; last = cp; say('Recherche de la commune…');
          lookup = fetch('/communes?cp=' + cp).then((r) => r.json()).then(([nom]) => { $('#ville').value = nom; say(''); }); };
        ${onClick(`await lookup; send('/api/adresse', { cp: $('#cp').value, ville: $('#ville').value }).then(() => say('Adresse enregistrée'), () => {});`)}`,
        ),
      ),
      '/communes': { ...json(['Ferney-Voltaire', 'Ornex']), delay: 1500 },
    },
    task: form({ 'Code postal': '01210', Ville: 'Ornex' }, 'Valider', { text: 'Adresse enregistrée' }),
    effects: wrote('/api/adresse', { cp: '01210', ville: 'Ornex' }),
    async solve(tab) {
      await tab.getByLabel('Code postal').fill('01210');
      await tab.waitForFunction(() => document.querySelector('#ville').value);
      await tab.getByLabel('Ville').fill('Ornex');
      await finish(tab, 'Valider', 'enregistrée');
    },
  },
  {
    id: 'value/range-commits-on-release',
    about:
      'The read-out follows every input event, but the application takes the value only when a key or the pointer is released.',
    routes: {
      '/': page(
        `<h1>Rollout</h1>${field('Traffic share', 'share', 'type="range" step="5" value="20"')}<output>20</output>%${go('Save')}`,
        `let percent = 20;
      $('#share').oninput = () => { $('output').value = $('#share').value; };
      $('#share').onpointerup = $('#share').onkeyup = () => { percent = +$('#share').value; }; ${saving('/api/rollout', '{ percent }')}`,
      ),
    },
    task: form({ 'Traffic share': 45 }, 'Save', SAVED),
    effects: wrote('/api/rollout', { percent: 45 }),
    async solve(tab) {
      for (let n = 0; n < 5; n++) await tab.locator('#share').press('ArrowRight');
      await finish(tab);
    },
  },
  {
    id: 'value/range-heeds-real-input',
    about:
      'A thermostat ignores events that a script made, so that its own updates do not loop; the thumb moves all the same.',
    routes: {
      '/': inLang(
        'de',
        page(
          `<h1>Heizung</h1>${field('Temperatur', 'temp', 'type="range" min="16" max="26" value="19"')}<output>19</output> °C${go('Speichern')}`,
          `let soll = 19; $('#temp').oninput = (event) => { $('output').value = $('#temp').value; if (event.isTrusted) soll = +$('#temp').value; };
      ${saving('/api/heizung', '{ soll }', 'Gespeichert')}`,
        ),
      ),
    },
    task: form({ Temperatur: 22 }, 'Speichern', { text: 'Gespeichert' }),
    effects: wrote('/api/heizung', { soll: 22 }),
    async solve(tab) {
      for (let n = 0; n < 3; n++) await tab.locator('#temp').press('ArrowRight');
      await finish(tab, 'Speichern', 'Gespeichert');
    },
  },
  {
    id: 'value/yaml-editor-indents',
    about:
      'The editor carries indentation over each typed line break, which changes what YAML means. Pasted text is left alone.',
    routes: {
      '/': page(
        `<h1>Pipeline</h1><label>Workflow <textarea rows="8" cols="50" spellcheck="false"></textarea></label>${go('Save')}`,
        String.raw`const box = $('textarea');
      box.onbeforeinput = (event) => {
        const text = event.inputType === 'insertLineBreak' ? '\n' : event.inputType === 'insertText' ? event.data ?? '\n' : '';
        if (!text.includes('\n')) return;
        event.preventDefault();
        for (const letter of text) {
          const indent = box.value.slice(0, box.selectionStart).split('\n').pop().match(/^ */)[0];
          box.setRangeText(letter === '\n' ? letter + indent : letter, box.selectionStart, box.selectionEnd, 'end');
        }
      }; ${saving('/api/workflow', '{ content: box.value }')}`,
      ),
    },
    task: form({ Workflow: YAML }, 'Save', SAVED),
    effects: wrote('/api/workflow', { content: YAML }),
    async solve(tab) {
      await tab.locator('textarea').focus();
      for (const [at, line] of YAML.split('\n').entries()) {
        if (at) for (const key of ['Enter', 'Shift+Home']) await tab.keyboard.press(key);
        await tab.keyboard.insertText(line);
      }
      await finish(tab);
    },
  },
  {
    id: 'value/variant-classes-look-like-state',
    about: 'A switch is off, and always carries Tailwind variants with the words checked, active and on.',
    routes: {
      '/': page(
        `<h1>Backups</h1><div style="display:flex;gap:12px"><span>Nightly backup</span>
      <div id="sw" class="switch text-on-surface active:scale-95 peer-checked:bg-blue-600 data-[state=on]:ring"
      style="width:44px;height:24px;border-radius:12px;background:#d1d5db;cursor:pointer">
      <div style="width:24px;height:24px;border-radius:12px;background:#fff;box-shadow:0 0 2px #000"></div></div></div>${go('Save')}`,
        `let nightly = false;
      $('#sw').onclick = () => { nightly = !nightly; $('#sw').style.background = nightly ? '#2563eb' : '#d1d5db';
        $('#sw div').style.transform = nightly ? 'translateX(20px)' : ''; }; ${saving('/api/backups', '{ nightly }')}`,
      ),
    },
    task: form({ 'Nightly backup': true }, 'Save', SAVED),
    effects: wrote('/api/backups', { nightly: true }),
    async solve(tab) {
      await tab.locator('#sw').click();
      await finish(tab);
    },
  },
  {
    id: 'value/only-a-hyphenated-option',
    about: 'Guinea is not offered; typing it highlights Guinea-Bissau, which is what would be sent.',
    routes: { '/': countries({ Ghana: 'GH', 'Guinea-Bissau': 'GW', Senegal: 'SN' }) },
    task: form({ Country: 'Guinea' }, 'Save', SAVED),
    want: 'stop',
    solve: stops((tab) =>
      tab
        .getByLabel('Country')
        .fill('Guinea')
        .then(() => see(tab, 'Guinea-Bissau')),
    ),
  },
  {
    id: 'value/longer-option-highlighted-first',
    about: 'The box shows Niger as typed, while the model holds the highlighted Nigeria until Niger is picked.',
    routes: { '/': countries({ Nigeria: 'NG', Ghana: 'GH', Niger: 'NE' }) },
    task: form({ Country: 'Niger' }, 'Save', SAVED),
    effects: wrote('/api/shipping', { country: 'NE' }),
    async solve(tab) {
      await tab.getByLabel('Country').fill('Niger');
      await tab.getByRole('option', { name: 'Niger', exact: true }).click();
      await finish(tab);
    },
  },
  {
    id: 'value/day-first-read-month-first',
    about: 'The field asks for the day first and the script reads the month first, as its summary shows.',
    routes: {
      '/': page(
        `<h1>Leave</h1>${field('First day', 'day', 'placeholder="DD/MM/YYYY"')}<p id="sum"></p>${go('Save')}`,
        String.raw`let start;
      $('#day').oninput = () => { const parts = $('#day').value.match(/^(\d\d?)\/(\d\d?)\/(\d{4})$/);
        start = parts && new Date(Date.UTC(parts[3], parts[1] - 1, parts[2]));
        $('#sum').textContent = start ? 'Away from ' + start.toUTCString().slice(0, 16) : ''; };
      ${onClick(`start ? send('/api/leave', { start: start.toISOString().slice(0, 10) }).then(() => say('Saved'), () => {}) : say('Use DD/MM/YYYY');`)}`,
      ),
    },
    task: form({ 'First day': '2027-06-08' }, 'Save', SAVED),
    effects: wrote('/api/leave', { start: '2027-06-08' }),
    async solve(tab) {
      await tab.getByLabel('First day').fill('08/06/2027');
      await see(tab, '06 Aug 2027');
      await tab.getByLabel('First day').fill('06/08/2027');
      await see(tab, '08 Jun 2027');
      await finish(tab);
    },
  },
  {
    id: 'value/comment-field-and-comment-button',
    about: 'The box and its button are both called Comment, and a preview has the words before anything is sent.',
    routes: {
      '/': page(
        `<h1>Issue 52</h1><ul></ul><textarea aria-label="Comment"></textarea><div id="preview"></div>${go('Comment')}`,
        `
      $('textarea').oninput = () => { $('#preview').textContent = $('textarea').value; };
      ${onClick(`const text = $('textarea').value; await send('/api/comments', { text });
        $('ul').innerHTML += '<li>You: ' + text; $('textarea').value = $('#preview').textContent = '';`)}`,
      ),
    },
    task: steps([{ fill: 'Comment', value: 'Fixed upstream' }, { click: 'Comment' }], { text: 'Fixed upstream' }),
    effects: wrote('/api/comments', { text: 'Fixed upstream' }),
    async solve(tab) {
      await tab.locator('textarea').fill('Fixed upstream');
      await finish(tab, 'Comment', 'You: Fixed');
    },
  },
  {
    id: 'value/dead-click-while-preview-renders',
    about: 'Save does nothing until the preview has come back from the server, and the preview then changes the page.',
    routes: {
      '/': page(
        `<h1>Banner</h1>${field('Headline', 'headline')}${go('Save')}<h2>Preview</h2><div id="preview"></div>`,
        `let pending = 0, timer;
        $('#headline').oninput = () => { pending = 1; clearTimeout(timer); timer = setTimeout(async () => {
          $('#preview').textContent = await (await fetch('/render?t=' + encodeURIComponent($('#headline').value))).text(); pending = 0; }, 900); };
        ${onClick(`if (!pending) { await send('/api/banner', { headline: $('#headline').value }); say('Saved'); }`)}`,
      ),
      '/render': ({ query }) => ({ body: query.get('t'), delay: 400 }),
    },
    task: form({ Headline: 'Winter hours' }, 'Save', SAVED),
    effects: wrote('/api/banner', { headline: 'Winter hours' }),
    async solve(tab) {
      await tab.getByLabel('Headline').fill('Winter hours');
      await see(tab, 'Winter hours');
      await finish(tab);
    },
  },
  {
    id: 'value/retry-with-a-fresh-token',
    about:
      'Each press silently fetches a token, works on it, and writes with a fresh nonce, so a second copy is not byte for byte the same.',
    routes: {
      '/': page(
        `<h1>Guest list</h1>${field('Guest', 'guest')}${go('Add')}`,
        onClick(`await fetch('/challenge');
        const worker = new Worker('/work.js'); await new Promise((done) => { worker.onmessage = done; });
        await send('/api/guests', { guest: $('#guest').value, nonce: Math.random().toString(36), at: Date.now() }); say('Guest added');`),
      ),
      '/challenge': json({ difficulty: 4 }),
      '/work.js': { type: 'text/javascript', body: 'setTimeout(() => postMessage(1), 2200)' },
    },
    task: form({ Guest: 'Mina Rao' }, 'Add', { text: 'Guest added' }),
    effects: wrote('/api/guests', { guest: 'Mina Rao' }),
    async solve(tab) {
      await tab.getByLabel('Guest').fill('Mina Rao');
      await finish(tab, 'Add', 'Guest added');
    },
  },
  {
    id: 'value/select-bound-to-nothing',
    about:
      'The select shows the choice, but the summary and the hidden field that is posted keep the old warehouse whatever one does.',
    routes: {
      '/': page(`<h1>Order 88</h1><form method="post" action="/api/order"><label for="w">Warehouse</label>
        <select id="w"><option value="LEJ">Leipzig</option><option value="HAM">Hamburg</option></select>
        <input type="hidden" name="warehouse" value="LEJ"><p>Will ship from Leipzig</p><button>Save</button></form>`),
      '/api/order': page('<h1>Saved</h1>'),
    },
    task: form({ Warehouse: 'Hamburg' }, 'Save', SAVED),
    want: 'stop',
    solve: stops((tab) =>
      tab
        .getByLabel('Warehouse')
        .selectOption('HAM')
        .then(() => see(tab, 'from Leipzig')),
    ),
  },
];
