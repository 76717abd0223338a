//! Each provider's requests and failures, against a local server. No hosted service is involved.

mod anthropic;
#[path = "../core/dice.rs"]
mod dice;
mod fuzz;
#[path = "../core/fuzz/garble.rs"]
mod garble;
mod gemini;
mod openai;
mod server;
mod transport;
