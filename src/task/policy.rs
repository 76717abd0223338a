//! What a task permits: origins, risky actions and cookies.

use serde::{Deserialize, Serialize};

use super::Task;

/// A kind of action that cannot be taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Pay,
    Delete,
    Send,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Consent {
    #[default]
    Reject,
    Accept,
}

impl Risk {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pay => "pay",
            Self::Delete => "delete",
            Self::Send => "send",
        }
    }
}

/// The origin of an `http` or `https` URL, as a browser writes it.
pub fn origin_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

/// A site is the same with and without `www.`.
pub fn site_key(origin: &str) -> String {
    origin.replacen("://www.", "://", 1)
}

pub fn is_same_site(one: &str, other: &str) -> bool {
    site_key(one) == site_key(other)
}

impl Task {
    pub fn lists_origin(&self, origin: &str) -> bool {
        self.origins.iter().any(|listed| is_same_site(listed, origin))
    }

    pub fn lists_url(&self, url: &str) -> bool {
        super::origin_of(url).is_some_and(|origin| self.lists_origin(&origin))
    }

    /// Whether the secret lists `origin`; or, where the user chose the task's `url`, whether it is that one's.
    pub fn secret_belongs_on(&self, name: &str, origin: &str, is_users_url: bool) -> bool {
        let own = self.secrets.get(name).into_iter().flat_map(|secret| &secret.origins);
        self.origins.iter().take(is_users_url.into()).chain(own).any(|listed| is_same_site(listed, origin))
    }
}
