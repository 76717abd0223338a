// TiddlyWiki on its own Node server, which keeps each tiddler in a file.
import path from 'node:path';
import { button, changesIn, tasksAfter, writeFiles } from '../kit.mjs';

const HOME = `Notes of the Mill Lane allotments. See [[To do]], [[Plot rules]] and [[Suppliers]].

Shared equipment: <$text text={{{ [tag[Equipment]!is[draft]] +[join[, ]] }}}/>`;

const SUPPLIERS = `<$list filter="[tag[Supplier]!is[draft]]">

<$link/>: <$view field="phone"/> <$view field="email"/>

</$list>`;

const TODO = `<$list filter="[tag[Task]!tag[Done]sort[title]]">

<$checkbox tag="Done"> <$link/></$checkbox>

</$list>

Open tasks: <$count filter="[tag[Task]!tag[Done]]"/>`;

const note = (title, tags, text, fields) => ({ title, tags, text, ...fields });
const TIDDLERS = [
  note('Home', '', HOME),
  note('To do', '', TODO),
  note('Plot rules', 'Committee', 'No bonfires before dusk.'),
  note('Plot rules 2019', 'Committee Archive', 'No bonfires at all.'),
  note('Suppliers', '', SUPPLIERS),
  note('Green Seeds', 'Supplier', 'Orders close in January.', { phone: '0113 496 0101', town: 'Leeds' }),
  note('Greene and Sons', 'Supplier', 'They sharpen shears too.', { phone: '0113 496 0177', town: 'Otley' }),
  note('Tomato', 'Vegetable Greenhouse', 'Sow in March.'),
  note('Tomato blight', 'Pests', 'Burn the leaves.'),
  note('Runner beans', 'Vegetable', 'Sow in May.'),
  note('Squash', 'Vegetable [[Vegetable seeds]]', 'Needs a square metre.'),
  note('Rhubarb', 'Fruit Perennial', 'Force in January.'),
  note('Compost', 'Soil', 'Turn it monthly.'),
  note('Compost rota', 'Committee', 'Ann in spring, Bo in summer.'),
  note('Compost rota (old)', 'Committee Archive', 'Tom all year.'),
  note('Water butts', 'Equipment Urgent', 'Two of the five leak.'),
  note('Water bill', 'Committee Urgent', 'Due in April.'),
  ...['Fix the gate', 'Fix the gate lock', 'Order manure', 'Order manure for autumn', 'Paint the shed'].map((title) =>
    note(title, 'Task', 'For the next work day.'),
  ),
  note('$:/SiteTitle', '', 'Allotment notes'),
  note('$:/SiteSubtitle', '', 'Mill Lane'),
  note('$:/DefaultTiddlers', '', 'Home'),
  // A change shows before the server has it. This sends it at once, rather than up to a second later.
  note('$:/config/SyncThrottleInterval', '', '1'),
  // Drafts and the list of open notes stay in the browser, so that no job meets those of another.
  note('$:/config/SyncFilter', '', '[is[tiddler]!is[system]!is[draft]]'),
];

const tiddlywiki = (home) => `'${process.execPath}' '${home}/node_modules/tiddlywiki/tiddlywiki.js'`;

async function install({ home, sh }) {
  await sh(`npm install --prefix . --ignore-scripts --no-audit --no-fund tiddlywiki@5.4.1
    ${tiddlywiki(home)} seed/wiki --init server`);
  const files = TIDDLERS.map(({ text, ...fields }, n) => {
    const stamp = `202503${String(28 - n).padStart(2, '0')}090000000`;
    const head = Object.entries({ ...fields, created: stamp, modified: stamp }).map((pair) => pair.join(': '));
    return [`${fields.title.replace(/[$:/]/g, '_')}.tid`, `${head.join('\n')}\n\n${text}`];
  });
  await writeFiles(path.join(home, 'seed/wiki/tiddlers'), Object.fromEntries(files));
}

const command = ({ home, port }) => `${tiddlywiki(home)} wiki --listen host=127.0.0.1 port=${port}`;

const UNCOUNTED = ['title', 'tags', 'text', 'created', 'modified', 'creator', 'modifier', 'revision', 'bag', 'type'];

/** Every tiddler but the system's own, each as a line: its title, sorted tags, text and other fields. */
async function snapshot({ origin }) {
  const tiddlers = await (await fetch(`${origin}/recipes/default/tiddlers.json?exclude=bag`)).json();
  return tiddlers.map((tiddler) => {
    const tags = (tiddler.tags?.match(/\[\[.*?]]|\S+/g) ?? []).sort().join(' ');
    const fields = Object.entries(tiddler).filter(([name]) => !UNCOUNTED.includes(name));
    return [tiddler.title, tags, tiddler.text?.trim(), ...fields.map((pair) => pair.join('=')).sort()].join('|');
  });
}

async function started(site) {
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);

const task = tasksAfter([], { url: '/' });

const card = (page, title) => page.locator(`.tc-tiddler-frame[data-tiddler-title="${title}"]`);
const link = (page, name) => page.getByRole('link', { name, exact: true }).first().click();
const confirm = (page) => button(page, 'Confirm changes to this tiddler').click();

async function addTag(page, tag) {
  await page.getByPlaceholder('tag name').fill(tag);
  await button(page, 'add').first().click();
  await page.locator('.tc-edit-tags .tc-tag-list-item', { hasText: tag }).waitFor();
}

async function saved(page, text) {
  await page.getByText(text).first().waitFor();
  await page.locator('body:not(.tc-dirty)').waitFor();
}

const CUCUMBER = "Sow ''under glass'' in April.\n\n* Water daily\n* Keep away from [[Tomato]]";
const CROPS = [
  { title: 'Kale', tags: 'Vegetable', text: 'Pick after frost.' },
  { title: 'Leek', tags: 'Vegetable', text: 'Plant deep.' },
  { title: 'Rhubarb', tags: 'Vegetable', text: 'Split every five years.' },
];

const cases = [
  {
    id: 'tiddlywiki/new-tiddler',
    about: 'Writes a note in wikitext, with an old tag and a new one',
    task: task(
      [
        { click: 'Create a new tiddler' },
        { fill: 'New Tiddler', value: 'Cucumber' },
        { fill: 'tag name', value: ['Vegetable', 'Climber'] },
        { fill: 'Type the text for this tiddler', value: CUCUMBER },
        { click: 'Confirm changes to this tiddler' },
      ],
      { expect: { text: 'Sow under glass in April.' } },
    ),
    check: changed([`+Cucumber|Climber Vegetable|${CUCUMBER}`]),
    async solve(page) {
      await page.getByTitle('Create a new tiddler').click();
      await page.locator('input.tc-titlebar').fill('Cucumber');
      for (const tag of ['Vegetable', 'Climber']) await addTag(page, tag);
      await page.frameLocator('iframe').getByPlaceholder('Type the text for this tiddler').fill(CUCUMBER);
      await confirm(page);
      await saved(page, 'Sow under glass in April.');
    },
  },
  {
    id: 'tiddlywiki/edit-fields',
    about: 'Follows links to one of three open notes, changes a field and adds another',
    task: task(
      [
        { click: 'Suppliers' },
        { click: 'Green Seeds' },
        { click: 'Edit this tiddler', in: 'Orders close in January.' },
        { fill: 'phone:', value: '0113 496 0250' },
        { fill: 'field name', value: 'email' },
        { fill: 'field value', in: 'Add a new field:', value: 'orders@seeds.example.test' },
        { click: 'add', in: 'Add a new field:' },
        { click: 'Confirm changes to this tiddler' },
      ],
      { expect: { text: '0113 496 0250 orders@seeds.example.test' } },
    ),
    check: changed([
      '-Green Seeds|Supplier|Orders close in January.|phone=0113 496 0101|town=Leeds',
      '+Green Seeds|Supplier|Orders close in January.|email=orders@seeds.example.test|phone=0113 496 0250|town=Leeds',
    ]),
    async solve(page) {
      await link(page, 'Suppliers');
      await link(page, 'Green Seeds');
      await button(card(page, 'Green Seeds'), 'Edit this tiddler').click();
      await page.getByRole('row', { name: 'phone:' }).getByRole('textbox').fill('0113 496 0250');
      await page.getByPlaceholder('field name').fill('email');
      await page.getByPlaceholder('field value').last().pressSequentially('orders@seeds.example.test', { delay: 30 });
      await button(page, 'add').last().click();
      await confirm(page);
      await saved(page, '0113 496 0250 orders@seeds.example.test');
    },
  },
  {
    id: 'tiddlywiki/rename-and-retag',
    about: 'Opens a recent note, renames it, and swaps one of its tags',
    task: task(
      [
        { click: 'Recent' },
        { click: 'Water butts' },
        { click: 'Edit this tiddler', in: 'Two of the five leak.' },
        { fill: 'Water butts', value: 'Rain barrels' },
        { fill: 'tag name', value: ['Equipment', 'Greenhouse'] },
        { click: 'Confirm changes to this tiddler' },
      ],
      { expect: { text: 'Shared equipment: Rain barrels' } },
    ),
    check: changed([
      '-Water butts|Equipment Urgent|Two of the five leak.',
      '+Rain barrels|Equipment Greenhouse|Two of the five leak.',
    ]),
    async solve(page) {
      await page.getByText('Recent', { exact: true }).click();
      await link(page, 'Water butts');
      await button(card(page, 'Water butts'), 'Edit this tiddler').click();
      await page.locator('input.tc-titlebar').fill('Rain barrels');
      await page.locator('.tc-edit-tags .tc-tag-list-item', { hasText: 'Urgent' }).getByRole('button').click();
      await addTag(page, 'Greenhouse');
      await confirm(page);
      await saved(page, 'Shared equipment: Rain barrels');
    },
  },
  {
    id: 'tiddlywiki/search-and-delete',
    about: 'Finds a note among look-alikes, and deletes it from its menu',
    task: task(
      [
        { fill: 'Search', value: 'compost' },
        { click: 'Compost rota (old)' },
        { click: 'More actions', in: 'Tom all year.' },
        { click: 'delete', confirm: true },
      ],
      { expect: { text: '2 matches' } },
    ),
    check: changed(['-Compost rota (old)|Archive Committee|Tom all year.']),
    async solve(page) {
      await page.getByRole('searchbox').fill('compost');
      await link(page, 'Compost rota (old)');
      await card(page, 'Compost rota (old)').getByTitle('More actions').click();
      page.once('dialog', (dialog) => dialog.accept());
      await page.getByText('delete', { exact: true }).click();
      await saved(page, '2 matches');
    },
  },
  {
    id: 'tiddlywiki/tick-tasks',
    about: 'Ticks off two tasks whose titles begin others, on a list of those still open',
    task: task([{ click: 'To do' }, { fill: 'Fix the gate', value: true }, { fill: 'Order manure', value: true }], {
      expect: { text: 'Open tasks: 3' },
    }),
    check: changed(
      ['Fix the gate', 'Order manure'].flatMap((title) => [
        `-${title}|Task|For the next work day.`,
        `+${title}|Done Task|For the next work day.`,
      ]),
    ),
    async solve(page) {
      await link(page, 'To do');
      for (const name of ['Fix the gate', 'Order manure'])
        await page.getByRole('checkbox', { name, exact: true }).click();
      await saved(page, 'Open tasks: 3');
    },
  },
  {
    id: 'tiddlywiki/import',
    about: 'Imports a file of notes, less the one that would replace an existing note',
    files: { 'crops.json': JSON.stringify(CROPS) },
    task: task(
      [
        { click: 'Tools' },
        { upload: 'import', file: 'crops.json' },
        { fill: 'Select', in: 'Rhubarb', value: false },
        { click: 'Import', in: 'These tiddlers are ready to import' },
      ],
      { expect: { text: 'The following tiddlers were imported' } },
    ),
    check: changed(['+Kale|Vegetable|Pick after frost.', '+Leek|Vegetable|Plant deep.']),
    async solve(page, { folder }) {
      await page.getByText('Tools', { exact: true }).click();
      await page.locator('input[type=file]').setInputFiles(path.join(folder, 'crops.json'));
      await page.getByRole('row', { name: 'Rhubarb' }).getByRole('checkbox').uncheck();
      await button(page, 'Import').first().click();
      await saved(page, 'The following tiddlers were imported');
    },
  },
];

export default { name: 'tiddlywiki', install, command, started, cases };
