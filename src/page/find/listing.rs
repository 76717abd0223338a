//! Which table, grid or list a name means: by its caption, the heading over it, or one of its columns.

use super::rows::{records_in, rows_in};
use crate::page::{Fit, NodeRef, Observation, Query, Role, fit, label_key};

/// Later variants are better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    PartOfHeading,
    Text,
    Column,
    Heading,
    Caption,
}

impl Observation {
    /// The best matches, in page order. [`super::rows::Listing::of`] reads one.
    pub fn listings(&self, query: &Query, within: Option<&str>) -> Vec<NodeRef<'_>> {
        let mut found: Vec<_> = match query {
            Query::Name(name) => self.listings_named(&label_key(name)),
            Query::Node(id) => self.get(*id).map(|node| (Naming::Caption, node)).into_iter().collect(),
            Query::Selector(css) => {
                let selected = self.nodes().filter(|node| node.selectors.contains(css) && is_shown(node));
                selected.map(|node| (Naming::Caption, node)).collect()
            }
        };
        found.sort_by_key(|(_, node)| node.index);
        if let Some(text) = within {
            let nodes: Vec<_> = found.iter().map(|(_, node)| *node).collect();
            found = self.those_within(text, &nodes).into_iter().map(|index| found[index]).collect();
        }
        let best = found.iter().map(|(naming, _)| *naming).max();
        let mut nodes: Vec<_> = found.into_iter().filter(|it| Some(it.0) == best).map(|(_, node)| node).collect();
        nodes.dedup_by(|inner, outer| outer.contains(*inner));
        nodes
    }

    fn listings_named(&self, key: &str) -> Vec<(Naming, NodeRef<'_>)> {
        let may_be_named = |node: &NodeRef| {
            node.role() == Role::Table || (!node.is_text() && (node.has("aria-label") || node.has("aria-labelledby")))
        };
        let named = self.nodes().filter(may_be_named).filter(|node| is_shown(node) && !node.role().is_field());
        let named = named.filter(|node| label_key(&node.accessible_name()) == key && !is_menu(*node));
        let mut found: Vec<_> =
            named.filter_map(|node| best_in(node, node.index..end_of(node))).map(|it| (Naming::Caption, it)).collect();
        for text in self.showing(key).into_iter().take(200) {
            let (is_whole, around) = (fit(text.phrase().text(), key) == Some(Fit::Whole), text.lineage().take(8));
            let row = text.lineage().find(|up| up.role() == Role::Row);
            found.extend(match (row, around.clone().find(|up| up.role() == Role::Heading)) {
                (Some(row), _) if is_whole && around.clone().any(|up| up.role() == Role::ColumnHeader) => {
                    row.ancestors().find(is_table).map(|table| (Naming::Column, whole_table(table)))
                }
                (_, Some(heading)) if fit(heading.text(), key).is_some() => {
                    let naming = if is_whole { Naming::Heading } else { Naming::PartOfHeading };
                    listing_after(heading).map(|listing| (naming, listing))
                }
                (None, None)
                    if is_whole && text.control().is_none_or(|it| matches!(it.role(), Role::Tab | Role::Button)) =>
                {
                    // It may be a label within each card, or a heading in the first line of a table with no roles.
                    let has_many = |up: &NodeRef| up.children().filter(|it| it.size() > 2).count() > 2;
                    let own = text.ancestors().take(5).find(|up| has_many(up) && records_in(*up).len() > 1);
                    let own = own
                        .filter(|list| text.ancestors().any(|up| up.parent() == Some(*list) && up.texts().count() > 1));
                    own.or_else(|| listing_after(text)).map(|listing| (Naming::Text, listing))
                }
                _ => None,
            });
        }
        found
    }
}

fn end_of(node: NodeRef) -> usize {
    node.index + node.size()
}

fn is_shown(node: &NodeRef) -> bool {
    node.is_visible() && !node.is_foreign()
}

fn is_menu(node: NodeRef) -> bool {
    node.lineage().any(|up| {
        matches!(&*up.tag, "nav" | "footer")
            || matches!(up.role(), Role::Menu | Role::Toolbar)
            || ["navigation", "tablist", "menubar"].iter().any(|role| up.is("role", role))
    })
}

/// One that only lays out other tables is none.
fn is_table(node: &NodeRef) -> bool {
    let has_headings = || rows_in(*node).take(3).any(|row| row.children().any(|it| it.role() == Role::ColumnHeader));
    node.role() == Role::Table
        && is_shown(node)
        && (has_headings() || node.subtree().skip(1).all(|inner| inner.role() != Role::Table))
}

/// The headings may be a table of their own, over the one that scrolls.
fn whole_table(table: NodeRef) -> NodeRef {
    let has_data = |it: NodeRef| it.subtree().any(|cell| cell.role() == Role::Cell && !cell.text().is_empty());
    let has_body = |up: &NodeRef| {
        let mut later = up.page.nodes_in(end_of(table)..end_of(*up)).filter(is_table);
        later.next().is_some_and(|body| body.rect.shared_width(table.rect) > 0.8 * table.rect.width)
    };
    if has_data(table) { table } else { table.ancestors().take(3).find(has_body).unwrap_or(table) }
}

/// The section runs to the next heading that is no lower.
fn listing_after(words: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let around = words.layer().filter(|layer| layer.role() == Role::Dialog).unwrap_or(words.page.root());
    let is_next = |it: &NodeRef| {
        it.role() == Role::Heading && it.is_visible() && (words.role() != Role::Heading || it.tag <= words.tag)
    };
    let end = words.page.nodes_in(end_of(words)..end_of(around)).find(is_next).map_or(end_of(around), |it| it.index);
    // A list may have its heading among its own children.
    let own = words
        .parent()
        .filter(|up| records_in(*up).first().is_some_and(|it| (words.index + 1..=end).contains(&it.index)));
    best_in(words, end_of(words)..end).or(own)
}

/// Of those that begin in this stretch of the page: the first table, or else the list that says most.
fn best_in(near: NodeRef<'_>, stretch: std::ops::Range<usize>) -> Option<NodeRef<'_>> {
    let page = near.page;
    page.nodes_in(stretch.clone()).find(is_table).map(whole_table).or_else(|| {
        let weight = |node: NodeRef| {
            let records = records_in(node);
            records.len() * records.iter().map(|record| record.text().len()).sum::<usize>()
        };
        let lists = page.nodes_in(stretch).filter(|node| !node.is_text() && is_shown(node));
        let lists = lists.map(|node| (weight(node), node)).filter(|(weight, node)| *weight > 0 && !is_menu(*node));
        lists.max_by_key(|(weight, _)| *weight).map(|(_, node)| node)
    })
}
