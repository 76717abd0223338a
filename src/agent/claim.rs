//! A model's "done". It must quote evidence that its own actions brought about; the usual checks then follow.

use super::Run;
use crate::guard::risk_of_name;
use crate::observation::{Words, fold, has_phrase, numbers_in, quote};
use crate::proof::trouble_in;
use crate::task::{Action, Expect, Value};

/// The key of a model's answer in the result's `data`.
pub(super) const ANSWER: &str = "answer";
const SHORTEST_QUOTE: usize = 3;
/// A quote is learned without the numbers that will differ next time, if this much of it is left.
const SHORTEST_LASTING: usize = 8;

impl Run {
    pub(super) fn claim_done(&mut self, evidence: &str, answer: &str) -> Result<(), String> {
        let evidence = evidence.trim().trim_matches('"');
        let is_question = self.is_question();
        // An answer that cannot be verified is still worth reporting, under a status that says so.
        if !answer.trim().is_empty() && is_question {
            self.data.insert(ANSWER.into(), answer.into());
        }
        if self.task.expect.is_none() {
            if let Some(why) = self.doubt_about(evidence, is_question, answer) {
                self.dialogue.false_claims += 1;
                return Err(why);
            }
            self.learning.read_label = self.shown_read_label().filter(|_| is_question);
            let is_untouched = self.seen_before.is_empty() && self.learning.route.is_empty();
            self.proving.rebase(is_question || is_untouched, self.seen_before.matches(&fold(evidence)).count());
        }
        let text = Some(self.task.parameterise(evidence));
        self.claim = Some(self.task.expect.clone().unwrap_or(Expect { text, ..Expect::default() }));
        Ok(())
    }

    /// The label of the last thing that was read, if the page shows it.
    fn shown_read_label(&self) -> Option<String> {
        let label = self.learning.route.iter().rev().find_map(|taken| match &taken.step.action {
            Action::Read { label, .. } => Some(label),
            _ => None,
        })?;
        let shown = fold(&self.task.render(label).to_string());
        self.visit.state.as_ref()?.page.occurrences(&shown).next().map(|_| label.clone())
    }

    fn goal(&self) -> String {
        fold(&self.task.render(self.task.goal.as_deref().unwrap_or_default()).to_string())
    }

    /// It asks for something to be read, and for nothing to be changed.
    pub(super) fn is_question(&self) -> bool {
        let goal = self.goal();
        let has_order = goal
            .split([',', ';', '.'])
            .flat_map(|part| part.split(" and "))
            .flat_map(|part| part.split(" then "))
            .any(|part| Words::are_risky(part.trim().split(' ').next().unwrap_or_default()));
        (goal.ends_with('?') || Words::Question.begin(&goal)) && !has_order
    }

    /// The answer, or at least each number in it, must stand in the quote or in something that was read.
    fn doubt_about_answer(&self, answer: &str, evidence: &str) -> Option<String> {
        let readings = self.data.iter().filter(|(key, _)| *key != ANSWER).map(|(_, reading)| fold(reading));
        if answer.trim().is_empty() {
            let is_unanswered = self.data.contains_key(ANSWER) || readings.count() == 0;
            return is_unanswered.then(|| "the goal is a question, and \"done\" gave no answer".into());
        }
        let (folded, numbers) = (fold(answer), numbers_in(answer));
        let bears_out = |text: String| {
            has_phrase(&text, folded.trim_end_matches('.'))
                || (!numbers.is_empty() && numbers.iter().all(|number| numbers_in(&text).contains(number)))
        };
        (!readings.chain([evidence.to_string()]).any(bears_out))
            .then(|| format!("the quote does not hold the answer {}", quote(answer)))
    }

    /// A quote that speaks of trouble is no proof, unless that is what the goal asks for.
    pub(super) fn bad_news_in(&self, evidence: &str) -> Option<String> {
        let own = [self.task_words(), vec![self.goal()]].concat();
        let is_asked_for = has_phrase(&self.goal(), &fold(evidence));
        trouble_in(evidence, &own)
            .filter(|_| !is_asked_for)
            .map(|_| format!("{} says that something went wrong, which proves nothing", quote(evidence)))
    }

    /// What can be said against the claim before the page is even looked at.
    fn doubt_about(&self, evidence: &str, is_question: bool, answer: &str) -> Option<String> {
        let page = &self.visit.state.as_ref()?.page;
        let (folded, goal) = (fold(evidence), self.goal());
        if folded.chars().filter(|letter| letter.is_alphanumeric()).count() < SHORTEST_QUOTE {
            return Some(format!("\"done\" must quote text that the page shows, and {} is too short", quote(evidence)));
        }
        if page.occurrences(&folded).next().is_none() {
            return Some(format!(
                "\"done\" must quote text that the page shows, and it does not show {}",
                quote(evidence)
            ));
        }
        if is_question {
            return self.doubt_about_answer(answer, &folded);
        }
        if let Some(why) = self.bad_news_in(evidence) {
            return Some(why);
        }
        if Words::Visit.begin(&goal) && !goal.contains(" and ") {
            return None;
        }
        if page
            .occurrences(&folded)
            .all(|(first, _)| first.control().is_some_and(|control| control.text().len() < folded.len() + 12))
        {
            return Some(format!("{} is a control's name, which proves nothing", quote(evidence)));
        }
        // Going to another page changes what shows, and does nothing.
        let has_acted = self.learning.route.iter().any(|taken| {
            taken.seen.effect.is_some_and(|effect| effect.writes || !effect.navigates) && taken.step.verb() != "fill"
        });
        let must_commit = risk_of_name(goal.split(' ').next().unwrap_or_default());
        let has_committed = |risk| {
            self.learning.risks.contains(&risk)
                && (risk != crate::task::Risk::Pay
                    || self.ledger.last_step().is_some_and(|step| self.traffic.left_for(step)))
        };
        if !(has_acted || self.traffic.writes().accepted_since(0))
            || must_commit.is_some_and(|risk| !has_committed(risk))
        {
            return Some("nothing that has been done so far carries the goal out".into());
        }
        let used = |value: &Value| {
            self.trace.iter().any(|entry| {
                fold(&format!("{} {}", entry.target, entry.evidence.as_deref().unwrap_or_default()))
                    .contains(&fold(&value.to_string()))
            })
        };
        let named = self
            .task
            .goal
            .iter()
            .flat_map(|goal| crate::task::placeholders(goal))
            .filter_map(|name| self.task.params.get(name));
        let unused = named
            .filter(|value| matches!(value, Value::Text(_)))
            .find(|value| !used(value) && page.occurrences(&fold(&value.to_string())).next().is_none())?;
        Some(format!("nothing that has been done or shown involves {}", quote(&unused.to_string())))
    }
}

/// The longest stretch of a quote that has no number in it.
pub(super) fn lasting_part(template: &str) -> String {
    let words: Vec<&str> = template.split(' ').collect();
    let stretches = words
        .split(|word| !word.contains("{{") && word.contains(|letter: char| letter.is_ascii_digit()))
        .map(|stretch| stretch.join(" "));
    stretches.max_by_key(String::len).filter(|stretch| stretch.len() >= SHORTEST_LASTING).unwrap_or(template.into())
}
