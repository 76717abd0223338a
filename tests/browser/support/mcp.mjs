// `surefoot mcp`, behind the official MCP client.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { SUREFOOT } from './cli.mjs';

const CALL_LIMIT_MS = 180_000;

/** `call(tool, arguments)` gives the reply's `text`, its `png` if it has one, and `isError`. */
export async function connect(args, env = {}) {
  const client = new Client({ name: 'surefoot-tests', version: '1' });
  const options = { command: SUREFOOT, args: ['mcp', ...args], env: { ...process.env, ...env }, stderr: 'ignore' };
  const transport = new StdioClientTransport(options);
  await client.connect(transport);
  async function call(name, given = {}) {
    const { content, isError } = await client.callTool({ name, arguments: given }, { timeout: CALL_LIMIT_MS });
    const image = content.find(({ type }) => type === 'image');
    return { text: content[0].text, png: image && Buffer.from(image.data, 'base64'), isError };
  }
  return { client, call, pid: transport.pid, act: (...steps) => call('act', { steps }), close: () => client.close() };
}

/** The number, in brackets, of the control called `name` on a line that shows `beside`. */
export function reference({ text }, name, beside = '') {
  const lines = text.split('\n').filter((line) => line.includes(beside));
  const controls = [...lines.join('\n').matchAll(/(\[\d+\]) \w+ "([^"]*)"/g)];
  return controls.find((control) => control[2].startsWith(name))?.[1];
}
