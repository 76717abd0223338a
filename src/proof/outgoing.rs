//! Whether a request carries the values that were filled in.

use serde::{Deserialize, Serialize};

use super::Payload;
use super::likeness::{Likeness, is_distinctive, is_same_date, is_swapped, likeness};
use super::payload::Sent;
use crate::page::{fold, words_of};
use crate::task::Text;

/// A value that was put in a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    pub label: String,
    /// The field's own `name`.
    pub name: Option<String>,
    pub kind: Kind,
    /// Each item of the value, in each spelling that the page has for it: its text, and its option's `value`.
    pub items: Vec<Vec<Text>>,
    /// What the field held before, in the same way.
    pub earlier: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Typed,
    /// Typed into a field that the page then marked as invalid.
    Invalid,
    /// The page may encrypt it, and blank its field.
    Password,
    /// Chosen from a list, with the `value` of each other option where the page gives them. It may be sent as any id.
    Picked {
        others: Vec<String>,
    },
    /// A tick box, whose one item is the `value` that it is sent as when ticked.
    Flag(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Confirmed,
    Contradicted,
    Opaque,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// `is_sure` if it cannot be there by chance.
    Confirmed {
        is_sure: bool,
    },
    /// With what the request has in its place.
    Contradicted(String),
    Opaque,
}

impl Finding {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Confirmed { .. } => Grade::Confirmed,
            Self::Contradicted(_) => Grade::Contradicted,
            Self::Opaque => Grade::Opaque,
        }
    }
}

/// A finding for each value. `reveal` fills in secrets.
pub fn grade(values: &[&Entered], payload: &Payload, reveal: impl Fn(&Text) -> String) -> Vec<Finding> {
    let spell = |value: &&Entered| value.items.iter().map(|item| item.iter().map(&reveal).collect()).collect();
    let spelled: Vec<Vec<Vec<String>>> = values.iter().map(spell).collect();
    let finding = |(index, value): (usize, &&Entered)| {
        let others = || values.iter().zip(&spelled).enumerate().filter(|(at, _)| *at != index).map(|(_, other)| other);
        // What is plainly another field's value says nothing against this one.
        let is_theirs = |sent: &Sent| {
            others().any(|(_, items)| items.iter().flatten().any(|text| !text.is_empty() && *text == sent.text))
        };
        let is_under_other_name = |sent: &Sent| {
            !value.names(sent) && others().any(|(other, _)| other.names(sent) && other.name != value.name)
        };
        let fields: Vec<_> = payload.fields.iter().filter(|sent| !is_under_other_name(sent)).collect();
        match value.kind {
            Kind::Flag(is_on) => value.find_flag(is_on, &spelled[index].concat().concat(), &fields),
            _ => value.find(&spelled[index], &fields, is_theirs),
        }
    };
    let mut findings: Vec<_> = values.iter().enumerate().map(finding).collect();
    // The rest of the form is there, so the page has dropped what it could not read.
    if findings.contains(&Finding::Confirmed { is_sure: true }) {
        let dropped = findings
            .iter_mut()
            .zip(values)
            .filter(|(it, value)| **it == Finding::Opaque && value.kind == Kind::Invalid);
        dropped.for_each(|(finding, _)| *finding = Finding::Contradicted(String::new()));
    }
    findings
}

impl Entered {
    /// Whether the request's field has this field's own name. JSON may nest it, or spell `a[b]` as `a.b`.
    fn names(&self, sent: &Sent) -> bool {
        let Some(name) = self.name.as_deref().map(|name| name.trim_end_matches("[]")) else { return false };
        let path = sent.name.trim_end_matches("[]");
        let is_end = |name: &str| path.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('.'));
        is_end(name) || (name.contains('[') && is_end(&name.replace('[', ".").replace(']', "")))
    }

    /// The same by the field's label, which is a weaker sign.
    fn labels(&self, sent: &Sent) -> bool {
        let key = sent.name.rsplit('.').next().unwrap_or_default();
        self.name.is_none() && !key.is_empty() && words_of(key) == words_of(&self.label)
    }

    fn was(&self, text: &str) -> bool {
        self.earlier.iter().any(|old| !old.is_empty() && (fold(old) == fold(text) || is_same_date(text, old)))
    }

    fn find(&self, items: &[Vec<String>], fields: &[&Sent], is_theirs: impl Fn(&Sent) -> bool) -> Finding {
        let is_own = |sent: &Sent| self.names(sent) || self.labels(sent);
        let best = |sent: &Sent, item: &[String]| {
            let of = |text: &String| match likeness(&sent.text, text) {
                // One text may list several items.
                _ if items.len() > 1 && sent.text.split([',', ';']).any(|part| part.trim() == text) => Likeness::Same,
                Likeness::Near if matches!(self.kind, Kind::Picked { .. }) => Likeness::Unreadable,
                Likeness::Within if self.was(&sent.text) => Likeness::Other,
                Likeness::Near if self.earlier.contains(&sent.text) => Likeness::Other,
                Likeness::Within | Likeness::Near if !is_own(sent) && !is_distinctive(text) => Likeness::Other,
                Likeness::Same if !is_own(sent) && text.is_empty() => Likeness::Other,
                found => found,
            };
            item.iter().map(of).max().unwrap_or(Likeness::Unreadable)
        };
        let own: Vec<&Sent> = fields.iter().copied().filter(|sent| is_own(sent)).collect();
        let is_sure = !own.is_empty() || items.iter().flatten().any(|text| is_distinctive(text));
        let presence = |item: &Vec<String>| {
            // A short value elsewhere does not outweigh the field's own name.
            let is_particular = item.first().is_some_and(|text| is_distinctive(text));
            let places = if own.iter().any(|sent| self.names(sent)) && !is_particular { &own } else { fields };
            let whole = places.iter().map(|sent| best(sent, item)).max().unwrap_or(Likeness::Other);
            // An editor of blocks sends each line by itself.
            let is_there = |line: &str| fields.iter().any(|sent| best(sent, &[line.into()]) >= Likeness::Within);
            let is_split = |text: &String| {
                let is_whole_there =
                    || fields.iter().any(|sent| sent.text.contains('\n') && !sent.text.starts_with(['{', '[']));
                text.contains('\n')
                    && !is_whole_there()
                    && text.lines().filter(|line| !line.trim().is_empty()).all(is_there)
            };
            if whole < Likeness::Within && item.iter().any(is_split) { Likeness::Within } else { whole }
        };
        let Some((least, missing)) = items.iter().map(|item| (presence(item), item)).min_by_key(|(found, _)| *found)
        else {
            return Finding::Opaque;
        };
        match least {
            Likeness::Same | Likeness::Within => return Finding::Confirmed { is_sure },
            Likeness::Near => return Finding::Opaque,
            _ => {}
        }
        let is_instead = |sent: &&Sent| {
            let is_blank = sent.text.trim().is_empty();
            let is_rival = match &self.kind {
                Kind::Picked { others } => self.names(sent) && others.contains(&sent.text),
                Kind::Password => self.names(sent) && !is_blank && best(sent, missing) == Likeness::Other,
                _ => (self.names(sent) || is_blank) && best(sent, missing) == Likeness::Other,
            };
            (is_rival || self.was(&sent.text)) && !is_theirs(sent)
        };
        let is_stale = |sent: &&Sent| {
            let is_mangled = |text: &String| is_swapped(&sent.text, text) || is_reindented(&sent.text, text);
            ((is_distinctive(&sent.text) && self.was(&sent.text)) || missing.iter().any(is_mangled)) && !is_theirs(sent)
        };
        let instead = match own.first() {
            Some(first) if own.iter().all(is_instead) => Some(*first),
            Some(first) if self.names(first) => None,
            _ => fields.iter().copied().find(is_stale),
        };
        instead.map_or(Finding::Opaque, |sent| Finding::Contradicted(sent.text.clone()))
    }

    fn find_flag(&self, is_on: bool, token: &str, fields: &[&Sent]) -> Finding {
        // Boxes that share a name are told apart by their values, among which "1" is no "yes".
        let is_plain = matches!(token, "" | "on");
        let state = |sent: &&Sent| match &*sent.text.to_ascii_lowercase() {
            _ if sent.text == token && !token.is_empty() => Some(true),
            "true" => Some(true),
            "1" | "on" | "yes" | "y" if is_plain => Some(true),
            "false" | "0" | "off" | "no" | "n" => Some(false),
            _ => None,
        };
        let own: Vec<_> = fields.iter().copied().filter(|sent| self.names(sent) || self.labels(sent)).collect();
        let has = |wanted| own.iter().find(|sent| state(sent) == Some(wanted));
        // A form sends a hidden "off" before a ticked box's own value. A list has a state for each of its records.
        let is_one_field = own.iter().all(|sent| sent.name == own[0].name);
        match (has(is_on), has(!is_on)) {
            (_, Some(on)) if !is_on && is_one_field => Finding::Contradicted(on.text.clone()),
            (Some(_), _) => Finding::Confirmed { is_sure: true },
            (None, Some(other)) if own.iter().all(|sent| state(sent).is_some()) => {
                Finding::Contradicted(other.text.clone())
            }
            _ => Finding::Opaque,
        }
    }
}

/// The same lines, at other depths.
fn is_reindented(sent: &str, value: &str) -> bool {
    value.contains('\n')
        && sent.split_whitespace().eq(value.split_whitespace())
        && likeness(sent, value) == Likeness::Other
}
