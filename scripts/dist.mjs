// node scripts/dist.mjs EXTENSION PROGRAM OUT: packs what `make dist` has built.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const BESIDE_THE_PROGRAM = ['README.md', 'LICENSE-APACHE', 'LICENSE-MIT', 'docs', 'samples', 'skills'];

const [extension, program, out] = process.argv.slice(2).map((argument) => path.resolve(argument));
const at = (...names) => path.join(out, ...names);
// A store gives the extension its id, and refuses a manifest that has a key.
const { key: _, ...manifest } = JSON.parse(fs.readFileSync(path.join(extension, 'manifest.json'), 'utf8'));

function packExtension(name) {
  fs.cpSync(extension, at(name), { recursive: true });
  fs.writeFileSync(at(name, 'manifest.json'), JSON.stringify(manifest, null, 2));
  execFileSync('zip', ['-q', '-r', '-X', '-9', at(`${name}.zip`), '.'], { cwd: at(name) });
  return `${name}.zip`;
}

function packProgram(name) {
  for (const source of [program, ...BESIDE_THE_PROGRAM])
    fs.cpSync(source, at(name, path.basename(source)), { recursive: true });
  execFileSync('tar', ['-czf', `${name}.tar.gz`, name], { cwd: out });
  return `${name}.tar.gz`;
}

fs.rmSync(out, { recursive: true, force: true });
for (const [pack, name] of [
  [packExtension, `surefoot-extension-${manifest.version}`],
  [packProgram, `surefoot-${manifest.version}-${process.platform}-${os.machine()}`],
]) {
  const file = at(pack(name));
  fs.rmSync(at(name), { recursive: true });
  console.log(`${path.relative('.', file)}: ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
}
