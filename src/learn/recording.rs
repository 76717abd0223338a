//! A recording: the notes of every document that the person passed through, put together.

use serde::{Deserialize, Serialize};

use super::{Answer, Ending, Note, NotedStep};
use crate::page::{Set, fold, quote};
use crate::proof::{Phrase, PhraseKind, suggestions};
use crate::task::{Action, Click, Verb, is_same_site};

const MOST_NEWS: usize = 300;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The origin and the whole address where it began.
    pub site: String,
    pub url: String,
    pub steps: Vec<NotedStep>,
    omissions: Vec<(u64, String)>,
    /// What the page showed before the last press, and what it has shown since.
    stale: Set<u64>,
    news: Vec<Phrase>,
    /// Once it has stopped: the text of its tabs, folded.
    last_text: Option<String>,
}

impl Recording {
    pub fn new(site: String, url: String) -> Self {
        Self { site, url, ..Self::default() }
    }

    pub fn is_on(&self, origin: &str) -> bool {
        is_same_site(&self.site, origin)
    }

    pub fn has_ended(&self) -> bool {
        self.last_text.is_some()
    }

    pub fn add(&mut self, note: Note) {
        match note {
            Note::Omission(_, why) if self.omissions().any(|known| *known == why) => {}
            Note::Omission(at, why) => self.omissions.push((at, why)),
            Note::Step(noted) => {
                // A frame tells of its field only once the focus has left it.
                let mut place = self.steps.iter().rposition(|it| it.at <= noted.at).map_or(0, |index| index + 1);
                // A field's last value stands for the earlier ones, and for the clicks in its picker.
                while noted.step.verb() == Verb::Fill && self.steps.get(place).is_some_and(|it| it.field == noted.field)
                {
                    self.steps.remove(place);
                }
                while noted.step.verb() == Verb::Fill
                    && self.steps[..place].last().is_some_and(|it| it.field == noted.field)
                {
                    place -= 1;
                    self.steps.remove(place);
                }
                self.steps.insert(place, *noted);
            }
            Note::Undo(since) => {
                self.steps.retain(|it| it.at < since || it.step.verb() != Verb::Click);
                self.omissions.retain(|(at, _)| *at < since);
            }
            Note::Answer(answer) => self.answer(answer),
            Note::Stale(digests) => (self.stale, self.news) = (digests.into_iter().collect(), Vec::new()),
            Note::Shown(phrases) => {
                self.news.extend(phrases.into_iter().filter(|phrase| self.stale.insert(phrase.digest())));
                self.news.sort_by_key(|phrase| phrase.kind);
                self.news.truncate(MOST_NEWS);
            }
        }
    }

    fn answer(&mut self, answer: Answer) {
        let Some(last) = self.steps.last_mut() else { return };
        let (at, subject) = (last.at, quote(last.step.subject()));
        let why = match (&mut last.step.action, answer) {
            (Action::Click(Click { confirm, .. }) | Action::Press { confirm, .. }, Answer::Accepted) if !*confirm => {
                return *confirm = true;
            }
            (Action::Click(Click { prompt: prompt @ None, .. }), Answer::Typed(text)) => return *prompt = Some(text),
            (Action::Click(_) | Action::Press { .. }, Answer::Declined) => {
                self.steps.pop();
                format!("The press of {subject} was left out: you cancelled the page's question.")
            }
            _ => format!("The answer to the page's question after {subject} was left out. A replay will stop there."),
        };
        self.add(Note::Omission(at, why));
    }

    pub fn end(&mut self, ending: Ending) {
        ending.notes.into_iter().for_each(|note| self.add(note));
        self.last_text.get_or_insert_default().push_str(&ending.text);
    }

    pub fn omissions(&self) -> impl Iterator<Item = &String> {
        self.omissions.iter().map(|(_, why)| why)
    }

    /// What appeared after the last press and stayed, or came and went as a toast does. The likeliest sign first.
    fn signs(&self) -> impl Iterator<Item = &Phrase> {
        let has_stayed = |phrase: &Phrase| self.last_text.as_ref().is_some_and(|it| it.contains(&fold(&phrase.text)));
        self.news.iter().filter(move |phrase| phrase.kind <= PhraseKind::Floating || has_stayed(phrase))
    }

    pub fn suggestions(&self) -> Vec<String> {
        suggestions(self.signs().cloned())
    }

    pub fn has_shown(&self, evidence: &str) -> bool {
        let mut texts = self.last_text.clone().into_iter().chain(self.signs().map(|phrase| fold(&phrase.text)));
        texts.any(|text| text.contains(&fold(evidence)))
    }
}
