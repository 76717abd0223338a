//! A model's turn: what it is told, and what becomes of its answer. It proposes; the guard decides.

use super::progress::Attempt;
use super::run::{Flow, POLL_MS};
use super::verify::Proving;
use super::{Gesture, Need, Run, Source, Status, Verdict};
use crate::guard::Refusal;
use crate::observation::{NodeRef, Observation, Overflow, Point, Rect, quote};
use crate::plan::{Briefing, Decision, Move, PAGE_LIMIT, Script, Verb, View};

const MOST_FRUITLESS_TURNS: u32 = 6;
const MOST_FALSE_CLAIMS: u32 = 3;
const MOST_ACTIONS: usize = 20;
const MOST_MARKS: usize = 120;
/// The longest wait for a page to finish loading before the model is shown it.
const LOADING_MS: u32 = 3000;

/// A model's answer, or why it cannot be used; or, outside, why there is none.
pub type Consultation = Result<Result<Decision, String>, String>;

impl Run {
    pub(super) fn think(&mut self, page: &Observation) -> Flow<Need> {
        if let Some((status, reason)) = self.visit.last_word.take() {
            return Err(self.stop_for_good(status, reason));
        }
        if self.is_filling_in(page) && self.waited() < LOADING_MS.min(self.task.patience_ms) {
            return Err(Need::Wait(POLL_MS));
        }
        // The model is spared the cookie banners, and never gets to answer one.
        if let Some(blocker) = crate::guard::Blocker::soliciting(page) {
            self.try_exit(&blocker)?;
        }
        let state = self.digest();
        self.report_to_model(state);
        let dialogue = &mut self.dialogue;
        if dialogue.false_claims >= MOST_FALSE_CLAIMS {
            let why = dialogue.last_setback.clone().unwrap_or_default();
            return Err(self.stop_for_good(Status::Unverified, format!("the model said \"done\" without proof: {why}")));
        }
        if dialogue.fruitless >= MOST_FRUITLESS_TURNS {
            let why = dialogue.last_setback.as_ref().map(|why| format!("; the last: {why}")).unwrap_or_default();
            return Err(self.stop_for_good(
                Status::Stalled,
                format!("the model made no progress in {MOST_FRUITLESS_TURNS} turns{why}"),
            ));
        }
        if self.observations >= self.task.budget || dialogue.turns >= self.task.budget.saturating_mul(2) {
            return Err(self.stop_for_good(
                Status::BudgetExhausted,
                format!("the budget of {} ended before the model had finished", self.task.budget),
            ));
        }
        dialogue.turns += 1;
        dialogue.fruitless += 1;
        self.visit.unsaved = true;
        Ok(Need::Consult(Box::new(self.briefing(page, state))))
    }

    fn report_to_model(&mut self, state: u64) {
        let dialogue = &mut self.dialogue;
        let news = &self.trace[dialogue.reported..];
        for entry in news {
            let verdict = match entry.result {
                Some(Verdict::StateChanged) => "changed",
                Some(Verdict::NoChange) => "no change",
                _ => "failed",
            };
            dialogue.note_step(format!(
                "{} {}: {verdict}; {}",
                entry.action,
                quote(&entry.target),
                entry.evidence.as_deref().unwrap_or_default()
            ));
        }
        if news.iter().any(|entry| {
            entry.source != Source::Recovery && (entry.result == Some(Verdict::StateChanged) || entry.action == "read")
        }) {
            dialogue.view = View { with_screenshot: dialogue.view.with_screenshot, ..View::default() };
            if dialogue.has_been_at(state) {
                dialogue.note("You have been in this very state before. Take another path, or give up.".into());
            } else {
                dialogue.fruitless = 0;
            }
        }
        dialogue.reported = self.trace.len();
    }

    fn briefing(&mut self, page: &Observation, state: u64) -> Briefing {
        let (dialogue, references) = (&mut self.dialogue, &mut self.visit.references);
        let outline = page.outline(references, &mut dialogue.last_reference);
        let header = format!("Address: {}\nTitle: {}\n", quote(&page.url), quote(&page.title));
        let excerpt = outline.excerpt(dialogue.view.search.as_deref(), dialogue.view.part, PAGE_LIMIT - header.len());
        dialogue.view.with_screenshot |=
            outline.has_blind_spots && (!outline.has_named_controls || dialogue.fruitless > 2);
        let marks = dialogue.view.with_screenshot.then(|| self.marks(page));
        let dialogue = &self.dialogue;
        let task = &self.task;
        let shown = |template: &str| task.render(template).to_string();
        let goal = task.goal.as_deref().unwrap_or_default();
        let mut unmentioned = task.params.clone();
        crate::task::placeholders(goal).for_each(|name| drop(unmentioned.remove(name)));
        Briefing {
            goal: unmentioned.iter().fold(shown(goal), |goal, (name, value)| goal + &format!("\n{name}: {value}")),
            secrets: task.secrets.keys().cloned().collect(),
            files: task.files(),
            expected: task.expect.as_ref().map(|expect| {
                expect.templates().map(|template| quote(&shown(template))).collect::<Vec<_>>().join(" and ")
            }),
            rules: self.plan.rules.clone(),
            summary: dialogue.summary.clone(),
            wants_summary: dialogue.wants_summary(),
            history: dialogue.history(),
            dead: dialogue.dead_at(state).map(|(_, name)| name.into()).collect(),
            header,
            page: excerpt,
            search: dialogue.view.search.clone(),
            marks,
        }
    }

    /// The numbered targets that are on the screen.
    pub(super) fn marks(&self, page: &Observation) -> Vec<(u32, Rect)> {
        let on_screen = page.nodes().filter(|node| node.surface().is_some_and(NodeRef::is_on_screen));
        let mark = |node: NodeRef| Some((self.visit.references.of(node.id)?, node.surface()?.bounds()));
        on_screen.filter_map(mark).take(MOST_MARKS).collect()
    }

    pub fn consulted(&mut self, consultation: Consultation) {
        self.visit.unsaved = true;
        let page = self.visit.state.as_ref().map(|state| state.page.clone()).unwrap_or_default();
        let outcome = match consultation {
            Ok(decision) => decision.and_then(|decision| self.follow(decision, &page)),
            Err(reason) => {
                self.visit.last_word = Some((Status::Error, reason));
                return;
            }
        };
        if let Err(why) = outcome {
            self.tell_model(why);
        }
    }

    pub(super) fn tell_model(&mut self, why: String) {
        self.dialogue.note(format!("Not done: {why}."));
        self.dialogue.last_setback = Some(why);
    }

    fn follow(&mut self, decision: Decision, page: &Observation) -> Result<(), String> {
        self.dialogue.take_summary(&decision.summary);
        self.dialogue.prediction = decision.effect;
        self.visit.is_after_thought = true;
        let is_step = |it: &&Move| {
            !matches!(
                it.action,
                Verb::Scroll | Verb::Search | Verb::More | Verb::Screenshot | Verb::Done | Verb::GiveUp
            )
        };
        let first = decision.actions.first().ok_or("the reply had no action")?;
        let view = &mut self.dialogue.view;
        match first.action {
            Verb::Search => {
                (view.search, view.part) = (
                    Some(format!("{} {}", first.target, first.value).trim().into())
                        .filter(|words: &String| !words.is_empty()),
                    0,
                )
            }
            Verb::More => view.part += 1,
            Verb::Screenshot => view.with_screenshot = true,
            Verb::Scroll => {
                self.visit.wanted_scroll =
                    Some(if format!("{}{}", first.target, first.value).contains("up") { -1.0 } else { 1.0 })
            }
            Verb::Done => self.claim_done(&first.target, &first.value)?,
            Verb::GiveUp => {
                let why = [&first.value, &first.target, &decision.reasoning].into_iter().find(|text| !text.is_empty());
                let reason = format!("the model gave up: {}", quote(why.map_or("", String::as_str)));
                self.visit.last_word = Some((Status::Blocked, reason));
            }
            _ => {
                // "Done" is never taken on trust from a reply that has not seen its own actions' effect.
                let steps =
                    decision.actions.iter().take_while(is_step).take(MOST_ACTIONS).map(|it| self.step_from(it, page));
                self.script = Script::new(Source::Model, steps.collect::<Result<Vec<_>, _>>()?);
            }
        }
        // Reading on through a long page is no circling, though it does use turns.
        if matches!(first.action, Verb::More | Verb::Scroll) && self.dialogue.view.part < 12 && self.visit.scrolls < 12
        {
            self.visit.scrolls += 1;
            self.dialogue.fruitless = self.dialogue.fruitless.saturating_sub(1);
        }
        Ok(())
    }

    /// The clock went on while the model thought.
    pub(super) fn resume_after_thought(&mut self, page: &Observation) -> Flow {
        if std::mem::take(&mut self.visit.is_after_thought) {
            self.attempt = Attempt { exits: std::mem::take(&mut self.attempt.exits), ..Attempt::default() };
            self.begin_again();
        }
        let Some(direction) = self.visit.wanted_scroll.take() else { return Ok(()) };
        let scrollers = page.nodes().filter(|node| node.style.overflow == Overflow::Scrolls && node.is_on_screen());
        let tall = scrollers.filter(|node| node.style.content.is_some_and(|all| all.height > node.rect.height + 8.0));
        let scroller = tall.max_by_key(|node| (node.layer().is_some(), node.rect.area() as u32)).unwrap_or(page.root());
        self.traffic.input(self.now);
        Err(self.stir(Gesture::Scroll {
            node: scroller.id,
            by: Point { x: 0.0, y: 0.9 * direction * scroller.rect.height },
        }))
    }

    /// Gives a run that could not go on to the model, if there is one and that is safe. Says whether it did.
    pub(super) fn hand_over(&mut self, status: Status, reason: &str) -> bool {
        // A model may correct a form of its own. A macro's values are the user's.
        let is_final = |refusal: Refusal| !refusal.is_clear || self.script.source != Source::Model;
        let is_server_trouble =
            self.traffic.writes().refusal().is_some_and(is_final) || self.traffic.open_write().is_some();
        let is_own_failure =
            matches!(status, Status::Blocked | Status::Stalled | Status::Unverified) && !is_server_trouble;
        let is_claim = self.claim.is_some();
        // What stops a run between two turns, such as a cookie wall, is not the model's to get round.
        if self.script.source == Source::Model && self.script.current().is_none() && !is_claim {
            return false;
        }
        if self.script.source == Source::Macro && is_own_failure && self.traffic.failed_document().is_none() {
            self.learning.macro_failed = true;
        }
        let may_go_on = is_own_failure || (is_claim && status == Status::VisualMismatch);
        self.dialogue.false_claims += u32::from(is_claim);
        if !self.plan.has_model
            || self.script.source == Source::Task
            || !may_go_on
            || self.dialogue.false_claims >= MOST_FALSE_CLAIMS
        {
            return false;
        }
        self.report_to_model(self.digest());
        self.tell_model(reason.into());
        self.script = Script::new(Source::Model, []);
        self.claim = None;
        self.proving = Proving::carried_over(&mut self.proving);
        self.attempt = Attempt::default();
        self.begin_again();
        true
    }
}
