//! The judgements that keep a run honest: what changed, what left the page, what is in the way, and whether it is done.

mod blocker;
mod busy;
mod change;
mod completion;
mod cycle;
mod ladder;
mod ledger;
mod log;
mod pixels;
mod request;
mod risk;
mod traffic;
mod verdict;

pub use blocker::{Blocker, BlockerKind, Exit};
pub use busy::{Busy, indicators, is_in_motion};
pub use change::State;
pub use completion::{Evidence, Expectation, Span, complaint};
pub use cycle::Visited;
pub use ladder::{Ladder, Rung, escape_is_harmless};
pub(crate) use ledger::Commit;
pub use ledger::Ledger;
pub use log::{HINT, LOG_WINDOW, LogEntry, Trouble, is_stuck};
pub use pixels::{Image, ImageError, MAX_PIXELS, Mark, Visual, Witness, inspect_png};
pub use request::{Answer, Channel, Request};
pub use risk::{commit_key, risk_of, risk_of_name, risk_unasked};
pub(crate) use traffic::Exchange;
pub use traffic::{Cause, Server, Traffic};
pub use verdict::{Setting, Trial, Verdict, Watch};
