//! A macro made ready for a task.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::Macro;
use crate::page::{fold, has_phrase, quote, words_of};
use crate::plan::Recalled;
use crate::state::{Cue, Script, Source};
use crate::task::{Action, Step, Task, Value};

impl Macro {
    /// `named` are parameters that a model read out of a goal in other words. A macro that a model chose has a
    /// model's rights, whoever taught it. The error says why the task cannot use it.
    pub fn recall(&self, task: &Task, named: Option<BTreeMap<String, Value>>) -> Result<Recalled, String> {
        if !self.is_reliable() {
            let runs = self.successes.saturating_add(self.failures);
            return Err(format!(
                "its macro worked in only {} of {runs} runs, so it must be taught again",
                self.successes
            ));
        }
        let (is_own_goal, params) = (named.is_none(), named.unwrap_or_default());
        if let Some(name) = self.params().into_iter().find(|name| {
            !params.contains_key(*name) && !task.params.contains_key(*name) && !task.secrets.contains_key(*name)
        }) {
            return Err(format!("its macro needs the parameter \"{name}\""));
        }
        if let Some(name) =
            self.secrets.keys().find(|name| !task.secrets.contains_key(*name) && !task.params.contains_key(*name))
        {
            return Err(format!("its macro needs the secret \"{name}\""));
        }
        for name in self.unused_params() {
            let Some(value) = params.get(name).or(task.params.get(name)).map(Value::to_string) else { continue };
            // The task's own address may be where it goes.
            let is_in_address = has_phrase(
                &words_of(&percent_decode_str(task.url.splitn(4, '/').nth(3).unwrap_or_default()).decode_utf8_lossy()),
                &words_of(&value),
            );
            match self.fixed.get(name) {
                Some(known) if fold(known) == fold(&value) => {}
                _ if is_in_address => {}
                Some(known) => {
                    return Err(format!("no step of its macro sets \"{name}\", so it works only for {}", quote(known)));
                }
                None => return Err(format!("no step of its macro sets \"{name}\", so it must be taught again")),
            }
        }
        let first = self.steps.first().ok_or("its macro has no steps")?;
        let is_elsewhere = !first.seen.is_at(&task.url) && !first.seen.path.contains('*');
        let opening = is_elsewhere.then(|| (Step::from(Action::Goto { url: first.seen.path.clone() }), Cue::default()));
        let cue = |step: &super::MacroStep| Cue {
            by_person: step.by_person && is_own_goal,
            seen: Some(step.seen.clone()),
            pin: None,
        };
        let upload = |step: &super::MacroStep| match &step.step.action {
            Action::Upload { file, .. } if cue(step).by_person => Some(task.render(file).to_string()),
            _ => None,
        };
        Ok(Recalled {
            id: self.id(),
            goal: self.goal.clone(),
            params,
            script: Script::new(
                Source::Macro,
                opening.into_iter().chain(self.steps.iter().map(|step| (step.step.clone(), cue(step)))),
            ),
            expect: self.expect.clone(),
            files: self.steps.iter().filter_map(upload).collect(),
        })
    }
}
