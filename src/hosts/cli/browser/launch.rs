//! Starts a browser of Surefoot's own.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::extension::Extension;
use super::find::{find_browser, snap_folder};
use super::pipe::Pipe;
use super::profile::{self, Profile};
use super::proxy::Proxy;
use super::scratch::Scratch;
use crate::options::memory;

/// How long a browser has to write a lasting profile's cookies, once its pipe has closed.
const GRACE: Duration = Duration::from_secs(20);
const EXIT_POLL: Duration = Duration::from_millis(10);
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

/// No question from the system's keyring. A lasting profile uses that, as it does when the user opens it by hand.
const TEMPORARY_FLAGS: &[&str] = &["--password-store=basic", "--use-mock-keychain"];

/// Keeps the cookies that have no expiry, as many sign-ins' have not. With no startup window, it reopens no tab.
const LASTING_FLAGS: &[&str] = &["--restore-last-session", "--hide-crash-restore-bubble"];

/// How the names of model providers' keys, and of most other credentials, end.
const CREDENTIAL_SUFFIXES: [&str; 4] = ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"];

pub struct Chromium {
    program: PathBuf,
    extension: Extension,
    headed: bool,
    profile: Option<Profile>,
    pub proxy: Option<Proxy>,
    pub is_insecure: bool,
    extra_flags: Vec<String>,
    secret_variables: Vec<String>,
}

/// Dropping it, after its pipe, ends the browser and removes its temporary files.
pub struct Browser {
    process: Child,
    scratch: Scratch,
    extension: PathBuf,
    grace: Duration,
}

impl Chromium {
    pub fn new(
        named: Option<&Path>,
        headed: bool,
        profile: Option<Profile>,
        secret_variables: Vec<String>,
    ) -> Result<Self> {
        let extra_flags = env::var("SUREFOOT_BROWSER_ARGS").unwrap_or_default();
        Ok(Self {
            program: find_browser(named)?,
            extension: Extension::find(),
            headed,
            profile,
            proxy: None,
            is_insecure: false,
            extra_flags: shlex::split(&extra_flags).context("SUREFOOT_BROWSER_ARGS has a quote that is not closed")?,
            secret_variables,
        })
    }

    pub fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    pub fn launch(&self) -> Result<(Browser, Pipe)> {
        self.profile.iter().try_for_each(Profile::check_free)?;
        let mut scratch = Scratch::create(snap_folder(&self.program)).context("cannot make a temporary folder")?;
        let extension = self.extension.unpack(scratch.path()).context("cannot unpack the extension")?;
        let mut command = self.command(scratch.path()).context("cannot make the browser's profile")?;
        let pipe = Pipe::attach(&mut command)?;
        let process = command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        let grace = if self.has_profile() { GRACE } else { Duration::ZERO };
        scratch.adopt(&process, grace)?;
        Ok((Browser { process, scratch, extension, grace }, pipe))
    }

    /// Why a browser that was launched is of no use.
    pub fn explain(&self, browser: &Browser, error: anyhow::Error) -> anyhow::Error {
        // Another may have taken the profile since it was checked.
        if browser.await_exit()
            && let Err(in_use) = self.profile.iter().try_for_each(Profile::check_free)
        {
            return in_use;
        }
        let has_display =
            ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var(name).is_ok_and(|it| !it.is_empty()));
        if self.headed && cfg!(target_os = "linux") && !has_display {
            return anyhow!("there is no display for the browser's window; run this on a desktop, or over `ssh -X`");
        }
        let last_words = browser.last_words().map(|line| format!("; it said: {line}")).unwrap_or_default();
        anyhow!("cannot start {}: {error:#}{last_words}", self.program.display())
    }

    fn command(&self, scratch: &Path) -> io::Result<Command> {
        let (folder, flags) = match &self.profile {
            Some(profile) => (profile.path().into(), LASTING_FLAGS),
            None => (scratch.join("profile"), TEMPORARY_FLAGS),
        };
        profile::prepare(&folder)?;
        let mut command = Command::new(&self.program);
        command.args(FLAGS).args(flags).arg(format!("--user-data-dir={}", folder.display()));
        command.arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
        if !self.headed {
            command.args(HEADLESS_FLAGS);
        }
        // Chromium refuses to start as root with its sandbox.
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        command.args(self.proxy.iter().flat_map(|proxy| &proxy.flags));
        command.args(self.is_insecure.then_some("--ignore-certificate-errors")).args(&self.extra_flags);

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
            || variable == crate::commands::traces::HEADERS_VARIABLE
            || CREDENTIAL_SUFFIXES.iter().any(|suffix| variable.ends_with(suffix))
    }
}

impl Browser {
    pub fn extension(&self) -> &Path {
        &self.extension
    }

    /// Says whether it ended within its grace. It is not reaped, so its id stays its own.
    fn await_exit(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let deadline = Instant::now() + self.grace;
        while matches!(waitid(WaitId::Pid(Pid::from_child(&self.process)), options), Ok(None)) {
            if Instant::now() >= deadline {
                return false;
            }
            thread::sleep(EXIT_POLL);
        }
        true
    }

    /// The end of what it printed, which says why it could not start.
    fn last_words(&self) -> Option<String> {
        let log = fs::read_to_string(self.scratch.path().join(LOG)).ok()?;
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(3)..].join(" "))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.await_exit();
        // Until it is waited for, no other process can be given the id that the janitor is about to use.
        self.scratch.clear_up();
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
