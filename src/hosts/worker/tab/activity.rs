//! The watch on a page's own scripts, which is `extension/activity.ts`.

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use crate::browser::Happening;
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::{chrome, session};

/// In the document that is there, and in each that comes while the debugger is attached.
pub fn watch(target: &Target) {
    let script = json!({ "source": chrome::activity_script(), "runImmediately": true });
    drop(target.send("Page.addScriptToEvaluateOnNewDocument", script));
}

/// When dropped, it notes the timers that the page has started as it handled an input: a debounce, or a write that it
/// has put off.
pub struct TimerCheck(pub i32);

/// Nothing waits for the answer, which a navigation holds up.
impl Drop for TimerCheck {
    fn drop(&mut self) {
        let call = json!({ "expression": "globalThis[Symbol.for('surefoot.timers')]()", "returnByValue": true, "silent": true });
        let reply = Target::tab(self.0).send("Runtime.evaluate", call);
        spawn_local(async move {
            let delays: Vec<u32> =
                serde_json::from_value(reply.await.unwrap_or_default()["result"]["value"].clone()).unwrap_or_default();
            if !delays.is_empty() {
                session::note(Happening::Timers(delays));
            }
        });
    }
}
