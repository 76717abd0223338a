// Rich-text and code editors. Each page sends the editor's own document.
import { app, fillAndSave, finish, modelApp, modelPage, pressSave, reactApp, SAVED, saved } from '../apps.mjs';
import { SAVE_HTML } from '../parts/forms.mjs';
import { retype } from '../parts/moves.mjs';

const LINES = 'Closed on Monday.\nBack at nine on Tuesday.';
const QUERY = 'if (late) {\n  notify("desk");\n}';
const CONFIG = '{\n  "retries": 3,\n  "hosts": ["a", "b"]\n}';
const NOTES = 'Fixed the export.\n1. Restart first.\n- Then sign in.';
const REPLY = 'Thanks, Sam.\nThe part ships on Friday.';

async function replaceAll(editor, text) {
  await editor.click();
  await editor.press('ControlOrMeta+a');
  await editor.evaluate((node, plain) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', plain);
    node.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export default [
  {
    id: 'editor/codemirror-json',
    about: 'CodeMirror closes brackets and indents as one types, and its caption is a label that points at nothing.',
    routes: app({
      body: '<h1>Worker settings</h1><label>Configuration</label><div id="editor"></div><p><button>Apply</button></p>',
      css: '#editor { border: 1px solid #888; max-width: 520px }',
      done: 'Settings applied',
      source: `import { json } from '@codemirror/lang-json';
        import { EditorView, basicSetup } from 'codemirror';
        const doc = JSON.stringify({ retries: 0, debug: true }, null, 4);
        const view = new EditorView({ doc, extensions: [basicSetup, json()], parent: $('#editor') });
        $('button').onclick = () => save({ text: view.state.doc.toString() });`,
    }),
    task: { fields: { Configuration: CONFIG }, submit: 'Apply', expect: { text: 'Settings applied' } },
    effects: saved({ text: CONFIG }),
    async solve(page) {
      await replaceAll(page.getByRole('textbox'), CONFIG);
      await finish(page, 'Apply', 'Settings applied');
    },
  },
  {
    id: 'editor/tiptap-input-rules',
    about: 'Tiptap turns a typed "1. " or "- " into a list and drops those characters; a toolbar follows its caption.',
    routes: app({
      body: `<h1>Version 4.2</h1><p><b>Release notes</b></p><div class="frame"><div role="toolbar">
        <button id="bold">Bold</button> <button id="italic">Italic</button></div><div id="editor"></div></div>
        <p><button id="save">Save notes</button></p>`,
      css: '.frame { border: 1px solid #888; max-width: 520px; padding: 8px } .tiptap { min-height: 120px }',
      done: 'Notes saved',
      source: `import { Editor } from '@tiptap/core';
        import StarterKit from '@tiptap/starter-kit';
        const editor = new Editor({
          element: $('#editor'), extensions: [StarterKit], content: '<p>To do.</p><p>Ask <em>Lena</em> for the list.</p>',
        });
        $('#bold').onclick = () => editor.chain().focus().toggleBold().run();
        $('#italic').onclick = () => editor.chain().focus().toggleItalic().run();
        $('#save').onclick = () => save({ text: editor.getText({ blockSeparator: '\\n' }).trimEnd() });`,
    }),
    task: { fields: { 'Release notes': NOTES }, submit: 'Save notes', expect: { text: 'Notes saved' } },
    effects: saved({ text: NOTES }),
    async solve(page) {
      await replaceAll(page.locator('.tiptap'), NOTES);
      await finish(page, 'Save notes', 'Notes saved');
    },
  },
  {
    id: 'editor/lexical-reply',
    about: 'Lexical undoes edits to its DOM that it did not make, and learns of a selection only after the event.',
    routes: app({
      body: `<h1>Ticket 5120</h1><p id="caption">Reply</p>
        <div id="editor" contenteditable="true" role="textbox" aria-multiline="true" aria-labelledby="caption"></div>
        <p><button>Save draft</button></p>`,
      css: '#editor { border: 1px solid #888; max-width: 520px; min-height: 120px; padding: 0 8px }',
      done: 'Draft saved',
      source: `import { createEmptyHistoryState, registerHistory } from '@lexical/history';
        import { registerRichText } from '@lexical/rich-text';
        import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
        const editor = createEditor({ namespace: 'reply', onError: console.error });
        editor.setRootElement($('#editor'));
        registerRichText(editor);
        registerHistory(editor, createEmptyHistoryState(), 300);
        editor.update(() => $getRoot().append(
          ...['Hello,', 'We are looking into it.'].map((text) => $createParagraphNode().append($createTextNode(text)))));
        const lines = () => $getRoot().getChildren().map((block) => block.getTextContent());
        $('button').onclick = () => save({ text: editor.read(lines).join('\\n').trimEnd() });`,
    }),
    task: { fields: { Reply: REPLY }, submit: 'Save draft', expect: { text: 'Draft saved' } },
    effects: saved({ text: REPLY }),
    async solve(page) {
      await page.getByText('Hello,').click();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.type(REPLY, { delay: 10 });
      await finish(page, 'Save draft', 'Draft saved');
    },
  },
  {
    id: 'editor/ace-editor',
    about: 'Ace takes its keys in a speck of a textarea that never holds the text, and draws line numbers beside it.',
    routes: app({
      done: SAVED,
      body: `<h1>Automation</h1><div>Rule script</div><div id="editor" style="width: 520px; height: 180px"></div>${SAVE_HTML}`,
      source: `import ace from 'ace-builds';
        import 'ace-builds/src-noconflict/mode-javascript';
        const value = '// Runs every hour.\\nskip();';
        const editor = ace.edit('editor', { value, mode: 'ace/mode/javascript', useWorker: false });
        $('#save').onclick = () => save({ text: editor.getValue() });`,
    }),
    task: fillAndSave({ 'Rule script': QUERY }),
    effects: saved({ text: QUERY }),
    async solve(page) {
      await retype(page.locator('.ace_scroller'), '');
      await page.keyboard.insertText(QUERY);
      await pressSave(page);
    },
  },
  {
    id: 'editor/tinymce-frame',
    about: 'TinyMCE hides the labelled textarea and edits the body of a frame, below its menus and toolbar.',
    routes: app({
      done: SAVED,
      body: `<h1>Shop notice</h1><label for="text">Notice</label><textarea id="text"><p>Open as usual.</p></textarea>${SAVE_HTML}`,
      source: `import tinymce from 'tinymce';
        import 'tinymce/icons/default';
        import 'tinymce/themes/silver';
        import 'tinymce/models/dom';
        import 'tinymce/skins/ui/oxide/skin.css';
        tinymce.init({ selector: '#text', skin: false, content_css: false, promotion: false, width: 640, height: 300 });
        const lines = () => tinymce.activeEditor.getContent({ format: 'text' }).trim().split(/\\n+/);
        $('#save').onclick = () => save({ text: lines().join('\\n') });`,
    }),
    task: fillAndSave({ Notice: LINES }),
    effects: saved({ text: LINES }),
    async solve(page) {
      await retype(page.frameLocator('iframe').getByText('Open as usual.'), LINES);
      await pressSave(page);
    },
  },
  {
    id: 'editor/slate-placeholder',
    about: 'An empty Slate editor holds its placeholder as text, which is its only name, and hears only beforeinput.',
    routes: reactApp({
      done: SAVED,
      source: `import { createEditor, Node } from 'slate';
      import { Editable, Slate, withReact } from 'slate-react';
      const editor = withReact(createEditor());
      function App() {
        return <><h1>Team wall</h1><Slate editor={editor} initialValue={[{ children: [{ text: '' }] }]}>
          <Editable placeholder="Write an update" style={{ border: '1px solid #888', minHeight: 90 }} /></Slate>
          <p><button onClick={() => save({ text: editor.children.map(Node.string).join('\\n') })}>Save</button></p></>;
      }`,
    }),
    task: fillAndSave({ 'Write an update': LINES }),
    effects: saved({ text: LINES }),
    async solve(page) {
      await page.getByRole('textbox').click();
      await page.keyboard.type(LINES, { delay: 15 });
      await pressSave(page);
    },
  },
  {
    id: 'editor/trix-clear',
    about: 'Of two Trix editors, custom elements with toolbars of their own, one is to be emptied and one rewritten.',
    routes: app({
      done: SAVED,
      css: 'body { max-width: 760px }',
      body: `<h1>Away message</h1>${['Greeting', 'Signature']
        .map(
          (
            name,
          ) => `<label for="${name}">${name}</label><input type="hidden" id="${name}-html" value="<div>Old <b>words</b></div>">
          <trix-editor id="${name}" input="${name}-html"></trix-editor>`,
        )
        .join('')}${SAVE_HTML}`,
      source: `import 'trix';
        import 'trix/dist/trix.css';
        const text = (id) => $(id).editor.getDocument().toString().trimEnd();
        $('#save').onclick = () => save({ greeting: text('#Greeting'), signature: text('#Signature') });`,
    }),
    task: fillAndSave({ Greeting: LINES, Signature: '' }),
    effects: saved({ greeting: LINES, signature: '' }),
    async solve(page) {
      await retype(page.locator('#Greeting'), LINES);
      await retype(page.locator('#Signature'), '');
      await page.keyboard.press('Backspace', { delay: 100 });
      await pressSave(page);
    },
  },
  {
    id: 'editor/jodit',
    about: 'The label is for a hidden textarea, and a toolbar comes between it and the editor.',
    routes: modelApp({
      body: '<label for="notes">Notes</label><textarea id="notes">Old notes</textarea>',
      source: `import 'jodit/es2021/jodit.min.css'; const editor = require('jodit/es2021/jodit.min.js').Jodit.make('#notes', { sourceEditor: 'area', beautifyHTML: false });
      $('#save').onclick = () => save({ notes: editor.text.trim() });`,
    }),
    task: fillAndSave({ Notes: 'Window seat & <no> nuts' }),
    effects: saved({ notes: 'Window seat & <no> nuts' }),
    async solve(page) {
      await page.locator('.jodit-wysiwyg').fill('Window seat & <no> nuts');
      await pressSave(page);
    },
  },
  {
    id: 'editor/editor-of-blocks',
    about: 'Each paragraph is an editor of its own, and two hold old text.',
    routes: modelApp({
      body: '<p>Notes</p><div id="notes" style="border: 1px solid #888"></div>',
      source: `import Editor from '@editorjs/editorjs';
      const blocks = ['Old notes', 'More of them'].map((text) => ({ type: 'paragraph', data: { text } }));
      const editor = new Editor({ holder: 'notes', minHeight: 40, data: { blocks } });
      $('#save').onclick = async () => save({ notes: (await editor.save()).blocks.map((block) => block.data.text) });`,
    }),
    task: fillAndSave({ Notes: 'Window seat' }),
    effects: saved({ notes: ['Window seat'] }),
    async solve(page) {
      await page.locator('.ce-paragraph').last().fill('');
      await page.locator('.ce-paragraph').first().fill('Window seat');
      await pressSave(page);
    },
  },
  {
    id: 'editor/two-bare-editors',
    about: 'Two editors with no frame and no name stand close together, and filling one must leave the other.',
    routes: modelPage(
      `<p>Title</p><div><div contenteditable>Untitled</div><small>Body</small><div contenteditable>Keep this</div></div>`,
      `oninput = () => { [model.title, model.body] = all('[contenteditable]').map((editor) => editor.innerText.trim()); };`,
    ),
    task: fillAndSave({ Title: 'Alps' }),
    effects: saved({ title: 'Alps', body: 'Keep this' }),
    async solve(page) {
      await page.getByText('Untitled').fill('Alps');
      await pressSave(page);
    },
  },
];
