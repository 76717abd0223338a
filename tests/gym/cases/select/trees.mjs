// Selects whose options are a tree or a cascade.
import { clickText, fillAndSave, modelApp, pressSave, saved } from '../../apps.mjs';
import { antd, element, SAVE_JSX, stepsAndSave } from '../../parts/forms.mjs';
import { thenSave } from '../../parts/moves.mjs';

const PLACES = [
  {
    value: 'pt',
    label: 'Portugal',
    children: [
      { value: 'lis', label: 'Lisbon' },
      { value: 'opo', label: 'Porto' },
    ],
  },
  { value: 'es', label: 'Spain', children: [{ value: 'vlc', label: 'Valencia' }] },
];

export default [
  {
    id: 'select/antd-cascader',
    about: 'An Ant Design Cascader takes a value only at its second level, and shows the whole path.',
    routes: antd(
      'Cascader',
      {},
      `<Form><Form.Item label="Office" name="office">
      <Cascader options={${JSON.stringify(PLACES)}} onChange={(office) => set({ office })} /></Form.Item></Form>${SAVE_JSX}`,
    ),
    task: stepsAndSave({ click: 'Office' }, { click: 'Portugal' }, { click: 'Porto' }),
    effects: saved({ office: ['pt', 'opo'] }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').click();
      for (const name of ['Portugal', 'Porto']) await clickText(page, name);
    }),
  },
  {
    id: 'select/antd-tree-select',
    about: 'An Ant Design TreeSelect lists its options as a tree, under headings that cannot be chosen.',
    routes: antd(
      'TreeSelect',
      {},
      `<Form onValuesChange={set}><Form.Item label="Branch" name="branch">
      <TreeSelect treeDefaultExpandAll treeData={${JSON.stringify(PLACES.map((place) => ({ ...place, selectable: false })))}} />
      </Form.Item></Form>${SAVE_JSX}`,
    ),
    task: fillAndSave({ Branch: 'Valencia' }),
    effects: saved({ branch: 'vlc' }),
    solve: thenSave(async (page) => {
      await page.getByRole('combobox').click();
      await clickText(page, 'Valencia');
    }),
  },
  {
    id: 'select/element-cascader-search',
    about: 'A filterable Element Plus cascader shows only the last level, and its suggestions show the whole path.',
    routes: element(
      { city: 'vlc', places: PLACES },
      `<el-form-item label="City"><el-cascader v-model="state.city" :options="state.places"
      filterable :show-all-levels="false" :props="{ emitPath: false }" /></el-form-item>`,
    ),
    task: fillAndSave({ City: 'Lisbon' }),
    effects: saved({ city: 'lis' }),
    solve: thenSave(async (page) => {
      await page.getByRole('textbox').click();
      await page.getByRole('textbox').fill('Lisbon');
      await page.locator('.el-cascader__suggestion-item').click();
    }),
  },
  {
    id: 'select/tree-select',
    about: 'The options are leaves of a tree whose branches are closed.',
    routes: modelApp({
      body: '<p>Visited</p><div id="tree"></div>',
      source: `import 'treeselectjs/dist/treeselectjs.css'; import Treeselect from 'treeselectjs';
      const branch = (name, leaves) => ({ name, value: name, children: leaves.map((leaf) => ({ name: leaf, value: leaf, children: [] })) });
      new Treeselect({ parentHtmlContainer: $('#tree'), inputCallback: (value) => { model.visited = value; },
        options: [branch('Austria', ['Graz', 'Linz']), branch('Belgium', ['Ghent', 'Bruges'])] });`,
    }),
    task: fillAndSave({ Visited: ['Graz', 'Ghent'] }),
    effects: saved({ visited: ['Graz', 'Ghent'] }),
    async solve(page) {
      for (const city of ['Graz', 'Ghent']) {
        await page.locator('.treeselect-input__edit').fill(city);
        await page.locator(`.treeselect-list__item[title=${city}]`).click();
      }
      await clickText(page, 'Travel profile');
      await pressSave(page);
    },
  },
];
