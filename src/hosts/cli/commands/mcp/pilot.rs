//! Starts runs and steers them, and keeps what passes from one to the next: the tab, and the secrets that it may show.

use std::collections::BTreeMap;

use crate::options::memory::Memory;
use crate::running::finished::Receipt;
use crate::running::job::Job;
use crate::running::runner::Runner;
use crate::running::steering::Helm;
use crate::terminal::progress::Progress;
use anyhow::{Context, Result, bail};
use surefoot::plan::{Order, Shown};
use surefoot::protocol::client::{ClientMessage, RunView, TabChange, TabView, WorkerMessage};
use surefoot::run::Report;
use surefoot::state::Status;
use surefoot::task::{Masks, origin_of};
use tokio::sync::mpsc;

pub struct Pilot {
    helm: Helm,
    jobs: mpsc::UnboundedSender<Job>,
    endings: mpsc::UnboundedReceiver<Ending>,
    is_live: bool,
    is_stopping: bool,
    last_order: u32,
    pub tab: Option<i32>,
    /// The run under way, or the last, as the worker last told of it.
    pub view: Option<RunView>,
    last_reference: u32,
    pub masks: Masks,
    /// A run that has completed, until the client has been told.
    pub completed: Option<Completed>,
    origins: Vec<String>,
}

struct Ending {
    report: Result<Report>,
    receipt: Option<Receipt>,
    has_browser: bool,
}

pub struct Completed {
    pub receipt: Option<Receipt>,
    pub origins: Vec<String>,
}

pub enum Response {
    /// The run waits for the next order.
    Turn(Box<Shown>, Option<Result<String, String>>),
    Ended(Box<Report>),
}

enum News {
    Worker(WorkerMessage),
    Ended(Result<Box<Report>>),
}

impl Pilot {
    /// The future does the runs, and ends when the pilot is dropped.
    pub fn new<'a>(helm: Helm, mut runner: Runner<'a>, memory: &'a Memory) -> (Self, impl Future<Output = ()> + 'a) {
        let ((jobs, mut to_do), (ended, endings)) = (mpsc::unbounded_channel::<Job>(), mpsc::unbounded_channel());
        let engine = async move {
            while let Some(job) = to_do.recv().await {
                let mut progress = Progress::start(&job.caption().url);
                let (report, receipt) = match runner.run(job, &mut progress).await {
                    Ok(finished) => {
                        progress.finish(&finished.report, finished.saved_in());
                        let receipt = finished.receipt();
                        (Ok(finished.close(memory).await), receipt)
                    }
                    Err(error) => (Err(error), None),
                };
                let _ = ended.send(Ending { report, receipt, has_browser: runner.has_browser() });
                if let Some(steering) = &runner.steering {
                    steering.drop_orders().await;
                }
            }
        };
        let pilot = Self {
            helm,
            jobs,
            endings,
            is_live: false,
            is_stopping: false,
            last_order: 0,
            tab: None,
            view: None,
            last_reference: 0,
            masks: Masks::default(),
            completed: None,
            origins: Vec::new(),
        };
        (pilot, engine)
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Takes in what happened while the client was thinking. Gives the result of a run that ended meanwhile.
    pub fn catch_up(&mut self) -> Option<Report> {
        while let Ok(message) = self.helm.news.try_recv() {
            self.note(&message);
        }
        let ending = self.endings.try_recv().ok()?;
        self.note_ending(ending).ok()
    }

    /// Ends the run under way, and starts this one in its tab. A run that nobody steers is awaited to its end.
    pub async fn start(&mut self, mut job: Job) -> Result<Response> {
        self.stop().await;
        job.start.tab = self.tab;
        job.start.plan.client.iter_mut().for_each(|handover| handover.last_reference = self.last_reference);
        self.masks.extend(&job.start.masks);
        job.start.masks.clone_from(&self.masks);
        self.origins.clone_from(&job.task.origins);
        self.jobs.send(job).ok().context("the browser has been closed")?;
        (self.is_live, self.last_order, self.view) = (true, 0, None);
        self.outcome(None).await
    }

    pub async fn order(&mut self, order: Order, files: BTreeMap<String, String>) -> Result<Response> {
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

    async fn outcome(&mut self, order: Option<ClientMessage>) -> Result<Response> {
        loop {
            match self.next().await {
                News::Worker(WorkerMessage::Turn { order, shown, png }) if order == self.last_order => {
                    return Ok(Response::Turn(shown.unwrap_or_default(), png));
                }
                // A worker that was being stopped may have lost the order. The run takes it only once.
                News::Worker(WorkerMessage::Turn { shown: None, .. }) => {
                    order.iter().for_each(|it| self.send(it.clone()))
                }
                News::Worker(_) => {}
                News::Ended(ending) => return Ok(Response::Ended(ending?)),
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
                News::Ended(self.note_ending(ending.expect("the runs go on for as long as the pilot lives")).map(Box::new))
            }
        }
    }

    fn note(&mut self, message: &WorkerMessage) {
        let WorkerMessage::Run { run: Some(view) } = message else { return };
        self.tab = Some(view.tab).filter(|tab| *tab >= 0).or(self.tab);
        self.origins.extend(origin_of(&view.url).filter(|origin| !self.origins.contains(origin)));
        self.last_reference =
            view.account.iter().map(|it| it.handover.last_reference).fold(self.last_reference, u32::max);
        self.view = Some(*view.clone());
    }

    fn note_ending(&mut self, Ending { report, receipt, has_browser }: Ending) -> Result<Report> {
        self.is_live = false;
        let status = report.as_ref().map(|report| report.status).ok();
        if !has_browser || (status == Some(Status::Cancelled) && !self.is_stopping) {
            self.tab = None;
        }
        // A check that passed with no action says nothing of what an earlier run left in doubt.
        if report.as_ref().is_ok_and(|report| report.status == Status::Complete && !report.trace.is_empty()) {
            self.completed = Some(Completed { receipt, origins: self.origins.clone() });
        }
        report
    }
}
