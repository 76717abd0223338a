//! What a person calls a field that has no label: its row's or column's heading, or the prompt that it shows.

use crate::page::{NodeRef, Observation, Role, Words, label_key};

/// A placeholder is as wide as the text that is to replace it, and a button as wide as its words.
const NARROWEST_PLACEHOLDER: f32 = 300.0;

/// In page order. `key` is a [`label_key`].
pub(super) fn fields_called<'a>(page: &'a Observation, key: &str, is_flag: bool) -> Vec<NodeRef<'a>> {
    let is_field = |node: &NodeRef| node.is_usable_field() && node.role().is_toggle() == is_flag;
    let is_prompted = |select: &NodeRef| select.choices.first().is_some_and(|first| label_key(&first.label) == key);
    let mut fields: Vec<_> = page.nodes().filter(is_prompted).filter(is_field).collect();
    for text in page.showing(key) {
        let holders = text.lineage().take_while(|up| label_key(up.text()) == key);
        for holder in holders.take(6) {
            fields.extend(headed_by(holder).filter(is_field));
            fields.extend(Some(holder).filter(|it| !is_flag && is_placeholder(*it)));
        }
    }
    fields.sort_by_key(|field| field.index);
    fields.dedup_by(|inner, outer| outer.contains(*inner));
    fields
}

/// All that is in a heading's row, or in its column.
fn headed_by(heading: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    let around = match heading.role() {
        Role::RowHeader => heading.parent(),
        Role::ColumnHeader => heading.ancestors().find(|up| up.role() == Role::Table),
        _ => None,
    };
    around.into_iter().flat_map(NodeRef::subtree).filter(move |node| {
        let across = node.surface().unwrap_or(*node).bounds().centre().x;
        heading.role() == Role::RowHeader || (heading.rect.x..heading.rect.right()).contains(&across)
    })
}

/// A paragraph that turns into an editor when it is pressed.
fn is_placeholder(node: NodeRef) -> bool {
    let is_line = node.tag == "p" && node.rect.width >= NARROWEST_PLACEHOLDER;
    is_line && node.invites_click() && !node.has_popup() && !Words::are_risky(node.folded())
}
