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
    let fields = page.notable_nodes().filter(|node| node.role().is_field() && node.is_visible() && found.is_empty());
    let edited: Vec<_> = fields.filter(|node| label_key(&node.held_text()) == key).collect();
    found.extend(edited.into_iter().map(|node| (Fit::Whole, node)));
    found
}

/// Where every anchor lies in a record, no search from one goes beyond these.
pub(in crate::page) fn records_of<'a>(anchors: &[(Fit, NodeRef<'a>)]) -> Option<Vec<NodeRef<'a>>> {
    const MOST_RECORDS: usize = 50;
    let record = |(_, anchor): &(Fit, NodeRef<'a>)| {
        let is_bound = |it: &NodeRef| it.role() != Role::Heading && whole_of(*it, *anchor).is_none();
        anchor.lineage().find(|node| node.is_record()).filter(is_bound)
    };
    let records = anchors.iter().map(record).collect::<Option<Vec<_>>>().filter(|it| it.len() <= MOST_RECORDS)?;
    Some(records.into_iter().flat_map(|record| other_parts(record).chain([record])).collect())
}

/// A grid with pinned columns draws each row in several parts, side by side.
fn other_parts(row: NodeRef) -> impl Iterator<Item = NodeRef> {
    let is_split = |grid: &NodeRef| row.role() == Role::Row && row.tag != "tr" && row.rect.width != grid.rect.width;
    let grid = row.ancestors().find(|up| up.role() == Role::Table).filter(is_split);
    grid.into_iter().flat_map(NodeRef::subtree).filter(move |other| {
        let is_level = (other.rect.y - row.rect.y).abs() < 2.0 && (other.rect.height - row.rect.height).abs() < 2.0;
        other.role() == Role::Row && *other != row && is_level
    })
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
    let (heading, mut passed) = (heading_around(anchor), None::<(NodeRef, NodeRef)>);
    for node in anchor.lineage() {
        let (end, all) = (node.index + node.size(), between(node.index, node.index + node.size()));
        // In a flat document a section runs from its heading to the next of that rank.
        let section = heading.filter(|it| node.contains(*it) && !all.is_empty()).map_or(0..0, |heading| {
            let is_next = |it: &NodeRef| it.role() == Role::Heading && it.tag <= heading.tag;
            between(heading.index, node.page.nodes_in(heading.index + 1..end).find(is_next).map_or(end, |it| it.index))
        });
        let found = if section.is_empty() { all } else { section.clone() };
        if let Some((record, _)) = passed.filter(|(_, whole)| !found.is_empty() || *whole == node) {
            let is_own = |target: &NodeRef| {
                let is_word =
                    |it: NodeRef| !target.contains(it) && it.control().is_none_or(|it| it.role() != Role::Button);
                let mut around = target.ancestors().take_while(|up| !up.contains(record));
                (is_entry(record) || !section.is_empty() || (target.submits_form() && record.form() == target.form()))
                    && !around.any(|up| up.is_record() && up.texts().any(is_word))
            };
            return Reach {
                targets: if targets[found.clone()].iter().all(is_own) { found } else { 0..0 },
                is_record: true,
            };
        }
        let is_record = passed.is_none() && node.is_record();
        let in_parts = || other_parts(node).map(|part| between(part.index, part.index + part.size()));
        let found = Some(found).filter(|it| !it.is_empty() || !is_record);
        let found = found.or_else(|| in_parts().find(|it| !it.is_empty())).unwrap_or(0..0);
        if is_record
            && found.is_empty()
            && let Some(whole) = whole_of(node, anchor)
        {
            passed = Some((node, whole));
        } else if !found.is_empty() || is_record || node.role() == Role::Dialog {
            return Reach { targets: found, is_record };
        }
    }
    Reach { targets: 0..0, is_record: false }
}

fn heading_around(anchor: NodeRef) -> Option<NodeRef> {
    anchor.lineage().find(|up| up.role() == Role::Heading)
}

/// What a record may stand for, if it is no row of a list: an entry's menu, a section's form, or all under a heading.
fn whole_of<'a>(record: NodeRef<'a>, anchor: NodeRef) -> Option<NodeRef<'a>> {
    let has_headings = |table: NodeRef| table.subtree().take(40).any(|it| it.role() == Role::ColumnHeader);
    match record.role() {
        Role::Row if record.ancestors().find(|up| up.role() == Role::Table).is_none_or(has_headings) => None,
        Role::ListItem | Role::Article => record.parent().filter(|_| is_entry(record)),
        _ => record.form().or(heading_around(anchor).and(record.parent())),
    }
}

/// An item that is one link or button, and nothing else.
fn is_entry(node: NodeRef) -> bool {
    node.role() == Role::ListItem && node.subtree().any(|part| part.is_control() && part.text() == node.text())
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
    /// The controls on the screen that show no words: those of the record that shows `within`, or else of none.
    pub fn icons(&self, within: Option<&str>) -> Vec<NodeRef<'_>> {
        let is_icon = |node: &NodeRef| {
            let is_wordless = node.texts().all(|it| it.is_ligature() || !it.text().contains(char::is_alphabetic));
            node.is_on_screen()
                && node.bounds().width < 96.0
                && node.invites_click()
                && !node.role().is_field()
                && is_wordless
        };
        let mut icons: Vec<_> = self.nodes().filter(is_icon).filter(|node| !node.is_foreign()).collect();
        icons.dedup_by(|inner, outer| outer.contains(*inner));
        let is_row = |node: NodeRef| node.is_record() && node.texts().count() > 1;
        let is_of_record = |icon: &NodeRef| {
            icon.ancestors().any(|up| {
                is_row(up)
                    && up.is_listed()
                    && up.parent().is_some_and(|all| all.children().filter(|it| is_row(*it)).count() > 1)
            })
        };
        match within.map(|text| narrow(&anchors(self, text), &icons).unwrap_or((Fit::Whole, Vec::new()))) {
            Some((_, indices)) => indices.into_iter().map(|index| icons[index]).collect(),
            None => icons.into_iter().filter(|icon| !is_of_record(icon)).collect(),
        }
    }

    /// Those of `nodes`, which are in page order, that lie in the smallest record or section that shows `text`.
    pub fn those_within(&self, text: &str, nodes: &[NodeRef]) -> Vec<usize> {
        narrow(&anchors(self, text), nodes).map(|(_, indices)| indices).unwrap_or_default()
    }

    /// For each place that shows `folded`, the smallest node that has all of it.
    pub fn showing(&self, folded: &str) -> Vec<NodeRef<'_>> {
        let indices = self.occurrences(folded).map(|(first, last)| first.common_ancestor(last).index);
        let mut nodes: Vec<_> = indices.map(|index| self.at(index)).collect();
        nodes.dedup();
        nodes
    }
}
