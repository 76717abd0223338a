//! The views of months and years that lie behind a calendar's title.

use super::date::Date;
use super::filler::{Done, Filler, REACTION_MS};
use crate::browser::Browser;
use crate::guard::is_in_motion;
use crate::page::{NodeId, NodeRef, Words, month_in, numbers_in};

const MOST_CLICKS: usize = 40;

/// Clicks out to the years, pages to the one wanted, and clicks back in. Says whether the title led anywhere.
pub async fn zoom_to(
    filler: &mut Filler<'_, impl Browser>,
    title: NodeRef<'_>,
    popup: NodeId,
    date: Date,
) -> Done<bool> {
    let mut next = title.control().or(title.parent()).map(|node| node.id);
    let mut has_year = false;
    for clicks in 0..MOST_CLICKS {
        let page = filler.page.clone();
        let (Some(target), Some(view)) = (next.and_then(|id| page.get(id)), page.get(popup)) else {
            return Ok(clicks > 0);
        };
        filler.try_click(target).await?;
        if !filler.until(REACTION_MS, |_, page| page.get(popup).is_none_or(|now| now.text() != view.text())).await? {
            return Ok(clicks > 0);
        }
        filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
        next = filler
            .page
            .get(popup)
            .and_then(|view| next_click(view, date, &mut has_year))
            .map(|node| node.control().or(node.parent()).unwrap_or(node).id);
    }
    Ok(true)
}

fn next_click<'a>(view: NodeRef<'a>, date: Date, has_year: &mut bool) -> Option<NodeRef<'a>> {
    let year_of = |text: NodeRef| text.text().parse::<i64>().ok().filter(|year| *year > 999);
    let years: Vec<_> = view.texts().filter_map(|text| Some((year_of(text)?, text))).collect();
    let months: Vec<_> = view
        .texts()
        .filter(|text| numbers_in(text.text()).is_empty())
        .filter_map(|text| Some((month_in(text.folded())?, text)))
        .collect();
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
