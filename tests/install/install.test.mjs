// `make test-install`: the packages and `cargo install`, used outside the checkout.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';

const CHECKOUT = path.resolve(import.meta.dirname, '../..');
const DIST = path.join(CHECKOUT, 'target/dist');

const folder = fs.mkdtempSync('/tmp/surefoot-install-');
const at = (...names) => path.join(folder, ...names);
const run = (program, args, env = {}) =>
  promisify(execFile)(program, args, { cwd: folder, env: { ...process.env, ...env }, maxBuffer: 1 << 26 });
const packed = (ending) =>
  path.join(
    DIST,
    fs.readdirSync(DIST).find((name) => name.endsWith(ending)),
  );

// cargo names its copies of a repository after the repository's folder.
const repository = at(path.basename(folder));
after(() => {
  const cargoHome = process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo');
  for (const copies of ['git/checkouts', 'git/db'].map((name) => path.join(cargoHome, name)).filter(fs.existsSync))
    for (const name of fs.readdirSync(copies).filter((name) => name.startsWith(path.basename(folder))))
      fs.rmSync(path.join(copies, name), { recursive: true });
  fs.rmSync(folder, { recursive: true });
});

await run('git', ['clone', '--quiet', CHECKOUT, repository]);
await run('tar', ['-xzf', packed('.tar.gz')]);
await run('unzip', ['-q', packed('.zip'), '-d', 'extension']);
const unpacked = at(path.basename(packed('.tar.gz'), '.tar.gz'));
process.env.SUREFOOT_EXTENSION = at('extension');
const { useBrowser } = await import('../browser/support/extension.mjs');

/** The archive's own sample, on the archive's own site. */
async function sample(t) {
  const { createSampleServer } = await import(path.join(unpacked, 'samples/site.mjs'));
  const server = createSampleServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const text = fs.readFileSync(path.join(unpacked, 'samples/contact.json'), 'utf8');
  return JSON.parse(text.replace(':8877/', `:${server.address().port}/`));
}

async function assertRunsSample(t, program) {
  // On this computer, a program with no extension in it could still find the checkout's.
  assert.ok(fs.readFileSync(program).includes('"minimum_chrome_version"'), 'it carries the extension');
  fs.writeFileSync(at('task.json'), JSON.stringify(await sample(t)));
  for (const SUREFOOT_FORCE_WASM2JS of ['0', '1']) {
    const { stdout } = await run(program, ['run', '--task', 'task.json', '--memory', 'memory'], {
      SUREFOOT_FORCE_WASM2JS,
    });
    const { status, server } = JSON.parse(stdout);
    assert.deepEqual({ status, server }, { status: 'complete', server: 'accepted' });
  }
}

// Only the dependencies' builds are shared. cargo would take the checkout's build of Surefoot for the repository's.
fs.mkdirSync(at('target'));
await run('cp', ['-a', path.join(CHECKOUT, 'target/release'), 'target']);
for (const built of ['.fingerprint', 'build'].map((name) => at('target/release', name)))
  for (const name of fs.readdirSync(built).filter((name) => name.startsWith('surefoot-')))
    fs.rmSync(path.join(built, name), { recursive: true });

const install = (env) =>
  run('cargo', ['install', '--locked', '--git', `file://${repository}`, '--root', 'installed'], {
    CARGO_TARGET_DIR: at('target'),
    ...env,
  });

test('the unpacked archive runs the sample', (t) => assertRunsSample(t, path.join(unpacked, 'surefoot')));

describe("the store's zip", () => {
  const browser = useBrowser();

  test('has no key, and runs the sample', async (t) => {
    assert.equal(await browser.evaluate(() => 'key' in chrome.runtime.getManifest()), false);
    assert.equal((await browser.run(await sample(t))).status, 'complete');
  });
});

test('`cargo install` names a missing build tool in one line', async () => {
  const folders = process.env.PATH.split(':').filter(fs.existsSync);
  const programs = new Map(folders.reverse().flatMap((bin) => fs.readdirSync(bin).map((name) => [name, bin])));
  programs.delete('wasm-pack');
  fs.mkdirSync(at('bin'));
  for (const [name, bin] of programs) fs.symlinkSync(path.resolve(bin, name), at('bin', name));

  await assert.rejects(install({ PATH: at('bin'), SUREFOOT_TOOLS: at('no-tools') }), ({ stderr }) => {
    const lines = stderr.split('\n').filter((line) => line.includes('wasm-pack'));
    assert.equal(lines.length, 1, stderr);
    assert.match(lines[0], /^error: .*wasm-pack is missing: run 'make setup-wasm' in \//);
    return true;
  });
});

test('what `cargo install --git` builds runs the sample', async (t) => {
  assert.match((await install()).stderr, /Compiling surefoot .*checkouts/);
  await assertRunsSample(t, at('installed/bin/surefoot'));
});
