//! The task's own steps. They need no planning, but one that is stuck may be given to a model, once.

use serde::{Deserialize, Serialize};

use super::model::{Command, Model, is_route_at_fault};
use super::planner::{Answer, Planner, Proposal, Question};
use crate::fill::Want;
use crate::guard::Verdict;
use crate::page::{Words, fold};
use crate::state::{Run, Script, Setback, Source, Stop};
use crate::task::{Action, Click, Step, Verb, placeholders};

#[derive(Default, Serialize, Deserialize)]
pub struct Written {
    model: Option<Model>,
    errand: Option<Box<Errand>>,
    /// The number of the last step that the model was given.
    last_asked: Option<u32>,
}

/// What to go back to, and the length of the trace when the model began.
#[derive(Serialize, Deserialize)]
struct Errand {
    script: Script,
    stop: Stop,
    began_at: usize,
}

impl Written {
    pub fn new(run: &mut Run, model: Option<Model>) -> Self {
        run.script = Script::of_task(&run.task.steps);
        Self { model, errand: None, last_asked: None }
    }

    /// Goes back to the stuck step, or past it if the model has made its like. Returns what had stopped it.
    fn resume(&mut self, run: &mut Run, is_done: bool) -> Stop {
        let Errand { mut script, stop, began_at } = *self.errand.take().expect("only an errand asks the model");
        let mut made = run.trace[began_at..].iter().filter(|entry| entry.result == Some(Verdict::StateChanged));
        if is_done && made.any(|entry| Some(entry.action) == script.current().map(Step::verb)) {
            script.advance();
            // The user approved the later steps on a route that is no longer theirs.
            script.withdraw_approval();
        }
        run.resume(script);
        stop
    }
}

fn value_of(run: &Run, step: &Step) -> Option<String> {
    match &step.action {
        Action::Fill { value, .. } => Some(Want::of(value, &run.task).to_string()),
        Action::Type { text } | Action::Click(Click { prompt: Some(text), .. }) => Some(run.text(text)),
        _ => None,
    }
}

/// A model cannot know which of two was meant, and must not put another record in the place of one that is missing.
fn is_stuck(step: &Step, stop: &Stop) -> bool {
    let names_record = step.within.is_some() || placeholders(step.subject()).next().is_some();
    let is_unfilled = matches!(stop, Stop::Impossible(_)) && step.verb() == Verb::Fill;
    // The step may give a password in plain text.
    let is_private = [Words::Secret, Words::SecretField].iter().any(|words| words.occur_in(&fold(step.subject())));
    let is_lost = matches!(stop, Stop::NotFound { .. }) && !names_record && !step.repeats() && step.nth.is_none();
    (is_unfilled || is_lost) && !(is_private && step.verb() == Verb::Fill)
}

impl Planner for Written {
    fn conclude(&mut self, run: &mut Run) {
        if self.model.as_mut().is_some_and(Model::has_said_done) {
            self.resume(run, true);
        }
    }

    fn ask(&mut self, run: &mut Run) -> Result<Question, Stop> {
        self.model.get_or_insert_default().ask(run).map_err(|_| self.resume(run, false))
    }

    fn hear(&mut self, run: &mut Run, answer: Answer) -> Result<Option<f32>, Stop> {
        if matches!(&answer, Answer::Model(Ok(Ok(it))) if it.actions.first().is_some_and(|it| it.action == Command::Done))
        {
            self.resume(run, true);
            return Ok(None);
        }
        self.model.get_or_insert_default().hear(run, answer).map_err(|_| self.resume(run, false))
    }

    fn admit(&mut self, run: &Run, proposal: &Proposal) -> Result<(), Stop> {
        let Some((model, errand)) = self.model.as_mut().zip(self.errand.as_ref()) else { return Ok(()) };
        let own = errand.script.current().and_then(|step| value_of(run, step));
        if value_of(run, proposal.step).is_some_and(|value| Some(value) != own) {
            return Err(Stop::Forbidden {
                action: run.describe(proposal.step),
                why: "that is not the step's value".into(),
            });
        }
        model.admit(run, proposal)
    }

    fn take_back(&mut self, run: &mut Run, stop: &Stop, setback: &Setback) -> bool {
        let (Some(model), Some(step)) = (&mut self.model, run.script.current().cloned()) else { return false };
        if self.errand.is_some() {
            return model.take_back(run, stop, setback);
        }
        let is_new = !run.script.is_nested()
            && self.last_asked != run.script.number()
            && run.traffic.writes().refusal().is_none();
        if !(is_new && is_stuck(&step, stop) && is_route_at_fault(run, stop))
            || run.record(step.verb(), run.target_of(&step), Source::Model).is_err()
        {
            return false;
        }
        run.conclude(Verdict::Error, format!("{}; the model was asked for this step", setback.reason));
        let value = value_of(run, &step).map(|value| format!(" with {value:?}")).unwrap_or_default();
        model.send_on(format!("{}{value}", run.describe(&step)), &setback.reason);
        self.last_asked = run.script.number();
        self.errand =
            Some(Box::new(Errand { script: run.script.clone(), stop: stop.clone(), began_at: run.trace.len() }));
        run.resume(Script::new(Source::Model, []));
        true
    }
}
