//! `surefoot check-log`

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::terminal::{self, progress};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::Value as Json;
use surefoot::guard::Verdict;

use crate::loop_rules::{LOG_WINDOW, LogEntry, Trouble};
use surefoot::page::{fold, quote};
use unicode_normalization::UnicodeNormalization;

const MAX_LOG_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: u64 = 4 << 20;

#[derive(Args)]
pub struct Options {
    /// An action_history.jsonl, from any agent
    file: PathBuf,
}

#[derive(Default)]
struct Log {
    /// As many of the last entries as the rules look at.
    end: VecDeque<LogEntry>,
    actions: usize,
    /// The number of a line that stops in the middle, which only the last may do.
    cut_line: Option<usize>,
}

pub fn run(Options { file }: Options) -> Result<ExitCode> {
    let mut log = open(&file).and_then(Log::read).with_context(|| file.display().to_string())?;
    if let Some(line) = log.cut_line {
        progress::warn(&format!("Line {line} was cut short, and is left out."));
    }
    let trouble = Trouble::at_end_of(log.end.make_contiguous());
    let fine = || format!("No loop and no stuck page at the end of {}.", terminal::count(log.actions, "action"));
    terminal::print_line(&trouble.as_ref().map_or_else(fine, Trouble::to_string))?;
    Ok(if trouble.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn open(path: &Path) -> Result<File> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    Ok(file)
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_LOG_BYTES, "a log may be {} MiB at most", MAX_LOG_BYTES >> 20);
    Ok(())
}

impl Log {
    fn read(bytes: impl Read) -> Result<Self> {
        let mut text =
            BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(bytes));
        let (mut log, mut line, mut size) = (Self::default(), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            match text.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)? as u64 {
                0 => break,
                1..=MAX_LINE_BYTES => log.take(number, &String::from_utf8_lossy(&line))?,
                _ => bail!("line {number}: a line may be {} MiB at most", MAX_LINE_BYTES >> 20),
            }
            // A pipe does not say how long it is.
            size += line.len() as u64;
            check_size(size)?;
        }
        Ok(log)
    }

    fn take(&mut self, number: usize, line: &str) -> Result<()> {
        // A crash can leave zeros at a file's end, and joining two files leaves a byte order mark in the middle.
        let line = line.trim_matches(|char: char| char.is_whitespace() || matches!(char, '\0' | '\u{feff}'));
        if line.is_empty() {
            return Ok(());
        }
        if let Some(cut) = self.cut_line {
            bail!("line {cut}: not a whole JSON object; a log has one on each line");
        }
        ensure!(line.starts_with('{'), "line {number}: not a JSON object; a log has one on each line");
        match serde_json::from_str::<Json>(line) {
            Err(error) if error.is_eof() => self.cut_line = Some(number),
            Err(error) => {
                let there = quote(&line[line.floor_char_boundary(error.column().saturating_sub(1))..]);
                bail!("line {number}: not valid JSON at column {}: {there}", error.column())
            }
            // The agent has started again.
            Ok(line) if line["initialized"] == true && line["action"].is_null() => self.end.clear(),
            Ok(line) => self.push(entry(&line).with_context(|| format!("line {number}"))?),
        }
        Ok(())
    }

    fn push(&mut self, entry: LogEntry) {
        self.actions += 1;
        self.end.extend(Some(entry).filter(LogEntry::counts));
        if self.end.len() > LOG_WINDOW {
            self.end.pop_front();
        }
    }
}

fn composed(text: &str) -> String {
    text.nfkc().collect()
}

fn entry(line: &Json) -> Result<LogEntry> {
    let action = fold(&composed(line["action"].as_str().context("needs \"action\", as text")?));
    let result = line["result"].as_str().and_then(|text| Verdict::deserialize(Json::from(fold(text))).ok());
    let result = result.context("needs \"result\": state_changed, no_change or error")?;
    let target = match &line["target"] {
        Json::Null => String::new(),
        Json::String(text) => composed(text),
        // An index or a point.
        other => other.to_string(),
    };
    Ok(LogEntry { action, target, result })
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEAD: &str = r#"{"step": 1, "action": "click", "target": "Größe", "result": "no_change", "ts": 1.5}"#;

    fn ending(bytes: impl AsRef<[u8]>) -> Result<Option<Trouble>, String> {
        let mut log = Log::read(bytes.as_ref()).map_err(|error| format!("{error:#}"))?;
        Ok(Trouble::at_end_of(log.end.make_contiguous()))
    }

    fn looping(times: usize) -> Result<Option<Trouble>, String> {
        Ok(Some(Trouble::Loop { action: "click".into(), target: "Größe".into(), times }))
    }

    #[test]
    fn a_log_is_read_however_it_was_saved() {
        let dated = DEAD.replace("1.5", r#""2026-03-01T10:00:00Z", "extra": {"a": [1]}"#);
        let windows = format!("\u{feff}{{\"initialized\": true, \"task\": \"x\"}}\r\n{DEAD}\r\n\r\n{dated}\r\n{DEAD}");
        assert_eq!(ending(&windows), looping(3));
        assert_eq!(ending(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), looping(3));
        assert_eq!(ending(format!("{DEAD}\n").repeat(5000)), looping(LOG_WINDOW));
    }

    #[test]
    fn a_loop_is_found_whatever_its_case_spacing_and_unicode_form() {
        let lines = [DEAD.replace("Größe", " gro\u{308}ße\u{a0}"), DEAD.replace("click", "Click "), DEAD.into()];
        assert_eq!(ending(lines.join("\n")), looping(3));
    }

    #[test]
    fn the_last_line_may_be_cut_anywhere() {
        let log = format!("{DEAD}\n").repeat(4).into_bytes();
        for cut in 2..=DEAD.len() {
            assert_eq!(ending(&log[..log.len() - cut]), looping(3), "{cut}");
        }
    }

    #[test]
    fn a_new_start_leaves_the_old_loop_behind() {
        assert_eq!(ending(format!("{DEAD}\n{DEAD}\n{{\"initialized\": true}}\n{DEAD}\n")), Ok(None));
    }

    #[test]
    fn a_garbled_line_is_read_or_named_and_never_hides_what_follows() {
        crate::garble::cases(1000, |dice| {
            let line = dice.garble(&serde_json::from_str(DEAD).unwrap());
            let rest = format!("\n{{\"initialized\": true}}\n{DEAD}\n{DEAD}\n{DEAD}");
            match ending([DEAD.as_bytes(), b"\n", &dice.damage(line.as_bytes()), rest.as_bytes()].concat()) {
                Err(refusal) => assert!(refusal.starts_with("line ") && !refusal.starts_with("line 1:"), "{refusal}"),
                read => assert_eq!(read, looping(3)),
            }
        });
    }

    #[test]
    fn a_bad_line_is_named() {
        let refusal = |line: &str| ending(format!("{DEAD}\n{line}\n{DEAD}\n")).unwrap_err();
        assert_eq!(refusal("{\"step\": 2, \"act"), "line 2: not a whole JSON object; a log has one on each line");
        assert_eq!(refusal("{\"ts\": NaN}"), "line 2: not valid JSON at column 8: \"NaN}\"");
        assert_eq!(refusal("step,action"), "line 2: not a JSON object; a log has one on each line");
        assert_eq!(
            refusal(&DEAD.replace("no_change", "ok")),
            "line 2: needs \"result\": state_changed, no_change or error"
        );
        assert_eq!(refusal(&" ".repeat(5 << 20)), "line 2: a line may be 4 MiB at most");
    }
}
