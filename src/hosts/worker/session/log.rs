//! The run's clock, and what has happened since its last checkpoint.

use serde::{Deserialize, Serialize};

use crate::browser::{Happened, Happening};
use crate::hosts::worker::chrome::unix_ms;

#[derive(Serialize, Deserialize)]
pub struct EventLog {
    happenings: Vec<Happened>,
    last_number: u32,
    /// The clock's zero, which a pause moves forward.
    started_at: u64,
    paused_at: Option<u64>,
}

impl EventLog {
    pub fn start() -> Self {
        Self { happenings: Vec::new(), last_number: 0, started_at: unix_ms(), paused_at: None }
    }

    pub fn now(&self) -> u32 {
        self.paused_at.unwrap_or_else(unix_ms).saturating_sub(self.started_at) as u32
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.started_at += self.paused_at.take().map_or(0, |since| unix_ms() - since);
        self.paused_at = is_paused.then(unix_ms);
    }

    pub fn note(&mut self, what: Happening) {
        // A restart may lose the last few numbers, and the run ignores any that it has heard before.
        self.last_number = (self.last_number + 1).max(self.now());
        self.happenings.push(Happened { number: self.last_number, at: self.now(), what });
    }

    pub fn happenings(&self) -> &[Happened] {
        &self.happenings
    }

    pub fn forget_up_to(&mut self, number: u32) {
        self.happenings.retain(|happened| happened.number > number);
    }

    pub fn count_writes(&self) -> usize {
        let is_write =
            |it: &&Happened| matches!(&it.what, Happening::Sent(sent) if sent.is_write && !sent.only_measures());
        self.happenings.iter().filter(is_write).count()
    }
}
