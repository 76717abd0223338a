// Sites on a free loopback port that last as long as the test `t`.
import { once } from 'node:events';
import fs from 'node:fs/promises';
import net from 'node:net';
import { createSampleServer } from '../../../samples/site.mjs';
import { openSite } from '../../gym/site.mjs';

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Serves `routes` as the gym does. */
export async function site(t, routes) {
  const opened = await openSite(routes);
  t.after(opened.close);
  return opened;
}

/** The task in samples/NAME.json, pointed at its own copy of the sample site. */
export async function sample(t, name) {
  const server = createSampleServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const task = JSON.parse(await fs.readFile(new URL(`../../../samples/${name}.json`, import.meta.url), 'utf8'));
  const url = new URL(task.url);
  url.port = server.address().port;
  return { ...task, url: url.href };
}
