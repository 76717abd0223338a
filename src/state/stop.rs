//! Why a run, or a planner's steps, cannot go on. The status, the reason and the advice all come from a [`Stop`].

use serde::{Deserialize, Serialize};

use crate::guard::Earlier;
use crate::page::Description;
use crate::task::{Risk, Verb};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Complete,
    /// A dry run has reached its write.
    Rehearsed,
    Unverified,
    VisualMismatch,
    ScreenshotError,
    Stalled,
    Blocked,
    BudgetExhausted,
    Cancelled,
    #[default]
    Error,
}

impl Status {
    /// It did what was asked of it.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Complete | Self::Rehearsed)
    }
}

/// What may help. Each interface words it for its own reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    CheckSite,
    ListOrigin,
    TryAnotherWay,
    /// A model could do what no macro does.
    SetModel,
    /// Only the user can tell whether the page's answer is success.
    Judge,
}

/// A `target` or `action` is quoted already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Stop {
    // Finding and reaching.
    #[error("nothing on the page matches {target}{hint}{}", if *has_unread_frame { UNREAD_FRAME } else { "" })]
    NotFound { target: String, hint: String, has_unread_frame: bool, candidates: Vec<Description> },
    #[error("{target} matches {count} things equally well: {matches}; add \"in\" to say which")]
    Ambiguous { target: String, count: usize, matches: String, candidates: Vec<Description> },
    #[error("the page stayed busy, and has only a partial match for {0}")]
    StaysBusy(String),
    #[error("the page shows no value for {0}")]
    NoValue(String),
    #[error("the page shows {count} values for {target}: {values}; add \"in\" to say which")]
    SeveralValues { target: String, count: usize, values: String },
    /// The rest of a sentence that begins with the target.
    #[error("{target} {why}")]
    Unreachable { target: String, why: String },
    #[error("only the first {rows} rows of {target} were read: {why}")]
    CutShort { target: String, rows: usize, why: String },
    #[error("{0}")]
    SignIn(String),
    #[error("the macro expects to be at {expected}, and the page is {found}")]
    OtherPage { expected: String, found: String },
    /// In the words of the page's host, of a fill, or of whoever could not make a step of an order.
    #[error("{0}")]
    Impossible(String),

    // Policy.
    #[error("{0}, and no model is set")]
    NoPlanner(String),
    #[error("{action} is refused: {why}")]
    Forbidden { action: String, why: String },
    #[error("{action} is refused: it leads to {origin}, which \"origins\" does not list")]
    LeadsAway { action: String, origin: String },
    #[error("{action} may {}, and {why}", risk.name())]
    NotAllowed { action: String, risk: Risk, why: String },
    #[error("{action} is refused: {by} may have done that on the server already")]
    MayHaveCommitted { action: String, by: Earlier },
    #[error("{action} is refused: {why}")]
    Loop { action: String, why: String },
    #[error("{target} leads round the same {period} states, and none shows {until}")]
    Circles { target: String, period: usize, until: String },
    #[error("the dry run stopped before {action}: {why}")]
    CannotRehearse { action: String, why: String },
    #[error("this is a dry run, so {0} was withheld")]
    Rehearsed(String),

    // What came of an action.
    /// `remedy` is how a task file would answer the dialog.
    #[error("{question}, which was declined{remedy}")]
    Declined { question: String, remedy: String },
    #[error("{verb} {target} changed nothing in {tries} attempt{}", if *tries == 1 { "" } else { "s" })]
    Dead { verb: Verb, target: String, tries: u8 },
    #[error("nothing changed after {verb} {target}, but {sign}, so it was not tried again{refusal}")]
    Unanswered { verb: Verb, target: String, sign: String, refusal: String },
    #[error("the macro no longer fits: {difference}")]
    OtherEffect { difference: String, step: Option<u32> },
    #[error("{0}, so nothing was sent")]
    WrongValue(String),
    #[error("{0}; that write was withheld, but another had left")]
    PartlySent(String),
    #[error("{endpoint} could not be stopped, and sent another value for {label}")]
    WrongWrite { endpoint: String, label: String },
    /// By the server or the page.
    #[error("{0}")]
    Refused(String),

    // Proving.
    #[error("{0}")]
    Unproven(String),
    #[error("every step was taken, and nothing was named that would show success")]
    Unjudged,
    #[error("the page holds the evidence, but {0}")]
    Unseen(String),
    #[error("the screenshot could not be {0}")]
    NoScreenshot(String),

    // Limits, a model, and the host.
    #[error("all {0} observations of the budget were used before completion was established")]
    Budget(u32),
    #[error("the steps need {needed} observations or more, and the budget is {budget}, so nothing was done")]
    SmallBudget { needed: u32, budget: u32 },
    #[error("the budget of {0} ended before the model had finished")]
    ModelBudget(u32),
    #[error("the model said \"done\" without proof: {0}")]
    FalseClaims(String),
    #[error("the model made no progress in {turns} turns{last}")]
    NoProgress { turns: u32, last: String },
    #[error("the model gave up: {0}")]
    GaveUp(String),
    #[error("the page has stopped responding")]
    Unresponsive,
    #[error("the run came to {0}, which the task's \"origins\" does not list")]
    Astray(String),
    /// `error` is the browser's.
    #[error("{url} could not be loaded ({error}){}", remedy(error))]
    NotLoaded { url: String, error: String, was_answered: bool },
    #[error("{0}")]
    Cancelled(String),
    #[error("{0}")]
    Failed(String),
}

const UNREAD_FRAME: &str = "; a frame was not searched, because \"origins\" does not list it";

/// For one of Chromium's network errors.
fn remedy(error: &str) -> &'static str {
    match error.trim_start_matches("net::ERR_") {
        "INVALID_AUTH_CREDENTIALS" | "MISSING_AUTH_CREDENTIALS" => {
            "; if the site asks for a password, give \"http_auth\""
        }
        error if error.starts_with("CERT_") => "; if you trust the site although the browser does not, add --insecure",
        error if error.contains("PROXY") || error.starts_with("TUNNEL") => "; check --proxy",
        _ => "",
    }
}

/// A [`Stop`] in words, with what the page has to say about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setback {
    pub status: Status,
    pub reason: String,
    pub cause: String,
    pub candidates: Vec<Description>,
    pub advice: Option<Advice>,
}

impl Stop {
    pub fn status(&self) -> Status {
        use Stop::*;
        match self {
            Rehearsed(_) => Status::Rehearsed,
            Loop { .. } | Circles { .. } | Dead { .. } | NoProgress { .. } | Unresponsive => Status::Stalled,
            Unanswered { .. } | PartlySent(_) | WrongWrite { .. } => Status::Unverified,
            Refused(_) | Unproven(_) | Unjudged | FalseClaims(_) | CutShort { .. } => Status::Unverified,
            Unseen(_) => Status::VisualMismatch,
            NoScreenshot(_) => Status::ScreenshotError,
            Budget(_) | SmallBudget { .. } | ModelBudget(_) => Status::BudgetExhausted,
            Cancelled(_) => Status::Cancelled,
            Failed(_) | NotLoaded { .. } => Status::Error,
            _ => Status::Blocked,
        }
    }

    /// For someone who has written no task file, and so can add no key to one.
    fn in_plain_words(&self) -> String {
        use Stop::*;
        match self {
            NotFound { target, has_unread_frame: false, .. } => format!("nothing on the page matches {target}"),
            NotFound { target, .. } => format!("nothing matches {target}; a frame from another site was not searched"),
            Ambiguous { target, count, .. } => format!("{target} matches {count} things equally well"),
            SeveralValues { target, count, values } => format!("the page shows {count} values for {target}: {values}"),
            Declined { question, .. } => format!("{question}, which was declined"),
            LeadsAway { action, origin } => format!("{action} is refused: it leads to another site, {origin}"),
            Astray(origin) => format!("the run came to another site, {origin}"),
            NotLoaded { url, error, .. } => format!("{url} could not be loaded ({error})"),
            other => other.to_string(),
        }
    }

    /// Whether a model might do better, given the chance.
    pub fn is_mendable(&self) -> bool {
        use Stop::*;
        let is_final = matches!(self, NotAllowed { .. } | CannotRehearse { .. } | WrongWrite { .. } | GaveUp(_));
        let is_final = is_final || matches!(self, CutShort { .. } | SignIn(_) | Unjudged);
        !is_final && matches!(self.status(), Status::Blocked | Status::Stalled | Status::Unverified)
    }
}

impl From<&Stop> for Setback {
    fn from(stop: &Stop) -> Self {
        let advice = match stop {
            Stop::MayHaveCommitted { .. } => Some(Advice::CheckSite),
            Stop::NoPlanner(_) => Some(Advice::SetModel),
            Stop::Unjudged => Some(Advice::Judge),
            Stop::LeadsAway { .. } | Stop::Astray(_) | Stop::NotFound { has_unread_frame: true, .. } => {
                Some(Advice::ListOrigin)
            }
            _ => (stop.status() == Status::Stalled).then_some(Advice::TryAnotherWay),
        };
        let candidates = match stop {
            Stop::NotFound { candidates, .. } | Stop::Ambiguous { candidates, .. } => candidates.clone(),
            _ => Vec::new(),
        };
        Self { status: stop.status(), reason: stop.to_string(), cause: stop.in_plain_words(), candidates, advice }
    }
}
