//! A field's value as a request might carry it.

use super::{Family, Want, choices, editor, family, native};
use crate::page::{Field, NodeRef, Shape, label_key};
use crate::proof::{Entered, Kind};
use crate::task::Text;

const MOST_OPTIONS: usize = 300;
const LONGEST_EARLIER: usize = 2000;

/// One of the things that a list or a group offers.
struct Offer {
    label: String,
    value: String,
    is_wanted: bool,
    is_held: bool,
}

/// How far the fill of a field has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Before,
    Filled,
    /// The text was chosen from suggestions.
    Picked,
}

pub fn entered(field: &Field, want: &Want, label: String, stage: Stage) -> Entered {
    let (node, family) = (field.node, family(field, want));
    let name_of = |node: NodeRef| node.facts().attribute("name").filter(|name| !name.is_empty()).map(String::from);
    let is_held = stage != Stage::Before || super::still_holds(field, want);
    let outdated = || if is_held { Vec::new() } else { field.pieces() };
    let picked = |name, offers| from_offers(label.clone(), name, want, offers, outdated());
    let (kind, mut spellings, earlier) = match (family, want.as_flag()) {
        (Family::Toggle, Some(is_on)) => {
            (Kind::Flag(is_on), vec![node.facts().attribute("value").unwrap_or("on").into()], String::new())
        }
        (Family::NativeSelect, _) => return picked(name_of(node), options_of(node, want)),
        (Family::Choices, _) => {
            let (members, wanted) = choices::wanted_members(field, want);
            let offer = |(index, member): (usize, &NodeRef)| {
                let value = member.facts().attribute("value")?.into();
                Some(Offer {
                    label: member.display_name(),
                    value,
                    is_wanted: wanted.contains(&index),
                    is_held: member.is_ticked(),
                })
            };
            let name = members.first().and_then(|first| name_of(*first));
            let name = name.filter(|name| members.iter().all(|member| member.is("name", name)));
            return picked(name, members.iter().enumerate().filter_map(offer).collect());
        }
        _ if stage == Stage::Picked || matches!(family, Family::Dropdown | Family::Multiselect) => {
            // A widget often keeps its choice in a select that it has hidden.
            let around = node.ancestors().take(5).take_while(|up| up.size() < 200).flat_map(NodeRef::subtree);
            let mut hidden = around.filter(|other| other.tag == "select" && other.surface().is_none());
            return match hidden.find(|select| native::select_holds(*select, want)) {
                Some(select) => picked(name_of(select), options_of(select, want)),
                None => picked(None, Vec::new()),
            };
        }
        _ if node.is_input(&["password"]) => (Kind::Password, vec![want.text()], String::new()),
        (Family::Editor, _) => (Kind::Typed, vec![want.text()], editor::content(field)),
        _ => (Kind::Typed, vec![want.text()], field.shown()),
    };
    // A mask's spelling is as good as the task's. A date's may be another date.
    let is_formatted = family == Family::Text && !want.text().has_secret() && super::still_holds(field, want);
    spellings.extend(Some(Text::from(&*earlier)).filter(|_| is_formatted && kind == Kind::Typed));
    let is_own_input = field.shape == Shape::Single && node.is_visible() || family == Family::Toggle;
    let is_outdated = earlier.len() <= LONGEST_EARLIER && !want.text().has_secret() && !is_held;
    Entered {
        label,
        name: name_of(node).filter(|_| is_own_input),
        kind,
        items: vec![spellings],
        earlier: Some(earlier.trim().to_string()).into_iter().filter(|_| is_outdated).collect(),
    }
}

fn options_of(select: NodeRef, want: &Want) -> Vec<Offer> {
    let wanted = native::chosen(select, want).unwrap_or_default();
    let offer = |(index, choice): (usize, &crate::page::Choice)| Offer {
        label: choice.label.clone(),
        value: choice.value.clone(),
        is_wanted: wanted.contains(&index),
        is_held: choice.selected,
    };
    select.choices.iter().enumerate().map(offer).collect()
}

fn from_offers(label: String, name: Option<String>, want: &Want, offers: Vec<Offer>, shown: Vec<String>) -> Entered {
    let (wanted, others): (Vec<_>, Vec<_>) = offers.into_iter().partition(|offer| offer.is_wanted);
    let items = match (&wanted[..], want) {
        (_, Want::Text(text)) if text.has_secret() => vec![vec![text.clone()]],
        ([], _) => want.items().iter().map(|item| vec![item.as_str().into()]).collect(),
        _ => wanted.iter().map(|offer| vec![offer.label.as_str().into(), offer.value.as_str().into()]).collect(),
    };
    let held = others.iter().filter(|offer| offer.is_held).flat_map(|offer| [offer.label.clone(), offer.value.clone()]);
    let is_other = |piece: &String| !want.items().iter().any(|item| label_key(piece).contains(&label_key(item)));
    let shown = shown.into_iter().filter(|_| wanted.is_empty() && others.is_empty()).filter(is_other);
    // The options of a secret are not known by their names, so any of them may be the one.
    let is_known = !wanted.is_empty() && !want.text().has_secret();
    let earlier = held.filter(|_| is_known).chain(shown.filter(|_| !want.text().has_secret())).collect();
    let others = others.into_iter().take(if is_known { MOST_OPTIONS } else { 0 }).map(|offer| offer.value).collect();
    Entered { label, name, kind: Kind::Picked { others }, items, earlier }
}
