//! A page as plain data, and what a person would read in it.
//!
//! A host lists the rendered [`Node`]s of each frame. Everything else is worked out here: what can be seen, roles,
//! names, layers, and which control a label means.

mod chips;
mod describe;
mod excerpt;
mod field;
mod find;
mod form;
mod geometry;
mod layer;
mod name;
mod node;
mod outline;
mod page;
mod parts;
mod quick;
mod read;
mod references;
mod role;
mod scope;
mod secret_fields;
mod state;
mod text;
mod visibility;
mod words;

pub use describe::Description;
pub use excerpt::Excerpt;
pub use field::{Field, Shape};
pub use find::{Found, Match, Query, Wanted, has_price};
pub use form::{FieldKind, Form, FormField};
pub use geometry::{Point, Rect};
pub use node::{Choice, Motion, Node, NodeId, Overflow, Position, Snapshot, Style, Tone};
pub use outline::Outline;
pub use page::{Mention, NodeRef, Observation};
pub use parts::{are_joined, clock_in, half_in, halves_beside, month_in};
pub use quick::{Map, Set, quick_hash};
pub use references::References;
pub use role::Role;
pub use secret_fields::SecretFields;
pub use text::{
    Fit, defused, fit, fold, has_phrase, hash, label_key, numbers_in, quote, quote_at_length, same_value, stands_whole,
    words_of,
};
pub use words::Words;
