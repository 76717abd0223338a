// What the apps' servers share: routing, replies and files.
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { html } from './html.mjs';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.mjs': 'text/javascript' };
const SHARED_FILES = ['base.css', 'client.mjs', 'html.mjs'];

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function refuse(message, status = 422) {
  throw new Refusal(status, message);
}

export const found = (thing) => thing ?? refuse('Not found', 404);
export const json = (value) => ({ type: 'application/json', body: JSON.stringify(value) });
export const redirect = (location, headers) => ({ status: 303, headers: { location, ...headers } });
export const slug = (name) => name.toLowerCase().replace(/\W+/g, '-');
export const mentions = (text, query) => text.toLowerCase().includes((query ?? '').trim().toLowerCase());
export const isEmail = (text) => /^[^\s@]+@[^\s@]+$/.test(text ?? '');
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text ?? '') && !Number.isNaN(Date.parse(text));

export async function file(...parts) {
  const name = path.join(...parts);
  return { type: TYPES[path.extname(name)], body: found(await fs.readFile(name).catch(() => undefined)) };
}

export function page(title, body, status) {
  const document = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title}</title>
        <link rel="icon" href="data:,">
      </head>
      <body>${body}</body>
    </html>`;
  return { status, type: 'text/html', body: String(document) };
}

/** The style sheets of the app `name`, and its script. */
export const assets = (name, script) => html`
  <link rel="stylesheet" href="/${name}/base.css">
  <link rel="stylesheet" href="/${name}/style.css">
  ${script && html`<script type="module" src="/${name}/${script}"></script>`}`;

async function readBody(request) {
  const body = await text(request);
  const isJson = request.headers['content-type']?.startsWith('application/json');
  const fields = isJson ? Object.entries(JSON.parse(body)) : [...new URLSearchParams(body)];
  return Object.fromEntries(fields.map(([name, value]) => [name, String(value).trim()]));
}

/** Starts `app` on fresh data. `writes` is its own record of every change that it has made. */
export function start(app) {
  const [state, writes] = [app.seed(), []];
  const record = (kind, details) => writes.push({ kind, ...details });

  async function answer(request, url) {
    const place = url.pathname.slice(app.name.length + 1);
    if (!place) return redirect(`/${app.name}/`);
    for (const [route, handle] of Object.entries(app.routes)) {
      const match = `${request.method} ${place}`.match(`^${route.replace(':id', '([^/]+)')}$`);
      if (!match) continue;
      const query = Object.fromEntries(url.searchParams);
      const cookies = Object.fromEntries(new URLSearchParams(request.headers.cookie?.replaceAll('; ', '&')));
      return handle({ state, record, id: match[1], query, cookies, body: await readBody(request) });
    }
    const name = path.basename(place);
    return file(import.meta.dirname, SHARED_FILES.includes(name) ? '' : `${app.name}/public`, name);
  }
  return { writes, answer, serves: (url) => url.pathname.split('/')[1] === app.name };
}

export function createServer(answer) {
  return http.createServer(async (request, response) => {
    const attempt = async () => answer(request, new URL(request.url, 'http://127.0.0.1'));
    const reply = await attempt().catch((error) => ({ status: error.status ?? 500, body: error.message }));
    const type = `${reply.type ?? 'text/plain'}; charset=utf-8`;
    response.writeHead(reply.status ?? 200, { 'content-type': type, 'cache-control': 'no-store', ...reply.headers });
    response.end(reply.body);
  });
}
