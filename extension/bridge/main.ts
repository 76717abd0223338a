// Relays JSON between the CLI (src/hosts/cli/browser/bridge.rs) and the worker. The tab is hidden, so it uses no timers.

/** By this name, a worker that was restarted knows its host again. */
const HOST_PORT = `host:${crypto.randomUUID()}`;

declare global {
  /** The debugger binding. Only the CLI's own tab has it. */
  var surefootToHost: ((json: string) => void) | undefined;
  var surefootToWorker: (json: string) => void;
}

function relay(toHost: (json: string) => void) {
  const port = chrome.runtime.connect({ name: HOST_PORT });
  globalThis.surefootToWorker = (json) => port.postMessage(JSON.parse(json));
  port.onMessage.addListener((message) => toHost(JSON.stringify(message)));
  port.onDisconnect.addListener(() => {
    // Reading the error marks it as handled. Connecting again starts a worker that was stopped.
    void chrome.runtime.lastError;
    relay(toHost);
  });
}

if (globalThis.surefootToHost) relay(globalThis.surefootToHost);

export {};
