//! The judgements that keep a run honest: what changed, what may leave the page, what left it, and what is in the way.

mod blocker;
mod busy;
mod change;
mod flood;
mod gate;
mod ladder;
mod ledger;
mod loops;
mod presses;
mod request;
mod risk;
mod traffic;
mod verdict;
mod writes;

pub use blocker::{Blocker, BlockerKind, Exit};
pub use busy::{Busy, indicators, is_in_motion};
pub use change::State;
pub use flood::Floods;
pub use gate::Gate;
pub use ladder::{Ladder, Rung, escape_is_harmless};
pub(crate) use ledger::Commit;
pub use ledger::{Earlier, Ledger};
pub use loops::{Circle, Loops};
pub use presses::Presses;
pub use request::{Channel, Request};
pub use risk::{commit_key, risk_of, risk_of_name, risk_unasked};
pub(crate) use traffic::Exchange;
pub use traffic::{Cause, Motive, Traffic};
pub use verdict::{ChangeTracker, Comparison, Setting, Verdict};
pub use writes::{Fate, Refusal, Server, Write, Writes};
