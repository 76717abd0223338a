//! Finished runs and recordings into macros, scores and rules.

mod edit;
mod lesson;
mod macros;
mod naming;
mod recall;
mod record;
mod recorder;
mod recording;
mod rules;
mod scores;
mod series;
mod sign_in;
mod stage;
mod turn;

pub use edit::MacroEdit;
pub use macros::{MACRO_VERSION, Macro, MacroStep, Teacher};
pub use naming::Naming;
pub use recall::Choice;
pub use record::{BatchRow, RunRecord};
pub use recorder::{Answer, Ending, Note, NotedStep, Recorder, UserEvent, pointed_at};
pub use recording::Recording;
pub use rules::{
    Author, LONGEST_RULE, MOST_NEW_RULES, MOST_RULES, Merit, Rule, RuleError, RuleHistory, Rulebook, Trial,
};
pub use scores::{Judgement, Opinion, Scores};
pub use series::{MOST_ATTEMPTS, Series, SeriesEnd};
pub use stage::{Stage, StageKind};
pub use turn::{Turn, shorten};
