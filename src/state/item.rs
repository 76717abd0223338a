//! The items that a run's loops have come to, and those that earlier runs of the same job have dealt with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One round of an outermost loop, as the result gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Item {
    /// The values of it that the steps use.
    pub item: String,
    /// Its place in the list, from 1.
    pub row: u32,
    /// Equal for the same values in another run.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub key: u64,
    pub state: ItemState,
    /// Its first and, once it has ended, its last entry in the trace.
    pub first_step: u32,
    pub last_step: Option<u32>,
    /// What its steps read.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<BTreeMap<String, String>>", optional))]
    pub data: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ItemState {
    Done,
    /// The run ended during it.
    Unfinished,
    /// It was passed over, because an earlier run did it or may have.
    DoneEarlier,
    InDoubt,
}

/// An item for which an earlier run may have changed something on the server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub key: u64,
    pub is_done: bool,
}
