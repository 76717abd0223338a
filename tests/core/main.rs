//! The core, natively: whole runs against the simulator, and the judgements that they are built from.

mod dice;
mod evidence;
mod filling;
mod finding;
mod fuzz;
mod interruptions;
mod learning;
mod long_runs;
mod never_twice;
mod outgoing;
mod overlays;
mod pixels;
mod random_faults;
mod random_model;
mod recovery;
mod refusals;
mod scores;
mod simulator;
mod statuses;
mod story;
mod task_file;
mod traffic;
mod values;
mod wrong_writes;
