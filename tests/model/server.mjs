// Ollama on a free loopback port, serving SmolLM2 from a store that lasts as long as the test.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort, site } from '../browser/support/sites.mjs';

const THREADS = Number(process.env.MODEL_THREADS ?? 1);
const MOST_OUTPUT_TOKENS = 200;
const LONGEST_STRING = 40;
const CHAT_TEMPLATE =
  '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n';

/** Left alone, so small a model rambles until it is cut off, and never comes to an action. */
function curbed(request) {
  const curb = (schema) => {
    if (schema.type === 'string' && !schema.enum) schema.maxLength = LONGEST_STRING;
    if (schema.type === 'array') schema.maxItems = 2;
    for (const part of schema.items ? [schema.items] : Object.values(schema.properties ?? {})) curb(part);
  };
  curb(request.response_format.json_schema.schema);
  return { ...request, max_tokens: MOST_OUTPUT_TOKENS, temperature: 0.3 };
}

/** Gives the command line's options for the model. */
export async function startOllama(t) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'surefoot-ollama-'));
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: home, OLLAMA_MODELS: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const server = spawn('ollama', ['serve'], { env, stdio: 'ignore' });
  const ended = once(server, 'exit');
  t.after(async () => {
    server.kill();
    await ended;
    fs.rmSync(home, { recursive: true, force: true });
  });
  while (!(await fetch(`http://${host}`).catch(() => false))) {
    if (server.exitCode !== null) throw new Error('ollama serve has stopped');
    await sleep(200, undefined, { signal: t.signal });
  }

  const lines = [
    `FROM ${process.env.SUREFOOT_TOOLS}-smollm2`,
    `TEMPLATE """${CHAT_TEMPLATE}"""`,
    `PARAMETER num_thread ${THREADS}`,
  ];
  fs.writeFileSync(path.join(home, 'Modelfile'), lines.join('\n'));
  await promisify(execFile)('ollama', ['create', 'smollm2'], { env, cwd: home });

  const relay = await site(t, {
    '/v1/chat/completions': async ({ body }) => {
      const capped = JSON.stringify(curbed(body));
      const reply = await fetch(`http://${host}/v1/chat/completions`, { method: 'POST', body: capped });
      return { status: reply.status, type: 'application/json', body: await reply.text() };
    },
  });
  return { args: ['--model', 'openai:smollm2', '--model-url', `${relay.origin}/v1`], env: { OPENAI_API_KEY: '' } };
}
