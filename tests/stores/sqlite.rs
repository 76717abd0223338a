//! What only SQLite has: its file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use rusqlite::Connection;
use surefoot::services::store::{SqliteStore, StoreError};
use tempfile::TempDir;

use crate::suite::{Backend, purchase};
use crate::user::{User, eventually};

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("memory.db")
    }

    fn execute(&self, sql: &str) {
        Connection::open(self.file()).unwrap().execute_batch(sql).unwrap();
    }

    fn refusal(&self) -> StoreError {
        let before = fs::read(self.file()).unwrap();
        let error = SqliteStore::open(&self.file()).err().unwrap();
        assert_eq!(fs::read(self.file()).unwrap(), before);
        error
    }
}

impl Backend for Folder {
    type Store = SqliteStore;

    async fn open(&self) -> SqliteStore {
        SqliteStore::open(&self.file()).unwrap()
    }
}

#[tokio::test]
async fn eight_threads_lose_no_count() {
    crate::eight_threads_lose_no_count(&Folder::new()).await;
}

#[tokio::test]
async fn the_layout_keeps_its_format() {
    let folder = Folder::new();
    folder.put("note", "a", "{}", Some(7)).await;
    let query = "SELECT user_version, kind, key, json, expires_at FROM documents, pragma_user_version";
    let row: (u32, String, String, String, i64) =
        Connection::open(folder.file()).unwrap().query_row(query, [], |row| row.try_into()).unwrap();
    assert_eq!(row, (1, "note".into(), "a".into(), "{}".into(), 7));
}

#[tokio::test]
async fn a_newer_store_is_refused_untouched() {
    let folder = Folder::new();
    folder.put("note", "a", "{}", None).await;
    folder.execute("PRAGMA user_version = 2");
    assert!(matches!(folder.refusal(), StoreError::Newer { .. }));
}

#[test]
fn another_file_of_that_name_is_refused_untouched() {
    let folder = Folder::new();
    folder.execute("CREATE TABLE notes (text)");
    assert!(folder.refusal().to_string().ends_with("memory.db: this database is another program's"));
    fs::write(folder.file(), "Remember the milk").unwrap();
    assert!(folder.refusal().to_string().ends_with("memory.db: file is not a database"));
}

#[tokio::test]
async fn what_is_forgotten_leaves_the_file() {
    let folder = Folder::new();
    let memory = folder.memory().await;
    let holds_it = || String::from_utf8_lossy(&fs::read(folder.file()).unwrap()).contains("Add to cart");
    memory.learn(purchase()).await.unwrap();
    assert!(holds_it());
    memory.forget(&purchase().id()).await.unwrap();
    assert!(!holds_it());
}

#[test]
fn eight_first_commands_share_one_private_memory() {
    let user = User::with_memory("memory");
    let commands: Vec<_> = (0..8).map(|_| user.start("macros list")).collect();
    for command in commands {
        let output = command.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(fs::read_dir(user.path("memory")).unwrap().count(), 3);
    for file in ["memory/memory.db", "memory/approval.key"] {
        assert_eq!(user.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_kill_in_mid_write_loses_nothing_committed() {
    // The import may finish before the signal comes. A journal that is left shows that it did not.
    let was_cut_short = |_| {
        let user = User::with_memory("memory");
        user.imports("Kept");
        let kept = user.ids("macros");
        let mut import = user.starts_a_large_import();
        eventually(|| user.path("memory/memory.db").metadata().unwrap().len() > 100_000);
        import.kill().unwrap();
        import.wait().unwrap();
        let has_journal = user.path("memory/memory.db-journal").exists();
        let after = user.ids("macros");
        assert!(after.contains(&kept[0]));
        assert_eq!(after.len(), if has_journal { 1 } else { 201 });
        has_journal
    };
    assert!((0..20).any(was_cut_short));
}
