//! Checks input as it arrives, and stops it before the page sees it if it is about to meet the wrong thing.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use web_sys::{Event, MouseEvent};

use super::aim::{Meeting, meeting};
use super::{dom, mutations, registry};
use crate::browser::{Contact, Grip};
use crate::page::{NodeId, Point};
use crate::protocol::page::InputGuard;

const POINTER_EVENTS: &[&str] =
    &["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];
const KEY_EVENTS: &[&str] = &["keydown", "keypress", "beforeinput", "keyup", "paste", "submit"];

struct Post {
    duty: InputGuard,
    listener: Closure<dyn Fn(Event)>,
    /// Whether the input has been let through, or why not.
    contact: Option<Contact>,
    pressed: Option<web_sys::Node>,
    has_clicked: bool,
}

thread_local! {
    static POST: RefCell<Option<Post>> = const { RefCell::new(None) };
}

fn events(duty: InputGuard) -> &'static [&'static str] {
    if matches!(duty, InputGuard::Pointer(_)) { POINTER_EVENTS } else { KEY_EVENTS }
}

pub fn arm(duty: InputGuard) -> Contact {
    disarm();
    mutations::forget_reactions();
    if matches!(duty, InputGuard::Keys { within: Some(node) } if !has_focus_within(node)) {
        return Contact::Missed;
    }
    let listener = Closure::new(|event: Event| {
        if POST.with_borrow_mut(|post| post.as_mut().is_some_and(|post| post.stops(&event))) {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    });
    for name in events(duty) {
        let _ = dom::window().add_event_listener_with_callback_and_bool(name, listener.as_ref().unchecked_ref(), true);
    }
    POST.set(Some(Post { duty, listener, contact: None, pressed: None, has_clicked: false }));
    Contact::Made
}

pub fn disarm() -> Contact {
    let Some(post) = POST.take() else { return Contact::Unconfirmed };
    for name in events(post.duty) {
        let _ = dom::window().remove_event_listener_with_callback_and_bool(
            name,
            post.listener.as_ref().unchecked_ref(),
            true,
        );
    }
    match (post.duty, post.contact) {
        (InputGuard::Keys { .. }, contact) => contact.unwrap_or(Contact::Made),
        // A re-render between press and release loses the click, unless it was the press that caused it.
        (InputGuard::Pointer(grip), Some(Contact::Made))
            if !post.has_clicked
                && !mutations::has_reacted()
                && post.pressed.is_some_and(|node| !node.is_connected())
                && registry::resolve(grip.node).is_some() =>
        {
            Contact::Missed
        }
        // With no event seen, a listener of the page's own may have stopped it first.
        (_, contact) => contact.unwrap_or(Contact::Unconfirmed),
    }
}

fn has_focus_within(id: NodeId) -> bool {
    let (Some(node), Some(focus)) = (registry::resolve(id), dom::focused()) else { return false };
    registry::lineage(focus.into()).any(|up| up == node)
}

impl Post {
    fn stops(&mut self, event: &Event) -> bool {
        match self.duty {
            InputGuard::Pointer(grip) => self.stops_pointer(grip, event.unchecked_ref()),
            InputGuard::Keys { within: None } => false,
            InputGuard::Keys { within: Some(node) } => match &*event.type_() {
                // The page may send its form on the last character; the keys themselves may not.
                "submit" => self.pressed.is_some(),
                "keyup" => self.contact.is_some(),
                kind => {
                    if kind == "keydown" {
                        self.pressed = dom::focused().map(Into::into).filter(|_| dom::get(event, "key") == "Enter");
                    }
                    if !has_focus_within(node) && kind != "keypress" {
                        self.contact = Some(Contact::Missed);
                    }
                    self.contact.is_some()
                }
            },
        }
    }

    fn stops_pointer(&mut self, grip: Grip, event: &MouseEvent) -> bool {
        let at = |name| dom::get(event, name).as_f64().unwrap_or_default() as f32;
        if self.contact.is_none() {
            let hit = registry::element_at(Point { x: at("clientX"), y: at("clientY") });
            self.pressed = registry::resolve(grip.node);
            self.contact = Some(match (hit, &self.pressed) {
                // It was disabled as the pointer came down, so there will be no click.
                (Some(hit), _) if hit.closest("button:disabled, input:disabled").is_ok_and(|found| found.is_some()) => {
                    Contact::Missed
                }
                (Some(hit), Some(target)) if meeting(&hit, target, grip) != Meeting::Other => Contact::Made,
                (Some(hit), Some(_)) => Contact::Covered(Some(registry::id_of(&hit))),
                _ => Contact::Missed,
            });
        }
        if matches!(&*event.type_(), "click" | "contextmenu") {
            self.has_clicked |= self.pressed.as_ref().is_some_and(web_sys::Node::is_connected);
        }
        self.contact != Some(Contact::Made)
    }
}
