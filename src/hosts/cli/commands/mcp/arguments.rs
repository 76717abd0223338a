//! The tools' arguments, as `tools.json` describes them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use surefoot::task::{Expect, MAX_TASK_BYTES, Step, read_json, step_file};

/// The keys of a step whose value may be a control's number.
const TARGETS: [&str; 7] = ["click", "fill", "hover", "drag", "to", "upload", "read"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Open {
    pub url: String,
    #[serde(default)]
    pub origins: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Observe {
    pub search: Option<String>,
    pub part: Option<u32>,
    pub scroll: Option<Direction>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Down = 1,
    Up = -1,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Act {
    pub steps: Vec<Written>,
    #[serde(default)]
    pub observe: bool,
    #[serde(default)]
    pub again: bool,
}

/// A step as a task file has it.
#[derive(Deserialize)]
pub struct Written(#[serde(with = "step_file")] pub Step);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    #[serde(default)]
    pub numbered: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    pub expect: Expect,
    #[serde(default)]
    pub steps: Vec<Written>,
    pub goal: Option<String>,
    #[serde(default)]
    pub params: Map<String, Json>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub url: Option<String>,
    pub goal: Option<String>,
    #[serde(default)]
    pub params: Map<String, Json>,
    pub task: Option<PathBuf>,
    #[serde(default)]
    pub again: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tabs {
    pub select: Option<i32>,
    pub close: Option<i32>,
}

/// Many models write `null` for an argument that they leave out, and `12` for `"[12]"`. Gemini CLI adds an argument of
/// its own to every call.
pub fn read<T: DeserializeOwned>(mut arguments: Json) -> Result<T> {
    if let Some(arguments) = arguments.as_object_mut() {
        arguments.retain(|name, value| !value.is_null() && name != "wait_for_previous");
    }
    let steps = arguments.get_mut("steps").and_then(Json::as_array_mut).into_iter().flatten();
    for (key, value) in steps.filter_map(Json::as_object_mut).flatten() {
        if value.is_u64() && TARGETS.contains(&key.as_str()) {
            *value = format!("[{value}]").into();
        }
    }
    let json = arguments.to_string();
    ensure!(json.len() <= MAX_TASK_BYTES, "a call's arguments may be {} MiB at most", MAX_TASK_BYTES >> 20);
    // The line and column are those of a text that the client never saw.
    read_json(&json).map_err(|error| match error.place.split_once(" (line ") {
        Some((path, _)) => anyhow::anyhow!("{path}: {}", error.cause),
        None => anyhow::anyhow!(error.cause),
    })
}
