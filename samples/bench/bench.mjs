// The benchmark's server. It serves one app at a time, and no page can reach its verdicts or reset its record.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { APPS } from '../apps/index.mjs';
import { createServer, found, start } from '../apps/server.mjs';
import { PASSWORD } from '../apps/shop/data.mjs';
import { CASES } from './cases.mjs';
import { faultsOf } from './judge.mjs';

const appOf = (task) => APPS.find(({ name }) => task.startsWith(`${name}-`));
let running;

export const server = createServer((request, url) => found(running?.serves(url) ? running : null).answer(request, url));

/** Memory goes by site, so each task gets a host name that no run has seen. Browsers keep `*.localhost` on loopback. */
export function cases() {
  return Object.entries(CASES).map(([name, { warm }]) => {
    const task = JSON.parse(fs.readFileSync(new URL(`../tasks/${name}.json`, import.meta.url), 'utf8'));
    const url = new URL(task.url);
    url.host = `${appOf(name).name}-${randomBytes(4).toString('hex')}.localhost:${server.address().port}`;
    return { name, task: { ...task, url }, warm, secrets: task.secrets ? { password: PASSWORD } : {} };
  });
}

export function begin(name) {
  running = start(appOf(name));
}

export const judge = (name, params, data) => faultsOf(name, params, running.writes, data);
