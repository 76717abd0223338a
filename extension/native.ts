// The worker's link to the native host (src/hosts/cli/commands/native_host.rs). Each command that attaches becomes a port.

import type { FromNativeHost, ToNativeHost } from './generated/protocol';

const HOST = 'surefoot';

export interface Ports {
  /** Gives the port's number. */
  open(name: string, post: (json: string) => void): number;
  hear(port: number, message: unknown): void;
  close(port: number): void;
}

/** `problem` is empty once the host listens. */
let link: { problem: Promise<string>; end(): void } | undefined;

function connect(ports: Ports): NonNullable<typeof link> {
  const host = chrome.runtime.connectNative(HOST);
  const commands = new Map<number, { port: number; parts: string[] }>();
  const { promise: problem, resolve } = Promise.withResolvers<string>();
  const end = (reason = ''): void => {
    link = undefined;
    host.disconnect();
    resolve(reason);
    for (const { port } of commands.values()) ports.close(port);
  };

  host.onDisconnect.addListener(() =>
    end(`Run "surefoot connect" in a terminal. ${chrome.runtime.lastError?.message}`),
  );
  host.onMessage.addListener((message: FromNativeHost) => {
    if (message.type === 'ready') return resolve('');
    if (message.type === 'failed') return end(message.reason);
    const { command } = message;
    const known = commands.get(command);
    if (!known) {
      const post = (json: string): void => host.postMessage({ command, json } satisfies ToNativeHost);
      commands.set(command, { port: ports.open(`host:attached:${crypto.randomUUID()}`, post), parts: [] });
    } else if (message.type === 'part') {
      known.parts.push(message.text);
    } else if (message.type === 'sent') {
      ports.hear(known.port, JSON.parse(known.parts.splice(0).join('')));
    } else {
      commands.delete(command);
      ports.close(known.port);
    }
  });
  return { problem, end };
}

/** Starts the native host unless it runs, or ends it. Gives the reason why it does not listen, if there is one. */
export async function setLinked(isOn: boolean, ports: Ports): Promise<string> {
  if (isOn) link ??= connect(ports);
  else link?.end();
  return link?.problem ?? '';
}
