//! Which model to ask. It is here, not in `services`, because the popup sends it to the worker.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Gemini,
    /// Any compatible server.
    OpenAi,
    Anthropic,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ModelSettings {
    pub provider: Provider,
    pub name: String,
    /// The server's base address, where it is not the provider's own.
    pub url: Option<String>,
    pub key: Option<String>,
}

impl Provider {
    pub const ALL: [Self; 3] = [Self::Gemini, Self::OpenAi, Self::Anthropic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gemini => "gemini",
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
        }
    }

    /// The environment variables that may hold its key. The first that is set counts.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
        }
    }
}

impl FromStr for ModelSettings {
    type Err = &'static str;

    /// `PROVIDER:NAME`. The name may hold colons, as Ollama's do.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (provider, name) = text
            .split_once(':')
            .filter(|(_, name)| !name.trim().is_empty())
            .ok_or("write PROVIDER:NAME, such as gemini:gemini-flash-latest")?;
        let provider = Provider::ALL
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(provider.trim()))
            .ok_or("the providers are gemini, anthropic and openai, which also serves Ollama and the like")?;
        Ok(Self { provider, name: name.trim().into(), url: None, key: None })
    }
}

impl fmt::Display for ModelSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.provider.name(), self.name)
    }
}

/// Shows neither the key nor the address, which may hold one.
impl fmt::Debug for ModelSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("ModelSettings");
        fields.field("provider", &self.provider).field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_colons() {
        let settings: ModelSettings = "OpenAI:smollm2:135m".parse().unwrap();
        assert_eq!((settings.provider, &*settings.name), (Provider::OpenAi, "smollm2:135m"));
        assert_eq!(settings.to_string(), "openai:smollm2:135m");
    }

    #[test]
    fn a_missing_part_or_an_unknown_provider_is_refused() {
        for (text, advice) in [("gemini", "PROVIDER:NAME"), ("gemini: ", "PROVIDER:NAME"), ("ollama:x", "openai")] {
            assert!(text.parse::<ModelSettings>().unwrap_err().contains(advice), "{text}");
        }
    }

    #[test]
    fn debug_hides_the_key() {
        let (url, key) = (Some("http://host/?key=heron".into()), Some("heron".into()));
        assert!(!format!("{:?}", ModelSettings { url, key, .."gemini:flash".parse().unwrap() }).contains("heron"));
    }
}
