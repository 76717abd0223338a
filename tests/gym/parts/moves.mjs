// Moves for a `solve`.
import { clickText, pressSave } from '../apps.mjs';

export async function retype(editor, text) {
  await editor.click();
  await editor.page().keyboard.press('ControlOrMeta+a', { delay: 200 });
  await editor.page().keyboard.type(text, { delay: 15 });
}

export async function clickEach(page, ...selectors) {
  for (const selector of selectors) await page.locator(selector).first().click();
}

export const clickLine = (page, css, text) =>
  page
    .locator(`${css}:visible`)
    .filter({ hasText: new RegExp(`^\\s*${text}\\s*$`) })
    .click();

export const clicks = (names, evidence) => async (page) => {
  for (const name of names) await clickText(page, name);
  await page.getByText(evidence).first().waitFor();
};

export async function pressKeys(target, ...names) {
  await target.focus();
  for (const name of names) await target.page().keyboard.press(name);
}

/** A `solve` that presses "Save" after `fill`. */
export const thenSave = (fill) => async (page, context) => {
  await fill(page, context);
  await pressSave(page);
};
