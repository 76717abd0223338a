//! Custom selects that take several options, and fields of tags: add what is missing, take out what is extra.

use super::dropdown::{choose, close, open, pick, search_box};
use super::filler::{Done, Filler, REACTION_MS};
use super::options::{Before, names_of, offered, ok_button};
use crate::browser::{Browser, Gesture, Typing};
use crate::page::{Field, Fit, Motion, NodeRef, Words, fit, has_phrase, label_key};

/// What the field shows as chosen. One piece of text may list several.
fn shown_items(field: &Field, wanted: &[String]) -> Vec<String> {
    let (mut pieces, mut items) = (field.pieces(), Vec::new());
    // Beside chips, what is typed is a query, which some lists keep after a choice.
    let is_typed =
        |piece: &str| field.node.widget_box().subtree().any(|it| it.accepts_typing() && it.held_text() == piece);
    pieces.pop_if(|last| is_typed(last) && !field.chips().is_empty());
    for piece in pieces.iter().map(|piece| label_key(piece)) {
        let mut rest = piece.as_str();
        while !rest.is_empty() {
            let known = wanted.iter().map(|item| label_key(item)).find(|key| {
                rest.strip_prefix(key.as_str()).is_some_and(|after| after.is_empty() || after.starts_with(','))
            });
            let length = known.map_or_else(|| rest.find(',').unwrap_or(rest.len()), |key| key.len());
            items.push(rest[..length].trim().to_string());
            rest = rest[length..].trim_start_matches([',', ' ']);
        }
    }
    items.retain(|item| !Words::CloseIcon.include(item));
    items
}

/// The wanted items that are not shown, and the shown ones that are not wanted.
fn difference(shown: &[String], wanted: &[String]) -> (Vec<String>, Vec<String>) {
    let mut extra = shown.to_vec();
    let mut missing = Vec::new();
    for item in wanted {
        match extra.iter().position(|shown| *shown == label_key(item)) {
            Some(index) => drop(extra.remove(index)),
            None => missing.push(item.clone()),
        }
    }
    (missing, extra)
}

pub fn holds(field: &Field, wanted: &[String]) -> bool {
    let (missing, extra) = difference(&shown_items(field, wanted), wanted);
    missing.is_empty() && extra.is_empty()
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let mut wanted = filler.job.want.items();
    let before = Before::of(&filler.job.page);
    let mut added: Vec<String> = Vec::new();
    // A placeholder with an arrow beside it looks like a chip, until the arrow has been tried.
    let mut no_chips: Vec<String> = Vec::new();
    for _ in 0..3 * wanted.len() + 30 {
        let page = filler.page.clone();
        let field = filler.require(&page)?;
        let shown = shown_items(&field, &wanted);
        let (missing, extra) = difference(&shown, &wanted);
        let options = offered(&field, &before);
        let is_ticked = |item: &String| options.iter().any(|option| option.is_ticked() && is_named(*option, item));
        let is_summary = |item: &String| {
            item.chars().any(|letter| letter.is_ascii_digit()) && !options.iter().any(|option| is_named(*option, item))
        };
        let is_unshown =
            |option: &NodeRef| has_ticked_box(*option) && !shown.iter().any(|item| is_named(*option, item));
        // A box that says "3 selected", that names none or that waits for an "OK" leaves it to the list to say which.
        let is_summed_up = (extra.iter().any(is_summary)
            || options.iter().any(is_unshown)
            || ok_button(&page, &before, filler.picked).is_some())
            && !options.is_empty();
        let unwanted = options.iter().find(|option| {
            let is_shown = is_summed_up || extra.iter().any(|item| is_named(**option, item));
            option.is_ticked() && is_shown && !wanted.iter().any(|item| is_named(**option, item))
        });
        let lacking = if is_summed_up { wanted.iter().find(|item| !is_ticked(item)) } else { missing.first() }.cloned();
        let is_extra = |text: &String| extra.contains(text) && !no_chips.contains(text) && !is_summed_up;
        if let Some((text, remover)) = field
            .chips()
            .into_iter()
            .map(|(text, remover)| (label_key(text.text()), remover))
            .find(|(text, _)| is_extra(text))
        {
            if !filler.try_click(remover).await? {
                close(filler, &before).await?;
            } else if !Words::Remove.occur_in(&remover.clues()) {
                no_chips.push(text);
            }
        } else if let Some(option) = unwanted {
            filler.try_click(*option).await?;
        } else if let Some(item) = &lacking {
            if added.iter().filter(|done| *done == item).count() >= 2 {
                break;
            }
            added.push(item.clone());
            if options.is_empty()
                && extra.iter().any(|item| item.chars().any(|letter| letter.is_ascii_digit()))
                && !added[..added.len() - 1].contains(item)
            {
                open(filler, &before).await?;
                continue;
            }
            let label = choose(filler, &before, item).await?.unwrap_or(item.clone());
            // A partial match is shown by its full name from now on.
            if let Some(slot) = wanted.iter_mut().find(|slot| *slot == item && !is_whole(&label, item)) {
                *slot = label;
            }
        } else if extra.is_empty() || is_summed_up {
            return close(filler, &before).await;
        } else if !remove_otherwise(filler, &before, &extra).await? {
            // What cannot be taken out of an empty field is its placeholder.
            return if wanted.is_empty() && is_placeholder(&field) {
                close(filler, &before).await
            } else {
                Err(filler.mismatch())
            };
        }
        let (shown, ticked) = (field.pieces(), options.iter().filter(|option| option.is_ticked()).count());
        let has_changed = |field: &Field| {
            field.pieces() != shown
                || (is_summed_up
                    && offered(field, &before).iter().filter(|option| option.is_ticked()).count() != ticked)
        };
        filler.until_field(REACTION_MS, has_changed).await?;
        // A chip that is still growing in would be taken for missing, and a second click would take it out again.
        let is_still =
            |field: &Field| field.node.widget_box().subtree().all(|part| part.style.motion != Motion::Passing);
        filler.until_field(REACTION_MS, is_still).await?;
    }
    Err(filler.mismatch())
}

/// `aria-selected` will not do: many lists put it on the option that is only highlighted.
fn has_ticked_box(option: NodeRef) -> bool {
    option.subtree().take(12).any(|part| part.checked == Some(true) || part.is("aria-checked", "true"))
}

fn is_whole(label: &str, item: &str) -> bool {
    label_key(label) == label_key(item) || !has_phrase(&label_key(label), &label_key(item))
}

fn is_named(option: NodeRef, item: &str) -> bool {
    names_of(option).iter().any(|name| fit(name, &label_key(item)) == Some(Fit::Whole))
}

fn is_placeholder(field: &Field) -> bool {
    let widget = field.node.widget_box();
    let is_marked = |node: NodeRef| node.has("data-placeholder") || has_phrase(&node.hints(), "placeholder");
    widget.texts().all(|text| text.ancestors().take(3).any(is_marked))
}

/// For values with no button of their own: the list, the field's clear button, or Backspace. Says if anything went.
async fn remove_otherwise(filler: &mut Filler<'_, impl Browser>, before: &Before, extra: &[String]) -> Done<bool> {
    let shown = filler.require(&filler.page)?.pieces();
    let is_shorter = |field: &Field| field.pieces() != shown;
    open(filler, before).await?;
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    let options = offered(&field, before);
    if let Some(item) = extra
        .iter()
        .find(|item| options.iter().any(|option| is_named(*option, item)))
        .filter(|_| !filler.job.want.to_string().is_empty() || matches!(filler.job.want, super::Want::List(_)))
    {
        pick(filler, before, item).await?;
        if filler.until_field(REACTION_MS, is_shorter).await? {
            return Ok(true);
        }
    }
    let widget = field.node.widget_box();
    let is_clear = |part: &NodeRef| {
        part.is_visible() && part.bounds().width <= 48.0 && !part.is_text() && Words::Remove.occur_in(&part.clues())
    };
    if let Some(entry) = search_box(&field, before).filter(|entry| widget.contains(*entry)) {
        filler.perform(Gesture::Focus(entry.id)).await?;
        filler.replace(&"".into(), Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
        // Backspace takes the last chip, so the wanted ones after it go too. The first press may only select it.
        let has_extra = |field: &Field| field.pieces().iter().any(|piece| extra.contains(&label_key(piece)));
        for _ in 0..2 * shown.len() {
            if filler.until_field(REACTION_MS / 4, |field| is_shorter(field) && !has_extra(field)).await? {
                return Ok(true);
            }
            filler.press("Backspace", 1, widget.id).await?;
        }
    }
    if !filler.until_field(REACTION_MS / 4, is_shorter).await?
        && let Some(clear) = widget.subtree().find(is_clear)
    {
        filler.try_click(clear).await?;
    }
    filler.until_field(REACTION_MS, is_shorter).await
}
