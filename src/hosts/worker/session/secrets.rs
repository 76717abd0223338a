//! The values of the run's secrets, which no content script is given, and what must be masked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::services::{Redactor, clock, totp};
use crate::task::{Credentials, Masks, Task, Text};

#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    values: BTreeMap<String, String>,
    /// The code that was last typed for each authenticator's key.
    codes: BTreeMap<String, String>,
    pub proxy: Option<Credentials>,
    pub masks: Masks,
}

impl Secrets {
    pub fn new(values: BTreeMap<String, String>, proxy: Option<Credentials>, masks: Masks) -> Self {
        Self { values, codes: BTreeMap::new(), proxy, masks }
    }

    /// For a secret that is an authenticator's key, so that its value is the current code and never the key.
    pub fn renew_code(&mut self, name: &str, task: &Task) {
        if let Some(key) = self.values.get(name).filter(|_| task.secrets.get(name).is_some_and(|secret| secret.totp)) {
            let code = totp::code(key, clock::unix_ms()).unwrap_or_default();
            self.masks.add_secret(name, &code);
            self.codes.insert(name.into(), code);
        }
    }

    pub fn value(&self, name: &str) -> String {
        self.codes.get(name).or(self.values.get(name)).cloned().unwrap_or_default()
    }

    pub fn reveal(&self, text: &Text) -> String {
        text.reveal(|name| self.value(name))
    }

    /// Turns the value of the secret `name` into `{{name}}`.
    pub fn conceal(&self, name: &str, text: &mut String) {
        if let Some(value) = self.values.get(name) {
            *text = text.replace(value, &format!("{{{{{name}}}}}"));
        }
    }

    pub fn redactor(&self) -> Redactor {
        Redactor::new(self.masks.iter())
    }
}
