use clap::Parser;

/// A browser agent that verifies every step.
#[derive(Parser)]
#[command(version)]
struct Arguments {}

fn main() {
    Arguments::parse();
}
