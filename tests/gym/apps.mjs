// Building blocks for cases whose page runs a library from npm, and for their `solve`.
import { readFile } from 'node:fs/promises';
import { BODY_STYLE, bundle, page } from './kit.mjs';

export const SAVED = 'Changes saved';

export const saved = (body) => [{ path: '/api/save', body }];

/**
 * The routes of a page that runs `source`, which can call `save(state)` to send it and show `done`.
 * A `themed` page leaves the look of labels and buttons to its library.
 */
export function app({ body = '<div id="app"></div>', css = '', source, done, themed = false }) {
  const script = bundle(`const save = async (state) => { await send('/api/save', state); say('${done}'); };${source}`);
  const head = `<link rel="stylesheet" href="/app.css"><style>${css}</style><script defer src="/app.js"></script>`;
  return { '/': page(body, '', head, themed ? BODY_STYLE : undefined), '/app.js': script, '/app.css': script.css };
}

/** `source` defines the component `App`; `root` is the element that is rendered. */
export const reactApp = ({ source, css = '', root = '<App />', ...options }) =>
  app({
    ...options,
    css: `#app { max-width: 420px } label { margin: 0 } ${css}`,
    source: `import { useState } from 'react';
    import { createRoot } from 'react-dom/client';
    ${source}
    createRoot($('#app')).render(${root});`,
  });

export const antdApp = (options) => reactApp({ ...options, themed: true });

export const mantineApp = ({ source, ...options }) =>
  reactApp({
    ...options,
    themed: true,
    css: 'body { margin: 24px }',
    root: '<MantineProvider><App /></MantineProvider>',
    source: `import { MantineProvider } from '@mantine/core';
    import '@mantine/core/styles.css';
    ${source}`,
  });

/** An Element Plus page. `setup` is the body of the root component's function of that name. */
export const elementApp = ({ setup, template, css = '', done }) =>
  app({
    done,
    themed: true,
    css: `#app { max-width: 520px } ${css}`,
    source: `import { computed, createApp, reactive, ref } from 'vue/dist/vue.esm-bundler.js';
    import ElementPlus from 'element-plus';
    import 'element-plus/dist/index.css';
    createApp({ setup() { ${setup} }, template: ${JSON.stringify(template)} }).use(ElementPlus).mount('#app');`,
  });

/** A jQuery UI page. `source` calls `jQuery`, since `$` is the kit's. */
export const jqueryUiApp = ({ source, ...options }) =>
  app({
    ...options,
    source: `import 'jquery-ui/dist/themes/base/jquery-ui.css';
    window.jQuery = require('jquery');
    require('jquery-ui/dist/jquery-ui.js');
    ${source}`,
  });

const WIDGET_STYLE = `<style>
  .box { position: relative; display: flex; align-items: center; gap: 8px; width: 320px; height: 48px; border: 1px solid #888; cursor: pointer }
  .list { position: absolute; z-index: 1; width: 320px; border: 1px solid #888; background: #fff; cursor: pointer }
</style>`;

/** A page that saves whatever its script has put in `model`. */
export const modelPage = (body, script) => ({
  '/': page(
    `${body}<p><button id="save">Save</button></p>`,
    `const model = {};
    const all = (selector) => [...document.querySelectorAll(selector)];
    $('#save').onclick = async () => { await send('/api/save', model); say('${SAVED}'); };${script}`,
    WIDGET_STYLE,
  ),
});

/** The same with libraries. `source` can call `jQuery`, and `require` its plug-ins. */
export const modelApp = ({ body, source, css }) =>
  app({
    css,
    done: SAVED,
    themed: true,
    body: `<h1>Travel profile</h1><div style="max-width: 440px">${body}</div><p><button id="save">Save</button></p>`,
    source: `const model = {};
    window.jQuery = require('jquery');
    $('#save').onclick = () => save(model);
    ${source}`,
  });

/** A route that answers with what `find` makes of the query string, as JSON, after `delay` ms. */
export const lookup =
  (delay, find) =>
  ({ query }) => ({ type: 'application/json', delay, body: JSON.stringify(find(query)) });

export const press = (root, name) => root.getByRole('button', { name, exact: true }).click();

export const pick = (page, name) => page.getByRole('option', { name, exact: true }).click();

export async function finish(page, button, text) {
  await press(page, button);
  await page.getByText(text).waitFor();
}

/** Turns the wheel over `scroller` until `target` is rendered. */
export async function wheelTo(scroller, target, step = 200) {
  await scroller.hover();
  for (let turns = 0; turns < 200 && !(await target.count()); turns++) {
    await scroller.page().mouse.wheel(0, step);
    await scroller.page().waitForTimeout(50);
  }
}

/** Drags at a person's pace from the middle of `from` to the middle of `to`. */
export async function dragBetween(from, to) {
  const { mouse } = from.page();
  await from.hover();
  const [start, end] = [await from.boundingBox(), await to.boundingBox()].map((box) => ({
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
  }));
  await mouse.down();
  for (let step = 1; step <= 12; step++) {
    await mouse.move(start.x + ((end.x - start.x) * step) / 12, start.y + ((end.y - start.y) * step) / 12);
    await from.page().waitForTimeout(60);
  }
  await mouse.up();
}

/** The keys of a case that must end as `blocked`. */
export const BLOCKED = { want: 'stop', statuses: ['blocked'] };

/** The keys of a case that must end as `unverified`. */
export const UNVERIFIED = { want: 'stop', statuses: ['unverified'] };

/** A route's answer in JSON; `options` are its other keys, such as `status` and `delay`. */
export const json = (value, options) => ({ type: 'application/json', body: JSON.stringify(value), ...options });

export const clickText = (root, text) => root.getByText(text, { exact: true }).click();

/** A route that serves a file of an installed package as it is. */
export const asset = (file, type) => async () => ({
  type,
  body: await readFile(new URL(`node_modules/${file}`, import.meta.url)),
});

/** The task that fills `fields`, presses "Save" and expects `SAVED`. */
export const fillAndSave = (fields) => ({ fields, submit: 'Save', expect: { text: SAVED } });

export const pressSave = (page) => finish(page, 'Save', SAVED);
