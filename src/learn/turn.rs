//! A model's turn, as a run's record keeps it.

use serde::{Deserialize, Serialize};

use crate::browser::Usage;
use crate::plan::{Consultation, Move};
use crate::run::Tokens;
use crate::state::{Source, TraceEntry};

/// A whole prompt fits, unless the goal or the history is very long.
const LONGEST_SEEN: usize = 12_000;
const LONGEST_REASONING: usize = 2000;
const LONGEST_WORD: usize = 300;
const MOST_MOVES: usize = 20;
/// Only so many of a run's turns, the latest, keep what the model saw.
const MOST_SEEN: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Turn {
    /// When the model was asked, in milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub ts: u64,
    pub elapsed_ms: u32,
    /// How many entries the trace had then.
    pub after_step: u32,
    /// The prompt, without the fixed instructions. Empty in the early turns of a very long run.
    pub seen: String,
    pub has_screenshot: bool,
    pub reasoning: String,
    /// A target is a control's number in `seen`, or what the action takes instead.
    pub chosen: Vec<Move>,
    /// Why there was no answer, or none that could be read.
    pub problem: Option<String>,
    pub calls: u32,
    pub tokens: Tokens,
    /// The trace's steps that carried it out. None for a look, a claim, or an action that the guard refused.
    pub steps: Vec<u32>,
}

impl Turn {
    /// Adds the answer. `redact` comes before any cut, which could leave half of a secret.
    pub fn answered(mut self, consultation: &Consultation, usage: Usage, redact: impl Fn(&mut String)) -> Self {
        match consultation {
            Ok(Ok(decision)) => {
                self.reasoning = decision.reasoning.clone();
                self.chosen = decision.actions.iter().take(MOST_MOVES).cloned().collect();
            }
            Ok(Err(problem)) | Err(problem) => self.problem = Some(problem.clone()),
        }
        let words = self.chosen.iter_mut().flat_map(|chosen| [&mut chosen.target, &mut chosen.value]);
        let texts = [(&mut self.seen, LONGEST_SEEN), (&mut self.reasoning, LONGEST_REASONING)];
        for (text, limit) in words.chain(&mut self.problem).map(|word| (word, LONGEST_WORD)).chain(texts) {
            redact(text);
            shorten(text, limit);
        }
        Self { calls: usage.calls, tokens: usage.into(), ..self }
    }

    pub fn append_to(self, turns: &mut Vec<Self>) {
        turns.push(self);
        turns.iter_mut().rev().skip(MOST_SEEN).for_each(|early| early.seen = String::new());
    }

    /// Gives each turn the model's steps between it and the next.
    pub fn link(turns: &mut [Self], trace: &[TraceEntry]) {
        let mut end = u32::MAX;
        for turn in turns.iter_mut().rev() {
            let own = trace.iter().filter(|entry| entry.source == Source::Model).map(|entry| entry.step);
            turn.steps = own.filter(|step| turn.after_step < *step && *step <= end).collect();
            end = turn.after_step;
        }
    }
}

/// To about `limit` bytes.
pub fn shorten(text: &mut String, limit: usize) {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
}
