//! Starts the browser with a temporary profile.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use super::extension::Extension;
use super::find::find_browser;
use super::pipe::Pipe;
use super::scratch::Scratch;
use crate::cli::memory;

const LOG: &str = "browser.log";

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--no-startup-window",
    "--window-size=1280,800",
    "--disable-popup-blocking",
    // No traffic but the task's.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    // Nothing that asks a question or covers the page.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--password-store=basic",
    "--use-mock-keychain",
    // The bridge is a hidden tab, and every action waits for it.
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // A container's /dev/shm is too small for real pages.
    "--disable-dev-shm-usage",
];

const DISABLED_FEATURES: &[&str] = &[
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "SpareRendererForSitePerProcess",
    "Translate",
    // The address bar's suggestions are web pages, and loading them is two fifths of the work of a launch.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
];

/// Nobody could press Cancel on the debugger's bar, which would only resize the page.
const HEADLESS_FLAGS: &[&str] = &["--headless", "--mute-audio", "--silent-debugger-extension-api"];

/// How the names of model providers' keys, and of most other credentials, end.
const CREDENTIAL_SUFFIXES: [&str; 4] = ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"];

#[derive(Args)]
pub struct BrowserOptions {
    /// The Chromium or Chrome to launch [default: the first found]
    #[arg(long, value_name = "PATH", env = "SUREFOOT_BROWSER")]
    browser: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
}

/// All that can be checked before launching has been.
pub struct Launcher {
    program: PathBuf,
    extension: Extension,
    headed: bool,
    extra_flags: Vec<String>,
    secret_variables: Vec<String>,
}

/// Dropping it ends the browser and removes its profile.
pub struct Browser {
    process: Child,
    scratch: Scratch,
    extension: PathBuf,
}

impl Launcher {
    /// The browser will inherit neither `secret_variables` nor anything named like a credential.
    pub fn new(options: BrowserOptions, secret_variables: Vec<String>) -> Result<Self> {
        let extra_flags = env::var("SUREFOOT_BROWSER_ARGS").unwrap_or_default();
        Ok(Self {
            program: find_browser(options.browser.as_deref())?,
            extension: Extension::find()?,
            headed: options.headed,
            extra_flags: shlex::split(&extra_flags).context("SUREFOOT_BROWSER_ARGS has a quote that is not closed")?,
            secret_variables,
        })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    pub fn launch(&self) -> Result<(Browser, Pipe)> {
        let mut scratch = Scratch::create().context("cannot make a temporary folder")?;
        let mut command = self.command(scratch.path()).context("cannot make the browser's profile")?;
        let pipe = Pipe::attach(&mut command)?;
        let process = command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        scratch.adopt(&process)?;
        let extension = self.extension.unpack(scratch.path()).context("cannot unpack the extension")?;
        Ok((Browser { process, scratch, extension }, pipe))
    }

    fn command(&self, scratch: &Path) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", create_profile(scratch)?.display()));
        command.arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
        if !self.headed {
            command.args(HEADLESS_FLAGS);
        }
        // Chromium refuses to start as root with its sandbox.
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        command.args(&self.extra_flags);

        for (name, _) in env::vars_os().filter(|(name, _)| self.is_secret(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        // What the browser would leave in /tmp and the home folder goes with the profile.
        command.env("TMPDIR", scratch).env("BREAKPAD_DUMP_LOCATION", scratch.join("crashes"));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(scratch.join(LOG))?);
        // In a group of its own it outlives a Ctrl-C, to finish the run, and all its processes can be ended at once.
        command.process_group(0);
        Ok(command)
    }

    fn is_secret(&self, variable: &str) -> bool {
        self.secret_variables.iter().any(|secret| secret == variable)
            || variable == memory::VARIABLE
            || CREDENTIAL_SUFFIXES.iter().any(|suffix| variable.ends_with(suffix))
    }
}

fn create_profile(scratch: &Path) -> io::Result<PathBuf> {
    let no_bubbles = json!({
        "autofill": { "credit_card_enabled": false, "profile_enabled": false },
        "credentials_enable_service": false,
        "profile": { "password_manager_leak_detection": false },
        "translate": { "enabled": false },
    });
    let profile = scratch.join("profile");
    fs::create_dir_all(profile.join("Default"))?;
    fs::write(profile.join("Default/Preferences"), no_bubbles.to_string())?;
    Ok(profile)
}

impl Browser {
    pub fn extension(&self) -> &Path {
        &self.extension
    }

    /// The end of what it printed, which says why it could not start.
    pub fn last_words(&self) -> Option<String> {
        let log = fs::read_to_string(self.scratch.path().join(LOG)).ok()?;
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(3)..].join(" "))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Until it is waited for, no other process can be given the id that the janitor is about to use.
        self.scratch.clear_up();
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
