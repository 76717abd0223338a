//! `--traces`, `--weave` and `surefoot traces`

use std::env;
use std::io::{self, Seek, Write};
use std::process::Stdio;

use super::runs;
use crate::options::memory::MemoryOptions;
use crate::running::run_folder::RunFolder;
use crate::terminal::print_line;
use anyhow::{Context, Error, Result};
use clap::{Args, Subcommand};
use surefoot::services::memory::RunRecord;
use surefoot::services::traces::{TraceSettings, Tracer};

pub const HEADERS_VARIABLE: &str = "SUREFOOT_TRACES_HEADERS";
const WEAVE_KEY_VARIABLE: &str = "WANDB_API_KEY";

#[derive(Args, Debug)]
pub struct TraceArgs {
    /// Send each run to this OpenTelemetry collector (OTLP over HTTP); with --weave, your own Weave server
    #[arg(long, global = true, value_name = "URL", env = "SUREFOOT_TRACES", hide_env_values = true)]
    traces: Option<String>,
    /// Send each run to this project in W&B Weave, with the key in WANDB_API_KEY
    #[arg(long, global = true, value_name = "ENTITY/PROJECT", env = "SUREFOOT_WEAVE")]
    weave: Option<String>,
}

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    destination: TraceArgs,
    #[command(flatten)]
    memory: MemoryOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Check the address and the key, sending no run
    Test,
    /// Send a stored run, and wait for the answer
    Send { id: String },
    /// The other end of `dispatch`
    #[command(hide = true)]
    Deliver,
}

impl TraceArgs {
    /// `None` until the user turns traces on. Sends nothing.
    pub fn open(&self) -> Result<Option<TraceSettings>> {
        let [url, weave] = [&self.traces, &self.weave].map(|given| given.clone().filter(|text| !text.is_empty()));
        let (flag, variable) = match (&url, &weave) {
            (None, None) => return Ok(None),
            (_, None) => ("--traces", HEADERS_VARIABLE),
            _ => ("--weave", WEAVE_KEY_VARIABLE),
        };
        let settings = TraceSettings { url, weave, secret: env::var(variable).ok() };
        tracer(&settings).context(flag)?;
        Ok(Some(settings))
    }
}

pub fn tracer(settings: &TraceSettings) -> Result<Tracer> {
    Tracer::new(settings).map_err(Error::msg)
}

/// Hands the run to a process of its own, so that neither the next run nor the exit waits for a collector.
pub fn dispatch(settings: &TraceSettings, run: &RunRecord, folder: &RunFolder) -> Result<()> {
    // A file with no name: unlike a pipe, it takes all of the run at once.
    let mut parcel = tempfile::tempfile_in(folder.path())?;
    parcel.write_all(&serde_json::to_vec(&(settings, run))?)?;
    parcel.rewind()?;
    let mut courier = tokio::process::Command::new(env::current_exe()?);
    courier.args(["traces", "deliver"]).stdin(parcel).stdout(Stdio::null()).stderr(folder.create_export_log()?);
    courier.process_group(0).spawn()?;
    Ok(())
}

pub async fn run(Options { command, destination, memory }: Options) -> Result<()> {
    let chosen = || tracer(&destination.open()?.context("say where to, with --traces or --weave")?);
    match command {
        Command::Test => {
            chosen()?.test().await.map_err(Error::msg)?;
            print_line("The collector answered")
        }
        Command::Send { id } => {
            chosen()?.send(&runs::find(&memory.open()?, &id).await?).await.map_err(Error::msg)?;
            print_line(&format!("Sent {id}"))
        }
        Command::Deliver => {
            let (settings, run): (TraceSettings, RunRecord) = serde_json::from_reader(io::stdin().lock())?;
            tracer(&settings)?.send(&run).await.map_err(Error::msg)?;
            Ok(writeln!(io::stderr(), "sent")?)
        }
    }
}
