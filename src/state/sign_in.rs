//! How far a run is with its sign-in, and where it goes back to afterwards.

use serde::{Deserialize, Serialize};

use super::script::Place;

#[derive(Default, Serialize, Deserialize)]
pub struct SignIn {
    /// This user wrote the steps.
    pub is_approved: bool,
    /// The stages that have been taken since the task last got further.
    pub taken: Vec<usize>,
    /// A stage has been taken, and the run has yet to go back to its work.
    pub is_under_way: bool,
    /// Where a stage's fields were.
    pub addresses: Vec<String>,
    /// Nothing that was done since can have changed anything, so it may be done again.
    pub mark: Option<Mark>,
    /// A write has been turned away since the task last got further.
    pub has_resent: bool,
    /// Where a write was refused with no word why, while the page is loaded again to see whether it asks for a sign-in.
    pub suspect: Option<Place>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mark {
    pub place: Place,
    /// None where loading the page again could act again.
    pub address: Option<String>,
    pub route_length: usize,
    /// Another page has come since, on which the next step sets a new mark.
    pub is_outdated: bool,
}
