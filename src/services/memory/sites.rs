//! Notes on sites.

use serde::{Deserialize, Serialize};

use super::transaction::{self, Stored};
use super::{DAY_MS, Memory};
use crate::services::store::{Store, StoreError};
use crate::task::site_key;

/// Sites change, and a note also tells where the user has been.
const LIFETIME_MS: u64 = 30 * DAY_MS;

#[derive(Serialize, Deserialize)]
struct SiteNote {
    sees_by_screenshot: bool,
    expires_at: u64,
}

impl Stored for SiteNote {
    const KIND: &'static str = "site";
}

impl<S: Store> Memory<S> {
    /// Whether a screenshot showed the way on where the page's text did not.
    pub async fn sees_by_screenshot(&self, site: &str) -> Result<bool, StoreError> {
        let note = transaction::get::<SiteNote>(&self.store, &site_key(site)).await?;
        Ok(note.is_some_and(|note| note.sees_by_screenshot && self.is_live(Some(note.expires_at))))
    }

    pub async fn set_sees_by_screenshot(&self, site: &str, sees_by_screenshot: bool) -> Result<(), StoreError> {
        let (key, note) = (site_key(site), SiteNote { sees_by_screenshot, expires_at: (self.clock)() + LIFETIME_MS });
        transaction::update(&self.store, async |transaction| {
            if transaction.claim::<SiteNote>(&key).await? || sees_by_screenshot {
                transaction.put(&key, &note, Some(note.expires_at));
            }
            Ok(())
        })
        .await
    }
}
