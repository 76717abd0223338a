//! Where the core runs. The fourth host, `cli`, is a program of its own.

#[cfg(feature = "frame-script")]
mod content_script;
pub mod fixture;
#[cfg(feature = "worker")]
mod worker;
