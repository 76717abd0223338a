//! Which browser to launch.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// scripts/setup.sh looks for the first six, on which the tests run.
const USUAL: [&str; 10] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "microsoft-edge",
    "brave-browser",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
];

pub fn find_browser(named: Option<&Path>) -> Result<PathBuf> {
    match named {
        Some(name) => {
            which::which(name).ok().with_context(|| format!("the browser {} is not a program", name.display()))
        }
        None => USUAL
            .iter()
            .filter_map(|name| which::which(name).ok())
            .min_by_key(|program| snap_folder(program).is_some())
            .context("found no Chromium or Chrome; install one, or name it with --browser or SUREFOOT_BROWSER"),
    }
}

/// A Snap has a temporary folder of its own, and sees no hidden one in the home. This is one that both sides can use.
pub fn snap_folder(program: &Path) -> Option<PathBuf> {
    // Ubuntu's `chromium-browser` only starts the Snap.
    let is_stand_in = program == Path::new("/usr/bin/chromium-browser") && Path::new("/snap/bin/chromium").exists();
    let name = if is_stand_in { "chromium".as_ref() } else { program.file_name()? };
    (is_stand_in || program.parent()?.ends_with("snap/bin"))
        .then_some(dirs::home_dir()?.join("snap").join(name).join("common"))
}
