// A scripted stand-in for an OpenAI-compatible model. It decides from the prompt alone, and proves only plumbing.
import { site } from './sites.mjs';

export const act = (action, target = '', value = '') => ({ action, target: String(target), value });

export const JUDGEMENT = {
  verdict: 'correct',
  score: 0.9,
  confidence: 0.8,
  reasoning: 'Sound steps.',
  suggestions: [],
};
const REVIEWERS = { judge: () => JUDGEMENT, rules: () => ({ rules: [] }) };

function readPrompt({ messages: [system, user] }) {
  const parts = typeof user.content === 'string' ? [{ type: 'text', text: user.content }] : user.content;
  const { text } = parts.find(({ type }) => type === 'text');
  const image = parts.find(({ type }) => type === 'image_url')?.image_url.url.split(',')[1];
  const page = text.match(/<page>\n(.*)<\/page>/s)?.[1] ?? '';
  const section = (title) => text.match(new RegExp(`\\n${title}.*:\\n((?:- .*\\n)+)`))?.[1] ?? '';
  return {
    text,
    page,
    goal: text.match(/^Goal: (.*)/)[1],
    history: section('History'),
    summary: section('Your summary so far'),
    dead: section('Tried from here'),
    advice: text.match(/<advice>\n(.*)<\/advice>/s)?.[1] ?? '',
    png: image && Buffer.from(image, 'base64'),
    isRecall: system.content.includes('saved routines'),
    reviewer: { 'You judge': 'judge', 'You write': 'rules' }[system.content.slice(0, 9)],
    /** The number of the control called `name`, on a line that shows `beside`. */
    number(name, beside = '') {
      const lines = page.split('\n').filter((line) => line.includes(beside));
      const controls = [...lines.join('\n').matchAll(/\[(\d+)\] \w+ "([^"]*)"/g)];
      return controls.find((control) => control[2].startsWith(name))?.[1];
    },
  };
}

/**
 * `decide(prompt)` gives an action, a list of them, a whole reply, the reply's raw text, or an HTTP `status`.
 * What is asked after the run goes to `reviewers.judge` and `reviewers.rules`, and is listed in `reviews`.
 */
export async function scriptedModel(t, decide, reviewers = {}) {
  const [prompts, reviews, requests] = [[], [], []];
  const { origin } = await site(t, {
    '/v1/chat/completions': async ({ body }) => {
      const prompt = readPrompt(body);
      requests.push(JSON.stringify(body));
      (prompt.reviewer ? reviews : prompts).push(prompt);
      let reply = await ({ ...REVIEWERS, ...reviewers }[prompt.reviewer] ?? decide)(prompt);
      if (reply.status) return reply;
      if (reply.action || Array.isArray(reply)) reply = { actions: [reply].flat() };
      const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
      const choices = [{ message: { content }, finish_reason: 'stop' }];
      const usage = { prompt_tokens: 100, completion_tokens: 10 };
      return { type: 'application/json', body: JSON.stringify({ choices, usage }) };
    },
  });
  const args = ['--model', 'openai:scripted', '--model-url', `${origin}/v1`];
  return { prompts, reviews, requests, options: { args, env: { OPENAI_API_KEY: '' } } };
}

/** Moves on to the next of its actions each time that one is refused, and then gives up. */
export const stubborn = (actions) => (prompt) => {
  const tried = prompt.history.match(/^- Not done: /gm)?.length ?? 0;
  return actions(prompt)[tried] ?? act('give_up', '', 'out of ideas');
};
