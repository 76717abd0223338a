// The service worker's entry point: it hands the browser's events to the wasm (src/hosts/worker), and its calls back.

import init, { on_event, on_message, wake } from '#worker-wasm';
import { type Ports, setLinked } from './native';

type Listener = (...details: unknown[]) => undefined;
interface Source {
  addListener(listener: Listener, filter?: { urls: string[] }, extras?: string[]): void;
  removeListener(listener: Listener): void;
}

/** The bundle of activity.ts. */
declare const ACTIVITY: string;

const TICK_MS = 250;
const WITH_BODY = 'webRequest.onBeforeRequest';
const RUN_EVENTS = [
  'debugger.onEvent',
  'debugger.onDetach',
  'downloads.onChanged',
  'tabs.onActivated',
  'tabs.onRemoved',
  'webNavigation.onBeforeNavigate',
  'webNavigation.onCommitted',
  'webNavigation.onCreatedNavigationTarget',
  'webNavigation.onErrorOccurred',
  WITH_BODY,
  'webRequest.onBeforeRedirect',
  'webRequest.onResponseStarted',
  'webRequest.onErrorOccurred',
];

const posts = new Map<number, (json: string) => void>();
let lastPort = 0;
let ticker: ReturnType<typeof setInterval> | undefined;

const lookUp = (path: string[]): unknown =>
  path.reduce((owner: unknown, name) => Reflect.get(owner as object, name), chrome);
const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

/** webRequest gives a body as bytes, which JSON has no place for. */
const asText = (_key: string, value: unknown): unknown =>
  value instanceof ArrayBuffer ? new TextDecoder().decode(value) : value;

/** Half of a busy page's events, and of no use. */
const NOISE = /ExtraInfo$|dataReceived$/;

function forward(name: string, ...details: unknown[]): undefined {
  if (name === 'debugger.onEvent' && NOISE.test(details[1] as string)) return;
  void ready.then(() =>
    on_event(JSON.stringify({ name, arguments: details }, name === WITH_BODY ? asText : undefined)),
  );
}

const listeners = RUN_EVENTS.map((name) => [name, forward.bind(null, name)] as const);

const ports: Ports = {
  open(name, post) {
    posts.set(++lastPort, post);
    forward('port.onConnect', lastPort, name);
    return lastPort;
  },
  hear: (port, message) => forward('port.onMessage', port, message),
  close(port) {
    posts.delete(port);
    forward('port.onDisconnect', port);
  },
};

const glue = {
  sleep,
  activityScript: (): string => ACTIVITY,
  link: (isOn: boolean): Promise<string> => setLinked(isOn, ports),
  async call(path: string, json: string, limitMs: number): Promise<string> {
    const names = path.split('.');
    try {
      const answer = Reflect.apply(lookUp(names) as () => unknown, lookUp(names.slice(0, -1)), JSON.parse(json));
      const limit = limitMs ? [sleep(limitMs).then(() => Promise.reject(new Error('no answer in time')))] : [];
      return JSON.stringify((await Promise.race([answer, ...limit])) ?? null);
    } catch (error) {
      throw error instanceof Error ? error.message : String(error);
    }
  },
  post(port: number, json: string): void {
    try {
      posts.get(port)?.(json);
    } catch {
      // The client has gone, and its onDisconnect is on the way.
    }
  },
  listen(isOn: boolean): void {
    // webRequest calls a listener once for each time that it was added.
    if (isOn === (ticker !== undefined)) return;
    for (const [name, listener] of listeners) {
      const source = lookUp(name.split('.')) as Source;
      if (!isOn) source.removeListener(listener);
      else if (name.startsWith('webRequest'))
        source.addListener(listener, { urls: ['<all_urls>'] }, name === WITH_BODY ? ['requestBody'] : []);
      else source.addListener(listener);
    }
    clearInterval(ticker);
    ticker = isOn ? setInterval(forward, TICK_MS, 'tick') : undefined;
  },
};
Object.assign(globalThis, { surefootGlue: glue });

// Listeners must be in place before the first await, or the event that woke the worker is lost.
glue.listen(true);
const ready = init({ module_or_path: 'worker.wasm' }).then(wake);

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  void ready.then(async () => respond(JSON.parse(await on_message(JSON.stringify(message), JSON.stringify(sender)))));
  return true;
});

chrome.runtime.onConnect.addListener((port) => {
  // A content script shares the extension's id but has its page's origin, so that is what is checked.
  if (port.sender?.origin !== location.origin) return port.disconnect();
  const id = ports.open(port.name, (json) => port.postMessage(JSON.parse(json)));
  port.onMessage.addListener((message) => ports.hear(id, message));
  port.onDisconnect.addListener(() => ports.close(id));
});

// Having a listener wakes the worker with the browser, to start the native host if the user allows that.
chrome.runtime.onStartup.addListener(() => {});
