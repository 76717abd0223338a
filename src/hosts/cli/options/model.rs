//! `--model`: which model plans a goal that memory cannot serve.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use surefoot::services::model::{Model, ModelSettings};
use surefoot::task::Task;

#[derive(Args, Debug)]
pub struct ModelArgs {
    /// The model to plan with; PROVIDER is gemini, openai (any compatible server) or anthropic
    #[arg(long, value_name = "PROVIDER:NAME", env = "SUREFOOT_MODEL")]
    model: Option<String>,
    /// The model's server, such as http://localhost:11434/v1 [default: the provider's own]
    #[arg(long, value_name = "URL", env = "SUREFOOT_MODEL_URL", hide_env_values = true)]
    model_url: Option<String>,
    /// The model that takes over when the first one stalls
    #[arg(long, value_name = "PROVIDER:NAME", env = "SUREFOOT_STRONG_MODEL")]
    strong_model: Option<String>,
    /// Its server [default: the first model's, if the provider is the same]
    #[arg(long, value_name = "URL", env = "SUREFOOT_STRONG_MODEL_URL", hide_env_values = true)]
    strong_model_url: Option<String>,
    /// How long the planner may take over one answer [default: 120 at the provider's own server, else 600]
    #[arg(long, value_name = "SECONDS", env = "SUREFOOT_MODEL_TIMEOUT", value_parser = value_parser!(u16).range(1..))]
    model_timeout: Option<u16>,
}

impl ModelArgs {
    pub fn name(&self) -> Option<&str> {
        self.model.as_deref().filter(|name| !name.is_empty())
    }

    /// `None` until the user names a model. Sends nothing.
    pub fn open(&self) -> Result<Option<Model>> {
        let Some(name) = self.name() else { return Ok(None) };
        let timed = |model: Model| match self.model_timeout {
            Some(seconds) => model.with_timeout(Duration::from_secs(seconds.into())),
            None => model,
        };
        let mut model = timed(open("--model", name, self.model_url.clone())?);
        if let Some(name) = self.strong_model.as_deref().filter(|name| !name.is_empty()) {
            let url = self.strong_model_url.clone().or_else(|| self.url_for(name));
            model.stronger = Some(timed(open("--strong-model", name, url)?).into());
        }
        Ok(Some(model))
    }

    /// Steps can do without a model, so they are not refused for a key that is missing.
    pub fn open_for(&self, task: &Task) -> Result<Option<Model>> {
        self.open().or_else(|error| if task.steps.is_empty() { Err(error) } else { Ok(None) })
    }

    /// The planner's server, for another model of the same provider.
    pub fn url_for(&self, other: &str) -> Option<String> {
        let provider = |name: &str| name.parse::<ModelSettings>().ok().map(|settings| settings.provider);
        self.model_url.clone().filter(|_| self.model.as_deref().is_none_or(|own| provider(own) == provider(other)))
    }
}

pub fn open(flag: &str, name: &str, url: Option<String>) -> Result<Model> {
    let place = || format!("{flag} {name}");
    let named: ModelSettings = name.parse().map_err(anyhow::Error::msg).with_context(place)?;
    let mut keys = named.provider.key_variables().iter().filter_map(|variable| env::var(variable).ok());
    Model::new(&ModelSettings { url, key: keys.find(|key| !key.is_empty()), ..named }).with_context(place)
}
