// The site that the sample tasks run on.
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';

const FOLDER = path.join(import.meta.dirname, 'site');
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
const FORMS = new Map([
  ['/api/contact', (name) => `Thank you, ${name}. We will be in touch.`],
  ['/api/accessibility', (name) => `Request received. See you soon, ${name}.`],
]);

async function answer(request) {
  const { pathname } = new URL(request.url, 'http://127.0.0.1');
  if (request.method === 'POST' && FORMS.has(pathname)) {
    const name = new URLSearchParams(await text(request)).get('name')?.trim();
    return name ? { body: FORMS.get(pathname)(name) } : { status: 422, body: 'Please give your name.' };
  }
  const file = path.basename(pathname) || 'contact.html';
  return { type: TYPES[path.extname(file)], body: await fs.readFile(path.join(FOLDER, file)) };
}

export function createSampleServer() {
  return http.createServer(async (request, response) => {
    const reply = await answer(request).catch(() => ({ status: 404, body: 'Not found' }));
    response.writeHead(reply.status ?? 200, { 'content-type': `${reply.type ?? 'text/plain'}; charset=utf-8` });
    response.end(reply.body);
  });
}
