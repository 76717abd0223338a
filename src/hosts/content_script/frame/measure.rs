//! Where the words of the evidence are drawn, and in which colour.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use super::{dom, registry};
use crate::page::{NodeId, Rect};
use crate::proof::{Mark, Span};

pub fn marks(node: NodeId, words: &[Span]) -> Vec<Mark> {
    let whole = || {
        let element = registry::resolve_element(node)?;
        let rect = dom::rect(&element.get_bounding_client_rect()).intersection(shown_part(&element));
        rect.is_big_enough_to_see().then_some(Mark { rect, is_word: false, ink: None })
    };
    if words.is_empty() { whole().into_iter().collect() } else { words.iter().filter_map(word).collect() }
}

fn word(span: &Span) -> Option<Mark> {
    let text = registry::resolve(span.node)?;
    let range = dom::range_of(&text);
    range.set_start(&text, span.start).and_then(|()| range.set_end(&text, span.end)).ok()?;
    let rect = dom::rect(&range.get_client_rects()?.item(0)?);
    let parent: Element = registry::lineage(text.clone()).nth(1)?.unchecked_into();
    // An ellipsis or the window's edge may cut the evidence short.
    let shown = rect.intersection(shown_part(&parent));
    // Emoji bring their own colours.
    let is_plain = range.to_string().as_string()?.chars().any(char::is_alphanumeric);
    (shown.area() > 0.7 * rect.area()).then(|| Mark {
        rect: shown,
        is_word: true,
        ink: ink_of(&parent).filter(|_| is_plain),
    })
}

fn shown_part(element: &Element) -> Rect {
    let mut shown = dom::viewport();
    let elements = registry::lineage(element.clone().into()).filter(|node| node.node_type() == Node::ELEMENT_NODE);
    for up in elements.map(Node::unchecked_into::<Element>).take_while(|up| up.local_name() != "body") {
        let style = dom::computed(&up);
        if !style.overflow().contains("visible") && !matches!(&*style.display(), "inline" | "contents") {
            shown = shown.intersection(dom::rect(&up.get_bounding_client_rect()));
        }
        if matches!(&*style.position(), "fixed" | "absolute") {
            break;
        }
    }
    shown
}

/// Text that is filled with a gradient, filtered or blended has no one colour.
fn ink_of(element: &Element) -> Option<[u8; 3]> {
    let is_altered = |up: Element| {
        let style = dom::computed(&up);
        style.get("filter") != "none" || style.get("mix-blend-mode") != "normal" || up.local_name() == "svg"
    };
    if registry::lineage(element.clone().into()).filter_map(|node| node.dyn_into().ok()).any(is_altered) {
        return None;
    }
    match dom::color(dom::computed(element).get("-webkit-text-fill-color")) {
        [red, green, blue, 160..=255] => Some([red, green, blue]),
        _ => None,
    }
}
