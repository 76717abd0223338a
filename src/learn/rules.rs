//! Rules: short advice about one site for the planner's prompt. Nothing but the prompt ever reads them.

use serde::{Deserialize, Serialize};

use super::{Macro, Scores};
use crate::page::{fold, hash};

pub const LONGEST_RULE: usize = 200;
/// For each site, beside those on trial.
pub const MOST_RULES: usize = 10;
/// From one run.
pub const MOST_NEW_RULES: usize = 3;
const MOST_ON_TRIAL: usize = 3 * MOST_NEW_RULES;
const TRIAL_MS: u64 = 7 * 24 * 60 * 60 * 1000;
/// A judge's scores of like runs differ by less than this.
const JUDGES_MARGIN: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rule {
    pub id: String,
    /// The origin, without `www.`
    pub site: String,
    pub text: String,
    pub author: Author,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub written_at: u64,
    /// Null once it is kept.
    pub trial: Option<Trial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Author {
    User,
    Model,
}

/// The next attempt at `goal` must beat the run that the rule was drawn from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trial {
    pub goal: String,
    pub to_beat: Merit,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Merit {
    pub is_success: bool,
    pub efficiency: f64,
    pub judged: Option<f64>,
}

/// What a run had to do with rules, by their texts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RuleHistory {
    /// All that were in its prompt.
    pub tried: Vec<String>,
    /// Of those on trial, the ones that it proved, and the ones that it did not.
    pub kept: Vec<String>,
    pub dropped: Vec<String>,
    /// Drawn from it, for the next attempt.
    pub written: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RuleError {
    #[error("a rule needs some text")]
    Empty,
    #[error("a rule may be {LONGEST_RULE} characters at most")]
    TooLong,
    #[error("this site has that rule already")]
    Duplicate,
    #[error("a site may have {MOST_RULES} rules at most: delete one first")]
    Full,
    #[error("a rule's site must be an address such as https://shop.example")]
    BadSite,
    #[error("there is no such rule")]
    Unknown,
}

/// One site's rules, the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rulebook {
    pub rules: Vec<Rule>,
}

impl From<&Scores> for Merit {
    fn from(scores: &Scores) -> Self {
        let judged = scores.judge.as_ref().map(|judge| judge.score);
        Self { is_success: scores.is_success(), efficiency: scores.efficiency, judged }
    }
}

impl Merit {
    /// Between failures efficiency says nothing, since giving up at once wastes least. Only a judge can see progress.
    pub fn beats(self, other: Self) -> bool {
        match (self.is_success, other.is_success) {
            (true, true) => self.efficiency > other.efficiency,
            (false, false) => self.judged.zip(other.judged).is_some_and(|(new, old)| new >= old + JUDGES_MARGIN),
            (is_success, _) => is_success,
        }
    }
}

impl Rule {
    pub fn new(site: &str, text: &str, author: Author, now: u64) -> Result<Self, RuleError> {
        let text = one_line(text)?;
        let id = format!("{:014x}", hash(format!("{site} {now} {text}")));
        Ok(Self { id, site: site.into(), text, author, written_at: now, trial: None })
    }

    /// A trial that no attempt comes for lapses.
    pub fn expires_at(&self) -> Option<u64> {
        self.trial.as_ref().map(|_| self.written_at.saturating_add(TRIAL_MS))
    }

    /// Until it is kept, a rule is shown only for the goal that it was written for.
    pub fn applies_to(&self, goal: &str) -> bool {
        self.trial.as_ref().is_none_or(|trial| Macro::intent_of(&trial.goal) == Macro::intent_of(goal))
    }
}

impl Rulebook {
    pub fn add(&mut self, rule: Rule) -> Result<(), RuleError> {
        if self.rules.iter().any(|other| fold(&other.text) == fold(&rule.text)) {
            return Err(RuleError::Duplicate);
        }
        if rule.trial.is_none() && self.kept() >= MOST_RULES {
            return Err(RuleError::Full);
        }
        self.rules.push(rule);
        if self.rules.len() - self.kept() > MOST_ON_TRIAL {
            self.remove_oldest(|rule| rule.trial.is_some());
        }
        Ok(())
    }

    /// An edited rule is the user's own, and needs no trial.
    pub fn edit(&mut self, id: &str, text: &str) -> Result<Rule, RuleError> {
        let index = self.rules.iter().position(|rule| rule.id == id).ok_or(RuleError::Unknown)?;
        let edited = Rule { text: one_line(text)?, author: Author::User, trial: None, ..self.rules[index].clone() };
        let mut others = self.clone();
        others.rules.remove(index);
        others.add(edited.clone())?;
        self.rules[index] = edited.clone();
        Ok(edited)
    }

    /// Ends the trial of those of `tried` that are still on it. A full book loses its oldest learned rule.
    pub fn settle(&mut self, tried: &[Rule], merit: Merit) -> RuleHistory {
        let mut history = RuleHistory::default();
        for rule in tried {
            let (Some(trial), Some(index)) = (&rule.trial, self.rules.iter().position(|own| own == rule)) else {
                continue;
            };
            self.rules.remove(index);
            let is_proved = merit.beats(trial.to_beat);
            if is_proved && self.kept() >= MOST_RULES {
                self.remove_oldest(|old| old.author == Author::Model && old.trial.is_none());
            }
            let is_kept = is_proved && self.add(Rule { trial: None, ..rule.clone() }).is_ok();
            if is_kept { &mut history.kept } else { &mut history.dropped }.push(rule.text.clone());
        }
        history
    }

    fn kept(&self) -> usize {
        self.rules.iter().filter(|rule| rule.trial.is_none()).count()
    }

    fn remove_oldest(&mut self, is_candidate: impl Fn(&Rule) -> bool) {
        if let Some(index) = self.rules.iter().position(is_candidate) {
            self.rules.remove(index);
        }
    }
}

/// With nothing in it that the user could not see in a list.
fn one_line(text: &str) -> Result<String, RuleError> {
    let is_hidden = |char: char| {
        char.is_control()
            || matches!(char, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || matches!(char, '\u{e0000}'..='\u{e007f}')
    };
    let words = text.split(|char: char| char.is_whitespace() || is_hidden(char)).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.chars().count() {
        0 => Err(RuleError::Empty),
        1..=LONGEST_RULE => Ok(line),
        _ => Err(RuleError::TooLong),
    }
}
