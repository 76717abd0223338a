//! A macro made ready for a task.

use std::collections::BTreeMap;

use super::Macro;
use crate::page::{fold, quote};
use crate::plan::Recalled;
use crate::state::{Cue, Script, Source, path_of};
use crate::task::{Action, Step, Task, Value};

/// How a macro came to be the one for a task.
pub enum Choice {
    /// It has the task's goal.
    Goal,
    /// A person picked it, and so may run it however often it has failed.
    Person,
    /// A model took a goal in other words to mean it, and read these parameters there. It then has a model's rights.
    Model(BTreeMap<String, Value>),
}

impl Macro {
    /// The error says why the task cannot use it.
    pub fn recall(&self, task: &Task, choice: Choice) -> Result<Recalled, String> {
        let is_picked = matches!(choice, Choice::Person);
        if !self.is_reliable() && !is_picked {
            let runs = self.successes.saturating_add(self.failures);
            return Err(format!(
                "its macro worked in only {} of {runs} runs, so it must be taught again",
                self.successes
            ));
        }
        let (is_own_goal, params) = match choice {
            Choice::Model(params) => (false, params),
            _ => (true, BTreeMap::new()),
        };
        if let Some(name) = self.params().into_iter().find(|name| {
            !params.contains_key(*name) && !task.params.contains_key(*name) && !task.secrets.contains_key(*name)
        }) {
            return Err(format!("its macro needs the parameter \"{name}\""));
        }
        let lacking =
            self.secrets.keys().filter(|it| !task.secrets.contains_key(*it) && !task.params.contains_key(*it));
        let lacking: Vec<_> = lacking.collect();
        if let Some(name) = lacking.iter().find(|name| !(is_picked && self.only_signs_in_with(name))) {
            return Err(format!("its macro needs the secret \"{name}\""));
        }
        for name in self.unused_params() {
            let Some(value) = params.get(name).or(task.params.get(name)).map(Value::to_string) else { continue };
            match self.fixed.get(name) {
                Some(known) if fold(known) == fold(&value) => {}
                // The task's own address may be where it goes.
                _ if task.has_in_address(&value) => {}
                Some(known) => {
                    return Err(format!("no step of its macro sets \"{name}\", so it works only for {}", quote(known)));
                }
                None => return Err(format!("no step of its macro sets \"{name}\", so it must be taught again")),
            }
        }
        self.steps.first().ok_or("its macro has no steps")?;
        let opening = self.opening(&task.url).map(|url| (Step::from(Action::Goto { url }), Cue::default()));
        let cue = |step: &super::MacroStep| Cue {
            by_person: step.by_person && is_own_goal,
            seen: Some(step.seen.clone()),
            ..Cue::default()
        };
        let approved: Vec<_> = self.steps.iter().filter(|step| cue(step).by_person).map(|it| it.step.clone()).collect();
        Ok(Recalled {
            id: self.id(),
            goal: self.goal.clone(),
            params,
            has_opening: opening.is_some(),
            script: Script::new(
                Source::Macro,
                opening.into_iter().chain(self.steps.iter().map(|step| (step.step.clone(), cue(step)))),
            ),
            expect: self.expect.clone(),
            sign_in: if lacking.is_empty() { self.sign_in.clone() } else { Vec::new() },
            http_auth: self.http_auth.clone(),
            totp: self.secrets.iter().filter(|(_, secret)| secret.totp).map(|(name, _)| name.clone()).collect(),
            is_approved: approved.len() == self.steps.len(),
            files: task.uploads_in(&approved),
        })
    }

    /// Where to go first from `url`. A path that names a record is never gone to, since the task may mean another.
    fn opening(&self, url: &str) -> Option<String> {
        let first = &self.steps.first()?.seen;
        let start = self.start.clone().filter(|start| first.is_at(start));
        if first.is_at(url) {
            let lacks_route = |start: &String| start.contains(['?', '#']) && path_of(start) == path_of(url);
            return start.filter(|start| lacks_route(start) && !url.contains(['?', '#']));
        }
        (!first.path.contains('*')).then(|| start.unwrap_or(first.path.clone()))
    }
}
