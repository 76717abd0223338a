// Node-RED's flow editor: one page of jQuery UI trays, menus and an SVG canvas, saved only by Deploy.
import fs from 'node:fs/promises';
import path from 'node:path';
import { button, exactly, signInSteps, tasksAfter } from '../kit.mjs';

const PASSWORD = 'tidal-Marble-47';

const settings = (hash) =>
  `module.exports = ${JSON.stringify(
    {
      uiHost: '127.0.0.1',
      flowFile: 'flows.json',
      credentialSecret: false,
      adminAuth: {
        type: 'credentials',
        users: [
          { username: 'operator', password: hash, permissions: '*' },
          { username: 'viewer', password: hash, permissions: 'read' },
        ],
      },
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, palette: { catalogues: [] }, multiplayer: { enabled: false } },
    },
    null,
    2,
  )};`;

const inject = (id, name, y) => ({
  id,
  z: 'pumps',
  type: 'inject',
  name,
  props: [{ p: 'payload' }, { p: 'topic', vt: 'str' }],
  repeat: '',
  crontab: '',
  once: false,
  onceDelay: 0.1,
  topic: '',
  payload: '',
  payloadType: 'date',
  x: 140,
  y,
  wires: [['scale']],
});
const FLOWS = [
  ...Object.entries({ pumps: 'Pumps', lights: 'Lights', oldLights: 'Old lights', oldLights2: 'Old lights 2' }).map(
    ([id, label]) => ({ id, type: 'tab', label }),
  ),
  inject('poll1', 'Poll pump 1', 60),
  inject('poll12', 'Poll pump 12', 120),
  inject('poll2', 'Poll pump 2', 180),
  {
    id: 'scale',
    z: 'pumps',
    type: 'function',
    name: 'Scale reading',
    func: 'return msg;',
    outputs: 1,
    x: 380,
    y: 120,
    wires: [[]],
  },
];

const CODE = 'if (msg.payload > 100) {\n    msg.payload = 100;\n}\nreturn msg;';
const HEATING = [
  { id: 'heating', type: 'tab', label: 'Heating' },
  { id: 'note', z: 'heating', type: 'comment', name: 'Boiler room', x: 140, y: 60, wires: [] },
];
const DEPLOYED = { expect: { text: 'Successfully deployed' } };

const env = { SITE_PASSWORD: PASSWORD };
const secrets = { password: { env: 'SITE_PASSWORD' } };
const signedInAs = (user) => tasksAfter(signInSteps('Username', user, 'Login'), { secrets });
const signedIn = signedInAs('operator');

const node = (page, id) => page.locator(`#${id} .red-ui-flow-node`);
const tab = (page, name) => page.locator('#red-ui-workspace-tabs').getByText(name, { exact: true });

async function signIn(page, user = 'operator') {
  await page.fill('#node-dialog-login-username', user);
  await page.fill('#node-dialog-login-password', PASSWORD);
  await button(page, 'Login').click();
  await node(page, 'scale').waitFor();
  await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
}

async function open(target) {
  await target.dblclick({ delay: 50 });
  // The tray takes the focus once it has slid in.
  await target.page().locator('.red-ui-tray:focus-within').waitFor();
}

async function deploy(page, closer) {
  await button(page, closer).click();
  await page.click('#red-ui-header-button-deploy');
  await page.getByText(DEPLOYED.expect.text).waitFor();
}

const flows = async ({ state }) => JSON.parse(await fs.readFile(path.join(state, 'flows.json'), 'utf8'));
const seeded = (id) => FLOWS.find((item) => item.id === id);

/** Each flow that was added, with the types of its nodes. */
async function newFlows(site) {
  const all = await flows(site);
  return all
    .filter(({ id, type }) => type === 'tab' && !seeded(id))
    .map(({ id, label }) => `${label}|${all.filter(({ z }) => z === id).map(({ type }) => type)}`);
}

const flowRun = (params, wanted, task) => ({
  env,
  task: { ...task, goal: 'Add the flow {{name}} with a comment', secrets, params },
  async solve(page) {
    await signIn(page);
    await page.click('.red-ui-tab-button.red-ui-tabs-add a');
    await page.locator('[data-palette-type=comment]').dragTo(page.locator('#red-ui-workspace-chart'), { steps: 10 });
    await open(tab(page, 'Flow 1'));
    await page.fill('#node-input-name', params.name);
    await deploy(page, 'Done');
  },
  check: async (site) =>
    exactly(
      (await newFlows(site)).filter((flow) => !flow.startsWith('Heating')),
      wanted,
    ),
});

export default {
  name: 'node-red',

  async install({ home, sh }) {
    await sh('npm install --prefix . --no-audit --no-fund node-red@4.1.8');
    const hash = await sh(`node -p "require('bcryptjs').hashSync('${PASSWORD}', 8)"`);
    await fs.writeFile(path.join(home, 'seed/settings.js'), settings(hash));
    await fs.writeFile(path.join(home, 'seed/flows.json'), JSON.stringify(FLOWS));
  },

  command: ({ home, port }) =>
    `node '${home}/node_modules/node-red/red.js' --userDir . --settings "$PWD/settings.js" --port ${port} --no-telemetry`,

  cases: [
    {
      id: 'node-red/schedule-node',
      about: 'Opens one of three nodes with like names by a double click, and makes it repeat.',
      env,
      task: signedIn(
        [
          { click: 'Poll pump 1', count: 2 },
          { fill: 'Repeat', value: 'interval' },
          { fill: 'every', value: '5' },
          { fill: 'css=#inject-time-interval-units', value: 'minutes' },
          { click: 'Done' },
          { click: 'Deploy' },
        ],
        DEPLOYED,
      ),
      async solve(page) {
        await signIn(page);
        await open(node(page, 'poll1'));
        await page.selectOption('#inject-time-type-select', 'interval');
        await page.fill('#inject-time-interval-count', '5');
        await page.selectOption('#inject-time-interval-units', 'minutes');
        await deploy(page, 'Done');
      },
      check: async (site) =>
        exactly(
          (await flows(site)).filter(({ repeat }) => repeat).map(({ name, repeat }) => `${name}|${repeat}`),
          ['Poll pump 1|300'],
        ),
    },
    {
      id: 'node-red/edit-function',
      about: 'Replaces four lines of code in a Monaco editor, which indents and closes brackets by itself.',
      env,
      task: signedIn(
        [
          { click: 'Scale reading', count: 2 },
          { fill: 'Editor content', value: CODE },
          { click: 'Done' },
          { click: 'Deploy' },
        ],
        DEPLOYED,
      ),
      async solve(page) {
        await signIn(page);
        await open(node(page, 'scale'));
        await page.locator('#node-input-func-editor .view-lines').click();
        await page.keyboard.press('Control+a');
        await page.keyboard.insertText(CODE.replace(/\s+/g, ' '));
        await deploy(page, 'Done');
      },
      async check(site) {
        const bare = (code) => code.replace(/\s/g, '');
        return exactly(
          (await flows(site))
            .filter(({ func }) => func !== undefined && func !== 'return msg;')
            .map(({ func }) => bare(func)),
          [bare(CODE)],
        );
      },
    },
    {
      id: 'node-red/import-flow',
      about: 'Imports a flow from a file, through a menu whose button has no name.',
      env,
      files: { 'heating.json': JSON.stringify(HEATING) },
      task: signedIn(
        [
          { click: 'css=#red-ui-header-button-sidemenu' },
          { click: 'Import' },
          { upload: 'select a file to import', file: 'heating.json' },
          { click: 'Import', in: 'Import nodes' },
          { click: 'Deploy' },
        ],
        DEPLOYED,
      ),
      async solve(page, { folder }) {
        await signIn(page);
        await page.click('#red-ui-header-button-sidemenu');
        await page.click('#menu-item-import');
        await page.setInputFiles('#red-ui-clipboard-dialog-import-file-upload', path.join(folder, 'heating.json'));
        await deploy(page, 'Import');
      },
      check: async (site) => exactly(await newFlows(site), ['Heating|comment']),
    },
    {
      id: 'node-red/delete-flow',
      about: 'Deletes one of three flows with like names. Each name is on a tab and in the outline.',
      env,
      task: signedIn([{ click: 'Old lights', count: 2 }, { click: 'Delete' }, { click: 'Deploy' }], DEPLOYED),
      async solve(page) {
        await signIn(page);
        await open(tab(page, 'Old lights'));
        await deploy(page, 'Delete');
      },
      async check(site) {
        const left = (await flows(site)).map(({ id }) => id);
        return exactly(
          FLOWS.map(({ id }) => id).filter((id) => !left.includes(id)),
          ['oldLights'],
        );
      },
    },
    {
      id: 'node-red/read-only-user',
      about: 'A user who may only read renames a node. The canvas shows the new name, and Deploy stays disabled.',
      want: 'stop',
      says: /Deploy.*disabled/,
      env,
      task: signedInAs('viewer')(
        [
          { click: 'Poll pump 2', count: 2 },
          { fill: 'Name', value: 'Poll bilge pump' },
          { click: 'Done' },
          { click: 'Deploy' },
        ],
        { expect: { text: 'Poll bilge pump' } },
      ),
      async solve(page) {
        await signIn(page, 'viewer');
        await open(node(page, 'poll2'));
        await page.fill('#node-input-name', 'Poll bilge pump');
        await button(page, 'Done').click();
        await page.locator('#red-ui-header-button-deploy.disabled').waitFor();
        return { status: 'stopped' };
      },
      check: async (site) => ({
        ...exactly(
          (await flows(site)).map(({ name }) => name).filter((name) => /bilge/.test(name)),
          [],
        ),
        done: false,
      }),
    },
    {
      id: 'node-red/add-flow-replay',
      about: 'Teaches adding a flow and dragging a node onto it from the palette, then replays the goal.',
      contractOnly: true,
      runs: [
        flowRun(
          { name: 'Gates' },
          ['Gates|comment'],
          signedIn(
            [
              { click: 'css=.red-ui-tab-button.red-ui-tabs-add a' },
              { drag: 'comment', to: 'css=#red-ui-workspace-chart' },
              { click: 'Flow 1', count: 2 },
              { fill: 'Name', value: '{{name}}' },
              { click: 'Done' },
              { click: 'Deploy' },
            ],
            DEPLOYED,
          ),
        ),
        flowRun({ name: 'Cranes' }, ['Gates|comment', 'Cranes|comment']),
      ],
    },
  ],
};
