// Rich-text and code editors from npm. Each page sends the editor's own document.
import { app, finish, saved } from '../apps.mjs';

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
    id: 'library/codemirror-json',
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
    id: 'library/tiptap-input-rules',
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
    id: 'library/lexical-reply',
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
];
