//! What a host must do for a run, beyond being its [`Browser`].

use serde::{Deserialize, Serialize};

use super::journal::Journal;
use super::stake::Stake;
use crate::browser::{Browser, Halt};
use crate::plan::{Briefing, Consultation, Order, Shown};

/// What the user is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ask {
    pub text: String,
    /// To do something in the page and then say to go on, and not to approve a risky action.
    pub is_pause: bool,
    pub stake: Stake,
}

// Every host runs the loop on one thread, so the futures need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Driver: Browser {
    /// Keeps the journal where it outlives this document. No action runs before its checkpoint has returned.
    async fn checkpoint(&mut self, journal: &mut Journal) -> Result<(), Halt>;

    /// Asks the model for its next action.
    async fn consult(&mut self, briefing: Briefing) -> Result<Consultation, Halt>;

    /// Shows an outside client what came of its order, and waits a while for its next.
    async fn serve(&mut self, order: u32, shown: Option<Box<Shown>>) -> Result<Option<Order>, Halt>;

    /// Says whether the user agreed.
    async fn ask(&mut self, question: Ask) -> Result<bool, Halt>;

    /// Has the run carry on in another of its tabs.
    async fn switch_tab(&mut self) -> Result<(), Halt>;
}
