// Pages for an overlay to cover.
import { clickText, fillAndSave, modelApp, pressSave, saved } from '../apps.mjs';
import { page } from '../kit.mjs';

export const WALL = `<style>#wall { position: fixed; inset: 0; display: grid; place-items: center; background: #0008 }
  #wall > div { position: relative; width: 520px; padding: 32px; background: #fff }
  .yes { border: 0; color: #fff; background: #1d4ed8 } .quiet { color: #555; font-size: 14px; cursor: pointer }</style>`;

/** A form of one field, over which `source` puts something. */
export const covered = (source, exit) => ({
  routes: modelApp({
    body: '<label>Name <input id="name"></label>',
    source: `$('#name').oninput = () => { model.name = $('#name').value; }; ${source}`,
  }),
  task: fillAndSave({ Name: 'Ada' }),
  effects: saved({ name: 'Ada' }),
  async solve(page) {
    for (const selector of [exit].flat()) await page.locator(selector).click();
    await page.getByLabel('Name').click();
    await page.keyboard.type('Ada');
    await pressSave(page);
  },
});

export const STYLE = `<style>
.shade { position: fixed; inset: 0; z-index: 5; display: flex; align-items: center; justify-content: center; background: #1239 }
.box { position: relative; width: 420px; padding: 24px; background: #fff }
</style>`;

export const SEAT_RESERVED = 'Your seat is reserved';

export const seatButton = (style = '') =>
  `<button style="${style}" onclick="send('/api/reserve').then(() => say('${SEAT_RESERVED}'))">Reserve a seat</button>`;

export const concert = (body, script) =>
  page(`<h1>Spring concert</h1><p>Saturday at seven, in the old mill.</p>${body}`, script, STYLE);

export const reserveSeat = { steps: [{ click: 'Reserve a seat' }], expect: { text: SEAT_RESERVED } };
export const RESERVED = { path: '/api/reserve' };

export const past =
  (...names) =>
  async (page) => {
    for (const name of [...names, 'Reserve a seat']) await clickText(page, name);
    await page.getByText(SEAT_RESERVED).waitFor();
  };
