//! What a run has to go on besides its task.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::client::Handover;
use crate::browser::Usage;
use crate::state::{Script, Spent};
use crate::task::{Credentials, Expect, Step, Value};

/// Whoever starts the run works it out from memory and the settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub recalled: Option<Recalled>,
    /// Why memory cannot serve the goal, where there is more to say than that it was never taught.
    pub why_not: Option<String>,
    pub has_model: bool,
    pub has_strong_model: bool,
    /// An outside client chooses the steps.
    pub client: Option<Handover>,
    /// The first write that is no sign-in is withheld, and ends the run.
    pub is_dry_run: bool,
    /// Someone is there to approve a risky action, or to answer a `pause`.
    pub can_ask: bool,
    /// On this site the model did better with screenshots.
    pub sees_by_screenshot: bool,
    /// Advice about the site, for the model's prompt and nothing else.
    pub rules: Vec<String>,
    /// How a like goal was reached on another site. It is advice too.
    pub route_elsewhere: Option<String>,
    /// The items that earlier runs of this job have written for.
    pub spent: Vec<Spent>,
    /// What recalling cost.
    pub usage: Usage,
}

/// A macro, ready to replay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recalled {
    pub id: String,
    /// The macro's own words, and the values that the task's other words gave its parameters.
    pub goal: String,
    pub params: BTreeMap<String, Value>,
    pub script: Script,
    /// The script's first step only goes to the macro's first page.
    pub has_opening: bool,
    pub sign_in: Vec<Step>,
    pub http_auth: Option<Credentials>,
    /// The secrets that are authenticators' keys.
    pub totp: Vec<String>,
    /// This user taught all of it.
    pub is_approved: bool,
    pub expect: Expect,
    /// The files that its approved steps upload.
    pub files: Vec<String>,
}
