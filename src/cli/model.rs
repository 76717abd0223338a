//! `--model`: which model plans a goal that memory cannot serve.

use std::env;

use anyhow::{Context, Result};
use clap::Args;
use surefoot::services::model::{Model, ModelSettings};

#[derive(Args)]
pub struct ModelArgs {
    /// The model to plan with; PROVIDER is gemini, openai (any compatible server) or anthropic
    #[arg(long, value_name = "PROVIDER:NAME", env = "SUREFOOT_MODEL")]
    model: Option<String>,
    /// The model's server, such as http://localhost:11434/v1 [default: the provider's own]
    #[arg(long, value_name = "URL", env = "SUREFOOT_MODEL_URL", hide_env_values = true)]
    model_url: Option<String>,
}

impl ModelArgs {
    pub fn name(&self) -> Option<&str> {
        self.model.as_deref().filter(|name| !name.is_empty())
    }

    /// `None` until the user names a model. Sends nothing.
    pub fn open(self) -> Result<Option<Model>> {
        let Some(name) = self.name().map(String::from) else { return Ok(None) };
        let place = || format!("--model {name}");
        let named: ModelSettings = name.parse().map_err(anyhow::Error::msg).with_context(place)?;
        let mut keys = named.provider.key_variables().iter().filter_map(|variable| env::var(variable).ok());
        let settings = ModelSettings { url: self.model_url, key: keys.find(|key| !key.is_empty()), ..named };
        Model::new(&settings).map(Some).with_context(place)
    }
}
