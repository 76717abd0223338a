//! Documents by kind and key, in IndexedDB, SQLite or Redis. `docs/stores.md` gives the layout of each.

#[cfg(target_arch = "wasm32")]
mod indexed_db;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
mod queue;
#[cfg(not(target_arch = "wasm32"))]
mod redis;
#[cfg(not(target_arch = "wasm32"))]
mod sqlite;

#[cfg(target_arch = "wasm32")]
pub use self::indexed_db::IndexedDbStore;
#[cfg(not(target_arch = "wasm32"))]
pub use self::queue::{Queue, Ticket, Turn};
#[cfg(not(target_arch = "wasm32"))]
pub use self::{native::NativeStore, redis::RedisStore, sqlite::SqliteStore};

/// Of the layout. Each document also has a `version` of its own.
pub const STORE_VERSION: u32 = 1;

#[allow(async_fn_in_trait, reason = "both hosts have one thread, so no future needs to be Send")]
pub trait Store {
    async fn get(&self, place: &Place) -> Result<Option<String>, StoreError>;

    /// Each key of the kind with its document's JSON, in no promised order.
    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError>;

    /// Makes all of the writes, unless a document no longer is as it was read: then makes none and answers `false`.
    async fn commit(&self, change: &Change) -> Result<bool, StoreError>;

    /// Deletes the documents that expire at `now` or before. Until then they can be read.
    async fn remove_expired(&self, now: u64) -> Result<(), StoreError>;

    /// Waits until what has been committed is on disk, in a store that answers before it is.
    async fn flush(&self) {}
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// A word in lower case.
    pub kind: &'static str,
    pub key: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub json: String,
    /// Milliseconds since 1970.
    pub expires_at: Option<u64>,
}

/// `None` stands for no document: one that was absent, or one to delete.
#[derive(Debug, Default)]
pub struct Change {
    pub reads: Vec<(Place, Option<String>)>,
    pub writes: Vec<(Place, Option<Document>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("{what} was written by a newer Surefoot and is left as it is: update Surefoot")]
    Newer { what: String },
    #[error("the stored {kind} {key} is damaged: {cause}")]
    Damaged { kind: &'static str, key: String, cause: String },
    #[error("others keep changing the same stored data: try again")]
    Contended,
    #[error("{store}: {cause}")]
    Failed { store: String, cause: String },
}

impl StoreError {
    fn failed(store: &str, cause: impl ToString) -> Self {
        Self::Failed { store: store.into(), cause: cause.to_string() }
    }
}
