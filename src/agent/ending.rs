//! How a run ends, and what it reports.

use super::{Need, PageState, REPORT_VERSION, Report, Run, Source, Status};
use crate::observation::{Observation, quote_at_length};

impl Run {
    pub(super) fn complete(&mut self) -> Need {
        // The evidence is the outcome, unless the action's write may have been taken for an overlay's.
        self.ledger.resolve(|step| !self.traffic.wrote_aside_after(step));
        (self.ending, self.failed_step) = (Some((Status::Complete, None)), None);
        self.visit.unsaved = true;
        Need::Finish
    }

    pub fn stop(&mut self, status: Status, reason: String) -> Need {
        if self.ending.is_none() {
            self.ending = Some((status, Some(reason)));
            self.failed_step =
                self.script.number().filter(|_| !self.script.source.is_planner() && status != Status::Rehearsed);
        }
        self.visit.unsaved = true;
        Need::Finish
    }

    pub(super) fn stop_for_good(&mut self, status: Status, reason: String) -> Need {
        self.is_final = true;
        self.stop(status, reason)
    }

    /// Adds to the reason what the page and the server have to say.
    pub(super) fn explain(&mut self, page: &Observation) {
        let Some((status, Some(mut reason))) = self.ending.clone().filter(|(status, _)| *status != Status::Rehearsed)
        else {
            return;
        };
        let writes = self.traffic.writes();
        let complaint = self.complaint(page);
        let said = complaint.as_deref().map(quote_at_length).map(|words| format!("the page says {words}"));
        let wrong = writes.wrong().map(|(withheld, _)| withheld.describe());
        for fact in wrong.into_iter().chain(said.filter(|_| !reason.contains("the page says"))) {
            if !reason.contains(&fact) {
                reason = format!("{reason}; {fact}");
            }
        }
        if let Some(failure) =
            self.traffic.failed_document().filter(|failure| !reason.contains(failure) && writes.refusal().is_none())
        {
            let is_start = self.trace.iter().all(|entry| entry.source == Source::Recovery);
            reason = if is_start {
                format!("the start page is not there: {failure}; {reason}")
            } else {
                format!("{reason}; {failure}")
            };
        }
        let complaint =
            complaint.or(writes.refusal().and_then(|refusal| refusal.words)).filter(|words| !words.is_empty());
        self.page.iter_mut().for_each(|page| page.complaint = complaint.clone());
        self.ending = Some((status, Some(reason)));
    }

    /// Ends a run that has lost its page, and is now at `url`. `status` applies only if nothing may have been sent:
    /// otherwise what the user must hear is that the outcome is not known.
    pub fn strand(&mut self, status: Status, reason: String, url: String) {
        if self.end_rehearsal().is_err() {
            return;
        }
        self.hear_redirect();
        self.page = Some(PageState { url, title: String::new(), complaint: None });
        let reason = self
            .traffic
            .failed_document()
            .filter(|_| self.trace.is_empty() && reason.contains("ERR_HTTP_RESPONSE_CODE_FAILURE"))
            .map_or(reason, |failure| format!("the start page is not there: {failure}"));
        match (self.declined.take(), self.traffic.writes().refusal()) {
            (Some(declined), _) => self.stop(Status::Blocked, declined),
            (_, Some(refusal)) => self.stop(Status::Unverified, format!("{}; {reason}", refusal.reason)),
            _ if status == Status::Error && !self.trace.is_empty() => self.stop(Status::Unverified, reason),
            _ => self.stop(status, reason),
        };
    }

    /// What could not be checked, in words.
    fn unchecked(&self) -> Vec<String> {
        let steps: Vec<String> = self.unwatched.iter().filter(|step| **step > 0).map(u32::to_string).collect();
        let steps = match &steps[..] {
            [] => return Vec::new(),
            [only] => format!("step {only}"),
            [first, .., last] if steps.len() > 5 => format!("{} steps from {first} to {last}", steps.len()),
            _ => format!("steps {}", steps.join(", ")),
        };
        vec![format!(
            "The debugger was not attached for {steps}, so a wrong write could not have been stopped, and a refusal in an answer's body or over a socket could not have been seen."
        )]
    }

    /// The result. Before the end it is a draft: what would have to be said if the browser died now.
    pub fn report(&self) -> Report {
        self.report_from(0)
    }

    /// The same without its trace's first `omitted` entries, though never without the last, and without their writes.
    pub fn report_from(&self, omitted: usize) -> Report {
        let omitted = omitted.min(self.trace.len().saturating_sub(1));
        let unfinished = (Status::Error, Some(Report::CUT_OFF.into()));
        let (status, reason) = self.ending.clone().unwrap_or(unfinished);
        let in_flight = self
            .flight
            .as_ref()
            .filter(|flight| flight.may_commit() && !self.traffic.writes().has_outcome(flight.step));
        let owed = self.owed_step().filter(|_| status != Status::Complete);
        let doubts = self.ledger.in_doubt().filter(|step| !self.traffic.writes().has_outcome(*step)).chain(owed);
        let mut in_doubt: Vec<u32> =
            self.traffic.writes().in_doubt().chain(doubts).chain(in_flight.map(|flight| flight.step)).collect();
        in_doubt.sort_unstable();
        in_doubt.dedup();
        let mut may_commit = vec![false; self.trace.len() + 1];
        for step in self.ledger.entries().map(|(step, _)| step).chain(self.traffic.writers()).chain(in_doubt.clone()) {
            may_commit.get_mut(step as usize).into_iter().for_each(|it| *it = true);
        }
        let is_visit = |step: &u32| self.presses.visits.binary_search(step).is_ok();
        let mut requests: Vec<u32> = self.traffic.readers().filter(|step| !is_visit(step)).collect();
        requests.dedup();
        let report = Report {
            version: REPORT_VERSION,
            status,
            reason,
            driver: self.driver,
            trace: self.trace[omitted..].to_vec(),
            failed_step: self.failed_step.filter(|_| self.has_ended()),
            page: self.page.clone(),
            writes: self.traffic.writes().list(omitted as u32 + 1),
            unchecked: self.unchecked(),
            server: self.traffic.writes().server(self.listening.press.as_ref().map(|press| press.cause)),
            verified_by: self.proving.is_counted.then_some(if self.task.expect.is_some() {
                Source::Task
            } else {
                self.script.source
            }),
            commits: self.trace.iter().map(|entry| entry.step).filter(|step| may_commit[*step as usize]).collect(),
            in_doubt,
            sign_ins: self.presses.sign_ins.clone(),
            requests,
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
