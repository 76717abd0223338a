//! Keeps, from the last snapshot, the parts of a large page that are off the screen and show no sign of a change: no
//! mutation, focus or animation in them, no attribute changed above them, the same height, the same values, and nothing
//! concealed that now shows. Styles can change with none of these signs, which is what a thorough look is for.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::Element;

use super::dom;
use super::facts::read_state;
use super::mutations::Disturbance;
use super::registry::{self, Seen};
use super::snapshot::SMALL_PAGE;
use crate::observation::{Map, Motion, Node, Overflow, Position, Rect, Set};

pub struct Earlier {
    /// Empty if nothing may be kept.
    seen: Vec<Seen>,
    /// The keys of the nodes that something happened in or under, and of those whose attributes changed.
    disturbed: Set<u32>,
    restyled: Set<u32>,
    viewport: Rect,
}

impl Earlier {
    /// `disturbances` are all that there have been since `seen` was taken, if that is known.
    pub fn new(seen: Vec<Seen>, disturbances: Option<Vec<Disturbance>>, viewport: Rect) -> Self {
        let is_usable = seen.len() > SMALL_PAGE && seen[0].facts.rect == viewport && disturbances.is_some();
        let seen = if is_usable { seen } else { Vec::new() };
        let mut earlier = Self { seen, disturbed: Set::default(), restyled: Set::default(), viewport };
        for Disturbance { node, is_attribute } in disturbances.into_iter().flatten().filter(|_| is_usable) {
            earlier.disturb(&node);
            earlier.restyled.extend(is_attribute.then(|| registry::id_of(&node).key));
        }
        earlier
    }

    pub fn disturb(&mut self, node: &web_sys::Node) {
        let mut next = (!self.seen.is_empty()).then(|| node.clone());
        while let Some(node) = next.filter(|node| self.disturbed.insert(registry::id_of(node).key)) {
            next = node.parent_node();
        }
    }

    pub fn root(&self) -> Option<usize> {
        (!self.seen.is_empty()).then_some(0)
    }

    /// The index of each child that the node had, by its key.
    pub fn children(&self, parent: Option<usize>) -> Map<u32, usize> {
        let mut children = Map::default();
        let Some(parent) = parent.filter(|parent| !self.restyled.contains(&self.seen[*parent].facts.id.key)) else {
            return children;
        };
        let (mut index, end) =
            (parent + 1, if parent == 0 { self.seen.len() } else { parent + self.seen[parent].size });
        while index < end {
            let Seen { facts, size, .. } = &self.seen[index];
            children.extend((*size > 1).then_some((facts.id.key, index)));
            index += size;
        }
        children
    }

    /// Adds the element at `index`, and all that is in it, to the new snapshot if that is safe. Says whether it did.
    pub fn keep(&self, index: usize, new: &mut Vec<Seen>) -> bool {
        let Seen { node, facts, size, .. } = &self.seen[index];
        let old = facts.rect;
        if self.disturbed.contains(&facts.id.key) || !old.is_big_enough_to_see() || old.overlaps(self.viewport) {
            return false;
        }
        let now = dom::rect(&node.unchecked_ref::<Element>().get_bounding_client_rect());
        let (right, down) = (now.x - old.x, now.y - old.y);
        let moved = |rect: Rect| Rect { x: rect.x + right, y: rect.y + down, ..rect };
        let part = &self.seen[index..index + size];
        let is_keepable = |seen: &Seen| {
            let rect = seen.facts.rect;
            !rect.overlaps(self.viewport) && !moved(rect).overlaps(self.viewport) && is_unchanged(seen)
        };
        if (now.height - old.height).abs() > 0.5 || !part.iter().all(is_keepable) {
            return false;
        }
        let start = new.len();
        new.extend_from_slice(part);
        if (right, down) != (0.0, 0.0) {
            for seen in new[start..].iter_mut().filter(|seen| seen.facts.rect != Rect::default()) {
                let node = Rc::make_mut(&mut seen.facts);
                (node.rect, node.style.content) = (moved(node.rect), node.style.content.map(moved));
            }
        }
        true
    }
}

fn is_unchanged(Seen { node, facts, unrendered, is_host, .. }: &Seen) -> bool {
    if facts.is_text() {
        return true;
    }
    let (element, style): (&Element, _) = (node.unchecked_ref(), &facts.style);
    let moves_by_itself = style.position == Position::Fixed
        || style.motion != Motion::Still
        || (style.overflow == Overflow::Scrolls && style.content.is_some());
    let is_elsewhere_too = *is_host || facts.window.is_some() || facts.tag.as_bytes().contains(&b'-');
    let has_come_to_show = || {
        ((style.hidden || style.transparent) && dom::is_painted(element))
            || unrendered.iter().flat_map(|all| all.iter()).any(|inner| dom::properties(inner).is_rendered())
    };
    // Setting a value is no mutation.
    let holds_the_same = || {
        let mut now = Node::clone(facts);
        read_state(element, &mut now);
        now == **facts
    };
    let is_field = facts.value.is_some() || facts.checked.is_some() || !facts.choices.is_empty();
    !(moves_by_itself || is_elsewhere_too || facts.focused || !facts.selectors.is_empty() || has_come_to_show())
        && (!is_field || holds_the_same())
}
