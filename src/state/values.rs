//! A value that the run has put in and not yet sent.

use serde::{Deserialize, Serialize};

use crate::page::NodeId;
use crate::task::Step;

#[derive(Clone, Serialize, Deserialize)]
pub struct Filled {
    pub step: Step,
    /// That of its step.
    pub key: u64,
    pub node: Option<NodeId>,
    /// A digest of what the field showed when it was known to be right.
    pub reading: u64,
    pub refills: u8,
    /// How often a write has contradicted it, and whether it has yet to be put in again since.
    pub contradictions: u8,
    pub is_doubted: bool,
    /// The number in the trace from which it has been in its field.
    pub number: u32,
    /// When it was put in; never, if the field held it already.
    pub at: Option<u32>,
    /// It is text for which a list of suggestions may yet open.
    pub awaits_list: bool,
}
