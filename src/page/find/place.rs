//! The names that a field has by its place: the words that stand by it, the heading of its row or column, and what it
//! shows. They go by where things are drawn, so they hold whatever the markup is.

use crate::page::{NodeRef, Observation, Rect, Role, Words, label_key};

/// A placeholder is as wide as the text that is to replace it, and a button as wide as its words.
const NARROWEST_PLACEHOLDER: f32 = 300.0;
/// How far from its words a field may be: along the line, under them, and from the field before it. In pixels.
const BESIDE: f32 = 600.0;
const BELOW: f32 = 80.0;
const NEXT: f32 = 80.0;
/// How far around the words fields are sought, in nodes.
const MOST_NODES: usize = 600;

/// In page order. `key` is a [`label_key`].
pub(super) fn fields_called<'a>(page: &'a Observation, key: &str, is_flag: bool) -> Vec<NodeRef<'a>> {
    let is_field = |node: &NodeRef| node.is_usable_field() && node.role().is_toggle() == is_flag;
    let is_prompted = |select: &NodeRef| select.choices.first().is_some_and(|first| label_key(&first.label) == key);
    let is_known_by_text = |entry: &NodeRef| {
        let kind = if entry.role() == Role::Searchbox { "search" } else { "" };
        entry.is_text_entry() && (label_key(&entry.held_text()) == key || kind == key) && entry.names().is_empty()
    };
    let mut fields: Vec<_> =
        page.nodes().filter(|it| is_prompted(it) || is_known_by_text(it)).filter(is_field).collect();
    let texts = page.showing(key);
    for text in &texts {
        let holders = text.lineage().take_while(|up| label_key(up.text()) == key).take(6);
        fields.extend(holders.filter(|it| !is_flag && is_placeholder(*it)));
        if label_key(text.phrase().text()) == key {
            fields.extend(headed_by(*text).into_iter().filter(is_field));
        }
    }
    if fields.is_empty() {
        // The whole of a text, or the first sentence of an instruction.
        let passage = |text: NodeRef<'a>| {
            let paragraph = text.lineage().find(|up| !up.style.inline)?;
            let begins = paragraph.folded().strip_prefix(key).is_some_and(|rest| rest.starts_with(['.', '?', '!']));
            Some(text).filter(|_| label_key(text.phrase().text()) == key).or(Some(paragraph).filter(|_| begins))
        };
        fields.extend(texts.into_iter().filter_map(passage).flat_map(|words| fields_by(words, is_flag)));
    }
    fields.sort_by_key(|field| field.index);
    fields.dedup_by(|inner, outer| outer.contains(*inner));
    fields
}

fn place_of(field: NodeRef) -> Rect {
    let surface = field.surface().unwrap_or(field);
    if field.role().is_field() && !field.role().is_toggle() { surface.widget_box() } else { surface }.bounds()
}

fn is_words(node: &NodeRef) -> bool {
    node.is_text() && node.is_visible() && node.text().contains(char::is_alphabetic) && !node.is_ligature()
}

/// The nearest field that has no nearer words, with any nameless ones that follow it on its line.
fn fields_by(words: NodeRef<'_>, is_flag: bool) -> Vec<NodeRef<'_>> {
    let is_other_thing = words.lineage().any(|up| up.editable || up.role() == Role::ColumnHeader)
        || words.control().is_some_and(|control| control.role() != Role::Link);
    let is_taken = words.lineage().filter_map(NodeRef::labelled_control).any(NodeRef::is_usable_field);
    if is_other_thing || is_taken {
        return Vec::new();
    }
    let around = words.page.nodes_in(words.index.saturating_sub(MOST_NODES)..words.index + MOST_NODES);
    let (texts, elements): (Vec<_>, Vec<_>) = around.partition(|node| node.is_text());
    let widget = |node: NodeRef<'_>| match node.is_usable_field() {
        true => (node.role().is_toggle() == is_flag && node.captions().next().is_none()).then_some(node.index),
        false => (node.tag == "select" && !is_flag).then(|| node.stand_in())?.map(|it| it.index),
    };
    let fields = elements.into_iter().filter_map(widget).map(|index| words.page.at(index));
    let fields: Vec<_> = fields.filter(|it| it.layer() == words.layer() || it.floats()).collect();
    let is_rival = |text: &&NodeRef| {
        is_words(text) && !words.phrase().contains(**text) && text.control().is_none() && text.layer() == words.layer()
    };
    let is_own = |field: NodeRef, own: f32| {
        let place = place_of(field);
        let rivals = texts.iter().filter(is_rival).filter(|text| !place.contains(text.bounds().centre()));
        rivals.filter_map(|text| distance(text.bounds(), place, is_flag)).all(|other| other >= own)
    };
    let ranked = fields.iter().filter_map(|field| Some((distance(words.bounds(), place_of(*field), is_flag)?, *field)));
    let nearest = ranked.min_by(|one, other| one.0.total_cmp(&other.0)).filter(|(own, field)| is_own(*field, *own));
    let next = |last: &NodeRef| {
        let next = *fields.iter().find(|field| field.index >= last.index + last.size())?;
        let is_parted = words.page.nodes_in(last.index + last.size()..next.index).any(|node| is_words(&node));
        let is_near = next.bounds().shares_line_with(last.bounds()) && next.bounds().distance(last.bounds()) < NEXT;
        (is_near && !is_parted && !is_flag && (!next.role().is_field() || next.accessible_name().is_empty()))
            .then_some(next)
    };
    std::iter::successors(nearest.map(|(_, field)| field), next).collect()
}

/// How far a reader goes from the words to the field, if they are read as its label at all. The line comes first.
fn distance(words: Rect, field: Rect, is_flag: bool) -> Option<f32> {
    let gap = words.distance(field);
    if words.shares_line_with(field) && words.y < field.y + BELOW {
        let is_read_on = field.right() > words.right() || (is_flag && gap < NEXT);
        return (is_read_on && gap < BESIDE).then_some(gap / BESIDE);
    }
    (field.y > words.y && field.shared_width(words) > 0.0 && gap < BELOW).then_some(1.0 + gap / BELOW)
}

/// All that is in the row or the column that these words head.
fn headed_by(words: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let declared = words.lineage().take(8).find(|up| matches!(up.role(), Role::RowHeader | Role::ColumnHeader));
    let Some(heading) = declared.or_else(|| plain_heading(words)) else { return Vec::new() };
    if heading.role() == Role::RowHeader {
        return heading.parent().into_iter().flat_map(NodeRef::subtree).collect();
    }
    let is_under = |node: &NodeRef| {
        let place = node.surface().unwrap_or(*node).bounds().centre();
        node.is_usable_field()
            && (heading.rect.x..heading.rect.right()).contains(&place.x)
            && (declared.is_some() || (place.y > heading.rect.bottom() && node.captions().next().is_none()))
    };
    // The headings may be a table of their own, over one that scrolls.
    let has_rows = |table: &NodeRef| table.subtree().any(|it| it.role() == Role::Cell || is_under(&it));
    let table = heading.ancestors().take(6).find(has_rows);
    table.into_iter().flat_map(NodeRef::subtree).filter(is_under).collect()
}

/// With no role, a column's heading is one of three or more words in boxes that are alike, on a line with no field.
fn plain_heading(words: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let cell = words.lineage().take(8).take_while(|up| up.folded() == words.phrase().folded()).last()?;
    let line = cell.parent()?;
    let is_like = |other: &NodeRef| {
        other.tag == cell.tag && other.rect.shares_line_with(cell.rect) && other.texts().any(|it| is_words(&it))
    };
    let is_line = line.rect.height < 2.0 * cell.rect.height + 16.0 && line.children().filter(is_like).count() > 2;
    let is_menu = words.control().is_some_and(|control| control.role() != Role::Button);
    (is_line && !is_menu && !line.subtree().any(NodeRef::is_usable_field)).then_some(cell)
}

/// A paragraph that turns into an editor when it is pressed.
fn is_placeholder(node: NodeRef) -> bool {
    let is_line = node.tag == "p" && node.rect.width >= NARROWEST_PLACEHOLDER;
    is_line && node.invites_click() && !node.has_popup() && !Words::are_risky(node.folded())
}
