//! The run as its clients are shown it. Every text here has passed the redactor.

use super::{Lease, Secrets, Session};
use crate::plan::{Account, Plan};
use crate::protocol::client::{Phase, ReviewView, RunView};
use crate::run::{DriverKind, Journal, Report};
use crate::services::memory::RunRecord;
use crate::state::Status;
use crate::task::{Task, origin_of};

impl Session {
    /// Without the first `omitted` entries of its trace, though never without the last.
    pub fn report(&self, omitted: usize) -> Report {
        let mut report = self.run.report_from(omitted);
        if self.log.count_writes() > 0 {
            report.doubt_last_step();
        }
        self.secrets.redactor().report(report)
    }

    pub fn status(&self) -> Status {
        self.last_view.as_ref().map_or_else(|| self.run.report().status, |view| view.report.status)
    }

    /// The task's goal and address.
    pub fn caption(&self) -> (Option<String>, String) {
        let (task, redactor) = (self.run.task(), self.secrets.redactor());
        (task.goal.clone().map(|goal| redactor.redacted(goal)), redactor.redacted(task.url.clone()))
    }

    pub fn view(&self) -> RunView {
        self.last_view.clone().unwrap_or_else(|| self.view_without(0))
    }

    /// As [`Self::report`] leaves them out.
    pub fn view_without(&self, omitted: usize) -> RunView {
        let (redactor, is_finished) = (self.secrets.redactor(), self.phase == Phase::Finished);
        let mut account = self.options.is_hosted.then(|| self.run.account());
        if let Some(Account { setback, answers, .. }) = &mut account {
            setback.iter_mut().for_each(|setback| setback.candidates.clear());
            let reason = setback.iter_mut().flat_map(|setback| [&mut setback.reason, &mut setback.cause]);
            reason.chain(answers.iter_mut().map(|(_, answer)| answer)).for_each(|text| redactor.redact(text));
        }
        let mut report = self.report(omitted);
        let review = self.review.record.clone().map(|RunRecord { report: reviewed, scores, rules, stages, .. }| {
            (report.model_calls, report.tokens) = (reviewed.model_calls, reviewed.tokens);
            ReviewView { scores, rules, stages }
        });
        RunView {
            phase: self.phase,
            tab: self.tabs.current,
            url: redactor.redacted(self.tabs.url.clone()),
            macro_id: self.run.plan().recalled.as_ref().map(|recalled| recalled.id.clone()),
            report,
            question: self.dialogue.question.clone().filter(|_| !is_finished),
            lesson: is_finished.then(|| self.run.lesson()).flatten().map(|lesson| redactor.lesson(lesson)),
            account,
            turns: if is_finished && review.is_none() { self.dialogue.turns.clone() } else { Vec::new() },
            series: self.review.improving.as_ref().map(|improving| improving.series.clone()),
            review,
            is_reviewing: self.review.is_under_way,
        }
    }

    /// For a run that an earlier start of the browser left.
    pub fn of_record(RunRecord { goal, url, report, macro_id, .. }: RunRecord) -> Self {
        let task = Task { goal, url: url.clone(), origins: Vec::from_iter(origin_of(&url)), ..Task::default() };
        let run = Journal::new(task, Plan::default(), DriverKind::Browser);
        let session = Self {
            phase: Phase::Finished,
            ..Self::new(run, Default::default(), Secrets::default(), Default::default())
        };
        Self { last_view: Some(RunView { url, report, macro_id, lesson: None, ..session.view() }), ..session }
    }

    /// What is stored of a finished run, which has no secret.
    pub(super) fn remains(&self) -> Self {
        let (goal, url) = self.caption();
        let task = Task { goal, url, origins: self.run.task().origins.clone(), ..Task::default() };
        let run = Journal::new(task, Plan::default(), DriverKind::Browser);
        Self {
            phase: Phase::Finished,
            lease: Lease::new(self.lease.epoch()),
            last_view: Some(RunView { is_reviewing: false, ..self.view() }),
            ..Self::new(run, self.options, Secrets::default(), Default::default())
        }
    }
}
