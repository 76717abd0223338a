//! A page's state as a set of facts, and the difference between two states.
//!
//! A fact's slot is its place in the tree, not its node, so a re-render with equal content changes nothing.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::observation::{NodeId, NodeRef, Observation, Role, Words, hash, quote, words_of};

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

#[derive(Clone, Copy)]
struct Fact {
    aspect: Aspect,
    value: u64,
    node: usize,
}

pub struct State {
    pub page: Rc<Observation>,
    facts: HashMap<u64, Fact>,
    paths: Vec<u64>,
    visible_paths: HashSet<u64>,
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
        let mut paths: Vec<u64> = Vec::new();
        let mut siblings: HashMap<u64, u32> = HashMap::new();
        let mut facts = HashMap::new();
        let mut visible_paths = HashSet::new();
        for node in page.nodes() {
            let kind = hash((node.parent().map(|parent| paths[parent.index]), &node.tag));
            let path = hash((kind, *siblings.entry(kind).and_modify(|count| *count += 1).or_default()));
            paths.push(path);
            if node.is_foreign() || !(node.is_visible() || node.is_usable_field()) {
                continue;
            }
            visible_paths.insert(path);
            for aspect in [Aspect::Text, Aspect::Value, Aspect::Presence, Aspect::Look] {
                if let Some(value) = measure(node, aspect) {
                    facts.insert(hash((path, aspect)), Fact { aspect, value, node: node.index });
                }
            }
        }
        Self { page, facts, paths, visible_paths }
    }

    /// In page order, text first.
    pub(super) fn changes_since<'a>(&'a self, before: &'a Self) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        for (slot, fact) in &self.facts {
            let old = before.facts.get(slot);
            if old.map_or(fact.aspect != Aspect::Look, |old| old.value != fact.value) {
                let (after, region) = (Some(self.page.at(fact.node)), self.region(fact.node, before));
                changes.push(Change {
                    aspect: fact.aspect,
                    before: old.map(|old| before.page.at(old.node)),
                    after,
                    region,
                });
            }
        }
        for (_, fact) in
            before.facts.iter().filter(|(slot, fact)| fact.aspect != Aspect::Look && !self.facts.contains_key(slot))
        {
            let region = before.region(fact.node, self);
            changes.push(Change { aspect: fact.aspect, before: Some(before.page.at(fact.node)), after: None, region });
        }
        changes.sort_by_key(|change| (change.after.is_none(), change.aspect, change.node().index));
        changes
    }

    fn region(&self, index: usize, other: &Self) -> u64 {
        let node = self.page.at(index);
        let is_new = |node: &NodeRef| !other.visible_paths.contains(&self.paths[node.index]);
        match node.lineage().take_while(is_new).last() {
            Some(top) => {
                let class = top.attribute("class").and_then(|names| names.split_whitespace().next());
                hash((top.parent().map(|parent| self.paths[parent.index]), &top.tag, class))
            }
            None => self.paths[index],
        }
    }

    /// One number for what a person reads, leaving out clocks and the regions that change by themselves.
    pub(super) fn digest(&self, is_restless: impl Fn(u64) -> bool) -> u64 {
        let is_content = |fact: &&Fact| {
            let node = self.page.at(fact.node);
            let is_calm = || !node.lineage().take(3).any(|up| is_restless(self.paths[up.index]));
            fact.aspect != Aspect::Look && !(node.is_text() && has_running_time(node.text())) && is_calm()
        };
        let facts = self.facts.values().filter(is_content).map(|fact| hash((self.paths[fact.node], fact.value)));
        hash((&self.page.url, facts.fold(0, u64::wrapping_add)))
    }
}

fn measure(node: NodeRef, aspect: Aspect) -> Option<u64> {
    match aspect {
        Aspect::Text => (node.is_text() && !node.text().is_empty()).then(|| hash(node.text())),
        _ if node.is_text() => None,
        Aspect::Value => {
            let expanded = node.attribute("aria-expanded").or(node.attribute("open"));
            let chosen: Vec<bool> = node.choices.iter().map(|choice| choice.selected).collect();
            let declared =
                (node.declared_tick(), expanded, node.attribute("aria-valuenow"), node.attribute("aria-sort"));
            (node.is_control() || node.has("aria-expanded") || node.has("aria-sort") || node.has("aria-selected"))
                .then(|| hash((&node.value, chosen, declared, node.disabled, node.attribute("aria-disabled"))))
        }
        Aspect::Presence => (node.is_control()
            || matches!(&*node.tag, "img" | "iframe" | "video" | "canvas" | "dialog"))
        .then(|| hash(["aria-label", "alt", "src", "type"].map(|name| node.attribute(name)))),
        Aspect::Look => {
            let lasts = |name: &&str| !Words::Transient.occur_in_words(&words_of(name));
            let offset =
                node.style.content.map(|content| ((node.rect.x - content.x) as i32, (node.rect.y - content.y) as i32));
            let mut look = hash(offset.unwrap_or_default());
            for (name, value) in &node.attributes {
                let part = match name.as_str() {
                    "class" => value.split_whitespace().filter(lasts).map(hash).fold(0, u64::wrapping_add),
                    "style" if !value.contains("--") && !value.is_empty() => hash(value),
                    _ if (name.starts_with("data-") || name.starts_with("aria-")) && lasts(&name.as_str()) => {
                        hash((name, value))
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
    pub fn is_under(&self, nodes: &HashSet<NodeId>) -> bool {
        self.before.iter().chain(&self.after).flat_map(|node| node.lineage()).any(|node| nodes.contains(&node.id))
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
