//! What was done about a run once it had ended.

use serde::{Deserialize, Serialize};

use crate::run::Tokens;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stage {
    pub kind: StageKind,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub ts: u64,
    pub elapsed_ms: u32,
    /// The model that it asked, as `PROVIDER:NAME`.
    pub model: Option<String>,
    pub tokens: Tokens,
    /// What came of it, or why nothing did.
    pub outcome: String,
    pub has_failed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum StageKind {
    Judge,
    SettleRules,
    WriteRules,
    LearnMacro,
}
