//! The browser's temporary folder, and the janitor that clears up after it however the CLI ends.

use std::env;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// It is told the browser's process group and its grace, then waits for a line, or for its input to close, which even
/// SIGKILL brings about. With no line, nobody has waited for the browser to close by itself, so the janitor does.
/// A process that is dying can still add a file, so the removal may need a second try.
const JANITOR: &str = r#"
trap '' HUP INT TERM
if read -r group seconds; then
  read -r _ || while [ $((seconds -= 1)) -ge 0 ] && kill -0 "$group"; do sleep 1; done
  kill -s KILL -- "-$group"
fi
rm -rf -- "$1" || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
"#;

/// Chromium puts a socket some 60 bytes below this, and aborts if its path is over 107.
const LONGEST_PARENT: usize = 44;

pub struct Scratch {
    path: PathBuf,
    janitor: Child,
}

impl Scratch {
    /// In `parent`, or else in the system's temporary folder.
    pub fn create(parent: Option<PathBuf>) -> io::Result<Self> {
        let usual = Some(path::absolute(env::temp_dir())?).filter(|it| it.as_os_str().len() <= LONGEST_PARENT);
        let parent = parent.or(usual).unwrap_or("/tmp".into());
        fs::create_dir_all(&parent)?;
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
    pub fn adopt(&mut self, leader: &Child, grace: Duration) -> io::Result<()> {
        self.tell(&format!("{} {}\n", leader.id(), grace.as_secs()))
    }

    fn tell(&mut self, line: &str) -> io::Result<()> {
        self.janitor.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Ends the adopted group without more ado.
    pub fn clear_up(&mut self) {
        let _ = self.tell("now\n");
        let _ = self.janitor.wait();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the janitor's input.
        let _ = self.janitor.wait();
    }
}
