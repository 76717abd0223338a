// HTTP authentication, proxies and certificates: each error names its remedy, and the remedy works.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { test } from 'node:test';
import { page } from '../gym/kit.mjs';
import { workspace } from './support/cli.mjs';
import { PASSWORD } from './support/club.mjs';
import { site } from './support/sites.mjs';

const LIMIT = { timeout: 180_000 };
const HELLO = page('<button>Greet</button>', `$('button').onclick = () => say('Hello');`);
const GREET = { steps: [{ click: 'Greet' }], expect: { text: 'Hello' } };
const BASIC = `Basic ${btoa(`clerk:${PASSWORD}`)}`;
const HTML = { 'content-type': 'text/html' };

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

async function assertRuns(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stderr);
  assert.ok(!(stdout + stderr).includes(PASSWORD));
}

async function assertNames(running, remedy) {
  const { code, stderr } = await running;
  assert.notEqual(code, 0);
  assert.match(stderr, remedy);
}

test('a password for HTTP authentication goes to the task’s own origin alone', LIMIT, async (t) => {
  const [space, strangers] = [workspace(t), []];
  const challenge = { status: 401, headers: { 'www-authenticate': 'Basic realm="club"' } };
  const club = await site(t, {
    '/': ({ request, other }) =>
      request.headers.authorization === BASIC
        ? HELLO.replace('<button', `<iframe src="${other}/ad"></iframe><button`)
        : challenge,
    '/ad': ({ request }) => {
      strangers.push(request.headers.authorization);
      return challenge;
    },
  });
  const task = { url: club.origin, ...GREET };
  const given = {
    ...task,
    secrets: { password: { env: 'PASS' } },
    http_auth: { user: 'clerk', password: '{{password}}' },
  };
  await assertNames(space.run(task), /\(401\); give "http_auth"/);
  await assertNames(space.run(given, { env: { PASS: 'not-that' } }), /refused the user and password/);
  await assertRuns(space.run(given, { env: { PASS: PASSWORD } }));
  assert.deepEqual([...new Set(strangers)], [undefined]);
});

test('a proxy gets its password from the environment', LIMIT, async (t) => {
  const space = workspace(t);
  // It answers for the site itself, so the page can only have come through it.
  const proxy = http.createServer((request, response) => {
    if (request.headers['proxy-authorization'] === BASIC) response.writeHead(200, HTML).end(HELLO);
    else response.writeHead(407, { 'proxy-authenticate': 'Basic realm="proxy"' }).end();
  });
  const [address, club] = [await listen(t, proxy), await site(t, {})];
  const run = (user, env) =>
    space.run({ url: club.origin, ...GREET }, { args: ['--proxy', `http://${user}${address}`], env });
  await assertNames(run(''), /\(407\); give --proxy a user/);
  await assertNames(run('clerk:typed@'), /put the password in SUREFOOT_PROXY_PASSWORD/);
  await assertRuns(run('clerk@', { SUREFOOT_PROXY_PASSWORD: PASSWORD }));
});

test('a certificate that is not trusted needs --insecure', LIMIT, async (t) => {
  const space = workspace(t);
  const made = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=club -days 1 -keyout key.pem -out cert.pem';
  execFileSync('openssl', made.split(' '), { cwd: space.at('.'), stdio: 'ignore' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => fs.readFileSync(space.at(name)));
  const address = await listen(
    t,
    https.createServer({ key, cert }, (_, response) => response.writeHead(200, HTML).end(HELLO)),
  );
  const task = { url: `https://${address}/`, ...GREET };
  await assertNames(space.run(task), /add --insecure/);
  await assertRuns(space.run(task, { args: ['--insecure'] }));
});
