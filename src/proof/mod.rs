//! Whether a task was done, by witnesses that took no part in doing it: the request, the server's answer, the page's
//! words and its pixels. Nothing here knows a widget.
//!
//! Two invariants. A value that is merely absent from a request never stops it. A write is accepted only while nothing
//! speaks against it.

mod answer;
mod complaint;
mod evidence;
mod likeness;
mod news;
mod outgoing;
mod owed;
mod payload;
mod pixels;
mod sign_in;
mod wording;

pub use answer::{Answer, Withheld, failure_in};
pub use complaint::{Aftermath, Complaint, complaints, summary};
pub use evidence::{Evidence, Expectation, Span};
pub use likeness::can_be_swapped;
pub use news::{Phrase, PhraseKind, lasting_part, phrases, suggestions};
pub use outgoing::{Entered, Finding, Grade, Kind, grade};
pub use owed::{Timers, undo_offers};
pub use payload::Payload;
pub use pixels::{Image, ImageError, MAX_PIXELS, Mark, Visual, Witness, inspect_png};
pub use sign_in::{asks_to_sign_in, is_sign_in_address, signs_in, signs_out};
pub use wording::{Trouble, trouble_in};
