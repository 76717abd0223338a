// Serves an installed application on loopback, from a fresh copy of its seeded data.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeOf } from './install.mjs';
import { shellIn } from './shell.mjs';

const START_MS = 180_000;

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

const isUp = (url) =>
  fetch(url, { redirect: 'manual' }).then(
    ({ status }) => status < 500,
    () => false,
  );

export async function openSite(app) {
  const home = homeOf(app);
  const state = await fs.mkdtemp(path.join(os.tmpdir(), `${app.name}-`));
  const port = await freePort();
  const site = { home, state, port, origin: `http://127.0.0.1:${port}`, sh: shellIn(state) };
  await site.sh(`cp -a '${home}/seed/.' .`);
  // In a process group of its own, so that its children end with it.
  const settings = { cwd: state, detached: true, stdio: 'ignore' };
  const server = spawn('bash', ['-c', `(${app.command(site)}) >server.log 2>&1`], settings);
  site.close = () => {
    process.off('exit', site.close);
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    rmSync(state, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', site.close);

  const deadline = Date.now() + START_MS;
  while (!(await isUp(site.origin + (app.ready ?? '/')))) {
    if (Date.now() > deadline || server.exitCode !== null) {
      throw new Error(`${app.name} did not start: ${await site.sh('tail -5 server.log')}`);
    }
    await sleep(300);
  }
  await app.started?.(site);
  return site;
}
