//! `surefoot playground`

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use serde_json::json;

use crate::running::interrupt::Interrupts;
use crate::running::samples::Samples;
use crate::terminal::{print_line, progress};

/// The port that the sample task files name.
const USUAL_PORT: u16 = 8877;

#[derive(Args)]
pub struct Options {
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = USUAL_PORT)]
    port: u16,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let mut interrupts = Interrupts::listen().context("cannot listen for Ctrl-C")?;
    let mut samples = Samples::start().await?;
    let port = samples.call(json!(["playground", options.port])).await?;
    let tasks = samples.folder().join("tasks");
    point_at(port, &tasks).context("cannot write the sample tasks")?;
    print_line(&format!("The playground is at http://127.0.0.1:{port}/ until you press Ctrl-C."))?;
    print_line(&format!("Its task files are in {} meanwhile. In another terminal, try:", tasks.display()))?;
    let example = tasks.join("hotels-book.json");
    print_line(&format!("    surefoot run --headed --task {}", shlex::try_quote(&example.to_string_lossy())?))?;
    tokio::select! {
        _ = interrupts.next() => Ok(ExitCode::SUCCESS),
        () = samples.stopped() => {
            progress::complain(&anyhow!("the sample apps' server has stopped"));
            Ok(ExitCode::FAILURE)
        }
    }
}

fn point_at(port: u16, tasks: &Path) -> Result<()> {
    for entry in fs::read_dir(tasks)? {
        let path = entry?.path();
        fs::write(&path, fs::read_to_string(&path)?.replace(&format!(":{USUAL_PORT}/"), &format!(":{port}/")))?;
    }
    Ok(())
}
