// The playground: the five apps, two plain forms and a table, which the sample tasks run on.
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { APPS } from './apps/index.mjs';
import { createServer, file, redirect, start } from './apps/server.mjs';
import loans from './loans.mjs';

const FORMS = new Map([
  ['/api/contact', (name) => `Thank you, ${name}. We will be in touch.`],
  ['/api/accessibility', (name) => `Request received. See you soon, ${name}.`],
]);

const startAll = () => [...APPS, loans].map(start);

export function createSampleServer() {
  let apps = startAll();
  return createServer(async (request, url) => {
    const app = apps.find(({ serves }) => serves(url));
    if (app) return app.answer(request, url);
    if (request.method === 'POST' && url.pathname === '/reset') {
      apps = startAll();
      return redirect('/#reset');
    }
    if (request.method === 'POST' && FORMS.has(url.pathname)) {
      const name = new URLSearchParams(await text(request)).get('name')?.trim();
      return name ? { body: FORMS.get(url.pathname)(name) } : { status: 422, body: 'Please give your name.' };
    }
    return file(import.meta.dirname, 'site', path.basename(url.pathname) || 'index.html');
  });
}
