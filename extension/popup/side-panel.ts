// The browser closes the toolbar's popup at any trusted click on the page, Surefoot's included. So a run is watched
// from the side panel, which is this same page without its editors.

const PANEL_QUERY = '?panel';

export const isInPanel: boolean = location.search === PANEL_QUERY;
export const isInToolbar: boolean = chrome.extension.getViews({ type: 'popup' }).includes(window);

/** The browser allows this only just after a click or a key press. The run does not depend on it. */
export async function moveToPanel(): Promise<void> {
  if (!isInToolbar) return;
  try {
    await chrome.sidePanel.setOptions({ path: `popup.html${PANEL_QUERY}` });
    const { id = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getCurrent();
    await chrome.sidePanel.open({ windowId: id });
    window.close();
  } catch (error) {
    console.warn('The side panel did not open.', error);
  }
}
