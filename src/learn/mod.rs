//! Finished runs and recordings into macros, scores and rules.

mod lesson;
mod macros;
mod recall;
mod record;
mod recorder;
mod recording;
mod rules;
mod scores;
mod series;
mod stage;
mod turn;

pub use macros::{MACRO_VERSION, Macro, MacroStep, Teacher};
pub use record::RunRecord;
pub use recorder::{Ending, Note, NotedStep, Recorder, UserEvent};
pub use recording::{Naming, Recording};
pub use rules::{
    Author, LONGEST_RULE, MOST_NEW_RULES, MOST_RULES, Merit, Rule, RuleError, RuleHistory, Rulebook, Trial,
};
pub use scores::{Judgement, Opinion, Scores};
pub use series::{MOST_ATTEMPTS, Series, SeriesEnd};
pub use stage::{Stage, StageKind};
pub use turn::{Turn, shorten};
