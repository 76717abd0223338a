//! Fields that look like plain text and turn out to have suggestions, of which only a picked one may count.

use super::options::runs_on;
use crate::page::{NodeRef, Role, Words, label_key};

/// How far from its field a list hangs.
const GAP: f32 = 32.0;

pub fn may_come(entry: NodeRef) -> bool {
    entry.tag == "input"
        && entry.accepts_typing()
        && !entry.has("list")
        && !entry.is_input(&["email", "tel", "url", "number", "password"])
}

/// Older autocompletes have no ARIA. They do turn the browser's own suggestions off, or say what they are in a class.
pub fn is_hinted(entry: NodeRef) -> bool {
    entry.is("autocomplete", "off") || Words::Suggesting.occur_in_words(&entry.hints())
}

/// A search box holds whatever is typed; its suggestions are only a short cut.
pub fn is_search(entry: NodeRef, name: &str) -> bool {
    entry.accepts_typing()
        && (Words::SearchOrSignIn.begin(&label_key(name)) || entry.ancestors().any(|up| up.role() == Role::Search))
}

pub fn invites(option: NodeRef) -> bool {
    option.role().is_option() || option.style.pointer_cursor
}

/// The line that repeats the field's text, in a list that hangs from the field.
pub fn standing(entry: NodeRef) -> Option<NodeRef> {
    let key = label_key(&entry.held_text());
    let widget = entry.widget_box().bounds();
    let hangs = |list: NodeRef| {
        !list.contains(entry) && list.bounds().distance(widget) <= GAP && list.bounds().shared_width(widget) > 0.0
    };
    let mut lines = entry.page.occurrences(&key).map(|(first, last)| first.common_ancestor(last).phrase());
    let line = lines.find(|line| {
        let list = line.lineage().find(|up| up.floats()).filter(|list| hangs(*list));
        label_key(line.text()) == key
            && list.is_some_and(|list| !runs_on(*line, list))
            && !line.bounds().overlaps(entry.rect)
            && (is_hinted(entry) || line.lineage().take(3).any(invites))
    });
    line.map(|line| entry.page.at(line.index))
}
