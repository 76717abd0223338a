//! The DOM's half of completion: does the page show what was expected, and where?

use serde::{Deserialize, Serialize};

use super::complaints;
use super::wording::is_negated;
use crate::page::{Mention, NodeId, NodeRef, Observation, fold, quote, stands_whole};
use crate::task::{Color, Expect, Task};

const MOST_WORDS: usize = 12;

/// An `expect` with its parameters filled in.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    text: Option<String>,
    url: Option<String>,
    pub selector: Option<String>,
    gone: Option<String>,
    /// The pieces of the name, between its stars.
    download: Option<Vec<String>>,
    within: Option<String>,
    color: Option<Color>,
    /// The task's own words, which are no sign of trouble.
    own: Vec<String>,
}

/// What the screenshot must show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// The element to bring into view. None for evidence with no place on the page.
    pub node: Option<NodeId>,
    pub words: Vec<Span>,
    pub color: Option<Color>,
}

/// A word of a text node, in UTF-16 units as the DOM counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Span {
    pub node: NodeId,
    pub start: u32,
    pub end: u32,
}

impl Expectation {
    pub fn new(expect: &Expect, task: &Task, own: Vec<String>) -> Self {
        let render = |template: &Option<String>| template.as_deref().map(|template| task.render(template).to_string());
        Self {
            text: render(&expect.text),
            url: render(&expect.url),
            selector: expect.selector.as_deref().map(|selector| task.render_selector(selector)),
            gone: render(&expect.gone),
            download: expect.download.as_ref().map(|it| it.split('*').map(|it| task.render(it).to_string()).collect()),
            within: render(&expect.within),
            color: expect.color.as_deref().and_then(Color::parse),
            own,
        }
    }

    pub fn of_text(text: &str) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Whether the page shows it by more than an absence, or than the way back that a sign-in keeps in its address.
    pub fn is_shown_on(&self, page: &Observation) -> bool {
        let is_in_path =
            self.url.as_ref().is_some_and(|part| page.url.split('?').next().is_some_and(|it| it.contains(part)));
        (self.has_place() || is_in_path) && self.find(page, &[]).is_ok()
    }

    pub fn has_place(&self) -> bool {
        self.text.is_some() || self.selector.is_some()
    }

    /// The first condition that fails, of those that must still hold when the run ends.
    pub fn unmet_lasting(&self, page: &Observation, downloads: &[String]) -> Option<String> {
        if let Some(part) =
            self.url.as_deref().filter(|part| !page.url.contains(part) && !decoded(&page.url).contains(part))
        {
            return Some(format!("the address is {}, which lacks {}", page.url, quote(part)));
        }
        if let Some(text) = self.gone.as_deref().filter(|text| !self.mentions(page, &fold(text)).is_empty()) {
            return Some(format!("the page still shows {}", quote(text)));
        }
        let name = self.download.as_ref().filter(|pieces| !downloads.iter().any(|name| is_named(name, pieces)))?;
        let instead = downloads.last().map(|other| format!(" (only {})", quote(other))).unwrap_or_default();
        Some(format!("{} was not downloaded{instead}", quote(&name.join("*"))))
    }

    fn mentions<'a>(&self, page: &'a Observation, folded: &'a str) -> Vec<Mention<'a>> {
        let Some(text) = &self.within else { return page.mentions(folded).take(1000).collect() };
        let all: Vec<_> = page.mentions(folded).collect();
        let nodes: Vec<_> = all.iter().map(|mention| mention.first).collect();
        page.those_within(text, &nodes).into_iter().map(|index| all[index]).collect()
    }

    /// In how many places it held on a page of which only the address and the folded text are known.
    pub fn count_in(&self, address: &str, folded: &str) -> usize {
        let has_held = self.url.as_deref().is_none_or(|part| address.contains(part) || decoded(address).contains(part))
            && self.gone.as_deref().is_none_or(|text| !folded.contains(&fold(text)))
            && self.download.is_none();
        if has_held { self.text.as_deref().map_or(1, |text| folded.matches(&fold(text)).count()) } else { 0 }
    }

    /// Each place where the page shows the evidence, or the condition that fails.
    pub fn find(&self, page: &Observation, downloads: &[String]) -> Result<Vec<Evidence>, String> {
        let selected = |selector| {
            page.nodes()
                .filter(move |node| node.selectors.contains(selector) && node.is_visible() && !node.is_foreign())
        };
        let mut places: Vec<(NodeRef, Vec<Span>)> = Vec::new();
        if let Some(text) = &self.text {
            let folded = fold(text);
            // What the run itself typed into an editor is no evidence.
            let is_shown = |it: &Mention| !it.first.lineage().any(|node| node.editable);
            let mentions: Vec<_> = self.mentions(page, &folded).into_iter().filter(is_shown).collect();
            let Some(example) = mentions.first() else {
                let within = self.within.as_ref().map(|text| format!(" in {}", quote(text))).unwrap_or_default();
                return Err(format!("the page does not show {}{within}", quote(text)));
            };
            let complaints = complaints(page, &self.own);
            let is_affirmed = |it: &&Mention| {
                let (before, after) = it.context();
                let is_complaint = complaints.iter().any(|other| other.is_outspoken() && other.node.contains(it.first));
                stands_whole(before, &folded, after) && !is_negated(before, after) && !is_complaint
            };
            let shown = mentions.iter().filter(is_affirmed).take(200);
            places.extend(shown.map(|it| (page.at(it.first.index), spans(it.first, it.last, &folded))));
            if places.is_empty() {
                let whole = example.first.common_ancestor(example.last).phrase();
                return Err(format!("the page shows {} only in {}", quote(text), quote(whole.text())));
            }
        }
        if let Some(selector) = &self.selector {
            let elements: Vec<_> = selected(selector).take(200).collect();
            if elements.is_empty() {
                return Err(format!("no visible element matches {}", quote(selector)));
            }
            places.sort_by_cached_key(|(text, _)| elements.iter().all(|element| !element.contains(*text)));
            if self.text.is_none() {
                let words = |element: NodeRef| {
                    element.texts().next().map(|first| spans(first, first, first.folded())).unwrap_or_default()
                };
                places.extend(elements.into_iter().map(|element| (element, words(element))));
            }
        }
        if let Some(unmet) = self.unmet_lasting(page, downloads) {
            return Err(unmet);
        }
        let evidence = |(node, words): (NodeRef, Vec<Span>)| Evidence { node: Some(node.id), words, color: self.color };
        Ok(if places.is_empty() { vec![Evidence::default()] } else { places.into_iter().map(evidence).collect() })
    }
}

fn is_named(name: &str, pieces: &[String]) -> bool {
    let [first, middle @ .., last] = pieces else { return pieces == [name] };
    let inner = name.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    inner
        .and_then(|inner| middle.iter().try_fold(inner, |rest, piece| Some(rest.split_once(piece.as_str())?.1)))
        .is_some()
}

/// Percent escapes and `+` undone, so that `expect.url` may be written as it is read.
fn decoded(url: &str) -> String {
    percent_encoding::percent_decode_str(&url.replace('+', " ")).decode_utf8_lossy().into()
}

/// The words, from the text node `first` to `last`, that make up the phrase.
fn spans(first: NodeRef, last: NodeRef, folded: &str) -> Vec<Span> {
    let mut joined = String::new();
    let mut words = Vec::new();
    for node in
        (first.index..=last.index).map(|index| first.page.at(index)).filter(|node| node.is_text() && node.is_visible())
    {
        let mut start = 0;
        for word in node.text.split(char::is_whitespace) {
            let (from, end) = (joined.len(), start + word.encode_utf16().count() as u32);
            joined.push_str(&fold(word));
            // Punctuation alone has too little ink to measure.
            if word.chars().any(char::is_alphanumeric) || word.len() > 2 {
                words.push((from..joined.len(), Span { node: node.id, start, end }));
            }
            start = end + 1;
        }
    }
    let phrase = folded.replace(' ', "");
    let start = joined.find(&phrase).unwrap_or_default();
    let is_in_phrase = |range: &std::ops::Range<usize>| range.end > start && range.start < start + phrase.len();
    words.into_iter().filter(|(range, _)| is_in_phrase(range)).map(|(_, span)| span).take(MOST_WORDS).collect()
}
