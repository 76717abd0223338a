//! The folder in which a launched browser keeps its cookies and settings.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

/// `--profile`. Surefoot never removes it, nor changes a setting in one that exists.
pub struct Profile(PathBuf);

impl Profile {
    pub fn open(folder: &Path) -> Result<Self> {
        let prepared = prepare(folder).and_then(|()| tempfile::tempfile_in(folder));
        prepared.with_context(|| format!("--profile {}: cannot write there", folder.display()))?;
        let profile = Self(path::absolute(folder)?);
        profile.check_free()?;
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The browser that has a profile listens there for later ones. Its lock file would outlive a crash.
    pub fn check_free(&self) -> Result<()> {
        let is_used = fs::read_link(self.0.join("SingletonSocket")).and_then(UnixStream::connect).is_ok();
        ensure!(
            !is_used,
            "--profile {}: in use by another browser; close that, or name another folder",
            self.0.display()
        );
        Ok(())
    }
}

/// A new profile is private, shows no bubble that would cover the page, and downloads a PDF.
pub fn prepare(folder: &Path) -> io::Result<()> {
    let no_bubbles = json!({
        "autofill": { "credit_card_enabled": false, "profile_enabled": false },
        "credentials_enable_service": false,
        "plugins": { "always_open_pdf_externally": true },
        "profile": { "password_manager_leak_detection": false },
        "translate": { "enabled": false },
    });
    DirBuilder::new().recursive(true).mode(0o700).create(folder.join("Default"))?;
    let preferences = folder.join("Default/Preferences");
    if preferences.exists() { Ok(()) } else { fs::write(preferences, no_bubbles.to_string()) }
}
