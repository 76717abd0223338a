//! Fields: which widget a label means, and what that widget is made of.

use super::parts::{are_date, are_time};
use crate::page::{NodeRef, Role, Words};

/// How far from its label a widget may be, in pixels. In a settings row the switch is at the far end of the line.
const BESIDE: f32 = 1200.0;
const BELOW: f32 = 120.0;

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

    /// The widget that a piece of plain text labels, judged by where they stand.
    pub(in crate::page) fn labelled_by(text: NodeRef<'a>, is_flag: bool) -> Option<NodeRef<'a>> {
        if let Some(label) = text.lineage().find(|node| node.labelled_control().is_some_and(|it| it.is_usable_field()))
        {
            // The label of a first radio button or code box is often meant for all of them.
            let control = label.labelled_control()?;
            return (is_flag == control.role().is_toggle()).then_some(control);
        }
        if text.lineage().any(|node| node.editable || node.role().is_option() || node.role() == Role::Link) {
            return None;
        }
        if is_flag { toggle_beside(text) } else { widget_after(text) }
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

fn is_near(label: NodeRef, widget: NodeRef) -> bool {
    let line = label.lineage().take(4).take_while(|up| up.text() == label.text() && !up.contains(widget)).last();
    let widget = widget.surface().unwrap_or(widget).bounds();
    let is_beside = label.bounds().shares_line_with(widget) && label.bounds().distance(widget) <= BESIDE;
    is_beside || line.unwrap_or(label).bounds().distance(widget) <= BELOW
}

fn nearest<'a>(label: NodeRef<'a>, widgets: impl Iterator<Item = NodeRef<'a>>) -> Option<NodeRef<'a>> {
    let distance = |widget: &NodeRef| {
        let bounds = widget.surface().unwrap_or(*widget).bounds();
        let is_aligned = bounds.shares_line_with(label.bounds()) || bounds.shared_width(label.bounds()) > 0.0;
        label.bounds().distance(bounds) as u32 + if is_aligned { 0 } else { BESIDE as u32 }
    };
    widgets.filter(|widget| is_near(label, *widget)).min_by_key(distance)
}

/// A field with a label of its own is not the one that other text near it means. The "Off" and "On" of a switch are none.
fn is_free(widget: NodeRef, text: NodeRef) -> bool {
    let is_state = |word: &str| Words::On.include(word) || Words::Off.include(word) || matches!(word, "yes" | "no");
    let is_name = |caption: &NodeRef| {
        !(widget.role().is_toggle() && caption.texts().all(|it| is_state(it.folded())) && caption.texts().count() > 1)
    };
    let mut captions = widget.captions().filter(is_name).peekable();
    captions.peek().is_none() || captions.any(|caption| caption.contains(text) || widget.widget_box().contains(caption))
}

fn toggle_beside(text: NodeRef) -> Option<NodeRef> {
    for outer in text.ancestors().take(5) {
        let toggles = outer.subtree().filter(|node| node.role().is_toggle() && node.is_usable_field());
        let is_small_shape = |node: &NodeRef| {
            let is_small = (10.0..=80.0).contains(&node.rect.width) && (10.0..=44.0).contains(&node.rect.height);
            let is_wordless = node.text().chars().filter(|letter| letter.is_alphanumeric()).count() <= 3;
            !node.is_text() && node.is_visible() && is_small && is_wordless && !node.contains(text)
        };
        if toggles.clone().next().is_some() {
            let beside = toggles
                .clone()
                .filter(|toggle| toggle.surface().is_some_and(|it| it.bounds().shares_line_with(text.bounds())));
            let alone = toggles.clone().next().filter(|only| toggles.count() == 1 && is_near(text, *only));
            return nearest(text, beside).or(alone).filter(|toggle| is_free(*toggle, text));
        }
        // With no role, the state is in the classes of the row or of its box, and either takes the click.
        if let Some(shape) = nearest(text, outer.subtree().filter(is_small_shape)) {
            return Some(if outer.style.pointer_cursor || outer.invites_click() { outer } else { shape });
        }
    }
    None
}

fn widget_after(text: NodeRef) -> Option<NodeRef> {
    for wrapper in text.lineage().take(7) {
        let mut plain_texts = 0;
        for later in wrapper.later_siblings().filter(|later| later.is_visible() || later.is_usable_field()) {
            if let Some(number) = later
                .later_siblings()
                .find(|next| !next.text().is_empty())
                .filter(|next| is_stepped_number(later, *next))
            {
                return Some(number);
            }
            let is_next_label =
                later.role() == Role::Heading || (later.tag == "label" && later.labelled_control().is_none());
            let is_help_icon = later.bounds().width < 28.0 && !later.subtree().any(NodeRef::is_usable_field);
            if is_next_label && !later.bounds().shares_line_with(text.bounds()) || plain_texts > 3 {
                return None;
            }
            // What stands beside a section's heading and holds no field is its toolbar.
            let is_toolbar = text.lineage().take(3).any(|up| up.role() == Role::Heading)
                && later.bounds().shares_line_with(text.bounds())
                && !later.subtree().any(NodeRef::is_usable_field);
            if let Some(found) =
                Some(later).filter(|_| !is_help_icon && !is_toolbar).and_then(|later| widget_in(later, text))
            {
                return found;
            }
            plain_texts += usize::from(!later.text().is_empty());
        }
        // What the label's own wrapper holds is its widget, though it was not understood; the next one is not.
        if wrapper
            .later_siblings()
            .any(|later| later.subtree().any(|node| node.role().is_field() && !node.style.hidden))
        {
            return None;
        }
        // A floating label comes after its field, and a placeholder lies inside it.
        let parent = wrapper.parent()?;
        let mut earlier = parent.subtree().filter(|node| node.is_usable_field() && node.index < text.index);
        if let Some(only) = earlier.next() {
            let is_at_field = only.widget_box().bounds().distance(text.bounds()) < 12.0;
            if earlier.next().is_none() && is_at_field && is_free(only, text) && !only.role().is_toggle() {
                return Some(only);
            }
        }
    }
    None
}

/// A plain number with a minus button before it.
fn is_stepped_number(button: NodeRef, number: NodeRef) -> bool {
    let is_minus = Words::Decrease.include(button.folded())
        || (button.text().is_empty() && Words::Decrease.occur_in(&button.clues()));
    is_minus && !number.is_text() && number.text().parse::<f64>().is_ok()
}

/// A lone button is taken for a select only if it looks like one: a fill must never press "Save".
fn is_command(node: NodeRef) -> bool {
    let mut buttons = node.subtree().filter(|part| part.role() == Role::Button && part.is_visible());
    let Some(button) = buttons.next().filter(|_| buttons.next().is_none()) else { return false };
    let has_arrow = || {
        let is_icon = |part: NodeRef| {
            part != button && !part.is_text() && part.text().is_empty() && part.rect.x > button.rect.centre().x
        };
        format!("{}{}", button.text(), button.glyph()).contains(['▾', '▼', '⌄', '∨', '˅', '⏷', '▿', '📅'])
            || button.subtree().any(is_icon)
    };
    // An anchor for a list that is not drawn yet.
    let hides_list = || button != node && node.style.position == crate::page::Position::Relative;
    let is_picker = Words::Choose.occur_in(&button.clues()) || has_arrow() || hides_list();
    !button.has_popup() && !button.has("aria-expanded") && (Words::are_risky(button.folded()) || !is_picker)
}

/// The widget for `text` in the sibling `later`: `None` to look further, `Some(None)` if it belongs to another label.
fn widget_in<'a>(later: NodeRef<'a>, text: NodeRef<'a>) -> Option<Option<NodeRef<'a>>> {
    let fields = later.subtree().filter(|node| node.is_usable_field());
    let Some(first) = fields.clone().next() else {
        let is_button =
            later.subtree().any(|node| node.submits_form() || node.role() == Role::Link) || is_command(later);
        let widget = Field::of(later).filter(|_| !is_button && !later.is_text())?;
        return Some(Some(widget.node).filter(|node| is_near(text, *node)));
    };
    if first.role().is_toggle() && fields.clone().nth(1).is_none() {
        // Each radio button has a wrapper of its own, so the group is their parent.
        let group = later.parent().filter(|group| Field::of(*group).is_some_and(|field| field.shape == Shape::Choices));
        return Some(group.filter(|_| is_near(text, first)));
    }
    Some(match Field::of(later) {
        Some(field) if field.shape != Shape::Single => Some(field.node).filter(|_| is_near(text, first)),
        // A slider's thumb may be at the far end of its track.
        Some(field) => Some(field.node).filter(|node| {
            is_near(text, if node.role() == Role::Slider { later } else { *node }) && is_free(*node, text)
        }),
        None => nearest(text, fields).filter(|node| is_free(*node, text)),
    })
}
