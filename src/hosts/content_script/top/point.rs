//! Lets a person point at a step's target. Their click never reaches the page.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

use crate::hosts::content_script::frame::{dom, registry, snapshot};
use crate::learn::pointed_at;
use crate::page::{Observation, Point};
use crate::protocol::page::Pointed;
use crate::state::path_of;
use crate::task::Verb;

const EVENTS: [&str; 7] = ["pointermove", "pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown"];
const PATIENCE_MS: u32 = 120_000;
const OUTLINE: &str = "position: fixed; z-index: 2147483647; pointer-events: none; outline: 3px solid #0b7168; \
    background: #0b716822; border: 0; margin: 0; padding: 0; inset: auto";

/// Waits for a click. The error is for the person.
pub async fn ask(verb: Verb) -> Result<Pointed, String> {
    let outline = dom::document().create_element("div").map_err(|_| "This page cannot be pointed at.")?;
    let (chosen, wake) = (Rc::new(RefCell::new(None::<Element>)), Rc::new(RefCell::new(None::<Function>)));
    let listener = Closure::<dyn Fn(Event)>::new({
        let (outline, chosen, wake) = (outline.clone(), chosen.clone(), wake.clone());
        move |event: Event| {
            if event.is_trusted() && hear(&event, &outline, &chosen) {
                wake.borrow().iter().for_each(|wake| drop(wake.call0(&JsValue::NULL)));
            }
        }
    });
    dom::capture(&EVENTS, listener.as_ref().unchecked_ref(), true);
    dom::sleep_or(PATIENCE_MS, |resolve| *wake.borrow_mut() = Some(resolve.clone())).await;
    dom::capture(&EVENTS, listener.as_ref().unchecked_ref(), false);
    outline.remove();

    let hit = chosen.take().ok_or("Nothing was pointed at.")?;
    let page = Observation::new(snapshot::take(0, &[], true), Vec::new());
    let target = page.get(registry::id_of(&hit)).and_then(|hit| pointed_at(hit, verb));
    let why = if verb == Verb::Fill { "That is no field with a label." } else { "No words single that out." };
    Ok(Pointed { target: target.ok_or(why)?, path: path_of(&page.url) })
}

/// Says whether the person has chosen, or given up.
fn hear(event: &Event, outline: &Element, chosen: &RefCell<Option<Element>>) -> bool {
    let number = |name| dom::get(event, name).as_f64().unwrap_or_default() as f32;
    let hit = registry::element_at(Point { x: number("clientX"), y: number("clientY") });
    match (&*event.type_(), hit) {
        ("keydown", _) if dom::get(event, "key") != "Escape" => return false,
        ("pointermove", Some(hit)) => {
            let place = hit.get_bounding_client_rect();
            let (x, y, width, height) = (place.x(), place.y(), place.width(), place.height());
            let style = format!("{OUTLINE}; left: {x}px; top: {y}px; width: {width}px; height: {height}px");
            dom::get(outline, "style").unchecked_into::<web_sys::CssStyleDeclaration>().set_css_text(&style);
            let _ = dom::document().document_element().map(|root| root.append_child(outline));
            return false;
        }
        ("click", hit) => *chosen.borrow_mut() = hit,
        _ => {}
    }
    event.prevent_default();
    event.stop_immediate_propagation();
    matches!(&*event.type_(), "click" | "keydown")
}
