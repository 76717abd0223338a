//! What each request is held to before it leaves: the values that were filled in, and the writes that have left already.

use serde::{Deserialize, Serialize};

use super::{Channel, Motive, Request, Traffic};
use crate::proof::{Entered, Finding, Grade, Kind, Payload, Withheld, can_be_swapped, grade};
use crate::task::Text;

const MOST_VALUES: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gate {
    values: Vec<Unsent>,
    /// While the run tries something again: the step of the first try. No write since then may leave twice.
    pub first_try: Option<u32>,
}

/// A value that no press has sent yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Unsent {
    entered: Entered,
    /// That of its fill.
    key: u64,
    /// The latest press is meant to send it, so a write that contradicts it is stopped.
    is_binding: bool,
    /// A press has written since, and did not seem to send it.
    is_passed_over: bool,
}

impl Gate {
    /// Takes the place of what the same fill entered before, whose earlier values are still wrong.
    pub fn enter(&mut self, key: u64, mut entered: Entered) {
        if let Some(old) = self.values.extract_if(.., |old| old.key == key).next() {
            entered.earlier.extend(old.entered.earlier);
        }
        let spellings: Vec<String> = entered.items.iter().flatten().map(Text::to_string).collect();
        entered.earlier.retain(|old| !spellings.contains(old));
        entered.earlier.sort();
        entered.earlier.dedup();
        self.values.push(Unsent { entered, key, is_binding: false, is_passed_over: false });
        self.values.drain(..self.values.len().saturating_sub(MOST_VALUES));
    }

    pub fn has_label(&self, label: &str, other_than: u64) -> bool {
        self.values.iter().any(|value| value.entered.label == label && value.key != other_than)
    }

    pub fn key_of(&self, label: &str) -> Option<u64> {
        self.values.iter().find(|value| value.entered.label == label).map(|value| value.key)
    }

    pub fn label_of(&self, key: u64) -> Option<&str> {
        self.values.iter().find(|value| value.key == key).map(|value| value.entered.label.as_str())
    }

    /// Holds the coming writes to the values of these fills, and to no others.
    pub fn bind(&mut self, keys: &[u64]) {
        self.values.iter_mut().for_each(|value| value.is_binding = keys.contains(&value.key));
    }

    /// Before the action that follows a press. It forgets what that press sent, and what can no longer be sent.
    pub fn turn_over(&mut self, traffic: &Traffic, press: u32, is_on_page: impl Fn(u64) -> bool) {
        let (has_written, has_left) = (traffic.wrote_for(press), traffic.navigated_for(press));
        self.values.retain_mut(|value| {
            value.is_passed_over |= has_written;
            let is_sent = traffic.carrier_of(&value.entered.label, press).is_some();
            !is_sent && (is_on_page(value.key) || !(has_written || has_left))
        });
    }

    /// Grades the request's values, and says why it may not leave, if it may not. `traffic` is all that came before.
    pub fn screen(
        &self,
        request: &mut Request,
        payload: &Payload,
        traffic: &Traffic,
        reveal: impl Fn(&Text) -> String,
    ) -> Option<Withheld> {
        let cause = traffic.cause().filter(|cause| cause.motive != Motive::Aside)?;
        let is_pressed = cause.motive != Motive::Fill && request.is_write;
        let is_held = is_pressed && request.expects_answer() && !request.is_analytics;
        let findings = grade(&Vec::from_iter(self.values.iter().map(|value| &value.entered)), payload, reveal);
        let mut wrong = None;
        for (Unsent { entered, is_binding, is_passed_over, .. }, finding) in self.values.iter().zip(findings) {
            let is_sent = || traffic.carrier_of(&entered.label, cause.step).is_some_and(|id| id != request.id);
            // A date that the page got wrong is typed again in a guessed order, which only the request can prove.
            let is_guess = || {
                entered.items.iter().flatten().any(|it| can_be_swapped(&it.to_string()))
                    && traffic.writes().has_contradicted(&entered.label)
            };
            let finding = match finding {
                Finding::Opaque if is_guess() => Finding::Contradicted("a date that cannot be checked".into()),
                finding => finding,
            };
            let grade = match finding {
                Finding::Confirmed { is_sure } if is_sure || request.is_write => {
                    request.carries_values |= is_sure && is_pressed;
                    Grade::Confirmed
                }
                Finding::Contradicted(text) if is_held && *is_binding && !is_sent() => {
                    let is_hidden =
                        entered.kind == Kind::Password || entered.items.iter().flatten().any(Text::has_secret);
                    wrong.get_or_insert(Withheld::Wrong {
                        label: entered.label.clone(),
                        instead: (!is_hidden).then_some(text),
                    });
                    Grade::Contradicted
                }
                _ if is_pressed && !is_passed_over => Grade::Opaque,
                _ => continue,
            };
            request.values.push((entered.label.clone(), grade));
        }
        if !request.is_write || request.channel == Channel::Socket {
            return None;
        }
        request.digest = payload.digest();
        let is_repeat = self.first_try.is_some_and(|step| traffic.has_copy_of(request, step));
        let follows_wrong = is_held && traffic.writes().wrong().is_some_and(|(_, earlier)| earlier == cause);
        wrong.or(is_repeat.then_some(Withheld::Repeat)).or(follows_wrong.then_some(Withheld::Sequel))
    }
}
