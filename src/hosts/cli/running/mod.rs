//! Running a task: its job, its browser session, its folder, and what follows it.

pub mod finished;
pub mod interrupt;
pub mod job;
pub mod live;
pub mod run_folder;
pub mod runner;
pub mod samples;
pub mod session;
pub mod simulate;
pub mod steering;
