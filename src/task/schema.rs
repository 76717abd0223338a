//! The JSON Schema of task files, for editors. `docs/task.schema.json` is a copy.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value as Json, json};

use super::file::TaskFile;
use super::step_file::ValueFile;

/// Each verb, and the key that it cannot do without.
const STEPS: [&[&str]; 8] = [
    &["fill", "value"],
    &["click"],
    &["hover"],
    &["press"],
    &["goto"],
    &["drag", "to"],
    &["upload", "file"],
    &["read", "as"],
];

/// In draft 7, which every editor knows.
pub fn schema() -> Json {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<TaskFile>().into()
}

pub(super) fn one_verb(step: &mut Schema) {
    step.insert("oneOf".into(), STEPS.iter().map(|keys| json!({ "required": keys })).collect());
}

impl JsonSchema for ValueFile {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A text or a number; true or false for a checkbox; a list for a control with several choices.",
            "type": ["string", "number", "boolean", "array"],
            "items": { "type": ["string", "number"] },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::Task;

    #[test]
    fn the_copy_is_current() {
        let copy: Json = serde_json::from_str(include_str!("../../docs/task.schema.json")).unwrap();
        assert!(copy == schema(), "run: cargo run -- schema > docs/task.schema.json && make format");
    }

    #[test]
    fn a_step_needs_just_the_keys_that_the_schema_says() {
        let parses = |keys: &[&str]| {
            let step: Json = keys.iter().map(|key| (*key, "Enter")).collect();
            let task = json!({ "$schema": "task.schema.json", "steps": [step], "expect": { "text": "Done" } });
            Task::parse(&task.to_string(), Some("https://shop.test/")).is_ok()
        };
        for keys in STEPS {
            assert!(parses(keys) && !parses(&keys[..keys.len() - 1]), "{keys:?}");
        }
    }
}
