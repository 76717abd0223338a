//! Which document has the run. Only that one's calls are answered, so two loops never act at once.

use serde::{Deserialize, Serialize};

use crate::state::Stop;

#[derive(Serialize, Deserialize)]
pub struct Lease {
    /// Goes up whenever the run is taken from a document. Calls under an older one are refused.
    epoch: u32,
    holder: Holder,
    /// When the holder last changed or called.
    heard_at: u32,
    has_reloaded: bool,
    /// The holder is silent because the model is thinking.
    #[serde(skip)]
    is_consulting: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    /// A page is on its way.
    Awaited,
    /// By its id.
    Document(String),
    /// The tab shows a page where the run cannot go on. If it stays there, the run ends like this.
    Nobody(Stop),
}

impl Lease {
    pub fn new(epoch: u32) -> Self {
        Self { epoch, holder: Holder::Awaited, heard_at: 0, has_reloaded: false, is_consulting: false }
    }

    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    pub fn holder(&self) -> &Holder {
        &self.holder
    }

    pub fn is_held_by(&self, document: &str) -> bool {
        matches!(&self.holder, Holder::Document(holder) if holder == document)
    }

    pub fn pass_to(&mut self, holder: Holder, now: u32) {
        *self = Self { holder, heard_at: now, has_reloaded: self.has_reloaded, ..Self::new(self.epoch + 1) };
    }

    pub fn renew(&mut self, now: u32) {
        self.heard_at = now;
    }

    pub fn set_consulting(&mut self, is_consulting: bool, now: u32) {
        (self.is_consulting, self.heard_at) = (is_consulting, now);
    }

    pub fn silent_ms(&self, now: u32) -> u32 {
        if self.is_consulting { 0 } else { now - self.heard_at }
    }

    /// True only once.
    pub fn take_reload(&mut self) -> bool {
        !std::mem::replace(&mut self.has_reloaded, true)
    }
}
