//! A browser that runs tasks one after another, and the host's side of each run.

use std::rc::Rc;
use std::time::Duration;

use super::interrupt::Interrupts;
use super::job::Job;
use super::live;
use super::run_folder::RunFolder;
use super::steering::Steering;
use crate::browser::{Bridge, Launcher};
use crate::options::memory::Memory;
use crate::terminal::approval;
use crate::terminal::progress::Progress;
use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use surefoot::learn::Turn;
use surefoot::plan::Lesson;
use surefoot::protocol::client::{ClientMessage, HostReply, HostRequest, Phase, RunView, Start, WorkerMessage};
use surefoot::run::{DriverKind, Outcome, Report};
use surefoot::services::model::Model;
use surefoot::services::planner;
use surefoot::state::Status;
use surefoot::task::origin_of;
use tokio::time::timeout;

const START_LIMIT: Duration = Duration::from_secs(60);
/// How long the worker has to end a run that it was told to stop.
const STOP_LIMIT: Duration = Duration::from_secs(3);
/// The worker keeps the run's deadlines. This one, with several times the task's patience, is for a dead worker.
const SILENCE_LIMIT: Duration = Duration::from_secs(120);

/// The result, and what there is to learn from it.
pub type Ending = (Report, Option<Lesson>, Vec<Turn>);

/// Dropping it lets go of the browser, as [`Bridge`] says.
pub struct Session {
    bridge: Bridge,
    /// The worker has a run, which must be dismissed before the next.
    has_run: bool,
    pub steering: Option<Rc<Steering>>,
    /// The browser or the extension failed, and can serve no further run.
    pub is_broken: bool,
    /// The tab of the last run, if that was complete.
    pub completed_in: Option<i32>,
}

impl Session {
    pub async fn open(launcher: &Launcher) -> Result<Self> {
        Ok(Self {
            bridge: launcher.open().await?,
            has_run: false,
            steering: None,
            is_broken: false,
            completed_in: None,
        })
    }

    pub fn bridge(&mut self) -> &mut Bridge {
        &mut self.bridge
    }

    /// Always gives a result: when the worker cannot finish the run, its last draft is cut short.
    pub async fn run(
        &mut self,
        job: Job,
        memory: &Memory,
        model: Option<&Model>,
        folder: &mut RunFolder,
        progress: &mut Progress,
        interrupts: &mut Interrupts,
    ) -> Ending {
        let is_reused = std::mem::replace(&mut self.has_run, true);
        let silence_limit = SILENCE_LIMIT + 5 * Duration::from_millis(job.task.patience_ms.into());
        let mut host = Host {
            bridge: &mut self.bridge,
            steering: self.steering.as_deref(),
            model,
            folder,
            progress,
            silence_limit,
            is_stopping: false,
            draft: None,
            memory,
            origins: job.task.origins.clone(),
            presses: Vec::new(),
            row: job.row,
            completed_in: &mut self.completed_in,
        };

        let reason = tokio::select! {
            outcome = host.start(job.start, is_reused) => {
                self.is_broken = outcome.is_err();
                return outcome.unwrap_or_else(|error| host.cut_short(Status::Error, format!("{error:#}")));
            }
            reason = interrupts.next() => reason,
        };
        let stopped = tokio::select! {
            outcome = timeout(STOP_LIMIT, host.stop()) => outcome.ok().and_then(Result::ok),
            _ = interrupts.next() => None,
        };
        stopped.unwrap_or_else(|| host.cut_short(Status::Cancelled, reason))
    }
}

/// Serves one run.
struct Host<'a> {
    bridge: &'a mut Bridge,
    steering: Option<&'a Steering>,
    model: Option<&'a Model>,
    folder: &'a mut RunFolder,
    progress: &'a mut Progress,
    silence_limit: Duration,
    is_stopping: bool,
    /// The result if the browser died now.
    draft: Option<Report>,
    memory: &'a Memory,
    /// Where the run has been, and what memory has been told that it pressed.
    origins: Vec<String>,
    presses: Vec<u64>,
    /// As in [`Job::row`], until the row is known to be this run's for good.
    row: Option<String>,
    completed_in: &'a mut Option<i32>,
}

impl Host<'_> {
    async fn start(&mut self, start: Start, is_reused: bool) -> Result<Ending> {
        if is_reused {
            self.bridge.send(&ClientMessage::Dismiss).await?;
            timeout(START_LIMIT, self.bridge.wait_until_idle()).await.context("the last run has not ended")??;
        }
        self.bridge.download_into(&self.folder.downloads()).await?;
        let start = ClientMessage::Start(Box::new(start));
        self.bridge.send(&start).await?;
        self.progress.doing("Loading the page");
        self.serve(&start).await
    }

    async fn stop(&mut self) -> Result<Ending> {
        self.is_stopping = true;
        self.progress.doing("Stopping");
        self.bridge.send(&ClientMessage::Stop).await?;
        self.serve(&ClientMessage::Stop).await
    }

    /// `asked` is the last thing sent, which a worker that was being stopped may have lost.
    async fn serve(&mut self, asked: &ClientMessage) -> Result<Ending> {
        let mut is_paused = false;
        // The page can be reloaded or closed, and the browser can die, while the model thinks.
        let mut consultations = FuturesUnordered::new();
        loop {
            let limit = if is_paused || !consultations.is_empty() { Duration::MAX } else { self.silence_limit };
            let message = tokio::select! {
                message = timeout(limit, self.receive()) => message.ok().context("the extension stopped answering")??,
                Some((id, reply)) = consultations.next() => {
                    self.reply(id, reply).await?;
                    continue;
                }
            };
            match message {
                WorkerMessage::Welcome { .. } if self.is_stopping || self.draft.is_none() => {
                    self.bridge.send(asked).await?
                }
                WorkerMessage::Run { run: Some(run) } if run.phase == Phase::Finished => {
                    *self.completed_in = (run.report.status == Status::Complete).then_some(run.tab);
                    return Ok((run.report, run.lesson, run.turns));
                }
                WorkerMessage::Run { run: Some(run) } => {
                    is_paused = run.phase == Phase::Paused;
                    self.take_draft(run.report)?;
                    if let Some(question) = run.question.filter(|_| !self.is_stopping) {
                        self.progress.ask(&question);
                        live::show_question(self.folder.path(), Some(&question));
                        let is_approved = approval::read_answer(question.is_pause).await;
                        live::show_question(self.folder.path(), None);
                        self.progress.answered();
                        self.bridge.send(&ClientMessage::Approve { is_approved }).await?;
                    }
                }
                WorkerMessage::Run { run: None } if self.draft.is_some() => bail!("the extension lost the run"),
                WorkerMessage::Refused { reason } => bail!("the extension refused the task: {reason}"),
                WorkerMessage::Request { id, request: HostRequest::Consult { user, png, is_for_stronger } } => {
                    self.progress.doing(if is_for_stronger { "Asking the strong model" } else { "Asking the model" });
                    let model =
                        if is_for_stronger { self.model.and_then(|it| it.stronger.as_deref()) } else { self.model };
                    consultations.push(consult(model, user, png).map(move |reply| (id, reply)));
                }
                WorkerMessage::Request { id, request } => {
                    let reply = self.answer(request).await;
                    self.reply(id, reply).await?;
                }
                _ => {}
            }
        }
    }

    async fn reply(&mut self, id: u32, reply: Result<HostReply>) -> Result<()> {
        let reply = reply.unwrap_or_else(|error| HostReply::Failed { reason: format!("{error:#}") });
        self.bridge.send(&ClientMessage::Reply { id, reply }).await
    }

    /// Any draft in the message is whole.
    async fn next_message(&mut self) -> Result<WorkerMessage> {
        let mut message = live::receive(self.bridge, self.folder.path()).await?;
        match (&mut message, &self.draft) {
            (WorkerMessage::Run { run: Some(run) }, Some(last)) => run.report.continue_from(last),
            (WorkerMessage::Request { request: HostRequest::Journal { draft }, .. }, Some(last)) => {
                draft.continue_from(last)
            }
            _ => {}
        }
        Ok(message)
    }

    async fn receive(&mut self) -> Result<WorkerMessage> {
        let Some(steering) = self.steering else { return self.next_message().await };
        loop {
            let message = tokio::select! {
                message = self.next_message() => message?,
                Some(order) = steering.next_order() => {
                    self.is_stopping |= matches!(order, ClientMessage::Stop);
                    self.bridge.send(&order).await?;
                    continue;
                }
            };
            if let WorkerMessage::Run { run: Some(run) } = &message {
                self.note_presses(run).await?;
            }
            steering.pass_on(&message);
            // Once the run has started, a refusal is of an order.
            if self.draft.is_none() || !matches!(message, WorkerMessage::Refused { .. }) {
                return Ok(message);
            }
        }
    }

    /// A press is in the view before its draft is journalled, so memory has it before it is made.
    async fn note_presses(&mut self, run: &RunView) -> Result<()> {
        let presses: Vec<u64> = run.account.iter().flat_map(|account| account.handover.commits.clone()).collect();
        if self.presses != presses {
            self.presses = presses;
            self.origins.extend(origin_of(&run.url).filter(|origin| !self.origins.contains(origin)));
            for origin in &self.origins {
                self.memory.note_presses(origin, &self.folder.name(), &self.presses).await?;
            }
        }
        Ok(())
    }

    async fn answer(&mut self, request: HostRequest) -> Result<HostReply> {
        match request {
            HostRequest::Journal { draft } => {
                self.folder.save_result(&draft)?;
                let has_pressed = draft.outcome() != Outcome::NotSent;
                self.take_draft(*draft)?;
                if let Some(key) = self.row.as_ref().filter(|_| has_pressed) {
                    let is_kept = self.memory.keep_row(key, &self.folder.name()).await?;
                    ensure!(is_kept, "another machine has taken the row over");
                    self.row = None;
                }
                // A `stop` can overtake the start of its run.
                ensure!(!self.is_stopping, "the user stopped the run");
                Ok(HostReply::Done)
            }
            HostRequest::Consult { .. } | HostRequest::Dashboard { .. } => bail!("this command does not serve that"),
            HostRequest::SaveScreenshot { png } => {
                let path = self.folder.save_screenshot(&BASE64_STANDARD.decode(png)?)?;
                Ok(HostReply::Saved { path: path.display().to_string() })
            }
        }
    }

    fn take_draft(&mut self, draft: Report) -> Result<()> {
        let draft = self.draft.insert(draft);
        self.progress.show(&draft.trace);
        self.folder.log(&draft.trace)
    }

    fn cut_short(self, status: Status, reason: String) -> Ending {
        let report = match self.draft {
            Some(draft) => draft.cut_short(status, reason),
            None => Report::before_start(DriverKind::Browser, status, reason),
        };
        (report, None, Vec::new())
    }
}

async fn consult(model: Option<&Model>, user: String, png: Option<String>) -> Result<HostReply> {
    let png = png.map(|png| BASE64_STANDARD.decode(png)).transpose()?;
    let (consultation, usage) = planner::consult(model.context("no model is set")?, user, png).await;
    Ok(HostReply::Consulted { consultation, usage })
}
