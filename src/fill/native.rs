//! Native controls whose pickers are the browser's own: selects, dates, times, colours and ranges.

use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{Before, best_index};
use super::{Want, field_at, slider};
use crate::browser::{Assignment, Browser, Gesture};
use crate::page::{Field, NodeRef, Observation, fit, label_key, quote};

pub async fn fill_select(filler: &mut Filler<'_, impl Browser>) -> Done {
    let want = &filler.job.want;
    // Its options may depend on the field before it.
    filler.until_field(filler.job.patience_ms.min(3000), |field| chosen(field.node, want).is_ok()).await?;
    let page = filler.page.clone();
    let select = filler.require(&page)?.node;
    let indices = chosen(select, want).map_err(Trouble::Refused)?;
    if let Some(index) = indices.iter().find(|index| select.choices[**index].disabled && !want.items().is_empty()) {
        return Err(Trouble::Refused(format!("has {} disabled", quote(&select.choices[*index].label))));
    }
    let (before, key) = (Before::of(&page), label_key(&want.to_string()));
    filler.perform(Gesture::Assign { node: select.id, value: Assignment::Options(indices) }).await?;
    // Some selects are menus: a choice adds its control to the page, and the select goes back to its prompt.
    let is_added =
        |node: NodeRef| node.is_usable_field() && before.lacks(node) && fit(&node.display_name(), &key).is_some();
    let is_done = |filler: &Filler<'_, _>, page: &Observation| {
        filler.field(page).is_some_and(|Field { node, .. }| {
            let is_reset = node.choices.first().is_some_and(|prompt| prompt.selected && prompt.value.is_empty());
            select_holds(node, want) || (is_reset && page.nodes().any(is_added))
        })
    };
    if filler.until(2 * REACTION_MS, is_done).await? { Ok(()) } else { Err(filler.mismatch()) }
}

pub fn chosen(select: NodeRef, want: &Want) -> Result<Vec<usize>, String> {
    let items = want.items();
    if items.is_empty() && !select.has("multiple") {
        let blank = select.choices.iter().position(|choice| choice.value.is_empty() || choice.label.trim().is_empty());
        return blank.map(|index| vec![index]).ok_or("has no empty option".into());
    }
    if items.len() > 1 && !select.has("multiple") {
        return Err("takes only one option".into());
    }
    let labels: Vec<Vec<String>> = select.choices.iter().map(|choice| vec![choice.label.clone()]).collect();
    let by_value = |item: &str| select.choices.iter().position(|choice| choice.value == item);
    let mut indices = items
        .iter()
        .map(|item| best_index(&labels, item).or_else(|why| by_value(item).ok_or(why)))
        .collect::<Result<Vec<_>, _>>()?;
    indices.sort_unstable();
    Ok(indices)
}

pub fn select_holds(select: NodeRef, want: &Want) -> bool {
    let selected = (0..select.choices.len()).filter(|index| select.choices[*index].selected);
    chosen(select, want).is_ok_and(|indices| selected.eq(indices))
}

pub async fn fill_value(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let input = filler.require(&page)?.node;
    if input.has("readonly") {
        return Err(Trouble::Refused("is read-only".into()));
    }
    let text = filler.job.want.text();
    if input.is_input(&["range"]) && !text.has_secret() && step_onto(filler, input).await? {
        return Ok(());
    }
    filler.perform(Gesture::Assign { node: input.id, value: Assignment::Value(text.clone()) }).await?;
    if text.has_secret() && filler.holds_unseen(&[input.id]).await? { Ok(()) } else { filler.confirm().await }
}

/// Many pages heed only a real input, so a range takes its last step by a key. Says whether that set it.
async fn step_onto(filler: &mut Filler<'_, impl Browser>, range: NodeRef<'_>) -> Done<bool> {
    let want = &filler.job.want;
    filler.perform(Gesture::Assign { node: range.id, value: Assignment::Beside(want.text()) }).await?;
    let page = filler.look().await?;
    let Some(beside) = page.get(range.id).filter(|range| range.focused) else { return Ok(false) };
    let is_below = beside.held_text().parse::<f64>().ok() < want.to_string().parse().ok();
    filler.press(if is_below { "ArrowUp" } else { "ArrowDown" }, 1, range.id).await?;
    let holds = |field: &Field| value_holds(field.node, &want.to_string());
    // A page that has undone the move is taken all the way by keys.
    if !filler.until_field(REACTION_MS / 3, holds).await?
        && let Ok(wanted) = slider::wanted_number(filler, range)
    {
        slider::by_keys(filler, wanted, ["ArrowDown", "ArrowUp"]).await?;
    }
    filler.until_field(0, holds).await
}

pub fn value_holds(input: NodeRef, wanted: &str) -> bool {
    let shown = field_at(input).shown();
    shown.eq_ignore_ascii_case(&wanted.replace(' ', "T"))
        || shown.parse::<f64>().is_ok_and(|number| wanted.parse() == Ok(number))
}
