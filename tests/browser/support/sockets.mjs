// A WebSocket server that lasts as long as the test `t`.
import { once } from 'node:events';
import { WebSocketServer } from 'ws';

/** `frames` lists what it has received; `answer(text, socket)` may reply. */
export async function socketServer(t, answer = () => {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  const frames = [];
  server.on('connection', (socket) => {
    t.after(() => socket.terminate());
    socket.on('message', (data) => {
      frames.push(String(data));
      answer(String(data), socket);
    });
  });
  t.after(() => server.close());
  await once(server, 'listening');
  return { frames, connect: `const socket = new WebSocket('ws://127.0.0.1:${server.address().port}');` };
}
