//! Working a list that pops up: open it, filter or scroll it until an option shows, and click that.

use crate::browser::{Browser, Gesture, Typing};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::read::Reading;
use crate::fill::read::options::{best_index, fits, names_of, scroller_of};
use crate::fill::view::{Done, Sequel, Trouble, View};
use crate::guard::indicators;
use crate::page::{Fit, Motion, NodeId, NodeRef, Shape, fit, quote, scroll_offset};

/// How long suggestions may take to be asked for, once the typing has stopped, and how long a whole match may take to
/// follow a partial one.
const SUGGESTING_MS: u32 = 1500;
const BETTER_OPTION_MS: u32 = 700;

/// Says whether it had to be clicked.
pub async fn open(filler: &mut Filler<'_, impl Browser>) -> Done<bool> {
    // A list that closes after each choice may still be on its way out.
    filler.until_still().await?;
    let view = filler.view.clone();
    let field = view.require()?;
    let node = field.node;
    if filler.has_opened || !view.lines().is_empty() {
        return Ok(false);
    }
    // A plain wrapper may be wider than the part that takes the click.
    let inner = node.subtree().find(|part| part.is_visible() && part.invites_click());
    filler
        .click(inner.filter(|part| field.shape == Shape::Custom && part.text() == node.text()).unwrap_or(node))
        .await?;
    let ms = if node.accepts_typing() { REACTION_MS / 3 } else { 2 * REACTION_MS };
    let is_open = filler.in_case(ms, |view| !view.lines().is_empty() || view.new_entry().is_some()).await?;
    if !is_open && !node.accepts_typing() && filler.page.get(node.id).is_some_and(|node| node.focused) {
        filler.press("ArrowDown", 1, node.id).await?;
        filler.until(REACTION_MS, |view| !view.options().is_empty()).await?;
    }
    filler.has_opened = true;
    Ok(true)
}

/// The field's own input, or the search box of its list.
pub fn search_box<'v>(view: &'v View) -> Option<NodeRef<'v>> {
    let widget = view.field()?.node.widget_box();
    let is_own = |entry: &NodeRef| {
        (widget.contains(*entry) && (entry.focused || entry.surface().is_some()))
            || (view.before.lacks(*entry) && entry.layer().is_some())
    };
    let entries = view.page.nodes().filter(|node| node.accepts_typing() && !node.is("inputmode", "none"));
    entries.filter(is_own).min_by_key(|entry| !entry.focused)
}

pub async fn type_query(filler: &mut Filler<'_, impl Browser>, query: &str) -> Done<Option<NodeId>> {
    let view = filler.view.clone();
    let Some(entry) = search_box(&view) else { return Ok(None) };
    if !entry.focused {
        filler.perform(Gesture::Focus(entry.id)).await?;
    }
    let text = if query == view.job.want.to_string() { view.job.want.text() } else { query.into() };
    // In a field of chips, select-all and Backspace would take the chips too.
    filler.replace(text, Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
    Ok(Some(entry.id))
}

/// Brings the best option for `item` into view, if the open list has one. Returns the entry that it typed in.
pub async fn seek(filler: &mut Filler<'_, impl Browser>, item: &str) -> Done<Option<NodeId>> {
    let is_whole = |view: &View| view.offers(item) == Some(Fit::Whole);
    // Options may fade in one by one.
    let is_arriving = |node: NodeRef| node.style.motion == Motion::Passing && node.subtree().any(|it| it.is_text());
    filler.until(2 * REACTION_MS, |view| is_whole(view) || !view.page.nodes().any(is_arriving)).await?;
    if is_whole(filler) {
        return Ok(None);
    }
    let mut entry = None;
    // A plain box may save what is typed, so it is never given a part of the value.
    let is_plain = matches!(Reading::of(&filler.require()?, &filler.job.want), Reading::Line(_));
    let first_word = item.split([' ', ',']).next().filter(|word| word.len() < item.len() && !is_plain);
    for query in [item].into_iter().chain(first_word) {
        entry = type_query(filler, query).await?;
        let is_offered = |view: &View| !view.is_loading && view.offers(item).is_some();
        let is_working = |view: &View| indicators(&view.page).any(|(sign, _)| view.before.lacks(sign));
        let began_at = filler.now;
        if filler.in_case(entry.map_or(0, |_| SUGGESTING_MS), is_offered).await? && entry.is_some() {
            let ms = (began_at + BETTER_OPTION_MS).saturating_sub(filler.now);
            filler.in_case(ms, |view| !view.is_loading && is_whole(view)).await?;
        }
        filler.until(filler.job.patience_ms, |view| is_whole(view) || !is_working(view)).await?;
        if entry.is_none() || filler.offers(item).is_some() || filler.takes_free_text() {
            break;
        }
    }
    if entry.is_none() || !is_left_to_task(filler, &filler.options(), item) {
        scroll_to(filler, item).await?;
    }
    Ok(entry)
}

/// Whether the next step chooses a suggestion, or sends the text as it is.
pub fn is_left_to_task(view: &View, options: &[NodeRef], item: &str) -> bool {
    let mut names = options.iter().flat_map(|option| names_of(*option));
    let is_next = matches!(&view.job.sequel, Sequel::Click(next) if names.any(|it| fit(&it, next) == Some(Fit::Whole)));
    let is_typed = view.field().is_some_and(|field| field.node.accepts_typing() && field.node.held_text() == item);
    is_next || (is_typed && view.takes_free_text() && fits(options, item) != Some(Fit::Whole))
}

/// Goes through a list that draws only the rows in view, from its top. Ends where the best match is.
async fn scroll_to(filler: &mut Filler<'_, impl Browser>, item: &str) -> Done {
    let (began_at, mut partial_at) = (filler.now, None);
    for turn in 0.. {
        let view = filler.view.clone();
        let (options, best) = (view.options(), view.offers(item));
        let Some((last, list)) = options.last().and_then(|last| Some((*last, scroller_of(*last)?))) else { break };
        if best == Some(Fit::Whole) {
            break;
        }
        let offset = scroll_offset(list);
        partial_at = partial_at.or(best.filter(|_| turn > 0).and(Some(offset)));
        let stride = if turn == 0 { -offset } else { (last.rect.y - list.rect.y).max(0.8 * list.rect.height) };
        filler.scroll(list, stride).await?;
        let has_new_rows = |now: &View| now.options().last().is_some_and(|row| row.text() != last.text());
        let has_moved = filler.until(if stride.abs() > 1.0 { REACTION_MS / 2 } else { 0 }, has_new_rows).await?;
        let reached = filler.page.get(list.id).map_or(offset, scroll_offset);
        if turn > 0 && ((!has_moved && reached - offset < 1.0) || filler.now - began_at > 3 * view.job.patience_ms) {
            if let Some(place) = partial_at {
                filler.scroll(list, place - reached).await?;
                filler.until(REACTION_MS, |view| view.offers(item).is_some()).await?;
            }
            break;
        }
    }
    Ok(())
}

/// The option on show that `item` means.
pub fn option_for<'v>(view: &'v View, item: &str) -> Done<NodeRef<'v>> {
    let options = view.options();
    let names: Vec<_> = options.iter().map(|option| names_of(*option)).collect();
    let option = options[best_index(&names, item).map_err(Trouble::Refused)?];
    if option.is_disabled() {
        Err(Trouble::Refused(format!("has {} disabled", quote(option.text()))))
    } else {
        Ok(option)
    }
}

/// Clicks what `find` gives, in a list that may still be moving. Returns its text.
pub async fn click_line(
    filler: &mut Filler<'_, impl Browser>,
    find: impl for<'v> Fn(&'v View) -> Done<NodeRef<'v>>,
) -> Done<String> {
    for _ in 0..8 {
        let view = filler.look().await?;
        let line = find(&view)?;
        if filler.try_click(line).await? {
            filler.view.picked = Some(line.id);
            return Ok(line.text().into());
        }
    }
    Err(Trouble::Refused(format!("lists {}, but it cannot be clicked", quote(&filler.job.want.to_string()))))
}
