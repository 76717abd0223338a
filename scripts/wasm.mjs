// Makes the WebAssembly builds that wasm-pack.toml describes.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';

const TARGET = 'wasm32-unknown-unknown';

export const settings = parse(await fs.readFile('wasm-pack.toml', 'utf8'));
const featureFlags = settings['wasm-features'].map((feature) => `--enable-${feature}`);

async function run(program, args, env = {}) {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  const [code] = await once(child, 'exit');
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} failed`);
}

async function translate(wasm, output, mode) {
  // wasm2js cannot translate a saturating conversion to 64 bits, so those are first spelled out.
  const lowered = `${output}.wasm`;
  await run('wasm-opt', [
    wasm,
    ...featureFlags,
    ...mode['before-wasm2js'],
    '--llvm-nontrapping-fptoint-lowering',
    '-o',
    lowered,
  ]);
  await run('wasm2js', [lowered, ...featureFlags, ...mode.wasm2js, '-o', output]);
  // wasm-bindgen's glue notices that memory grew by the old buffer being detached, which wasm2js does not do.
  const swap = 'buffer = newBuffer;';
  const script = await fs.readFile(output, 'utf8');
  if (!script.includes(swap)) throw new Error('this wasm2js grows memory in a way that the build does not know');
  await fs.writeFile(output, script.replace(swap, `buffer.transfer(0); ${swap}`));
}

/** What cargo needs for the build `name`. */
function cargoSettings(name) {
  // A cdylib has one file name whatever its features, so builds that shared a folder would undo each other.
  const cache = path.resolve('target/wasm', name);
  const env = {
    CARGO_TARGET_DIR: cache,
    CARGO_ENCODED_RUSTFLAGS: settings.rustflags.join('\x1f'),
    PATH: `${path.resolve('scripts/cdylib-only')}:${process.env.PATH}`,
  };
  return { cache, env, features: ['--no-default-features', '--features', settings.build[name].features.join(',')] };
}

/** Builds a Cargo example into `folder`, with the features of the build `name`. */
export async function buildExample(example, name, profile, folder) {
  const { cache, env, features } = cargoSettings(name);
  await run('cargo', ['build', '--example', example, '--target', TARGET, '--profile', profile, ...features], env);
  const wasm = path.join(cache, TARGET, profile, 'examples', `${example}.wasm`);
  await run('wasm-bindgen', ['--target', 'web', '--no-typescript', '--out-dir', folder, wasm]);
}

/** Builds `name` unless it is up to date, and gives the paths of its glue, its wasm and its translation. */
export async function buildWasm(name, mode) {
  const build = settings.build[name];
  const at = (file) => path.resolve(build['out-dir'], file);
  const files = { glue: at('surefoot.js'), wasm: at('surefoot_bg.wasm'), translation: at('surefoot_bg.wasm2js.js') };
  const { cache, env, features } = cargoSettings(name);

  // wasm-pack would do this too, but then redoes all the rest even when cargo had nothing to do.
  await run('cargo', ['build', '--lib', '--target', TARGET, '--profile', mode.profile, ...features], env);
  const stamp = createHash('sha256')
    .update(await fs.readFile(path.join(cache, TARGET, mode.profile, 'surefoot.wasm')))
    .update(await fs.readFile(import.meta.filename))
    .update(JSON.stringify([build, mode, featureFlags]))
    .digest('hex');
  if (stamp === (await fs.readFile(at('stamp'), 'utf8').catch(() => ''))) return files;

  await fs.rm(at('.'), { recursive: true, force: true });
  const output = ['--target', build.target, '--out-dir', at('.'), '--no-pack', '--no-opt'];
  const compile = ['--mode', 'no-install', '--profile', mode.profile, '.', '--', ...features];
  await run('wasm-pack', ['--quiet', 'build', ...output, ...compile], env);
  if (build.wasm2js) await translate(files.wasm, files.translation, mode);
  if (mode['wasm-opt'].length > 0) {
    await run('wasm-opt', [files.wasm, ...featureFlags, ...mode['wasm-opt'], '-o', files.wasm]);
  }
  await fs.writeFile(at('stamp'), stamp);
  return files;
}
