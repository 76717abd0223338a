//! What a finished run has to teach.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::page::{Words, fold};
use crate::proof::lasting_part;
use crate::state::{Landmark, Run, Taken};
use crate::task::{Action, Credentials, Expect, Step, Task, Value, placeholders};

/// The secret that stands for a password which the task gave in plain text.
const PASSWORD: &str = "{{password}}";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub goal: String,
    /// The task's address, unless it names one of this run's values.
    pub start: Option<String>,
    pub is_complete: bool,
    /// The macro that was replayed, and whether the fault was its own if it did not get through.
    pub replayed: Option<(String, bool)>,
    /// Empty unless it can be replayed.
    pub route: Vec<Taken>,
    pub why_not: Option<String>,
    /// The values that a plain goal had where [`Self::goal`] has parameters.
    pub examples: BTreeMap<String, String>,
    pub sign_in: Vec<Step>,
    pub http_auth: Option<Credentials>,
    pub expect: Expect,
    pub has_used_model: bool,
    pub needed_screenshots: bool,
}

impl Lesson {
    /// Before the planner has had its say.
    pub(crate) fn new(run: &Run, goal: String, is_complete: bool, replayed: Option<String>) -> Self {
        let mut route = if run.route.flaw.is_some() { Vec::new() } else { run.route.steps.clone() };
        route.iter_mut().for_each(|taken| hide_passwords(&mut taken.step, run, false));
        let (mut sign_in, mut http_auth) = (run.task.sign_in.clone(), run.task.http_auth.clone());
        sign_in.iter_mut().for_each(|step| hide_passwords(step, run, true));
        http_auth.iter_mut().filter(|it| !it.password.contains("{{")).for_each(|it| it.password = PASSWORD.into());
        let names_value = run.task.param_values().iter().any(|value| run.task.has_in_address(value));
        Self {
            goal,
            start: (!names_value).then(|| run.task.url.clone()),
            is_complete,
            replayed: replayed.map(|id| (id, run.route.has_macro_failed)),
            route,
            why_not: run.route.flaw.clone(),
            examples: BTreeMap::new(),
            sign_in,
            http_auth,
            expect: run.expect().cloned().unwrap_or_default(),
            has_used_model: false,
            needed_screenshots: run.route.has_pin,
        }
    }

    pub(super) fn reject(&mut self, why: String) {
        self.route.clear();
        self.why_not.get_or_insert(why);
    }

    /// For parameters that were named after the steps were taken. Gives one that no step has used, if there is one.
    pub(super) fn parameterise(&mut self, task: &Task) -> Option<String> {
        let parameterise = |text: &mut String| *text = task.parameterise(text);
        self.expect.templates_mut().for_each(parameterise);
        for Taken { step, seen, .. } in &mut self.route {
            step.templates_mut().into_iter().chain(&mut seen.name).chain(&mut seen.under).for_each(parameterise);
            seen.path = Landmark::pattern_of(&seen.path, &task.param_values());
        }
        let used = || self.route.iter().flat_map(|taken| taken.step.templates()).flat_map(placeholders);
        task.params.keys().find(|name| used().all(|used| used != *name)).cloned()
    }

    /// The lesson of a plain goal for other values too, if these are the goal's words and the steps have used them.
    pub(super) fn with_params(&self, task: &Task, examples: BTreeMap<String, String>) -> Option<Self> {
        let params = examples.iter().map(|(name, value)| (name.clone(), Value::Text(value.clone()))).collect();
        let task = Task { params, ..task.clone() };
        let mut lesson = Self { goal: task.parameterise(&self.goal), examples, ..self.clone() };
        let is_sound = |(name, value): (&String, &String)| {
            placeholders(&lesson.goal).any(|used| used == name)
                && !task.secrets.contains_key(name)
                && !task.has_in_address(value)
        };
        (lesson.examples.iter().all(is_sound) && lesson.parameterise(&task).is_none()).then_some(lesson)
    }

    pub(super) fn generalise_quote(&mut self) {
        self.expect.text = self.expect.text.as_deref().map(lasting_part);
    }
}

/// A step that `may_be_untaken` has perhaps not shown what its field is, so its label decides.
fn hide_passwords(step: &mut Step, run: &Run, may_be_untaken: bool) {
    match &mut step.action {
        Action::Fill { label, value: Value::Text(text) } if !text.contains("{{") => {
            if run.route.passwords.contains(text) || (may_be_untaken && Words::Secret.occur_in(&fold(label))) {
                *text = PASSWORD.into();
            }
        }
        Action::If { then, otherwise, .. } => {
            then.iter_mut().chain(otherwise).for_each(|step| hide_passwords(step, run, true))
        }
        Action::ForEach(each) => each.steps.iter_mut().for_each(|step| hide_passwords(step, run, true)),
        _ => {}
    }
}
