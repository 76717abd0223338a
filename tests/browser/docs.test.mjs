// The manual's own examples, read from its Markdown.
//
// A block whose lead-in ends with "as `NAME`:" is a file. A `console` block has commands after "$ ", each followed by
// what it prints; "…" stands for any part of a line, or alone for any lines.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { createSampleServer } from '../../samples/site.mjs';
import { SUREFOOT, workspace } from './support/cli.mjs';
import { usePopup } from './support/popup.mjs';

const ROOT = path.resolve(import.meta.dirname, '../..');
const USUAL_ORIGIN = 'http://127.0.0.1:8877';
const DOCS = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', ...DOCS.map((name) => `docs/${name}`)];

const read = (page) => fs.readFileSync(path.join(ROOT, page), 'utf8');

function blocksOf(markdown) {
  const blocks = markdown.matchAll(/(?:as\s`([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].map(([, file, language, content]) => ({ file, language, content }));
}

/** Not `surefoot playground`, which serves the samples as they were when the program was built. */
async function playground(t) {
  const [server, writes] = [createSampleServer(), []];
  server.on('request', ({ method, url }) => method !== 'GET' && writes.push(url.split('?')[0]));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { writes, read: (page) => read(page).replaceAll(USUAL_ORIGIN, origin) };
}

function patternOf(output) {
  const literal = (part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const line = (line) => (line === '…\n' ? '(?:.*\n)*' : line.split('…').map(literal).join('.*'));
  return new RegExp(`^${(output.match(/.*\n/g) ?? []).map(line).join('')}$`);
}

/** Saves the pages' files and runs their commands, in order and in one folder. Gives the writes that the site got. */
async function follow(t, ...pages) {
  const [site, { at }] = [await playground(t), workspace(t)];
  fs.mkdirSync(at('bin'));
  fs.symlinkSync(path.resolve(SUREFOOT), at('bin/surefoot'));
  const own = { PATH: `${at('bin')}:${process.env.PATH}`, TMPDIR: at('tmp'), SUREFOOT_MEMORY: at('memory') };
  const options = { cwd: at('.'), env: { ...process.env, ...own }, stdio: ['ignore', 'pipe', 'inherit'] };

  for (const { file, language, content } of pages.map(site.read).flatMap(blocksOf)) {
    if (file) fs.writeFileSync(at(file), content);
    if (language !== 'console') continue;
    for (const [, command, output] of content.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const shell = spawn('sh', ['-c', `exec 2>&1; ${command}`], { ...options, signal: t.signal });
      const [[code], printed] = await Promise.all([once(shell, 'exit'), text(shell.stdout)]);
      assert.match(printed, patternOf(output), `${command} printed:\n${printed}\nThe page says:\n${output}`);
      assert.equal(code, 0, command);
    }
  }
  return site.writes;
}

describe('the examples do what their pages say', { concurrency: 2 }, () => {
  test('the tutorial, and the recipes that build on it', async (t) => {
    // One run and three rows in the tutorial; three rows in the morning, and one test.
    assert.deepEqual(await follow(t, 'docs/tutorial.md', 'docs/recipes.md'), Array(8).fill('/api/contact'));
  });

  test('chores', async (t) => {
    const renewals = ['cranford', 'middlemarch', 'silas-marner'].map((id) => `/loans/books/${id}`);
    assert.deepEqual(await follow(t, 'docs/chores.md'), [...renewals, '/calendar/api/events']);
  });

  test('signing in', async (t) => {
    assert.deepEqual(await follow(t, 'docs/sign-in.md'), ['/shop/sign-in', '/shop/cart']);
  });

  describe("the tutorial's macro", () => {
    const browser = usePopup();

    test('is recorded and played with the words that the page gives', async (t) => {
      const site = await playground(t);
      const section = site.read('docs/tutorial.md').match(/^1\. Open <(.*?)>.*?(?=^## )/ms);
      const marked = (pattern) => [...section[0].matchAll(pattern)].map(([, words]) => words);
      const [name, email, goal, evidence, title, otherName, otherEmail, thanks] = marked(/`(.+?)`/g);
      const [view, record, submit, finish, goalLabel, evidenceLabel, ask, save, run, start, status] =
        marked(/\*\*(.+?)\*\*/g);
      const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

      const tab = await browser.visit(section[1]);
      const popup = await browser.open();
      await popup.getByRole('tab', { name: view }).click();
      await press(popup, record);
      await popup.getByRole('heading', { name: 'Recording', exact: true }).waitFor();
      await tab.getByLabel('Name').pressSequentially(name);
      await tab.getByLabel('Email').pressSequentially(email);
      await press(tab, submit);
      await tab.getByText(evidence).waitFor();
      await popup.getByText(`Click ${submit}`).waitFor();
      await press(popup, finish);
      await popup.getByLabel(goalLabel).fill(goal);
      await popup.getByLabel(evidenceLabel).fill(evidence);
      for (const value of [name, email]) await popup.getByLabel(`${ask} instead of ${value}`).check();
      await press(popup, save);
      await popup.getByRole('heading', { name: title, exact: true }).waitFor();

      await tab.reload();
      await press(popup, run);
      await popup.getByLabel('name', { exact: true }).fill(otherName);
      await popup.getByLabel('email', { exact: true }).fill(otherEmail);
      await press(popup, start);
      await popup.getByRole('button', { name: 'New task' }).waitFor();
      const standing = await popup.getByRole('status').innerText();
      assert.equal(standing.split('\n')[0], status, standing);
      assert.ok((await tab.getByRole('status').innerText()).includes(thanks));
      assert.deepEqual(site.writes, ['/api/contact', '/api/contact']);
    });
  });
});

test('every whole task in the manual is accepted', (t) => {
  const { at } = workspace(t);
  // A task is checked before the browser is looked for, so an accepted one gets as far as this complaint.
  const NO_BROWSER = /the browser .*no-browser is not a program/;
  const complaintOf = (task) => {
    const variables = [...task.matchAll(/\benv"?: "?(\w+)/g)].map(([, name]) => [name, 'JBSWY3DPEHPK3PXP']);
    const args = ['run', '--task', '-', '--browser', at('no-browser'), '--memory', at('memory')];
    const env = { ...process.env, ...Object.fromEntries(variables) };
    return spawnSync(SUREFOOT, args, { input: task, env, encoding: 'utf8' }).stderr;
  };
  const isTask = ({ language, content }) => /^(json|yaml)$/.test(language) && /^(url| {2}"url"):/m.test(content);
  const tasks = PAGES.flatMap((page) =>
    blocksOf(read(page))
      .filter(isTask)
      .map(({ content }) => [page, content]),
  );

  for (const page of ['README.md', 'docs/tasks.md', 'docs/goals.md']) assert.ok(new Map(tasks).has(page), page);
  for (const [page, task] of tasks) {
    const complaint = complaintOf(task);
    assert.match(complaint, NO_BROWSER, `${page}: ${complaint}\n${task}`);
    assert.doesNotMatch(complaintOf(task.replace('expect', 'expekt')), NO_BROWSER, page);
  }
});
