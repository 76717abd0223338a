//! Finding a point at which a click would really meet its target.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node, ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{dom, facts, registry};
use crate::browser::{Contact, Grip};
use crate::page::{Point, Rect};
use crate::protocol::page::Scroll;

/// Fractions of the target's box, the middle first.
const SPOTS: [(f32, f32); 9] = [
    (0.5, 0.5),
    (0.25, 0.5),
    (0.75, 0.5),
    (0.5, 0.2),
    (0.5, 0.8),
    (0.06, 0.5),
    (0.94, 0.5),
    (0.06, 0.15),
    (0.94, 0.85),
];
/// What has a meaning of its own when it lies inside, or over, a target.
const CONTROLS: &str = "a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=switch], [role=menuitem]";

const SVG: &str = "http://www.w3.org/2000/svg";

pub async fn aim(grip: Grip, scroll: Scroll) -> Result<Point, Contact> {
    let target = registry::resolve(grip.node).ok_or(Contact::Missed)?;
    let element = dom::element_of(&target).ok_or(Contact::Missed)?;
    let is_ghost = scroll == Scroll::ToShow && dom::computed(&element).get("pointer-events") == "none";
    let attempt = || match boxes(&target).first() {
        Some(first) if scroll == Scroll::ToShow && !is_wholly_shown(*first) => Err(Contact::Covered(None)),
        Some(first) if is_ghost => Ok(first.centre()),
        _ => clear_point(&target, grip),
    };
    let mut outcome = attempt();
    let text = element.text_content();
    // A frame may itself be out of view, which no test in here can tell.
    let is_framed = grip.node.frame != 0;
    use ScrollLogicalPosition::{Center, End, Nearest, Start};
    for (index, block) in [Nearest, Center, Start, End, Center].into_iter().enumerate() {
        if scroll == Scroll::Never || (outcome.is_ok() && !(is_framed && index == 0)) {
            break;
        }
        let before = boxes(&target);
        let options = ScrollIntoViewOptions::new();
        options.set_behavior(ScrollBehavior::Instant);
        options.set_block(block);
        options.set_inline(if block == Center { Center } else { Nearest });
        let drawn = facts::mapped_region(&element).map_or(element.clone(), |(image, _)| image);
        drawn.scroll_into_view_with_scroll_into_view_options(&options);
        if is_framed || boxes(&target) != before {
            // Headers stick, and lists recycle their rows, in the frames after a scroll.
            dom::next_frame().await;
            dom::next_frame().await;
        }
        if !target.is_connected() || (scroll != Scroll::ToShow && element.text_content() != text) {
            return Err(Contact::Missed);
        }
        outcome = attempt();
    }
    outcome
}

fn is_wholly_shown(rect: Rect) -> bool {
    let viewport = dom::viewport();
    rect.intersection(viewport).height >= 0.9 * rect.height.min(viewport.height)
        && rect.intersection(viewport).width > 0.0
}

/// One for each line of inline content; the content's own for a wrapper with no box.
fn boxes(target: &Node) -> Vec<Rect> {
    let list = |rects: Option<web_sys::DomRectList>| -> Vec<Rect> {
        let all =
            rects.into_iter().flat_map(|rects| (0..rects.length().min(8)).filter_map(move |index| rects.item(index)));
        all.map(|rect| dom::rect(&rect)).filter(|rect| rect.area() > 0.0).collect()
    };
    if let Some((_, region)) = target.dyn_ref().and_then(facts::mapped_region) {
        return vec![region];
    }
    let own = list(target.dyn_ref::<Element>().map(Element::get_client_rects));
    if own.is_empty() { list(dom::range_of(target).get_client_rects()) } else { own }
}

fn clear_point(target: &Node, grip: Grip) -> Result<Point, Contact> {
    let viewport = dom::viewport();
    let boxes = boxes(target);
    let points: Vec<Point> = match (grip.at, boxes.first()) {
        (_, None) => return Err(Contact::Missed),
        (Some(at), Some(whole)) => vec![whole.at(at.x, at.y)],
        _ => {
            let shown = boxes.iter().map(|rect| rect.intersection(viewport)).filter(|rect| rect.area() >= 1.0);
            shown.take(3).flat_map(|rect| SPOTS.map(|(across, down)| rect.at(across, down))).collect()
        }
    };
    let mut fallback = Err(Contact::Covered(None));
    for point in points {
        let Some(hit) = registry::element_at(point) else { continue };
        match meeting(&hit, target, grip) {
            Meeting::Target => return Ok(point),
            Meeting::StandIn if fallback.is_err() => fallback = Ok(point),
            Meeting::Other if fallback == Err(Contact::Covered(None)) => {
                fallback = Err(Contact::Covered(Some(registry::id_of(&hit))))
            }
            _ => {}
        }
    }
    fallback
}

#[derive(PartialEq)]
pub enum Meeting {
    Target,
    /// Its label, or a part of its box that passes the click on.
    StandIn,
    Other,
}

fn shown(node: &Node) -> String {
    let text = dom::properties(node.unchecked_ref()).shown_text().or_else(|| node.text_content());
    text.unwrap_or_default().trim().into()
}

/// What a click on `hit` is to the target.
pub fn meeting(hit: &Element, target: &Node, grip: Grip) -> Meeting {
    let Some(element) = dom::element_of(target) else { return Meeting::Other };
    let is_control =
        |node: &Node| node.dyn_ref::<Element>().is_some_and(|element| element.matches(CONTROLS) == Ok(true));
    let path: Vec<Node> = registry::lineage(hit.clone().into()).take(40).collect();
    let below = |ancestor: &Node| path.iter().position(|node| node == ancestor).map(|index| &path[..index]);
    let labels = |label: &Node, control: &Node| {
        dom::properties(label.unchecked_ref()).control().is_some_and(|found| *found == *control)
    };
    let is_label = |node: &Node| node.node_name() == "LABEL";
    if let Some(inner) = below(&element) {
        // A control that fills the target, as a link does a menu item, is the target by another name.
        let is_itself = |node: &&Node| {
            let area = |node: &Node| boxes(node).iter().map(|rect| rect.area()).sum::<f32>();
            let is_alike = shown(node) == shown(&element) || area(node) >= 0.9 * area(&element);
            let is_veil = node.node_name() == "SELECT" && !dom::is_painted(node.unchecked_ref());
            is_alike || is_veil || node.node_name() == "INPUT" || (is_label(&element) && labels(&element, node))
        };
        let is_plain = inner.iter().filter(|node| is_control(node)).all(|node| is_itself(&node))
            && (grip.at.is_none() || inner.len() < 3 || inner.iter().all(|node| !is_control(node)));
        return if is_plain || grip.at.is_some() && !inner.iter().any(is_control) {
            Meeting::Target
        } else {
            Meeting::Other
        };
    }
    let own_label = registry::lineage(element.clone().into()).take(4).find(is_label);
    let is_labelling = path.iter().any(|node| is_label(node) && labels(node, &element))
        || own_label.is_some_and(|label| {
            labels(&label, hit) || below(&label).is_some_and(|inner| !inner.iter().any(|node| node.node_name() == "A"))
        });
    let is_in_box = grip.around != grip.node
        && registry::resolve(grip.around)
            .and_then(|around| below(&around))
            .is_some_and(|inner| inner.iter().all(|node| !is_control(node) || node.node_name() == "INPUT"));
    // An icon or a caption often lets the pointer through to its button; a slot has no box to be hit in.
    let lets_through = !is_control(&element)
        && registry::lineage(element.clone().into()).take(4).any(|up| up == **hit)
        && !matches!(&*hit.local_name(), "html" | "body")
        && {
            let style = dom::computed(&element);
            style.get("pointer-events") == "none"
                || style.display() == "contents"
                || element != *target.unchecked_ref::<Element>()
        };
    // A shape lies under its drawn caption, and a styled control may keep its real input over it, unseen.
    let whole = registry::lineage(element.clone().into()).take(4).find(|up| path.contains(up));
    let is_of_a_piece = whole.is_some_and(|whole| match hit.namespace_uri().as_deref() {
        Some(SVG) => whole.node_name() == "g" && hit.parent_node().is_some_and(|group| group == whole),
        _ => hit.local_name() == "input" && dom::computed(hit).opacity() < 0.05 && shown(&whole) == shown(&element),
    });
    if is_labelling || is_in_box || lets_through || is_of_a_piece { Meeting::StandIn } else { Meeting::Other }
}
