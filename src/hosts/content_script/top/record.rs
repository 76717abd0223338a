//! Listens while a person does a task, and passes the recorder's notes to the worker.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::worker::send_message;
use crate::hosts::content_script::frame::{dom, registry, snapshot};
use crate::hosts::content_script::to_js;
use crate::learn::{Ending, Note, Recorder, UserEvent};
use crate::page::{Observation, Point};
use crate::protocol::page::Recorded;

const EVENTS: [&str; 7] = ["pointerdown", "keydown", "focusin", "beforeinput", "change", "blur", "pagehide"];

thread_local! {
    static RECORDER: RefCell<Recorder> = RefCell::default();
    static LISTENER: Closure<dyn Fn(Event)> = Closure::new(|event| hear(&event));
}

pub fn start() {
    RECORDER.take();
    listen(true);
}

pub fn stop() -> Ending {
    listen(false);
    RECORDER.with_borrow_mut(|recorder| recorder.end(&look()))
}

fn listen(is_on: bool) {
    LISTENER.with(|listener| {
        let (window, listener) = (dom::window(), listener.as_ref().unchecked_ref());
        for name in EVENTS {
            let _ = match is_on {
                true => window.add_event_listener_with_callback_and_bool(name, listener, true),
                false => window.remove_event_listener_with_callback_and_bool(name, listener, true),
            };
        }
    });
}

fn look() -> Observation {
    Observation::new(snapshot::take(0, &[], true), Vec::new())
}

fn hear(event: &Event) {
    if !event.is_trusted() {
        return;
    }
    let notes = RECORDER.with_borrow_mut(|recorder| notes_of(event, recorder)).unwrap_or_default();
    if notes.is_empty() {
        return;
    }
    // Sent at once: the click may be this document's last.
    let message = to_js(&Recorded { notes });
    wasm_bindgen_futures::spawn_local(async move {
        // A page that comes back from the back/forward cache may have missed the recording's end.
        if send_message(&message).await.is_ok_and(|is_wanted| is_wanted != true) {
            listen(false);
        }
    });
}

fn notes_of(event: &Event, recorder: &mut Recorder) -> Option<Vec<Note>> {
    let number = |name| dom::get(event, name).as_f64().unwrap_or_default() as f32;
    let key = dom::get(event, "key");
    // The event's own target stops at a closed shadow root.
    let (kind, target) = match &*event.type_() {
        "pointerdown" if number("button") == 0.0 => {
            (UserEvent::Point, registry::element_at(Point { x: number("clientX"), y: number("clientY") })?)
        }
        "keydown" if key == "Enter" && dom::get(event, "isComposing") != true => (UserEvent::Enter, dom::focused()?),
        "keydown" if key == " " => (UserEvent::Space, dom::focused()?),
        "focusin" => (UserEvent::Focus, dom::focused()?),
        // Enter raises one even where it types nothing.
        "beforeinput" if dom::get(event, "inputType") != "insertLineBreak" => (UserEvent::Type, dom::focused()?),
        "change" => (UserEvent::Change, event.target()?.dyn_into().ok()?),
        "blur" if dom::focused()?.local_name() == "iframe" => {
            return Some(vec![Note::Omission("What was done inside a frame was left out.".into())]);
        }
        "pagehide" => return recorder.settle(&look()).map(|note| vec![note]),
        _ => return None,
    };
    let id = registry::id_of(&target);
    let is_more_typing = matches!(kind, UserEvent::Type | UserEvent::Space) && recorder.is_typing_in(id);
    (!is_more_typing).then(|| recorder.see(&look(), kind, id))
}
