//! `surefoot macros`

use std::fs;
use std::path::{Path, PathBuf};

use crate::options::memory::{Memory, MemoryOptions};
use crate::running::job::{decode, read_at_most};
use crate::terminal::{print_json, print_line, print_table, progress};
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use jiff::Timestamp;
use surefoot::learn::Macro;
use surefoot::services::memory::{Imported, MAX_IMPORT_BYTES, export_json};

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    memory: MemoryOptions,
}

#[derive(Subcommand)]
enum Command {
    /// List the macros
    List,
    /// Print a macro as JSON
    Show { id: String },
    /// Print a macro as a task file, to run or to change
    Task { id: String },
    /// Print macros as a file to import elsewhere
    Export {
        /// The macros to export [default: all]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Write them here, not to standard output
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Add the macros of an exported file; their risky steps will need approval
    Import { file: PathBuf },
    /// Delete a macro
    Forget { id: String },
}

pub async fn run(options: Options) -> Result<()> {
    let memory = options.memory.open()?;
    match options.command {
        Command::List => list(&memory.macros().await?),
        Command::Show { id } => print_json(&serde_json::to_string_pretty(&find(&memory, &id).await?)?),
        Command::Task { id } => print_json(&find(&memory, &id).await?.task_file()),
        Command::Export { ids, output } => export(&memory, ids, output.as_deref()).await,
        Command::Import { file } => import(&memory, &file).await.with_context(|| file.display().to_string()),
        Command::Forget { id } => {
            ensure!(memory.forget(&id).await?, unknown(&id));
            print_line(&format!("Forgot {id}"))
        }
    }
}

fn unknown(id: &str) -> String {
    format!("there is no macro {id}; `surefoot macros list` shows the ids")
}

async fn find(memory: &Memory, id: &str) -> Result<Macro> {
    memory.macro_by_id(id).await?.with_context(|| unknown(id))
}

fn list(macros: &[Macro]) -> Result<()> {
    let row = |known: &Macro| {
        let total = u64::from(known.successes) + u64::from(known.failures);
        let worked = format!("{}/{total}{}", known.successes, if known.is_reliable() { "" } else { " (not used)" });
        let expiry = known.expires_at().and_then(|time| Timestamp::from_millisecond(time.try_into().ok()?).ok());
        let expiry = expiry.map_or("never".into(), |time| time.strftime("%F").to_string());
        [known.id(), known.site.clone(), known.steps.len().to_string(), worked, expiry, known.goal.clone()]
    };
    print_table(["ID", "SITE", "STEPS", "WORKED", "EXPIRES", "GOAL"], macros.iter().map(row))
}

async fn export(memory: &Memory, mut ids: Vec<String>, output: Option<&Path>) -> Result<()> {
    // A file that held a macro twice could not be imported.
    ids.sort();
    ids.dedup();
    let mut macros = if ids.is_empty() { memory.macros().await? } else { Vec::new() };
    for id in &ids {
        macros.push(find(memory, id).await?);
    }
    let json = export_json(macros);
    if json.len() > MAX_IMPORT_BYTES {
        progress::warn(&format!(
            "An import takes {} MiB at most: export these in parts, by id.",
            MAX_IMPORT_BYTES >> 20
        ));
    }
    match output {
        Some(path) => fs::write(path, json).with_context(|| format!("--output {}", path.display())),
        None => print_json(&json),
    }
}

async fn import(memory: &Memory, file: &Path) -> Result<()> {
    let bytes = read_at_most(file, MAX_IMPORT_BYTES)?;
    let json = decode(&bytes.with_context(|| format!("the file may be {} MiB at most", MAX_IMPORT_BYTES >> 20))?)?;
    let Imported { added, replaced, expired } = memory.import(&json).await?;
    for goal in &expired {
        print_line(&format!("Left out, since it has expired: {goal}"))?;
    }
    print_line(&format!("Macros added: {added}; replaced: {replaced}"))
}
