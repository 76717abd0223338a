// HTML templates, for the apps' servers and their pages alike. What is put into one stays text.
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

class Markup extends String {}

function markupOf(value) {
  if (Array.isArray(value)) return value.map(markupOf).join('');
  if (value instanceof Markup) return value;
  return value === false ? '' : String(value ?? '').replace(/[&<>"']/g, (letter) => ENTITIES[letter]);
}

export const html = (strings, ...values) => new Markup(String.raw({ raw: strings }, ...values.map(markupOf)));

export const options = (texts, chosen) =>
  texts.map((text) => html`<option ${text === chosen && 'selected'}>${text}</option>`);

export const icon = (path) => html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;

export function avatar(name) {
  const hue = [...name].reduce((sum, letter) => sum + 7 * letter.codePointAt(0), 0) % 360;
  const initials = name.split(' ', 2).map((word) => [...word][0]);
  return html`<span class="avatar" style="--hue: ${hue}" aria-hidden="true">${initials}</span>`;
}
