//! What any frame does when the loop or the worker asks: it observes, aims, and gives what input the debugger cannot.

mod activity;
mod aim;
pub mod dom;
mod facts;
mod input_guard;
mod measure;
pub mod mutations;
pub mod registry;
mod reuse;
pub mod snapshot;
mod synthetic;

use crate::browser::Contact;
use crate::protocol::page::{FrameCall, FrameReply};

pub async fn answer(call: FrameCall) -> FrameReply {
    let contact = match call {
        FrameCall::Snapshot { frame, selectors, is_thorough } => {
            return FrameReply::Snapshot(Box::new(snapshot::take(frame, &selectors, is_thorough)));
        }
        FrameCall::Aim { grip, scroll } => match aim::aim(grip, scroll).await {
            Ok(point) => {
                synthetic::AIMED_AT.set(point);
                return FrameReply::Point(point);
            }
            Err(contact) => Some(contact),
        },
        FrameCall::Window(node) => match registry::resolve_element(node) {
            Some(element) => return FrameReply::Rect(facts::window_of(&element)),
            None => None,
        },
        FrameCall::Test { node, at } => {
            let hit = registry::element_at(at).map(|hit| registry::id_of(&hit));
            Some(if hit == Some(node) { Contact::Made } else { Contact::Covered(hit) })
        }
        FrameCall::Measure { node, words } => {
            // The second frame begins once the first has been painted.
            dom::next_frame().await;
            dom::next_frame().await;
            return FrameReply::Marks(measure::marks(node, &words));
        }
        FrameCall::Values(nodes) => {
            let value = |element: web_sys::Element| {
                dom::properties(&element).value().as_string().or_else(|| dom::get(&element, "innerText").as_string())
            };
            return FrameReply::Text(
                nodes.into_iter().filter_map(registry::resolve_element).filter_map(value).collect(),
            );
        }
        FrameCall::Arm(guard) => Some(input_guard::arm(guard)),
        FrameCall::Disarm => Some(input_guard::disarm()),
        FrameCall::Focus(node) => {
            synthetic::focus(node.and_then(registry::resolve_element));
            Some(Contact::Made)
        }
        FrameCall::Scroll { node, by } => {
            let contact = synthetic::scroll(node, by);
            dom::next_frame().await;
            dom::next_frame().await;
            contact
        }
        FrameCall::Synthesize(input) => synthetic::perform(input),
        FrameCall::SetFiles { node, files } => synthetic::set_files(node, &files),
    };
    FrameReply::Contact(contact.unwrap_or(Contact::Missed))
}
