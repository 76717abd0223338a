//! Steps that are already decided, and whose they are.

use serde::{Deserialize, Serialize};

use super::Landmark;
use crate::observation::{NodeId, Point};
use crate::task::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Task,
    Macro,
    Model,
    Recovery,
    Client,
}

impl Source {
    /// Chooses as it goes, by what it is shown.
    pub fn is_planner(self) -> bool {
        matches!(self, Self::Model | Self::Client)
    }
}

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    pub source: Source,
    pub(crate) steps: Vec<Step>,
    pub(crate) cues: Vec<Cue>,
    done: usize,
    /// The completion check comes straight after these steps.
    pub is_final: bool,
}

impl Script {
    pub fn new(source: Source, moves: impl IntoIterator<Item = (Step, Cue)>) -> Self {
        let (steps, cues) = moves.into_iter().unzip();
        Self { source, steps, cues, done: 0, is_final: !source.is_planner() }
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

    pub fn advance(&mut self) {
        self.done += 1;
    }
}
