// Switches, checkboxes and groups of choices.
import { clickText, elementApp, fillAndSave, finish, modelPage, pressSave, reactApp, saved } from '../apps.mjs';
import { mui, plainForm, reactForm, SAVE_JSX, stepsAndSave } from '../parts/forms.mjs';
import { thenSave } from '../parts/moves.mjs';

export default [
  {
    id: 'toggle/element-groups',
    about:
      'Element Plus gives its checkbox, radio and switch inputs no size, and both groups have a choice of one name.',
    routes: elementApp({
      done: 'Subscription saved',
      setup: `const form = reactive({ topics: ['Sport', 'Other'], source: 'Search', weekly: true });
        return { form, submit: () => save({ ...form, topics: form.topics.toSorted() }) };`,
      template: `<h1>Newsletter</h1><el-form :model="form" label-width="auto">
        <el-form-item label="Topics"><el-checkbox-group v-model="form.topics">
          <el-checkbox v-for="name in ['Arts', 'Science', 'Sport', 'Other']" :value="name">{{ name }}</el-checkbox>
        </el-checkbox-group></el-form-item>
        <el-form-item label="Found us by"><el-radio-group v-model="form.source">
          <el-radio v-for="name in ['Search', 'A friend', 'Other']" :value="name">{{ name }}</el-radio>
        </el-radio-group></el-form-item>
        <el-form-item label="Weekly digest"><el-switch v-model="form.weekly" /></el-form-item>
        <el-button type="primary" @click="submit">Save</el-button></el-form>`,
    }),
    task: {
      fields: { Topics: ['Science', 'Sport'], 'Found us by': 'Other', 'Weekly digest': false },
      submit: 'Save',
      expect: { text: 'Subscription saved' },
    },
    effects: saved({ topics: ['Science', 'Sport'], source: 'Other', weekly: false }),
    async solve(page) {
      for (const name of ['Science', 'Other']) await page.locator('.el-checkbox', { hasText: name }).click();
      await page.locator('.el-radio', { hasText: 'Other' }).click();
      await page.locator('.el-switch').click();
      await finish(page, 'Save', 'Subscription saved');
    },
  },
  {
    id: 'toggle/mui-toggle-groups',
    about: 'MUI toggle buttons stand for a radio group and for a checkbox group, behind the second of two tabs.',
    routes: mui(
      ['Tabs', 'Tab', 'ToggleButton', 'ToggleButtonGroup'],
      { tab: 0, shift: 'Early', days: ['Mon', 'Tue'] },
      `
      <Tabs value={state.tab} onChange={(_, tab) => set({ tab })}><Tab label="Profile" /><Tab label="Rota" /></Tabs>
      {state.tab === 1 && <><p id="shift">Shift</p>
        <ToggleButtonGroup exclusive aria-labelledby="shift" value={state.shift} onChange={(_, shift) => set({ shift })}>
          {['Early', 'Late'].map((name) => <ToggleButton key={name} value={name}>{name}</ToggleButton>)}</ToggleButtonGroup>
        <p id="days">Days</p>
        <ToggleButtonGroup aria-labelledby="days" value={state.days} onChange={(_, days) => set({ days: days.toSorted() })}>
          {['Mon', 'Tue', 'Wed'].map((name) => <ToggleButton key={name} value={name}>{name}</ToggleButton>)}</ToggleButtonGroup></>}${SAVE_JSX}`,
    ),
    task: stepsAndSave({ click: 'Rota' }, { fill: 'Shift', value: 'Late' }, { fill: 'Days', value: ['Tue', 'Wed'] }),
    effects: saved({ shift: 'Late', days: ['Tue', 'Wed'] }),
    solve: thenSave(async (page) => {
      for (const name of ['Rota', 'Late', 'Mon', 'Wed']) await clickText(page, name);
    }),
  },
  {
    id: 'toggle/radix-mixed-checkbox',
    about:
      'A Radix checkbox starts mixed, so clearing it takes two presses; it and the switch keep hidden native twins.',
    routes: reactForm(
      reactApp,
      `import * as Checkbox from '@radix-ui/react-checkbox'; import * as Switch from '@radix-ui/react-switch';`,
      { alerts: 'indeterminate', quiet: false },
      `<form><label htmlFor="alerts">All alerts</label>
        <Checkbox.Root id="alerts" checked={state.alerts} onCheckedChange={(alerts) => set({ alerts })}>
          <Checkbox.Indicator>{state.alerts === true ? '✓' : '–'}</Checkbox.Indicator></Checkbox.Root>
        <label htmlFor="quiet">Quiet hours</label>
        <Switch.Root id="quiet" checked={state.quiet} onCheckedChange={(quiet) => set({ quiet })}><Switch.Thumb /></Switch.Root></form>${SAVE_JSX}`,
      'form button { width: 44px; height: 32px } [role=switch][data-state=checked] { background: #2a6 }',
    ),
    task: fillAndSave({ 'All alerts': false, 'Quiet hours': true }),
    effects: saved({ alerts: false, quiet: true }),
    solve: thenSave(async (page) => {
      for (const id of ['#alerts', '#alerts', '#quiet']) await page.locator(id).click();
    }),
  },
  {
    id: 'toggle/utility-class-switches',
    about:
      'Switches far from their captions show their state only by colour and the side of the knob; one is right already.',
    routes: plainForm({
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
    id: 'toggle/switch-between-off-and-on',
    about: 'The only label of the switch says "Off" and "On"; its name is plain text above.',
    routes: modelPage(
      '<div><span>Alerts</span><label>Off <input type="checkbox"> On</label></div>',
      `$('input').onchange = ({ target }) => { model.alerts = target.checked; };`,
    ),
    task: fillAndSave({ Alerts: true }),
    effects: saved({ alerts: true }),
    async solve(page) {
      await page.getByRole('checkbox').check();
      await pressSave(page);
    },
  },
];
