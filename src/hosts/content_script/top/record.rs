//! Listens while a person does a task, and passes the recorder's notes to the worker. Each frame of the site has its own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event};

use super::worker;
use crate::hosts::content_script::frame::{dom, mutations, registry, snapshot};
use crate::hosts::content_script::to_js;
use crate::learn::{Answer, Ending, Note, Recorder, UserEvent};
use crate::page::{Observation, Point};
use crate::protocol::page::Recorded;
use crate::task::{Chord, Key};

/// These two pass between this script and `extension/dialogs.ts`, which is in the page's own world.
const TOLD: &str = "surefoot-told";
const STOPPED: &str = "surefoot-stopped";
const EVENTS: [&str; 14] = [
    "pointerover",
    "pointerdown",
    "pointerup",
    "drop",
    "click",
    "dblclick",
    "keydown",
    "focusin",
    "beforeinput",
    "change",
    "blur",
    "popstate",
    "pagehide",
    TOLD,
];
/// Between two looks at a page that changes by itself. No toast is gone so soon.
const WATCH_MS: u32 = 150;
/// Looks that no press asks for take at most one part in so many of the time.
const LEISURE: f64 = 5.0;

thread_local! {
    static RECORDER: RefCell<Recorder> = RefCell::default();
    static LISTENER: Closure<dyn Fn(Event)> = Closure::new(|event| hear(&event));
    /// Odd while it listens.
    static ROUND: Cell<u32> = const { Cell::new(0) };
    static RESTED_AT: Cell<f64> = const { Cell::new(0.0) };
    /// Something has happened that may have changed the page with no mutation.
    static IS_DUE: Cell<bool> = const { Cell::new(false) };
}

/// With `is_first`, this is the page on which the recording begins, and so nothing on it is news.
pub fn start(is_first: bool) {
    listen(false);
    RECORDER.take();
    listen(true);
    let stale = RECORDER.with_borrow_mut(|recorder| if is_first { recorder.begin(&look(true)) } else { Vec::new() });
    send(stale);
    IS_DUE.set(true);
    spawn_local(watch(ROUND.get()));
}

pub fn stop() -> Ending {
    stop_listening();
    RECORDER.with_borrow_mut(|recorder| recorder.end(&look(true), Date::now() as u64))
}

fn stop_listening() {
    listen(false);
    let _ = Event::new(STOPPED).map(|event| dom::window().dispatch_event(&event));
}

fn listen(is_on: bool) {
    ROUND.set(ROUND.get() + u32::from(is_on != (ROUND.get() % 2 == 1)));
    LISTENER.with(|listener| dom::capture(&EVENTS, listener.as_ref().unchecked_ref(), is_on));
}

async fn watch(round: u32) {
    while ROUND.get() == round {
        if Date::now() >= RESTED_AT.get() && (IS_DUE.take() || mutations::has_changed()) {
            send(at_leisure(|| RECORDER.with_borrow_mut(|it| it.watch(&look(false), Date::now() as u64))));
        }
        dom::sleep(WATCH_MS).await;
    }
}

fn at_leisure<T>(work: impl FnOnce() -> T) -> T {
    let began = Date::now();
    let outcome = work();
    RESTED_AT.set(began + LEISURE * (Date::now() - began));
    outcome
}

fn look(is_thorough: bool) -> Rc<Observation> {
    Rc::new(Observation::new(snapshot::take(0, &[], is_thorough), Vec::new()))
}

fn hear(event: &Event) {
    // A page opens its chooser of files by a click of its own.
    if event.is_trusted() || matches!(&*event.type_(), "click" | TOLD) {
        IS_DUE.set(true);
        // A look can itself move the focus, by settling the layout.
        let notes = RECORDER.with(|recorder| notes_of(event, &mut *recorder.try_borrow_mut().ok()?));
        send(notes.unwrap_or_default());
    }
}

/// At once: a click may be this document's last.
fn send(notes: Vec<Note>) {
    if notes.is_empty() {
        return;
    }
    let answer = worker::post(&to_js(&Recorded { notes }));
    spawn_local(async move {
        // A frame, or a page that comes back from the back/forward cache, is not told of the recording's end.
        if answer.await.is_ok_and(|is_wanted| is_wanted != true) {
            stop_listening();
        }
    });
}

fn notes_of(event: &Event, recorder: &mut Recorder) -> Option<Vec<Note>> {
    let (now, flag) = (Date::now() as u64, |name| dom::get(event, name) == true);
    let number = |name| dom::get(event, name).as_f64().unwrap_or_default() as f32;
    let point = Point { x: number("clientX"), y: number("clientY") };
    // The event's own target stops at a closed shadow root.
    let hit = || registry::element_at(point);
    let own = || event.composed_path().get(0).dyn_into::<Element>().ok();
    let is_file = |element: &Element| dom::get(element, "type") == "file";
    let (kind, target) = match &*event.type_() {
        "pointerover" if Date::now() >= RESTED_AT.get() => {
            let id = registry::id_of(hit()?.as_ref());
            return Some(at_leisure(|| recorder.see(&look(false), UserEvent::Hover, id, now)));
        }
        "pointerdown" if number("button") != 1.0 => {
            let held = ["altKey", "ctrlKey", "metaKey", "shiftKey"].into_iter().zip(0..);
            let modifiers = held.map(|(name, bit)| u8::from(flag(name)) << bit).sum();
            (UserEvent::Press(Chord { is_right: number("button") == 2.0, modifiers }), hit()?)
        }
        "pointerup" if number("button") == 0.0 && !has_selection() => (UserEvent::Release(point), hit()?),
        "drop" => match names_of(&dom::get(event, "dataTransfer")) {
            files if files.is_empty() => (UserEvent::Release(point), hit()?),
            files => (UserEvent::Files(files), hit()?),
        },
        "dblclick" => (UserEvent::DoubleClick, hit()?),
        "click" => (UserEvent::Chooser, own().filter(is_file)?),
        "keydown" if !flag("isComposing") && !flag("repeat") => {
            let key = Key::parse(&dom::get(event, "key").as_string()?).filter(|key| key.name != "Tab")?;
            let (alt, control, meta) = (flag("altKey"), flag("ctrlKey"), flag("metaKey"));
            (UserEvent::Key(Key { alt, control, meta, shift: flag("shiftKey"), ..key }), dom::focused()?)
        }
        "focusin" => (UserEvent::Focus, dom::focused()?),
        // Enter raises one even where it types nothing.
        "beforeinput" if dom::get(event, "inputType") != "insertLineBreak" => (UserEvent::Type, dom::focused()?),
        "change" => match own()? {
            input if is_file(&input) => (UserEvent::Files(Some(names_of(&input)).filter(|it| !it.is_empty())?), input),
            field => (UserEvent::Change, field),
        },
        "blur" if own().is_none() => {
            let is_foreign = |it: Element| it.local_name() == "iframe" && dom::get(&it, "contentDocument").is_null();
            let omission = Note::Omission(now, "What was done in a frame from another site was left out.".into());
            let omission = dom::focused().is_some_and(is_foreign).then_some(omission);
            return Some(recorder.settle(&look(true)).into_iter().chain(omission).collect());
        }
        "popstate" if dom::get(&dom::window(), "top") == JsValue::from(dom::window()) => {
            return Some(recorder.travel(&dom::window().location().href().ok()?, now));
        }
        "pagehide" => return Some(recorder.leave(&look(true))),
        TOLD => match serde_json::from_str(&dom::get(event, "detail").as_string()?).ok()? {
            Told::Answer(question, answer) => return Some(recorder.answer(&question, answer)),
            Told::Chooser => (UserEvent::Chooser, dom::document().document_element()?),
            Told::Files(files) => (UserEvent::Files(files), dom::document().document_element()?),
        },
        _ => return None,
    };
    let id = registry::id_of(&target);
    let is_letter = matches!(&kind, UserEvent::Key(key) if key.name != "Enter" && !key.control && !key.meta);
    let is_more_typing = (kind == UserEvent::Type || is_letter) && recorder.is_typing_in(id);
    (!is_more_typing).then(|| recorder.see(&look(true), kind, id, now))
}

/// What only the page's own world can see.
#[derive(serde::Deserialize)]
enum Told {
    Answer(String, Answer),
    /// These two are of a file input that is in no document.
    Chooser,
    Files(Vec<String>),
}

fn names_of(holder: &JsValue) -> Vec<String> {
    let files = Some(dom::get(holder, "files")).filter(JsValue::is_object).map(|files| Array::from(&files));
    files.into_iter().flatten().filter_map(|file| dom::get(&file, "name").as_string()).collect()
}

/// A drag that selects text moves nothing.
fn has_selection() -> bool {
    dom::get(&dom::selection(), "isCollapsed") == false
}
