//! The evidence from look to look. It counts only in more places than it had before the action that should bring it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::page::{NodeId, NodeRef, Observation};
use crate::proof::{Evidence, Expectation, Visual};

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub baseline: Option<Baseline>,
    /// The last action: its number, when it ran, and whether it is the kind to be saved.
    pub last_action: Option<(u32, u32, bool)>,
    /// Set when the evidence is a model's quote. Unless it answers a question, such a quote must be new.
    pub quote_answers_question: Option<bool>,
    /// What was read last is not what the page showed before the last step.
    pub has_read_news: bool,
    /// A screenshot has borne the evidence out.
    pub proof: Option<Proof>,
    pub screenshot: Option<String>,
    pub visual: Option<Visual>,
    /// The final check has taken its observation.
    pub is_counted: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Baseline {
    pub places: usize,
    /// Those in lists, which may be drawn again without being new.
    listed: usize,
    pub step: u32,
    /// More of it came with a write of the run's own.
    is_earned: bool,
    pub has_committed: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Proof {
    pub is_fresh: bool,
    /// The server had yet to answer.
    pub is_optimistic: bool,
}

impl Findings {
    /// For another try at completion.
    pub fn start_over(&mut self) {
        *self = Self { last_action: self.last_action, baseline: self.baseline, ..Self::default() };
    }

    pub fn stale_places(&self) -> usize {
        self.baseline.map_or(0, |baseline| baseline.places)
    }

    /// Called before each action. Evidence is stale if it is there before the first one, before one that commits, or
    /// before one that is to send values. Says whether this action is such a one.
    pub fn mark(&mut self, places: &[Evidence], page: &Observation, step: u32, commits: bool, sends: bool) -> bool {
        let is_outdated = self.baseline.is_none_or(|it| it.step == 0 || (commits && !it.is_earned) || sends);
        let new = Baseline { places: places.len(), step, has_committed: commits, ..Baseline::default() };
        let baseline = self.baseline.insert(self.baseline.filter(|_| !is_outdated).unwrap_or(new));
        let is_listed = |node: &NodeRef| {
            node.layer().is_none() && node.ancestors().take(8).any(|up| up.is_record() && up.is_listed())
        };
        baseline.places = baseline.places.min(places.len());
        baseline.listed =
            places.iter().filter_map(|it| page.get(it.node?)).filter(is_listed).count().min(baseline.places);
        self.proof = None;
        is_outdated
    }

    /// Stale evidence that goes can come back fresh, and fresh evidence can be withdrawn.
    pub fn follow(&mut self, places: usize, page: &Observation, has_written: bool, follows_answer: bool) {
        let Some(baseline) = &mut self.baseline else { return };
        if !page.loading {
            baseline.places = baseline.places.min(places.max(baseline.listed));
        }
        baseline.is_earned = places > baseline.places && (baseline.is_earned || has_written);
        if places == 0 {
            let stands = |proof: &Proof| proof.is_fresh && !(proof.is_optimistic && follows_answer);
            self.proof = self.proof.filter(stands).map(|proof| Proof { is_optimistic: false, ..proof });
        }
    }

    /// For evidence that is named only at the end.
    pub fn restate(&mut self, stale: usize) {
        let baseline = self.baseline.get_or_insert_default();
        (baseline.places, baseline.listed, baseline.is_earned) = (stale, 0, false);
    }
}

/// A notice that came with an accepted write, as a planner was shown it. It may be gone by the time that it is quoted.
pub struct Toast {
    pub step: u32,
    pub page: Rc<Observation>,
    pub node: NodeId,
    /// Of the screenshot that bore it out.
    pub picture: (String, Visual),
}

/// The page before an action, for a planner that names its evidence only afterwards.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Before {
    address: String,
    /// Folded. It travels in every checkpoint, so it may be cut short.
    text: String,
    is_whole: bool,
    #[serde(skip)]
    page: Option<Rc<Observation>>,
}

impl Before {
    pub fn new(page: &Rc<Observation>, limit: usize) -> Self {
        let shown = page.root().folded();
        let text = shown[..shown.floor_char_boundary(limit)].into();
        Self { address: page.url.clone(), text, is_whole: shown.len() <= limit, page: Some(page.clone()) }
    }

    /// In how many places the evidence stood then, if `places` are where it stands on `page` now.
    pub fn count(&self, expectation: &Expectation, places: &[Evidence], page: &Observation) -> usize {
        let (before, is_same_address) = (self.page.as_deref(), self.address == page.url);
        let held = expectation.count_in(&self.address, before.map_or(&self.text, |before| before.root().folded()));
        let was_there = |node: &NodeRef| match before {
            Some(before) => before.get(node.id).is_some_and(|old| old.is_visible() && old.text() == node.text()),
            None => is_same_address,
        };
        match expectation.selector {
            _ if before.is_none() && !self.is_whole && is_same_address => places.len(),
            Some(_) if held > 0 => places.iter().filter_map(|place| page.get(place.node?)).filter(was_there).count(),
            _ => held,
        }
    }
}
