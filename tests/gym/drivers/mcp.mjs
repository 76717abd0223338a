// The product as another agent's tool: `open`, one `act` for each step, and `finish`. It is given what the peers are.
import path from 'node:path';
import { connect } from '../../browser/support/mcp.mjs';
import { scriptOf } from './playwright.mjs';

export const isPeer = true;

export async function run({ task, env, folder }) {
  const { steps, expect, patienceMs } = scriptOf(task, env);
  if (!steps.length) return { status: 'stopped', reason: 'a goal alone needs a model' };
  const mcp = await connect([
    '--memory',
    path.join(folder, 'memory'),
    '--files',
    folder,
    '--patience',
    `${patienceMs / 1000}`,
  ]);
  // The task's own repeats are meant.
  const isRepeat = (step, at) => steps.slice(0, at).some((earlier) => JSON.stringify(earlier) === JSON.stringify(step));
  const calls = [
    ['open', { url: task.url, origins: task.origins }],
    ...steps.map((step, at) => ['act', { steps: [step], again: isRepeat(step, at) }]),
    ['finish', { expect }],
  ];
  try {
    let reply;
    for (const call of calls) {
      reply = await mcp.call(...call);
      if (reply.isError) return { status: 'stopped', reason: reply.text.replaceAll('\n', ' ') };
    }
    return { status: 'complete', data: JSON.parse(reply.text.match(/^data: (.*)/m)?.[1] ?? '{}') };
  } finally {
    await mcp.close();
  }
}
