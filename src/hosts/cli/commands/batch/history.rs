//! Which of a batch's rows have run. A batch is known by what its task does and a row by its values, so either file may
//! be renamed, sorted or saved in another way between two starts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};

use super::journal::{Journal, Whereabouts};
use super::row_result::RowResult;
use super::rows::Row;
use super::template::Template;
use crate::options::memory::Memory;
use crate::terminal::count;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;
use surefoot::learn::BatchRow;
use surefoot::run::Outcome;
use surefoot::services::memory::{BatchRecord, Entry, ListedRow, digest, job_key};
use surefoot::state::Spent;

#[derive(Args, Default)]
pub struct Choices {
    /// Start or go on with a separate batch, such as today's run of the same rows
    #[arg(long)]
    name: Option<String>,
    /// Run these rows again, though they may have sent something
    #[arg(long, value_name = "ROW,…", value_delimiter = ',')]
    pub again: Vec<usize>,
    /// Run new rows even though rows that have run are gone from the file
    #[arg(long)]
    accept_new_rows: bool,
    /// The task has changed and still does the same job: the rows that have run stay done
    #[arg(long)]
    accept_changed_task: bool,
    /// Take over this journal file, if it is not beside the CSV file
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
}

/// What a batch is started with.
pub struct Start<'a> {
    pub template: &'a Template,
    pub rows: &'a [Row],
    pub task_file: &'a Path,
    pub rows_file: &'a Path,
    pub choices: &'a Choices,
    pub is_dry_run: bool,
}

/// What earlier starts made of a row.
#[derive(Default)]
pub struct Past {
    /// It keeps the row from running again.
    pub result: Option<RowResult>,
    /// That of a run which sent nothing.
    pub tried: Option<RowResult>,
}

pub struct History<'a> {
    memory: &'a Memory,
    batch: BatchRecord,
    /// Each row's key in the batch, in the file's order.
    keys: Vec<String>,
    /// What journal files add, by job, until the store has it.
    imported: BTreeMap<String, Vec<Entry>>,
    /// Which of the identical rows each is, from 0.
    copies: Vec<usize>,
    _lock: Option<File>,
}

fn path_digest(path: &Path) -> Result<String> {
    Ok(digest(&json!(path::absolute(path)?.to_string_lossy())))
}

impl<'a> History<'a> {
    /// Writes nothing if it refuses.
    pub async fn open(memory: &'a Memory, start: &Start<'_>) -> Result<Self> {
        let Start { template, rows, choices, .. } = start;
        let (pattern, url) = (template.task(&rows[0])?.pattern(), digest(&template.url().into()));
        let id = digest(&json!([choices.name, url, pattern]));
        let lock = (!start.is_dry_run && memory.redis().is_none()).then(|| lock(memory, &id)).transpose()?;
        let mut others = memory.batches().await?;
        others.retain(|other| other.name == choices.name);
        let known = others.extract_if(.., |other| other.id == id).next();
        let batch = known.unwrap_or(BatchRecord { id, name: choices.name.clone(), url, ..BatchRecord::default() });
        let keys: Vec<_> = rows.iter().map(|row| digest(&json!(template.values(row)))).collect();
        let mut counts = BTreeMap::new();
        let copies = keys.iter().map(|key| *counts.entry(key).and_modify(|count| *count += 1).or_insert(0)).collect();
        let mut history = Self {
            memory,
            batch: BatchRecord { task_file: path_digest(start.task_file)?, ..batch },
            keys,
            copies,
            imported: BTreeMap::new(),
            _lock: lock,
        };
        let file = path_digest(start.rows_file)?;
        history.import_journals(start, &file, &others)?;
        let superseded = history.follow_changed_task(start, &file, others).await?;
        history.list_rows(start, &file).await?;
        if !start.is_dry_run {
            history.save(superseded).await?;
        }
        Ok(history)
    }

    /// What every machine calls the row, whatever the order of its file.
    pub fn name_of(&self, row: &Row) -> String {
        format!("{} {}", self.keys[row.number - 1], self.copies[row.number - 1])
    }

    /// Equal for starts of this batch with the same rows.
    pub fn queue_name(&self) -> String {
        digest(&json!([self.batch.id, BTreeSet::from_iter(self.keys.iter().zip(&self.copies))]))
    }

    pub fn place_of(&self, row: &Row, rows_file: &Path) -> BatchRow {
        let file = rows_file.file_name().unwrap_or_default().to_string_lossy();
        let name = self.batch.name.as_ref().map_or(file.to_string(), |name| format!("{file}, {name}"));
        BatchRow { id: digest(&json!([self.batch.id, name])), name, row: row.number }
    }

    /// Of identical rows, as many are done as have run. The runs that are `accounted` for belong to other rows.
    pub async fn pasts(&self, rows: &[&Row], accounted: &BTreeSet<String>) -> Result<Vec<Past>> {
        let (mut pasts, mut unused) = (Vec::new(), BTreeMap::new());
        for key in rows.iter().map(|row| &self.keys[row.number - 1]) {
            if !unused.contains_key(key) {
                let results = self.results(&self.batch.rows[key]).await?.into_iter();
                let results = results.filter(|result| result.run.as_ref().is_none_or(|run| !accounted.contains(run)));
                let (mut tried, spent): (Vec<_>, Vec<_>) = results.partition(is_unsent);
                unused.insert(key, (spent.into_iter(), tried.pop()));
            }
            let (spent, tried) = unused.get_mut(key).expect("it has just been entered");
            pasts.push(Past { result: spent.next(), tried: tried.clone() });
        }
        Ok(pasts)
    }

    /// Enters a run of the row, in place of the run `replaced` and of any that has pressed nothing for it. Gives its
    /// job's key and the items to pass over, unless others have run the row since this start.
    pub async fn claim(&self, row: &Row, run: &str, replaced: Option<&str>) -> Result<Option<(String, Vec<Spent>)>> {
        let (listed, copy) = (&self.batch.rows[&self.keys[row.number - 1]], self.copies[row.number - 1]);
        let claim = |entries: &mut Vec<Entry>| {
            let is_spare = |it: &Entry| it.held.map_or_else(|| is_unsent(&RowResult::of(it)), |held| held == copy);
            let is_asked_for = entries.iter().any(|entry| Some(&*entry.run) == replaced);
            let gives_way = |it: &mut Entry| {
                (it.batch.as_ref() == Some(&listed.batch) && is_spare(it)) || Some(&*it.run) == replaced
            };
            let done: Vec<_> = entries.extract_if(.., gives_way).flat_map(|entry| items_done(&entry)).collect();
            let is_free =
                is_asked_for || entries.iter().filter(|entry| counts_for(entry, listed)).count() < listed.count;
            let entry = Entry { batch: Some(listed.batch.clone()), held: Some(copy), ..Entry::open(run.into()) };
            entries.extend(is_free.then(|| Entry { done_earlier: done.clone(), ..entry }));
            is_free.then(|| (listed.job.clone(), done))
        };
        Ok(self.memory.change_sent(&listed.job, claim).await?)
    }

    async fn results(&self, row: &ListedRow) -> Result<Vec<RowResult>> {
        let mut entries = self.memory.sent(&row.job).await?;
        add_missing(&mut entries, self.imported.get(&row.job).into_iter().flatten());
        Ok(entries.iter().filter(|entry| counts_for(entry, row)).map(RowResult::of).collect())
    }

    async fn has_run(&self, row: Option<&ListedRow>) -> Result<bool> {
        let Some(row) = row else { return Ok(false) };
        Ok(!self.results(row).await?.iter().all(is_unsent))
    }

    fn import_journals(&mut self, start: &Start, file: &str, others: &[BatchRecord]) -> Result<()> {
        let given = start.choices.journal.as_deref();
        if given.is_none() && start.choices.name.is_some() {
            return Ok(());
        }
        let place = Whereabouts { given, task: start.task_file, rows: start.rows_file, url: start.template.url() };
        let taken = others.iter().chain([&self.batch]).flat_map(|batch| &batch.journals).collect();
        for journal in Journal::find(&place, start.rows, &taken)? {
            let present: BTreeMap<_, _> = start.rows.iter().map(|row| (Journal::key_of(row), row)).collect();
            let numbers: BTreeMap<_, _> = journal.runs.iter().map(|(key, number, _)| (key, *number)).collect();
            let mut jobs = BTreeMap::new();
            for (old, count) in &journal.listed {
                let (key, job) = match present.get(old) {
                    Some(row) => (self.keys[row.number - 1].clone(), job_key(&start.template.task(row)?)),
                    None => (old.clone(), digest(&json!([self.batch.id, old]))),
                };
                let (batch, number) = (self.batch.id.clone(), numbers.get(old).copied().unwrap_or_default());
                let listed = ListedRow { job, batch, count: *count, number, likeness: None, file: Some(file.into()) };
                jobs.insert(old, self.batch.rows.entry(key).or_insert(listed).clone());
            }
            for (old, _, entry) in &journal.runs {
                let ListedRow { job, batch, .. } =
                    jobs.get(old).context("a journal has run a row that it never had")?;
                self.imported
                    .entry(job.clone())
                    .or_default()
                    .push(Entry { batch: Some(batch.clone()), ..entry.clone() });
            }
            self.batch.journals.insert(journal.digest);
        }
        Ok(())
    }

    /// Stops if the rows have run under what may be an earlier form of this task. Gives the batches that it replaces.
    async fn follow_changed_task(
        &mut self,
        start: &Start<'_>,
        file: &str,
        others: Vec<BatchRecord>,
    ) -> Result<Vec<BatchRecord>> {
        let (mut superseded, mut inherited) = (Vec::new(), BTreeMap::new());
        for other in others {
            let is_edited = other.task_file == self.batch.task_file;
            if !is_edited && other.url != self.batch.url {
                continue;
            }
            for key in self.keys.iter().filter(|key| other.rows.contains_key(*key)) {
                if self.has_run(other.rows.get(key)).await? && !self.has_run(self.batch.rows.get(key)).await? {
                    inherited.insert(key.clone(), other.rows[key].clone());
                }
            }
            // With another column, no row has the values that it had.
            for row in other.rows.values().filter(|row| is_edited && row.file.as_deref() == Some(file)) {
                if self.has_run(Some(row)).await? {
                    superseded.push(BatchRecord { task_file: String::new(), ..other.clone() });
                    break;
                }
            }
        }
        let is_changed = !inherited.is_empty() || (!superseded.is_empty() && self.batch.rows.is_empty());
        ensure!(
            !is_changed || start.choices.accept_changed_task,
            "the task has changed since rows of this file ran, so nothing was run. Change it back to go on. If it is \
             another job, add --name NAME to run every row as a separate batch. If it is the same job, add \
             --accept-changed-task to pass over the {} with values that have run",
            count(inherited.len(), "row")
        );
        self.batch.rows.extend(inherited);
        Ok(superseded)
    }

    /// Brings the list of rows up to date, unless a new row may be one that has run, in another spelling.
    async fn list_rows(&mut self, start: &Start<'_>, file: &str) -> Result<()> {
        let (mut counts, mut new) = (BTreeMap::<&String, usize>::new(), Vec::new());
        for (row, key) in start.rows.iter().zip(&self.keys) {
            let count = counts.entry(key).or_default();
            *count += 1;
            new.extend(self.batch.rows.get(key).is_none_or(|listed| listed.count < *count).then_some(row));
        }
        let likenesses: BTreeMap<_, _> = new.iter().map(|row| (likeness(start.template, row), row.number)).collect();
        // A file that shares a row with this one is an earlier form of it.
        let shared = counts.keys().filter_map(|key| self.batch.rows.get(*key)?.file.clone());
        let files: BTreeSet<_> = shared.chain([file.into()]).collect();
        let is_of_this_file = |listed: &ListedRow| listed.file.as_ref().is_some_and(|file| files.contains(file));

        let (mut suspects, mut gone, mut mendable) = (Vec::new(), Vec::new(), 0);
        for (key, listed) in self.batch.rows.iter().filter(|_| !new.is_empty() && !start.choices.accept_new_rows) {
            let (present, twin) = (counts.get(key).copied().unwrap_or(0), likenesses.get(&listed.likeness));
            if present >= listed.count || !(twin.is_some() || is_of_this_file(listed)) {
                continue;
            }
            let may_stand = |it: &RowResult| !is_unsent(it) && (it.outcome != Outcome::Failed || it.at_risk.is_some());
            match (self.results(listed).await?.into_iter().filter(may_stand).count() > present, twin) {
                (true, Some(twin)) => suspects.push((listed.number, *twin)),
                // A journal file does not say what its rows were like.
                (true, None) if listed.likeness.is_none() => suspects.push((listed.number, new[0].number)),
                (true, None) => gone.push((listed.number, new[0].number)),
                (false, _) => mendable += usize::from(is_of_this_file(listed)) * (listed.count - present),
            }
        }
        if let Some((gone, new)) = suspects.iter().chain(gone.iter().filter(|_| new.len() > mendable)).min() {
            bail!(
                "what ran as row {gone} is no longer in the file, and row {new} is new, so it may be the same row with \
                 other spelling; undo the change, or if no new row has run before, add --accept-new-rows"
            );
        }

        self.batch.rows.values_mut().filter(|listed| is_of_this_file(listed)).for_each(|listed| listed.file = None);
        for (row, key) in start.rows.iter().zip(&self.keys) {
            let (job, batch) = match self.batch.rows.remove(key) {
                Some(listed) => (listed.job, listed.batch),
                None => (job_key(&start.template.task(row)?), self.batch.id.clone()),
            };
            let (likeness, file) = (likeness(start.template, row), Some(file.into()));
            let listed = ListedRow { job, batch, count: counts[key], number: row.number, likeness, file };
            self.batch.rows.insert(key.clone(), listed);
        }
        Ok(())
    }

    /// The batch comes after its entries, since it says that its journals need not be read again.
    async fn save(&mut self, superseded: Vec<BatchRecord>) -> Result<()> {
        for (job, imported) in std::mem::take(&mut self.imported) {
            self.memory.change_sent(&job, |entries| add_missing(entries, &imported)).await?;
        }
        for batch in [&self.batch].into_iter().chain(&superseded) {
            self.memory.save_batch(batch).await?;
        }
        Ok(())
    }
}

/// The batch's own runs of the row do, and any single run of the same job that is in doubt.
fn counts_for(entry: &Entry, row: &ListedRow) -> bool {
    match &entry.batch {
        Some(batch) => *batch == row.batch,
        None => entry.doubt(crate::running::run_folder::inspect).is_some(),
    }
}

/// What a run in this one's place must pass over. A row that was complete begins afresh.
fn items_done(entry: &Entry) -> Vec<Spent> {
    let result = RowResult::of(entry);
    let items = entry.done_earlier.iter().chain(&result.spent).copied();
    items.filter(|item| item.is_done && result.outcome != Outcome::Complete).collect()
}

fn is_unsent(result: &RowResult) -> bool {
    result.outcome == Outcome::NotSent
}

fn add_missing<'a>(entries: &mut Vec<Entry>, more: impl IntoIterator<Item = &'a Entry>) {
    for entry in more {
        if entries.iter().all(|known| known.run != entry.run) {
            entries.push(entry.clone());
        }
    }
}

fn lock(memory: &Memory, id: &str) -> Result<File> {
    let folder = memory.runs_folder().with_file_name("locks");
    fs::create_dir_all(&folder)?;
    let file = File::create(folder.join(id))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another batch is running this task; wait for it, or use --name"),
        locked => locked?,
    }
    Ok(file)
}

/// Equal for rows that differ only as a spreadsheet rewrites cells: in case, zeros, signs and a date's order.
fn likeness(template: &Template, row: &Row) -> Option<String> {
    let plain = |cell: &serde_json::Value| {
        let cell = cell.as_str().map_or_else(|| cell.to_string(), str::to_lowercase);
        if let Ok(number) = cell.replace(',', ".").parse::<f64>() {
            return vec![number.to_string()];
        }
        let words = cell.split(|char: char| !char.is_alphanumeric()).map(|word| word.trim_start_matches('0'));
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(String::from).collect();
        words.sort();
        words
    };
    Some(digest(&template.values(row).into_values().map(plain).collect()))
}

#[cfg(test)]
#[path = "history_tests.rs"]
mod tests;
