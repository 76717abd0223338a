// A real redis-server that keeps a log in the workspace, and lasts as long as the test `t`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function redis(t, space) {
  let server;
  let port;
  async function start() {
    const options = { port, bind: '127.0.0.1', dir: space.at('.'), appendonly: 'yes', appendfsync: 'always' };
    const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
    const child = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    server = { child, exited: once(child, 'exit') };
    const isReady = new Promise((resolve) =>
      child.stdout.on('data', (text) => text.includes('Ready to accept') && resolve(true)),
    );
    return Promise.race([isReady, server.exited.then(() => false)]);
  }
  async function kill() {
    server.child.kill('SIGKILL');
    await server.exited;
  }
  // Something else may take the port between finding it free and starting.
  do port = await freePort();
  while (!(await start()));
  t.after(kill);
  return {
    url: `redis://127.0.0.1:${port}`,
    kill,
    async revive() {
      if (server.child.killed && !(await start())) throw new Error('redis-server did not start again');
    },
  };
}
