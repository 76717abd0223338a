//! What a step means by its target.

use crate::page::{Found, Observation, Query, Wanted, quote};

#[derive(Clone, Debug)]
pub struct Locator {
    pub query: Query,
    pub wanted: Wanted,
    pub within: Option<String>,
    /// As the trace shows it.
    pub name: String,
}

impl Locator {
    pub fn find<'a>(&self, page: &'a Observation) -> Option<Found<'a>> {
        page.find(&self.query, self.wanted, self.within.as_deref())
    }

    pub fn describe(&self) -> String {
        let within = self.within.as_deref().map(|text| format!(" in {}", quote(text)));
        quote(&self.name) + &within.unwrap_or_default()
    }
}
