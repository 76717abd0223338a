//! Text that becomes a field when it is pressed, as a table's cell or a title may.

use super::Sequel;
use super::hand::{Done, Hand, REACTION_MS};
use super::options::Before;
use crate::agent::{Driver, Gesture, Typing};
use crate::observation::{NodeRef, Observation, Rect, Role, same_value};

/// The plain entry that has just taken the place of the text.
pub fn editor<'p>(page: &'p Observation, before: &Before, place: Rect) -> Option<NodeRef<'p>> {
    page.focus().filter(|entry| {
        entry.accepts_typing() && entry.role() != Role::Combobox && before.lacks(*entry) && entry.rect.overlaps(place)
    })
}

pub async fn fill(hand: &mut Hand<'_, impl Driver>, before: &Before, place: Rect) -> Done {
    let wanted = hand.job.want.to_string();
    let is_shown = |_: &Hand<'_, _>, page: &Observation| {
        let is_there =
            |node: NodeRef| node.is_visible() && node.rect.overlaps(place) && (node.is_text() || node.value.is_some());
        page.nodes().any(|node| is_there(node) && same_value(&node.held_text(), &wanted))
    };
    // Some keep the text when the focus leaves, and others only on Enter.
    for with_enter in [false, true] {
        let page = hand.page.clone();
        let Some(entry) = editor(&page, before, place) else { break };
        hand.replace(&hand.job.want.text(), Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
        match with_enter {
            _ if hand.job.sequel == Sequel::Key => {}
            true => hand.press("Enter", 1, entry.id).await?,
            false => hand.perform(Gesture::Leave).await?,
        }
        hand.until(REACTION_MS / 3, |_, page| editor(page, before, place).is_none()).await?;
        if hand.until(REACTION_MS, is_shown).await? {
            return Ok(());
        }
        let page = hand.page.clone();
        hand.click(hand.require(&page)?.node).await?;
        hand.until(REACTION_MS, |_, page| editor(page, before, place).is_some()).await?;
    }
    Err(hand.mismatch())
}
