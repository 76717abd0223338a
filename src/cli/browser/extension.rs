//! The built extension: inside a release binary, and beside a debug one (see build.rs).

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};

static CARRIED: Dir = include_dir!("$OUT_DIR/extension");

pub enum Extension {
    Carried,
    Built(PathBuf),
}

impl Extension {
    pub fn find() -> Result<Self> {
        if !CARRIED.entries().is_empty() {
            return Ok(Self::Carried);
        }
        let project = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = project.join("target/extension");
        let is_built = folder.join("worker.js").is_file();
        ensure!(is_built, "a debug build carries no extension: run 'make extension' in {}", project.display());
        Ok(Self::Built(folder))
    }

    /// The folder for the browser to load, which is made in `scratch` if need be.
    pub fn unpack(&self, scratch: &Path) -> io::Result<PathBuf> {
        match self {
            Self::Built(folder) => Ok(folder.clone()),
            Self::Carried => {
                let folder = scratch.join("extension");
                fs::create_dir(&folder)?;
                CARRIED.extract(&folder)?;
                Ok(folder)
            }
        }
    }
}
