//! The `surefoot` command.

mod cli;
#[cfg(test)]
#[path = "../tests/core/dice.rs"]
mod dice;
#[cfg(test)]
#[path = "../tests/core/fuzz/garble.rs"]
mod garble;

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::process::ExitCode {
    cli::main().await
}
