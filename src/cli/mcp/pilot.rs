//! Starts runs and steers them, and keeps what passes from one to the next: the tab, and what may have been sent.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use surefoot::agent::{Report, Status};
use surefoot::plan::{Handover, Order, Shown};
use surefoot::protocol::client::{ClientMessage, RunView, TabChange, TabView, WorkerMessage};
use tokio::sync::mpsc;

use crate::cli::job::Job;
use crate::cli::memory::Memory;
use crate::cli::progress::Progress;
use crate::cli::runner::Runner;
use crate::cli::steering::Helm;

pub struct Pilot {
    helm: Helm,
    jobs: mpsc::UnboundedSender<Job>,
    /// Each run's result, and whether its browser is still there.
    endings: mpsc::UnboundedReceiver<(Result<Report>, bool)>,
    is_live: bool,
    is_stopping: bool,
    last_order: u32,
    pub tab: Option<i32>,
    /// The run under way, or the last, as the worker last told of it.
    pub view: Option<RunView>,
    handover: Handover,
}

pub enum Outcome {
    /// The run waits for the next order.
    Turn(Shown, Option<Result<String, String>>),
    Ended(Box<Report>),
}

enum News {
    Worker(WorkerMessage),
    Ended(Result<Report>),
}

impl Pilot {
    /// The future does the runs, and ends when the pilot is dropped.
    pub fn new<'a>(helm: Helm, mut runner: Runner<'a>, memory: &'a Memory) -> (Self, impl Future<Output = ()> + 'a) {
        let ((jobs, mut to_do), (ended, endings)) = (mpsc::unbounded_channel::<Job>(), mpsc::unbounded_channel());
        let engine = async move {
            while let Some(job) = to_do.recv().await {
                let mut progress = Progress::start(&job.caption().url);
                let ending = match runner.run(job, &mut progress).await {
                    Ok(mut finished) => {
                        progress.finish(&finished.report, finished.folder.path());
                        finished.take_goal_from_lesson();
                        Ok(finished.remember(memory).await)
                    }
                    Err(error) => Err(error),
                };
                let _ = ended.send((ending, runner.has_browser()));
                if let Some(steering) = &runner.steering {
                    steering.drop_orders().await;
                }
            }
        };
        let handover = Handover::default();
        let pilot = Self {
            helm,
            jobs,
            endings,
            is_live: false,
            is_stopping: false,
            last_order: 0,
            tab: None,
            view: None,
            handover,
        };
        (pilot, engine)
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Whether anything may have reached the server since a run last ended `complete`.
    pub fn has_commits(&self) -> bool {
        let live = self.view.iter().filter(|_| self.is_live).flat_map(|view| &view.account);
        live.map(|account| &account.handover).chain([&self.handover]).any(|handover| !handover.commits.is_empty())
    }

    /// Takes in what happened while the client was thinking. Gives the result of a run that ended meanwhile.
    pub fn catch_up(&mut self) -> Option<Report> {
        while let Ok(message) = self.helm.news.try_recv() {
            self.note(&message);
        }
        let (ending, has_browser) = self.endings.try_recv().ok()?;
        self.note_ending(ending, has_browser).ok()
    }

    /// Ends the run under way, and starts this one in its tab. A run that nobody steers is awaited to its end.
    pub async fn start(&mut self, mut job: Job) -> Result<Outcome> {
        self.stop().await;
        job.start.tab = self.tab;
        if let Some(handover) = &mut job.start.plan.client {
            handover.clone_from(&self.handover);
        }
        self.jobs.send(job).ok().context("the browser has been closed")?;
        (self.is_live, self.last_order, self.view) = (true, 0, None);
        self.outcome(None).await
    }

    pub async fn order(&mut self, order: Order, files: BTreeMap<String, String>) -> Result<Outcome> {
        self.last_order += 1;
        let order = Order { number: self.last_order, files: files.keys().cloned().collect(), ..order };
        let message = ClientMessage::Order { order: Box::new(order), files };
        self.send(message.clone());
        self.outcome(Some(message)).await
    }

    pub async fn tabs(&mut self, change: Option<TabChange>) -> Result<Vec<TabView>> {
        self.send(ClientMessage::Tabs { change });
        loop {
            match self.next().await {
                News::Worker(WorkerMessage::Tabs { tabs }) => return Ok(tabs),
                News::Worker(WorkerMessage::Refused { reason }) => bail!(reason),
                News::Worker(_) => {}
                News::Ended(ending) => bail!(ending?.reason.unwrap_or_default()),
            }
        }
    }

    pub async fn stop(&mut self) {
        self.is_stopping = true;
        if self.is_live {
            self.send(ClientMessage::Stop);
        }
        while self.is_live {
            self.next().await;
        }
        self.is_stopping = false;
    }

    fn send(&self, message: ClientMessage) {
        let _ = self.helm.orders.send(message);
    }

    async fn outcome(&mut self, order: Option<ClientMessage>) -> Result<Outcome> {
        loop {
            match self.next().await {
                News::Worker(WorkerMessage::Turn { order, shown, png }) if order == self.last_order => {
                    return Ok(Outcome::Turn(*shown.unwrap_or_default(), png));
                }
                // A worker that was being stopped may have lost the order. The run takes it only once.
                News::Worker(WorkerMessage::Turn { shown: None, .. }) => {
                    order.iter().for_each(|it| self.send(it.clone()))
                }
                News::Worker(_) => {}
                News::Ended(ending) => return Ok(Outcome::Ended(Box::new(ending?))),
            }
        }
    }

    async fn next(&mut self) -> News {
        tokio::select! {
            biased;
            Some(message) = self.helm.news.recv() => {
                self.note(&message);
                News::Worker(message)
            }
            ending = self.endings.recv() => {
                let (ending, has_browser) = ending.expect("the runs go on for as long as the pilot lives");
                News::Ended(self.note_ending(ending, has_browser))
            }
        }
    }

    fn note(&mut self, message: &WorkerMessage) {
        let WorkerMessage::Run { run: Some(view) } = message else { return };
        self.tab = Some(view.tab).filter(|tab| *tab >= 0).or(self.tab);
        self.view = Some(*view.clone());
    }

    fn note_ending(&mut self, ending: Result<Report>, has_browser: bool) -> Result<Report> {
        self.is_live = false;
        let status = ending.as_ref().map(|report| report.status).ok();
        if !has_browser || (status == Some(Status::Cancelled) && !self.is_stopping) {
            self.tab = None;
        }
        if let Some(Handover { commits, last_reference }) =
            self.view.as_ref().and_then(|view| Some(view.account.clone()?.handover))
        {
            self.handover.last_reference = self.handover.last_reference.max(last_reference);
            self.handover.commits.extend(commits);
            self.handover.commits.sort_unstable();
            self.handover.commits.dedup();
        }
        // A check that passed with no action says nothing of what an earlier run left in doubt.
        if ending.as_ref().is_ok_and(|report| report.status == Status::Complete && !report.trace.is_empty()) {
            self.handover.commits.clear();
        }
        ending
    }
}
