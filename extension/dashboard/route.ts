// Every view has an address, such as #run?id=…, so that Back, reloading and new tabs work.

import { useEffect, useState } from 'preact/hooks';

export interface Route {
  view: string;
  query: URLSearchParams;
}

export function linkTo(view: string, query: Record<string, string> = {}): string {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return given.size > 0 ? `#${view}?${given}` : `#${view}`;
}

function routeOf(hash: string): Route {
  const [view = '', query] = hash.slice(1).split('?');
  return { view, query: new URLSearchParams(query) };
}

/** Changes the view's query and adds nothing to the browser's history. */
export function refine(changes: Record<string, string>): void {
  // The route that was last drawn may be older than the address.
  const { view, query } = routeOf(location.hash);
  history.replaceState(history.state, '', linkTo(view, { ...Object.fromEntries(query), ...changes }));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/** How far down the view was when it was left, for Back. */
export function lastScroll(): number {
  return history.state?.scroll ?? 0;
}

history.scrollRestoration = 'manual';
addEventListener('click', () => history.replaceState({ scroll: scrollY }, ''), { capture: true });

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return routeOf(hash);
}
