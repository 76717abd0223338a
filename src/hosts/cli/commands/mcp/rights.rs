//! What the user lets the client do. Nothing that the client sends can widen it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::options::task::{RISKS, risk};
use crate::running::job::{self, Job, MAX_UPLOAD_BYTES, read_at_most};
use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Args;
use serde_json::{Value as Json, json};
use surefoot::task::{Action, Masks, Risk, Step, is_same_site, origin_of};

#[derive(Args, Debug)]
pub struct Rights {
    /// The only sites that the client may open [default: any]
    #[arg(long, value_name = "URL,…", value_delimiter = ',', value_parser = origin)]
    origins: Vec<String>,
    /// Kinds of action to refuse: pay, delete, send
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = risk)]
    deny: Vec<Risk>,
    /// Lets the client type {{NAME}} into a password input on that site, without ever seeing the variable's value
    #[arg(long, value_name = "NAME=VARIABLE@URL", value_parser = secret)]
    secret: Vec<Secret>,
    /// The folder that the client may upload files from [default: none]
    #[arg(long, value_name = "DIR")]
    files: Option<PathBuf>,
    /// The folder whose task files the client may run [default: none]
    #[arg(long, value_name = "DIR")]
    tasks: Option<PathBuf>,
    /// Seconds to wait for a missing target or for evidence
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0)]
    patience: f64,
}

#[derive(Clone, Debug)]
struct Secret {
    name: String,
    variable: String,
    origin: String,
}

fn origin(url: &str) -> Result<String> {
    origin_of(url).with_context(|| format!("\"{url}\" is not an http:// or https:// address"))
}

fn secret(text: &str) -> Result<Secret> {
    let parts = text.split_once('=').and_then(|(name, rest)| Some((name, rest.split_once('@')?)));
    let (name, (variable, url)) = parts.context("write it like password=SHOP_PASSWORD@https://shop.example")?;
    Ok(Secret { name: name.into(), variable: variable.into(), origin: origin(url)? })
}

impl Rights {
    /// Finds now what would fail every call. Gives the secrets, which every run masks.
    pub fn check(&self) -> Result<Masks> {
        for (option, folder) in [("--files", &self.files), ("--tasks", &self.tasks)] {
            if let Some(folder) = folder {
                ensure!(folder.is_dir(), "{option} {}: not a folder", folder.display());
            }
        }
        let url = self.origins.first().map_or("https://example.com", String::as_str);
        Ok(Job::new(self.steered_task(url, &[]).to_string(), "".as_ref())?.start.masks)
    }

    pub fn secret_variables(&self) -> Vec<String> {
        self.secret.iter().map(|secret| secret.variable.clone()).collect()
    }

    pub fn secrets_on(&self, url: &str) -> impl Iterator<Item = &str> {
        let origin = origin_of(url).unwrap_or_default();
        self.secret.iter().filter(move |secret| is_same_site(&secret.origin, &origin)).map(|secret| &*secret.name)
    }

    /// The origins of these addresses, if the client may go there.
    pub fn admit<'a>(&self, urls: impl IntoIterator<Item = &'a String>) -> Result<Vec<String>> {
        let admit = |url: &String| {
            let origin = origin(url)?;
            let is_listed = self.origins.is_empty() || self.origins.iter().any(|own| is_same_site(own, &origin));
            ensure!(is_listed, "the user allows only {}", self.origins.join(", "));
            Ok(origin)
        };
        urls.into_iter().map(admit).collect()
    }

    /// A task file may use only the secrets and files that the client could.
    pub fn task_file(&self, name: &Path) -> Result<Job> {
        let folder = self.tasks.as_ref().context("no task file may be run: the user has not given --tasks")?;
        // Its steps are approved by whoever wrote them.
        ensure!(self.deny.is_empty(), "the user has denied some kinds of action, so task files are not run");
        let path = file_within(folder, folder, name)?;
        let (text, beside) = (job::read_task(&path)?, path.parent().unwrap_or(&path));
        let task = job::parse(&text)?;
        self.admit(&task.origins)?;
        for (name, secret) in &task.secrets {
            let is_given_for = |origin: &String| {
                let is_it =
                    |own: &Secret| Some(&own.variable) == secret.env.as_ref() && is_same_site(&own.origin, origin);
                self.secret.iter().any(is_it)
            };
            let homes = match &secret.origins[..] {
                _ if task.http_auth.is_some() => &task.origins,
                [] => &task.origins[..1],
                own => own,
            };
            if let Some(origin) = homes.iter().find(|origin| !is_given_for(origin)) {
                bail!("secrets.{name}: the user has not given its variable for {origin} with --secret");
            }
        }
        for file in task.files() {
            file_within(self.upload_folder()?, beside, file.as_ref())?;
        }
        Job::new(text, beside)
    }

    fn upload_folder(&self) -> Result<&PathBuf> {
        self.files.as_ref().context("no file may be uploaded: the user has not given --files")
    }

    pub fn denies_any(&self) -> bool {
        !self.deny.is_empty()
    }

    /// The task of a run that the client steers. It has every secret, so that each is redacted wherever it shows.
    pub fn steered_task(&self, url: &str, origins: &[String]) -> Json {
        let mut task = self.task(url, "Steered over MCP", |_| true);
        (task["origins"], task["budget"]) = (origins.into(), 1_000_000.into());
        task
    }

    /// A secret is at home on its task's own site, so this one has only the secrets of that site.
    pub fn goal_task(&self, url: &str, goal: &str) -> Json {
        self.task(url, goal, |name| self.secrets_on(url).any(|own| own == name))
    }

    fn task(&self, url: &str, goal: &str, has_secret: impl Fn(&str) -> bool) -> Json {
        let secrets: BTreeMap<_, _> = (self.secret.iter().filter(|secret| has_secret(&secret.name)))
            .map(|secret| (&secret.name, json!({ "env": secret.variable, "origins": [secret.origin] })))
            .collect();
        let allow: Vec<_> = RISKS.into_iter().filter(|risk| !self.deny.contains(risk)).collect();
        json!({ "url": url, "goal": goal, "secrets": secrets, "allow": allow, "patience": self.patience })
    }

    /// The content, in base64, of the files that these steps upload.
    pub fn uploads(&self, steps: &[Step]) -> Result<BTreeMap<String, String>> {
        let (mut files, mut room) = (BTreeMap::new(), MAX_UPLOAD_BYTES);
        let named = steps
            .iter()
            .filter_map(|it| if let Action::Upload { files, .. } = &it.action { Some(files) } else { None });
        for file in named.flatten() {
            let path = file_within(self.upload_folder()?, self.upload_folder()?, file.as_ref())?;
            let bytes = read_at_most(&path, room).with_context(|| file.clone())?;
            let bytes =
                bytes.with_context(|| format!("a call's files may be {} MiB in all", MAX_UPLOAD_BYTES >> 20))?;
            room -= bytes.len();
            files.insert(file.clone(), BASE64_STANDARD.encode(bytes));
        }
        Ok(files)
    }
}

/// The file that `name` is, seen from `base`, if that lies in `folder`.
fn file_within(folder: &Path, base: &Path, name: &Path) -> Result<PathBuf> {
    let folder = folder.canonicalize()?;
    // One message for both, so that it does not tell which files exist elsewhere.
    let path = base.join(name).canonicalize().ok().filter(|path| path.starts_with(&folder));
    path.with_context(|| format!("there is no file \"{}\" in {}", name.display(), folder.display()))
}
