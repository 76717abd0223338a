//! The browser's temporary folder, and the janitor that clears up after it however the CLI ends.

use std::env;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// It is told the browser's process group, then waits for its input to close, which even SIGKILL brings about.
/// A process that is dying can still add a file, so the removal may need a second try.
const JANITOR: &str = r#"
trap '' HUP INT TERM
read -r group && { read -r _; kill -s KILL -- "-$group"; }
rm -rf -- "$1" || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
"#;

/// Chromium puts a socket some 60 bytes below this, and aborts if its path is over 107.
const LONGEST_PARENT: usize = 44;

pub struct Scratch {
    path: PathBuf,
    janitor: Child,
}

impl Scratch {
    pub fn create() -> io::Result<Self> {
        let mut parent = path::absolute(env::temp_dir())?;
        if parent.as_os_str().len() > LONGEST_PARENT {
            parent = "/tmp".into();
        }
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("surefoot-").permissions(private).tempdir_in(parent)?;
        let janitor = Command::new("/bin/sh")
            .args(["-c", JANITOR, "surefoot-janitor"])
            .arg(folder.path())
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { path: folder.keep(), janitor })
    }

    /// Has the janitor end the process group that `leader` leads, before it removes the folder.
    pub fn adopt(&mut self, leader: &Child) -> io::Result<()> {
        writeln!(self.janitor.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{}", leader.id())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn clear_up(&mut self) {
        // Waiting closes the janitor's input.
        let _ = self.janitor.wait();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.clear_up();
    }
}
