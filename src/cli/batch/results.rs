//! The batch's results: every row's, earlier ones too, in the file's order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::outcome::RowResult;
use super::rows::{Row, Sheet};
use crate::cli::terminal;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Jsonl,
    Csv,
}

pub struct Results<'a> {
    output: Box<dyn Write>,
    format: Format,
    sheet: &'a Sheet,
    /// By the row's number. JSON Lines leave as soon as it is their turn; a CSV's columns are known only at the end.
    unwritten: BTreeMap<usize, RowResult>,
    written: usize,
    failure: Option<anyhow::Error>,
}

#[derive(Serialize)]
struct Line<'a> {
    row: usize,
    params: &'a BTreeMap<String, Json>,
    #[serde(flatten)]
    result: RowResult,
}

impl<'a> Results<'a> {
    pub fn open(path: Option<&Path>, format: Option<Format>, sheet: &'a Sheet, inputs: [&Path; 3]) -> Result<Self> {
        let is_csv = path.and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let format = format.unwrap_or(if is_csv { Format::Csv } else { Format::Jsonl });
        let output: Box<dyn Write> = match path {
            None => Box::new(io::stdout()),
            Some(path) => {
                let place = || format!("--output {}", path.display());
                let is_input = |input: &&Path| path.is_file() && path.canonicalize().ok() == input.canonicalize().ok();
                ensure!(!inputs.iter().any(is_input), "{}: the batch reads that file", place());
                Box::new(File::create(path).with_context(place)?)
            }
        };
        Ok(Self { output, format, sheet, unwritten: BTreeMap::new(), written: 0, failure: None })
    }

    pub fn add(&mut self, row: &Row, result: RowResult) {
        self.unwritten.insert(row.number, result);
        if self.format == Format::Jsonl && self.failure.is_none() {
            self.failure = self.write_lines().err();
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.format == Format::Csv {
            self.failure = self.write_csv().err();
        }
        self.failure.map_or(Ok(()), Err).context("cannot write the results; the same command gives them again")
    }

    fn write_lines(&mut self) -> Result<()> {
        while let Some(result) = self.unwritten.remove(&(self.written + 1)) {
            let Row { number, params } = &self.sheet.rows[self.written];
            let line = serde_json::to_string(&Line { row: *number, params, result })?;
            self.output.write_all((terminal::escape_json(&line) + "\n").as_bytes())?;
            self.written += 1;
        }
        Ok(())
    }

    fn write_csv(&mut self) -> Result<()> {
        // Whoever gave a file with the mark has a spreadsheet that needs it to read UTF-8.
        if self.sheet.has_byte_order_mark {
            self.output.write_all("\u{feff}".as_bytes())?;
        }
        const OWN: [&str; 5] = ["outcome", "status", "reason", "server", "run"];
        let names = &self.sheet.names;
        let keys: BTreeSet<_> = self.unwritten.values().flat_map(|result| result.data.keys()).collect();
        let mut csv = csv::Writer::from_writer(&mut self.output);
        let head = |name: &String| {
            if name == "row" || OWN.contains(&&**name) { format!("params.{name}") } else { name.clone() }
        };
        let heads = ["row".into()].into_iter().chain(names.iter().map(head)).chain(OWN.map(String::from));
        csv.write_record(heads.chain(keys.iter().map(|key| format!("data.{key}"))).map(as_text))?;
        for (row, result) in self.sheet.rows.iter().zip(self.unwritten.values()) {
            let (number, result) = (json!(row.number), json!(result));
            let own = OWN.iter().map(|key| &result[key]);
            let cells = [&number].into_iter().chain(names.iter().map(|name| &row.params[name])).chain(own);
            csv.write_record(cells.chain(keys.iter().map(|key| &result["data"][key])).map(cell).map(as_text))?;
        }
        Ok(csv.flush()?)
    }
}

fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("|"),
        other => other.to_string(),
    }
}

/// An apostrophe keeps a spreadsheet from running a page's text as a formula. One that splits at semicolons or tabs
/// finds more cells than were written, so each such place counts as a start.
fn as_text(cell: String) -> String {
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
