//! `--memory`: the folder that holds everything that outlives a run.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::run_folder::RunFolder;

#[derive(Args)]
pub struct MemoryOptions {
    /// Where runs are kept [default: "surefoot" in your data folder]
    #[arg(long, value_name = "DIR")]
    memory: Option<PathBuf>,
}

pub struct Memory {
    runs: PathBuf,
}

impl MemoryOptions {
    pub fn open(self) -> Result<Memory> {
        let default = || Some(dirs::data_dir()?.join("surefoot"));
        let root = self.memory.or_else(default).context("you have no data folder; name one with --memory")?;
        // The address is not repeated, since it may hold a password.
        ensure!(!root.to_string_lossy().contains("://"), "--memory takes a folder, not an address");
        let runs = path::absolute(root.join("runs"))?;
        fs::create_dir_all(&runs)
            .and_then(|()| tempfile::tempfile_in(&runs))
            .with_context(|| format!("--memory {}: cannot write there", root.display()))?;
        Ok(Memory { runs })
    }
}

impl Memory {
    pub fn new_run(&self) -> Result<RunFolder> {
        RunFolder::create(&self.runs).with_context(|| format!("cannot make a folder in {}", self.runs.display()))
    }
}
