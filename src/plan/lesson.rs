//! What a finished run has to teach.

use serde::{Deserialize, Serialize};

use super::claim::lasting_part;
use crate::state::{Run, Taken};
use crate::task::Expect;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub goal: String,
    pub is_complete: bool,
    /// The macro that was replayed, and whether the fault was its own if it did not get through.
    pub replayed: Option<(String, bool)>,
    /// Empty unless it can be replayed.
    pub route: Vec<Taken>,
    pub expect: Expect,
    pub has_used_model: bool,
    pub needed_screenshots: bool,
}

impl Lesson {
    /// Before the planner has had its say.
    pub(crate) fn new(run: &Run, goal: String, is_complete: bool, replayed: Option<String>) -> Self {
        Self {
            goal,
            is_complete,
            replayed: replayed.map(|id| (id, run.route.has_macro_failed)),
            route: if run.route.has_pin || run.route.has_gap { Vec::new() } else { run.route.steps.clone() },
            expect: run.expect().cloned().unwrap_or_default(),
            has_used_model: false,
            needed_screenshots: run.route.has_pin,
        }
    }

    pub(super) fn generalise_quote(&mut self) {
        self.expect.text = self.expect.text.as_deref().map(lasting_part);
    }
}
