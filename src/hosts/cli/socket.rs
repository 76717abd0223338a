//! Unix sockets between one user's own processes.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::net::{UnixListener, UnixStream};

/// It depends on nothing but the home folder, since a browser and an MCP client pass on different environments.
pub fn path(name: &str) -> Result<PathBuf> {
    Ok(dirs::home_dir().context("you have no home folder; set HOME")?.join(format!(".surefoot/{name}.sock")))
}

pub fn make_folder(socket: &Path) -> Result<()> {
    let folder = socket.parent().context("the socket has no folder")?;
    let private = fs::create_dir_all(folder).and_then(|()| fs::set_permissions(folder, Permissions::from_mode(0o700)));
    private.with_context(|| format!("cannot make {} private", folder.display()))
}

/// The lock ends with the process, so whoever holds it may clear away a socket that a crash left.
pub fn listen(socket: &Path, if_taken: &'static str) -> Result<(UnixListener, File)> {
    make_folder(socket)?;
    let lock = File::create(socket.with_extension("lock"))?;
    lock.try_lock().ok().context(if_taken)?;
    let _ = fs::remove_file(socket);
    Ok((UnixListener::bind(socket).with_context(|| format!("cannot listen at {}", socket.display()))?, lock))
}

pub fn is_same_user(peer: &UnixStream) -> bool {
    peer.peer_cred().is_ok_and(|peer| peer.uid() == rustix::process::geteuid().as_raw())
}

/// Nothing, if nobody listens.
pub async fn connect(socket: &Path) -> Result<Option<UnixStream>> {
    let stream = UnixStream::connect(socket).await.ok();
    ensure!(stream.iter().all(is_same_user), "{} belongs to another user", socket.display());
    Ok(stream)
}
