//! Picking several options, or making tags: takes out what is extra, and adds what is missing.

use indexmap::IndexMap;

use super::{commit, list};
use crate::browser::{Browser, Gesture, Typing};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::read::difference;
use crate::fill::read::options::names_of;
use crate::fill::view::{Done, Trouble, View};
use crate::page::{Field, Motion, NodeId, NodeRef, Words, fold, has_phrase, label_key, numbers_in, quote, words_of};
use crate::task::Key;

/// What the list has shown of each option, by its names. A filter may have hidden it since.
#[derive(Default)]
struct Ticks(IndexMap<Vec<String>, Tick>);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tick {
    Off,
    /// Chosen, or only highlighted.
    Selected,
    Checked,
}

impl Ticks {
    /// The missing items and the extra ones, and whether it is the list that says so. It must for a box that says
    /// "3 selected", that names none of its choices, or that waits for an "OK".
    fn compare(&mut self, view: &View, wanted: &[String]) -> Done<(Vec<String>, Vec<String>, bool)> {
        for option in view.lines() {
            let selected = if option.is_ticked() { Tick::Selected } else { Tick::Off };
            let names = names_of(option).iter().map(|name| label_key(name)).collect();
            self.0.insert(names, if is_checked(option) { Tick::Checked } else { selected });
        }
        let (missing, mut extra) = difference(&view.require()?, wanted);
        extra.retain(|item| *item != label_key(&view.job.locator.name));
        let shown = wanted.iter().filter(|item| !missing.contains(item)).chain(&extra);
        let shown: Vec<_> = shown.map(|item| label_key(item)).collect();
        let is_summary =
            |item: &String| !numbers_in(item).is_empty() && !self.0.keys().any(|names| names.contains(item));
        let is_unshown = |names: &[String]| !names.iter().any(|name| shown.contains(name));
        let has_unshown = self.0.iter().any(|(names, tick)| *tick == Tick::Checked && is_unshown(names));
        if self.0.is_empty() || !(extra.iter().any(is_summary) || has_unshown || view.ok_button().is_some()) {
            return Ok((missing, extra, false));
        }
        let least = if self.0.values().any(|tick| *tick == Tick::Checked) { Tick::Checked } else { Tick::Selected };
        let held = self.0.iter().filter(|(_, tick)| **tick >= least).map(|(names, _)| names);
        let missing = wanted.iter().filter(|item| !held.clone().any(|names| names.contains(&label_key(item))));
        let extra = held.clone().filter(|names| !wanted.iter().any(|item| names.contains(&label_key(item))));
        Ok((missing.cloned().collect(), extra.filter_map(|names| names.first().cloned()).collect(), true))
    }
}

/// `aria-selected` and `active` will not do: many lists put them on the option that is only highlighted.
pub fn is_checked(option: NodeRef) -> bool {
    let has_class = has_phrase(&words_of(option.attribute("class").unwrap_or_default()), "checked");
    option.subtree().take(12).any(|part| part.checked == Some(true) || part.is("aria-checked", "true"))
        || (has_class && option.is_marked(Words::On))
}

pub async fn attempt(filler: &mut Filler<'_, impl Browser>) -> Done {
    let (mut wanted, mut ticks, mut tried) = (filler.job.want.items(), Ticks::default(), Vec::new());
    // A placeholder with an arrow beside it looks like a chip, until the arrow has been tried.
    let mut no_chips = Vec::new();
    for _ in 0..4 * wanted.len() + 40 {
        let view = filler.view.clone();
        let (field, (missing, extra, is_by_list)) = (view.require()?, ticks.compare(&view, &wanted)?);
        let mut chips = view.chips().into_iter();
        let mut picked = None;
        // An "All" goes only once another is picked, so what has been tried least comes first.
        let tries = |item: &String| tried.iter().filter(|other| *other == item).count();
        let is_ticked = |item: &&String| is_by_list || list::option_for(&view, item).is_ok_and(NodeRef::is_ticked);
        if let Some((text, remover)) = chips.find(|(it, _)| extra.contains(it) && !no_chips.contains(it) && !is_by_list)
        {
            if !filler.try_click(remover).await? {
                commit::close(filler).await?;
            } else if !Words::Remove.occur_in(&remover.clues()) {
                no_chips.push(text);
            }
        } else if missing.is_empty() && extra.is_empty() {
            return commit::close(filler).await;
        } else if list::open(filler).await? {
            continue;
        } else if let Some(item) = extra.iter().filter(is_ticked).chain(&missing).min_by_key(|item| tries(item)) {
            if tries(item) >= 2 {
                break;
            }
            tried.push(item.clone());
            let entry = list::seek(filler, item).await?;
            // The option was out of sight, and is as it should be.
            let (missing, extra, is_by_list) = ticks.compare(filler, &wanted)?;
            if is_by_list && !missing.contains(item) && !extra.contains(item) {
                continue;
            }
            if let Some(entry) = entry.filter(|_| filler.offers(item).is_none() && filler.job.want.is_list()) {
                create(filler, item, entry).await?;
            } else {
                picked = Some((item, list::click_line(filler, |view| list::option_for(view, item)).await?));
            }
        } else if !remove(filler, &extra).await? {
            // What cannot be taken out of an empty field is its placeholder.
            let is_marked = |node: NodeRef| node.has("data-placeholder") || has_phrase(&node.hints(), "placeholder");
            if wanted.is_empty() && field.node.widget_box().texts().all(|text| text.ancestors().take(3).any(is_marked))
            {
                return commit::close(filler).await;
            }
            break;
        }
        let ticked = |view: &View| view.lines().iter().filter(|it| is_checked(**it) || it.is_ticked()).count();
        let (shown, count) = (view.shown(), ticked(filler));
        filler.until(REACTION_MS, |now| now.shown() != shown || (is_by_list && ticked(now) != count)).await?;
        // A chip that is still growing in would be taken for missing, and a second click would take it out again.
        let is_still = |field: &Field| field.node.widget_box().subtree().all(|it| it.style.motion != Motion::Passing);
        filler.until_field(REACTION_MS, is_still).await?;
        // An option that says more than the item is known from now on as the box shows it: whole, or by a part.
        if let Some((item, label)) = picked.filter(|(item, label)| label_key(label) != label_key(item)) {
            let (lacking, others) = difference(&filler.require()?, &wanted);
            let part = others.into_iter().find(|it| !extra.contains(it) && has_phrase(&label_key(&label), it));
            let name = part.filter(|_| !label.contains(',')).unwrap_or(label);
            wanted.iter_mut().filter(|it| *it == item && lacking.contains(item)).for_each(|it| it.clone_from(&name));
        }
    }
    Err(Trouble::Refused(filler.mismatch()))
}

/// Makes a tag by the list's own "Add …", by Enter or by a comma. Text that stays in the input has not become one.
async fn create(filler: &mut Filler<'_, impl Browser>, tag: &str, entry: NodeId) -> Done {
    let offered = list::option_for(filler, tag).err().filter(|_| !filler.options().is_empty());
    list::type_query(filler, tag).await?;
    let view = filler.look().await?;
    let is_taken = |now: &View| now.page.get(entry).is_none_or(|input| !input.held_text().contains(tag));
    let creates = |line: &NodeRef| Words::Create.begin(line.folded()) && has_phrase(line.folded(), &fold(tag));
    if let Some(line) = view.lines().into_iter().find(creates)
        && filler.try_click(line).await?
        && filler.until(REACTION_MS, is_taken).await?
    {
        return Ok(());
    }
    // If this is a plain input after all, a whole Enter would send its form. Beside other options, it would take one.
    let enter = Key { is_mute: !view.page.get(entry).is_some_and(has_own_form), ..Key::named("Enter") };
    for key in [enter, Key::typing(',')].into_iter().skip(usize::from(!view.options().is_empty())) {
        filler.perform(Gesture::Press { key, times: 1, within: Some(entry) }).await?;
        if filler.in_case(REACTION_MS, is_taken).await? {
            return Ok(());
        }
    }
    Err(offered.unwrap_or(Trouble::Refused(format!("makes no tag of {}", quote(tag)))))
}

/// It is in no form, or in one that does nothing but add a tag.
fn has_own_form(entry: NodeRef) -> bool {
    let is_for_more = |node: NodeRef| {
        (node != entry && node.is_usable_field()) || (node.submits_form() && !Words::Create.begin(node.folded()))
    };
    entry.form().filter(|form| form.tag == "form").is_none_or(|form| !form.subtree().any(is_for_more))
}

/// For values with no button of their own: by the list, by Backspace, or by the field's clear button. Says if any went.
async fn remove(filler: &mut Filler<'_, impl Browser>, extra: &[String]) -> Done<bool> {
    let view = filler.view.clone();
    let (widget, shown) = (view.require()?.node.widget_box(), view.shown());
    let has_changed = |now: &View| now.shown() != shown;
    if let Some(option) = extra.iter().find_map(|item| list::option_for(&view, item).ok())
        && (view.job.want.is_list() || !view.job.want.to_string().is_empty())
        && filler.try_click(option).await?
        && filler.until(REACTION_MS, has_changed).await?
    {
        return Ok(true);
    }
    if let Some(entry) = list::search_box(&view).filter(|entry| widget.contains(*entry)) {
        filler.perform(Gesture::Focus(entry.id)).await?;
        filler.replace("", Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
        // Backspace takes the last chip, so the wanted ones after it go too. The first press may only select it.
        let is_clean = |field: &Field| !field.pieces().iter().any(|piece| extra.contains(&label_key(piece)));
        for _ in 0..2 * view.require()?.pieces().len() {
            if filler.until_field(REACTION_MS / 4, is_clean).await? && has_changed(filler) {
                return Ok(true);
            }
            filler.press("Backspace", 1, widget.id).await?;
        }
    }
    let is_small = |part: &NodeRef| part.is_visible() && part.bounds().width <= 48.0 && !part.is_text();
    if !filler.until(REACTION_MS / 4, has_changed).await?
        && let Some(clear) = widget.subtree().filter(is_small).find(|part| Words::Remove.occur_in(&part.clues()))
    {
        filler.try_click(clear).await?;
    }
    filler.until(REACTION_MS, has_changed).await
}
