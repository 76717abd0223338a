//! `{{name}}` placeholders. They are filled in once, so a parameter's value is never read as a placeholder.

use std::cmp::Reverse;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{Task, Value};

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

/// The text before the first placeholder, its name, and the text after it.
fn split(template: &str) -> Option<(&str, &str, &str)> {
    template.match_indices("}}").find_map(|(close, _)| {
        let is_name = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
        let head = template[..close].trim_end_matches(is_name);
        let name = template[head.len()..close].trim();
        Some((head.strip_suffix("{{").filter(|_| !name.is_empty())?, name, &template[close + 2..]))
    })
}

/// The names that a template uses, in order.
pub fn placeholders(mut template: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, name, rest) = split(template)?;
        template = rest;
        Some(name)
    })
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
