//! All that a run knows, and the questions that every part of the loop asks of it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::action::{Attempt, Pending, Purpose};
use super::data::Data;
use super::document::Document;
use super::evidence::{Findings, Proof};
use super::item::{Item, Spent};
use super::landmark::Landmark;
use super::press::Press;
use super::route::{Route, Taken};
use super::script::Script;
use super::sign_in::{Mark, SignIn};
use super::stop::Stop;
use super::trace::{Source, TraceEntry};
use super::values::Filled;
use crate::browser::Usage;
use crate::guard::{Cause, Comparison, Earlier, Gate, Ledger, Motive, Presses, Traffic, Verdict, commit_key};
use crate::page::{Locator, NodeRef, Observation, Query, Role, Wanted, frame_one_table, hash, quote};
use crate::proof::{Evidence, Expectation, Timers};
use crate::task::{Action, Expect, Risk, Step, Task, Text, Verb, placeholders};
use crate::timing::*;

/// The observations that a model may use where the task has no budget.
const MODEL_BUDGET: u32 = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    pub task: Task,
    pub script: Script,
    pub trace: Vec<TraceEntry>,
    pub pending: Option<Pending>,
    pub attempt: Attempt,
    pub route: Route,
    pub findings: Findings,
    pub data: Data,
    pub items: Vec<Item>,
    /// Those of earlier runs that this one has not come to yet.
    pub spent: Vec<Spent>,
    pub sign_in: SignIn,
    pub observations: u32,
    /// Those of them that were used for written steps.
    written: u32,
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
    pub declined: Option<Stop>,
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
    pub fn new(task: Task) -> Self {
        let mark = Some(Mark { address: Some(task.url.clone()), ..Mark::default() });
        Self { task, sign_in: SignIn { is_approved: true, mark, ..SignIn::default() }, ..Self::default() }
    }

    pub fn page(&self) -> Rc<Observation> {
        self.document.page()
    }

    pub fn since(&self, time: u32) -> u32 {
        self.now.saturating_sub(time)
    }

    /// Whether the page's scripts may yet do something within `ms` of `time`. So a wait in case they do is cut short
    /// where they are seen to have nothing due.
    pub fn may_act_within(&self, time: u32, ms: u32) -> bool {
        let is_still = self.since(time.max(self.document.tracker.changed_at)) >= QUIET_MS;
        self.since(time) < ms && !(is_still && self.document.idle_until >= time + ms)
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
        let within = step.within.as_deref().or_else(|| step.condition()?.within.as_deref());
        let within = within.map(|text| format!(" in {}", self.text(text)));
        target + &within.unwrap_or_default() + &step.manner()
    }

    pub fn describe(&self, step: &Step) -> String {
        format!("{} {}", step.verb(), quote(&self.target_of(step)))
    }

    /// Equal for two tries of one step. A press in another round of a loop is another action.
    pub fn key_of(&self, step: &Step) -> u64 {
        let key = hash((step.verb().to_string(), self.target_of(step)));
        if step.verb() == Verb::Fill { key } else { self.script.in_round(key) }
    }

    /// The key in the ledger of a press on this target.
    pub fn commit_of(&self, target: NodeRef) -> u64 {
        self.script.in_round(commit_key(target))
    }

    /// Stops for a name that a step which was not taken would have given a value.
    pub fn check_names<'a>(&self, templates: impl IntoIterator<Item = &'a str>) -> Result<(), Stop> {
        let mut names = templates.into_iter().flat_map(placeholders).filter(|_| !self.script.source.improvises());
        match names.find(|name| !self.task.knows(name)) {
            Some(name) => Err(Stop::Impossible(format!("{{{{{name}}}}} has no value, since no step has read it"))),
            None => Ok(()),
        }
    }

    /// For the step's own target.
    pub fn locator_of(&self, step: &Step, wanted: Wanted) -> Locator {
        Locator { nth: step.nth, ..self.locator(step.subject(), step.within.as_deref(), wanted) }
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
        let within = within.map(|text| self.text(text));
        Locator { query, wanted, value: None, within, nth: None, name: self.text(template) }
    }

    pub fn selectors_of(&self, step: &Step) -> Vec<String> {
        let other = match &step.action {
            Action::Drag { to, .. } => Some(to.as_str()),
            Action::Extract { next, .. } => next.as_deref(),
            _ => None,
        };
        let names = [step.subject()].into_iter().chain(other).filter_map(|name| name.strip_prefix("css="));
        let selectors = names.chain(step.condition().and_then(|condition| condition.selector.as_deref()));
        selectors.map(|selector| self.task.render_selector(selector)).collect()
    }

    /// A step's target, if the page has it by its whole name.
    pub fn target_in<'a>(&self, step: &Step, page: &'a Observation) -> Option<NodeRef<'a>> {
        let wanted = if step.verb() == Verb::Fill { Wanted::Field } else { Wanted::Pointable };
        let found = step.verb().has_target().then(|| self.locator_of(step, wanted).find(page))??;
        self.narrow(found.nodes).first().copied().filter(|_| !found.is_partial)
    }

    /// Breaks a tie only where a person would not hesitate.
    pub fn narrow<'a>(&self, mut nodes: Vec<NodeRef<'a>>) -> Vec<NodeRef<'a>> {
        if nodes.len() < 2 {
            return nodes;
        }
        let last_field = self.filled.last().and_then(|filled| nodes[0].page.get(filled.node?));
        // The like controls of several records are told apart only by the record.
        let record = |node: &NodeRef<'a>| node.ancestors().take(8).find(|up| up.is_record())?.parent();
        let are_twins = nodes.windows(2).any(|pair| record(&pair[0]).is_some() && record(&pair[0]) == record(&pair[1]));
        // An entry of a tree or a menu may open one of its own name.
        let has_opened =
            |node: &NodeRef| self.press.as_ref().is_some_and(|press| press.target == Some(node.id) && !press.commits);
        let are_twins = are_twins && !nodes.iter().any(has_opened);
        let nearness = |node: NodeRef| last_field.map(|field| field.common_ancestor(node).size());
        let (nearest, farthest) =
            (nodes.iter().map(|it| nearness(*it)).min(), nodes.iter().map(|it| nearness(*it)).max());
        let preferences: [&dyn Fn(NodeRef) -> bool; 6] = [
            &|node| !node.layer().is_some_and(NodeRef::is_solicitation),
            &|node| node.layer().is_some_and(|layer| self.document.is_own_layer(layer, node)),
            &|node| !node.lineage().any(|up| up.has("inert") || up.is("aria-hidden", "true")),
            &|node| node.submits_form() && last_field.is_some_and(|field| field.form() == node.form()),
            &|node| node.role() == Role::Button && nearest != farthest && Some(nearness(node)) == nearest,
            &|node| !are_twins && self.document.is_fresh(node),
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

    /// The user will judge the page's answer, and has named no sign of success.
    pub fn is_open_ended(&self) -> bool {
        self.script.source == Source::Task && self.expect().is_none()
    }

    pub fn expectation(&self) -> Expectation {
        self.expect().map(|expect| Expectation::new(expect, &self.task, self.task_words())).unwrap_or_default()
    }

    /// That of an `expect` or an `if` step.
    pub fn condition_of(&self, step: &Step) -> Option<Expectation> {
        let condition = step.condition()?;
        let own = self.task_words().into_iter().chain(condition.text.as_deref().map(|text| self.text(text)));
        Some(Expectation::new(condition, &self.task, own.collect()))
    }

    /// Where the page shows the evidence, or the condition that fails.
    pub fn places(&self, page: &Observation) -> Result<Vec<Evidence>, String> {
        self.expectation().find(page, &self.downloads)
    }

    /// For evidence that a planner names only at the end, and that stood in `stale` places before its last action.
    pub fn base_claim(&mut self, stale: usize) {
        self.findings.restate(stale);
        let Some(toast) = self.document.toast.as_ref().filter(|it| it.step as usize == self.trace.len()) else {
            return;
        };
        let places = self.places(&toast.page).unwrap_or_default();
        let is_in_toast = |place: &Evidence| {
            let node = place.node.and_then(|id| toast.page.get(id));
            node.is_some_and(|node| node.lineage().any(|up| up.id == toast.node))
        };
        if places.len() > stale && places.iter().any(is_in_toast) && self.expect().is_some_and(|it| it.color.is_none())
        {
            let (path, visual) = toast.picture.clone();
            (self.findings.screenshot, self.findings.visual) = (Some(path), Some(visual));
            self.findings.proof = Some(Proof { is_fresh: true, is_optimistic: false });
        }
    }

    /// What the user has said, which is no sign of trouble where the page repeats it.
    pub fn task_words(&self) -> Vec<String> {
        let expected = self.expect().filter(|_| self.task.expect.is_some() || !self.script.is_claim());
        let expected = expected.and_then(|expect| expect.text.as_deref()).map(|text| self.text(text));
        let checks = self.script.current().into_iter().chain(self.script.later().first()).filter_map(Step::condition);
        let checked = checks.filter_map(|condition| Some(self.text(condition.text.as_deref()?)));
        self.task.param_values().into_iter().chain(self.words.clone()).chain(expected).chain(checked).collect()
    }

    pub fn entry(&self, step: u32) -> &TraceEntry {
        &self.trace[step as usize - 1]
    }

    /// Whether the pending action has leave to accept a `confirm()`.
    pub fn approves_confirm(&self) -> bool {
        self.pending.as_ref().is_some_and(Pending::is_step) && self.script.current().is_some_and(Step::approves_confirm)
    }

    /// What the pending action has leave to tell a `prompt()`.
    pub fn prompt_answer(&self) -> Option<Text> {
        let step = self.script.current().filter(|_| self.pending.as_ref().is_some_and(Pending::is_step))?;
        if let Action::Click(click) = &step.action { Some(self.task.render(click.prompt.as_ref()?)) } else { None }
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
    pub fn earlier(&self, commit: u64, risk: Option<Risk>) -> Option<Earlier> {
        let (writes, is_risky) = (self.traffic.writes(), risk.is_some());
        let same = self.ledger.step_of(commit).filter(|step| is_risky || self.may_have_committed(*step));
        let same = same.filter(|step| !(risk == Some(Risk::Send) && self.was_other_guess(*step)));
        let unseen =
            self.ledger.in_doubt().chain(writes.in_doubt()).find(|step| is_risky && !writes.has_outcome(*step));
        same.or(unseen).map(Earlier::Step).or(self.ledger.inherited.contains(&commit).then_some(Earlier::Run))
    }

    /// Whether the page answered this step by itself, with no request, and a value has been changed since.
    fn was_other_guess(&self, step: u32) -> bool {
        let mut later = self.trace[step as usize..].iter().filter(|it| it.source != Source::Recovery);
        later.any(|it| it.action == Verb::Fill && it.result == Some(Verdict::StateChanged))
            && !(self.traffic.left_for(step) || self.traffic.writers().any(|writer| writer > step))
            && !self.unwatched.contains(&step)
            && self.owed_step().is_none()
    }

    pub fn budget(&self) -> u32 {
        self.task.budget.unwrap_or(if self.script.source.improvises() { self.written + MODEL_BUDGET } else { u32::MAX })
    }

    /// Takes one observation from the budget.
    pub fn spend(&mut self) -> Result<(), Stop> {
        if self.observations >= self.budget() {
            return Err(Stop::Budget(self.budget()));
        }
        self.observations += 1;
        self.written += u32::from(!self.script.source.improvises());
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

    /// Writes a step that only looks into the trace, with what it saw.
    pub fn note(&mut self, verb: Verb, target: String, evidence: impl Into<String>) -> Result<u32, Stop> {
        let number = self.record(verb, target, self.script.source)?;
        self.conclude(Verdict::NoChange, evidence);
        Ok(number)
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
        self.leave_step(Script::advance);
    }

    /// `onward` moves the script. The route gets a step with all that is within it, and nothing of a sign-in.
    pub fn leave_step(&mut self, onward: impl FnOnce(&mut Script)) {
        let untargeted = || {
            let by_person = self.script.cue()?.by_person;
            let step = self.script.current()?.clone();
            Some(Taken { step, seen: Landmark::default(), by_person, signs_in: false, from: None })
        };
        let taken = self.attempt.taken.take().or_else(untargeted);
        self.route.steps.extend(taken.filter(|_| !self.script.is_nested()));
        onward(&mut self.script);
        self.forget_attempt();
    }

    pub fn forget_attempt(&mut self) {
        (self.attempt, self.gate.first_try) = Default::default();
        self.renew_patience();
    }

    /// Leaves the rest of the script, for another from `source`.
    pub fn start_over(&mut self, source: Source) {
        self.findings.start_over();
        self.resume(Script::new(source, []));
    }

    pub fn resume(&mut self, script: Script) {
        (self.script, self.attempt, self.sign_in.mark) = (script, Attempt::default(), None);
        self.renew_patience();
    }

    /// Starts the way to the target afresh.
    pub fn renew_patience(&mut self) {
        (self.attempt.since, self.document.needs, self.is_unsaved) = (self.now, Default::default(), true);
    }
}
