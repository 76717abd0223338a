//! What a run knows, as plain data. `plan` and `run` read and change it; nothing here waits or acts.

mod action;
mod document;
mod evidence;
mod landmark;
mod press;
mod route;
mod run;
mod script;
mod stop;
mod trace;
mod values;

pub use action::{Attempt, Pending, Purpose};
pub use document::Document;
pub use evidence::{Before, Proof};
pub use landmark::{Effect, Landmark, path_of};
pub use press::Press;
pub use route::Taken;
pub use run::Run;
pub use script::{Cue, Script};
pub use stop::{Advice, Setback, Status, Stop};
pub use trace::{Source, TraceEntry};
pub use values::Filled;
