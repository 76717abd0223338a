//! A tab as the core sees it: what it can be told to do, and what it tells. The content script and the simulator each
//! implement [`Browser`].

mod gesture;
mod look;

use serde::{Deserialize, Serialize};

pub use gesture::{Assignment, Contact, Gesture, Grip, Typing};
pub use look::{Capture, DialogKind, Happened, Happening, Look, LookOptions, News, Usage};

use crate::page::NodeId;
use crate::proof::Evidence;
use crate::task::Text;

// Every host runs the loop on one thread, so the futures need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Browser {
    async fn look(&mut self, options: &LookOptions) -> Result<Look, Halt>;

    /// Returns after `ms`, or sooner if the page changes.
    async fn wait(&mut self, ms: u32);

    async fn perform(&mut self, gesture: Gesture) -> Result<Contact, Halt>;

    /// Whether these fields, read one after the other, hold `text`. For passwords and secrets, which no look shows.
    async fn holds(&mut self, fields: &[NodeId], text: &Text) -> Result<bool, Halt>;

    /// Brings the evidence into view, takes a screenshot and has it inspected.
    async fn capture(&mut self, evidence: &Evidence) -> Result<Capture, Halt>;
}

/// Why this loop ends before its run does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Halt {
    #[error("the run has ended, or moved to another document")]
    Superseded,
    #[error("{0}")]
    Broken(String),
}
