//! The texts of a page that could be its word on success, for a person to choose from.

use serde::{Deserialize, Serialize};

use crate::page::{NodeRef, Observation, Role, Tone, fold, hash};

const LONGEST: usize = 160;
const SHORTEST_LASTING: usize = 8;
const MOST_SUGGESTIONS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: String,
    pub kind: PhraseKind,
}

/// The likeliest to tell of success come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PhraseKind {
    /// Announced, or shown in the colour of good news.
    Notice,
    /// It floats over the page, as a toast does.
    Floating,
    Heading,
    Plain,
    /// In the site's header, menu or footer.
    Frame,
}

impl Phrase {
    pub fn digest(&self) -> u64 {
        hash(fold(&self.text))
    }
}

/// In page order. What is only a control's name is left out.
pub fn phrases(page: &Observation) -> Vec<Phrase> {
    let is_prose =
        |text: &NodeRef| !text.lineage().any(|up| up.is_control() || up.tag == "label") && !text.is_foreign();
    let mut found: Vec<_> = page.root().texts().filter(is_prose).map(sentence_of).collect();
    found.dedup();
    let fits =
        |node: &NodeRef| node.text().len() < LONGEST && node.text().chars().filter(|it| it.is_alphabetic()).count() > 1;
    found.into_iter().filter(fits).map(|node| Phrase { text: node.text().into(), kind: kind_of(node) }).collect()
}

/// A sentence may run through a link to the record that it is about.
fn sentence_of(text: NodeRef) -> NodeRef {
    let is_run_on = |block: &NodeRef| {
        block.subtree().skip(1).all(|node| {
            node.text().is_empty() || (node.style.inline && (!node.is_control() || node.role() == Role::Link))
        })
    };
    text.ancestors()
        .find(|up| !up.style.inline)
        .filter(|block| block.text().len() < LONGEST)
        .filter(is_run_on)
        .unwrap_or(text.phrase())
}

fn kind_of(node: NodeRef) -> PhraseKind {
    let is_notice = |up: NodeRef| {
        let is_announced = up.role() == Role::Alert || up.is("role", "status") || up.has("aria-live");
        up.text().len() < 2 * LONGEST && (is_announced || up.style.paper == Tone::Green || up.style.ink == Tone::Green)
    };
    match () {
        () if node.lineage().take(6).any(is_notice) => PhraseKind::Notice,
        () if node.layer().is_some_and(|layer| layer.text().len() < 2 * LONGEST) => PhraseKind::Floating,
        () if node.lineage().any(|up| up.role() == Role::Heading) => PhraseKind::Heading,
        () if node.landmark().is_some() => PhraseKind::Frame,
        () => PhraseKind::Plain,
    }
}

/// The best few. One that trails off tells of work that is under way.
pub fn suggestions(phrases: impl Iterator<Item = Phrase>) -> Vec<String> {
    let mut phrases: Vec<_> = phrases.filter(|it| !it.text.ends_with('…') && !it.text.ends_with("...")).collect();
    phrases.sort_by_key(|phrase| phrase.kind);
    let texts: indexmap::IndexSet<_> = phrases.iter().map(|phrase| lasting_part(&phrase.text)).collect();
    texts.into_iter().take(MOST_SUGGESTIONS).collect()
}

/// The longest stretch of a quote that has no number in it.
pub fn lasting_part(template: &str) -> String {
    let words: Vec<&str> = template.split(' ').collect();
    let stretches = words
        .split(|word| !word.contains("{{") && word.contains(|letter: char| letter.is_ascii_digit()))
        .map(|stretch| stretch.join(" "));
    stretches.max_by_key(String::len).filter(|stretch| stretch.len() >= SHORTEST_LASTING).unwrap_or(template.into())
}
