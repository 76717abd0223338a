//! Watches the DOM, to wake the loop when it changes and to tell which changes an input event made.

use std::cell::RefCell;

use js_sys::{Array, Date, Function};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, MutationObserver, MutationObserverInit, MutationRecord, Node};

use super::{dom, registry};
use crate::page::{NodeId, Set};

const INPUT_EVENTS: [&str; 13] = [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "dblclick",
    "keydown",
    "keyup",
    "input",
    "change",
    "submit",
    "drop",
    "invalid",
];
const MOST_REACTIONS: usize = 2000;
const MOST_INVALID: usize = 10;
/// With no look for this long, the run is over or elsewhere, and the page is left alone.
const IDLE_MS: i32 = 120_000;

const MOST_DISTURBANCES: usize = 500;

/// The target of a mutation.
pub struct Disturbance {
    pub node: Node,
    pub is_attribute: bool,
}

struct MutationLog {
    observer: MutationObserver,
    on_input: Closure<dyn Fn(Event)>,
    _on_mutations: Closure<dyn Fn(Array)>,
    on_idle: Function,
    idle_timer: i32,
    event: Option<Event>,
    reactions: Set<NodeId>,
    /// The fields that the browser has found invalid since the last input.
    invalid: Vec<Element>,
    wake: Option<Function>,
    has_changed: bool,
    /// When the last input or mutation came.
    stirred_at: f64,
    /// Since the last look. None if they were too many, or may have changed a style sheet.
    disturbances: Option<Vec<Disturbance>>,
}

thread_local! {
    static LOG: RefCell<Option<MutationLog>> = const { RefCell::new(None) };
}

fn with_log<T>(work: impl FnOnce(&mut MutationLog) -> T) -> Option<T> {
    LOG.with_borrow_mut(|log| log.as_mut().map(work))
}

impl MutationLog {
    fn start() -> Self {
        let on_mutations = Closure::new(|records: Array| with_log(|log| log.note(&records)).unwrap_or_default());
        let on_input = Closure::new(|event: Event| with_log(|log| log.hear(event)).unwrap_or_default());
        dom::capture(&INPUT_EVENTS, on_input.as_ref().unchecked_ref(), true);
        Self {
            observer: MutationObserver::new(on_mutations.as_ref().unchecked_ref()).expect("an observer"),
            on_input,
            _on_mutations: on_mutations,
            on_idle: Closure::once_into_js(stop).unchecked_into(),
            idle_timer: 0,
            event: None,
            reactions: Set::default(),
            invalid: Vec::new(),
            wake: None,
            has_changed: false,
            stirred_at: Date::now(),
            disturbances: None,
        }
    }

    fn hear(&mut self, event: Event) {
        match (&*event.type_(), event.target()) {
            ("invalid", Some(field)) if self.invalid.len() < MOST_INVALID => self.invalid.push(field.unchecked_into()),
            ("invalid", _) => {}
            _ => (self.event, self.stirred_at) = (Some(event), Date::now()),
        }
    }

    fn note(&mut self, records: &Array) {
        (self.has_changed, self.stirred_at) = (true, Date::now());
        self.disturbances = self.disturbances.take().and_then(|known| with_disturbances(known, records));
        if let Some(wake) = self.wake.take() {
            let _ = wake.call0(&JsValue::NULL);
        }
        // Observers run after each listener, while the event is still being dispatched.
        if self.event.as_ref().is_none_or(|event| event.event_phase() == Event::NONE) {
            return;
        }
        for record in records.iter().take(MOST_REACTIONS).map(MutationRecord::unchecked_from_js) {
            let lists = [record.added_nodes(), record.removed_nodes()];
            let moved = lists.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.item(index)));
            // A class on the root says nothing of which part changed.
            let altered = record
                .target()
                .filter(|node| record.type_() != "childList" && !matches!(&*node.node_name(), "HTML" | "BODY"));
            self.reactions.extend(moved.chain(altered).take(MOST_REACTIONS).map(|node| registry::id_of(&node)));
        }
    }
}

fn with_disturbances(mut known: Vec<Disturbance>, records: &Array) -> Option<Vec<Disturbance>> {
    if known.len() + records.length() as usize > MOST_DISTURBANCES {
        return None;
    }
    for record in records.iter().map(MutationRecord::unchecked_from_js) {
        let node = record.target()?;
        if matches!(
            &*dom::element_of(&node).map(|element| element.local_name()).unwrap_or_default(),
            "head" | "style" | "link"
        ) {
            return None;
        }
        known.push(Disturbance { node, is_attribute: record.type_() == "attributes" });
    }
    Some(known)
}

fn stop() {
    let Some(log) = LOG.take() else { return };
    log.observer.disconnect();
    dom::capture(&INPUT_EVENTS, log.on_input.as_ref().unchecked_ref(), false);
    registry::replace(Default::default());
}

/// Called for each look: returns the reactions to the last input, and what has been disturbed since the last look.
pub fn renew() -> (Vec<NodeId>, Option<Vec<Disturbance>>) {
    LOG.with_borrow_mut(|log| {
        let log = log.get_or_insert_with(MutationLog::start);
        let window = dom::window();
        window.clear_timeout_with_handle(log.idle_timer);
        log.idle_timer =
            window.set_timeout_with_callback_and_timeout_and_arguments_0(&log.on_idle, IDLE_MS).unwrap_or(0);
        log.has_changed = false;
        (log.reactions.iter().copied().collect(), log.disturbances.replace(Vec::new()))
    })
}

pub fn observe(tree: &Node) {
    let options = MutationObserverInit::new();
    options.set_subtree(true);
    options.set_child_list(true);
    options.set_attributes(true);
    options.set_character_data(true);
    with_log(|log| log.observer.observe_with_options(tree, &options));
}

/// How long there has been no input and no mutation.
pub fn still_ms() -> u32 {
    with_log(|log| (Date::now() - log.stirred_at) as u32).unwrap_or_default()
}

pub fn has_changed() -> bool {
    with_log(|log| log.has_changed) == Some(true)
}

pub fn has_reacted() -> bool {
    with_log(|log| !log.reactions.is_empty()) == Some(true)
}

pub fn forget_reactions() {
    with_log(|log| {
        log.reactions.clear();
        log.invalid.clear();
    });
}

/// The fields that the browser found invalid after the last input and still does, with its messages.
pub fn invalid() -> Vec<(NodeId, String)> {
    let message = |field: &Element| {
        let message =
            dom::get(field, "validationMessage").as_string().filter(|it| !it.is_empty() && field.is_connected())?;
        Some((registry::id_of(field), message))
    };
    with_log(|log| log.invalid.iter().filter_map(message).collect()).unwrap_or_default()
}

/// Returns when the DOM has changed since the last look, or after `ms`.
pub async fn changed_or(ms: u32) {
    if !has_changed() {
        dom::sleep_or(ms, |resolve| with_log(|log| log.wake = Some(resolve.clone())).unwrap_or_default()).await;
    }
}
