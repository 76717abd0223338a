// A second debugging connection to the browser that the command line launched in a workspace.
import { once } from 'node:events';
import fs from 'node:fs';
import WebSocket from 'ws';
import { eventually } from '../browser/support/cli.mjs';

export const DEBUGGABLE = { SUREFOOT_BROWSER_ARGS: '--remote-debugging-port=0' };

function addressIn(space) {
  const files = space.temporaryFiles().map((scratch) => space.at(`tmp/${scratch}/profile/DevToolsActivePort`));
  const file = files.find(fs.existsSync);
  const [port, path] = file ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return path && `ws://127.0.0.1:${port}${path}`;
}

export async function devtools(t, space) {
  await eventually(t, () => addressIn(space));
  const socket = new WebSocket(addressIn(space));
  t.after(() => socket.terminate());
  await once(socket, 'open');
  const closed = once(socket, 'close').then(() => Promise.reject(new Error('the browser has gone')));
  closed.catch(() => {});

  /** The next message that `matches`. */
  function next(matches) {
    const found = new Promise((resolve) => {
      socket.on('message', function hear(data) {
        const message = JSON.parse(data);
        if (!matches(message)) return;
        socket.off('message', hear);
        resolve(message);
      });
    });
    return Promise.race([found, closed]);
  }

  let lastId = 0;
  async function send(method, params = {}, sessionId = undefined) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params, sessionId }));
    const { result, error } = await next((message) => message.id === id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Waits for the tab or worker whose address has `part`, and gives a `send` for it. */
  async function attach(part) {
    for (;;) {
      const target = (await send('Target.getTargets')).targetInfos.find(({ url }) => url.includes(part));
      if (target) {
        const { sessionId } = await send('Target.attachToTarget', { targetId: target.targetId, flatten: true });
        return (method, params) => send(method, params, sessionId);
      }
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  async function stopWorker() {
    const bridge = await attach('bridge.html');
    const has = (status) => (message) => message.params?.versions?.some((it) => it.runningStatus === status);
    await Promise.all([next(has('running')), bridge('ServiceWorker.enable')]);
    await Promise.all([next(has('stopped')), bridge('ServiceWorker.stopAllWorkers')]);
    await bridge('ServiceWorker.disable');
  }

  return { next, attach, stopWorker };
}
