const PAGE = 'dashboard.html';

/** Goes to the dashboard's tab if it has one. */
export async function openDashboard(): Promise<void> {
  const pages = await chrome.runtime.getContexts({ contextTypes: ['TAB'] });
  const open = pages.find((page) => page.documentUrl?.startsWith(chrome.runtime.getURL(PAGE)));
  if (!open) return void (await chrome.tabs.create({ url: PAGE }));
  await Promise.all([
    chrome.tabs.update(open.tabId, { active: true }),
    chrome.windows.update(open.windowId, { focused: true }),
  ]);
}
