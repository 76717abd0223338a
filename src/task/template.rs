//! `{{name}}` placeholders. They are filled in once, so a parameter's value is never read as a placeholder.

use std::cmp::Reverse;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{Step, Task, Value};
use crate::page::{has_phrase, hash, words_of};

/// The name of the local date.
pub const TODAY: &str = "today";
/// How the names begin that [`Task::freeze`] makes up.
const FROZEN: &str = "frozen value ";
const LONGEST_COLUMN: usize = 200;

/// Text with its parameters filled in and its secrets still named. Only the worker turns it into plain text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Plain(String),
    Secret(String),
}

impl Text {
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Secret(name) => Some(name.as_str()),
            Part::Plain(_) => None,
        })
    }

    pub fn has_secret(&self) -> bool {
        self.secrets().next().is_some()
    }

    pub fn reveal(&self, value_of: impl Fn(&str) -> String) -> String {
        let plain = |part: &Part| match part {
            Part::Plain(text) => text.clone(),
            Part::Secret(name) => value_of(name),
        };
        self.0.iter().map(plain).collect()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(vec![Part::Plain(text.into())])
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reveal(|name| format!("{{{{{name}}}}}")))
    }
}

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_- ".contains(letter)
}

/// The text before the first placeholder, its name, and the text after it. The name may be `ITEM.COLUMN`.
fn split(template: &str) -> Option<(&str, &str, &str)> {
    template.match_indices("}}").find_map(|(close, _)| {
        let head = template[..close].trim_end_matches(is_name);
        let from = template.floor_char_boundary(close.saturating_sub(LONGEST_COLUMN));
        let open = head.strip_suffix("{{").map(str::len).or_else(|| Some(from + template[from..close].rfind("{{")?))?;
        let name = template[open + 2..close].trim();
        let item = name.split('.').next().filter(|item| !item.is_empty() && item.chars().all(is_name));
        item.filter(|_| !name.contains("}}")).map(|_| (&template[..open], name, &template[close + 2..]))
    })
}

fn names(mut template: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, name, rest) = split(template)?;
        template = rest;
        Some(name)
    })
}

/// The plain names that a template uses, in order.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    names(template).filter(|name| !name.contains('.'))
}

/// Each `{{ITEM.COLUMN}}`. Outside a loop over that item it is only text, as in a template that is being edited.
pub fn columns_used(template: &str) -> impl Iterator<Item = (&str, &str)> {
    names(template).filter_map(|name| name.split_once('.'))
}

/// The names in these steps and `others` that must be parameters or secrets, since no step gives them a value.
pub fn free_names<'a>(steps: impl Iterator<Item = &'a Step>, others: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let steps: Vec<_> = steps.flat_map(Step::walk).collect();
    let bound: crate::page::Set<_> = steps.iter().filter_map(|step| step.binds()).chain([TODAY]).collect();
    let names = steps.iter().flat_map(|step| step.templates()).chain(others).flat_map(placeholders);
    names.filter(|name| !bound.contains(name)).collect()
}

impl Task {
    pub fn render(&self, template: &str) -> Text {
        self.render_with(template, |value| value)
    }

    /// A CSS selector, in which a parameter cannot be more than a name or a string's content.
    pub fn render_selector(&self, template: &str) -> String {
        self.render_with(template, css_escape).to_string()
    }

    /// A URL, in which a parameter cannot be more than one segment or query value, unless it is the whole URL.
    pub fn render_url(&self, template: &str) -> Text {
        if let Some(("", name, rest)) = split(template) {
            let mut text = self.render(&format!("{{{{{name}}}}}"));
            text.0.extend(self.render_with(rest, percent_encode).0);
            return text;
        }
        self.render_with(template, percent_encode)
    }

    /// The list or flag that a value stands for when it is nothing but one parameter.
    pub fn whole_param(&self, template: &str) -> Option<&Value> {
        match split(template)? {
            ("", name, "") => self.params.get(name),
            _ => None,
        }
    }

    pub fn param_values(&self) -> Vec<String> {
        self.params.values().map(Value::to_string).filter(|value| !value.trim().is_empty()).collect()
    }

    /// Whether the address, beyond its origin, spells this value.
    pub fn has_in_address(&self, value: &str) -> bool {
        let address = percent_decode_str(self.url.splitn(4, '/').nth(3).unwrap_or_default()).decode_utf8_lossy();
        has_phrase(&words_of(&address), &words_of(value))
    }

    pub fn knows(&self, name: &str) -> bool {
        self.params.contains_key(name) || self.secrets.contains_key(name) || self.bound.contains_key(name)
    }

    /// A placeholder that will always mean this text. As ever, the text is not read as a template.
    pub fn placeholder_for(&mut self, text: String) -> String {
        let name = format!("{FROZEN}{}", hash(&text));
        self.bound.insert(name.clone(), text);
        format!("{{{{{name}}}}}")
    }

    /// The step with what its names mean now, which the next round of a loop will not change.
    pub fn freeze(&mut self, mut step: Step) -> Step {
        for template in step.templates_mut() {
            let (mut frozen, mut rest) = (String::new(), template.as_str());
            while let Some((before, name, after)) = split(rest) {
                frozen += &match self.bound.get(name).filter(|_| name != TODAY && !self.params.contains_key(name)) {
                    Some(text) => format!("{before}{}", self.placeholder_for(text.clone())),
                    None => rest[..rest.len() - after.len()].into(),
                };
                rest = after;
            }
            *template = frozen + rest;
        }
        step
    }

    /// Forgets what was frozen for any but these steps.
    pub fn thaw<'a>(&mut self, kept: impl Iterator<Item = &'a Step>) {
        let used: crate::page::Set<_> = kept.flat_map(Step::templates).flat_map(placeholders).collect();
        self.bound.retain(|name, _| !name.starts_with(FROZEN) || used.contains(name.as_str()));
    }

    /// The reverse of [`Self::render`]: puts placeholders where the text has parameters' values. A very short value
    /// counts only as the whole text, since a "2" inside it is probably another 2.
    pub fn parameterise(&self, text: &str) -> String {
        let mut params: Vec<(&String, String)> =
            self.params.iter().map(|(name, value)| (name, value.to_string())).collect();
        params.sort_by_key(|(_, value)| Reverse(value.len()));
        let (mut template, mut rest) = (String::new(), text);
        let mut is_at_word = true;
        while let Some(letter) = rest.chars().next() {
            let begins_here = |(_, value): &&(&String, String)| {
                let is_long_enough = value.len() > 2 || (!value.is_empty() && value == text);
                let is_same =
                    |start: &str| start == value || (start.len() < text.len() && start.eq_ignore_ascii_case(value));
                is_long_enough
                    && rest.get(..value.len()).is_some_and(is_same)
                    && !rest[value.len()..].starts_with(char::is_alphanumeric)
            };
            let candidates = if is_at_word && !template.ends_with("{{") { &params[..] } else { &[] };
            let (written, length) = match candidates.iter().find(begins_here) {
                Some((name, value)) => (format!("{{{{{name}}}}}"), value.len()),
                None => (letter.into(), letter.len_utf8()),
            };
            template += &written;
            (rest, is_at_word) = (&rest[length..], !letter.is_alphanumeric());
        }
        template
    }

    fn render_with(&self, mut template: &str, quote: impl Fn(String) -> String) -> Text {
        let mut parts = Vec::new();
        while let Some((before, name, rest)) = split(template) {
            parts.push(Part::Plain(before.into()));
            parts.push(match self.params.get(name) {
                Some(value) => Part::Plain(quote(value.to_string())),
                None if self.secrets.contains_key(name) => Part::Secret(name.into()),
                None if let Some(text) = self.bound.get(name) => Part::Plain(quote(text.clone())),
                None => Part::Plain(template[before.len()..template.len() - rest.len()].into()),
            });
            template = rest;
        }
        parts.push(Part::Plain(template.into()));
        Text(parts)
    }
}

pub fn percent_encode(value: String) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(&value, RESERVED).to_string()
}

fn css_escape(value: String) -> String {
    let escape =
        |letter: char| if letter.is_ascii_alphanumeric() { letter.into() } else { format!("\\{:x} ", letter as u32) };
    value.chars().map(escape).collect()
}
