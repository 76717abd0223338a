//! Calendars, recognised by their run of days. What each arrow does is learned by pressing it.

use super::date::Date;
use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{Before, scroller_of};
use crate::browser::{Assignment, Browser, Gesture, Typing};
use crate::guard::is_in_motion;
use crate::page::{Field, NodeRef, Observation, Point, Words, fold, month_in, numbers_in};

/// Enough for any birthday, a month at a time.
const MOST_TURNS: usize = 1500;
/// From this many months away it is worth looking for a quicker way than the arrows.
const FAR: i64 = 18;

/// One month on show.
struct Month<'a> {
    /// Months since the year 0.
    number: i64,
    days: Vec<NodeRef<'a>>,
    /// The box with its title and arrows.
    panel: NodeRef<'a>,
}

fn year_in(text: &str) -> Option<i64> {
    numbers_in(text).into_iter().find(|number| (1000..3000).contains(number))
}

/// The months on show in the field itself, or in what has opened since `before`.
fn months<'a>(field: &Field<'a>, before: &Before) -> Vec<Month<'a>> {
    let texts = field
        .node
        .page
        .root()
        .texts()
        .filter(|text| before.lacks(*text) || field.node.contains(*text) || is_inline_for(field, *text));
    let mut runs: Vec<Vec<NodeRef>> = vec![Vec::new()];
    for (text, day) in texts.filter_map(|text| Some((text, text.text().parse::<usize>().ok()?))) {
        let last = runs.len() - 1;
        if day == 1 {
            runs.push(vec![text]);
        } else if day == runs[last].len() + 1 {
            runs[last].push(text);
        }
    }
    let mut months: Vec<_> =
        runs.into_iter().filter(|days| (28..=31).contains(&days.len())).filter_map(month_of).collect();
    // In a column of months the first may have no title but the calendar's own, which follows the scrolling.
    if let [first, second, ..] = &mut months[..]
        && first.panel != second.panel
        && first.panel.contains(second.panel)
    {
        first.number = second.number - 1;
    }
    months
}

/// In a calendar that is always on show, just below its field.
fn is_inline_for(field: &Field, text: NodeRef) -> bool {
    text.text().len() <= 2
        && text.index > field.node.index
        && text.bounds().distance(field.node.bounds()) < 420.0
        && text.layer() == field.node.layer()
}

fn month_of(days: Vec<NodeRef>) -> Option<Month> {
    let grid = days[0].common_ancestor(days[days.len() - 1]);
    let is_title = |node: &NodeRef| {
        node.index < days[0].index
            && node.is_visible()
            && (node.is_text() || node.value.is_some() || node.tag == "select")
    };
    let title_in = |panel: NodeRef| {
        let parts: Vec<String> = panel
            .subtree()
            .filter(is_title)
            .map(|part| fold(&part.held_text()))
            .filter(|part| !part.is_empty())
            .collect();
        let at = parts.iter().rposition(|part| year_in(part).is_some())?;
        let around = [Some(at), at.checked_sub(1), Some(at + 1), at.checked_sub(2), Some(at + 2)];
        let named = around.into_iter().flatten().find_map(|index| month_in(parts.get(index)?));
        let numbered = || {
            numbers_in(&parts[at..parts.len().min(at + 2)].join(" "))
                .into_iter()
                .find(|number| (1..=12).contains(number))
        };
        Some(year_in(&parts[at])? * 12 + named.or_else(numbered)? - 1)
    };
    let titled = grid.lineage().take(7).find_map(|panel| Some((panel, title_in(panel)?)));
    let cell = days[14].ancestors().take_while(|cell| *cell != grid).take(4);
    let attributes = cell.flat_map(|cell| &cell.facts().attributes);
    let mut labels = attributes.clone().filter(|(name, _)| name == "aria-label" || name == "title");
    // Words come first, since a script's own notation may count the months from 0.
    let stated = labels.find_map(|(_, label)| Some(year_in(label)? * 12 + month_in(&fold(label))? - 1)).or_else(|| {
        attributes.filter_map(|(_, value)| Date::parse(value.get(..10)?)).find(|date| date.day == 15).map(Date::months)
    });
    let panel = titled.map(|(panel, _)| panel).or(grid.layer()).unwrap_or(grid);
    Some(Month { number: stated.or(titled.map(|(_, number)| number))?, days, panel })
}

/// Whether a calendar that is the field itself marks the date as chosen.
pub fn shows_chosen(field: &Field, date: Date) -> bool {
    let is_chosen =
        |day: &NodeRef| day.ancestors().take(3).take_while(|cell| cell.text() == day.text()).any(NodeRef::is_ticked);
    let is_calendar = field.node.size() > 56;
    is_calendar
        && months(field, &Before::of(field.node.page))
            .iter()
            .any(|month| month.number == date.months() && month.days.get(date.day as usize - 1).is_some_and(is_chosen))
}

fn on_show<'p>(filler: &Filler<'_, impl Browser>, page: &'p Observation, before: &Before) -> Vec<Month<'p>> {
    filler.field(page).map(|field| months(&field, before)).unwrap_or_default()
}

pub fn is_shown(filler: &Filler<'_, impl Browser>, page: &Observation, before: &Before) -> bool {
    !on_show(filler, page, before).is_empty()
}

pub fn hangs_from(field: &Field, before: &Before) -> bool {
    let is_near = |popup: NodeRef| popup.bounds().distance(field.node.bounds()) < 48.0;
    months(field, before).iter().any(|month| month.panel.layer().is_some_and(is_near))
}

/// How many months the date is after the nearest one on show.
pub fn distance(filler: &Filler<'_, impl Browser>, before: &Before, date: Date) -> Option<i64> {
    on_show(filler, &filler.page, before)
        .iter()
        .map(|month| date.months() - month.number)
        .min_by_key(|months| months.abs())
}

pub async fn pick(filler: &mut Filler<'_, impl Browser>, before: &Before, date: Date) -> Done {
    let job = filler.job;
    let refuse = move |why: &str| -> Done { Err(Trouble::Refused(format!("{why} {}", job.want))) };
    // What each arrow, from the left, was seen to do.
    let mut strides: Vec<(usize, i64)> = Vec::new();
    let mut has_tried_title = false;
    for _ in 0..MOST_TURNS {
        filler.until(2 * REACTION_MS, |filler, _| distance(filler, before, date).is_some()).await?;
        if distance(filler, before, date) == Some(0) {
            filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
        }
        let page = filler.page.clone();
        let months = on_show(filler, &page, before);
        let (Some(left), Some(first)) = (distance(filler, before, date), months.first()) else {
            // It has closed. Whether on the date, the read-back will tell.
            return Ok(());
        };
        if let Some(month) = months.iter().find(|month| month.number == date.months()) {
            let Some(day) = month.days.get(date.day as usize - 1) else { return refuse("has no such day as") };
            if day.is_disabled() {
                return refuse("does not allow");
            }
            let cell = day.control().filter(|cell| cell.text().len() < 16).or(day.parent()).unwrap_or(*day);
            if filler.try_click(cell).await? {
                filler.picked = Some(cell.id);
                return Ok(());
            }
            continue;
        }
        if set_by_controls(filler, first, date, &mut has_tried_title).await? {
            filler.until(REACTION_MS, |filler, _| distance(filler, before, date) != Some(left)).await?;
            continue;
        }
        let arrows = arrows(&months);
        let stride_of = |index: usize| {
            strides.iter().rfind(|(known, _)| *known == index).map_or(arrows[index].1, |(_, stride)| *stride)
        };
        let helps = |index: &usize| (left - stride_of(*index)).abs() < left.abs() && !arrows[*index].0.is_disabled();
        let Some(index) = (0..arrows.len()).filter(helps).max_by_key(|index| stride_of(*index).abs()) else {
            if scroll_towards(filler, before, first, date).await? {
                continue;
            }
            return refuse("has a calendar that does not reach");
        };
        if filler.try_click(arrows[index].0).await? {
            let shown = |filler: &Filler<'_, _>, page: &Observation| {
                let now = on_show(filler, page, before);
                // While it slides, a calendar shows both the old month and the new.
                now.first().map(|month| month.number).filter(|_| now.len() <= months.len())
            };
            filler
                .until(2 * REACTION_MS, |filler, page| shown(filler, page).is_some_and(|number| number != first.number))
                .await?;
            strides.push((index, shown(filler, &filler.page).map_or(0, |number| number - first.number)));
        }
    }
    refuse("has a calendar that is too far from")
}

/// For a calendar whose months lie one under another. Says whether the date came nearer.
async fn scroll_towards(
    filler: &mut Filler<'_, impl Browser>,
    before: &Before,
    month: &Month<'_>,
    date: Date,
) -> Done<bool> {
    let (Some(scroller), Some(left)) = (scroller_of(month.days[0]), distance(filler, before, date)) else {
        return Ok(false);
    };
    // The panel may be the whole calendar, and the grid may have no box.
    let weeks = month.days[0].bounds().union(month.days[27].bounds()).height;
    let boxes = month.days[0].ancestors().take_while(|up| month.panel.contains(*up)).map(|up| up.rect.height);
    let height = boxes.filter(|height| *height < 2.5 * weeks).fold(weeks, f32::max);
    let by = Point { x: 0.0, y: (left + left.signum()) as f32 * height };
    filler.perform(Gesture::Scroll { node: scroller.id, by }).await?;
    let is_nearer = |filler: &Filler<'_, _>| distance(filler, before, date).is_some_and(|now| now.abs() < left.abs());
    // A tap that comes soon after a scroll is taken as meant to stop it.
    filler.until(REACTION_MS, |_, _| false).await?;
    filler.until(REACTION_MS, |filler, _| is_nearer(filler)).await
}

/// The arrows around the title, from the left, with the months that each is likely to move.
fn arrows<'a>(months: &[Month<'a>]) -> Vec<(NodeRef<'a>, i64)> {
    let (first, last) = (&months[0], &months[months.len() - 1]);
    let whole = first.panel.common_ancestor(last.panel);
    let grid = first.days[0].common_ancestor(last.days[last.days.len() - 1]).bounds();
    let top = first.days[0].bounds().y;
    let arrow = |node: NodeRef<'a>| {
        let bounds = node.bounds();
        let is_small = node.is_visible()
            && !node.is_text()
            && bounds.width <= 120.0
            && bounds.height <= 64.0
            && bounds.bottom() <= top
            && top - bounds.y < 160.0;
        if !is_small || node.role().is_field() || node.text().chars().any(|letter| letter.is_ascii_digit()) {
            return None;
        }
        let clues = node.clues();
        let direction_in =
            |text: &str| i64::from(Words::Next.occur_in(text)) - i64::from(Words::Previous.occur_in(text));
        // A class may say "left" of where an icon stands in its button.
        let said = Some(direction_in(&fold(&node.accessible_name())))
            .filter(|said| *said != 0)
            .unwrap_or(direction_in(&clues));
        let is_wordless = !node.text().chars().any(char::is_alphabetic);
        let is_pressable = node.invites_click()
            || node.tag == "a"
            || (said != 0 && node.children().filter(|child| !child.is_text()).count() <= 1);
        let placed = if bounds.centre().x < grid.centre().x { -1 } else { 1 };
        let is_leap = Words::Year.occur_in(&clues)
            || ["super", "double", "«", "»", "<<", ">>"].iter().any(|sign| clues.contains(sign));
        let opens_view = node.has_popup()
            || node.has("aria-expanded")
            || Words::Close.occur_in(&clues)
            || (said == 0 && Words::Year.occur_in(&clues));
        (is_pressable
            && !opens_view
            && (is_wordless || said != 0 && node.text().len() < 16 && month_in(node.folded()).is_none()))
        .then_some((node, if said == 0 { placed } else { said } * if is_leap { 12 } else { 1 }, said != 0))
    };
    let within = |around: NodeRef<'a>| {
        let mut found: Vec<_> = around.subtree().filter_map(arrow).collect();
        found.dedup_by(|inner, outer| outer.0.contains(inner.0));
        let has_named = found.iter().any(|(.., is_named)| *is_named);
        found.retain(|(.., is_named)| *is_named || !has_named);
        // With no single arrows beside them, double ones move by a month.
        if found.iter().all(|(_, stride, _)| stride.abs() > 1) {
            found.iter_mut().for_each(|(_, stride, _)| *stride = stride.signum());
        }
        found.sort_by_key(|(node, ..)| node.bounds().x as i32);
        Some(found).filter(|found| !found.is_empty())
    };
    whole.lineage().take(4).find_map(within).into_iter().flatten().map(|(node, stride, _)| (node, stride)).collect()
}

/// Sets the year or the month directly, by a select, an input, or the view of years behind the title. Says if it did.
async fn set_by_controls(
    filler: &mut Filler<'_, impl Browser>,
    month: &Month<'_>,
    date: Date,
    has_tried_title: &mut bool,
) -> Done<bool> {
    let is_other_year = month.number.div_euclid(12) != date.year;
    for select in
        month.panel.subtree().filter(|node| node.tag == "select" && node.surface().is_some() && !node.disabled)
    {
        let is_of_years = year_in(&select.held_text()).is_some();
        let miss = |label: &str| {
            if is_of_years {
                Some((year_in(label)? - date.year).abs())
            } else {
                (month_in(&fold(label))? == date.month).then_some(0)
            }
        };
        let nearest = (0..select.choices.len())
            .filter(|index| !select.choices[*index].disabled)
            .filter_map(|index| Some((miss(&select.choices[index].label)?, index)))
            .min();
        if let Some((_, index)) =
            nearest.filter(|(_, index)| !select.choices[*index].selected && is_of_years == is_other_year)
        {
            filler.perform(Gesture::Assign { node: select.id, value: Assignment::Options(vec![index]) }).await?;
            return Ok(true);
        }
    }
    if (date.months() - month.number).abs() < FAR || std::mem::replace(has_tried_title, true) {
        return Ok(false);
    }
    if let Some(input) = month.panel.subtree().find(|node| {
        node.accepts_typing()
            && node.is_visible()
            && year_in(&node.held_text()).is_some()
            && node.held_text().len() == 4
    }) {
        let focus = filler.enter(input).await?;
        filler.replace(&date.year.to_string().as_str().into(), Typing::Keys, false, focus).await?;
        return Ok(true);
    }
    let has_leap = arrows(std::slice::from_ref(month)).iter().any(|(_, stride)| stride.abs() > 1);
    let title = month.panel.texts().find(|text| {
        year_in(text.text()).is_some()
            && (text.control().is_some() || text.parent().is_some_and(|up| up.style.pointer_cursor))
    });
    match (title, month.panel.layer().unwrap_or(month.panel)) {
        (Some(title), popup) if !has_leap => super::years::zoom_to(filler, title, popup.id, date).await,
        _ => Ok(false),
    }
}
