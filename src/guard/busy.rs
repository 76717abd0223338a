//! How a page shows that it is not ready.

use crate::page::{Motion, NodeRef, Observation, Role, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Busy {
    /// A spinner, a skeleton or "Loading…", any of which may be mere decoration.
    Seems,
    /// `aria-busy`.
    Declared,
}

/// The signs of work in progress that are on the screen.
pub fn indicators(page: &Observation) -> impl Iterator<Item = (NodeRef<'_>, Busy)> {
    page.nodes().filter(|node| node.is_on_screen() && !node.is_foreign()).filter_map(|node| Some((node, sign(node)?)))
}

fn sign(node: NodeRef) -> Option<Busy> {
    if node.is_text() {
        let text = node.folded();
        let is_brief =
            text.len() < 40 && Words::Loading.begin(text) && (text.ends_with("...") || Words::Loading.include(text));
        return (is_brief && !text.contains("more")).then_some(Busy::Seems);
    }
    if node.is("aria-busy", "true") {
        return Some(Busy::Declared);
    }
    // A toast's bar only counts down to its going.
    let is_countdown = || {
        node.style.motion == Motion::Passing
            || node.is("aria-hidden", "true")
            || node.ancestors().take(4).any(|up| up.role() == Role::Alert)
    };
    let is_indeterminate =
        node.role() == Role::Progress && !is_countdown() && !node.has("aria-valuenow") && !node.has("value");
    let (width, height) = (node.rect.width, node.rect.height);
    let is_spinner = (14.0..=200.0).contains(&width) && (width - height).abs() < 4.0;
    let is_skeleton = || {
        width > 3.0 * height && height >= 8.0 && node.later_siblings().any(|next| next.style.motion == Motion::Endless)
    };
    let is_animated = node.style.motion == Motion::Endless && node.text().is_empty() && node.tag != "img";
    (is_indeterminate || (is_animated && (is_spinner || is_skeleton()))).then_some(Busy::Seems)
}

/// Whether content is sliding or fading in or out. A button's own ripple or change of colour does not count.
pub fn is_in_motion(page: &Observation) -> bool {
    let is_content =
        |node: &NodeRef| node.subtree().any(|inner| inner.is_text()) && node.control().is_none() && node.tag != "label";
    page.notable_nodes().filter(|node| node.style.motion == Motion::Passing).any(|node| is_content(&node))
}
