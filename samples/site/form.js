// Sends the page's form and shows the server's answer.
const form = document.querySelector('form');
const outcome = document.querySelector('#outcome');

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(form.action, { method: 'POST', body }).catch(() => undefined);
  outcome.textContent = response ? await response.text() : 'The server cannot be reached.';
  outcome.className = response?.ok ? 'sent' : 'failed';
});
