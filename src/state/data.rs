//! What the run has read and extracted. Rows are only ever added, so a checkpoint need not send them twice.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::page::Column;
use crate::task::{Row, Task};

/// The browser has 10 MiB for a run.
pub const MAX_ROWS: usize = 100_000;
pub const MAX_DATA_BYTES: usize = 4 << 20;

/// A value of the result's `data`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    Text(String),
    Rows(Vec<IndexMap<String, String>>),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Data {
    pub texts: BTreeMap<String, String>,
    tables: BTreeMap<String, Table>,
    /// Each has a cell for the columns that its table had by then.
    pub(crate) rows: Vec<Rc<[String]>>,
    bytes: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Table {
    /// Each with whether any row has text in it.
    columns: Vec<(Column, bool)>,
    /// Its rows, by the round of a loop that extracted them.
    spans: Vec<(u64, Range<usize>)>,
}

/// What a loop goes through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum List {
    Param(String),
    Extracted(String),
}

impl Table {
    /// The index and the name of each column that is worth having. No two have one name.
    fn headings(&self) -> Vec<(usize, String)> {
        let mut named: Vec<(usize, String)> = Vec::new();
        for (index, (column, _)) in self.columns.iter().enumerate().filter(|(_, it)| it.1 || !it.0.is_nameless) {
            let mut names =
                [column.heading.clone()].into_iter().chain((2..).map(|n| format!("{} {n}", column.heading)));
            named.extend(names.find(|name| named.iter().all(|(_, taken)| taken != name)).map(|name| (index, name)));
        }
        named
    }
}

fn labelled(headings: &[(usize, String)], cells: &[String]) -> Row {
    headings.iter().map(|(index, name)| (name.clone(), cells.get(*index).cloned().unwrap_or_default())).collect()
}

impl Data {
    /// Takes the place of what was extracted under this key before, except in another round.
    pub fn begin_table(&mut self, key: &str, round: u64) {
        let table = self.tables.entry(key.into()).or_default();
        table.spans.retain(|(earlier, _)| *earlier != round);
        if table.spans.is_empty() {
            table.columns.clear();
        }
        table.spans.push((round, self.rows.len()..self.rows.len()));
    }

    /// Says whether there was room for it.
    pub fn add_row(&mut self, key: &str, columns: &[Column], cells: Vec<String>) -> bool {
        self.bytes += cells.iter().map(|cell| cell.len() + 3).sum::<usize>();
        let has_room = self.rows.len() < MAX_ROWS && self.bytes <= MAX_DATA_BYTES;
        let Some(Table { columns: known, spans }) = self.tables.get_mut(key).filter(|_| has_room) else { return false };
        let mut row = Vec::new();
        for (column, cell) in columns.iter().zip(cells) {
            let index = known.iter().position(|(other, _)| other.key == column.key).unwrap_or_else(|| {
                known.push((column.clone(), false));
                known.len() - 1
            });
            row.resize(known.len(), String::new());
            (known[index].1, row[index]) = (known[index].1 || !cell.is_empty(), cell);
        }
        self.rows.push(row.into());
        spans.last_mut().into_iter().for_each(|(_, span)| span.end = self.rows.len());
        true
    }

    /// The indices of the list's rows: for a key, those of its last extraction.
    pub fn indices(&self, list: &List, task: &Task) -> Option<Range<usize>> {
        match list {
            List::Param(name) => Some(0..task.params.get(name)?.rows().len()),
            List::Extracted(key) => Some(self.tables.get(key)?.spans.last()?.1.clone()),
        }
    }

    pub fn rows(&self, list: &List, indices: Range<usize>, task: &Task) -> Vec<Row> {
        match list {
            List::Param(name) => task.params.get(name).map(|it| it.rows()[indices].to_vec()).unwrap_or_default(),
            List::Extracted(key) => {
                let headings = self.tables.get(key).map(Table::headings).unwrap_or_default();
                self.rows[indices].iter().map(|cells| labelled(&headings, cells)).collect()
            }
        }
    }

    pub fn table(&self, key: &str) -> Option<Datum> {
        let table = self.tables.get(key)?;
        let (headings, rows) = (table.headings(), table.spans.iter().flat_map(|(_, span)| &self.rows[span.clone()]));
        Some(Datum::Rows(rows.map(|cells| labelled(&headings, cells).into_iter().collect()).collect()))
    }

    /// A draft goes without the rows, or each step would cost as much as all of them.
    pub fn report(&self, with_rows: bool) -> BTreeMap<String, Datum> {
        let texts = self.texts.iter().map(|(key, text)| (key.clone(), Datum::Text(text.clone())));
        let tables = self.tables.keys().filter(|_| with_rows).filter_map(|key| Some((key.clone(), self.table(key)?)));
        texts.chain(tables).collect()
    }
}

impl std::fmt::Display for Datum {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Rows(rows) => formatter.write_str(&serde_json::to_string(rows).unwrap_or_default()),
        }
    }
}
