//! Steps that are already decided, and whose they are.

use serde::{Deserialize, Serialize};

use super::landmark::Landmark;
use super::trace::Source;
use crate::page::{NodeId, Point};
use crate::task::{Expect, Step};

/// What comes with a step from whoever chose it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// This user wrote or recorded it, which approves it.
    pub by_person: bool,
    /// What a macro saw here before.
    pub seen: Option<Landmark>,
    /// The very node, for a target that no words can single out; and where on it, for a canvas.
    pub pin: Option<(NodeId, Option<Point>)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    pub source: Source,
    pub(crate) steps: Vec<Step>,
    pub(crate) cues: Vec<Cue>,
    done: usize,
    /// The completion check comes straight after these steps.
    pub is_final: bool,
    /// What their author says that done looks like, for a task that does not say.
    pub evidence: Option<Expect>,
}

impl Script {
    pub fn new(source: Source, moves: impl IntoIterator<Item = (Step, Cue)>) -> Self {
        let (steps, cues) = moves.into_iter().unzip();
        Self { source, steps, cues, done: 0, is_final: !source.improvises(), evidence: None }
    }

    pub fn of_task(steps: &[Step]) -> Self {
        Self::new(Source::Task, steps.iter().map(|step| (step.clone(), Cue { by_person: true, ..Cue::default() })))
    }

    pub fn current(&self) -> Option<&Step> {
        self.steps.get(self.done)
    }

    pub fn cue(&self) -> Option<&Cue> {
        self.cues.get(self.done)
    }

    /// The current step's number, from 1.
    pub fn number(&self) -> Option<u32> {
        self.current().map(|_| self.done as u32 + 1)
    }

    /// The steps after the current one.
    pub fn later(&self) -> &[Step] {
        self.steps.get(self.done + 1..).unwrap_or_default()
    }

    /// Whether the task should be done after the current step.
    pub fn is_at_last(&self) -> bool {
        self.later().is_empty() && self.is_final
    }

    /// A model or a client has said "done".
    pub fn is_claim(&self) -> bool {
        self.is_final && self.source.improvises()
    }

    pub fn advance(&mut self) {
        self.done += 1;
    }
}
