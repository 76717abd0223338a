//! A page's state as a set of facts, and the difference between two states.
//!
//! A fact's slot is its place in the tree, not its node, so a re-render with equal content changes nothing.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::page::{Map, NodeId, NodeRef, Observation, Role, Set, Words, hash, quick_hash, quote, words_of};

const CONTENT: [Aspect; 3] = [Aspect::Text, Aspect::Value, Aspect::Presence];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Aspect {
    Text,
    /// What a control holds, and whether it is ticked, open or disabled.
    Value,
    /// That a control, picture or frame is there.
    Presence,
    /// Classes, data attributes, inline style and scroll position. Only a lasting difference means anything.
    Look,
}

pub struct State {
    pub page: Rc<Observation>,
    /// For each node.
    slots: Vec<Slot>,
    /// Needed only once nodes have come or gone.
    indices: OnceCell<Map<u64, usize>>,
    /// The last digest, and how many regions it left out.
    digest: Cell<Option<(usize, u64)>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    path: u64,
    is_shown: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub aspect: Aspect,
    pub before: Option<NodeRef<'a>>,
    pub after: Option<NodeRef<'a>>,
    /// Names the place that changed. The slides of a carousel, or the items of a feed, share one.
    pub region: u64,
}

impl State {
    pub fn of(page: Rc<Observation>) -> Self {
        let mut slots: Vec<Slot> = Vec::with_capacity(page.root().size());
        // For each open node, how many children it has had with each tag.
        let mut counts: Vec<(u16, u64, u32)> = Vec::new();
        for node in page.nodes() {
            while counts.pop_if(|(depth, ..)| *depth > node.depth).is_some() {}
            let kind = quick_hash((node.parent().map_or(0, |parent| slots[parent.index].path), node.tag.as_bytes()));
            let mut siblings = counts.iter_mut().rev().take_while(|(depth, ..)| *depth == node.depth);
            let count = siblings.find(|(_, other, _)| *other == kind).map(|(.., count)| {
                *count += 1;
                *count
            });
            if count.is_none() {
                counts.push((node.depth, kind, 0));
            }
            let is_shown = !node.is_foreign() && (node.is_visible() || node.is_usable_field());
            slots.push(Slot { path: quick_hash((kind, count.unwrap_or(0))), is_shown });
        }
        Self { page, slots, indices: OnceCell::new(), digest: Cell::new(None) }
    }

    /// What `other` shows in the slot of this state's node.
    fn twin<'a>(&self, index: usize, other: &'a Self) -> Option<NodeRef<'a>> {
        let path = self.slots[index].path;
        let is_there = |at: usize| other.slots.get(at).is_some_and(|slot| slot.path == path);
        let from_the_end = (index + other.slots.len()).wrapping_sub(self.slots.len());
        let at = match () {
            () if is_there(index) => index,
            () if is_there(from_the_end) => from_the_end,
            () => {
                *other.indices.get_or_init(|| other.slots.iter().map(|slot| slot.path).zip(0..).collect()).get(&path)?
            }
        };
        other.slots[at].is_shown.then(|| other.page.at(at))
    }

    /// In page order, text first.
    pub(super) fn changes_since<'a>(&'a self, before: &'a Self) -> Vec<Change<'a>> {
        let mut found: [Vec<Change>; 7] = Default::default();
        if std::ptr::eq(self, before) {
            return Vec::new();
        }
        let mut is_matched = vec![false; before.slots.len()];
        for index in 0..self.slots.len() {
            if !self.slots[index].is_shown {
                continue;
            }
            let (node, old) = (self.page.at(index), self.twin(index, before));
            if let Some(old) = old.filter(|old| is_alike(*old, node)) {
                is_matched[old.index] = true;
                continue;
            }
            for aspect in CONTENT.into_iter().chain(old.map(|_| Aspect::Look)) {
                let (value, old_value) = (measure(node, aspect), old.and_then(|old| measure(old, aspect)));
                if value.is_some() && value != old_value && (aspect != Aspect::Look || old_value.is_some()) {
                    let (before, region) = (old.filter(|_| old_value.is_some()), self.region(index, before));
                    found[aspect as usize].push(Change { aspect, before, after: Some(node), region });
                }
            }
        }
        for index in (0..before.slots.len()).filter(|index| !is_matched[*index] && before.slots[*index].is_shown) {
            let (old, node) = (before.page.at(index), before.twin(index, self));
            for aspect in CONTENT {
                if measure(old, aspect).is_some() && node.and_then(|node| measure(node, aspect)).is_none() {
                    let change = Change { aspect, before: Some(old), after: None, region: before.region(index, self) };
                    found[4 + aspect as usize].push(change);
                }
            }
        }
        found.concat()
    }

    fn region(&self, index: usize, other: &Self) -> u64 {
        match self.page.at(index).lineage().take_while(|node| self.twin(node.index, other).is_none()).last() {
            Some(top) => {
                let class = top.attribute("class").and_then(|names| names.split_whitespace().next());
                quick_hash((top.parent().map(|parent| self.slots[parent.index].path), &top.tag, class))
            }
            None => self.slots[index].path,
        }
    }

    /// One number for what a person reads, leaving out clocks and the regions that change by themselves.
    pub(super) fn digest(&self, restless: &Set<u64>) -> u64 {
        if let Some((_, digest)) = self.digest.get().filter(|(left_out, _)| *left_out == restless.len()) {
            return digest;
        }
        let mut sum = 0u64;
        for node in self.page.nodes() {
            let Slot { path, is_shown } = self.slots[node.index];
            let is_restless = || node.lineage().take(3).any(|up| restless.contains(&self.slots[up.index].path));
            if !is_shown || (node.is_text() && has_running_time(node.text())) || (!restless.is_empty() && is_restless())
            {
                continue;
            }
            for aspect in CONTENT {
                sum = sum.wrapping_add(measure(node, aspect).map_or(0, |value| quick_hash((path, value))));
            }
        }
        let digest = hash((&self.page.url, sum));
        self.digest.set(Some((restless.len(), digest)));
        digest
    }
}

/// A quick way to know that no aspect differs.
fn is_alike(old: NodeRef, new: NodeRef) -> bool {
    let is_same_node = || {
        (&old.text, &old.attributes, &old.value, &old.choices) == (&new.text, &new.attributes, &new.value, &new.choices)
            && (old.checked, old.disabled, scroll_offset(old)) == (new.checked, new.disabled, scroll_offset(new))
    };
    old.role() == new.role() && (std::ptr::eq(old.facts(), new.facts()) || is_same_node())
}

fn scroll_offset(node: NodeRef) -> (i32, i32) {
    node.style.content.map_or((0, 0), |content| ((node.rect.x - content.x) as i32, (node.rect.y - content.y) as i32))
}

fn measure(node: NodeRef, aspect: Aspect) -> Option<u64> {
    match aspect {
        Aspect::Text => (node.is_text() && !node.text().is_empty()).then(|| quick_hash(node.text())),
        _ if node.is_text() => None,
        Aspect::Value if node.attributes.is_empty() && !node.is_control() => None,
        Aspect::Value => {
            let expanded = node.attribute("aria-expanded").or(node.attribute("open"));
            let chosen: Vec<bool> = node.choices.iter().map(|choice| choice.selected).collect();
            let declared =
                (node.declared_tick(), expanded, node.attribute("aria-valuenow"), node.attribute("aria-sort"));
            (node.is_control() || node.has("aria-expanded") || node.has("aria-sort") || node.has("aria-selected"))
                .then(|| quick_hash((&node.value, chosen, declared, node.disabled, node.attribute("aria-disabled"))))
        }
        Aspect::Presence => (node.is_control()
            || matches!(&*node.tag, "img" | "iframe" | "video" | "canvas" | "dialog"))
        .then(|| quick_hash(["aria-label", "alt", "src", "type"].map(|name| node.attribute(name)))),
        Aspect::Look => {
            let lasts = |name: &&str| !Words::Transient.occur_in_words(&words_of(name));
            let mut look = quick_hash(scroll_offset(node));
            for (name, value) in &node.attributes {
                let part = match name.as_str() {
                    "class" => value.split_whitespace().filter(lasts).map(quick_hash).fold(0, u64::wrapping_add),
                    "style" if !value.contains("--") && !value.is_empty() => quick_hash(value),
                    _ if (name.starts_with("data-") || name.starts_with("aria-")) && lasts(&name.as_str()) => {
                        quick_hash((name, value))
                    }
                    _ => 0,
                };
                look = look.wrapping_add(part);
            }
            Some(look)
        }
    }
}

/// Has a time with seconds, such as `12:04:59`.
fn has_running_time(text: &str) -> bool {
    text.as_bytes()
        .windows(7)
        .any(|part| matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

impl<'a> Change<'a> {
    pub fn node(&self) -> NodeRef<'a> {
        self.after.or(self.before).expect("a change has a side")
    }

    /// Whether it lies in or under one of these nodes.
    pub fn is_under(&self, nodes: &Set<NodeId>) -> bool {
        let mut around = self.before.iter().chain(&self.after).flat_map(|node| node.lineage());
        !nodes.is_empty() && around.any(|node| nodes.contains(&node.id))
    }

    /// Whether it lies in one of a list's like items, as a feed's news does.
    pub fn is_in_item(&self) -> bool {
        self.node().lineage().take(8).any(|up| up.role() == Role::ListItem || up.is_record())
    }

    pub fn is_clock_tick(&self) -> bool {
        let is_time = |side: Option<NodeRef>| side.is_some_and(|node| has_running_time(node.text()));
        self.aspect == Aspect::Text && is_time(self.before) && is_time(self.after)
    }

    /// Tooltips follow the pointer, and promotions come when they please.
    pub fn is_aside(&self) -> bool {
        let node = self.node();
        node.lineage().any(|up| up.role() == Role::Tooltip) || node.layer().is_some_and(NodeRef::is_solicitation)
    }

    pub fn describe(&self) -> String {
        let node = self.node();
        let name = || quote(&node.display_name());
        match (self.aspect, self.before, self.after) {
            // The next row has taken the place of one that went.
            (Aspect::Text, Some(before), Some(after))
                if after.is_shown_in(before.page) && !before.is_shown_in(after.page) =>
            {
                format!("{} went", quote(before.phrase().text()))
            }
            (Aspect::Text, _, Some(after)) => format!("{} appeared", quote(after.phrase().text())),
            (Aspect::Text, ..) => format!("{} went", quote(node.phrase().text())),
            (Aspect::Look, ..) => "the page's look changed".into(),
            (_, None, _) => format!("{} {} appeared", node.role().name(), name()),
            (_, _, None) => format!("{} {} went", node.role().name(), name()),
            (_, Some(before), _) if before.value != node.value => {
                format!("{} holds {}", name(), quote(&node.held_text()))
            }
            _ => format!("{} changed", name()),
        }
    }
}
