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
use crate::page::{Map, Motion, Node, Overflow, Position, Rect, Set};

/// A run whose ends disagree is tried again from its next sibling, so a longer one could make that quadratic.
const LONGEST_RUN: usize = 32;

pub type Twins = Map<u32, (usize, usize)>;

pub struct Earlier {
    /// Empty if nothing may be kept.
    seen: Vec<Seen>,
    /// The keys of the nodes that something happened in or under; of those whose attributes changed; and of those
    /// whose children came or went.
    disturbed: Set<u32>,
    restyled: Set<u32>,
    refilled: Set<u32>,
    viewport: Rect,
}

impl Earlier {
    /// `disturbances` are all that there have been since `seen` was taken, if that is known.
    pub fn new(seen: Vec<Seen>, disturbances: Option<Vec<Disturbance>>, viewport: Rect) -> Self {
        let is_usable = seen.len() > SMALL_PAGE && seen[0].facts.rect == viewport && disturbances.is_some();
        let seen = if is_usable { seen } else { Vec::new() };
        let mut earlier =
            Self { seen, disturbed: Set::default(), restyled: Set::default(), refilled: Set::default(), viewport };
        for Disturbance { node, is_attribute } in disturbances.into_iter().flatten().filter(|_| is_usable) {
            earlier.disturb(&node);
            let kind = if is_attribute { &mut earlier.restyled } else { &mut earlier.refilled };
            kind.insert(registry::id_of(&node).key);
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

    /// The index of each child that the node had, and the node's own, by the child's key.
    pub fn children(&self, parent: Option<usize>) -> Twins {
        let mut children = Map::default();
        let Some(parent) = parent.filter(|parent| !self.restyled.contains(&self.seen[*parent].facts.id.key)) else {
            return children;
        };
        let (mut index, end) =
            (parent + 1, if parent == 0 { self.seen.len() } else { parent + self.seen[parent].size });
        while index < end {
            let Seen { facts, size, .. } = &self.seen[index];
            children.extend((*size > 1).then_some((facts.id.key, (index, parent))));
            index += size;
        }
        children
    }

    /// Adds the element at `index`, and all that is in it, to the new snapshot if that is safe; and with it the
    /// siblings after it that have moved as one with it. Gives the last one that it added.
    pub fn keep(&self, index: usize, parent: usize, new: &mut Vec<Seen>) -> Option<Rc<web_sys::Node>> {
        let old = self.seen[index].facts.rect;
        if !old.is_big_enough_to_see() || old.overlaps(self.viewport) || self.is_disturbed(index) {
            return None;
        }
        let shift = self.shift_of(index)?;
        let moved = |rect: Rect| Rect { x: rect.x + shift.0, y: rect.y + shift.1, ..rect };
        let is_keepable = |sibling: usize| {
            let is_off_screen = |rect: Rect| !rect.overlaps(self.viewport) && !moved(rect).overlaps(self.viewport);
            let part = &self.seen[sibling..sibling + self.seen[sibling].size];
            !self.is_disturbed(sibling) && part.iter().all(|seen| is_off_screen(seen.facts.rect) && is_unchanged(seen))
        };
        if !is_keepable(index) {
            return None;
        }
        let Seen { facts, size, unrendered, is_host, .. } = &self.seen[parent];
        let has_same_children = !(self.refilled.contains(&facts.id.key) || unrendered.is_some() || *is_host);
        let later = std::iter::successors(Some(index), |sibling| Some(sibling + self.seen.get(*sibling)?.size)).skip(1);
        let run = later
            .take(LONGEST_RUN)
            .take_while(|sibling| has_same_children && *sibling < parent + size && is_keepable(*sibling));
        // Measuring is what costs, so only the ends of a run are measured.
        let has_box = |sibling: &usize| {
            !self.seen[*sibling].facts.is_text() && self.seen[*sibling].facts.rect.is_big_enough_to_see()
        };
        let is_in_step = |last: &usize| {
            self.shift_of(*last).is_some_and(|own| (own.0 - shift.0).abs() < 0.5 && (own.1 - shift.1).abs() < 0.5)
        };
        let last = run.filter(has_box).last().filter(is_in_step).unwrap_or(index);

        let start = new.len();
        new.extend_from_slice(&self.seen[index..last + self.seen[last].size]);
        if shift != (0.0, 0.0) {
            for seen in new[start..].iter_mut().filter(|seen| seen.facts.rect != Rect::default()) {
                let node = Rc::make_mut(&mut seen.facts);
                (node.rect, node.style.content) = (moved(node.rect), node.style.content.map(moved));
            }
        }
        Some(self.seen[last].node.clone())
    }

    fn is_disturbed(&self, index: usize) -> bool {
        self.disturbed.contains(&self.seen[index].facts.id.key)
    }

    /// How far the element has moved, unless its height has changed.
    fn shift_of(&self, index: usize) -> Option<(f32, f32)> {
        let Seen { node, facts, .. } = &self.seen[index];
        let (old, now) = (facts.rect, dom::rect(&node.unchecked_ref::<Element>().get_bounding_client_rect()));
        ((now.height - old.height).abs() < 0.5).then_some((now.x - old.x, now.y - old.y))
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
    let is_elsewhere_too = *is_host || facts.window.is_some() || facts.tag.bytes().any(|byte| byte == b'-');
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
