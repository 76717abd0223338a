//! Commit: what is typed or picked may be only a draft, until a pop-up's button, Enter or leaving takes it.

use crate::browser::{Browser, Gesture};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::view::{Done, View};
use crate::guard::is_in_motion;
use crate::page::NodeId;
use crate::task::Key;

/// Presses the "OK" of a pop-up that waits for one, or else Enter in `entry`.
pub async fn accept(filler: &mut Filler<'_, impl Browser>, entry: Option<NodeId>) -> Done {
    let view = filler.look().await?;
    if let Some(button) = view.ok_button() {
        filler.try_click(button).await?;
        filler.until(2 * REACTION_MS, |view| view.ok_button().is_none()).await?;
    } else if let Some(entry) = entry.and_then(|id| view.page.get(id)) {
        if !entry.focused {
            filler.perform(Gesture::Focus(entry.id)).await?;
        }
        filler.press_mutely(Key::named("Enter"), entry.id).await?;
    }
    Ok(())
}

/// Closes a list that has stayed open, unless the Escape might close the dialog around it instead.
pub async fn close(filler: &mut Filler<'_, impl Browser>) -> Done {
    accept(filler, None).await?;
    let is_closed = |view: &View| {
        view.field().is_none_or(|field| field.node.is("aria-expanded", "false"))
            || view.options().iter().all(|option| option.layer().is_none())
    };
    if !filler.in_case(REACTION_MS / 3, is_closed).await? {
        let view = filler.view.clone();
        let node = view.require()?.node;
        let focus = view.page.focus().unwrap_or(node);
        if !is_in_motion(&view.page)
            && (node.layer().is_none() || focus.is("aria-expanded", "true") || view.before.lacks(focus))
        {
            if !focus.focused {
                filler.perform(Gesture::Focus(focus.id)).await?;
            }
            // One that takes no focus is left to be closed as an overlay.
            if filler.look().await?.page.get(focus.id).is_some_and(|it| it.focused) {
                filler.press("Escape", 1, focus.id).await?;
            }
        }
    }
    filler.until_still().await
}
