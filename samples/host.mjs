// What `surefoot bench` and `surefoot playground` run. It answers each line of its input, and ends when that does.
import { once } from 'node:events';
import readline from 'node:readline';
import { begin, cases, judge, server } from './bench/bench.mjs';
import { createSampleServer } from './site.mjs';

async function listen(site, port) {
  await once(site.listen(port, '127.0.0.1'), 'listening');
  return site.address().port;
}

const CALLS = {
  playground: (port) => listen(createSampleServer(), port),
  bench: () => listen(server, 0).then(cases),
  begin,
  judge,
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ Ok: (await CALLS[name](...args)) ?? null }));
  } catch (error) {
    const reason =
      error.code === 'EADDRINUSE' ? `port ${error.port} is in use; choose another with --port` : error.message;
    console.log(JSON.stringify({ Err: reason }));
  }
}
process.exit();
