// Installs an application once, with its seeded data.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { shellIn } from './shell.mjs';

const CACHE = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
const HOMES = path.resolve(process.env.APPS_HOME ?? path.join(CACHE, 'surefoot', 'apps'));
const ROOT = path.join(import.meta.dirname, '../..');

export const homeOf = (app) => path.join(HOMES, app.name);

export async function install(app) {
  // Every time, since a cache can outlive the system's packages.
  const setup = spawnSync('sh', ['scripts/setup.sh', ...(app.needs ?? [])], { cwd: ROOT, stdio: 'inherit' });
  if (setup.status !== 0) throw new Error(`${app.name} cannot run here; --skip '^${app.name}/' leaves it out`);

  const home = homeOf(app);
  const mark = path.join(home, 'installed');
  if (existsSync(mark)) return;
  console.error(`Installing ${app.name}`);
  await fs.rm(path.join(home, 'seed'), { recursive: true, force: true });
  await fs.mkdir(path.join(home, 'seed'), { recursive: true });
  await app.install({ home, sh: shellIn(home) });
  await fs.writeFile(mark, '');
}
