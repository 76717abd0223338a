//! A task file in YAML, as JSON. Each thing stays on its line, so that a later complaint names the right one.
//!
//! A word is text as it is written, so `007`, `no` and `1.10` stay so, unless its key takes a number or a flag.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::task::{MAX_TASK_BYTES, TaskError};

const NUMBERS: [&str; 5] = ["budget", "count", "nth", "patience", "payments"];
const FLAGS: [&str; 5] = ["back", "confirm", "recover", "repeatable", "totp"];
/// What lies under these is the user's own: its keys mean nothing here.
const VALUES: [&str; 4] = ["fields", "params", "value", "where"];
const DEEPEST: usize = 127;

/// A list or a mapping that has begun.
struct Open {
    is_mapping: bool,
    /// Of its items, or of its keys and values.
    count: usize,
    key: String,
    anchor: usize,
    start: usize,
}

/// JSON is passed on as it is.
pub fn to_json(text: &str) -> Result<String, TaskError> {
    let content = text.trim_start_matches('\u{feff}');
    if text.len() > MAX_TASK_BYTES || content.trim_start().starts_with(['{', '[']) || content.trim().is_empty() {
        return Ok(text.into());
    }
    let (mut json, mut line, mut open, mut anchors) = (String::new(), 1, Vec::<Open>::new(), BTreeMap::new());
    for event in Parser::new_from_str(content) {
        let (event, span) = event.map_err(|it| TaskError::new(format!("line {}", it.marker().line()), it.info()))?;
        let refuse = |cause: &str| Err(TaskError::new(format!("line {}", span.start.line()), cause));
        let is_key = open.last().is_some_and(|it| it.is_mapping && it.count % 2 == 0);
        match event {
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(ended) = open.pop() else { continue };
                json.push(if ended.is_mapping { '}' } else { ']' });
                anchors.insert(ended.anchor, ended.start..json.len());
                continue;
            }
            Event::Scalar(..) | Event::Alias(_) | Event::SequenceStart(..) | Event::MappingStart(..) => {}
            _ => continue,
        }
        match open.last_mut() {
            Some(around) => {
                json += if around.count == 0 {
                    ""
                } else if around.is_mapping && !is_key {
                    ":"
                } else {
                    ","
                };
                around.count += 1;
            }
            None if json.is_empty() && matches!(event, Event::MappingStart(..)) => {}
            None => return refuse("a task is one JSON object, or one YAML mapping with keys such as url and steps"),
        }
        json += &"\n".repeat(span.start.line().saturating_sub(line));
        line = line.max(span.start.line());
        let start = json.len();
        match event {
            Event::Scalar(word, style, anchor, _) => {
                match open.last_mut().filter(|_| is_key) {
                    Some(mapping) => {
                        json += &serde_json::Value::from(&*word).to_string();
                        mapping.key = word.into();
                    }
                    None => json += &scalar(&word, style == ScalarStyle::Plain, span.start == span.end, &open),
                }
                anchors.insert(anchor, start..json.len());
            }
            _ if is_key => return refuse("put quotes round a text that begins with a placeholder, as in \"{{name}}\""),
            Event::Alias(anchor) => {
                let Some(earlier) = anchors.get(&anchor).cloned() else { return refuse("it refers to itself") };
                json += &json[earlier].replace('\n', "");
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                json.push(if is_mapping { '{' } else { '[' });
                open.push(Open { is_mapping, count: 0, key: String::new(), anchor, start });
            }
            _ => {}
        }
        if json.len() > MAX_TASK_BYTES || open.len() > DEEPEST {
            return refuse(&format!("a task may be {} MiB and {DEEPEST} levels at most", MAX_TASK_BYTES >> 20));
        }
    }
    Ok(json)
}

fn scalar(word: &str, is_plain: bool, is_absent: bool, open: &[Open]) -> String {
    let is_users = open.iter().any(|around| VALUES.contains(&&*around.key));
    let key = open.last().map_or("", |around| &around.key);
    let flag = match &*word.to_lowercase() {
        "true" => Some("true"),
        "false" => Some("false"),
        "yes" if !is_users => Some("true"),
        "no" if !is_users => Some("false"),
        _ => None,
    };
    match flag {
        _ if !is_plain => serde_json::Value::from(word).to_string(),
        _ if is_absent || word.is_empty() => if is_users { "\"\"" } else { "null" }.into(),
        Some(flag) if !key.is_empty() && (is_users && word == flag || FLAGS.contains(&key) && !is_users) => flag.into(),
        _ if !is_users && NUMBERS.contains(&key) && word.parse::<serde_json::Number>().is_ok() => word.into(),
        _ => serde_json::Value::from(word).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::task::Task;

    #[test]
    fn a_word_stays_as_written_unless_its_key_takes_a_number_or_a_flag() {
        let yaml = "# Mine\r\nbudget: 20\r\nrecover: no\r\nfields: &all\r\n  Code: 007\r\n  count: 1.10\r\n  Land: no\r\n  \
            News: true\r\n  Word: 'true'\r\n  Note:\r\n  Tags: [true, null]\r\nparams: *all\r\n";
        let all = json!({
            "Code": "007", "count": "1.10", "Land": "no", "News": true, "Word": "true", "Note": "", "Tags": ["true", "null"]
        });
        let read: Value = serde_json::from_str(&to_json(yaml).unwrap()).unwrap();
        assert_eq!(read, json!({ "budget": 20, "recover": false, "fields": all, "params": all }));
    }

    #[test]
    fn a_fault_is_named_by_its_line() {
        let bomb = (1..30)
            .fold("a0: &a0 [x, x]\n".to_string(), |all, n| all + &format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        for (yaml, complaint) in [
            ("url: https://a.test/\n\nsteps:\n  - clik: Save\n", "(line 4 column"),
            ("steps:\n  - click: {{name}}\n", "line 2: put quotes round"),
            ("url: a\n  b: c\n", "line 2: "),
            ("url: a\n---\nurl: b\n", "line 3: a task is one"),
            (&bomb, "4 MiB"),
        ] {
            let error = to_json(yaml).and_then(|json| Task::parse(&json, None)).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
