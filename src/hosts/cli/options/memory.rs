//! `--memory`: the store and the folder that hold everything that outlives a run.

use std::fs;
use std::io::{ErrorKind, Write};
use std::ops::Deref;
use std::path::{self, Path, PathBuf};

use crate::running::job::Caption;
use crate::running::live;
use crate::running::run_folder::{self, RunFolder};
use anyhow::{Context, Result, bail};
use clap::Args;
use surefoot::services::clock::unix_ms;
use surefoot::services::memory::{self, ApprovalKey, RunRecord};
use surefoot::services::store::{NativeStore, RedisStore, SqliteStore};
use tempfile::NamedTempFile;

/// Stands for `--memory`, and keeps a Redis password off the command line.
pub const VARIABLE: &str = "SUREFOOT_MEMORY";
const DATABASE: &str = "memory.db";
const KEY: &str = "approval.key";
const RUNS: &str = "runs";

#[derive(Args, Debug)]
pub struct MemoryOptions {
    /// Where macros and runs are kept: a folder, or Redis [default: "surefoot" in your data folder]
    #[arg(long, global = true, value_name = "DIR|redis://…", env = VARIABLE, hide_env_values = true)]
    memory: Option<PathBuf>,
}

/// The library's memory, which it dereferences to, and the runs' folders.
pub struct Memory {
    stored: memory::Memory<NativeStore>,
    runs: PathBuf,
    /// The folder, or the Redis address without its password.
    name: String,
}

impl MemoryOptions {
    pub fn open(self) -> Result<Memory> {
        let place = self.memory.map_or_else(data_folder, Ok)?;
        let text = place.to_string_lossy();
        match text.split_once(':') {
            Some(("redis" | "rediss", _)) => Memory::in_redis(&text),
            // The address is not repeated, since it may hold a password.
            _ if text.contains("://") => bail!("--memory takes a folder, or a redis:// or rediss:// address"),
            _ => Memory::in_folder(&place),
        }
    }
}

impl Memory {
    pub fn in_folder(root: &Path) -> Result<Self> {
        let runs =
            writable(&root.join(RUNS)).with_context(|| format!("--memory {}: cannot write there", root.display()))?;
        let store = SqliteStore::open(&path::absolute(root.join(DATABASE))?)?;
        Self::new(NativeStore::Sqlite(store.into()), root, runs)
    }

    fn in_redis(url: &str) -> Result<Self> {
        let store = RedisStore::open(url)?;
        let data = data_folder()?;
        // A folder for each database, since only its own store knows which runs are pinned.
        let name = store.address().replace(|char: char| !char.is_ascii_alphanumeric() && char != '.', "-");
        let runs = data.join("redis").join(name).join(RUNS);
        let runs = writable(&runs).with_context(|| format!("cannot write in {}", runs.display()))?;
        Self::new(NativeStore::Redis(store.into()), &data, runs)
    }

    fn new(store: NativeStore, key_folder: &Path, runs: PathBuf) -> Result<Self> {
        let name = match &store {
            NativeStore::Sqlite(_) => path::absolute(key_folder)?.display().to_string(),
            NativeStore::Redis(store) => format!("Redis at {}", store.address()),
        };
        let key = approval_key(key_folder).with_context(|| key_folder.join(KEY).display().to_string())?;
        Ok(Self { stored: memory::Memory::new(store, key, unix_ms), runs, name })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A store that other machines can share.
    pub fn redis(&self) -> Option<&RedisStore> {
        if let NativeStore::Redis(store) = self.store() { Some(store) } else { None }
    }

    pub fn runs_folder(&self) -> &Path {
        &self.runs
    }

    pub fn new_run(&self) -> Result<RunFolder> {
        RunFolder::create(&self.runs).with_context(|| format!("cannot make a folder in {}", self.runs.display()))
    }

    pub async fn tidy(&self) -> Result<()> {
        self.recover_runs().await?;
        self.clear_expired().await
    }

    /// Records, from their folders, the runs whose command was killed or could not reach the store.
    pub async fn recover_runs(&self) -> Result<()> {
        for entry in fs::read_dir(&self.runs)? {
            let entry = entry?;
            let (folder, id) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let Some((Caption { goal, params, url, job, batch }, start)) =
                live::unrecorded(&folder).zip(run_folder::started_at(&id))
            else {
                continue;
            };
            if let (None, Some(report)) = (self.run(&id).await?, run_folder::last_result(&folder)) {
                if let Some(key) = job {
                    self.settle_run(&key, &folder.display().to_string(), &(&report).into(), false).await?;
                }
                self.record_run(RunRecord { params, batch, ..RunRecord::new(id, goal, url, start, report) }).await?;
            }
            live::mark_recorded(&folder);
        }
        Ok(())
    }

    /// A folder goes by the time in its name, so one whose run was killed before it had a record expires too.
    pub async fn clear_expired(&self) -> Result<()> {
        let (now, retention) = (unix_ms(), self.retention().await?);
        self.prune(now).await?;
        for entry in fs::read_dir(&self.runs)? {
            let entry = entry?;
            let id = entry.file_name().to_string_lossy().into_owned();
            let expired = run_folder::expired_files(&entry.path(), retention, now);
            if !expired.is_empty() && !self.run(&id).await?.is_some_and(|run| run.pinned || run.kept_until > Some(now))
            {
                run_folder::remove(&entry.path(), &expired)
                    .with_context(|| format!("cannot clear away the run {id}"))?;
            }
        }
        Ok(())
    }
}

impl Deref for Memory {
    type Target = memory::Memory<NativeStore>;

    fn deref(&self) -> &Self::Target {
        &self.stored
    }
}

pub fn data_folder() -> Result<PathBuf> {
    Ok(dirs::data_dir().context("you have no data folder; set HOME, or name a folder with --memory")?.join("surefoot"))
}

fn writable(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)?;
    Ok(path::absolute(folder)?)
}

/// Of several first runs one makes the key, whole and readable only by the user, and all read that one.
fn approval_key(folder: &Path) -> Result<ApprovalKey> {
    let path = folder.join(KEY);
    if !path.exists() {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&ApprovalKey::random()?.0)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(&path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => return Err(failure.error.into()),
            _ => {}
        }
    }
    let bytes = fs::read(path)?.try_into().ok();
    bytes.map(ApprovalKey).context("damaged; delete it, and your macros' risky steps will need approval again")
}
