//! One-line text fields: plain, controlled by a framework, or masked.

use super::filler::{Done, Filler, REACTION_MS};
use super::{clock, stepper, suggestion};
use crate::browser::{Browser, Typing};
use crate::page::{Field, NodeRef, Role, same_value};
use crate::task::Key;

/// Longer text goes in all at once, as a person would paste it.
const MOST_KEYS: usize = 80;

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    let (entry, text) = (field.node, filler.job.want.text());
    let wanted = text.to_string();
    if filler.job.is_refill && shows(&field, &wanted) && suggestion::standing(entry).is_some() {
        return suggestion::take_standing(filler).await;
    }
    let is_unseen = super::is_unseen(&field, &filler.job.want);
    // A query goes in whole, since the results for its beginning might come last.
    let is_query = entry.role() == Role::Searchbox || suggestion::is_search(entry, &filler.job.locator.name);
    // In a phone field, the key for a plus may open the list of countries.
    let is_pasted = is_query || wanted.chars().count() > MOST_KEYS || wanted.starts_with('+');
    let first = if is_pasted { Typing::Insert } else { Typing::Keys };
    let focus = filler.enter(entry).await?;
    for (attempt, style) in [first, Typing::Keys, Typing::Insert].into_iter().enumerate() {
        let is_empty = attempt == 0 && filler.page.get(focus).is_some_and(|node| node.held_text().is_empty());
        let mut typed = text.clone();
        if attempt == 1 {
            let shown = filler.require(&filler.page)?.shown();
            typed =
                as_amount_like(&shown, &wanted).filter(|_| !is_unseen).map_or(typed, |amount| amount.as_str().into());
            // Some masks keep their caret where it was, whatever is selected.
            filler.replace(&"".into(), style, false, focus).await?;
            filler.press("Home", 1, focus).await?;
        }
        filler.replace(&typed, style, is_empty || attempt == 1, focus).await?;
        if let Some(last) = wanted.chars().rfind(|letter| letter.is_alphanumeric()).filter(|_| is_query && attempt == 0)
        {
            // Some pages listen only to keys.
            filler.press_mutely(Key::typing(last), focus).await?;
        }
        let is_in = if is_unseen {
            filler.holds_unseen(&[focus]).await?
        } else {
            filler.until_field(REACTION_MS / 3, |field| has_taken(field, &wanted)).await?
        };
        if is_in && !is_unseen {
            let read_back = filler.page.clone();
            suggestion::take(filler, entry).await?;
            if filler.picked.is_none() {
                // What the field shows after the wait for a list is not known to be right.
                filler.page = read_back;
            }
            if filler.picked.is_none() && clock::suits(&wanted) && !filler.takes_free_text() {
                clock::commit(filler, entry).await?;
            }
        }
        if is_in {
            return Ok(());
        }
        // It ignores keys, and would take inserted text without losing the old.
        if filler.field(&filler.page).is_some_and(|now| now.shown() == field.shown() && stepper::has_buttons(&now)) {
            return stepper::fill(filler).await;
        }
    }
    Err(filler.mismatch())
}

/// An amount as the field that got it wrong writes amounts. It may ignore a point and want a comma, or take its digits
/// from the right, as a till does, so that 1250 shows as 12.50.
fn as_amount_like(shown: &str, wanted: &str) -> Option<String> {
    let (whole, fraction) = wanted.split_once('.').unwrap_or((wanted, ""));
    let number = shown.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let decimals = number.rfind(['.', ',']).map(|at| &number[at..]).filter(|decimals| decimals.len() <= 3);
    let (mark, places) = decimals.map_or((",", 0), |decimals| (&decimals[..1], decimals.len() - 1));
    let is_amount = [whole.trim_start_matches('-'), fraction].concat().bytes().all(|byte| byte.is_ascii_digit());
    (is_amount && places + fraction.len() > 0 && !shown.is_empty())
        .then(|| format!("{whole}{mark}{fraction:0<places$}"))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_typed_again_as_the_field_writes_amounts() {
        for (shown, wanted, typed) in [
            ("12.50", "1250", Some("1250.00")),
            ("1,25 €", "12.5", Some("12,50")),
            ("123.450,00 €", "1234.5", Some("1234,50")),
            ("-12.345", "-1234.5", Some("-1234,5")),
            ("1,250", "12500", None),
            ("12.50", "A-1250", None),
            ("125", "1250", None),
        ] {
            assert_eq!(as_amount_like(shown, wanted).as_deref(), typed, "{wanted} shown as {shown}");
        }
    }
}
