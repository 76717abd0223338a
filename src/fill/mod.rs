//! `fill`: make a control hold a value, by feedback. One reader says how far the field is from the value, and each way
//! of closing that gap takes over where the one before it has not.

mod entered;
mod filler;
mod moment;
mod read;
mod search;
mod view;
mod want;
mod ways;

pub use entered::{Stage, entered};
pub use read::{Gap, declares_list, field_at, first_touch, gap, is_searched, is_unseen, reading, suggestion};
pub use search::{ReadBack, perform};
pub use view::{Job, Sequel};
pub use want::{Want, Way};
