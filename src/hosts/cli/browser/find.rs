//! Which browser to launch.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// scripts/setup.sh looks for the same ones.
const USUAL: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

pub fn find_browser(named: Option<&Path>) -> Result<PathBuf> {
    match named {
        Some(name) => {
            which::which(name).ok().with_context(|| format!("the browser {} is not a program", name.display()))
        }
        None => USUAL
            .iter()
            .find_map(|name| which::which(name).ok())
            .context("found no Chromium or Chrome; install one, or name it with --browser or SUREFOOT_BROWSER"),
    }
}
