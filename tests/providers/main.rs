//! Each provider's requests and failures, against a local server. No hosted service is involved.

mod anthropic;
mod gemini;
mod openai;
mod server;
mod transport;
