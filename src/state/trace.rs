//! The trace: each action, who chose it, and its verdict.

use serde::{Deserialize, Serialize};

use crate::guard::Verdict;
use crate::task::Verb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Task,
    Macro,
    Model,
    Recovery,
    Client,
}

impl Source {
    /// Chooses as it goes, by what it is shown.
    pub fn improvises(self) -> bool {
        matches!(self, Self::Model | Self::Client)
    }
}

/// One action, written before it runs. `result` and `evidence` follow with its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TraceEntry {
    pub step: u32,
    pub action: Verb,
    pub target: String,
    pub source: Source,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub ts: u64,
    pub result: Option<Verdict>,
    pub evidence: Option<String>,
}
