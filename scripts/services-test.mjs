// Builds the module that tests/browser/services.test.mjs loads.
import { buildExample } from './wasm.mjs';

await buildExample('services_test', 'worker', 'wasm-test', 'target/wasm/services-test');
