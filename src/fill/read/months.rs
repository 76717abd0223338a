//! Calendars, recognised by their run of days.

use super::options::Before;
use crate::fill::moment::Date;
use crate::page::{Field, NodeRef, Words, fold, month_in, numbers_in};

/// One month on show.
pub struct Month<'a> {
    /// Months since the year 0.
    pub number: i64,
    pub days: Vec<NodeRef<'a>>,
    /// The box with its title and arrows.
    pub panel: NodeRef<'a>,
}

pub fn year_in(text: &str) -> Option<i64> {
    numbers_in(text).into_iter().find(|number| (1000..3000).contains(number))
}

/// The months on show in the field itself, or in what has opened since `before`.
pub fn months<'a>(field: &Field<'a>, before: &Before) -> Vec<Month<'a>> {
    let is_own = |text: &NodeRef| before.lacks(*text) || field.node.contains(*text) || is_inline_for(field, *text);
    let texts = field.node.page.root().texts().filter(is_own);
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
        let parts = panel.subtree().filter(is_title).map(|part| fold(&part.held_text()));
        let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
        let at = parts.iter().rposition(|part| year_in(part).is_some())?;
        let around = [Some(at), at.checked_sub(1), Some(at + 1), at.checked_sub(2), Some(at + 2)];
        let named = around.into_iter().flatten().find_map(|index| month_in(parts.get(index)?));
        let numbers = numbers_in(&parts[at..parts.len().min(at + 2)].join(" "));
        let numbered = numbers.into_iter().find(|number| (1..=12).contains(number));
        Some(year_in(&parts[at])? * 12 + named.or(numbered)? - 1)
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

/// The arrows around the title, from the left, each with the direction that it is likely to take.
pub fn arrows<'a>(months: &[Month<'a>]) -> Vec<(NodeRef<'a>, i64)> {
    let (Some(first), Some(last)) = (months.first(), months.last()) else { return Vec::new() };
    let grid = first.days[0].common_ancestor(last.days[last.days.len() - 1]).bounds();
    let top = first.days[0].bounds().y;
    let arrow = |node: NodeRef<'a>| {
        let bounds = node.bounds();
        let is_small = node.is_visible() && !node.is_text() && bounds.width <= 120.0 && bounds.height <= 64.0;
        let is_above = bounds.bottom() <= top && top - bounds.y < 160.0;
        if !is_small || !is_above || node.role().is_field() || !numbers_in(node.text()).is_empty() {
            return None;
        }
        let clues = node.clues();
        let direction_in = |it: &str| i64::from(Words::Next.occur_in(it)) - i64::from(Words::Previous.occur_in(it));
        // A class may say "left" of where an icon stands in its button.
        let said = [fold(&node.accessible_name()), clues.clone()].iter().map(|it| direction_in(it)).find(|it| *it != 0);
        let is_simple = node.children().filter(|child| !child.is_text()).count() <= 1;
        let is_pressable = node.invites_click() || node.tag == "a" || (said.is_some() && is_simple);
        let is_title = Words::Year.occur_in(&clues) && said.is_none();
        let opens_view = node.has_popup() || node.has("aria-expanded") || Words::Close.occur_in(&clues) || is_title;
        let is_brief = said.is_some() && node.text().len() < 16 && month_in(node.folded()).is_none();
        (is_pressable && !opens_view && (is_brief || !node.text().contains(char::is_alphabetic)))
            .then_some((node, said))
    };
    let within =
        |around: NodeRef<'a>| Some(Vec::from_iter(around.subtree().filter_map(arrow))).filter(|it| !it.is_empty());
    let mut found = first.panel.common_ancestor(last.panel).lineage().take(4).find_map(within).unwrap_or_default();
    found.dedup_by(|inner, outer| outer.0.contains(inner.0));
    let has_named = found.iter().any(|(_, said)| said.is_some());
    found.retain(|(_, said)| said.is_some() || !has_named);
    found.sort_by_key(|(node, _)| node.bounds().x as i32);
    let placed = |node: NodeRef| if node.bounds().centre().x < grid.centre().x { -1 } else { 1 };
    found.into_iter().map(|(node, said)| (node, said.unwrap_or(placed(node)))).collect()
}
