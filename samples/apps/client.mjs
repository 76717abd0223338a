// What the apps' pages share.
const TOAST_MS = 5000;

export const $ = (selector, root = document) => root.querySelector(selector);
export const fieldsOf = (form) => Object.fromEntries(new FormData(form));

export function toast(message) {
  $('.toast')?.remove();
  const note = Object.assign(document.createElement('div'), { className: 'toast', role: 'status' });
  note.textContent = message;
  document.body.append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** Throws the server's own words when it refuses. */
export async function api(method, url, body) {
  const headers = body && { 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Holds the submit button while `send` works, and shows its failure in the form's alert. */
export function onSubmit(form, send) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const [button, alert] = [$('[type=submit]', form), $('[role=alert]', form)];
    button.disabled = true;
    alert.textContent = '';
    await send(fieldsOf(form)).catch((error) => {
      alert.textContent = error.message;
    });
    button.disabled = false;
  });
}

/** Calls the action that a clicked element names in `data-action`, with the element's data. */
export function onActions(actions) {
  document.addEventListener('click', async (event) => {
    const control = event.target.closest('[data-action]');
    try {
      await actions[control?.dataset.action]?.(control.dataset, control);
    } catch (error) {
      toast(error.message);
    }
  });
}
