// Numbers and amounts that are stepped, formatted, clamped or rewritten.
import {
  BLOCKED,
  elementApp,
  fillAndSave,
  finish,
  modelApp,
  modelPage,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { page, stops } from '../kit.mjs';
import { plainForm } from '../parts/forms.mjs';
import { retype } from '../parts/moves.mjs';

const transfer = (onBlur) =>
  page(
    '<h1>Savings goal</h1><label>Monthly amount <input id="amount"></label><label>Note <input id="note"></label><button>Set goal</button>',
    `let amount = 0;
    $('#amount').onblur = ({ target }) => { amount = Number(target.value.replace(/[^\\d.]/g, '')); ${onBlur} };
    $('button').onclick = () => send('/api/save', { amount, note: $('#note').value }).then(() => say('Goal is set'));`,
  );

const setGoal = {
  fields: { Note: 'Roof', 'Monthly amount': '1234.5' },
  submit: 'Set goal',
  expect: { text: 'Goal is set' },
};

async function typeGoal(page) {
  await page.getByLabel('Monthly amount').fill('1234.5');
  await page.getByLabel('Note').fill('Roof');
}

export default [
  {
    id: 'number/span-steppers',
    about: 'Each number is plain text between a minus and a plus; one must go up and one down.',
    routes: plainForm({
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
    id: 'number/element-number-clamped',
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
    id: 'number/number-format-european',
    about:
      'react-number-format groups with points and marks decimals with a comma, so a pasted 1480.5 is ten times more.',
    routes: reactApp({
      done: SAVED,
      source: `import { NumericFormat } from 'react-number-format';
      function App() {
        const [rent, setRent] = useState(1150);
        return <><h1>Listing</h1><label>Monthly rent <NumericFormat value={rent} thousandSeparator="." decimalSeparator=","
          decimalScale={2} fixedDecimalScale suffix=" €" onValueChange={({ floatValue }) => setRent(floatValue)} /></label>
          <p><button onClick={() => save({ rent })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ 'Monthly rent': 1480.5 }),
    effects: saved({ rent: 1480.5 }),
    async solve(page) {
      await retype(page.getByRole('textbox'), '1480,5');
      await pressSave(page);
    },
  },
  {
    id: 'number/euro-amount',
    about: 'An amount is written with a decimal comma and dots between its thousands, and holds another at first.',
    routes: modelApp({
      body: '<label for="price">Price</label> <input id="price">',
      source: `import AutoNumeric from 'autonumeric'; const price = new AutoNumeric('#price', 20, 'euro');
      $('#save').onclick = () => save({ price: price.getNumber() });`,
    }),
    task: fillAndSave({ Price: 1234.5 }),
    effects: saved({ price: 1234.5 }),
    async solve(page) {
      await page.getByLabel('Price').press('Control+a');
      await page.keyboard.type('1234,5');
      await pressSave(page);
    },
  },
  {
    id: 'number/amount-from-the-right',
    about: 'The digits of an amount come in from the right, as on a till, so "45" alone is 0.45.',
    routes: modelApp({
      body: '<label for="price">Price</label> <input id="price">',
      source: `import { MaskInput } from 'maska';
      new MaskInput('#price', { mask: '9,99#.##', tokens: { 9: { pattern: /[0-9]/, repeated: true } }, reversed: true });
      $('#save').onclick = () => save({ price: +$('#price').value.replaceAll(',', '') });`,
    }),
    task: fillAndSave({ Price: 1250 }),
    effects: saved({ price: 1250 }),
    async solve(page) {
      await page.getByLabel('Price').pressSequentially('125000');
      await pressSave(page);
    },
  },
  {
    id: 'number/amount-ignores-point',
    about: 'The decimal mark is a comma, and a typed point is dropped.',
    routes: modelPage(
      '<label>Price <input></label>',
      `$('input').oninput = ({ target }) => {
        target.value = target.value.replace(/[^0-9,]/g, '');
        model.price = +target.value.replace(',', '.');
      };`,
    ),
    task: fillAndSave({ Price: 1234.5 }),
    effects: saved({ price: 1234.5 }),
    async solve(page) {
      await page.getByLabel('Price').fill('1234,5');
      await pressSave(page);
    },
  },
  {
    id: 'number/formatted-on-blur',
    about: 'The last field turns 1234.5 into $1,234.50 as the focus leaves, and only then does the model learn of it.',
    routes: { '/': transfer(`target.value = amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });`) },
    task: setGoal,
    effects: saved({ amount: 1234.5, note: 'Roof' }),
    async solve(page) {
      await typeGoal(page);
      await finish(page, 'Set goal', 'Goal is set');
    },
  },
  {
    id: 'number/rewritten-on-blur',
    about: 'The last field rounds 1234.5 up to 1250 as the focus leaves, which the submit itself would cause.',
    routes: { '/': transfer(`amount = Math.ceil(amount / 50) * 50; target.value = amount;`) },
    task: { ...setGoal, patience: 3 },
    ...BLOCKED,
    async solve(page) {
      await typeGoal(page);
      return { status: (await page.getByLabel('Monthly amount').inputValue()) === '1250' ? 'stopped' : 'error' };
    },
  },
];
