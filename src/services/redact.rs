//! The one redactor: all that leaves a run for a result, a trace or a screenshot passes it.
//!
//! Text is compared by its letters and digits alone, so one search finds a secret however its punctuation was
//! escaped or regrouped, and a long enough piece of a secret is found as well.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::learn::shorten;
use crate::page::hash;
use crate::plan::Lesson;
use crate::run::{Failure, Report};
use crate::state::{Datum, Taken};
use crate::task::{Masks, Step, Task, percent_encode, placeholders};

/// A secret with fewer letters and digits than this is found only as it is written.
const SHORTEST_LOOSE: usize = 6;
/// A piece of a secret this long gives too much of it away.
const PIECE: usize = 10;
const LONGEST_PARAM: usize = 80;
const MOST_PARAMS: usize = 30;
/// For the values of all of a run's secrets together. A private key has 3 KiB.
const MAX_SECRET_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Redactor {
    secrets: Vec<Pattern>,
}

struct Pattern {
    name: String,
    value: String,
    /// The hashes of the pieces of each spelling, by their length.
    pieces: BTreeMap<usize, HashSet<u64>>,
}

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        let pattern = |(name, value): (&String, &String)| {
            let mut pieces: BTreeMap<usize, HashSet<u64>> = BTreeMap::new();
            for spelling in spellings(value) {
                let letters: Vec<char> =
                    skeleton(&spelling.text, false).into_iter().map(|(letter, _)| letter).collect();
                if letters.len() >= if spelling.is_encoded { 4 } else { SHORTEST_LOOSE } {
                    let length = letters.len().min(if spelling.is_encoded { 2 * PIECE } else { PIECE });
                    pieces.entry(length).or_default().extend(letters.windows(length).map(hash));
                }
            }
            Pattern { name: name.clone(), value: value.clone(), pieces }
        };
        Self { secrets: secrets.into_iter().filter(|(_, value)| !value.is_empty()).map(pattern).collect() }
    }

    /// For what is kept or sent on after a run. A password given as a plain parameter is hidden there too.
    pub fn for_records(masks: &Masks, task: &Task) -> Self {
        let passwords = task.params.iter().filter(|(name, _)| name.to_lowercase().ends_with("password"));
        let passwords: Vec<_> = passwords.map(|(name, value)| (name, value.to_string())).collect();
        Self::new(passwords.iter().map(|(name, value)| (*name, value)).chain(masks.iter()))
    }

    /// The parameters by which a run can be told from others: those that the goal names, and the first of the rest.
    pub fn params(&self, task: &Task) -> BTreeMap<String, String> {
        let shown = |name: &str| {
            let mut value = task.params.get(name)?.to_string();
            self.redact(&mut value);
            shorten(&mut value, LONGEST_PARAM);
            Some((name.into(), value))
        };
        let others = task.params.keys().map(String::as_str).take(MOST_PARAMS);
        task.goal.iter().flat_map(|goal| placeholders(goal)).chain(others).filter_map(shown).collect()
    }

    pub fn check_size(secrets: &BTreeMap<String, String>) -> Result<(), String> {
        match secrets.values().map(String::len).sum() {
            ..=MAX_SECRET_BYTES => Ok(()),
            _ => Err(format!("secrets: their values may be {} KiB in all", MAX_SECRET_BYTES >> 10)),
        }
    }

    /// Where secrets stand in the text, in order and without overlaps, each with its name.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut found = Vec::new();
        let skeletons =
            if self.secrets.is_empty() { vec![] } else { vec![skeleton(text, false), skeleton(text, true)] };
        for secret in &self.secrets {
            found.extend(
                text.match_indices(&secret.value).map(|(start, value)| (start..start + value.len(), &*secret.name)),
            );
            for skeleton in &skeletons {
                let letters: Vec<char> = skeleton.iter().map(|(letter, _)| *letter).collect();
                for (length, pieces) in &secret.pieces {
                    let starts =
                        letters.windows(*length).enumerate().filter(|(_, window)| pieces.contains(&hash(window)));
                    found.extend(starts.map(|(start, _)| {
                        (skeleton[start].1.start..skeleton[start + length - 1].1.end, &*secret.name)
                    }));
                }
            }
        }
        found.sort_by_key(|(range, _)| range.start);
        found.dedup_by(|(later, _), (earlier, _)| {
            let overlaps = later.start <= earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        found
    }

    pub fn redact(&self, text: &mut String) {
        let (mut redacted, mut copied) = (String::new(), 0);
        for (Range { start, end }, name) in self.find(text) {
            // A secret that is its own name is not to be found in its placeholder.
            let is_placeholder = end - start <= name.len()
                && text[..start].ends_with("{{")
                && text[start..].strip_prefix(name).is_some_and(|rest| rest.starts_with("}}"));
            if !is_placeholder {
                redacted.extend([&text[copied..start], "{{", name, "}}"]);
                copied = end;
            }
        }
        text.replace_range(..copied, &redacted);
    }

    pub fn redacted(&self, mut text: String) -> String {
        self.redact(&mut text);
        text
    }

    pub fn fields(&self, fields: BTreeMap<String, String>) -> BTreeMap<String, String> {
        fields.into_iter().map(|(name, text)| (self.redacted(name), self.redacted(text))).collect()
    }

    pub fn lesson(&self, mut lesson: Lesson) -> Lesson {
        lesson.start.take_if(|url| !self.find(url).is_empty());
        let route = lesson.route.iter_mut().flat_map(|Taken { step, seen, .. }| {
            step.templates_mut().into_iter().chain([&mut seen.path]).chain(&mut seen.name).chain(&mut seen.under)
        });
        let credentials = lesson.http_auth.iter_mut().flat_map(|it| [&mut it.user, &mut it.password]);
        let route = route.chain(lesson.sign_in.iter_mut().flat_map(Step::templates_mut)).chain(credentials);
        let route = route.chain(&mut lesson.why_not).chain(lesson.examples.values_mut());
        route.chain(lesson.expect.templates_mut()).chain([&mut lesson.goal]).for_each(|text| self.redact(text));
        lesson
    }

    pub fn data(&self, data: &mut BTreeMap<String, Datum>) {
        for datum in data.values_mut().filter(|_| !self.secrets.is_empty()) {
            match datum {
                Datum::Text(text) => self.redact(text),
                Datum::Rows(rows) => {
                    let mut headings = BTreeMap::new();
                    for row in rows {
                        let cell = |(name, text): (String, String)| {
                            let name = headings.entry(name).or_insert_with_key(|it| self.redacted(it.clone()));
                            (name.clone(), self.redacted(text))
                        };
                        *row = std::mem::take(row).into_iter().map(cell).collect();
                    }
                }
            }
        }
    }

    pub fn report(&self, mut report: Report) -> Report {
        let trace =
            report.trace.iter_mut().flat_map(|entry| [Some(&mut entry.target), entry.evidence.as_mut()]).flatten();
        let page = report
            .page
            .iter_mut()
            .flat_map(|it| [&mut it.url, &mut it.title].into_iter().chain(&mut it.complaint).chain(&mut it.answer));
        let failure = report.failure.iter_mut().flat_map(|Failure { cause, step, candidates }| {
            let candidates = candidates.iter_mut().flat_map(|it| [&mut it.name].into_iter().chain(&mut it.within));
            [cause].into_iter().chain(step.iter_mut().map(|(_, target)| target)).chain(candidates)
        });
        trace
            .chain(page)
            .chain(failure)
            .chain(report.reason.as_mut())
            .chain(report.items.iter_mut().flat_map(|it| [&mut it.item].into_iter().chain(it.data.values_mut())))
            .for_each(|text| self.redact(text));
        self.data(&mut report.data);
        for write in &mut report.writes {
            self.redact(&mut write.url);
            write.values = std::mem::take(&mut write.values)
                .into_iter()
                .map(|(label, grade)| (self.redacted(label), grade))
                .collect();
            write.fields = write.fields.take().map(|fields| self.fields(fields));
        }
        report
    }
}

struct Spelling {
    text: String,
    is_encoded: bool,
}

fn spellings(value: &str) -> Vec<Spelling> {
    let bytes = value.as_bytes();
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let percent = url::form_urlencoded::byte_serialize(bytes).collect();
    let unicode: String = value
        .encode_utf16()
        .map(|unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
        .collect();
    // What is left when its other letters are escaped, in whatever way.
    let ascii = value.chars().filter(char::is_ascii).collect();
    // Inside a longer message, base64 depends on where in a group of three bytes the secret begins.
    let base64 =
        (0..3.min(bytes.len())).map(|skip| STANDARD_NO_PAD.encode(&bytes[skip..skip + (bytes.len() - skip) / 3 * 3]));
    let encoded = base64.chain([hex, STANDARD_NO_PAD.encode(bytes)]).map(|text| Spelling { text, is_encoded: true });
    [value.into(), percent, percent_encode(value.into()), unicode, ascii]
        .into_iter()
        .map(|text| Spelling { text, is_encoded: false })
        .chain(encoded)
        .collect()
}

/// The letters and digits in lower case, with where each stands. With `unescape`, `%2F` and `&amp;` are punctuation.
fn skeleton(text: &str, unescape: bool) -> Vec<(char, Range<usize>)> {
    let mut letters = Vec::new();
    let mut skip_until = 0;
    for (start, letter) in text.char_indices() {
        let rest = &text.as_bytes()[start..];
        match rest {
            _ if start < skip_until => {}
            [b'%', b'2', b'5', high, low, ..] if unescape && high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                skip_until = start + 5
            }
            [b'%', high, low, ..] if unescape && high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                skip_until = start + 3
            }
            [b'&', ..] if unescape => {
                skip_until = start + rest.iter().take(8).position(|byte| *byte == b';').unwrap_or(0)
            }
            _ if letter.is_alphanumeric() => {
                letters.push((letter.to_lowercase().next().unwrap_or(letter), start..start + letter.len_utf8()))
            }
            _ => {}
        }
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(secret: &str, text: &str) -> String {
        let mut text = text.to_string();
        Redactor::new([(&"key".into(), &secret.into())]).redact(&mut text);
        text
    }

    #[test]
    fn parameters_are_shown_without_secrets_or_passwords() {
        let params = serde_json::json!({ "who": "Ada", "password": "plum-42", "note": "is hush-4711", "unused": "x" });
        let task = serde_json::json!({ "url": "https://a.example", "goal": "{{who}} {{password}} {{note}}", "params": params });
        let task = Task::parse(&task.to_string(), None).unwrap();
        let mut masks = Masks::default();
        masks.add_run(&task, &[("pin".into(), "hush-4711".into())].into());
        let shown = Redactor::for_records(&masks, &task).params(&task);
        assert_eq!(Vec::from_iter(shown.values()), ["is {{pin}}", "{{password}}", "x", "Ada"]);
    }

    #[test]
    fn finds_a_secret_in_any_spelling() {
        let secret = "wk7Hq2/+ Tn5&Rb8é";
        let url: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let hex: String = secret.bytes().map(|byte| format!("{byte:02X}")).collect();
        for spelling in
            [secret, &secret.to_uppercase(), &url, &hex, "wk7Hq2/+ Tn5&amp;Rb8é", &STANDARD_NO_PAD.encode(secret)]
        {
            assert_eq!(redacted(secret, &format!("<{spelling}>")), "<{{key}}>", "{spelling}");
        }
    }

    #[test]
    fn finds_a_secret_inside_longer_base64() {
        for user in ["a:", "ab:", "abc:"] {
            let header = STANDARD_NO_PAD.encode(format!("{user}heron-gravel-58213;"));
            assert!(redacted("heron-gravel-58213", &header).replace("{{key}}", "").len() <= 12, "{header}");
        }
    }

    #[test]
    fn finds_a_regrouped_secret_and_a_long_piece() {
        assert_eq!(redacted("4000001234567899", "card 4000 0012 3456 7899."), "card {{key}}.");
        assert_eq!(redacted("heron-gravel-58213", "begins heron-gravel…"), "begins {{key}}…");
    }

    #[test]
    fn finds_a_secret_whose_spaces_and_accents_are_escaped() {
        for spelling in ["mein%20L%C3%B6we", "mein%2520L%25C3%25B6we", "mein L&ouml;we", "mein L&#246;we"] {
            assert_eq!(redacted("mein Löwe", spelling), "{{key}}", "{spelling}");
        }
        assert_eq!(redacted("я ты", "%D1%8F%20%D1%82%D1%8B"), "%{{key}}");
    }

    #[test]
    fn a_placeholder_shields_only_its_own_name() {
        assert_eq!(redacted("key", "{{key}} key"), "{{key}} {{key}}");
        assert!(!redacted("key-7319", "{{key}}7319").contains("7319"));
    }

    #[test]
    fn a_short_secret_is_found_only_as_written() {
        assert_eq!(redacted("123", "pin 123, steps 1 2 3"), "pin {{key}}, steps 1 2 3");
    }
}
