//! One module for each command.

pub mod batch;
pub mod bench;
pub mod check_log;
pub mod connect;
pub mod dashboard;
pub mod improve;
pub mod macros;
pub mod mcp;
pub mod native_host;
pub mod playground;
pub mod rules;
pub mod run;
pub mod runs;
pub mod steps;
pub mod test;
pub mod traces;
