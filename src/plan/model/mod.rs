//! A model: what it is told at each turn, and what becomes of its answer.

mod dialogue;
mod notes;
mod steps;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use dialogue::{Briefing, Command, Consultation, Decision, Move, PAGE_LIMIT, Prediction};

use super::claim::{self, ANSWER};
use super::lesson::Lesson;
use super::naming::marks;
use super::planner::{Answer, Planner, Proposal, Question, try_key};
use super::setup::Plan;
use crate::guard::{Loops, Verdict};
use crate::page::{References, fold, quote, quote_exactly};
use crate::state::{Before, Effect, Run, Script, Setback, Source, Stop};
use crate::task::{Expect, Step, Verb};
use notes::Notes;

const MOST_FRUITLESS_TURNS: u32 = 6;
const MOST_FALSE_CLAIMS: u32 = 3;
const MOST_ACTIONS: usize = 20;
/// Reading on through a long page is no circling, for so many turns.
const MOST_PAGES: usize = 12;
/// Of the page's text, against which its evidence must be new.
const LONGEST_MEMORY: usize = 500_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    advice: Vec<String>,
    strength: Strength,
    /// One written step, in place of the task's goal.
    errand: Option<String>,
    notes: Notes,
    loops: Loops,
    view: View,
    prediction: Prediction,
    before: Option<Before>,
    turns: u32,
    /// Turns since one last brought the page to a new state.
    fruitless: u32,
    false_claims: u32,
    /// What follows its steps, if they all get through.
    sequel: Sequel,
    /// The claim that is being checked was made before it had seen the page, so a miss is no lie.
    is_claim_early: bool,
    /// What it says would differ in another goal of this kind.
    params: BTreeMap<String, String>,
    /// Learned in place of a question's quote, which holds an answer that will differ next time.
    read_label: Option<String>,
    last_reference: u32,
    #[serde(skip)]
    references: References,
    #[serde(skip)]
    pages_read: usize,
}

/// Whether there is a stronger model to hand over to.
#[derive(Default, PartialEq, Serialize, Deserialize)]
enum Strength {
    #[default]
    Alone,
    InReserve,
    InUse,
}

#[derive(Default, Serialize, Deserialize)]
enum Sequel {
    #[default]
    Turn,
    /// The completion check, if the task's evidence has come.
    Evidence,
    Done(Move),
}

/// How it has asked to see the page.
#[derive(Default, Serialize, Deserialize)]
struct View {
    search: Option<String>,
    part: usize,
    with_screenshot: bool,
    without_numbers: bool,
}

/// As opposed to the server, the browser or policy.
pub fn is_route_at_fault(run: &Run, stop: &Stop) -> bool {
    let writes = run.traffic.writes();
    stop.is_mendable() && writes.refusal().is_none_or(|refusal| refusal.is_clear) && run.traffic.open_write().is_none()
}

impl Model {
    pub fn new(plan: &Plan) -> Self {
        Self {
            advice: plan.rules.iter().chain(&plan.route_elsewhere).cloned().collect(),
            strength: if plan.has_strong_model { Strength::InReserve } else { Strength::Alone },
            view: View { with_screenshot: plan.sees_by_screenshot, ..View::default() },
            ..Self::default()
        }
    }

    /// Whether its last reply ended with "done", and the steps before that have got through.
    pub fn has_said_done(&mut self) -> bool {
        matches!(std::mem::take(&mut self.sequel), Sequel::Done(_))
    }

    pub fn take_over(&mut self, run: &mut Run, reason: &str) {
        self.catch_up(run);
        self.notes.not_done(reason.into());
        self.sequel = Sequel::Turn;
        run.start_over(Source::Model);
    }

    pub fn send_on(&mut self, step: String, reason: &str) {
        let limits = "Do nothing else, and then say done. Give up if it would take another record or value.";
        (self.errand, self.fruitless) = (Some(format!("Make this one step of a longer task: {step}. {limits}")), 0);
        self.notes.not_done(reason.into());
    }

    fn catch_up(&mut self, run: &Run) {
        let mut news = self.notes.report(run).iter().filter(|entry| entry.source != Source::Recovery);
        if news.any(|entry| entry.result == Some(Verdict::StateChanged) || entry.action.reads()) {
            (self.view.search, self.view.part) = (None, 0);
            // A change that leaves the state as it was is one of looks, such as a swatch being chosen.
            if self.loops.period(run.document.digest()).is_some_and(|period| period > 1) {
                self.notes.add("You have been in this very state before. Take another path, or give up.".into());
            } else {
                self.fruitless = 0;
            }
        }
    }

    fn briefing(&mut self, run: &Run) -> Briefing {
        let (page, task, view) = (run.page(), &run.task, &mut self.view);
        let outline = page.outline(&mut self.references, &mut self.last_reference);
        let header = format!("Address: {}\nTitle: {}\n", quote(&page.url), quote(&page.title));
        view.with_screenshot |= outline.has_blind_spots && (!outline.has_named_controls || self.fruitless > 2);
        let goal = task.goal.as_deref().unwrap_or_default();
        let expected =
            |expect: &Expect| Vec::from_iter(expect.templates().map(|it| quote(&run.text(it)))).join(" and ");
        let params = task.params.iter().filter(|_| self.errand.is_none());
        Briefing {
            goal: self.errand.clone().unwrap_or(run.text(goal)),
            params: params.map(|(name, value)| format!("{name}: {value}")).collect(),
            secrets: task.secrets.keys().cloned().collect(),
            files: task.files(),
            expected: task.expect.as_ref().filter(|_| self.errand.is_none()).map(expected),
            rules: self.advice.clone(),
            is_for_stronger: self.strength == Strength::InUse,
            summary: self.notes.summary.clone(),
            wants_summary: self.notes.wants_summary(),
            history: self.notes.history.clone(),
            dead: self.loops.refused_from(run.document.digest()),
            page: outline.excerpt(view.search.as_deref(), view.part, PAGE_LIMIT - header.len()),
            header,
            search: view.search.clone(),
            marks: view
                .with_screenshot
                .then(|| if view.without_numbers { Vec::new() } else { marks(&page, &self.references) }),
        }
    }

    /// An error is what to tell the model.
    fn follow(&mut self, run: &mut Run, decision: &Decision) -> Result<Option<f32>, String> {
        self.notes.take_summary(&decision.summary);
        (self.prediction, self.is_claim_early) = (decision.effect, false);
        if !decision.params.is_empty() {
            self.params = decision.params.iter().map(|param| (param.name.clone(), param.value.clone())).collect();
        }
        let Move { action, target, value } = decision.actions.first().ok_or("the reply had no action")?;
        let words = format!("{target} {value}").trim().to_string();
        match action {
            Command::Search => (self.view.search, self.view.part) = (Some(words).filter(|it| !it.is_empty()), 0),
            Command::Screenshot => (self.view.with_screenshot, self.view.without_numbers) = (true, words == "plain"),
            Command::Done => self.claim(run, target, value).inspect_err(|_| self.false_claims += 1)?,
            Command::Read if let Some(number) = steps::number_in(target) => {
                let page = run.page();
                let node = self.references.node(number, &page).ok_or(format!("there is no [{number}] on this page"))?;
                self.notes
                    .add(format!("[{number}] holds {}", quote_exactly(&node.held_text(), notes::LONGEST_READING)));
            }
            Command::More | Command::Scroll => {
                self.view.part += usize::from(*action == Command::More);
                self.pages_read += 1;
                if self.view.part < MOST_PAGES && self.pages_read <= MOST_PAGES {
                    self.fruitless = self.fruitless.saturating_sub(1);
                }
                return Ok((*action == Command::Scroll).then_some(if words.contains("up") { -1.0 } else { 1.0 }));
            }
            _ => {
                let moves = decision.actions.iter().take_while(|it| it.action.is_step()).take(MOST_ACTIONS);
                let steps = moves.map(|it| steps::step_from(run, &self.references, it, &run.page()));
                let rest = if decision.actions.len() > 1 { "; none of the reply's actions was made" } else { "" };
                let steps = steps.collect::<Result<Vec<_>, _>>().map_err(|why| why + rest)?;
                run.script = Script::new(Source::Model, steps);
                self.sequel = match decision.actions.get(run.script.steps.len()) {
                    Some(done) if done.action == Command::Done => Sequel::Done(done.clone()),
                    Some(picture) if picture.action == Command::Screenshot => {
                        (self.view.with_screenshot, self.view.without_numbers) = (true, picture.value == "plain");
                        Sequel::Evidence
                    }
                    Some(_) => {
                        self.notes.add(format!("Only the reply's first {} actions count.", run.script.steps.len()));
                        Sequel::Turn
                    }
                    None => Sequel::Evidence,
                };
            }
        }
        Ok(None)
    }

    fn claim(&mut self, run: &mut Run, quote: &str, answer: &str) -> Result<(), String> {
        let (quote, is_question) = (quote.trim().trim_matches('"'), claim::is_question(run));
        // The bars between a row's cells are in what it was shown, and not on the page.
        let is_shown = run.page().occurrences(&fold(quote)).next().is_some();
        let quote = &if is_shown { quote.into() } else { quote.replace(" | ", " ") };
        // An answer that cannot be verified is still worth reporting, under a status that says so.
        if !answer.trim().is_empty() && is_question {
            run.data.texts.insert(ANSWER.into(), answer.into());
        }
        if run.task.expect.is_none() {
            if let Some(why) = claim::doubt_about(run, quote, is_question, answer) {
                return Err(why);
            }
            self.read_label = claim::shown_read_label(run).filter(|_| is_question);
            run.script.evidence = Some(Expect { text: Some(run.task.parameterise(quote)), ..Expect::default() });
            run.findings.quote_answers_question =
                Some(is_question || (self.before.is_none() && run.route.steps.is_empty()));
            let stale = self.before.as_ref().map_or(0, |before| before.count(&run.expectation(), &[], &run.page()));
            run.base_claim(stale);
        }
        run.script.is_final = true;
        Ok(())
    }
}

impl Planner for Model {
    /// It is spared the cookie banners, and never gets to answer one.
    fn preparation(&self, run: &Run) -> (Option<u32>, bool) {
        (Some(run.attempt.since), true)
    }

    fn conclude(&mut self, run: &mut Run) {
        self.is_claim_early = true;
        match std::mem::take(&mut self.sequel) {
            Sequel::Turn => {}
            Sequel::Evidence => run.script.is_final = claim::is_evident(run),
            // It has yet to see what its actions did, so the page must show the evidence now, with no wait.
            Sequel::Done(Move { target, value, .. }) => {
                let unmet = run.task.expect.as_ref().and_then(|_| run.places(&run.page()).err());
                if let Err(why) = unmet.map_or_else(|| self.claim(run, &target, &value), Err) {
                    self.catch_up(run);
                    self.notes.not_done(why);
                }
            }
        }
    }

    fn ask(&mut self, run: &mut Run) -> Result<Question, Stop> {
        self.catch_up(run);
        let (last, budget) = (self.notes.last_setback.clone(), run.budget());
        if self.false_claims >= MOST_FALSE_CLAIMS {
            return Err(Stop::FalseClaims(last.unwrap_or_default()));
        }
        if self.fruitless >= MOST_FRUITLESS_TURNS && self.strength == Strength::InReserve {
            (self.strength, self.fruitless) = (Strength::InUse, 0);
            self.notes.add("Another model got no further than this, and you take over.".into());
        }
        if self.fruitless >= MOST_FRUITLESS_TURNS {
            let last = last.map(|why| format!("; the last: {why}")).unwrap_or_default();
            return Err(Stop::NoProgress { turns: MOST_FRUITLESS_TURNS, last });
        }
        if run.observations >= budget || self.turns >= budget.saturating_mul(2) {
            return Err(Stop::ModelBudget(budget));
        }
        (self.turns, self.fruitless) = (self.turns + 1, self.fruitless + 1);
        Ok(Question::Model(Box::new(self.briefing(run))))
    }

    fn hear(&mut self, run: &mut Run, answer: Answer) -> Result<Option<f32>, Stop> {
        let Answer::Model(consultation) = answer else { return Ok(None) };
        let decision = consultation.map_err(Stop::Failed)?;
        if let Ok(Decision { actions, reasoning, .. }) = &decision
            && let Some(Move { action: Command::GiveUp, target, value }) = actions.first()
        {
            let why = [value, target, reasoning].into_iter().find(|text| !text.is_empty());
            return Err(Stop::GaveUp(quote(why.map_or("", String::as_str))));
        }
        let followed = decision.and_then(|decision| self.follow(run, &decision));
        Ok(followed.map_err(|why| self.notes.not_done(why)).unwrap_or_default())
    }

    fn admit(&mut self, run: &Run, &Proposal { step, earlier, .. }: &Proposal) -> Result<(), Stop> {
        let (action, state, key) = (run.describe(step), run.document.digest(), try_key(run, step));
        if let Some(by) = earlier {
            return Err(Stop::MayHaveCommitted { action, by });
        }
        // Looking about, and keys that only move, may do things that no state shows.
        if step.verb().reads() || (step.verb() == Verb::Press && !step.activates()) {
            return Ok(());
        }
        if let Some(why) = self.loops.objection(state, key) {
            return Err(Stop::Loop { action, why: why.to_string() });
        }
        self.loops.record(state, key, action);
        Ok(())
    }

    fn before_action(&mut self, run: &Run, step: &Step, _: bool) {
        if self.before.is_none() || !matches!(step.verb(), Verb::Fill | Verb::Hover) {
            self.before = Some(Before::new(&run.page(), LONGEST_MEMORY));
        }
    }

    fn compare(&mut self, run: &Run, effect: Effect) -> Result<(), Stop> {
        let Some(action) = run.pending.as_ref().filter(|_| run.script.later().is_empty()) else { return Ok(()) };
        let difference = match self.prediction {
            Prediction::OpensPage if !effect.navigates && !run.traffic.navigated_for(action.cause.step) => {
                "did not open another page, though that was predicted"
            }
            Prediction::Saves if !run.traffic.left_for(action.cause.step) => {
                "sent nothing to the server, though that was predicted"
            }
            _ => return Ok(()),
        };
        self.notes.add(format!("{} {difference}", quote(&run.entry(action.cause.step).target)));
        Ok(())
    }

    fn take_back(&mut self, run: &mut Run, stop: &Stop, setback: &Setback) -> bool {
        let is_claim = run.script.is_claim();
        self.false_claims += u32::from(is_claim && !self.is_claim_early);
        if matches!(stop, Stop::Dead { .. }) {
            self.loops.mark_last_dead();
        }
        // What stops a run between two turns, such as a cookie wall, is not the model's to get round.
        let goes_on = (is_claim || run.script.current().is_some())
            && (is_route_at_fault(run, stop) || matches!(stop, Stop::Unseen(_)))
            && self.false_claims < MOST_FALSE_CLAIMS;
        if goes_on {
            self.take_over(run, &setback.reason);
        }
        goes_on
    }

    fn teach(&self, run: &Run, lesson: &mut Lesson) {
        lesson.has_used_model = self.turns > 0;
        if run.task.params.is_empty()
            && lesson.replayed.is_none()
            && !self.params.is_empty()
            && let Some(general) = lesson.with_params(&run.task, self.params.clone())
        {
            *lesson = general;
        }
        if run.task.expect.is_none() {
            lesson.generalise_quote();
            lesson.expect.text = self.read_label.clone().or(lesson.expect.text.take());
        }
        // An answer that it worked out would not come from a replay.
        if run.data.texts.contains_key(ANSWER) && run.data.texts.len() == 1 {
            lesson.reject("its answer came from no \"read\" step".into());
        }
    }
}
