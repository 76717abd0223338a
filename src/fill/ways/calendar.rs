//! Picking a date from a calendar, which needs no guess at the format, and a time from the boxes in its pop-up.

use std::rc::Rc;

use super::step::{Lever, approach};
use super::{commit, list, typing};
use crate::browser::{Assignment, Browser, Typing};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::moment::{Date, Moment, pattern_of};
use crate::fill::read::Gap;
use crate::fill::read::months::{Month, arrows, months, year_in};
use crate::fill::read::options::{Before, scroller_of};
use crate::fill::view::{Done, Trouble, View, has_worked};
use crate::page::{NodeRef, Words, clock_in, fold, month_in, numbers_in};

const MOST_TURNS: usize = 40;
/// From this many months away it is worth looking for a quicker way than the arrows.
const FAR: i64 = 18;

fn on_show<'v>(view: &'v View) -> Vec<Month<'v>> {
    view.field().map(|field| months(&field, &view.before)).unwrap_or_default()
}

/// How many months the date is after the nearest one on show.
fn distance(view: &View, date: Date) -> Option<i64> {
    on_show(view).iter().map(|month| date.months() - month.number).min_by_key(|months| months.abs())
}

fn new_fields<'v>(view: &'v View) -> Vec<NodeRef<'v>> {
    view.page.nodes().filter(|node| view.before.lacks(*node) && node.is_usable_field()).collect()
}

/// Says whether the field has a pop-up, or a calendar on show, in which all of the moment can be set.
pub async fn open(filler: &mut Filler<'_, impl Browser>, moment: Moment) -> Done<bool> {
    let view = filler.view.clone();
    let (node, is_open) = (view.require()?.node, |view: &View| !on_show(view).is_empty());
    if moment.time.is_some() {
        list::open(filler).await?;
        filler.until_still().await?;
        return Ok(!clock_in(&new_fields(filler)).is_empty());
    }
    if is_open(&view) {
        return Ok(true);
    }
    filler.click(node).await?;
    filler.has_opened = true;
    if filler.in_case(if node.accepts_typing() { REACTION_MS } else { 2 * REACTION_MS }, is_open).await? {
        return Ok(true);
    }
    // The two ends of a range share one calendar, which a click on either leaves open.
    let level = View { before: Rc::new(Before::without_popups(&filler.require()?)), ..filler.view.clone() };
    let is_near = |popup: NodeRef| popup.bounds().distance(node.bounds()) < 48.0;
    if on_show(&level).iter().any(|month| month.panel.layer().is_some_and(is_near)) {
        filler.view = level;
    } else if let Some(button) = opener(node).filter(|_| !node.accepts_typing() || pattern_of(node).is_none()) {
        filler.click(button).await?;
        filler.has_opened = true;
        filler.until(2 * REACTION_MS, is_open).await?;
    }
    Ok(is_open(filler))
}

fn opener(field: NodeRef) -> Option<NodeRef> {
    let widget = field.widget_box();
    let is_opener = |node: &NodeRef| {
        let is_small = node.is_visible() && node.invites_click() && *node != field && node.bounds().width < 64.0;
        let says_so =
            |clues: String| Words::Calendar.occur_in(&clues) || (field.has_popup() && Words::Choose.occur_in(&clues));
        let is_beside = is_small && node.bounds().distance(widget.bounds()) < 24.0;
        is_beside && (node.has_popup() || says_so(node.clues()) || node.text().contains(['📅', '🗓', '📆']))
    };
    widget.lineage().take(3).find_map(|around| around.subtree().find(is_opener))
}

pub async fn set(filler: &mut Filler<'_, impl Browser>, moment: Moment) -> Done {
    let can_type = filler.require()?.node.accepts_typing() && moment.time.is_none();
    if let Some(date) = moment.date {
        // Most calendars follow what is typed, which saves turning their pages.
        if can_type && distance(filler, date).is_some_and(|months| months.abs() > 6) {
            let is_typed = has_worked(typing::write(filler).await)?;
            filler.in_case(REACTION_MS / 2, |view| distance(view, date) == Some(0)).await?;
            if is_typed && on_show(filler).is_empty() && filler.gap() == Gap::None {
                return Ok(());
            }
        }
        pick_day(filler, date).await?;
        let is_picked = |view: &View| moment.time.is_some() || view.gap() <= Gap::Spelling;
        if filler.until(REACTION_MS / 2, is_picked).await? && moment.time.is_none() && on_show(filler).is_empty() {
            return Ok(());
        }
    }
    typing::set_parts(filler, Moment { date: None, ..moment }, new_fields).await?;
    let last_box = clock_in(&new_fields(filler)).last().filter(|_| moment.time.is_some()).map(|part| part.id);
    commit::accept(filler, last_box).await?;
    let is_met =
        filler.until(if can_type { REACTION_MS } else { 2 * REACTION_MS }, |view| view.gap() <= Gap::Spelling).await?;
    // A range may show neither end until both are picked, and take them typed meanwhile.
    if is_met || (can_type && !on_show(filler).is_empty() && is_in_range(filler.require()?.node)) {
        return filler.met_if(is_met);
    }
    Err(Trouble::Refused(filler.mismatch()))
}

fn is_in_range(entry: NodeRef) -> bool {
    let frame = entry.ancestors().take(3).find(|up| up.style.boxed && up.rect.height < 2.0 * entry.rect.height + 16.0);
    frame.is_some_and(|frame| frame.subtree().any(|other| other != entry && other.is_text_entry()))
}

async fn pick_day(filler: &mut Filler<'_, impl Browser>, date: Date) -> Done {
    let refuse = |why: &str| Err(Trouble::Refused(format!("{why} {}", date.format("yyyy-mm-dd"))));
    let mut has_tried_title = false;
    for _ in 0..MOST_TURNS {
        filler.until(2 * REACTION_MS, |view| distance(view, date).is_some()).await?;
        if distance(filler, date) == Some(0) {
            filler.until_still().await?;
        }
        let view = filler.view.clone();
        // If it has closed, the read-back will tell whether on the date.
        let (shown, Some(left)) = (on_show(&view), distance(&view, date)) else { return Ok(()) };
        if let Some(month) = shown.iter().find(|month| month.number == date.months()) {
            let Some(day) = month.days.get(date.day as usize - 1) else { return refuse("has no such day as") };
            let cell = day.control().filter(|cell| cell.text().len() < 16).or(day.parent()).unwrap_or(*day);
            if day.is_disabled() {
                return refuse("does not allow");
            } else if filler.try_click(cell).await? {
                filler.view.picked = Some(cell.id);
                return Ok(());
            }
        } else if leap(filler, &shown[0], date, &mut has_tried_title).await? {
            filler.until(REACTION_MS, |view| distance(view, date) != Some(left)).await?;
        } else {
            // While it slides, a calendar shows both the old month and the new.
            let at_rest = |now: &View| distance(now, date).filter(|_| on_show(now).len() <= shown.len());
            approach(filler, |now| at_rest(now).map(|months| months as f64), levers).await?;
            if distance(filler, date) == Some(left) && !scroll(filler, &shown[0], date, left).await? {
                break;
            }
        }
    }
    refuse("has a calendar that does not reach")
}

/// The inner arrows come first: they are the likeliest to move by a month.
fn levers<'v>(view: &'v View) -> Vec<Lever<'v>> {
    let (back, on): (Vec<_>, Vec<_>) = arrows(&on_show(view)).into_iter().partition(|(_, direction)| *direction < 0);
    back.into_iter().rev().chain(on).map(|(node, direction)| Lever { node, key: None, raises: direction > 0 }).collect()
}

/// For a calendar whose months lie one under another. Says whether the date came nearer.
async fn scroll(filler: &mut Filler<'_, impl Browser>, month: &Month<'_>, date: Date, left: i64) -> Done<bool> {
    let Some(scroller) = scroller_of(month.days[0]) else { return Ok(false) };
    // The panel may be the whole calendar, and the grid may have no box.
    let weeks = month.days[0].bounds().union(month.days[27].bounds()).height;
    let boxes = month.days[0].ancestors().take_while(|up| month.panel.contains(*up)).map(|up| up.rect.height);
    let height = boxes.filter(|height| *height < 2.5 * weeks).fold(weeks, f32::max);
    filler.scroll(scroller, (left + left.signum()) as f32 * height).await?;
    // A tap that comes soon after a scroll is taken as meant to stop it.
    filler.until(REACTION_MS, |_| false).await?;
    filler.until(REACTION_MS, |view| distance(view, date).is_some_and(|now| now.abs() < left.abs())).await
}

/// Sets the year or the month directly, by a select, an input, or the views behind the title. Says if it did.
async fn leap(
    filler: &mut Filler<'_, impl Browser>,
    month: &Month<'_>,
    date: Date,
    has_tried: &mut bool,
) -> Done<bool> {
    let is_other_year = month.number.div_euclid(12) != date.year;
    let miss = |label: &str| match is_other_year {
        true => Some((year_in(label)? - date.year).abs()),
        false => (year_in(label).is_none() && month_in(&fold(label))? == date.month).then_some(0),
    };
    for select in month.panel.subtree().filter(|node| node.is_usable_field() && !node.disabled) {
        let open = select.choices.iter().enumerate().filter(|(_, choice)| !choice.disabled);
        let nearest = open.filter_map(|(index, choice)| Some((miss(&choice.label)?, index))).min();
        if let Some((_, index)) = nearest.filter(|(_, index)| !select.choices[*index].selected) {
            return filler.assign(select, Assignment::Options(vec![index])).await.map(|()| true);
        }
    }
    if (date.months() - month.number).abs() < FAR || std::mem::replace(has_tried, true) {
        return Ok(false);
    }
    let holds_year = |node: &NodeRef| node.held_text().len() == 4 && year_in(&node.held_text()).is_some();
    if let Some(input) = month.panel.subtree().find(|it| it.accepts_typing() && it.is_visible() && holds_year(it)) {
        let focus = filler.enter(input).await?;
        return filler.replace(date.year.to_string().as_str(), Typing::Keys, false, focus).await.map(|()| true);
    }
    // With more than two arrows, some move by the year.
    let is_pressable =
        |text: &NodeRef| text.control().is_some() || text.parent().is_some_and(|up| up.style.pointer_cursor);
    let title = month.panel.texts().filter(is_pressable).find(|text| year_in(text.text()).is_some());
    let mut next = title.filter(|_| arrows(std::slice::from_ref(month)).len() <= 2).map(|text| text.id);
    let (popup, mut has_year, mut has_moved) = (month.panel.layer().unwrap_or(month.panel).id, false, false);
    for _ in 0..MOST_TURNS {
        let page = filler.page.clone();
        let (Some(text), Some(panel)) = (next.and_then(|id| page.get(id)), page.get(popup)) else { break };
        filler.try_click(text.control().or(text.parent()).unwrap_or(text)).await?;
        if !filler.until(REACTION_MS, |now| now.page.get(popup).is_none_or(|it| it.text() != panel.text())).await? {
            break;
        }
        filler.until_still().await?;
        next = filler.page.get(popup).and_then(|panel| next_click(panel, date, &mut has_year)).map(|node| node.id);
        has_moved = true;
    }
    Ok(has_moved)
}

/// In a view of years or of months: out to the years, on to the one wanted, and back in.
fn next_click<'a>(view: NodeRef<'a>, date: Date, has_year: &mut bool) -> Option<NodeRef<'a>> {
    let year_of = |text: NodeRef| text.text().parse::<i64>().ok().filter(|year| *year > 999);
    let years: Vec<_> = view.texts().filter_map(|text| Some((year_of(text)?, text))).collect();
    let words = view.texts().filter(|text| numbers_in(text.text()).is_empty());
    let months: Vec<_> = words.filter_map(|text| Some((month_in(text.folded())?, text))).collect();
    if years.len() >= 8 {
        if let Some((_, cell)) = years.iter().rfind(|(year, _)| *year == date.year) {
            *has_year = true;
            return Some(*cell);
        }
        let direction = if date.year < years[years.len() / 2].0 { Words::Previous } else { Words::Next };
        let is_arrow = |node: &NodeRef| {
            node.is_visible() && node.invites_click() && node.bounds().width < 64.0 && direction.occur_in(&node.clues())
        };
        return view.subtree().find(is_arrow).map(|arrow| arrow.subtree().nth(1).unwrap_or(arrow));
    }
    if months.len() < 12 {
        return None;
    }
    match years.last() {
        Some((year, title)) if *year != date.year && !*has_year => Some(*title),
        _ => months.iter().rfind(|(month, _)| *month == date.month).map(|(_, cell)| *cell),
    }
}
