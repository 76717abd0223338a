//! `--data`: what a run extracted, as a file of its own.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::to_json;
use anyhow::{Context, Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use surefoot::run::Report;
use surefoot::state::Datum;
use surefoot::task::{Step, Task, Verb, placeholders};
use tempfile::NamedTempFile;

/// The file stays as it is unless the run completes.
pub struct DataFile {
    path: PathBuf,
    /// `None` for JSON.
    layout: Option<Layout>,
    draft: NamedTempFile,
}

impl DataFile {
    /// Finds before the run what would fail after it.
    pub fn open(path: &Path, task: &Task, others: &[&Path]) -> Result<Self> {
        let open = || {
            let is_csv = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
                Some(ending) if ending == "csv" || ending == "json" => ending == "csv",
                _ => bail!("its name must end in .csv or .json"),
            };
            let layout = is_csv.then(|| Layout::of(task)).transpose()?;
            let is_same = |other: &&Path| std::path::absolute(other).ok() == std::path::absolute(path).ok();
            ensure!(!others.iter().any(is_same) && !path.is_dir(), "that is the task, the result or a folder");
            let mut builder = tempfile::Builder::new();
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let draft = builder.tempfile_in(std::path::absolute(path)?.with_file_name(""))?;
            Ok(Self { path: path.into(), layout, draft })
        };
        open().with_context(|| format!("--data {}", path.display()))
    }

    pub fn write(mut self, report: &Report) -> Result<()> {
        let place = format!("cannot write {}; the result has the data", self.path.display());
        let bytes = match &self.layout {
            Some(layout) => layout.to_csv(report)?,
            None => to_json(&report.data)?,
        };
        self.draft.write_all(&bytes).context(place.clone())?;
        self.draft.persist(&self.path).map(drop).context(place)
    }
}

/// A CSV file's rows and columns follow from the task, so that they are the same on a day when nothing matches.
struct Layout {
    table: Option<String>,
    /// What a loop reads for each item.
    keys: IndexSet<String>,
}

impl Layout {
    fn of(task: &Task) -> Result<Self> {
        let tables = task.all_steps().filter(|step| step.verb() == Verb::Extract).filter_map(Step::binds);
        let (mut lists, mut keys) = (IndexSet::<_>::from_iter(tables), IndexSet::new());
        let table = lists.first().map(|key| key.to_string());
        for step in task.all_steps().filter(|step| step.verb() == Verb::ForEach) {
            for key in step.walk().into_iter().filter(|inner| inner.verb() == Verb::Read).filter_map(Step::binds) {
                keys.insert(key.to_string());
                lists.extend(placeholders(step.subject()));
            }
        }
        ensure!(lists.len() < 2, "a CSV file holds one list, and the task fills several; use .json, or the result");
        Ok(Self { table, keys })
    }

    /// The table, with what was read for each row; or a row for each item; or the one row of what was read.
    fn rows(&self, report: &Report) -> Vec<IndexMap<String, String>> {
        let items = report.items.iter().filter(|item| !item.data.is_empty());
        match self.table.as_ref().map(|key| report.data.get(key)) {
            Some(Some(Datum::Rows(rows))) => {
                let mut rows = rows.clone();
                for item in items {
                    rows.get_mut(item.row as usize - 1).into_iter().for_each(|row| row.extend(item.data.clone()));
                }
                rows
            }
            Some(_) => Vec::new(),
            None if self.keys.is_empty() => {
                vec![report.data.iter().map(|(key, datum)| (key.clone(), datum.to_string())).collect()]
            }
            None => items
                .map(|it| [("item".into(), it.item.clone())].into_iter().chain(it.data.clone()).collect())
                .collect(),
        }
    }

    fn to_csv(&self, report: &Report) -> Result<Vec<u8>> {
        let rows = self.rows(report);
        let own = rows.iter().flat_map(IndexMap::keys).filter(|heading| !self.keys.contains(*heading));
        let headings: IndexSet<_> = own.chain(&self.keys).collect();
        let mut csv = csv::Writer::from_writer(Vec::new());
        if !rows.is_empty() && !headings.is_empty() {
            csv.write_record(headings.iter().map(|heading| as_text(heading.to_string())))?;
            for row in &rows {
                csv.write_record(
                    headings.iter().map(|heading| as_text(row.get(*heading).cloned().unwrap_or_default())),
                )?;
            }
        }
        Ok(csv.into_inner()?)
    }
}

/// An apostrophe keeps a spreadsheet from running a page's text as a formula. One that splits at semicolons or tabs
/// finds more cells than were written, so each such place counts as a start.
pub fn as_text(cell: String) -> String {
    let is_formula = |piece: &str| {
        let piece = piece.trim_start_matches(|char: char| char.is_whitespace() || char == '"');
        let is_negative =
            piece.strip_prefix('-').is_some_and(|rest| rest.chars().all(|char| "0123456789.".contains(char)));
        piece.starts_with(['=', '+', '-', '@']) && !is_negative
    };
    let cell: String = cell.chars().filter(|char| matches!(char, '\n' | '\t') || !char.is_control()).collect();
    let guarded = |piece: &str| if is_formula(piece) { format!("'{piece}") } else { piece.into() };
    cell.split_inclusive([';', '\t']).map(guarded).collect()
}

#[test]
fn no_cell_is_a_formula() {
    for (cell, written) in [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("+49 30", "'+49 30"),
        ("-2+3", "'-2+3"),
        ("\r=A1", "'=A1"),
        ("a;=A1", "a;'=A1"),
        ("-2.50", "-2.50"),
        ("a=b; c", "a=b; c"),
    ] {
        assert_eq!(as_text(cell.into()), written);
    }
}
