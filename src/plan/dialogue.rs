//! What a model is told and what it answers, and the working memory that is kept between its turns.

use serde::{Deserialize, Serialize};

use crate::observation::{Excerpt, Rect};

/// The most bytes of the page that one briefing holds.
pub const PAGE_LIMIT: usize = 8000;
/// After this many steps the model's own summary takes the place of the history.
const STEPS_TO_A_SUMMARY: usize = 5;
const LONGEST_SUMMARY: usize = 1000;
const MOST_NOTES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Every HTTP request, failed ones too.
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

/// All of it passes the redactor before a model sees it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Briefing {
    pub goal: String,
    pub secrets: Vec<String>,
    pub files: Vec<String>,
    /// What the task says that done looks like.
    pub expected: Option<String>,
    pub rules: Vec<String>,
    pub summary: String,
    pub wants_summary: bool,
    /// Each action since the summary with its verdict, and the guard's hints.
    pub history: Vec<String>,
    /// Actions that are known to lead nowhere from here.
    pub dead: Vec<String>,
    /// The page's address and title.
    pub header: String,
    pub page: Excerpt,
    pub search: Option<String>,
    /// The numbers to draw on a screenshot, if there is to be one.
    pub marks: Option<Vec<(u32, Rect)>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub reasoning: String,
    pub actions: Vec<Move>,
    pub effect: Prediction,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    pub action: Verb,
    #[serde(default)]
    pub target: String,
    #[serde(default)]
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Click,
    Fill,
    Press,
    Hover,
    Goto,
    Drag,
    Upload,
    Read,
    Scroll,
    Search,
    More,
    Screenshot,
    Done,
    GiveUp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prediction {
    #[default]
    ChangesPage,
    OpensPage,
    Saves,
}

/// How the model has asked to see the page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    pub search: Option<String>,
    pub part: usize,
    pub with_screenshot: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dialogue {
    pub summary: String,
    notes: Vec<String>,
    steps_since_summary: usize,
    /// How many of the trace's entries are in the notes.
    pub reported: usize,
    /// Each state that an action has been taken from, with the action.
    tried: Vec<(u64, u64, String)>,
    pub view: View,
    pub prediction: Prediction,
    pub turns: u32,
    /// Turns since one last brought the page to a new state.
    pub fruitless: u32,
    pub false_claims: u32,
    pub last_reference: u32,
    /// Why the last thing that it tried came to nothing.
    pub last_setback: Option<String>,
}

impl Dialogue {
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
        self.notes.drain(..self.notes.len().saturating_sub(MOST_NOTES));
    }

    pub fn note_step(&mut self, note: String) {
        self.steps_since_summary += 1;
        self.note(note);
    }

    pub fn history(&self) -> Vec<String> {
        self.notes.clone()
    }

    pub fn wants_summary(&self) -> bool {
        self.steps_since_summary >= STEPS_TO_A_SUMMARY
    }

    pub fn take_summary(&mut self, summary: &str) {
        if self.wants_summary() && !summary.trim().is_empty() {
            self.summary = summary[..summary.floor_char_boundary(LONGEST_SUMMARY)].into();
            self.notes.clear();
            self.steps_since_summary = 0;
        }
    }

    pub fn has_been_at(&self, state: u64) -> bool {
        self.tried.iter().any(|(from, ..)| *from == state)
    }

    /// Being in this state again, each of these either did nothing or led back.
    pub fn dead_at(&self, state: u64) -> impl Iterator<Item = (u64, &str)> {
        self.tried.iter().filter(move |(from, ..)| *from == state).map(|(_, deed, name)| (*deed, name.as_str()))
    }

    pub fn try_from(&mut self, state: u64, deed: u64, name: String) {
        self.tried.push((state, deed, name));
    }
}
