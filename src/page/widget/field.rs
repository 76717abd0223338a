//! Fields: what a widget is made of.

use super::parts::{are_date, are_time};
use crate::page::{NodeRef, Role};

/// A widget that holds one value.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// The control, or the box around its members.
    pub node: NodeRef<'a>,
    pub shape: Shape,
    /// The radio buttons, code boxes or parts of a date or time that make it up.
    pub members: Vec<NodeRef<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One control, which its role describes.
    Single,
    /// Radio buttons, tick boxes, options or buttons, all in view.
    Choices,
    CodeBoxes,
    /// A day, a month and a year, each in a control of its own.
    DateParts,
    /// The same for an hour and a minute, with no date.
    TimeParts,
    /// An editor in which each paragraph is editable by itself.
    Blocks,
    /// Something that takes clicks and has no role.
    Custom,
}

impl Shape {
    pub fn is_parts(self) -> bool {
        matches!(self, Self::DateParts | Self::TimeParts)
    }
}

impl<'a> Field<'a> {
    /// The widget that `node` is, holds, or is the first box of.
    pub fn of(node: NodeRef<'a>) -> Option<Self> {
        let field = |node, shape, members| Some(Self { node, shape, members });
        // A select that is a button may show its choice in an input, which the label is for.
        let is_opener = |up: &NodeRef| up.role() == Role::Button && up.has_popup();
        if let Some(opener) = node.ancestors().take(5).find(is_opener).filter(|_| node.has("readonly")) {
            return field(opener, Shape::Single, vec![]);
        }
        let is_list = node.role() == Role::Listbox && node.tag != "select";
        let inner: Vec<_> = node.subtree().skip(1).filter(|part| is_part(*part, node)).collect();
        if node.role().is_field() && !is_list && !(node.role() == Role::Combobox && inner.len() > 2) {
            let row = code_boxes(node);
            return if row.first() == Some(&node) {
                field(node, Shape::CodeBoxes, row)
            } else {
                field(node, Shape::Single, vec![])
            };
        }
        let ticks: Vec<_> =
            inner.iter().copied().filter(|part| part.role().is_toggle() || part.role() == Role::Option).collect();
        match inner[..] {
            [first, _, ..] if are_time(&inner) && code_boxes(first).is_empty() => field(node, Shape::TimeParts, inner),
            _ if ticks.len() > 1 || (is_list && !ticks.is_empty()) => field(node, Shape::Choices, ticks),
            [first, ..] if code_boxes(first).len() == inner.len() => field(node, Shape::CodeBoxes, inner),
            [_, _, _, ..] if are_date(&inner) => field(node, Shape::DateParts, inner),
            [_, _, ..] if are_blocks(&inner, node) => field(node, Shape::Blocks, inner),
            [only] => Self::of(only),
            // A select's box may hold the input that filters it; a range has a thumb at each end.
            [outer, inner] if outer.contains(inner) => Self::of(outer),
            [_, _, ..] => None,
            [] if node.has_popup() => field(node, Shape::Single, vec![]),
            [] => match alike_parts(node) {
                Some(parts) => field(node, Shape::Choices, parts),
                None => {
                    let opener = node.subtree().find(|part| part.is_visible() && part.has_popup());
                    let is_clickable = node.subtree().any(|part| part.is_visible() && part.invites_click());
                    let is_drawn =
                        is_clickable || node.style.pointer_cursor || node.subtree().any(|part| part.style.boxed);
                    opener.map_or_else(|| field(node, Shape::Custom, vec![]).filter(|_| is_drawn), Self::of)
                }
            },
        }
    }
}

fn is_part(part: NodeRef, whole: NodeRef) -> bool {
    let is_member = part.role() == Role::Option && whole.role() == Role::Listbox && part.is_visible();
    (is_member || (part.is_usable_field() && (part.role() != Role::Listbox || part.tag == "select")))
        && !part.surface().unwrap_or(part).is_in_popup_of(whole)
}

/// The row of one-character inputs that `input` is in; empty if there is none.
fn code_boxes(input: NodeRef) -> Vec<NodeRef> {
    let is_box = |node: &NodeRef| {
        let is_square = node.rect.width < 72.0 && node.rect.width < 1.6 * node.rect.height;
        node.tag == "input" && node.is_text_entry() && node.is_visible() && (node.is("maxlength", "1") || is_square)
    };
    if !is_box(&input) {
        return Vec::new();
    }
    let row_in = |outer: NodeRef<'_>| {
        let boxes = outer.subtree().filter(is_box).filter(|other| other.rect.shares_line_with(input.rect));
        boxes.map(|found| found.index).collect::<Vec<_>>()
    };
    let row = input.ancestors().take(4).map(row_in).max_by_key(Vec::len).filter(|row| row.len() >= 4);
    row.into_iter().flatten().map(|index| input.page.at(index)).collect()
}

/// Nameless and unframed, one under another, with nothing written between them.
fn are_blocks(parts: &[NodeRef], whole: NodeRef) -> bool {
    let is_block = |part: &NodeRef| part.editable && !part.style.boxed && part.accessible_name().is_empty();
    let follows = |pair: &[NodeRef]| {
        let (upper, lower) = (pair[0].rect, pair[1].rect);
        (-1.0..32.0).contains(&(lower.y - upper.bottom())) && upper.shared_width(lower) > 0.0
    };
    parts.iter().all(is_block)
        && parts.windows(2).all(follows)
        && whole.texts().all(|text| text.is_in_popup_of(whole) || text.lineage().any(|up| up.editable))
}

/// Two or more clickable siblings that are built alike: segments, swatches or stars.
fn alike_parts(node: NodeRef) -> Option<Vec<NodeRef>> {
    node.subtree().take(40).filter(|outer| !outer.is_in_popup_of(node)).find_map(|outer| {
        let is_choice = |part: &NodeRef| part.is_visible() && !part.is_text() && !part.floats();
        let parts: Vec<_> = outer.children().filter(is_choice).collect();
        let first = *parts.first()?;
        let is_worded = first.text().chars().any(char::is_alphanumeric);
        let is_clickable = |part: NodeRef| part.style.pointer_cursor || part.subtree().any(NodeRef::invites_click);
        let is_alike = |part: &NodeRef| {
            // The one under the pointer may swell.
            let same_height = (part.rect.height - first.rect.height).abs() < 4.0
                || (!is_worded && (0.75..1.34).contains(&(part.rect.height / first.rect.height)));
            part.tag == first.tag
                && part.text().is_empty() == first.text().is_empty()
                && same_height
                && is_clickable(*part)
        };
        let is_chips = outer.lineage().take(4).any(|up| up.role() == Role::Combobox || up.has_popup());
        (parts.len() >= if is_worded { 2 } else { 3 } && parts.iter().all(is_alike) && !is_chips).then_some(parts)
    })
}
