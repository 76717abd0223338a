//! What the loop asks of whoever picks the steps. A planner only proposes: it puts steps in the run's script, and the
//! loop finds, permits and judges each as it would any other. The defaults are those of steps that a person wrote.

use super::client::{Account, Order, Shown};
use super::lesson::Lesson;
use super::model::{Briefing, Consultation};
use crate::guard::Earlier;
use crate::page::hash;
use crate::state::{Effect, Run, Setback, Stop};
use crate::task::{Risk, Step};

/// What a planner needs from outside before it has more steps.
pub enum Question {
    Model(Box<Briefing>),
    /// The last order's number, and what came of it.
    Client(u32, Box<Shown>),
}

pub enum Answer {
    Model(Consultation),
    Client(Box<Order>),
}

/// A step that is about to be taken.
pub struct Proposal<'a> {
    pub step: &'a Step,
    pub risk: Option<Risk>,
    /// What the ledger says of it.
    pub earlier: Option<Earlier>,
}

/// Equal for two tries of the current step with the same value and answer. Nameless targets differ by their nodes.
pub fn try_key(run: &Run, step: &Step) -> u64 {
    let pinned = run.script.cue().and_then(|cue| Some(cue.pin?.0));
    hash((run.key_of(step), pinned, serde_json::to_string(&step.action).ok()))
}

#[allow(unused_variables)]
pub trait Planner {
    /// Before it is shown the page: since when that may have been loading, and whether to close banners first.
    fn preparation(&self, run: &Run) -> (Option<u32>, bool) {
        (None, false)
    }

    /// Asked before [`Self::ask`]. It may make the script final, if its steps seem to have reached the goal.
    fn conclude(&mut self, run: &mut Run) {}

    /// Asked when the script has run out and is not final.
    fn ask(&mut self, run: &mut Run) -> Result<Question, Stop> {
        unreachable!("written steps are final")
    }

    /// Gives the way to scroll first, if any: 1 for down and -1 for up.
    fn hear(&mut self, run: &mut Run, answer: Answer) -> Result<Option<f32>, Stop> {
        Ok(None)
    }

    /// The page has been read with the evidence that it has just named.
    fn base_claim(&mut self, run: &mut Run) {}

    /// Stops a step that would repeat a commit, or go round in a loop.
    fn admit(&mut self, run: &Run, proposal: &Proposal) -> Result<(), Stop> {
        Ok(())
    }

    /// Called before each action. `is_baseline` says that evidence which is there now is stale.
    fn before_action(&mut self, run: &Run, step: &Step, is_baseline: bool) {}

    /// Whether what the pending action is known to bring may be still to come.
    fn awaits(&self, run: &Run, effect: Effect) -> bool {
        false
    }

    /// Compares what the pending action did with what was foreseen.
    fn compare(&mut self, run: &Run, effect: Effect) -> Result<(), Stop> {
        Ok(())
    }

    /// Hears why its steps did not get through, and says whether it will go on.
    fn take_back(&mut self, run: &mut Run, stop: &Stop, setback: &Setback) -> bool {
        false
    }

    /// Another program's agent, which has its own user to answer to, and whose task no user wrote.
    fn is_guest(&self) -> bool {
        false
    }

    fn account(&self) -> Account {
        Account::default()
    }

    fn teach(&self, run: &Run, lesson: &mut Lesson) {}
}
