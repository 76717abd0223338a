// The tab that the popup was opened on.

import { useEffect, useState } from 'preact/hooks';

export interface Tab {
  id: number;
  /** Empty on the browser's own pages, which do not tell extensions their address. */
  url: string;
  isLoading: boolean;
}

function describe(tab: chrome.tabs.Tab | undefined): Tab {
  return { id: tab?.id ?? chrome.tabs.TAB_ID_NONE, url: tab?.url ?? '', isLoading: tab?.status === 'loading' };
}

export async function currentTab(): Promise<Tab> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return describe(tab);
}

/** The tab as it is now: it can move on while the popup stays open. */
export function useTab(openedOn: Tab): Tab {
  const [tab, setTab] = useState(openedOn);
  useEffect(() => {
    const follow = (id: number, _change: unknown, updated: chrome.tabs.Tab): void => {
      if (id === openedOn.id) setTab(describe(updated));
    };
    chrome.tabs.onUpdated.addListener(follow);
    chrome.tabs.get(openedOn.id).then(
      (latest) => setTab(describe(latest)),
      () => {},
    );
    return () => chrome.tabs.onUpdated.removeListener(follow);
  }, [openedOn.id]);
  return tab;
}

export function siteOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed?.protocol.startsWith('http') ? parsed.host : '';
}
