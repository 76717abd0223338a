import { $, api } from './client.mjs';
import { html } from './html.mjs';

const [privacy, where, places] = [$('dialog'), $('[name=where]'), $('#places')];

if (!localStorage.getItem('wayside-consent')) privacy.showModal();
privacy.addEventListener('close', () => localStorage.setItem('wayside-consent', privacy.returnValue || 'no'));

function suggest(names) {
  places.innerHTML = html`${names.map((name, index) => html`<li role="option" id="place-${index}">${name}</li>`)}`;
  places.hidden = !names.length;
  where.ariaExpanded = String(!places.hidden);
  where.removeAttribute('aria-activedescendant');
}

function choose(option) {
  where.value = option.textContent;
  suggest([]);
}

where?.addEventListener('input', async () => {
  const q = where.value;
  const names = q ? await api('GET', `/hotels/api/places?${new URLSearchParams({ q })}`) : [];
  if (where.value === q && document.activeElement === where) suggest(names);
});

where?.addEventListener('keydown', (event) => {
  const active = $('[aria-selected=true]', places);
  const next = {
    ArrowDown: active?.nextElementSibling ?? places.firstElementChild,
    ArrowUp: active?.previousElementSibling ?? places.lastElementChild,
  }[event.key];
  if (event.key === 'Escape') suggest([]);
  if (next) {
    for (const option of places.children) option.ariaSelected = String(option === next);
    where.setAttribute('aria-activedescendant', next.id);
  } else if (event.key === 'Enter' && active) {
    event.preventDefault();
    choose(active);
  }
});

where?.addEventListener('blur', () => suggest([]));
// The focus stays in the field, so that the list is still there for the click.
places?.addEventListener('mousedown', (event) => event.preventDefault());
places?.addEventListener('click', ({ target }) => target.role === 'option' && choose(target));

$('#filters')?.addEventListener('change', async () => {
  const query = `?${new URLSearchParams(new FormData($('#search')))}`;
  history.replaceState(null, '', query);
  $('#results').ariaBusy = 'true';
  const results = await api('GET', `/hotels/api/results${query}`);
  if (location.search !== query) return;
  $('#results').innerHTML = results;
  $('#results').ariaBusy = 'false';
});
