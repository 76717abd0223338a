//! The actions that may have reached the server. Whoever picks an action asks here before repeating one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub(crate) commits: Vec<Commit>,
    /// The keys of what earlier runs may have done.
    pub inherited: Vec<u64>,
}

/// Who may have done a thing already.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Earlier {
    #[error("step {0}")]
    Step(u32),
    #[error("an earlier run")]
    Run,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commit {
    step: u32,
    key: u64,
    /// The page or the server showed what came of it.
    is_resolved: bool,
    /// It was clearly refused, so it may be done again once something has been changed.
    is_refused: bool,
}

impl Ledger {
    pub fn enter(&mut self, step: u32, key: u64, is_resolved: bool) {
        self.commits.retain(|commit| commit.step != step);
        self.commits.push(Commit { step, key, is_resolved, is_refused: false });
    }

    pub fn refuse(&mut self, step: u32) {
        self.commits
            .iter_mut()
            .filter(|commit| commit.step == step)
            .for_each(|it| (it.is_refused, it.is_resolved) = (true, true));
    }

    /// The action at this step has changed the page, which may have corrected what was refused before it.
    pub fn correct(&mut self, step: u32) {
        self.commits.retain(|commit| !commit.is_refused || commit.step >= step);
    }

    pub fn resolve(&mut self, has_shown_outcome: impl Fn(u32) -> bool) {
        self.commits.iter_mut().for_each(|commit| commit.is_resolved |= has_shown_outcome(commit.step));
    }

    /// The step at which this key may have committed.
    pub fn step_of(&self, key: u64) -> Option<u32> {
        self.commits.iter().rfind(|commit| commit.key == key).map(|commit| commit.step)
    }

    pub fn has(&self, step: u32) -> bool {
        self.commits.iter().any(|commit| commit.step == step)
    }

    /// Each step, with its key.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u64)> {
        self.commits.iter().map(|commit| (commit.step, commit.key))
    }

    pub fn last_step(&self) -> Option<u32> {
        self.commits.last().map(|commit| commit.step)
    }

    pub fn in_doubt(&self) -> impl Iterator<Item = u32> {
        self.commits.iter().filter(|commit| !commit.is_resolved).map(|commit| commit.step)
    }
}
