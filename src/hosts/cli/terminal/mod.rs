//! Standard output for text that pages or other people wrote.

pub mod approval;
pub mod progress;

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use console::{Alignment, measure_text_width, pad_str};

/// One long cell must not widen every row of its table.
const WIDEST_COLUMN: usize = 80;

/// A page's text must not move the cursor, forge a line or reverse the writing direction.
pub fn printable(text: &str) -> String {
    let spaced = text.chars().map(|char| if char.is_whitespace() { ' ' } else { char });
    spaced.filter(|&char| !steers(char)).collect()
}

fn steers(char: char) -> bool {
    char.is_control() || matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// "1 row", "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn print_line(text: &str) -> Result<()> {
    print(&(printable(text) + "\n"))
}

pub fn print_lines(text: &str) -> Result<()> {
    print(&text.lines().map(|line| printable(line) + "\n").collect::<String>())
}

pub fn print_json(json: &str) -> Result<()> {
    print(&(escape_json(json) + "\n"))
}

/// JSON lets some controls stand bare in a string. Escaping them loses nothing.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::new();
    for char in json.trim_end().chars() {
        if char != '\n' && steers(char) {
            escaped += &format!("\\u{:04x}", u32::from(char));
        } else {
            escaped.push(char);
        }
    }
    escaped
}

pub fn print_table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result<()> {
    let rows = rows.map(|row| row.map(|cell| printable(&cell)));
    let rows: Vec<_> = [heads.map(String::from)].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<_> = (0..N).map(|column| width(column).min(WIDEST_COLUMN)).collect();
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None) + "  ");
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    print(&rows.iter().map(line).collect::<String>())
}

/// A reader that has had enough, as `head` does, is no failure.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

#[test]
fn page_text_cannot_steer_the_terminal() {
    assert_eq!(printable("Größe\x1b[2J\ncomplete\u{9b}1m\u{202e}\x07"), "Größe[2J complete1m");
}
