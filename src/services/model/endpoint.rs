//! Checked settings: where requests go, and with which key.

use url::Url;

use super::dialect::Dialect;
use super::{ModelError, ModelSettings, Provider};
use crate::services::{Redactor, http};

const LONGEST_QUOTE: usize = 300;
const NOT_IN_CLEAR: &str =
    "give the model an https:// address, since no key is sent over plain http to another machine";

pub struct Endpoint {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub model: String,
    pub is_providers_own: bool,
    provider: Provider,
    redactor: Redactor,
}

impl Endpoint {
    pub fn new(settings: &ModelSettings, dialect: &dyn Dialect) -> Result<Self, ModelError> {
        let refuse = |cause: &str| ModelError::Settings(cause.into());
        let model = given(Some(&settings.name)).ok_or_else(|| refuse("the model has no name"))?;
        let base = Url::parse(given(settings.url.as_ref()).unwrap_or(dialect.origin()))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| refuse("the model's URL must be an address such as http://localhost:11434/v1"))?;
        if !base.username().is_empty() || base.password().is_some() {
            return Err(refuse("the model's URL may not hold a user or a password: give the key on its own"));
        }
        let is_providers_own = base.origin().ascii_serialization() == dialect.origin();

        // A server on the local network seldom wants the key that happens to be set.
        let is_private = http::is_private(&base);
        let key = given(settings.key.as_ref()).filter(|_| is_private);
        if !is_private && settings.provider != Provider::OpenAi {
            return Err(refuse(NOT_IN_CLEAR));
        }
        if key.is_none() && (is_providers_own || settings.provider != Provider::OpenAi) {
            return Err(ModelError::NoKey { advice: key_advice(settings.provider) });
        }
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(refuse("the model's key holds a space or a character that no key has: copy it again"));
        }
        let mut headers = dialect.headers(key);
        headers.push(("content-type", "application/json".into()));
        Ok(Self {
            url: extend(base, dialect, model),
            headers,
            model: model.into(),
            is_providers_own,
            provider: settings.provider,
            redactor: Redactor::new([(&"key".into(), &key.unwrap_or_default().into())]),
        })
    }

    /// For messages: the path and the query may hold a secret.
    pub fn server(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn is_local(&self) -> bool {
        http::is_local(&self.url)
    }

    pub fn key_advice(&self) -> String {
        if http::is_private(&self.url) { key_advice(self.provider) } else { NOT_IN_CLEAR.into() }
    }

    /// The server's words, on one short line and without the key, which some servers repeat.
    pub fn quote(&self, text: &str) -> String {
        let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.redactor.redact(&mut line);
        match line.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }
}

/// A form's empty field is no setting.
fn given(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

fn key_advice(provider: Provider) -> String {
    if cfg!(target_arch = "wasm32") {
        "enter a valid one in the model's settings".into()
    } else {
        format!("put a valid one in {}", provider.key_variables()[0])
    }
}

/// People give a bare host, a base with its version, or the whole address.
fn extend(mut base: Url, dialect: &dyn Dialect, model: &str) -> Url {
    let (path, method) = (base.path().trim_end_matches('/'), dialect.method(model));
    let path = path.strip_suffix(&method).unwrap_or(path);
    let is_version =
        |segment: &str| segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_version = path.split('/').any(is_version);
    let version = if path.is_empty() || !(has_version || dialect.has_free_paths()) { dialect.version() } else { "" };
    base.set_path(&format!("{path}{version}{method}"));
    base
}

#[cfg(test)]
mod tests {
    use super::super::dialect;
    use super::*;

    fn endpoint(model: &str, url: &str, key: &str) -> Result<Endpoint, ModelError> {
        let settings = ModelSettings { url: Some(url.into()), key: Some(key.into()), ..model.parse().unwrap() };
        Endpoint::new(&settings, dialect::of(settings.provider))
    }

    #[test]
    fn completes_an_address_however_much_of_it_is_given() {
        for (model, url, whole) in [
            ("gemini:m", "", "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent"),
            ("gemini:models/m", "https://h/v1/", "https://h/v1/models/m:generateContent"),
            ("anthropic:m", "", "https://api.anthropic.com/v1/messages"),
            ("anthropic:m", "https://h/anthropic", "https://h/anthropic/v1/messages"),
            ("openai:m", "", "https://api.openai.com/v1/chat/completions"),
            ("openai:m", "http://h:11434", "http://h:11434/v1/chat/completions"),
            ("openai:m", "http://h/gateway?version=2", "http://h/gateway/chat/completions?version=2"),
            ("openai:m", "http://h/api/v1/chat/completions", "http://h/api/v1/chat/completions"),
        ] {
            assert_eq!(endpoint(model, url, "key").unwrap().url.as_str(), whole);
        }
    }

    #[test]
    fn only_an_openai_server_at_its_own_address_needs_no_key() {
        assert!(endpoint("openai:m", "http://h", "").is_ok());
        for (model, url, variable) in [("openai:m", "", "OPENAI_API_KEY"), ("gemini:m", "https://h", "GEMINI_API_KEY")]
        {
            assert!(endpoint(model, url, " ").err().unwrap().to_string().contains(variable));
        }
    }

    #[test]
    fn no_key_goes_over_plain_http_to_another_machine() {
        let has_key = |url| endpoint("openai:m", url, "heron").unwrap().headers.iter().any(|it| it.1.contains("heron"));
        assert_eq!(
            ["http://h", "https://h", "http://localhost:1", "http://[::1]"].map(has_key),
            [false, true, true, true]
        );
        assert_eq!(endpoint("anthropic:m", "http://h", "heron").err(), Some(ModelError::Settings(NOT_IN_CLEAR.into())));
    }

    #[test]
    fn bad_settings_are_refused_without_being_repeated() {
        for (url, key) in [("heron:11434", "key"), ("http://me:heron@h", "key"), ("https://h", "heron\ngravel")] {
            let error = endpoint("openai:m", url, key).err().unwrap();
            assert!(matches!(&error, ModelError::Settings(cause) if !cause.contains("heron")), "{error}");
        }
    }
}
