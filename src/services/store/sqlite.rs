//! The store in one SQLite file. It keeps the rollback journal: unlike a write-ahead log, that needs no switch of mode
//! for first opens to race over, and no shared memory.

use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};

use super::{Change, Document, Place, STORE_VERSION, Store, StoreError};

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const SCHEMA: &str = "\
CREATE TABLE documents (kind TEXT NOT NULL, key TEXT NOT NULL, json TEXT NOT NULL, expires_at INTEGER, \
PRIMARY KEY (kind, key)) STRICT;
CREATE INDEX expiry ON documents (expires_at);";

pub struct SqliteStore {
    connection: Connection,
    name: String,
}

impl SqliteStore {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let name = path.display().to_string();
        // SQLite would let everyone read it. Any failure but "it exists" comes up again below.
        let _ = File::options().write(true).create_new(true).mode(0o600).open(path);
        let connection = Connection::open(path).map_err(|error| StoreError::failed(&name, error))?;
        let store = Self { connection, name };
        match store.with(prepare)? {
            STORE_VERSION => Ok(store),
            0 => Err(StoreError::failed(&store.name, "this database is another program's")),
            _ => Err(StoreError::Newer { what: store.name }),
        }
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        work(&self.connection).map_err(|error| StoreError::failed(&self.name, error))
    }
}

/// Lays out an empty database, and gives the layout's version.
fn prepare(connection: &Connection) -> rusqlite::Result<u32> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // What is forgotten or has expired must not linger in the file's free pages.
    connection.pragma_update(None, "secure_delete", true)?;
    let version = || connection.pragma_query_value(None, "user_version", |row| row.get(0));
    if version()? == 0 {
        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        if !transaction.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "user_version", STORE_VERSION)?;
            transaction.commit()?;
        }
    }
    version()
}

fn select(connection: &Connection, Place { kind, key }: &Place) -> rusqlite::Result<Option<String>> {
    connection
        .query_row("SELECT json FROM documents WHERE kind = ? AND key = ?", (kind, key), |row| row.get(0))
        .optional()
}

fn integer(time: u64) -> i64 {
    time.try_into().unwrap_or(i64::MAX)
}

impl Store for SqliteStore {
    async fn get(&self, place: &Place) -> Result<Option<String>, StoreError> {
        self.with(|connection| select(connection, place))
    }

    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError> {
        self.with(|connection| {
            let mut query = connection.prepare("SELECT key, json FROM documents WHERE kind = ?")?;
            query.query_map([kind], |row| row.try_into())?.collect()
        })
    }

    async fn commit(&self, change: &Change) -> Result<bool, StoreError> {
        self.with(|connection| {
            let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            for (place, json) in &change.reads {
                if select(&transaction, place)? != *json {
                    return Ok(false);
                }
            }
            for (Place { kind, key }, document) in &change.writes {
                match document {
                    Some(Document { json, expires_at }) => transaction.execute(
                        "REPLACE INTO documents VALUES (?, ?, ?, ?)",
                        (kind, key, json, expires_at.map(integer)),
                    ),
                    None => transaction.execute("DELETE FROM documents WHERE kind = ? AND key = ?", (kind, key)),
                }?;
            }
            transaction.commit().map(|()| true)
        })
    }

    async fn remove_expired(&self, now: u64) -> Result<(), StoreError> {
        self.with(|connection| {
            connection.execute("DELETE FROM documents WHERE expires_at <= ?", [integer(now)]).map(drop)
        })
    }
}
