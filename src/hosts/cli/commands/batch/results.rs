//! The batch's results: every row's, earlier ones too. Each is written as its row ends.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use super::row_result::RowResult;
use super::rows::{Row, Sheet};
use crate::options::data::as_text;
use crate::terminal::{self, progress};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value as Json, json};
use surefoot::services::memory::Ending;

const OWN_COLUMNS: [&str; 5] = ["outcome", "status", "reason", "server", "run"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Jsonl,
    Csv,
}

pub struct Results<'a> {
    output: Box<dyn Write>,
    /// A plain file can be put in order at the end. Any other output holds a result back until it is its turn.
    file: Option<File>,
    format: Format,
    sheet: &'a Sheet,
    /// The CSV's columns of data. Those that a goal will read are not known beforehand.
    keys: BTreeSet<String>,
    /// By the row's number.
    results: BTreeMap<usize, RowResult>,
    written: usize,
    is_in_order: bool,
    failure: Option<anyhow::Error>,
}

#[derive(Serialize)]
struct Line<'a> {
    row: usize,
    params: &'a BTreeMap<String, Json>,
    #[serde(flatten)]
    result: &'a RowResult,
}

impl<'a> Results<'a> {
    pub fn check_path(path: Option<&Path>, inputs: &[&Path]) -> Result<()> {
        let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
        let is_input = inputs.iter().any(|input| path.canonicalize().ok() == input.canonicalize().ok());
        ensure!(!is_input, "--output {}: the batch reads that file", path.display());
        Ok(())
    }

    pub fn open(path: Option<&Path>, format: Option<Format>, sheet: &'a Sheet, keys: BTreeSet<String>) -> Result<Self> {
        let is_csv = path.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let format = format.unwrap_or(if is_csv { Format::Csv } else { Format::Jsonl });
        let (output, file): (Box<dyn Write>, _) = match path {
            None => (Box::new(io::stdout()), None),
            Some(path) => {
                let file = File::create(path).with_context(|| format!("--output {}", path.display()))?;
                (Box::new(file.try_clone()?), path.is_file().then_some(file))
            }
        };
        Ok(Self {
            output,
            file,
            format,
            sheet,
            keys,
            results: BTreeMap::new(),
            written: 0,
            is_in_order: true,
            failure: None,
        })
    }

    pub fn add(&mut self, row: &Row, RowResult { ending, run }: RowResult) {
        self.results.insert(
            row.number,
            RowResult { ending: Ending { at_risk: None, spent: Vec::new(), is_resumable: false, ..ending }, run },
        );
        if self.failure.is_none() {
            self.failure = self.write_new(row.number).err();
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.failure.is_none() && !self.is_in_order {
            self.failure = self.rewrite().err();
        }
        self.failure.map_or(Ok(()), Err).context("cannot write the results; the same command gives them again")
    }

    fn write_new(&mut self, number: usize) -> Result<()> {
        let unknown: Vec<_> =
            self.results[&number].data.keys().filter(|key| !self.keys.contains(*key)).cloned().collect();
        if self.format == Format::Csv && !unknown.is_empty() {
            if self.file.is_none() && self.written > 0 {
                progress::note(&format!("Row {number}: no column for {}; see its run's folder", unknown.join(", ")));
            } else {
                self.keys.extend(unknown);
                if self.file.is_some() {
                    return self.rewrite();
                }
            }
        }
        if self.file.is_some() {
            self.is_in_order &= number == self.written + 1;
            return self.write(number);
        }
        while self.results.contains_key(&(self.written + 1)) {
            self.write(self.written + 1)?;
        }
        Ok(())
    }

    fn rewrite(&mut self) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.set_len(0)?;
            file.rewind()?;
        }
        self.written = 0;
        self.is_in_order = self.results.keys().copied().eq(1..=self.results.len());
        Vec::from_iter(self.results.keys().copied()).into_iter().try_for_each(|number| self.write(number))
    }

    fn write(&mut self, number: usize) -> Result<()> {
        let (Row { params, .. }, result) = (&self.sheet.rows[number - 1], &self.results[&number]);
        let bytes = match self.format {
            Format::Jsonl => {
                (terminal::escape_json(&serde_json::to_string(&Line { row: number, params, result })?) + "\n").into()
            }
            Format::Csv => self.csv_lines(number, params, &json!(result))?,
        };
        self.output.write_all(&bytes)?;
        self.written += 1;
        Ok(self.output.flush()?)
    }

    fn csv_lines(&self, number: usize, params: &BTreeMap<String, Json>, result: &Json) -> Result<Vec<u8>> {
        // Whoever gave a file with the mark has a spreadsheet that needs it to read UTF-8.
        let mark = if self.written == 0 && self.sheet.has_byte_order_mark { "\u{feff}" } else { "" };
        let (mut csv, names) = (csv::Writer::from_writer(Vec::from(mark)), &self.sheet.names);
        if self.written == 0 {
            let head = |name: &String| {
                if name == "row" || OWN_COLUMNS.contains(&&**name) { format!("params.{name}") } else { name.clone() }
            };
            let heads = ["row".into()].into_iter().chain(names.iter().map(head)).chain(OWN_COLUMNS.map(String::from));
            csv.write_record(heads.chain(self.keys.iter().map(|key| format!("data.{key}"))).map(as_text))?;
        }
        let (number, own) = (json!(number), OWN_COLUMNS.iter().map(|key| &result[key]));
        let cells = [&number].into_iter().chain(names.iter().map(|name| &params[name])).chain(own);
        csv.write_record(cells.chain(self.keys.iter().map(|key| &result["data"][key])).map(cell).map(as_text))?;
        Ok(csv.into_inner()?)
    }
}

fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) if !items.iter().any(Json::is_object) => {
            items.iter().map(cell).collect::<Vec<_>>().join("|")
        }
        other => other.to_string(),
    }
}
