//! `surefoot connect`: tells the user's browsers where the native host is, so that `--attach` can work.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use crate::browser::extension::{self, Extension};
use crate::terminal::print_line;

/// extension/native.ts asks for it by this name.
const HOST: &str = "surefoot";

/// The browsers' own folders, within the user's folder for settings.
const USUAL: &[&str] = if cfg!(target_os = "macos") {
    &["Chromium", "Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome Canary"]
} else {
    &["chromium", "google-chrome", "google-chrome-beta", "google-chrome-unstable"]
};

#[derive(Args)]
pub struct Options {
    /// The browser's own folder [default: those of Chromium and Chrome]
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Undo it
    #[arg(long)]
    remove: bool,
}

pub fn run(options: Options) -> Result<()> {
    let folders = match options.user_data_dir {
        Some(folder) => vec![folder],
        None => dirs::config_dir().iter().flat_map(|config| USUAL.iter().map(|name| config.join(name))).collect(),
    };
    let folders: Vec<_> = folders.into_iter().filter(|folder| folder.is_dir()).collect();
    ensure!(!folders.is_empty(), "found no browser's folder: start the browser once, or name it with --user-data-dir");
    let mut manifests = folders.iter().map(|folder| folder.join(format!("NativeMessagingHosts/{HOST}.json")));
    if options.remove {
        return manifests.try_for_each(|manifest| remove(&manifest));
    }
    let extension = Extension::find().install()?;
    manifests
        .try_for_each(|manifest| write(&manifest).with_context(|| format!("cannot write {}", manifest.display())))?;
    [
        "Now, in the browser:",
        &format!("1. At chrome://extensions, turn on Developer mode and \"Load unpacked\" {}", extension.display()),
        "   (if Surefoot is there already, press its reload button).",
        "2. In the Settings of Surefoot's popup, tick \"Let the command line use this browser\".",
        "Then add --attach to 'surefoot run' or 'surefoot mcp'.",
    ]
    .into_iter()
    .try_for_each(print_line)
}

fn write(path: &Path) -> Result<()> {
    let manifest = json!({
        "name": HOST,
        "description": "Lets Surefoot's command line use this browser",
        "path": env::current_exe()?.to_str().context("this program's path is not UTF-8")?,
        "type": "stdio",
        "allowed_origins": [extension::ORIGIN],
    });
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, format!("{manifest:#}\n"))?;
    print_line(&format!("Wrote {}", path.display()))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Ok(()) => print_line(&format!("Removed {}", path.display())),
        Err(error) if error.kind() == ErrorKind::NotFound => print_line(&format!("There is no {}", path.display())),
        Err(error) => Err(error).with_context(|| format!("cannot remove {}", path.display())),
    }
}
