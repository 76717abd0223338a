//! The socket between a command and the native host that the user's own browser starts (see `cli::native_host`).

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::pipe::Pipe;
use crate::socket;

pub fn socket_path() -> Result<PathBuf> {
    socket::path("attach")
}

pub async fn connect(path: &Path) -> Result<Pipe> {
    let stream = socket::connect(path).await?.context(
        "no browser lets the command line attach: run 'surefoot connect' once, then tick \"Let the command line use \
         this browser\" in the Settings of Surefoot's popup",
    )?;
    let (reader, writer) = stream.into_split();
    Ok(Pipe::new(reader, writer))
}
