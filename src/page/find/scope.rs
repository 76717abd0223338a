//! A step's `in`: the matches in the smallest row, card, dialog or section that shows a text.

use std::cmp::Reverse;

use crate::page::{Fit, NodeRef, Observation, Role, fit, label_key};

/// The places that show `text`, with how well each fits.
pub(in crate::page) fn anchors<'a>(page: &'a Observation, text: &str) -> Vec<(Fit, NodeRef<'a>)> {
    let key = label_key(text);
    let mut found: Vec<_> =
        page.showing(&key).into_iter().filter_map(|node| Some((fit(node.phrase().text(), &key)?, node))).collect();
    let is_labelled = |node: &NodeRef| node.is_visible() && !node.is_foreign() && !node.is_text() && !node.is_control();
    let labelled = page.notable_nodes().filter(|node| node.has("aria-label") || node.has("alt")).filter(is_labelled);
    found.extend(labelled.filter(|node| label_key(&node.accessible_name()) == key).map(|node| (Fit::Whole, node)));
    // A row that is being edited shows its text in a field.
    let fields = page.notable_nodes().filter(|node| node.value.is_some() && node.is_visible() && found.is_empty());
    let edited: Vec<_> = fields.filter(|node| label_key(&node.held_text()) == key).collect();
    found.extend(edited.into_iter().map(|node| (Fit::Whole, node)));
    found
}

/// Where every anchor lies in a record, no search from one goes beyond these.
pub(in crate::page) fn records_of<'a>(anchors: &[(Fit, NodeRef<'a>)]) -> Option<Vec<NodeRef<'a>>> {
    const MOST_RECORDS: usize = 50;
    let record = |(_, anchor): &(Fit, NodeRef<'a>)| {
        anchor.lineage().find(|node| node.is_record()).filter(|record| record.role() != Role::Heading)
    };
    anchors.iter().map(record).collect::<Option<Vec<_>>>().filter(|records| records.len() <= MOST_RECORDS)
}

/// The indices of the `targets` (in page order) that lie with the anchors, and how well their text fitted.
pub(in crate::page) fn narrow(anchors: &[(Fit, NodeRef)], targets: &[NodeRef]) -> Option<(Fit, Vec<usize>)> {
    let around = |wanted: Fit| -> Vec<Reach> {
        anchors.iter().filter(|(fit, _)| *fit == wanted).map(|(_, anchor)| nearest(*anchor, targets)).collect()
    };
    let whole = around(Fit::Whole);
    let chosen = smallest(&whole);
    // A record with the very name and no such control is an answer too: the one beside it is not what was meant.
    if chosen.len() == 1 || (chosen.is_empty() && whole.iter().any(|reach| reach.is_record)) {
        return (!chosen.is_empty()).then_some((Fit::Whole, chosen));
    }
    let partial = smallest(&around(Fit::Partial));
    let is_within_whole = || chosen.is_empty() || partial.iter().all(|index| chosen.contains(index));
    match partial.is_empty() {
        false if is_within_whole() && !whole.iter().any(|reach| reach.is_record) => Some((Fit::Partial, partial)),
        _ => (!chosen.is_empty()).then_some((Fit::Whole, chosen)),
    }
}

/// The targets that one anchor reaches.
struct Reach {
    targets: std::ops::Range<usize>,
    /// The search ended at a row or card, one of several like it.
    is_record: bool,
}

/// The targets of each reach that does not merely enclose another.
fn smallest(reaches: &[Reach]) -> Vec<usize> {
    let mut ranges: Vec<_> =
        reaches.iter().map(|reach| reach.targets.clone()).filter(|range| !range.is_empty()).collect();
    ranges.sort_by_key(|range| (range.end, Reverse(range.start)));
    let mut indices: Vec<usize> = Vec::new();
    for range in ranges {
        if indices.last().is_none_or(|last| *last < range.start) {
            indices.extend(range);
        }
    }
    indices
}

fn nearest(anchor: NodeRef, targets: &[NodeRef]) -> Reach {
    let between = |start: usize, end: usize| {
        targets.partition_point(|target| target.index < start)..targets.partition_point(|target| target.index < end)
    };
    for node in anchor.lineage() {
        let mut found = between(node.index, node.index + node.size());
        if found.is_empty() && node.role() == Role::Heading {
            // In a flat document a section runs from its heading to the next of that rank.
            let next = node.later_siblings().find(|later| later.tag == node.tag);
            found = between(node.index, next.map_or(node.index, |next| next.index));
            if let (None, Some(parent)) = (next, node.parent())
                && parent.children().any(|other| other.tag == node.tag && other != node)
            {
                found = between(node.index, parent.index + parent.size());
            }
        }
        let is_record = node.is_record();
        if !found.is_empty() || is_record || node.role() == Role::Dialog {
            return Reach { targets: found, is_record };
        }
    }
    Reach { targets: 0..0, is_record: false }
}

impl<'a> NodeRef<'a> {
    /// A row or card: it has several parts, and a neighbour that is built like it.
    pub fn is_record(self) -> bool {
        let has_parts = || self.texts().nth(1).is_some() || self.subtree().skip(1).any(Self::is_control);
        let class = |node: Self| node.facts().attribute("class").and_then(|names| names.split_whitespace().next());
        let outline =
            |node: Self| node.children().filter(|child| !child.is_text()).map(|child| &child.facts().tag).take(2);
        let is_twin = |other: Self| {
            let is_alike = other.tag == self.tag && class(other) == class(self) && outline(other).eq(outline(self));
            other != self && is_alike && other.texts().nth(1).is_some()
        };
        let has_twin = || self.parent().is_some_and(|parent| parent.children().take(8).any(is_twin));
        match self.role() {
            Role::Row | Role::Article => true,
            Role::ListItem => has_parts(),
            Role::Cell | Role::RowHeader | Role::ColumnHeader => false,
            _ => !self.is_text() && !self.style.inline && has_parts() && has_twin(),
        }
    }

    /// A record by its role, or one of three or more that are alike.
    pub fn is_listed(self) -> bool {
        let is_alike = |other: &Self| other.tag == self.tag && other.size().abs_diff(self.size()) <= self.size() / 4;
        matches!(self.role(), Role::Row | Role::Article | Role::ListItem)
            || self.parent().is_some_and(|parent| parent.children().filter(is_alike).nth(2).is_some())
    }

    /// For a piece of text, all the text that is read as one with it: up to the edges of its element, or to the
    /// control or block that stands next to it.
    pub fn phrase(self) -> Self {
        let is_plain = |node: Self| node.style.inline && !node.is_control() || node.text().is_empty();
        match self.parent() {
            Some(parent) if self.is_text() && parent.children().all(is_plain) => parent,
            _ => self,
        }
    }
}

impl Observation {
    /// For each place that shows `folded`, the smallest node that has all of it.
    pub fn showing(&self, folded: &str) -> Vec<NodeRef<'_>> {
        let indices = self.occurrences(folded).map(|(first, last)| first.common_ancestor(last).index);
        let mut nodes: Vec<_> = indices.map(|index| self.at(index)).collect();
        nodes.dedup();
        nodes
    }
}
