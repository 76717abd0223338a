//! Assign: for the browser's own controls, whose pickers take no events.

use super::step;
use crate::browser::{Assignment, Browser};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::read::offers::Offers;
use crate::fill::read::{Gap, editor, native};
use crate::fill::view::{Done, Trouble, View, has_worked};
use crate::page::{NodeRef, fit, label_key, quote};

/// How long a select gets to load the options that depend on the field before it.
const OPTIONS_MS: u32 = 3000;

pub async fn attempt(filler: &mut Filler<'_, impl Browser>) -> Done {
    let view = filler.view.clone();
    let (node, text) = (view.require()?.node, view.job.want.text());
    if node.tag == "select" {
        return choose(filler).await;
    }
    // A text area's script may indent each new line, and leave pasting to the browser.
    let is_indented = editor::is_text_area(node) && text.to_string().contains('\n');
    if node.has("readonly") || !(native(node) || is_indented) {
        return Err(Trouble::Unmet("is read-only".into()));
    }
    // Many pages heed only a real input, so a range takes its last step by a key.
    if node.is_input(&["range"]) && !text.has_secret() {
        step::wanted_number(&view)?;
        filler.assign(node, Assignment::Beside(text.clone())).await?;
        if has_worked(step::attempt(filler).await)? {
            return Ok(());
        }
    }
    filler.assign(node, Assignment::Value(text.clone())).await?;
    if text.has_secret() && filler.holds_unseen(&[node.id]).await? { Ok(()) } else { filler.confirm(Gap::None).await }
}

/// A text box may have the browser's own date control for its calendar. The page then writes the date in its own format.
pub async fn through_picker(filler: &mut Filler<'_, impl Browser>) -> Done<bool> {
    let view = filler.view.clone();
    let (node, want) = (view.require()?.node, &view.job.want);
    let is_picker = |it: &NodeRef| {
        it.is_input(&["date"]) && it.is("tabindex", "-1") && !it.has("readonly") && it.rect.distance(node.rect) < 24.0
    };
    let is_date = want.moment().is_some_and(|moment| moment.time.is_none()) && !node.has("readonly");
    let Some(picker) = node.ancestors().take(2).flat_map(NodeRef::subtree).find(is_picker).filter(|_| is_date) else {
        return Ok(false);
    };
    filler.assign(picker, Assignment::Value(want.text())).await?;
    filler
        .until(REACTION_MS, |now| now.gap() == Gap::None || (now.gap() == Gap::Spelling && now.shown() != view.shown()))
        .await
}

async fn choose(filler: &mut Filler<'_, impl Browser>) -> Done {
    let (want, patience_ms) = (&filler.job.want, filler.job.patience_ms);
    filler.until_field(patience_ms.min(OPTIONS_MS), |field| Offers::of_select(field.node).meant(want).is_ok()).await?;
    let view = filler.view.clone();
    let select = view.require()?.node;
    let meant = Offers::of_select(select).meant(want).map_err(Trouble::Refused)?;
    if let Some(choice) = meant.iter().map(|at| &select.choices[*at]).find(|it| it.disabled && !want.items().is_empty())
    {
        return Err(Trouble::Refused(format!("has {} disabled", quote(&choice.label))));
    }
    filler.assign(select, Assignment::Options(meant)).await?;
    // Some selects are menus: a choice adds its control to the page, and the select goes back to its prompt.
    let key = label_key(&want.to_string());
    let has_acted = |now: &View| {
        let is_reset = |select: NodeRef| select.choices.first().is_some_and(|it| it.selected && it.value.is_empty());
        let is_added =
            |it: NodeRef| it.is_usable_field() && now.before.lacks(it) && fit(&it.display_name(), &key).is_some();
        now.field().is_some_and(|field| is_reset(field.node)) && now.page.nodes().any(is_added)
    };
    let is_met = filler.until(2 * REACTION_MS, |now| now.gap() == Gap::None || has_acted(now)).await?;
    if is_met { Ok(()) } else { filler.require().and(Err(Trouble::Refused(filler.mismatch()))) }
}
