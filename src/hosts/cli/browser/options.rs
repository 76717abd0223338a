//! Which browser a command works in.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use surefoot::services::is_private;
use surefoot::task::{Credentials, Masks};
use tokio::time::timeout;

use super::bridge::Bridge;
use super::browserbase::Browserbase;
use super::extension::Extension;
use super::launch::Chromium;
use super::profile::Profile;
use super::proxy::Proxy;
use super::remote::{Place, Remote};
use super::tab::Tab;
use super::{attach, websocket};

const START_LIMIT: Duration = Duration::from_secs(60);
const FIRST_LAUNCH_LIMIT: Duration = Duration::from_secs(15);

#[derive(Args, Debug)]
#[command(next_help_heading = "Browser")]
#[command(group(ArgGroup::new("elsewhere").args(["attach", "cdp", "browserbase"]).conflicts_with_all(["headed", "profile", "proxy", "insecure"])))]
pub struct BrowserOptions {
    /// The Chromium or Chrome to launch [default: the first found]
    #[arg(long, value_name = "PATH", env = "SUREFOOT_BROWSER")]
    browser: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// Keep the browser's profile in this folder, and so stay signed in [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    profile: Option<PathBuf>,
    /// Go through this proxy, as in http://USER@HOST:PORT, with any password in SUREFOOT_PROXY_PASSWORD
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Accept a certificate that the browser does not trust
    #[arg(long)]
    insecure: bool,
    /// Work in your everyday browser; see 'surefoot connect'
    #[arg(long)]
    attach: bool,
    /// Work in a running browser, by its debugging address: ws://, wss://, http:// or https://
    #[arg(long, value_name = "URL", env = "SUREFOOT_CDP", hide_env_values = true)]
    cdp: Option<String>,
    /// Work in a browser at Browserbase, with the key in BROWSERBASE_API_KEY
    #[arg(long)]
    browserbase: bool,
    /// Let Browserbase record and log the session, secrets included
    #[arg(long, requires = "browserbase")]
    browserbase_record: bool,
}

/// The way to a browser of any kind. All that can be checked without starting one has been.
pub struct Launcher(Kind);

enum Kind {
    Launched(Box<Chromium>),
    Remote(Place),
    Attached(PathBuf),
}

impl Launcher {
    /// A launched browser will inherit neither `secret_variables` nor anything named like a credential.
    pub fn new(options: BrowserOptions, secret_variables: Vec<String>) -> Result<Self> {
        Ok(Self(if options.attach {
            Kind::Attached(attach::socket_path()?)
        } else if let Some(address) = &options.cdp {
            let address = websocket::parse_address(address).context("--cdp")?;
            let mut credentials = Masks::default();
            credentials.add_address(address.as_str());
            ensure!(
                is_private(&address) || (secret_variables.is_empty() && credentials.is_empty()),
                "--cdp: no secret or token goes unencrypted to another machine; use https://, wss:// or an SSH tunnel"
            );
            Kind::Remote(Place::Cdp(address, Extension::find()))
        } else if options.browserbase {
            let service = Browserbase::from_env(options.browserbase_record).context("--browserbase")?;
            Kind::Remote(Place::Browserbase(service, Extension::find()))
        } else {
            let profile = options.profile.as_deref().map(Profile::open).transpose()?;
            let mut chromium = Chromium::new(options.browser.as_deref(), options.headed, profile, secret_variables)?;
            chromium.proxy = options.proxy.as_deref().map(Proxy::parse).transpose().context("--proxy")?;
            chromium.is_insecure = options.insecure;
            Kind::Launched(chromium.into())
        }))
    }

    /// A window with a temporary profile.
    pub fn headed(browser: Option<&Path>) -> Result<Self> {
        Ok(Self(Kind::Launched(Chromium::new(browser, true, None, Vec::new())?.into())))
    }

    pub fn proxy_credentials(&self) -> Option<Credentials> {
        if let Kind::Launched(chromium) = &self.0 { chromium.proxy.as_ref()?.credentials.clone() } else { None }
    }

    pub fn launches(&self) -> bool {
        matches!(self.0, Kind::Launched(_))
    }

    /// The option, if any, that makes every session one and the same browser, with the same cookies.
    pub fn shared_by(&self) -> Option<&'static str> {
        match &self.0 {
            Kind::Launched(chromium) => chromium.has_profile().then_some("--profile"),
            Kind::Remote(Place::Cdp(..)) => Some("--cdp"),
            Kind::Remote(Place::Browserbase(..)) => None,
            Kind::Attached(_) => Some("--attach"),
        }
    }

    /// For a command that makes many runs, so many at a time.
    pub fn check_jobs(&self, jobs: u8) -> Result<()> {
        if let Some(option) = self.shared_by() {
            ensure!(
                option != "--attach",
                "many runs would fill your browser with tabs; to be signed in, use --profile"
            );
            ensure!(jobs == 1, "{option} is one browser, which takes one run at a time: leave --jobs out");
        }
        Ok(())
    }

    /// Returns when the worker has answered.
    pub async fn open(&self) -> Result<Bridge> {
        match &self.0 {
            // Once in several hundred launches the extension never answers. Nothing has been done yet, so it is safe to retry.
            Kind::Launched(chromium) => match timeout(FIRST_LAUNCH_LIMIT, launch(chromium)).await {
                Ok(launched) => launched,
                Err(_) => launch(chromium).await,
            },
            Kind::Remote(place) => in_time(Bridge::Remote(Remote::open(place.clone())?).greeted()).await,
            Kind::Attached(socket) => in_time(Bridge::Attached(attach::connect(socket).await?).greeted()).await,
        }
    }
}

async fn launch(chromium: &Chromium) -> Result<Bridge> {
    let (browser, pipe) = chromium.launch()?;
    match in_time(Tab::in_own_browser(pipe, browser.extension(), chromium.has_profile())).await {
        Ok(tab) => in_time(Bridge::Launched { tab, _browser: browser }.greeted()).await,
        Err(error) => Err(chromium.explain(&browser, error)),
    }
}

async fn in_time<T>(opening: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(START_LIMIT, opening).await.ok().context("the browser did not answer")?
}
