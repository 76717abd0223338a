//! Why a file is refused: the place, the cause, and what was probably meant.

use serde::de::DeserializeOwned;

/// A message quotes the file, and must stay short whatever the file holds.
const LONGEST_MESSAGE: usize = 300;
/// Comparing two names takes the product of their lengths.
const LONGEST_NAME: usize = 64;

/// Why a task is refused, and where in its file.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct TaskError {
    pub place: String,
    pub cause: String,
}

impl TaskError {
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { place: shortened(place.into()), cause: shortened(cause.into()) }
    }
}

pub(super) fn refuse<T>(place: impl Into<String>, cause: impl Into<String>) -> Result<T, TaskError> {
    Err(TaskError::new(place, cause))
}

/// Keeps the end, where the advice is.
fn shortened(mut text: String) -> String {
    if text.len() > LONGEST_MESSAGE {
        let kept = LONGEST_MESSAGE / 2;
        text.replace_range(text.floor_char_boundary(kept)..text.floor_char_boundary(text.len() - kept), "…");
    }
    text
}

pub(super) fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let start = |name: &str| name[..name.floor_char_boundary(LONGEST_NAME)].to_lowercase();
    let word = start(word);
    known.min_by_key(|candidate| strsim::osa_distance(&word, &start(candidate)))
}

/// serde's words are a programmer's.
fn plainly(message: &str) -> String {
    const STRICT: &str = "JSON has no comments, no NaN, and only straight double quotes";
    match message.rsplit_once("expected ") {
        Some((found, "u8" | "u16" | "u32" | "u64")) => {
            format!("{found}expected a whole number, with no quotes or point")
        }
        Some((found, "f64")) => format!("{found}expected a number, with no quotes"),
        Some(("", "value")) => format!("expected a value; {STRICT}"),
        _ if message == "key must be a string" => format!("expected a key; {STRICT}"),
        _ if message.starts_with("EOF") => "the file ends too soon: it is empty, or was cut short".into(),
        _ => message.into(),
    }
}

/// Reads JSON, and explains a fault by its place and cause.
pub fn read_json<T: DeserializeOwned>(json: &str) -> Result<T, TaskError> {
    let mut reader = serde_json::Deserializer::from_str(json.trim_start_matches('\u{feff}'));
    let explain = |path: String, error: serde_json::Error| {
        let position = format!("line {} column {}", error.line(), error.column());
        let message = error.to_string();
        let message = message.trim_end_matches(&format!(" at {position}"));
        // serde writes: unknown field `x`, expected one of `a`, `b`
        let cause = match message.strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected")) {
            Some((key, known)) => {
                let near = nearest(key, known.split('`').skip(1).step_by(2)).unwrap_or_default();
                format!("unknown key \"{key}\"; did you mean \"{near}\"?")
            }
            None => plainly(message),
        };
        let is_root = path.trim_matches(['.', '?']).is_empty();
        TaskError::new(if is_root { position } else { format!("{path} ({position})") }, cause)
    };
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| explain(error.path().to_string(), error.into_inner()))?;
    reader.end().map_err(|error| explain(String::new(), error))?;
    Ok(value)
}
