//! One run's files: `result.json`, `action_history.jsonl`, `screenshot.png` and `downloads/`.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::job::Caption;
use super::live::{self, Broadcast};
use crate::options::output::{RunResult, to_json};
use anyhow::{Context, Result};
use serde::Serialize;
use surefoot::guard::Verdict;
use surefoot::run::{DriverKind, Report};
use surefoot::services::Redactor;
use surefoot::services::memory::{Ending, Retention};
use surefoot::state::{Status, TraceEntry};
use surefoot::task::Verb;
use tempfile::NamedTempFile;

pub const RESULT: &str = "result.json";
const HISTORY: &str = "action_history.jsonl";
pub const SCREENSHOT: &str = "screenshot.png";
const EXPORT_LOG: &str = "export.log";
const DOWNLOADS: &str = "downloads";

pub struct RunFolder {
    path: PathBuf,
    history: File,
    /// How many of the trace's entries the history holds.
    logged: usize,
    broadcast: Option<Broadcast>,
}

#[derive(Serialize)]
struct HistoryLine<'a> {
    step: u32,
    action: &'a Verb,
    target: &'a str,
    result: Verdict,
    ts: u64,
}

impl RunFolder {
    /// Its name sorts by time. Only the user can enter it, since it shows what they were signed in to.
    pub fn create(runs: &Path) -> io::Result<Self> {
        let now = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ-").to_string();
        let path = tempfile::Builder::new().prefix(&now).permissions(Permissions::from_mode(0o700)).tempdir_in(runs)?;
        Ok(Self {
            history: File::create_new(path.path().join(HISTORY))?,
            path: path.keep(),
            logged: 0,
            broadcast: None,
        })
    }

    /// Shows the run in `surefoot dashboard` until this is dropped. A run that cannot be shown goes on unseen.
    pub fn go_live(&mut self, caption: &Caption) {
        self.broadcast = Broadcast::begin(&self.path, caption).ok();
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the record of what may have been sent calls it.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// For a run that does not start after all.
    pub fn discard(self) {
        let _ = fs::remove_dir_all(&self.path);
    }

    /// A page can echo a secret into a file's name.
    pub fn mask_downloads(&self, redactor: &Redactor) -> io::Result<()> {
        for file in fs::read_dir(self.downloads()).into_iter().flatten() {
            let name = file?.file_name();
            let masked = redactor.redacted(name.to_string_lossy().into());
            if masked != name.to_string_lossy() {
                let names = (0..).map(|copy| if copy == 0 { masked.clone() } else { format!("{copy} {masked}") });
                let free = names.map(|name| self.downloads().join(name)).find(|path| !path.exists());
                fs::rename(self.downloads().join(name), free.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    pub fn id(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn downloads(&self) -> PathBuf {
        self.path.join(DOWNLOADS)
    }

    pub fn screenshot(&self) -> PathBuf {
        self.path.join(SCREENSHOT)
    }

    /// Appends the entries that have got their verdict since the last call.
    pub fn log(&mut self, trace: &[TraceEntry]) -> Result<()> {
        for TraceEntry { step, action, target, result, ts, .. } in trace.iter().skip(self.logged) {
            let Some(result) = *result else { break };
            let line = serde_json::to_string(&HistoryLine { step: *step, action, target, result, ts: *ts })? + "\n";
            self.history.write_all(line.as_bytes()).with_context(|| self.cannot_write(HISTORY))?;
            self.logged += 1;
        }
        Ok(())
    }

    /// A result that names an action in doubt must survive a power cut, or a person might repeat the action.
    pub fn save_result(&self, report: &Report) -> Result<()> {
        self.save_as_result(report, report)
    }

    pub fn save_outcome(&self, outcome: &RunResult) -> Result<()> {
        self.save_as_result(outcome, outcome.report())
    }

    fn save_as_result(&self, result: &impl Serialize, report: &Report) -> Result<()> {
        self.replace(RESULT, &to_json(result)?, !report.in_doubt.is_empty()).with_context(|| self.cannot_write(RESULT))
    }

    pub fn save_screenshot(&self, png: &[u8]) -> Result<PathBuf> {
        self.replace(SCREENSHOT, png, false).with_context(|| self.cannot_write(SCREENSHOT))?;
        Ok(self.screenshot())
    }

    /// For the process that sends the run's trace.
    pub fn create_export_log(&self) -> Result<File> {
        File::create(self.path.join(EXPORT_LOG)).with_context(|| self.cannot_write(EXPORT_LOG))
    }

    /// A reader sees the old content or the new, never a part.
    fn replace(&self, name: &str, content: &[u8], is_durable: bool) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.path)?;
        file.write_all(content)?;
        if is_durable {
            file.as_file().sync_all()?;
        }
        file.persist(self.path.join(name))?;
        if is_durable {
            // The file's name is in the run's folder, whose own name is in its parent.
            self.path.ancestors().take(2).try_for_each(|folder| File::open(folder)?.sync_all())?;
        }
        Ok(())
    }

    fn cannot_write(&self, name: &str) -> String {
        format!("cannot write {}", self.path.join(name).display())
    }
}

/// The result in a run's folder, or its last draft, ended. No action runs before its draft is there.
pub fn last_result(folder: &Path) -> Option<Report> {
    let killed = "the command was killed".into();
    match fs::read(folder.join(RESULT)) {
        Ok(json) => {
            let report: Report = serde_json::from_slice(&json).ok()?;
            let is_draft = report.reason.as_deref() == Some(Report::CUT_OFF);
            Some(if is_draft { report.cut_short(Status::Error, killed) } else { report })
        }
        // The history is there from the start, and expires no later than the result.
        Err(error) if error.kind() == io::ErrorKind::NotFound && is_empty(&folder.join(HISTORY)) => {
            Some(Report::before_start(DriverKind::Browser, Status::Error, killed))
        }
        Err(_) => None,
    }
}

/// How far the run of an open entry got.
pub fn inspect(folder: &str) -> Option<Ending> {
    let ending = Ending::from(&last_result(folder.as_ref())?);
    // One that is still under way will go on to more items.
    Some(if live::run_in(folder.as_ref()).is_some() { Ending { spent: Vec::new(), ..ending } } else { ending })
}

fn is_empty(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.len() == 0)
}

/// `None` for a name that is not a run's.
pub fn started_at(id: &str) -> Option<u64> {
    id.split_once('-')?.0.parse::<jiff::Timestamp>().ok()?.as_millisecond().try_into().ok()
}

/// Only files that Surefoot wrote expire: never a download, nor anything that the user put there.
pub fn expired_files(folder: &Path, retention: Retention, now: u64) -> Vec<PathBuf> {
    let Some(start) = folder.file_name().and_then(|name| started_at(name.to_str()?)) else { return Vec::new() };
    let (run, steps) = (retention.run_expires_at(start), retention.steps_expire_at(start));
    let files = [(HISTORY, steps), (RESULT, run), (SCREENSHOT, run), (EXPORT_LOG, run)];
    let expired = files.into_iter().chain(live::FILES.map(|name| (name, steps))).filter(|(_, time)| *time <= now);
    expired.map(|(name, _)| folder.join(name)).filter(|file| file.exists()).collect()
}

/// Removes the files, and the folder if that empties it. Another run may be doing the same.
pub fn remove(folder: &Path, files: &[PathBuf]) -> io::Result<()> {
    let mut failures = files.iter().filter_map(|file| fs::remove_file(file).err());
    if let Some(error) = failures.find(|error| error.kind() != io::ErrorKind::NotFound) {
        return Err(error);
    }
    for emptied in [&folder.join(DOWNLOADS), folder] {
        let _ = fs::remove_dir(emptied);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use surefoot::state::Source;

    use super::*;

    fn click(step: u32, result: Option<Verdict>) -> TraceEntry {
        let (action, target) = (Verb::Click, "Next".into());
        TraceEntry { step, action, target, source: Source::Task, ts: 7, result, evidence: None }
    }

    #[test]
    fn each_entry_is_logged_once_when_it_has_its_verdict() {
        let runs = tempfile::tempdir().unwrap();
        let mut folder = RunFolder::create(runs.path()).unwrap();
        let mut history_after = |trace: &[TraceEntry]| {
            folder.log(trace).unwrap();
            fs::read_to_string(folder.path().join(HISTORY)).unwrap()
        };
        let first = click(1, Some(Verdict::StateChanged));
        let line = "{\"step\":1,\"action\":\"click\",\"target\":\"Next\",\"result\":\"state_changed\",\"ts\":7}\n";

        assert_eq!(history_after(&[click(1, None)]), "");
        assert_eq!(history_after(&[first.clone(), click(2, None)]), line);
        assert_eq!(history_after(&[first, click(2, Some(Verdict::NoChange))]).lines().count(), 2);
    }
}
