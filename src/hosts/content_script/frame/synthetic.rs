//! Input made by script: for native pickers, which take no other, and for all input where no debugger can attach.

use std::cell::Cell;

use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    AbortSignal, AddEventListenerOptions, DataTransfer, Element, Event, HtmlDocument, HtmlElement, HtmlFormElement,
    HtmlInputElement, HtmlOptionElement, HtmlSelectElement,
};

use super::{dom, mutations, registry};
use crate::browser::{Assignment, Contact, Typing};
use crate::page::{NodeId, Point};
use crate::protocol::page::{File, Input, ONE_FILE};
use crate::task::{Chord, Key};

/// The longest that a key may take to follow an assignment.
const KEY_MS: u32 = 2000;

thread_local! {
    /// The point that this frame last aimed at, in its own viewport.
    pub static AIMED_AT: Cell<Point> = Cell::default();
}

/// Dispatches an event of the named class, and says whether the page let its default action happen.
fn fire(target: &Element, class: &str, kind: &str, details: &[(&str, JsValue)]) -> bool {
    let init = Object::new();
    let common =
        [("bubbles", (!kind.ends_with("enter")).into()), ("cancelable", true.into()), ("composed", true.into())];
    for (name, value) in common.iter().chain(details) {
        let _ = Reflect::set(&init, &(*name).into(), value);
    }
    let event = Reflect::construct::<fn() -> JsValue>(
        dom::get(&dom::window(), class).unchecked_ref(),
        &Array::of2(&kind.into(), &init),
    );
    event.and_then(|event| target.dispatch_event(event.unchecked_ref::<Event>())).unwrap_or(false)
}

pub fn perform(input: Input) -> Option<Contact> {
    let (at, plain) = (AIMED_AT.get(), Chord::default());
    match input {
        Input::Assign { node, value } => return assign(node, value),
        Input::Move(_) | Input::Pull(_) => {
            _ = mouse(at, &["over", "enter", "move"], matches!(input, Input::Pull(_)), plain)
        }
        Input::Hold(_) => _ = mouse(at, &["down"], true, plain),
        Input::Release(_) => _ = mouse(at, &["up"], false, plain),
        Input::Click { count, chord, .. } => click(at, count, chord)?,
        Input::Press { key, times } => (0..times).try_for_each(|_| press(&key))?,
        Input::Type { text, style: Typing::Paste } => {
            let data = DataTransfer::new().ok()?;
            data.set_data("text/plain", &text.to_string()).ok()?;
            fire(&dom::focused()?, "ClipboardEvent", "paste", &[("clipboardData", data.into())]);
        }
        Input::Type { text, style: Typing::Insert } => edit("insertText", &text.to_string()),
        Input::Type { text, .. } => text.to_string().chars().try_for_each(|letter| press(&Key::typing(letter)))?,
        Input::Choose { .. } | Input::Goto(_) | Input::Back => {
            return Some(Contact::Refused("a file chooser can be answered only with the debugger attached".into()));
        }
    }
    Some(Contact::Unconfirmed)
}

fn mouse_details(at: Point, is_held: bool, chord: Chord) -> Vec<(&'static str, JsValue)> {
    let keys = (0..).zip(["altKey", "ctrlKey", "metaKey", "shiftKey"]);
    let pointer = [
        ("clientX", at.x.into()),
        ("clientY", at.y.into()),
        ("button", (2 * u8::from(chord.is_right)).into()),
        ("buttons", (u8::from(is_held) << u8::from(chord.is_right)).into()),
        ("pointerType", "mouse".into()),
        ("isPrimary", true.into()),
    ];
    keys.map(|(bit, name)| (name, (chord.modifiers >> bit & 1 == 1).into())).chain(pointer).collect()
}

fn mouse(at: Point, kinds: &[&str], is_held: bool, chord: Chord) -> bool {
    let Some(target) = registry::element_at(at) else { return false };
    let details = mouse_details(at, is_held, chord);
    let mut has_default = false;
    for kind in kinds {
        fire(&target, "PointerEvent", &format!("pointer{kind}"), &details);
        has_default = fire(&target, "MouseEvent", &format!("mouse{kind}"), &details);
    }
    has_default
}

fn click(at: Point, count: u8, chord: Chord) -> Option<()> {
    let target = registry::element_at(at)?;
    for number in 1..=count {
        if mouse(at, &["down"], true, chord) {
            let focusable = "a[href], button, input, select, textarea, [tabindex], [contenteditable]";
            focus(target.closest(focusable).ok().flatten());
        }
        mouse(at, &["up"], false, chord);
        let details = [&mouse_details(at, false, chord)[..], &[("detail", number.into())]].concat();
        fire(&target, "PointerEvent", if chord.is_right { "contextmenu" } else { "click" }, &details);
        if number == 2 {
            fire(&target, "MouseEvent", "dblclick", &details);
        }
    }
    Some(())
}

fn press(key: &Key) -> Option<()> {
    let target = dom::focused()?;
    let (code, key_code) = key.codes();
    let modifiers = [("ctrlKey", key.control), ("altKey", key.alt), ("metaKey", key.meta), ("shiftKey", key.shift)];
    let names = [("key", key.name.as_str().into()), ("code", code.into()), ("keyCode", key_code.into())];
    let details: Vec<_> = modifiers.map(|(name, is_down)| (name, is_down.into())).into_iter().chain(names).collect();
    // Script's key events have no default action, so the usual ones are done here.
    if fire(&target, "KeyboardEvent", "keydown", &details) {
        match (key.name.as_str(), key.text()) {
            ("a", None) => edit("selectAll", ""),
            ("Backspace", _) => edit("delete", ""),
            ("Enter" | " ", _) if target.matches("button, a[href], summary") == Ok(true) => {
                target.unchecked_ref::<HtmlElement>().click()
            }
            ("Enter", Some(_)) if target.local_name() == "input" => {
                drop(dom::get(&target, "form").dyn_into::<HtmlFormElement>().map(|form| form.request_submit()))
            }
            ("Escape", _) => drop(target.closest("dialog:modal").ok().flatten().map(|dialog| {
                Reflect::apply::<fn() -> JsValue>(
                    dom::get(&dialog, "requestClose").unchecked_ref(),
                    &dialog,
                    &Array::new(),
                )
            })),
            (_, Some(text)) => edit("insertText", text),
            _ => {}
        }
    }
    fire(&target, "KeyboardEvent", "keyup", &details);
    Some(())
}

fn edit(command: &str, value: &str) {
    let _ = dom::document().unchecked_into::<HtmlDocument>().exec_command_with_show_ui_and_value(command, false, value);
}

/// Moves the focus to the element; if it will not take it, away from where it is.
pub fn focus(element: Option<Element>) {
    let before = dom::focused();
    if let Some(element) = &element {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
    if let Some(before) =
        before.filter(|before| Some(before) != element.as_ref() && Some(before) == dom::focused().as_ref())
    {
        let _ = before.unchecked_ref::<HtmlElement>().blur();
    }
}

fn assign(node: NodeId, value: Assignment) -> Option<Contact> {
    let element = registry::resolve_element(node)?;
    // A select that is out of the tab order belongs to a pop-up, which would close if its field lost the focus.
    if element.get_attribute("tabindex").as_deref() != Some("-1") {
        focus(Some(element.clone()));
    }
    match value {
        // In this isolated world the setter is the browser's own, not a framework's, so the change is noticed.
        Assignment::Value(text) => dom::properties(&element).set_value(&text.to_string()),
        Assignment::Beside(text) => return place_beside(element.unchecked_ref(), &text.to_string()),
        Assignment::Options(indices) => {
            let select: &HtmlSelectElement = element.unchecked_ref();
            select.set_selected_index(-1);
            for index in indices {
                select.item(index as u32)?.unchecked_into::<HtmlOptionElement>().set_selected(true);
            }
        }
        Assignment::Files(_) => return None,
    }
    Some(announce(&element))
}

/// A page that waits for the pointer to let go hears that as the next key comes up.
fn place_beside(range: &HtmlInputElement, value: &str) -> Option<Contact> {
    let step = |name| Reflect::apply::<fn() -> JsValue>(dom::get(range, name).unchecked_ref(), range, &Array::new());
    range.set_value(value);
    let exact = range.value();
    if step("stepDown").is_ok() && range.value() == exact {
        let _ = step("stepUp");
    }
    let options = AddEventListenerOptions::new();
    options.set_capture(true);
    options.set_once(true);
    options.set_signal(&AbortSignal::timeout_with_u32(KEY_MS));
    mutations::forget_reactions();
    fire(range, "Event", "input", &[]);
    let range = range.clone();
    let let_go = move || {
        [("PointerEvent", "pointerup"), ("MouseEvent", "mouseup")]
            .into_iter()
            .for_each(|(class, kind)| _ = fire(&range, class, kind, &[]))
    };
    let listener = Closure::once_into_js(let_go);
    let window = dom::window();
    window
        .add_event_listener_with_callback_and_add_event_listener_options("keyup", listener.unchecked_ref(), &options)
        .ok()?;
    Some(Contact::Made)
}

pub fn set_files(node: NodeId, files: &[File]) -> Option<Contact> {
    let input: HtmlInputElement = registry::resolve_element(node)?.unchecked_into();
    if files.len() > 1 && !input.multiple() {
        return Some(Contact::Refused(ONE_FILE.into()));
    }
    let made = |file: &File| {
        let bytes: Vec<u8> = dom::window().atob(&file.base64).ok()?.chars().map(|byte| byte as u8).collect();
        let options = web_sys::FilePropertyBag::new();
        options.set_type(&file.mime);
        let parts = Array::of1(&Uint8Array::from(&bytes[..]));
        web_sys::File::new_with_u8_array_sequence_and_options(&parts, &file.name, &options).ok()
    };
    let data = DataTransfer::new().ok()?;
    // A second upload to a field that takes several adds to the first.
    let earlier = input
        .files()
        .filter(|_| input.multiple())
        .into_iter()
        .flat_map(|files| (0..files.length()).filter_map(move |index| files.item(index)));
    for file in earlier.chain(files.iter().map(made).collect::<Option<Vec<_>>>()?) {
        data.items().add_with_file(&file).ok()?;
    }
    input.set_files(data.files().as_ref());
    Some(announce(&input))
}

fn announce(element: &Element) -> Contact {
    mutations::forget_reactions();
    fire(element, "Event", "input", &[]);
    fire(element, "Event", "change", &[]);
    Contact::Made
}

/// Lists that draw their own scroll bar hide their overflow, and listen to the wheel.
pub fn scroll(node: NodeId, by: Point) -> Option<Contact> {
    let node = registry::resolve(node)?;
    let element = if node.node_type() == web_sys::Node::DOCUMENT_NODE {
        dom::document().scrolling_element()?
    } else {
        node.unchecked_into()
    };
    let style = dom::computed(&element);
    let is_hidden = style.get("overflow-y") == "hidden" && !matches!(&*element.local_name(), "html" | "body");
    if !is_hidden || fire(&element, "WheelEvent", "wheel", &[("deltaY", by.y.into()), ("deltaX", by.x.into())]) {
        let options = web_sys::ScrollToOptions::new();
        options.set_left(by.x.into());
        options.set_top(by.y.into());
        options.set_behavior(web_sys::ScrollBehavior::Instant);
        element.scroll_by_with_scroll_to_options(&options);
    }
    Some(Contact::Made)
}
