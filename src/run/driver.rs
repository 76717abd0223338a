//! What a host must do for a run, beyond being its [`Browser`].

use super::journal::Journal;
use crate::browser::{Browser, Halt};
use crate::plan::{Briefing, Consultation, Order, Shown};

// Every host runs the loop on one thread, so the futures need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Driver: Browser {
    /// Keeps the journal where it outlives this document. No action runs before its checkpoint has returned.
    async fn checkpoint(&mut self, journal: &mut Journal) -> Result<(), Halt>;

    /// Asks the model for its next action.
    async fn consult(&mut self, briefing: Briefing) -> Result<Consultation, Halt>;

    /// Shows an outside client what came of its order, and waits a while for its next.
    async fn serve(&mut self, order: u32, shown: Option<Box<Shown>>) -> Result<Option<Order>, Halt>;

    /// Asks the user to approve a risky action.
    async fn ask(&mut self, question: String) -> Result<bool, Halt>;

    /// Has the run carry on in another of its tabs.
    async fn switch_tab(&mut self) -> Result<(), Halt>;
}
