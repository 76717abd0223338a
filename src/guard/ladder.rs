//! What to try after a click that changed nothing and sent nothing.

use serde::{Deserialize, Serialize};

use crate::page::{NodeRef, Observation};

const MOST_ATTEMPTS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rung {
    Escape,
    Scroll,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Ladder {
    pub failed_attempts: u8,
}

impl Ladder {
    /// Counts a failed attempt, and says what to do before the next, if there is to be one.
    pub fn climb(&mut self) -> Option<Rung> {
        self.failed_attempts += 1;
        match self.failed_attempts {
            1 => Some(Rung::Escape),
            attempts if attempts < MOST_ATTEMPTS => Some(Rung::Scroll),
            _ => None,
        }
    }
}

/// Escape closes the dialog or menu that holds the target, and empties a search field or an inline editor.
pub fn escape_is_harmless(page: &Observation, target: Option<NodeRef>) -> bool {
    let is_editing = page.focus().is_some_and(|focus| focus.is_text_entry() && !focus.held_text().is_empty());
    !is_editing && target.is_none_or(|target| target.layer().is_none())
}
