//! A recording, with what the person says of it, as a macro.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::macros::start_of;
use super::{MACRO_VERSION, Macro, MacroStep, NotedStep, Recording, Teacher};
use crate::page::{fold, has_phrase, quote};
use crate::state::Landmark;
use crate::task::{Action, Click, Expect, Secret, Task, Value, Verb};

/// What the person says of a recording in order to save it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Naming {
    pub goal: String,
    /// Text on the last page that shows success.
    pub evidence: String,
    /// Each parameter's name, and the index of the step whose value it stands for.
    pub params: Vec<(String, u32)>,
    /// The indices of steps that were slips.
    pub dropped: Vec<u32>,
    /// The indices of the fills whose values are not to be saved.
    pub secrets: Vec<u32>,
}

impl NotedStep {
    /// The text that could be another next time: what was entered, the row that was acted in, or what was chosen.
    pub fn variable(&self) -> Option<String> {
        self.clone().variable_mut().cloned()
    }

    fn variable_mut(&mut self) -> Option<&mut String> {
        let (is_radio, row) = (self.seen.role.as_deref() == Some("radio"), self.step.within.as_mut());
        let text = match &mut self.step.action {
            _ if self.is_secret => return None,
            Action::Fill { label, value } => match value {
                Value::Text(text) => text,
                Value::Flag(_) => row.filter(|_| !is_radio).unwrap_or(label),
                _ => row?,
            },
            Action::Click(Click { name, prompt, .. }) => prompt.as_mut().or(row).unwrap_or(name),
            Action::Drag { name, .. } => row.unwrap_or(name),
            _ => row?,
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }

    /// A name for its parameter or its secret: the field's label, or that of the set which it was chosen from.
    fn stem(&self) -> String {
        let label = match &self.step.action {
            Action::Fill { label, value: Value::Text(_) } | Action::Upload { label, .. } => label,
            Action::Click(Click { name, prompt: Some(_), .. }) => name,
            _ => self.group.as_deref().unwrap_or_default(),
        };
        let label = fold(label);
        let words = label.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Some(words.take(4).collect::<Vec<_>>().join("_")).filter(|name| !name.is_empty()).unwrap_or("item".into())
    }
}

impl Recording {
    /// For each step. Fields share a name only if they share a value, and uploads never do.
    pub fn placeholders(&self) -> Vec<String> {
        let (mut names, mut taken) = (Vec::new(), Vec::<(String, Option<String>)>::new());
        for noted in &self.steps {
            let (stem, value) = (noted.stem(), noted.variable());
            if !matches!(noted.step.action, Action::Fill { value: Value::Text(_), .. } | Action::Upload { .. }) {
                names.push(stem);
                continue;
            }
            let is_own = noted.step.verb() == Verb::Upload;
            let is_free = |name: &String| taken.iter().all(|(other, its)| other != name || (*its == value && !is_own));
            let name = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}"))).find(is_free);
            names.extend(name.clone());
            taken.extend(name.map(|name| (name, value)));
        }
        names
    }

    /// The error is for the person to read.
    pub fn to_macro(&self, naming: &Naming, now: u64) -> Result<Macro, String> {
        let (goal, evidence) = (naming.goal.trim(), naming.evidence.trim());
        let mut steps = self.steps.clone();
        for (noted, _) in steps.iter_mut().zip(0..).filter(|(_, index)| naming.secrets.contains(index)) {
            noted.is_secret |= noted.step.verb() == Verb::Fill;
        }
        let mut kept: Vec<_> =
            steps.into_iter().zip(0..).filter(|(_, index)| !naming.dropped.contains(index)).collect();
        if kept.is_empty() {
            return Err("The recording has no steps.".into());
        }
        if goal.is_empty() || fold(evidence).is_empty() {
            return Err("Give the goal, and the text that shows success.".into());
        }
        if !self.has_shown(evidence) {
            return Err(format!("The page does not show {}.", quote(evidence)));
        }
        let (names, mut examples) = (self.placeholders(), self.params(naming)?);
        let secret = |(noted, index): &(NotedStep, u32)| {
            (names[*index as usize].clone(), Secret { field: Some(noted.step.subject().into()), ..Secret::default() })
        };
        let secrets: BTreeMap<_, _> = kept.iter().filter(|(noted, _)| noted.is_secret).map(secret).collect();
        // A file's content is not recorded, so each replay asks for it.
        for (noted, index) in &mut kept {
            let Action::Upload { files, .. } = &mut noted.step.action else { continue };
            for (file, number) in files.iter_mut().zip(1..) {
                let name =
                    names[*index as usize].clone() + &if number > 1 { format!("-{number}") } else { String::new() };
                examples.insert(name.clone(), std::mem::replace(file, format!("{{{{{name}}}}}")));
            }
        }
        let task = json!({ "url": self.site, "goal": goal, "params": examples, "secrets": secrets });
        let task = Task::parse(&task.to_string(), None).map_err(|error| error.to_string())?;
        let signs_in: Vec<bool> = kept.iter().map(|(noted, _)| noted.signs_in).collect();
        let step = |(noted, index): (NotedStep, u32)| {
            let param = naming.params.iter().find(|(_, step)| *step == index).map(|(name, _)| name.trim());
            let name = if noted.is_secret { Some(&*names[index as usize]) } else { param };
            generalise(noted, name, &task)
        };
        let mut recorded = Macro {
            sign_in: Vec::new(),
            http_auth: None,
            fixed: Default::default(),
            version: MACRO_VERSION,
            site: self.site.clone(),
            start: start_of(&self.url),
            goal: task.parameterise(goal),
            taught_by: Teacher::Recording,
            secrets,
            examples,
            steps: kept.into_iter().map(step).collect(),
            expect: Expect { text: Some(task.parameterise(evidence)), ..Expect::default() },
            successes: 1,
            failures: 0,
            succeeded_at: now,
        };
        self.keep_secrets_out(&mut recorded, naming)?;
        recorded.set_sign_in_apart(&signs_in);
        Ok(recorded)
    }

    /// The page may have echoed a value that is marked as secret into a name, an address or the evidence.
    fn keep_secrets_out(&self, recorded: &mut Macro, naming: &Naming) -> Result<(), String> {
        let marked = naming.secrets.iter().filter_map(|index| self.steps.get(*index as usize));
        for (name, value) in marked.filter_map(|noted| Some((noted.stem(), fold(&noted.variable()?)))) {
            let shows = |text: &str| has_phrase(&fold(text), &value);
            recorded.start.take_if(|address| shows(address));
            recorded.examples.retain(|_, example| !shows(example));
            for MacroStep { seen, .. } in &mut recorded.steps {
                seen.name.take_if(|text| shows(text));
                seen.under.take_if(|text| shows(text));
                seen.path = Landmark::pattern_of(&seen.path, std::slice::from_ref(&value));
            }
            let steps = recorded.steps.iter().flat_map(|it| it.step.templates());
            if steps.chain(recorded.expect.templates()).chain([&*recorded.goal]).any(shows) {
                return Err(format!(
                    "The secret {} is also in the goal, the success text or another step.",
                    quote(&name)
                ));
            }
        }
        Ok(())
    }

    fn params(&self, naming: &Naming) -> Result<BTreeMap<String, String>, String> {
        let mut params = BTreeMap::new();
        for (name, index) in naming.params.iter().filter(|(_, index)| !naming.dropped.contains(index)) {
            let name = name.trim();
            if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter)) {
                return Err(format!("{} cannot name a parameter: use letters, digits and _.", quote(name)));
            }
            let value = self.steps.get(*index as usize).and_then(NotedStep::variable);
            let value = value.ok_or_else(|| format!("The step of {} has no value.", quote(name)))?;
            if params.insert(name.into(), value.clone()).is_some_and(|other| other != value) {
                return Err(format!("{} names two different values.", quote(name)));
            }
        }
        Ok(params)
    }
}

/// A value is a parameter only in the steps where the person said so. A target follows the parameters anywhere,
/// since the row that is clicked is often the one that was searched for.
fn generalise(mut noted: NotedStep, param: Option<&str>, task: &Task) -> MacroStep {
    let placeholder = |name: &str| format!("{{{{{name}}}}}");
    if let Some((text, name)) = noted.variable_mut().zip(param) {
        *text = placeholder(name);
    }
    let NotedStep { mut step, mut seen, is_secret, .. } = noted;
    seen.path = Landmark::pattern_of(&seen.path, &task.param_values());
    for text in [&mut step.within, &mut seen.name, &mut seen.under].into_iter().flatten() {
        *text = task.parameterise(text);
    }
    match (&mut step.action, param) {
        (Action::Fill { value: Value::Text(text), .. }, Some(name)) if is_secret => *text = placeholder(name),
        // A button named like a value ("Search") is still that button.
        (Action::Click(Click { name, .. }) | Action::Hover { name } | Action::Drag { name, .. }, _)
            if seen.role.as_deref() != Some("button") =>
        {
            *name = task.parameterise(name)
        }
        _ => {}
    }
    MacroStep { step, seen, by_person: true }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::{Ending, Note};
    use crate::page::NodeId;
    use crate::task::Step;

    fn recording(steps: Vec<(Step, Option<u32>)>) -> Recording {
        let mut recording = Recording::new("https://shop.example".into(), "https://shop.example/?at=1#/book".into());
        for (step, field) in steps {
            let field = field.map(|key| NodeId { frame: 0, key });
            recording.add(Note::from(NotedStep { field, ..NotedStep::plain(step.action, "/", 0) }));
        }
        recording.end(Ending { text: "thank you".into(), ..Ending::default() });
        recording
    }

    fn fill(label: &str, value: &str) -> Step {
        Step::fill(label, Value::Text(value.into()))
    }

    fn naming(params: &[(&str, u32)]) -> Naming {
        let params = params.iter().map(|(name, index)| (name.to_string(), *index)).collect();
        Naming { goal: "Book".into(), evidence: "Thank you".into(), params, ..Naming::default() }
    }

    #[test]
    fn a_fields_last_value_replaces_the_clicks_in_its_picker() {
        let steps = vec![(fill("Day", "2"), Some(1)), (Step::click("14"), Some(1)), (fill("Day", "14 May"), Some(1))];
        assert_eq!(recording(steps).steps.into_iter().map(|it| it.step).collect::<Vec<_>>(), [fill("Day", "14 May")]);
    }

    #[test]
    fn an_equal_value_in_another_field_stays_as_it_is() {
        let recording = recording(vec![(fill("Adults", "2"), Some(1)), (fill("Rooms", "2"), Some(2))]);
        let steps = recording.to_macro(&naming(&[("adults", 0)]), 0).unwrap().steps;
        assert_eq!([&steps[0].step, &steps[1].step], [&fill("Adults", "{{adults}}"), &fill("Rooms", "2")]);
    }

    #[test]
    fn a_value_that_is_marked_as_secret_is_not_saved() {
        let recording = recording(vec![(fill("Member number", "88231"), Some(1))]);
        let naming = Naming { secrets: vec![0], ..naming(&[]) };
        let saved = recording.to_macro(&naming, 0).unwrap();
        assert_eq!(saved.steps[0].step, fill("Member number", "{{member_number}}"));
        assert_eq!(saved.secrets["member_number"].field.as_deref(), Some("Member number"));
        let refusal = recording.to_macro(&Naming { goal: "Book for 88231".into(), ..naming }, 0).unwrap_err();
        assert!(refusal.contains("is also in the goal"), "{refusal}");
    }

    #[test]
    fn a_naming_that_could_not_replay_is_refused() {
        let recording = recording(vec![(fill("From", "Oslo"), Some(1)), (fill("To", "Rome"), Some(2))]);
        for (naming, advice) in [
            (naming(&[("city", 0), ("city", 1)]), "two different values"),
            (naming(&[("a}}", 0)]), "cannot name"),
            (naming(&[("city", 7)]), "no value"),
            (Naming { goal: "Fly to {{town}}".into(), ..naming(&[]) }, "{{town}}"),
            (Naming { evidence: "Booked".into(), ..naming(&[]) }, "does not show"),
            (Naming { dropped: vec![0, 1], ..naming(&[]) }, "no steps"),
        ] {
            assert!(recording.to_macro(&naming, 0).unwrap_err().contains(advice), "{advice}");
        }
    }
}
