// Fields of tags or chips, and fields that only look like them.
import {
  app,
  BLOCKED,
  clickText,
  fillAndSave,
  finish,
  modelApp,
  modelPage,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { stops } from '../kit.mjs';
import { clickLine } from '../parts/moves.mjs';
import { CITIES_JSON, CITY_LINES, FEW_CITIES } from '../parts/options.mjs';

const labelsForm = (script) =>
  modelPage(
    `<form><label for="labels">Labels</label><div class="box"><input id="labels" style="width: 80px; border: 0"></div>
    <label>Name <input id="name"></label></form>`,
    `model.labels = [];
    $('form').append($('#save'));
    $('form').onsubmit = () => false;
    $('#name').oninput = () => { model.name = $('#name').value; };
    ${script}`,
  );

export default [
  {
    id: 'tag/tagify',
    about: 'Tagify hides the labelled input and has no options: each tag is typed and entered, and an old one must go.',
    routes: app({
      body: `<h1>Edit photo</h1><label for="keywords">Keywords</label><input id="keywords" value="coast, draft">
        <p><button>Save photo</button></p>`,
      css: '.tagify { width: 420px }',
      done: 'Photo saved',
      source: `import Tagify from '@yaireo/tagify';
        import '@yaireo/tagify/dist/tagify.css';
        const tagify = new Tagify($('#keywords'));
        $('button').onclick = () => save({ keywords: tagify.value.map(({ value }) => value).toSorted() });`,
    }),
    task: {
      fields: { Keywords: ['coast', 'low tide', 'winter'] },
      submit: 'Save photo',
      expect: { text: 'Photo saved' },
    },
    effects: saved({ keywords: ['coast', 'low tide', 'winter'] }),
    async solve(page) {
      await page.locator('tag', { hasText: 'draft' }).locator('x').click();
      await page.locator('tag', { hasText: 'draft' }).waitFor({ state: 'detached' });
      for (const word of ['low tide', 'winter']) {
        await page.locator('.tagify__input').pressSequentially(word);
        await page.keyboard.press('Enter');
        await page.locator('tag', { hasText: word }).waitFor();
      }
      await finish(page, 'Save photo', 'Photo saved');
    },
  },
  {
    id: 'tag/vueform-tags',
    about: 'A chosen tag leaves the list, and a hidden sentence repeats the choice.',
    routes: modelApp({
      body: '<label for="visited">Visited</label><div id="app"></div>',
      source: `import '@vueform/multiselect/themes/default.css'; import Multiselect from '@vueform/multiselect'; import { createApp, h, ref } from 'vue';
      const chosen = ref(['Lille']);
      createApp(() => h(Multiselect, { id: 'visited', mode: 'tags', searchable: true, options: ${CITIES_JSON}, modelValue: chosen.value,
        'onUpdate:modelValue': (value) => { model.visited = [...(chosen.value = value)]; } })).mount('#app');`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      await page.locator('.multiselect-tag-remove').click();
      for (const city of ['Graz', 'Ghent']) {
        await page.locator('#visited').fill(city);
        await clickLine(page, 'li', city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'tag/tags-beside-their-input',
    about: 'Each tag is a button that removes it, in a list apart from the input, and a new one is offered as "Add …".',
    routes: reactApp({
      done: SAVED,
      css: '.react-tags__list { display: flex; gap: 8px; padding: 0; list-style: none } .react-tags__listbox { position: absolute; background: #fff; border: 1px solid }',
      source: `import { ReactTags } from 'react-tag-autocomplete';
      const tag = (label) => ({ label, value: label });
      function App() {
        const [tags, setTags] = useState([tag('Lille')]);
        return <><h1>Travel profile</h1><ReactTags labelText="Visited" allowNew selected={tags} suggestions={${CITIES_JSON}.map(tag)}
          onAdd={(added) => setTags([...tags, added])} onDelete={(at) => setTags(tags.toSpliced(at, 1))} />
          <p><button onClick={() => save({ visited: tags.map((it) => it.label) })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Turin'] }),
    effects: saved({ visited: ['Graz', 'Turin'] }),
    async solve(page) {
      await clickText(page, 'Lille');
      for (const city of ['Graz', 'Turin']) {
        await page.getByRole('combobox').fill(city);
        await page.getByRole('option').first().click();
      }
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
  {
    id: 'tag/chips-with-icon-font',
    about: 'The cross of each chip is the word "cancel", which an icon font would draw.',
    routes: modelPage(
      '<p>Labels</p><div class="box"><div id="chips" style="display: flex; gap: 8px"></div><input style="width: 80px; border: 0"></div>',
      `const show = (labels) => {
        model.labels = labels;
        $('#chips').innerHTML = labels.map((label) => '<div style="display: flex"><span>' + label
          + '</span><i class="font-icons" style="width: 20px; overflow: hidden">cancel</i></div>').join('');
        all('i').forEach((cross, at) => { cross.onclick = () => show(labels.toSpliced(at, 1)); });
      };
      show(['old']);
      $('input').onkeydown = ({ key, target }) => { if (key === 'Enter') { show([...model.labels, target.value]); target.value = ''; } };`,
    ),
    task: fillAndSave({ Labels: ['red', 'new'] }),
    effects: saved({ labels: ['red', 'new'] }),
    async solve(page) {
      await page.locator('i').click();
      await page.getByRole('textbox').pressSequentially('red\nnew\n');
      await pressSave(page);
    },
  },
  {
    id: 'tag/chips-and-hint-input',
    about: 'A second input, for a hint, lies under the one that is typed into, and the chips stand before both.',
    routes: modelPage(
      `<p>Visited</p><div class="box"><span id="chips" style="display: flex; gap: 8px"></span><div style="position: relative">
      <input readonly aria-hidden="true" tabindex="-1" style="position: absolute; border: 0"><input role="combobox" style="position: relative; border: 0"></div></div>
      <div class="list" role="listbox" hidden>${CITY_LINES.replaceAll('<div', '<div role="option"')}</div>`,
      `model.visited = [];
      $('[role=combobox]').onclick = () => { $('.list').hidden = false; };
      $('.list').onclick = ({ target }) => {
        model.visited.push(target.textContent);
        $('#chips').insertAdjacentHTML('beforeend', '<div>' + target.textContent + '</div>');
        target.remove();
        $('.list').hidden = true;
      };`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.getByRole('combobox').click();
        await clickText(page, city);
      }
      await pressSave(page);
    },
  },
  {
    id: 'tag/tag-that-stays-text',
    about: 'The field makes no tag of a word that it does not know, which stays in the input and is not sent.',
    routes: modelPage('<p>Labels</p><div class="box"><input style="border: 0"></div>', 'model.labels = [];'),
    task: fillAndSave({ Labels: ['urgent'] }),
    ...BLOCKED,
    solve: stops((page) => page.getByRole('textbox').pressSequentially('urgent\n')),
  },
  {
    id: 'tag/list-for-plain-input',
    about: 'What looks like a field of tags is plain text, in which Enter would send the form half filled.',
    routes: labelsForm(''),
    task: fillAndSave({ Labels: ['red', 'new'], Name: 'Ada' }),
    ...BLOCKED,
    solve: stops((page) => page.getByLabel('Labels').fill('red')),
  },
  ...['keydown', 'keypress'].map((event) => ({
    id: `tag/tags-in-form-on-${event}`,
    about: 'The same form, with a field that does make tags: of Enter alone, or of what Enter and a comma type.',
    routes: labelsForm(`$('input').on${event} = ({ key, target }) => {
      if (key !== 'Enter' && (key !== ',' || '${event}' === 'keydown')) return;
      model.labels.push(target.value);
      target.insertAdjacentHTML('beforebegin', '<div>' + target.value + '</div>');
      target.value = '';
      return false;
    };`),
    task: fillAndSave({ Labels: ['red', 'new'], Name: 'Ada' }),
    effects: saved({ labels: ['red', 'new'], name: 'Ada' }),
    async solve(page) {
      await page.getByLabel('Labels').pressSequentially('red\nnew\n');
      await page.getByLabel('Name').fill('Ada');
      await pressSave(page);
    },
  })),
  {
    id: 'tag/query-kept-beside-chips',
    about: 'What was typed to find an option stays in the input after the choice, and reads like one more chip.',
    routes: modelPage(
      `<label for="query">Visited</label><div class="box"><span></span><input id="query" style="width: 80px; border: 0"></div>
      <div class="list"></div>`,
      `model.visited = [];
      const toggle = (city) => {
        model.visited = model.visited.includes(city) ? model.visited.filter((other) => other !== city) : [...model.visited, city];
        $('span').innerHTML = model.visited.map((city) => '<span><b>' + city + '</b> <i role="button" aria-label="Remove">×</i></span>').join('');
        $('.list').innerHTML = '';
      };
      $('#query').oninput = ({ target }) => {
        $('.list').innerHTML = ${JSON.stringify(FEW_CITIES)}.filter((city) => target.value && city.startsWith(target.value)).map((city) => '<div>' + city + '</div>').join('');
      };
      $('.list').onclick = ({ target }) => toggle(target.textContent);
      $('span').onclick = ({ target }) => target.matches('i') && toggle(target.previousElementSibling.textContent);`,
    ),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.getByLabel('Visited').fill(city);
        await clickText(page, city);
      }
      await pressSave(page);
    },
  },
];
