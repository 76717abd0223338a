//! What a macro remembers of a step besides the step itself: its target, in words, and its effect.

use serde::{Deserialize, Serialize};

use crate::fill::Way;

/// No position and no generated id, so that it outlives a redesign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Landmark {
    /// The page's path, with `*` for a segment that names a record.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The target's whole name, where the step gives only a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The heading that it stood under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// The step's `in` was only a part of what the page showed there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_part: bool,
    /// Unknown for a step that a person recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// How a fill put its value in, where the field looked as if another way would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub way: Option<Way>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// The address changed.
    pub navigates: bool,
    /// The site was sent a write.
    pub writes: bool,
}

pub fn path_of(url: &str) -> String {
    url::Url::parse("http://here/").and_then(|base| base.join(url)).map_or("/".into(), |url| url.path().into())
}

impl Landmark {
    /// A segment with a digit, or with a parameter's value in it, will be another next time.
    pub fn pattern_of(url: &str, values: &[String]) -> String {
        let letters =
            |text: &str| -> String { text.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect() };
        let names_record = |segment: &str| {
            let has_value = |value: &String| letters(value).len() > 2 && letters(segment).contains(&letters(value));
            segment.chars().any(|letter| letter.is_ascii_digit()) || values.iter().any(has_value)
        };
        path_of(url)
            .split('/')
            .map(|segment| if names_record(segment) { "*" } else { segment })
            .collect::<Vec<_>>()
            .join("/")
    }

    /// Whether this could be the page. Below its first segment a path may name any record, so only its length counts.
    pub fn is_at(&self, url: &str) -> bool {
        let segments =
            |path: &'_ str| path.split('/').filter(|segment| !segment.is_empty()).map(String::from).collect::<Vec<_>>();
        let (expected, found) = (segments(&self.path), segments(&path_of(url)));
        let is_same_section = expected.first().is_none_or(|first| first == "*" || Some(first) == found.first());
        self.path.is_empty() || (expected.len() == found.len() && is_same_section)
    }
}
