//! What a model is told and what it answers.

use serde::{Deserialize, Serialize};

use crate::page::{Excerpt, Rect};

/// The most bytes of the page that one briefing holds.
pub const PAGE_LIMIT: usize = 8000;

/// All of it passes the redactor before a model sees it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Briefing {
    pub goal: String,
    /// Each as "name: value".
    pub params: Vec<String>,
    pub secrets: Vec<String>,
    pub files: Vec<String>,
    /// What the task says that done looks like.
    pub expected: Option<String>,
    pub rules: Vec<String>,
    /// The first model has stalled.
    pub is_for_stronger: bool,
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
    /// Anthropic often refuses to fill a field that is called "reasoning".
    #[serde(alias = "explanation")]
    pub reasoning: String,
    pub actions: Vec<Move>,
    pub effect: Prediction,
    pub summary: String,
    /// What would differ in another goal of this kind.
    pub params: Vec<Param>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    pub action: Command,
    #[serde(default)]
    pub target: String,
    #[serde(default)]
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Click,
    Fill,
    Type,
    Press,
    Hover,
    Goto,
    Back,
    Drag,
    Upload,
    Read,
    Extract,
    Wait,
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

/// The outer error is why the model gave no answer. The inner one is why its answer cannot be used.
pub type Consultation = Result<Result<Decision, String>, String>;

impl Command {
    pub fn is_step(self) -> bool {
        !matches!(self, Self::Scroll | Self::Search | Self::More | Self::Screenshot | Self::Done | Self::GiveUp)
    }
}
