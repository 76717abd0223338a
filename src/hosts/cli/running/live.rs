//! How `surefoot dashboard` watches a run of another process: through files in the run's folder.
//!
//! The run holds a lock on [`CAPTION`], which ends with its process. A watcher asks for one picture of the page by
//! making [`WANTED`], and takes it away from [`PICTURE`].

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::job::Caption;
use super::run_folder::{self, RESULT};
use crate::browser::Bridge;
use anyhow::Result;
use surefoot::protocol::client::{ClientMessage, Phase, WorkerMessage};
use surefoot::protocol::dashboard::{LiveRun, Preview};
use surefoot::run::{Ask, DriverKind, Report};
use surefoot::state::Status;
use tempfile::NamedTempFile;
use tokio::time::timeout;

const CAPTION: &str = "live.json";
const WANTED: &str = "live-view.wanted";
const PICTURE: &str = "live-view.json";
const QUESTION: &str = "live-question.json";
/// The caption stays until the store has the run. Only a run that was killed leaves the others behind.
pub const FILES: [&str; 4] = [CAPTION, WANTED, PICTURE, QUESTION];
const WATCHER_POLL: Duration = Duration::from_millis(200);

/// The run's side. Until it is dropped, the run is live.
pub struct Broadcast {
    folder: PathBuf,
    _locked: File,
}

impl Broadcast {
    pub fn begin(folder: &Path, caption: &Caption) -> io::Result<Self> {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(caption)?)?;
        file.as_file().lock()?;
        Ok(Self { _locked: file.persist(folder.join(CAPTION))?, folder: folder.into() })
    }
}

impl Drop for Broadcast {
    fn drop(&mut self) {
        for name in [WANTED, PICTURE, QUESTION] {
            let _ = fs::remove_file(self.folder.join(name));
        }
    }
}

/// The worker's next message about the run in `folder`. Meanwhile, watchers get their pictures.
pub async fn receive(bridge: &mut Bridge, folder: &Path) -> Result<WorkerMessage> {
    loop {
        if fs::remove_file(folder.join(WANTED)).is_ok() {
            bridge.send(&ClientMessage::Preview).await?;
        }
        match timeout(WATCHER_POLL, bridge.receive()).await {
            // A picture that cannot be written is no fault of the run's.
            Ok(Ok(WorkerMessage::Preview { preview })) => drop(leave_picture(folder, &preview)),
            Ok(message) => return message,
            Err(_) => {}
        }
    }
}

/// What the terminal is waiting for, if anything. A watcher that cannot be told is no fault of the run's.
pub fn show_question(folder: &Path, question: Option<&Ask>) {
    let _ = match question {
        Some(question) => fs::write(folder.join(QUESTION), serde_json::to_vec(question).unwrap_or_default()),
        None => fs::remove_file(folder.join(QUESTION)),
    };
}

fn leave_picture(folder: &Path, preview: &Preview) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(preview)?)?;
    Ok(file.persist(folder.join(PICTURE)).map(drop)?)
}

/// The run in `folder`, if its process is still at work on it.
pub fn run_in(folder: &Path) -> Option<LiveRun> {
    let caption = File::open(folder.join(CAPTION)).ok()?;
    let Err(TryLockError::WouldBlock) = caption.try_lock_shared() else { return None };
    let Caption { goal, params, url, .. } = serde_json::from_reader(caption).ok()?;
    let id = folder.file_name()?.to_str()?;
    let draft = fs::read(folder.join(RESULT)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let report = draft.unwrap_or_else(|| Report::before_start(DriverKind::Browser, Status::Error, String::new()));
    let started_at = run_folder::started_at(id)?;
    let question: Option<Ask> =
        fs::read(folder.join(QUESTION)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let phase = if question.is_some() { Phase::Paused } else { Phase::Running };
    Some(LiveRun { id: id.into(), goal, params, turns: Vec::new(), url, started_at, phase, question, report })
}

/// The caption of a run whose process has let go of it, and that the store may never have heard of.
pub fn unrecorded(folder: &Path) -> Option<Caption> {
    let caption = File::open(folder.join(CAPTION)).ok()?;
    caption.try_lock_shared().ok()?;
    serde_json::from_reader(caption).ok()
}

pub fn mark_recorded(folder: &Path) {
    let _ = fs::remove_file(folder.join(CAPTION));
}

/// Takes the picture that was asked for last time, and asks for the next.
pub fn preview_of(folder: &Path) -> Option<Preview> {
    run_in(folder)?;
    let picture = fs::read(folder.join(PICTURE));
    let _ = fs::remove_file(folder.join(PICTURE));
    File::create(folder.join(WANTED)).ok()?;
    serde_json::from_slice(&picture.ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::super::run_folder::RunFolder;
    use super::*;

    fn caption() -> Caption {
        Caption {
            goal: Some("Buy {{item}}".into()),
            params: Default::default(),
            url: "https://shop.example/".into(),
            job: None,
            batch: None,
        }
    }

    #[test]
    fn a_run_is_live_only_while_it_holds_its_lock() {
        let runs = tempfile::tempdir().unwrap();
        let folder = RunFolder::create(runs.path()).unwrap();
        let broadcast = Broadcast::begin(folder.path(), &caption()).unwrap();
        let live = run_in(folder.path()).unwrap();
        assert_eq!((live.id, live.goal), (folder.id(), caption().goal));
        assert!(unrecorded(folder.path()).is_none());

        drop(broadcast);
        assert!(run_in(folder.path()).is_none());
        assert_eq!(unrecorded(folder.path()).unwrap().goal, caption().goal);
        mark_recorded(folder.path());
        assert!(unrecorded(folder.path()).is_none());
    }

    #[test]
    fn a_picture_is_taken_away_once_and_none_outlives_the_run() {
        let runs = tempfile::tempdir().unwrap();
        let folder = RunFolder::create(runs.path()).unwrap();
        let broadcast = Broadcast::begin(folder.path(), &caption()).unwrap();
        let picture = Preview::Image { url: "data:,".into() };
        leave_picture(folder.path(), &picture).unwrap();
        assert_eq!([preview_of(folder.path()), preview_of(folder.path())], [Some(picture.clone()), None]);
        assert!(folder.path().join(WANTED).exists());

        leave_picture(folder.path(), &picture).unwrap();
        drop(broadcast);
        assert_eq!(preview_of(folder.path()), None);
        assert!([WANTED, PICTURE].iter().all(|name| !folder.path().join(name).exists()));
    }
}
