// node samples/serve.mjs [COMMAND...]: serves the sample site, for as long as COMMAND runs if one is given.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createSampleServer } from './site.mjs';

const PORT = 8877;
const [program, ...args] = process.argv.slice(2);

try {
  await once(createSampleServer().listen(PORT, '127.0.0.1'), 'listening');
  console.error(`Serving the sample site at http://127.0.0.1:${PORT}/`);
  if (program) {
    // Ctrl-C reaches the command too, which needs the site until it has stopped.
    process.on('SIGINT', () => {});
    const [code] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');
    process.exit(code ?? 1);
  }
} catch (error) {
  console.error(error.code === 'EADDRINUSE' ? `Port ${PORT} is in use: the samples need it.` : error.message);
  process.exit(1);
}
