//! Free tags: text that is in no list, and that the field makes a chip of.

use super::dropdown::type_query;
use super::hand::{Done, Hand, REACTION_MS, Trouble};
use super::options::{Before, offered};
use crate::agent::{Driver, Gesture};
use crate::observation::{NodeId, NodeRef, Words, fold, has_phrase, quote};
use crate::task::Key;

/// By the list's own "Add …", by Enter or by a comma. Text that stays in the input has not become a tag.
pub async fn add(hand: &mut Hand<'_, impl Driver>, before: &Before, tag: &str, entry: NodeId) -> Done {
    type_query(hand, before, tag).await?;
    let page = hand.look().await?;
    let creates = |line: &NodeRef| Words::Create.begin(line.folded()) && has_phrase(line.folded(), &fold(tag));
    if let Some(line) = offered(&hand.require(&page)?, before).into_iter().find(creates)
        && hand.try_click(line).await?
        && is_taken(hand, tag, entry).await?
    {
        return Ok(());
    }
    // If this is a plain input after all, a whole Enter would send its form.
    let is_mute = !page.get(entry).is_some_and(has_own_form);
    for key in [Key { is_mute, ..Key::named("Enter") }, Key::typing(',')] {
        hand.perform(Gesture::Press { key, times: 1, within: Some(entry) }).await?;
        if is_taken(hand, tag, entry).await? {
            return Ok(());
        }
    }
    Err(Trouble::Refused(format!("makes no tag of {}", quote(tag))))
}

async fn is_taken(hand: &mut Hand<'_, impl Driver>, tag: &str, entry: NodeId) -> Done<bool> {
    hand.until(REACTION_MS, |_, page| page.get(entry).is_none_or(|input| !input.held_text().contains(tag))).await
}

/// It is in no form, or in one that does nothing but add a tag.
fn has_own_form(entry: NodeRef) -> bool {
    let is_for_more = |node: NodeRef| {
        (node != entry && node.is_usable_field()) || (node.submits_form() && !Words::Create.begin(node.folded()))
    };
    entry.form().filter(|form| form.tag == "form").is_none_or(|form| !form.subtree().any(is_for_more))
}
