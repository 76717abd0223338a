//! Screenshots, for the extension, which has no run folders. Each expires with its run.

use serde::{Deserialize, Serialize};

use super::transaction::{self, Stored};
use super::{Memory, RunRecord};
use crate::services::store::{Store, StoreError};

/// Beside those of pinned runs: the newest.
pub const MOST_SCREENSHOTS: usize = 50;
/// In base64.
pub const MAX_SCREENSHOT_BYTES: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Screenshot {
    /// In base64, with secrets masked.
    png: String,
}

impl Stored for Screenshot {
    const KIND: &'static str = "screenshot";
}

impl<S: Store> Memory<S> {
    /// For a run that is on record. One that is too large is not kept.
    pub async fn save_screenshot(&self, id: &str, png: String) -> Result<(), StoreError> {
        if png.len() > MAX_SCREENSHOT_BYTES {
            return Ok(());
        }
        let (screenshot, retention, runs) = (Screenshot { png }, self.retention().await?, self.runs().await?);
        let surplus = runs.iter().filter(|run| !run.pinned && run.report.screenshot.is_some()).skip(MOST_SCREENSHOTS);
        transaction::update(&self.store, async |transaction| {
            if let Some(run) = transaction.get::<RunRecord>(id).await? {
                transaction.put(id, &screenshot, run.expires_at(retention));
            }
            surplus.clone().for_each(|run| transaction.delete::<Screenshot>(&run.id));
            Ok(())
        })
        .await
    }

    pub async fn screenshot(&self, id: &str) -> Result<Option<String>, StoreError> {
        Ok(transaction::get(&self.store, id).await?.map(|Screenshot { png }| png))
    }
}
