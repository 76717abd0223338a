//! What a step means by its target.

use crate::page::{Found, NodeRef, Observation, Query, Wanted, quote};

#[derive(Clone, Debug)]
pub struct Locator {
    pub query: Query,
    pub wanted: Wanted,
    pub within: Option<String>,
    pub nth: Option<i32>,
    /// What a fill is to put in, which tells apart the controls that stand under one label.
    pub value: Option<String>,
    /// As the trace shows it.
    pub name: String,
}

impl Locator {
    pub fn find<'a>(&self, page: &'a Observation) -> Option<Found<'a>> {
        let mut found = page.find(&self.query, self.wanted, self.within.as_deref())?;
        if self.nth.is_some() {
            // What lies behind a dialog is not counted.
            let is_inert = |node: &NodeRef| node.lineage().any(|up| up.has("inert") || up.is("aria-hidden", "true"));
            let has_live = !found.nodes.iter().all(is_inert);
            found.nodes = self.pick(found.nodes.into_iter().filter(|node| !has_live || !is_inert(node)).collect());
        }
        let line = found.nodes.first()?.bounds();
        if let Some(value) =
            self.value.as_ref().filter(|_| found.nodes.iter().all(|it| it.bounds().shares_line_with(line)))
        {
            let rank = |node: &NodeRef| node.lists(value).map_or(1, |is_listed| 2 * u8::from(is_listed));
            let best = found.nodes.iter().map(rank).max();
            found.nodes.retain(|node| Some(rank(node)) == best);
        }
        Some(found)
    }

    /// Leaves the one that `nth` means, if the step has that.
    pub fn pick<T>(&self, matches: Vec<T>) -> Vec<T> {
        match self.nth {
            None => matches,
            Some(nth @ 1..) => matches.into_iter().nth(nth as usize - 1).into_iter().collect(),
            Some(nth) => matches.into_iter().nth_back(nth.unsigned_abs() as usize - 1).into_iter().collect(),
        }
    }

    pub fn describe(&self) -> String {
        let within = self.within.as_deref().map(|text| format!(" in {}", quote(text)));
        let nth = self.nth.map(|nth| format!(" (number {nth})"));
        quote(&self.name) + &within.unwrap_or_default() + &nth.unwrap_or_default()
    }
}
