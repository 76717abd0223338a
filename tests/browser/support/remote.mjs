// Browsers elsewhere: a second Chromium with a debugging port, and a Browserbase that follows its SDK (2.24.0).
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { executablePath } from '../../gym/chromium.mjs';
import { until } from './extension.mjs';

const FLAGS = [
  '--headless',
  '--remote-debugging-port=0',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-dev-shm-usage',
  '--no-first-run',
  '--password-store=basic',
  '--use-mock-keychain',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** It lasts as long as the test `t`. `prepare` is given a folder, and gives more flags. */
export async function secondChromium(t, prepare = () => []) {
  const folder = fs.mkdtempSync('/tmp/surefoot-remote-');
  const args = [...FLAGS, ...prepare(folder), `--user-data-dir=${folder}/profile`, 'about:blank'];
  const env = { ...process.env, HOME: folder, TMPDIR: folder, XDG_CONFIG_HOME: folder };
  const child = spawn(executablePath, args, { stdio: 'ignore', detached: true, cwd: folder, env });
  const exited = once(child, 'exit');
  t.after(async () => {
    process.kill(-child.pid, 'SIGKILL');
    await exited;
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
  });
  const portFile = path.join(folder, 'profile/DevToolsActivePort');
  const read = () => fs.existsSync(portFile) && /^(\d+)\n(.{50,})/.exec(fs.readFileSync(portFile, 'utf8'));
  const [, port, socketPath] = await until(read);
  const address = `http://127.0.0.1:${port}`;
  return {
    port,
    socketPath,
    address,
    folder,
    open: (url) => fetch(`${address}/json/new?${url}`, { method: 'PUT' }),
    async tabs() {
      const targets = await (await fetch(`${address}/json/list`)).json();
      return targets.filter(({ type }) => type === 'page').map(({ url }) => url);
    },
  };
}

export const API_KEY = 'bb_test_4fJ9sQ';
export const SIGNING_KEY = 'eyJzaWduaW5nIjo3fQ';

/** `faults` maps a call, such as "POST /v1/sessions" or "connect", to a function that may hold it up or give a status. */
export async function browserbase(t, faults = {}) {
  const service = { calls: [], bodies: {} };
  const sockets = new Set();
  let zip;

  const routes = {
    async 'POST /v1/extensions'(body, headers) {
      const file = (await new Response(body, { headers }).formData()).get('file');
      zip = Buffer.from(await file.arrayBuffer());
      return { id: 'e1', fileName: file.name };
    },
    'POST /v1/sessions'(body) {
      service.bodies.create = JSON.parse(body);
      return { id: 's1', status: 'RUNNING', connectUrl: `ws://${service.host}/?signingKey=${SIGNING_KEY}` };
    },
    'GET /v1/sessions/s1/debug': () => ({ debuggerFullscreenUrl: `http://${service.host}/live/s1`, pages: [] }),
    'POST /v1/sessions/s1'(body) {
      service.bodies.update = JSON.parse(body);
      return { id: 's1', status: 'COMPLETED' };
    },
    'DELETE /v1/extensions/e1': () => undefined,
  };

  const server = http.createServer(async (request, response) => {
    const call = `${request.method} ${request.url}`;
    const body = await buffer(request);
    const key = request.headers['x-bb-api-key'];
    service.calls.push(call);
    const status = key === API_KEY ? ((await faults[call]?.()) ?? (routes[call] ? 200 : 404)) : 401;
    const answer = status === 200 ? await routes[call](body, request.headers) : { message: `No luck with ${key}` };
    response.writeHead(answer ? status : 204, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });

  server.on('upgrade', async (request, socket) => {
    sockets.add(socket.on('error', () => {}));
    const isRefused = (await faults.connect?.()) || request.url !== `/?signingKey=${SIGNING_KEY}`;
    if (isRefused) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const chromium = await secondChromium(t, (folder) => {
      fs.writeFileSync(`${folder}/extension.zip`, zip);
      execFileSync('unzip', ['-q', 'extension.zip', '-d', 'extension'], { cwd: folder });
      return [`--load-extension=${folder}/extension`];
    });
    const browser = net.connect(chromium.port, '127.0.0.1').on('error', () => {});
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    browser.write(`GET ${chromium.socketPath} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.pipe(browser).pipe(socket);
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    for (const socket of sockets) socket.destroy();
    server.close().closeAllConnections();
  });
  service.host = `127.0.0.1:${server.address().port}`;
  const env = { BROWSERBASE_BASE_URL: `http://${service.host}`, BROWSERBASE_API_KEY: API_KEY };
  return Object.assign(service, { env: { ...env, BROWSERBASE_PROJECT_ID: '' } });
}
