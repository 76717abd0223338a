// Forms that send what they hold, plain or built with a UI library.
import { antdApp, app, elementApp, SAVED } from '../apps.mjs';
import { page } from '../kit.mjs';
import { CITIES } from './options.mjs';

/** Submitting the form sends `state`, an expression, and thanks the user whatever it held. */
export const onSubmit = (done, state = 'Object.fromEntries(new FormData(event.target))') => `
  $('form').addEventListener('submit', async (event) => {
    event.preventDefault();
    await send('/api/save', ${state});
    say('${done}');
  });`;

/** A `draft` that hears of edits only through input events. */
export const DRAFT = `const draft = Object.fromEntries(new FormData($('form')));
  $('form').addEventListener('input', ({ target }) => { draft[target.name] = target.value; });`;

/** A form whose script keeps `model`, which the button sends. */
export const plainForm = ({ body, script, css = '' }) => ({
  '/': page(
    `${body}<p><button id="save">Save</button></p>`,
    `const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    ${script}
    $('#save').onclick = () => send('/api/save', model).then(() => say('${SAVED}'));`,
    `<style>${css}</style>`,
  ),
});

/** A Vue page whose `template` edits the reactive `model`. `source` defines `plugin`. */
export const vueApp = ({ source, model, template }) =>
  app({
    done: SAVED,
    themed: true,
    css: 'body { margin: 24px } #app { max-width: 480px }',
    source: `import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';
    ${source}
    const setup = () => ({ model: reactive(${JSON.stringify(model)}), cities: ${JSON.stringify(CITIES)}, save });
    createApp({ setup, template: ${JSON.stringify(template)} }).use(plugin).mount('#app');`,
  });

export const vuetifyApp = (model, fields) =>
  vueApp({
    model,
    template: `<h1>Travel profile</h1>${fields}<v-btn @click="save(model)">Save</v-btn>`,
    source: `import 'vuetify/styles';
    import { createVuetify } from 'vuetify';
    import { VAutocomplete, VBtn, VSelect, VSlider, VSwitch } from 'vuetify/components';
    import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
    const plugin = createVuetify({
      components: { VAutocomplete, VBtn, VSelect, VSlider, VSwitch }, icons: { aliases, sets: { mdi } },
    });`,
  });

export const naiveApp = (model, fields) =>
  vueApp({
    model,
    template: `<h1>Travel profile</h1><n-form>${fields}</n-form><n-button @click="save(model)">Save</n-button>`,
    source: `import { create, NButton, NCheckbox, NDatePicker, NForm, NFormItem, NSelect } from 'naive-ui';
    const plugin = create({ components: [NButton, NCheckbox, NDatePicker, NForm, NFormItem, NSelect] });`,
  });

export const SAVE_HTML = '<p><button id="save">Save</button></p>';

export const saveButton = (state = '{}') =>
  `<button onclick="send('/api/save', ${state}).then(() => say('${SAVED}'))">Save</button>`;

export const NICKNAME = `<label>Nickname <input></label>${saveButton(`{ nickname: $('input').value }`)}`;
export const SAVE_JSX = '<p><button onClick={() => save(state)}>Save</button></p>';

/** A React page whose `view` shows `state`, which starts as `initial`, and changes it with `set`. */
export const reactForm = (build, imports, initial, view, css) =>
  build({
    done: SAVED,
    css,
    source: `${imports}
    function App() {
      const [state, setState] = useState(${JSON.stringify(initial)});
      const set = (change) => setState((old) => ({ ...old, ...change }));
      return <>${view}</>;
    }`,
  });

export const mui = (names, ...rest) =>
  reactForm(antdApp, names.map((name) => `import ${name} from '@mui/material/${name}';`).join(''), ...rest);

export const antd = (names, ...rest) => reactForm(antdApp, `import { Form, ${names} } from 'antd';`, ...rest);

export const element = (initial, items) =>
  elementApp({
    done: SAVED,
    setup: `return { state: reactive(${JSON.stringify(initial)}), save };`,
    template: `<el-form label-width="120px">${items}<el-button @click="save(state)">Save</el-button></el-form>`,
  });

export const stepsAndSave = (...list) => ({ steps: [...list, { click: 'Save' }], expect: { text: SAVED } });
