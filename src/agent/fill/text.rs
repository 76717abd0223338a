//! One-line text fields: plain, controlled by a framework, or masked.

use super::dropdown;
use super::hand::{Done, Hand, REACTION_MS};
use crate::agent::{Driver, Typing};
use crate::observation::{Field, NodeRef, Words, same_value};

/// Longer text goes in all at once, as a person would paste it.
const MOST_KEYS: usize = 80;

pub async fn fill(hand: &mut Hand<'_, impl Driver>) -> Done {
    let page = hand.page.clone();
    let entry = hand.require(&page)?.node;
    let text = hand.job.want.text();
    let is_unseen = text.has_secret() || entry.is_input(&["password"]);
    // In a phone field, the key for a plus may open the list of countries.
    let first = if text.to_string().chars().count() > MOST_KEYS || text.to_string().starts_with('+') {
        Typing::Insert
    } else {
        Typing::Keys
    };
    let focus = hand.enter(entry).await?;
    for (attempt, style) in [first, Typing::Keys, Typing::Insert].into_iter().enumerate() {
        let is_empty = attempt == 0 && hand.page.get(focus).is_some_and(|node| node.held_text().is_empty());
        if attempt == 1 {
            // Some masks keep their caret where it was, whatever is selected.
            hand.replace(&"".into(), style, false, focus).await?;
            hand.press("Home", 1, focus).await?;
        }
        hand.replace(&text, style, is_empty || attempt == 1, focus).await?;
        let wanted = text.to_string();
        let is_in = if is_unseen {
            hand.holds_unseen(&[focus]).await?
        } else {
            hand.until_field(REACTION_MS / 3, |field| has_taken(field, &wanted)).await?
        };
        if is_in {
            let is_free_text = entry.attribute("type").is_none() || entry.is_input(&["text", "search"]);
            let may_have_list = is_free_text && !entry.has("list") && !is_unseen;
            return if may_have_list {
                dropdown::take_suggestion(hand, &page, hints_at_list(entry)).await
            } else {
                Ok(())
            };
        }
    }
    Err(hand.mismatch())
}

/// Older autocompletes have no ARIA. They do turn the browser's own suggestions off, or say what they are in a class.
fn hints_at_list(entry: NodeRef) -> bool {
    // The input of a select may be drawn over the whole of its box, and the class be the box's.
    let marked = entry.parent().filter(|_| entry.floats()).unwrap_or(entry);
    entry.is("autocomplete", "off") || Words::Suggesting.occur_in_words(&marked.hints())
}

pub fn shows(field: &Field, wanted: &str) -> bool {
    // A phone field may move the dialling code into a button beside the number.
    let with_code = || {
        let mut beside = field.node.ancestors().take(2).flat_map(NodeRef::texts);
        let code =
            beside.find(|text| text.text().starts_with('+') && text.bounds().shares_line_with(field.node.bounds()))?;
        Some(format!("{} {}", code.text(), field.shown()))
    };
    same_value(&field.shown(), wanted)
        || (wanted.starts_with('+') && with_code().is_some_and(|shown| same_value(&shown, wanted)))
}

/// Once the value has been typed, the field may also have put it in its own case, or after its own dialling code.
pub fn has_taken(field: &Field, wanted: &str) -> bool {
    let shown = field.shown();
    let national = shown
        .strip_prefix('+')
        .and_then(|number| number.split_once([' ', '(', '-']))
        .filter(|(code, _)| code.len() <= 3);
    shows(field, wanted)
        || [wanted.to_uppercase(), wanted.to_lowercase()].contains(&shown)
        || national.is_some_and(|(_, rest)| same_value(rest, wanted))
}
