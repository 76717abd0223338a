//! The run's tabs, and which of them it is in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::hosts::worker::tab::console::Console;

#[derive(Serialize, Deserialize)]
pub struct Tabs {
    pub current: i32,
    /// The current tab's.
    pub url: String,
    /// Where the run is to begin, until its tab has been sent there.
    pub first_url: Option<String>,
    /// When the current tab last began to leave a document.
    pub navigated_at: u32,
    pub all: BTreeMap<i32, Tab>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tab {
    pub is_attached: bool,
    /// The debugger's id for its top frame.
    pub top_frame: String,
    /// The debugger's sessions with its cross-site frames and workers.
    pub children: Vec<String>,
    pub is_navigating: bool,
    /// Opened by the run's action, and still without a page.
    pub is_opening: bool,
    /// On an origin that the task lists.
    pub is_listed: bool,
    pub console: Console,
}

impl Tabs {
    pub fn none(url: String) -> Self {
        Self { current: -1, url, first_url: None, navigated_at: 0, all: BTreeMap::new() }
    }

    pub fn ids(&self) -> Vec<i32> {
        self.all.keys().copied().collect()
    }

    pub fn is_attached(&self) -> bool {
        self.all.get(&self.current).is_some_and(|tab| tab.is_attached)
    }

    /// Whether a page is on its way that the run would go on in.
    pub fn awaits_page(&self) -> bool {
        self.all.iter().any(|(id, tab)| tab.is_navigating && (*id == self.current || tab.is_opening))
    }

    /// Input that is sent now might arrive in the next document.
    pub fn is_leaving(&self, now: u32, patience_ms: u32) -> bool {
        self.all.get(&self.current).is_some_and(|tab| tab.is_navigating)
            && now.saturating_sub(self.navigated_at) < patience_ms
    }

    pub fn listed(&self) -> impl DoubleEndedIterator<Item = i32> + Clone {
        self.all.iter().filter(|(_, tab)| tab.is_listed).map(|(id, _)| *id)
    }

    /// The listed tab before the current one, going round.
    pub fn previous(&self) -> Option<i32> {
        let others = self.listed().filter(|id| *id != self.current);
        others.clone().rfind(|id| *id < self.current).or(others.max())
    }
}
