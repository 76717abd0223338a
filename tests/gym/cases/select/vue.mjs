// Selects of Vue libraries. Each page sends the library's own model.
import { BLOCKED, clickText, elementApp, fillAndSave, finish, lookup, pick, pressSave, saved } from '../../apps.mjs';
import { stops } from '../../kit.mjs';
import { element, naiveApp, vuetifyApp } from '../../parts/forms.mjs';
import { matching, numbered } from '../../parts/options.mjs';

const PEOPLE = numbered('name', ['Anna Lindqvist-Berg', 'Joanna Lind', 'Anna Lind', 'Arne Moberg']);

export default [
  {
    id: 'select/vuetify-selects',
    about: 'Vuetify draws each label twice and a value beside its input; the multiple select starts with a wrong chip.',
    routes: vuetifyApp(
      { home: 'Graz', visited: ['Lille', 'Ghent'] },
      `<v-autocomplete label="Home city" :items="cities" v-model="model.home" />
      <v-select label="Visited" :items="cities" v-model="model.visited" multiple chips />`,
    ),
    task: fillAndSave({ 'Home city': 'Porto', Visited: ['Ghent', 'Lisbon'] }),
    effects: saved({ home: 'Porto', visited: ['Ghent', 'Lisbon'] }),
    async solve(page) {
      await page.locator('.v-autocomplete .v-field').click();
      await pick(page, 'Porto');
      await page.getByRole('listbox').waitFor({ state: 'hidden' });
      await page.locator('.v-select .v-field').click();
      for (const city of ['Lille', 'Lisbon']) await page.getByRole('option', { name: city }).click();
      await page.keyboard.press('Escape');
      await pressSave(page);
    },
  },
  {
    id: 'select/naive-select',
    about: 'A Naive UI select and its options have no roles, and the label of its form item points at nothing.',
    routes: naiveApp(
      { home: 'Graz', window: false },
      `<n-form-item label="Home city">
        <n-select v-model:value="model.home" :options="cities.map((city) => ({ label: city, value: city }))" /></n-form-item>
      <n-form-item label="Seating"><n-checkbox v-model:checked="model.window">Window seat</n-checkbox></n-form-item>`,
    ),
    task: fillAndSave({ 'Home city': 'Porto', 'Window seat': true }),
    effects: saved({ home: 'Porto', window: true }),
    async solve(page) {
      await page.locator('.n-select').click();
      await clickText(page, 'Porto');
      await clickText(page, 'Window seat');
      await pressSave(page);
    },
  },
  {
    id: 'select/element-remote-select',
    about: 'An Element Plus select has no options until the server answers a search, and longer names come first.',
    routes: {
      ...elementApp({
        done: 'Task assigned',
        setup: `const form = reactive({ owner: null }), people = ref([]), loading = ref(false);
          let latest;
          async function search(text) {
            latest = text;
            loading.value = Boolean(text);
            const found = text ? await (await fetch('/people?q=' + encodeURIComponent(text))).json() : [];
            if (text !== latest) return;
            people.value = found;
            loading.value = false;
          }
          return { form, people, loading, search, save };`,
        template: `<h1>Repaint the lobby</h1><el-form :model="form" label-width="auto">
          <el-form-item label="Owner"><el-select v-model="form.owner" filterable remote :remote-method="search"
            :loading="loading" placeholder="Type a name">
            <el-option v-for="one in people" :key="one.id" :label="one.name" :value="one.id" /></el-select></el-form-item>
          <el-button type="primary" @click="save(form)">Assign</el-button></el-form>`,
      }),
      '/people': lookup(600, (query) => matching(PEOPLE, 'name', query.get('q'))),
    },
    task: { fields: { Owner: 'Anna Lind' }, submit: 'Assign', expect: { text: 'Task assigned' } },
    effects: saved({ owner: 3 }),
    async solve(page) {
      await page.locator('.el-select').click();
      await page.keyboard.type('Anna Lind');
      await pick(page, 'Anna Lind');
      await finish(page, 'Assign', 'Task assigned');
    },
  },
  {
    id: 'select/element-disabled-option',
    about: 'The wanted option of an Element Plus select is disabled, and the old choice would be sent in its place.',
    routes: element(
      { size: 'Small' },
      `<el-form-item label="Size"><el-select v-model="state.size">
      <el-option value="Small" /><el-option value="Large" disabled /><el-option value="Extra large" /></el-select></el-form-item>`,
    ),
    task: { ...fillAndSave({ Size: 'Large' }), patience: 3 },
    ...BLOCKED,
    solve: stops(async (page) => {
      await page.locator('.el-select').click();
      await page.getByRole('option', { name: 'Large', exact: true, disabled: true }).waitFor();
    }),
  },
];
