//! The action that has been traced and not yet judged, and the tries that its step has had.

use serde::{Deserialize, Serialize};

use super::route::Taken;
use crate::browser::Contact;
use crate::guard::{Cause, Ladder, Loops, Rung};
use crate::page::NodeId;
use crate::task::Verb;

#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    /// Its number in the trace, and what its requests are put down to.
    pub cause: Cause,
    pub verb: Verb,
    pub purpose: Purpose,
    pub started_at: u32,
    pub target: Option<NodeId>,
    /// It pays, sends or deletes, so that its arrival alone forbids another try.
    pub is_risky: bool,
    pub submits: bool,
    /// Its key in the ledger.
    pub commit: u64,
    pub state_before: u64,
    /// The worker let its input through. An action without this never reached the page.
    pub was_sent: bool,
    /// It may have sent a request that nobody saw.
    pub was_unwatched: bool,
    pub contact: Option<Contact>,
    /// What it did beyond the DOM: a dialog, a download, a tab; or what a fill read back.
    pub outside_effect: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Step,
    /// Puts back a value that the page lost.
    Refill,
    Dismissal {
        overlay: NodeId,
    },
    /// A rung of the recovery ladder.
    Nudge,
}

impl Pending {
    pub fn is_step(&self) -> bool {
        self.purpose == Purpose::Step
    }

    pub fn is_fill(&self) -> bool {
        self.verb == Verb::Fill
    }

    pub fn may_commit(&self) -> bool {
        self.is_step() && !self.is_fill() && !matches!(self.contact, Some(Contact::Covered(_) | Contact::Missed))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Attempt {
    /// When patience began to run.
    pub since: u32,
    pub ladder: Ladder,
    /// The recovery that comes before the next try, and the try that it follows.
    pub rung: Option<Rung>,
    pub dead: Option<Pending>,
    /// The first try's step, and when that and the last were made.
    pub tries: Option<(u32, u32, u32)>,
    /// How often its write was withheld for a wrong value.
    pub resends: u8,
    /// Those of an `until`, and how many there have been.
    pub rounds: Loops,
    pub repeats: u32,
    pub paging: Option<Paging>,
    /// Tries that never reached the target.
    pub misses: u8,
    pub tab_switches: u32,
    /// The ways out of overlays that have been tried.
    pub exits: Vec<u64>,
    /// The target that policy, or the user, has let the step act on.
    pub permitted: Option<u64>,
    /// The step as the route will hold it, and the address that it was taken at.
    pub taken: Option<Taken>,
    pub address: String,
    /// The fills that the route will need before it, if it writes.
    pub presets: Vec<Taken>,
}

/// How far an `extract` has come.
#[derive(Default, Serialize, Deserialize)]
pub struct Paging {
    /// A digest of each page's rows.
    pub pages: Vec<u64>,
    /// How many rows the last page had, and a digest of how they began.
    pub last: (usize, u64),
    /// The page has been read, and is yet to be turned.
    pub is_read: bool,
}
