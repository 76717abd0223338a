//! Signs that a page has put off what an input asked of it: a timer that the input started, or an offer to undo.

use serde::{Deserialize, Serialize};

use crate::page::{NodeId, NodeRef, Observation, Role, Words, label_key};
use crate::timing::*;

/// The timers that the latest inputs started: when, and for how long.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timers(Vec<(u32, u32)>);

impl Timers {
    pub fn started(&mut self, at: u32, delays: &[u32]) {
        self.0.retain(|(start, delay)| start + delay + HEARING_MS > at);
        self.0.extend(delays.iter().map(|delay| (at, *delay)));
    }

    /// Whether one is still running that was started at `since` or later, and for no more than `longest_ms`.
    pub fn are_running(&self, since: u32, longest_ms: u32, now: u32) -> bool {
        self.0.iter().any(|(start, delay)| *start >= since && *delay <= longest_ms && now < start + delay + HEARING_MS)
    }
}

/// Each "Undo" beside words of its own. One in an editor's toolbar has none.
pub fn undo_offers(page: &Observation) -> Vec<NodeId> {
    let shown = Words::Undo.phrases().iter().flat_map(|word| page.occurrences(word)).map(|(text, _)| text);
    let is_offer = |text: &NodeRef| {
        let notice =
            text.ancestors().take(5).find(|up| up.texts().any(|other| other.control().is_none() && other != *text));
        let is_pressable = text.lineage().take(3).any(|up| up.invites_click() || up.tag == "a");
        is_pressable
            && Words::Undo.begin(&label_key(text.text()))
            && notice.is_some_and(|notice| notice.text().len() < 200)
            && !text.ancestors().any(|up| matches!(up.role(), Role::Toolbar | Role::Menu))
    };
    shown.filter(is_offer).map(|text| text.id).collect()
}
