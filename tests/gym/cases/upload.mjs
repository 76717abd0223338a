// File inputs that a library hides or replaces.
import path from 'node:path';
import { app, pressSave, SAVED, saved } from '../apps.mjs';
import { antd, SAVE_HTML, SAVE_JSX, stepsAndSave } from '../parts/forms.mjs';
import { thenSave } from '../parts/moves.mjs';

export default [
  {
    id: 'upload/filepond-upload',
    about: 'FilePond replaces the labelled input and uploads for two seconds; a form sent sooner has no file id.',
    routes: {
      ...app({
        done: SAVED,
        css: 'body { max-width: 480px }',
        body: `<h1>Application</h1><label for="cv">Your CV</label><input type="file" id="cv">${SAVE_HTML}`,
        source: `import { create } from 'filepond';
          import 'filepond/dist/filepond.css';
          const pond = create($('#cv'), { server: { process: '/api/upload' }, credits: false });
          $('#save').onclick = () => save({ file: pond.getFile()?.serverId });`,
      }),
      '/api/upload': ({ body }) => ({ delay: 2000, body: body.raw.includes('Beekeeper') ? 'f-81' : 'empty' }),
    },
    files: { 'cv.txt': 'Beekeeper since 2019' },
    task: { steps: [{ upload: 'Your CV', file: 'cv.txt' }, { click: 'Save' }], expect: { text: SAVED } },
    effects: [{ path: '/api/upload' }, ...saved({ file: 'f-81' })],
    async solve(page, { folder }) {
      await page.locator('.filepond--browser').setInputFiles(path.join(folder, 'cv.txt'));
      await page.locator('[data-filepond-item-state=processing-complete]').waitFor();
      await pressSave(page);
    },
  },
  {
    id: 'upload/antd-upload',
    about: 'An Ant Design Upload wraps a button in a span that opens the chooser of a hidden input.',
    routes: antd(
      'Button, Upload',
      {},
      `<Upload beforeUpload={() => false} onChange={({ fileList }) => set({ files: fileList.map((file) => file.name) })}>
      <Button>Attach receipt</Button></Upload>${SAVE_JSX}`,
    ),
    files: { 'taxi.txt': 'Taxi, $18' },
    task: stepsAndSave({ upload: 'Attach receipt', file: 'taxi.txt' }),
    effects: saved({ files: ['taxi.txt'] }),
    solve: thenSave(async (page, { folder }) => {
      await page.locator('input').setInputFiles(`${folder}/taxi.txt`);
      await page.getByText('taxi.txt').waitFor();
    }),
  },
];
