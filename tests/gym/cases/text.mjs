// Text inputs with masks, boxes for codes, and inputs that are hidden or slow to reach their model.
import {
  app,
  asset,
  clickText,
  fillAndSave,
  finish,
  json,
  mantineApp,
  pick,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { SAVE_HTML } from '../parts/forms.mjs';

export default [
  {
    id: 'text/input-otp',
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
    id: 'text/mantine-pin-input',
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
    id: 'text/inputmask',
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
  {
    id: 'text/intl-tel-input',
    about: 'intl-tel-input moves the dialling code out of the field and into a button as the number is typed.',
    routes: {
      ...app({
        done: SAVED,
        body: `<link rel="stylesheet" href="/css/tel.css"><h1>Contact</h1>
          <label for="phone">Mobile</label><input id="phone" type="tel">${SAVE_HTML}`,
        source: `import intlTelInput from 'intl-tel-input/intlTelInputWithUtils';
          const phone = intlTelInput($('#phone'), { initialCountry: 'us', separateDialCode: true });
          $('#save').onclick = () => save({ phone: phone.getNumber() });`,
      }),
      '/css/tel.css': asset('intl-tel-input/build/css/intlTelInput.css', 'text/css'),
      '/img/flags.webp': asset('intl-tel-input/build/img/flags.webp', 'image/webp'),
    },
    task: fillAndSave({ Mobile: '+447400123456' }),
    effects: saved({ phone: '+447400123456' }),
    async solve(page) {
      await page.locator('.iti__selected-country').click();
      await page.getByRole('option', { name: 'United Kingdom' }).click();
      await page.getByLabel('Mobile').fill('7400123456');
      await pressSave(page);
    },
  },
  {
    id: 'text/cleave-date-and-prefix',
    about: 'Cleave bends any digits into a valid month-first date, and keeps a prefix that the wanted value has too.',
    routes: app({
      done: SAVED,
      body: `<h1>Warranty</h1><label>Bought on <input id="day" placeholder="MM/DD/YYYY"></label>
        <label>Serial <input id="serial"></label>${SAVE_HTML}`,
      source: `import Cleave from 'cleave.js';
        const day = new Cleave('#day', { date: true, datePattern: ['m', 'd', 'Y'] });
        const serial = new Cleave('#serial', { prefix: 'SN', delimiter: '-', blocks: [2, 4, 4], uppercase: true });
        $('#save').onclick = () => save({ day: day.getISOFormatDate(), serial: serial.getFormattedValue() });`,
    }),
    task: fillAndSave({ 'Bought on': '2030-06-08', Serial: 'SN-48KD-0917' }),
    effects: saved({ day: '2030-06-08', serial: 'SN-48KD-0917' }),
    async solve(page) {
      await page.getByLabel('Bought on').pressSequentially('06082030');
      await page.getByLabel('Serial').fill('SN-48KD-0917');
      await pressSave(page);
    },
  },
  {
    id: 'text/material-web-form',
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
    id: 'text/ark-editable-segments',
    about: 'An Ark UI editable is plain text until it is pressed, and its segment group hides its radio buttons.',
    routes: reactApp({
      done: SAVED,
      css: `[data-part=item] { display: inline-block; padding: 4px 12px; border: 1px solid #888 }
        [data-part=item][data-state=checked] { color: #fff; background: #333 }`,
      source: `import { Editable } from '@ark-ui/react/editable';
      import { SegmentGroup } from '@ark-ui/react/segment-group';
      function App() {
        const [title, setTitle] = useState('Untitled board');
        const [access, setAccess] = useState('Private');
        return <><h1>Board</h1>
          <Editable.Root defaultValue={title} onValueCommit={({ value }) => setTitle(value)}>
            <Editable.Label>Title</Editable.Label><Editable.Area><Editable.Input /><Editable.Preview /></Editable.Area>
          </Editable.Root>
          <SegmentGroup.Root value={access} onValueChange={({ value }) => setAccess(value)}>
            <div><SegmentGroup.Label>Access</SegmentGroup.Label></div>{['Private', 'Team', 'Public'].map((name) =>
            <SegmentGroup.Item key={name} value={name}><SegmentGroup.ItemText>{name}</SegmentGroup.ItemText>
              <SegmentGroup.ItemControl /><SegmentGroup.ItemHiddenInput /></SegmentGroup.Item>)}</SegmentGroup.Root>
          <p><button onClick={() => save({ title, access })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ Title: 'Spring launch', Access: 'Team' }),
    effects: saved({ title: 'Spring launch', access: 'Team' }),
    async solve(page) {
      await clickText(page, 'Untitled board');
      await page.locator('input[data-part=input]').fill('Spring launch');
      await page.keyboard.press('Enter');
      await clickText(page, 'Team');
      await pressSave(page);
    },
  },
  {
    id: 'text/alpine-checked-name',
    about: 'Alpine learns of the name half a second after the last key, and enables the button once the server agrees.',
    routes: {
      ...app({
        body: `<h1>New project</h1><div x-data="{ name: 'draft', free: true }" x-init="$watch('name', async () => {
            free = false; free = await (await fetch('/free?name=' + name)).json() })">
          <label>Project name <input x-model.debounce.500ms="name"></label>
          <p>Address: /projects/<span x-text="name"></span></p>
          <button :disabled="!free" @click="send('/api/save', { name }).then(() => say('Project created'))">Create</button></div>`,
        source: `import Alpine from 'alpinejs';
          Alpine.start();`,
      }),
      '/free': json(true, { delay: 600 }),
    },
    task: { fields: { 'Project name': 'orchard' }, submit: 'Create', expect: { text: 'Project created' } },
    effects: saved({ name: 'orchard' }),
    async solve(page) {
      await page.getByLabel('Project name').fill('orchard');
      await page.getByText('/projects/orchard').waitFor();
      await finish(page, 'Create', 'Project created');
    },
  },
];
