//! The built extension: inside a release binary, and beside a debug one (see build.rs).

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};
use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::options::memory::data_folder;

/// The manifest's `key` pins it, whichever folder the extension is loaded from.
pub const ORIGIN: &str = "chrome-extension://oemfcfeglfmoplbghijcmaomgajfmkdg/";

static CARRIED: Dir = include_dir!("$OUT_DIR/extension");

/// Each one's path within the extension, and its content.
type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone)]
pub enum Extension {
    Carried,
    Built(PathBuf),
}

impl Extension {
    pub fn find() -> Self {
        match CARRIED.entries() {
            [] => Self::Built(Path::new(env!("CARGO_MANIFEST_DIR")).join("target/extension")),
            _ => Self::Carried,
        }
    }

    /// The folder for the browser to load, which is made in `scratch` if need be.
    pub fn unpack(&self, scratch: &Path) -> io::Result<PathBuf> {
        match self {
            Self::Built(folder) => built(folder).map(Into::into),
            Self::Carried => self.write(scratch.join("extension")),
        }
    }

    /// A folder that lasts, for a browser that outlives this command.
    pub fn install(&self) -> Result<PathBuf> {
        let folder = data_folder()?.join("extension");
        self.write(folder.clone()).with_context(|| format!("cannot unpack the extension in {}", folder.display()))
    }

    pub fn zip(&self) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, content) in self.files()? {
            zip.start_file(path.to_string_lossy(), SimpleFileOptions::default())?;
            zip.write_all(&content)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// A browser that is using the folder sees no half-written file.
    fn write(&self, folder: PathBuf) -> io::Result<PathBuf> {
        for (path, content) in self.files()? {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            let mut file = NamedTempFile::new_in(&folder)?;
            file.write_all(&content)?;
            file.persist(path)?;
        }
        Ok(folder)
    }

    fn files(&self) -> io::Result<Files> {
        match self {
            Self::Carried => Ok(carried_files(&CARRIED)),
            Self::Built(folder) => built_files(built(folder)?, Path::new("")),
        }
    }
}

/// Asked only when the extension is needed, so that the native tests need no wasm.
fn built(folder: &Path) -> io::Result<&Path> {
    let missing = || format!("a debug build carries none: run 'make extension' in {}", env!("CARGO_MANIFEST_DIR"));
    folder.join("worker.js").is_file().then_some(folder).ok_or_else(|| io::Error::other(missing()))
}

fn carried_files(folder: &Dir) -> Files {
    let within = |entry: &DirEntry| match entry {
        DirEntry::Dir(folder) => carried_files(folder),
        DirEntry::File(file) => vec![(file.path().into(), file.contents().into())],
    };
    folder.entries().iter().flat_map(within).collect()
}

fn built_files(root: &Path, folder: &Path) -> io::Result<Files> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() {
            files.extend(built_files(root, &path)?);
        } else {
            files.push((path.clone(), fs::read(root.join(path))?));
        }
    }
    Ok(files)
}
