//! Times, with or without a date, and months that are typed into a picker's input. Until its pop-up has taken them, they are only a draft.

use super::dropdown::accept;
use super::filler::{Done, Filler, REACTION_MS};
use super::options::Before;
use crate::browser::Browser;
use crate::guard::is_in_motion;
use crate::page::{NodeRef, Observation, month_in, numbers_in};
use crate::task::Key;

pub fn suits(value: &str) -> bool {
    match numbers_in(value)[..] {
        [.., 0..=59, 0..=59] if value.contains(':') => value.len() <= 24,
        [1000..=2999, 1..=12] | [1..=12, 1000..=2999] => value.len() <= 7,
        _ => false,
    }
}

/// By the pop-up's "OK", or else by Enter. A field that opens none is left as it is.
pub async fn commit(filler: &mut Filler<'_, impl Browser>, entry: NodeRef<'_>) -> Done {
    let before = Before::of(entry.page);
    let is_open = |page: &Observation| {
        let is_cell = |text: &NodeRef| text.text().parse::<u8>().is_ok() || month_in(text.folded()).is_some();
        let cells = page.root().texts().filter(|text| before.lacks(*text)).filter(is_cell);
        cells
            .filter(|cell| cell.layer().is_some_and(|popup| !page.get(entry.id).is_some_and(|it| popup.contains(it))))
            .count()
            >= 8
    };
    if !filler.until(REACTION_MS / 2, |_, page| is_open(page)).await? {
        return Ok(());
    }
    filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
    if !accept(filler, &before).await? {
        filler.press_mutely(Key::named("Enter"), entry.id).await?;
    }
    filler.until(REACTION_MS, |_, page| !is_open(page)).await?;
    filler.confirm().await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_times_and_months_suit() {
        for value in ["14:30", "2:30 PM", "2027-03-04 14:30:15", "2029-08", "08/2029"] {
            assert!(suits(value), "{value}");
        }
        for value in
            ["2027-03-04", "555-0143", "1430", "Flat 3, 2010 Main Street", "Re: rooms 12 and 14, for next week"]
        {
            assert!(!suits(value), "{value}");
        }
    }
}
