// `make bench-model`: the benchmark, planned by a real and very small model. Its arguments go to `surefoot bench`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SUREFOOT } from '../browser/support/cli.mjs';
import { startOllama } from './server.mjs';

const cleanUps = [];
// Ctrl-C reaches the benchmark too, which still has results to print.
process.on('SIGINT', () => {});
try {
  const { args, env } = await startOllama({ after: (cleanUp) => cleanUps.push(cleanUp) });
  const options = { stdio: 'inherit', env: { ...process.env, ...env } };
  const [code] = await once(spawn(SUREFOOT, ['bench', ...args, ...process.argv.slice(2)], options), 'exit');
  process.exitCode = code ?? 1;
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
