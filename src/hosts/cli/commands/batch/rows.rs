//! The CSV file of parameters, as spreadsheets save it. A cell is text, so `007` stays `007`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs::Encoding;
use serde_json::Value as Json;

use super::dates;
use super::template::{Template, plain};
use crate::options::task::typed;
use crate::running::job::{decode_as, read_at_most};
use crate::terminal::{printable, progress};

const MAX_BYTES: usize = 16 << 20;
const MAX_ROWS: usize = 100_000;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
/// Of the columns that the task uses.
const MAX_CELLS: usize = 2_000_000;
/// A longer heading is no misspelling, and comparing two takes the product of their lengths.
const LONGEST_HEADING: usize = 100;
/// The last wins a tie.
const DELIMITERS: [u8; 4] = [b'|', b'\t', b';', b','];
/// A title, or Excel's `sep=;`, may stand above the header.
const HEADER_WITHIN: usize = 20;
const TOTALS: [&str; 8] = ["total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totaal"];
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];
/// Put after the text. The csv crate lets an open quote swallow the rest of a file, and this with it.
const END: &str = "\u{1}end";

pub struct Sheet {
    /// The parameters that it gives, in its order.
    pub names: Vec<String>,
    /// At least one.
    pub rows: Vec<Row>,
    pub has_byte_order_mark: bool,
    ignored_columns: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Row {
    /// From 1, counting neither the header nor empty rows.
    pub number: usize,
    pub params: BTreeMap<String, Json>,
    /// The cells that were read as another text than they have.
    pub respelt: BTreeMap<String, Json>,
}

impl Row {
    pub fn as_written(&self) -> BTreeMap<&String, &Json> {
        self.params.iter().chain(&self.respelt).collect()
    }

    fn respell(&mut self, name: &str, value: Json) {
        if let Some(written) = self.params.insert(name.into(), value).filter(|old| *old != self.params[name]) {
            self.respelt.entry(name.into()).or_insert(written);
        }
    }
}

impl Sheet {
    pub fn load(path: &Path, task: &Template, encoding: &'static Encoding) -> Result<Self> {
        let read = || {
            let bytes = read_at_most(path, MAX_BYTES)?;
            Self::new(
                &bytes.with_context(|| format!("the file may be {} MiB at most", MAX_BYTES >> 20))?,
                task,
                encoding,
            )
        };
        let sheet = read().with_context(|| path.display().to_string())?;
        if !sheet.ignored_columns.is_empty() {
            progress::warn(&printable(&format!("The task has no use for: {}", sheet.ignored_columns.join(", "))));
        }
        Ok(sheet)
    }

    fn new(bytes: &[u8], task: &Template, encoding: &'static Encoding) -> Result<Self> {
        ensure!(!task.params.is_empty(), "the task has no {{{{placeholder}}}} for a column to fill");
        ensure!(!bytes.starts_with(b"PK\x03\x04"), "this is a workbook; save it as \"CSV UTF-8\"");
        let advice = "save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252";
        let text = decode_as(bytes, encoding, advice)?.replace("\r\n", "\n").replace('\r', "\n") + "\n" + END;
        let (delimiter, header) = find_header(&text, task)?;
        let columns = columns(&header, task)?;

        let mut rows = Vec::new();
        let mut records = records(&text, delimiter).skip_while(|record| *record != header).peekable();
        while let Some(record) = records.next() {
            let place = || format!("line {}", line_of(&record, &text));
            if records.peek().is_none() {
                ensure!(&record[0] == END, "{}: a quote is not closed", place());
            } else if record != header && record.iter().any(|cell| !cell.is_empty()) {
                ensure!(rows.len() < MAX_ROWS, "a batch may have {MAX_ROWS} rows at most");
                ensure!((rows.len() + 1) * columns.len() <= MAX_CELLS, "a batch may fill {MAX_CELLS} values at most");
                let params = params(&record, &header, &columns, task).with_context(place)?;
                rows.push(Row { number: rows.len() + 1, params, respelt: BTreeMap::new() });
            }
        }
        ensure!(!rows.is_empty(), "there is no row below the header");
        for (_, name) in &columns {
            respell_column(&mut rows, name, task).with_context(|| format!("column \"{name}\""))?;
        }
        let is_ignored = |head: &&str| !head.is_empty() && task.param_for(head).is_none();
        Ok(Self {
            names: columns.into_iter().map(|(_, name)| name).collect(),
            rows,
            has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
            ignored_columns: header.iter().filter(is_ignored).map(String::from).collect(),
        })
    }
}

fn respell_column(rows: &mut [Row], name: &str, task: &Template) -> Result<()> {
    for row in rows.iter_mut() {
        // This is how an export keeps a spreadsheet from dropping zeros.
        let quoted = row.params[name].as_str().and_then(|cell| cell.strip_prefix("=\"")?.strip_suffix('"'));
        if let Some(text) = quoted.filter(|text| !text.replace("\"\"", "").contains('"')) {
            row.respell(name, text.replace("\"\"", "\"").into());
        }
    }
    if task.takes_date(name) {
        let cells: Vec<_> =
            rows.iter().map(|row| (row.number, row.params[name].as_str().unwrap_or_default())).collect();
        let dates = dates::read_column(&cells)?;
        rows.iter_mut().zip(dates).for_each(|(row, date)| row.respell(name, date.into()));
    }
    Ok(())
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // Text in memory, with rows of any length, gives the reader nothing to fail on.
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

/// The reader places a record before the blank lines that lead up to it.
fn line_of(record: &StringRecord, text: &str) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    let rest = text[start..].trim_start_matches('\n');
    text[..text.len() - rest.len()].matches('\n').count() + 1
}

/// The header is the line that names most parameters, and the delimiter is the one that makes it do so.
fn find_header(text: &str, task: &Template) -> Result<(u8, StringRecord)> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(HEADER_WITHIN).enumerate().map(move |(index, record)| (delimiter, index, record))
    });
    let named = |record: &StringRecord| {
        record.iter().take(MAX_COLUMNS).filter_map(|head| task.param_for(head)).collect::<BTreeSet<_>>().len()
    };
    let best = candidates.max_by_key(|(_, index, record)| (named(record), std::cmp::Reverse(*index), record.len()));
    match best.filter(|(.., record)| named(record) > 0) {
        Some((delimiter, _, header)) => Ok((delimiter, header)),
        None => bail!("found no header; the first row must name the task's parameters: {}", list(task.params.keys())),
    }
}

fn list<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// The index and the parameter of each column that the task uses.
fn columns(header: &StringRecord, task: &Template) -> Result<Vec<(usize, String)>> {
    ensure!(header.len() <= MAX_COLUMNS, "the header may have {MAX_COLUMNS} columns at most");
    let secrets: BTreeSet<_> = task.secrets.iter().map(|secret| plain(secret)).collect();
    let (mut columns, mut given, mut unused) = (Vec::new(), BTreeSet::new(), Vec::new());
    for (index, head) in header.iter().enumerate() {
        let is_secret = secrets.contains(&plain(head));
        ensure!(!is_secret, "the column \"{head}\" is one of the task's secrets, which come from the environment");
        if let Some(name) = task.param_for(head) {
            ensure!(given.insert(name), "two columns are called \"{name}\"");
            ensure!(!task.fixed.contains_key(name), "\"{name}\" is both a column and a --param");
            columns.push((index, name.clone()));
        } else if (1..=LONGEST_HEADING).contains(&head.len()) {
            unused.push((head, plain(head)));
        }
    }
    if let Some(name) = task.used.iter().find(|name| !given.contains(name) && !task.fixed.contains_key(*name)) {
        let meant = plain(name);
        let is_near =
            |head: &str| meant.len() <= LONGEST_HEADING && strsim::normalized_damerau_levenshtein(head, &meant) >= 0.6;
        if let Some((near, _)) = unused.iter().find(|(_, head)| is_near(head)) {
            bail!("no column is called \"{name}\", but one is called \"{near}\": rename it");
        }
        bail!("no column is called \"{name}\"; add one, or give every row the same with --param {name}=VALUE");
    }
    Ok(columns)
}

fn params(
    record: &StringRecord,
    header: &StringRecord,
    columns: &[(usize, String)],
    task: &Template,
) -> Result<BTreeMap<String, Json>> {
    let is_spilled = record.iter().skip(header.len()).any(|cell| !cell.is_empty());
    ensure!(!is_spilled, "more cells than the header has; put quotes round a cell that holds the delimiter");
    let is_blank = |(index, _): &(usize, String)| record.get(*index) == Some("");
    ensure!(!columns.iter().all(is_blank), "no value for any parameter; remove the row");
    let first = record.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
    let is_total = TOTALS.contains(&&*plain(first)) && record.iter().take(header.len()).any(str::is_empty);
    ensure!(!is_total, "\"{first}\" looks like the sum of the other rows; remove the row, or fill its empty cells");
    let param = |(index, name): &(usize, String)| {
        let cell = record.get(*index).with_context(|| format!("the row ends before the column \"{name}\""))?;
        Ok((name.clone(), value(cell, task.params[name].as_ref()).with_context(|| format!("column \"{name}\""))?))
    };
    columns.iter().map(param).collect()
}

/// A spreadsheet saves a number of twelve digits or more, such as a barcode, as `4.00638E+12`.
fn is_rounded(cell: &str) -> bool {
    cell.split_once("E+").is_some_and(|(digits, exponent)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && exponent.parse::<u16>().is_ok_and(|power| power >= 11)
    })
}

pub fn value(cell: &str, default: Option<&Json>) -> Result<Json> {
    let control = cell.chars().find(|char| char.is_control() && !matches!(char, '\n' | '\t'));
    if let Some(control) = control {
        bail!("holds the control character {}; remove it", control.escape_unicode());
    }
    ensure!(!FORMULA_ERRORS.contains(&cell), "{cell} is a formula's error, not a value");
    ensure!(!is_rounded(cell), "{cell} is a long number that a spreadsheet has rounded; format the column as text");
    typed(cell, default)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TASK: &str = r#"{"url": "https://a.test/", "params": {"zip_code": "1", "news": false, "tags": []},
        "secrets": {"password": {"env": "PASSWORD"}}, "fields": {"Z": "{{name}}", "A": "{{zip_code}}"}}"#;

    fn read(bytes: impl AsRef<[u8]>) -> Result<Json, String> {
        read_for(TASK, bytes)
    }

    fn read_for(task: &str, bytes: impl AsRef<[u8]>) -> Result<Json, String> {
        let sheet = Sheet::new(
            bytes.as_ref(),
            &Template::new(task, Path::new(""), &Default::default()).unwrap(),
            encoding_rs::UTF_8,
        );
        Ok(sheet.map_err(|error| format!("{error:#}"))?.rows.into_iter().map(|row| json!(row.params)).collect())
    }

    #[test]
    fn a_spreadsheet_s_file_gives_the_rows_of_a_clean_one() {
        let rows = json!([{ "name": "Öz, \"A\";\nB", "zip_code": "007" }, { "name": "Bo", "zip_code": "" }]);
        let excel = "\u{feff}Name;Zip Code;\r\n\"Öz, \"\"A\"\";\r\nB\";007;\r\n;;\r\n\r\nBo;;\r\n;;\r\n";
        for text in [
            "name,zip_code\n\"Öz, \"\"A\"\";\nB\",007\nBo,",
            excel,
            "sep=;\rname;zip_code\r\"Öz, \"\"A\"\";\rB\"; 007 \rname;zip_code\rBo;\r",
            "Orders, March\n\nnote\tzip code\tNAME\nx\t007\t\"Öz, \"\"A\"\";\nB\"\n\t\tBo\n",
        ] {
            assert_eq!(read(text), Ok(rows.clone()), "{text}");
        }
        assert_eq!(read(excel.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), Ok(rows));
    }

    #[test]
    fn any_cells_come_back_in_any_dialect_and_a_garbled_file_is_read_or_refused() {
        crate::garble::cases(300, |dice| {
            let cell = |dice: &mut crate::dice::Dice| dice.text().replace(['\0', '\u{1b}', '\r'], "") + "x";
            let rows: Vec<_> = (0..dice.roll(1..4)).map(|_| [cell(dice), cell(dice)]).collect();
            let mut builder = csv::WriterBuilder::new();
            builder.delimiter(dice.pick(&DELIMITERS));
            builder.terminator(dice.pick(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]));
            builder.quote_style(dice.pick(&[csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]));
            let mut writer = builder.from_writer(Vec::from(dice.one_of("|\u{feff}|People\n\n")));
            writer.write_record(["Name", "Zip code"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let file = writer.into_inner().unwrap();

            let written = rows.iter().map(|[name, zip]| json!({ "name": name.trim(), "zip_code": zip.trim() }));
            assert_eq!(read(&file), Ok(written.collect()));
            if let Ok(rows) = read(dice.damage(&file)) {
                assert!(rows[0]["name"].is_string() && !rows.to_string().contains("\\u0001end"), "{rows}");
            }
        });
    }

    #[test]
    fn a_cell_takes_the_kind_of_the_task_s_own_value() {
        let rows = json!([{ "name": "true", "zip_code": "007", "news": true, "tags": ["a", "b, c"] }]);
        assert_eq!(read("name,zip_code,news,tags\ntrue,=\"007\",TRUE,\"a | b, c\"\n"), Ok(rows));
        let rows = json!([{ "name": "3/4/2027", "zip_code": "2027-04-03" }, { "name": "", "zip_code": "2027-12-25" }]);
        let task = TASK.replace("\"1\"", "\"2027-01-31\"");
        assert_eq!(read_for(&task, "name,zip_code\n3/4/2027,3/4/2027\n,25/12/2027\n"), Ok(rows));
    }

    #[test]
    fn what_would_be_a_guess_is_refused() {
        for (text, cause) in [
            ("Ada,007\nBo,008\n", "found no header"),
            ("name,zip_code\n\n", "there is no row"),
            ("name,zipcod\nAda,007\n", "no column is called \"zip_code\", but one is called \"zipcod\""),
            ("zip_code\n007\n", "no column is called \"name\""),
            ("name\nAda\n", "no column is called \"zip_code\"; add one, or"),
            ("name,Name\nAda,Bo\n", "two columns"),
            ("name,password\nAda,x\n", "the column \"password\" is one of the task's secrets"),
            ("name,zip_code\n\nOz, Ada,007\n", "line 3: more cells"),
            ("name,zip_code\nAda\n", "line 2: the row ends before"),
            ("zip_code,name\n1,Ada\n2,\"Bo\n3,Cy\n", "line 3: a quote is not closed"),
            ("name,zip_code,note\nAda,,\n,,Exported today\n", "line 3: no value for any parameter"),
            ("name,zip_code,sum\nAda,1,5\nTotal:,,5\n", "line 3: \"Total:\" looks like the sum"),
            ("name,zip_code\nAda\0,\n", "line 2: column \"name\": holds the control character \\u{0}"),
            ("name,zip_code\n#N/A,\n", "line 2: column \"name\": #N/A is a formula's error"),
            ("name;zip_code\nAda;4,00638E+12\n", "line 2: column \"zip_code\": 4,00638E+12 is a long number"),
            ("name,zip_code,news\nAda,,maybe\n", "line 2: column \"news\": \"maybe\" is neither"),
            (&format!("name,zip_code\n{}", "Ada,\n".repeat(MAX_ROWS + 1)), "a batch may have 100000 rows"),
        ] {
            let refusal = read(text).unwrap_err();
            assert!(refusal.starts_with(cause), "{refusal}");
        }
    }
}
