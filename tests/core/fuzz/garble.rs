//! Awkward text, and damage to well-formed files. The other test crates include this file too.
#![allow(dead_code, reason = "each test crate uses a part")]

use serde_json::{Value, json};

use crate::dice::Dice;

/// Letters that change length with their case, invisible ones, and the marks that one parser or another looks for.
const PIECES: &str = "a|B|é|İ|ß|ẞ|ﬃ|Σ|注|👋|\u{301}|\u{200b}|\u{feff}|\u{a0}|\u{202e}|\0|\u{1b}| | | |\n|\r\n|\t|{{|}}|{|}|\
    {{item}}|{{pin}}|[|]|\"|\\|'|%|%25|%2F|&amp;|&|;|:|*|+|-|−|.|,|/|(|)|_|#|=|$|€|…|×|0|1|7|12|31|007|2031|٣|1e999|NaN|\
    9223372036854775807|99999999999999999999|css=|http://|Control+|Enter|F1|(required)|true|null|Pay|Close|August|mm|dd|yyyy";

/// Names the seed of a case that panics.
struct Case(u64);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("with the seed {}", self.0);
        }
    }
}

pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("SUREFOOT_FUZZ").map_or(1, |times| times.parse().expect("SUREFOOT_FUZZ is a number"))
}

pub fn cases(count: u64, mut check: impl FnMut(&mut Dice)) {
    for seed in seeds(count) {
        let _case = Case(seed);
        check(&mut Dice(seed));
    }
}

impl Dice {
    /// One of the choices that `|` parts.
    pub fn one_of<'a>(&mut self, choices: &'a str) -> &'a str {
        self.pick(&choices.split('|').collect::<Vec<_>>())
    }

    pub fn text(&mut self) -> String {
        static ALL: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| PIECES.split('|').collect());
        let most = if self.one_in(30) { 300 } else { 7 };
        (0..self.roll(0..most)).map(|_| self.pick(&ALL)).collect()
    }

    pub fn json(&mut self) -> Value {
        match self.roll(0..10) {
            0 => self.pick(&[Value::Null, json!(true), json!(false), json!([]), json!({})]),
            1 | 2 => {
                self.pick(&[json!(0), json!(1), json!(-1), json!(0.5), json!(1e300), json!(u32::MAX), json!(u64::MAX)])
            }
            3 => json!([self.json(), self.json()]),
            4 => json!({ self.text(): self.json() }),
            _ => self.text().into(),
        }
    }

    /// Changes one place in the tree.
    pub fn alter(&mut self, json: &mut Value) {
        let stops = self.one_in(12);
        match json {
            Value::Object(members) if !members.is_empty() && !stops => {
                let key = self.pick(&members.keys().cloned().collect::<Vec<_>>());
                match self.roll(0..16) {
                    0 => drop(members.remove(&key)),
                    1 => drop(members.insert(self.text(), members[&key].clone())),
                    _ => self.alter(&mut members[&key]),
                }
            }
            Value::Array(items) if !items.is_empty() && !stops => {
                let index = self.roll(0..items.len() as u32) as usize;
                if self.one_in(8) { items.push(items[index].clone()) } else { self.alter(&mut items[index]) }
            }
            Value::String(text) if !self.one_in(4) => {
                *text = if self.one_in(2) { self.text() } else { text.clone() + &self.text() }
            }
            Value::Number(_) if !self.one_in(4) => {
                *json = self.pick(&[0, 2, 400, u32::MAX.into(), i64::MAX as u64, u64::MAX]).into()
            }
            _ => *json = self.json(),
        }
    }

    /// Cuts, repeats, flips or adds some bytes.
    pub fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let at = self.roll(0..bytes.len() as u32 + 1) as usize;
        let end = bytes.len().min(at + self.roll(0..12) as usize);
        match self.roll(0..5) {
            0 => bytes[..at].into(),
            1 => [&bytes[..end], &bytes[at..]].concat(),
            2 => [&bytes[..at], &[self.roll(0..256) as u8], &bytes[bytes.len().min(at + 1)..]].concat(),
            _ => [&bytes[..at], self.text().as_bytes(), &bytes[end..]].concat(),
        }
    }

    /// Mostly still JSON, so that the checks behind the parser get their turn.
    pub fn garble(&mut self, json: &Value) -> String {
        let mut json = json.clone();
        (0..self.roll(1..3)).for_each(|_| self.alter(&mut json));
        let text = json.to_string();
        if self.one_in(5) { String::from_utf8_lossy(&self.damage(text.as_bytes())).into() } else { text }
    }
}
