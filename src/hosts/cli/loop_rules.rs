//! The loop rules for an agent whose pages cannot be seen: all there is to go on is what it did, and each verdict.

use std::fmt;

use surefoot::guard::Verdict;
use surefoot::page::fold;

const REPEATS_OF_A_LOOP: usize = 3;
const RECENT: usize = 3;
const UNCHANGED_OF_A_STUCK_PAGE: usize = 2;
/// The rules look no further back than this, so a log of any length needs only its end.
pub const LOG_WINDOW: usize = 100;

/// What to do in place of the action that gets nowhere.
pub const HINT: &str = "Look for an overlay, press Escape, scroll, take another path, or stop and report.";

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub action: String,
    pub target: String,
    pub result: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Loop { action: String, target: String, times: usize },
    Stuck,
}

impl LogEntry {
    /// A read that works is meant to change nothing.
    pub fn counts(&self) -> bool {
        self.action != "read" || self.result == Verdict::Error
    }
}

impl Trouble {
    /// What the log ends in. Trouble that the agent has got out of is none.
    pub fn at_end_of(log: &[LogEntry]) -> Option<Self> {
        repeated(log).or_else(|| is_stuck(log).then_some(Self::Stuck))
    }
}

fn latest_first(log: &[LogEntry]) -> impl Iterator<Item = &LogEntry> {
    log.iter().rev().filter(|entry| entry.counts()).take(LOG_WINDOW)
}

/// Two of the last three actions changed nothing.
pub fn is_stuck(log: &[LogEntry]) -> bool {
    let unchanged = latest_first(log).take(RECENT).filter(|entry| entry.result == Verdict::NoChange);
    unchanged.count() >= UNCHANGED_OF_A_STUCK_PAGE
}

/// Since the page last changed, one action has been tried three times, whatever was tried in between.
fn repeated(log: &[LogEntry]) -> Option<Trouble> {
    let fruitless: Vec<_> = latest_first(log).take_while(|entry| entry.result != Verdict::StateChanged).collect();
    fruitless.iter().find_map(|LogEntry { action, target, .. }| {
        let times = fruitless.iter().filter(|it| it.action == *action && fold(&it.target) == fold(target)).count();
        (times >= REPEATS_OF_A_LOOP).then(|| Trouble::Loop { action: action.clone(), target: target.clone(), times })
    })
}

impl fmt::Display for Trouble {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Loop { action, target, times } => {
                write!(formatter, "Loop: {action} \"{target}\" was tried {times} times with no progress. {HINT}")
            }
            Self::Stuck => {
                write!(formatter, "The page may be stuck: two of the last three actions changed nothing. {HINT}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a target to click, then `+` for a change, `=` for none or `!` for an error. `r` is a read.
    fn ending(story: &str) -> Option<Trouble> {
        let entry = |word: &str| {
            let (target, mark) = word.split_at(1);
            let result = match mark {
                "+" => Verdict::StateChanged,
                "=" => Verdict::NoChange,
                _ => Verdict::Error,
            };
            LogEntry { action: if target == "r" { "read" } else { "click" }.into(), target: target.into(), result }
        };
        Trouble::at_end_of(&story.split_whitespace().map(entry).collect::<Vec<_>>())
    }

    #[test]
    fn three_fruitless_tries_are_a_loop() {
        let on_a = Some(Trouble::Loop { action: "click".into(), target: "a".into(), times: 3 });
        for story in ["a= a= a=", "a! a! a!", "a+ a= a! a=", "a= b= a= c= a=", "a= r= a= r= a=", "a! a! a! b!"] {
            assert_eq!(ending(story), on_a, "{story}");
        }
        assert!(matches!(ending("r! r! r!"), Some(Trouble::Loop { .. })));
    }

    #[test]
    fn two_of_the_last_three_unchanged_are_a_stuck_page() {
        for story in ["a= b=", "a+ a= a=", "a= b+ c=", "a= b= c+", "a= b= r= r= r="] {
            assert_eq!(ending(story), Some(Trouble::Stuck), "{story}");
        }
    }

    #[test]
    fn paging_reading_and_trouble_left_behind_are_fine() {
        for story in
            ["", "a=", "a+ a+ a+ a+", "a+ a+ a=", "a+ r= r= r=", "a= a= a= b+ c+", "a! b+ a! b+ a!", "a! b! c!"]
        {
            assert_eq!(ending(story), None, "{story}");
        }
    }
}
