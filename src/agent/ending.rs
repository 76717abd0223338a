//! How a run ends, and what it reports.

use super::{Need, REPORT_VERSION, Report, Run, Source, Status};

impl Run {
    pub(super) fn complete(&mut self) -> Need {
        // The evidence is the outcome, unless the action's write may have been taken for an overlay's.
        self.ledger.resolve(|step| !self.traffic.wrote_aside_after(step));
        self.ending = Some((Status::Complete, None));
        self.visit.unsaved = true;
        Need::Finish
    }

    pub fn stop(&mut self, status: Status, reason: String) -> Need {
        self.ending.get_or_insert((status, Some(reason)));
        self.visit.unsaved = true;
        Need::Finish
    }

    pub(super) fn stop_for_good(&mut self, status: Status, reason: String) -> Need {
        self.is_final = true;
        self.stop(status, reason)
    }

    /// Ends a run that has lost its page. `status` applies only if nothing may have been sent: otherwise what the
    /// user must hear is that the outcome is not known.
    pub fn strand(&mut self, status: Status, reason: String) {
        match (self.declined.take(), self.traffic.refusal()) {
            (Some(declined), _) => self.stop(Status::Blocked, declined),
            (_, Some((refusal, _))) => self.stop(Status::Unverified, format!("{refusal}; {reason}")),
            _ if status == Status::Error && !self.trace.is_empty() => self.stop(Status::Unverified, reason),
            _ => self.stop(status, reason),
        };
    }

    /// The result. Before the end it is a draft: what would have to be said if the browser died now.
    pub fn report(&self) -> Report {
        let unfinished = (Status::Error, Some(Report::CUT_OFF.into()));
        let (status, reason) = self.ending.clone().unwrap_or(unfinished);
        let in_flight =
            self.flight.as_ref().filter(|flight| flight.may_commit() && !self.traffic.has_outcome(flight.step));
        let doubts = self.ledger.in_doubt().filter(|step| !self.traffic.has_outcome(*step));
        let mut in_doubt: Vec<u32> =
            self.traffic.in_doubt().chain(doubts).chain(in_flight.map(|flight| flight.step)).collect();
        in_doubt.sort_unstable();
        in_doubt.dedup();
        let mut may_commit = vec![false; self.trace.len() + 1];
        for step in self.ledger.entries().map(|(step, _)| step).chain(self.traffic.writers()).chain(in_doubt.clone()) {
            may_commit.get_mut(step as usize).into_iter().for_each(|it| *it = true);
        }
        let report = Report {
            version: REPORT_VERSION,
            status,
            reason,
            driver: self.driver,
            trace: self.trace.clone(),
            server: self.traffic.server(),
            verified_by: self.proving.is_counted.then_some(if self.task.expect.is_some() {
                Source::Task
            } else {
                self.script.source
            }),
            commits: self.trace.iter().map(|entry| entry.step).filter(|step| may_commit[*step as usize]).collect(),
            in_doubt,
            observations: self.observations,
            model_calls: self.plan.usage.calls,
            tokens: self.plan.usage.into(),
            macro_hits: self.trace.iter().filter(|entry| entry.source == Source::Macro).count() as u32,
            elapsed_ms: self.now,
            data: self.data.clone(),
            screenshot: self.proving.screenshot.clone(),
            visual: self.proving.visual.clone(),
        };
        match report.reason.clone() {
            Some(reason) if self.has_ended() => report.cut_short(status, reason),
            _ => report,
        }
    }
}
