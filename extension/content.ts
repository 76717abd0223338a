// The entry point of the top frame's script and of the other frames'. Each is bundled twice: content.js and frame.js
// carry the wasm, and the -wasm2js.js files its translation into JavaScript.

interface Core {
  on_message(message: unknown): Promise<unknown>;
}

// Unlike `import`, this instantiates the wasm only when it is called, where a failure can be caught.
declare function require(module: '#content-wasm'): Core;

// The extension's scripts in one frame share these globals, which the page cannot see.
const world = globalThis as { surefootListens?: true };

function load(): Core | undefined {
  try {
    return require('#content-wasm');
  } catch (error) {
    // The page's Content-Security-Policy forbids wasm, or the process has no room for another instance. The worker
    // finds nobody listening and injects the translation.
    if (error instanceof WebAssembly.CompileError || error instanceof RangeError) return undefined;
    throw error;
  }
}

const core = world.surefootListens ? undefined : load();
if (core) {
  world.surefootListens = true;
  chrome.runtime.onMessage.addListener((message, _sender, respond) => {
    const answer = async () => core.on_message(message);
    answer().then(respond, (error) => respond({ Err: String(error) }));
    return true;
  });
}

export {};
