const banner = document.querySelector('.consent');

banner?.addEventListener('click', ({ target }) => {
  if (!target.value) return;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is not in every browser
  document.cookie = `consent=${target.value}; path=/shop`;
  banner.remove();
});
