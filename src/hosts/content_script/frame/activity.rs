//! Asks `extension/activity.ts`, in the page's own world, how long the page's scripts have nothing to do.

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::dom;

/// 0 where nobody answers.
pub fn idle_ms() -> u32 {
    thread_local! {
        static ANSWER: Cell<f64> = const { Cell::new(0.0) };
        static LISTENER: Closure<dyn Fn(Event)> =
            Closure::new(|event: Event| ANSWER.set(dom::get(&event, "detail").as_f64().unwrap_or_default()));
    }
    let listen = |is_on| LISTENER.with(|it| dom::capture(&["surefoot-idle"], it.as_ref().unchecked_ref(), is_on));
    listen(true);
    let _ = Event::new("surefoot-ask-idle").and_then(|question| dom::window().dispatch_event(&question));
    listen(false);
    ANSWER.take() as u32
}
