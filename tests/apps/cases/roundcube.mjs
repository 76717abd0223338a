// Roundcube webmail from Debian's packages, unpacked in place, with a private Dovecot. Sent mail goes to a file.
import path from 'node:path';
import { button, changesIn, signInSteps, sqliteRows, tasksAfter, writeFiles } from '../kit.mjs';

const USER = 'nora@example.test';
const PASSWORD = 'stamp-and-Twine-64';
const PACKAGES = `roundcube-core=1.6.5* roundcube-plugins=1.6.5* dovecot-core=1:2.3.19* dovecot-imapd=1:2.3.19*
  libjs-bootstrap4 libjs-codemirror libjs-jquery libjs-jquery-minicolors libjs-jquery-ui libjs-jstimezonedetect
  libjs-popper.js libunwind8 php8.2-intl php8.2-sqlite3 php-auth-sasl php-mail-mime php-masterminds-html5 php-net-smtp
  php-net-socket php-pear`.split(/\s+/);

const CONFIG = `<?php
$state = getenv('MAIL_STATE');
$config['db_dsnw'] = "sqlite:///$state/roundcube.db";
$config['imap_host'] = '127.0.0.1:' . file_get_contents("$state/imap.port");
$config['imap_auth_type'] = 'IMAP';
// Never used, since the outbox plugin takes every message first.
$config['smtp_host'] = "unix://$state/no-smtp";
$config['des_key'] = 'twenty-four-letters-long';
$config['temp_dir'] = $config['log_dir'] = "$state/tmp";
$config['enable_spellcheck'] = false;
$config['plugins'] = ['archive', 'outbox'];
$config['archive_mbox'] = 'Archive';
`;

const OUTBOX = `<?php
class outbox extends rcube_plugin {
  function init() {
    header("Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
    $this->add_hook('message_before_send', function ($args) {
      file_put_contents(getenv('MAIL_STATE') . '/outbox/' . uniqid(), $args['message']->getMessage());
      return ['abort' => true, 'result' => true] + $args;
    });
  }
}
`;

// Dovecot's master process runs only from the system's paths. This takes its place: it checks the password, then hands
// the connection to Dovecot's own IMAP process, which will not serve mail as root.
const IMAP = `import { spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
const here = process.cwd();
const account = process.getuid() ? {} : { uid: 65534, gid: 65534 };
const settings = ['mail_location=maildir:' + here + '/mail', 'base_dir=' + here + '/dovecot', 'stats_writer_socket_path=', 'ssl=no'];
const server = net.createServer({ noDelay: true }, (socket) => {
  socket.on('error', () => {});
  socket.write('* OK [CAPABILITY IMAP4rev1] Ready\\r\\n');
  socket.on('data', function greet(line) {
    const [tag, ...words] = String(line).trim().replaceAll('"', '').split(' ');
    if (words[0] === 'CAPABILITY') return socket.write('* CAPABILITY IMAP4rev1\\r\\n' + tag + ' OK Done.\\r\\n');
    socket.off('data', greet);
    if (words.join(' ') !== 'LOGIN ${USER} ${PASSWORD}') return socket.end(tag + ' NO Authentication failed.\\r\\n');
    const env = { USER: '${USER}', HOME: here + '/mail', IMAPLOGINTAG: tag, LD_LIBRARY_PATH: here + '/dovecot' };
    const args = ['-O', ...settings.flatMap((setting) => ['-o', setting])];
    const imap = spawn(here + '/dovecot/imap', args, { ...account, env, stdio: ['pipe', 'pipe', 'inherit'] });
    socket.pipe(imap.stdin).on('error', () => {});
    imap.stdout.pipe(socket);
  });
});
server.listen(0, '127.0.0.1', () => fs.writeFileSync('imap.port', String(server.address().port)));
`;

const PEOPLE = {
  ann: ['Ann', 'Lee', 'ann.lee@example.test'],
  anna: ['Anna', 'Leeson', 'anna.leeson@example.test'],
  bo: ['Bo', 'Novak', 'bo@example.test'],
  maria: ['Maria', 'Lopez', 'maria.lopez@example.test'],
  mario: ['Mario', 'Lopez', 'mario.lopez@example.test'],
  priya: ['Priya', 'Shah', 'priya@example.test'],
  tom: ['Tom', 'Berg', 'tom.berg@example.test'],
  tomas: ['Tomas', 'Berger', 'tomas.berger@example.test'],
};
const SENDERS = {
  ...Object.fromEntries(Object.entries(PEOPLE).map(([key, [first, last, to]]) => [key, `${first} ${last} <${to}>`])),
  paper: 'Northern Paper <billing@paper.example.test>',
  press: 'Northern Press <billing@press.example.test>',
  news: 'Book Trade News <digest@news.example.test>',
};
const FOLDERS = ['Archive', 'Drafts', 'Junk', 'Sent', 'Trash', 'Invoices', 'Invoices 2024', 'Projects', 'Projects old'];

// Newest first. The digests push the oldest messages onto a second page.
const INBOX = [
  [
    'maria',
    'Venue for the spring fair',
    'Shall we book the Corn Hall or the library?',
    'Tom Berg <tom.berg@example.test>',
  ],
  ['paper', 'Invoice 2041', 'Amount due: 412.50'],
  ['mario', 'Venue for the autumn fair', 'The library is free in October.'],
  ['press', 'Invoice 2042', 'Amount due: 98.00'],
  ['paper', 'Reminder: Invoice 2041', 'Please pay by Friday.'],
  ['paper', 'Invoice 2057', 'Amount due: 230.10'],
  ['ann', 'Lunch on Thursday?', 'The usual place at one?'],
  ['press', 'Invoice 2063', 'Amount due: 55.75'],
  ['priya', 'Rota for April', 'I can do the Saturdays.'],
  ['anna', 'Window display', 'The posters have come.'],
  ...Array.from({ length: 44 }, (_, n) => ['news', `Weekly digest, number ${144 - n}`, 'New titles and prizes.']),
  ['bo', 'Lease renewal: signed copy', 'The new rent is 1,450 a month from June.'],
  ['bo', 'Lease renewal: first draft', 'The landlord asks for 1,600 a month.'],
  ['tomas', 'Van lease', 'The van goes back in May.'],
];

function mailFiles() {
  const files = { subscriptions: `V\t2\n\n${['INBOX', ...FOLDERS].join('\n')}\n` };
  for (const [n, [from, subject, body, cc]] of INBOX.entries()) {
    const date = new Date(Date.UTC(2025, 2, 20, 9) - n * 29 * 3600_000);
    const headers = [`From: ${SENDERS[from]}`, `To: Nora Quinn <${USER}>`, ...(cc ? [`Cc: ${cc}`] : [])];
    headers.push(`Subject: ${subject}`, `Date: ${date.toUTCString()}`, `Message-ID: <seed${n}@example.test>`);
    files[`cur/${date / 1000}.seed:2,${n < 4 ? '' : 'S'}`] = `${headers.join('\n')}\n\n${body}\n`;
  }
  return files;
}

const SEED = `
insert into users (user_id, username, mail_host, language) values (1, '${USER}', '127.0.0.1', 'en_US');
insert into identities (user_id, standard, name, email) values (1, 1, 'Nora Quinn', '${USER}'),
  (1, 0, 'Quinn Books Orders', 'orders@example.test'), (1, 0, 'Quinn Books Events', 'events@example.test');
insert into contactgroups (user_id, name) values (1, 'Book club'), (1, 'Book club 2024'), (1, 'Suppliers');
${Object.values(PEOPLE)
  .map(
    ([first, last, email]) => `insert into contacts (user_id, name, firstname, surname, email, words, vcard) values
  (1, '${first} ${last}', '${first}', '${last}', '${email}', lower(' ${first} ${last} ${email}'),
  'BEGIN:VCARD\nVERSION:3.0\nN:${last};${first};;;\nFN:${first} ${last}\nEMAIL;TYPE=INTERNET;TYPE=WORK:${email}\nEND:VCARD');`,
  )
  .join('\n')}
insert into contactgroupmembers (contactgroup_id, contact_id) values (1, 3), (2, 3), (2, 7);
`;

const APP = 'root/usr/share/roundcube';

async function install({ home, sh }) {
  await sh(`rm -rf debs root; mkdir debs; cd debs; set -f; apt-get download -qq ${PACKAGES.join(' ')} 2>&1; set +f
    for deb in *.deb; do dpkg -x "$deb" ../root; done; cd ..; rm -r debs
    sed -i "s#'/var/lib/roundcube/'#dirname(__DIR__, 2) . '/'#" ${APP}/program/include/iniset.php
    find ${APP}/plugins -lname '/etc/*' -delete
    ln -s ../../../etc/roundcube ${APP}/config
    mkdir seed/{dovecot,outbox,tmp}
    cp -L root/usr/lib/dovecot/{imap,libdovecot.so.0,libdovecot-storage.so.0} root/usr/lib/*/libunwind*.so.8 seed/dovecot
    for folder in '' ${FOLDERS.map((name) => `'.${name}'`).join(' ')}; do mkdir -p seed/mail/"$folder"/{cur,new,tmp}; done`);
  await writeFiles(home, {
    'root/etc/roundcube/config.inc.php': CONFIG,
    [`${APP}/plugins/outbox/outbox.php`]: OUTBOX,
    'imap.mjs': IMAP,
    'seed.sql': SEED,
  });
  await writeFiles(path.join(home, 'seed/mail'), mailFiles());
  await sh(`cat ${APP}/SQL/sqlite.initial.sql seed.sql |
    python3 -c 'import sqlite3, sys; sqlite3.connect("seed/roundcube.db").executescript(sys.stdin.read())'`);
}

const command = ({ home, port }) => `[ "$(id -u)" != 0 ] || chown -R 65534:65534 mail
  '${process.execPath}' '${home}/imap.mjs' & until [ -s imap.port ]; do sleep 0.1; done
  modules=$(echo '${home}'/root/usr/lib/php/2*)
  MAIL_STATE="$PWD" PHP_CLI_SERVER_WORKERS=4 php -d opcache.enable_cli=1 -d include_path='.:${home}/root/usr/share/php' \\
    -d extension="$modules/intl.so" -d extension="$modules/pdo_sqlite.so" -S 127.0.0.1:${port} -t '${home}/${APP}'`;

// Prints each stored or sent message as a line. Reading a message is not counted as a change.
const MESSAGES = `import email, email.policy, email.utils, glob, os
read = lambda file: email.message_from_binary_file(open(file, 'rb'), policy=email.policy.default)
for file in glob.glob('mail/.*/'): print('folder', file[6:-1], sep='|')
for file in glob.glob('mail/???/*.*') + glob.glob('mail/.*/???/*.*'):
    flags = file.partition(':2,')[2].replace('S', '')
    print(os.path.dirname(os.path.dirname(file))[6:] or 'Inbox', read(file)['subject'], *flags, sep='|')
for message in map(read, glob.glob('outbox/*')):
    who = [','.join(sorted(to for _, to in email.utils.getaddresses(message.get_all(key, [])))) for key in ('from', 'to', 'cc', 'bcc')]
    lines = message.get_body(('plain',)).get_content().splitlines()
    own = ' '.join(line.strip() for line in lines if line.strip() and line[0] != '>' and not line.endswith('wrote:'))
    files = [part.get_filename() for part in message.iter_attachments()]
    print('out', *who, message['subject'], message.get('x-priority', ''), own, *files, sep='|')`;

const RECORDS = `select 'identity', name, email, organization, "reply-to", bcc, standard,
    replace(replace(trim(coalesce(signature, ''), char(10, 13)), char(13), ''), char(10), ' / ') from identities where not del
  union all select 'member', g.name, c.name, '', '', '', '', '' from contactgroupmembers
    join contactgroups g using (contactgroup_id) join contacts c using (contact_id) where not c.del and not g.del
  union all select 'contact', replace(replace(vcard, char(13), ''), char(10), ' '), '', '', '', '', '', '' from contacts where not del`;

const snapshot = async (site) =>
  [
    ...(await site.sh(`python3 <<'PY'\n${MESSAGES}\nPY`)).split('\n'),
    ...(await sqliteRows('roundcube.db')(site, RECORDS)),
  ].map((line) => line.replace(/BEGIN:VCARD VERSION:3.0 | END:VCARD|\|+$/g, ''));

async function started(site) {
  site.latest = await snapshot(site);
}

const changed = changesIn(snapshot);
const moved = (subject, folder) => [`-Inbox|${subject}`, `+${folder}|${subject}`];

const env = { MAIL_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', USER, 'Login'), {
  url: '/',
  secrets: { password: { env: 'MAIL_PASSWORD' } },
});

const shown = (root, text) => root.getByText(text, { exact: true }).filter({ visible: true });
const pane = (page) => page.frameLocator('#layout-content iframe:visible');
const says = (page, text) => page.getByText(text).first().waitFor();

async function follow(page, ...texts) {
  for (const text of texts) {
    await shown(page, text).last().click();
    await page.waitForFunction(() => document.readyState === 'complete' && !window.rcmail.busy);
  }
}

async function signIn(page) {
  await page.getByPlaceholder('Username').fill(USER);
  await page.getByPlaceholder('Password').fill(PASSWORD);
  await button(page, 'Login').click();
  await says(page, 'Lunch on Thursday?');
}

async function search(page, text, found) {
  await page.getByPlaceholder('Search...').fill(text);
  await page.keyboard.press('Enter');
  await says(page, found);
}

const SIGNATURE = 'Quinn Books, order desk\n14 Mill Lane, Leeds';

const cases = [
  {
    id: 'roundcube/send-with-attachment',
    about: 'Writes to two contacts from another identity, with an attachment and a high priority',
    env,
    files: { 'programme.txt': '18:00 Doors\n18:30 Reading\n' },
    task: task(
      [
        { click: 'Compose' },
        { fill: 'From', value: 'Quinn Books Events <events@example.test>' },
        { fill: 'To', value: ['ann.lee@example.test', 'priya@example.test'] },
        { fill: 'Subject', value: 'Poetry evening' },
        { fill: 'Message body', value: 'The programme is attached. Please check the times.' },
        { upload: 'Attach a file', file: 'programme.txt' },
        { fill: 'Priority', value: 'High' },
        { click: 'Send' },
      ],
      { expect: { text: 'Message sent successfully' } },
    ),
    check: changed([
      '+Sent|Poetry evening',
      '+out|events@example.test|ann.lee@example.test,priya@example.test|||Poetry evening|2 (High)|The programme is attached. Please check the times.|programme.txt',
    ]),
    async solve(page, { folder }) {
      await signIn(page);
      await follow(page, 'Compose');
      await page.selectOption('#_from', { label: 'Quinn Books Events <events@example.test>' });
      await page.locator('#compose_to input').pressSequentially('ann.lee@example.test,priya@example.test,');
      await page.getByLabel('Subject').fill('Poetry evening');
      await page.locator('#composebody').fill('The programme is attached. Please check the times.');
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), shown(page, 'Attach a file').click()]);
      await chooser.setFiles(path.join(folder, 'programme.txt'));
      // The name is listed as the upload begins, and Send refuses until it has ended. Only then is it a link.
      await page.getByRole('link', { name: /^programme\.txt/ }).waitFor();
      await page.getByLabel('Priority').selectOption({ label: 'High' });
      await shown(page, 'Send').click();
      await says(page, 'Message sent successfully');
    },
  },
  {
    id: 'roundcube/reply-to-all',
    about: 'Opens a message beside its look-alike, and answers everyone on it',
    env,
    task: task(
      [
        { click: 'Venue for the spring fair' },
        { click: 'Reply all' },
        { fill: 'Message body', value: 'The Corn Hall, please. It has more room.' },
        { click: 'Send' },
      ],
      { expect: { text: 'Message sent successfully' } },
    ),
    check: changed([
      '-Inbox|Venue for the spring fair',
      '+Inbox|Venue for the spring fair|R',
      '+Sent|Re: Venue for the spring fair',
      `+out|${USER}|maria.lopez@example.test|tom.berg@example.test||Re: Venue for the spring fair||The Corn Hall, please. It has more room.`,
    ]),
    async solve(page) {
      await signIn(page);
      await follow(page, 'Venue for the spring fair');
      await says(pane(page), 'Corn Hall');
      await follow(page, 'Reply all');
      await page.locator('#composebody').fill('The Corn Hall, please. It has more room.');
      await shown(page, 'Send').click();
      await says(page, 'Message sent successfully');
    },
  },
  {
    id: 'roundcube/file-invoices',
    about: "Searches for one supplier's mail, selects it all, and moves it to a folder from a nested menu",
    env,
    task: task(
      [
        { fill: 'Search...', value: 'Northern Paper' },
        { press: 'Enter' },
        { click: 'Select' },
        { click: 'All' },
        { click: 'More' },
        { click: 'Move to...' },
        { click: 'Invoices' },
      ],
      { expect: { text: 'moved successfully' } },
    ),
    check: changed(
      ['Invoice 2041', 'Reminder: Invoice 2041', 'Invoice 2057'].flatMap((subject) => moved(subject, 'Invoices')),
    ),
    async solve(page) {
      await signIn(page);
      await search(page, 'Northern Paper', '3 messages found');
      await follow(page, 'Select', 'All', 'More', 'Move to...', 'Invoices');
      await says(page, 'moved successfully');
    },
  },
  {
    id: 'roundcube/new-contact',
    about: 'Adds a contact to a group, in a framed form with tabs and a date',
    env,
    task: task(
      [
        { click: 'Contacts' },
        { click: 'Book club' },
        { click: 'Create' },
        { fill: 'First Name', value: 'Ines' },
        { fill: 'Last Name', value: 'Duarte' },
        { fill: 'Email', value: 'ines@example.test' },
        { fill: 'Home', in: 'Phone', value: 'Mobile' },
        { fill: 'Phone', value: '07700 900412' },
        { fill: 'City', value: 'York' },
        { click: 'Personal' },
        { fill: 'Birthday', value: '1988-11-07' },
        { click: 'Save' },
      ],
      { expect: { text: 'Ines Duarte' } },
    ),
    check: changed([
      '+member|Book club|Ines Duarte',
      '+contact|N:Duarte;Ines;;; FN:Ines Duarte EMAIL;TYPE=home:ines@example.test TEL;TYPE=cell:07700 900412 ADR;TYPE=home:;;;York;;; BDAY;VALUE=date:1988-11-07',
    ]),
    async solve(page) {
      await signIn(page);
      await follow(page, 'Contacts', 'Book club', 'Create');
      const form = pane(page);
      const values = {
        'First Name': 'Ines',
        'Last Name': 'Duarte',
        Email: 'ines@example.test',
        Phone: '07700 900412',
        City: 'York',
      };
      for (const [name, value] of Object.entries(values)) await form.getByRole('textbox', { name }).fill(value);
      await form.getByRole('combobox', { name: 'Phone Type' }).selectOption({ label: 'Mobile' });
      await shown(form, 'Personal').click();
      await form.getByRole('textbox', { name: 'Birthday' }).fill('1988-11-07');
      await page.keyboard.press('Tab');
      await shown(form, 'Save').click();
      await says(page, 'Ines Duarte');
    },
  },
  {
    id: 'roundcube/signature',
    about: 'Gives one of three identities an organization, a reply address and a signature',
    env,
    task: task(
      [
        { click: 'Settings' },
        { click: 'Identities' },
        { click: 'Quinn Books Orders <orders@example.test>' },
        { fill: 'Organization', value: 'Quinn Books Ltd' },
        { fill: 'Reply-To', value: 'desk@example.test' },
        { fill: 'Signature', value: SIGNATURE },
        { click: 'Save' },
      ],
      { expect: { text: 'Successfully saved' } },
    ),
    check: changed([
      '-identity|Quinn Books Orders|orders@example.test||||0',
      `+identity|Quinn Books Orders|orders@example.test|Quinn Books Ltd|desk@example.test||0|${SIGNATURE.replace('\n', ' / ')}`,
    ]),
    async solve(page) {
      await signIn(page);
      await follow(page, 'Settings', 'Identities', 'Quinn Books Orders <orders@example.test>');
      const form = pane(page);
      await form.getByLabel('Organization').fill('Quinn Books Ltd');
      await form.getByLabel('Reply-To').fill('desk@example.test');
      await form.getByRole('textbox', { name: 'Signature' }).fill(SIGNATURE);
      await shown(form, 'Save').click();
      await says(page, 'Successfully saved');
    },
  },
  {
    id: 'roundcube/new-folder',
    about: 'Makes a subfolder, then finds an old message and drags it there',
    env,
    task: task(
      [
        { click: 'Settings' },
        { click: 'Folders' },
        { click: 'Create' },
        { fill: 'Folder name', value: 'Premises' },
        { fill: 'Parent folder', value: 'Projects' },
        { click: 'Save' },
        { click: 'Mail' },
        { fill: 'Search...', value: 'lease' },
        { press: 'Enter' },
        { drag: 'Lease renewal: signed copy', to: 'Premises' },
      ],
      { expect: { text: 'moved successfully' } },
    ),
    check: changed(['+folder|Projects.Premises', ...moved('Lease renewal: signed copy', 'Projects.Premises')]),
    async solve(page) {
      await signIn(page);
      await follow(page, 'Settings', 'Folders', 'Create');
      await pane(page).getByLabel('Folder name').fill('Premises');
      await pane(page).getByLabel('Parent folder').selectOption('Projects');
      await shown(pane(page), 'Save').click();
      await says(page, 'Premises');
      await follow(page, 'Mail');
      await says(page, 'Lunch on Thursday?');
      await search(page, 'lease', '3 messages found');
      await shown(page, 'Lease renewal: signed copy').dragTo(shown(page, 'Premises'), { steps: 10 });
      await says(page, 'moved successfully');
    },
  },
];

export default { name: 'roundcube', needs: ['wordpress', 'python'], install, command, started, cases };
