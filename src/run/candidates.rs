//! For a target that is missing or ambiguous: what the page has instead, in words.

use std::cmp::Reverse;

use crate::page::{Description, Locator, NodeRef, Observation, Role, Wanted, label_key, quote};
use crate::state::Stop;

const MOST_CANDIDATES: usize = 5;

/// The first few, with how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_CANDIDATES).filter(|more| *more > 0);
    items.take(MOST_CANDIDATES).collect::<Vec<_>>().join(", ")
        + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
}

fn record_of(node: NodeRef) -> Option<NodeRef> {
    node.ancestors().take(8).find(|up| up.is_record())
}

/// What it is, and the row or heading by which `in` could name it.
pub fn whereabouts(node: NodeRef) -> String {
    let control = node.control().unwrap_or(node);
    let kind = if control.is_control() { control.role().name() } else { "text" };
    let row = record_of(control).and_then(|record| record.texts().find(|text| !control.contains(*text)));
    let place = row.map(|text| text.phrase().text().to_string()).or_else(|| control.heading());
    format!("a {kind}{}", place.map(|place| format!(" in {}", quote(&place))).unwrap_or_default())
}

/// The first few, in the words that a step could name them by.
pub fn described<'a>(nodes: impl Iterator<Item = NodeRef<'a>>, locator: &Locator) -> Vec<Description> {
    nodes
        .take(MOST_CANDIDATES)
        .filter_map(|node| node.control().unwrap_or(node).describe(locator.wanted, &[]))
        .collect()
}

pub fn not_found(locator: &Locator, page: &Observation) -> Stop {
    let (mut hint, mut candidates) = (String::new(), Vec::new());
    let key = label_key(&locator.name);
    let is_candidate = |node: &NodeRef| {
        let is_right_kind = node.role().is_field() == matches!(locator.wanted, Wanted::Field | Wanted::Toggle);
        node.is_control()
            && node.role() != Role::Option
            && is_right_kind
            && node.surface().is_some()
            && !node.is_foreign()
    };
    let likeness = |name: &String| {
        let name = label_key(name);
        let is_part = name.len() > 2 && (name.contains(&key) || key.contains(&name));
        (100.0 * (strsim::jaro_winkler(&name, &key) + f64::from(u8::from(is_part)))) as u32
    };
    let names = page.nodes().filter(is_candidate).take(500).map(NodeRef::display_name);
    let mut names: Vec<_> = names.filter(|name| !name.is_empty() && name.len() < 200).collect();
    let namesakes = names.extract_if(.., |name| label_key(name) == key).count();
    names.sort_by_cached_key(|name| (Reverse(likeness(name)), name.clone()));
    names.dedup();
    if let Some(within) = locator.within.as_ref().filter(|_| namesakes > 0) {
        let mut places: Vec<_> =
            page.find(&locator.query, locator.wanted, None).map(|found| found.nodes).unwrap_or_default();
        let sought = label_key(within);
        let likeness = |text: NodeRef| (100.0 * strsim::jaro_winkler(text.folded(), &sought)) as u32;
        places.sort_by_cached_key(|node| Reverse(record_of(*node).and_then(|it| it.texts().map(likeness).max())));
        candidates = described(places.iter().copied(), locator);
        hint = format!("; outside {} there is {}", quote(within), listed(places.into_iter().map(whereabouts)));
    } else if !names.is_empty() {
        names.truncate(MOST_CANDIDATES);
        let nearest: Vec<_> = names.iter().map(|name| quote(name)).collect();
        candidates = names.into_iter().map(|name| Description { name, within: locator.within.clone() }).collect();
        hint = format!("; the nearest {} {}", if nearest.len() == 1 { "is" } else { "are" }, nearest.join(", "));
    }
    Stop::NotFound { target: locator.describe(), hint, has_unread_frame: page.root().has_unread_frame(), candidates }
}
