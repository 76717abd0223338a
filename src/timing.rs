//! Every wait of a run, named for what it waits for. A task's own `patience` bounds the rest, and `fill` has its own.

// Looking.

/// Between looks, for what no mutation announces: answers, frames, the end of an animation.
pub const POLL_MS: u32 = 50;
/// An action that shows no effect is watched with quick looks for this long, and then with thorough ones.
pub const QUICK_LOOKS_MS: u32 = 700;
/// What changes this soon after the agent scrolled, pointed or typed is not the page's own restlessness.
pub const TOUCH_ECHO_MS: u32 = 250;
/// What a timer or an answer sets off takes this long to be heard of.
pub const HEARING_MS: u32 = 100;

// Finding and clearing.

/// A better match, or the end of a tie, may be a moment away.
pub const BETTER_MATCH_MS: u32 = 400;
/// Scrolling closes menus, so a target first gets this long to appear by itself. A list's end gets as long to grow.
pub const APPEARING_MS: u32 = 500;
pub const BEFORE_OTHER_TAB_MS: u32 = 2000;
/// A cover gets this long to finish arriving, or to go by itself. A moving target gets as long to come to rest.
pub const ARRIVING_MS: u32 = 1000;
/// For a form to enable its button by itself, once it is filled.
pub const ENABLING_MS: u32 = 1500;
/// For a tooltip to show, once the pointer is on its icon.
pub const TOOLTIP_MS: u32 = 800;
/// For an overlay to go, once one of its buttons has been pressed.
pub const CLOSING_MS: u32 = 1500;
/// After this long, an animation over the target is taken for decoration.
pub const LOADING_SCREEN_MS: u32 = 5000;

// Before a press.

/// The usual pause after which a page reacts to a choice.
pub const DEBOUNCE_MS: u32 = 600;
/// The longest timer that is taken for a field's debounce.
pub const LONGEST_DEBOUNCE_MS: u32 = 3000;
/// Times the number of resends: for a page to take in a value that it has been given again.
pub const CATCH_UP_MS: u32 = 1500;

// Settling.

/// The page has been still for long enough: more than a frame.
pub const QUIET_MS: u32 = 20;
/// The longest wait for a page that keeps changing, or for what is sliding in or out.
pub const RESTLESS_MS: u32 = 1000;
/// For a new page's images and scripts.
pub const RESOURCES_MS: u32 = 2000;
/// Between a script, its request and the drawing of the answer, there are moments with no sign of being busy.
pub const FILLING_IN_MS: u32 = 150;
/// The longest wait for a page to fill in before a planner is shown it.
pub const BEFORE_SHOWING_MS: u32 = 3000;
/// For an answer to be drawn.
pub const DRAWING_MS: u32 = 300;
/// A read that is open for longer is taken for a long poll, and a socket's frame that comes later for no answer.
pub const ANSWER_MS: u32 = 4000;
/// The least wait for the answer to a write, however short the patience.
pub const WRITE_MS: u32 = 30_000;
/// An uploader reads and previews a file before it begins to send it.
pub const UPLOAD_MS: u32 = 2500;
/// For the page to try a failed write again.
pub const RETRY_MS: u32 = 3000;
/// A socket that has been silent for this long has said all that it will.
pub const SOCKET_SILENCE_MS: u32 = 1500;

// Verdicts.

/// How long nothing must happen before an action is said to have done nothing. A form's submit gets longer, since
/// pages often validate first. A hover or a recovery gets less, since nothing hangs on it.
pub const NO_EFFECT_MS: u32 = 1300;
pub const NO_EFFECT_OF_SUBMIT_MS: u32 = 3000;
pub const NO_EFFECT_OF_ASIDE_MS: u32 = 400;
/// For the write or the page that a macro's step is known to bring.
pub const KNOWN_EFFECT_MS: u32 = 2000;
/// The longest wait to learn whether a change was the action's or the page's own.
pub const DOUBT_MS: u32 = 20_000;
/// A timer of up to this length is waited for, however short the patience.
pub const TIMER_MS: u32 = 10_000;
/// The longest that a page may offer to undo what it has not sent.
pub const UNDO_MS: u32 = 60_000;
/// The longest wait for the copy of a write that a later try may have set off.
pub const COPY_MS: u32 = 15_000;
/// Changes this close together count as one.
pub const ONE_CHANGE_MS: u32 = 120;
/// What follows an input this soon was its handler's work, or put off only to the next frame.
pub const HANDLER_MS: u32 = 80;
/// How long a doubtful change must stay: a class, and new content.
pub const STILL_LOOK_MS: u32 = 700;
pub const STILL_CONTENT_MS: u32 = 1200;
/// It outlasts the usual period of a carousel, a feed or a poll.
pub const ROUND_MS: u32 = 5500;

// Traffic.

/// A request this soon after an input, or after an answer to one, follows from it.
pub const PROMPT_MS: u32 = 300;
/// A request this soon after the end of one like it, with no input between, is the next round of a long poll.
pub const CHAINED_MS: u32 = 100;
/// The longest round of a poll whose period can be guessed.
pub const LONGEST_ROUND_MS: u32 = 15_000;
/// How late a round may be, at least, behind a slow answer or on a busy computer.
pub const LATE_ROUND_MS: u32 = 1000;
/// Finished reads are forgotten after this long.
pub const READ_MEMORY_MS: u32 = 60_000;
/// The longest wait for a write that seems only to measure.
pub const MEASURING_MS: u32 = 1000;

// Proving.

/// Between tries at a screenshot of evidence that is still fading in, and how long to keep trying.
pub const RECAPTURE_MS: u32 = 150;
pub const PAINTING_MS: u32 = 3000;
/// Evidence that goes this soon after the server's answer was taken back; it was no toast.
pub const WITHDRAWAL_MS: u32 = 500;
/// With no write seen, for a page to send one that it has put off: after any click, and after one that saves.
pub const LATE_WRITE_MS: u32 = 700;
pub const LATE_SAVE_MS: u32 = 2000;
