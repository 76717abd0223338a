// Pieces of plain forms, of their tasks, and of their solutions.
import { press } from './apps.mjs';

export const field = (label, name, more = '') =>
  `<label for="${name}">${label}</label><input id="${name}" name="${name}" ${more}>`;
export const inLang = (lang, html) => html.replace('lang="en"', `lang="${lang}"`);
export const onClick = (code) => `$('#go').onclick = async () => { ${code} };`;
export const go = (name) => `<p><button id="go" type="button">${name}</button></p>`;
export const wrote = (path, body) => [{ path, body }];
export const see = (tab, text) => tab.getByText(text).first().waitFor();
export const form = (fields, submit, expect) => ({ fields, submit, expect, patience: 3 });
export const steps = (list, expect) => ({ steps: list, expect, patience: 3 });
export const to = (location) => ({ status: 302, headers: { location } });
export const post = (action, inner, button) =>
  `<form method="post" action="${action}">${inner}<p><button>${button}</button></p></form>`;
export const DANGER =
  'class="alert alert-danger" style="color:#842029;background:#f8d7da;border:1px solid #f5c2c7;padding:12px"';
export async function enter(tab, fields, submit) {
  for (const [label, value] of Object.entries(fields)) {
    const control = tab.getByLabel(label, { exact: true });
    if (await control.evaluate((node) => node.tagName === 'SELECT')) await control.selectOption({ label: value });
    else await control.fill(value);
  }
  await press(tab, submit);
}
