//! What a run knows, as plain data. `plan` and `run` read and change it; nothing here waits or acts.

mod action;
mod data;
mod document;
mod evidence;
mod item;
mod landmark;
mod press;
mod route;
mod run;
mod script;
mod sign_in;
mod stop;
mod trace;
mod values;

pub use action::{Attempt, Paging, Pending, Purpose};
pub use data::{Datum, List, MAX_DATA_BYTES, MAX_ROWS};
pub use document::Document;
pub use evidence::{Before, Proof, Toast};
pub use item::{Item, ItemState, Spent};
pub use landmark::{Effect, Landmark, path_of};
pub use press::Press;
pub use route::Taken;
pub use run::Run;
pub use script::{BlockKind, Cue, Rounds, Script};
pub use sign_in::Mark;
pub use stop::{Advice, Setback, Status, Stop};
pub use trace::{Source, TraceEntry};
pub use values::Filled;
