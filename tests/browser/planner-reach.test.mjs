// What a model can do and see beyond a form, and what the guard lets it try again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { executablePath } from '../gym/chromium.mjs';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { act, scriptedModel, stubborn } from './support/model.mjs';
import { assertStatus } from './support/shop.mjs';
import { site } from './support/sites.mjs';

// Only so that a hang ends.
const LIMIT = { timeout: 300_000 };
const at = (x, y, size = 100) => `position:absolute;left:${x}px;top:${y}px;width:${size}px;height:${size}px`;

/** Takes one of the replies at each turn, and then gives up. */
function inTurn(...replies) {
  return (prompt) => replies.shift()?.(prompt) ?? act('give_up', '', 'out of ideas');
}

async function plan(t, routes, task, decide) {
  const [served, model, space] = [await site(t, routes), await scriptedModel(t, decide), workspace(t)];
  const { options } = model;
  const run = async (more) => (await space.run({ url: served.origin, patience: 1, ...task, ...more }, options)).result;
  return { result: await run(), run, space, prompts: model.prompts, sent: () => served.ledger.map(({ body }) => body) };
}

describe('a point', LIMIT, () => {
  const BOARD = page(
    `<div id="board" style="${at(100, 200, 300)};background:#eee"></div>
    <p style="${at(100, 550)}">A map</p>
    <div style="${at(500, 200, 200)}" onclick="">Basket <button style="${at(100, 100, 50)}">Pay</button></div>`,
    `let stroke;
    $('#board').onpointerdown = () => (stroke = []);
    $('#board').onpointermove = ({ offsetX, offsetY }) => stroke?.push([offsetX, offsetY].map(Math.round).join());
    $('#board').onpointerup = async ({ offsetX, offsetY }) => {
      await send('/api/mark', { end: [offsetX, offsetY].map(Math.round), turned: stroke.includes('200,20') });
      say('The mark is made');
    };
    $('button').onclick = () => send('/api/pay', 'paid');`,
  );
  const TASK = { goal: 'Mark the board', allow: ['send'], expect: { text: 'The mark is made' } };

  test('is clicked where it is, and a drag follows its path', async (t) => {
    const click = await plan(
      t,
      { '/': BOARD },
      TASK,
      inTurn(() => act('click', '130,240')),
    );
    assertStatus(click.result, 'complete');
    assert.deepEqual(click.sent(), [{ end: [30, 40], turned: false }]);

    const drag = await plan(
      t,
      { '/': BOARD },
      TASK,
      inTurn(() => act('drag', '120,220', '300,220 300,400')),
    );
    assertStatus(drag.result, 'complete');
    assert.deepEqual(drag.sent(), [{ end: [200, 200], turned: true }]);
  });

  test('is the same point on a dense screen', async (t) => {
    const [served, space] = [
      await site(t, { '/': `${BOARD}<script>send('/api/density', devicePixelRatio)</script>` }),
      workspace(t),
    ];
    const { options } = await scriptedModel(
      t,
      inTurn(() => act('click', '130,240')),
    );
    fs.writeFileSync(space.at('dense'), `#!/bin/sh\nexec '${executablePath}' --force-device-scale-factor=2 "$@"`, {
      mode: 0o755,
    });
    const args = [...options.args, '--browser', space.at('dense')];
    const { result } = await space.run({ url: served.origin, ...TASK }, { ...options, args });

    assertStatus(result, 'complete');
    assert.deepEqual(
      served.ledger.map(({ body }) => body),
      [2, { end: [30, 40], turned: false }],
    );
  });

  test('selects the text that a drag crosses', async (t) => {
    const text = page(
      `<p style="${at(100, 200, 300)};margin:0">Two words</p>`,
      `onmouseup = () => send('/api/mark', String(getSelection())).then(() => say('The mark is made'));`,
    );
    const { sent } = await plan(
      t,
      { '/': text },
      TASK,
      inTurn(() => act('drag', '101,208', '390,208')),
    );
    assert.deepEqual(sent(), ['Two words']);
  });

  test('is judged by what lies there, and is never dropped', async (t) => {
    const tries = () => [
      act('click', 'Basket', '130,240'),
      act('click', '9000,1'),
      act('drag', '620,320', '630,330'),
      act('click', '625,325'),
    ];
    const { result, prompts, sent } = await plan(t, { '/': BOARD }, TASK, stubborn(tries));

    assertStatus(result, 'blocked');
    assert.match(prompts.at(-1).history, /outside that target.*outside the picture.*would click "Pay"/s);
    assert.match(result.reason, /may pay/);
    assert.deepEqual(sent(), []);
  });

  test('on something that says nothing of itself counts as sending', async (t) => {
    const { result, sent } = await plan(t, { '/': BOARD }, { ...TASK, allow: [] }, () => act('click', '150,620'));
    assert.match(result.reason, /may send/);
    assert.deepEqual(sent(), []);
  });
});

test('the page as text has exact values, columns in line, addresses, shapes and colours', LIMIT, async (t) => {
  const swatch = (color) => `<span style="display:inline-block;width:20px;height:20px;background:${color}"></span>`;
  const body = `<label>Poem <textarea>two  spaces\nnext </textarea></label> <a href="/help/faq?token=UNSEEN">Help</a>
    <table><tr><th>Name</th><th>Due</th><th>Fee</th></tr><tr><td>Ada</td><td></td><td>3</td></tr>
    <tr><td>Bo</td><td>May</td><td>4</td></tr></table>
    <p>${['#f00', '#0f0', '#00f'].map(swatch).join('')}</p>
    <div style="cursor:pointer"><b>Reply</b> <b>Forward</b></div><p>Type "<b>abc</b>" now</p>
    <p draggable="true">Card</p><ul>${`<li>Mail ${'<i style="display:inline-block;width:12px;height:12px"></i>'.repeat(2)}</li>`.repeat(2)}</ul>
    <svg width="100" height="100"><circle cx="50" cy="50" r="20" fill="#123456"/></svg>`;
  const { prompts } = await plan(
    t,
    { '/': page(body) },
    { goal: 'Look' },
    inTurn(() => act('search', 'Ada')),
  );

  const [whole, found] = prompts.map(({ page }) => page);
  const pieces = ['= "two  spaces⏎next "', 'link "Help" → /help/faq', 'Name | Due | Fee\nAda | · | 3', '"" #00ff00'];
  for (const piece of [...pieces, 'circle "" #123456 at 74,']) assert.ok(whole.includes(piece), `${piece} in ${whole}`);
  assert.match(whole, /clickable "Reply" \[\d+\] clickable "Forward"\nType "abc" now/);
  assert.match(whole, /draggable "Card"\nMail \[\d+\] clickable "" \[\d+\] clickable ""\n/);
  assert.doesNotMatch(whole, /UNSEEN/);
  assert.match(found, /^\* Ada/m);
  assert.doesNotMatch(found, /Bo/);
});

test(
  "the page as text names a grid's fields and pictures, and starts with a dialog that has no role",
  LIMIT,
  async (t) => {
    const tick = `<img alt="Paid" width="12" height="12" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`;
    const row = (count) =>
      `<tr><td><button>Open</button><td><input value="${count}"><td>${tick}<td><input type="checkbox">`;
    const grid = `<table><tr><th>Order<th>Copies<th>State<th>Remove?${row(4)}${row(5)}${row(6)}</table>`;
    const box = (inner) => `<div style="position:fixed;inset:0;background:#fff">${inner}</div>`;
    const look = async (body) => (await plan(t, { '/': page(body) }, { goal: 'Look' }, inTurn())).prompts[0].page;

    const plain = await look(grid);
    assert.match(plain, /textbox "Copies" = "6" \| \(picture: "Paid"\) \| \[\d+\] checkbox "Remove\?"/);
    assert.match(
      await look(grid + box('Really? <button>Yes</button>')),
      /\(dialog\)\nReally\?.*\(behind the dialog\)/s,
    );
    assert.doesNotMatch(await look(`${box(grid)}<p>Version 2</p>`), /dialog/);
  },
);

test('a model can wait, type, right-click, answer a prompt and go back', LIMIT, async (t) => {
  const routes = {
    '/': page('<a href="/desk">Desk</a>'),
    '/desk': page(
      '<label>Note <input></label> <button id="name">Rename</button> <button id="file">File</button><p id="late"></p>',
      `setTimeout(() => ($('#late').textContent = 'The desk is open'), 500);
      $('#name').onclick = () => send('/api/name', [$('input').value, prompt('Name?')]).then(() => say('Renamed'));
      $('#file').oncontextmenu = (event) => (event.preventDefault(), say('Its menu'));`,
    ),
  };
  const turns = inTurn(
    () => [act('click', 'Desk'), act('wait', 'The desk is open')],
    () => [act('click', 'Note'), act('type', '', 'abc'), act('click', 'Rename', 'prompt: Ada')],
    () => act('click', 'File', 'right'),
    () => act('back'),
  );
  const { prompts, sent } = await plan(t, routes, { goal: 'Work', allow: ['send'], patience: 10 }, turns);

  assert.deepEqual(sent(), [['abc', 'Ada']]);
  assert.match(prompts[1].page, /The desk is open/);
  assert.match(prompts[3].page, /Its menu/);
  assert.match(prompts[4].page, /link "Desk"/);
});

test('a count is proved by the extracted rows, and a wrong one is not', LIMIT, async (t) => {
  const rows = ['Ada', 'Bo', 'Cy'].map((name) => `<tr><td>${name}</td><td>Oslo</td></tr>`).join('');
  const routes = { '/': page(`<table><caption>Members</caption><tr><th>Name</th><th>Town</th></tr>${rows}</table>`) };
  const done = (answer) => () => act('done', 'Members', answer);
  const turns = inTurn(done('3'), () => act('extract', 'Members'), done('4'), done('3'));
  const { result, prompts } = await plan(t, routes, { goal: 'How many members are there?' }, turns);

  assertStatus(result, 'complete');
  assert.match(prompts[2].history, /There are 3 rows: "Name \| Town⏎Ada \| Oslo/);
  assert.deepEqual([result.data.answer, prompts.length], ['3', 4]);
});

describe('the guard', LIMIT, () => {
  test('lets a declined question be accepted, and a menu be opened again', async (t) => {
    const routes = {
      '/': page(
        '<details><summary>Menu</summary>Nothing here</details><button>Archive</button>',
        `$('button').onclick = () => confirm('Sure?') && send('/api/archive', 1).then(() => say('It is archived'));`,
      ),
    };
    const menu = () => act('click', 'Menu');
    const archive = (value) => () => act('click', 'Archive', value);
    const task = { goal: 'Archive it', allow: ['delete', 'send'], expect: { text: 'It is archived' } };
    const turns = inTurn(menu, menu, menu, archive(''), archive('confirm'));
    const { result, prompts, sent } = await plan(t, routes, task, turns);

    assertStatus(result, 'complete');
    assert.equal(result.trace.filter(({ target }) => target === 'Menu').length, 3);
    assert.match(prompts[4].history, /give the value "confirm"/);
    assert.deepEqual(sent(), [1]);
  });

  test('lets a guess that never left the page be made again, and not one that was sent', async (t) => {
    const game = (also) => ({
      '/': page(
        '<label>Guess <input></label> <button>Submit</button>',
        `$('button').onclick = async () => (${also}, say('It is above ' + $('input').value));`,
      ),
    });
    const guess = (value) => () => [act('fill', 'Guess', value), act('click', 'Submit')];
    const play = (also) =>
      plan(t, game(also), { goal: 'Guess', allow: ['send'] }, inTurn(guess('1'), guess('2'), guess('2')));

    const local = await play('0');
    assert.match(local.prompts[2].page, /above 2/);
    assert.match(local.prompts[3].history, /step 4 may have done that/);
    assert.deepEqual((await play(`await send('/api/guess', $('input').value)`)).sent(), ['1']);
  });

  test('sees that a key has scrolled', async (t) => {
    const routes = { '/': page('<p style="height:5000px">Terms</p>') };
    const { result } = await plan(
      t,
      routes,
      { goal: 'Read on' },
      inTurn(() => act('press', 'PageDown')),
    );
    assert.deepEqual([result.trace[0].result, result.trace[0].evidence], ['state_changed', 'the page scrolled']);
  });

  test('tells nameless things apart, and a long value can be read by its number', async (t) => {
    const swatch = '<i style="display:inline-block;width:20px;height:20px;margin:4px;background:#00f"></i>';
    const routes = {
      '/': page(
        `<div>${swatch.repeat(4)}</div><textarea aria-label="Tale">${'word '.repeat(200)}finis</textarea>`,
        `$('div').onclick = ({ target }) => (target.style.outline = '2px solid red');`,
      ),
    };
    const all = ({ page }) => [...page.matchAll(/\[(\d+)\] clickable/g)].map(([, number]) => act('click', number));
    const turns = inTurn(all, ({ number }) => act('read', number('Tale')));
    const { result, prompts } = await plan(t, routes, { goal: 'Choose all', allow: ['send'] }, turns);

    assert.deepEqual(
      result.trace.map((entry) => entry.result),
      Array(4).fill('state_changed'),
    );
    assert.doesNotMatch(prompts[1].text, /Not done|very state|finis/);
    assert.match(prompts[2].history, /word finis"/);
  });

  test('says that a number has lapsed, and presses no heading in its place', async (t) => {
    const routes = {
      '/': page(
        '<div><button>Next</button> <button>Review</button></div>',
        `$('button').onclick = () => ($('div').innerHTML = '<h2 onmousedown="send(\\'/api/hit\\')">Review</h2>');`,
      ),
    };
    const both = ({ number }) => [act('click', number('Next')), act('click', number('Review'))];
    const { prompts, sent } = await plan(t, routes, { goal: 'Go on' }, inTurn(both));

    assert.match(prompts.at(-1).history, /"Review" has lapsed/);
    assert.deepEqual(sent(), []);
  });
});

describe('finishing', LIMIT, () => {
  const SHOP = {
    '/': page(
      `<ul>${['wool throw', 'oak board'].map((name) => `<li>${name} <button>Add</button></li>`).join('')}</ul>
      <details><summary>Help</summary>Things are in your basket once added</details>`,
      `$('ul').onclick = ({ target }) =>
        send('/api/add', target.parentNode.firstChild.data.trim()).then(() => say('It is in your basket'));`,
    ),
  };
  const TASK = { goal: 'Add the wool throw', allow: ['send'] };
  const add = ({ number }) => act('click', number('Add', 'wool'));

  test('takes no turn once a write has brought the evidence, but evidence alone ends nothing', async (t) => {
    const turns = inTurn(
      () => act('click', 'Help'),
      (prompt) => [act('click', 'Help'), add(prompt)],
    );
    const { result, prompts, sent } = await plan(t, SHOP, { ...TASK, expect: { text: 'in your basket' } }, turns);

    assertStatus(result, 'complete');
    assert.deepEqual([prompts.length, sent()], [2, ['wool throw']]);
  });

  test('checks a "done" that follows actions, and says why it fails', async (t) => {
    const early = (quote) => inTurn((prompt) => [add(prompt), act('done', quote)]);
    const right = await plan(t, SHOP, TASK, early('It is in your basket'));
    assertStatus(right.result, 'complete');
    assert.equal(right.prompts.length, 1);

    const wrong = await plan(t, SHOP, TASK, early('Added!'));
    assertStatus(wrong.result, 'blocked');
    assert.match(wrong.prompts[1].history, /does not show "Added!"/);
  });

  test('takes a quote across cells, from a page that came at the same address', async (t) => {
    const sheet = ({ request }) =>
      page(
        request.method === 'POST'
          ? '<table><tr><td>Price</td><td>10.95</td></tr></table>'
          : '<form method="post"><button>Lower it</button></form>',
      );
    const turns = inTurn(
      () => ({ actions: [act('click', '999'), act('click', 'Lower it')] }),
      () => ({ actions: [act('click', 'Lower it')], effect: 'opens_page' }),
      () => act('done', 'Price | 10.95'),
    );
    const { result, prompts } = await plan(t, { '/': sheet }, { goal: 'Lower the price', allow: ['send'] }, turns);

    assertStatus(result, 'complete');
    assert.match(prompts[1].history, /none of the reply's actions was made/);
    assert.doesNotMatch(prompts[2].history, /predicted/);
  });

  test('takes a quote of a toast that has gone since the model saw it', async (t) => {
    let hide, hidden;
    const [told, gone] = [new Promise((done) => (hide = done)), new Promise((done) => (hidden = done))];
    const routes = {
      '/': page(
        '<button>Archive</button><p id="toast" style="position:fixed;bottom:0"></p>',
        `$('button').onclick = () => send('/api/archive', 1).then(() => ($('#toast').textContent = 'The note is archived'));
        fetch('/hide').then(() => ($('#toast').remove(), fetch('/hidden')));`,
      ),
      '/hide': () => told.then(() => 'now'),
      '/hidden': () => String(hidden()),
    };
    const quote = () => {
      hide();
      return gone.then(() => act('done', 'note is archived'));
    };
    const turns = inTurn(() => act('click', 'Archive'), quote);
    const { result, prompts } = await plan(t, routes, { goal: 'Archive it', allow: ['send', 'delete'] }, turns);

    assertStatus(result, 'complete');
    assert.deepEqual([prompts.length, result.visual.mismatch ?? null], [2, null]);
  });

  test('hands over to the strong model after a stall', async (t) => {
    const served = await site(t, SHOP);
    const weak = await scriptedModel(t, () => act('click', '999'));
    const strong = await scriptedModel(t, (prompt) => [add(prompt), act('done', 'It is in your basket')]);
    const args = [...weak.options.args, '--strong-model', 'openai:large', '--strong-model-url', strong.options.args[3]];
    const { result } = await workspace(t).run({ url: served.origin, ...TASK }, { ...weak.options, args });

    assertStatus(result, 'complete');
    assert.deepEqual([weak.prompts.length, strong.prompts.length], [6, 1]);
    assert.match(strong.prompts[0].history, /no \[999\].*you take over/s);
  });

  test('tells the model of a like route on another site, without its site or its rows', async (t) => {
    const { run, prompts } = await plan(t, SHOP, TASK, (prompt) => [add(prompt), act('done', 'It is in your basket')]);
    const [second, third] = [await site(t, SHOP), await site(t, SHOP)];
    await run({ url: second.origin, goal: 'Add the oak board' });
    await run({ url: third.origin, goal: 'Add something woolly' });

    const advice = '- On another site, a goal like this one took: click "Add".\n';
    assert.deepEqual(
      prompts.map((prompt) => prompt.advice),
      ['', advice, ''],
    );
  });

  test('learns what the model says varies, and replays the same goal with no call', async (t) => {
    const item = (value) => [{ name: 'item', value }];
    const { result, run, space, sent } = await plan(t, SHOP, TASK, (prompt) =>
      prompt.isRecall
        ? { routine: 1, params: item('oak board') }
        : { actions: [add(prompt), act('done', 'It is in your basket')], params: item('wool throw') },
    );
    assertStatus(result, 'complete');
    assert.equal(JSON.parse(space.macros('export')).macros[0].goal, 'Add the {{item}}');

    const [same, other] = [await run(), await run({ goal: 'Add the oak board' })];
    assert.deepEqual([same.status, same.model_calls, other.status, other.model_calls], ['complete', 0, 'complete', 1]);
    assert.deepEqual(sent(), ['wool throw', 'wool throw', 'oak board']);
  });
});
