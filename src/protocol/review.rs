//! The settings for what follows a run: the judge and the export of traces.

use std::fmt;

use serde::{Deserialize, Serialize};

/// When a model is asked about a run that has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Judging {
    /// So that a replay stays free.
    #[default]
    IfModelPlanned,
    Always,
    /// No rules are written either, except in auto-improve.
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ModelRole {
    #[default]
    Planner,
    Judge,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TraceSettings {
    /// The collector's address. For Weave, only where it is not W&B's own.
    pub url: Option<String>,
    /// `ENTITY/PROJECT`, which chooses the preset for Weave.
    pub weave: Option<String>,
    /// Weave's key, or a collector's headers as `name=value,name=value`.
    pub secret: Option<String>,
}

/// Without the secret, which no client is ever sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TraceView {
    pub url: Option<String>,
    pub weave: Option<String>,
    pub has_secret: bool,
}

impl From<TraceSettings> for TraceView {
    fn from(TraceSettings { url, weave, secret }: TraceSettings) -> Self {
        Self { url, weave, has_secret: secret.is_some() }
    }
}

/// Shows neither the secret nor the address, which may hold one.
impl fmt::Debug for TraceSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TraceSettings").field("weave", &self.weave).finish_non_exhaustive()
    }
}
