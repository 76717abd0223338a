//! Free tags: text that is in no list, and that the field makes a chip of.

use super::dropdown::type_query;
use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{Before, offered};
use crate::browser::{Browser, Gesture};
use crate::page::{NodeId, NodeRef, Words, fold, has_phrase, quote};
use crate::task::Key;

/// By the list's own "Add …", by Enter or by a comma. Text that stays in the input has not become a tag.
pub async fn add(filler: &mut Filler<'_, impl Browser>, before: &Before, tag: &str, entry: NodeId) -> Done {
    type_query(filler, before, tag).await?;
    let page = filler.look().await?;
    let creates = |line: &NodeRef| Words::Create.begin(line.folded()) && has_phrase(line.folded(), &fold(tag));
    if let Some(line) = offered(&filler.require(&page)?, before).into_iter().find(creates)
        && filler.try_click(line).await?
        && is_taken(filler, tag, entry).await?
    {
        return Ok(());
    }
    // If this is a plain input after all, a whole Enter would send its form.
    let is_mute = !page.get(entry).is_some_and(has_own_form);
    for key in [Key { is_mute, ..Key::named("Enter") }, Key::typing(',')] {
        filler.perform(Gesture::Press { key, times: 1, within: Some(entry) }).await?;
        if is_taken(filler, tag, entry).await? {
            return Ok(());
        }
    }
    Err(Trouble::Refused(format!("makes no tag of {}", quote(tag))))
}

async fn is_taken(filler: &mut Filler<'_, impl Browser>, tag: &str, entry: NodeId) -> Done<bool> {
    filler.until(REACTION_MS, |_, page| page.get(entry).is_none_or(|input| !input.held_text().contains(tag))).await
}

/// It is in no form, or in one that does nothing but add a tag.
fn has_own_form(entry: NodeRef) -> bool {
    let is_for_more = |node: NodeRef| {
        (node != entry && node.is_usable_field()) || (node.submits_form() && !Words::Create.begin(node.folded()))
    };
    entry.form().filter(|form| form.tag == "form").is_none_or(|form| !form.subtree().any(is_for_more))
}
