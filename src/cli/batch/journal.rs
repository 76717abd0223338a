//! Which rows have run. A line is on disk before its row's browser starts, and another when the run has ended.
//! A row is known by its values, so the CSV file may be sorted or saved in another way in between.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::outcome::{Outcome, RowResult};
use super::rows::Row;

const VERSION: u32 = 1;
const FIRST_WORDS: &[u8] = b"{\"batch\":";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Batch {
        version: u32,
        url: String,
    },
    /// How many rows with each key the file has had.
    Listed(BTreeMap<String, usize>),
    Started {
        key: String,
        row: usize,
        run: String,
    },
    Ended(RowResult),
    /// The user has checked this run, and its row may run again.
    Released {
        run: String,
    },
}

/// It is locked for as long as it is open.
pub struct Journal {
    file: File,
    /// That of the task whose rows these are.
    url: Option<String>,
    listed: BTreeMap<String, usize>,
    /// By the run's folder, oldest first.
    attempts: IndexMap<String, Attempt>,
}

struct Attempt {
    key: String,
    row: usize,
    result: Option<RowResult>,
}

impl Journal {
    pub fn open(path: &Path) -> Result<Self> {
        let opened = File::options().read(true).append(true).create(true).mode(0o600).open(path);
        let mut file = opened.context("cannot write it; name another with --journal")?;
        ensure!(file.metadata()?.is_file(), "not a file");
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another batch is using it"),
            locked => locked?,
        }
        let mut bytes = Vec::new();
        (&file).take(FIRST_WORDS.len() as u64).read_to_end(&mut bytes)?;
        ensure!(FIRST_WORDS.starts_with(&bytes), "not a batch's journal");
        file.read_to_end(&mut bytes)?;

        let mut journal = Self { file, url: None, listed: BTreeMap::new(), attempts: IndexMap::new() };
        let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
        for (index, line) in bytes[..whole].split_inclusive(|byte| *byte == b'\n').enumerate() {
            let line = serde_json::from_slice(line).ok().with_context(|| format!("line {} is damaged", index + 1))?;
            journal.take(line)?;
        }
        // Nothing was done on the strength of a line that was not written whole.
        journal.file.set_len(whole as u64)?;
        File::open(path::absolute(path)?.parent().unwrap_or(path))?.sync_all()?;
        Ok(journal)
    }

    /// One that knows which rows have run, and forgets whatever it is told.
    pub fn open_copy(path: &Path) -> Result<Self> {
        let mut copy = NamedTempFile::new()?;
        if path.try_exists()? {
            io::copy(&mut File::open(path)?, &mut copy)?;
        }
        Self::open(copy.path())
    }

    fn take(&mut self, line: Line) -> Result<()> {
        match line {
            Line::Batch { version, .. } if version > VERSION => bail!("a later version of Surefoot wrote it"),
            Line::Batch { url, .. } => self.url = Some(url),
            Line::Released { run } => drop(self.attempts.shift_remove(&run)),
            Line::Listed(keys) => self.listed.extend(keys),
            Line::Started { key, row, run } => drop(self.attempts.insert(run, Attempt { key, row, result: None })),
            Line::Ended(result) => {
                let attempt = result.run.as_ref().and_then(|run| self.attempts.get_mut(run));
                attempt.context("it ends a run that it never started")?.result = Some(result);
            }
        }
        Ok(())
    }

    /// For each row, the result that keeps it from running again.
    pub fn resume(&mut self, url: &str, rows: &[Row], accepts_new_rows: bool) -> Result<Vec<Option<RowResult>>> {
        let mut spent = self.spent()?;
        if let Some(earlier) = self.url.as_ref().filter(|earlier| *earlier != url && !spent.is_empty()) {
            bail!("its rows ran at {earlier}, which is not this task's url; name another with --journal");
        }
        let keys: Vec<_> = rows.iter().map(key_of).collect();
        let mut counts = BTreeMap::<String, usize>::new();
        keys.iter().for_each(|key| *counts.entry(key.clone()).or_default() += 1);
        let gone =
            spent.iter().filter_map(|(key, runs)| Some(runs.get(counts.get(key).copied().unwrap_or(0))?.0)).min();
        let mut new = counts;
        new.retain(|key, count| self.listed.get(key).is_none_or(|listed| listed < count));
        // A spreadsheet that drops a leading zero, or rewrites a date, makes an old row look new.
        if let (Some(gone), Some(index), false) =
            (gone, keys.iter().position(|key| new.contains_key(key)), accepts_new_rows)
        {
            bail!(
                "what ran as row {gone} is no longer in the file, and row {} is new, so it may be the same row with \
                 other spelling; undo the change, or if no new row has run before, add --accept-new-rows",
                rows[index].number
            );
        }
        if self.url.as_deref() != Some(url) {
            self.append(&Line::Batch { version: VERSION, url: url.into() })?;
        }
        if !new.is_empty() {
            self.append(&Line::Listed(new))?;
        }
        // Of identical rows, as many are done as have run.
        Ok(keys.iter().map(|key| Some(spent.get_mut(key)?.pop_front()?.1)).collect())
    }

    /// The runs that may have sent something, with their rows' numbers, by key. Those that were killed are settled now.
    fn spent(&mut self) -> Result<BTreeMap<String, VecDeque<(usize, RowResult)>>> {
        let mut spent = BTreeMap::<_, VecDeque<_>>::new();
        for (run, Attempt { key, row, result }) in std::mem::take(&mut self.attempts) {
            let result = match result {
                Some(result) => result,
                None => {
                    let result = RowResult::of_killed(Path::new(&run));
                    self.ended(&result).map(|()| result)?
                }
            };
            if result.outcome != Outcome::NotSent {
                spent.entry(key).or_default().push_back((row, result));
            }
        }
        Ok(spent)
    }

    pub fn started(&self, row: &Row, folder: &Path) -> Result<()> {
        self.append(&Line::Started { key: key_of(row), row: row.number, run: folder.display().to_string() })
    }

    pub fn ended(&self, result: &RowResult) -> Result<()> {
        self.append(&Line::Ended(result.clone()))
    }

    pub fn release(&self, result: &RowResult) -> Result<()> {
        self.append(&Line::Released { run: result.run.clone().unwrap_or_default() })
    }

    fn append(&self, line: &Line) -> Result<()> {
        let (line, length) = (serde_json::to_string(line)? + "\n", self.file.metadata()?.len());
        let written = (&self.file).write_all(line.as_bytes()).and_then(|()| self.file.sync_all());
        // A full disk must not leave half a line for the next one to join.
        written.inspect_err(|_| drop(self.file.set_len(length))).context("cannot write the journal")
    }
}

fn key_of(row: &Row) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(serde_json::json!(row.params).to_string())[..18])
}

#[cfg(test)]
mod tests {
    use std::fs;

    use surefoot::agent::Status;

    use super::*;

    const URL: &str = "https://shop.test/";
    /// Ada is complete, Bo was killed and has left no folder, Cy was released, and the last line is torn.
    const STORED: &str = include_str!("../../../tests/stores/formats/batch.journal");

    fn rows(names: &str) -> Vec<Row> {
        let row =
            |(index, name): (usize, &str)| Row { number: index + 1, params: [("name".into(), name.into())].into() };
        names.split(' ').enumerate().map(row).collect()
    }

    fn resume(path: &Path, names: &str, accepts_new_rows: bool) -> Result<Vec<Option<Outcome>>> {
        let results = Journal::open(path)?.resume(URL, &rows(names), accepts_new_rows)?;
        Ok(results.into_iter().map(|result| Some(result?.outcome)).collect())
    }

    fn holding(text: &str) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        file
    }

    #[test]
    fn rows_are_known_by_their_values_and_counted() {
        let file = holding(STORED);
        let (done, doubt) = (Some(Outcome::Complete), Some(Outcome::InDoubt));
        assert_eq!(resume(file.path(), "Ada Bo Cy Di", false).unwrap(), [done, doubt, None, None]);
        assert_eq!(resume(file.path(), "Ed Bo Ada Ada Bo", false).unwrap(), [None, doubt, done, None, None]);
        assert_eq!(resume(file.path(), "Di Ed", false).unwrap(), [None, None]);
    }

    #[test]
    fn a_row_that_may_be_an_old_one_respelt_needs_consent() {
        let file = holding(STORED);
        let refusal = resume(file.path(), "Bo ADA", false).unwrap_err().to_string();
        assert!(refusal.starts_with("what ran as row 1 is no longer in the file, and row 2 is new"), "{refusal}");
        assert_eq!(resume(file.path(), "Bo ADA", true).unwrap(), [Some(Outcome::InDoubt), None]);
    }

    #[test]
    fn a_row_that_sent_nothing_runs_again() {
        let (file, row) = (holding(""), &rows("Ada")[0]);
        let mut journal = Journal::open(file.path()).unwrap();
        journal.resume(URL, &rows("Ada"), false).unwrap();
        journal.started(row, Path::new("/run")).unwrap();
        let result = RowResult::never_started(Status::Error, "no browser".into());
        journal.ended(&RowResult { run: Some("/run".into()), ..result }).unwrap();

        assert_eq!(resume(file.path(), "Ada", false).unwrap_err().to_string(), "another batch is using it");
        drop(journal);
        assert_eq!(resume(file.path(), "Ada", false).unwrap(), [None]);
    }

    #[test]
    fn a_file_that_is_not_this_batch_s_is_refused_and_kept() {
        let whole = &STORED[..STORED.rfind("{\"released\"").unwrap()];
        for (text, cause) in [
            ("name".into(), "not a batch's journal"),
            (whole.replace("\"version\":1", "\"version\":2"), "a later version"),
            (whole.replacen("started", "sta", 1), "line 3 is damaged"),
            (whole.replace(URL, "https://staging.test/"), "its rows ran at https://staging.test/"),
        ] {
            let file = holding(&text);
            let refusal = resume(file.path(), "Ada", false).unwrap_err().to_string();
            assert!(refusal.starts_with(cause), "{refusal}");
            assert!(fs::read_to_string(&file).unwrap().starts_with(&text));
        }
    }
}
