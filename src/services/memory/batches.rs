//! What a batch is known by, and which rows it has had. How each row went is in the record of what was sent.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Memory;
use super::transaction::{self, Stored};
use crate::services::store::{Store, StoreError};

/// Every text but `name` is a digest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BatchRecord {
    /// Of its name, and its task's address and steps or goal.
    pub id: String,
    pub name: Option<String>,
    /// The task's address, and the path that it was last read from.
    pub url: String,
    pub task_file: String,
    /// By the row's values.
    pub rows: BTreeMap<String, ListedRow>,
    /// The journal files that it has taken over, by their content.
    pub journals: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListedRow {
    /// Its key in the record of what was sent.
    pub job: String,
    /// What its entries there are marked with: this batch's id, or that of an earlier form of its task.
    pub batch: String,
    /// How many such rows its file had.
    pub count: usize,
    pub number: usize,
    /// Equal for values that differ only as a spreadsheet respells them.
    pub likeness: Option<String>,
    /// The file that had it at the last start, until the row leaves that.
    pub file: Option<String>,
}

impl Stored for BatchRecord {
    const KIND: &'static str = "batch";
}

impl<S: Store> Memory<S> {
    pub async fn batches(&self) -> Result<Vec<BatchRecord>, StoreError> {
        transaction::list(&self.store).await
    }

    pub async fn save_batch(&self, batch: &BatchRecord) -> Result<(), StoreError> {
        transaction::update(&self.store, async |transaction| {
            if transaction.get(&batch.id).await?.as_ref() != Some(batch) {
                transaction.put(&batch.id, batch, None);
            }
            Ok(())
        })
        .await
    }
}
