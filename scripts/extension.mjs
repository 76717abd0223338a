// Builds the unpacked extension. `make extension` runs it from the project's root, with the tools on the PATH.
import fs from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { buildWasm, settings } from './wasm.mjs';

/** Each is extension/NAME/NAME.html, with an entry point that becomes NAME.js (and NAME.css, if it imports styles). */
const PAGES = { bridge: 'main.ts', dashboard: 'main.tsx', popup: 'main.tsx' };

const { values: options } = parseArgs({
  options: { mode: { type: 'string', default: 'release' }, out: { type: 'string', default: 'target/extension' } },
});
const mode = settings.mode[options.mode];

const copy = (from, to) => fs.cp(from, path.join(options.out, to), { recursive: true });

async function reportSize(name, file) {
  console.log(`${name}: ${Math.ceil((await fs.stat(file)).size / 1000)} KB`);
}

function bundle(entry, output, extra) {
  return esbuild.build({
    entryPoints: [entry],
    outfile: path.join(options.out, output),
    bundle: true,
    format: 'esm',
    target: 'chrome140',
    minify: mode.minify,
    loader: { '.svg': 'dataurl', '.png': 'dataurl', '.wasm': 'binary' },
    logLevel: 'warning',
    ...extra,
  });
}

/** wasm-pack's bundler target imports its wasm as a module. This plugin gives `source` in its place. */
function wasmModule(source, resolveDir) {
  return {
    name: 'wasm-module',
    setup(build) {
      build.onResolve({ filter: /_bg\.wasm$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'wasm' }));
      build.onLoad({ filter: /./, namespace: 'wasm' }, () => ({ contents: source, resolveDir }));
    },
  };
}

/** The source of a module that instantiates `file` and exports what it exports. Unless streamed, it carries the file. */
async function instantiating(file, isStreamed) {
  const module = await WebAssembly.compile(await fs.readFile(file));
  const imported = [...new Set(WebAssembly.Module.imports(module).map((entry) => entry.module))];
  const exported = WebAssembly.Module.exports(module).map((entry) => entry.name);
  return `
    ${isStreamed ? '' : `import bytes from './${path.basename(file)}';`}
    const module = ${isStreamed ? 'globalThis.surefootModule' : 'new WebAssembly.Module(bytes)'};
    ${imported.map((name, index) => `import * as import${index} from '${name}';`).join('\n')}
    const imports = { ${imported.map((name, index) => `'${name}': import${index}`)} };
    export const { ${exported} } = new WebAssembly.Instance(module, imports).exports;`;
}

async function buildWorker() {
  const { glue, wasm } = await buildWasm('worker', mode);
  await reportSize("the worker's wasm", wasm);
  await copy(wasm, 'worker.wasm');
  const { outputFiles } = await bundle('extension/activity.ts', 'activity.js', { format: 'iife', write: false });
  const define = { ACTIVITY: JSON.stringify(outputFiles[0].text) };
  await bundle('extension/worker.ts', 'worker.js', { alias: { '#worker-wasm': glue }, define });
}

async function buildScripts(name) {
  const { glue, wasm, translation } = await buildWasm(`${name}-script`, mode);
  await reportSize(`the ${name} script's wasm`, wasm);
  const file = name === 'content' ? 'content.wasm' : null;
  if (file) await copy(wasm, file);
  const variants = [
    [`${name}.js`, await instantiating(wasm, Boolean(file)), file],
    [`${name}-wasm2js.js`, `export * from './${path.basename(translation)}';`, null],
  ];
  for (const [output, source, streamed] of variants) {
    await bundle('extension/content.ts', output, {
      format: 'iife',
      plugins: [wasmModule(source, path.dirname(wasm))],
      alias: { '#content-wasm': glue },
      define: { SCRIPT: `'${name}'`, WASM_FILE: JSON.stringify(streamed) },
      footer: { js: 'surefootReady;' },
    });
  }
}

async function buildPage([name, entry]) {
  await copy(`extension/${name}/${name}.html`, `${name}.html`);
  await bundle(`extension/${name}/${entry}`, `${name}.js`);
}

await fs.rm(options.out, { recursive: true, force: true });
const outcomes = await Promise.allSettled([
  buildWorker(),
  buildScripts('content'),
  buildScripts('frame'),
  bundle('extension/dialogs.ts', 'dialogs.js', { format: 'iife' }),
  ...Object.entries(PAGES).map(buildPage),
  copy('extension/manifest.json', 'manifest.json'),
  copy('extension/icons', 'icons'),
]);

const failures = outcomes.filter(({ status }) => status === 'rejected');
for (const { reason } of failures) console.error(`extension: ${reason.message.split('\n')[0]}`);
if (failures.length > 0) process.exit(1);
