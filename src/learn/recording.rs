//! A recording: the notes of every document that the person passed through, and the macro that they make.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Ending, MACRO_VERSION, Macro, MacroStep, Note, NotedStep, Teacher};
use crate::page::{fold, has_phrase, quote};
use crate::state::Landmark;
use crate::task::{Action, Expect, Secret, Task, Value, Verb, is_same_site};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    /// The origin where it began.
    pub site: String,
    pub steps: Vec<NotedStep>,
    pub omissions: Vec<String>,
    /// Once it has stopped.
    pub ending: Option<Ending>,
}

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
    /// The text that could be another next time: what was entered, the row that was clicked in, or a link's name.
    pub fn variable(&self) -> Option<String> {
        let text = match &self.step.action {
            _ if self.is_secret => None,
            Action::Fill { value: Value::Text(text), .. } => Some(text),
            Action::Click(click) if self.step.within.is_none() && self.seen.role.as_deref() == Some("link") => {
                Some(&click.name)
            }
            _ => self.step.within.as_ref(),
        };
        text.filter(|text| !text.trim().is_empty()).cloned()
    }

    /// A name for its parameter or its secret.
    pub fn placeholder(&self) -> String {
        let label = if self.step.verb() == Verb::Fill { fold(self.step.subject()) } else { String::new() };
        let words = label.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Some(words.take(4).collect::<Vec<_>>().join("_")).filter(|name| !name.is_empty()).unwrap_or("item".into())
    }
}

impl Recording {
    pub fn is_on(&self, origin: &str) -> bool {
        is_same_site(&self.site, origin)
    }

    pub fn add(&mut self, note: Note) {
        match note {
            Note::Omission(why) if self.omissions.contains(&why) => {}
            Note::Omission(why) => self.omissions.push(why),
            Note::Step(noted) => {
                // A field's last value stands for the earlier ones, and for the clicks in its picker.
                while noted.step.verb() == Verb::Fill && self.steps.last().is_some_and(|last| last.field == noted.field)
                {
                    self.steps.pop();
                }
                self.steps.push(*noted);
            }
        }
    }

    pub fn end(&mut self, mut ending: Ending) {
        std::mem::take(&mut ending.notes).into_iter().for_each(|note| self.add(note));
        self.ending = Some(ending);
    }

    pub fn has_shown(&self, evidence: &str) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.text.contains(&fold(evidence)))
    }

    /// The error is for the person to read.
    pub fn to_macro(&self, naming: &Naming, now: u64) -> Result<Macro, String> {
        let (goal, evidence) = (naming.goal.trim(), naming.evidence.trim());
        let mut steps = self.steps.clone();
        for (noted, _) in steps.iter_mut().zip(0..).filter(|(_, index)| naming.secrets.contains(index)) {
            noted.is_secret |= noted.step.verb() == Verb::Fill;
        }
        let kept: Vec<_> = steps.iter().zip(0..).filter(|(_, index)| !naming.dropped.contains(index)).collect();
        if kept.is_empty() {
            return Err("The recording has no steps.".into());
        }
        if goal.is_empty() || fold(evidence).is_empty() {
            return Err("Give the goal, and the text that shows success.".into());
        }
        if !self.has_shown(evidence) {
            return Err(format!("The page does not show {}.", quote(evidence)));
        }
        let secret = |noted: &NotedStep| Secret { field: Some(noted.step.subject().into()), ..Secret::default() };
        let secrets: BTreeMap<String, Secret> =
            kept.iter().filter(|(noted, _)| noted.is_secret).map(|(it, _)| (it.placeholder(), secret(it))).collect();
        let task = json!({ "url": self.site, "goal": goal, "params": self.params(naming)?, "secrets": secrets });
        let task = Task::parse(&task.to_string(), None).map_err(|error| error.to_string())?;
        let param_of = |index| naming.params.iter().find(|(_, step)| *step == index).map(|(name, _)| name.trim());
        let recorded = Macro {
            fixed: Default::default(),
            version: MACRO_VERSION,
            site: self.site.clone(),
            goal: task.parameterise(goal),
            taught_by: Teacher::Recording,
            secrets,
            steps: kept.into_iter().map(|(noted, index)| generalise(noted, param_of(index), &task)).collect(),
            expect: Expect { text: Some(task.parameterise(evidence)), ..Expect::default() },
            successes: 1,
            failures: 0,
            succeeded_at: now,
        };
        self.without_secrets(recorded, naming)
    }

    /// The page may have echoed a value that is marked as secret into a name, an address or the evidence.
    fn without_secrets(&self, mut recorded: Macro, naming: &Naming) -> Result<Macro, String> {
        let marked = naming.secrets.iter().filter_map(|index| self.steps.get(*index as usize));
        for (name, value) in marked.filter_map(|noted| Some((noted.placeholder(), fold(&noted.variable()?)))) {
            let shows = |text: &str| has_phrase(&fold(text), &value);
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
        Ok(recorded)
    }

    fn params<'a>(&self, naming: &'a Naming) -> Result<BTreeMap<&'a str, String>, String> {
        let mut params = BTreeMap::new();
        for (name, index) in naming.params.iter().filter(|(_, index)| !naming.dropped.contains(index)) {
            let name = name.trim();
            if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter)) {
                return Err(format!("{} cannot name a parameter: use letters, digits and _.", quote(name)));
            }
            let value = self.steps.get(*index as usize).and_then(NotedStep::variable);
            let value = value.ok_or_else(|| format!("The step of {} has no value.", quote(name)))?;
            if params.insert(name, value.clone()).is_some_and(|other| other != value) {
                return Err(format!("{} names two different values.", quote(name)));
            }
        }
        Ok(params)
    }
}

/// A value is a parameter only in the steps where the person said so. A target follows the parameters anywhere,
/// since the row that is clicked is often the one that was searched for.
fn generalise(noted: &NotedStep, param: Option<&str>, task: &Task) -> MacroStep {
    let NotedStep { mut step, mut seen, .. } = noted.clone();
    seen.path = Landmark::pattern_of(&seen.path, &task.param_values());
    for text in [&mut step.within, &mut seen.name, &mut seen.under].into_iter().flatten() {
        *text = task.parameterise(text);
    }
    let name = if noted.is_secret { Some(noted.placeholder()) } else { param.map(String::from) };
    match (&mut step.action, name) {
        (Action::Fill { value: Value::Text(text), .. }, Some(name)) => *text = format!("{{{{{name}}}}}"),
        // A button named like a value ("Search") is still that button.
        (Action::Click(click), _) if seen.role.as_deref() != Some("button") => {
            click.name = task.parameterise(&click.name)
        }
        _ => {}
    }
    MacroStep { step, seen, by_person: true }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::NodeId;
    use crate::task::Step;

    fn recording(steps: Vec<(Step, Option<u32>)>) -> Recording {
        let mut recording = Recording { site: "https://shop.example".into(), ..Recording::default() };
        for (step, field) in steps {
            let field = field.map(|key| NodeId { frame: 0, key });
            recording.add(Note::Step(Box::new(NotedStep { step, seen: Landmark::default(), field, is_secret: false })));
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
