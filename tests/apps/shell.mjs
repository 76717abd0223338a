import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Makes a function that runs a command in `cwd` and returns what it printed. */
export const shellIn = (cwd) => async (command) => {
  const { stdout } = await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', command], {
    cwd,
    maxBuffer: 1 << 26,
  });
  return stdout.trim();
};
