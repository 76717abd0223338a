//! Finished runs and recordings into macros.

mod lesson;
mod macros;
mod recall;
mod recorder;
mod recording;

pub use macros::{MACRO_VERSION, Macro, MacroStep, Teacher};
pub use recorder::{Deed, Ending, Note, NotedStep, Recorder};
pub use recording::{Naming, Recording};
