// Part of `make test-bench`. A scripted model takes each task's own route from the goal alone, which shows that the
// guard lets a model solve every task, and that what it learns replays. It says nothing of how well a model plans.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { CASES } from '../../samples/bench/cases.mjs';
import { SUREFOOT, workspace } from '../browser/support/cli.mjs';
import { act, scriptedModel } from '../browser/support/model.mjs';

const ROUTES = Object.entries(CASES).map(([name, { answer }]) => {
  const text = fs.readFileSync(new URL(`../../samples/tasks/${name}.json`, import.meta.url), 'utf8');
  const { params } = JSON.parse(text);
  const task = JSON.parse(text.replace(/\{\{(\w+)\}\}/g, (whole, key) => params[key] ?? whole));
  return { ...task, answer: answer && String(answer(params)) };
});

/** The step's control: by name, or the number of the one that is nearest to its `in`. */
function targetOf(page, name, beside) {
  if (!beside) return name;
  const start = page.indexOf(beside);
  const lineOf = (index) => page.slice(0, index).split('\n').length;
  const distance = ({ index }) => Math.abs(lineOf(index) - lineOf(start) - 0.1);
  const controls = [...page.matchAll(/\[(\d+)\] \w+ "([^"]*)"/g)].filter((control) => control[2] === name);
  return controls.sort((one, other) => distance(one) - distance(other))[0]?.[1];
}

function next({ goal, page, history }) {
  const route = ROUTES.find((task) => goal.startsWith(task.goal));
  if (history.includes('- Not done: ')) return act('give_up', '', history.split('- Not done: ')[1]);
  // The first look can come before a page has fetched its content.
  const { in: row, click } = route.steps[0] ?? {};
  if (!page.includes(row ?? click ?? '')) return act('more');
  const step = route.steps.shift();
  if (!step && !route.answer) return act('done', route.expect.text);
  if (!step) return act('done', page.match(`Unread: \\d+|(?<!\\[)\\b${route.answer}\\b`)[0], route.answer);
  if (step.press) return act('press', step.press);
  if (step.read) return act('read', step.in ? `${step.read} in ${step.in}` : step.read, 'found');
  if (step.fill) return act('fill', targetOf(page, step.fill, step.in), String(step.value));
  return act('click', targetOf(page, step.click, step.in), step.confirm ? 'confirm' : '');
}

test('a model that knows the way passes the benchmark', async (t) => {
  const { args, env } = (await scriptedModel(t, next)).options;
  const own = ['--memory', workspace(t).at('memory'), ...process.argv.slice(2)];
  const bench = spawn(SUREFOOT, ['bench', ...args, ...own], { stdio: 'inherit', env: { ...process.env, ...env } });
  assert.deepEqual(await once(bench, 'exit'), [0, null]);
});
