//! A model: what it is told at each turn, and what becomes of its answer.

mod dialogue;
mod notes;
mod steps;

use serde::{Deserialize, Serialize};

pub use dialogue::{Briefing, Command, Consultation, Decision, Move, PAGE_LIMIT, Prediction};

use super::claim::{self, ANSWER};
use super::lesson::Lesson;
use super::naming::marks;
use super::planner::{Answer, Planner, Proposal, Question};
use crate::guard::{Loops, Verdict};
use crate::page::{References, quote};
use crate::state::{Before, Effect, Run, Script, Setback, Source, Stop};
use crate::task::{Expect, Step, Verb, placeholders};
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
    rules: Vec<String>,
    notes: Notes,
    loops: Loops,
    view: View,
    prediction: Prediction,
    before: Option<Before>,
    turns: u32,
    /// Turns since one last brought the page to a new state.
    fruitless: u32,
    false_claims: u32,
    /// Learned in place of a question's quote, which holds an answer that will differ next time.
    read_label: Option<String>,
    last_reference: u32,
    #[serde(skip)]
    references: References,
    #[serde(skip)]
    pages_read: usize,
}

/// How it has asked to see the page.
#[derive(Default, Serialize, Deserialize)]
struct View {
    search: Option<String>,
    part: usize,
    with_screenshot: bool,
}

/// As opposed to the server, the browser or policy.
pub fn is_route_at_fault(run: &Run, stop: &Stop) -> bool {
    let writes = run.traffic.writes();
    stop.is_mendable() && writes.refusal().is_none_or(|refusal| refusal.is_clear) && run.traffic.open_write().is_none()
}

impl Model {
    pub fn new(rules: Vec<String>, with_screenshot: bool) -> Self {
        Self { rules, view: View { with_screenshot, ..View::default() }, ..Self::default() }
    }

    pub fn take_over(&mut self, run: &mut Run, reason: &str) {
        self.catch_up(run);
        self.notes.not_done(reason.into());
        run.start_over(Source::Model);
    }

    fn catch_up(&mut self, run: &Run) {
        let mut news = self.notes.report(&run.trace).iter().filter(|entry| entry.source != Source::Recovery);
        if news.any(|entry| entry.result == Some(Verdict::StateChanged) || entry.action == Verb::Read) {
            (self.view.search, self.view.part) = (None, 0);
            if self.loops.tried_from(run.document.digest()).next().is_some() {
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
        let unmentioned = task.params.iter().filter(|(name, _)| placeholders(goal).all(|used| used != *name));
        let expected =
            |expect: &Expect| Vec::from_iter(expect.templates().map(|it| quote(&run.text(it)))).join(" and ");
        Briefing {
            goal: unmentioned.fold(run.text(goal), |goal, (name, value)| goal + &format!("\n{name}: {value}")),
            secrets: task.secrets.keys().cloned().collect(),
            files: task.files(),
            expected: task.expect.as_ref().map(expected),
            rules: self.rules.clone(),
            summary: self.notes.summary.clone(),
            wants_summary: self.notes.wants_summary(),
            history: self.notes.history.clone(),
            dead: self.loops.tried_from(run.document.digest()).map(|it| it.name.clone()).collect(),
            page: outline.excerpt(view.search.as_deref(), view.part, PAGE_LIMIT - header.len()),
            header,
            search: view.search.clone(),
            marks: view.with_screenshot.then(|| marks(&page, &self.references)),
        }
    }

    /// An error is what to tell the model.
    fn follow(&mut self, run: &mut Run, decision: &Decision) -> Result<Option<f32>, String> {
        self.notes.take_summary(&decision.summary);
        self.prediction = decision.effect;
        let Move { action, target, value } = decision.actions.first().ok_or("the reply had no action")?;
        let words = format!("{target} {value}").trim().to_string();
        match action {
            Command::Search => (self.view.search, self.view.part) = (Some(words).filter(|it| !it.is_empty()), 0),
            Command::Screenshot => self.view.with_screenshot = true,
            Command::Done => self.claim(run, target.trim().trim_matches('"'), value)?,
            Command::More | Command::Scroll => {
                self.view.part += usize::from(*action == Command::More);
                self.pages_read += 1;
                if self.view.part < MOST_PAGES && self.pages_read <= MOST_PAGES {
                    self.fruitless = self.fruitless.saturating_sub(1);
                }
                return Ok((*action == Command::Scroll).then_some(if words.contains("up") { -1.0 } else { 1.0 }));
            }
            _ => {
                // "Done" is never taken on trust from a reply that has not seen its own actions' effect.
                let moves = decision.actions.iter().take_while(|it| it.action.is_step()).take(MOST_ACTIONS);
                let steps = moves.map(|it| steps::step_from(run, &self.references, it, &run.page()));
                run.script = Script::new(Source::Model, steps.collect::<Result<Vec<_>, _>>()?);
            }
        }
        Ok(None)
    }

    fn claim(&mut self, run: &mut Run, quote: &str, answer: &str) -> Result<(), String> {
        let is_question = claim::is_question(run);
        // An answer that cannot be verified is still worth reporting, under a status that says so.
        if !answer.trim().is_empty() && is_question {
            run.data.insert(ANSWER.into(), answer.into());
        }
        if run.task.expect.is_none() {
            if let Some(why) = claim::doubt_about(run, quote, is_question, answer) {
                self.false_claims += 1;
                return Err(why);
            }
            self.read_label = claim::shown_read_label(run).filter(|_| is_question);
            run.script.evidence = Some(Expect { text: Some(run.task.parameterise(quote)), ..Expect::default() });
            run.findings.quote_answers_question =
                Some(is_question || (self.before.is_none() && run.route.steps.is_empty()));
            let stale = self.before.as_ref().map_or(0, |before| before.count(&run.expectation(), &[], &run.page()));
            run.findings.restate(stale);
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

    fn ask(&mut self, run: &mut Run) -> Result<Question, Stop> {
        self.catch_up(run);
        let (last, budget) = (self.notes.last_setback.clone(), run.task.budget);
        if self.false_claims >= MOST_FALSE_CLAIMS {
            return Err(Stop::FalseClaims(last.unwrap_or_default()));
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
        let (action, state, key) = (run.describe(step), run.document.digest(), run.key_of(step));
        if let Some(by) = earlier {
            return Err(Stop::MayHaveCommitted { action, by });
        }
        if self.loops.repeats(state, key).next().is_some() {
            return Err(Stop::Loop { action, why: "it was tried from this very state, and led nowhere".into() });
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
            Prediction::OpensPage if !effect.navigates => "did not open another page, as was predicted",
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
        self.false_claims += u32::from(is_claim);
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
        if run.task.expect.is_none() {
            lesson.generalise_quote();
            lesson.expect.text = self.read_label.clone().or(lesson.expect.text.take());
        }
        // An answer that it worked out would not come from a replay.
        if run.data.contains_key(ANSWER) && run.data.len() == 1 {
            lesson.route.clear();
        }
    }
}
