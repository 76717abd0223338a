//! All that a run knows, and the questions that every part of the loop asks of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::action::{Attempt, Pending, Purpose};
use super::document::Document;
use super::evidence::Findings;
use super::landmark::Landmark;
use super::press::Press;
use super::route::{Route, Taken};
use super::script::Script;
use super::stop::Stop;
use super::trace::{Source, TraceEntry};
use super::values::Filled;
use crate::browser::Usage;
use crate::guard::{Cause, Comparison, Earlier, Gate, Ledger, Motive, Presses, Traffic, Verdict};
use crate::page::{Locator, NodeRef, Observation, Query, Wanted, frame_one_table, hash, quote};
use crate::proof::{Evidence, Expectation, Timers};
use crate::task::{Action, Expect, Step, Task, Verb};
use crate::timing::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    pub task: Task,
    pub script: Script,
    pub trace: Vec<TraceEntry>,
    pub pending: Option<Pending>,
    pub attempt: Attempt,
    pub route: Route,
    pub findings: Findings,
    pub data: BTreeMap<String, String>,
    pub observations: u32,
    pub usage: Usage,

    pub filled: Vec<Filled>,
    /// When the first of the latest fills began.
    pub typing_since: u32,
    /// What the run has lately typed and pressed.
    pub words: Vec<String>,
    pub press: Option<Press>,
    pub presses: Presses,
    /// The complaints that have turned a press down, which count again whenever they are written afresh.
    pub heeded: Vec<u64>,
    pub gate: Gate,
    pub ledger: Ledger,

    pub traffic: Traffic,
    pub timers: Timers,
    pub downloads: Vec<String>,
    /// The steps whose writes nothing could have stopped.
    pub unwatched: Vec<u32>,
    /// A dialog that had to be declined.
    pub declined: Option<String>,
    /// The number of the last happening that it has heard of.
    pub heard: u32,
    pub now: u32,
    pub unix_ms: u64,

    #[serde(skip)]
    pub document: Document,
    /// There is something new to checkpoint.
    #[serde(skip)]
    pub is_unsaved: bool,
}

impl Run {
    pub fn page(&self) -> Rc<Observation> {
        self.document.page()
    }

    pub fn since(&self, time: u32) -> u32 {
        self.now.saturating_sub(time)
    }

    pub fn waited(&self) -> u32 {
        self.since(self.attempt.since)
    }

    pub fn has_patience(&self) -> bool {
        self.waited() < self.task.patience_ms
    }

    pub fn text(&self, template: &str) -> String {
        self.task.render(template).to_string()
    }

    /// The step's target, as the trace names it.
    pub fn target_of(&self, step: &Step) -> String {
        let mut target = self.text(step.subject());
        if let Action::Drag { to, .. } = &step.action {
            target += &format!(" to {}", self.text(to));
        }
        target + &step.within.as_deref().map(|text| format!(" in {}", self.text(text))).unwrap_or_default()
    }

    pub fn describe(&self, step: &Step) -> String {
        format!("{} {}", step.verb(), quote(&self.target_of(step)))
    }

    /// Equal for two tries of one step.
    pub fn key_of(&self, step: &Step) -> u64 {
        hash((step.verb().to_string(), self.target_of(step)))
    }

    pub fn locator(&self, template: &str, within: Option<&str>, wanted: Wanted) -> Locator {
        let is_subject = self.script.current().is_some_and(|step| step.subject() == template);
        let pin = self.script.cue().and_then(|cue| cue.pin).filter(|_| is_subject);
        // Decided by the template, so that no parameter can turn a name into a selector.
        let query = match (pin, template.strip_prefix("css=")) {
            (Some((node, _)), _) => Query::Node(node),
            (_, Some(selector)) => Query::Selector(self.task.render_selector(selector)),
            _ => Query::Name(self.text(template)),
        };
        Locator { query, wanted, within: within.map(|text| self.text(text)), name: self.text(template) }
    }

    pub fn selectors_of(&self, step: &Step) -> Vec<String> {
        let destination = if let Action::Drag { to, .. } = &step.action { Some(to.as_str()) } else { None };
        let names = [step.subject()].into_iter().chain(destination);
        names.filter_map(|name| name.strip_prefix("css=")).map(|selector| self.task.render_selector(selector)).collect()
    }

    /// A step's target, if the page has it by its whole name.
    pub fn target_in<'a>(&self, step: &Step, page: &'a Observation) -> Option<NodeRef<'a>> {
        let wanted = if step.verb() == Verb::Fill { Wanted::Field } else { Wanted::Pointable };
        let found = self.locator(step.subject(), step.within.as_deref(), wanted).find(page)?;
        self.narrow(found.nodes).first().copied().filter(|_| !found.is_partial)
    }

    /// Breaks a tie only where a person would not hesitate.
    pub fn narrow<'a>(&self, mut nodes: Vec<NodeRef<'a>>) -> Vec<NodeRef<'a>> {
        if nodes.len() < 2 {
            return nodes;
        }
        let last_field = self.filled.last().and_then(|filled| nodes[0].page.get(filled.node?));
        let preferences: [&dyn Fn(NodeRef) -> bool; 4] = [
            &|node| !node.layer().is_some_and(NodeRef::is_solicitation),
            &|node| node.layer().is_some_and(|layer| self.document.is_own_layer(layer, node)),
            &|node| !node.lineage().any(|up| up.has("inert") || up.is("aria-hidden", "true")),
            &|node| node.submits_form() && last_field.is_some_and(|field| field.form() == node.form()),
        ];
        for prefers in preferences {
            if nodes.iter().any(|node| prefers(*node)) {
                nodes.retain(|node| prefers(*node));
            }
        }
        match nodes[..] {
            // Each may heed only the fields beside it.
            [above, below] if frame_one_table(above, below) => {
                let is_beside =
                    |field: NodeRef| field.common_ancestor(below).size() < field.common_ancestor(above).size();
                vec![if last_field.is_some_and(is_beside) { below } else { above }]
            }
            _ => nodes,
        }
    }

    /// What a macro saw at the current step.
    pub fn remembered(&self) -> Option<&Landmark> {
        self.script.cue()?.seen.as_ref()
    }

    /// The task's own comes first.
    pub fn expect(&self) -> Option<&Expect> {
        self.task.expect.as_ref().or(self.script.evidence.as_ref())
    }

    pub fn expectation(&self) -> Expectation {
        self.expect().map(|expect| Expectation::new(expect, &self.task, self.task_words())).unwrap_or_default()
    }

    /// Where the page shows the evidence, or the condition that fails.
    pub fn places(&self, page: &Observation) -> Result<Vec<Evidence>, String> {
        self.expectation().find(page, &self.downloads)
    }

    /// What the user has said, which is no sign of trouble where the page repeats it.
    pub fn task_words(&self) -> Vec<String> {
        let expected = self.expect().filter(|_| self.task.expect.is_some() || !self.script.is_claim());
        let expected = expected.and_then(|expect| expect.text.as_deref()).map(|text| self.text(text));
        self.task.param_values().into_iter().chain(self.words.clone()).chain(expected).collect()
    }

    pub fn entry(&self, step: u32) -> &TraceEntry {
        &self.trace[step as usize - 1]
    }

    /// Whether the pending action has leave to accept a `confirm()`.
    pub fn approves_confirm(&self) -> bool {
        self.pending.as_ref().is_some_and(Pending::is_step) && self.script.current().is_some_and(Step::approves_confirm)
    }

    pub fn follows_fill(&self) -> bool {
        self.trace.last().is_some_and(|entry| entry.action == Verb::Fill)
    }

    /// The step of the last press, if it has written nothing and a timer that it started may yet.
    pub fn owed_step(&self) -> Option<u32> {
        let press = self.press.as_ref().filter(|press| press.is_unsent(&self.traffic))?;
        let longest_ms = if press.offers_undo { UNDO_MS } else { TIMER_MS };
        let is_withheld = self.traffic.writes().wrong().is_some_and(|(_, cause)| cause == press.cause);
        (!is_withheld && self.timers.are_running(press.at, longest_ms, self.now)).then_some(press.cause.step)
    }

    /// Every Enter is in the ledger, and one that only searched has not.
    pub fn may_have_committed(&self, step: u32) -> bool {
        self.entry(step).action != Verb::Press
            || self.traffic.wrote_for(step)
            || self.ledger.in_doubt().any(|doubt| doubt == step)
    }

    /// Who may have done this already. Before a risky action, any step counts whose outcome nobody has seen.
    pub fn earlier(&self, commit: u64, is_risky: bool) -> Option<Earlier> {
        let writes = self.traffic.writes();
        let same = self.ledger.step_of(commit).filter(|step| is_risky || self.may_have_committed(*step));
        let unseen =
            self.ledger.in_doubt().chain(writes.in_doubt()).find(|step| is_risky && !writes.has_outcome(*step));
        same.or(unseen).map(Earlier::Step).or(self.ledger.inherited.contains(&commit).then_some(Earlier::Run))
    }

    /// Takes one observation from the budget.
    pub fn spend(&mut self) -> Result<(), Stop> {
        if self.observations >= self.task.budget {
            return Err(Stop::Budget(self.task.budget));
        }
        self.observations += 1;
        Ok(())
    }

    /// Writes an action into the trace, before it runs, and returns its number.
    pub fn record(&mut self, action: Verb, target: String, source: Source) -> Result<u32, Stop> {
        self.spend()?;
        let step = self.trace.len() as u32 + 1;
        self.trace.push(TraceEntry { step, action, target, source, ts: self.unix_ms, result: None, evidence: None });
        self.is_unsaved = true;
        Ok(step)
    }

    /// Makes the action that was just recorded the pending one, and takes note of the page before it.
    pub fn begin(&mut self, key: u64, motive: Motive, purpose: Purpose, target: Option<NodeRef>) -> &mut Pending {
        let cause = Cause { step: self.trace.len() as u32, key, motive };
        let state_before = self.document.digest();
        self.document.comparison = self.document.state.clone().map(|state| Comparison::new(state, target, self.now));
        self.document.touched_at = None;
        // What leaves the page during a nudge may be the dead action's, come late.
        if purpose != Purpose::Nudge {
            self.traffic.begin(cause, self.now);
        }
        self.pending.insert(Pending {
            cause,
            verb: self.trace[cause.step as usize - 1].action,
            purpose,
            started_at: self.now,
            target: target.map(|node| node.id),
            is_risky: false,
            submits: false,
            commit: key,
            state_before,
            was_sent: false,
            was_unwatched: false,
            contact: None,
            outside_effect: None,
        })
    }

    /// Gives the pending action its verdict; with none pending, the last one.
    pub fn conclude(&mut self, verdict: Verdict, evidence: impl Into<String>) {
        let step = self.pending.take().map_or(self.trace.len(), |action| action.cause.step as usize);
        (self.trace[step - 1].result, self.trace[step - 1].evidence) = (Some(verdict), Some(evidence.into()));
        self.is_unsaved = true;
    }

    pub fn next_step(&mut self) {
        let untargeted = || {
            let by_person = self.script.cue()?.by_person;
            Some(Taken { step: self.script.current()?.clone(), seen: Landmark::default(), by_person, from: None })
        };
        self.route.steps.extend(self.attempt.taken.take().or_else(untargeted));
        self.script.advance();
        (self.attempt, self.gate.first_try) = Default::default();
        self.renew_patience();
    }

    /// Leaves the rest of the script, for another from `source`.
    pub fn start_over(&mut self, source: Source) {
        (self.script, self.attempt) = (Script::new(source, []), Attempt::default());
        self.findings.start_over();
        self.renew_patience();
    }

    /// Starts the way to the target afresh.
    pub fn renew_patience(&mut self) {
        (self.attempt.since, self.document.needs, self.is_unsaved) = (self.now, Default::default(), true);
    }
}
