import { $, api, onSubmit } from './client.mjs';
import { html, icon } from './html.mjs';

class ChatWindow extends HTMLElement {
  #root = this.attachShadow({ mode: 'open' });

  connectedCallback() {
    this.#root.innerHTML = html`
      <link rel="stylesheet" href="/network/base.css">
      <link rel="stylesheet" href="/network/style.css">
      <form class="card chat" aria-label="Chat" hidden>
        <div class="row">
          <h2 class="grow">${this.getAttribute('name')}</h2>
          <button type="button" class="quiet" aria-label="Close">${icon('M6 6l12 12M18 6 6 18')}</button>
        </div>
        <ul role="log"></ul>
        <textarea name="text" rows="2" placeholder="Write a message…" required></textarea>
        <p role="alert"></p>
        <button type="submit" class="primary">Send</button>
      </form>`;
    const form = $('form', this.#root);
    $('.quiet', form).addEventListener('click', () => {
      form.hidden = true;
    });
    onSubmit(form, async (fields) => {
      await this.#exchange('POST', fields);
      form.reset();
    });
  }

  async open() {
    await this.#exchange('GET');
    $('form', this.#root).hidden = false;
    $('textarea', this.#root).focus();
  }

  async #exchange(method, fields) {
    const messages = await api(method, `/network/api/chats/${this.getAttribute('person')}`, fields);
    const bubble = ({ text }) => html`<li><p>${text}</p><small class="muted">Delivered</small></li>`;
    const log = $('ul', this.#root);
    log.innerHTML = html`${messages.map(bubble)}`;
    log.scrollTop = log.scrollHeight;
  }
}

customElements.define('chat-window', ChatWindow);
