//! What a run knows of the document that it is in. It is lost with the document, and not missed.

use std::rc::Rc;

use super::evidence::Toast;
use crate::fill::ReadBack;
use crate::guard::{ChangeTracker, Comparison, State};
use crate::page::{Map, NodeId, NodeRef, Observation};
use crate::timing::*;

#[derive(Default)]
pub struct Document {
    pub arrived_at: Option<u32>,
    /// When the last two looks ended.
    pub looked_at: [u32; 2],
    pub still_ms: u32,
    /// The page's scripts have nothing due before this.
    pub idle_until: u32,
    /// The last look was a thorough one.
    pub has_seen_all: bool,
    pub tracker: ChangeTracker,
    pub state: Option<Rc<State>>,
    /// That of the last action, unless it was taken in another document.
    pub comparison: Option<Comparison>,
    pub read_back: Option<ReadBack>,
    /// The page before the last step, which tells what that step brought up.
    pub previous: Option<Rc<Observation>>,
    /// The dialogs and menus that the run has worked in.
    pub own_layers: Vec<NodeId>,
    /// What icons have said when the pointer rested on them.
    pub tooltips: Map<NodeId, String>,
    pub toast: Option<Toast>,
    pub needs: Needs,
    pub is_navigating: bool,
    pub tabs: u32,
    pub is_watched: bool,
    pub has_socket: bool,
    /// When the agent last scrolled, pointed or typed.
    pub touched_at: Option<u32>,
    /// When the last action was over, which a frozen page or a long fill can make much later than its start.
    pub acted_at: u32,
}

/// What the way to the current target has turned out to need.
#[derive(Default)]
pub struct Needs {
    pub whole_page: bool,
    pub foreign_frames: bool,
    /// An option that is a secret can be found only on a page where the secret is shown by its name.
    pub secret_options: bool,
    /// What lay over the exit that was tried last.
    pub cover_of_exit: Option<NodeId>,
}

impl Document {
    pub fn page(&self) -> Rc<Observation> {
        self.state.as_ref().map(|state| state.page.clone()).unwrap_or_default()
    }

    /// The page before the last action.
    pub fn before(&self) -> Option<&Rc<Observation>> {
        self.comparison.as_ref().map(|comparison| &comparison.before.page)
    }

    /// Equal for states of the page that a person would call the same.
    pub fn digest(&self) -> u64 {
        self.state.as_ref().map_or(0, |state| self.tracker.digest(state))
    }

    /// Whether what this look finds changed may have come with that answer. On a busy computer the looks are far apart,
    /// and the last one may have heard of the answer just after it had read the page.
    pub fn may_follow(&self, answered_at: u32) -> bool {
        answered_at > self.looked_at[0] || answered_at + HEARING_MS >= self.looked_at[1]
    }

    /// Whether the node has come into sight since before the last step.
    pub fn is_fresh(&self, node: NodeRef) -> bool {
        let was_there = |old: NodeRef| old.surface().is_some() && old.text().is_empty() == node.text().is_empty();
        self.previous.as_ref().is_some_and(|before| !before.get(node.id).is_some_and(was_there))
    }

    /// A dialog or menu that the last step brought up, or that the run has already worked in.
    pub fn is_own_layer(&self, layer: NodeRef, holding: NodeRef) -> bool {
        self.own_layers.contains(&layer.id) || (self.is_fresh(holding) && self.is_fresh(layer))
    }
}
