//! What outlives a run: macros, rules, notes on sites, runs, and what may have been sent.
//! `docs/stores.md` is the manual.

mod approval;
mod batches;
mod exchange;
#[cfg(target_arch = "wasm32")]
mod extension;
mod macros;
mod rules;
mod runs;
mod screenshots;
mod sent;
mod sites;
mod transaction;

pub use approval::ApprovalKey;
pub use batches::{BatchRecord, ListedRow};
pub use exchange::{ImportError, Imported, MAX_IMPORT_BYTES, export_json};
pub use macros::EditFailure;
pub use rules::RuleFailure;
pub use runs::Retention;
pub use screenshots::{MAX_SCREENSHOT_BYTES, MOST_SCREENSHOTS};
pub use sent::{Ending, Entry, digest, job_key, run_key, site_presses_key};

use super::store::{Store, StoreError};
pub use crate::learn::RunRecord;

/// Every change is atomic, however many runs share the store.
pub struct Memory<S> {
    store: S,
    key: ApprovalKey,
    clock: Box<dyn Fn() -> u64>,
}

impl<S: Store> Memory<S> {
    /// What has expired by `clock` (milliseconds since 1970) is not found, even before it is pruned.
    pub fn new(store: S, key: ApprovalKey, clock: impl Fn() -> u64 + 'static) -> Self {
        Self { store, key, clock: Box::new(clock) }
    }

    /// Deletes the macros, notes, runs and step events that have expired.
    pub async fn prune(&self, now: u64) -> Result<(), StoreError> {
        self.store.remove_expired(now).await
    }

    pub fn store(&self) -> &S {
        &self.store
    }

    fn is_live(&self, expires_at: Option<u64>) -> bool {
        expires_at.is_none_or(|time| time > (self.clock)())
    }
}

const DAY_MS: u64 = 24 * 60 * 60 * 1000;
