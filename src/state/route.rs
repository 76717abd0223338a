//! The route that a run takes, as a macro would repeat it.

use serde::{Deserialize, Serialize};

use super::landmark::Landmark;
use crate::task::{Risk, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Route {
    pub steps: Vec<Taken>,
    pub risks: Vec<Risk>,
    pub has_macro_failed: bool,
    /// A step was aimed at a node that no words single out.
    pub has_pin: bool,
    /// Why it cannot be replayed.
    pub flaw: Option<String>,
    /// What the task gave in plain text, and turned out to be a password.
    pub passwords: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Taken {
    pub step: Step,
    pub seen: Landmark,
    pub by_person: bool,
    /// It is the press that sends a sign-in.
    pub signs_in: bool,
    /// The state that a model took it from.
    pub from: Option<u64>,
}
