//! What a field shows, and its gap to a value.

use std::fmt;

use super::offers::Offers;
use super::{editor, months, number, parts, suggestion, ticks};
use crate::fill::moment::is_time_or_month;
use crate::fill::want::Want;
use crate::page::{Field, NodeRef, Role, Shape, Words, fold, has_phrase, hash, label_key, same_value};

pub enum Reading<'a> {
    /// `None` for a box that is half ticked.
    Tick(Option<bool>),
    Number(Option<f64>),
    Offers(Offers<'a>),
    Parts(Vec<NodeRef<'a>>),
    Line(String),
    Lines(String),
    /// The texts in the box of something that is chosen from.
    Chosen(Vec<String>),
}

/// From the nearest to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Gap {
    None,
    /// It may be the value as the field itself writes it. That counts only once the value has been put in.
    Spelling,
    Off,
    /// A password or a secret, which no look shows.
    Unreadable,
}

impl<'a> Reading<'a> {
    pub fn of(field: &Field<'a>, want: &Want) -> Self {
        let (node, is_date) = (field.node, want.date().is_some());
        let is_group = field.shape == Shape::Choices || node.role().is_toggle();
        let is_editor = node.editable || (node.tag == "textarea" && node.role() != Role::Combobox);
        let is_picker = || node.is("aria-haspopup", "dialog") && is_time_or_month(&want.to_string());
        let is_plain = || node.accepts_typing() && (node.has("list") || !declares_list(node) || is_picker());
        match field.shape {
            _ if matches!(want, Want::Flag(_)) => {
                Self::Tick((!node.is("aria-checked", "mixed")).then(|| ticks::is_on(node)))
            }
            _ if let Some(parts) = want.moment().and_then(|moment| parts::of(field, moment)) => Self::Parts(parts),
            _ if node.tag == "select" => Self::Offers(Offers::of_select(node)),
            _ if node.role() == Role::Slider || (want.number().is_some() && number::is_stepped(field)) => {
                Self::Number(number::value_of(field))
            }
            // The days of a calendar look like choices.
            _ if is_group && (!is_date || Offers::of_group(field, want).meant(want).is_ok()) => {
                Self::Offers(Offers::of_group(field, want))
            }
            Shape::CodeBoxes => Self::Line(field.shown()),
            shape if shape == Shape::Blocks || (is_editor && !want.is_list()) => Self::Lines(editor::content(field)),
            _ if native(node) || (is_date && node.is_text_entry()) || (is_plain() && !want.is_list()) => {
                Self::Line(node.held_text())
            }
            _ => Self::Chosen(field.pieces()),
        }
    }
}

impl fmt::Display for Reading<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Tick(tick) => tick.map_or("mixed".into(), |tick| tick.to_string()),
            Self::Number(number) => number.map(|number| number.to_string()).unwrap_or_default(),
            Self::Offers(offers) => offers.shown(),
            Self::Parts(parts) => Vec::from_iter(parts.iter().map(|part| part.held_text())).join(" "),
            Self::Line(text) | Self::Lines(text) => text.clone(),
            Self::Chosen(pieces) => pieces.join(", "),
        })
    }
}

pub fn gap(field: &Field, want: &Want) -> Gap {
    let (node, wanted, reading) = (field.node, want.to_string(), Reading::of(field, want));
    let may_be_moment = || want.moment().is_some_and(|moment| moment.may_be_shown_by(&reading.to_string()));
    let (is_exact, is_alike) = match &reading {
        Reading::Tick(tick) => (*tick == want.as_flag(), false),
        Reading::Number(number) => (number.is_some() && *number == want.number(), false),
        Reading::Offers(offers) => (offers.hold(want), false),
        Reading::Parts(parts) => {
            let settings = want.moment().and_then(|moment| parts::settings(parts, moment));
            (settings.is_some_and(|all| all.iter().all(|(part, setting)| setting.is_held_by(*part))), false)
        }
        Reading::Line(text) if native(node) => (text.eq_ignore_ascii_case(&wanted.replace(' ', "T")), false),
        Reading::Line(text) if node.is_input(&["password"]) => (wanted.is_empty() && text.is_empty(), false),
        Reading::Lines(text) => (!want.text().has_secret() && editor::is_same(text, &wanted, node), false),
        _ if let Some(date) = want.date() => {
            (months::shows_chosen(field, date) || date.is_shown_by(&reading.to_string(), node), may_be_moment())
        }
        Reading::Line(text) => {
            let is_same = same_value(text, &wanted) || with_code(node).is_some_and(|it| same_value(&it, &wanted));
            (is_same && !want.text().has_secret(), is_same || is_respelled(text, &wanted) || may_be_moment())
        }
        Reading::Chosen(_) if want.is_list() || wanted.is_empty() => {
            (difference(field, &want.items()) == (Vec::new(), Vec::new()), false)
        }
        // With other text beside it, the value could be one of several choices on show, and not the chosen one.
        Reading::Chosen(pieces) => {
            let (shown, key) = (pieces.join(" "), label_key(&wanted));
            (label_key(&shown) == key, has_phrase(&fold(&shown), &key) || may_be_moment())
        }
    };
    match () {
        () if is_exact => Gap::None,
        () if is_alike => Gap::Spelling,
        () if is_unseen(field, want) => Gap::Unreadable,
        () => Gap::Off,
    }
}

/// A phone field may move the dialling code into a button beside the number.
fn with_code(entry: NodeRef) -> Option<String> {
    let mut beside = entry.ancestors().take(2).take_while(|up| up.rect.height < 200.0).flat_map(NodeRef::texts);
    let code = beside.find(|text| text.text().starts_with('+') && text.bounds().shares_line_with(entry.bounds()))?;
    Some(format!("{} {}", code.text(), entry.held_text()))
}

/// In the field's own case, or after its own dialling code.
fn is_respelled(shown: &str, wanted: &str) -> bool {
    let national = shown.strip_prefix('+').and_then(|number| number.split_once([' ', '(', '-']));
    [wanted.to_uppercase(), wanted.to_lowercase()].iter().any(|spelling| spelling == shown)
        || national.is_some_and(|(code, rest)| code.len() <= 3 && same_value(rest, wanted))
}

/// The wanted items that the field's box does not show, and the keys of the shown ones that are not wanted.
pub fn difference(field: &Field, wanted: &[String]) -> (Vec<String>, Vec<String>) {
    let (mut pieces, mut missing, mut extra) = (field.pieces(), wanted.to_vec(), Vec::new());
    // Beside chips, what is typed is a query, which some lists keep after a choice.
    let is_typed =
        |piece: &str| field.node.widget_box().subtree().any(|it| it.accepts_typing() && it.held_text() == piece);
    pieces.pop_if(|last| is_typed(last) && !field.chips().is_empty());
    // One piece of text may list several.
    for piece in pieces.iter().map(|piece| label_key(piece)) {
        let mut rest = piece.as_str();
        while !rest.is_empty() {
            let begins = |key: &str| rest.strip_prefix(key).is_some_and(|it| it.is_empty() || it.starts_with(','));
            let found = missing.extract_if(.., |item| begins(&label_key(item))).next().map(|item| label_key(&item));
            let length = found.as_ref().map_or_else(|| rest.find(',').unwrap_or(rest.len()), String::len);
            extra.extend(found.is_none().then(|| rest[..length].trim().to_string()));
            rest = rest[length..].trim_start_matches([',', ' ']);
        }
    }
    extra.retain(|item| !Words::CloseIcon.include(item));
    (missing, extra)
}

pub fn field_at(node: NodeRef) -> Field {
    Field::of(node).unwrap_or(Field { node, shape: Shape::Custom, members: Vec::new() })
}

/// A control whose picker is the browser's own, and takes no events.
pub fn native(node: NodeRef) -> bool {
    let is_input = node.is_input(&["date", "datetime-local", "month", "week", "time", "color", "range"]);
    is_input || node.tag == "select"
}

pub fn declares_list(node: NodeRef) -> bool {
    let completes = node.attribute("aria-autocomplete").is_some_and(|kind| kind != "none");
    completes || node.is("aria-haspopup", "listbox") || node.lineage().take(2).any(|it| it.role() == Role::Combobox)
}

/// A digest of what the field shows.
pub fn reading(field: &Field, want: &Want) -> u64 {
    hash(Reading::of(field, want).to_string())
}

pub fn is_unseen(field: &Field, want: &Want) -> bool {
    field.node.is_input(&["password"]) || want.text().has_secret()
}

/// Whether filling it may ask the server for its options.
pub fn is_searched(field: &Field, want: &Want) -> bool {
    matches!(Reading::of(field, want), Reading::Chosen(_)) || suggestion::standing(field.node).is_some()
}

/// The part of the field that the fill will touch first.
pub fn first_touch<'a>(field: &Field<'a>, want: &Want) -> NodeRef<'a> {
    match Reading::of(field, want) {
        Reading::Offers(offers) => offers.next_wrong(want).ok().flatten().map_or(field.node, |offer| offer.node),
        _ => field.members.first().copied().unwrap_or(field.node),
    }
}
