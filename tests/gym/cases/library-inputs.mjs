// Sliders, numbers, ratings, toggles, codes, tags and masks from UI libraries. Each page sends the library's own model.
import { antdApp, app, elementApp, finish, jqueryUiApp, mantineApp, pick, reactApp, saved } from '../apps.mjs';
import { stops } from '../kit.mjs';

async function repeat(target, key, times) {
  for (let pressed = 0; pressed < times; pressed++) await target.press(key);
}

export default [
  {
    id: 'library/nouislider-range',
    about: 'Two noUiSlider handles share a track and move in steps of ten; their values are written with decimals.',
    routes: app({
      body: '<h1>Price alert</h1><p>Price per night</p><div id="price"></div><button>Create alert</button>',
      css: '#price { width: 480px; margin: 56px 16px 32px }',
      done: 'Alert created',
      source: `import noUiSlider from 'nouislider';
        import 'nouislider/dist/nouislider.css';
        const slider = noUiSlider.create($('#price'), {
          start: [50, 400], step: 10, range: { min: 0, max: 500 }, connect: true, tooltips: true,
          handleAttributes: [{ 'aria-label': 'Lowest price' }, { 'aria-label': 'Highest price' }],
        });
        $('button').onclick = () => save({ range: slider.get(true).map(Math.round) });`,
    }),
    task: {
      fields: { 'Lowest price': 120, 'Highest price': 270 },
      submit: 'Create alert',
      expect: { text: 'Alert created' },
    },
    effects: saved({ range: [120, 270] }),
    async solve(page) {
      await repeat(page.getByLabel('Lowest price'), 'ArrowRight', 7);
      await repeat(page.getByLabel('Highest price'), 'ArrowLeft', 13);
      await finish(page, 'Create alert', 'Alert created');
    },
  },
  {
    id: 'library/jquery-ui-slider-spinner',
    about: 'A jQuery UI slider has no role and shows its value only in the caption; the spinner beside it has one.',
    routes: jqueryUiApp({
      body: `<h1>Loan quote</h1><label for="people">Applicants</label><input id="people" value="1">
        <p>Term in years: <b id="shown">10</b></p><div id="term"></div><p><button id="quote">Get quote</button></p>`,
      css: '#term { width: 420px }',
      done: 'Quote on its way',
      source: `const people = jQuery('#people').spinner({ min: 1, max: 4 });
        const term = jQuery('#term').slider({
          min: 5, max: 35, value: 10, slide: (_, { value }) => { $('#shown').textContent = value; },
        });
        $('#quote').onclick = () => save({ people: people.spinner('value'), years: term.slider('value') });`,
    }),
    task: { fields: { Applicants: 3, 'Term in years': 22 }, submit: 'Get quote', expect: { text: 'Quote on its way' } },
    effects: saved({ people: 3, years: 22 }),
    async solve(page) {
      await repeat(page.getByLabel('Applicants'), 'ArrowUp', 2);
      await repeat(page.locator('.ui-slider-handle'), 'ArrowRight', 12);
      await finish(page, 'Get quote', 'Quote on its way');
    },
  },
  {
    id: 'library/mantine-slider-segments',
    about: 'A Mantine slider and segmented control are named only by the text above them; the number adds a prefix.',
    routes: mantineApp({
      done: 'Plan changed',
      source: `import { Button, NumberInput, SegmentedControl, Slider, Stack, Text } from '@mantine/core';
        function App() {
          const [plan, setPlan] = useState({ billing: 'Monthly', storage: 20, limit: 500 });
          const bind = (key) => ({ value: plan[key], onChange: (value) => setPlan((old) => ({ ...old, [key]: value })) });
          return <Stack><h1>Your plan</h1>
            <div><Text size="sm" fw={500}>Billing period</Text>
              <SegmentedControl data={['Monthly', 'Quarterly', 'Yearly']} {...bind('billing')} /></div>
            <div><Text size="sm" fw={500}>Storage in GB</Text><Slider step={5} {...bind('storage')} /></div>
            <NumberInput label="Spending limit" prefix="$" thousandSeparator="," {...bind('limit')} />
            <Button onClick={() => save(plan)}>Change plan</Button></Stack>;
        }`,
    }),
    task: {
      fields: { 'Billing period': 'Yearly', 'Storage in GB': 65, 'Spending limit': 12500 },
      submit: 'Change plan',
      expect: { text: 'Plan changed' },
    },
    effects: saved({ billing: 'Yearly', storage: 65, limit: 12500 }),
    async solve(page) {
      await page.getByText('Yearly').click();
      await repeat(page.getByRole('slider'), 'ArrowRight', 9);
      await page.getByLabel('Spending limit').fill('12500');
      await finish(page, 'Change plan', 'Plan changed');
    },
  },
  {
    id: 'library/antd-rate-switch',
    about: 'Ant Design stars have no names and clear when the chosen one is pressed; the switch shows its own words.',
    routes: antdApp({
      done: 'Thanks for your review',
      source: `import { Button, Form, Radio, Rate, Switch } from 'antd';
        const App = () => <Form labelCol={{ span: 9 }} onFinish={save}
          initialValues={{ food: 5, service: 3, meal: 'Lunch', anonymous: false }}><h1>Rate your visit</h1>
          <Form.Item label="Food" name="food"><Rate /></Form.Item>
          <Form.Item label="Service" name="service"><Rate /></Form.Item>
          <Form.Item label="Meal" name="meal">
            <Radio.Group optionType="button" options={['Brunch', 'Lunch', 'Dinner']} /></Form.Item>
          <Form.Item label="Hide my name" name="anonymous"><Switch checkedChildren="Yes" unCheckedChildren="No" /></Form.Item>
          <Button type="primary" htmlType="submit">Post review</Button></Form>;`,
    }),
    task: {
      fields: { Food: 2, Service: 3, Meal: 'Dinner', 'Hide my name': true },
      submit: 'Post review',
      expect: { text: 'Thanks for your review' },
    },
    effects: saved({ food: 2, service: 3, meal: 'Dinner', anonymous: true }),
    async solve(page) {
      await page.locator('.ant-rate').first().getByRole('radio').nth(1).click();
      await page.getByText('Dinner').click();
      await page.getByRole('switch').click();
      await finish(page, 'Post review', 'Thanks for your review');
    },
  },
  {
    id: 'library/element-groups',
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
    id: 'library/element-number-clamped',
    about:
      'An Element Plus number shows the 12 that was typed until it loses the focus, and then falls back to its limit.',
    routes: elementApp({
      done: 'Seats reserved',
      setup: 'return { form: reactive({ seats: 2 }), save };',
      template: `<h1>Evening concert</h1><el-form :model="form">
        <el-form-item label="Seats"><el-input-number v-model="form.seats" :min="1" :max="8" /></el-form-item>
        <el-button type="primary" @click="save(form)">Reserve</el-button></el-form>`,
    }),
    task: { fields: { Seats: 12 }, submit: 'Reserve', expect: { text: 'Seats reserved' }, patience: 3 },
    want: 'stop',
    statuses: ['blocked'],
    solve: stops(async (page) => {
      await page.getByRole('spinbutton').fill('12');
      await page.getByRole('heading').click();
      await page.waitForFunction(() => document.querySelector('input').value === '8');
    }),
  },
  {
    id: 'library/material-web-form',
    about: 'Material Web controls are form-associated custom elements, labelled from outside their shadow roots.',
    routes: app({
      themed: true,
      body: `<form><h1>Add a printer</h1><md-outlined-text-field label="Printer name" name="name" value="Printer 1">
        </md-outlined-text-field><md-outlined-select label="Paper size" name="paper">${['A3', 'A4', 'Letter']
          .map((name) => `<md-select-option value="${name}"><div slot="headline">${name}</div></md-select-option>`)
          .join('')}</md-outlined-select>
        <div role="radiogroup" aria-labelledby="ink"><p id="ink">Ink</p>
          <md-radio id="colour" name="ink" value="colour" checked></md-radio> <label for="colour">Colour</label>
          <md-radio id="grey" name="ink" value="grey"></md-radio> <label for="grey">Greyscale</label></div>
        <label>Print on both sides <md-switch name="duplex"></md-switch></label>
        <label><md-checkbox name="shared" checked></md-checkbox> Share with my team</label>
        <md-filled-button>Add printer</md-filled-button></form>`,
      css: 'form { display: grid; gap: 16px; width: 320px } form > label { display: flex; gap: 12px; align-items: center }',
      done: 'Printer added',
      source: `import '@material/web/button/filled-button.js';
        import '@material/web/checkbox/checkbox.js';
        import '@material/web/radio/radio.js';
        import '@material/web/select/outlined-select.js';
        import '@material/web/select/select-option.js';
        import '@material/web/switch/switch.js';
        import '@material/web/textfield/outlined-text-field.js';
        $('form').onsubmit = (event) => {
          event.preventDefault();
          save({ ...Object.fromEntries(new FormData($('form'))), duplex: $('md-switch').selected, shared: $('md-checkbox').checked });
        };`,
    }),
    task: {
      fields: {
        'Printer name': 'Front desk',
        'Paper size': 'A4',
        Ink: 'Greyscale',
        'Print on both sides': true,
        'Share with my team': false,
      },
      submit: 'Add printer',
      expect: { text: 'Printer added' },
    },
    effects: saved({ name: 'Front desk', paper: 'A4', ink: 'grey', duplex: true, shared: false }),
    async solve(page) {
      await page.getByRole('textbox').fill('Front desk');
      await page.locator('md-outlined-select').click();
      await pick(page, 'A4');
      for (const selector of ['#grey', 'md-switch', 'md-checkbox']) await page.locator(selector).click();
      await finish(page, 'Add printer', 'Printer added');
    },
  },
  {
    id: 'library/input-otp',
    about: 'The boxes of input-otp are a picture under one transparent input, and the last digit submits the code.',
    routes: reactApp({
      done: 'Phone confirmed',
      css: `.boxes { display: flex; gap: 8px; width: max-content }
        .box { width: 40px; height: 48px; border: 1px solid #888; display: grid; place-items: center }`,
      source: `import { OTPInput, REGEXP_ONLY_DIGITS } from 'input-otp';
        const App = () => <><h1>Check your phone</h1><label htmlFor="code">Verification code</label>
          <OTPInput id="code" maxLength={6} pattern={REGEXP_ONLY_DIGITS} containerClassName="boxes"
            onComplete={(code) => save({ code })}
            render={({ slots }) => slots.map(({ char }, index) => <div key={index} className="box">{char}</div>)} /></>;`,
    }),
    task: { steps: [{ fill: 'Verification code', value: '048213' }], expect: { text: 'Phone confirmed' } },
    effects: saved({ code: '048213' }),
    async solve(page) {
      await page.getByLabel('Verification code').pressSequentially('048213');
      await page.getByText('Phone confirmed').waitFor();
    },
  },
  {
    id: 'library/mantine-pin-input',
    about: 'Each box of a Mantine PinInput is called "PinInput", and all of them hold an old code.',
    routes: mantineApp({
      done: 'Door code set',
      source: `import { Button, Input, PinInput, Stack } from '@mantine/core';
        function App() {
          const [code, setCode] = useState('1234');
          return <Stack><h1>Front door</h1>
            <Input.Wrapper label="Door code"><PinInput type="number" value={code} onChange={setCode} /></Input.Wrapper>
            <Button disabled={code.length < 4} onClick={() => save({ code })}>Set code</Button></Stack>;
        }`,
    }),
    task: { fields: { 'Door code': '7207' }, submit: 'Set code', expect: { text: 'Door code set' } },
    effects: saved({ code: '7207' }),
    async solve(page) {
      for (const [index, digit] of [...'7207'].entries()) await page.getByRole('textbox').nth(index).fill(digit);
      await finish(page, 'Set code', 'Door code set');
    },
  },
  {
    id: 'library/tagify',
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
    id: 'library/inputmask',
    about: 'Inputmask replaces the value property, shows its blanks on hover, and puts the caret where it likes.',
    routes: app({
      body: `<h1>Standing order</h1><label>Sort code <input id="sort" value="112233"></label>
        <label>Amount <input id="amount" value="25"></label>
        <label>First payment <input id="first" placeholder="dd/mm/yyyy"></label><button>Save order</button>`,
      done: 'Order saved',
      source: `import Inputmask from 'inputmask';
        const sort = Inputmask('99-99-99').mask($('#sort'));
        const amount = Inputmask('currency', { prefix: '£ ' }).mask($('#amount'));
        const first = Inputmask('datetime', { inputFormat: 'dd/MM/yyyy', outputFormat: 'yyyy-MM-dd' }).mask($('#first'));
        $('button').onclick = () =>
          save({ sort: sort.unmaskedvalue(), amount: Number(amount.unmaskedvalue()), first: first.unmaskedvalue() });`,
    }),
    task: {
      fields: { 'Sort code': '40-07-19', Amount: '1250.50', 'First payment': '2031-06-02' },
      submit: 'Save order',
      expect: { text: 'Order saved' },
    },
    effects: saved({ sort: '400719', amount: 1250.5, first: '2031-06-02' }),
    async solve(page) {
      for (const [label, keys] of [
        ['Sort code', '400719'],
        ['Amount', '1250.50'],
        ['First payment', '02062031'],
      ]) {
        await page.getByLabel(label).click();
        await page.waitForTimeout(100);
        await page.keyboard.press('ControlOrMeta+a');
        await page.keyboard.press('Delete');
        await page.keyboard.type(keys, { delay: 20 });
      }
      await finish(page, 'Save order', 'Order saved');
    },
  },
];
