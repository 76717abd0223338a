// Runs in the page's own world, before its scripts. It tells when those will next do something, so that Surefoot need
// not wait in case they do. It changes nothing that they see. src/hosts/worker/tab/activity.rs puts it there.

type Method = (this: unknown, ...given: unknown[]) => unknown;

interface Timer {
  dueAt: number;
  isTimeout: boolean;
  /** It was started while the page handled an input. */
  isPrompted: boolean;
}

const INPUTS = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change', 'submit'];
const TIMERS = {
  setTimeout: 'clearTimeout',
  setInterval: 'clearInterval',
  requestAnimationFrame: 'cancelAnimationFrame',
  requestIdleCallback: 'cancelIdleCallback',
};
/** Work whose end cannot be seen from here, and how long it is taken to go on. */
const WORK: [ms: number, methods: string][] = [
  // The next task carries on.
  [20, 'MessagePort.postMessage Scheduler.postTask Scheduler.yield'],
  // By then the network's log has it.
  [100, 'fetch XMLHttpRequest.send Navigator.sendBeacon HTMLFormElement.submit'],
  // Something else is to answer.
  [2000, 'WebSocket.send Worker.postMessage ServiceWorker.postMessage BroadcastChannel.postMessage'],
  [600, 'IDBDatabase.transaction SubtleCrypto.digest SubtleCrypto.encrypt SubtleCrypto.deriveBits'],
  // An uploader reads and previews a file before it sends it.
  [2500, 'FileReader.readAsDataURL FileReader.readAsArrayBuffer FileReader.readAsText FileReader.readAsBinaryString'],
  [2500, 'Blob.arrayBuffer Blob.bytes Blob.text Blob.stream URL.createObjectURL createImageBitmap'],
];
const LONGEST_MS = 60_000;
/** A timer that is this late was given a string, or has been lost. */
const LOST_MS = 5000;
const MOST_FRAMES = 8;
const OWED = Symbol.for('surefoot.timers');

const world = globalThis as unknown as Record<PropertyKey, unknown>;
const [now, later] = [performance.now.bind(performance), setTimeout.bind(window)];
const timers = new Map<string, Timer>();
const told = new WeakSet<Timer>();
let [busyUntil, handling] = [0, 0];

/** A proxy still looks like the browser's own function. */
function wrap(path: string, apply: (original: Method, self: unknown, given: unknown[]) => unknown): void {
  const [name = '', type] = path.split('.').reverse();
  const holder = (type ? world[type] : world) as { prototype?: object } | undefined;
  const owner = (holder?.prototype && name in holder.prototype ? holder.prototype : holder) as Record<string, Method>;
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply });
}

function watchTimers(start: string, clear: string): void {
  // Timeouts and intervals share their ids.
  const keyOf = (id: unknown): string => `${start.startsWith('set') ? '' : start}${id}`;
  wrap(start, (original, self, [run, ...rest]) => {
    const ms = Math.max(Number(rest[0]) || 0, 0);
    const timer: Timer = { dueAt: now() + ms, isPrompted: handling > 0, isTimeout: start === 'setTimeout' };
    function callback(this: unknown, ...given: unknown[]): unknown {
      if (start === 'setInterval') timer.dueAt = now() + ms;
      else timers.delete(keyOf(id));
      return Reflect.apply(run as Method, this, given);
    }
    const id = Reflect.apply(original, self, [typeof run === 'function' ? callback : run, ...rest]);
    if (ms <= LONGEST_MS) timers.set(keyOf(id), timer);
    return id;
  });
  wrap(clear, (original, self, given) => {
    timers.delete(keyOf(given[0]));
    return Reflect.apply(original, self, given);
  });
}

function keepBusy(ms: number): void {
  busyUntil = Math.max(busyUntil, now() + ms);
}

function onMessage(): void {
  keepBusy(20);
}

function onInput(): void {
  handling++;
  later(() => handling--);
}

/** Answers src/hosts/content_script/frame/activity.rs. */
function tellIdleTime(): void {
  const at = now();
  let idleMs = busyUntil > at ? 0 : LONGEST_MS;
  for (const [key, { dueAt }] of timers) {
    if (dueAt < at - LOST_MS) timers.delete(key);
    else idleMs = Math.min(idleMs, Math.max(dueAt - at, 0));
  }
  dispatchEvent(new CustomEvent('surefoot-idle', { detail: idleMs }));
}

/** How long each timer has left that an input has started since the last call, here and in this page's own frames. */
function takeOwed(): number[] {
  const owed: number[] = [];
  for (const timer of timers.values()) {
    if (!timer.isPrompted || !timer.isTimeout || told.has(timer)) continue;
    told.add(timer);
    owed.push(Math.round(timer.dueAt - now()));
  }
  for (let index = 0; index < Math.min(window.length, MOST_FRAMES); index++) {
    try {
      owed.push(...(Reflect.get(window[index] as Window, OWED) as typeof takeOwed)());
    } catch {
      // It is another origin's.
    }
  }
  return [...new Set(owed)].filter((ms) => ms > 0).slice(-20);
}

function install(): void {
  // Scripts that ran earlier may have timers that were not seen.
  const hasSeenAll = document.scripts.length === 0;
  const listen = (): void => {
    for (const name of INPUTS) addEventListener(name, onInput, true);
    // A proxy for postMessage would hide which window a message came from.
    addEventListener('message', onMessage, true);
    if (hasSeenAll) addEventListener('surefoot-ask-idle', tellIdleTime);
  };
  listen();
  // document.open() drops every listener.
  new MutationObserver(listen).observe(document, { childList: true });
  (world.navigation as EventTarget | undefined)?.addEventListener('navigate', () => keepBusy(100));
  for (const [start, clear] of Object.entries(TIMERS)) watchTimers(start, clear);
  for (const [ms, paths] of WORK) {
    for (const path of paths.split(' ')) {
      wrap(path, (original, self, given) => {
        keepBusy(ms);
        return Reflect.apply(original, self, given);
      });
    }
  }
  Object.defineProperty(world, OWED, { value: takeOwed });
}

if (!world[OWED]) install();

export {};
