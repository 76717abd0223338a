// Selects that are custom elements.
import { app, fillAndSave, finish, pick, press, pressSave, SAVED, saved } from '../../apps.mjs';

export default [
  {
    id: 'select/shoelace-select',
    about: 'Shoelace selects keep their label and combobox in a shadow root and their options outside it.',
    routes: app({
      themed: true,
      body: `<h1>Alerts</h1>
        <sl-select label="Frequency" value="0">${['Hourly', 'Twice daily', 'Daily']
          .map((name, id) => `<sl-option value="${id}">${name}</sl-option>`)
          .join('')}</sl-select>
        <sl-select label="Channels" multiple clearable value="1">${['Email', 'Phone call', 'Push', 'Text message']
          .map((name, id) => `<sl-option value="${id}">${name}</sl-option>`)
          .join('')}</sl-select>
        <sl-button variant="primary">Save alerts</sl-button>`,
      css: 'sl-select { max-width: 420px; margin-bottom: 16px }',
      done: 'Alerts saved',
      source: `import '@shoelace-style/shoelace/dist/themes/light.css';
        import '@shoelace-style/shoelace/dist/components/button/button.js';
        import '@shoelace-style/shoelace/dist/components/option/option.js';
        import '@shoelace-style/shoelace/dist/components/select/select.js';
        $('sl-button').onclick = () => save({ frequency: $('sl-select').value, channels: $('[multiple]').value.toSorted() });`,
    }),
    task: {
      fields: { Frequency: 'Daily', Channels: ['Email', 'Push'] },
      submit: 'Save alerts',
      expect: { text: 'Alerts saved' },
    },
    effects: saved({ frequency: '2', channels: ['0', '2'] }),
    async solve(page) {
      await page.locator('sl-select').first().click();
      await pick(page, 'Daily');
      await page.locator('sl-select').last().click();
      for (const name of ['Phone call', 'Email', 'Push']) await pick(page, name);
      await page.keyboard.press('Escape');
      await finish(page, 'Save alerts', 'Alerts saved');
    },
  },
  {
    id: 'select/ionic-select-alert',
    about: 'An Ionic select opens an alert of radio buttons, and the choice counts only after its "OK".',
    routes: app({
      done: SAVED,
      themed: true,
      body: `<h1>Order</h1><ion-select label="Milk" value="Whole">${['Whole', 'Oat barista', 'Oat', 'Soy']
        .map((name) => `<ion-select-option value="${name}">${name}</ion-select-option>`)
        .join('')}</ion-select>
        <p><ion-toggle>Extra shot</ion-toggle></p><ion-button>Save</ion-button>`,
      source: `import '@ionic/core/css/core.css';
        import { initialize } from '@ionic/core/components';
        ${['alert', 'button', 'select', 'select-option', 'toggle']
          .map(
            (name, index) =>
              `import { defineCustomElement as d${index} } from '@ionic/core/components/ion-${name}.js';`,
          )
          .join('')}
        initialize();
        for (const define of [d0, d1, d2, d3, d4]) define();
        $('ion-button').onclick = () => save({ milk: $('ion-select').value, shot: $('ion-toggle').checked });`,
    }),
    task: fillAndSave({ Milk: 'Oat', 'Extra shot': true }),
    effects: saved({ milk: 'Oat', shot: true }),
    async solve(page) {
      await page.locator('ion-select').click();
      await page.getByRole('radio', { name: 'Oat', exact: true }).click();
      await press(page, 'OK');
      await page.locator('ion-toggle').click();
      await pressSave(page);
    },
  },
];
