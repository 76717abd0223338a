//! Numbers that are stepped or slid, and the parts that move them.

use crate::page::{Field, NodeRef, Role, Shape, Words, fold, numbers_in};

/// Whether the field shows a number that cannot be typed.
pub fn is_stepped(field: &Field) -> bool {
    let has_buttons = || [Words::Increase, Words::Decrease].iter().all(|it| button(field, *it).is_some());
    let is_counter = |role| role == Role::Spinbutton || (role != Role::Combobox && has_buttons());
    thumb_of(field) != field.node
        || (!field.node.accepts_typing() && value_of(field).is_some() && is_counter(field.node.role()))
}

/// With no role, a slider is a long thin track with one small handle placed along it.
fn bare_thumb(widget: NodeRef) -> Option<NodeRef> {
    let parts = widget.subtree().take(20).filter(|part| part.is_visible());
    let is_thumb = |part: &NodeRef| {
        let is_on_track = |track: NodeRef| {
            track.rect.width > 80.0 && track.rect.height <= 32.0 && track.rect.shares_line_with(part.rect)
        };
        part.floats() && (8.0..=48.0).contains(&part.rect.width) && parts.clone().any(is_on_track)
    };
    let mut thumbs: Vec<_> =
        parts.clone().filter(is_thumb).filter(|part| part.has("style") || part.has("tabindex")).collect();
    // The value may ride above the handle, and the filled part of the track may be as short as a handle.
    if thumbs.len() > 1 {
        thumbs.retain(|thumb| thumb.text().is_empty() && thumb.rect.width < 2.0 * thumb.rect.height);
    }
    let mut thumbs = thumbs.into_iter();
    thumbs.next().filter(|_| thumbs.next().is_none() && !widget.text().chars().any(char::is_alphabetic))
}

/// What takes the keys and the pointer. A handle may keep its value in a read-only input.
pub fn thumb_of<'a>(field: &Field<'a>) -> NodeRef<'a> {
    let node = field.node;
    let handle = node.parent().filter(|up| node.is_input(&["range"]) && node.has("readonly") && up.is("tabindex", "0"));
    if field.shape == Shape::Custom { bare_thumb(node) } else { handle }.unwrap_or(node)
}

pub fn value_of(field: &Field) -> Option<f64> {
    let node = field.node;
    let number_in = |text: &str| match numbers_in(&text.replace([',', ' '], ""))[..] {
        [only] => Some(only as f64),
        _ => None,
    };
    // A bare slider shows its value in a caption just above it, or beside it.
    let in_caption = || {
        let texts = node.ancestors().nth(1)?.texts().filter(|text| text.bounds().distance(node.bounds()) < 60.0);
        // Of those on the slider itself, the ones at its ends are its limits.
        let distance = |text: NodeRef| [node, thumb_of(field)].map(|it| text.bounds().distance(it.bounds()) as u32);
        let numbers = texts.filter_map(|text| Some((distance(text), number_in(text.text())?)));
        numbers.min_by_key(|(distance, _)| *distance).map(|(_, number)| number)
    };
    let lone_number = || number_in(&node.held_text()).or_else(|| in_caption().filter(|_| thumb_of(field) != node));
    node.value
        .as_deref()
        .and_then(|value| value.trim().parse().ok())
        .or(node.number("aria-valuenow"))
        .or_else(lone_number)
}

pub fn button<'a>(field: &Field<'a>, direction: Words) -> Option<NodeRef<'a>> {
    let says_so = |node: &NodeRef| {
        let is_sign = direction.include(&fold(node.text()));
        let words: String = node.clues().chars().filter(|letter| !"+-".contains(*letter)).collect();
        node.is_visible()
            && node.invites_click()
            && *node != field.node
            && (is_sign || (node.text().len() < 4 && direction.occur_in(&words)))
    };
    let is_alone = |around: &NodeRef| around.subtree().filter(|node| node.is_usable_field()).count() <= 1;
    let is_near = |node: &NodeRef, around: NodeRef| {
        around.rect.height < 120.0 || node.bounds().distance(field.node.bounds()) < 48.0
    };
    let mut around = field.node.lineage().take(4).take_while(is_alone);
    around.find_map(|around| around.subtree().find(|node| says_so(node) && is_near(node, around)))
}
