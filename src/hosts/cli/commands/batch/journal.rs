//! The journal files that batches once kept beside their rows. They are read into the store, and never changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::row_result::RowResult;
use super::rows::Row;
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;
use surefoot::run::Outcome;
use surefoot::services::memory::{Entry, digest};

const VERSION: u32 = 1;
const FIRST_WORDS: &[u8] = b"{\"batch\":";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Batch { version: u32, url: String },
    Listed(BTreeMap<String, usize>),
    Started { key: String, row: usize, run: String },
    Ended(RowResult),
    Released { run: String },
}

#[derive(Default)]
pub struct Journal {
    /// Of its content.
    pub digest: String,
    url: String,
    /// How many rows with each key the file has had.
    pub listed: BTreeMap<String, usize>,
    /// The runs that may have sent something, each with its row's key and number.
    pub runs: Vec<(String, usize, Entry)>,
}

/// Where to look for a batch's journals.
pub struct Whereabouts<'a> {
    pub given: Option<&'a Path>,
    pub task: &'a Path,
    pub rows: &'a Path,
    pub url: &'a str,
}

impl Journal {
    /// What a journal knows the row by.
    pub fn key_of(row: &Row) -> String {
        digest(&json!(row.as_written()))
    }

    /// The journals of these rows, whatever their file was called then, except those that have been `taken` over.
    pub fn find(place: &Whereabouts, rows: &[Row], taken: &BTreeSet<&String>) -> Result<Vec<Self>> {
        let ending = format!(".{}.journal", place.task.file_stem().unwrap_or_default().display());
        let usual = PathBuf::from(format!("{}{ending}", place.rows.display()));
        if let Some(path) = place.given.or(usual.exists().then_some(&usual)) {
            let name = || format!("the journal {}", path.display());
            ensure!(path.exists(), "{} does not exist; to start a separate batch, use --name", name());
            let journal = Self::read(path).with_context(name)?;
            let is_new = !taken.contains(&journal.digest) && !journal.runs.is_empty();
            let is_elsewhere = is_new && journal.url != place.url;
            ensure!(!is_elsewhere, "{}: its rows ran at another url; to start a separate batch, use --name", name());
            return Ok(Vec::from_iter(is_new.then_some(journal)));
        }
        let folder = std::path::absolute(place.rows)?.with_file_name("");
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let (mut found, mut keys) = (Vec::new(), None);
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == "journal") && path.is_file()) {
            let Ok(journal) = Self::read(&path) else { continue };
            let keys: &BTreeSet<_> = keys.get_or_insert_with(|| rows.iter().map(Self::key_of).collect());
            let has_row = journal.runs.iter().any(|(key, ..)| keys.contains(key));
            if has_row && journal.url == place.url && !taken.contains(&journal.digest) {
                ensure!(
                    path.to_string_lossy().ends_with(&ending),
                    "some of these rows have run at this url, says {}; if that was this task, give it with --journal, \
                     and if not, start a separate batch with --name",
                    path.display()
                );
                found.push(journal);
            }
        }
        Ok(found)
    }

    fn read(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock_shared() {
            bail!("another batch is using it");
        }
        let mut bytes = Vec::new();
        (&file).take(FIRST_WORDS.len() as u64).read_to_end(&mut bytes)?;
        ensure!(FIRST_WORDS.starts_with(&bytes), "not a batch's journal");
        file.read_to_end(&mut bytes)?;
        Self::parse(&String::from_utf8_lossy(&bytes))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut journal = Self { digest: digest(&text.into()), ..Self::default() };
        let mut runs = IndexMap::new();
        // Nothing was done on the strength of a line that was not written whole.
        for (line, number) in text.split_inclusive('\n').filter(|line| line.ends_with('\n')).zip(1..) {
            match serde_json::from_str(line).ok().with_context(|| format!("line {number} is damaged"))? {
                Line::Batch { version, .. } if version > VERSION => bail!("a later version of Surefoot wrote it"),
                Line::Batch { url, .. } => journal.url = url,
                Line::Listed(keys) => journal.listed.extend(keys),
                Line::Started { key, row, run } => drop(runs.insert(run.clone(), (key, row, Entry::open(run)))),
                Line::Ended(RowResult { ending, run }) => {
                    let started = run.and_then(|run| runs.get_mut(&run));
                    started.context("it ends a run that it never started")?.2.ending = Some(ending);
                }
                Line::Released { run } => drop(runs.shift_remove(&run)),
            }
        }
        for (key, row, mut entry) in runs.into_values() {
            let ending = entry.ending.insert(RowResult::of(&entry).ending);
            if ending.outcome == Outcome::InDoubt {
                ending.at_risk.get_or_insert("last action".into());
            }
            journal.runs.extend((ending.outcome != Outcome::NotSent).then_some((key, row, entry)));
        }
        Ok(journal)
    }
}

#[test]
fn a_file_that_is_no_whole_journal_is_refused() {
    let stored = include_str!("../../../../../tests/stores/formats/batch.journal");
    for (text, cause) in [
        (stored.replace("\"version\":1", "\"version\":2"), "a later version of Surefoot wrote it"),
        (stored.replacen("started", "sta", 1), "line 3 is damaged"),
    ] {
        assert_eq!(Journal::parse(&text).err().unwrap().to_string(), cause);
    }
}
