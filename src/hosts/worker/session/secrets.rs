//! The values of the run's secrets, which no content script is given, and what must be masked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::services::Redactor;
use crate::task::{Masks, Text};

#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    values: BTreeMap<String, String>,
    pub masks: Masks,
}

impl Secrets {
    pub fn new(values: BTreeMap<String, String>, masks: Masks) -> Self {
        Self { values, masks }
    }

    pub fn value(&self, name: &str) -> String {
        self.values.get(name).cloned().unwrap_or_default()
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
