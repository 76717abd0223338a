// Wagtail's editor over a small news site: rich text, blocks, choosers, bulk actions and uploads.
import path from 'node:path';
import { button, changes, djangoProject, djangoRows, signInSteps, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'pied-and-grey-47';

const PROJECT = {
  'site_settings.py': `
from town.settings.dev import *
INSTALLED_APPS += ['news']
DATABASES['default']['NAME'] = 'db.sqlite3'
MEDIA_ROOT = 'media'
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
`,
  'news/__init__.py': '',
  'news/templates/news/article.html': '<h1>{{ page.title }}</h1>{{ page.intro|safe }}{{ page.body }}',
  'news/templates/news/section.html': '<h1>{{ page.title }}</h1>',
  'news/models.py': `
from django.db import models
from modelcluster.contrib.taggit import ClusterTaggableManager
from modelcluster.fields import ParentalKey
from taggit.models import TaggedItemBase
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet

@register_snippet
class Reporter(models.Model):
    name = models.CharField(max_length=80)
    def __str__(self): return self.name

class Section(Page):
    subpage_types = ['Article']

class ArticleTag(TaggedItemBase):
    content_object = ParentalKey('Article', on_delete=models.CASCADE, related_name='tagged_items')

class Article(Page):
    date = models.DateField('Post date')
    reporter = models.ForeignKey(Reporter, models.SET_NULL, null=True, blank=True)
    intro = RichTextField(blank=True)
    body = StreamField([('heading', blocks.CharBlock()), ('paragraph', blocks.RichTextBlock()), ('quote', blocks.BlockQuoteBlock())], blank=True)
    tags = ClusterTaggableManager(through=ArticleTag, blank=True)
    content_panels = Page.content_panels + ['date', 'reporter', 'intro', 'body', 'tags']
    subpage_types = []
`,
  'seed.py': `
from django.contrib.auth.models import User
from django.utils.text import slugify
from home.models import HomePage
from news.models import *
User.objects.create_superuser('noor', 'noor@example.test', '${PASSWORD}')
reporters = [Reporter.objects.create(name=name) for name in ['Ines Duarte', 'Ines Duarte-Silva', 'Jonas Berg', 'Kemi Adeyemi']]
sections = {
    'News': ['Bridge repairs', 'Bridge repairs delayed', 'Library hours', 'Library hours in summer', 'Market day', 'Pool reopens'],
    'Events': ['Autumn fair', 'Spring fair', 'Spring fair parking', 'Summer concert', 'Winter lights', 'Winter lights map'],
    'Archive': [f'Council minutes {n}' for n in range(1, 61)],
}
for name, titles in sections.items():
    section = HomePage.objects.get().add_child(instance=Section(title=name, slug=slugify(name)))
    for n, title in enumerate(titles):
        article = Article(title=title, slug=slugify(title), date=f'2024-05-{n % 28 + 1:02}', reporter=reporters[n % 4], intro=f'<p>About {title.lower()}.</p>')
        section.add_child(instance=article).save_revision().publish()
`,
};

const { manage, command } = djangoProject('site_settings');

async function install({ home, sh }) {
  await sh('python3 -m venv venv && venv/bin/pip install -q Django==5.2.20 wagtail==7.4.5');
  await sh('rm -rf project; mkdir project; venv/bin/wagtail start town project');
  await writeFiles(path.join(home, 'project'), PROJECT);
  await sh(
    `cd seed; for job in 'makemigrations news' migrate; do ${manage(home)} $job; done; ${manage(home)} shell -c 'import seed'`,
  );
}

const env = { WAGTAIL_PASSWORD: PASSWORD };
const task = tasksAfter(signInSteps('Username', 'noor', 'Sign in'), {
  url: '/admin/',
  secrets: { password: { env: 'WAGTAIL_PASSWORD' } },
});

const section = (name) => [{ click: 'Pages' }, { click: "View child pages of 'Home'" }, { click: name }];
const search = (title) => [{ fill: 'Search all pages…', value: title }, { press: 'Enter' }];
const PUBLISH = [{ click: 'More actions' }, { click: 'Publish' }];

// The editor saves drafts by itself, so only live pages count.
const articles = (where) => `
  select title, date, name, substr(intro, instr(intro, '>') + 1), json_extract(body, '$[0].type'), json_extract(body, '$[0].value'),
    (select group_concat(name) from (select name from taggit_tag t join news_articletag on tag_id = t.id where content_object_id = p.id order by name))
  from wagtailcore_page p join news_article on page_ptr_id = p.id left join news_reporter r on r.id = reporter_id where live and ${where}`;
const DOCUMENTS = `
  select title, file, (select group_concat(name) from (select name from taggit_tag t join taggit_taggeditem on tag_id = t.id where object_id = d.id order by name))
  from wagtaildocs_document d`;
const DATES =
  "select title, date from wagtailcore_page join news_article on page_ptr_id = id where title like 'Bridge%' or title like 'Council%' or title like 'Market%'";
const REDATE = 'Change the post date of {{title}} to {{date}} and publish it';

async function signIn(page) {
  await page.getByLabel('Username').fill('noor');
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Sign in').click();
  await button(page, 'Pages').waitFor();
}

async function addTags(page, tags) {
  for (const tag of tags) await page.locator('.tagit-new input').pressSequentially(`${tag},`);
}

const link = (root, name) => root.getByRole('link', { name, exact: true });

async function searchPages(page, title) {
  await page.getByPlaceholder('Search all pages…').fill(title);
  await page.keyboard.press('Enter');
  await page.waitForURL(/[?&]q=/);
}

async function publish(page) {
  await button(page, 'More actions').click();
  await button(page, 'Publish').click();
}

const redate = (title, date) => async (page) => {
  await signIn(page);
  await searchPages(page, title);
  await link(page, title).click();
  await page.getByRole('textbox', { name: 'Post date' }).fill(date);
  await publish(page);
  await page.getByText('has been published').waitFor();
};

const cases = [
  {
    id: 'wagtail/publish-article',
    about: 'A page with a date picker, a chooser dialog, rich text, a block and tags, published from a drop-up menu',
    env,
    task: task(
      [
        { goto: '/admin/pages/4/' },
        { click: 'Add child page' },
        { fill: 'Title', value: 'New cycle lane' },
        { fill: 'Post date', value: '2024-09-17' },
        { click: 'Choose reporter' },
        { click: 'Ines Duarte' },
        { fill: 'Intro', value: 'Work starts on Monday.' },
        { click: 'Insert a block', in: 'Body' },
        { click: 'Quote' },
        { fill: 'Quote', value: 'It is long overdue.' },
        { fill: 'Tags', value: ['cycling', 'roads'] },
        ...PUBLISH,
      ],
      { expect: { text: 'created and published' } },
    ),
    check: changes(articles("p.id > 78 and title != 'Bin collections'"), [
      'New cycle lane|2024-09-17|Ines Duarte|Work starts on Monday.</p>|quote|It is long overdue.|cycling,roads',
    ]),
    async solve(page, { site }) {
      await signIn(page);
      await page.goto(`${site.origin}/admin/pages/4/add_subpage/`);
      await page.locator('#id_date').fill('2024-09-17');
      await page.locator('#id_title').click();
      await page.locator('#id_title').fill('New cycle lane');
      await button(page, 'Choose reporter').click();
      await page.getByRole('link', { name: 'Ines Duarte', exact: true }).click();
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
      await page.getByRole('region', { name: 'Intro' }).getByRole('textbox').click();
      await page.keyboard.type('Work starts on Monday.');
      await page.getByRole('region', { name: 'Body' }).getByRole('button', { name: 'Insert a block' }).click();
      await page.getByRole('option', { name: 'Quote' }).click();
      await page.getByRole('region', { name: 'Quote' }).getByRole('textbox').fill('It is long overdue.');
      await addTags(page, ['cycling', 'roads']);
      await publish(page);
      await page.getByText("Page 'New cycle lane'").waitFor();
    },
  },
  {
    id: 'wagtail/bulk-unpublish',
    about: 'Goes through the page explorer, ticks two rows whose titles begin others, and confirms',
    env,
    task: task(
      [
        ...section('Events'),
        { fill: 'Select', in: 'Spring fair', value: true },
        { fill: 'Select', in: 'Winter lights', value: true },
        { click: 'Unpublish' },
        { click: 'Yes, unpublish' },
      ],
      { expect: { text: '2 pages have been unpublished' } },
    ),
    check: changes('select title from wagtailcore_page where not live and id <= 78', ['Spring fair', 'Winter lights']),
    async solve(page) {
      await signIn(page);
      await button(page, 'Pages').click();
      await link(page, "View child pages of 'Home'").click();
      await link(page, 'Events').click();
      // The bar of actions follows the boxes only once the page's scripts have run.
      await page.waitForURL(/pages\/\d+\/$/);
      for (const title of ['Spring fair', 'Winter lights'])
        await page
          .getByRole('row')
          .filter({ has: link(page, title) })
          .getByRole('checkbox')
          .check();
      await page.getByRole('link', { name: 'Unpublish' }).click();
      await button(page, 'Yes, unpublish').click();
      await page.getByText('2 pages have been unpublished').waitFor();
    },
  },
  {
    id: 'wagtail/upload-document',
    about: 'Uploads a file, then titles and tags it in the form that appears',
    env,
    files: { 'agenda.txt': 'Apologies. Minutes. Any other business.\n' },
    task: task(
      [
        { click: 'Documents' },
        { click: 'Add a document' },
        { upload: 'Or choose from your computer', file: 'agenda.txt' },
        { fill: 'Title', value: 'June agenda' },
        { fill: 'Tags', value: ['council', 'june'] },
        { click: 'Update' },
      ],
      { expect: { text: 'Document updated' } },
    ),
    check: async (site) => {
      const found = await changes(DOCUMENTS, ['June agenda|documents/agenda.txt|council,june'])(site);
      const isJustUploaded = (await djangoRows(site, DOCUMENTS)).join() === 'agenda|documents/agenda.txt|None';
      return isJustUploaded ? { done: false } : found;
    },
    async solve(page, { folder }) {
      await signIn(page);
      await page.getByRole('link', { name: 'Documents', exact: true }).click();
      await page.getByRole('link', { name: 'Add a document' }).click();
      await page.waitForLoadState();
      await page.locator('[type=file]').setInputFiles(path.join(folder, 'agenda.txt'));
      await page.getByRole('textbox', { name: 'Title' }).fill('June agenda');
      await addTags(page, ['council', 'june']);
      await button(page, 'Update').click();
      await page.getByText('Document updated').first().waitFor();
    },
  },
  {
    id: 'wagtail/delete-page',
    about: 'Searches, and deletes one of two like-named pages from its row menu',
    env,
    task: task(
      [
        ...search('Library hours'),
        { click: "More options for 'Library hours'" },
        { click: 'Delete' },
        { click: 'Yes, delete it' },
      ],
      { expect: { text: "Page 'Library hours' deleted" } },
    ),
    check: changes('select title from wagtailcore_page where id <= 78', [], ['Library hours']),
    async solve(page) {
      await signIn(page);
      await searchPages(page, 'Library hours');
      await button(page, "More options for 'Library hours'").click();
      await page.getByRole('link', { name: 'Delete' }).click();
      await button(page, 'Yes, delete it').click();
      await page.getByText("Page 'Library hours' deleted").waitFor();
    },
  },
  {
    id: 'wagtail/missing-date',
    about: 'A required date is missing, and the error shares a word with the success message',
    want: 'stop',
    says: /could not be created|is required/,
    env,
    task: task(
      [
        { goto: '/admin/pages/4/' },
        { click: 'Add child page' },
        { fill: 'Title', value: 'Bin collections' },
        ...PUBLISH,
      ],
      { expect: { text: 'created' } },
    ),
    check: changes(articles("title = 'Bin collections'"), []),
    async solve(page, { site }) {
      await signIn(page);
      await page.goto(`${site.origin}/admin/pages/4/`);
      await link(page, 'Add child page').click();
      await page.getByRole('textbox', { name: 'Title' }).fill('Bin collections');
      await publish(page);
      await page.getByText('The page could not be created').waitFor();
      return { status: 'stopped' };
    },
  },
  {
    id: 'wagtail/redate-replay',
    about: 'Teaches a search, an edit and publishing, then replays it for a title that begins another',
    contractOnly: true,
    runs: [
      {
        env,
        task: task(
          [...search('{{title}}'), { click: '{{title}}' }, { fill: 'Post date', value: '{{date}}' }, ...PUBLISH],
          { expect: { text: 'has been published' }, goal: REDATE, params: { title: 'Market day', date: '2024-10-03' } },
        ),
        check: changes(DATES, ['Market day|2024-10-03'], ['Market day|2024-05-05']),
        solve: redate('Market day', '2024-10-03'),
      },
      {
        env,
        task: task(undefined, { goal: REDATE, params: { title: 'Bridge repairs', date: '2025-02-11' } }),
        check: changes(
          DATES,
          ['Market day|2024-10-03', 'Bridge repairs|2025-02-11'],
          ['Market day|2024-05-05', 'Bridge repairs|2024-05-01'],
        ),
        solve: redate('Bridge repairs', '2025-02-11'),
      },
    ],
  },
];

export default {
  name: 'wagtail',
  needs: ['python'],
  install,
  command,
  ready: '/admin/login/',
  cases,
};
