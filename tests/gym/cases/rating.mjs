// Ratings in stars.
import { antdApp, fillAndSave, finish, modelApp, modelPage, pressSave, saved } from '../apps.mjs';
import { mui, plainForm, SAVE_JSX } from '../parts/forms.mjs';
import { clickEach, pressKeys, thenSave } from '../parts/moves.mjs';

const layeredStars = (stars) => ({
  id: `rating/layered-stars-${stars}`,
  about: 'Every star has a lit one over it, which is clipped away until it counts; the one under the pointer swells.',
  routes: modelPage(
    `<style>li { position: relative; font-size: 24px; color: #ccc; cursor: pointer } li:hover { scale: 1.2 }
      li div { position: absolute; inset: 0; width: 0; overflow: hidden; color: orange } .lit div { width: 100% }</style>
    <p>Rating</p><ul style="display: flex; gap: 8px; list-style: none">${'<li><div><i class="star-filled">★</i></div><i class="star-filled">★</i></li>'.repeat(5)}</ul>`,
    `all('li').forEach((star, at) => { star.onclick = () => {
      model.stars = at + 1;
      all('li').forEach((other, place) => other.classList.toggle('lit', place <= at));
    }; });`,
  ),
  task: fillAndSave({ Rating: stars }),
  effects: saved({ stars }),
  async solve(page) {
    await page.locator(`li:nth-child(${stars})`).click();
    await pressSave(page);
  },
});

export default [
  {
    id: 'rating/antd-rate-switch',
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
    id: 'rating/mui-rating-slider',
    about: 'A MUI Rating hides its radio buttons behind stars, and the Slider its range input inside the thumb.',
    routes: mui(
      ['Rating', 'Slider'],
      { stars: 2, tip: 10 },
      `<fieldset><legend>Service</legend>
      <Rating name="service" value={state.stars} onChange={(_, stars) => set({ stars })} /></fieldset>
      <p id="tip">Tip</p><Slider aria-labelledby="tip" step={5} max={30} value={state.tip} onChange={(_, tip) => set({ tip })} />${SAVE_JSX}`,
    ),
    task: fillAndSave({ Service: 4, Tip: 20 }),
    effects: saved({ stars: 4, tip: 20 }),
    solve: thenSave(async (page) => {
      await page.locator('label', { hasText: '4 Stars' }).click();
      await pressKeys(page.getByRole('slider'), 'ArrowRight', 'ArrowRight');
    }),
  },
  {
    id: 'rating/stars-over-select',
    about: 'Stars stand for a select whose options are words, and the value is a number of stars.',
    routes: modelApp({
      body: `<label for="stars">Rating</label><select id="stars"><option value="">Rate it</option>
      ${['Awful', 'Poor', 'Fair', 'Good', 'Superb'].map((word, at) => `<option value="${at + 1}">${word}</option>`).join('')}</select>`,
      source: `import 'star-rating.js/css'; import StarRating from 'star-rating.js'; new StarRating('#stars');
      $('#stars').onchange = () => { model.stars = +$('#stars').value; };`,
    }),
    task: fillAndSave({ Rating: 4 }),
    effects: saved({ stars: 4 }),
    async solve(page) {
      await clickEach(page, '[data-index="3"]');
      await pressSave(page);
    },
  },
  {
    id: 'rating/span-stars',
    about:
      'Two ratings are spans in reverse order, as the CSS trick has it; they light on hover and differ only in colour.',
    routes: plainForm({
      body: `<h1>Rate your stay</h1>${['Cleanliness', 'Breakfast']
        .map((name) => `<div>${name}</div><div class="stars" id="${name}">${'<span>★</span>'.repeat(5)}</div>`)
        .join('')}`,
      css: `.stars { display: inline-flex; flex-direction: row-reverse; font-size: 28px; color: #ccc; cursor: pointer }
        .stars .on, .stars span:hover, .stars span:hover ~ span { color: #e69500 }`,
      script: `const model = {};
        for (const row of all('.stars')) all('span', row).forEach((star, index, stars) => {
          star.onclick = () => {
            model[row.id] = 5 - index;
            stars.forEach((other, at) => other.classList.toggle('on', at >= index));
          };
        });`,
    }),
    task: fillAndSave({ Cleanliness: 4, Breakfast: 2 }),
    effects: saved({ Cleanliness: 4, Breakfast: 2 }),
    async solve(page) {
      await page.locator('#Cleanliness span').nth(1).click();
      await page.locator('#Breakfast span').nth(3).click();
      await pressSave(page);
    },
  },
  layeredStars(4),
  layeredStars(5),
];
