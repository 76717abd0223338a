//! A field's value as a request might carry it.

use super::read::offers::{Offer, Offers};
use super::read::{Gap, Reading, gap};
use super::want::Want;
use crate::page::{Field, NodeRef, Shape, Words, label_key};
use crate::proof::{Entered, Kind};
use crate::task::Text;

const MOST_OPTIONS: usize = 300;
const LONGEST_EARLIER: usize = 2000;

/// How far the fill of a field has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Before,
    Filled,
    /// The text was chosen from suggestions.
    Picked,
}

pub fn entered(field: &Field, want: &Want, label: String, stage: Stage) -> Entered {
    let (node, text, is_right) = (field.node, want.text(), gap(field, want) <= Gap::Spelling);
    let is_outdated = stage == Stage::Before && !is_right && !text.has_secret();
    let outdated = || if is_outdated { field.pieces() } else { Vec::new() };
    let is_invalid = node.is("aria-invalid", "true") || node.is_marked(Words::Failure);
    let typed =
        if is_invalid && stage == Stage::Filled && !node.held_text().is_empty() { Kind::Invalid } else { Kind::Typed };
    let (kind, spellings, earlier) = match Reading::of(field, want) {
        Reading::Tick(_) => {
            let value = node.attribute("value").unwrap_or("on").into();
            (Kind::Flag(want.as_flag() == Some(true)), vec![value], String::new())
        }
        Reading::Offers(offers) => return picked(label, Some(offers), want, outdated()),
        shown if stage == Stage::Picked || (matches!(shown, Reading::Chosen(_)) && want.date().is_none()) => {
            // A widget often keeps its choice in a select that it has hidden.
            let around = node.ancestors().take(5).take_while(|up| up.size() < 200).flat_map(NodeRef::subtree);
            let hidden = around.filter(|other| other.tag == "select" && other.surface().is_none());
            return picked(label, hidden.map(Offers::of_select).find(|it| it.hold(want)), want, outdated());
        }
        _ if node.is_input(&["password"]) => (Kind::Password, vec![text], String::new()),
        Reading::Lines(content) => (Kind::Typed, vec![text], content),
        // A mask's spelling is as good as the task's. A date's may be another date.
        Reading::Line(line) if is_right && want.date().is_none() && !text.has_secret() => {
            (typed, vec![text, Text::from(&*line)], line)
        }
        _ => (typed, vec![text], field.shown()),
    };
    let is_own_input = field.shape == Shape::Single && node.is_visible() || matches!(kind, Kind::Flag(_));
    let earlier = (is_outdated && earlier.len() <= LONGEST_EARLIER).then(|| earlier.trim().to_string());
    let name = name_of(node).filter(|_| is_own_input);
    Entered { label, name, kind, items: vec![spellings], earlier: Vec::from_iter(earlier) }
}

fn name_of(node: NodeRef) -> Option<String> {
    node.attribute("name").filter(|name| !name.is_empty()).map(String::from)
}

fn picked(label: String, offers: Option<Offers>, want: &Want, mut shown: Vec<String>) -> Entered {
    let meant = offers.as_ref().and_then(|offers| offers.meant(want).ok()).unwrap_or_default();
    let all = offers.map(|offers| offers.all).unwrap_or_default();
    let name = all.first().and_then(|first| name_of(first.node));
    let name = name.filter(|name| all.iter().all(|offer| offer.node.is("name", name)));
    let valued = all.iter().enumerate().filter(|(_, offer)| offer.value.is_some());
    let (wanted, mut others): (Vec<_>, Vec<_>) = valued.partition(|(index, _)| meant.contains(index));
    let spellings = |offer: &Offer| [offer.label.clone(), offer.value.unwrap_or_default().into()];
    let items = match &wanted[..] {
        _ if want.text().has_secret() => vec![vec![want.text()]],
        [] => want.items().iter().map(|item| vec![item.as_str().into()]).collect(),
        _ => wanted.iter().map(|(_, offer)| spellings(offer).map(|it| it.as_str().into()).into()).collect(),
    };
    let is_other = |piece: &String| !want.items().iter().any(|item| label_key(piece).contains(&label_key(item)));
    shown.retain(|piece| wanted.is_empty() && others.is_empty() && is_other(piece));
    // The options of a secret are not known by their names, so any of them may be the one.
    others.retain(|_| !wanted.is_empty() && !want.text().has_secret());
    let held = others.iter().filter(|(_, offer)| offer.is_held).flat_map(|(_, offer)| spellings(offer));
    let values = others.iter().take(MOST_OPTIONS).filter_map(|(_, offer)| offer.value.map(String::from));
    Entered {
        label,
        name,
        kind: Kind::Picked { others: values.collect() },
        items,
        earlier: held.chain(shown).collect(),
    }
}
