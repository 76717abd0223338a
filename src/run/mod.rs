//! The loop. [`run_agent`] takes a [`Journal`] from wherever it stands to its end, over a [`Driver`].
//!
//! One invariant: an action is in the journal, and the journal is saved, before its input is given. So a document that
//! finds an action pending judges it, and never replays it.

mod act;
mod agent;
mod approach;
mod candidates;
mod clear;
mod control;
mod driver;
mod effect;
mod extract;
mod find;
mod form;
mod journal;
mod judge;
mod lists;
mod news;
mod outcome;
mod permit;
mod presets;
mod prove;
mod refusal;
mod rehearsal;
mod report;
mod rounds;
mod screenshot;
mod settle;
mod sign_in;
mod stake;
mod sweep;
mod tooltips;
mod turn;
mod values;
mod verdict;

#[cfg(test)]
#[path = "../../tests/parts/mod.rs"]
mod tests;

pub use driver::{Ask, Driver};
pub use journal::Journal;
pub use lists::{Lists, Omitted};
pub use outcome::Outcome;
pub use rehearsal::Stance;
pub use report::{DriverKind, Failure, LastPage, REPORT_VERSION, Report, Tokens};
pub use stake::Stake;

use crate::browser::Halt;
use agent::{Agent, Break, Flow};
use screenshot::Camera;

/// Returns when the run has ended, or when the driver loses the page; then the last checkpoint carries on elsewhere.
pub async fn run_agent(journal: &mut Journal, driver: &mut impl Driver) -> Result<Report, Halt> {
    let agent = &mut Agent::new(journal, driver);
    while !agent.journal.has_ended() {
        match work(agent).await {
            Ok(()) => agent.journal.complete(),
            Err(Break::Stop(stop)) => agent.meet(stop).await?,
            Err(Break::Halt(halt)) => return Err(halt),
        }
    }
    agent.save().await?;
    Ok(agent.journal.report())
}

/// Whichever arm acts leaves that action pending, be it the step's own, an overlay's dismissal or a refill.
async fn work(agent: &mut Agent<'_, impl Driver>) -> Flow {
    let mut camera = Camera::default();
    agent.look().await?;
    loop {
        // Settle, and give the verdict.
        judge::judge(agent, &mut camera).await?;
        match agent.script.current().cloned() {
            // Find, permit, clear, journal and act.
            Some(step) => approach::take_step(agent, &step).await?,
            None if agent.script.is_nested() => rounds::take_next(agent).await?,
            None if !agent.script.is_final => turn::ask_planner(agent).await?,
            None if prove::prove(agent, &mut camera).await? => return Ok(()),
            None => {}
        }
    }
}
