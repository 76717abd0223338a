//! A task file with all that it needs from this computer: its secrets and the files that it uploads.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use surefoot::learn::BatchRow;
use surefoot::plan::Plan;
use surefoot::protocol::client::Start;
use surefoot::services::{Redactor, clock, totp, yaml};
use surefoot::task::{MAX_TASK_BYTES, Secret, TODAY, Task};

/// For all of a task's files together: they reach the extension in one message, which Chromium limits to 64 MiB.
pub const MAX_UPLOAD_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct Job {
    pub task: Task,
    pub start: Start,
    /// For a batch's row: its key in the record of what may have been sent, where another may yet take it over.
    pub row: Option<String>,
    pub batch: Option<BatchRow>,
    /// What the paths of its uploads are relative to.
    folder: PathBuf,
}

/// What the record of runs calls a task.
#[derive(Serialize, Deserialize)]
pub struct Caption {
    pub goal: Option<String>,
    pub params: BTreeMap<String, String>,
    pub url: String,
    /// Its key in the record of what may have been sent.
    #[serde(default)]
    pub job: Option<String>,
    #[serde(default)]
    pub batch: Option<BatchRow>,
}

impl Job {
    /// A macro may upload files that the task itself does not name.
    pub fn follow(&mut self, plan: Plan) -> Result<()> {
        if let Some(recalled) = plan.recalled.as_ref().filter(|recalled| !recalled.files.is_empty()) {
            self.task.files.extend(recalled.files.clone());
            self.start.files = uploads(&self.task, &self.folder)?;
        }
        self.start.plan = plan;
        Ok(())
    }

    pub fn new(text: String, folder: &Path) -> Result<Self> {
        Self::with_secrets(text, folder, secrets)
    }

    /// `secrets` gives the values, in place of the environment.
    pub fn with_secrets(
        text: String,
        folder: &Path,
        secrets: impl FnOnce(&Task) -> Result<BTreeMap<String, String>>,
    ) -> Result<Self> {
        let task = parse(&text)?;
        let is_set = |name| env::var_os(name).is_some_and(|value| value == "1");
        let mut start = Start {
            task: text,
            today: task.bound.get(TODAY).cloned(),
            secrets: secrets(&task)?,
            files: uploads(&task, folder)?,
            force_wasm2js: is_set("SUREFOOT_FORCE_WASM2JS"),
            force_synthetic: is_set("SUREFOOT_FORCE_SYNTHETIC"),
            ..Start::default()
        };
        start.masks.add_run(&task, &start.secrets);
        Ok(Self { task, start, row: None, batch: None, folder: folder.into() })
    }

    pub fn redactor(&self) -> Redactor {
        Redactor::new(self.start.masks.iter())
    }

    pub fn caption(&self) -> Caption {
        let redactor = self.redactor();
        let params = Redactor::for_records(&self.start.masks, &self.task).params(&self.task);
        let (goal, url, batch) = (self.task.goal.clone(), self.task.url.clone(), self.batch.clone());
        let mut caption = Caption { goal, params, url, job: None, batch };
        caption.goal.iter_mut().chain([&mut caption.url]).for_each(|text| redactor.redact(text));
        caption
    }

    pub fn secret_variables(&self) -> Vec<String> {
        self.task.secrets.values().filter_map(|secret| secret.env.clone()).collect()
    }
}

pub fn parse(json: &str) -> Result<Task> {
    Ok(Task::parse_on(json, None, Some(&clock::today()))?)
}

/// As JSON. The path `-` is standard input.
pub fn read_task(path: &Path) -> Result<String> {
    let bytes =
        if path == "-" { take_at_most(io::stdin(), MAX_TASK_BYTES)? } else { read_at_most(path, MAX_TASK_BYTES)? };
    Ok(yaml::to_json(&decode(&bytes.with_context(|| format!("a task may be {} MiB at most", MAX_TASK_BYTES >> 20))?)?)?)
}

/// `None` for a file that is longer than `limit`.
pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    take_at_most(File::open(path)?, limit)
}

fn take_at_most(source: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

/// UTF-8, or the UTF-16 that a byte order mark announces. Anything else would be a guess at what gets typed.
pub fn decode(bytes: &[u8]) -> Result<String> {
    decode_as(bytes, UTF_8, "save the file as UTF-8")
}

pub fn decode_as(bytes: &[u8], encoding: &'static Encoding, advice: &str) -> Result<String> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        bail!("line {}: not valid {}; {advice}", before.split('\n').count(), encoding.name());
    }
    Ok(text.into_owned())
}

fn secrets(task: &Task) -> Result<BTreeMap<String, String>> {
    let entry = |(name, secret): (&String, _)| Ok((name.clone(), value_of(secret).context(format!("secrets.{name}"))?));
    let secrets = task.secrets.iter().map(entry).collect::<Result<_>>()?;
    Redactor::check_size(&secrets).map_err(anyhow::Error::msg)?;
    Ok(secrets)
}

fn value_of(secret: &Secret) -> Result<String> {
    let variable = secret.env.as_deref().context("needs \"env\", the name of the variable that holds it")?;
    let value = env::var_os(variable).with_context(|| format!("the environment variable {variable} is not set"))?;
    ensure!(!value.is_empty(), "the environment variable {variable} is empty");
    let value =
        value.into_string().ok().with_context(|| format!("the environment variable {variable} is not UTF-8"))?;
    if secret.totp {
        totp::code(&value, 0).with_context(|| format!("the environment variable {variable}"))?;
    }
    Ok(value)
}

fn uploads(task: &Task, folder: &Path) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    let mut room = MAX_UPLOAD_BYTES;
    for name in task.files() {
        if files.contains_key(&name) {
            continue;
        }
        let path = folder.join(&name);
        let place = || format!("upload of {}", path.display());
        let Some(bytes) = read_at_most(&path, room).with_context(place)? else {
            bail!("{}: a task's files may be {} MiB in all", place(), MAX_UPLOAD_BYTES >> 20);
        };
        room -= bytes.len();
        files.insert(name, BASE64_STANDARD.encode(bytes));
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "{\r\n\"goal\": \"Grüße 👋\"}";

    #[test]
    fn reads_what_windows_editors_save() {
        let marked = format!("\u{feff}{TEXT}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [TEXT.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn refuses_to_guess_a_legacy_encoding() {
        let error = decode(b"{\n\"goal\": \"Gr\xfc\xdfe\"}").unwrap_err();
        assert_eq!(error.to_string(), "line 2: not valid UTF-8; save the file as UTF-8");
    }
}
