//! Custom selects and autocompletes: open the list, type or scroll until the option shows, and click it.

use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{Before, best_fits, best_index, is_remark, names_of, offered, ok_button, scroller_of};
use super::{Sequel, inline, multiselect, tags};
use crate::browser::{Browser, Gesture, Typing};
use crate::guard::{indicators, is_in_motion};
use crate::page::{
    Field, Fit, Motion, NodeId, NodeRef, Observation, Point, Role, Shape, fit, fold, has_phrase, label_key, quote,
    scroll_offset,
};

/// How long suggestions may take to be asked for, once the typing has stopped.
const SUGGESTING_MS: u32 = 1500;

pub fn declares_list(node: NodeRef) -> bool {
    let completes = node.attribute("aria-autocomplete").is_some_and(|kind| kind != "none");
    node.role() == Role::Combobox
        || completes
        || node.is("aria-haspopup", "listbox")
        || node.parent().is_some_and(|up| up.role() == Role::Combobox)
}

pub fn holds(field: &Field, wanted: &str) -> bool {
    let pieces = field.pieces();
    if wanted.is_empty() {
        return pieces.is_empty();
    }
    // With other text beside it, the value could be one of several choices on show, and not the chosen one.
    label_key(&pieces.join(" ")) == label_key(wanted)
}

/// A chosen option may be shown with more than was asked for, such as its code.
pub fn shows(field: &Field, wanted: &str) -> bool {
    holds(field, wanted) || has_phrase(&fold(&field.pieces().join(" ")), &label_key(wanted))
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let wanted = filler.job.want.to_string();
    if wanted.is_empty() {
        return multiselect::fill(filler).await;
    }
    let page = filler.job.page.clone();
    let field = filler.require(&page)?;
    let (before, shown_before) = (Before::of(&page), field.pieces());
    if field.shape == Shape::Custom {
        open(filler, &before).await?;
        filler.has_opened = true;
        if inline::editor(&filler.page, &before, field.node.bounds()).is_some()
            && options_in(filler, &filler.page, &before).is_empty()
        {
            return inline::fill(filler, &before, field.node.bounds()).await;
        }
    }
    let Some(label) = choose(filler, &before, &wanted).await? else { return Ok(()) };
    accept(filler, &before).await?;
    let is_chosen = |field: &Field| {
        let shown = fold(&field.pieces().join(" "));
        let is_short_form = field.pieces() != shown_before && !shown.is_empty() && has_phrase(&fold(&label), &shown);
        shows(field, &wanted) || is_short_form
    };
    if !filler.until(2 * REACTION_MS, |filler, page| filler.field(page).is_none_or(|field| is_chosen(&field))).await? {
        // It may show its choice as a picture or a code; then the list itself must say.
        let is_marked = |option: &NodeRef| option.text() == label && option.is_ticked();
        let page = filler.page.clone();
        let has_changed = filler.require(&page)?.pieces() != shown_before;
        open(filler, &before).await?;
        let page = filler.page.clone();
        if !(has_changed && offered(&filler.require(&page)?, &before).iter().any(is_marked)) {
            return Err(filler.mismatch());
        }
    }
    // It takes several, and had others already.
    if filler.field(&filler.page).is_some_and(|field| field.chips().len() > 1) {
        return multiselect::fill(filler).await;
    }
    close(filler, &before).await
}

pub fn options_in<'p>(filler: &Filler<'_, impl Browser>, page: &'p Observation, before: &Before) -> Vec<NodeRef<'p>> {
    let all = filler.field(page).map(|field| offered(&field, before)).unwrap_or_default();
    all.into_iter()
        .filter(|option| {
            !is_remark(*option) || filler.job.want.items().iter().any(|item| label_key(item) == option.folded())
        })
        .collect()
}

pub fn fits(options: &[NodeRef], wanted: &str) -> Option<Fit> {
    best_fits(&options.iter().map(|option| names_of(*option)).collect::<Vec<_>>(), wanted).map(|(fit, _)| fit)
}

/// The field's own input, or the search box of its list.
pub fn search_box<'p>(field: &Field<'p>, before: &Before) -> Option<NodeRef<'p>> {
    let widget = field.node.widget_box();
    let entries = field.node.page.nodes().filter(|node| node.accepts_typing() && !node.is("inputmode", "none"));
    let mut entries = entries.filter(|entry| {
        (widget.contains(*entry) && (entry.focused || entry.surface().is_some()))
            || before.lacks(*entry) && entry.layer().is_some()
    });
    entries.clone().find(|entry| entry.focused).or_else(|| entries.next())
}

pub async fn open(filler: &mut Filler<'_, impl Browser>, before: &Before) -> Done {
    // A list that closes after each choice may still be on its way out.
    filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    if std::mem::take(&mut filler.has_opened) || !offered(&field, before).is_empty() {
        return Ok(());
    }
    // A plain wrapper may be wider than the part that takes the click.
    let inner = || {
        field
            .node
            .subtree()
            .find(|part| part.is_visible() && part.invites_click())
            .filter(|_| field.shape == Shape::Custom)
    };
    filler.click(inner().filter(|part| part.text() == field.node.text()).unwrap_or(field.node)).await?;
    let wait = if field.node.accepts_typing() { REACTION_MS / 3 } else { 2 * REACTION_MS };
    let is_open = filler
        .until(wait, |filler, page| {
            filler.field(page).is_some_and(|field| {
                !offered(&field, before).is_empty()
                    || page.focus().is_some_and(|entry| entry.accepts_typing() && before.lacks(entry))
            })
        })
        .await?;
    if !is_open && !field.node.accepts_typing() && filler.page.get(field.node.id).is_some_and(|node| node.focused) {
        filler.press("ArrowDown", 1, field.node.id).await?;
        filler.until(REACTION_MS, |filler, page| !options_in(filler, page, before).is_empty()).await?;
    }
    Ok(())
}

/// Clicks the option and returns its text; or returns nothing, having left the typed text to stand.
pub async fn choose(filler: &mut Filler<'_, impl Browser>, before: &Before, wanted: &str) -> Done<Option<String>> {
    open(filler, before).await?;
    let is_there = |filler: &Filler<'_, _>| fits(&options_in(filler, &filler.page, before), wanted);
    // Options may fade in one by one.
    let is_arriving = |page: &Observation| {
        page.nodes().any(|node| node.style.motion == Motion::Passing && node.subtree().any(|inner| inner.is_text()))
    };
    filler.until(2 * REACTION_MS, |filler, page| is_there(filler) == Some(Fit::Whole) || !is_arriving(page)).await?;
    let mut typed_in = None;
    if is_there(filler) != Some(Fit::Whole) {
        let first_word = wanted.split([' ', ',']).next().filter(|word| word.len() < wanted.len());
        for query in [wanted].into_iter().chain(first_word) {
            let Some(entry) = type_query(filler, before, query).await? else { break };
            typed_in = Some(entry);
            await_suggestions(filler, before, wanted, SUGGESTING_MS).await?;
            if is_there(filler).is_some() || filler.takes_free_text() {
                break;
            }
        }
    }
    let page = filler.page.clone();
    let options = options_in(filler, &page, before);
    if typed_in.is_some() && leaves_choice_to_task(filler, &options, wanted) {
        return Ok(None);
    }
    if typed_in.is_none() && is_there(filler).is_none() {
        await_suggestions(filler, before, wanted, 0).await?;
    }
    if is_there(filler) != Some(Fit::Whole) {
        scroll_to(filler, before, wanted).await?;
    }
    if let (None, Some(entry), super::Want::List(_)) = (is_there(filler), typed_in, &filler.job.want)
        && options_in(filler, &filler.page, before).is_empty()
    {
        return tags::add(filler, before, wanted, entry).await.map(|()| Some(wanted.into()));
    }
    if typed_in.is_some()
        && offered(&filler.require(&filler.page)?, before).is_empty()
        && keeps_text(filler, before).await?
    {
        return Ok(None);
    }
    pick(filler, before, wanted).await.map(Some)
}

/// Whether the typed text is the value: it is what the form sends, with no id beside it, and it outlasts the focus.
async fn keeps_text(filler: &mut Filler<'_, impl Browser>, before: &Before) -> Done<bool> {
    let (page, wanted) = (filler.page.clone(), filler.job.want.to_string());
    let entry = filler.require(&page)?.node;
    let mut around = entry.ancestors().take(3).flat_map(NodeRef::subtree);
    let has_id = around.any(|it| matches!(&*it.tag, "input" | "select") && it.surface().is_none());
    if !(entry.tag == "textarea" || (entry.has("name") && !has_id)) {
        return Ok(false);
    }
    type_query(filler, before, &wanted).await?;
    filler.perform(Gesture::Leave).await?;
    Ok(!filler.until_field(REACTION_MS, |field| field.node.held_text() != wanted).await?)
}

/// Presses the "OK" of a list or calendar that waits for one. Says whether there was one.
pub async fn accept(filler: &mut Filler<'_, impl Browser>, before: &Before) -> Done<bool> {
    let page = filler.look().await?;
    let Some(button) = ok_button(&page, before, filler.picked) else { return Ok(false) };
    filler.try_click(button).await?;
    filler.until(2 * REACTION_MS, |filler, page| ok_button(page, before, filler.picked).is_none()).await?;
    Ok(true)
}

pub async fn type_query(filler: &mut Filler<'_, impl Browser>, before: &Before, query: &str) -> Done<Option<NodeId>> {
    let page = filler.page.clone();
    let Some(entry) = search_box(&filler.require(&page)?, before) else { return Ok(None) };
    if !entry.focused {
        filler.perform(Gesture::Focus(entry.id)).await?;
    }
    let text = if query == filler.job.want.to_string() { filler.job.want.text() } else { query.into() };
    // In a field of chips, select-all and Backspace would take the chips too.
    let is_empty = entry.held_text().is_empty();
    filler.replace(&text, Typing::Keys, is_empty, entry.id).await?;
    Ok(Some(entry.id))
}

/// Waits for a whole match, and gives up early once the list has answered and stopped changing.
async fn await_suggestions(filler: &mut Filler<'_, impl Browser>, before: &Before, wanted: &str, ms: u32) -> Done {
    let is_whole = |filler: &Filler<'_, _>, page: &Observation| {
        fits(&options_in(filler, page, before), wanted) == Some(Fit::Whole) && !filler.is_loading()
    };
    let began_at = filler.now;
    filler
        .until(ms, |filler, page| {
            let is_partial = filler.now - began_at > 700
                && !filler.is_loading()
                && fits(&options_in(filler, page, before), wanted).is_some();
            is_whole(filler, page) || is_partial
        })
        .await?;
    let is_working = |page: &Observation| indicators(page).any(|(sign, _)| before.lacks(sign));
    filler.until(filler.job.patience_ms, |filler, page| is_whole(filler, page) || !is_working(page)).await?;
    Ok(())
}

pub fn leaves_choice_to_task(filler: &Filler<'_, impl Browser>, options: &[NodeRef], wanted: &str) -> bool {
    let is_next_target = match &filler.job.sequel {
        Sequel::Click(name) => {
            options.iter().flat_map(|option| names_of(*option)).any(|label| fit(&label, name) == Some(Fit::Whole))
        }
        _ => false,
    };
    let is_typed =
        filler.field(&filler.page).is_some_and(|field| field.node.accepts_typing() && field.node.held_text() == wanted);
    is_next_target || (is_typed && filler.takes_free_text() && fits(options, wanted) != Some(Fit::Whole))
}

/// Goes through a list that draws only the rows in view. Ends where the best match is.
async fn scroll_to(filler: &mut Filler<'_, impl Browser>, before: &Before, wanted: &str) -> Done {
    let began_at = filler.now;
    let (mut travelled, mut partial_at, mut is_rewound) = (0.0, None, false);
    loop {
        let page = filler.page.clone();
        let options = options_in(filler, &page, before);
        let Some(list) = options.last().copied().and_then(scroller_of) else { return Ok(()) };
        match fits(&options, wanted) {
            Some(Fit::Whole) => return Ok(()),
            Some(Fit::Partial) if is_rewound => partial_at = partial_at.or(Some(travelled)),
            _ => {}
        }
        let offset = scroll_offset(list);
        let is_rewinding = !std::mem::replace(&mut is_rewound, true);
        let stride = (options[options.len() - 1].rect.y - list.rect.y).max(0.8 * list.rect.height);
        let by = if is_rewinding { -offset } else { stride };
        filler.perform(Gesture::Scroll { node: list.id, by: Point { x: 0.0, y: by } }).await?;
        let last_row = options[options.len() - 1].text();
        let has_moved = |filler: &Filler<'_, _>, page: &Observation| {
            options_in(filler, page, before).last().is_some_and(|row| row.text() != last_row)
        };
        if is_rewinding {
            filler.until(if offset > 1.0 { REACTION_MS / 4 } else { 0 }, has_moved).await?;
            continue;
        }
        let is_at_end = !filler.until(REACTION_MS / 2, has_moved).await?
            && filler.page.get(list.id).is_none_or(|now| scroll_offset(now) - offset < 1.0);
        travelled = filler.page.get(list.id).map_or(travelled, scroll_offset);
        if is_at_end || filler.now - began_at > 3 * filler.job.patience_ms {
            if let Some(place) = partial_at {
                filler.perform(Gesture::Scroll { node: list.id, by: Point { x: 0.0, y: place - travelled } }).await?;
                filler
                    .until(REACTION_MS, |filler, page| fits(&options_in(filler, page, before), wanted).is_some())
                    .await?;
            }
            return Ok(());
        }
    }
}

pub async fn pick(filler: &mut Filler<'_, impl Browser>, before: &Before, wanted: &str) -> Done<String> {
    for _ in 0..8 {
        let page = filler.look().await?;
        let options = options_in(filler, &page, before);
        let labels: Vec<_> = options.iter().map(|option| names_of(*option)).collect();
        let option = options[best_index(&labels, wanted).map_err(Trouble::Refused)?];
        if option.is_disabled() {
            return Err(Trouble::Refused(format!("has {} disabled", quote(option.text()))));
        }
        if filler.try_click(option).await? {
            filler.picked = Some(option.id);
            return Ok(option.text().into());
        }
    }
    Err(Trouble::Refused(format!("lists {}, but it cannot be clicked", quote(wanted))))
}

/// Closes a list that has stayed open, unless the Escape might close the dialog around it instead.
pub async fn close(filler: &mut Filler<'_, impl Browser>, before: &Before) -> Done {
    accept(filler, before).await?;
    let is_open = |filler: &Filler<'_, _>, page: &Observation| {
        let is_collapsed = filler.field(page).is_none_or(|field| field.node.is("aria-expanded", "false"));
        !is_collapsed && options_in(filler, page, before).iter().any(|option| option.layer().is_some())
    };
    let is_closed = filler.until(REACTION_MS / 3, |filler, page| !is_open(filler, page)).await?;
    let page = filler.page.clone();
    if let (false, Some(field), Some(focus)) = (is_closed, filler.field(&page), page.focus())
        && !is_in_motion(&page)
        && (field.node.layer().is_none() || focus.is("aria-expanded", "true") || before.lacks(focus))
    {
        filler.press("Escape", 1, focus.id).await?;
    }
    filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
    Ok(())
}
