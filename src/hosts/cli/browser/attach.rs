//! The socket between a command and the native host that the user's own browser starts (see `cli::native_host`).

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::net::UnixStream;

use super::pipe::Pipe;

/// It depends on nothing but the home folder, since a browser and an MCP client pass on different environments.
pub fn socket_path() -> Result<PathBuf> {
    Ok(dirs::home_dir().context("you have no home folder; set HOME")?.join(".surefoot/attach.sock"))
}

pub fn is_same_user(peer: &UnixStream) -> bool {
    peer.peer_cred().is_ok_and(|peer| peer.uid() == rustix::process::geteuid().as_raw())
}

pub async fn connect(socket: &Path) -> Result<Pipe> {
    let stream = UnixStream::connect(socket).await.ok().context(
        "no browser lets the command line attach: run 'surefoot connect' once, then tick \"Let the command line use \
         this browser\" in the Settings of Surefoot's popup",
    )?;
    ensure!(is_same_user(&stream), "{} belongs to another user", socket.display());
    let (reader, writer) = stream.into_split();
    Ok(Pipe::new(reader, writer))
}
