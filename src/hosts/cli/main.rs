//! The command line: its commands, and the browser and files that serve them.

mod browser;
mod commands;
mod loop_rules;
mod options;
mod running;
mod socket;
mod terminal;

#[cfg(test)]
#[path = "../../../tests/core/dice.rs"]
mod dice;
#[cfg(test)]
#[path = "../../../tests/core/fuzz/garble.rs"]
mod garble;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::commands::*;
use self::terminal::progress;

/// The exit status for a bad task or command line. clap uses it too.
const NOTHING_DONE: u8 = 2;

/// A browser agent that verifies every step and never acts twice.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a task and print its result as JSON
    #[command(after_help = "Exit status: 0 for complete, 1 for any other result, 2 for a bad task or command line.")]
    Run(run::Options),
    /// Run a task once for each row of a CSV file
    #[command(
        after_help = "Exit status: 0 if every row is complete, 1 if not, 2 for a bad task, file or command line."
    )]
    Batch(batch::Options),
    /// Run task files as a suite of tests
    #[command(after_help = "Exit status: 0 if every task is complete, 1 if not, 2 for a bad task or command line.")]
    Test(test::Options),
    /// Be the browser tool of another agent, over MCP on standard input and output
    Mcp(mcp::Options),
    #[command(flatten)]
    Step(steps::Command),
    /// Show live and past runs, macros and rules in a browser window
    Dashboard(dashboard::Options),
    /// Try a task until it succeeds, learning rules from each failure
    #[command(after_help = "Exit status: 0 if an attempt completed, 1 if none did, 2 for a bad task or command line.")]
    Improve(improve::Options),
    /// Serve five small web apps to try Surefoot on
    Playground(playground::Options),
    /// Run 18 tasks on those apps, cold and then from memory, and have each app judge the result
    #[command(after_help = "Exit status: 0 if every task passed, 1 if not, 2 if the benchmark could not start.")]
    Bench(bench::Options),
    /// List, share and forget what completed runs have taught
    Macros(macros::Options),
    /// List, write and delete the advice that a model is given about sites
    Rules(rules::Options),
    /// List past runs, and choose how long they are kept
    Runs(runs::Options),
    /// Check the export of traces, or send a stored run
    Traces(traces::Options),
    /// Say whether any agent's log ends in a loop or a stuck page
    #[command(after_help = "Exit status: 1 for a loop or a stuck page, 0 for neither, 2 for a bad file.")]
    CheckLog(check_log::Options),
    /// Set your everyday browser up for --attach
    Connect(connect::Options),
    /// Print the JSON Schema of task files
    Schema,
    /// The browser starts a native host with the origin of the extension that asks for it.
    #[command(name = browser::extension::ORIGIN, hide = true)]
    NativeHost,
}

/// A command returns an error only while it has done nothing; after that, failures are part of its result.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(options) => run::run(options).await,
        Command::Batch(options) => batch::run(options).await,
        Command::Test(options) => test::run(options).await,
        Command::Schema => terminal::print_json(&format!("{:#}", surefoot::task::schema())).map(|()| ExitCode::SUCCESS),
        Command::CheckLog(options) => check_log::run(options),
        Command::Mcp(options) => mcp::run(options).await,
        Command::Step(command) => steps::run(command).await,
        Command::Dashboard(options) => dashboard::run(options).await.map(|()| ExitCode::SUCCESS),
        Command::Connect(options) => connect::run(options).map(|()| ExitCode::SUCCESS),
        Command::NativeHost => native_host::run().await.map(|()| ExitCode::SUCCESS),
        Command::Playground(options) => playground::run(options).await,
        Command::Bench(options) => bench::run(options).await,
        Command::Improve(options) => improve::run(options).await,
        Command::Rules(options) => rules::run(options).await.map(|()| ExitCode::SUCCESS),
        Command::Traces(options) => traces::run(options).await.map(|()| ExitCode::SUCCESS),
        Command::Macros(options) => macros::run(options).await.map(|()| ExitCode::SUCCESS),
        Command::Runs(options) => runs::run(options).await.map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        progress::complain(&error);
        ExitCode::from(NOTHING_DONE)
    })
}
