//! The one thing that outlives a document, and all that a host may ask of a run.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::rehearsal::{self, Stance};
use super::report::{DriverKind, Failure, LastPage, REPORT_VERSION, Report};
use super::{news, refusal};
use crate::browser::{Happened, News};
use crate::guard::{Channel, Request};
use crate::page::{quote, quote_at_length};
use crate::plan::{Account, AnyPlanner, Lesson, Plan, Written};
use crate::proof::{Payload, Withheld, phrases, suggestions};
use crate::state::{Run, Setback, Source, Spent, Status, Stop};
use crate::task::{Task, Text, Verb};

const MOST_ANSWERS: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub(super) run: Run,
    pub(super) planner: AnyPlanner,
    pub(super) page: Option<LastPage>,
    plan: Plan,
    driver: DriverKind,
    ending: Option<Result<(), Stopped>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Stopped {
    setback: Setback,
    /// The step that stopped it: its number among those that were written or taught, and what it was to do.
    number: Option<u32>,
    step: Option<(Verb, String)>,
}

impl Journal {
    pub fn new(task: Task, mut plan: Plan, driver: DriverKind) -> Self {
        let mut run = Run::new(task);
        run.usage = plan.usage;
        let spent = std::mem::take(&mut plan.spent);
        let (planner, ending) = match AnyPlanner::choose(&mut run, &mut plan) {
            Ok(planner) => (planner, None),
            Err(stop) => {
                let stopped = Stopped { setback: Setback::from(&stop), number: None, step: None };
                (AnyPlanner::Steps(Written::default()), Some(Err(stopped)))
            }
        };
        let mut journal = Self { run, planner, page: None, plan, driver, ending };
        journal.pass_over(spent);
        journal
    }

    /// Before it begins: the items that earlier runs have written for.
    pub fn pass_over(&mut self, spent: Vec<Spent>) {
        self.run.spent = if self.run.task.repeatable { Vec::new() } else { spent };
    }

    pub fn task(&self) -> &Task {
        &self.run.task
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn steps_taken(&self) -> usize {
        self.run.trace.len()
    }

    pub fn heard(&self) -> u32 {
        self.run.heard
    }

    pub fn hear(&mut self, news: News) {
        news::hear(&mut self.run, news);
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether the pending action has leave to accept a `confirm()`.
    pub fn approves_confirm(&self) -> bool {
        self.run.approves_confirm()
    }

    /// What the pending action has leave to tell a `prompt()`.
    pub fn prompt_answer(&self) -> Option<Text> {
        self.run.prompt_answer()
    }

    /// Whether loading the page afresh would lose no input and send no write again.
    pub fn may_reload(&self) -> bool {
        self.run.pending.is_none()
            && self.run.trace.iter().all(|it| it.source == Source::Recovery || it.action == Verb::Goto)
    }

    /// `None` unless this is a dry run.
    pub fn rehearsal(&self) -> Option<Stance> {
        self.plan.is_dry_run.then(|| Stance::of(&self.run))
    }

    /// For whoever holds a request before it leaves. `unheard` is what has happened since the run's last look.
    pub fn screen(
        &self,
        request: &mut Request,
        payload: &Payload,
        unheard: &[Happened],
        reveal: impl Fn(&Text) -> String,
    ) -> Option<Withheld> {
        let mut traffic = Cow::Borrowed(&self.run.traffic);
        for happened in unheard.iter().filter(|happened| request.is_write && happened.number > self.run.heard) {
            news::inform(traffic.to_mut(), happened);
        }
        let withheld = self.run.gate.screen(request, payload, &traffic, reveal);
        let is_rehearsed =
            request.is_write && request.channel != Channel::Socket && self.rehearsal().is_some_and(Stance::withholds);
        if is_rehearsed { Some(Withheld::Rehearsal(payload.shown())) } else { withheld }
    }

    pub fn set_picture(&mut self, path: String) {
        (self.run.findings.screenshot, self.run.findings.visual) = (Some(path), None);
    }

    /// Ends the run from outside the loop.
    pub fn stop(&mut self, stop: Stop) {
        self.end(&stop, Setback::from(&stop));
    }

    /// The same for a run that has lost its page, and is now at `url`. If anything may have been sent, what the user
    /// must hear is that the outcome is not known.
    pub fn strand(&mut self, stop: Stop, url: String) {
        let run = &mut self.run;
        if let Err(rehearsed) = rehearsal::check_end(run) {
            return self.stop(rehearsed);
        }
        refusal::hear_redirect(run);
        self.page = Some(LastPage { url, ..LastPage::default() });
        let is_missing = run.trace.is_empty() && matches!(stop, Stop::NotLoaded { was_answered: true, .. });
        let stop = match (run.declined.take(), run.traffic.writes().refusal(), run.traffic.failed_document(), stop) {
            (Some(declined), ..) => declined,
            (_, Some(refusal), _, stop) => Stop::Refused(format!("{}; {stop}", refusal.reason)),
            (_, _, Some(failure), _) if is_missing => Stop::Failed(format!("the start page is not there: {failure}")),
            (.., stop) if stop.status() == Status::Error && !run.trace.is_empty() => Stop::Unproven(stop.to_string()),
            (.., stop) => stop,
        };
        self.stop(stop);
    }

    pub(super) fn complete(&mut self) {
        // The evidence is the outcome, unless the action's write may have been taken for an overlay's.
        self.run.ledger.resolve(|step| !self.run.traffic.wrote_aside_after(step));
        (self.ending, self.run.is_unsaved) = (Some(Ok(())), true);
    }

    pub(super) fn end(&mut self, stop: &Stop, setback: Setback) {
        let (script, is_over) = (&self.run.script, matches!(stop, Stop::OtherEffect { .. } | Stop::Rehearsed(_)));
        let number = match stop {
            Stop::OtherEffect { step, .. } => *step,
            _ => script.number().filter(|_| !script.source.improvises() && !is_over),
        };
        // The way to a macro's first page is none of its steps.
        let opening = u32::from(self.plan.recalled.as_ref().is_some_and(|recalled| recalled.has_opening));
        let number = number.map(|number| (number - opening).max(1));
        let step = script.current().filter(|_| !is_over).map(|step| (step.verb(), self.run.target_of(step)));
        self.ending.get_or_insert(Err(Stopped { setback, number, step }));
        self.run.is_unsaved = true;
    }

    /// Adds to the reason what the page and the server have to say.
    pub(super) fn explain(&mut self, stop: &Stop) -> Setback {
        let (mut setback, run) = (Setback::from(stop), &self.run);
        if setback.status == Status::Rehearsed {
            return setback;
        }
        let (reason, writes, complaint) =
            (&mut setback.reason, run.traffic.writes(), refusal::complaint(run, &run.page()));
        let wrong = writes.wrong().map(|(withheld, _)| withheld.describe());
        let said = complaint.as_deref().filter(|_| !reason.contains("the page says"));
        for fact in wrong.into_iter().chain(said.map(|words| format!("the page says {}", quote_at_length(words)))) {
            if !reason.contains(&fact) {
                *reason += &format!("; {fact}");
            }
        }
        if let Some(failure) = run.traffic.failed_document().filter(|it| !setback.cause.contains(it)) {
            setback.cause += &format!("; {failure}");
        }
        match run.traffic.failed_document().filter(|it| !reason.contains(it) && writes.refusal().is_none()) {
            Some(failure) if run.trace.iter().all(|entry| entry.source == Source::Recovery) => {
                *reason = format!("the start page is not there: {failure}; {reason}");
            }
            Some(failure) => *reason += &format!("; {failure}"),
            None => {}
        }
        match run.items.last().filter(|item| item.last_step.is_none()) {
            _ if run.script.is_signing_in() => *reason += "; this was in \"sign_in\"",
            Some(item) => *reason += &format!("; this was for the item {}", quote(&item.item)),
            None => {}
        }
        if let Some(page) = &mut self.page {
            page.complaint = complaint.or(writes.refusal().and_then(|it| it.words)).filter(|words| !words.is_empty());
            if let Some(press) = run.press.as_ref().filter(|_| *stop == Stop::Unjudged) {
                page.answer =
                    suggestions(phrases(&run.page()).into_iter().filter(|it| !press.shown.contains(&it.digest())));
            }
        }
        setback
    }

    pub fn lesson(&self) -> Option<Lesson> {
        let recalled = self.plan.recalled.as_ref();
        let goal = recalled.map(|it| &it.goal).or(self.run.task.goal.as_ref()).filter(|_| !self.plan.is_dry_run)?;
        let is_complete = matches!(self.ending, Some(Ok(())));
        let mut lesson = Lesson::new(&self.run, goal.clone(), is_complete, recalled.map(|it| it.id.clone()));
        self.planner.teach(&self.run, &mut lesson);
        Some(lesson)
    }

    pub fn account(&self) -> Account {
        let (run, mut account) = (&self.run, self.planner.account());
        let counts = |step: u32| run.may_have_committed(step) && !run.presses.sign_ins.contains(&step);
        let committed = run.ledger.entries().filter(|(step, _)| counts(*step)).map(|(_, key)| key);
        account.handover.commits =
            committed.chain(run.pending.iter().filter(|it| it.may_commit()).map(|it| it.commit)).collect();
        let latest = run.trace.iter().rev().take(MOST_ANSWERS);
        account.answers = latest.filter_map(|it| Some((it.step, run.traffic.writes().answers_to(it.step)?))).collect();
        account
    }

    /// The result. Before the end it is a draft: what would have to be said if the browser died now.
    pub fn report(&self) -> Report {
        self.report_from(0)
    }

    /// The same without its trace's first `omitted` entries, though never without the last, and without their writes.
    pub fn report_from(&self, omitted: usize) -> Report {
        let (run, writes) = (&self.run, self.run.traffic.writes());
        let omitted = omitted.min(run.trace.len().saturating_sub(1));
        let is_complete = matches!(self.ending, Some(Ok(())));
        let pending = run.pending.iter().filter(|action| action.may_commit()).map(|action| action.cause.step);
        let unseen = run.ledger.in_doubt().chain(pending).filter(|step| !writes.has_outcome(*step));
        let in_doubt: BTreeSet<_> =
            writes.in_doubt().chain(unseen).chain(run.owed_step().filter(|_| !is_complete)).collect();
        let commits = run.ledger.entries().map(|(step, _)| step).chain(run.traffic.writers()).chain(in_doubt.clone());
        let requests = run.traffic.readers().filter(|step| run.presses.visits.binary_search(step).is_err());
        let author = if run.task.expect.is_some() { Source::Task } else { run.script.source };
        let report = Report {
            version: REPORT_VERSION,
            status: if is_complete { Status::Complete } else { Status::Error },
            reason: (!is_complete).then(|| Report::CUT_OFF.into()),
            advice: None,
            failed_step: None,
            failure: None,
            driver: self.driver,
            trace: run.trace[omitted..].to_vec(),
            page: self.page.clone(),
            writes: writes.list(omitted as u32 + 1),
            unchecked: unchecked(&run.unwatched),
            server: writes.server(run.press.as_ref().map(|press| press.cause)),
            verified_by: run.findings.is_counted.then_some(author),
            commits: Vec::from_iter(BTreeSet::from_iter(commits.filter(|step| *step > 0))),
            in_doubt: Vec::from_iter(in_doubt),
            sign_ins: run.presses.sign_ins.clone(),
            requests: Vec::from_iter(BTreeSet::from_iter(requests)),
            observations: run.observations,
            model_calls: run.usage.calls,
            tokens: run.usage.into(),
            macro_hits: run.trace.iter().filter(|entry| entry.source == Source::Macro).count() as u32,
            elapsed_ms: run.now,
            data: run.data.report(self.has_ended()),
            items: run.items.clone(),
            screenshot: run.findings.screenshot.clone(),
            visual: run.findings.visual.clone(),
        };
        let Some(Err(Stopped { setback, number, step })) = self.ending.clone() else { return report };
        let Setback { status, reason, cause, candidates, advice } = setback;
        let failure = (!status.is_success()).then_some(Failure { cause, step, candidates });
        Report { advice, failed_step: number, failure, ..report.cut_short(status, reason) }
    }
}

/// What could not be checked, in words.
fn unchecked(unwatched: &[u32]) -> Vec<String> {
    let steps: Vec<String> = unwatched.iter().filter(|step| **step > 0).map(u32::to_string).collect();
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
