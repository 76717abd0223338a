//! The loop: a [`Run`] decides, a [`Driver`] does, and [`run_agent`] connects the two.
//!
//! ```text
//! look → locate → clear blockers → trace and checkpoint → act → settle → verdict → loop check
//!          └─ no step left → DOM, values, server → screenshot → report
//! ```

mod approach;
mod claim;
mod dismiss;
mod driver;
mod ending;
mod fill;
mod flight;
mod interpret;
mod lists;
mod locate;
mod news;
mod outcome;
mod permit;
mod progress;
mod recheck;
mod recover;
mod refusal;
mod rehearsal;
mod report;
mod route;
mod run;
mod seek;
mod sending;
mod serve;
mod settle;
mod think;
mod verify;

pub use driver::*;
pub use lists::{Lists, Omitted};
pub use outcome::Outcome;
pub use permit::MAY_HAVE_COMMITTED;
pub use rehearsal::Stance;
pub use report::*;
pub use route::{Lesson, Taken};
pub use run::{Need, Run};
pub use serve::Account;
pub use think::Consultation;

pub use crate::guard::{Server, Verdict};
pub use crate::plan::Source;
pub use crate::proof::Visual;

/// Drives `run` to its end, or until the driver loses the page; then the last checkpoint carries on elsewhere.
pub async fn run_agent(run: &mut Run, driver: &mut impl Driver) -> Result<Report, Halt> {
    loop {
        let look = driver.look(&run.sight()).await?;
        let need = run.advance(look);
        // Before the checkpoint, which would end the run.
        if run.take_wish_for_picture() {
            run.pictured(driver.capture(&crate::proof::Evidence::default()).await?);
        }
        if run.take_unsaved() {
            driver.checkpoint(run).await?;
        }
        match need {
            Need::Wait(ms) => driver.wait(ms).await,
            Need::Gesture(gesture) => run.touched(driver.perform(gesture).await?),
            Need::Fill(job) => run.filled(fill::perform(&job, driver).await?),
            Need::Capture(evidence) => run.captured(driver.capture(&evidence).await?),
            Need::Consult(briefing) => run.consulted(driver.consult(*briefing).await?),
            Need::Serve(order, shown) => run.ordered(driver.serve(order, shown).await?),
            Need::Ask(question) => run.answered(driver.ask(question).await?),
            Need::OtherTab => driver.switch_tab().await?,
            Need::Finish => return Ok(run.report()),
        }
        if run.take_unsaved() {
            driver.checkpoint(run).await?;
        }
    }
}
