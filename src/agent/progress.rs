//! Where a run has got to: in its step, in its document, and on the way to its target.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::dismiss::Clearing;
use super::fill::ReadBack;
use super::flight::Flight;
use super::route::Taken;
use super::seek::Search;
use super::{Contact, Status};
use crate::guard::{Ladder, Rung, State, Trial, Visited, Watch};
use crate::observation::{NodeId, Observation, References};
use crate::plan::Order;

/// How far the current step has come.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Attempt {
    /// When patience began to run.
    pub since: u32,
    pub ladder: Ladder,
    /// The recovery that comes before the next try, and the try that it follows.
    pub rung: Option<Rung>,
    pub dead: Option<Flight>,
    /// The first try's step, and when that and the last were made.
    pub tries: Option<(u32, u32, u32)>,
    /// How often its write was withheld for a wrong value.
    pub resends: u8,
    /// The states that an `until` has been through.
    pub visited: Visited,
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
}

/// What the run knows of the document that it is in. It is lost with the document, and not missed.
#[derive(Default)]
pub(super) struct Visit {
    pub arrived_at: Option<u32>,
    /// When the last two looks ended.
    pub looked_at: [u32; 2],
    pub still_ms: u32,
    pub watch: Watch,
    pub state: Option<Rc<State>>,
    pub trial: Option<Trial>,
    /// The page before the last step, which tells what that step brought up.
    pub previous: Option<Rc<Observation>>,
    /// The dialogs and menus that the run has worked in.
    pub own_layers: Vec<NodeId>,
    pub approach: Approach,
    /// The last look was a thorough one.
    pub has_seen_all: bool,
    pub navigating: bool,
    pub tabs: u32,
    pub is_watched: bool,
    pub has_socket: bool,
    pub wants_picture: bool,
    /// When the agent last scrolled, pointed or typed: what changes then is not the page's own restlessness.
    pub stirred_at: u32,
    /// When the last action was over, which a frozen page or a long fill can make much later than its start.
    pub acted_at: u32,
    pub has_acted: bool,
    pub read_back: Option<ReadBack>,
    /// The evidence that was last photographed, and what covered it.
    pub evidence: Option<NodeId>,
    pub evidence_cover: Option<NodeId>,
    pub has_captured: bool,
    pub references: References,
    pub is_after_thought: bool,
    /// An ending that a model's turn brought. It waits for the next look, which tells what the turn cost.
    pub last_word: Option<(Status, String)>,
    /// The model's wish to scroll down (1) or up (-1), and how often it has scrolled or paged.
    pub wanted_scroll: Option<f32>,
    pub scrolls: u32,
    /// The target that the user was asked about, and the answer.
    pub asked: u64,
    pub answer: Option<bool>,
    /// A client's order that is still to be taken, the state that the last one was taken in, and whether it has had
    /// its answer.
    pub order: Option<Order>,
    pub at_order: Option<Rc<State>>,
    pub has_answered: bool,
    pub has_been_shown: bool,
    pub loading_since: Option<u32>,
    /// The page against which a client's evidence must be new.
    pub baseline: Option<Rc<Observation>>,
    pub unsaved: bool,
}

impl Visit {
    /// Whether what this look finds changed may have come with that answer. On a busy computer the looks are far apart,
    /// and the last one may have heard of the answer just after it had read the page.
    pub fn may_follow(&self, answered_at: u32) -> bool {
        answered_at > self.looked_at[0] || answered_at + 100 >= self.looked_at[1]
    }
}

/// The way to one target.
#[derive(Default)]
pub(super) struct Approach {
    /// What came of pointing at the target.
    pub aim: Option<Contact>,
    pub is_aiming: bool,
    pub has_left_field: bool,
    pub has_hovered: bool,
    pub has_waited: bool,
    pub is_refilling: bool,
    /// The step's `in` is only a part of what the page shows there.
    pub is_in_part: bool,
    pub seeks_secret: bool,
    pub search: Search,
    pub clearing: Clearing,
}
