// The entry point of the top frame's script and of the other frames'. Each is bundled twice: content.js and frame.js
// run the wasm, and the -wasm2js.js files its translation into JavaScript.

interface Core {
  on_message(message: unknown): Promise<unknown>;
}

// Unlike `import`, this instantiates the wasm only when it is called, where a failure can be caught.
declare function require(module: '#content-wasm'): Core;

// The extension's scripts in one frame share these globals, which the page cannot see.
const world = globalThis as { surefootListens?: Record<string, true>; surefootModule?: WebAssembly.Module };

/** Which of the two this is. A frame that has been recorded has both. */
declare const SCRIPT: 'content' | 'frame';
/** The file of its wasm, if it does not carry that. A large script takes far longer to inject than a file to stream. */
declare const WASM_FILE: string | null;

async function listen(): Promise<void> {
  if (WASM_FILE && !world.surefootListens?.[SCRIPT]) {
    world.surefootModule = await WebAssembly.compileStreaming(fetch(chrome.runtime.getURL(WASM_FILE)));
  }
  if (world.surefootListens?.[SCRIPT]) return;
  const core = require('#content-wasm');
  world.surefootListens = { ...world.surefootListens, [SCRIPT]: true };
  chrome.runtime.onMessage.addListener((message, _sender, respond) => {
    if ((message.top !== undefined) !== (SCRIPT === 'content')) return false;
    const answer = async () => core.on_message(message.top ?? message);
    answer().then(respond, (error) => respond({ Err: String(error) }));
    return true;
  });
}

// The page's Content-Security-Policy may forbid wasm, or the process have no room for another instance. The worker then
// finds nobody listening and injects the translation. The bundle ends with this promise, so that the injection awaits it.
Object.assign(world, { surefootReady: listen().catch(() => {}) });

export {};
