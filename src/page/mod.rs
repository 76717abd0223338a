//! A page as plain data, and what a person would read in it.
//!
//! A host lists the rendered [`Node`]s of each frame. Everything else is worked out here: what can be seen, roles,
//! names, layers, and which control a label means.

mod aria;
mod find;
mod hash;
mod outline;
mod text;
mod tree;
mod widget;

pub use aria::role::Role;
pub use find::describe::Description;
pub use find::locator::Locator;
pub use find::rows::{Column, Line, Listing};
pub use find::search::{Found, Match, Query, Wanted, has_price};
pub use find::twins::frame_one_table;
pub use hash::{Map, Set, hash, quick_hash};
pub use outline::excerpt::Excerpt;
pub use outline::lines::Outline;
pub use outline::references::References;
pub use text::fold::{
    Fit, defused, fit, fold, has_phrase, label_key, numbers_in, quote, quote_at_length, quote_exactly, same_value,
    stands_whole, words_of,
};
pub use text::words::Words;
pub use tree::geometry::{Point, Rect, picture_scale};
pub use tree::node::{Choice, Motion, Node, NodeId, Overflow, Position, Snapshot, Style, Tone};
pub use tree::observation::{Mention, NodeRef, Observation};
pub use tree::scrolling::{content_height, scroll_offset};
pub use widget::field::{Field, Shape};
pub use widget::form::{FieldKind, Form, FormField};
pub use widget::handles::{file_input_of, handle_of};
pub use widget::parts::{are_joined, clock_in, half_in, halves_beside, month_in};
pub use widget::secret_fields::SecretFields;
