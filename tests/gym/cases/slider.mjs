// Sliders, and the controls that stand beside them.
import {
  app,
  clickText,
  fillAndSave,
  finish,
  jqueryUiApp,
  mantineApp,
  modelApp,
  modelPage,
  pressSave,
  reactApp,
  SAVED,
  saved,
} from '../apps.mjs';
import { vuetifyApp } from '../parts/forms.mjs';
import { clickEach } from '../parts/moves.mjs';

async function repeat(target, key, times) {
  for (let pressed = 0; pressed < times; pressed++) await target.press(key);
}

export default [
  {
    id: 'slider/nouislider-range',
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
    id: 'slider/jquery-ui-slider-spinner',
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
    id: 'slider/mantine-slider-segments',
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
    id: 'slider/vuetify-slider-switch',
    about: 'A Vuetify slider keeps a hidden text input beside its thumb, and the switch is a transparent checkbox.',
    routes: vuetifyApp(
      { budget: 200, insured: true },
      `<v-slider label="Nightly budget" :min="50" :max="500" :step="25" thumb-label v-model="model.budget" />
      <v-switch label="Travel insurance" color="primary" v-model="model.insured" />`,
    ),
    task: fillAndSave({ 'Nightly budget': 275, 'Travel insurance': false }),
    effects: saved({ budget: 275, insured: false }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.getByRole('slider').press('ArrowRight');
      await clickText(page, 'Travel insurance');
      await pressSave(page);
    },
  },
  {
    id: 'slider/rc-slider-marks',
    about: 'A vertical rc-slider stops only at uneven marks, and the page hears of a value only when the move is over.',
    routes: reactApp({
      done: SAVED,
      source: `import Slider from 'rc-slider';
      import 'rc-slider/assets/index.css';
      function App() {
        const [size, setSize] = useState(10);
        return <><h1>Plan</h1><p>Storage in GB</p><div style={{ height: 260, margin: 20 }}>
          <Slider vertical min={10} max={200} step={null} defaultValue={10} onChangeComplete={setSize}
            marks={{ 10: 10, 25: 25, 50: 50, 120: 120, 200: 200 }} /></div>
          <button onClick={() => save({ size })}>Save</button></>;
      }`,
    }),
    task: fillAndSave({ 'Storage in GB': 120 }),
    effects: saved({ size: 120 }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.getByRole('slider').press('ArrowUp');
      await pressSave(page);
    },
  },
  {
    id: 'slider/ion-range-slider',
    about: 'A slider with no role shows its ends and its value as text, and hides its input.',
    routes: modelApp({
      body: '<label for="budget">Budget</label><input id="budget">',
      source: `import 'ion-rangeslider/css/ion.rangeSlider.css'; require('ion-rangeslider');
      jQuery('#budget').ionRangeSlider({ min: 100, max: 1000, from: 200, step: 50, prefix: '$' });
      $('#save').onclick = () => save({ budget: +$('#budget').value });`,
    }),
    task: fillAndSave({ Budget: 550 }),
    effects: saved({ budget: 550 }),
    async solve(page) {
      await clickEach(page, '.irs-line');
      await page.getByText('$550').waitFor();
      await pressSave(page);
    },
  },
  {
    id: 'slider/react-range-and-switch',
    about: 'A slider in quarters whose own name is a stock phrase, and a switch whose input is hidden.',
    routes: reactApp({
      done: SAVED,
      source: `import { Range } from 'react-range'; import Switch from 'react-switch';
      function App() {
        const [[hours], setHours] = useState([1]), [alerts, setAlerts] = useState(false);
        return <><p>Hours</p><Range step={0.25} min={0} max={8} values={[hours]} onChange={setHours}
          renderTrack={({ props, children }) => <div {...props} style={{ ...props.style, height: 6, background: '#ccc' }}>{children}</div>}
          renderThumb={({ props }) => <div {...props} key={props.key} style={{ ...props.style, width: 20, height: 20, background: '#333' }} />} />
          <p><label><span>Alerts</span><Switch checked={alerts} onChange={setAlerts} /></label></p>
          <button onClick={() => save({ hours, alerts })}>Save</button></>;
      }`,
    }),
    task: fillAndSave({ Hours: 2.75, Alerts: true }),
    effects: saved({ hours: 2.75, alerts: true }),
    async solve(page) {
      for (let step = 0; step < 7; step++) await page.getByRole('slider').press('ArrowRight');
      await clickText(page, 'Alerts');
      await pressSave(page);
    },
  },
  {
    id: 'slider/slider-with-number-box',
    about: 'A slider and the box beside it share a label and a value.',
    routes: modelPage(
      `<div id="caption">Volume</div><div><input type="range" value="20" aria-labelledby="caption">
      <input type="number" value="20" aria-labelledby="caption"></div>`,
      `oninput = ({ target }) => { model.volume = +target.value; for (const input of all('input')) input.value = target.value; };`,
    ),
    task: fillAndSave({ Volume: 70 }),
    effects: saved({ volume: 70 }),
    async solve(page) {
      await page.getByRole('spinbutton').fill('70');
      await pressSave(page);
    },
  },
  {
    id: 'slider/handle-with-read-only-range',
    about: 'The handle takes the keys, and keeps its value in a read-only input.',
    routes: modelPage(
      `<p>Volume</p><div style="position: relative; width: 300px; height: 20px; background: #ddd">
      <div tabindex="0" style="position: absolute; width: 16px; height: 20px; background: #333">
      <input type="range" value="0" readonly tabindex="-1" style="width: 0; height: 0; opacity: 0"></div></div>`,
      `$('[tabindex="0"]').onkeydown = ({ key, target }) => {
        model.volume = $('input').valueAsNumber += { ArrowRight: 5, ArrowLeft: -5 }[key] ?? 0;
        target.style.left = model.volume + '%';
      };`,
    ),
    task: fillAndSave({ Volume: 15 }),
    effects: saved({ volume: 15 }),
    async solve(page) {
      for (let step = 0; step < 3; step++) await page.locator('[tabindex="0"]').press('ArrowRight');
      await pressSave(page);
    },
  },
];
