// Files on their way between `surefoot run` and a page.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { site } from './support/sites.mjs';

test('the largest upload, from beside the task file, arrives whole', async (t) => {
  const script = `$('input').onchange = async ({ target }) => {
    const digest = await crypto.subtle.digest('SHA-256', await target.files[0].arrayBuffer());
    await send('/api/film', { digest: new Uint8Array(digest).toHex() });
    say('Film received');
  };`;
  const studio = await site(t, { '/': page('<label>Film <input type="file"></label>', script) });
  const space = workspace(t);
  const film = randomBytes(32 << 20);
  fs.mkdirSync(space.at('tasks'));
  fs.writeFileSync(space.at('tasks/film.mp4'), film);

  const task = { url: studio.origin, steps: [{ upload: 'Film', file: 'film.mp4' }], expect: { text: 'Film received' } };
  const { result } = await space.run(task, { file: 'tasks/task.json' });

  assert.equal(result.status, 'complete', result.reason);
  assert.equal(studio.ledger[0].body.digest, createHash('sha256').update(film).digest('hex'));
});

test("a download is kept in the run's folder", async (t) => {
  const bank = await site(t, {
    '/': page('<a href="/statement">Statement</a>'),
    '/statement': { type: 'text/csv', headers: { 'content-disposition': 'attachment; filename=may.csv' }, body: 'a,b' },
  });
  const space = workspace(t);
  const task = { url: bank.origin, steps: [{ click: 'Statement' }], expect: { download: 'may.csv' } };
  const { result } = await space.run(task);

  assert.equal(result.status, 'complete', result.reason);
  assert.equal(fs.readFileSync(space.runFile('downloads/may.csv'), 'utf8'), 'a,b');
});
