import './chat-window.js';
import { $, api, fieldsOf, onActions, onSubmit } from './client.mjs';
import { html } from './html.mjs';

const application = $('#application');

function showReview(isShown) {
  $('#questions').hidden = isShown;
  $('#review').hidden = !isShown;
}

function review() {
  if (!application.reportValidity()) return;
  const { phone, notice } = fieldsOf(application);
  $('#review dl').innerHTML = html`<dt>Phone</dt><dd>${phone}</dd><dt>Notice period</dt><dd>${notice}</dd>`;
  showReview(true);
}

onActions({
  open: () => $('dialog').showModal(),
  close: () => $('dialog').close(),
  chat: () => $('chat-window').open(),
  back: () => showReview(false),
  review,
});

if (application) {
  onSubmit(application, async (fields) => {
    // Enter in the first step only moves on.
    if ($('#review').hidden) return review();
    const { company } = await api('POST', application.action, fields);
    $('dialog').close();
    $('#standing').innerHTML = html`<p class="notice" role="status">Your application was sent to ${company}.</p>`;
  });
}
