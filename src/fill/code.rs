//! A code spread over a row of one-character boxes.

use super::filler::{Done, Filler, REACTION_MS};
use super::holds;
use crate::browser::{Browser, Gesture, Typing};
use crate::page::NodeId;
use crate::task::Text;

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    let boxes = &field.members;
    let row = boxes[0].common_ancestor(boxes[boxes.len() - 1]).id;
    let ids: Vec<NodeId> = boxes.iter().map(|node| node.id).collect();
    let text = filler.job.want.text();
    for filled in boxes.iter().rev().filter(|node| !node.held_text().is_empty()) {
        filler.perform(Gesture::Focus(filled.id)).await?;
        filler.replace(&"".into(), Typing::Keys, false, row).await?;
    }
    filler.click(boxes[0]).await?;
    if text.has_secret() {
        // The run cannot take a secret apart, so it counts on the boxes to pass the focus along.
        filler.perform(Gesture::Type { text, style: Typing::Keys, within: row }).await?;
        let is_in = filler.holds_unseen(&ids).await? || filler.field(&filler.page).is_none();
        return if is_in { Ok(()) } else { Err(filler.mismatch()) };
    }
    let code: String = text.to_string().chars().filter(|letter| !" -".contains(*letter)).collect();
    if code.chars().count() > ids.len() {
        return Err(super::Trouble::Refused(format!("has {} boxes, too few for the value", ids.len())));
    }
    for (letter, id) in code.chars().zip(&ids) {
        if !filler.look().await?.get(*id).is_some_and(|node| node.focused) {
            filler.perform(Gesture::Focus(*id)).await?;
        }
        filler
            .perform(Gesture::Type { text: Text::from(&*letter.to_string()), style: Typing::Keys, within: row })
            .await?;
    }
    // The last character often sends the code, and the boxes go.
    let want = &filler.job.want;
    let is_in =
        filler.until(REACTION_MS, |filler, page| filler.field(page).is_none_or(|field| holds(&field, want))).await?;
    if is_in || filler.holds_unseen(&ids).await? { Ok(()) } else { Err(filler.mismatch()) }
}
