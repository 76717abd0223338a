//! `--model`: which model plans a goal that memory cannot serve.

use std::env;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use surefoot::services::model::{Model, ModelSettings};

#[derive(Args)]
pub struct ModelArgs {
    /// The model to plan with; PROVIDER is gemini, openai (any compatible server) or anthropic
    #[arg(long, value_name = "PROVIDER:NAME", env = "SUREFOOT_MODEL")]
    model: Option<String>,
    /// The model's server, such as http://localhost:11434/v1 [default: the provider's own]
    #[arg(long, value_name = "URL", env = "SUREFOOT_MODEL_URL", hide_env_values = true)]
    model_url: Option<String>,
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
        let model = self.name().map(|name| open("--model", name, self.model_url.clone())).transpose()?;
        Ok(match self.model_timeout {
            Some(seconds) => model.map(|model| model.with_timeout(Duration::from_secs(seconds.into()))),
            None => model,
        })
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
