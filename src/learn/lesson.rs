//! A completed run's route as a macro.

use std::collections::BTreeMap;

use super::macros::start_of;
use super::{MACRO_VERSION, Macro, MacroStep, Teacher};
use crate::plan::Lesson;
use crate::state::Taken;
use crate::task::{Secret, Task, Verb, placeholders};

impl Macro {
    /// Nothing is learned from a run that did not complete, or from a replay that needed no help.
    pub fn from_lesson(lesson: &Lesson, task: &Task, now: u64) -> Option<Self> {
        if !lesson.is_complete || lesson.route.is_empty() || (lesson.replayed.is_some() && !lesson.has_used_model) {
            return None;
        }
        let as_step = |taken: &Taken| MacroStep {
            step: taken.step.clone(),
            seen: taken.seen.clone(),
            by_person: taken.by_person,
        };
        let (steps, signs_in): (Vec<_>, Vec<_>) =
            without_dead_ends(&lesson.route).into_iter().map(|taken| (as_step(taken), taken.signs_in)).unzip();
        let is_param = |name: &&str| {
            task.params.contains_key(*name)
                || placeholders(&lesson.goal).any(|used| used == *name && !task.secrets.contains_key(used))
        };
        let secret = |name: &str| {
            (name.to_string(), Secret { env: None, ..task.secrets.get(name).cloned().unwrap_or_default() })
        };
        let mut taught = Self {
            version: MACRO_VERSION,
            site: task.origins[0].clone(),
            start: lesson.start.as_deref().and_then(start_of),
            goal: lesson.goal.clone(),
            taught_by: if lesson.has_used_model { Teacher::Model } else { Teacher::Task },
            secrets: BTreeMap::new(),
            fixed: BTreeMap::new(),
            examples: lesson.examples.clone(),
            steps,
            sign_in: lesson.sign_in.clone(),
            http_auth: lesson.http_auth.clone(),
            expect: lesson.expect.clone(),
            successes: 1,
            failures: 0,
            succeeded_at: now,
        };
        taught.secrets =
            taught.names(lesson.expect.templates()).into_iter().filter(|name| !is_param(name)).map(secret).collect();
        taught.set_sign_in_apart(&signs_in);
        let value = |name: &str| Some((name.to_string(), task.params.get(name)?.to_string()));
        taught.fixed = taught
            .unused_params()
            .filter(|name| !name.to_lowercase().ends_with("password"))
            .filter_map(value)
            .collect();
        Some(taught)
    }
}

/// Cuts out each stretch that came back to where it began, having written and read nothing on the way.
fn without_dead_ends(route: &[Taken]) -> Vec<&Taken> {
    let mut kept: Vec<&Taken> = Vec::new();
    for taken in route {
        // A model that takes over often fills the form again.
        let mut form = kept.iter().rev().take_while(|earlier| earlier.step.verb() == Verb::Fill);
        if form.find(|earlier| earlier.step.subject() == taken.step.subject()).is_some_and(|it| it.step == taken.step) {
            continue;
        }
        let matters =
            |earlier: &&Taken| earlier.seen.effect.is_some_and(|effect| effect.writes) || earlier.step.verb().reads();
        let start = kept
            .iter()
            .rposition(|earlier| earlier.from.is_some() && earlier.from == taken.from && earlier.seen.effect.is_some());
        if let Some(start) = start.filter(|start| !kept[*start..].iter().any(matters)) {
            kept.truncate(start);
        }
        kept.push(taken);
    }
    kept
}
