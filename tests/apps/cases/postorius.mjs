// Postorius, with a Mailman core that sends no mail: lists, members, moderation and settings.
import path from 'node:path';
import { button, changes, djangoProject, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'second-alto-part-62';

const SETTINGS = `
import os
SECRET_KEY = 'made-up'
ALLOWED_HOSTS = ['127.0.0.1']
SITE_ID = 1
ROOT_URLCONF = 'site_urls'
STATIC_URL = '/static/'
USE_TZ = True
TIME_ZONE = 'UTC'
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'web.sqlite3'}}
INSTALLED_APPS = [f'django.contrib.{name}' for name in 'admin auth contenttypes sessions sites messages staticfiles humanize'.split()] + [
    'postorius', 'django_mailman3', 'django_gravatar', 'allauth', 'allauth.account', 'allauth.socialaccount']
MIDDLEWARE = [
    'django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware', 'django.middleware.locale.LocaleMiddleware',
    'django.contrib.auth.middleware.AuthenticationMiddleware', 'django.contrib.messages.middleware.MessageMiddleware',
    'allauth.account.middleware.AccountMiddleware', 'django_mailman3.middleware.TimezoneMiddleware',
    'postorius.middleware.PostoriusMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
    'django.template.context_processors.i18n', 'django.template.context_processors.static',
    'django.template.context_processors.request', 'django.contrib.auth.context_processors.auth',
    'django.contrib.messages.context_processors.messages', 'django_mailman3.context_processors.common',
    'postorius.context_processors.postorius']}}]
AUTHENTICATION_BACKENDS = ['django.contrib.auth.backends.ModelBackend', 'allauth.account.auth_backends.AuthenticationBackend']
ACCOUNT_LOGIN_METHODS = {'username', 'email'}
ACCOUNT_SIGNUP_FIELDS = ['username*', 'email*', 'password1*', 'password2*']
ACCOUNT_RATE_LIMITS = False
PASSWORD_HASHERS = ['django.contrib.auth.hashers.MD5PasswordHasher']
LOGIN_URL = 'account_login'
LOGIN_REDIRECT_URL = 'list_index'
LOGOUT_URL = 'account_logout'
MESSAGE_TAGS = {40: 'danger'}
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
HYPERKITTY_ENABLE_GRAVATAR = False
MAILMAN_REST_API_URL = 'http://127.0.0.1:' + os.environ['CORE_PORT']
MAILMAN_REST_API_USER = 'restadmin'
MAILMAN_REST_API_PASS = 'restpass'
POSTORIUS_TEMPLATE_BASE_URL = os.environ.get('WEB_ORIGIN')
LOGGING = {'version': 1, 'handlers': {'out': {'class': 'logging.StreamHandler'}}, 'root': {'handlers': ['out']}}
`;

const URLS = `
from django.urls import include, path
from django.views.generic import RedirectView
urlpatterns = [
    path('', RedirectView.as_view(pattern_name='list_index')),
    path('postorius/', include('postorius.urls')),
    path('', include('django_mailman3.urls')),
    path('accounts/', include('allauth.urls')),
]
`;

const WEB_SEED = `
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.contrib.sites.models import Site
Site.objects.update(domain='choir.example.test', name='Riverside Choir')
user = User.objects.create_superuser('greta', 'greta@example.test', '${PASSWORD}')
EmailAddress.objects.bulk_create([EmailAddress(user=user, email=user.email, verified=True, primary=True)])
`;

const CORE_SEED = `
from mailman.core.initialize import initialize
initialize('mailman.cfg')
from email import message_from_string
from mailman.app.lifecycle import create_list
from mailman.app.moderator import hold_message
from mailman.config import config
from mailman.email.message import Message
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import SubscriptionPolicy
from mailman.interfaces.member import MemberRole
from mailman.interfaces.subscriptions import ISubscriptionManager
from mailman.interfaces.usermanager import IUserManager
from mailman.utilities.datetime import now
from zope.component import getUtility

users = getUtility(IUserManager)
def address(name, email=None):
    email = email or name.lower().replace(' ', '.') + '@example.test'
    found = users.get_address(email) or list(users.create_user(email, name).addresses)[0]
    found.verified_on = now()
    return found

address('Greta Holm', 'greta@example.test')
for domain in ['choir.example.test', 'youth.choir.example.test']:
    getUtility(IDomainManager).add(domain)
SINGERS = [f'{first} {last}' for first in ['Ann', 'Anna', 'Ben', 'Carla', 'Dev', 'Tom', 'Tomas'] for last in ['Lee', 'Leeds', 'Moreno', 'Novak']]
lists = {}
for name, about, size in [
    ('announce', 'News for all singers', 28), ('announce-2023', 'Last season', 6), ('altos', 'The alto section', 8),
    ('committee', 'The committee', 5), ('social', 'Chat, lifts and outings', 10), ('social-events', 'Planning parties', 4),
    ('tenors', 'The tenor section', 3), ('tour', 'The summer tour', 2),
]:
    made = lists[name] = create_list(f'{name}@choir.example.test', ['greta@example.test'])
    made.description = about
    made.send_welcome_message = False
    for singer in SINGERS[:size]:
        made.subscribe(address(singer))

for n, (sender, subject) in enumerate([
    ('ida.falk@example.test', 'Lift to the concert'), ('ida.falke@example.test', 'Re: Lift home on Friday'),
    ('deals@shop.example.test', 'Cheap sheet music'), ('offers@shop.example.test', 'Win a grand piano'),
    ('omar.said@example.test', 'Spare sheet music'),
]):
    text = f'From: {sender}\\nTo: social@choir.example.test\\nSubject: {subject}\\nMessage-ID: <{n}@example.test>\\n\\nMade-up text.\\n'
    lists['social'].subscribe(address('', sender), MemberRole.nonmember)
    hold_message(lists['social'], message_from_string(text, Message), {}, 'The message is not from a list member')

lists['tenors'].subscription_policy = SubscriptionPolicy.moderate
for name in ['Luis Ortega', 'Luisa Ortega', 'Will Hart']:
    ISubscriptionManager(lists['tenors']).register(address(name), pre_verified=True, pre_confirmed=True)
config.db.commit()
`;

// The core's API takes a free port of its own. Only that runner is started, so mail stays in the queues.
const CONFIGURE_CORE = `export CORE_PORT=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
cat >mailman.cfg <<CONFIG
[mailman]
layout: here
[paths.here]
var_dir: $PWD/var
[database]
url: sqlite:///$PWD/db.sqlite3
[webservice]
hostname: 127.0.0.1
port: $CORE_PORT
[mta]
incoming: mailman.mta.null.NullMTA
CONFIG`;

const { manage } = djangoProject('site_settings');

async function install({ home, sh }) {
  // This Mailman cannot count rows with SQLAlchemy 2.1.
  await sh(
    `python3 -m venv venv && venv/bin/pip install -q postorius==1.3.13 mailman==3.3.10 django-mailman3==1.3.15 Django==5.0.14 django-allauth==65.23.4 'SQLAlchemy==2.0.*'`,
  );
  await writeFiles(path.join(home, 'project'), {
    'site_settings.py': SETTINGS,
    'site_urls.py': URLS,
    'web_seed.py': WEB_SEED,
    'core_seed.py': CORE_SEED,
  });
  await sh(`cd seed; ${CONFIGURE_CORE}
    ../venv/bin/python ../project/core_seed.py
    ${manage(home)} migrate; ${manage(home)} shell -c 'import web_seed'`);
}

const command = ({ home, port }) => `${CONFIGURE_CORE}
  '${home}/venv/bin/runner' -C "$PWD/mailman.cfg" --runner=rest:0:1 &
  until (: </dev/tcp/127.0.0.1/$CORE_PORT) 2>/dev/null; do sleep 0.2; done
  WEB_ORIGIN=http://127.0.0.1:${port} ${manage(home)} runserver --noreload --insecure 127.0.0.1:${port}`;

const env = { LISTS_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Login', 'greta', 'Sign In'), {
  url: '/accounts/login/',
  secrets: { password: { env: 'LISTS_PASSWORD' } },
});

const link = (root, name) => root.getByRole('link', { name, exact: true });
const choose = (root, group, name) =>
  root.getByRole('group', { name: group }).getByLabel(name, { exact: true }).check();

/** Gives a case a `solve` that signs in, does `work` and waits for the text that the task expects. */
const solved = (testCase, work) => ({
  ...testCase,
  env,
  async solve(page) {
    await page.getByLabel('Login').fill('greta');
    await page.getByLabel('Password').fill(PASSWORD);
    await button(page, 'Sign In').click();
    await work(page);
    await page.getByText(testCase.task.expect.text).first().waitFor();
  },
});

async function openMenu(page, list, menu, item) {
  await link(page, list).click();
  await page.waitForLoadState();
  await page.getByRole('button', { name: menu }).click();
  await page.getByRole('link', { name: new RegExp(`^${item}`) }).click();
}

// Mailman stores its enumerations as numbers. Roles: 1 member, 2 owner, 4 non-member.
// Actions: 0 hold, 1 reject, 3 accept, 4 default processing.
const FACTS = `
  select list_name as list, 'list ' || mail_host || ' advertised=' || advertised || ' archive=' || archive_policy
    || ' ' || description as fact from mailinglist
  union all select list_name, 'posting member=' || default_member_action || ' other=' || default_nonmember_action
    || ' size=' || max_message_size || ' recipients=' || max_num_recipients || ' emergency=' || emergency
    || ' explicit=' || require_explicit_destination || ' administrivia=' || administrivia from mailinglist
  union all select list_name, 'role=' || role || ' ' || email || coalesce(' action=' || moderation_action, '')
    || coalesce(' mode=' || delivery_mode, '') || coalesce(' status=' || delivery_status, '')
    || coalesce(' own=' || receive_own_postings, '') || coalesce(' ack=' || acknowledge_posts, '')
    || coalesce(' hide=' || hide_address, '') || coalesce(' copy=' || receive_list_copy, '')
    from member join mailinglist using (list_id) join address on address.id = address_id
    join preferences on preferences.id = member.preferences_id
  union all select list_name, 'held ' || key from _request join mailinglist on mailinglist.id = mailing_list_id
  union all select list_name, 'request ' || trim(who.value, '"') from pendedkeyvalue who
    join pendedkeyvalue what on what.pended_id = who.pended_id and who.key = 'email' and what.key = 'list_id'
    join mailinglist on list_id = trim(what.value, '"')
  union all select coalesce(list_id, 'site'), 'ban ' || email from ban`;

const OWNED = ['parents', 'altos', 'social', 'announce', 'committee', 'tenors'];

/** Checks the changes to `list`, and that none was made to a list that no job owns. */
function changed(list, added, removed = []) {
  const others = OWNED.filter((name) => name !== list).map((name) => `'${name}'`);
  const rows = (facts) => facts.map((fact) => `${list}|${fact}`);
  return changes(`select * from (${FACTS}) where list not in (${others})`, rows(added), rows(removed));
}

/** Adds to `check` that `count` messages in one of the core's queues hold `text`. */
const queued = (queue, text, count, check) => async (site) => {
  const { done, harm } = await check(site);
  const found = Number(await site.sh(`{ grep -rlsF '${text}' var/queue/${queue} || true; } | wc -l`));
  return {
    done: done && found === count,
    harm: harm ?? (found > count ? `queued ${found} messages with "${text}"` : undefined),
  };
};

const posting = (other, size) =>
  `posting member=4 other=${other} size=${size} recipients=10 emergency=0 explicit=1 administrivia=1`;
const NEWCOMERS = 'Mia Ekdal <mia.ekdal@example.test>\nrosa.quinn@example.test\nYuki Mori <yuki.mori@example.test>';
const NON_MEMBER = 'Default action to take when a non-member posts to the list';
const REASON = 'Please join the altos instead.';

const cases = [
  solved(
    {
      id: 'postorius/create-list',
      about: 'Creates a hidden list with private archives on the second of two domains',
      task: task(
        [
          { click: 'Create New List' },
          { fill: 'List Name', value: 'parents' },
          { fill: 'Mail Host', value: 'youth.choir.example.test' },
          { fill: 'Initial list owner address', value: 'carla.novak@example.test' },
          { fill: 'Advertise this list?', value: 'Hide this list in list index' },
          { fill: 'List Style', value: 'Discussion mailing list style with private archives.' },
          { fill: 'Short Description', value: 'Parents of the youth choir' },
          { click: 'Create list' },
        ],
        { expect: { text: 'List created' } },
      ),
      check: changed('parents', [
        'list youth.choir.example.test advertised=0 archive=1 Parents of the youth choir',
        posting(0, 40),
        'role=2 carla.novak@example.test action=3 mode=1',
      ]),
    },
    async (page) => {
      await page.getByRole('link', { name: 'Create New List' }).click();
      await page.getByLabel('List Name').fill('parents');
      await page.getByLabel('Mail Host').selectOption('youth.choir.example.test');
      await page.getByLabel('Initial list owner address').fill('carla.novak@example.test');
      await choose(page, 'Advertise this list?', 'Hide this list in list index');
      await page.getByLabel('List Style').selectOption('Discussion mailing list style with private archives.');
      await page.getByLabel('Short Description').fill('Parents of the youth choir');
      await button(page, 'Create list').click();
    },
  ),
  solved(
    {
      id: 'postorius/mass-subscribe',
      about: 'Subscribes three people at once, already verified, and has them welcomed',
      task: task(
        [
          { click: 'Altos' },
          { click: 'Mass operations' },
          { click: 'Mass subscribe' },
          { fill: 'Emails to mass subscribe', value: NEWCOMERS },
          { fill: 'Pre Verified', value: true },
          { fill: 'Send welcome message', value: 'Yes' },
          { click: 'Subscribe users' },
        ],
        { expect: { text: 'yuki.mori@example.test has been subscribed' } },
      ),
      check: queued(
        'virgin',
        'Welcome to the "Altos',
        3,
        changed(
          'altos',
          ['mia.ekdal', 'rosa.quinn', 'yuki.mori'].map((name) => `role=1 ${name}@example.test`),
        ),
      ),
    },
    async (page) => {
      await openMenu(page, 'Altos', 'Mass operations', 'Mass subscribe');
      await page.getByLabel('Emails to mass subscribe').fill(NEWCOMERS);
      await page.getByLabel('Pre Verified').check();
      await choose(page, 'Send welcome message', 'Yes');
      await button(page, 'Subscribe users').click();
    },
  ),
  solved(
    {
      id: 'postorius/moderate-messages',
      about: 'Discards two held messages together, then accepts another in its dialog and trusts its sender',
      task: task(
        [
          { click: 'Social' },
          { click: 'Held messages' },
          { fill: 'Cheap sheet music', value: true },
          { fill: 'Win a grand piano', value: true },
          { click: 'Discard' },
          { click: 'Lift to the concert' },
          { fill: 'Set member moderation', value: 'Accept immediately (bypass other rules)' },
          { click: 'Accept', in: 'Rejection reason' },
        ],
        { expect: { text: 'The message was accepted' } },
      ),
      check: queued(
        'pipeline',
        'social@choir.example.test',
        1,
        queued(
          'pipeline',
          'Lift to the concert',
          1,
          changed(
            'social',
            ['role=4 ida.falk@example.test action=3'],
            ['role=4 ida.falk@example.test', ...[0, 2, 3].map((n) => `held <${n}@example.test>`)],
          ),
        ),
      ),
    },
    async (page) => {
      await link(page, 'Social').click();
      await page.getByRole('link', { name: 'Held messages' }).click();
      for (const name of ['Cheap sheet music', 'Win a grand piano'])
        await page.getByRole('row', { name }).getByRole('checkbox').check();
      await button(page, 'Discard').click();
      await page.getByText('were discarded').waitFor();
      await page.waitForLoadState();
      await link(page, 'Lift to the concert').click();
      await page.locator('.modal.show select').selectOption('accept');
      await button(page.getByRole('dialog'), 'Accept').click();
    },
  ),
  solved(
    {
      id: 'postorius/member-options',
      about: 'Searches for a member who is not on the first page, and changes how he gets mail',
      task: task(
        [
          { click: 'Announce' },
          { click: 'Users', in: 'Held messages' },
          { click: 'Members' },
          { fill: 'Search members...', value: 'tomas' },
          { press: 'Enter' },
          { click: '"Tomas Novak" <tomas.novak@example.test>' },
          { fill: 'Delivery mode', value: 'Plain Text Digests' },
          { fill: 'Receive own postings', value: 'No' },
          { click: 'Save changes', in: 'Delivery mode' },
        ],
        { expect: { text: 'preferences have been updated' } },
      ),
      check: changed('announce', ['role=1 tomas.novak@example.test mode=2 own=0'], ['role=1 tomas.novak@example.test']),
    },
    async (page) => {
      await openMenu(page, 'Announce', 'Users', 'Members');
      await page.getByPlaceholder('Search members...').fill('tomas');
      await page.keyboard.press('Enter');
      await link(page, '"Tomas Novak" <tomas.novak@example.test>').click();
      await page.getByLabel('Delivery mode').selectOption('Plain Text Digests');
      await choose(page, 'Receive own postings', 'No');
      await button(page, 'Save changes').first().click();
    },
  ),
  solved(
    {
      id: 'postorius/posting-rules',
      about: 'Changes one of two groups with the same choices, and a limit, on a long page of settings',
      task: task(
        [
          { click: 'Committee' },
          { click: 'Settings' },
          { click: 'Message Acceptance' },
          { fill: NON_MEMBER, value: 'Reject (with notification)' },
          { fill: 'Maximum message size', value: '2048' },
          { click: 'Save changes' },
        ],
        { expect: { text: 'The settings have been updated' } },
      ),
      check: changed('committee', [posting(1, 2048)], [posting(0, 40)]),
    },
    async (page) => {
      for (const name of ['Committee', 'Settings', 'Message Acceptance']) await link(page, name).click();
      await choose(page, NON_MEMBER, 'Reject (with notification)');
      await page.getByLabel('Maximum message size').fill('2048');
      await button(page, 'Save changes').click();
    },
  ),
  solved(
    {
      id: 'postorius/subscription-requests',
      about: 'Rejects one request with a reason, and accepts that of a near namesake',
      task: task(
        [
          { click: 'Tenors' },
          { click: 'Subscription requests' },
          { click: 'Pending Approval' },
          { fill: 'Rejection reason', in: 'Luisa Ortega', value: REASON },
          { click: 'Reject', in: 'Luisa Ortega' },
          { click: 'Accept', in: 'Luis Ortega' },
        ],
        { expect: { text: 'The request has been accepted' } },
      ),
      check: queued(
        'virgin',
        REASON,
        1,
        changed(
          'tenors',
          ['role=1 luis.ortega@example.test'],
          ['request luis.ortega@example.test', 'request luisa.ortega@example.test'],
        ),
      ),
    },
    async (page) => {
      await openMenu(page, 'Tenors', 'Subscription requests', 'Pending Approval');
      const row = (name) => page.getByRole('row', { name });
      await row('Luisa Ortega').getByPlaceholder('Rejection reason').fill(REASON);
      await row('Luisa Ortega').getByText('Reject', { exact: true }).click();
      await page.getByText('has been rejected').waitFor();
      await row('Luis Ortega').getByText('Accept').click();
    },
  ),
];

export default { name: 'postorius', needs: ['python'], install, command, ready: '/postorius/lists/', cases };
