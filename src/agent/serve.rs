//! An outside client's turn. Like a model it only proposes; unlike a model it has the last word, so whatever stops its
//! steps is handed back to it, and the run goes on until its completion check passes or it leaves.

use serde::{Deserialize, Serialize};

use super::permit::MAY_HAVE_COMMITTED;
use super::progress::Attempt;
use super::run::{Flow, POLL_MS};
use super::verify::Proving;
use super::{Need, Run, Source, Status, Verdict};
use crate::guard::{Blocker, commit_key};
use crate::observation::{NodeRef, Observation, Outline, hash};
use crate::plan::{Cue, Handover, Order, PAGE_LIMIT, Script, Show, Shown};
use crate::task::{Action, Key, Risk, Step};

/// The most bytes of the page that the answer to an action can show.
const CHANGES_LIMIT: usize = 2000;
/// The longest wait for a new page, or for a list that was scrolled, to finish loading before it is shown.
const LOADING_MS: u32 = 3000;
const MOST_TRIES_KEPT: usize = 100;
/// Of the page's text, against which evidence in a later document must be new. It travels in every checkpoint.
const LONGEST_MEMORY: usize = 16_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Service {
    /// The last order that was taken, or 0 for the opening look.
    pub order: u32,
    show: Show,
    again: bool,
    /// Why its steps, or its completion check, did not get through.
    setback: Option<(Status, String)>,
    /// The state that each press was tried from, the press, and whether it did nothing.
    tries: Vec<(u64, u64, bool)>,
    address_before: String,
    /// The evidence has been named, and not yet compared with the page as it was.
    is_unbased: bool,
}

/// How an order went, beside what the trace says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    pub order: u32,
    pub setback: Option<(Status, String)>,
    /// What the server said to the latest steps' requests, by step.
    pub answers: Vec<(u32, String)>,
    pub handover: Handover,
}

impl Run {
    pub(super) fn has_client(&self) -> bool {
        self.plan.client.is_some()
    }

    pub fn account(&self) -> Account {
        let counts = |step: u32| self.may_have_committed(step, None) && !self.presses.sign_ins.contains(&step);
        let committed = self.ledger.entries().filter(|(step, _)| counts(*step));
        let in_flight = self.flight.iter().filter(|flight| flight.may_commit()).map(|flight| flight.commit);
        let commits = committed.map(|(_, deed)| deed).chain(in_flight).collect();
        let latest = self.trace.iter().rev().take(MOST_TRIES_KEPT);
        Account {
            order: self.service.order,
            setback: self.service.setback.clone(),
            answers: latest
                .filter_map(|entry| Some((entry.step, self.traffic.writes().answers_to(entry.step)?)))
                .collect(),
            handover: Handover { commits, last_reference: self.dialogue.last_reference },
        }
    }

    /// `None` when the client has said nothing for a while. The run then looks again, to keep up with the page.
    pub fn ordered(&mut self, order: Option<Order>) {
        self.traffic.forget_old_reads(self.now);
        self.visit.order = order;
    }

    pub(super) fn take_order(&mut self, page: &Observation) -> Flow {
        let Some(order) = self.visit.order.take() else { return Ok(()) };
        let service = &mut self.service;
        (service.order, service.again, service.setback) = (order.number, order.again, None);
        if let Show::Page { scroll: scroll @ (1 | -1), .. } = order.show {
            self.visit.wanted_scroll = Some(scroll.into());
            self.visit.loading_since = Some(self.now);
        }
        service.show = order.show;
        self.visit.at_order = self.visit.state.clone();
        self.visit.has_answered = false;
        for origin in order.origins {
            if !self.task.lists_origin(&origin) {
                self.task.origins.push(origin);
            }
        }
        self.task.files = order.files;
        self.attempt = Attempt { since: self.now, ..Attempt::default() };
        self.visit.approach = Default::default();
        let steps: Result<Vec<_>, _> = order.steps.into_iter().map(|step| self.by_name(step, page)).collect();
        self.script = Script::new(Source::Client, steps.map_err(|why| self.stop(Status::Blocked, why))?);
        let named = self.script.steps.iter().flat_map(|step| self.selectors_of(step));
        let selectors: Vec<_> = named.chain(order.finish.iter().filter_map(|it| it.expect.selector.clone())).collect();
        if selectors.iter().any(|selector| self.probes_secret(selector)) {
            let reason = "where there are secrets, a selector may test only an attribute's whole value";
            return Err(self.stop(Status::Blocked, reason.into()));
        }
        if let Some(finish) = order.finish {
            (self.task.goal, self.task.params) = (finish.goal, finish.params);
            (self.claim, self.script.is_final, self.service.is_unbased) = (Some(finish.expect), true, true);
            self.visit.unsaved = true;
            let is_after_write = self.traffic.writers().next().is_some();
            if let Some(why) =
                self.expectation().text().filter(|_| is_after_write).and_then(|text| self.bad_news_in(text))
            {
                return Err(self.stop(Status::Unverified, why));
            }
        }
        let sight = self.sight();
        if sight.selectors.is_empty() && sight.secrets.is_empty() && self.claim.is_none() {
            return Ok(());
        }
        Err(Need::Wait(0))
    }

    /// The step with words in place of its numbers, so that its target is found and checked afresh, and can be learned.
    fn by_name(&mut self, mut step: Step, page: &Observation) -> Result<(Step, Cue), String> {
        if let Action::Drag { to, .. } = &mut step.action
            && let Some(destination) = self.numbered(to, page)?
        {
            *to = self.own_words(&destination.display_name());
        }
        let has_target = !matches!(step.action, Action::Press { .. } | Action::Goto { .. });
        match self.numbered(step.subject(), page)?.filter(|_| has_target) {
            Some(node) => self.aimed_at(step.action, node, None),
            None => Ok((step, Cue::default())),
        }
    }

    fn numbered<'a>(&mut self, name: &str, page: &'a Observation) -> Result<Option<NodeRef<'a>>, String> {
        let number = name.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.parse().ok());
        let Some(number) = number else { return Ok(None) };
        if self.visit.references.node(number, page).is_none() {
            page.outline(&mut self.visit.references, &mut self.dialogue.last_reference);
        }
        self.visit.references.node(number, page).map(Some).ok_or(format!("[{number}] is no longer on the page"))
    }

    /// Stops a press that is known to lead nowhere, or that may have reached the server already.
    pub(super) fn refuse_client_repeat(
        &mut self,
        step: &Step,
        target: Option<NodeRef>,
        risk: Option<Risk>,
        name: &str,
    ) -> Flow {
        match &step.action {
            Action::Goto { .. } => {
                // A page that is loaded afresh may work where it did not.
                self.service.tries.clear();
                return Ok(());
            }
            Action::Press { key, .. } if Key::parse(key).is_some_and(|key| !key.activates()) => return Ok(()),
            Action::Fill { .. } if risk.is_some() => {}
            Action::Fill { .. } | Action::Hover { .. } | Action::Read { .. } => return Ok(()),
            _ => {}
        }
        let commit = target.map_or(self.deed_of(step), commit_key);
        let (state, press) = (self.digest(), hash((step.verb(), commit, target.map(NodeRef::display_name))));
        let tries = self.service.tries.iter().filter(|tried| (tried.0, tried.1) == (state, press));
        let earlier = self.ledger.step_of(commit).filter(|earlier| self.may_have_committed(*earlier, risk));
        let is_inherited = self.plan.client.as_ref().is_some_and(|handover| handover.commits.contains(&commit));
        let doubt = earlier.or(self.unanswered_step().filter(|_| risk.is_some()));
        let refusal = match doubt {
            _ if tries.clone().any(|tried| tried.2) => {
                Some((Status::Stalled, "it did nothing before, and the page is as it was then".into()))
            }
            _ if self.service.again => None,
            Some(step) => Some((Status::Blocked, format!("step {step} {MAY_HAVE_COMMITTED}"))),
            None if is_inherited => Some((Status::Blocked, format!("an earlier run {MAY_HAVE_COMMITTED}"))),
            None => (tries.count() >= 2).then(|| (Status::Stalled, "it has twice led round to this very state".into())),
        };
        if let Some((status, why)) = refusal {
            return Err(self.stop(status, format!("{name} is refused: {why}")));
        }
        // The flag is for one repeat, and not for every step that follows it.
        self.service.again &= earlier.is_none() && !is_inherited;
        let tries = &mut self.service.tries;
        tries.push((state, press, false));
        tries.drain(..tries.len().saturating_sub(MOST_TRIES_KEPT));
        Ok(())
    }

    /// Every Enter is in the ledger. One that only searched may be pressed again.
    fn may_have_committed(&self, step: u32, risk: Option<Risk>) -> bool {
        risk.is_some()
            || self.trace[step as usize - 1].action != "press"
            || self.traffic.wrote_for(step)
            || self.ledger.in_doubt().any(|doubt| doubt == step)
    }

    /// Gives what stopped the steps to the client. Says whether the run goes on.
    pub(super) fn hand_back(&mut self, status: Status, reason: String) -> bool {
        if status == Status::BudgetExhausted {
            return false;
        }
        let is_dead = self.attempt.ladder.failed_attempts > 0 && status == Status::Stalled;
        if let (true, Some(tried)) = (is_dead, self.service.tries.last_mut()) {
            tried.2 = true;
        }
        self.service.setback = Some((status, reason));
        self.script = Script::new(Source::Client, []);
        (self.claim, self.task.goal, self.task.params) = Default::default();
        self.proving = Proving::carried_over(&mut self.proving);
        // What the server accepted before an action that failed cannot vouch for that action.
        let failed =
            self.trace.last().filter(|last| last.result != Some(Verdict::StateChanged) && last.action != "read");
        if let (Some(step), Some(state)) = (failed.map(|last| last.step), self.visit.state.clone()) {
            self.proving.begin_at(step);
            self.remember_baseline(&state.page);
        }
        self.attempt = Attempt::default();
        self.begin_again();
        true
    }

    /// A client names its evidence only at the end, so the page that it must be new against is kept.
    pub(super) fn remember_baseline(&mut self, page: &std::rc::Rc<Observation>) {
        let shown = page.root().folded();
        self.seen_before = shown[..shown.floor_char_boundary(LONGEST_MEMORY)].into();
        self.service.address_before = page.url.clone();
        self.visit.baseline = Some(page.clone());
    }

    pub(super) fn base_claim(&mut self, page: &Observation) {
        if !std::mem::take(&mut self.service.is_unbased) {
            return;
        }
        let (expectation, address) = (self.expectation(), &self.service.address_before);
        let places = expectation.find(page, &self.downloads).unwrap_or_default();
        let before = self.visit.baseline.as_deref();
        let is_cut_short = before.is_none() && self.seen_before.len() + 4 > LONGEST_MEMORY;
        let held = expectation.count_in(address, before.map_or(&self.seen_before, |before| before.root().folded()));
        let was_there = |node: NodeRef| match before {
            Some(before) => before.get(node.id).is_some_and(|old| old.is_visible() && old.text() == node.text()),
            None => *address == page.url,
        };
        let stale = match expectation.selector {
            _ if address.is_empty() || (is_cut_short && *address == page.url) => places.len(),
            Some(_) if held > 0 => {
                places.iter().filter_map(|place| page.get(place.node?)).filter(|node| was_there(*node)).count()
            }
            _ => held,
        };
        self.proving.restate(stale);
    }

    pub(super) fn serve(&mut self, page: &Observation) -> Flow<Need> {
        if self.visit.has_answered {
            return Ok(Need::Serve(self.service.order, None));
        }
        let since = self.visit.loading_since.or(self.visit.arrived_at).unwrap_or_default();
        let is_unsettled =
            self.service.show != Show::Changes && (!self.visit.has_been_shown || self.visit.loading_since.is_some());
        if is_unsettled && self.now - since < LOADING_MS.min(self.task.patience_ms) && self.is_filling_in(page) {
            return Err(Need::Wait(POLL_MS));
        }
        // Like a model, the client is spared the cookie banners.
        if self.service.show != Show::Changes && !self.visit.has_been_shown {
            if let Some(blocker) = Blocker::soliciting(page) {
                self.try_exit(&blocker)?;
            }
            self.visit.has_been_shown = true;
        }
        // A frame that was read only to close an overlay is not for the client's eyes.
        if page.nodes().any(NodeRef::is_foreign) {
            self.visit.approach.clearing.reads_frames = false;
            return Err(Need::Wait(0));
        }
        let shown = self.show(page);
        self.service.setback = self.service.setback.take().or(page.fault.clone().map(|fault| (Status::Blocked, fault)));
        (self.visit.has_answered, self.visit.unsaved, self.visit.loading_since) = (true, true, None);
        Ok(Need::Serve(self.service.order, Some(Box::new(shown))))
    }

    fn show(&mut self, page: &Observation) -> Shown {
        let before = self.visit.at_order.take().filter(|before| before.page.url == page.url);
        let is_new_page = before.is_none();
        let (references, last) = (&mut self.visit.references, &mut self.dialogue.last_reference);
        let mut shown = Shown { address: page.url.clone(), title: page.title.clone(), is_new_page, ..Shown::default() };
        let excerpt = match (&self.service.show, before.zip(self.visit.state.as_ref())) {
            (Show::Changes, Some((before, now))) => {
                let filled: Vec<_> = self.filled.iter().filter_map(|filled| filled.node).collect();
                let parts = self.visit.watch.novelties(&before, now, &filled);
                Outline::of_parts(&parts, references, last).excerpt(None, 0, CHANGES_LIMIT)
            }
            (Show::Changes, None) => Outline::of_news(page, references, last).excerpt(None, 0, CHANGES_LIMIT),
            (Show::Page { search, part, .. }, _) => {
                let room = PAGE_LIMIT - 600;
                page.outline(references, last).excerpt(search.as_deref(), *part as usize, room)
            }
            (Show::Picture { is_numbered }, _) => {
                if *is_numbered {
                    page.outline(references, last);
                }
                shown.marks = Some(if *is_numbered { self.marks(page) } else { Vec::new() });
                Default::default()
            }
        };
        Shown { excerpt, ..shown }
    }
}
