//! Text that becomes a field when it is pressed, as a table's cell or a title may.

use super::Sequel;
use super::filler::{Done, Filler, REACTION_MS};
use super::options::Before;
use crate::browser::{Browser, Gesture, Typing};
use crate::page::{NodeRef, Observation, Rect, Role, same_value};

/// The plain entry that has just taken the place of the text.
pub fn editor<'p>(page: &'p Observation, before: &Before, place: Rect) -> Option<NodeRef<'p>> {
    page.focus().filter(|entry| {
        entry.accepts_typing() && entry.role() != Role::Combobox && before.lacks(*entry) && entry.rect.overlaps(place)
    })
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>, before: &Before, place: Rect) -> Done {
    let wanted = filler.job.want.to_string();
    let is_shown = |_: &Filler<'_, _>, page: &Observation| {
        let is_there =
            |node: NodeRef| node.is_visible() && node.rect.overlaps(place) && (node.is_text() || node.value.is_some());
        page.nodes().any(|node| is_there(node) && same_value(&node.held_text(), &wanted))
    };
    // Some keep the text when the focus leaves, and others only on Enter.
    for with_enter in [false, true] {
        let page = filler.page.clone();
        let Some(entry) = editor(&page, before, place) else { break };
        filler.replace(&filler.job.want.text(), Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
        match with_enter {
            _ if filler.job.sequel == Sequel::Key => {}
            true => filler.press("Enter", 1, entry.id).await?,
            false => filler.perform(Gesture::Leave).await?,
        }
        filler.until(REACTION_MS / 3, |_, page| editor(page, before, place).is_none()).await?;
        if filler.until(REACTION_MS, is_shown).await? {
            return Ok(());
        }
        let page = filler.page.clone();
        filler.click(filler.require(&page)?.node).await?;
        filler.until(REACTION_MS, |_, page| editor(page, before, place).is_some()).await?;
    }
    Err(filler.mismatch())
}
