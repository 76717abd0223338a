// A support team's workbench on Gradio, with its default theme and stock components.
import path from 'node:path';
import { button, changes, tasksAfter, writeFiles } from '../kit.mjs';

const PASSWORD = 'warm-Gradient-71';

const APP = `import csv, os, sqlite3, sys
import gradio as gr

def run(sql, *values):
    with sqlite3.connect('db.sqlite3') as db:
        return [list(row) for row in db.execute(sql, values)]

MODELS = ['atlas-small', 'atlas-small-instruct', 'atlas-large', 'atlas-large-instruct', 'borealis-7b', 'borealis-70b']
TOPICS = ['Account', 'Billing', 'Billing dispute', 'Delivery', 'Delivery abroad', 'Product quality', 'Returns']
datasets = lambda: [name for name, in run('select name from datasets order by name')]
runs = lambda: run('select name, model, dataset, epochs, start from runs order by id desc')
messages = lambda word='': run('select id, customer, body, sentiment from messages where body like ?', f'%{word}%')

def queue_run(name, model, dataset, epochs, rate, metrics, precision, start, notify):
    if not (name and model and dataset):
        raise gr.Error('A run needs a name, a base model and a dataset.')
    run('insert into runs values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?)', name, model, dataset, epochs, rate, ','.join(sorted(metrics)), precision, start, notify)
    return f'Queued {name}', runs()

def pick(event: gr.SelectData):
    return event.row_value[0], event.row_value[2]

def label(number, sentiment, topics, urgent, note, word):
    if not (number and sentiment):
        raise gr.Error('Choose a message and its sentiment.')
    run('update messages set sentiment = ?, topics = ?, urgent = ?, note = ? where id = ?', sentiment, ','.join(sorted(topics)), urgent, note, number)
    gr.Info(f'Labels saved for message {number}')
    return messages(word)

def add_dataset(name, file, language, split):
    if not file:
        raise gr.Error('Upload a CSV file first.')
    if name in datasets():
        raise gr.Error(f'A dataset named {name} already exists.')
    with open(file) as text:
        count = len(list(csv.DictReader(text)))
    run('insert into datasets values (?, ?, ?, ?, ?)', name, os.path.basename(file), count, language, split)
    return f'Imported {count} rows into {name}', gr.Dropdown(choices=datasets())

def save_glossary(rows):
    run('delete from glossary')
    for row in rows:
        if any(row): run('insert into glossary values (?, ?, ?)', *row)
    gr.Info('Glossary saved')

def answer(message, history, model, temperature):
    run('insert into questions values (?, ?, ?)', message, model, temperature)
    return 'Refunds reach the customer within five working days.' if 'refund' in message.lower() else 'I have no answer to that yet.'

def vote(data: gr.LikeData):
    run('insert into votes values (?)', data.liked)
    gr.Info('Thanks for your feedback')

def read_prompt(name):
    return run('select body, settings from prompts where name = ?', name)[0]

def save_prompt(name, body, settings):
    run('update prompts set body = ?, settings = ? where name = ?', body, settings, name)
    return f'Saved {name}'

with gr.Blocks(title='Support workbench', analytics_enabled=False) as demo:
    gr.Markdown('# Support workbench')
    with gr.Tab('Label'):
        word = gr.Textbox(label='Search messages', placeholder='Type a word and press Enter')
        with gr.Row():
            with gr.Column(scale=2):
                table = gr.Dataframe(messages, headers=['No.', 'Customer', 'Message', 'Sentiment'], label='Click a message to label it', interactive=False)
            with gr.Column():
                number = gr.State()
                chosen = gr.Textbox(label='Selected message', interactive=False)
                labels = [gr.Radio(['Positive', 'Neutral', 'Negative'], label='Sentiment'), gr.Dropdown(TOPICS, value=[], multiselect=True, label='Topics'),
                          gr.Checkbox(label='Urgent'), gr.Textbox(label='Note', lines=2)]
                gr.Button('Save labels', variant='primary').click(label, [number, *labels, word], table)
        word.submit(messages, word, table)
        table.select(pick, None, [number, chosen])
    with gr.Tab('Train'):
        with gr.Row():
            with gr.Column():
                fields = [gr.Textbox(label='Run name'), gr.Dropdown(MODELS, label='Base model'), gr.Dropdown(datasets(), label='Dataset'),
                          gr.Slider(1, 20, value=3, step=1, label='Epochs'), gr.Number(0.001, step=0.0001, label='Learning rate'),
                          gr.CheckboxGroup(['Accuracy', 'F1', 'Precision', 'Recall'], value=['Accuracy'], label='Metrics')]
                with gr.Accordion('Advanced options', open=False):
                    fields += [gr.Radio(['fp32', 'fp16', 'bf16'], value='fp32', label='Number format'), gr.DateTime(label='Start at', type='string'),
                               gr.Checkbox(label='Email me when it ends')]
                queue = gr.Button('Queue run', variant='primary')
            with gr.Column():
                outputs = [gr.Markdown(), gr.Dataframe(runs, headers=['Name', 'Model', 'Data', 'Passes', 'Start'], label='Runs', interactive=False)]
        queue.click(queue_run, fields, outputs)
    with gr.Tab('Datasets'):
        with gr.Row():
            with gr.Column():
                inputs = [gr.Textbox(label='Dataset name'), gr.File(label='CSV file', file_types=['.csv']),
                          gr.Dropdown(['English (UK)', 'English (US)', 'French', 'German', 'Spanish'], label='Language'),
                          gr.Slider(0, 50, value=10, step=5, label='Test share (%)')]
                add = gr.Button('Import', variant='primary')
            with gr.Column():
                result = gr.Markdown()
        add.click(add_dataset, inputs, [result, fields[2]])
    with gr.Tab('Glossary'):
        terms = gr.Dataframe(lambda: run('select * from glossary'), headers=['English', 'French', 'German'], type='array', label='Terms', interactive=True)
        gr.Button('Save glossary', variant='primary').click(save_glossary, terms)
    with gr.Tab('Prompts'):
        prompt = gr.Dropdown([name for name, in run('select name from prompts')], value=None, label='Prompt')
        parts = [gr.Textbox(label='Instructions', lines=4), gr.Code(language='json', label='Settings', interactive=True)]
        prompt.change(read_prompt, prompt, parts)
        gr.Button('Save prompt', variant='primary').click(save_prompt, [prompt, *parts], gr.Markdown())
    with gr.Tab('Assistant'):
        chatbot = gr.Chatbot(height=300)
        chatbot.like(vote)
        gr.ChatInterface(answer, chatbot=chatbot, analytics_enabled=False, additional_inputs=[
            gr.Dropdown(MODELS, label='Model', render=False), gr.Slider(0, 2, value=1, step=0.1, label='Temperature', render=False)])

demo.launch(server_name='127.0.0.1', server_port=int(sys.argv[1]), auth=('analyst', '${PASSWORD}'), ssr_mode=False)
`;

const SEED = `
create table messages (id integer primary key, customer, body, sentiment default '', topics default '', urgent default 0, note default '');
insert into messages (customer, body) values
  ('Ana Ruiz', 'I was charged twice in March'), ('Ben Cole', 'My parcel never arrived'), ('Ana Reis', 'The kettle works very well'),
  ('Omar Said', 'I was charged twice for one order'), ('Li Wen', 'How do I change my address?'), ('Ben Coles', 'My parcel arrived wet'),
  ('Eva Lund', 'Why was I charged for delivery?'), ('Tom Hart', 'Thanks for the quick refund'), ('Ivy Shaw', 'The lid does not close'),
  ('Raj Mehta', 'Do you ship to Norway?'), ('Zoe King', 'Please close my account'), ('Max Vogel', 'The return label will not print');
create table datasets (name, file, rows, language, split);
insert into datasets values ('tickets-2025', 'tickets.csv', 8200, 'English (UK)', 10), ('tickets-2025-clean', 'clean.csv', 7650, 'English (UK)', 10),
  ('tickets-2026', 'new.csv', 3100, 'English (UK)', 20), ('reviews-de', 'reviews.csv', 940, 'German', 10);
create table runs (id integer primary key, name, model, dataset, epochs, rate, metrics, precision, start, notify);
insert into runs values (1, 'triage-v1', 'atlas-small', 'tickets-2025', 3, 0.001, 'Accuracy', 'fp32', '2026-02-02 08:00:00', 0),
  (2, 'triage-v2', 'atlas-large', 'tickets-2025', 5, 0.001, 'F1', 'fp16', '2026-05-11 20:00:00', 1);
create table glossary (english, french, german);
insert into glossary values ('invoice', 'facture', 'Rechnung'), ('parcel', 'colis', 'Paket'), ('refund', 'remboursement', 'Erstattung'),
  ('return', 'retour', 'Rueckgabe'), ('voucher', 'coupon', 'Gutschein'), ('warranty', 'garantie', 'Garantie');
create table prompts (name, body, settings);
insert into prompts values ('Refund reply', 'Explain the refund.', '{"max_tokens": 200}'),
  ('Refund reply (short)', 'Explain the refund in one line.', '{"max_tokens": 50}'), ('Welcome', 'Greet the customer.', '{}');
create table questions (body, model, temperature);
create table votes (liked);
`;

async function install({ home, sh }) {
  await sh('python3 -m venv venv && venv/bin/pip install --quiet gradio==6.31.0');
  await writeFiles(home, { 'workbench.py': APP, 'seed.sql': SEED });
  await sh(`python3 -c 'import sqlite3; sqlite3.connect("seed/db.sqlite3").executescript(open("seed.sql").read())'`);
}

const env = { WORKBENCH_PASSWORD: PASSWORD };
const SIGN_IN = [
  { fill: 'username', value: 'analyst' },
  { fill: 'password', value: '{{password}}' },
  { click: 'Login' },
];
const task = tasksAfter(SIGN_IN, { url: '/', secrets: { password: { env: 'WORKBENCH_PASSWORD' } } });

const field = (page, name) => page.getByLabel(name).filter({ visible: true }).first();
const cell = (page, name) => page.getByRole('gridcell', { name });
const shown = (page, text) => page.getByText(text).first().waitFor();

async function open(page, name) {
  await page.getByLabel('username').fill('analyst');
  await page.getByLabel('password').fill(PASSWORD);
  await button(page, 'Login').click();
  await cell(page, 'Ana Ruiz').waitFor();
  await page.getByRole('tab', { name }).click();
}

async function choose(page, label, name) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name, exact: true }).click();
}

const SETTINGS = '{\n  "max_tokens": 300,\n  "tone": "warm"\n}';

const cases = [
  {
    id: 'gradio/label-message',
    about: 'Searches a table, picks a row, and labels it.',
    env,
    task: task(
      [
        { fill: 'Search messages', value: 'charged' },
        { press: 'Enter' },
        { click: 'I was charged twice for one order' },
        { fill: 'Sentiment', value: 'Negative' },
        { fill: 'Topics', value: ['Account', 'Billing'] },
        { fill: 'Urgent', value: true },
        { fill: 'Note', value: 'Refund the second payment.' },
        { click: 'Save labels' },
      ],
      { expect: { text: 'Labels saved for message 4' } },
    ),
    check: changes(
      'select id, sentiment, topics, urgent, note from messages',
      ['4|Negative|Account,Billing|1|Refund the second payment.'],
      ['4|||0|'],
    ),
    async solve(page) {
      await open(page, 'Label');
      await field(page, 'Search messages').fill('charged');
      await page.keyboard.press('Enter');
      await cell(page, 'Li Wen').waitFor({ state: 'detached' });
      await cell(page, 'I was charged twice for one order').click();
      await field(page, 'Negative').check();
      for (const topic of ['Account', 'Billing']) await choose(page, 'Topics', topic);
      await field(page, 'Topics').blur();
      await field(page, 'Urgent').check();
      await field(page, 'Note').fill('Refund the second payment.');
      await button(page, 'Save labels').click();
      await shown(page, 'Labels saved for message 4');
    },
  },
  {
    id: 'gradio/queue-run',
    about: 'Sets up a training run, with some of its options folded away.',
    env,
    task: task(
      [
        { click: 'Train' },
        { fill: 'Run name', value: 'triage-v3' },
        { fill: 'Base model', value: 'atlas-large' },
        { fill: 'Dataset', value: 'tickets-2025-clean' },
        { fill: 'Epochs', value: '8' },
        { fill: 'Learning rate', value: '0.0005' },
        { fill: 'Metrics', value: ['F1', 'Recall'] },
        { click: 'Advanced options' },
        { fill: 'Number format', value: 'bf16' },
        { fill: 'Start at', value: '2027-03-15 22:30' },
        { fill: 'Email me when it ends', value: true },
        { click: 'Queue run' },
      ],
      { expect: { text: 'Queued triage-v3' } },
    ),
    check: changes('select * from runs', [
      '3|triage-v3|atlas-large|tickets-2025-clean|8|0.0005|F1,Recall|bf16|2027-03-15 22:30:00|1',
    ]),
    async solve(page) {
      await open(page, 'Train');
      await field(page, 'Run name').fill('triage-v3');
      await choose(page, 'Base model', 'atlas-large');
      await choose(page, 'Dataset', 'tickets-2025-clean');
      await field(page, 'number input for Epochs').fill('8');
      await field(page, 'Learning rate').fill('0.0005');
      for (const metric of ['Accuracy', 'F1', 'Recall']) await field(page, metric).click();
      await page.getByText('Advanced options').click();
      await field(page, 'bf16').check();
      await page.getByPlaceholder('YYYY-MM-DD').fill('2027-03-15 22:30:00');
      await field(page, 'Email me when it ends').check();
      await button(page, 'Queue run').click();
      await shown(page, 'Queued triage-v3');
    },
  },
  {
    id: 'gradio/import-dataset',
    about: 'Uploads a file as a new dataset.',
    env,
    files: { 'reviews.csv': 'text,stars\nArrived early,5\nToo small,2\nDoes the job,4\n' },
    task: task(
      [
        { click: 'Datasets' },
        { fill: 'Dataset name', value: 'reviews-us' },
        { upload: 'CSV file', file: 'reviews.csv' },
        { fill: 'Language', value: 'English (US)' },
        { fill: 'Test share (%)', value: '25' },
        { click: 'Import' },
      ],
      { expect: { text: 'Imported 3 rows into reviews-us' } },
    ),
    check: changes('select * from datasets', ['reviews-us|reviews.csv|3|English (US)|25']),
    async solve(page, { folder }) {
      await open(page, 'Datasets');
      await field(page, 'Dataset name').fill('reviews-us');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByText('Click to Upload').click(),
      ]);
      await chooser.setFiles(path.join(folder, 'reviews.csv'));
      await page.locator('.file-preview').waitFor();
      await choose(page, 'Language', 'English (US)');
      await field(page, 'number input for Test share').fill('25');
      await button(page, 'Import').click();
      await shown(page, 'Imported 3 rows into reviews-us');
    },
  },
  {
    id: 'gradio/edit-glossary',
    about: 'Corrects one cell of an editable table, and saves the table.',
    env,
    task: task(
      [
        { click: 'Glossary' },
        { click: 'coupon', count: 2 },
        { fill: 'French', in: 'voucher', value: 'bon cadeau' },
        { press: 'Enter' },
        { click: 'Save glossary' },
      ],
      { expect: { text: 'Glossary saved' } },
    ),
    check: changes('select * from glossary', ['voucher|bon cadeau|Gutschein'], ['voucher|coupon|Gutschein']),
    async solve(page) {
      await open(page, 'Glossary');
      await cell(page, 'coupon').dblclick();
      await page.getByRole('grid').getByRole('textbox').fill('bon cadeau');
      await page.keyboard.press('Enter');
      await button(page, 'Save glossary').click();
      await shown(page, 'Glossary saved');
    },
  },
  {
    id: 'gradio/edit-prompt',
    about: 'Loads a stored prompt, and rewrites its text and its JSON settings.',
    env,
    task: task(
      [
        { click: 'Prompts' },
        { fill: 'Prompt', value: 'Refund reply' },
        { fill: 'Instructions', value: 'Apologise, then say when the money will arrive.' },
        { fill: 'Settings', value: SETTINGS },
        { click: 'Save prompt' },
      ],
      { expect: { text: 'Saved Refund reply' } },
    ),
    // The editor indents by itself, so the settings are compared as JSON.
    check: changes(
      'select name, body, iif(json_valid(settings), json(settings), settings) from prompts',
      ['Refund reply|Apologise, then say when the money will arrive.|{"max_tokens":300,"tone":"warm"}'],
      ['Refund reply|Explain the refund.|{"max_tokens":200}'],
    ),
    async solve(page) {
      await open(page, 'Prompts');
      await choose(page, 'Prompt', 'Refund reply');
      await shown(page, 'max_tokens');
      await field(page, 'Instructions').fill('Apologise, then say when the money will arrive.');
      await page.locator('.cm-content').fill(SETTINGS);
      await button(page, 'Save prompt').click();
      await shown(page, 'Saved Refund reply');
    },
  },
  {
    id: 'gradio/ask-and-rate',
    about: 'Chooses a model, asks it a question in the chat, and rates the answer.',
    env,
    task: task(
      [
        { click: 'Assistant' },
        { click: 'Additional inputs' },
        { fill: 'Model', value: 'borealis-7b' },
        { fill: 'Temperature', value: '0.3' },
        { fill: 'Type a message...', value: 'How long does a refund take?' },
        { press: 'Enter' },
        { click: 'Like' },
      ],
      { expect: { text: 'Thanks for your feedback' } },
    ),
    check: changes("select * from questions union all select 'vote', liked, '' from votes", [
      'How long does a refund take?|borealis-7b|0.3',
      'vote|1|',
    ]),
    async solve(page) {
      await open(page, 'Assistant');
      await page.getByText('Additional inputs').click();
      await choose(page, 'Model', 'borealis-7b');
      await field(page, 'number input for Temperature').fill('0.3');
      await page.getByPlaceholder('Type a message...').fill('How long does a refund take?');
      await page.keyboard.press('Enter');
      await button(page, 'Like').click();
      await shown(page, 'Thanks for your feedback');
    },
  },
];

export default {
  name: 'gradio',
  needs: ['python'],
  install,
  command: ({ home, port }) =>
    `GRADIO_ANALYTICS_ENABLED=False HF_HUB_OFFLINE=1 GRADIO_TEMP_DIR="$PWD/uploads" '${home}/venv/bin/python' '${home}/workbench.py' ${port}`,
  cases,
};
