//! The part of a page's outline that a planner has asked for.

use serde::{Deserialize, Serialize};

use crate::page::fold;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// Until [`Self::mask`], all lines if there is a search.
    pub text: String,
    /// `text` is this one, from 1, of so many parts.
    pub part: usize,
    pub parts: usize,
    search: Option<Search>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Search {
    words: String,
    part: usize,
    limit: usize,
}

impl Excerpt {
    /// One part, from 0 and of at most `limit` bytes, of the lines that have all the words of `search`.
    pub fn new(lines: &[String], search: Option<&str>, part: usize, limit: usize) -> Self {
        let Some(words) = search.map(fold) else { return Self::cut(lines.iter().map(String::as_str), part, limit) };
        Self { text: lines.join("\n"), search: Some(Search { words, part, limit }), ..Self::default() }
    }

    /// The search comes after the masking, or its hits would spell a secret out.
    pub fn mask(&mut self, redact: impl Fn(&mut String)) {
        redact(&mut self.text);
        let Some(Search { words, part, limit }) = self.search.take() else { return };
        let is_hit = |line: String| words.split(' ').all(|word| line.contains(word));
        let hits: Vec<bool> = self.text.lines().map(fold).map(is_hit).collect();
        // The lines after a hit often hold its buttons. A table's row has its own.
        let shown = self.text.lines().enumerate().filter_map(|(at, line)| match () {
            () if hits[at] => Some(format!("* {line}")),
            () => (hits[at.saturating_sub(2)..at].contains(&true) && !line.contains(" | ")).then(|| line.into()),
        });
        *self = Self::cut(shown.collect::<Vec<_>>().iter().map(String::as_str), part, limit);
    }

    fn cut<'a>(lines: impl Iterator<Item = &'a str>, part: usize, limit: usize) -> Self {
        let mut parts = vec![String::new()];
        for line in lines {
            match parts.last_mut() {
                Some(text) if text.len() + line.len() < limit => text.extend([line, "\n"]),
                _ => parts.push(format!("{line}\n")),
            }
        }
        let count = parts.len();
        Self { text: parts.swap_remove(part % count), part: part % count + 1, parts: count, search: None }
    }
}
