//! A code spread over a row of one-character boxes.

use super::hand::{Done, Hand, REACTION_MS};
use super::holds;
use crate::agent::{Driver, Gesture, Typing};
use crate::observation::NodeId;
use crate::task::Text;

pub async fn fill(hand: &mut Hand<'_, impl Driver>) -> Done {
    let page = hand.page.clone();
    let field = hand.require(&page)?;
    let boxes = &field.members;
    let row = boxes[0].common_ancestor(boxes[boxes.len() - 1]).id;
    let ids: Vec<NodeId> = boxes.iter().map(|node| node.id).collect();
    let text = hand.job.want.text();
    for filled in boxes.iter().rev().filter(|node| !node.held_text().is_empty()) {
        hand.perform(Gesture::Focus(filled.id)).await?;
        hand.replace(&"".into(), Typing::Keys, false, row).await?;
    }
    hand.click(boxes[0]).await?;
    if text.has_secret() {
        // The run cannot take a secret apart, so it counts on the boxes to pass the focus along.
        hand.perform(Gesture::Type { text, style: Typing::Keys, within: row }).await?;
        let is_in = hand.holds_unseen(&ids).await? || hand.field(&hand.page).is_none();
        return if is_in { Ok(()) } else { Err(hand.mismatch()) };
    }
    let code: String = text.to_string().chars().filter(|letter| !" -".contains(*letter)).collect();
    if code.chars().count() > ids.len() {
        return Err(super::Trouble::Refused(format!("has {} boxes, too few for the value", ids.len())));
    }
    for (letter, id) in code.chars().zip(&ids) {
        if !hand.look().await?.get(*id).is_some_and(|node| node.focused) {
            hand.perform(Gesture::Focus(*id)).await?;
        }
        hand.perform(Gesture::Type { text: Text::from(&*letter.to_string()), style: Typing::Keys, within: row })
            .await?;
    }
    // The last character often sends the code, and the boxes go.
    let want = &hand.job.want;
    let is_in = hand.until(REACTION_MS, |hand, page| hand.field(page).is_none_or(|field| holds(&field, want))).await?;
    if is_in || hand.holds_unseen(&ids).await? { Ok(()) } else { Err(hand.mismatch()) }
}
