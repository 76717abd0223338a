// Builds the module that tests/browser/services.test.mjs loads. Its argument is a mode of wasm-pack.toml.
import { buildExample, settings } from './wasm.mjs';

await buildExample('services_test', 'worker', settings.mode[process.argv[2]], 'target/wasm/services-test');
