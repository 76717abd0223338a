//! The timers that a page starts as it handles an input: a debounce, or a write that it has put off.

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::browser::Happening;
use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::session;

/// A page that is too busy to answer gets its input unobserved.
const LIMIT_MS: u32 = 500;

/// Runs in the page, and gives a function that puts everything back and says how long each timer has left. A timer
/// counts if it is started in the task of an input event. The idle timers that every input restarts run for longer.
const WATCH: &str = "(() => {
  const due = new Map(), undo = [], later = setTimeout.bind(window), events = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change', 'submit'];
  let handling = 0;
  const begin = () => { handling++; later(() => handling--); };
  const watch = (view) => {
    try {
      const { setTimeout: start, clearTimeout: clear } = view;
      const own = {
        setTimeout(run, ms) { const id = start.apply(view, arguments); if (handling && ms <= 60000) due.set(id, Date.now() + +ms); return id; },
        clearTimeout(id) { due.delete(id); return clear.apply(view, arguments); },
      };
      Object.assign(view, own);
      for (const name of events) view.addEventListener(name, begin, true);
      undo.push(() => {
        if (view.setTimeout === own.setTimeout) view.setTimeout = start;
        if (view.clearTimeout === own.clearTimeout) view.clearTimeout = clear;
        for (const name of events) view.removeEventListener(name, begin, true);
      });
      for (let index = 0; index < view.length && undo.length < 8; index++) watch(view[index]);
    } catch {}
  };
  const end = () => {
    for (const restore of undo.splice(0)) try { restore(); } catch {}
    return [...new Set([...due.values()].map((at) => Math.round(at - Date.now())))].filter((ms) => ms > 0).slice(-20);
  };
  watch(window);
  return end;
})()";

pub struct TimerHook {
    tab: i32,
    end: Value,
}

/// The call is made at once.
pub fn watch(tab: i32) -> impl Future<Output = Option<TimerHook>> {
    let call = json!({ "expression": WATCH, "objectGroup": "timers", "silent": true });
    let reply = Target::tab(tab).send_within("Runtime.evaluate", call, LIMIT_MS);
    async move { Some(TimerHook { tab, end: reply.await.ok()?["result"].get("objectId")?.clone() }) }
}

/// Nothing waits for the answer, which a navigation holds up.
impl Drop for TimerHook {
    fn drop(&mut self) {
        let call = json!({ "objectId": self.end, "functionDeclaration": "function () { return this(); }", "returnByValue": true, "silent": true });
        let reply = Target::tab(self.tab).send("Runtime.callFunctionOn", call);
        drop(Target::tab(self.tab).send("Runtime.releaseObjectGroup", json!({ "objectGroup": "timers" })));
        spawn_local(async move {
            let delays: Vec<u32> =
                serde_json::from_value(reply.await.unwrap_or_default()["result"]["value"].clone()).unwrap_or_default();
            if !delays.is_empty() {
                session::note(Happening::Timers(delays));
            }
        });
    }
}
