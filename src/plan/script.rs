//! Steps that are already decided, and whose they are.

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    pub source: Source,
    steps: Vec<Step>,
    done: usize,
}

impl Script {
    pub fn new(source: Source, steps: Vec<Step>) -> Self {
        Self { source, steps, done: 0 }
    }

    pub fn current(&self) -> Option<&Step> {
        self.steps.get(self.done)
    }

    /// The steps after the current one.
    pub fn later(&self) -> &[Step] {
        self.steps.get(self.done + 1..).unwrap_or_default()
    }

    pub fn advance(&mut self) {
        self.done += 1;
    }
}
