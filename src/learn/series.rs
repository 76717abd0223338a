//! Auto-improve: a series of attempts at one task, and when it stops.

use serde::{Deserialize, Serialize};

use crate::run::Report;
use crate::state::Status;

pub const MOST_ATTEMPTS: u32 = 20;

/// A run's place in a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Series {
    pub id: String,
    /// From 1.
    pub attempt: u32,
    pub limit: u32,
    /// Why no attempt follows this one.
    pub end: Option<SeriesEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SeriesEnd {
    Succeeded,
    /// The attempt may have changed something on the server, and the task is not `repeatable`.
    MayHaveCommitted,
    LimitReached,
    /// The user stopped it.
    Cancelled,
    /// The browser, the store or the model failed, which no rule can mend.
    Failed,
}

impl Series {
    pub fn first(now: u64, limit: u32) -> Result<Self, String> {
        if !(1..=MOST_ATTEMPTS).contains(&limit) {
            return Err(format!("the number of attempts must be from 1 to {MOST_ATTEMPTS}"));
        }
        Ok(Self { id: format!("series-{now}"), attempt: 1, limit, end: None })
    }

    /// Decides whether the attempt that gave `report` is the last.
    pub fn after(self, report: &Report, is_repeatable: bool) -> Self {
        let end = match report.status {
            Status::Complete => Some(SeriesEnd::Succeeded),
            Status::Cancelled => Some(SeriesEnd::Cancelled),
            _ if report.may_have_acted() && !is_repeatable => Some(SeriesEnd::MayHaveCommitted),
            Status::Error => Some(SeriesEnd::Failed),
            _ => (self.attempt >= self.limit).then_some(SeriesEnd::LimitReached),
        };
        Self { end, ..self }
    }

    /// Ends it, unless it has ended.
    pub fn stop(&mut self, end: SeriesEnd) {
        self.end.get_or_insert(end);
    }

    pub fn next(&self) -> Result<Self, SeriesEnd> {
        self.end.map_or_else(|| Ok(Self { attempt: self.attempt + 1, ..self.clone() }), Err)
    }
}
