//! The last press, with what is needed to tell the page's answer to it from what the page showed anyway.

use serde::{Deserialize, Serialize};

use crate::guard::{Cause, Traffic};
use crate::page::NodeId;
use crate::task::Step;

#[derive(Serialize, Deserialize)]
pub struct Press {
    pub cause: Cause,
    pub at: u32,
    pub address: String,
    pub target: Option<NodeId>,
    /// The complaints and the offers to undo that were there before it.
    pub standing: Vec<u64>,
    pub undos: Vec<NodeId>,
    /// For a run that names no sign of success: a digest of each phrase that was there before it.
    pub shown: Vec<u64>,
    /// The fills whose values it is meant to send.
    pub form: Vec<Step>,
    /// It submits a form, or pays, sends or deletes.
    pub commits: bool,
    /// A sign-in may rightly follow it.
    pub leads_to_sign_in: bool,
    pub offers_undo: bool,
    pub alert: Option<String>,
}

impl Press {
    pub fn is_unsent(&self, traffic: &Traffic) -> bool {
        !traffic.wrote_for(self.cause.step) && !traffic.navigated_for(self.cause.step)
    }
}
